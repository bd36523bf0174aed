"""From a reader's blocks to a document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.breaks import across_breaks
from shoeleather.text.document import Document
from shoeleather.text.paperwork import mark_paperwork
from shoeleather.text.plain import plain_blocks
from shoeleather.text.stories import with_stories
from shoeleather.text.turns import with_turns

_UNKNOWN_LEVEL = 9


def compose(blocks: Iterable[Block], page_count: int = 0, **facts: Any) -> Document:
    """Lays the blocks end to end. `facts` are the other fields of `Document`."""
    blocks = across_breaks(with_turns(with_stories([block for block in blocks if block.text])))
    placed = list(in_place(mark_paperwork(blocks)))
    text = "".join(part for block in placed for part in (block.text, block.after))
    return Document(text, placed, page_starts=_page_starts(placed, page_count, len(text)), **facts)


def in_place(blocks: Iterable[Block], start: int = 0) -> Iterator[Block]:
    """Gives each block its offset and its section."""
    headings: list[Block] = []
    section: tuple[str, ...] = ()
    for block in blocks:
        if headings and block.story != headings[-1].story:
            headings, section = [], ()
        is_heading = block.kind == Kind.HEADING and block.role not in (Role.MARGIN, Role.STAMP)
        if is_heading:
            headings = [above for above in headings if _depth(above) < _depth(block)]
            section = section[: len(headings)]
        yield replace(block, start=start, section=section)
        start += len(block.text) + len(block.after)
        if is_heading:
            headings, section = [*headings, block], (*section, " ".join(block.text.lstrip("#").split()))


def _depth(heading: Block) -> int:
    return heading.level or _UNKNOWN_LEVEL


def _page_starts(blocks: Sequence[Block], count: int, length: int) -> list[int]:
    """A page with no text begins where the next one does."""
    starts: list[int] = []
    for block in blocks:
        for turned, offset in enumerate((0, *block.page_breaks)):
            starts += [block.start + offset] * (block.page + turned - len(starts))
    return starts + [length] * (count - len(starts))


def over_text(text: str, blocks: Sequence[Block] | None = None, **facts: Any) -> Document:
    """Gives a document for a text that must not change. Without blocks, it is read as plain text."""
    blocks = mark_paperwork(plain_blocks(text)) if blocks is None else blocks
    return Document(text, list(in_place(blocks, blocks[0].start if blocks else 0)), **facts)
