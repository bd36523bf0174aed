"""A claim with its quotes, and what code and people made of it."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from pydantic import Field

from shoeleather.records.base import Record
from shoeleather.records.identity import Identity
from shoeleather.records.sources import Origin, Quote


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
