"""Splits a digest or an archive page into its stories, by the headline and dateline that each begins with."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from shoeleather.text.blocks import Block, Kind, Role, Story, cut
from shoeleather.text.dates import Order, day_of, find_day, order_of
from shoeleather.text.lexicon import FUNCTION_WORDS, PARTICLES, PRESS_JOBS, WEEKDAYS, any_of
from shoeleather.text.sentences import LINE, LIST_MARK

_CLOSED = re.compile(r"[.!?:][\"'”’)\]]*$")
_CLOCK = re.compile(
    rf"\b(?i:{any_of(WEEKDAYS)}|(?:published|posted|updated)(?: on)?:?|date:)(?!\w)|\(.*\)"
    r"|(?:at )?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp]\.?[Mm]\.?)?(?: [A-Z]{1,3}T\b)?"
)
_SEPARATORS = ",;|·•–—-/"
_COPYRIGHT = re.compile(
    r"\W{0,2}(?:(?:All material )?Copyright\b|©|[cC][.)] ).{0,80}(?:(?:19|20)\d\d|[Rr]ights)|Copyright: "
)
_BYLINE = re.compile(r"(?:By|BY|(?:[A-Z]\w+ed )?by) [A-Z][\w.'’-]* [A-Z]|Of [A-Z]{3}")
_JOB = re.compile(rf"\b{any_of(PRESS_JOBS)}(?: reports?| of .*)?$", re.IGNORECASE)
_EXPORT_FIELD = re.compile(
    r"[\d,]+ words$|\d+ of \d+ DOCUMENTS?$|Document \w{15,}$|End of Document$|Body$|\d\d?:\d\d(?: [A-Z]+)*$"
    r"|(?i:byline|section|length|dateline|load-date|language|publication-type|source|author):"
)
_NEXIS_FIELD = re.compile("(?:BYLINE|SECTION|LENGTH):")
_LONGEST_LABEL = 160
_LONGEST_HEADLINE = 260
_LONGEST_NAME = 50
_FULL_LINE = 68
_WIDEST_WRAP = 80
_MOST_ABOVE = 6
_MOST_BELOW = 12
_FEWEST_STORIES = 3
_LONGEST_STORY = 15_000
_KEY_LENGTH = 30


class _Is(Enum):
    DATELINE = auto()
    BYLINE = auto()
    COPYRIGHT = auto()
    FIELD = auto()  # of a news database's export
    LABEL = auto()  # a headline, a section, a publisher or an edition
    PROSE = auto()
    OTHER = auto()


_CREDITS = (_Is.BYLINE, _Is.COPYRIGHT, _Is.FIELD)


class _Unit(NamedTuple):
    block: Block
    sort: _Is

    @property
    def text(self) -> str:
        return " ".join(self.block.text.lstrip("#").split())

    @property
    def ends_group(self) -> bool:
        return self.block.after.count("\n") > 1


@dataclass
class _Head:
    """The lines around a dateline, by their indexes."""

    start: int
    dateline: int
    end: int
    has_body: bool
    is_credited: bool
    """It has a byline or a copyright line, as a report's chapter or a diary's entry has not."""
    headline: int | None = None


def with_stories(blocks: list[Block]) -> list[Block]:
    """Leaves any other document as it is. In a message, one forwarded article is a story too."""
    units = [unit for block in blocks for unit in _units(block)]
    for at, (above, unit) in enumerate(pairwise(units), 1):
        if above.sort == unit.sort == _Is.DATELINE and len((_beside_date(unit.text) or "").split()) > 4:
            units[at] = unit._replace(sort=_Is.LABEL)  # a headline that repeats the date
    heads = _heads(units)
    if not heads:
        return blocks
    told = [head for head in heads if head.has_body]
    credited = [head for head in told if head.is_credited]
    first = (credited if len(credited) > len(told) / 2 else told)[0].start if told else 0
    listed = {_key(unit.text) for unit in units[:first] if unit.sort in (_Is.LABEL, _Is.PROSE)}
    repeats = Counter(units[at].text for head in told for at in range(head.start, head.end))
    for head in heads:
        head.headline = _headline(units, head, repeats, listed)
        if head.headline and head.headline > head.dateline:
            head.start = _start_over_date(units, head)
    contents = _contents(units, heads, first)
    heads = [head for head in heads if head.headline is not None and head.dateline not in contents]
    heads = [head for head in heads if not any("/s/" in unit.text for unit in units[head.start : head.end])]
    if sum(head.is_credited for head in heads) > len(heads) / 2:
        heads = [head for head in heads if head.has_body]
    if not _is_digest(units, heads):
        heads = [head for head in heads if head.is_credited and head.has_body and units[head.start].block.speaker]
    if not heads:
        return blocks
    order = order_of(unit.text for unit in units if unit.sort == _Is.DATELINE)
    split = [unit.block for unit in units]
    for at in contents:
        split[at] = replace(_unvoiced(split[at]), role=Role.CONTENTS)
    for head, end in zip(heads, _ends(units, heads), strict=True):
        split[head.start : end] = _story_blocks(units, head, end, order)
    return split


def _units(block: Block) -> list[_Unit]:
    """Plain text runs a dateline or a byline together with the lines around it, so they are cut apart."""
    if block.role != Role.BODY or block.table or block.kind in (Kind.NOTE, Kind.TURN, Kind.QUESTION):
        return [_Unit(block, _Is.OTHER)]
    lines = list(LINE.finditer(block.text))
    sorts = [_sort_of_line(line[0]) for line in lines]
    for at, line in enumerate(lines):
        follows_open_line = at and not sorts[at - 1] and lines[at - 1][0].rpartition(" ")[2] in FUNCTION_WORDS
        is_continued = at + 1 < len(lines) and lines[at + 1][0][0].islower() and sorts[at] != _Is.COPYRIGHT
        is_full = at + 1 < len(lines) and len(line[0]) > _FULL_LINE and not _sort_of_line(lines[at + 1][0])
        if follows_open_line or is_continued or (is_full and sorts[at] in (_Is.BYLINE, _Is.DATELINE)):
            sorts[at] = None
    starts = [at for at in range(len(lines)) if not at or sorts[at] or sorts[at - 1]]
    pieces = cut(block, [lines[at].start() for at in starts[1:]])
    return [_Unit(piece, sorts[at] or _sort_of_text(piece)) for piece, at in zip(pieces, starts or [0], strict=True)]


def _sort_of_line(line: str) -> _Is | None:
    if len(line) > _LONGEST_LABEL:
        return None
    if _COPYRIGHT.match(line):
        return _Is.COPYRIGHT
    if _EXPORT_FIELD.match(line):
        return _Is.FIELD
    if _beside_date(line) is not None:
        return _Is.DATELINE
    is_byline = _BYLINE.match(line) or (len(line) <= _LONGEST_NAME and _JOB.search(line))
    return _Is.BYLINE if is_byline and _is_name(line[3:], but_for=2) else None


def _sort_of_text(block: Block) -> _Is:
    if len(block.text) > _LONGEST_HEADLINE:
        return _Is.PROSE
    is_sentence = _CLOSED.search(block.text) and len(block.text.split()) > 4 and not block.text.endswith("?")
    return _Is.PROSE if is_sentence and block.kind != Kind.HEADING else _Is.LABEL


def _beside_date(line: str) -> str | None:
    """Gives what a dateline has besides its date and time, or `None` if the line is no dateline."""
    if not (day := find_day(line)):
        return None
    before, after = (_CLOCK.sub("", side).strip(" #*_") for side in (line[: day.start()], line[day.end() :]))
    is_set_apart = (not before or before[-1] in _SEPARATORS) and (not after or after[0] in _SEPARATORS + ":")
    rest = ", ".join(filter(None, (side.strip(_SEPARATORS + ": ") for side in (before, after))))
    return rest if is_set_apart and _is_name(rest, but_for=int(after[:1] == ";")) and not line.endswith(",") else None


def _is_name(text: str, but_for: int = 0) -> bool:
    lower = [word for word in text.split() if word.islower() and word.rstrip(".,").isalpha()]
    return sum(word not in FUNCTION_WORDS and word not in PARTICLES for word in lower) <= but_for and len(lower) <= 4


def _heads(units: Sequence[_Unit]) -> list[_Head]:
    heads: list[_Head] = []
    is_date_first = False
    for at, unit in enumerate(units):
        free = heads[-1].end if heads else 0
        if unit.sort != _Is.DATELINE or at < free:
            continue
        end = _end_of_head(units, at)
        has_body = _is_body(units, end)
        is_credited = any(below.sort in _CREDITS for below in units[at:end])
        if is_credited and not any(below.sort == _Is.DATELINE for below in units[end : end + _MOST_ABOVE]):
            has_body = any(below.sort == _Is.PROSE for below in units[end : end + _MOST_BELOW])
        start = _start_of_head(units, at, free, is_credited)
        is_credited = is_credited or any(above.sort in _CREDITS for above in units[start:at])
        # A list of dates and headlines with no text between shows only at its top which comes first.
        is_date_first = is_date_first or (not heads and (start == at or bool(units[at - 1].block.level)))
        if is_date_first and not is_credited and end == at + 1 and _is_headline_under_date(units, end):
            start, end = at, end + 1
        heads.append(_Head(start, at, end, has_body, is_credited))
    return heads


def _is_headline_under_date(units: Sequence[_Unit], at: int) -> bool:
    if _is_body(units, at):  # it may be a headline with a full stop
        return _is_body(units, at + 1) and _may_be_headline(units[at])
    return at < len(units) and units[at].sort == _Is.LABEL


def _is_body(units: Sequence[_Unit], at: int) -> bool:
    """Some agencies end a headline with a full stop, but then its byline or dateline is on the next line."""
    if at >= len(units) or units[at].sort != _Is.PROSE:
        return False
    is_over_credit = at + 1 < len(units) and units[at + 1].sort in (_Is.DATELINE, _Is.BYLINE)
    return not (is_over_credit and not units[at].ends_group and _may_be_headline(units[at]))


def _may_be_headline(unit: _Unit) -> bool:
    return len(unit.text) <= _LONGEST_HEADLINE and not re.search(r"[a-z]{3}[.!?] [A-Z]", unit.text)


def _end_of_head(units: Sequence[_Unit], dateline: int) -> int:
    """A head goes on to its last credit or, having none, over a headline and a publisher."""
    labels = dateline + 1
    while labels < min(len(units), dateline + _MOST_BELOW) and units[labels].sort in (_Is.LABEL, *_CREDITS):
        labels += 1
    credits = [at for at in range(dateline, labels) if units[at].sort in _CREDITS]
    if _is_body(units, labels) and (not credits or labels - credits[-1] <= 3):
        return labels
    # What stands over the next dateline is the next story's.
    return max((at for at in credits if units[at].sort == _Is.COPYRIGHT), default=dateline) + 1


def _start_of_head(units: Sequence[_Unit], dateline: int, free: int, is_credited: bool) -> int:
    """A head begins with the group of lines that holds the nearest thing above it that may be a headline."""
    start, has_headline = dateline, False
    while start > max(free, dateline - _MOST_ABOVE):
        above = units[start - 1]
        is_alone = is_credited and not has_headline and _may_be_headline(above)
        is_part = above.sort in (_Is.LABEL, _Is.BYLINE, _Is.FIELD) or (above.sort == _Is.PROSE and is_alone)
        if not is_part or (has_headline and above.ends_group) or _closes_story(above):
            break
        start -= 1
        has_headline = has_headline or (above.sort not in _CREDITS and not _is_writer(units, start))
    return start


def _closes_story(unit: _Unit) -> bool:
    return unit.sort == _Is.FIELD and unit.text.lower().startswith(("document ", "end of", "load-date", "language"))


def _is_writer(units: Sequence[_Unit], at: int) -> bool:
    """Says whether it is a byline with no "By": a name over "Staff Writer"."""
    text = units[at].text
    is_over_job = at + 1 < len(units) and bool(_JOB.search(units[at + 1].text))
    return (
        is_over_job
        and (len(text.split()) <= 4 or "; " in text)
        and _is_name(text)
        and units[at - 1].sort != _Is.COPYRIGHT
    )


def _headline(units: Sequence[_Unit], head: _Head, repeats: Counter[str], listed: set[str]) -> int | None:
    """The headline may be `listed` at the top. Sections and publishers recur, and are short."""

    def merit(at: int) -> int:
        unit = units[at]
        points = min(sum(len(word) > 1 for word in unit.text.split()), 8)
        if _key(unit.text) in listed:
            points += 8
        if at < head.dateline and head.is_credited:
            points += 3
        if at > head.dateline and at + 1 < head.end and _NEXIS_FIELD.match(units[at + 1].text):
            points += 12
        if unit.sort == _Is.PROSE or "; " in unit.text[:_KEY_LENGTH]:
            points -= 4
        return points - 6 if repeats[unit.text] > 2 else points

    candidates = [
        at
        for at in range(head.start, head.end)
        if units[at].sort in (_Is.LABEL, _Is.PROSE) and not _is_writer(units, at) and _key(units[at].text)
    ]
    return max(candidates, key=merit, default=None)


def _start_over_date(units: Sequence[_Unit], head: _Head) -> int:
    """Where the headline is under the date, only an export puts more of the head above it."""
    above = units[head.start : head.dateline]
    is_export = head.is_credited and all(unit.sort != _Is.PROSE and not unit.block.level for unit in above)
    if not is_export:
        return head.dateline
    is_counted = head.start and units[head.start - 1].text.endswith(("DOCUMENT", "DOCUMENTS"))
    return head.start - 1 if is_counted else head.start


def _key(title: str) -> str:
    return "".join(filter(str.isalpha, title.lower()))[:_KEY_LENGTH]


def _contents(units: Sequence[_Unit], heads: Sequence[_Head], first: int) -> range:
    """Finds the list above the `first` story, which repeats the headlines, often each with its dateline."""
    latest = {_key(units[head.headline].text): head.start for head in heads if head.headline is not None}
    short = (at for at in range(first) if units[at].sort != _Is.OTHER and len(units[at].text) <= _LONGEST_HEADLINE)
    listed = [at for at in short if latest.get(_key(units[at].text), -1) >= first]
    if len(listed) < 2:
        return range(0)
    dated = [head for head in heads if head.dateline < first and not head.has_body]
    return range(min([listed[0], *(h.start for h in dated[:1])]), max([listed[-1], *(h.dateline for h in dated)]) + 1)


def _is_digest(units: Sequence[_Unit], heads: Sequence[_Head]) -> bool:
    """Most of the text lies in stories with headlines of their own, and no one of them is most of it."""
    told = [head for head in heads if head.has_body]
    headlines = (units[head.headline].text for head in heads if head.headline is not None)
    titles = {title for title in headlines if not title.endswith(":")}  # "Al says:" heads a reader's comment
    # Teasers under an article have bylines too, but no copyright lines.
    exported = [h for h in told if any(u.sort in (_Is.COPYRIGHT, _Is.FIELD) for u in units[h.start : h.end])]
    if len(exported) >= 2 and len(titles) >= 2:
        return True
    if sum(len(title.split()) > 2 for title in titles) < max(_FEWEST_STORIES, len(heads) / 2):
        return False
    bounds = [0, *(head.start for head in heads), len(units)]
    lengths = [sum(len(unit.block.text) for unit in units[start:end]) for start, end in pairwise(bounds)]
    # The dated signatures of a long report cut it into parts far longer than any news.
    return max(lengths) <= sum(lengths) / 2 and sum(n for n in lengths if n > _LONGEST_STORY) <= sum(lengths) / 3


def _ends(units: Sequence[_Unit], heads: Sequence[_Head]) -> Iterator[int]:
    """A story ends at the next, at another message, or at a heading of the page such as the month's."""
    for head, limit in zip(heads, [*(head.start for head in heads[1:]), len(units)], strict=True):
        headline = units[head.headline or head.start].block
        for at in range(head.end, limit):
            block = units[at].block
            is_above = block.kind == Kind.HEADING and 0 < block.level <= (headline.level or block.level)
            is_other = block.role in (Role.ENVELOPE, Role.SIGNATURE) or block.speaker != headline.speaker
            if is_above or (is_other and block.role != Role.MARGIN) or not head.has_body:
                yield at
                break
        else:
            yield limit


