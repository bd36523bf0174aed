"""Splits a message's body among those who wrote it: the sender, and those whom the sender quotes or forwards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import NamedTuple

from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.dates import WRITTEN_DAY, Order, day_of, find_day, order_of
from shoeleather.text.lexicon import (
    BEFORE_A_DATE,
    FORWARD_MARKS,
    FUNCTION_WORDS,
    HEADER_FIELDS,
    LEGAL_FORMS,
    PARTICLES,
    SIGN_OFFS,
    WROTE,
    any_of,
)
from shoeleather.text.structure.plain_text import plain_blocks

UNKNOWN_WRITER = "an earlier message"

# ">5%" is a comparison.
_QUOTE_MARKS = re.compile(r"[ \t]*>(?![=]|\d[\d.,]*%)(?:[ \t]{0,4}>)* ?")
_CLOSED = re.compile(r"[.!?:][\"'”’)]*$")
_SIGN_OFF = re.compile(rf"{any_of(SIGN_OFFS)}[,.!]?", re.IGNORECASE)
_DEVICE = re.compile(r"(?:Sent from my|Get Outlook for) [^.]{2,40}(?:\(\S+\))?\.?")
_FULL_LINE = 68
_LONGEST_OVERFLOW = 30
_MOST_SIGNATURE_LINES = 12
_LONGEST_SIGNATURE_LINE = 80

_FIELD = re.compile(rf"\s*\**({any_of(HEADER_FIELDS)})\**\s?[:：]\**(?!//)(.*)", re.IGNORECASE)
_ANY_FIELD = re.compile(r"\s*[^\W\d]{1,15}(?: [^\W\d]{1,15})? ?[:：](?!//)(.*)")
_GLUED_MARK = re.compile(r"(?<=[^\s>-])(?=-{5,} ?(?:Forwarded by|Original Message))")
_ONE_LINE_HEADER = re.compile(r"^([> ]*+)-{3,} [^-\n]{5,40} -{3,} ?\w{2,10} ?:.*@.*", re.MULTILINE)
_GLUED_FIELD = re.compile(rf"(?<![A-Z])(?={any_of(label.capitalize() for label in HEADER_FIELDS)}\s?: )")
_MARK = re.compile(rf"[-_=* ]*{any_of(FORWARD_MARKS)}(?: ?:|[-_=* ]*)", re.IGNORECASE)
_FORWARDED = re.compile(r"-{2,} ?(?:Forwarded (?:by|message from)|Message from) (.*)", re.IGNORECASE)
_WROTE = re.compile(rf"(?<![a-z]){any_of(WROTE)}(?!\w)", re.IGNORECASE)
_OPENS_WITH_DATE = re.compile(rf"[- ]*(?:{any_of(BEFORE_A_DATE)} |\w{{2,3}}, |(?=\d)).{{0,25}}\d", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_TIME = r"\d\d?[:.h]\d\d(?::\d\d)?(?: ?[AaPp]\.?[Mm]\b\.?| Uhr)?(?:,? \(?(?:[+-]\d\d:?\d\d|GMT|UTC|[A-Z]{1,3}T)\b\)?)*"
_UP_TO_THE_NAME = re.compile(rf".*?(?:(?:{_TIME})(?:[+-][\d:]+)?(?: \d{{4}})?|\d{{4}}|\d/\d\d)\b(?!.*\d[:/]\d\d)")
_ONLY_A_TIME = re.compile(rf"[\s,]*(?:{_TIME}|[AP]M)?\s*")
_LOTUS_ASIDE = re.compile(r"\s*(?:Please respond to|Sent by:)")
_SECOND_COLUMN = re.compile(r"(\s{4}.*\s\s)To:\s\s")
_LONGEST_ATTRIBUTION = 300
_LONGEST_NAME = 80
_MOST_RECIPIENT_LINES = 1000
_MOST_BLANK_LINES = 3
_MOST_FIELDS = 8
_FULL_SUBJECT_LINE = 65


class Voice(NamedTuple):
    speaker: str = UNKNOWN_WRITER
    date: str = ""
    place: str = ""
    """The date as written, where it can be read in two ways."""


class _Line(NamedTuple):
    depth: int
    text: str


class _Envelope(NamedTuple):
    """A range of lines, with the writer and the date that they give, as written."""

    start: int
    end: int
    writer: str = ""
    when: str = ""
    is_header: bool = False
    """A header is quoted as deeply as its message, while "X wrote:" may stand outside the quotation."""


def thread_blocks(body: str, sender: Voice) -> list[Block]:
    """Takes the quote marks out of the text, and gives each block its writer and date."""
    lines = _unquoted(_with_fields_apart(body).split("\n"))
    runs = [(depth, [line.text for line in run]) for depth, run in groupby(lines, key=lambda line: line.depth)]
    next_depths = [*(depth for depth, _ in runs[1:]), 0]
    envelopes = [_envelopes_of(run, deeper > depth) for (depth, run), deeper in zip(runs, next_depths, strict=False)]
    order = order_of(
        line
        for (_, run), found in zip(runs, envelopes, strict=True)
        for one in found
        for line in run[one.start : one.end]
    )
    voices = {0: sender}
    blocks: list[Block] = []
    last_runs = {depth: run for depth, run in runs if "".join(run).strip()}
    for (depth, run), found, next_depth in zip(runs, envelopes, next_depths, strict=False):
        at = 0
        for envelope in found:
            blocks += _written(run[at : envelope.start], voices.get(depth, Voice()))
            at = envelope.end
            is_outside = envelope is found[-1] and next_depth > depth and not "".join(run[at:]).strip()
            # Under a header, a quotation is its writer's own message only if no reply to it follows.
            level = depth + 1 if is_outside and (not envelope.is_header or run is last_runs[depth]) else depth
            voices = {above: voice for above, voice in voices.items() if above < level}
            voices[level] = _voice(envelope, order, sender.date)
            text = "\n".join(filter(None, (" ".join(line.split()) for line in run[envelope.start : at])))
            blocks.append(_voiced(Block(Kind.FIELDS, text, role=Role.ENVELOPE), voices[level]))
        blocks += _written(run[at:], voices.get(depth, Voice()))
    return blocks


def display_name(sender: str) -> str:
    """Turns `"Falk, Una" <una@bank.example>` and `Una Falk/LON/Bank@Bank` into a name, or else an address."""
    sender = " ".join(sender[:_LONGEST_ATTRIBUTION].split())
    name = re.split(r"[<\[]", sender)[0].strip(" \"'*,:-«»„“”")
    address = _ADDRESS.search(sender)
    if _ADDRESS.match(name) or not name:
        comment = re.search(r"@\S+ \(([^()@]+)\)$", sender)
        return comment[1] if comment else address[0] if address else ""
    name = re.split(r"/|@| \(", _ADDRESS.sub("", name))[0].strip(" \"'*,(")
    family, _, given = name.partition(", ")
    is_suffix = given.lower().replace(".", "") in {*LEGAL_FORMS, "inc", "ltd", "jr", "sr", "esq", "md", "phd"}
    if given and "," not in given and " " not in family and not is_suffix:
        return f"{given} {family}"
    return name if len(name) <= _LONGEST_NAME else ""


def _voice(envelope: _Envelope, order: Order, quoted_on: str) -> Voice:
    day, written = day_of(envelope.when, order, quoted_on), find_day(envelope.when)
    return Voice(envelope.writer or UNKNOWN_WRITER, day, f"dated {written[0]}" if written and not day else "")


def _voiced(block: Block, voice: Voice) -> Block:
    return replace(block, speaker=voice.speaker, date=voice.date, place=voice.place)


def _unquoted(raw: Sequence[str]) -> list[_Line]:
    lines = []
    for text in raw:
        marks = _QUOTE_MARKS.match(text)
        lines.append(_Line(marks[0].count(">"), text[marks.end() :]) if marks else _Line(0, text))
    for at in range(1, len(lines)):
        before, line = lines[at - 1], lines[at]
        after = lines[at + 1] if at + 1 < len(lines) else _Line(0, "")
        if (not line.depth and not line.text.strip()) or (
            line.depth < before.depth and _is_overflow(raw[at - 1], before, line.text.strip(), after)
        ):
            lines[at] = line._replace(depth=before.depth)
        elif raw[at].startswith(">From ") and not before.depth and not after.depth and before.text[-1:] != ":":
            lines[at] = line._replace(depth=0)  # a mailbox's escape
    return lines


def _is_overflow(marked: str, before: _Line, text: str, after: _Line) -> bool:
    """Wrapping a quoted line again leaves its last words on a line with fewer marks, where they look like a reply."""
    if not text or len(marked) + len(text.split()[0]) < _FULL_LINE or len(marked) > 2 * _FULL_LINE:
        return False
    is_open = not _CLOSED.search(before.text.rstrip())
    if after.depth != before.depth:
        return is_open and text[0].islower() and len(text) <= _LONGEST_OVERFLOW
    is_short = len(text) <= _LONGEST_OVERFLOW or " " not in text
    return is_short and (is_open or after.text.lstrip()[:1].islower())


def _written(lines: Sequence[str], voice: Voice) -> Iterator[Block]:
    lines = [line.rstrip() for line in lines]
    at = 0
    for start, end in [*_signatures([line.strip() for line in lines], voice.speaker), (len(lines), len(lines))]:
        for block in plain_blocks("\n".join(lines[at:start]).strip() + "\n\n"):
            # People leave out full stops in mail, so a short line is no heading.
            yield _voiced(replace(block, kind=Kind.PARAGRAPH, level=0) if block.kind == Kind.HEADING else block, voice)
        if signature := "\n".join(line.strip() for line in lines[start:end] if line):
            yield _voiced(Block(Kind.FIELDS, signature, role=Role.SIGNATURE), voice)
        at = end


def _signatures(lines: Sequence[str], writer: str) -> Iterator[tuple[int, int]]:
    """A signature opens with "--", a sign-off or the writer's name, and goes on while its lines say nothing."""
    names = set(re.findall(r"\w+", writer.lower())) if writer != UNKNOWN_WRITER else set()

    def is_name(line: str) -> bool:
        words = re.findall(r"\w+", line.lower()) if len(line) <= _LONGEST_SIGNATURE_LINE else []
        spelled = {word for word in words if len(word) > 1}
        return bool(spelled) and spelled <= names and not line.endswith((",", ":"))

    end = next((at + 1 for at, line in enumerate(lines) if line), 0)  # the first line is a greeting or the message
    for start, line in enumerate(lines):
        if _DEVICE.fullmatch(line) and start >= end:
            yield start, (end := start + 1)
        if start < end or not (line == "--" or _SIGN_OFF.fullmatch(line) or (len(line) > 2 and is_name(line))):
            continue
        end = start + 1
        for at in range(end, min(len(lines), start + _MOST_SIGNATURE_LINES)):
            if not lines[at]:
                continue
            if not (is_name(lines[at]) or (lines[at - 1] and _says_nothing(lines[at]))):
                break
            end = at + 1
        yield start, end


