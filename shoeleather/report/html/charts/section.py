"""All the charts of one report."""

from dataclasses import dataclass
from itertools import groupby

from shoeleather.records import Report, Section, Statement
from shoeleather.records.evidence import IdentityStatus
from shoeleather.report.html.charts.bars import draw_bars
from shoeleather.report.html.charts.drawing import Drawing
from shoeleather.report.html.charts.figures import key_figures
from shoeleather.report.html.charts.ownership import ownership_chart
from shoeleather.report.html.charts.timeline import draw_timeline, events_of
from shoeleather.report.report_view import ReportView
from shoeleather.store.folder import JobFolder


@dataclass(frozen=True)
class Charts:
    figures: dict[str, list[Drawing]]
    """By party."""
    ownership: Drawing | None
    timeline: dict[str, list[Drawing]]
    """By year."""


def charts_of(folder: JobFolder, report: Report) -> Charts | None:
    """Gives None if the findings bear no chart."""
    view, stated = ReportView(report), _stated(report)
    by_party = groupby(key_figures(folder, report, view, stated), lambda series: series[0].party)
    charts = Charts(
        figures={party: list(map(draw_bars, lines)) for party, lines in by_party},
        ownership=ownership_chart(report, view, stated),
        timeline=draw_timeline(events_of(report, view, stated)),
    )
    return charts if charts.figures or charts.ownership or charts.timeline else None


def _stated(report: Report) -> dict[str, Statement]:
    """Gives each stated finding, unless it is a namesake's, the statement that best says whom it is about."""
    namesakes = {one.id for one in report.findings if one.identity and one.identity.status == IdentityStatus.NAMESAKE}
    namesakes |= {id_ for one in report.statements if one.section == Section.NAMESAKES for id_ in one.finding_ids}
    stated: dict[str, Statement] = {}
    for statement in sorted(report.statements, key=_closeness):
        for finding_id in statement.finding_ids:
            if finding_id not in namesakes:
                stated.setdefault(finding_id, statement)
    return stated


def _closeness(statement: Statement) -> tuple[bool, bool, bool]:
    is_of_several = not statement.verbatim and len(statement.finding_ids) > 1
    return not (statement.about or statement.via), is_of_several, statement.section != Section.FINDINGS
