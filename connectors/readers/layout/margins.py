"""Finds what stands in the margins of pages: running headers and footers, page numbers and stamps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

from rapidfuzz import fuzz, process

from connectors.readers.layout.columns import FOOTNOTE
from connectors.readers.layout.lines import SPEAKER, Line, Row, Sheet, in_rows, is_figure
from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.structure.compose import is_closed

_MOST_ROWS = 5
_REACH = 4  # pages on either side, as headers may alternate and a page may lack one
_MARGIN, _EDGE = 0.14, 0.075  # of the page's height: where a header may be, and where little else is
_ALIKE = 92  # of 100, as OCR reads no header twice alike
_FEW_PAGES = 3

_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?P<word>(?:page|p\.|seite|página|pagina) ?)?(?:[A-Z]{1,2} ?- ?)?(?P<number>\d{1,4}|[ivx]{1,6})"
    r"(?P<total> ?(?:of|/|von|de|sur) ?\d{1,4})?[-–—\]). ]*",
    re.IGNORECASE,
)
_BATES_NUMBER = re.compile(r"[A-Z]{2,}(?:[-_][A-Z\d]+)*[-_ ]?(?:0\d{4,8}|\d{6,9})")
_FILING_LINE = re.compile(
    r"(?i:case)\b.{0,12}\d.*\b(?i:doc(?:ument)?)\b.*\b(?i:filed)\b|.{0,20}\bPage ?ID ?[#:.]|FILED: .* CLERK\b"
)
_CONTINUED = re.compile(r"(?i)\((?:continued|cont'?d?\.?)\)$")
_UNIT = re.compile(r"(?i)\bin (?:thousands|millions|billions)\b")


class Margins(NamedTuple):
    header: list[Block]
    body: list[Line]
    footer: list[Block]


@dataclass
class _Edge:
    """The rows of a page, from its head or from its foot."""

    page: int
    rows: list[Row]
    paper: float
    height: float
    is_head: bool

    @cached_property
    def texts(self) -> list[str]:
        return [" ".join(line.text for line in row) for row in self.rows[:_MOST_ROWS]]

    @cached_property
    def patterns(self) -> list[str]:
        """Facing pages swap the page number and the title, so the order of words does not count."""
        return [" ".join(sorted(_NUMBER.sub("#", text).split())) for text in self.texts]

    def depth(self, at: int) -> float:
        return abs(self.rows[at][0].baseline - self.paper) / self.height

    def is_set_off(self, at: int) -> bool:
        """Whether more space than is usual on the page parts this row from the body."""
        if at + 1 == len(self.rows):
            return True
        gaps = [abs(a[0].baseline - b[0].baseline) for a, b in pairwise(self.rows[at : at + 12])]
        size = self.rows[at][0].size
        usual = min(median(gaps[1:]), 2.4 * size) if len(gaps) > 1 else 0
        return gaps[0] > max(1.6 * size, 1.2 * usual)


def split_margins(sheets: Sequence[Sheet], body_size: float) -> list[Margins]:
    heads, feet = [], []
    blank = _blank_border(sheets)
    for page, sheet in enumerate(sheets, 1):
        rows, height = in_rows(sheet.lines), max(sheet.bottom - sheet.top, 1)
        heads.append(_Edge(page, rows, sheet.top + blank * height, height, is_head=True))
        feet.append(_Edge(page, rows[::-1], sheet.bottom, height, is_head=False))
    split = []
    for sheet, head, foot, above, below in zip(
        sheets, heads, feet, _counts(heads, body_size), _counts(feet, body_size), strict=True
    ):
        header, footer = head.rows[:above], foot.rows[: min(below, len(foot.rows) - above)][::-1]
        taken = {id(line) for row in header + footer for line in row}
        split.append(Margins(_blocks(header), [line for line in sheet.lines if id(line) not in taken], _blocks(footer)))
    return split


def _blank_border(sheets: Sequence[Sheet]) -> float:
    """Gives the share of the paper that lies above the page, where a small page is printed on office paper."""
    depths = [(min(line.baseline for line in s.lines) - s.top) / max(s.bottom - s.top, 1) for s in sheets if s.lines]
    if len(depths) <= _FEW_PAGES or median(depths) < _MARGIN:
        return 0
    return median(depths) - _EDGE - 0.01


def _blocks(rows: list[Row]) -> list[Block]:
    texts = (" ".join(line.text for line in row).replace("\xad", "-") for row in rows)
    return [Block(Kind.PARAGRAPH, text, role=Role.STAMP if _is_stamp(text) else Role.MARGIN) for text in texts]


def _is_stamp(text: str) -> bool:
    has_bates_number = not is_closed(text) and len(text) < 80 and _BATES_NUMBER.fullmatch(text.rpartition(" ")[2])
    return bool(has_bates_number or _BATES_NUMBER.fullmatch(text) or _FILING_LINE.match(text))


def _counts(edges: list[_Edge], body_size: float) -> list[int]:
    """Gives how many rows at this edge of each page are in its margin."""
    counts = []
    for at, edge in enumerate(edges):
        near = [other for other in edges[max(at - _REACH, 0) : at + _REACH + 1] if other is not edge]
        counts.append(_repeated_rows(edge, near, body_size))
    for at, edge in enumerate(edges):
        if (count := counts[at]) >= len(edge.texts) or count + 1 == len(edge.rows):
            continue
        near_at = range(max(at - _REACH, 0), min(at + _REACH + 1, len(edges)))
        depths = [edges[other].depth(row) for other in near_at if other != at for row in range(counts[other])]
        is_usual_place = sum(abs(depth - edge.depth(count)) < 0.002 for depth in depths) >= 0.7 * len(near_at)
        if edge.depth(count) < _MARGIN:
            counts[at] = _lone_rows(edge, count, body_size, is_usual_place, len(edges) <= _FEW_PAGES)
    return counts


def _repeated_rows(edge: _Edge, near: list[_Edge], body_size: float) -> int:
    count = 0
    for at, text in enumerate(edge.texts):
        is_in_margin = edge.depth(at) < _MARGIN
        if is_in_margin and _is_stamp(text) and not _is_in_table(edge, at):
            count = at + 1
        elif _is_page_number(edge, at, near):
            count = at + 1 if edge.is_set_off(at) or edge.depth(at) < _MARGIN else count
        elif (is_in_margin or not (at or edge.is_head)) and _is_repeated(edge, at, near, body_size):
            count = at + 1 if edge.is_set_off(at) or edge.depth(at) < _EDGE else count
        else:
            break
    return count


def _is_page_number(edge: _Edge, at: int, near: list[_Edge]) -> bool:
    if not (match := _PAGE_NUMBER.fullmatch(edge.texts[at])) or len(edge.rows) == 1 == edge.page:
        return False
    if match["word"] or not match["number"].isdigit():
        return bool(match["word"]) or (edge.is_set_off(at) and match["number"].islower())
    number = int(match["number"])
    for other in near:
        expected = str(number + other.page - edge.page)
        if any((found := _PAGE_NUMBER.fullmatch(text)) and found["number"] == expected for text in other.texts[:3]):
            return True
    return number <= edge.page + 1 and edge.is_set_off(at) and (edge.depth(at) < _MARGIN or not edge.is_head)


def _is_repeated(edge: _Edge, at: int, near: list[_Edge], body_size: float) -> bool:
    """Whether pages nearby have this row too, with the same numbers or with those that count the pages."""
    text, row = edge.texts[at], edge.rows[at]
    if _UNIT.search(text) or FOOTNOTE.match(text) or (at + 1 == len(edge.rows) and edge.depth(at) > _EDGE):
        return False
    is_prominent = row[0].size > 1.15 * body_size or (row[0].is_bold and row[0].size > 0.95 * body_size)
    numbers = sorted(map(int, _NUMBER.findall(text)))
    same = []
    for other in near:
        if (twin := _twin(edge, at, other)) is None:
            continue
        others = sorted(map(int, _NUMBER.findall(twin)))
        if others == numbers:
            same.append(other.page)
        elif set(others) <= {*numbers, *(number + other.page - edge.page for number in numbers)}:
            is_data = _is_in_table(edge, at) and (sum(is_figure(c.text) for c in row) > 1 or not edge.is_set_off(at))
            # "Chapter 2" may follow "Chapter 1" by a page.
            return not is_data and not (is_prominent and edge.depth(at) > _EDGE)
    if edge.depth(at) > _MARGIN:
        return len(same) >= _REACH
    if edge.is_head and _CONTINUED.search(text) and len(row) == 1:
        return True
    if not same or _is_in_table(edge, at) or (SPEAKER.match(text) and is_closed(text)):
        return False
    if row[0].size < 0.95 * body_size and not row[0].is_bold:
        return True
    if edge.is_head and is_closed(text) and edge.depth(at) > _EDGE:
        return False
    # A title is a header only where it is repeated, and over a table it is the caption.
    short = takewhile(lambda below: len(below[0].text) < 80, edge.rows[at + 1 : at + 7])
    is_caption = any(len(below) > 2 and is_figure(below[-1].text) for below in short)
    if edge.is_head and row[0].is_bold and (is_caption or (min(same) > edge.page and is_prominent)):
        return False
    return len(same) > 1 or len(near) <= _FEW_PAGES


def _twin(edge: _Edge, at: int, other: _Edge) -> str | None:
    """Gives the text of the row that has the same words, place and size on the other page."""
    if not (match := process.extractOne(edge.patterns[at], other.patterns, scorer=fuzz.ratio, score_cutoff=_ALIKE)):
        return None
    index, size = match[2], edge.rows[at][0].size
    # A footer may follow the text wherever that ends.
    is_in_place = abs(other.depth(index) - edge.depth(at)) < 0.02 or (index == at and not edge.is_head)
    return other.texts[index] if is_in_place and abs(other.rows[index][0].size - size) < 0.2 * size else None


def _is_in_table(edge: _Edge, at: int) -> bool:
    """Whether the row has cells, and so has one of the next rows, in the same columns."""
    row = edge.rows[at]
    for other in edge.rows[at + 1 : at + 4]:
        shared = sum(any(cell.left < own.right and own.left < cell.right for cell in other) for own in row)
        is_near = abs(other[0].baseline - row[0].baseline) < 4 * row[0].size
        if (
            is_near
            and min(len(other), shared) >= 2
            and (len(other[-1].text.split()) < 6 or all(c.is_bold for c in row))
        ):
            return True
    return False


def _lone_rows(edge: _Edge, count: int, body_size: float, is_usual_place: bool, is_short_file: bool) -> int:
    """Finds a header that no other page repeats, as on the second page of a letter or in a short chapter."""
    last = next((at for at in range(count, len(edge.texts)) if edge.is_set_off(at)), None)
    if last is None or last + 1 == len(edge.rows) or _is_in_table(edge, last):
        return count
    lines = [line for row in edge.rows[count : last + 1] for line in row]
    if any(line.size > 1.1 * body_size or SPEAKER.match(line.text) for line in lines) or lines[0].text[0].islower():
        return count
    is_first_head = edge.page == 1 and edge.is_head
    own_number = re.compile(
        rf"(?i)\bpage {edge.page}(?: of \d+)?$|^page {edge.page}\b|^{edge.page}$|[-–|] {edge.page}$"
    )
    if any(own_number.search(line.text) and len(line.text) < 90 for line in lines):
        return count if is_first_head and last > count else last + 1
    if is_first_head or not (is_usual_place or is_short_file) or last > count + 1 or len(lines) > 3:
        return count
    is_small, is_sentence = lines[0].size < 0.95 * body_size, is_closed(edge.texts[last if edge.is_head else count])
    if edge.is_head and edge.rows[last + 1][0].text[0].islower():
        return last + 1
    if not edge.is_head:  # a sentence there is a footnote
        is_footer = is_small and not is_sentence and not FOOTNOTE.match(lines[0].text)
        return last + 1 if is_footer and (is_usual_place or edge.depth(last) < _EDGE) else count
    is_plain = not is_sentence and not lines[0].is_bold
    return last + 1 if is_small or (is_plain and (is_usual_place or edge.depth(last) < _EDGE)) else count
