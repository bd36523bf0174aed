"""A quote among what surrounds it in its source: the text on either side, or the rows of its table."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from typing import NamedTuple

from shoeleather.records import Quote
from shoeleather.report.quoted_rows import cited_cells
from shoeleather.text.blocks import Block, Role
from shoeleather.text.cells import number_in

CONTEXT_CHARACTERS = 240
CONTEXT_ROWS = 2

_BLANK_LINES = re.compile(r"\n\s+")


@dataclass(frozen=True)
class Passage:
    """`before` and `after` share a line with the quote. The lines above and below may be in another script."""

    above: list[str]
    before: str
    after: str
    below: list[str]


class Cell(NamedTuple):
    text: str
    start: int
    is_figure: bool
    is_cited: bool


class Row(NamedTuple):
    cells: list[Cell]
    group: str
    """The subheading that it stands under, unless the row above has the same."""
    is_quoted: bool


@dataclass(frozen=True)
class Rows:
    caption: str
    headers: list[str]
    rows: list[Row]

    @property
    def has_cited_cell(self) -> bool:
        return any(cell.is_cited for row in self.rows for cell in row.cells)

    def on_one_line(self) -> str:
        """Gives the quoted rows for a footnote, each value after its header."""
        pairs = (pair for row in self.rows if row.is_quoted for pair in zip_longest(self.headers, row.cells))
        return "; ".join(f"{header}: {cell.text}" if header else cell.text for header, cell in pairs if cell.text)


def passage_around(quote: Quote, text: str) -> Passage:
    """It is cut between words, so that no figure is shown in part."""
    start, end = max(quote.start - CONTEXT_CHARACTERS, 0), quote.end + CONTEXT_CHARACTERS
    before, after = text[start : quote.start], text[quote.end : end]
    if start:
        before = "… " + before.partition(" ")[2] if " " in before else "…" + before
    if end < len(text):
        after = after.rpartition(" ")[0] + " …" if " " in after else after + "…"
    *above, before = _BLANK_LINES.sub("\n", before.lstrip()).split("\n")
    after, *below = _BLANK_LINES.sub("\n", after.rstrip()).split("\n")
    return Passage(above, before, after, below)


def rows_around(quote: Quote, blocks: Sequence[Block], uses: Sequence[str]) -> Rows | None:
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
        cells = [Cell(value, starts[at], number_in(value) is not None, at in cited) for at, value in enumerate(values)]
        rows.append(Row(cells, "" if previous and previous.group == block.group else block.group, is_quoted))
    return Rows(table.caption, headers if any(headers) else [], rows)
