// What can be done with a finished job. Each tool is a form, which keeps what was typed when it is closed.
const VERDICTS = { supported: "Supported", unsupported: "Not supported", contradicted: "Contradicted" };

const TOOLS = {
  download: ["Preparing the file…", download],
  ask: ["Passing on your question…", askAnother],
  search: ["Searching…", searchSources],
  check: ["Checking. A long draft can take some minutes…", checkDraft],
  watch: ["Adding the watch. The first one can take a minute…", watchJob],
};

function toggleTool(row, id, button) {
  const [name, panels] = [button.dataset.opens, row.querySelector("[data-panels]")];
  const opens = button.ariaExpanded !== "true";
  const panel = panels.querySelector(`[data-tool=${name}]`) ?? panels.appendChild(newTool(name, id, button));
  for (const other of row.querySelectorAll("[data-opens]")) other.ariaExpanded = opens && other === button;
  for (const other of panels.children) other.hidden = !opens || other !== panel;
  (opens ? panel.elements[0] : button).focus();
}

function newTool(name, id, button) {
  const [form, [waiting, action]] = [fromTemplate(name), TOOLS[name]];
  form.dataset.tool = name;
  form.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && button.click());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(form, form.querySelector("[role=status]"), waiting, () => action(id, form, event.submitter));
  });
  return form;
}

async function download(id, form, { value: format }) {
  const warning = form.querySelector(".warning");
  const response = await call(jobPath(id, "export"), { format, timestamp: format === "zip" && form.elements.timestamp.checked });
  const name = decodeURIComponent(response.headers.get("Content-Disposition").match(/"(.*)"/)[1]);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (format === "zip") setText(warning, decodeURIComponent(response.headers.get("Shoeleather-Warning") ?? ""));
  return "It is in your downloads.";
}

async function askAnother(id, form) {
  await call(jobPath(id, "continue"), { question: form.elements.question.value });
  form.reset();
  await refreshJobs();
  focusRow("#jobs", id);
}

async function watchJob(id, form) {
  const name = await addWatch({ job_id: id }, form);
  if (!form.hidden) form.closest("li").querySelector("[data-opens=watch]").click(); // or it would invite a second one
  focusRow("#watches", name);
}

function quotation(quote, title, origin, words = []) {
  const wanted = new Set(words.map((word) => word.toLowerCase()));
  const parts = quote.text.replace(/\n\s*\n/g, "\n").split(/([\p{L}\p{N}]+)/u).map((part) => (wanted.has(part.toLowerCase()) ? element("mark", {}, part) : part));
  const from = joined(title, origin !== title && origin, quote.place ?? (quote.page && `page ${quote.page}`), quote.ocr && "read from a scan");
  return element("figure", {}, element("blockquote", { dir: "auto" }, ...parts), element("figcaption", { dir: "auto" }, from));
}

async function searchSources(id, form) {
  const [query, results] = [form.elements.query.value, form.querySelector(".results")];
  results.replaceChildren();
  const { hits, warnings } = await ask("/sources/search", { query, job_id: id });
  const words = query.match(/[\p{L}\p{N}]{4,}|\p{N}+/gu) ?? [];
  results.append(...hits.map((hit) => element("li", {}, quotation(hit.quote, hit.title, hit.name || hit.url, words))));
  const found = hits.length ? `${counted(hits.length, "passage")}, the closest first.` : "Nothing in this job's sources matches.";
  return [found, ...warnings.map(plainly)].join(" ");
}

async function checkDraft(id, form) {
  const results = form.querySelector(".results");
  results.replaceChildren();
  const { sentences, unchecked, unread } = await ask(jobPath(id, "check"), { text: form.elements.text.value });
  results.append(
    ...sentences.map(checkedSentence),
    ...unchecked.map((piece) => element("li", {}, element("span", { className: "tag" }, `Not checked: ${piece.kind}`), element("p", { dir: "auto" }, piece.text))),
    ...unread.map((why) => element("li", { className: "problem" }, `Not read: ${why}`)),
  );
  const tally = Object.entries(VERDICTS).map(([verdict, label]) => `${sentences.filter((one) => one.verdict === verdict).length} ${label.toLowerCase()}`);
  return `${counted(sentences.length, "sentence")}: ${tally.join(", ")}. “Not supported” does not mean false, and the check can be wrong, so read the quotes.`;
}

function checkedSentence({ text, verdict, reasons, quotes, disputed_by }) {
  const note = (said) => element("p", { className: "hint" }, said);
  const cited = (quote) => quotation(quote, quote.title, quote.cited_as);
  const isSupported = verdict === "supported";
  return element(
    "li",
    {},
    element("span", { className: `tag ${verdict}` }, VERDICTS[verdict]),
    element("p", { dir: "auto" }, text),
    reasons.length && note(`Why: ${reasons.map((reason) => reason.replace(/^\w+: /, "")).join("; ")}.`),
    !isSupported && quotes.length && note("The closest that the sources come:"),
    ...quotes.map(cited),
    isSupported && quotes.length > 1 && note("No one quote says all this. Check that they are about the same people and things."),
    disputed_by.length && element("p", { className: "problem" }, "But another source says:"),
    ...disputed_by.map(cited),
  );
}
