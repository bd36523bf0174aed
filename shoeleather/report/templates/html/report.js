const dialog = document.querySelector("dialog");
const shown = dialog.querySelector(".shown");
const ZOOM_STEP = 1.5;
const MAX_ZOOM = 2; // screen pixels for each of the picture's
const LEGIBLE_WIDTH = 544; // pixels, at which a page opens on a phone
let current = null; // the citation whose receipt is shown
let openedFrom = null; // the one that opened the dialog, to which the reader returns
let isGoingBack = false;

function receiptOf(citation) {
  // A link in an SVG has no `hash`.
  return document.getElementById(citation.getAttribute("href").slice(1));
}

function show(citation) {
  current = citation;
  const receipt = receiptOf(citation).cloneNode(true);
  dialog.dataset.finding = receipt.id.slice(1);
  receipt.removeAttribute("id");
  const page = receipt.querySelector(".page");
  page?.prepend(document.getElementById(page.dataset.picture).content.cloneNode(true));
  receipt.querySelector("figcaption")?.append(document.getElementById("zoom").content.cloneNode(true));
  markCell(receipt, citation.dataset.cell);
  shown.replaceChildren(receipt);
  if (!dialog.open) {
    openedFrom = citation;
    dialog.showModal();
    enterHistory();
  }
  if (!dialog.contains(document.activeElement)) shown.focus();
  if (page) zoom(Math.max(LEGIBLE_WIDTH / page.offsetWidth, 1));
  receipt.querySelector("td mark")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  shown.scrollTop = 0;
}

// A bar of a chart shows one cell, which need not be the one that the text cites.
function markCell(receipt, start) {
  const cell = receipt.querySelector(`td[data-cell="${start}"]`);
  if (!cell) return;
  for (const mark of receipt.querySelectorAll("mark")) mark.replaceWith(mark.textContent);
  cell.replaceChildren(Object.assign(document.createElement("mark"), { textContent: cell.textContent }));
}

function step(by) {
  const citations = [...document.querySelectorAll("a.cite")];
  const next = citations[citations.indexOf(current) + by];
  if (next) show(next);
}

// It keeps in view the point that was clicked, or else the start of the quote.
function zoom(factor, click) {
  const page = shown.querySelector(".page");
  if (!page) return;
  const frame = page.parentElement;
  const before = page.getBoundingClientRect();
  const widest = MAX_ZOOM * page.querySelector("img").getAttribute("width");
  page.style.width = `max(100%, ${Math.min(before.width * factor, widest)}px)`;
  const grown = page.offsetWidth / before.width;
  const mark = page.querySelector("i");
  if (mark && !click) return frame.scrollTo(mark.offsetLeft - 16, mark.offsetTop - frame.clientHeight / 3);
  const [x, y] = click ? [click.clientX - before.left, click.clientY - before.top] : [frame.scrollLeft, frame.scrollTop];
  frame.scrollBy(x * (grown - 1), y * (grown - 1));
}

// An open receipt is a step in the history, so that Back closes it.
function enterHistory() {
  if (history.state?.receipt) return;
  // Going back to an address that names a section would move the reader to that section.
  if (location.hash) history.replaceState(history.state, "", location.href.split("#")[0]);
  history.pushState({ receipt: true }, "");
}

addEventListener("popstate", () => {
  if (isGoingBack && dialog.open) enterHistory(); // another was opened meanwhile
  else if (!history.state?.receipt) dialog.close();
  else if (current && !dialog.open) show(current);
  isGoingBack = false;
});

dialog.addEventListener("close", () => {
  if (dialog.open) return;
  openedFrom.focus({ preventScroll: true });
  if (history.state?.receipt && !isGoingBack) {
    isGoingBack = true;
    history.back();
  }
});

document.addEventListener("click", (event) => {
  const citation = event.target.closest("a.cite");
  if (citation) {
    event.preventDefault();
    show(citation);
  } else if (event.target.matches("dialog [data-step]")) {
    step(Number(event.target.dataset.step));
  } else if (event.target.matches("dialog [data-zoom]")) {
    zoom(ZOOM_STEP ** event.target.dataset.zoom);
  } else if (event.target.closest("dialog .page")) {
    zoom(ZOOM_STEP, event);
  } else if (event.target === dialog || event.target.matches("dialog [data-close]")) {
    dialog.close();
  }
});

dialog.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target.matches("input, textarea, select") || event.altKey || event.ctrlKey || event.metaKey) return;
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const pans = target.matches(".window, .cells") && target.scrollWidth > target.clientWidth;
  const closer = { "+": 1, "=": 1, "-": -1 }[key];
  if (by && !pans) {
    event.preventDefault();
    step(by);
  } else if (closer) {
    zoom(ZOOM_STEP ** closer);
  } else if (/^(Page|Arrow)(Up|Down)$|^Home$|^End$/.test(key) && !shown.contains(target)) {
    shown.focus(); // so that the key scrolls the receipt
  }
});

for (const citation of document.querySelectorAll("a.cite")) {
  const receipt = receiptOf(citation);
  citation.dataset.review = receipt.dataset.review;
  if (!citation.closest("#map")) receipt.classList.add("cited");
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("main details")) details.open = true;
});
