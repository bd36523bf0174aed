"""Sentences, which are what can be quoted alone, and the passages that they are searched in."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import sentencex

from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.card import Card
from shoeleather.text.dates import Date
from shoeleather.text.figures import Figure
from shoeleather.text.marks import STRUCK_OUT, WRAPPED
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.parties import Opener, opener_of, party_of
from shoeleather.text.terms import terms

LONG_SENTENCE = 600
MAX_SENTENCE = 1200
MAX_RECORD = 400
MAX_PASSAGE = 1200

LIST_MARK = re.compile(r"(?:#{1,6}|[-*+•·]|\(?\d{1,3}[.)]|\d{1,2}\.\d{1,2}|\([a-z]\))\s+")
LINE = re.compile(r"\S(?:[^\n]*\S)?")
_CLEAN_BREAK = re.compile(r"\n(?=[A-Z\d])|(?<=;) ")
_BEFORE_INITIALS = re.compile(r"[-/–](?=[A-Z]\.[A-Z]\.)")  # the splitter knows "U.S.", but not "non-U.S."
_CYRILLIC = re.compile("[а-я]{3}")
_SPACE = re.compile(r"\s+")


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    @property
    def length(self) -> int:
        return self.end - self.start


@dataclass(frozen=True)
class Sentence:
    """A sentence, a heading, a table's row, a few lines of a form, or a question with its answer."""

    start: int
    text: str
    block: Block = field(compare=False, repr=False)
    card: Card = field(compare=False, repr=False)
    opens_block: bool = field(compare=False, repr=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def is_heading(self) -> bool:
        return self.block.kind == Kind.HEADING

    @property
    def is_record(self) -> bool:
        return self.block.is_record

    @cached_property
    def is_statement(self) -> bool:
        """Says whether it says something of the world, unlike a heading, paperwork, a bare question or struck words."""
        is_body = self.block.role == Role.BODY and self.block.kind not in (Kind.HEADING, Kind.QUESTION)
        return is_body and any(map(str.isalnum, STRUCK_OUT.sub("", self.text)))

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.text)

    @property
    def unwrapped(self) -> str:
        return unwrapped(self.text, self.is_record)

    @cached_property
    def names(self) -> list[str]:
        return find_names(self.unwrapped)

    @cached_property
    def lead(self) -> Opener:
        return Opener() if self.is_record else opener_of(self.unwrapped, self.names)

    @property
    def voice(self) -> str:
        """Who "we" is here. A story in a digest is not the words of whoever sent it."""
        return self.block.speaker or ("" if self.block.story else self.card.issuer)

    @property
    def day(self) -> str:
        """When it was written or said, where that is known. A story is not as new as the digest that carries it."""
        story = self.block.story
        return (story and story.date) or self.block.date or ("" if story else self.card.date)

    @property
    def party(self) -> str:
        """Whom it is about, or nothing if only the sentences before it can say."""
        return party_of(self.unwrapped, self.lead, self.card, self.voice)

    @property
    def dates(self) -> list[Date]:
        return self._parsed.dates

    @property
    def figures(self) -> list[Figure]:
        return self._parsed.figures

    @cached_property
    def _parsed(self) -> ParsedText:
        return ParsedText([self.text])


def unwrapped(text: str, is_record: bool) -> str:
    """Joins the lines of prose.

    Prose is wrapped in the middle of names, while each line of a record stands alone. Offsets do not change.
    """
    return text if is_record else text.replace("\n", " ")


def sentences_of(text: str, blocks: Sequence[Block], card: Card) -> Iterator[Sentence]:
    asked: list[Span] = []
    for at, block in enumerate(blocks):
        spans = _spans_of(text, block)
        if at + 1 < len(blocks) and block.is_answered_by(blocks[at + 1]):
            asked = spans
            continue
        for place, span in enumerate(_exchange(asked, spans)):
            yield Sentence(span.start, span.of(text), block, card, opens_block=not place)
        asked = []


def split_text(text: str) -> list[str]:
    """Splits a text that has no blocks of its own, such as a quote."""
    return [span.of(one) for one in text.split("\n\n") for span in split_prose(one, Span(0, len(one)))]


