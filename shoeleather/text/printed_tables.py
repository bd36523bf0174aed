"""Turns a table that was laid out for the eye, on a web page or in a PDF, into rows that know their columns."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from shoeleather.text.blocks import Block, Kind, Role, Slot, Table
from shoeleather.text.table_headers import LOOKAHEAD, Row, first_header, is_total, kind_of, without_note_mark

_MAX_HEADER_ROWS = 8
_MAX_LABEL = 200
_OPENER = re.compile(r"\(?(?:[A-Z]{0,3}\$|[€£¥₹])\s?\(?|\(")
_CLOSER = re.compile(r"\)\s?%?|%\s?\)?")
_LOOSE_SIGN = re.compile(r"(?<=[$€£¥₹(])\s+|\s+(?=[)%])")
_SCALE = re.compile(r"(?i)thousands?\b|[mb]illions?\b|(?<![\d,.])000s?\b|[$€£¥]\s?(?:m|bn|k)\b|^[$€£¥%]$")
_BALANCE = re.compile(r"(?i)(?:balances?\b|(?:\D{1,40} )?(?:at|as of) ).{0,30}\b(?:19|20)\d\d\b")
_PERIOD = re.compile(r"(?i)\b(?:FY)?(?:19|20)\d\d\b|\b(?:ended|ending|fiscal|as (?:of|at))\b|^[a-z]{3,9}\.? \d\d?,$")


class Piece(NamedTuple):
    """A cell and its extent, in any unit. In HTML, the first cell of a row runs from 0 to its `colspan`."""

    text: str
    left: float
    right: float


class _Cell(NamedTuple):
    piece: Piece
    columns: range
    kind: str


_Line = list[_Cell]


def printed_table(
    rows: Sequence[Sequence[Piece]], caption: str = "", header_rows: int | None = None, continues: Table | None = None
) -> list[Block]:
    """Gives one block for each row that has any text.

    `header_rows` is how many of those the file marks as its header. Rows share a `Table` until another header comes.
    A table with no header takes that of `continues`, if it has as many columns.
    """
    lines = _in_columns([pieces for row in rows if (pieces := _with_signs_joined(row))])
    if not lines:
        return []
    width = max(line[-1].columns.stop for line in lines)
    count = _first_header_length(lines) if header_rows is None else header_rows
    header = lines[:count]
    signs = _signs(lines, width)
    table = _table(header, signs, caption)
    if continues and len(continues.columns) == width and (not header or table.columns == continues.columns):
        table = continues
    blocks = [_block(line, table, Role.COLUMN_HEADS) for line in header]
    period = group = ""
    while len(blocks) < len(lines):
        at = len(blocks)
        line, label = lines[at], lines[at][0].piece.text
        if further := _further_header(lines[at : at + LOOKAHEAD], header):
            header = _replaced(header, further)
            table = _table(header, signs, table.caption if not any(map(_is_title, header)) else caption)
            blocks += [_block(line, table, Role.COLUMN_HEADS) for line in further]
            period = group = ""
        elif width > 1 and _is_subheading(line):
            blocks.append(_block(line, table, Role.BODY))
            if _PERIOD.search(label):
                period, group = label.rstrip(": "), ""
            else:
                is_wrapped = label[0].islower() and _is_subheading(lines[at - 1])
                group = (f"{group} {label}" if is_wrapped else label).strip(": ")
        else:
            is_sum = line[0].columns.start > 0 and _is_sum(line, lines[max(at - LOOKAHEAD, 0) : at])
            names = (period, f"Total {group}".strip() if is_sum else group)
            blocks.append(_block(line, table, Role.BODY, ", ".join(filter(None, names))))
            if is_total(label):
                group = ""
    return _with_movements_dated(blocks, lines)


def _is_sum(line: _Line, above: Sequence[_Line]) -> bool:
    """Accounts often leave a total without a label. It is known by adding up the rows above."""
    cell = line[0]
    total, wanted = 0.0, _rough_value(cell)
    for count, row in enumerate(reversed(above), 1):
        total += sum(_rough_value(other) for other in row if other.columns.start == cell.columns.start)
        if count > 1 and wanted and math.isclose(total, wanted):
            return True
    return False


def _rough_value(cell: _Cell) -> float:
    digits = re.search(r"\d+(?:\.\d+)?", cell.piece.text.replace(",", ""))
    if cell.kind != "number" or not digits:
        return 0
    return -float(digits[0]) if re.match(r"\D*[(−-]", cell.piece.text) else float(digits[0])


def _with_movements_dated(blocks: list[Block], lines: Sequence[_Line]) -> list[Block]:
    """The rows between "Balance at 1 May 2021" and "Balance at 30 April 2022" are of the time between."""
    labels = [line[0].piece.text for line in lines]
    balances = [at for at, line in enumerate(lines) if _has_figures(line) and _BALANCE.match(labels[at])]
    for opening, closing in pairwise(balances):
        if labels[opening][:5] == labels[closing][:5] and blocks[opening].table is blocks[closing].table:
            for at in range(opening + 1, closing):
                between = f"{labels[opening]} to {labels[closing]}"
                blocks[at] = replace(blocks[at], group=", ".join(filter(None, (blocks[at].group, between))))
    return blocks


def _kind(text: str) -> str:
    if _SCALE.search(text) and not re.search("[1-9]", text):
        return "unit"
    if re.fullmatch(r"(?:19|20)\d\d\s?[-–/]\s?(?:19|20)?\d\d|(?:19|20)\d\d [%$€£]", text):
        return "date"
    return kind_of(without_note_mark(text).removesuffix(":"))


def _with_signs_joined(row: Sequence[Piece]) -> list[Piece]:
    """Filings give a figure's `$`, `)` and `%` cells of their own, so that the digits line up."""
    joined: list[Piece] = []
    for piece in sorted(row, key=lambda piece: piece.left):
        if not (text := " ".join(piece.text.split())):
            continue
        left, right = piece.left, max(piece.right, piece.left + 0.01)
        if joined and _belong_together(joined[-1].text, text):
            before = joined.pop()
            text, left = before.text + text, before.left
        if joined and joined[-1].right > left:  # boxes on a page may overlap a little
            left = max(left, joined[-1].left + 0.01)
            right = max(right, left + 0.01)
            joined[-1] = joined[-1]._replace(right=left)
        joined.append(Piece(_LOOSE_SIGN.sub("", text) if _is_value(text) else text, left, right))
    return joined


