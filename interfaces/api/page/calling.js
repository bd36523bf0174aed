// Storage belongs to one port, which a cookie does not.
const TOKEN = "shoeleather-token";

const REFUSALS = {
  401: "You are not signed in. Open the list of jobs to sign in again.",
  403: "This job's files were not added on this page, so they cannot be read again from here. Add them to a new job.",
};

async function call(path, body, { method = body ? "POST" : "GET", headers = {} } = {}) {
  headers.Authorization = `Bearer ${localStorage.getItem(TOKEN)}`;
  if (body && !(body instanceof FormData)) [headers["Content-Type"], body] = ["application/json", JSON.stringify(body)];
  const response = await fetch(path, { method, headers, body }).catch(() => {
    throw new Error("Shoeleather is not answering. If its window was closed, start it again.");
  });
  if (response.ok) return response;
  const { detail } = await response.json();
  throw Object.assign(new Error(detail), { status: response.status });
}

function jobPath(id, route) {
  return `/jobs/${encodeURIComponent(id)}/${route}`;
}

// The server's messages also serve the command line. This leaves out their commands, settings, ids and paths.
function plainly(message) {
  const sentences = message.split(/(?<=[.?]) (?=[A-Z`-])/).filter((one) => !/`|(^| )--\w|\b[A-Z]{2,}_[A-Z_]+\b/.test(one));
  return sentences
    .join(" ")
    .replace(/Prefect server( at \S+)?|\bworker\b/g, "background service")
    .replace("corpus path", "file or folder")
    .replace(/\b([Jj])ob \d{4}-\d\d-\d\d-[\w-]+/g, (_, initial) => (initial === "J" ? "This job" : "this job"))
    .replace(/(?<=^|\s)\/(?:[^\s/]+\/)+/g, "");
}

function showProblem(line, { message, status }) {
  const said = REFUSALS[status] ?? (plainly(message) || "This cannot be done as Shoeleather is set up now.");
  line.classList.add("problem");
  line.textContent = said;
  if (said === message || status === 401) return;
  const [details, summary] = ["details", "summary"].map((tag) => document.createElement(tag));
  summary.textContent = "Details for whoever set up Shoeleather";
  details.append(summary, message);
  line.append(details);
}

// One action at a time in an area, with its progress or its error in `line`. A disabled button would lose the focus.
async function act(area, line, waiting, action) {
  if (area.dataset.busy) return;
  area.dataset.busy = "yes";
  line.classList.remove("problem");
  line.textContent = waiting;
  try {
    line.textContent = (await action()) ?? "";
  } catch (error) {
    showProblem(line, error);
  }
  delete area.dataset.busy;
}
