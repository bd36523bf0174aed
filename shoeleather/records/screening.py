"""The screening table: who was checked against which list, of which date, with what result."""

from datetime import date
from enum import StrEnum

from pydantic import Field

from shoeleather.records.base import Record


class ScreeningResult(StrEnum):
    """In the order in which they matter. Only `none` says that a whole list lacks the name."""

    HIT = "hit"
    LEAD = "lead"
    SIMILAR = "similar"
    COULD_NOT_CHECK = "could_not_check"
    NAMESAKE = "namesake"
    NOT_CHECKED = "not_checked"
    NONE = "none"


class ListMatch(Record):
    """An entry of a list whose name is that which was asked for, or is like it."""

    result: str = Field(description="hit; lead (in a leak); similar (name); or namesake (born at another time)")
    name: str = Field(description="As the list has it")
    url: str
    listed_as: str = Field("", description="What being listed means here: the programme, the measure or the leak")
    reason: str = Field(description="What was compared, and how it came out")
    birth_agrees: bool = Field(False, description="Or else nothing but the name speaks for the match")


class Screening(Record):
    """One name, checked against one list."""

    name: str
    born: str = Field("", description="The date of birth that was compared: YYYY, YYYY-MM or YYYY-MM-DD")
    connector: str
    list_name: str
    dated: date | None = Field(None, description="The list's own date or, if it has none, the day it was fetched")
    result: str = Field(description=", ".join(ScreeningResult))
    reason: str = Field("", description="Why the list was not checked, or what else qualifies the result")
    is_incomplete: bool = Field(False, description="The list was missing, old or cut short, so it may hold more")
    matches: list[ListMatch] = []
