"""A source's text with its structure. Readers make it once, and nothing later guesses the structure back."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from shoeleather.text.blocks import CELL_SEPARATOR, Block, Role
from shoeleather.text.captions import ScaleNote, scale_in_caption, scale_notes
from shoeleather.text.card import Card
from shoeleather.text.dates import spelled_day
from shoeleather.text.sentences import Sentence, sentences_of

_LONGEST_HEADER = 300
_LONGEST_TITLE = 80


@dataclass(frozen=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True)
class Document:
    text: str
    blocks: Sequence[Block]
    card: Card = field(default_factory=Card)
    extractor: str = ""
    extension: str = ""
    page_starts: list[int] = field(default_factory=list)
    unread_pages: list[int] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    shortfalls: list[str] = field(default_factory=list)
    """A sentence for each part that was not read, with the cause and any remedy. It covers `unread_pages`."""
    ocr_pages: dict[int, str] = field(default_factory=dict)
    """What read each page whose text came from a picture, such as "Tesseract (fra)"."""
    language: str = ""
    """ISO 639-1, if the document declares it."""

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(sentences_of(self.text, self.blocks, self.card))

    @property
    def places(self) -> list[tuple[int, str]]:
        """Offsets in order, each with what a citation shows from there on, such as "sheet Sales, row 12"."""
        return _places_of(self.blocks)

    @cached_property
    def scale_notes(self) -> dict[int, ScaleNote]:
        """By the start of each block whose bare sums are in thousands or millions."""
        return {block.start: note for block, note in zip(self.blocks, scale_notes(self.blocks), strict=True) if note}

    def block_at(self, offset: int) -> Block | None:
        after = bisect_right(self.blocks, offset, key=lambda block: block.start)
        return self.blocks[after - 1] if after else None

    def sentences_before(self, offset: int) -> Iterator[Sentence]:
        """Yields those that end by the offset, the nearest first."""
        count = bisect_right(self.sentences, offset, key=lambda sentence: sentence.end)
        return (self.sentences[at] for at in reversed(range(count)))


def _places_of(blocks: Sequence[Block]) -> list[tuple[int, str]]:
    """An empty name ends the place before it."""
    places: list[tuple[int, str]] = []
    for block, voice, note in zip(blocks, _voices(blocks), scale_notes(blocks), strict=True):
        noted = note.text if note else scale_in_caption(block)
        scale = f"after the note “{noted}”" if noted else ""
        details = [detail for detail in (_story(block), voice, _header(block), scale) if detail]
        for turned, offset in enumerate((0, *block.page_breaks)):
            # A citation with no place shows the page, so a place has to name it.
            where = block.place or (f"p. {block.page + turned}" if block.page and details else "")
            name = ", ".join([where, *details] if where else details)
            if name != (places[-1][1] if places else ""):
                places.append((block.start + offset, name))
    return places


def _voices(blocks: Sequence[Block]) -> list[str]:
    """A question and its answer are quoted together, so they share a name."""
    speakers = [block.speaker for block in blocks]
    for at, block in enumerate(blocks[:-1]):
        if block.is_answered_by(answer := blocks[at + 1]):
            asked = f"question by {block.speaker}" if block.speaker else "question"
            speakers[at] = speakers[at + 1] = f"{asked} and answer{answer.speaker and ' by '}{answer.speaker}"
    days = (block.date and spelled_day(block.date) for block in blocks)
    return [", ".join(filter(None, pair)) for pair in zip(speakers, days, strict=True)]


def _story(block: Block) -> str:
    if not (story := block.story):
        return ""
    title = story.title and f"“{_shortened(story.title, _LONGEST_TITLE)}”"
    return ", ".join(filter(None, (title, story.publisher, spelled_day(story.date))))


def _header(block: Block) -> str:
    if not block.table or block.table.labels_cells or block.role != Role.BODY or not any(block.table.columns):
        return ""
    if all(f"{label}: " in block.text for label in block.table.columns if label):
        return ""
    return f"table headed “{_shortened(CELL_SEPARATOR.join(block.table.columns).strip(), _LONGEST_HEADER)}”"


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"
