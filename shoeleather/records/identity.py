"""Whom a job is about, and whether a passage is about them."""

from enum import StrEnum

from shoeleather.records.base import Record


class IdentityStatus(StrEnum):
    MATCH = "match"
    UNCONFIRMED = "unconfirmed"
    NAMESAKE = "namesake"


class Identity(Record):
    status: str = IdentityStatus.UNCONFIRMED
    reason: str = ""


class Subject(Record):
    name: str
    identifiers: dict[str, str] = {}