def _story_blocks(units: Sequence[_Unit], head: _Head, end: int, order: Order) -> Iterator[Block]:
    dateline = units[head.dateline]
    day = day_of(dateline.text, order, dateline.block.date)
    story = Story(_title(units[head.headline or head.start].block.text), day, _publisher(units, head))
    for at in range(head.start, end):
        block = replace(_unvoiced(units[at].block), story=story)
        if at == head.headline:
            yield replace(block, kind=Kind.HEADING, level=block.level or 1) if head.has_body else block
        elif units[at].sort == _Is.COPYRIGHT:
            yield replace(block, kind=Kind.PARAGRAPH, role=Role.DISCLAIMER)
        elif units[at].sort == _Is.FIELD or (at < head.end and _is_paperwork(units[at])):
            yield replace(block, kind=Kind.PARAGRAPH, role=Role.ENVELOPE)
        else:
            yield block


def _is_paperwork(unit: _Unit) -> bool:
    """A head may also hold a standfirst, which says something."""
    return unit.sort in (_Is.DATELINE, _Is.BYLINE) or len(unit.text.split()) <= 3 or _is_name(unit.text)


def _unvoiced(block: Block) -> Block:
    """A story is not the words of whoever sent it on."""
    return replace(block, speaker="", date="", place="" if block.speaker else block.place)


def _title(headline: str) -> str:
    """A long headline runs together with a writer's name on the line below."""
    first, *rest = (line.strip() for line in headline.split("\n"))
    stands_out = len(first) > _WIDEST_WRAP or not _is_name(first)
    if rest and len(rest[-1].split()) in (2, 3) and _is_name(rest[-1]) and (rest[-1].isupper() or stands_out):
        rest.pop()
    title = " ".join(" ".join([first, *rest]).split())
    return title[mark.end() :] if (mark := LIST_MARK.match(title)) else title


def _publisher(units: Sequence[_Unit], head: _Head) -> str:
    """It shares the dateline, or else is the nearest name."""
    if (beside := _beside_date(units[head.dateline].text)) and not _BYLINE.match(beside):
        return beside
    step = -1 if (head.headline or 0) > head.dateline else 1
    for at in (head.dateline + step, head.dateline - step, head.dateline + 2):
        if head.start <= at < head.end and at != head.headline and units[at].sort == _Is.LABEL:
            name = units[at].block.text.partition("\n")[0].strip()
            if len(name) <= _LONGEST_NAME and not units[at].block.level and not _is_writer(units, at):
                return name
    return ""
