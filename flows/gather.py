"""Rounds of search, read, answer and leads."""

from collections import Counter
from functools import partial

from shoeleather.records import QuestionStatus
from tasks.analyse.counter_evidence import Countered, challenge_conclusions, search_the_web_against
from tasks.analyse.screening import screen_names
from tasks.answer.answers import Answers, answer_all, fill_rows_with_model, library_of, read_with_model
from tasks.answer.leads import build_on_answers, follow_leads
from tasks.answer.models import Models
from tasks.collect.agenda import Agenda
from tasks.collect.collector import Collector
from tasks.run import Run, stage


@stage("search, read and rank, cycle {cycle}")
def gather(
    run: Run, models: Models, collector: Collector, agenda: Agenda, answers: Answers, cycle: int, rounds: int = 0
) -> tuple[Answers, list[Countered]]:
    """Collect evidence, following leads while they bring new sources. Then search against the conclusions."""
    sources, frontier, plan = collector.sources, collector.frontier, agenda.plan
    answer_again = partial(answer_all, run, models, sources, agenda)
    collector.follow_ownership(plan, agenda.previous, cycle)
    for number in range(1, (rounds or run.depth.rounds) + 1):
        frontier.add_results(collector.search(frontier.take_queries(), cycle))
        new_sources = collector.take_in_records(cycle)  # after the searches, so that their documents are read first
        new_sources += collector.take_in_pages(frontier.take_pages())
        answers = answer_again(answers)
        _report(run, number, answers)
        if build_on_answers(run, agenda, answers):
            answers = answer_again(answers)
        if not run.brief.web or run.limits.cut_short or number == rounds or (number > 1 and not new_sources):
            break
        follow_leads(run, models, sources, agenda, answers)
        if not frontier.untried:
            break
    # A register that failed in the last cycle has been asked again by now.
    if collector.follow_ownership(plan, agenda.previous, cycle) + screen_names(collector, plan, answers, cycle):
        answers = answer_again(answers)
    if run.brief.web and search_the_web_against(collector, plan, answers, cycle):
        answers = answer_again(answers)
    # In between, so that the model reads the newest pages, and what it picks is searched against too.
    answers = read_with_model(run, models, sources, plan, answers)
    answers, countered = challenge_conclusions(run, library_of(run, models, sources), plan, answers)
    return fill_rows_with_model(run, models, plan, answers), countered


def _report(run: Run, round_number: int, answers: Answers) -> None:
    counts = Counter(found.status for found in answers.evidence.values())
    tally = ", ".join(f"{counts[status]} {status}" for status in QuestionStatus if counts[status])
    run.folder.log("gather", "ranked", f"Questions after round {round_number}: {tally}.")
