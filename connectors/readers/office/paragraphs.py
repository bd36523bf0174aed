"""Turns the formatted paragraphs of word processors and slides into a document, and numbers their lists."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from typing import Any, NamedTuple

from connectors.errors import Unreadable
from connectors.readers.base import one_line, roman
from connectors.readers.composer import Composer, add_table, rows_of
from connectors.readers.office.drawings import unread_sentence
from shoeleather.text.blocks import Kind, Role
from shoeleather.text.card import Card
from shoeleather.text.document import Document
from shoeleather.text.marks import STRUCK_OUT, raise_digits, struck_out
from shoeleather.text.structure.compose import compose

_LONGEST_STYLED_HEADING = 200
_LONGEST_BOLD_HEADING = 110
_MOST_WORDS_BEFORE_A_STOP = 4
_STOP = re.compile(r"[.!;,。！][\"'”’)]*$|; (?:and|or)$")
_LABELLED_FIGURE = re.compile(r":\s.*\d")
# Every file that python-docx or python-pptx writes inherits one of these.
_TEMPLATE_DAYS = (date(2013, 12, 23), date(2013, 1, 27))
_TEMPLATE_AUTHORS = ("python-docx", "openpyxl")
_LONGEST_DRAFTING = timedelta(days=31)

_REFERENCE = re.compile(r"%(\d)")
_LARGEST_SPELLED = 3999


class Run(NamedTuple):
    """A stretch of text in one format. Text that a tracked change deletes is `struck`."""

    text: str
    bold: bool = False
    struck: bool = False
    raised: bool = False


@dataclass(frozen=True)
class Paragraph:
    runs: Sequence[Run]
    number: str | None = None
    """What a list puts before it, such as "2.1". It is empty for a bullet, and None outside lists."""
    level: int = 0
    """The level of heading that its style gives it, from 1."""

    @property
    def text(self) -> str:
        parts = []
        for is_struck, runs in groupby(self.runs, key=lambda run: run.struck):
            text = "".join(raise_digits(run.text) if run.raised else run.text for run in runs)
            parts.append(struck_out(text) if is_struck else text)
        text = "".join(parts).strip()
        return f"{self.number} {text}".strip() if self.number else text

    @property
    def is_heading(self) -> bool:
        """Contracts give whole clauses a heading's style, and letters put a warning in bold: neither is one."""
        text = "".join(run.text for run in self.runs).strip()
        if _STOP.search(text) and not (text.isupper() and len(text.split()) <= _MOST_WORDS_BEFORE_A_STOP):
            return bool(self.level) and len(text.split()) <= _MOST_WORDS_BEFORE_A_STOP
        if not any(map(str.isalnum, text)) or STRUCK_OUT.match(self.text):
            return False
        if self.level:
            return len(text) <= _LONGEST_STYLED_HEADING
        is_bold = {run.bold for run in self.runs if run.text.strip() and not run.raised} == {True}
        return is_bold and len(text) <= _LONGEST_BOLD_HEADING and not _LABELLED_FIGURE.search(text)


class Area(NamedTuple):
    """A part of the file, such as its body or one footnote. With no `kind`, each paragraph's format decides."""

    place: str = ""
    kind: Kind | None = None
    role: Role = Role.BODY


BODY = Area()
TEXT_BOX = Area("text box")


class Level(NamedTuple):
    """How one depth of a list is numbered. Formats have Word's names, such as `lowerRoman`."""

    format: str = "bullet"
    pattern: str = ""
    """Such as "%1.%2", where %1 stands for the number at the first depth."""
    start: int = 1
    is_legal: bool = False
    """All its numbers are in digits, so that Article IV has a section 4.1."""
    restarts_under: int = 9
    """It starts again after an item at one of this many highest depths."""


def note_area(place: str) -> Area:
    return Area(place, Kind.NOTE)


def comment_area(number: int, author: str) -> Area:
    return note_area(f"comment {number} by {name}" if (name := one_line(author)) else f"comment {number}")


def margin_area(side: str) -> Area:
    return Area(f"page {side}", Kind.PARAGRAPH, Role.MARGIN)


def slide_area(number: int, is_hidden: bool = False) -> Area:
    """A slide's lines are items, which unlike paragraphs never run on from the page before."""
    return Area(f"slide {number} (hidden)" if is_hidden else f"slide {number}", Kind.ITEM)


