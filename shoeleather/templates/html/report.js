const dialog = document.querySelector("dialog");
const shown = dialog.querySelector(".shown");
const citations = [...document.querySelectorAll("a.cite")];
let current = null;

function receiptOf(citation) {
  return document.getElementById(citation.getAttribute("href").slice(1));
}

function show(citation) {
  current = citation;
  const receipt = receiptOf(citation).cloneNode(true);
  dialog.dataset.finding = receipt.id.slice(1);
  receipt.removeAttribute("id");
  const page = receipt.querySelector(".page");
  page?.prepend(document.getElementById(page.dataset.picture).content.cloneNode(true));
  shown.replaceChildren(receipt);
  if (!dialog.open) dialog.showModal();
  shown.scrollTop = 0;
  const mark = page?.querySelector("i");
  if (mark) page.parentElement.scrollTo(mark.offsetLeft - 16, mark.offsetTop - page.parentElement.clientHeight / 2.5);
}

function step(by) {
  const next = citations[citations.indexOf(current) + by];
  if (!next) return;
  next.scrollIntoView({ block: "center" });
  show(next);
}

for (const citation of citations) citation.dataset.review = receiptOf(citation).dataset.review;

document.addEventListener("click", (event) => {
  const citation = event.target.closest("a.cite");
  if (citation) {
    event.preventDefault();
    show(citation);
  } else if (event.target.matches("[data-step]")) {
    step(Number(event.target.dataset.step));
  } else if (event.target === dialog || event.target.matches("[data-close]")) {
    dialog.close();
  }
});

dialog.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.target.matches("input, textarea")) step(by);
});

dialog.addEventListener("close", () => current.focus());

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("main details")) details.open = true;
});
