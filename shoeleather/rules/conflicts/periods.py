"""Dates as stretches of days, so that they can be compared at any precision."""

import re
from typing import NamedTuple

from shoeleather.text.dates import Date
from shoeleather.text.lexicon import WEEKDAYS

_ISO = re.compile(r"\s*(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")
_MONTH = 31
YEAR = 12 * _MONTH


class Period(NamedTuple):
    """Counted as if every month had 31 days, which keeps order and nearly keeps distance."""

    first: int
    last: int

    def gap(self, other: "Period") -> int:
        return max(self.first - other.last, other.first - self.last, 0)

    @property
    def year(self) -> int:
        return self.first // YEAR


def period(year: int, month: int | None = None, day: int | None = None) -> Period:
    first = year * YEAR + ((month or 1) - 1) * _MONTH + (day or 1) - 1
    return Period(first, first + (1 if day else _MONTH if month else YEAR) - 1)


def published_period(published: str) -> Period | None:
    found = _ISO.match(published)
    return period(int(found[1]), int(found[2] or 0), int(found[3] or 0)) if found else None


def period_of(date: Date, published: str = "") -> Period | None:
    """ "Last year" and "in May" are counted back from the source's date."""
    if date.year:
        return period(date.year, date.month, date.day)
    if not (now := published_period(published)):
        return None
    if date.month:
        this_year = period(now.year, date.month, date.day)
        return this_year if this_year.first <= now.last else period(now.year - 1, date.month, date.day)
    years_ago = {"last year": 1, "this year": 0}.get(date.literal)
    return None if years_ago is None else period(now.year - years_ago)


def dates_differ(first: Date, second: Date) -> bool:
    """In a part that both give."""
    parts = zip(first.value[:3], second.value[:3], strict=True)
    is_another_day = len({first.literal, second.literal} & WEEKDAYS) == 2
    return is_another_day or any(ours and theirs and ours != theirs for ours, theirs in parts)
