"""What a click on a citation shows."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from shoeleather.records import Finding, Quote, Report, Source, Statement
from shoeleather.records.changes import Changes
from shoeleather.report.html.excerpts import Passage, Rows, passage_around, rows_around
from shoeleather.report.quoted_rows import without_headers
from shoeleather.report.report_view import said_of_findings
from shoeleather.store.documents import open_document
from shoeleather.store.folder import JobFolder

MAX_PICTURES = 150  # some 10 MB

_WITH_PAGES = ("pdf", "png", "jpg", "tiff", "webp", "bmp", "gif", "jp2", "avif", "heic")
_LEVELS = ("low", "medium", "high")
_CLASSES = {
    "government or court": "A government body or a court.",
    "peer-reviewed": "A peer-reviewed journal.",
    "copy of a register": "A third party's copy of an official register.",
    "archive": "A library or an archive.",
    "news": "A news report.",
    "preprint": "A preprint, which has not been peer-reviewed.",
    "publicity": "Publicity, such as a press release.",
    "blog": "A blog.",
    "social": "Social media or a forum, where anyone can post.",
    "background": "A reference work, which is good only for background.",
    "your file": "A file that was supplied for this research.",
    "unclassed": "A site of no known kind.",
}
_REASONS = {
    r"(\d+) independent sources": r"\1 independent sources say it",
    r"(\d+) years old": r"the newest source for it is \1 years old",
    "disputed": "it is disputed",
    "may be a namesake": "it may be about a namesake",
    "not the subject": "it is not about the subject",
}


class Box(NamedTuple):
    """In percentages of the page."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Picture:
    webp: bytes
    width: int
    height: int
    marks: Mapping[str, Sequence[Box]]
    """By the text of each quote. Empty where its words could not be found."""


Painter = Callable[[Source, bytes, Mapping[int, Sequence[Quote]]], dict[int, Picture]]
"""From a PDF or an image, and the quotes on each of some pages, to the pictures of those that it can draw."""

_Uses = Mapping[tuple[str, int], list[str]]
"""What the report takes from each quote, by its source and offset."""


@dataclass
class Receipt:
    finding: Finding
    source: Source
    passage: Passage
    table: Rows | None
    statements: list[Statement] = field(default_factory=list)
    """Those that rest on it."""
    run: str = ""
    """Of a quote in a watch's changes that is no finding of this report: "earlier" or "latest"."""

    @property
    def quote(self) -> Quote:
        return self.finding.quotes[0]

    @property
    def page(self) -> tuple[str, int] | None:
        has_page = self.source.extension in _WITH_PAGES
        return (self.source.sha256, self.quote.page) if has_page and self.quote.page else None

    @property
    def label(self) -> str:
        return f"From the {self.run} run" if self.run else f"Finding {self.finding.id.lstrip('0')}"

    @property
    def where(self) -> str:
        """A table shows its own headers."""
        return without_headers(self.quote.where) if self.table else self.quote.where

    @property
    def kind_of_source(self) -> str:
        name = self.source.source_class
        return _CLASSES.get(name, name and f"Classed as “{name}”.")

    @property
    def wordings(self) -> list[Statement]:
        """The statements that rest on it in other words than its own."""
        return list({one.text: one for one in self.statements if not one.verbatim}.values())

    @property
    def rated(self) -> Statement | None:
        """The weakest statement that quotes it or, where none does, that rests on it."""
        rated = (one for one in self.statements if one.confidence in _LEVELS)
        return min(rated, key=lambda one: (not one.verbatim, _LEVELS.index(one.confidence)), default=None)

    @property
    def confidence(self) -> str:
        return confidence_in_words(self.rated, self.source) if self.rated else ""

    @property
    def confidence_in_brief(self) -> str:
        if not (rated := self.rated):
            return ""
        other = "with another source: " if _other_class(rated, self.source) else ""
        return f"{rated.confidence.capitalize()} confidence ({other}{rated.confidence_reason})"