def _says_nothing(line: str) -> bool:
    """Whether it is a name, a post, an address or a number."""
    plain_words = [word for word in line.split() if word.rstrip(".,!?").isalpha() and word.islower()]
    has_verb = any(word not in FUNCTION_WORDS for word in plain_words) or len(plain_words) > 2
    return len(line) <= _LONGEST_SIGNATURE_LINE and not has_verb and not re.search(r"[$£€%]|^P\.?S\b", line)


def _envelopes_of(lines: Sequence[str], is_followed_by_quote: bool) -> list[_Envelope]:
    """Looks through lines that are all quoted to the same depth."""
    found: list[_Envelope] = []
    last = max((at for at, line in enumerate(lines) if line.strip()), default=0)
    at = 0
    while at < len(lines):
        free = found[-1].end if found else 0
        is_announced = bool(found) and not found[-1].is_header and at - free <= _MOST_BLANK_LINES
        envelope = lines[at].strip() and (
            _mark(lines, at)
            or _foreign_header(lines, at)
            or _header(lines, at, free, is_announced)
            or _two_columns(lines, at, free)
            or _attribution(lines, at, last + 1 if is_followed_by_quote else 0)
        )
        if envelope:
            found.append(envelope)
        at = envelope.end if envelope else at + 1
    return found


