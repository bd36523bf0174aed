"""The tasks that the intake flow calls."""

import threading
import time
from contextlib import nullcontext

from connectors.models.gate import ModelFailed
from shoeleather.brief import Brief
from shoeleather.errors import BudgetSpent
from shoeleather.records import Source
from shoeleather.report.render import render
from shoeleather.store.documents import card_of
from shoeleather.text.names import find_names
from shoeleather.text.plurals import counted
from tasks.analyst.packs import describe
from tasks.caching import cached_task, uncached_task
from tasks.intake.corpus import FILES_PER_BATCH, CorpusFile, read_file
from tasks.intake.goals import naming
from tasks.intake.planning import Inquiry, Plan, add_model_questions, make_plan
from tasks.lookups.choosing import choose_lookups, lookups_for_added
from tasks.reading import Reading
from tasks.tables.questions import dossier_questions, row_questions, users_table
from tasks.workspace import Workspace, workspace

MOST_CARDS = 200
SLOW_FILE_SECONDS = 5

# Only small files fill a batch. They are pure Python, in which threads do nothing but wait for each other.
_SMALL_FILES = threading.Lock()


@uncached_task("plan the questions")
def plan_questions(job_id: str, brief: Brief) -> Plan:
    work = workspace(job_id)
    plan = (work.previous and work.previous.plan) or _new_plan(work, brief)
    if not (work.previous and work.previous.has_same_sources):
        plan.lookups = choose_lookups(plan, brief, work.settings, work.assistant)
    return plan


def _new_plan(work: Workspace, brief: Brief) -> Plan:
    try:
        return make_plan(brief, work.embeddings, work.assistant, work.settings.home)
    except (ModelFailed, BudgetSpent) as error:
        work.do_without_embeddings(error)
        return make_plan(brief, None, work.assistant, work.settings.home)


@cached_task("read {files[0].name} onwards", version=5)
def read_files(job_id: str, files: list[CorpusFile]) -> list[Reading]:
    with _SMALL_FILES if len(files) == FILES_PER_BATCH else nullcontext():
        return _read_each(workspace(job_id), files)


def _read_each(work: Workspace, files: list[CorpusFile]) -> list[Reading]:
    readings = []
    for file in files:
        work.raise_if_aborted()
        started = time.monotonic()
        readings.append(read_file(work.fetcher.reader, file))
        if time.monotonic() - started > SLOW_FILE_SECONDS:  # scans take minutes, and someone may be watching
            work.folder.log("intake", "file_read", f"Got through {file.name}.")
    return readings


def adopt_plan(work: Workspace, plan: Plan) -> None:
    work.book.plan = plan
    work.book.rejected += plan.rejected
    work.book.frontier.add_lookups(plan.lookups)
    for question in plan.questions:
        suggested = work.previous.queries.get(question.id, []) if work.previous else []
        if work.brief.web:
            work.book.frontier.add_queries(question.id, question.queries[: work.depth.queries] + suggested)
        work.book.hints[question.id] = suggested or question.queries * (question.asked_by == "model")
    _store_plan(work)
    source = f" from the {plan.playbook.name} playbook, about {' and '.join(plan.subjects)}" if plan.playbook else ""
    work.folder.log("intake", "planned", f"Planned {counted(len(plan.questions), 'question')}{source}.")


@uncached_task("plan from the documents' cards")
def plan_for_documents(job_id: str, sources: list[Source]) -> list[Inquiry]:
    """A question leads to searches, so a file's card may shape one only where that cannot reach the web."""
    work = workspace(job_id)
    if work.brief.web and not work.brief.share_leads:
        return []
    plan = work.book.plan.model_copy(update={"questions": list(work.book.plan.questions)})
    if cards := list(dict.fromkeys(filter(None, (describe(card_of(source)) for source in sources))))[:MOST_CARDS]:
        add_model_questions(plan, work.brief, work.assistant, cards)
    return plan.questions[len(work.book.plan.questions) :]


def follow_up_question(work: Workspace, text: str) -> Inquiry:
    """One that the user asked afterwards."""
    subjects = work.book.plan.subjects
    text = naming(text, subjects[0]) if len(subjects) == 1 and not find_names(text) else text
    return Inquiry(text=text, asked_by="user", queries=[text])


def plan_tables(work: Workspace) -> None:
    """Adds a question for each key of the user's table, and for each file that is owed a dossier."""
    book, brief, added = work.book, work.brief, []
    if not book.users_table and (table := users_table(work.folder, brief)):
        book.users_table, added = table, row_questions(table, brief.share_leads)
    if brief.corpus_dossier:
        added += dossier_questions(book.index.sources, book.plan.questions, brief.questions)
    if added:
        revise_plan(work, added)


def revise_plan(work: Workspace, added: list[Inquiry]) -> None:
    """The revised plan gets the depth's pages afresh."""
    book = work.book
    book.frontier.pages_left = work.depth.pages
    for question in added:
        book.plan.add(question)
        book.add_hints(question.id, question.queries if question.asked_by == "model" else [])
        if work.brief.web:
            book.frontier.add_queries(question.id, question.queries)
    book.plan.lookups += book.frontier.add_lookups(lookups_for_added(added, book.plan, work.brief))
    _store_plan(work)
    work.folder.log("intake", "planned", f"Planned again, with {counted(len(added), 'new question')}.")


def _store_plan(work: Workspace) -> None:
    plan, version = work.book.plan, next(work.book.plan_versions)
    work.folder.store_version("plan", version, plan.model_copy(update={"rejected": []}), render("plan.md", plan=plan))
