"""The day that a header, a dateline or a chat's stamp names, where 3/4/25 may be in March or in April."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from enum import Enum

from shoeleather.text.lexicon import MONTHS

_NUMERIC = r"(?P<first>\d{4}|\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<third>\d{4}|\d\d?)"
_DAY_FIRST = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?\.?[ -](?:de |of )?(?P<month>[^\W\d_]{3,10})\.?,?[ -](?:de )?"
_MONTH_FIRST = (
    r"(?<!\w)(?P<month_before>[^\W\d_]{3,10})\.? (?P<day_after>\d\d?)(?:st|nd|rd|th)?(?:, ?| )(?:\d\d:[\d:]+ )?"
)
WRITTEN_DAY = re.compile(rf"(?<!\d)(?:{_NUMERIC}|(?:{_DAY_FIRST}|{_MONTH_FIRST})(?P<year>\d{{4}}))(?!\d)")
_FIRST_SHORT_YEAR = 69  # as POSIX has it: 69 is 1969, and 68 is 2068
_RECENT_DAYS = 45


class Order(Enum):
    UNKNOWN = 0
    DAY_FIRST = 1
    MONTH_FIRST = 2


def find_day(text: str) -> re.Match[str] | None:
    """Finds the first date that has a day, a month and a year."""
    return next((match for match in WRITTEN_DAY.finditer(text) if _readings(match)), None)


def order_of(texts: Iterable[str]) -> Order:
    """Settles the order from the dates that can be read in only one way, if they all agree."""
    found = (_readings(match) for text in texts if (match := find_day(text)))
    orders = {order for readings in found if len(readings) == 1 for order in readings} - {Order.UNKNOWN}
    return orders.pop() if len(orders) == 1 else Order.UNKNOWN


def day_of(text: str, order: Order = Order.UNKNOWN, quoted_on: str = "") -> str:
    """Gives YYYY-MM-DD, or nothing where there is no date or it stays ambiguous.

    What a message quotes is no later than the day `quoted_on`, and seldom much earlier.
    """
    match = find_day(" ".join(text.split()))
    readings = _readings(match) if match else {}
    days = set(readings.values())
    if len(days) > 1 and quoted_on:
        ages = {day: (date.fromisoformat(quoted_on) - day).days for day in days}
        past = {day for day in days if ages[day] >= -1}  # time zones differ by up to a day
        days = {max(past)} if past and ages[max(past)] <= _RECENT_DAYS else past or days
    if len(days) > 1 and order in readings:
        days = {readings[order]}
    return days.pop().isoformat() if len(days) == 1 else ""


def _readings(match: re.Match[str]) -> dict[Order, date]:
    if match["year"]:
        month = _month(match["month"] or match["month_before"])
        candidates = {Order.UNKNOWN: (int(match["year"]), month, int(match["day"] or match["day_after"]))}
    else:
        first, second, third = int(match["first"]), int(match["second"]), int(match["third"])
        year = third if third > 99 else third + (1900 if third >= _FIRST_SHORT_YEAR else 2000)
        candidates = {Order.DAY_FIRST: (year, second, first), Order.MONTH_FIRST: (year, first, second)}
        if len(match["first"]) == 4:
            candidates = {Order.UNKNOWN: (first, second, third)}
        elif len(match["third"]) == 1:
            return {}
        elif match["mark"] == ".":  # no country puts the month first with dots
            del candidates[Order.MONTH_FIRST]
    readings = {}
    for order, parts in candidates.items():
        with suppress(ValueError):
            readings[order] = date(*parts)
    return readings


def _month(word: str) -> int:
    """Mail programs shorten months in their own ways: "févr.", "Okt."."""
    word = word.lower()
    numbers = {MONTHS[word]} if word in MONTHS else {MONTHS[name] for name in MONTHS if name.startswith(word)}
    return numbers.pop() if len(numbers) == 1 else 0
