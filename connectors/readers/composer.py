"""Collects a file's blocks in order, and spells each row of a table so that it can be quoted alone."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from connectors.readers.base import clean, one_line
from shoeleather.text.blocks import CELL_SEPARATOR, Block, Kind, Role, Slot, Table
from shoeleather.text.captions import lines_above
from shoeleather.text.table_headers import (
    LOOKAHEAD,
    Row,
    first_header,
    has_second_line,
    is_total,
    kind_of,
    starts_new_table,
)

_MAX_QUOTE = 600
_MAX_KEY = 120

_MAX_TITLE_ROWS = 6


class Entry(NamedTuple):
    """A cell as its row spells it."""

    column: int
    value: str
    label: str = ""

    def __str__(self) -> str:
        return f"{self.label}: {self.value}" if self.label else self.value


class Composer:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.page = 0

    def add(self, text: str, place: str = "", kind: Kind = Kind.PARAGRAPH, **facts: Any) -> None:
        """`facts` are further fields of `Block`."""
        if text := clean(text).strip():
            self.blocks.append(Block(kind, text, place=place, page=self.page, **facts))

    def add_record(self, cells: Sequence[str], place: str, key: str = "") -> None:
        """Adds a row that belongs to no table. `key` says what it is about."""
        entries = [Entry(column, clean(cell)) for column, cell in enumerate(cells)]
        self.add_row(entries, place, next((entry for entry in entries if entry.value == key), Entry(0, key)))

    def add_row(self, entries: Sequence[Entry], place: str, key: Entry, **facts: Any) -> None:
        """A row too wide to quote becomes several, and each says by `key` what it is about."""
        if sum(len(entry.label) + len(entry.value) + 5 for entry in entries) <= _MAX_QUOTE:
            return self._add_line(entries, place, facts)
        is_short = len(str(key)) <= _MAX_KEY
        for piece in _pieces(entries):
            needs_key = key.value and is_short and key not in piece
            if piece != [key] or not is_short:  # alone, it would say nothing
                self._add_line([key, *piece] if needs_key else piece, place, facts)

    def _add_line(self, entries: Sequence[Entry], place: str, facts: dict[str, Any]) -> None:
        spelled, slots, end = list(map(str, entries)), [], 0
        for entry, spelling in zip(entries, spelled, strict=True):
            end += len(spelling)
            slots.append(Slot(entry.column, end - len(entry.value), end))
            end += len(CELL_SEPARATOR)
        self.add(CELL_SEPARATOR.join(spelled), place, Kind.ROW, slots=tuple(slots), **facts)


def rows_of(grid: Iterable[Iterable[str]]) -> list[Row]:
    """The rows that hold something, numbered from 1 with the empty ones counted."""
    rows = (
        Row(number, {column: text for column, cell in enumerate(cells) if cell and (text := one_line(cell))})
        for number, cells in enumerate(grid, 1)
    )
    return [row for row in rows if row.cells]


def add_table(
    composer: Composer, rows: Sequence[Row], place: str, *, header_is_usual: bool = False, header: int | None = None
) -> None:
    """`place` has the row's number added to it. `header` is the index of a row that the file marks as one."""
    if header is None:
        header = first_header(rows, is_usual=header_is_usual)
    headers = _headers(rows, header)
    titles = {index for start in headers for index in _titles_above(rows, start)}
    labels: dict[int, str] = {}
    above = lines_above(composer.blocks, len(composer.blocks))
    table, second_line, group = Table(caption="\n".join(above), labels_cells=True), None, ""
    for index, row in enumerate(rows):
        if index in headers:
            labels = {column: cell.rstrip(": ") for column, cell in row.cells.items()}
            if has_second_line(row, rows[index + 1 : index + LOOKAHEAD]):
                labels, second_line = _joined(row, rows[index + 1]), index + 1
            columns = tuple(labels.get(column, "") for column in range(max(labels) + 1))
            lines = [*above, *map(_title, rows[:index][-_MAX_TITLE_ROWS:])] if index == header else []
            lines = lines or [_title(rows[at]) for at in sorted(set(_titles_above(rows, index)))]
            if lines or columns != table.columns:  # a header that is only repeated keeps its caption
                table, group = Table(columns, "\n".join(filter(None, lines)), labels_cells=True), ""
        is_head = index in headers or index == second_line
        shown = {} if is_head or index in titles or _is_caption(row, labels) else labels
        entries = [Entry(column, cell, shown.get(column, "")) for column, cell in row.cells.items()]
        key = next((entry for entry in entries if _is_name(entry.value)), entries[0])
        role = Role.COLUMN_HEADS if is_head else Role.BODY
        if labels and not shown:
            group = key.value.rstrip(": ") if not is_head and _is_subheading(rows, index) else ""
        composer.add_row(entries, f"{place}{row.number}", key, table=table, role=role, group=group if shown else "")
        if is_total(key.value):
            group = ""