def _mark(lines: Sequence[str], at: int) -> _Envelope | None:
    """Reads "-----Original Message-----" and its like. Lotus Notes names the forwarder there, not the writer."""
    line = lines[at].strip()
    if len(line) <= _LONGEST_ATTRIBUTION and _MARK.fullmatch(line) and not line[-1].isalpha():
        return _Envelope(at, at + 1)
    if not (forwarded := _FORWARDED.match(line)):
        return None
    end = next((to for to in range(at, min(at + 3, len(lines))) if lines[to].rstrip().endswith("--")), at) + 1
    if " by " in line[: forwarded.start(1)]:
        return _Envelope(at, end)
    return _Envelope(at, end, display_name(forwarded[1].partition(" on ")[0]), " ".join(lines[at:end]))


def _header(lines: Sequence[str], at: int, free: int, is_announced: bool) -> _Envelope | None:
    """Reads a run of From, Sent, To and Subject lines. Those from `free` to `at` belong to no other envelope."""
    if not _FIELD.match(lines[at]) or _LOTUS_ASIDE.match(lines[at]):
        return None
    fields, end = _fields(lines, at)
    if not (fields.keys() & {"from", "to"}) or len(fields) < 2:
        return None
    start, sender = at, fields.get("from", "")
    if not sender:
        start, sender = _stamp_above(lines, at, free)
    # A journey and a period have a "From" and a "To" too.
    is_mail = "subject" in fields or "@" in sender or "cc" in fields or re.search(r"\d:\d\d", fields.get("date", ""))
    if not (is_mail or is_announced):
        return None
    day = find_day(sender)
    name = sender[: day.start()].rstrip().removesuffix(" on") if day else sender
    return _Envelope(start, end, display_name(name), fields.get("date", sender), is_header=True)


