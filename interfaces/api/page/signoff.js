// A decision can change any part of the report, so the page is loaded again, and the reader is put back where they were.
const PLACE = "shoeleather-place";
const unsavedNote = (finding) => `shoeleather-note ${form.dataset.job} ${finding}`;

const receipt = document.querySelector("dialog");
const form = document.getElementById("signoff");
const notes = JSON.parse(form.dataset.notes);
const links = [...document.querySelectorAll("a.cite")];
const copyOf = (id) => document.getElementById(id)?.content.cloneNode(true) ?? "";
const cites = (link, finding) => link.getAttribute("href") === `#f${finding}`; // a link in an SVG has no `hash`

function decide(area, finding, status, note = "") {
  act(area, area.querySelector("[role=status]"), "Saving…", async () => {
    await call(jobPath(form.dataset.job, "review"), { finding_id: finding, status, note });
    sessionStorage.removeItem(unsavedNote(finding));
    const nth = Math.max(citationsOf(finding).indexOf(current), 0);
    const earlier = links.slice(0, links.indexOf(current) + 1).filter((link) => !cites(link, finding)).length;
    sessionStorage.setItem(PLACE, JSON.stringify({ finding, status, nth, earlier }));
    location.reload();
    await new Promise(() => {}); // busy until then
  });
}

function citationsOf(finding) {
  return links.filter((link) => cites(link, finding));
}

function returnTo({ finding, status, nth, earlier }) {
  const own = citationsOf(finding)[nth];
  const link = own ?? links[earlier] ?? links.at(-1);
  link?.scrollIntoView({ block: "center" });
  link?.focus();
  own?.click();
  if (status === "rejected") announceRejection(finding);
}

function announceRejection(finding) {
  const notice = copyOf("notice").firstElementChild;
  notice.querySelector("[data-undo]").addEventListener("click", () => decide(notice, finding, "open"));
  notice.querySelector("[data-dismiss]").addEventListener("click", () => notice.remove());
  notice.querySelector("span").role = "alert";
  document.body.append(notice);
  notice.querySelector("span").textContent = `Finding ${Number(finding)} was rejected.`;
}

new MutationObserver(() => {
  const { finding } = receipt.dataset;
  form.elements.note.value = sessionStorage.getItem(unsavedNote(finding)) ?? notes[finding] ?? "";
  form.querySelector("[value=open]").hidden = receipt.querySelector("article").dataset.review !== "accepted";
  form.querySelector("[role=status]").textContent = "";
}).observe(receipt, { attributeFilter: ["data-finding"] });

form.addEventListener("input", () => sessionStorage.setItem(unsavedNote(receipt.dataset.finding), form.elements.note.value));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  decide(form, receipt.dataset.finding, event.submitter.value, form.elements.note.value);
});

document.querySelector("header").prepend(copyOf("way-back"));
document.querySelector("nav > ol").append(copyOf("rejected-in-contents"));
document.querySelector("main").append(copyOf("rejected-in-report"));
for (const row of document.querySelectorAll("#rejected li")) {
  row.querySelector("button").addEventListener("click", () => decide(row, row.dataset.finding, "open"));
}

const place = JSON.parse(sessionStorage.getItem(PLACE));
sessionStorage.removeItem(PLACE);
history.scrollRestoration = place ? "manual" : "auto";
if (place) returnTo(place);
