"""What readers share: the aids that they may call on, and clean text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

# Terminal colours, byte-order marks, lone surrogates and control codes, except the tab, newline and form feed.
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Aids:
    """What a reader may call on."""

    pdf_passwords: Sequence[str] = field(default=(), repr=False)
    ocr_languages: Sequence[str] = ()
    """Tesseract's names. With none, they are chosen among those that are installed."""
    ocr_cache: Path | None = None
    ocr_threads: int = 0
    """How many pages are read at once. With 0, one for each core."""
    look: Callable[[bytes], tuple[str, str] | None] | None = None
    """A vision model: from a PNG to its text and the model's name, or None if it gave none."""
    slack_users: Mapping[str, str] = field(default_factory=dict)
    """The name for each id in the Slack export that the file is part of."""
    checkpoint: Callable[[], None] = lambda: None
    """Called between pages and members. It raises to end the work."""


@dataclass(frozen=True)
class Member:
    """A file or message inside another: its bytes, or why they could not be had."""

    name: str
    data: bytes = b""
    problem: str = ""


NO_AIDS = Aids()


def clean(text: str) -> str:
    """Text with `\\n` line ends that can be written as UTF-8."""
    return _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())
