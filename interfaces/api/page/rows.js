// What the lists of the page share. Text from files and users only ever becomes a text node.
const INVISIBLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g; // these could reorder a figure

const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const dated = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const reportLink = (id) => `/?report=${encodeURIComponent(id)}`;
const isActive = (job) => ["pending", "running"].includes(job.status);
const ask = async (...request) => (await call(...request)).json();

const STATUSES = {
  pending: "Starting",
  running: "Working",
  waiting: "Waiting for your assistant",
  completed: "Finished",
  stopped: "Stopped",
  interrupted: "Interrupted",
  failed: "Failed",
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean).map((child) => (typeof child === "string" ? child.replace(INVISIBLE, " ") : child)));
  return made;
}

function setText(target, text) {
  text = text.replace(INVISIBLE, " ");
  if (target.textContent !== text) target.textContent = text; // or a selection would be lost at each refresh
}

// Rows are kept from one refresh to the next, with their focus and whatever was typed into them.
function showRows(list, items, keyOf, newRow, showRow) {
  const keys = new Set(items.map(keyOf));
  const rows = new Map([...list.children].map((row) => [row.dataset.key, row]));
  for (const [key, row] of rows) if (!keys.has(key)) row.remove();
  items.forEach((item, place) => {
    const row = rows.get(keyOf(item)) ?? list.insertBefore(newRow(item), list.children[place] ?? null);
    row.dataset.key = keyOf(item);
    showRow(row, item);
  });
}

function focusRow(section, key) {
  document.querySelector(`${section} [data-key="${CSS.escape(key)}"] h3`)?.focus();
}

// Makes a refresh that waits for the one before it, so that an old answer never replaces a newer one.
function inTurn(refresh) {
  let last = Promise.resolve();
  return () => (last = last.then(refresh));
}

function showTrouble(line, error) {
  if (line.dataset.message === (error?.message ?? "")) return;
  line.dataset.message = error?.message ?? "";
  if (error?.message) showProblem(line, error);
  else line.replaceChildren();
}
