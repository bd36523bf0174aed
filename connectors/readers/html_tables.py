"""Tells a table of data from one that only arranges a page, and finds where its cells stand."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from lxml.html import HtmlElement

from connectors.errors import Unreadable
from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.headers import kind_of
from shoeleather.text.printed_tables import Piece, printed_table

MAX_COLUMNS = 5000
_MAX_COLSPAN = 1000  # HTML's own limit
_MAX_REPEATED = 20  # times a table's own text, which rowspans may add to it
_MAX_NESTED_CELLS = 12  # of a table that can still be read as one cell of another
_LONG_CELL = 1500
_LONGEST_LABEL = 80
_MARK = re.compile(
    r"[^\w\s$€£%—#]{1,3}|[o§Ÿ·üØ]|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,5})[.)]|\d{1,2}(?:\.\d{1,2})+"
    r"|\(?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}\)?|(?:item|note|section|part|article)\s[\dIVX][\w.]{0,6}\W?",
    re.IGNORECASE,
)

Rows = Sequence[Sequence[HtmlElement]]


def rows_in(table: HtmlElement) -> list[list[HtmlElement]]:
    """Gives the table's own cells by row, with its header first and its footer last, as a browser shows them."""
    rows: dict[HtmlElement, list[HtmlElement]] = {}
    waiting = list(reversed(table))
    while waiting:
        element = waiting.pop()
        if element.tag in ("td", "th"):
            rows.setdefault(element.getparent(), []).append(element)
        elif element.tag not in ("table", "caption"):
            if element.tag == "tr":
                rows[element] = []
            waiting += reversed(element)
    order = sorted(rows, key=lambda row: {"thead": 0, "tfoot": 2}.get(row.getparent().tag, 1))
    return [rows[row] for row in order]


def is_layout(table: HtmlElement, rows: Rows) -> bool:
    if table.get("role") in ("presentation", "none") or all(len(row) < 2 for row in rows):
        return True
    texts = [[text for cell in row if (text := cell.text_content().strip())] for row in rows]
    lengths = [len(text) for row in texts for text in row]
    # Text that is in no cell is the mark of a table that was never closed.
    outside = _ink(table.text_content()) - sum(_ink(text) for row in texts for text in row)
    if outside > sum(_ink(caption.text_content()) for caption in table.findall("caption")):
        return True
    if all(len(row) < 2 for row in texts):
        return True
    if any(len(inner.findall(".//td")) > _MAX_NESTED_CELLS for inner in table.iterdescendants("table")):
        return True
    if len(rows) > 1 and sum(cell.tag == "th" for cell in rows[0]) > 1:
        return False
    if max(lengths) > max(_LONG_CELL, sum(lengths) / 3):
        return True
    is_regular = sum(len(row) > 1 for row in texts) > 3 and max(lengths) <= _LONG_CELL
    return not is_regular and next(table.iterdescendants("table", "h1", "h2", "h3"), None) is not None


def _ink(text: str) -> int:
    return len("".join(text.split()))


def is_list(texts: Sequence[Sequence[str]]) -> bool:
    """Filings set a bullet, a footnote's number or "Item 1." in one cell and its text in the next."""
    filled = [cells for row in texts if (cells := [text for text in row if text])]
    return all(
        len(row) == 1 or (len(row) == 2 and _MARK.fullmatch(row[0]) and kind_of(row[1]) == "text") for row in filled
    )


def table_blocks(rows: Rows, text_of: Callable[[HtmlElement], str], caption: str) -> list[Block]:
    pieces = _pieces(rows, text_of)
    filled = [row for row, cells in zip(rows, pieces, strict=True) if any(piece.text for piece in cells)]
    blocks = printed_table(pieces, caption, _marked_header(filled, text_of))
    if _is_form(blocks, filled):
        return [Block(Kind.FIELDS, "\n".join(block.text for block in blocks))]
    return [*blocks[:-1], *(replace(block, after="\n\n") for block in blocks[-1:])]


def _pieces(rows: Rows, text_of: Callable[[HtmlElement], str]) -> list[list[Piece]]:
    """A cell that spans rows is given again in each, so that a row can be quoted alone."""
    grid: list[list[Piece]] = []
    hanging: dict[int, tuple[Piece, int]] = {}  # by column, with the row at which it ends
    allowance = 100_000 + _MAX_REPEATED * sum(len(text_of(cell)) + 1 for row in rows for cell in row)
    section = None
    for number, row in enumerate(rows):
        if row and row[0].getparent().getparent() is not section:
            section, hanging = row[0].getparent().getparent(), {}
        hanging = {column: (piece, end) for column, (piece, end) in hanging.items() if end > number}
        pieces = [piece for piece, _ in hanging.values()]
        allowance -= sum(len(piece.text) + 1 for piece in pieces)
        if allowance < 0:
            raise Unreadable("a table in it spans its cells over too many rows")
        if not any(map(text_of, row)):
            pieces = []
        column = 0
        for cell in row:
            while column in hanging:
                column = int(hanging[column][0].right)
            piece = Piece(text_of(cell), column, column + (min(_span(cell, "colspan"), _MAX_COLSPAN) or 1))
            if (height := _span(cell, "rowspan")) != 1:
                hanging[column] = (piece, number + (height or len(rows)))
            pieces.append(piece)
            column = int(piece.right)
        if column > MAX_COLUMNS:
            raise Unreadable(f"a table in it has more than {MAX_COLUMNS:,} columns")
        grid.append(pieces)
    return grid


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name)
    digits = value and re.match(r"\s*([0-9]{1,6})", value)
    return int(digits[1]) if digits else 1


def _marked_header(rows: Rows, text_of: Callable[[HtmlElement], str]) -> int | None:
    for count, row in enumerate(rows):
        is_in_head = row[0].getparent().getparent().tag == "thead"
        if not is_in_head and not all(cell.tag == "th" for cell in row if text_of(cell)):
            is_only_a_title = all(sum(bool(text_of(cell)) for cell in above) < 2 for above in rows[:count])
            return None if is_only_a_title else count
    return None


def _is_form(blocks: Sequence[Block], rows: Rows) -> bool:
    """Whether each row is a label and its value. A column of figures stays a table, whose caption gives their unit."""
    if not blocks or any(len(block.slots) > 2 or block.role != Role.BODY for block in blocks):
        return False
    pairs = [[block.text[slot.start : slot.end] for slot in block.slots] for block in blocks if len(block.slots) == 2]
    if any(len(label) > _LONGEST_LABEL or kind_of(label) != "text" for label, _ in pairs):
        return False
    is_marked = all(row[0].tag == "th" for row in rows) or all(label.endswith(":") for label, _ in pairs)
    return is_marked or 2 * sum(kind_of(value) == "number" for _, value in pairs) <= len(pairs)
