"""Decides which row of a table names its columns. A wrong header misleads more than a missing one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from shoeleather.text.lexicon import MONTH_START

_MONTH = rf"{MONTH_START}[a-z]*\.?"
_KINDS = re.compile(
    rf"""(?P<year>(?:19|20)\d\d)
      | (?P<date>(?:\d{{4}}-\d\d|\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|(?:\d\d?[ -])?{_MONTH}[ -](?:\d\d?,?\ )?\d{{2,4}})
          (?:[ T]\d\d?:.*)?)
      | (?P<number>(?:(?-i:[A-Z]{{1,3}}(?=\$))?[^\w]{{0,4}}|(?-i:[A-Z]{{3}})\ \(?)\d[\d.,:'’\ ]*(?:e[-+]?\d+)?
          (?:[^\w]{{0,3}}|k|m|bn|(?-i:[A-Z]{{3}})))
      | (?P<address>[^@\s]+@\S+|https?://\S+)
      | (?P<absent>\W+|n/?a|n\.a\.|null|none|nan|unknown|tb[acd]|\#[a-z/0]+[!?]?)""",
    re.IGNORECASE | re.VERBOSE,
)
_UNIT = re.compile(r"\(\D+\)|(?:in )?(?:[$€£¥%]|USD|EUR|GBP|CHF|thousands|millions)\D{0,12}|\W{0,2}000s?")
_NOTE_MARK = re.compile(r"(?<=[\w)%])(?:\s?\((?:[\d⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}|[a-z])\)|\s?[*†‡⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾]{1,4},?){1,3}$")
_DIGITS = re.compile(r"\d+")
_MAX_LABEL = 250
_FIGURES = ("year", "date", "number")
LOOKAHEAD = 30


class Row(NamedTuple):
    number: int
    cells: dict[int, str]
    """By column, without the empty ones."""


def kind_of(cell: str) -> str:
    match = _KINDS.fullmatch(cell) if len(cell) <= _MAX_LABEL else None
    return match.lastgroup or "text" if match else "text"


def is_total(label: str) -> bool:
    return label.casefold().startswith(("total", "subtotal", "sub-total"))


def without_note_mark(cell: str) -> str:
    """Turns "2018 (1)" and "2018¹" into "2018"."""
    return _NOTE_MARK.sub("", cell) if len(cell) <= _MAX_LABEL else cell


def first_header(rows: Sequence[Row], *, is_usual: bool) -> int | None:
    """Returns the header's index, below any titles. `is_usual` says that this kind of file nearly always has one."""
    width = max((len(row.cells) for row in rows[:LOOKAHEAD]), default=0)
    for index, row in enumerate(rows[:LOOKAHEAD]):
        below = rows[index + 1 : index + LOOKAHEAD]
        if len(row.cells) < 2 or not below:
            continue
        typical = sorted(len(other.cells) for other in below)[len(below) // 2]
        if len(row.cells) < 0.6 * typical or _is_note_above_header(row, below):
            continue
        if _names_columns(row, below) and (width > 2 or _is_two_column_header(row, below, is_usual)):
            return index
        if any(kind_of(cell) == "number" for cell in row.cells.values()):
            break
        if len(row.cells) >= typical and len(set(row.cells.values())) == len(row.cells):
            break
    return None


def starts_new_table(rows: Sequence[Row], index: int) -> bool:
    """Says whether a row after a gap or a title has labels where the next has figures."""
    above, row = rows[index - 1], rows[index]
    if len(row.cells) < 2 or (row.number == above.number + 1 and len(above.cells) > 1):
        return False
    below = rows[index + 1 : index + LOOKAHEAD]
    if not below or (row.number == above.number + 2 and below[0].number == row.number + 2):
        return False  # where every other row is empty, a gap means nothing
    if any(kind_of(cell) in ("number", "absent") for cell in row.cells.values()):
        return False
    following = next((other for other in below if len(other.cells) > 1), below[0])
    figures = [column for column, cell in following.cells.items() if kind_of(cell) == "number"]
    if not figures or any(column not in row.cells for column in figures):
        return False
    # One word among figures may be a value, such as "withheld". The row must then stand well apart.
    stands_apart = len(figures) > 1 or row.number > above.number + 1 or rows[index - 2].number < above.number - 1
    return stands_apart and _names_columns(row, below[:3])


def has_second_line(header: Row, below: Sequence[Row]) -> bool:
    """Says whether the next row gives the header's units, or divides its columns as quarters do years."""
    if len(below) < 2 or below[0].number != header.number + 1:
        return False
    second, data = below[0], next((row for row in below[1:] if len(row.cells) > 1), below[1])
    if all(_UNIT.fullmatch(cell) and kind_of(data.cells.get(at, "")) == "number" for at, cell in second.cells.items()):
        return True
    is_spread = len(set(header.cells.values())) < len(header.cells) or not second.cells.keys() <= header.cells.keys()
    over_figures = any(kind_of(data.cells.get(column, "")) == "number" for column in second.cells)
    return is_spread and over_figures and _names_columns(second, below[1:])


def _names_columns(row: Row, below: Sequence[Row]) -> bool:
    if len(set(row.cells.values())) < 2 or all(kind_of(cell) == "absent" for cell in row.cells.values()):
        return False
    alike = 0
    for column, label in row.cells.items():
        kind = kind_of(label)
        values = [other.cells[column] for other in below if column in other.cells and other.cells != row.cells]
        if kind in ("number", "address") or len(label) > _MAX_LABEL:
            return False
        if kind == "absent" and any(kind_of(value) == "number" for value in values) and label not in ("#", "%", "$"):
            return False
        if kind in _FIGURES and 2 * sum(kind_of(value) == kind for value in values) > len(values):
            return False
        shape = _DIGITS.sub("0", label)
        if kind == "text" and any(_DIGITS.sub("0", value) == shape for value in values):
            alike += 1
        elif kind != "absent" and values and 2 * sum(kind_of(value) == "number" for value in values) > len(values):
            alike -= len(row.cells)  # a word above a column of figures outweighs the rest
    return alike <= 0


def _is_note_above_header(row: Row, below: Sequence[Row]) -> bool:
    """Such as `Exported by, Jane` over a wider table."""
    if len(row.cells) > 2:
        return False
    wider = next((index for index, other in enumerate(below[:6]) if len(other.cells) > len(row.cells)), None)
    return wider is not None and bool(below[wider + 1 :]) and _names_columns(below[wider], below[wider + 1 :])


def _is_two_column_header(row: Row, below: Sequence[Row], is_usual: bool) -> bool:
    """Two columns are often a form, with a label at the left of each value."""
    if row.cells[min(row.cells)].endswith(":"):
        return False
    for column in row.cells:
        kinds = [kind for other in below if column in other.cells if (kind := kind_of(other.cells[column])) != "absent"]
        if kinds and kinds.count("text") <= len(kinds) / 4:
            return True
    return is_usual