def _belong_together(first: str, second: str) -> bool:
    if _OPENER.fullmatch(first):
        return _is_value(second) and not _OPENER.match(second.lstrip("(")) and not _CLOSER.fullmatch(second)
    if not _CLOSER.fullmatch(second):
        return False
    if second[0] == ")":
        return first.count("(") > first.count(")")
    return _is_value(first) and not first.endswith("%")


def _is_value(text: str) -> bool:
    return _kind(text) in ("number", "absent")


def _in_columns(rows: Sequence[Sequence[Piece]]) -> list[_Line]:
    """A column is a stretch that its cells all overlap."""
    cores: list[tuple[float, float]] = []
    for piece in sorted((piece for row in rows for piece in row), key=lambda piece: (piece.right, -piece.left)):
        if not cores or piece.left >= cores[-1][1]:
            cores.append((piece.left, piece.right))
    edges = [right for _, right in cores]
    lines = [
        [_Cell(p, range(bisect_right(edges, p.left), bisect_right(edges, p.right)), _kind(p.text)) for p in row]
        for row in rows
    ]
    starts = _column_starts(lines, cores)
    return [
        [
            cell._replace(
                columns=range(bisect_right(starts, cell.columns.start) - 1, bisect_left(starts, cell.columns.stop))
            )
            for cell in line
        ]
        for line in lines
    ]


def _column_starts(lines: Sequence[_Line], cores: Sequence[tuple[float, float]]) -> list[int]:
    """Indents and mixed alignment break a column into stretches. Those that never share a row are put together."""
    rows_in: list[set[tuple[int, int]]] = [set() for _ in cores]
    bridged, with_figures = set[int](), set[int]()
    for number, line in enumerate(lines):
        for place, cell in enumerate(line):
            for at in cell.columns:
                rows_in[at].add((number, place))
            if len(line) > 1:
                bridged.update(cell.columns[1:])
            if cell.kind == "number":
                with_figures.update(cell.columns)
    starts = list(range(len(cores)))
    for at in sorted(starts[1:], key=lambda at: (at not in bridged, cores[at][0] - cores[at - 1][1])):
        index = bisect_left(starts, at)
        before = starts[index - 1]
        cells = rows_in[before] | rows_in[at]
        share_a_row = len({number for number, _ in cells}) < len(cells)
        if share_a_row or (at not in bridged and {before, at} <= with_figures):
            continue
        del starts[index]
        rows_in[before] = cells
        if at in with_figures:
            with_figures.add(before)
    return starts


def _values(line: _Line) -> _Line:
    """Leaves out the row's label."""
    return line[1:] if line[0].columns.start == 0 else line


