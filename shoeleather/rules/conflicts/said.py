"""A quote, with what is known of its source."""

import re
from dataclasses import dataclass

LEAD_UP = 1200  # characters


@dataclass(frozen=True)
class Said:
    text: str  # one to three sentences, or "Label: value" lines
    source: str
    title: str = ""
    published: str = ""  # ISO-like, or empty
    before: str = ""  # the end of what leads up to it in its source
    organisations: tuple[str, ...] = ()  # the subjects that "the company" could stand for
    is_record: bool = False
    headings: frozenset[str] = frozenset()  # those in `before`
    issuer: str = ""  # who "we" is


def as_written(spelling: str, text: str) -> str:
    """A passage's spelling, with the line breaks that `text` gives it. Empty if hidden characters split it there."""
    found = re.search(r"\s+".join(map(re.escape, spelling.split())), text)
    return spelling if spelling in text else found[0] if found else ""
