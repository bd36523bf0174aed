"""Splits a message's body among those who wrote it: the sender, and those whom the sender quotes or forwards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from connectors.readers.mail_envelopes import Envelope, envelopes_of, with_fields_apart
from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.days import Order, day_of, find_day, order_of
from shoeleather.text.lexicon import any_of
from shoeleather.text.lexicon.grammar import FUNCTION_WORDS
from shoeleather.text.lexicon.messages import SIGN_OFFS
from shoeleather.text.plain import plain_blocks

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


class Voice(NamedTuple):
    speaker: str = UNKNOWN_WRITER
    date: str = ""
    place: str = ""
    """The date as written, where it can be read in two ways."""


class _Line(NamedTuple):
    depth: int
    text: str


def thread_blocks(body: str, sender: Voice) -> list[Block]:
    """Takes the quote marks out of the text, and gives each block its writer and date."""
    lines = _unquoted(with_fields_apart(body).split("\n"))
    runs = [(depth, [line.text for line in run]) for depth, run in groupby(lines, key=lambda line: line.depth)]
    next_depths = [*(depth for depth, _ in runs[1:]), 0]
    envelopes = [envelopes_of(run, deeper > depth) for (depth, run), deeper in zip(runs, next_depths, strict=False)]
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


def _voice(envelope: Envelope, order: Order, quoted_on: str) -> Voice:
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
