"""Keeps a sentence whole where a page ends inside it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.sentences import LIST_MARK

_PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.TURN, Kind.QUESTION)
_CLOSED = re.compile(r"[.!?:。！？][\"'”’)\]⁰¹²³⁴⁵⁶⁷⁸⁹]*$")
_CLOSED_BY_ABBREVIATION = re.compile(r"(?:\b(?:Mrs?|Ms|Dr|No|St|v)|(?<![\w.])[A-Z])\.$")
_FEWEST_WORDS = 5  # of a line that runs on; a shorter one is a label, a date or an address


def across_breaks(blocks: Iterable[Block]) -> list[Block]:
    """Joins a paragraph to its rest on the next page, and a question to its answer there.

    A quote is one span of text, so what stood between them moves aside: the first page's footnotes and footer go
    before the paragraph, and the next page's header after it. Each thus stays on its own page.
    """
    joined: list[Block] = []
    between: list[Block] = []
    for block in blocks:
        if block.role in (Role.MARGIN, Role.STAMP) or block.kind == Kind.NOTE:
            between.append(block)
            continue
        if not joined or not (parts := _joined(joined[-1], between, block)):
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


def _joined(head: Block, between: Sequence[Block], tail: Block) -> list[Block]:
    last_page = head.page + len(head.page_breaks)
    is_interrupted = tail.page > last_page or any(block.role == Role.MARGIN for block in between)
    if not is_interrupted:
        return []
    if _runs_on(head, tail):
        is_one_word = head.text.endswith("-") and head.text[-2:-1].isalpha() and tail.text[0].islower()
        text = head.text if is_one_word else head.text + " "
        breaks = [len(text)] * (tail.page - last_page) + [len(text) + offset for offset in tail.page_breaks]
        return [replace(head, text=text + tail.text, after=tail.after, page_breaks=(*head.page_breaks, *breaks))]
    return [head, tail] if head.kind == Kind.QUESTION and tail.kind == Kind.TURN else []


def _runs_on(head: Block, tail: Block) -> bool:
    if head.kind not in _PROSE or tail.kind != Kind.PARAGRAPH or not head.role == tail.role == Role.BODY:
        return False
    if LIST_MARK.match(tail.text) or (tail.speaker and tail.speaker != head.speaker):
        return False
    if tail.text[0].islower() or head.kind in (Kind.TURN, Kind.QUESTION):
        return True
    end = head.text[-20:]
    is_open = not _CLOSED.search(end) or bool(_CLOSED_BY_ABBREVIATION.search(end))
    return is_open and len(head.text.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS
