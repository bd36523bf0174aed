"""Opens research for an outside agent, and searches and reads for it, through the same collector as a flow."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from uuid import uuid4

from shoeleather.brief import Brief
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Attempt, CompletionReason, JobStatus, Outcome, last_searches
from shoeleather.records.reports import Looked
from shoeleather.report.render import render
from shoeleather.settings.schema import Settings
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.inbox import inbox_outcomes
from shoeleather.store.index import Passage
from shoeleather.store.locks import owning
from shoeleather.text.plurals import counted
from shoeleather.text.terms import terms
from tasks.agent.state import Purpose, QuestionWork, State, Step, index_of, revising, store_state
from tasks.analyse.counter_evidence import STORED
from tasks.answer.answers import library_of
from tasks.answer.library import Library
from tasks.answer.models import Models
from tasks.answer.retrieve import rank_passages
from tasks.collect.collector import Collector
from tasks.collect.files import CorpusFile, from_inbox, list_corpus
from tasks.collect.reading import Reading, with_members
from tasks.collect.searches import Search
from tasks.plan.intake import Intake
from tasks.plan.preflight import preflight
from tasks.plan.questions import Plan, make_plan
from tasks.publish.ending import end
from tasks.run import Run
from tasks.runtime.folders import new_job
from tasks.runtime.opening import open_run
from tasks.vetting import one_line

CYCLE = 1
# Clients commonly give up on a call after a minute.
READING_SECONDS = 30


@contextmanager
def reopened(folder: JobFolder, settings: Settings) -> Iterator[tuple[Run, Models, Collector]]:
    """Opens the job for the length of one call, holding again all that earlier calls read."""
    intake = read_record(folder.intake_file, Intake)
    intake.refuse_unknown()
    intake.brief = intake.brief.model_copy(update={"task_cap": None})  # the agent decides how much to search
    with open_run(folder, intake, settings) as (run, models, collector):
        collector.index(
            [
                Reading(attempt=attempt, source=folder.source(attempt.source) if attempt.source else None)
                for attempt in collector.replay.attempts
            ]
        )
        try:
            yield run, models, collector
        finally:
            if (cost := round(models.ledger.spent_usd, 6)) != folder.job().cost_usd:
                folder.update_job(cost_usd=cost)


def unread_files(folder: JobFolder, settings: Settings, state: State) -> list[CorpusFile]:
    coverage = folder.coverage()
    roots = [] if state.corpus_is_read else read_record(folder.intake_file, Intake).brief.corpus
    tried = {attempt.url for attempt in coverage}
    corpus = list_corpus(roots, skipping=[settings.data_dir, settings.jobs_dir])
    waiting = [path for path, read in inbox_outcomes(folder, coverage).items() if not read]
    return [file for file in corpus if file.path.as_uri() not in tried] + from_inbox(waiting)


def _read_on(collector: Collector, state: State) -> int:
    """Reads the user's files for as long as one call may. Returns how many are left."""
    run, deadline = collector.run, time.monotonic() + READING_SECONDS
    files, readings = unread_files(run.folder, run.settings, state), list[Reading]()
    for file in files:
        if (readings and time.monotonic() > deadline) or run.limits.cut_short:
            break
        readings += collector.read_files([file])
    inbox = {file.path.as_uri() for file in files if file.path.is_relative_to(run.folder.path)}
    for reading in readings:
        if reading.attempt.url in inbox:
            reading.attempt.cycle = CYCLE  # which marks a file of the inbox
    if readings:
        collector.index(readings, "intake")
        for question in state.work.values():
            question.is_reviewed = False
    left = len(files) - sum(not reading.attempt.inside for reading in readings)
    state.corpus_is_read = state.corpus_is_read or not left
    return left


def open_research(brief: Brief, settings: Settings) -> JobFolder:
    if brief.corpus and brief.web and not brief.share_leads:
        raise UsageError(f"Your web queries could carry text from the user's files. Set web to false. {SHARING}")
    intake = preflight(brief.model_copy(update={"models_config": "embedded", "model": None}), settings)
    folder = new_job(intake, settings, uuid4())
    with owning(folder):
        state = State(plan=Plan(questions=[]), work={})
        try:
            with reopened(folder, settings) as (_, models, collector):
                plan = make_plan(intake.brief, models.small.embeddings, models.assistant, settings.home)
                for question in plan.questions:
                    question.kind = "question"  # the agent makes its own lists
                state.plan = plan.model_copy(update={"hypotheses": [], "perspectives": []})  # those are the agent's
                state.work = {question.id: QuestionWork() for question in plan.questions}
                folder.store_version("plan", 1, state.plan, render("plan.md", plan=state.plan))
                store_state(folder, state)  # now, so that the research outlives a death while it reads
                folder.update_job(status=JobStatus.WAITING, flow_run_id=None)
                folder.log("agent", "started", f"An agent took up {counted(len(plan.questions), 'question')}.")
                _read_urls(collector, intake.brief.urls)
                _read_on(collector, state)
        except Exception as error:
            end(folder, JobStatus.FAILED, f"The job failed: {error}", error=str(error))
            raise
        store_state(folder, state)
    return folder


def cancel(folder: JobFolder, revision: int) -> None:
    with revising(folder, revision) as state:
        store_state(folder, state)
        end(folder, JobStatus.STOPPED, "The agent cancelled it.", completion_reason=CompletionReason.CANCELLED)


PASSAGES = 5
SHARING = "Only if the user agrees that their files may shape what is sent out, start with share_leads set to true."


