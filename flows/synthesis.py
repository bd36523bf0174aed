"""Answers to statements to a report."""

from collections.abc import Sequence
from typing import NamedTuple

from shoeleather.records import Report
from shoeleather.text.plurals import counted
from tasks.analyse.counter_evidence import Countered
from tasks.answer.answers import Answers
from tasks.answer.models import Models
from tasks.collect.agenda import Agenda
from tasks.collect.sources import Sources
from tasks.run import Run, stage
from tasks.write.draft import Draft, draft_from_quotes, draft_with_model, translate_findings
from tasks.write.report import assemble_report


class Version(NamedTuple):
    """One version of the report, with the draft that it was made from."""

    draft: Draft
    report: Report


@stage("state the findings, cycle {cycle}")
def synthesis(
    run: Run,
    models: Models,
    sources: Sources,
    agenda: Agenda,
    answers: Answers,
    countered: Sequence[Countered],
    cycle: int,
) -> Version:
    """Make a version of the report, in its sources' words."""
    draft = draft_from_quotes(run, sources, agenda.plan, answers, countered)
    if run.brief.translate_non_english:
        translate_findings(run, models, sources, draft)
    report = assemble_report(run, models, sources, agenda, draft, cycle)
    tally = f"{counted(len(report.statements), 'statement')} and {counted(len(report.gaps), 'gap')}"
    run.folder.log("synthesis", "report_written", f"Wrote a report with {tally}.")
    return Version(draft, report)


@stage("write the report with the model")
def write_up(run: Run, models: Models, sources: Sources, agenda: Agenda, quoted: Version) -> Version:
    """Have a chat model write the report, once the gathering is over."""
    cycle = quoted.report.cycle
    draft = draft_with_model(run, models, sources, agenda.plan, quoted.draft, cycle)
    return Version(draft, assemble_report(run, models, sources, agenda, draft, cycle))
