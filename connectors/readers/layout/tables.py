"""Finds the tables among a column's rows, and puts their wrapped cells together again."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from connectors.readers.layout.lines import Line, Row, is_figure
from shoeleather.text.structure.compose import Spelling, is_closed

# Distances are in multiples of the font size.
_WIDEST_GAP = 4.5  # between the rows of one table
_WRAP_GAP = 1.45  # between the lines of one cell
_OVERLAP = 0.8  # lines this close stand side by side, as a figure does beside the middle of its label

_MOST_SUBHEADINGS = 5
_YEAR = re.compile(r"(?:19|20)\d\d\W{0,4}")
_VALUE = re.compile(r"[^\w]*\d[\d\s,.]*[^\w]*|[$€£]? ?[—–-]+ ?%?")
_LEAD_IN = re.compile(r"\b(?:follow(?:s|ing)|was|were|is|are)\b.*:$")
_LEADER = re.compile(r"\.(?: ?\.){3,}")
_BETWEEN_LEADERS = re.compile(rf"(.*?)(?:{_LEADER.pattern}|$)")
# Not a bare number, as a space may part its thousands.
_FIGURE = re.compile(
    r"(\d{1,4}[/-]\d\d?[/-]\d{2,4}|(?:[$€£] ?)?\(?\d+(?:[,.]\d+)+\)?(?: ?%)?|[$€£] ?\(?\d+\)?|\(\d+\)|\d+(?= [$€£])"
    r"|[$€£—-])"
)
_FIGURES = re.compile(rf"(?![^$€£]* [—-] )(?>{_FIGURE.pattern})(?: (?>{_FIGURE.pattern}))+")


def table_spans(rows: Sequence[Row]) -> Iterator[range]:
    """Gives the rows of each table: those with several cells, and the labels and headers among them."""
    floor = at = 0
    while at < len(rows):
        if len(rows[at]) == 1:
            at += 1
            continue
        stop = _end(rows, at)
        yield range(_start(rows, at, stop, floor), stop)
        floor = at = stop


def _gap(above: Row, below: Row) -> float:
    return (below[0].baseline - above[0].baseline) / max(above[0].size, below[0].size)


def _is_value(cell: Line) -> bool:
    return bool(_VALUE.fullmatch(cell.text)) and not _YEAR.fullmatch(cell.text)


def _has_values(row: Row) -> bool:
    return any(map(_is_value, row[1:]))


def _under(line: Line, row: Row) -> list[int]:
    return [at for at, cell in enumerate(row) if cell.left < line.right and line.left < cell.right]


def _end(rows: Sequence[Row], first: int) -> int:
    last, stop = first, first + 1  # the last row with cells, and the end of the lines that surely belong
    has_values = _has_values(rows[first])
    for at in range(first + 1, len(rows)):
        row, gap = rows[at], _gap(rows[at - 1], rows[at])
        if gap > _WIDEST_GAP:
            break
        if len(row) > 1:
            is_apart = any(_gap(a, b) > 2 for a, b in pairwise(rows[stop - 1 : at + 1]))
            if has_values and is_apart and _is_header(row):
                break
            last, stop, has_values = at, at + 1, has_values or _has_values(row)
            continue
        line, cells = row[0], rows[last]
        under = _under(line, cells)
        is_across = line.left < cells[0].right and line.right > cells[1].left + line.size
        if is_across and (len(line.text) > 60 or is_closed(line.text)) and (has_values or gap > _WRAP_GAP):
            break
        is_wrapped = len(under) == 1 and gap < _WRAP_GAP and (under[0] or line.text[0].islower() or not has_values)
        if under[:1] == [0] and gap > _WRAP_GAP and _is_sentence(line):
            break
        if stop == at and (is_wrapped or gap < _OVERLAP or (_is_value(line) and line.left > cells[0].right)):
            stop = at + 1
        elif at - stop >= _MOST_SUBHEADINGS:
            break
    return stop


def _is_sentence(line: Line) -> bool:
    """Tells the prose between two tables from a subheading inside one."""
    text = line.text
    return len(text) > 60 and (text.endswith(".") or len(text) > 130 or bool(_LEAD_IN.search(text)))


def _is_header(row: Row) -> bool:
    return not any(map(_is_value, row)) and all(len(cell.text) < 45 for cell in row[1:])


def _start(rows: Sequence[Row], first: int, stop: int, floor: int) -> int:
    """Takes in the headers above that span columns, and the first lines of wrapped cells."""
    full = [row for row in rows[first:stop] if len(row) > 1]
    widest = max(full, key=len)
    labels_end, right = widest[0].right, max(row[-1].right for row in full)
    middle = (min(row[0].left for row in full) + right) / 2
    start = first
    while start > max(floor, first - _MOST_SUBHEADINGS):
        line, below = rows[start - 1][0], rows[start]
        gap = _gap(rows[start - 1], below)
        is_centred = abs((line.left + line.right) / 2 - middle) < 1.5 * line.size
        is_over_values = line.left > labels_end and gap < 2.4 and not is_centred and not _is_sentence(line)
        under = _under(line, below)
        is_label = (
            len(under) == 1 == len(_under(line, widest)) and gap < _WRAP_GAP and below[under[0]].text[0].islower()
        )
        if not (is_over_values or is_label or gap < _OVERLAP):
            break
        start -= 1
    return start


def unwrapped(rows: Sequence[Row], spelling: Spelling) -> list[Row]:
    """Gives one row for each that the eye sees, however many lines its cells take."""
    rows = [cells for row in rows if (cells := _parted_row(row))]
    rows = _with_labels_whole(list(rows), spelling)
    gaps = [_gap(above, below) for above, below in pairwise(rows)]
    between_rows = sorted(gap for gap, below in zip(gaps, rows[1:], strict=True) if len(below) > 1 and gap > _OVERLAP)
    row_gap = between_rows[len(between_rows) * 3 // 4] if between_rows else 0
    labels_end = max((row[0].right for row in rows if _has_values(row)), default=0)
    joined = [list(row) for row in rows[:1]]
    for at, gap in enumerate(gaps, 1):
        above, row = joined[-1], rows[at]
        following = gaps[at] if at < len(gaps) else _WIDEST_GAP
        homes = [_under(cell, above) for cell in row]
        fits = all(
            not home or (len(home) == 1 and not _is_value(above[home[0]]) and not (home[0] and _is_value(cell)))
            for cell, home in zip(row, homes, strict=True)
        ) and len({home[0] for home in homes if home}) == sum(map(bool, homes))
        is_tight = gap < 0.87 * row_gap
        is_nearer_next = following < 0.85 * gap or (following < _WRAP_GAP and _is_new_entry(above, row))
        if fits and (
            gap < _OVERLAP
            or (gap < _WRAP_GAP and all(homes) and _ends_cells(above, row, is_tight, is_nearer_next))
            or (gap < _WRAP_GAP and _begins_label(above, row, is_tight, labels_end))
        ):
            for cell, home in zip(row, homes, strict=True):
                if home:
                    above[home[0]] = _joined(above[home[0]], cell, spelling)
            above += [cell for cell, home in zip(row, homes, strict=True) if not home]
            above.sort(key=lambda cell: cell.left)
        else:
            joined.append(list(row))
    return joined


def take_rest(table: list[Row], rows: Sequence[Row], spelling: Spelling) -> list[Line]:
    """Completes the cells of a table's last row from the first rows of the next page, and gives the lines used."""
    last, taken = table[-1], list[Line]()
    heads = " ".join(cell.text for row in table[:-1][:_MOST_SUBHEADINGS] for cell in row)
    pitch = _WRAP_GAP
    for at, row in enumerate(rows):
        if not taken and (len(row) > 1 or row[0].is_bold) and all(cell.text in heads for cell in row):
            continue  # the header is repeated
        homes = [_under(cell, last) for cell in row]
        if len(last) < 2 or any(len(home) != 1 or _is_value(last[home[0]]) for home in homes):
            break
        if homes[0] == [0] and (is_closed(last[0].text) or not row[0].text[0].islower()):
            break
        if taken and (gap := _gap(rows[at - 1], row)) > pitch:
            break
        if taken:
            pitch = 1.15 * gap
        elif not any(_runs_on(last[home[0]], cell) for cell, home in zip(row, homes, strict=True)):
            break
        for cell, home in zip(row, homes, strict=True):
            last[home[0]] = _joined(last[home[0]], cell, spelling)
        taken += row
    return taken