class Layout(Composer):
    """Collects one file's paragraphs and tables, and counts what it shows that holds no text."""

    def __init__(self) -> None:
        super().__init__()
        self.unread: Counter[str] = Counter()
        self._unread_pages: set[int] = set()
        self._tables = 0
        self._margins: set[tuple[str, str, int]] = set()

    def add_paragraph(self, paragraph: Paragraph, area: Area) -> None:
        text = paragraph.text
        if area.role == Role.MARGIN:
            if (area.place, text, self.page) in self._margins:  # each section has a copy of its own
                return
            self._margins.add((area.place, text, self.page))
        if area.kind == Kind.HEADING or (not area.kind and paragraph.is_heading):
            self.add(one_line(text), area.place, Kind.HEADING, level=paragraph.level, role=area.role)
        else:
            kind = area.kind or (Kind.PARAGRAPH if paragraph.number is None else Kind.ITEM)
            self.add(text, area.place, kind, role=area.role)

    def add_grid(self, grid: Sequence[Sequence[str]], area: Area, marks_header: bool = False) -> None:
        rows = rows_of(grid)
        if area.role == Role.MARGIN:
            for row in rows:
                self.add_paragraph(Paragraph([Run(" ".join(row.cells.values()))]), area)
            return
        self._tables += not area.place
        prefix = f"{area.place}, table row " if self.page else f"{area.place or f'table {self._tables}'}, row "
        add_table(self, rows, prefix, header=0 if marks_header and rows and len(rows[0].cells) > 1 else None)

    def add_cells(self, rows: Sequence[Sequence[Sequence[Paragraph]]], area: Area) -> None:
        """Adds a table whose cells hold paragraphs. One of a single column only frames its prose."""
        if any(len(row) > 1 for row in rows):
            self.add_grid([list(map(cell_text, row)) for row in rows], area)
            return
        for paragraph in (paragraph for row in rows for cell in row for paragraph in cell):
            self.add_paragraph(paragraph, area)

    def skip(self, thing: str) -> None:
        self.unread[thing] += 1
        self._unread_pages.add(self.page)

    def document(self, shortfalls: Iterable[str] = (), **facts: Any) -> Document:
        """`facts` are further fields of `Document`."""
        if self.unread and not self.blocks:
            raise Unreadable("it holds only pictures or embedded files; save it as PDF, whose scans are read")
        slides = sorted(self._unread_pages - {0})
        where = f" on slide{'s' if len(slides) > 1 else ''} {', '.join(map(str, slides))}" if slides else ""
        with_text = {block.page for block in self.blocks if block.kind != Kind.NOTE and block.role != Role.MARGIN}
        return compose(
            self.blocks,
            page_count=self.page,
            unread_pages=[slide for slide in slides if slide not in with_text],
            shortfalls=[*shortfalls, unread_sentence(self.unread, where)] if self.unread else list(shortfalls),
            **facts,
        )


def cell_text(paragraphs: Iterable[Paragraph]) -> str:
    return one_line(" ".join(paragraph.text for paragraph in paragraphs))


def declared_card(title: str, author: str, created: str = "", changed: str = "") -> Card:
    """The dates begin YYYY-MM-DD. A file keeps the creation date of the one that it was copied from, so the date
    counts only if the last change came soon after it.
    """
    try:
        first, last = date.fromisoformat(created[:10]), date.fromisoformat(changed[:10])
        is_own = first.year > 1980 and first not in _TEMPLATE_DAYS and first <= last <= first + _LONGEST_DRAFTING
    except (ValueError, OverflowError):
        is_own = False
    return Card(
        title=one_line(title),
        author="" if author in _TEMPLATE_AUTHORS else one_line(author),
        date=created[:10] if is_own else "",
    )


class ListCounter:
    """The numbers that one list has reached. Depths count from 0."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def next(self, levels: Mapping[int, Level], depth: int, restart: int | None = None) -> str:
        """Counts one more item, and returns what stands before it."""

        def level(at: int) -> Level:
            return levels.get(at, Level())

        def shown(reference: re.Match[str]) -> str:
            at = int(reference[1]) - 1
            style = level(at).format
            is_digits = level(depth).is_legal and style != "decimalZero"
            return spelled(self._numbers.get(at, level(at).start), "decimal" if is_digits else style)

        for above in range(depth):  # a list that opens at 1.1.1 goes on to 1.2
            self._numbers.setdefault(above, level(above).start)
        following = self._numbers.get(depth, level(depth).start - 1) + 1
        self._numbers = {at: n for at, n in self._numbers.items() if at <= depth or depth >= level(at).restarts_under}
        self._numbers[depth] = following if restart is None else restart
        return "" if level(depth).format == "bullet" else one_line(_REFERENCE.sub(shown, level(depth).pattern))


def spelled(number: int, style: str) -> str:
    """A format that is not known here gives digits."""
    if style in ("none", "bullet"):
        return ""
    if style == "decimalZero":
        return f"{number:02}"
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if style == "ordinal":
        return str(number) + (
            "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        )
    if style in ("upperLetter", "lowerLetter"):
        repeats, letter = divmod(number - 1, 26)
        text = chr(ord("A") + letter) * (repeats + 1)  # after Z come AA and BB
    elif style in ("upperRoman", "lowerRoman"):
        text = roman(number)
    else:
        return str(number)
    return text.lower() if style.startswith("lower") else text


def card_of_package(link_types: Iterable[str], owner: Any) -> Card:
    """python-docx and python-pptx make up an owner's `core_properties` where the file has none."""
    if not any(link_type.endswith("/core-properties") for link_type in link_types):
        return Card()
    declared = owner.core_properties
    return declared_card(declared.title, declared.author, str(declared.created), str(declared.modified))