def _foreign_header(lines: Sequence[str], at: int) -> _Envelope | None:
    """In any language, a header is a few labelled lines with two addresses and a time, and the writer comes first."""
    fields = list(takewhile(bool, map(_ANY_FIELD.match, lines[at : at + _MOST_FIELDS])))
    values = [field[1] for field in fields if field]
    addressed = [value for value in values if _ADDRESS.search(value)]
    when = next((value for value in values if re.search(r"\d:\d\d", value) and re.search(r"\d{4}", value)), "")
    known = (field[1].lower() for line in lines[at : at + len(values)] if (field := _FIELD.match(line)))
    if len(values) < 4 or len(addressed) < 2 or not when or "from" in map(HEADER_FIELDS.get, known):
        return None
    return _Envelope(at, at + len(values), display_name(addressed[0]), when, is_header=True)


def _with_fields_apart(body: str) -> str:
    """Lotus Notes runs its mark into the line before it, and Yahoo a whole header into one line."""
    body = _GLUED_MARK.sub("\n", body)
    return _ONE_LINE_HEADER.sub(lambda line: _GLUED_FIELD.sub("\n" + line[1], line[0]), body)


def _fields(lines: Sequence[str], at: int) -> tuple[dict[str, str], int]:
    fields: dict[str, str] = {}
    end = at
    while at < len(lines) and (field := _FIELD.match(lines[at])):
        kind = HEADER_FIELDS.get(field[1].lower(), "other")
        if kind in fields and kind != "other":
            break
        end = _end_of_field(lines, at, kind)
        fields[kind] = " ".join(" ".join([field[2], *lines[at + 1 : end]]).split())
        at = end
        if "subject" not in fields:
            while at < min(len(lines), end + _MOST_BLANK_LINES) and not lines[at].strip():
                at += 1
    return fields, end


def _end_of_field(lines: Sequence[str], at: int, kind: str) -> int:
    """A field wraps onto all the lines before the next field, and the last field onto those that hold addresses."""
    end = at + 1
    if kind == "subject":
        is_wrapped = len(lines[at]) >= _FULL_SUBJECT_LINE and end + 1 < len(lines) and not lines[end + 1].strip()
        return end + 1 if is_wrapped and not _FIELD.match(lines[end]) else end
    blanks = 0
    for following in range(end, min(len(lines), at + _MOST_RECIPIENT_LINES)):
        line = lines[following].strip()
        if _FIELD.match(line):
            return following
        is_address = bool(re.search(r"@|^\[mailto:", line))
        blanks = 0 if line else blanks + 1
        if blanks > _MOST_BLANK_LINES or (line and not is_address and not lines[following - 1].strip()):
            break
        if is_address and end == following:
            end += 1
    return end