def confidence_in_words(statement: Statement, source: Source) -> str:
    first, *others = statement.confidence_reason.split(", ")
    if other := _other_class(statement, source):
        first = f"the statement also rests on a source classed as “{other}”"
    reasons = ["of the kind of source" if first == source.source_class else first]
    for reason in others:
        for pattern, wording in _REASONS.items():
            reason = re.sub(f"^{pattern}", wording, reason)
        reasons.append(reason)
    return f"{statement.confidence.capitalize()}, because {', and because '.join(reasons)}."


def _other_class(statement: Statement, source: Source) -> str:
    """A reason opens with the class that decided it, which may be another source's, unless sign-off replaced it."""
    first = statement.confidence_reason.partition(", ")[0]
    return "" if first == source.source_class or first.endswith("was rejected") else first


def receipts_of(folder: JobFolder, report: Report) -> dict[str, Receipt]:
    """By finding, in the order in which the report cites them."""
    sources = {source.sha256: source for source in report.sources}
    receipts = {one.finding.id: one for one in _receipts(folder, report.findings, sources, _uses(report))}
    for statement in report.statements:
        for finding_id in statement.finding_ids:
            receipts[finding_id].statements.append(statement)
    cited = [finding_id for statement in report.statements for finding_id in statement.finding_ids]
    return {finding_id: receipts[finding_id] for finding_id in [*cited, *receipts]}


def receipts_of_changes(folder: JobFolder, report: Report, changes: Changes | None) -> dict[str, Receipt]:
    """For the old and new quotes of a watch that are no findings of the report."""
    if not changes:
        return {}
    known = {finding.key for finding in report.findings}
    quotes = {quote.key: quote for quote in changes.quotes() if quote.key not in known}
    findings = [Finding(id=f"{at}w", claim="", quotes=[quote]) for at, quote in enumerate(quotes.values(), 1)]
    sources = {sha256: folder.source(sha256) for sha256 in {quote.source for quote in quotes.values()}}
    sources |= {source.sha256: source for source in report.sources}
    earlier = {one.before.key for one in changes.findings + changes.reworded if one.before}
    earlier |= {quote.key for source in changes.sources for quote in source.removed}
    receipts = {one.finding.id: one for one in _receipts(folder, findings, sources, {})}
    for receipt in receipts.values():
        receipt.run = "earlier" if receipt.finding.key in earlier else "latest"
    return receipts


def _receipts(
    folder: JobFolder, findings: Sequence[Finding], sources: Mapping[str, Source], uses: _Uses
) -> Iterator[Receipt]:
    by_source = defaultdict(list)
    for finding in findings:
        by_source[finding.quotes[0].source].append(finding)
    for sha256, own in by_source.items():
        text, has_records = folder.text(sha256), any(finding.quotes[0].is_record for finding in own)
        blocks = open_document(folder, sources[sha256]).blocks if has_records else []
        for finding in own:
            table = rows_around(finding.quotes[0], blocks, uses.get(finding.key[:2], []))
            yield Receipt(finding, sources[sha256], passage_around(finding.quotes[0], text), table)


def _uses(report: Report) -> _Uses:
    spans = {finding.id: finding.key[:2] for finding in report.findings}
    uses: dict[tuple[str, int], list[str]] = defaultdict(list)
    for (_, source, start), said in said_of_findings(report).items():
        uses[source, start] += said
    for cell in (cell for table in report.tables for part in table.parts for cell in part.cells):
        if cell.finding_id in spans:
            uses[spans[cell.finding_id]].append(cell.value)
    return uses


def pictures_for(folder: JobFolder, receipts: Sequence[Receipt], paint: Painter) -> dict[tuple[str, int], Picture]:
    on_page: dict[tuple[str, int], list[Quote]] = defaultdict(list)
    for receipt in receipts:
        if receipt.page and (receipt.page in on_page or len(on_page) < MAX_PICTURES):
            on_page[receipt.page].append(receipt.quote)
    pictures: dict[tuple[str, int], Picture] = {}
    for sha256, source in {receipt.source.sha256: receipt.source for receipt in receipts if receipt.page}.items():
        pages = {number: quotes for (of, number), quotes in on_page.items() if of == sha256}
        if pages and (original := folder.original_file(source)).is_file():
            painted = paint(source, original.read_bytes(), pages)
            pictures |= {(sha256, number): picture for number, picture in painted.items()}
    return pictures
