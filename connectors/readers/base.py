"""Holds what every reader needs: the file and aids that it is given, clean text, and the words for damage."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from connectors.readers.decoding import decode

MAX_DOCUMENT_BYTES = 1_000_000_000

# Terminal colours, byte-order marks, lone surrogates and control codes, except the tab, newline and form feed.
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")

LOCKED = "it is locked with a password; open it, remove the password and save it"
CORRUPT = "it is cut short or corrupt; get a fresh copy, or open it and save it again"
# A library's failure alone does not show that a file is damaged.
NOT_UNDERSTOOD = "it is damaged, or a rare variant of its format; open it and save it again, or save it as PDF"

_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5}
_ROMAN |= {"IV": 4, "I": 1}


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


@dataclass(frozen=True)
class File:
    """What a reader is given."""

    data: bytes
    name: str
    content_type: str = ""
    base_url: str | None = None
    """Where it was fetched from. A local file has none."""
    aids: Aids = NO_AIDS

    @cached_property
    def text(self) -> str:
        """Decodes the bytes, or raises `Unreadable` if they are not text."""
        return clean(decode(self.data, self.content_type, self.name))

    def is_named(self, *suffixes: str) -> bool:
        return self.name.lower().endswith(suffixes)


def clean(text: str) -> str:
    """Gives text with `\\n` line ends that can be written as UTF-8."""
    return _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else clean(text)).split())


def roman(number: int) -> str:
    """Spells a list item's number in capital Roman numerals."""
    text = ""
    for letters, value in _ROMAN.items():
        count, number = divmod(number, value)
        text += letters * count
    return text
