"""What the connectors to catalogues of libraries, archives and papers share: periods, pages, originals and bylines."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from connectors.lookup import Listing, Options, Original
from connectors.lookup.service import HitT

MACHINE_READ = "The text of scans was read by machine, and may hold errors: check a figure against the image."

_MAX_AUTHORS = 10  # a paper in physics can have thousands
NO_FULL_TEXT = "No open copy of the paper is known, so only its catalogue entry was read."


class Period(Options):
    since: date | None = Field(None, description="The first day or year. Undated items are then left out")
    until: date | None = Field(None, description="The last day or year")

    @field_validator("since", "until", mode="before")
    @classmethod
    def _whole_year(cls, value: Any, info: ValidationInfo) -> Any:
        if re.fullmatch(r"\d{4}", year := str(value).strip()):
            return f"{year}-01-01" if info.field_name == "since" else f"{year}-12-31"
        return value

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError("since is later than until")
        return self

    def span(self, template: str) -> str | None:
        """`template` filled with the first and the last day. None if neither was given."""
        if not (self.since or self.until):
            return None
        return template.format(first=self.since or date(1000, 1, 1), last=self.until or date(2100, 12, 31))


class PaperOptions(Options):
    since: date | None = Field(None, description="The first day of publication")


def numbered(hits: Sequence[HitT], total: int, number: int, size: int) -> Listing[HitT]:
    """The page of that number, counted from 1."""
    return Listing(hits, total, number + 1 if number * size < total else None)


def together(entry: Original, *texts: Original) -> Original:
    """For a record whose title and date are in a catalogue's entry, and whose text came in further answers."""
    parts = [part.content.removeprefix(b"\xef\xbb\xbf") for part in (entry, *texts)]
    if entry.extension == "json":
        return Original(b"[" + b",\n".join(parts) + b"]", "json")
    return Original(b"<parts>" + b"\n".join(parts) + b"</parts>", "xml")


def byline(authors: Sequence[str | None]) -> str:
    named = [author for author in authors if author]
    listed = "; ".join(named[:_MAX_AUTHORS])
    return f"{listed} and others" if len(named) > _MAX_AUTHORS else listed