def _has_figures(line: _Line) -> bool:
    return any(cell.kind == "number" for cell in _values(line))


def _is_title(line: _Line) -> bool:
    return not _values(line)


def _is_subheading(line: _Line) -> bool:
    cell = line[0]
    if len(line) > 1 or cell.kind in ("number", "absent") or len(cell.piece.text) > _MAX_LABEL:
        return False
    return _is_title(line) or len(cell.columns) > 1 or cell.kind == "unit"


def _first_header_length(lines: Sequence[_Line]) -> int:
    lines = lines[:LOOKAHEAD]
    if length := _header_length(lines):
        return length
    rows = [Row(at, {cell.columns.start: cell.piece.text for cell in line}) for at, line in enumerate(lines)]
    index = first_header(rows, is_usual=False)
    if index is None or any(len(line) > 1 for line in lines[:index]):
        return 0
    return 0 if any(cell.piece.text in "☐☑☒" for cell in lines[index]) else index + 1


def _header_length(lines: Sequence[_Line]) -> int:
    """Counts the rows of labels that stand over columns of figures."""
    length = 0
    for at, line in enumerate(lines[:_MAX_HEADER_ROWS]):
        values = _values(line)
        if _has_figures(line) or (values and all(cell.kind == "absent" for cell in values)):
            break
        if any(len(cell.piece.text) > _MAX_LABEL for cell in line):
            break
        if length and not _goes_on(lines[:length], line):
            break
        if values or length:
            length = at + 1
    labelled = {at for line in lines[:length] for cell in _values(line) for at in cell.columns}
    below = [cell for line in lines[length:] for cell in _values(line) if cell.columns.start in labelled]
    if not any(cell.kind == "number" for cell in below):
        return 0
    last = lines[length - 1]
    is_form = length == 1 and len(last) == 2 and last[0].columns.start == 0 and last[1].kind != "unit"
    if is_form and (last[0].piece.text.endswith(":") or 2 * sum(cell.kind == "text" for cell in below) >= len(below)):
        return 0
    return length


def _goes_on(header: Sequence[_Line], line: _Line) -> bool:
    """Says whether a row with no figures is more of the header, and not a subheading or a row of words."""
    values = _values(line)
    if line[0].columns.start > 0 or all(cell.kind == "unit" for cell in values or line):
        return True
    if not values:
        return False
    if line[0].kind == "unit" or any(cell.piece.text[0].islower() for cell in values):
        return True
    last = next(above for above in reversed(header) if _values(above))
    labels = [cell.piece.text for cell in _values(last)]
    if len(set(labels)) < len(values):
        return True
    if all(_PERIOD.search(label) for label in labels) and any(cell.kind in ("year", "date") for cell in last):
        return False
    return last[0].columns.start > 0 or all(cell.kind in ("year", "date") for cell in values)


def _further_header(lines: Sequence[_Line], header: Sequence[_Line]) -> Sequence[_Line]:
    line = lines[0]
    values = _values(line)
    if not values or any(cell.kind in ("number", "absent") for cell in values):
        return []
    if any(_texts(line) == _texts(above) for above in header) and len(line) > 1:
        return lines[: _header_length(lines) or 1]
    has_periods = all(_PERIOD.search(cell.piece.text) or cell.kind == "unit" for cell in values)
    if line[0].columns.start == 0 and not (has_periods and _may_replace(values, header)):
        return []
    length = _header_length(lines)
    data = next((below for below in lines[length:] if _has_figures(below)), [])
    figures = {cell.columns.start for cell in data if cell.kind == "number" and cell.columns.start}
    labelled = {at for above in lines[:length] for cell in above for at in cell.columns}
    if length == 1 and len(line) == 1:
        return lines[:1] if has_periods and _row_like(line, header) is not None else []
    return lines[:length] if figures <= labelled else []


def _may_replace(values: _Line, header: Sequence[_Line]) -> bool:
    """Years beside a label are values, such as when loans fall due, unless they are like those of the header."""
    labels = {cell.piece.text for line in header for cell in line}
    return all(cell.kind == "unit" or cell.piece.text in labels for cell in values) or (
        len(values) > 1 and all(cell.kind == "text" and cell.piece.text[0].isalpha() for cell in values)
    )


def _row_like(line: _Line, header: Sequence[_Line]) -> int | None:
    """Finds the header's row that gives what this one does: only units, or one period for all columns."""
    for at, above in enumerate(header):
        values = _values(above)
        if all(cell.kind == "unit" for cell in _values(line)):
            if values and all(cell.kind == "unit" for cell in values):
                return at
        elif len(line) == len(values) == 1 and _PERIOD.search(values[0].piece.text):
            return at
    return None


