"""Keeps a sentence whole where a page ends inside it, and a word where a line does."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.sentences import LIST_MARK

UNSPACED = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"  # Chinese and Japanese, written without spaces

_PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.TURN, Kind.QUESTION)
_CLOSED = re.compile(r"[.!?:。！？][\"'”’)\]⁰¹²³⁴⁵⁶⁷⁸⁹]*$")
_CLOSED_BY_ABBREVIATION = re.compile(r"(?:\b(?:Mrs?|Ms|Dr|No|St|v)|(?<![\w.])[A-Z])\.$")
_SPEAKER = re.compile(r"[QA][.:] |(?:[A-Z][A-Z'’.-]+ ){0,3}[A-Z][A-Z'’-]+: ")
_UNSPACED = re.compile(UNSPACED)
_NO_SPACE_AFTER = re.compile(rf"(?:{UNSPACED}|\S[–—/@])$")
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


def is_closed(text: str) -> bool:
    """Whether the text ends as a sentence does."""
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


def runs_on(head: Block, tail: Block) -> bool:
    """Whether the first block of a page or a column is the rest of the last block of the one before."""
    if head.kind not in _PROSE or tail.kind != Kind.PARAGRAPH or not head.role == tail.role == Role.BODY:
        return False
    if LIST_MARK.match(tail.text) or _SPEAKER.match(tail.text) or (tail.speaker and tail.speaker != head.speaker):
        return False
    if tail.text[0].islower() or (head.kind in (Kind.TURN, Kind.QUESTION) and tail.speaker == head.speaker):
        return True
    is_long = len(head.text.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS or _UNSPACED.match(head.text[-1])
    return not is_closed(head.text) and bool(is_long or _SPEAKER.match(head.text))
