"""What a search gives: records and leads, the text that quotes point into, and how values are written in it."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from textwrap import shorten
from typing import NamedTuple

from connectors.errors import ChangedShape
from connectors.lookup.answers import Original
from connectors.readers.base import clean, one_line
from connectors.readers.composer import Composer
from shoeleather.records import Outcome, Screening
from shoeleather.text.blocks import CELL_SEPARATOR, Kind, Slot, Table
from shoeleather.text.card import Card
from shoeleather.text.document import Document
from shoeleather.text.structure.compose import compose

EXTRACTOR = "record 1"
_MAX_SUBJECT = 120

_BLOCK_TAG = re.compile(r"</?(?:p|div|br|li|tr|h[1-6]|blockquote|pre)\b[^<>]*>", re.IGNORECASE)
_CELL_TAG = re.compile(r"</?(?:td|th|dt|dd|sup|sub)\b[^<>]*>", re.IGNORECASE)  # or two figures would run together
_TAG = re.compile(r"</?[a-z][\w:-]*(?:\s[^<>]*)?/?>", re.IGNORECASE)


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


@dataclass(frozen=True)
class Result:
    """What one search came to. Nothing in it holds a key."""

    outcome: Outcome
    detail: str
    search_form: str  # where a person can repeat the search
    records: list[Record] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)
    responses: list[Original] = field(default_factory=list)  # whole, and also those that said "none"
    has_failed: bool = False  # in whole or in part; a search that only reached its limit has not
    screenings: list[Screening] = field(default_factory=list)

    @property
    def urls_to_read(self) -> list[str]:
        urls = [*(record.document_url for record in self.records), *(lead.url for lead in self.leads)]
        return list(dict.fromkeys(filter(None, urls)))


WebSearch = Callable[[str, Sequence[str], int], Result]
"""Is given the query, the sites to keep to, and a limit."""


def dollars(amount: float | Decimal | str | None) -> str | None:
    """Zero is an amount, and None is not."""
    if amount is None or amount == "":
        return None
    exact = Decimal(str(amount))
    places = 0 if exact == exact.to_integral_value() else 2
    return f"{'-' if exact < 0 else ''}${abs(exact):,.{places}f}"


def day_of(text: str | None) -> date | None:
    """Reads the whole ISO date with which a text begins. A year alone is no date: give it as a fact."""
    try:
        return date.fromisoformat((text or "")[: 8 if (text or "")[:8].isdigit() else 10])
    except ValueError:
        return None


def in_iso(day: str) -> str:
    """Turns a US agency's MM/DD/YYYY, which a reader elsewhere would misread, into ISO. Any other text stays."""
    return re.sub(r"^(\d\d)/(\d\d)/(\d{4})$", r"\3-\1-\2", day)


def plain(markup: str | None) -> str:
    """The text of a field that holds HTML. A whole page is for the job to read, as a `document_url`."""
    return html.unescape(_TAG.sub("", _CELL_TAG.sub(" ", _BLOCK_TAG.sub("\n\n", markup or "")))).strip()


def joined(*parts: str | None, by: str = ", ") -> str:
    return by.join(filter(None, parts))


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
