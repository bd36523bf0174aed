"""Puts report.html together. It asks for nothing from outside, and its policy lets only its own script run."""

import hashlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import groupby
from math import inf

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from shoeleather.records import Question, Report, Section, Statement
from shoeleather.records.evidence import IdentityStatus
from shoeleather.records.printable import visible
from shoeleather.report.changes.render import render_changes
from shoeleather.report.html.charts.drawing import Drawing
from shoeleather.report.html.charts.figures import draw_bars, key_figures
from shoeleather.report.html.charts.ownership import ownership_chart
from shoeleather.report.html.charts.timeline import draw_timeline, events_of
from shoeleather.report.html.markup import directed, direction, html_of, split_sections
from shoeleather.report.html.pictures import MAX_PICTURES, Painter, pictures_for
from shoeleather.report.html.receipts import Receipt, confidence_in_words, receipts_of, receipts_of_changes
from shoeleather.report.render import render_parties, render_report
from shoeleather.report.signoff import signed_off_changes
from shoeleather.report.views import ReportView
from shoeleather.store.folder import JobFolder
from shoeleather.text.plurals import counted


@dataclass(frozen=True)
class Controls:
    """What a server adds to the page. It is trusted markup and script."""

    in_receipt: str
    script: str


@dataclass(frozen=True)
class WebReport:
    """Renders a job's report as one self-contained page."""

    folder: JobFolder
    paint: Painter

    def render(self, controls: Controls | None = None) -> str:
        report = self.folder.report()
        opening, parts = split_sections(render_report(report, self.folder.coverage(), links_citations=True))
        receipts = receipts_of(self.folder, report)
        changes = signed_off_changes(self.folder)
        all_receipts = [*receipts.values(), *receipts_of_changes(self.folder, report, changes).values()]
        numbers = {source.sha256: number for number, source, _ in ReportView(report).cited_sources()}
        script = _asset("report.js") + (controls.script if controls else "")
        return (
            _environment()
            .get_template("report.html.j2")
            .render(
                report=report,
                opening=opening,
                changes=changes
                and split_sections(render_changes(changes, report.goal, (r.finding for r in all_receipts))),
                parts=parts,
                parties=[(entry, html_of(markdown)) for entry, markdown in render_parties(report)],
                receipts=receipts,
                charts=charts_of(self.folder, report),
                all_receipts=sorted(all_receipts, key=lambda r: (numbers.get(r.source.sha256, inf), r.finding.key)),
                source_numbers=numbers,
                stated={finding_id for statement in report.statements for finding_id in statement.finding_ids},
                pictures=pictures_for(self.folder, all_receipts, self.paint),
                max_pictures=MAX_PICTURES,
                by_source=lambda question: _by_source(question, receipts),
                controls=Markup(controls.in_receipt) if controls else "",
                style=Markup(_asset("report.css") + _asset("receipt.css") + _asset("charts.css") + _asset("print.css")),
                script=Markup(script),
                script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            )
        )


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


def _by_source(question: Question, receipts: Mapping[str, Receipt]) -> list[list[Receipt]]:
    groups = defaultdict(list)
    for receipt in map(receipts.__getitem__, question.finding_ids):
        groups[receipt.source.sha256].append(receipt)
    return list(groups.values())


def _asset(name: str) -> str:
    return (files("shoeleather.report") / "templates" / "html" / name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("shoeleather.report", "templates/html"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: visible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, base64=lambda content: Markup(b64encode(content).decode()))
    environment.filters.update(directed=directed, direction=direction, confidence_in_words=confidence_in_words)
    environment.tests.update(web_address=lambda url: (url or "").lower().startswith(("http://", "https://")))
    return environment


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
