"""Goal to questions; the user's files and URLs to sources."""

from collections.abc import Sequence
from pathlib import Path

from tasks.answer.models import Models
from tasks.collect.agenda import Agenda
from tasks.collect.collector import Collector
from tasks.collect.reading import Reading
from tasks.collect.recall import recall
from tasks.plan.connectors import choose_lookups
from tasks.plan.previous import Previous
from tasks.plan.questions import Inquiry, Plan, is_open_ended, make_plan, questions_about
from tasks.run import Run, stage


@stage("plan, and read what was given")
def intake(run: Run, models: Models, collector: Collector, previous: Previous | None) -> Agenda:
    """Plan the questions, and store and index everything that the user brought or that a watch has cited."""
    plan = run.runner.one("plan the questions", plan_questions, run, models, previous)
    agenda = Agenda(run, plan, collector.frontier, previous)
    agenda.begin()
    files = collector.read_corpus(is_watch=bool(previous))
    collector.take_in_pages(
        collector.frontier.mark_read(run.brief.urls + (previous.urls if previous else [])), "intake"
    )
    if is_open_ended(run.brief) and models.assistant.can("plan") and (added := _plan_from(run, models, plan, files)):
        agenda.add_questions(added)
    if run.brief.memory and not previous:  # a watch has a memory of its own
        collector.index(recall(run, plan.subjects, collector.sources, collector.frontier, models.has_cloud_model))
    agenda.add_tables(collector.sources.index.sources)
    return agenda


@stage("read new files, and plan again")
def inbox(run: Run, models: Models, collector: Collector, agenda: Agenda, paths: Sequence[Path], cycle: int) -> None:
    """Take in the files that were added to the job."""
    files = collector.read_inbox(paths, cycle)
    agenda.add_questions(_plan_from(run, models, agenda.plan, files))
    agenda.add_tables(collector.sources.index.sources)


def plan_questions(run: Run, models: Models, previous: Previous | None) -> Plan:
    """A watch keeps its plan for as long as it asks the same."""
    plan = (previous and previous.plan) or models.small.even_without_embeddings(
        lambda: make_plan(run.brief, models.small.embeddings, models.assistant, run.settings.home)
    )
    if not (previous and previous.has_same_sources):
        plan.lookups = choose_lookups(plan, run.brief, run.settings, models.assistant)
    return plan


def _plan_from(run: Run, models: Models, plan: Plan, files: Sequence[Reading]) -> list[Inquiry]:
    sources = [reading.source for reading in files if reading.source]
    return run.runner.one("plan from the documents' cards", questions_about, sources, plan, run.brief, models.assistant)
