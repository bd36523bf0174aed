"""Holds a page's lines of print, typed or read by OCR, and removes the numbers down its margin."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from shoeleather.text.blocks import Block
from shoeleather.text.marks import REDACTED
from shoeleather.text.structure.compose import CJK_CHARACTER

SPEAKER = re.compile(
    r"[QA](?:[.:](?: |$)|$)|(?:BY )?(?:THE|M[RS]S?\.|DR\.|(?:CHIEF )?JUSTICE|JUDGE|GENERAL)(?: [A-Z][\w'’.-]*){1,3}:"
    r"|[A-Z][A-Z'’.-]+(?: [A-Z'’.-]+){0,3}: "
)

_SAME_BASELINE = 0.4  # times the font size
_LINE_NUMBER = re.compile(r"(\d{1,2})(?: |$)")
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?")
_MIN_NUMBERED_LINES, _MIN_TIMED_LINES = 8, 3
_TRANSCRIPT_PAGE = range(22, 29)  # lines


class Line(NamedTuple):
    """Words on one baseline with no wide gap among them: a line of a paragraph, or of a table's cell."""

    text: str
    block: int
    """The lines that MuPDF or Tesseract took for one paragraph share it."""
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    is_italic: bool = False
    is_field: bool = False
    """It holds what was entered in a form."""


Row = list[Line]  # its cells, left to right; running text has one


@dataclass(frozen=True)
class Sheet:
    """What is printed on a page. `top` and `bottom` are the paper's edges, measured as baselines are."""

    lines: Sequence[Line] = ()
    top: float = 0
    bottom: float = 0
    insets: Sequence[Sequence[Line]] = ()
    """Text that is laid out apart: that of pictures, and any that runs another way."""
    stamps: Sequence[str] = ()
    comments: Sequence[Block] = ()

    @property
    def text(self) -> str:
        lines = (line.text for part in (self.lines, *self.insets) for line in part)
        return "\n".join((*self.stamps, *lines))


def is_level(first: Line, second: Line) -> bool:
    return abs(first.baseline - second.baseline) < _SAME_BASELINE * min(first.size, second.size)


def in_rows(lines: Iterable[Line]) -> list[Row]:
    """Groups lines by their baselines, from the top."""
    rows: list[Row] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and is_level(rows[-1][0], line):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) if len(row) > 1 else row for row in rows]


def is_figure(cell: str) -> bool:
    return sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def is_prose(lines: Sequence[Line]) -> bool:
    words = fmean(line.text.count(" ") + 1 + len(re.findall(CJK_CHARACTER, line.text)) / 2 for line in lines)
    return words >= 5 or (words >= 3 and flows_on(lines))


def flows_on(lines: Sequence[Line]) -> bool:
    """Whether many of the lines begin in the middle of a sentence."""
    return fmean(line.text[0].islower() for line in lines) > 1 / 3


def without_line_numbers(lines: list[Line]) -> list[Line]:
    """The numbers down the margin of a transcript or a pleading would land in the middle of its sentences.

    So would the times beside the lines of a filmed deposition.
    """
    timed = Counter(round(line.left) for line in lines if _TIME.fullmatch(line.text))
    spoken = [line for line in lines if timed[round(line.left)] < _MIN_TIMED_LINES or not _TIME.fullmatch(line.text)]
    numbered = sorted(
        ((int(match[1]), line) for line in spoken if (match := _LINE_NUMBER.match(line.text))),
        key=lambda pair: pair[1].baseline,
    )
    margins: list[list[tuple[int, Line]]] = []
    for number, line in numbered:
        # OCR misses a few numbers.
        if margin := next((m for m in margins if 0 < number - m[-1][0] <= 4 and _is_under(line, m[-1][1])), None):
            margin.append((number, line))
        elif number <= 10:
            margins.append([(number, line)])
    doomed = {line for margin in margins if _numbers_lines(margin, spoken) for _, line in margin}
    if not doomed:
        return lines
    stripped = (line._replace(text=line.text.partition(" ")[2]) if line in doomed else line for line in spoken)
    return [line for line in stripped if line.text]


def _is_under(line: Line, above: Line) -> bool:
    return line.baseline > above.baseline and abs(line.left - above.left) < 1.2 * line.size


def _numbers_lines(margin: list[tuple[int, Line]], lines: list[Line]) -> bool:
    """The numbers of a table's rows, of a list or of footnotes are content, and stay."""
    if len(margin) < _MIN_NUMBERED_LINES:
        return False
    steps = [(below.baseline - above.baseline) / (n - m) for (m, above), (n, below) in pairwise(margin)]
    is_even = fmean(abs(step - median(steps)) < 0.25 * median(steps) for step in steps) >= 0.9
    rows = []
    for _, number in margin:
        beside = [line for line in lines if line.left > number.left and is_level(line, number)]
        own = [number._replace(text=rest)] if (rest := number.text.partition(" ")[2]) else []
        rows.append(own + sorted(beside, key=lambda line: line.left))
    texts = [row[0] for row in rows if row and all(line.text != REDACTED for line in row)]
    if len(texts) < 0.8 * len(rows):  # nobody else numbers lines that are empty or blacked out
        is_page = margin[-1][0] in _TRANSCRIPT_PAGE and (is_even or len(margin) == margin[-1][0])
        return is_page and any(len(line.text.split()) > 4 for line in lines)
    if not is_even:
        return False
    if sum(bool(SPEAKER.match(line.text) or re.match("[QA] [A-Z]", line.text)) for line in texts) >= 3:
        return True
    is_table = fmean(len(row) > 1 for row in rows) > 0.5
    return not is_table and is_prose(texts) and flows_on(texts)
