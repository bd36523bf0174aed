"""Rebuilds paragraphs and table rows from a PDF page's lines, taken in the order in which they were drawn."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import mean

from connectors.readers.pdf_lines import UNSPACED, Line, columns_in_turn, is_level
from connectors.readers.pdf_tables import is_figure
from shoeleather.text.blocks import CELL_SEPARATOR

# Distances are in multiples of the font size.
_WORD_GAP = 1.0
_FIGURE_GAP = 0.45  # wider than the space in "98 452"
_DOUBLE_SPACING = 2.7

_MAX_CELL_LINES = 5
_MIN_COLUMNS = 3
_PROSE_WORDS = 5  # in the average line of a block
_LONG_LINE = 50  # characters

_LIST_MARK = r"(?:[•▪◦●■*–\uf000-\uf8ff-]|\(?\w{1,2}\)|\d{1,2}\.)"
_SENTENCE_END = re.compile(r"[.!?:;。][\"”’)\]⁰¹²³⁴⁵⁶⁷⁸⁹]*$")
_BREAK_IN_WORD = "\x00"  # held until the whole document can say whether the hyphen belongs to the word


Row = list[Line]  # its cells, left to right; running text has one


def lay_out(lines: list[Line]) -> str:
    lines = columns_in_turn(lines)
    rows = _tables_from_the_top([_cells(row) for row in _gather_strays(_rows(lines), lines)])
    if not rows:
        return ""
    page_margin = max(line.right for line in lines)
    margins: dict[int, float] = {}
    for line in lines:
        margins[line.block] = max(line.right, margins.get(line.block, line.right))
    parts = [_text(rows[0])]
    for above, below in pairwise(rows):
        same_block = above[-1].block == below[0].block
        margin = margins[above[-1].block] if same_block else page_margin
        if len(above) == len(below) == 1 and _wraps(above[0], below[0], margin):
            parts.append(_glue(above[0].text))
        else:
            parts.append("\n" if same_block or min(len(above), len(below)) > 1 else "\n\n")
        parts.append(_text(below))
    return "".join(parts)


def mend_hyphens(pages: list[str]) -> list[str]:
    """Drops a hyphen at a line's end if the document spells the word without it elsewhere."""
    words = {word for page in pages for word in re.findall(r"\w+", page.lower())}

    def mend(match: re.Match[str]) -> str:
        head, hyphen, tail = match.groups()
        is_one_word = hyphen == "\xad" or (tail.isalpha() and (head + tail).lower() in words)
        return head if is_one_word else head + hyphen

    return [re.sub(rf"\b(\w+)([-\xad]){_BREAK_IN_WORD}(?=(\w*))", mend, page) for page in pages]


def _rows(lines: list[Line]) -> list[Row]:
    pieces_at = Counter(round(line.baseline) for line in lines)

    def is_overflow(line: Line, row: Row) -> bool:
        """Only some cells of a row wrap. A line with as many neighbours as the row has belongs to another row."""
        return pieces_at[round(line.baseline)] < pieces_at[round(row[0].baseline)]

    rows: list[Row] = []
    for line in lines:
        if rows and is_level(rows[-1][0], line):
            rows[-1].append(line)
        elif rows and _continues_cell(rows[-1], line) and is_overflow(line, rows[-1]):
            rows[-1][-1] = _joined(rows[-1][-1], line)
        elif (start := _row_with_wrapped_cell(rows, line)) is not None and is_overflow(rows[-1][0], rows[start]):
            for (wrapped,) in rows[start + 1 :]:
                rows[start][-1] = _joined(rows[start][-1], wrapped)
            rows[start:] = [[*rows[start], line]]
        else:
            rows.append([line])
    return rows


def _gather_strays(rows: list[Row], lines: list[Line]) -> list[Row]:
    """Returns to its table row a cell that was drawn apart from it. A neighbouring column of prose stays apart."""
    words: dict[int, list[int]] = {}
    for line in lines:
        words.setdefault(line.block, []).append(len(line.text.split()))
    table_rows = [row for row in rows if len(row) >= _MIN_COLUMNS]
    kept = []
    for row in rows:
        is_stray = len(row) < _MIN_COLUMNS and mean(words[row[0].block]) < _PROSE_WORDS
        home = next((other for other in table_rows if _fits(row, other)), None) if is_stray else None
        if home:
            home.extend(row)
        else:
            kept.append(row)
    return kept


