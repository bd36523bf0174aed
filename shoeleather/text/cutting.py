"""Cuts a block in pieces, or makes one of several, without losing track of the pages."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from shoeleather.text.blocks import Block


def cut(block: Block, offsets: Iterable[int]) -> list[Block]:
    """Each offset, in order, begins a new block. Laid end to end, the pieces give the same text."""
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
