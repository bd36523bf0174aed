"""The sentences of a user's draft, without its markup. What is set aside is listed, with the reason."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shoeleather.text.structure.compose import over_text

# Words in a line that is not marked as a heading. A longer one is checked.
LONGEST_HEADLINE = 12
LONGEST_SUBHEADING = 4

_NOT_SHOWN = re.compile(
    r"\A\s*---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\n){0,100}?(?:---|\.\.\.)[ \t]*$|<!--(?s:.{0,5000}?)-->", re.M
)
_FENCE = re.compile(r"\s*(?:```|~~~)")
_HEADING = re.compile(r" {0,3}#{1,6}\s")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")
_NOTE = re.compile(r"\s*(?:\[[^\]\n]{1,60}\]:|\[\d{1,3}\]\s)")
_ITEM = re.compile(r"\s*(?:[-*+•·]|\(?\d{1,3}[.)])\s")
_SOURCES = re.compile(r"[#*_\s]*(?:sources|references|bibliography|works cited|footnotes|endnotes)[:*_\s]*", re.I)
_MARGIN = re.compile(r"(footnote|endnote|comment|page header|page footer)\b")
_CLOSED = re.compile(r"[.!?…:;,。！？؟۔।][\"'”’)\]*_]*$")
_QUESTION = re.compile(r"[?？؟][)*_]*$")
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"
_CITATION = r"\[(?:\^[\w-]{1,60}|\[?\d{1,3}(?:[,;–-] ?\d{1,3})*\]?)\]"
_URL = r"<?(?:https?://|www\.)[^\s<>()]*[^\s<>().,;:!?]>?"
_MARKUP = [
    (re.compile(pattern, re.MULTILINE), kept)
    for pattern, kept in (
        (r"^(?: {0,3}> ?)+", ""),
        (rf"!\[[^\[\]]{{0,500}}\]{_TARGET}", ""),
        (rf" ?{_CITATION}(?:{_TARGET})?(?: pp?\. \d+(?:[-–]\d+)?)?", ""),
        (rf" ?\(\[[^\[\]]{{1,100}}\]{_TARGET}\)", ""),
        (rf"\[([^\[\]]{{1,500}})\](?:{_TARGET}|\[[^\[\]]{{0,60}}\])", r"\1"),
        (rf" ?\((?:(?i:see|source):? )?{_URL}\)| ?{_URL}", ""),
        (r"<sup>[\d, ]{1,20}</sup>|</?(?:a|b|i|u|em|strong|span|mark|br)(?:\s[^<>]{0,500})?/?>", ""),
        # Not those of 10⁶ or m².
        (r"(?<![⁰¹²³⁴-⁹])(?<!\b10)(?<![\d\s]m)(?<![\d\s][kc]m)(?<![\d\s]ft)[⁰¹²³⁴-⁹]+", ""),
        (r"(?<![\w\\*])[*_]{1,3}(?=[^\s*_])|(?<=[^\s\\*_])[*_]{1,3}(?![\w*])|`", ""),
        (r"\\([!-/:-@\[-`{-~])", r"\1"),
    )
]


class DraftPiece(NamedTuple):
    text: str
    set_aside_as: str = ""


def read_draft(text: str, places: Sequence[tuple[int, str]] = ()) -> Iterator[DraftPiece]:
    """Yields a draft's pieces in order. `places` are the reader's, which tell a Word file's notes from its body."""
    prose: list[str] = []
    for line, kind in _lines(text, places):
        if not kind:
            prose.append(line)
            continue
        yield from _sentences("\n".join(prose))
        prose.clear()
        if any(map(str.isalnum, line)) and not _FENCE.match(line):
            yield DraftPiece(" ".join(line.lstrip("# ").split()), kind)
    yield from _sentences("\n".join(prose))


def _lines(text: str, places: Sequence[tuple[int, str]]) -> Iterator[tuple[str, str]]:
    """Each line, and what it is if not prose."""
    lines = _NOT_SHOWN.sub(lambda hidden: re.sub(r"[^\n]", " ", hidden[0]), text).split("\n")
    written = [line for line in lines if line.strip()] or [""]
    room = {written[0]: LONGEST_HEADLINE, written[-1]: 0}  # the last line heads nothing
    offset, in_code, in_sources = 0, False, False
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        longest = room.get(line, LONGEST_SUBHEADING)
        at = bisect_right(places, offset, key=lambda place: place[0])
        offset += len(line) + 1
        if at and (margin := _MARGIN.match(places[at - 1][1])):
            yield line, margin[1]
        elif (is_fence := bool(_FENCE.match(line))) or in_code:
            in_code ^= is_fence
            yield line, "code"
        elif (
            _HEADING.match(line)
            or _SOURCES.fullmatch(line)
            or (not in_sources and _is_title(before, line, after, longest))
        ):
            in_sources = bool(_SOURCES.fullmatch(line))
            yield line, "heading"
        elif in_sources or _NOTE.match(line):
            yield line, "reference"
        else:
            yield line, ""


def _is_title(before: str, line: str, after: str, longest: int) -> bool:
    """An unmarked line is one only if it is short, stands alone, and has no full stop and no figure."""
    line = _without_markup(line).strip()
    if not line or before.strip() or _ITEM.match(line) or _CLOSED.search(line) or "|" in line:
        return False
    is_plain = not after.strip() and len(line.split()) <= longest and not any(map(str.isdigit, line))
    return is_plain or bool(_UNDERLINE.fullmatch(after))


def _sentences(prose: str) -> Iterator[DraftPiece]:
    prose = _without_markup(prose)
    for found in over_text(prose).sentences:
        sentence = " ".join(found.text.split())
        if any(map(str.isalnum, sentence)):
            yield DraftPiece(sentence, "question" if _QUESTION.search(sentence) else "")


def _without_markup(text: str) -> str:
    for pattern, kept in _MARKUP:
        text = pattern.sub(kept, text)
    return text
