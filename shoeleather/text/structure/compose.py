"""Lays a reader's blocks end to end as a document, keeping sentences whole across pages and words across lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.document import Document
from shoeleather.text.sentences import LIST_MARK
from shoeleather.text.structure.paperwork import mark_paperwork
from shoeleather.text.structure.plain_text import plain_blocks
from shoeleather.text.structure.stories import with_stories
from shoeleather.text.structure.turns import with_turns

_UNKNOWN_LEVEL = 9

CJK_CHARACTER = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"  # Chinese and Japanese, written without spaces

_PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.TURN, Kind.QUESTION)
_CLOSED = re.compile(r"[.!?:。！？][\"'”’)\]⁰¹²³⁴⁵⁶⁷⁸⁹]*$")
_CLOSED_BY_ABBREVIATION = re.compile(r"(?:\b(?:Mrs?|Ms|Dr|No|St|v)|(?<![\w.])[A-Z])\.$")
_SPEAKER = re.compile(r"[QA][.:] |(?:[A-Z][A-Z'’.-]+ ){0,3}[A-Z][A-Z'’-]+: ")
_UNSPACED = re.compile(CJK_CHARACTER)
_NO_SPACE_AFTER = re.compile(rf"(?:{CJK_CHARACTER}|\S[–—/@])$")
_BROKEN_WORD = re.compile(r"(\w+)[-\xad]$")
_WORD = re.compile(r"\w*")
_FEWEST_WORDS = 5  # of a line that runs on; a shorter one is a label, a date or an address


class Spelling:
    """How a document spells its words, which says whether a hyphen at a line's end belongs to the word."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = texts

    @cached_property
    def _words(self) -> set[str]:
        tokens = {token for text in self._texts for token in text.lower().split()}
        return set(re.findall(r"\w+", " ".join(tokens)))

    def joined(self, first: str, *others: str) -> str:
        """Joins lines. A hyphen at the end of one goes if it is soft, or if the word stands elsewhere without it."""
        parts = [first]
        for line in others:
            if parts[-1][-1] not in "-\xad" or not (broken := _BROKEN_WORD.search(parts[-1][-60:])):
                parts.append(line if _NO_SPACE_AFTER.search(parts[-1][-2:]) else " " + line)
                continue
            rest = _WORD.findall(line[:60])[0]
            is_soft = parts[-1][-1] == "\xad" and rest.islower()
            if rest.isalpha() and (is_soft or (broken[1] + rest).lower() in self._words):
                parts[-1] = parts[-1][:-1]
            # As in "short- and long-term".
            parts.append(" " + line if rest in ("and", "or") and parts[-1][-1] == "-" else line)
        return "".join(parts)


def compose(blocks: Iterable[Block], page_count: int = 0, **facts: Any) -> Document:
    """Lays the blocks end to end. `facts` are the other fields of `Document`."""
    blocks = across_breaks(with_turns(with_stories([block for block in blocks if block.text])))
    placed = list(_in_place(mark_paperwork(blocks)))
    text = "".join(part for block in placed for part in (block.text, block.after))
    return Document(text, placed, page_starts=_page_starts(placed, page_count, len(text)), **facts)


def over_text(text: str, blocks: Sequence[Block] | None = None, **facts: Any) -> Document:
    """Gives a document for a text that must not change. Without blocks, it is read as plain text."""
    blocks = mark_paperwork(plain_blocks(text)) if blocks is None else blocks
    return Document(text, list(_in_place(blocks, blocks[0].start if blocks else 0)), **facts)


def is_closed(text: str) -> bool:
    """Says whether the text ends as a sentence does."""
    end = text[-20:]
    return bool(_CLOSED.search(end)) and not _CLOSED_BY_ABBREVIATION.search(end)


def across_breaks(blocks: Iterable[Block]) -> list[Block]:
    """Joins a paragraph to its rest on the next page, and a question to its answer there.

    A quote is one span of text, so what stood between them moves aside: the first page's footnotes and footer go
    before the paragraph, and the next page's header after it. Each thus stays on its own page.
    """
    blocks = list(blocks)
    spelling = Spelling(block.text for block in blocks)
    joined: list[Block] = []
    between: list[Block] = []
    is_interrupted = False
    for block in blocks:
        if block.role in (Role.MARGIN, Role.STAMP) or block.kind == Kind.NOTE:
            between.append(block)
            is_interrupted |= block.role == Role.MARGIN
            continue
        parts = _joined(joined[-1], block, is_interrupted, spelling) if joined else []
        is_interrupted = False
        if not parts:
            joined += [*between, block]
            between = []
            continue
        head = joined.pop()
        moved = [other for other in between if other.page == head.page]
        between = [other for other in between if other.page != head.page]
        # A question that was already joined to this answer stays next to it.
        asked = [joined.pop()] if joined and joined[-1].kind == Kind.QUESTION and head.kind == Kind.TURN else []
        joined += [*moved, *asked, *parts]
    return joined + between


def runs_on(head: Block, tail: Block) -> bool:
    """Says whether the first block of a page or a column is the rest of the last block of the one before."""
    if head.kind not in _PROSE or tail.kind != Kind.PARAGRAPH or not head.role == tail.role == Role.BODY:
        return False
    if LIST_MARK.match(tail.text) or _SPEAKER.match(tail.text) or (tail.speaker and tail.speaker != head.speaker):
        return False
    if tail.text[0].islower() or (head.kind in (Kind.TURN, Kind.QUESTION) and tail.speaker == head.speaker):
        return True
    is_long = len(head.text.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS or _UNSPACED.match(head.text[-1])
    return not is_closed(head.text) and bool(is_long or _SPEAKER.match(head.text))


def _in_place(blocks: Iterable[Block], start: int = 0) -> Iterator[Block]:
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


def _joined(head: Block, tail: Block, is_interrupted: bool, spelling: Spelling) -> list[Block]:
    last_page = head.page + len(head.page_breaks)
    if tail.page <= last_page and not is_interrupted:
        return []
    if runs_on(head, tail):
        text = spelling.joined(head.text, tail.text)
        seam = len(text) - len(tail.text)
        breaks = [seam] * (tail.page - last_page) + [seam + offset for offset in tail.page_breaks]
        return [replace(head, text=text, after=tail.after, page_breaks=(*head.page_breaks, *breaks))]
    return [head, tail] if head.kind == Kind.QUESTION and tail.kind == Kind.TURN else []
