"""Reads SRT and WebVTT subtitles, as whole sentences with their speakers and times."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from connectors.readers.base import File
from connectors.readers.text.chats import with_questions
from shoeleather.text.blocks import Block, Kind
from shoeleather.text.card import Card
from shoeleather.text.document import Document
from shoeleather.text.sentences import Span, split_prose
from shoeleather.text.structure.compose import compose

_STAMP = r"(?:(\d{1,3}):)?(\d\d?):(\d\d)[,.]\d{1,3}"
_TIMING = re.compile(rf"^[ \t]*{_STAMP}[ \t]*-->[ \t]*{_STAMP}.*\n?", re.MULTILINE)
_OPENING = re.compile(rf"\s*(?:WEBVTT\b|(?:\d+[ \t]*\n\s*)?{_STAMP}[ \t]*-->)")
_TAG = re.compile(r"</?(?:[biucv]|font|ruby|rt|lang)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^ <>]*)? ([^<>]+)>")
_NEW_SPEAKER = re.compile(
    r"(?P<mark>>>+ ?|[-–] ?(?!\d))?(?:(?P<name>[A-ZÀ-Þ][\w'’.-]*(?: [A-Z\d][\w'’.-]*){0,3}): ?(?!\S*//))?"
)
_LONGEST_PAUSE = 5  # seconds


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    speaker: str | None
    """It is empty for a new speaker who has no name, and `None` where the last goes on."""


def read_subtitles(file: File) -> Document | None:
    text = file.text
    if not _OPENING.match(text) or not (lines := list(_lines(text))):
        return None
    blocks = [block for speaker, run in _speeches(lines) for block in _sentences(speaker, run)]
    extension = "vtt" if text.lstrip().startswith("WEBVTT") else "srt"
    return compose(with_questions(blocks), card=Card(kind="subtitles"), extractor="subtitles 1", extension=extension)


def _cues(text: str) -> Iterator[tuple[int, int, list[str]]]:
    timings = list(_TIMING.finditer(text))
    for timing, following in pairwise([*timings, None]):
        assert timing
        hours, minutes, seconds, *until = (int(part or 0) for part in timing.groups())
        # An empty line ends a cue. What follows is a comment, or the next cue's number.
        payload = ("\n" + text[timing.end() : following.start() if following else None]).partition("\n\n")
        lines = [line.strip() for line in payload[0].split("\n") if line.strip()]
        if following and not payload[1] and lines and lines[-1].isdecimal():
            lines.pop()
        yield hours * 3600 + minutes * 60 + seconds, until[0] * 3600 + until[1] * 60 + until[2], lines


def _lines(text: str) -> Iterator[_Line]:
    cues = list(_cues(text))
    # Automatic captions roll: each cue opens with the last line of the one before.
    repeats = [
        bool(one and other) and _TAG.sub("", one[-1]) == _TAG.sub("", other[0])
        for (*_, one), (*_, other) in pairwise(cues)
    ]
    is_rolling = sum(repeats) > len(cues) / 4
    for (start, end, lines), is_repeat in zip(cues, [False, *repeats], strict=False):
        for line in lines[1:] if is_rolling and is_repeat else lines:
            pieces = _VOICE.split(line)
            for voice, marked in zip([None, *pieces[1::2]], pieces[::2], strict=True):
                words = " ".join(html.unescape(_TAG.sub("", marked)).split())
                label = _NEW_SPEAKER.match(words)
                assert label
                # In the middle of a cue, a capitalised word and a colon are more likely part of the sentence.
                is_name = label["name"] and not voice and (label["name"].isupper() or " " in label["name"])
                speaker = label["name"] if is_name else "" if label["mark"] else None
                words = words[label.end() if is_name else len(label["mark"] or "") :]
                if words or voice or is_name:
                    yield _Line(start, end, words, html.unescape(voice).strip() if voice else speaker)


def _speeches(lines: Sequence[_Line]) -> Iterator[tuple[str, list[_Line]]]:
    speaker, run = lines[0].speaker or "", [lines[0]]
    for last, line in pairwise(lines):
        is_new = line.speaker is not None and (line.speaker != speaker or not speaker)
        is_paused = line.start - last.end > _LONGEST_PAUSE and not line.text[:1].islower()
        if is_new or is_paused:
            yield speaker, run
            # After a silence, an unlabelled line may be anybody's.
            speaker, run = line.speaker or "", []
        run.append(line)
    yield speaker, run


def _sentences(speaker: str, lines: Sequence[_Line]) -> Iterator[Block]:
    """Each is a block, so that its place is the time at which it begins."""
    lines = [line for line in lines if line.text]
    text = " ".join(line.text for line in lines)
    starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
    offsets = [0, *(span.start for span in split_prose(text, Span(0, len(text)))[1:]), len(text)]
    for start, end in pairwise(offsets if text else []):
        minutes, seconds = divmod(lines[bisect_right(starts, start) - 1].start, 60)
        label = f"{speaker}: " if speaker and not start else ""
        yield Block(
            Kind.TURN,
            label + text[start:end].strip(),
            after="\n\n" if end == len(text) else " ",
            place=f"at {minutes // 60}:{minutes % 60:02}:{seconds:02}",
            speaker=speaker,
        )