def _tables_from_the_top(rows: list[Row]) -> list[Row]:
    """Some programs draw a table from the bottom up, or its header last."""
    ordered: list[Row] = []
    for is_table, group in groupby(rows, key=lambda row: len(row) >= _MIN_COLUMNS):
        run = list(group)
        is_one_table = is_table and max(row[0].left for row in run) < min(row[-1].right for row in run)
        ordered += sorted(run, key=lambda row: row[0].baseline) if is_one_table else run
    return ordered


def _fits(stray: Row, row: Row) -> bool:
    return is_level(stray[0], row[0]) and all(a.right < b.left + 1 or b.right < a.left + 1 for a in stray for b in row)


def _continues_cell(row: Row, line: Line) -> bool:
    cell = row[-1]
    is_under = abs(line.left - cell.left) < 1 and 0 < line.baseline - cell.baseline < 1.5 * line.size
    is_next_figure = cell.text[-1].isdigit() and not any(character.isalpha() for character in line.text)
    return is_under and not is_next_figure and line.block == cell.block and line.left > row[0].right


def _row_with_wrapped_cell(rows: list[Row], line: Line) -> int | None:
    """The recent row that `line` goes back up to, after a cell of several lines."""
    for index in range(len(rows) - 1, max(len(rows) - _MAX_CELL_LINES, 0) - 1, -1):
        if any(cell.right > line.left for cell in rows[index]):
            return None
        if is_level(rows[index][0], line):
            return index
        if len(rows[index]) > 1:
            return None
    return None


def _joined(first: Line, wrapped: Line) -> Line:
    return replace(first, text=first.text + _glue(first.text) + wrapped.text, right=max(first.right, wrapped.right))


def _cells(row: Row) -> Row:
    """Pieces that are only a space apart, or a list's mark and its item, are one cell."""
    first, *others = sorted(row, key=lambda line: line.left)
    cells = [first]
    for piece in others:
        last = cells[-1]
        is_mark = last is first and len(others) == 1 and re.fullmatch(_LIST_MARK, last.text)
        are_figures = len(row) >= _MIN_COLUMNS and is_figure(last.text) and is_figure(piece.text)
        if is_mark or piece.left - last.right < (_FIGURE_GAP if are_figures else _WORD_GAP) * piece.size:
            cells[-1] = replace(piece, text=f"{last.text} {piece.text}", left=last.left)
        else:
            cells.append(piece)
    return cells


def _wraps(above: Line, below: Line, margin: float) -> bool:
    """Whether `below` carries on the paragraph of `above`. In double spacing, MuPDF makes each line a block."""
    if abs(above.size - below.size) > 0.15 * above.size or re.match(_LIST_MARK + " ", below.text):
        return False
    same_block = above.block == below.block
    is_next = 0 < below.baseline - above.baseline < _DOUBLE_SPACING * above.size and below.left < above.right
    ends_sentence = bool(_SENTENCE_END.search(above.text))
    if not same_block and (ends_sentence or not is_next):
        return False
    if below.text[0].islower():
        return True
    # Otherwise the line was broken on purpose, as in an address, if the next word would have fitted on it.
    first_word = below.text.partition(" ")[0]
    room_needed = (below.right - below.left) * (len(first_word) + 1) / len(below.text) + 2 * above.size
    is_full, is_long = margin - above.right < room_needed, len(above.text) >= _LONG_LINE
    return (is_full or (is_long and not ends_sentence)) if same_block else is_full and is_long


def _glue(line_end: str) -> str:
    if re.match(UNSPACED, line_end[-1]):
        return ""
    return _BREAK_IN_WORD if re.search(r"\w[-\xad]$", line_end) else " "


def _text(row: Row) -> str:
    return CELL_SEPARATOR.join(cell.text for cell in row)
