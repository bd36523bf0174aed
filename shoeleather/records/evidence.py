"""The chain of evidence: a stored `Source`, a `Quote` from it, and a `Finding` that rests on quotes."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import Field

from shoeleather.records.base import Record, now

# Hashes name files, so a folder from elsewhere must not be able to put a path in one.
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Origin(StrEnum):
    LOCAL = "local"
    PUBLIC = "public"


class ArchiveStatus(StrEnum):
    ARCHIVED = "archived"
    PENDING = "pending"
    FAILED = "failed"


class Source(Record):
    """A page, file or record that was read, known by the hash of its bytes. Its text is stored beside it."""

    sha256: Sha256
    text_sha256: str
    extractor: str
    origin: str
    url: str
    also_at: list[str] = []
    title: str
    name: str = Field("", description="A local file's path from its corpus folder, which is how reports cite it")
    extension: str = Field(pattern=r"^\w+$", description="Of the file in sources/originals/")
    retrieved_at: datetime = Field(default_factory=now)
    archive_url: str | None = None
    page_starts: list[int] = []
    content_type: str | None = Field(None, description="As the server declared it")
    headers: dict[str, str] = Field({}, description="Of the response, without cookies")
    rendered: bool = Field(False, description="The original is the page as a browser built it, not as it was sent")
    author: str = ""
    published: str = ""
    kind: str = Field("", description="Such as 10-K, e-mail or press release")
    period: str = Field("", description="What a report covers: its last day, or only a year")
    issuer: str = Field("", description="Who 'we' is")
    defined_terms: dict[str, str] = Field({}, description="What 'the Company' and the like stand for")
    language: str = ""
    ocr_pages: dict[int, str] = Field({}, description="What read each page whose text came from a picture")
    places: list[tuple[int, str]] = Field([], description="Where each row, slide or the like begins, and its name")
    shortfalls: list[str] = Field([], description="The parts that were not read, and why")
    archive_status: str | None = None
    archive_reason: str = Field("", description="Why it is pending or failed")
    archive_job: str | None = Field(None, description="Of a save that is under way")
    archived_at: datetime | None = None
    read_from_archive: bool = Field(False, description="The link was dead, and this is the capture at archive_url")
    connector: str = Field("", description="Of a service's record, whose text is our rendering of its fields")
    is_near_match: bool = Field(False, description="A similar name, a namesake or a lead. It is never quoted.")
    source_class: str = Field("", description="In a report: its class, by the rules of config/sources.yaml")

    def page_at(self, offset: int) -> int | None:
        return bisect_right(self.page_starts, offset) or None

    def as_cited(self, source_class: str = "") -> Self:
        """Returns the record for a report, without its places: each quote names its own, and a sheet has many."""
        return self.model_copy(update={"places": [], "defined_terms": {}, "source_class": source_class})

    def place_of(self, start: int, end: int) -> str | None:
        first, last = (bisect_right(self.places, at, key=lambda place: place[0]) for at in (start, end - 1))
        return (
            " to ".join(dict.fromkeys(self.places[at - 1][1] for at in (first, last) if at and self.places[at - 1][1]))
            or None
        )

    def ocr_of(self, start: int, end: int) -> str | None:
        pages = range(self.page_at(start) or 1, (self.page_at(end - 1) or 1) + 1)
        return next(filter(None, map(self.ocr_pages.get, pages)), None)


def _judged_by_its_text(quote: dict[str, Any]) -> bool:
    """Applies the rule of release 1, which did not store whether a quote is a record. It must never change."""
    line = quote.get("text", "").partition("\n")[0]
    if " | " in line and len(line) <= 600:
        return True
    is_prose = len(line) > 160 or (len(line) > 90 and re.search(r"[.!?。！？؟۔।][\"'”’)\]*_]*$", line))
    field = r"(?:[-*•] |\d{1,2}[.)] )?\**[^\W\d_][^:\n.,]{0,45}:\**(?:\s|$)|.{1,60}(?:\t| {3}| \| )|\|"
    return not is_prose and bool(re.match(field, line))


class Quote(Record):
    """An exact span of a source. Always `text == source_text[start:end]`, in code points."""

    source: Sha256
    text_sha256: str
    start: int
    end: int
    page: int | None = None
    text: str
    place: str | None = Field(None, description="Such as: sheet Sales, row 12")
    ocr: str | None = Field(None, description="What read it from a picture. It may hold a misread letter or digit.")
    is_record: bool = Field(
        default_factory=_judged_by_its_text,
        description="It is a table's row or a form's fields, whose lines stand apart, and not prose",
    )

    @property
    def key(self) -> tuple[str, int, int]:
        return self.source, self.start, self.end

    @property
    def where(self) -> str:
        """Its place, for a citation. It is empty if the source has no pages or places."""
        parts = [self.place or (self.page and f"p. {self.page}"), self.ocr and "read by OCR"]
        return ", ".join(str(part) for part in parts if part)

    @classmethod
    def cut(cls, source: Source, text: str, start: int, end: int, is_record: bool) -> Self:
        """Cuts a quote from a source's `text`. `is_record` is what the block at that place says."""
        return cls(
            source=source.sha256,
            text_sha256=source.text_sha256,
            start=start,
            end=end,
            page=source.page_at(start),
            text=text[start:end],
            place=source.place_of(start, end),
            ocr=source.ocr_of(start, end),
            is_record=is_record,
        )


class IdentityStatus(StrEnum):
    MATCH = "match"
    UNCONFIRMED = "unconfirmed"
    NAMESAKE = "namesake"


class Identity(Record):
    """Whether a passage is about the subject or a namesake, and why."""

    status: str = IdentityStatus.UNCONFIRMED
    reason: str = ""


class Subject(Record):
    """The person or company that a job is about."""

    name: str
    identifiers: dict[str, str] = {}


class Check(Record):
    """One comparison of a text with its quotes, named for what it compared."""

    name: str
    passed: bool
    detail: str = ""


def failures(checks: Sequence[Check]) -> list[str]:
    return [f"{check.name}: {check.detail}" for check in checks if not check.passed]


class Translation(Record):
    """An aid to reading. The quote stays the evidence."""

    text: str
    language: str = Field(description="Of the quote")
    model: str


class ReviewStatus(StrEnum):
    OPEN = "open"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    REOPENED = "reopened"


class Review(Record):
    """A person's decision on a finding. It is `reopened` when the words that they decided on have changed."""

    status: str
    note: str = ""
    at: datetime


class Finding(Record):
    """A claim with its quotes, and what code and people made of it."""

    id: str
    claim: str
    quotes: list[Quote]
    origin: str = Origin.LOCAL
    checks: list[Check] = []
    translation: Translation | None = None
    review: Review | None = None
    identity: Identity | None = Field(None, description="Whether it is about the subject, if the brief names one")

    @property
    def key(self) -> tuple[str, int, int]:
        """The span that it quotes."""
        return self.quotes[0].key
