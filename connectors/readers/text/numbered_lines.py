"""Finds the paragraphs of transcripts and pleadings whose every line has its number on the page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.sentences import LIST_MARK

_CLOCK = r"\d\d:\d\d(?::\d\d)?(?: ?[AP]M)?"
_NUMBERED = re.compile(rf"\s{{0,40}}(?:{_CLOCK} +)?(?:(?P<page>\d{{4,5}}):)?(?P<line>\d\d?)(?: +{_CLOCK})?(?:\s+|$)")
_PAGE_NUMBER = re.compile(r"\s*(?:Page |- ?)?(\d{1,5})(?: ?-)?\s*", re.IGNORECASE)
_CLOCK_AT_END = re.compile(rf"\s\s{_CLOCK}$")
_SPEAKER = re.compile(r"[QA](?:[.:]\s|\s\s)|Q\s|[A-Z][A-Z.'’-]+(?: [A-Z][\w.'’-]+){0,4}:")
_CLOSED = re.compile(r"(?:[.!?:)]|--)[\"'”’]*$")
_MOST_LINES_ON_A_PAGE = 32
_FEWEST_LINES = 5


class _Line(NamedTuple):
    page: int
    number: int
    """It is 0 for a line that has none."""
    indent: int
    text: str


def numbered_blocks(text: str) -> list[Block]:
    """Takes the numbers out of the text and into each paragraph's place. Any other text gives no blocks."""
    raw = [line for line in text.splitlines() if line.strip()]
    if len(raw) < _FEWEST_LINES or sum(bool(_NUMBERED.match(line)) for line in raw) < len(raw) / 2:
        return []
    lines = list(_lines(raw))
    return list(_blocks(lines)) if _is_paper(lines) else []


def _lines(raw: Sequence[str]) -> Iterator[_Line]:
    """A page's number stands over its first line or under its last, and the first page shows which."""
    page = last = 0
    is_at_foot = False
    printed: int | None = None
    matches = [_NUMBERED.match(line.expandtabs()) for line in raw]
    numbers = [int(match["line"]) if match else 0 for match in matches]
    for at, (line, match, number) in enumerate(zip(raw, matches, numbers, strict=True)):
        alone = _PAGE_NUMBER.fullmatch(line)
        # The next numbered line tells a page's number from an empty line's.
        following = next((later for later in numbers[at + 1 : at + 5] if later), 0)
        is_line = number == last + 1 or (number == 1 and following == 2) or (not alone and following == number + 1)
        if alone and (not is_line or (following == 1 and len(line) - len(line.lstrip()) > 20)):
            is_at_foot = is_at_foot or (not page and last > 0)
            printed = int(alone[1]) + 1 if is_at_foot else int(alone[1])
            page = page or printed
        elif match and number and is_line:
            if number <= last or printed:
                page, printed = printed or (page and page + 1), None
            page, last = int(match["page"] or page), number
            yield _Line(page, number, match.end(), _CLOCK_AT_END.sub("", line.expandtabs()[match.end() :].rstrip()))
        else:
            yield _Line(page, 0, len(line) - len(line.lstrip()), line.strip())


def _is_paper(lines: Sequence[_Line]) -> bool:
    """A ranking or a table may count its rows too, but it has neither speakers nor wrapped sentences."""
    numbered = [line for line in lines if line.number]
    if (
        len(numbered) < max(_FEWEST_LINES, len(lines) / 2)
        or max(line.number for line in numbered) > _MOST_LINES_ON_A_PAGE
    ):
        return False
    written = [line.text for line in numbered if line.text]
    speakers = sum(bool(_SPEAKER.match(text)) for text in written)
    wrapped = sum(other[0].islower() and len(one.split()) > 5 for one, other in pairwise(written))
    sentences = sum(text.endswith((".", "?")) for text in written)
    return sentences > len(written) / 20 and (speakers >= 2 or (len(numbered) >= 20 and wrapped >= len(written) / 5))


def _blocks(lines: Sequence[_Line]) -> Iterator[Block]:
    repeats = Counter(_without_digits(line.text) for line in lines if not line.number)
    indents = Counter(line.indent for line in lines if line.text[:1].islower())
    margin = indents.most_common(1)[0][0] if indents else 0
    paragraph: list[_Line] = []
    is_spaced = False
    for line in lines:
        if not line.number and repeats[_without_digits(line.text)] > 1:
            yield Block(Kind.PARAGRAPH, line.text, role=Role.MARGIN)  # before the paragraph that it interrupts
        elif not line.text:
            is_spaced = True
        else:
            if paragraph and _begins_paragraph(paragraph[-1], line, margin, is_spaced):
                yield _paragraph(paragraph)
                paragraph = []
            paragraph.append(line)
            is_spaced = False
    if paragraph:
        yield _paragraph(paragraph)


def _without_digits(text: str) -> str:
    return re.sub(r"[\d\s]+", " ", text)


def _begins_paragraph(last: _Line, line: _Line, margin: int, is_spaced: bool) -> bool:
    is_closed = bool(_CLOSED.search(last.text))
    if _SPEAKER.match(line.text):
        return True
    if line.text[0].islower():
        return False
    is_title = last.text.isupper() != line.text.isupper() and (is_closed or last.text.isupper())
    return is_spaced or is_title or (is_closed and (line.indent > margin or bool(LIST_MARK.match(line.text))))


def _paragraph(lines: Sequence[_Line]) -> Block:
    first = lines[0]
    text = " ".join(word for line in lines for word in line.text.split())
    place = ", ".join(f"{name} {number}" for name, number in (("page", first.page), ("line", first.number)) if number)
    is_heading = text.isupper() and not _CLOSED.search(text) and not _SPEAKER.match(text)
    return Block(Kind.HEADING if is_heading else Kind.PARAGRAPH, text, place=place)
