"""Chooses the pages whose pictures the receipts show, and finds each quote among the words of its page.

It is better to mark nothing than another passage. The drawing itself needs a PDF library, and is passed in.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from shoeleather.records import Quote, Source
from shoeleather.report.html.receipts import Receipt
from shoeleather.store.folder import JobFolder
from shoeleather.text.terms import words

SAME_PASSAGE = 92  # of 100; OCR does not read a page twice alike
WORD_GAP = 6  # percent of the page's width, beyond which a word is in another column
MIN_ROW_WORDS = 2


MAX_PICTURES = 150  # some 10 MB


class PlacedWord(NamedTuple):
    """A word with its edges, in percentages of the page."""

    text: str
    left: float
    top: float
    right: float
    bottom: float


class Highlight(NamedTuple):
    """A box over some of a quote's words, in percentages of the page."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Picture:
    image: bytes
    media_type: str
    width: int
    height: int
    marks: Mapping[str, Sequence[Highlight]]
    """By the text of each quote. Empty where its words could not be found."""


Painter = Callable[[Source, bytes, Mapping[int, Sequence[Quote]]], dict[int, Picture]]


def pictures_for(folder: JobFolder, receipts: Sequence[Receipt], paint: Painter) -> dict[tuple[str, int], Picture]:
    """Returns the pictures of the first pages that the receipts cite, by source and page number."""
    on_page: dict[tuple[str, int], list[Quote]] = defaultdict(list)
    for receipt in receipts:
        if receipt.page and (receipt.page in on_page or len(on_page) < MAX_PICTURES):
            on_page[receipt.page].append(receipt.quote)
    pictures: dict[tuple[str, int], Picture] = {}
    for sha256, source in {receipt.source.sha256: receipt.source for receipt in receipts if receipt.page}.items():
        pages = {number: quotes for (of, number), quotes in on_page.items() if of == sha256}
        if pages and (original := folder.original_file(source)).is_file():
            painted = paint(source, original.read_bytes(), pages)
            pictures |= {(sha256, number): picture for number, picture in painted.items()}
    return pictures


def marks_for(quote: str, page: Sequence[PlacedWord], is_record: bool) -> list[Highlight]:
    on_this_page = quote.partition("\f")[0]
    return _boxes(_passage(on_this_page, page) or (_row(on_this_page, page) if is_record else []))


@lru_cache(maxsize=20_000)  # a page's words are gone through for each quote on it
def _letters(text: str) -> str:
    """Without spaces or hyphens, which line ends move."""
    return "".join(words(text))


def _passage(quote: str, page: Sequence[PlacedWord]) -> list[PlacedWord]:
    spelt = [_letters(word.text) for word in page]
    owners = [at for at, letters in enumerate(spelt) for _ in letters]
    sought, text = _letters(quote), "".join(spelt)
    if not sought or len(sought) > len(text):
        return []
    start = text.find(sought)
    end = start + len(sought)
    if start < 0:
        near = fuzz.partial_ratio_alignment(sought, text, score_cutoff=SAME_PASSAGE)
        if not near or _digits(text[near.dest_start : near.dest_end]) != _digits(sought):
            return []
        start, end = near.dest_start, near.dest_end
    return list(page[owners[start] : owners[end - 1] + 1])


def _digits(text: str) -> list[str]:
    return re.findall(r"\d", text)


def _row(quote: str, page: Sequence[PlacedWord]) -> list[PlacedWord]:
    """A table's row is quoted with its headers, which stand elsewhere: the longest line that has only its words."""
    own, lines = set(words(quote)), list[list[PlacedWord]]()
    for word in sorted(page, key=lambda word: word.top + word.bottom):
        if not (lines and _is_beside(lines[-1][0], word)):
            lines.append([])
        lines[-1].append(word)
    opening = set(words(quote.lstrip("| ").partition("|")[0].rpartition(":")[2]))
    spelt = [(line, set(words(" ".join(word.text for word in line)))) for line in lines]
    rows = [line for line, has in spelt if opening and opening <= has <= own and len(has) >= MIN_ROW_WORDS]
    longest = max(rows, key=len, default=[])
    return sorted(longest, key=lambda word: word.left)


def _is_beside(first: PlacedWord, second: PlacedWord) -> bool:
    return first.top < (second.top + second.bottom) / 2 < first.bottom


def _boxes(marked: Sequence[PlacedWord]) -> list[Highlight]:
    runs: list[PlacedWord] = []
    for word in marked:
        if runs and _is_beside(run := runs[-1], word) and -1 < word.left - run.right < WORD_GAP:
            runs[-1] = PlacedWord("", run.left, min(run.top, word.top), word.right, max(run.bottom, word.bottom))
        else:
            runs.append(word)
    return [Highlight(*(round(side, 2) for side in (r.left, r.top, r.right - r.left, r.bottom - r.top))) for r in runs]
