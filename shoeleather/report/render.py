"""Renders the Markdown files of a job's folder. Code builds every citation marker and the list of sources."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from shoeleather.records import CORPUS, Attempt, Report, last_lookups, unanswered_searches
from shoeleather.report.markdown import Markdown, cell, escape, link, linked, quotation
from shoeleather.report.parties import PartyEntry, parties_of
from shoeleather.report.views import ReportView, ScreeningView, remedies
from shoeleather.rules.calculations import shown
from shoeleather.text.plurals import counted
from shoeleather.text.terms import has_legal_form


def render(template: str, **values: Any) -> str:
    """Fills one of the Markdown templates. Every value is escaped unless it is marked as `Markdown`."""
    return _environment().get_template(f"{template}.j2").render(values)


def render_hypotheses(report: Report) -> str:
    return render("report/hypotheses.md", report=report, view=ReportView(report))


def render_parties(report: Report) -> list[tuple[PartyEntry, str]]:
    """Returns each party's Markdown, for the page alone. In a text they would repeat the whole report."""
    view = ReportView(report, links_citations=True)
    return [(entry, render("report/party.md", entry=entry, report=report, view=view)) for entry in parties_of(report)]


def render_report(report: Report, attempts: Sequence[Attempt], links_citations: bool = False) -> str:
    """Returns report.md. With `links_citations`, each marker links to its receipt."""
    reads = [attempt for attempt in attempts if attempt.action == "read" and not attempt.is_record]
    searches = [attempt for attempt in attempts if attempt.action == "search"]
    lookups, unsearched = last_lookups(attempts), unanswered_searches(attempts)
    return render(
        "report.md",
        report=report,
        view=ReportView(report, links_citations),
        searches=searches,
        queries=len({search.what for search in searches}),
        unsearched=len(unsearched),
        refusals={
            search.where: search.detail for search in searches if search.what in unsearched and search.fell_short
        },
        lookups=lookups,
        remedies=remedies(report, [*lookups, *searches]),
        screening=ScreeningView(report.screenings),
        near_matches=sum(len(row.lookup.near_matches) for row in lookups if row.lookup),
        files=Counter(attempt.was_read for attempt in reads if attempt.where == CORPUS),
        pages=Counter(attempt.was_read for attempt in reads if attempt.where != CORPUS),
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("shoeleather.report"),
        undefined=StrictUndefined,
        finalize=escape,  # every value is escaped unless it is marked as Markdown
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(cell=cell, link=link, linked=linked, quotation=quotation, counted=counted, worked=shown)
    environment.filters.update(built=Markdown)  # for a macro's output, whose values are escaped already
    environment.tests.update(company=has_legal_form)
    return environment
