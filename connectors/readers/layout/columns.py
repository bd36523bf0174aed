"""Puts a page's lines in reading order, column after column, and tells which of them make one paragraph."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import fmean, median

from connectors.readers.layout.lines import SPEAKER, Line, Row, flows_on, in_rows, is_figure, is_level, is_prose
from shoeleather.text.marks import REDACTED, raise_digits, unmarked
from shoeleather.text.structure.compose import is_closed

BULLET = r"(?:[•·▪◦●○■□➢►✓\uf000-\uf8ff]|\*(?!\w))"  # "at *3" cites a page, and "*See" is a note
ITEM_MARK = rf"(?:{BULLET}|[–—-]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{1,5}})\)|(?:\d{{1,3}}|[a-z]|[ivx]{{1,5}})\.)"

# Distances are in multiples of the font size.
_WORD_GAP = 1.0
_FIGURE_GAP = 0.45  # wider than the space in "98 452"
_MIN_COLUMN_LINES = 4

_LEADS_ITS_TEXT = re.compile(
    rf"{ITEM_MARK}|o|[QA][.:]?|[A-Z]\.|[IVX]{{1,5}}\.|\d{{1,2}}(?:\.\d{{1,2}})+\.?|(?i:item|section|note) \d[\w.()]*"
    r"|\(?[⁰¹²³⁴⁵⁶⁷⁸⁹]+\)?|[*†‡☐☒]+"
)
_NOTE_MARK = re.compile(r"(?:\(?(?:\d{1,3}|[a-z*†‡])\)?,? ?){1,3}|st|nd|rd|th")
_BASELINE = attrgetter("baseline")

ITEM = re.compile(rf"{BULLET}|{ITEM_MARK} |o (?=[A-Z])")
FOOTNOTE = re.compile(r"\(?[⁰¹²³⁴⁵⁶⁷⁸⁹]+\)? ?\S|[†‡]|\*{1,3}[A-Z][a-z]")
FIELD = re.compile(r"[^\W\d_][^:.,]{0,35}: \S|\[[x ]\] ")

SMALLER = 0.93  # times the size of the body's type

# Distances are in multiples of the font size.
_SINGLE_SPACING, _DOUBLE_SPACING = 1.3, 2.7
_INDENT = 0.8
_LONG_LINE = 50  # characters

_SURE_ITEM = re.compile(rf"{BULLET}|\*+[A-Z]")
_CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? [A-Z]")
_ENDS_ITEM = re.compile(r"(?:[,;]|\band|\bor)$")
_ENDS_CLAUSE = re.compile(r";(?: \w+)?$")
_INLINE_MARK = re.compile(r"\(\w{1,4}\) [a-z]")
_BROKEN = re.compile(r"\w[-\xad]")
_BARE_SPEAKER = re.compile(r"[QA] (?:[A-Z\d]|--|—)")


def columns_of(lines: Sequence[Line]) -> list[list[Row]]:
    """Programs draw prose in reading order, and tables in any, so only the order of whole columns is kept."""
    columns: list[list[Line]] = []
    for run in _downward_runs(_columns_in_turn(_with_note_marks(lines))):
        if columns and max(map(_BASELINE, run)) < columns[0][0].baseline - run[0].size and len(run) < 4:
            column = columns[0]  # a title that was drawn last
        elif not columns or _starts_column(run, columns[-1]):
            columns.append(column := [])
        else:
            column = columns[-1]
        for line in run:
            insort(column, line, key=_BASELINE)
    return [[_cells(row) for row in in_rows(column)] for column in columns]


class Column:
    """The measures of a column of text, against which each of its lines is judged."""

    def __init__(self, rows: Sequence[Row]) -> None:
        lines = [row[0] for row in rows if len(row) == 1]
        self.right = max((row[-1].right for row in rows), default=0)
        self._rights: dict[int, list[float]] = defaultdict(list)
        for line in lines:
            self._rights[line.block].append(line.right)
        pitches: dict[int, Counter[float]] = defaultdict(Counter)
        wrapped = []
        for above, below in pairwise(lines):
            if below.text[0].islower() and 0.8 < (gap := _gap(above, below)) < _DOUBLE_SPACING:
                pitches[round(above.size)][round(gap, 1)] += 1
                wrapped.append(above)
        self._long_line = _LONG_LINE
        if len(wrapped) >= 3:  # the lines that surely wrap show how wide the column's prose is
            self._long_line = min(_LONG_LINE, int(0.65 * median(len(line.text) for line in wrapped)))
            self.right = max(line.right for line in wrapped)
        self._pitches = {size: counts.most_common(1)[0][0] for size, counts in pitches.items()}
        self._has_bare_speakers = sum(line.text[0] == "Q" for line in lines if _BARE_SPEAKER.match(line.text)) > 0
        speakers = [line.text for line in lines if self.starts_turn(line)]
        self._is_transcript = any(re.match(r"Q\b|THE |M[RS]S?\. |(?:CHIEF )?JUSTICE ", text) for text in speakers)

    def starts_turn(self, line: Line) -> bool:
        return bool(SPEAKER.match(line.text) or (self._has_bare_speakers and _BARE_SPEAKER.match(line.text)))

    def is_full(self, line: Line, following: Line) -> bool:
        """Whether the next word would not have fitted on the line. If it would, the line was broken on purpose."""
        rights = self._rights[line.block]
        is_in_block = line.block == following.block and len(rights) > 1 and len(line.text) >= _LONG_LINE / 2
        margin = max(rights) if is_in_block and len(rights) > 2 else self.right
        word = following.text.partition(" ")[0]
        room = (following.right - following.left) * (len(word) + 1) / len(following.text) + 2 * line.size
        return margin - line.right < room and (is_in_block or len(line.text) >= self._long_line or line.size > 14)

    def wraps(self, paragraph: Sequence[Line], below: Line) -> bool:
        """Whether `below` carries on the paragraph."""
        above = paragraph[-1]
        gap, text, end = _gap(above, below), unmarked(below.text), unmarked(above.text)
        is_open = not is_closed(end)
        tolerance = 0.3 if is_open and text[0].islower() and gap < 1.6 else 0.15
        if abs(above.size - below.size) > tolerance * above.size or below.left > above.right + 3 * above.size:
            return False
        if above.is_field or below.is_field or gap > (2 * _DOUBLE_SPACING if self._is_transcript else _DOUBLE_SPACING):
            return is_open and end.endswith(REDACTED) and text[0].islower()
        pitch = self._pitches.get(round(above.size), _SINGLE_SPACING)
        if len(paragraph) > 1:
            pitch = _gap(paragraph[-2], above)
        is_near, is_full = gap < 1.2 * pitch, self.is_full(above, below)
        is_run_on = is_open and is_full and is_near and not _ENDS_ITEM.search(end)
        if below.size < SMALLER * above.size and gap > 1.4 * pitch:
            return False  # the rest of a footnote has no mark
        if self.starts_turn(below):
            # An initial or a name in capitals may begin a line of prose.
            return is_run_on and not self._is_transcript and not FIELD.match(paragraph[0].text)
        if self._is_transcript and self.starts_turn(paragraph[0]):
            is_aside = text[0] in "([" or (text.isupper() and len(text) > 8)
            return is_open or not is_aside
        if ITEM.match(text) or _CLAUSE.match(text) or FOOTNOTE.match(text):
            if _INLINE_MARK.match(text) and is_open and is_full and is_near and not _ENDS_CLAUSE.search(end):
                return True
            is_sibling = ITEM.match(paragraph[0].text) and below.left < paragraph[0].left + _INDENT * below.size
            return is_run_on and not (_SURE_ITEM.match(text) or is_sibling or FOOTNOTE.match(paragraph[0].text))
        if text[0].islower() or (_BROKEN.search(end[-2:]) and is_near):
            return is_open or is_near
        if FIELD.match(text) and FIELD.match(paragraph[0].text) and len(paragraph) == 1:
            return False
        if above.is_bold != below.is_bold and not (is_full and is_near):
            return False
        if not is_open:
            is_hanging = len(paragraph) == 1 and (ITEM.match(end) or FOOTNOTE.match(end))
            return is_full and is_near and (bool(is_hanging) or below.left < above.left + _INDENT * below.size)
        if is_full:
            return is_near or (len(paragraph) == 1 and round(above.size) not in self._pitches) or end[-1].islower()
        is_unfinished = len(end) >= _LONG_LINE or end.endswith(REDACTED) or (len(paragraph) > 1 and end[-1].islower())
        return is_near and (is_unfinished or text.startswith(REDACTED) or (self._is_transcript and not end.isupper()))


def _with_note_marks(lines: Sequence[Line]) -> list[Line]:
    """Joins a raised mark that was drawn as a line of its own to the words beside it."""
    joined: list[Line | None] = list(lines)
    order = sorted(range(len(lines)), key=lambda at: lines[at].baseline)
    baselines = [lines[at].baseline for at in order]
    for at, mark in enumerate(lines):
        if len(mark.text) > 12 or not _NOTE_MARK.fullmatch(mark.text):
            continue
        lowest = mark.baseline + 1.2 * mark.size
        below = order[bisect_right(baselines, mark.baseline + 0.1 * mark.size) : bisect_right(baselines, lowest)]
        hosts = [(other, line) for other in below if (line := joined[other]) and _is_raised(mark, line)]
        raised = raise_digits(mark.text)
        if before := [(other, line) for other, line in hosts if -0.3 < (mark.left - line.right) / line.size < 0.7]:
            other, line = before[0]
            joined[at], joined[other] = None, line._replace(text=line.text + raised, right=mark.right)
        elif after := [(other, line) for other, line in hosts if -0.3 < (line.left - mark.right) / line.size < 4]:
            other, line = after[0]
            joined[at], joined[other] = None, line._replace(text=f"{raised} {line.text}", left=mark.left)
    return [line for line in joined if line]


def _is_raised(mark: Line, line: Line) -> bool:
    is_above = 0.12 * line.size < line.baseline - mark.baseline < 0.8 * line.size
    return is_above and mark.size < 0.9 * line.size


def _columns_in_turn(lines: list[Line]) -> list[Line]:
    """Undoes the interleaving of columns of prose that were drawn line by line across the page."""
    rows: list[Row] = []
    for line in lines:
        if rows and is_level(rows[-1][-1], line) and line.left > rows[-1][-1].right + line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    ordered: list[Line] = []
    for width, group in groupby(rows, key=len):
        run = list(group)
        columns = list(zip(*run, strict=True))
        if width > 1 and len(run) >= _MIN_COLUMN_LINES and all(flows_on(c) and is_prose(c) for c in columns):
            for column in columns:
                block = -len(ordered) - 1
                ordered += [line._replace(block=block) for line in column]
        else:
            ordered += [line for row in run for line in row]
    return ordered


def _downward_runs(lines: list[Line]) -> Iterator[list[Line]]:
    run: list[Line] = []
    for line in lines:
        if run and line.baseline < run[-1].baseline - 0.4 * line.size:
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _starts_column(run: list[Line], column: list[Line]) -> bool:
    """Whether lines that go back up the page are another column, and not more cells of a table's rows."""
    reach = run[0].size / 2
    own = [line for line in run if line.baseline < column[-1].baseline + reach]
    if not own:
        return False
    first = bisect_left(column, own[0].baseline - reach, key=_BASELINE)
    beside = column[first : bisect_right(column, own[-1].baseline + reach, key=_BASELINE)]
    if not beside:  # it fills a gap, or stands above all else
        (left, right), (start, end) = _extent(own), _extent(column)
        shared = (min(right, end) - max(left, start)) / max(max(right, end) - min(left, start), 1)
        return left > end or (shared < 0.5 and len(own) >= _MIN_COLUMN_LINES and flows_on(own))
    own_rows, rows = in_rows(own), in_rows(beside)
    is_text = [
        all(len(row) == 1 for row in part[:3]) and is_prose([row[0] for row in part]) for part in (own_rows, rows)
    ]
    if len(column) - first < _MIN_COLUMN_LINES:
        return all(is_text) and own[0].text[0].islower()
    if min(len(own_rows), len(rows)) < _MIN_COLUMN_LINES:
        # A few lines beside a paragraph are a cell only if the paragraph is one too, and so begins beside them.
        passed = column[first:]
        is_paragraph = is_prose(passed) and len(in_rows(passed)) > 0.8 * len(passed)
        is_far_back = column[-1].baseline - own[0].baseline > 8 * own[0].size
        return is_paragraph and (is_far_back or (is_text[0] and own[0].text[0].islower()))
    if fmean(is_figure(line.text) for line in own) > 0.6:
        return is_text[1] and flows_on(beside)
    return any(is_text) or fmean(any(is_level(row[0], other[0]) for other in rows) for row in own_rows) < 0.6