def _runs_on(cell: Line, rest: Line) -> bool:
    """Whether a cell that ends with its page is a sentence that goes on in this line."""
    words = cell.text.split()
    if is_closed(cell.text) or abs(cell.left - rest.left) > 1.5 * cell.size or abs(cell.size - rest.size) > 1:
        return False
    return len(words) > 2 if rest.text[0].islower() else len(words) > 5 and words[-1].islower()


def _parted_row(row: Row) -> Row:
    return [part for at, cell in enumerate(row) for part in _parted(cell, bool(at) and row[at - 1].text[-1] in "$€£")]


def _parted(cell: Line, follows_sign: bool) -> list[Line]:
    """Drops a leader's dots, and parts figures that stand so close that they were read as one line."""
    text = cell.text
    if _LEADER.search(text):
        found = list(_BETWEEN_LEADERS.finditer(text))
    elif text.endswith(" $") and not _FIGURES.fullmatch(text):
        found = list(re.finditer(r"(.+(?= \$)|\$$)", text))
    elif " " in text and _FIGURES.fullmatch(text):
        found = list(_FIGURE.finditer(text))
    elif follows_sign and re.match(r"\(?[\d,.]+\)? [A-Z]", text):
        found = list(re.finditer(r"(^\S+|\S.*)", text))
    else:
        return [cell]
    step = (cell.right - cell.left) / len(text)
    return [
        cell._replace(text=part[1].strip(), left=cell.left + step * part.start(1), right=cell.left + step * part.end(1))
        for part in found
        if part[1].strip()
    ]


