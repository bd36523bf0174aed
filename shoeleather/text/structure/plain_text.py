"""Finds the blocks of text that has no markup. Only here is structure guessed from the look of lines."""

import re
from collections.abc import Iterator
from dataclasses import replace

from shoeleather.text.blocks import CELL_SEPARATOR, Block, Kind
from shoeleather.text.lexicon import FUNCTION_WORDS
from shoeleather.text.sentences import LINE, LIST_MARK, LONG_SENTENCE, Span

# Editors and mail programs wrap lines at widths in this range.
WRAP_WIDTHS = range(50, 121)
LONGEST_HEADING = 110

_FIELD = re.compile(r"(?:[-*•] |\d{1,2}[.)] )?\**[^\W\d_][^:\n.,]{0,45}:\**(?:\s|$)|.{1,60}(?:\t| {3}| \| )|\|")
_SENTENCE_END = re.compile(r"[.!?。！？؟۔।][\"'”’)\]*_]*$")
_DATE = r"(?:\d{1,2} [A-Z][a-z]{2,8} \d{4}|[A-Z][a-z]{2,8} \d{1,2}, \d{4}|\d{1,2}[./]\d{1,2}[./]\d{4}|\d{4}-\d\d-\d\d)"
# A register's line states a fact with no full stop: "Jo Lin, appointed 2 May 2016", "9 July 2024 Change of name".
_DATED_ENTRY = re.compile(rf"{_DATE}\W+[A-Z]\w* \w+ \w|[A-Z].*, (?!dated|updated|published)[a-z]+ed (?:on )?{_DATE}$")
_RULE = re.compile(r"[-=_*|:~+\s]+")
_MARKDOWN_HEADING = re.compile(r"(#{1,6})\s")
_UNDERLINE = re.compile(r"[ \t]*\n[ \t]*(={3,}|-{3,}|~{3,})[ \t]*\n")
_CLAUSE = re.compile(
    r"(?P<word>(?i:article|section|part|chapter) )?(?P<number>\d{1,2}(?:\.\d{1,2})*|[IVX]{1,5})"
    r"(?(word)\b|(?:\.|(?<=\.\d)|(?<=\.\d\d))\s+(?=[A-Z]))"
)
# A pronoun, an auxiliary or an amount makes a statement of a line.
_STATES = re.compile(r"\b(?:I(?= [a-z])|[Ww]e|[Hh]e|[Ss]he|[Tt]hey|is|are|was|were|ha[sd]|have|will|did|not)\b|[$£€]\d")
_CLAUSE_LEVEL = 3  # under a title and a subtitle
_MOST_TOPIC_WORDS = 4


def plain_blocks(text: str) -> list[Block]:
    """Finds a text's blocks. Laid end to end, they give the text again, from the first one's `start`."""
    spans: list[tuple[Span, Kind]] = []
    for line in _unwrapped_lines(text):
        kind = kind_of_line(line.of(text))
        if (
            kind == Kind.FIELDS
            and spans
            and spans[-1][1] == kind
            and text.count("\n", spans[-1][0].end, line.start) < 2
        ):
            line = Span(spans.pop()[0].start, line.end)
        spans.append((line, kind))
    ends = [*(span.start for span, _ in spans[1:]), len(text)]
    blocks = [
        Block(kind, span.of(text), after=text[span.end : end], start=span.start)
        for (span, kind), end in zip(spans, ends, strict=False)
    ]
    return [_in_context(block, blocks[at + 1 : at + 2], is_first=not at) for at, block in enumerate(blocks)]


def _in_context(block: Block, following: list[Block], is_first: bool) -> Block:
    """A short line with no full stop is a heading only if it is marked as one, or looks like one and has text."""
    text = block.text
    if hashes := _MARKDOWN_HEADING.match(text):
        return replace(block, level=len(hashes[1]))
    if len(text) > LONGEST_HEADING or "\n" in text or block.kind == Kind.ROW:
        return block
    underline = _UNDERLINE.match(block.after)
    if underline and following and block.kind == Kind.HEADING:
        return replace(block, level=1 if underline[1][0] == "=" else 2)
    clause = _CLAUSE.match(text)
    if (
        clause
        and following
        and _is_title(text[clause.end() :])
        and (clause["word"] or not _is_short_item(following[0]))
    ):
        return replace(block, kind=Kind.HEADING, level=_CLAUSE_LEVEL + clause["number"].count("."))
    if block.kind != Kind.HEADING:
        return block
    is_mark = bool(LIST_MARK.match(text))
    if following and not (is_mark and _is_short_item(following[0])):
        is_headline = is_first and following[0].kind != Kind.HEADING
        is_topic = len(text.split()) <= _MOST_TOPIC_WORDS and not _STATES.search(text)
        if text.endswith(":") or _is_title(text) or (not text[0].islower() and (is_topic or is_headline)):
            return block
    return replace(block, kind=Kind.ITEM if is_mark else Kind.PARAGRAPH)


def _is_title(text: str) -> bool:
    words = re.findall(r"[^\W\d_][\w'’]*", text)
    return all(not word.islower() or word in FUNCTION_WORDS for word in words) and not _STATES.search(text)


def _is_short_item(block: Block) -> bool:
    """Numbered lines in a row are a list, unless the next is a subclause."""
    return len(block.text) <= LONGEST_HEADING and bool(re.match(r"\d{1,3}[.)]\s", block.text))


def kind_of_line(line: str) -> Kind:
    """Judges a line, with those that it wraps onto, by its words alone. It is for formats that say no more."""
    if _MARKDOWN_HEADING.match(line):
        return Kind.HEADING
    is_wrapped_prose = line.count("\n") > 2 and CELL_SEPARATOR not in line and _SENTENCE_END.search(line)
    if looks_like_record(line) and not is_wrapped_prose:
        return Kind.ROW if CELL_SEPARATOR in line else Kind.FIELDS
    if _DATED_ENTRY.match(line) and not _SENTENCE_END.search(line):
        return Kind.ITEM
    mark = LIST_MARK.match(line)
    is_label = "\n" not in line and len(line) <= LONGEST_HEADING and not _SENTENCE_END.search(line)
    if is_label and not (mark and mark[0][0] in "-*+•·"):
        return Kind.HEADING
    return Kind.ITEM if mark else Kind.PARAGRAPH


def looks_like_record(text: str) -> bool:
    """Says whether these are field or table lines, judged by the first."""
    line = text.partition("\n")[0]
    if CELL_SEPARATOR in line and len(line) <= LONG_SENTENCE:  # a table's row, however wordy its cells
        return True
    is_prose = len(line) > 160 or (len(line) > 90 and _SENTENCE_END.search(line))
    return not is_prose and bool(_FIELD.match(line))


def _unwrapped_lines(text: str) -> Iterator[Span]:
    current: Span | None = None
    last_line = ""
    for match in LINE.finditer(text):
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
    if line.startswith("#") or LIST_MARK.match(following) or all(map(_DATED_ENTRY.match, (line, following))):
        return False
    was_wrapped = len(line) + len(following.split(maxsplit=1)[0]) >= WRAP_WIDTHS.start and len(line) < WRAP_WIDTHS.stop
    # Wrapping may leave "added: " at the start of a line, where it looks like a field.
    if following[0].islower() and (not _FIELD.match(following) or (was_wrapped and not looks_like_record(line))):
        return True
    return was_wrapped and not looks_like_record(following) and not line.isupper()
