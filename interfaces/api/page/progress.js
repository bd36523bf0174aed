// A job's log, in words for someone who has never seen the command line.
const LOG_LINES = 200;
// A browser has six connections to a server, and each stream keeps one.
const MAX_STREAMS = 3;
let streams = 0;

const progressOf = (row) => row.querySelector(".log").parentElement;

// By an event's kind. Any other is shown in its own words.
const WORDINGS = {
  started: () => "Started.",
  models: (message) => (message.startsWith("No ") ? "The report will be made of quotes, as no writing model is set up." : ""),
  no_search: () => "No dependable web search is set up, so little may be found on the web.",
  planned: (message) => message.replace(/ from the .* playbook,/, ""),
  gap: (message) => `Could not check ${message.replace(/ \(\w+\):/, ":")}`,
  ranked: (message) => message.replace(/.*: /, "Questions so far: ").replace("partial", "answered in part"),
  report_written: () => "Wrote up what has been found so far.",
  reviewed: (message) => `Looked for weak spots: ${message}`,
  countered: () => "Looked for evidence against the main findings.",
  baseline: () => "Comparing with the run before.",
  interrupted: () => "The job was cut off. Resume goes on with it.",
};

async function follow(row, id) {
  const isWanted = () => progressOf(row).open && !document.hidden;
  const mustWait = streams >= MAX_STREAMS && isActive(row.dataset);
  if (row.dataset.following || mustWait || !isWanted()) return;
  row.dataset.following = "yes";
  streams++;
  try {
    const response = await call(jobPath(id, "events"), undefined, { headers: { "Last-Event-ID": row.dataset.lastEvent ?? "0" } });
    for await (const message of messagesOf(response)) {
      if (!isWanted()) break;
      if (message.id) addToLog(row.querySelector(".log"), JSON.parse(message.data));
      if (message.id) row.dataset.lastEvent = message.id;
      if (message.event === "end" && isActive(row.dataset)) await refreshJobs();
    }
  } catch {
    // The next refresh says what is wrong, and takes the stream up where it broke.
  }
  streams--;
  delete row.dataset.following;
}

// EventSource cannot send a token.
async function* messagesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  try {
    for (let chunk; !(chunk = await reader.read()).done; ) {
      const blocks = (rest + chunk.value).split("\n\n");
      rest = blocks.pop();
      for (const block of blocks) yield Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s, 2)));
    }
  } finally {
    await reader.cancel();
  }
}

function addToLog(log, event) {
  const message = event.payload.message ?? "";
  const said = event.level !== "debug" && plainly(WORDINGS[event.kind]?.(message) ?? message);
  if (!said || said === log.lastElementChild?.lastChild.textContent) return;
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  const time = element("time", {}, new Date(event.ts).toLocaleTimeString([], { timeStyle: "short" }));
  log.append(element("li", { className: ["warning", "error"].includes(event.level) ? "problem" : "" }, time, said));
  if (log.children.length > LOG_LINES) log.firstElementChild.remove();
  if (wasAtEnd) log.scrollTop = log.scrollHeight;
}