def _pieces(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    piece: list[Entry] = []
    length = 0
    for entry in entries:
        if piece and length + len(str(entry)) > _MAX_QUOTE - _MAX_KEY - len(CELL_SEPARATOR):
            yield piece
            piece, length = [], 0
        piece.append(entry)
        length += len(str(entry)) + len(CELL_SEPARATOR)
    yield piece


def _title(row: Row) -> str:
    """A merged cell's text is in each of its columns."""
    cells = dict.fromkeys(row.cells.values())
    is_title = len(cells) == 1 or (len(cells) == 2 and not any(kind_of(cell) == "number" for cell in cells))
    return " ".join(cells) if is_title else ""


def _is_subheading(rows: Sequence[Row], index: int) -> bool:
    """A lone text may as well be a record that has only its name, so something must set it apart."""
    row, below = rows[index], rows[index + 1 : index + LOOKAHEAD]
    if not below or len(below[0].cells) < 2:
        return False
    column, text = min(row.cells.items())
    is_set_off = text.endswith(":") or row.number > rows[index - 1].number + 1 or min(below[0].cells) > column
    totals = [label for other in below if is_total(label := other.cells.get(column, ""))]
    return is_set_off or any(text.casefold() in total.casefold() for total in totals)


def _headers(rows: Sequence[Row], first: int | None) -> set[int]:
    """The indexes of the first header and of those that begin further tables below it."""
    headers = set() if first is None else {first}
    for index in range(1 if first is None else first + 2, len(rows)):
        is_repeat = first is not None and rows[index].cells == rows[first].cells
        if index - 1 not in headers and (is_repeat or starts_new_table(rows, index)):
            headers.add(index)
    return headers


def _titles_above(rows: Sequence[Row], header: int) -> Iterator[int]:
    """Short rows that stand apart from the table before, whose labels are not theirs."""
    for index in range(header - 1, max(header - _MAX_TITLE_ROWS, 0), -1):
        row = rows[index]
        if len(set(row.cells.values())) > 2 or any(kind_of(cell) == "number" for cell in row.cells.values()):
            return
        if row.number > rows[index - 1].number + 1 or len(rows[index - 1].cells) > 2 * len(row.cells):
            yield from range(index, header)


def _is_name(value: str) -> bool:
    return kind_of(value) == "text"


def _is_caption(row: Row, labels: dict[int, str]) -> bool:
    """A lone text at the left is a subheading or a note as often as a value."""
    column = next(iter(row.cells))
    return len(row.cells) == 1 and column <= min(labels, default=0) and _is_name(row.cells[column])


def _joined(upper: Row, lower: Row) -> dict[int, str]:
    columns = sorted(upper.cells.keys() | lower.cells.keys())
    return {at: " ".join(dict.fromkeys(row.cells[at] for row in (upper, lower) if at in row.cells)) for at in columns}