@dataclass
class Gathered:
    step: Step
    attempts: list[Attempt] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    could_not_check: str | None = None


def gather(
    folder: JobFolder,
    settings: Settings,
    revision: int,
    question_id: str,
    purpose: Purpose,
    query: str | None,
    urls: Sequence[str],
) -> Gathered:
    query = one_line(query or "") or None
    if bool(query) == bool(urls):
        raise UsageError("Give either a query or URLs.")
    if query and not terms(query):
        raise UsageError("The query holds no word that can be searched for.")
    urls = Brief.of({"goal": "URLs", "urls": urls}).urls
    with revising(folder, revision) as state, reopened(folder, settings) as (run, models, collector):
        question = state.question(question_id)
        is_private = collector.sources.has_local_sources and not run.brief.share_leads
        if is_private and urls:
            raise UsageError(f"A URL could carry text from the user's files, so none was read. {SHARING}")
        if not run.limits.allows_search_or_read():
            raise ShoeleatherError("The job has reached its disk cap or is being stopped. Call complete_research.")
        gathered = Gathered(Step(purpose=purpose, query=query))
        files_left = _read_on(collector, state)
        library = library_of(run, models, collector.sources)
        if query:
            _search(collector, library, query, gathered, files_left)
        else:
            _read(collector, library, question.text, urls, gathered)
        if run.limits.cut_short:
            gathered.could_not_check = "The job reached a cap or was stopped partway. Call complete_research."
        gathered.step.is_counter_search = purpose == "counter_evidence" and bool(query) and not gathered.could_not_check
        state.work[question.id].steps.append(gathered.step)
        state.work[question.id].is_reviewed = False
        store_state(folder, state)
        doing = f"Searched for “{query}”" if query else f"Went to {counted(len(urls), 'URL')}"
        message = f"{doing} ({question.id}, {purpose.replace('_', '-')}). {gathered.could_not_check or ''}".strip()
        folder.log("agent", "gathered", message, "warning" if gathered.could_not_check else "info")
    return gathered


def _read_urls(collector: Collector, urls: Sequence[str]) -> list[Reading]:
    """A page is read once. One that failed is tried again, and the new outcome takes the place of the old."""
    urls = list(dict.fromkeys(url.partition("#")[0] for url in urls))
    filed = {attempt.address for attempt in collector.sources.attempts if attempt.action == "read" and attempt.was_read}
    done = {url: reading for url in urls if url in filed and (reading := collector.replay.page(url))}
    due = [url for url in urls if url not in done]
    fresh = collector.read_pages(due, until_read=True)
    collector.sources.forget_reads(due)
    collector.index(fresh)
    return with_members(done.values()) + fresh


def _search(collector: Collector, library: Library, query: str, gathered: Gathered, files_left: int) -> None:
    run = collector.run
    problems = [f"{counted(files_left, 'file')} of the user's are yet to be read: search again."] if files_left else []
    if run.brief.web and collector.sources.keeps_private:
        problems.append("The web was not searched, as the job now holds the user's files and may not share leads.")
    elif run.brief.web:
        search = _search_the_web(collector, query)
        readings = _read_urls(collector, search.urls)
        gathered.attempts = search.attempts + [reading.attempt for reading in readings]
        last = last_searches(search.attempts).values()
        gathered.step.looked = [Looked(where=a.where, query=query, outcome=a.outcome) for a in last]
        if not search.was_answered:
            problems.append("No search provider answered. Send the query again later, or run `research setup`.")
        elif readings and not any(reading.source for reading in readings):
            problems.append("The search had results, and none could be read. Try again, or try another query.")
            gathered.step.looked[0].outcome = Outcome.UNREADABLE
    elif not collector.sources.index.size:
        problems.append("No source could be read, so there was nothing to search.")
    gathered.passages = [r.passage for r in rank_passages(library, query, [], run.depth.hops)[:PASSAGES]]
    if not run.brief.web:
        found = Outcome.FOUND if gathered.passages else Outcome.EMPTY
        gathered.step.looked = [Looked(where=STORED, query=query, outcome=Outcome.UNAVAILABLE if problems else found)]
    gathered.could_not_check = " ".join(problems) or None


def _search_the_web(collector: Collector, query: str) -> Search:
    """What was answered is not paid for twice."""
    earlier = [
        attempt for attempt in collector.sources.attempts if attempt.action == "search" and attempt.what == query
    ]
    if Search(query=query, attempts=earlier).was_answered:
        return Search(query=query, attempts=earlier[-1:])
    return next(iter(collector.search([query], CYCLE, until_answered=True)), Search(query=query))


def _read(collector: Collector, library: Library, question: str, urls: Sequence[str], gathered: Gathered) -> None:
    readings = _read_urls(collector, urls)
    gathered.attempts = [reading.attempt for reading in readings]
    sources = [reading.source for reading in readings if reading.source]
    with index_of(collector.run.folder, sources) as index:
        ranked = [r.passage for r in rank_passages(replace(library, index=index), question, [], hops=0)]
        openings = [passage for source in sources for passage in index.passages_of(source.sha256)[:1]]
    best_of_each = {passage.source: passage for passage in reversed(ranked + openings)}
    ordered = sorted(dict.fromkeys(ranked + openings), key=lambda passage: passage != best_of_each[passage.source])
    gathered.passages = ordered[:PASSAGES]
    if not sources:
        gathered.could_not_check = "None of the URLs could be read."
