"""The outline of every job: intake, cycles of gather, synthesis and critique, and the writing up.

It needs no Prefect server. Under a flow's runner, each stage is a subflow.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from flows.critique import critique
from flows.gather import gather
from flows.intake import inbox, intake
from flows.steering import steer
from flows.synthesis import Version, synthesis, write_up
from shoeleather.records import CompletionReason
from tasks.agent.steering import Notebook
from tasks.answer.answers import Answers
from tasks.answer.models import Models
from tasks.collect.agenda import Agenda
from tasks.collect.collector import Collector
from tasks.plan.previous import Previous
from tasks.plan.questions import follow_up_question
from tasks.publish.changes import record_changes
from tasks.publish.finishing import Publisher, completion_reason
from tasks.run import Run


def investigate(
    run: Run,
    models: Models,
    collector: Collector,
    follow_ups: Sequence[str] = (),
    previous: Previous | None = None,
    show_progress: Callable[[float, str], None] = lambda percent, doing: None,
) -> CompletionReason:
    """Every run starts from the top. What the job has done before is replayed, at no cost."""
    sources = collector.sources
    with closing(Publisher(run, sources, show_progress)) as publisher:
        publisher.begin(0, "Planning, and reading what was given")
        agenda = intake(run, models, collector, previous)
        can_write = models.assistant.can("write")  # probed now, so that a report of quotes can say why it is one
        cycles = partial(_cycles, run, models, collector, agenda, publisher, Notebook(run.folder))
        version, out_of_cycles = cycles(None)
        for text in follow_ups:
            agenda.add_questions([follow_up_question(agenda.plan, text)])
            version, out_of_cycles = cycles(version)
        while arrivals := collector.arrivals(version.report.cycle + 1, has_ended=True):
            inbox(run, models, collector, agenda, arrivals, version.report.cycle + 1)
            version, out_of_cycles = cycles(version)
        if can_write and not run.limits.cut_short:
            publisher.begin(90, "The model is writing the report")
            version = write_up(run, models, sources, agenda, version)
        publisher.publish_last(version.report)
    if previous:
        run.runner.one("compare with the run before", record_changes, run, models, collector, agenda, previous)
    return completion_reason(run, models.ledger, is_spent=out_of_cycles or not agenda.frontier.pages_left)


def _cycles(
    run: Run,
    models: Models,
    collector: Collector,
    agenda: Agenda,
    publisher: Publisher,
    notebook: Notebook,
    earlier: Version | None,
) -> tuple[Version, bool]:
    """Goes on from an earlier version. Also returns whether the depth's cycles ran out with more still to try."""
    sources, is_steered, share = collector.sources, run.brief.strategy == "agent", 80 / run.depth.cycles
    answers, first = (earlier.draft.answers, earlier.report.cycle + 1) if earlier else (Answers(), 1)
    for done in range(run.depth.cycles):
        cycle, is_last, stated_before = first + done, done + 1 == run.depth.cycles, answers.stated
        if arrivals := collector.arrivals(cycle):
            inbox(run, models, collector, agenda, arrivals, cycle)
        publisher.begin(10 + share * done, f"Gathering, cycle {cycle}")
        goes_on = False
        if is_steered:
            answers, goes_on = steer(run, models, collector, agenda, answers, notebook, cycle)
        # However an agent steers, one round follows it, so that no question goes unsearched.
        answers, countered = gather(run, models, collector, agenda, answers, cycle, rounds=1 if is_steered else 0)
        is_worth_another = not done or bool(answers.stated - stated_before)

        publisher.begin(10 + share * (done + 0.6), f"Writing, cycle {cycle}")
        version = synthesis(run, models, sources, agenda, answers, countered, cycle)
        publisher.publish(version.report)
        answers = version.draft.answers
        if run.limits.cut_short:
            return version, False
        if goes_on and not is_last:
            notebook.tell("The writer drafted the report.")
            continue

        publisher.begin(10 + share * (done + 0.9), f"Criticising, cycle {cycle}")
        has_follow_ups = critique(run, models, sources, agenda, version, cycle, is_last or is_steered)
        if is_steered or not (has_follow_ups and is_worth_another):
            return version, goes_on
    return version, True
