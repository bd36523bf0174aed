"""The parts of a document as a person sees them: headings, paragraphs, list items, table rows, notes and turns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

CELL_SEPARATOR = " | "


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    ROW = "row"  # of a table, on one line
    FIELDS = "fields"  # lines of a form, each a label and its value
    NOTE = "note"  # a footnote or a comment
    TURN = "turn"  # what one person says in a transcript or a chat
    QUESTION = "question"  # a turn that the next one answers


class Role(StrEnum):
    """Anything but `BODY` is the document's paperwork, which says nothing of the world."""

    BODY = "body"
    MARGIN = "margin"  # a running header or footer, or a page number
    ENVELOPE = "envelope"  # a message's From, To and Subject
    COLUMN_HEADS = "column heads"
    CONTENTS = "contents"
    CERTIFICATION = "certification"
    DISCLAIMER = "disclaimer"
    SIGNATURE = "signature"
    STAMP = "stamp"
    REFERENCES = "references"
    UNANSWERED = "unanswered"  # counsel's question, where no answer follows


@dataclass(frozen=True, slots=True)
class Table:
    """What the rows of one table share."""

    columns: tuple[str, ...] = ()
    """Each column's label, with those of the headers that span it. It is empty where a column has none."""
    caption: str = ""
    """The title and any lines that say what the figures count, such as "(in millions)"."""
    labels_cells: bool = False
    """Each row spells out its columns' labels, as in `Name: Acme | Sales: 4,300`."""
    signs: tuple[str, ...] = ()
    """Each column's currency sign, which accounts print only beside its first figure and its totals."""


class Slot(NamedTuple):
    """Where a cell's value stands in the text of its row."""

    column: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Story:
    """One of the articles of a digest or an archive page."""

    title: str
    date: str = ""
    publisher: str = ""


@dataclass(frozen=True, slots=True)
class Block:
    """Readers make these, and `compose` gives each its `start` and `section`. Dates are YYYY-MM-DD."""

    kind: Kind
    text: str
    after: str = "\n\n"
    """What stands between it and the next block, and is never quoted alone."""
    role: Role = Role.BODY
    level: int = 0
    """Of a heading: 1 is the highest, and 0 is unknown."""
    place: str = ""
    """For a citation, such as "sheet Sales, row 12"."""
    page: int = 0
    """The one on which it begins, from 1."""
    page_breaks: tuple[int, ...] = ()
    """The offsets in `text` at which further pages begin."""
    speaker: str = ""
    date: str = ""
    story: Story | None = None
    table: Table | None = None
    slots: tuple[Slot, ...] = ()
    group: str = ""
    """Of a row: the subheading inside its table, such as "Current assets"."""
    start: int = 0
    section: tuple[str, ...] = ()
    """The headings that it stands under, the highest first."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_record(self) -> bool:
        return self.kind in (Kind.ROW, Kind.FIELDS)

    def is_answered_by(self, following: "Block") -> bool:
        return self.kind == Kind.QUESTION and self.role == Role.BODY and following.kind == Kind.TURN


def cut(block: Block, offsets: Iterable[int]) -> list[Block]:
    """Cuts a block at each offset, in order. Laid end to end, the pieces give the same text."""
    bounds = [0, *(offset for offset in offsets if offset), len(block.text)]
    if len(bounds) == 2:
        return [block]
    pieces = []
    for start, end in pairwise(bounds):
        text = block.text[start:end].rstrip()
        after = block.text[start + len(text) : end] + (block.after if end == len(block.text) else "")
        page = block.page + sum(offset <= start for offset in block.page_breaks)
        breaks = tuple(offset - start for offset in block.page_breaks if start < offset < end)
        pieces.append(replace(block, text=text, after=after, page=page, page_breaks=breaks))
    return pieces


def merged(blocks: Sequence[Block]) -> Block:
    """Gives the first block the text of them all. They are paragraphs no longer, so no empty line parts them."""
    first = blocks[0]
    texts: list[str] = []
    breaks: list[int] = []
    length = 0
    for block in blocks:
        breaks += [length] * (block.page - first.page - len(breaks))
        breaks += [length + offset for offset in block.page_breaks]
        texts.append(block.text)
        length += len(block.text) + 1
    return replace(first, text="\n".join(texts), after=blocks[-1].after, page_breaks=tuple(breaks))
