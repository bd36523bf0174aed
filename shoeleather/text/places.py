"""What a citation shows of where a quote stands: its row, its speaker, its story or its table's header."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from shoeleather.text.blocks import CELL_SEPARATOR, Block, Role

_LONGEST_HEADER = 300
_LONGEST_TITLE = 80
_SCALE_NOTE = re.compile(r"\(((?:dollars|pounds|euros|amounts) in (thousand|million|billion)s\b[^)]{0,60})\)", re.I)
_NAMES_A_SCALE = re.compile(r"\b(?:thousand|[mb]illion)s\b|\bin (?:thousand|[mb]illion)|[$£€] ?['’]?000\b", re.I)
_MONEY = re.compile(r"[$£€] ?\d")
_SCALED_MONEY = re.compile(r"[$£€] ?[\d.,]+ ?(?:thousand|[mb]illion)")


class ScaleNote(NamedTuple):
    text: str
    scale: str
    """Such as "million"."""


def places_of(blocks: Sequence[Block]) -> list[tuple[int, str]]:
    """An empty name ends the place before it."""
    places: list[tuple[int, str]] = []
    for block, voice, note in zip(blocks, _voices(blocks), scale_notes(blocks), strict=True):
        scale = (noted := note.text if note else _scale_in_caption(block)) and f"after the note “{noted}”"
        details = [detail for detail in (_story(block), voice, _header(block), scale) if detail]
        for turned, offset in enumerate((0, *block.page_breaks)):
            # A citation with no place shows the page, so a place has to name it.
            where = block.place or (f"p. {block.page + turned}" if block.page and details else "")
            name = ", ".join([where, *details] if where else details)
            if name != (places[-1][1] if places else ""):
                places.append((block.start + offset, name))
    return places


def spelled_day(day: str) -> str:
    """Turns 2025-03-05, with or without a time, into 5 March 2025, and 2025-03 into March 2025."""
    is_month = len(day) == len("2025-03")
    try:
        parsed = date.fromisoformat(f"{day}-01" if is_month else day[:10])
    except ValueError:
        return day
    return f"{parsed:%B %Y}" if is_month else f"{parsed.day} {parsed:%B %Y}"


def _voices(blocks: Sequence[Block]) -> list[str]:
    """A question and its answer are quoted together, so they share a name."""
    speakers = [block.speaker for block in blocks]
    for at, block in enumerate(blocks[:-1]):
        if block.is_answered_by(answer := blocks[at + 1]):
            asked = f"question by {block.speaker}" if block.speaker else "question"
            speakers[at] = speakers[at + 1] = f"{asked} and answer{answer.speaker and ' by '}{answer.speaker}"
    days = (block.date and spelled_day(block.date) for block in blocks)
    return [", ".join(filter(None, pair)) for pair in zip(speakers, days, strict=True)]


def scale_notes(blocks: Sequence[Block]) -> Iterator[ScaleNote | None]:
    """Accounts say once that their dollars are millions, and their prose then tells of a penalty of "$200".

    Yields, for each block, the note that its bare sums need.
    """
    note = None
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if (found := _SCALE_NOTE.fullmatch(block.text.strip())) and not (following and following.is_record):
            note = ScaleNote(found[1], found[2].lower())
        is_bare = note and not block.is_record and _MONEY.search(block.text) and not _SCALED_MONEY.search(block.text)
        yield note if is_bare else None


def _scale_in_caption(block: Block) -> str:
    """A row is quoted without its table's caption, which may be all that says that its figures are millions."""
    if not block.table or block.role != Role.BODY or any(map(_NAMES_A_SCALE.search, block.table.columns)):
        return ""
    notes = (part.strip() for part in reversed(re.split(r"[()\n]", block.table.caption)))
    return next((note for note in notes if len(note) <= _LONGEST_TITLE and _NAMES_A_SCALE.search(note)), "")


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