def split_prose(text: str, within: Span) -> list[Span]:
    """Splits one paragraph, less its list mark."""
    mark = LIST_MARK.match(text, *within)
    start = mark.end() if mark else within.start
    flat = WRAPPED.sub(_as_one_word, text[start : within.end].replace("\n", " "))
    flat = _BEFORE_INITIALS.sub(" ", flat)
    boundaries = sentencex.get_sentence_boundaries("ru" if _CYRILLIC.search(flat) else "en", flat)
    found = (LINE.search(flat, boundary["start_index"], boundary["end_index"]) for boundary in boundaries)
    return [piece for one in found if one for piece in _bounded(text, Span(start + one.start(), start + one.end()))]


def passages_in(sentences: Sequence[Sentence], hidden: Collection[Span] = ()) -> list[Sequence[Sentence]]:
    """Leaves out what is hidden, tables of contents, and every repeat of a running header or footer."""
    left_out, margins = set(hidden), set[str]()

    def is_searched(sentence: Sentence) -> bool:
        if sentence.block.role in (Role.MARGIN, Role.STAMP):
            letters = "".join(filter(str.isalpha, sentence.text))
            if not letters or letters in margins:
                return False
            margins.add(letters)
        return sentence.block.role != Role.CONTENTS and sentence.span not in left_out

    runs = (list(run) for is_in, run in groupby(sentences, is_searched) if is_in)
    stories = (list(story) for run in runs for _, story in groupby(run, lambda sentence: sentence.block.story))
    return [passage for story in stories for passage in _grouped(story)]


def _grouped(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    """Makes runs of about equal length, short enough to embed, that end with a paragraph where they can."""
    length = sentences[-1].end - sentences[0].start
    target = length / -(-length // MAX_PASSAGE)
    passages: list[list[Sentence]] = [[sentences[0]]]
    for sentence in sentences[1:]:
        reached = (sentence.start + sentence.end) / 2 - passages[-1][0].start
        may_end = length > MAX_PASSAGE and sentence.opens_block and not sentence.block.table
        if reached > (0.7 if may_end else 1.15) * target:
            passages.append([])
        passages[-1].append(sentence)
    return list(passages)


def _spans_of(text: str, block: Block) -> list[Span]:
    whole = Span(block.start, block.end)
    if block.kind == Kind.FIELDS:
        return [piece for span in _runs_of_lines(text, whole) for piece in _bounded(text, span)]
    if block.kind == Kind.ROW:
        return list(_bounded(text, whole))
    spans = split_prose(text, whole)
    if block.kind in (Kind.TURN, Kind.QUESTION) and len(spans) > 1 and spans[0].length <= len("A."):
        spans[:2] = [Span(spans[0].start, spans[1].end)]
    is_kept_whole = block.kind == Kind.HEADING or (block.kind == Kind.TURN and whole.length <= MAX_RECORD)
    return list(_bounded(text, Span(spans[0].start, spans[-1].end))) if spans and is_kept_whole else spans


def _runs_of_lines(text: str, within: Span) -> list[Span]:
    """A form's lines mean little apart."""
    runs: list[Span] = []
    for line in LINE.finditer(text, *within):
        joins = runs and line.end() - runs[-1].start <= MAX_RECORD
        runs.append(Span(runs.pop().start if joins else line.start(), line.end()))
    return runs


def _exchange(asked: list[Span], answered: list[Span]) -> list[Span]:
    """A question states nothing without its answer, nor "No" without its question. What does not fit is left out."""
    if not asked or not answered:
        return answered
    start = next((span.start for span in asked if answered[0].end - span.start <= MAX_SENTENCE), asked[-1].start)
    taken = max(1, sum(span.end - start <= LONG_SENTENCE for span in answered))
    return [Span(start, answered[taken - 1].end), *answered[taken:]]


def _as_one_word(mark: re.Match[str]) -> str:
    """No sentence ends inside a mark, but one may end with it."""
    last = mark[0][-2] if mark[0][-2] in ".!?" else "x"
    return "X" + "x" * (len(mark[0]) - 2) + last


def _bounded(text: str, sentence: Span) -> Iterator[Span]:
    """A long sentence is cut at a list's next line or a semicolon, and only an endless one elsewhere."""
    start = sentence.start
    while sentence.end - start > LONG_SENTENCE:
        window = (start + LONG_SENTENCE // 3, start + LONG_SENTENCE)
        breaks = list(_CLEAN_BREAK.finditer(text, *window))
        if not breaks and sentence.end - start <= MAX_SENTENCE:
            break
        breaks = breaks or list(_SPACE.finditer(text, *window))
        end, following = breaks[-1].span() if breaks else (window[1], window[1])
        yield Span(start, end)
        start = following
    yield Span(start, sentence.end)
