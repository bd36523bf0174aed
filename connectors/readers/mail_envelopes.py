"""Finds the lines with which mail programs introduce a quoted or forwarded message, and whose it is."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from shoeleather.text.days import WRITTEN_DAY, find_day
from shoeleather.text.lexicon import any_of
from shoeleather.text.lexicon.capitals import LEGAL_FORMS, PARTICLES
from shoeleather.text.lexicon.messages import BEFORE_A_DATE, FORWARD_MARKS, HEADER_FIELDS, WROTE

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
_FULL_LINE = 65


class Envelope(NamedTuple):
    """A range of lines, with the writer and the date that they give, as written."""

    start: int
    end: int
    writer: str = ""
    when: str = ""
    is_header: bool = False
    """A header is quoted as deeply as its message, while "X wrote:" may stand outside the quotation."""


def envelopes_of(lines: Sequence[str], is_followed_by_quote: bool) -> list[Envelope]:
    """Looks through lines that are all quoted to the same depth."""
    found: list[Envelope] = []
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


def _mark(lines: Sequence[str], at: int) -> Envelope | None:
    """Reads "-----Original Message-----" and its like. Lotus Notes names the forwarder there, not the writer."""
    line = lines[at].strip()
    if len(line) <= _LONGEST_ATTRIBUTION and _MARK.fullmatch(line) and not line[-1].isalpha():
        return Envelope(at, at + 1)
    if not (forwarded := _FORWARDED.match(line)):
        return None
    end = next((to for to in range(at, min(at + 3, len(lines))) if lines[to].rstrip().endswith("--")), at) + 1
    if " by " in line[: forwarded.start(1)]:
        return Envelope(at, end)
    return Envelope(at, end, display_name(forwarded[1].partition(" on ")[0]), " ".join(lines[at:end]))


def _header(lines: Sequence[str], at: int, free: int, is_announced: bool) -> Envelope | None:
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
    return Envelope(start, end, display_name(name), fields.get("date", sender), is_header=True)


def _foreign_header(lines: Sequence[str], at: int) -> Envelope | None:
    """In any language, a header is a few labelled lines with two addresses and a time, and the writer comes first."""
    fields = list(takewhile(bool, map(_ANY_FIELD.match, lines[at : at + _MOST_FIELDS])))
    values = [field[1] for field in fields if field]
    addressed = [value for value in values if _ADDRESS.search(value)]
    when = next((value for value in values if re.search(r"\d:\d\d", value) and re.search(r"\d{4}", value)), "")
    known = (field[1].lower() for line in lines[at : at + len(values)] if (field := _FIELD.match(line)))
    if len(values) < 4 or len(addressed) < 2 or not when or "from" in map(HEADER_FIELDS.get, known):
        return None
    return Envelope(at, at + len(values), display_name(addressed[0]), when, is_header=True)


def with_fields_apart(body: str) -> str:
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
        is_wrapped = len(lines[at]) >= _FULL_LINE and end + 1 < len(lines) and not lines[end + 1].strip()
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


def _two_columns(lines: Sequence[str], at: int, free: int) -> Envelope | None:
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
    return Envelope(start, end, display_name(column[: day.start()] if day else column), column, is_header=True)


def _attribution(lines: Sequence[str], at: int, quote_start: int) -> Envelope | None:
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
    return Envelope(at, end, "" if writer.lower() == "you" else writer, text)


def _less_date(text: str) -> str:
    name, bracket, address = text.partition("<")
    when = _UP_TO_THE_NAME.match(_ADDRESS.sub(lambda found: "x" * len(found[0]), name))
    name = re.sub(r"^\W*(?:.*Time, )?", "", name[when.end() if when else 0 :])
    word, _, rest = name.partition(" ")  # as in "heeft Una Falk geschreven"
    return (rest if word.islower() and word not in PARTICLES and rest != rest.lower() else name) + bracket + address
