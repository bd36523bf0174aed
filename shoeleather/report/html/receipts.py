"""Builds what a click on a citation shows: the quote among the text or rows around it, and how sure it is."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest
from typing import NamedTuple

from shoeleather.records import Finding, Quote, Report, Source, Statement
from shoeleather.records.changes import Changes
from shoeleather.report.quoted_rows import cited_cells, without_headers
from shoeleather.report.views import said_of_findings
from shoeleather.store.documents import open_document
from shoeleather.store.folder import JobFolder
from shoeleather.text.blocks import Block, Role
from shoeleather.text.cells import number_in

CONTEXT_CHARACTERS = 240
CONTEXT_ROWS = 2

_BLANK_LINES = re.compile(r"\n\s+")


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


"""From a PDF or an image, and the quotes on each of some pages, to the pictures of those that it can draw."""

_Uses = Mapping[tuple[str, int], list[str]]
"""What the report takes from each quote, by its source and offset."""


@dataclass(frozen=True)
class Surroundings:
    """`before` and `after` share a line with the quote. The lines above and below may be in another script."""

    above: list[str]
    before: str
    after: str
    below: list[str]


class ShownCell(NamedTuple):
    text: str
    start: int
    is_figure: bool
    is_cited: bool


class ShownRow(NamedTuple):
    cells: list[ShownCell]
    group: str
    """The subheading that it stands under, unless the row above has the same."""
    is_quoted: bool


@dataclass(frozen=True)
class ShownTable:
    caption: str
    headers: list[str]
    rows: list[ShownRow]

    @property
    def has_cited_cell(self) -> bool:
        return any(cell.is_cited for row in self.rows for cell in row.cells)

    def on_one_line(self) -> str:
        """Gives the quoted rows for a footnote, each value after its header."""
        pairs = (pair for row in self.rows if row.is_quoted for pair in zip_longest(self.headers, row.cells))
        return "; ".join(f"{header}: {cell.text}" if header else cell.text for header, cell in pairs if cell.text)


@dataclass
class Receipt:
    """One finding's quote, with its source, its context and the statements that rest on it."""

    finding: Finding
    source: Source
    passage: Surroundings
    table: ShownTable | None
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


def receipts_of(folder: JobFolder, report: Report) -> dict[str, Receipt]:
    """Returns the receipts by finding, in the order in which the report cites them."""
    sources = {source.sha256: source for source in report.sources}
    receipts = {one.finding.id: one for one in _receipts(folder, report.findings, sources, _uses(report))}
    for statement in report.statements:
        for finding_id in statement.finding_ids:
            receipts[finding_id].statements.append(statement)
    cited = [finding_id for statement in report.statements for finding_id in statement.finding_ids]
    return {finding_id: receipts[finding_id] for finding_id in [*cited, *receipts]}


def receipts_of_changes(folder: JobFolder, report: Report, changes: Changes | None) -> dict[str, Receipt]:
    """Returns receipts for the old and new quotes of a watch that are no findings of the report."""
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


def _passage_around(quote: Quote, text: str) -> Surroundings:
    """It is cut between words, so that no figure is shown in part."""
    start, end = max(quote.start - CONTEXT_CHARACTERS, 0), quote.end + CONTEXT_CHARACTERS
    before, after = text[start : quote.start], text[quote.end : end]
    if start:
        before = "… " + before.partition(" ")[2] if " " in before else "…" + before
    if end < len(text):
        after = after.rpartition(" ")[0] + " …" if " " in after else after + "…"
    *above, before = _BLANK_LINES.sub("\n", before.lstrip()).split("\n")
    after, *below = _BLANK_LINES.sub("\n", after.rstrip()).split("\n")
    return Surroundings(above, before, after, below)


def _rows_around(quote: Quote, blocks: Sequence[Block], uses: Sequence[str]) -> ShownTable | None:
    """Returns None unless the quote is whole rows of one table. `uses` are what the report takes from it."""
    first, last = (bisect_right(blocks, at, key=lambda block: block.start) - 1 for at in (quote.start, quote.end - 1))
    quoted = blocks[max(first, 0) : last + 1]
    if not quoted or not (table := quoted[0].table) or (quoted[0].start, quoted[-1].end) != (quote.start, quote.end):
        return None

    def is_in_table(block: Block) -> bool:
        return block.table == table and bool(block.slots) and block.role == Role.BODY

    def is_near(block: Block) -> bool:
        return is_in_table(block) and len(block.text) <= 2 * CONTEXT_CHARACTERS

    if not all(map(is_in_table, quoted)):
        return None
    above = list(takewhile(is_near, reversed(blocks[max(first - CONTEXT_ROWS, 0) : first])))
    shown = [*reversed(above), *quoted, *takewhile(is_near, blocks[last + 1 : last + 1 + CONTEXT_ROWS])]
    columns = sorted({slot.column for block in shown for slot in block.slots})
    headers = [table.columns[column] if column < len(table.columns) else "" for column in columns]
    rows = []
    for previous, block in zip([None, *shown], shown, strict=False):
        is_quoted = quote.start <= block.start < quote.end
        spans = {slot.column: (block.start + slot.start, block.text[slot.start : slot.end]) for slot in block.slots}
        starts, values = zip(*(spans.get(column, (0, "")) for column in columns), strict=True)
        cited = {at for use in uses for at in cited_cells(values, headers, use)} if is_quoted else set()
        cells = [
            ShownCell(value, starts[at], number_in(value) is not None, at in cited) for at, value in enumerate(values)
        ]
        rows.append(ShownRow(cells, "" if previous and previous.group == block.group else block.group, is_quoted))
    return ShownTable(table.caption, headers if any(headers) else [], rows)


def _other_class(statement: Statement, source: Source) -> str:
    """A reason opens with the class that decided it, which may be another source's, unless sign-off replaced it."""
    first = statement.confidence_reason.partition(", ")[0]
    return "" if first == source.source_class or first.endswith("was rejected") else first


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
            table = _rows_around(finding.quotes[0], blocks, uses.get(finding.key[:2], []))
            yield Receipt(finding, sources[sha256], _passage_around(finding.quotes[0], text), table)


def _uses(report: Report) -> _Uses:
    spans = {finding.id: finding.key[:2] for finding in report.findings}
    uses: dict[tuple[str, int], list[str]] = defaultdict(list)
    for (_, source, start), said in said_of_findings(report).items():
        uses[source, start] += said
    for cell in (cell for table in report.tables for part in table.parts for cell in part.cells):
        if cell.finding_id in spans:
            uses[spans[cell.finding_id]].append(cell.value)
    return uses
