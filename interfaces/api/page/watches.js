// The watches. A watch's history is its jobs, so it is as fresh as the list of jobs.
const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const watchSection = document.getElementById("watches");
const noWorker = document.getElementById("no-worker");
let watching = null;

const watchPath = (name, route = "") => `/watches/${encodeURIComponent(name)}${route}`;

const refreshWatches = inTurn(async () => {
  const trouble = document.getElementById("watch-trouble");
  try {
    watching = await ask("/watches");
    showWatches();
    showTrouble(trouble, null);
  } catch (error) {
    showTrouble(trouble, error.status && error.status !== 401 ? error : null); // the rest is said at the top
  }
});

async function addWatch(what, form) {
  const { name } = await ask("/watches", { ...what, cron: form.elements.cron.value, timezone: TIME_ZONE });
  await refreshWatches();
  return name;
}

function showWatches() {
  if (!watching) return;
  showRows(watchSection.querySelector("ul"), watching.watches, (watch) => watch.name, newWatchRow, showWatch);
  watchSection.querySelector("[data-none]").hidden = watching.watches.length > 0;
  noWorker.hidden = watching.has_worker || watching.watches.every((watch) => watch.paused);
}

function newWatchRow({ name }) {
  const row = fromTemplate("watch-row");
  const line = row.querySelector("[role=status]");
  row.querySelector("[data-switch]").addEventListener("click", () =>
    act(row, line, "One moment…", async () => {
      await call(watchPath(name, row.dataset.status === "paused" ? "/resume" : "/pause"), {});
      await refreshWatches();
    }),
  );
  row.querySelector("[data-remove]").addEventListener("click", () => {
    if (row.dataset.busy || !confirm("Remove this watch? The reports of its runs are kept.")) return;
    act(row, line, "Removing…", async () => {
      await call(watchPath(name), undefined, { method: "DELETE" });
      await refreshWatches();
      watchSection.querySelector("h2").focus();
    });
  });
  return row;
}

function showWatch(row, watch) {
  // Its runs may be filed under another name than its own.
  const filedAs = jobs.find((job) => job.id === watch.last_job)?.watch ?? watch.name;
  const runs = jobs.filter((job) => job.watch === filedAs);
  const often = [...document.querySelector("#start [name=cron]").options].find((option) => option.value && option.value === watch.cron);
  const [status, label] = watch.paused ? ["paused", "Paused"] : watching.has_worker ? ["on", "On"] : ["interrupted", "Not running"];
  const changes = runs.filter((run) => run.has_changes).length;
  row.dataset.status = status;
  setText(row.querySelector("h3"), watch.goal);
  setText(row.querySelector(".tag"), label);
  setText(row.querySelector("[data-facts]"), joined(often?.text, status === "on" && nextRun(watch)));
  setText(row.querySelector("[data-switch]"), watch.paused ? "Resume" : "Pause");
  setText(row.querySelector("summary"), `History: ${runs.length ? `${counted(runs.length, "run")}, ${changes} with a change` : "no runs yet"}`);
  showRows(row.querySelector(".history"), runs, (run) => run.id, newRunRow, showRun);
}

function nextRun({ next_run, timezone }) {
  const [, day, time] = next_run.match(/(\d{4}-\d\d-\d\d) (\d\d:\d\d)/) ?? [];
  return day && `next ${dated(`${day}T${time}`)}${timezone === TIME_ZONE ? "" : ` (${timezone})`}`;
}

function newRunRow(run) {
  const change = element("strong", { className: "tag" }, "Change found");
  return element("li", {}, element("a", {}, dated(run.created_at)), " ", change, element("p", { dir: "auto" }));
}

function showRun(row, run) {
  const link = row.querySelector("a");
  if (run.has_report && !isActive(run)) link.href = reportLink(run.id);
  else link.removeAttribute("href");
  row.classList.toggle("changed", run.has_changes);
  row.querySelector(".tag").hidden = !run.has_changes;
  setText(row.querySelector("p"), run.status === "completed" ? run.headline : (STATUSES[run.status] ?? run.status));
}

noWorker.querySelector("button").addEventListener("click", () =>
  act(noWorker, noWorker.querySelector("[role=status]"), "Switching on. This can take a minute…", async () => {
    await call(watchPath(watching.watches.find((watch) => !watch.paused).name, "/resume"), {});
    await refreshWatches();
    watchSection.querySelector("h2").focus();
  }),
);
