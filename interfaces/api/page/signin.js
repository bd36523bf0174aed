// The link that opens the page carries its key. A bookmark does not, so the key is kept, or else is asked for.
const signInForm = document.querySelector("#sign-in form");

function takeKeyFromLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!key) return false;
  localStorage.setItem(TOKEN, key);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

function askToSignIn(isNeeded) {
  document.getElementById("sign-in").hidden = !isNeeded;
}

signInForm.addEventListener("submit", (event) => {
  event.preventDefault();
  act(signInForm, signInForm.querySelector("[role=status]"), "Signing in…", async () => {
    const key = signInForm.elements.link.value.split("#token=").at(-1).trim();
    const answer = await fetch("/jobs", { headers: { Authorization: `Bearer ${key}` } }).catch(() => null);
    if (!answer?.ok) throw new Error("That link does not work. Each one lasts until Shoeleather is closed, so copy the newest.");
    localStorage.setItem(TOKEN, key);
    location.reload();
  });
});

addEventListener("hashchange", () => takeKeyFromLink() && location.reload());
takeKeyFromLink();
