"""Writes a report's tables as CSV that a spreadsheet opens as text."""

from collections.abc import Callable, Iterator, Sequence

from shoeleather.errors import UsageError
from shoeleather.records import Quote, Source, StatementKind
from shoeleather.report.artifacts import artifacts_of
from shoeleather.report.exports.sharing import SharedJob
from shoeleather.report.views import ReportView
from shoeleather.text.spreadsheets import inert_csv

Rows = Iterator[Sequence[object]]

_QUOTE_COLUMNS = ("quote", "where", "title", "source", "sha256")


def table_name(asked: str) -> str:
    return asked.strip().lower().removesuffix(".csv")


def table_csv(job: SharedJob, asked: str) -> bytes:
    files = artifacts_of(job, job.report())
    artifacts = {table_name(name): content for name, content in files.items() if name.endswith(".csv")}
    if (name := table_name(asked)) not in _TABLES.keys() | artifacts.keys():
        raise UsageError(f"There is no table named '{asked}'. Choose from {', '.join(_TABLES | artifacts)}.")
    return artifacts.get(name) or inert_csv(_TABLES[name](job))


def _quote_cells(quote: Quote, source: Source) -> tuple[str, ...]:
    return quote.text, quote.where, source.title, source.name or source.url, source.sha256


def _findings(job: SharedJob) -> Rows:
    report = job.report()
    view = ReportView(report)
    stated = {finding_id for statement in report.statements for finding_id in statement.finding_ids}
    yield "finding", "use", "claim", *_QUOTE_COLUMNS, "start", "end", "review", "note"
    for finding in report.findings:
        review = (finding.review.status, finding.review.note) if finding.review else ("", "")
        for quote in finding.quotes:
            use, cells = "cited" if finding.id in stated else "lead", _quote_cells(quote, view.source(quote))
            yield finding.id, use, finding.claim, *cells, quote.start, quote.end, *review


def _statements(job: SharedJob) -> Rows:
    report = job.report()
    view = ReportView(report)
    questions = {question.id: question.text for question in report.questions}
    yield "statement", "section", "question", "text", "form", "findings", "independent_sources", "confidence", "caveats"
    for s in report.statements:
        form = "calculation" if s.calculation or s.stake else "quote" if s.verbatim else "model's wording"
        form = "model's assessment" if s.kind == StatementKind.ASSESSMENT else form
        caveats = list(dict.fromkeys(label for one in s.finding_ids for label in view.labels(one)))
        caveats += [f"Linked only through the name {s.via}"] if s.via else []
        asked, cited = questions.get(s.question_id or ""), " ".join(s.finding_ids)
        yield s.id, s.section, asked, s.text, form, cited, s.independent_sources, s.confidence, "; ".join(caveats)


def _sources(job: SharedJob) -> Rows:
    yield "sha256", "title", "source", "origin", "class", "author", "published", "retrieved_at", "archive_url"
    for s in job.report().sources:
        dates = s.published, s.retrieved_at.isoformat()
        yield s.sha256, s.title, s.name or s.url, s.origin, s.source_class, s.author, *dates, s.archive_url


def _coverage(job: SharedJob) -> Rows:
    yield "action", "where", "what", "when", "outcome", "detail", "sha256"
    for row in job.listed_coverage():
        options = [f"{name}: {value}" for name, value in row.lookup.options.items()] if row.lookup else []
        what = "; ".join([row.what, *options])
        yield row.action, row.where, what, row.when.isoformat(), row.outcome, row.detail, row.source


def _timeline(job: SharedJob) -> Rows:
    view = ReportView(job.report())
    yield "date", "finding", *_QUOTE_COLUMNS, "caveats"
    for moment in job.report().timeline:
        quote, caveats = view.quote(moment.finding_id), "; ".join(view.labels(moment.finding_id))
        yield moment.date, moment.finding_id, *_quote_cells(quote, view.source(quote)), caveats


def _gaps(job: SharedJob) -> Rows:
    yield "kind", "target", "reason"
    yield from ((gap.kind, gap.target, gap.reason) for gap in job.report().gaps)


_TABLES: dict[str, Callable[[SharedJob], Rows]] = {
    "findings": _findings,
    "statements": _statements,
    "sources": _sources,
    "coverage": _coverage,
    "timeline": _timeline,
    "gaps": _gaps,
}