def _extent(lines: list[Line]) -> tuple[float, float]:
    return min(line.left for line in lines), max(line.right for line in lines)


def _cells(row: Row) -> Row:
    """Pieces that are only a space apart, or a list's mark and its item, are one cell."""
    if len(row) == 1:
        return row
    cells = row[:1]
    is_tabular = sum(b.left - a.right >= 1.5 * _WORD_GAP * b.size for a, b in pairwise(row)) > 1
    for piece in row[1:]:
        last = cells[-1]
        gap = (piece.left - last.right) / piece.size
        if piece.text == last.text and abs(piece.left - last.left) < 0.2 * piece.size:
            continue  # drawn twice, to look bold
        if gap >= _WORD_GAP:
            is_joined = last is row[0] and _is_mark(last, row)
        elif gap >= _FIGURE_GAP and len(row) > 2:
            is_joined = not (is_tabular or piece.text == "$" or (is_figure(last.text) and is_figure(piece.text)))
        else:
            is_joined = True
        if not is_joined:
            cells.append(piece)
            continue
        is_touching = (gap < 0.1 or last.text.endswith(REDACTED)) and piece.text[0] in ".,;:)"
        main = max(last, piece, key=lambda line: len(line.text))
        text = last.text + ("" if is_touching else " ") + piece.text
        cells[-1] = main._replace(
            text=text, left=last.left, right=max(last.right, piece.right), is_field=last.is_field or piece.is_field
        )
    return cells


def _is_mark(first: Line, row: Row) -> bool:
    if re.fullmatch(BULLET, first.text):
        return True
    is_before_words = all(b.left - a.right < _WORD_GAP * b.size for a, b in pairwise(row[1:]))
    return is_before_words and bool(_LEADS_ITS_TEXT.fullmatch(first.text)) and not is_figure(row[1].text)


def _gap(above: Line, below: Line) -> float:
    return (below.baseline - above.baseline) / above.size