def _replaced(header: Sequence[_Line], further: Sequence[_Line]) -> list[_Line]:
    if len(further) == 1 and (at := _row_like(further[0], header)) is not None:
        return [*header[:at], *further, *header[at + 1 :]]
    if all(cell.kind == "unit" for line in further for cell in _values(line)):
        return [*header, *further]
    return list(further)


def _texts(line: _Line) -> list[str]:
    return [cell.piece.text for cell in line]


def _signs(lines: Sequence[_Line], width: int) -> tuple[str, ...]:
    """A column has a sign if its first figure has one, and no other figure has another."""
    signs: list[list[str]] = [[] for _ in range(width)]
    for cell in (cell for line in lines for cell in _values(line) if cell.kind == "number"):
        sign = _OPENER.match(cell.piece.text)
        signs[cell.columns.start].append(sign[0].strip("( ") if sign else "")
    return tuple(found[0] if found and set(found) <= {found[0], ""} else "" for found in signs)


def _table(header: Sequence[_Line], signs: tuple[str, ...], caption: str) -> Table:
    width = len(signs)
    labels: list[list[str]] = [[] for _ in range(width)]
    titles = [line[0].piece.text for line in header if _is_title(line) and width > 1]
    rows = [line for line in header if not _is_title(line) or width == 1]
    for at, line in enumerate(rows):
        for cell, columns in zip(line, _reaches(line, rows[at + 1 :], width), strict=True):
            for column in columns:
                if cell.piece.text not in labels[column]:  # a cell that spans rows comes once for each
                    labels[column].append(cell.piece.text)
    caption = "\n".join(filter(None, (caption, *titles)))
    return Table(tuple(" ".join(parts) for parts in labels), caption, signs=signs)


def _reaches(line: _Line, lower: Sequence[_Line], width: int) -> list[range]:
    """Gives the columns that each label heads, which may be more than it touches."""
    values = _values(line)
    reaches = [cell.columns for cell in values]
    stub = [cell.columns[:1] for cell in line[: len(line) - len(values)]]
    below = next((_values(other) for other in lower if len(_values(other)) > len(values)), [])
    if not below:
        is_for_all = len(values) == 1 and values[0].kind == "unit" and len(values[0].piece.text) > 8
        return stub + ([range(1, width)] if is_for_all else reaches)
    if all(len(cell.columns) > 1 and any(cell.piece.left == other.piece.left for other in below) for cell in values):
        return stub + reaches  # as the author set them
    runs = list(_runs(below))
    if len(runs) == len(values) > 1 and all(set(run) & set(own) for run, own in zip(runs, reaches, strict=True)):
        return stub + runs
    periods = {cell.columns.start for cell in below if cell.kind in ("year", "date")}
    if len(values) == 1 and not periods & set(reaches[0]):
        cell = values[0]
        is_centred = abs((cell.columns.start - 1) - (width - cell.columns.stop)) <= 1 and len(cell.columns) > 1
        if is_centred or _SCALE.search(cell.piece.text) or _PERIOD.search(cell.piece.text):
            return [*stub, range(1, width)]
    taken = {at for reach in reaches for at in reach}
    for index, reach in enumerate(reaches):
        free = (periods - taken) & {at for run in runs if set(run) & set(reach) for at in run}
        start, stop = reach.start, reach.stop
        while start in periods and start - 1 in free:
            start -= 1
        while stop - 1 in periods and stop in free:
            stop += 1
        reaches[index] = range(start, stop)
        taken.update(reaches[index])
    return stub + reaches


def _runs(labels: _Line) -> Iterator[range]:
    """Splits "2019, 2018, 2019, 2018" where the labels begin again."""
    starts, seen = [0], set[str]()
    for at, cell in enumerate(labels):
        label = without_note_mark(cell.piece.text)
        if label in seen:
            starts.append(at)
            seen = set()
        seen.add(label)
    for start, stop in pairwise([*starts, len(labels)]):
        yield range(labels[start].columns.start, labels[stop - 1].columns.stop)


def _block(line: _Line, table: Table, role: Role, group: str = "") -> Block:
    text, slots, column = "", [], 0
    for cell in line:
        text += " |" * (cell.columns.start - column)
        text = f"{text} ".lstrip()
        column = cell.columns.start
        slots.append(Slot(column, len(text), len(text) + len(cell.piece.text)))
        text += cell.piece.text
    return Block(Kind.ROW, text, after="\n", role=role, table=table, slots=tuple(slots), group=group)