def _with_labels_whole(rows: list[Row], spelling: Spelling) -> list[Row]:
    """Moves the start of a column's label down to its rest, where it would otherwise seem to span columns."""
    header = next((at for at, row in enumerate(rows) if _has_values(row)), 0)
    for above, below in pairwise(rows[:header]):
        for cell in list(above) if _gap(above, below) < _WRAP_GAP else ():
            under = _under(cell, below)
            starts = [cell.text] if len(under) == 1 else cell.text.split()
            is_continued = cell.text.endswith("-") or all(below[at].text[0].islower() for at in under)
            if len(starts) == len(under) and is_continued:
                for start, at in zip(starts, under, strict=True):
                    below[at] = below[at]._replace(text=spelling.joined(start, below[at].text))
                above.remove(cell)
    return [row for row in rows if row]


def _ends_cells(above: Row, row: Row, is_tight: bool, is_nearer_next: bool) -> bool:
    """Whether the row is the rest of cells above it."""
    if len(row) == 1 and not _has_values(above[-2:]) and _is_cut(above[-1], row[0]):
        return True
    if any(map(_is_value, row[1:])) or is_nearer_next:
        return False
    first = row[0]
    if first.left > above[0].right:
        return len(above) > len(row) and (is_tight or not is_figure(first.text) or first.text[0].islower())
    if len(row) > 1:
        return first.text[0].islower() or (is_tight and len(row) <= len(above) and not _is_value(first))
    if first.is_bold != above[0].is_bold or above[0].text.endswith(":"):
        return False
    return first.text[0].islower() or (is_tight and not first.text.endswith(":"))


def _is_cut(cell: Line, rest: Line) -> bool:
    """Whether a cell of prose stops in the middle of a sentence, right above this line."""
    return len(cell.text) > 80 and abs(cell.left - rest.left) < 1 and not is_closed(cell.text) and cell.text[-1] != ")"


def _is_new_entry(above: Row, row: Row) -> bool:
    """Where cells stand at the foot of their row, a long one begins on a line of its own."""
    under = _under(row[0], above)
    return (
        len(row) == len(under) == 1 and is_closed(above[under[0]].text) and row[0].text[0].isupper() and len(above) > 1
    )


def _begins_label(above: Row, row: Row, is_tight: bool, labels_end: float) -> bool:
    """Whether a lone line is the start of the next row's label, and not a subheading."""
    start, rest = above[0], row[0]
    if len(above) == 1 and len(under := _under(start, row)) == 1 and under[0] and len(start.text) > 60:
        return not is_closed(start.text)
    if len(above) > 1 or start.text.endswith(":") or start.left > rest.right or start.is_bold != rest.is_bold:
        return False
    if not _has_values(row):
        return rest.text[0].islower()
    word = (rest.right - rest.left) * (len(rest.text.partition(" ")[0]) + 1) / len(rest.text)
    is_full = start.right + word > labels_end and len(start.text) > 30
    return rest.text[0].islower() or start.text[-1] in ",-–" or is_full or (is_tight and len(start.text) > 20)


def _joined(first: Line, rest: Line, spelling: Spelling) -> Line:
    text = spelling.joined(first.text, rest.text)
    return first._replace(text=text, left=min(first.left, rest.left), right=max(first.right, rest.right))
