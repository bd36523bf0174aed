"""Splitting a source's text into sentences and passages, as offsets in code points."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sentencex

LONG_SENTENCE = 600
MAX_SENTENCE = 1200
MAX_RECORD = 400
MAX_PASSAGE = 1200
# Editors and mail programs wrap lines at widths in this range.
WRAP_WIDTHS = range(50, 121)

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_ITEM = re.compile(r"(?:#{1,6}|[-*+•·]|\(?\d{1,3}[.)]|\d{1,2}\.\d{1,2}|\([a-z]\))\s+")
_FIELD = re.compile(r"(?:[-*•] |\d{1,2}[.)] )?\**[^\W\d_][^:\n.,]{0,45}:\**(?:\s|$)|.{1,60}(?:\t| {3}| \| )|\|")
_SENTENCE_END = re.compile(r"[.!?。！？؟۔।][\"'”’)\]*_]*$")
_CLEAN_BREAK = re.compile(r"\n(?=[A-Z\d])|(?<=;) ")
_CYRILLIC = re.compile("[а-я]{3}")
_SPACE = re.compile(r"\s+")
_PARAGRAPH_START = re.compile(rf"\n[^\S\n]*\n\s*(?:{_ITEM.pattern})?\Z|\n\s*{_ITEM.pattern}\Z")
_DATE = r"(?:\d{1,2} [A-Z][a-z]{2,8} \d{4}|[A-Z][a-z]{2,8} \d{1,2}, \d{4}|\d{1,2}[./]\d{1,2}[./]\d{4}|\d{4}-\d\d-\d\d)"
# A register's line states a fact with no full stop: "Jo Lin, appointed 2 May 2016", "9 July 2024 Change of name".
_DATED_ENTRY = re.compile(rf"{_DATE}\W+[A-Z]\w* \w+ \w|[A-Z].*, (?!dated|updated|published)[a-z]+ed (?:on )?{_DATE}$")
_RULE = re.compile(r"[-=_*|:~+\s]+")


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    @property
    def length(self) -> int:
        return self.end - self.start


def split_sentences(text: str) -> list[Span]:
    """Sentences in order. A run of field or table lines is one, as its lines mean little apart."""
    sentences: list[Span] = []
    record_is_open = False
    for line in _unwrapped_lines(text):
        if is_record(line.of(text)):
            joins = record_is_open and _adjacent(text, sentences[-1], line)
            if joins and line.end - sentences[-1].start <= MAX_RECORD:
                sentences[-1] = Span(sentences[-1].start, line.end)
            else:
                sentences.append(line)
            record_is_open = True
        else:
            sentences.extend(piece for span in _sentences_of(text, line) for piece in _bounded(text, span))
            record_is_open = False
    return sentences


def group_passages(text: str, sentences: Sequence[Span]) -> list[Sequence[Span]]:
    """Runs of sentences of about equal length, short enough to embed, that end with a paragraph where they can."""
    if not sentences:
        return []
    length = sentences[-1].end - sentences[0].start
    target = length / -(-length // MAX_PASSAGE)
    passages: list[list[Span]] = [[sentences[0]]]
    for sentence in sentences[1:]:
        reached = (sentence.start + sentence.end) / 2 - passages[-1][0].start
        if reached > (0.7 * target if length > MAX_PASSAGE and starts_paragraph(text, sentence) else 1.15 * target):
            passages.append([])
        passages[-1].append(sentence)
    return list(passages)


def starts_paragraph(text: str, sentence: Span) -> bool:
    return bool(_PARAGRAPH_START.search(text, max(sentence.start - 20, 0), sentence.start))


def is_heading(sentence: str) -> bool:
    """A label, such as a title or a menu entry, that states nothing."""
    if is_record(sentence) or "\n" in sentence or len(sentence) > 110 or _DATED_ENTRY.match(sentence):
        return False
    return not _SENTENCE_END.search(sentence) or (sentence.isascii() and len(sentence.split()) <= 2)


def is_entry(sentence: str) -> bool:
    """One line of a ledger or a register, each of which may be about someone else."""
    return bool(_DATED_ENTRY.match(sentence)) or sum(": " in cell for cell in sentence.split(" | ")) > 2


def is_record(text: str) -> bool:
    """Field or table lines, judged by the first."""
    line = text.partition("\n")[0]
    if " | " in line and len(line) <= LONG_SENTENCE:  # a table's row, however wordy its cells
        return True
    is_prose = len(line) > 160 or (len(line) > 90 and _SENTENCE_END.search(line))
    return not is_prose and bool(_FIELD.match(line))


def _adjacent(text: str, first: Span, second: Span) -> bool:
    between = text[first.end : second.start]
    return not re.search(r"\n[^\S\n]*\n", between)


def _unwrapped_lines(text: str) -> Iterator[Span]:
    current: Span | None = None
    last_line = ""
    for match in _LINE.finditer(text):
        line, span = match.group(), Span(*match.span())
        if _RULE.fullmatch(line):
            continue
        if current and text.count("\n", current.end, span.start) == 1 and _continues(last_line, line):
            current = Span(current.start, span.end)
        else:
            if current:
                yield current
            current = span
        last_line = line
    if current:
        yield current


def _continues(line: str, following: str) -> bool:
    if line.startswith("#") or _ITEM.match(following) or all(map(_DATED_ENTRY.match, (line, following))):
        return False
    if following[0].islower() and not _FIELD.match(following):
        return True
    was_wrapped = len(line) + len(following.split(maxsplit=1)[0]) >= WRAP_WIDTHS.start and len(line) < WRAP_WIDTHS.stop
    return was_wrapped and not is_record(following) and not line.isupper()


def _sentences_of(text: str, line: Span) -> Iterator[Span]:
    marker = _ITEM.match(text, line.start, line.end)
    start = marker.end() if marker else line.start
    flat = text[start : line.end].replace("\n", " ")
    for boundary in sentencex.get_sentence_boundaries("ru" if _CYRILLIC.search(flat) else "en", flat):
        if match := _LINE.search(flat, boundary["start_index"], boundary["end_index"]):
            yield Span(start + match.start(), start + match.end())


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