def _stamp_above(lines: Sequence[str], at: int, free: int) -> tuple[int, str]:
    """Lotus Notes has no "From": the writer and the time stand above "To", on one line or on two."""
    above = [row for row in range(at - 1, max(free, at - 9) - 1, -1) if lines[row].strip()]
    for rank, row in enumerate(above[:4]):
        day = find_day(lines[row])
        if not day or not _ONLY_A_TIME.fullmatch(lines[row], day.end()):
            if _ONLY_A_TIME.fullmatch(lines[row]) or any(map(_LOTUS_ASIDE.match, lines[max(row - 1, 0) : row + 1])):
                continue
            break
        has_name = lines[row][: day.start()].strip() not in ("", "on")
        start = row if has_name else next((up for up in above[rank + 1 :] if not _LOTUS_ASIDE.match(lines[up])), row)
        stamp = " ".join(line for line in lines[start : row + 1] if not _LOTUS_ASIDE.match(line))
        return start, " ".join(stamp.split()).removeprefix("Author: ")
    return at, ""


def _two_columns(lines: Sequence[str], at: int, free: int) -> _Envelope | None:
    """Reads Lotus Notes' other header, with the writer and the time at the left of the recipients."""
    if "To:" not in lines[at] or not (left := _SECOND_COLUMN.match(lines[at][:_LONGEST_ATTRIBUTION])):
        return None
    start, end = at, at + 1
    while start > free and lines[start - 1].startswith("    ") and lines[start - 1].strip():
        start -= 1
    while end < min(len(lines), at + _MOST_RECIPIENT_LINES) and lines[end].startswith("    "):
        end += 1
    if not any("Subject:" in line for line in lines[at:end]):
        return None
    column = " ".join(" ".join(line[: left.end(1)] for line in lines[start:end]).split())
    day = find_day(column)
    return _Envelope(start, end, display_name(column[: day.start()] if day else column), column, is_header=True)


def _attribution(lines: Sequence[str], at: int, quote_start: int) -> _Envelope | None:
    """Reads "On 5 March, Una Falk wrote:". Prose says that too, so it needs an address, a time or a quotation."""
    is_dated = bool(_OPENS_WITH_DATE.match(lines[at].strip()))
    for end in range(at + 1, min(at + (3 if is_dated else 1), len(lines)) + 1):
        line = lines[end - 1].strip()
        if not line or (end > at + 1 and _OPENS_WITH_DATE.match(line) and WRITTEN_DAY.search(line)):
            return None
        if line.endswith((":", "：")):
            break
        if re.search(r"[a-z]{2}[.!?]$", line):
            return None
    else:
        return None
    text = " ".join(" ".join(lines[at:end]).split()).rstrip(" :：")
    if len(text) > _LONGEST_ATTRIBUTION:
        return None
    verb, has_address = _WROTE.search(text), bool(_ADDRESS.search(text))
    is_timed = is_dated and bool(re.search(r"\d:\d\d", text)) and ">" in text
    if not verb and not (has_address and (is_timed or (text.endswith(">") and (is_dated or end == quote_start)))):
        return None
    if not (has_address or end == quote_start or (is_dated and re.search(r"\d:\d\d|^On \w{3}(?:\w*day)?, ", text))):
        return None
    sides = (text[verb.end() :], text[: verb.start()]) if verb else (text.removeprefix("Quoting "),)
    names = (display_name(_less_date(side)) for side in sides)
    # "You wrote" names nobody, nor does "wrote the following".
    writer = next((name for name in names if name and (" " not in name or name != name.lower())), "")
    return _Envelope(at, end, "" if writer.lower() == "you" else writer, text)


def _less_date(text: str) -> str:
    name, bracket, address = text.partition("<")
    when = _UP_TO_THE_NAME.match(_ADDRESS.sub(lambda found: "x" * len(found[0]), name))
    name = re.sub(r"^\W*(?:.*Time, )?", "", name[when.end() if when else 0 :])
    word, _, rest = name.partition(" ")  # as in "heeft Una Falk geschreven"
    return (rest if word.islower() and word not in PARTICLES and rest != rest.lower() else name) + bracket + address
