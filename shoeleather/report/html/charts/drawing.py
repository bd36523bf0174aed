"""Defines what every chart is made of. Lengths are CSS pixels, and a picture is no wider than a phone."""

import calendar
import unicodedata
from dataclasses import dataclass, field

from shoeleather.records.printable import plain

WIDTH = 340
FONT, LINE = 12, 16
TARGET = 24  # the least that a finger can hit
MOST_LINES = 6


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    words: str
    style: str = ""


@dataclass(frozen=True)
class Mark:
    """A box that can be selected, with whatever is drawn in it."""

    x: float
    y: float
    width: float
    height: float
    style: str
    title: str
    """All that it says, for a tooltip and a screen reader."""
    finding_id: str = ""
    texts: list[Text] = field(default_factory=list)
    shape: str = ""
    """An SVG path, such as a bar or a dot."""
    cell: int | None = None
    """Where the cell that it shows begins in the source's text, so that its receipt marks that one."""


@dataclass
class Drawing:
    title: str
    width: float = WIDTH
    height: float = 0
    marks: list[Mark] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    """The SVG paths of axes and arrows."""
    notes: list[tuple[str, str]] = field(default_factory=list)
    """The sentences under it, each with the finding that it rests on or with none."""


def text_width(text: str) -> float:
    """Errs on the wide side, since the reader's font is not known."""
    return FONT * sum(map(_ems, text))


def _ems(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw%@…—ЖШЩЮФжшщюф":
        return 1.05
    if letter in " .,:;'’()ijlftrI":
        return 0.44
    return 0.8 if letter.isupper() else 0.66


def wrapped(text: str, width: float) -> list[str]:
    """Breaks it between words where it can. What is too long even for several lines ends in an ellipsis."""
    lines: list[str] = []
    line = ""
    for letter in plain(text):
        line += letter
        while text_width(line.rstrip()) > width:
            full, line = line.rsplit(" ", 1) if " " in line else (line[:-1], line[-1])
            lines.append(full)
        if len(lines) >= MOST_LINES:
            return [*lines[: MOST_LINES - 1], "…"]
    return [*lines, line] if line else lines


def paragraphs(x: float, y: float, width: float, styled: list[tuple[str, str]]) -> list[Text]:
    """Sets each text in its style, one line under another from the top at `y`."""
    lines = [(line, style) for text, style in styled for line in wrapped(text, width)]
    return [Text(x, y + FONT + at * LINE, line, style) for at, (line, style) in enumerate(lines)]


def short_date(date: str) -> str:
    """Gives "9 Mar 2016" for 2016-03-09, and no day or month that the date lacks."""
    year, month, day = [*date.split("-"), "", ""][:3]
    return " ".join(filter(None, [day.lstrip("0"), calendar.month_abbr[int(month or 0)], year]))
