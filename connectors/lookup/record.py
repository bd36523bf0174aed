"""What a connector yields, and the text that quotes point into."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from textwrap import shorten
from typing import NamedTuple

from connectors.errors import ChangedShape
from connectors.lookup.answers import Original
from connectors.readers.base import clean, one_line
from connectors.readers.composer import Composer
from shoeleather.text.blocks import CELL_SEPARATOR, Kind, Slot, Table
from shoeleather.text.card import Card
from shoeleather.text.composing import compose
from shoeleather.text.document import Document

EXTRACTOR = "record 1"
_MAX_SUBJECT = 120

Value = str | int | float | date | Sequence[str | None] | None


@dataclass(frozen=True, kw_only=True)
class Lead:
    """A page for the job to read. Nothing that the service said of it is evidence."""

    url: str
    title: str = ""

    def __post_init__(self) -> None:
        _check_address(self.url)


class Figure(NamedTuple):
    """A line of accounts. It is read as a table's cell, so that it is found by its period and can be computed with."""

    label: str
    period: str  # as it follows the label: "for the year ended 31 May 2024"
    amount: str
    details: Mapping[str, Value]


@dataclass(frozen=True, kw_only=True)
class Record:
    """One company, case or filing. It becomes a source of its own, so no quote can run on into another."""

    title: str
    url: str  # its page for a person, and how a watch knows it again; with no such page, the search form and #id
    original: Original  # all that the record says comes from these bytes
    facts: Sequence[Mapping[str, Value]] = ()  # each is a line that can be quoted alone
    figures: Sequence[Figure] = ()  # and so is each of these
    subject: str = ""  # begins each line; by default, the title
    text: str = ""  # prose, such as an abstract
    published: date | None = None
    author: str = ""
    document_url: str | None = None  # the full document, which the job reads like any page
    is_near_match: bool = False  # it has only a similar name, so a person must look at it and no report states it
    has_same_name: bool = False  # of a near match that is a namesake or a lead, which the screening table shows
    shortfall: str = ""  # what is missing from it, and why

    def __post_init__(self) -> None:
        _check_address(self.url)
        if not self.title.strip():
            raise ChangedShape("A record had no title.")

    @cached_property
    def document(self) -> Document:
        composer, title = Composer(), one_line(self.title)
        subject = shorten(_written(self.subject or title), _MAX_SUBJECT, placeholder="…")
        composer.add(f"# {title}", kind=Kind.HEADING, level=1)
        for line in self.facts:
            if cells := _cells(line):
                composer.add_record([subject, *cells], "", subject)
        for figure in self.figures:
            _add_figure(composer, subject, figure)
        for paragraph in re.split(r"\n\s*\n", clean(self.text)):
            composer.add(paragraph)
        return compose(
            composer.blocks,
            card=Card(
                title=title,
                author=one_line(self.author),
                date=f"{self.published.isoformat():.10}" if self.published else "",
            ),
            extractor=EXTRACTOR,
            extension=self.original.extension,
            shortfalls=[self.shortfall] if self.shortfall else [],
        )


def _cells(line: Mapping[str, Value]) -> list[str]:
    return [f"{label}: {written}" for label, value in line.items() if (written := _written(value))]


def _add_figure(composer: Composer, subject: str, figure: Figure) -> None:
    label, period, amount = map(_written, figure[:3])
    opening = subject + CELL_SEPARATOR
    text = f"{opening}{label} {period}: {amount}"
    slots = Slot(0, len(opening), len(opening + label)), Slot(1, len(text) - len(amount), len(text))
    line = CELL_SEPARATOR.join([text, *_cells(figure.details)])
    composer.add(line, kind=Kind.ROW, slots=slots, table=Table(("", period)))


def _written(value: Value) -> str:
    """Empty for what the service left out."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return one_line(value).replace(CELL_SEPARATOR, " / ")  # or a value could pass for another field
    if isinstance(value, Sequence):
        return "; ".join(filter(None, map(_written, value)))
    return "" if value is None else str(value)


def _check_address(url: str) -> None:
    if not url.lower().startswith(("http://", "https://", "mcp://")):
        raise ChangedShape("A result had no web address.")
