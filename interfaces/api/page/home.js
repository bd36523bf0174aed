// The form that starts a job, and the list of jobs.
const JOBS_EVERY_MS = 2000;
const WATCHES_EVERY_MS = 8000;
const CHOICES = "shoeleather-choices";
const MORE_JOBS = 10;
const CAPS = { time_cap: "ran out of time", budget_cap: "spent its budget", task_cap: "read all that it was allowed to", disk_cap: "ran out of room" };
const FIELDS = { goal: "Goal", subject: "Subject", questions: "Questions", urls: "Web pages", budget_usd: "Budget" };
const WAITING = { stop: "Stopping…", resume: "Resuming…", rerun: "Starting it again…" };

const form = document.querySelector("#start form");
const fields = form.elements;
let jobs = [];
let jobsShown = MORE_JOBS;

const refreshJobs = inTurn(async () => {
  let failure = null;
  try {
    jobs = await ask("/jobs");
    showJobs();
    showWatches();
  } catch (error) {
    failure = error;
  }
  const isSignedOut = failure?.status === 401;
  askToSignIn(isSignedOut);
  showTrouble(document.getElementById("trouble"), isSignedOut ? null : failure);
  if (!failure || isSignedOut) for (const part of document.querySelectorAll("nav, #desk")) part.hidden = isSignedOut;
});

function showJobs() {
  // A row that is in use stays, though newer jobs have come.
  const inUse = new Set([...document.querySelectorAll("#jobs [data-key]:has(.panel)")].map((row) => row.dataset.key));
  const shown = jobs.filter((job, place) => place < jobsShown || isActive(job) || inUse.has(job.id));
  showRows(document.querySelector("#jobs ul"), shown, (job) => job.id, newJobRow, showJob);
  document.querySelector("#jobs [data-none]").hidden = jobs.length > 0;
  document.getElementById("all-jobs").hidden = shown.length === jobs.length;
}

function newJobRow({ id }) {
  const row = fromTemplate("job");
  row.querySelector("a").href = reportLink(id);
  progressOf(row).addEventListener("toggle", () => follow(row, id));
  for (const button of row.querySelectorAll("[data-opens]")) {
    button.ariaExpanded = false;
    button.addEventListener("click", () => toggleTool(row, id, button));
  }
  for (const button of row.querySelectorAll("[data-does]")) {
    const route = button.dataset.does;
    button.addEventListener("click", () =>
      act(row, row.querySelector("[data-line]"), WAITING[route], async () => {
        const { job_id, status } = await ask(jobPath(id, route), {});
        await refreshJobs();
        focusRow("#jobs", job_id); // the button may have gone
        if (route === "stop" && status === "running" && isActive(row.dataset)) return "It will stop after the step that it is on.";
      }),
    );
  }
  return row;
}

function showJob(row, job) {
  const cost = job.cost_usd > 0 && `$${job.cost_usd.toFixed(2)}`;
  const offersReport = job.has_report && !isActive(job);
  const canStop = isActive(job) || job.status === "waiting";
  const watch = job.watch && (job.has_changes ? "a watch found a change" : "run by a watch");
  setText(row.querySelector("h3"), job.goal);
  setText(row.querySelector(".tag"), STATUSES[job.status] ?? job.status);
  setText(row.querySelector("[data-facts]"), joined(dated(job.created_at), CAPS[job.completion_reason], cost, watch));
  setText(row.querySelector(".headline"), canStop ? "" : job.has_report ? job.headline : "It ended before there was a report.");
  showTrouble(row.querySelector("[data-error]"), { message: job.error });
  for (const part of row.querySelectorAll("a.button, [data-with-report]")) part.hidden = !offersReport;
  row.querySelector("[data-opens=watch]").hidden = Boolean(job.watch);
  row.querySelector("[data-does=stop]").hidden = !canStop;
  row.querySelector("[data-does=resume]").hidden = !["stopped", "interrupted", "failed"].includes(job.status);
  row.querySelector("[data-does=rerun]").hidden = canStop;
  if (row.dataset.status !== job.status) {
    if (isActive(job)) progressOf(row).open = true;
    if (!row.dataset.busy) row.querySelector("[data-line]").replaceChildren();
  }
  const mayHaveNews = isActive(job) || row.dataset.status !== job.status;
  row.dataset.status = job.status;
  if (mayHaveNews) follow(row, job.id);
}

function briefInForm() {
  const lines = (name) => fields[name].value.split("\n").map((line) => line.trim()).filter(Boolean);
  return {
    goal: fields.goal.value,
    subject: fields.subject.value.trim() || undefined,
    questions: lines("questions"),
    urls: lines("urls"),
    ...choicesInForm(),
    budget_usd: fields.budget_usd.value ? fields.budget_usd.valueAsNumber : undefined,
  };
}

function choicesInForm() {
  return { web: fields.web.checked, archive: fields.archive.checked, depth: fields.depth.value };
}

function restoreChoices() {
  const choices = { ...choicesInForm(), ...JSON.parse(localStorage.getItem(CHOICES)) };
  [fields.web.checked, fields.archive.checked, fields.depth.value] = [choices.web, choices.archive, choices.depth];
}

async function start(line) {
  const [brief, sent] = [briefInForm(), chosen];
  if (!(brief.web || brief.urls.length || sent.length)) throw new Error("There is nothing to read. Add files, or let it search the web.");
  brief.corpus = await uploadChosen();
  line.textContent = "Starting. The first job can take a minute…";
  if (fields.cron.value) {
    focusRow("#watches", await addWatch({ brief }, form));
  } else {
    const { job_id } = await ask("/jobs", brief);
    await refreshJobs();
    if (form.contains(document.activeElement)) focusRow("#jobs", job_id);
  }
  for (const name of ["goal", "subject", "questions", "urls", "cron"]) fields[name].value = "";
  showChosen(chosen.filter((item) => !sent.includes(item)));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const line = document.getElementById("starting");
  if (filesBox.dataset.busy) return; // a folder that is still being listed would be left out
  act(form, line, chosen.length ? "Adding your files…" : "", () =>
    start(line).catch((error) => {
      throw Object.assign(error, { message: error.message.replace(/^(\w+):/, (whole, name) => (FIELDS[name] ? `${FIELDS[name]}:` : whole)) });
    }),
  );
});
form.addEventListener("change", () => localStorage.setItem(CHOICES, JSON.stringify(choicesInForm())));
addEventListener("storage", restoreChoices); // or another tab would put back what was just switched off

document.getElementById("all-jobs").addEventListener("click", () => {
  const next = jobs[jobsShown];
  jobsShown += MORE_JOBS;
  showJobs();
  focusRow("#jobs", next.id);
});

async function keepFresh(refresh, everyMs) {
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  for (await refresh(); ; document.hidden || (await refresh())) await new Promise((done) => setTimeout(done, everyMs));
}

restoreChoices();
keepFresh(refreshJobs, JOBS_EVERY_MS);
keepFresh(refreshWatches, WATCHES_EVERY_MS);
