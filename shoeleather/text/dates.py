"""Finds the dates of a text, reads the day of a header or a dateline, and spells a day."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum
from functools import cache

from shoeleather.text.lexicon import (
    CURRENCIES_BEFORE,
    DATE_RELATIONS,
    ENGLISH_MONTHS,
    FUNCTION_WORDS,
    IRREGULAR_PLURALS,
    MONTHS,
    ORDINALS,
    SCALES,
    UNITS_AFTER,
    WEEKDAYS,
    any_of,
    phrase,
    starts_of,
)
from shoeleather.text.tokens import UNSPACED, Spelled, blank, fold, plain

# These scripts have no case, and folding it for each of their characters makes compiling slow.
_OPEN = rf"(?-i:(?<![^\W{UNSPACED}]))(?<!\d[.,/:])"
_CLOSE = rf"(?-i:(?![^\W{UNSPACED}]))(?![.,/:]\d)"
_DAY_WORDS = {word: day for word, day in ORDINALS.items() if day <= 30} | {
    f"{tens} {word}": base + day
    for tens, base in (("twenty", 20), ("thirty", 30))
    for word, day in ORDINALS.items()
    if day < 10 and base + day <= 31
}
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er)?"
_DAY_WORD = rf"(?P<day>{any_of(_DAY_WORDS)})"
_MONTH = rf"(?P<month>{any_of(MONTHS)})"
_YEAR = r"(?P<year>\d{4})"
_THEN_YEAR = rf"\.?(?:\s?,\s?|\s|-)(?:of\s|de\s)?{_YEAR}"
_NO_UNIT = rf"(?!\s?{any_of([*SCALES, *UNITS_AFTER])}(?!\w))"
_IN_DIGITS = (
    rf"(?<!\w-){_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?:T(?=\d)|{_CLOSE}(?!-\d))",
    rf"(?<!\w-)(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}{_CLOSE}(?!-\d)",
    rf"{_YEAR}年(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?",
)
_WITH_A_MONTH = (
    rf"{_DAY}\.?[\s-](?:of\s|de\s)?{_MONTH}{_THEN_YEAR}{_CLOSE}",
    rf"{_DAY_WORD}\sof\s{_MONTH}(?:{_THEN_YEAR})?{_CLOSE}",
    rf"{_MONTH}\.?\s(?:the\s)?{_DAY}(?:{_THEN_YEAR}{_CLOSE}|{_CLOSE}{_NO_UNIT})",
    rf"{_DAY}\.?\s(?:of\s|de\s)?{_MONTH}{_CLOSE}",
    rf"{_MONTH}{_THEN_YEAR}{_CLOSE}",
    rf"(?P<month>{any_of(ENGLISH_MONTHS)}){_CLOSE}",
)
_RELATIVE = (
    rf"(?={starts_of([*WEEKDAYS, 'yesterday', 'tomorrow', 'last', 'next', 'this'])})"
    rf"(?P<literal>{any_of(WEEKDAYS)}|yesterday|tomorrow|(?:last|next|this)\s(?:week|month|year))s?{_CLOSE}"
)
_ANY_MONTH = re.compile(rf"(?<![a-z])(?={starts_of(MONTHS)}){_MONTH}(?![a-z])", re.IGNORECASE)
_ANY_YEAR = re.compile(_YEAR)
_TO = r"(?:\s?-\s?|\s(?:to|and|until|through)\s)"
_LAST_DAY = r"(?P<until>\d{1,2})(?:st|nd|rd|th)?"
_DAY_RANGES = (
    rf"(?<!\w-){_DAY}{_TO}{_LAST_DAY}\s{_MONTH}{_THEN_YEAR}{_CLOSE}",
    rf"{_MONTH}\.?\s{_DAY}{_TO}{_LAST_DAY}{_THEN_YEAR}{_CLOSE}",
)
_YEARS = re.compile(rf"{_OPEN}{_YEAR}(?:(?P<decade>'?s)|[-/](?P<until>\d{{4}}|\d\d))?{_CLOSE}")
_UNIT_BEFORE = re.compile(rf"(?:(?<![a-z]){any_of(CURRENCIES_BEFORE)}\s?|(?<!\S)-)\Z", re.IGNORECASE)
_UNIT_AFTER = re.compile(rf"[\s-]?{any_of([*SCALES, *UNITS_AFTER])}(?!\w)")
_YEAR_CUE = re.compile(r"\b(?:in|since|until|till|during|before|after|the|a|its|his|her|their|year)\s\Z", re.IGNORECASE)
_MONTH_CUE = re.compile(
    r"\b(?:in|of|on|since|until|by|from|to|and|or|between|before|after|last|next|this|early|late|mid|through)[\s-]\Z",
    re.IGNORECASE,
)
_NEXT_WORD = re.compile(r"\s([^\W\d]{1,30})")
_RELATION = re.compile(rf"\b({any_of(DATE_RELATIONS)})[\s-](?:the\s)?\Z", re.IGNORECASE)
_FITS_A_RANGE = {"", "since", "until", "range"}

# The day of a header, a dateline or a chat's stamp, where 3/4/25 may be in March or in April.
_NUMERIC = r"(?P<first>\d{4}|\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<third>\d{4}|\d\d?)"
_DAY_FIRST = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?\.?[ -](?:de |of )?(?P<month>[^\W\d_]{3,10})\.?,?[ -](?:de )?"
_MONTH_FIRST = (
    r"(?<!\w)(?P<month_before>[^\W\d_]{3,10})\.? (?P<day_after>\d\d?)(?:st|nd|rd|th)?(?:, ?| )(?:\d\d:[\d:]+ )?"
)
WRITTEN_DAY = re.compile(rf"(?<!\d)(?:{_NUMERIC}|(?:{_DAY_FIRST}|{_MONTH_FIRST})(?P<year>\d{{4}}))(?!\d)")
_FIRST_SHORT_YEAR = 69  # as POSIX has it: 69 is 1969, and 68 is 2068
_RECENT_DAYS = 45


@dataclass(frozen=True, slots=True)
class Date(Spelled):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    literal: str = ""  # for what only the same spelling supports: 01/02/2024, a weekday, a decade
    relation: str = ""
    may_be_count: bool = False  # nothing marks this "1500" as a year

    @property
    def value(self) -> tuple[int | None, int | None, int | None, str]:
        return self.year, self.month, self.day, self.literal

    @property
    def iso(self) -> str:
        """It is YYYY, YYYY-MM or YYYY-MM-DD, or empty if there is no year or no one day that it can be."""
        if not self.year or self.literal or (self.month and (self.day or 1) > monthrange(self.year, self.month)[1]):
            return ""
        return "-".join([f"{self.year:04}", *(f"{part:02}" for part in (self.month, self.day) if part)])

    def coarser_values(self) -> set[tuple[int | None, int | None, int | None, str]]:
        """This date and every less precise way to give it."""
        year, month, day, _ = self.value
        values = {self.value, (year, month, None, ""), (year, None, None, ""), (None, month, day, "")}
        values.add((None, month, None, ""))
        if year:
            values.add((None, None, None, f"{year // 10}0s"))
        return values

    def keeps_relation_of(self, quoted: "Date") -> bool:
        relations = {self.relation, quoted.relation}
        if "range" in relations:
            return relations <= _FITS_A_RANGE
        # "Before 5 March 2024" does not mean "before 2024".
        return len(relations) == 1 and (self.relation not in ("before", "after") or self.value == quoted.value)


class Order(Enum):
    UNKNOWN = 0
    DAY_FIRST = 1
    MONTH_FIRST = 2


def find_calendar_dates(text: str) -> list[Date]:
    """Finds every date but bare years, which can be told from identifiers only once those are known."""
    rest = plain(text)
    # Most sentences have no month or no year, and are spared the patterns that need one.
    has_month, has_year = _ANY_MONTH.search(rest), _ANY_YEAR.search(rest)
    dates: list[Date] = []
    if has_month and has_year:
        dates = [
            day for pattern in _DAY_RANGES for match in _compiled(pattern).finditer(rest) for day in _ends(match, text)
        ]
        rest = blank(rest, dates)
    patterns = list(_IN_DIGITS) if has_year else []
    if has_month:
        patterns += _WITH_A_MONTH
    for pattern in (*patterns, _RELATIVE):
        found = [date for match in _compiled(pattern).finditer(rest) if (date := _read_date(match, text))]
        rest = blank(rest, found)
        dates += found
    return dates


def find_years(text: str) -> Iterator[Date]:
    for match in _YEARS.finditer(plain(text)):
        year, (start, end) = int(match["year"]), match.span()
        before = match.string[max(0, start - 12) : start]
        cued = bool(_YEAR_CUE.search(before))
        if not 1000 <= year < 2200 or _UNIT_BEFORE.search(before):
            continue
        if not cued and (_UNIT_AFTER.match(match.string, end) or _counts_something(match)):
            continue
        if match["decade"]:
            yield Date(start, end, text[start:end], literal=f"{year}s", relation=_relation(match))
        elif until := match["until"]:
            last = int(until) if len(until) == 4 else year + (int(until) - year) % 100
            if len(until) == 2 and last - year > 50 and 1 <= int(until) <= 12:
                yield Date(start, end, text[start:end], year, int(until), relation=_relation(match))
            else:
                yield Date(start, match.end("year"), match["year"], year, relation="range")
                yield Date(match.end("year"), end, until, last, relation="range")
        else:
            yield Date(start, end, text[start:end], year, relation=_relation(match), may_be_count=not cued)


def spelled_day(day: str) -> str:
    """Turns 2025-03-05, with or without a time, into 5 March 2025, and 2025-03 into March 2025."""
    is_month = len(day) == len("2025-03")
    try:
        parsed = date.fromisoformat(f"{day}-01" if is_month else day[:10])
    except ValueError:
        return day
    return f"{parsed:%B %Y}" if is_month else f"{parsed.day} {parsed:%B %Y}"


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


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Together they take a tenth of a second to compile, which a process that reads no dates is spared."""
    return re.compile(_OPEN + pattern, re.IGNORECASE)


def _counts_something(year: re.Match[str]) -> bool:
    following = _NEXT_WORD.match(year.string, year.end())
    if not following or year["until"] or year["decade"]:
        return False
    word = following[1]
    return word.islower() and word not in FUNCTION_WORDS and (word.endswith("s") or word in IRREGULAR_PLURALS)


def _ends(match: re.Match[str], text: str) -> Iterator[Date]:
    """Yields both ends of "12 to 18 April 2015"."""
    first, last = _read_date(match, text), int(match["until"])
    if first and first.day and first.day < last <= 31:
        middle = match.start("until")
        yield replace(first, end=middle, relation="range")
        yield replace(first, start=middle, day=last, relation="range")


def _read_date(match: re.Match[str], text: str) -> Date | None:
    parts = {name: part for name, part in match.groupdict().items() if part}
    span = match.start(), match.end(), text[match.start() : match.end()]
    year = int(parts["year"]) if "year" in parts else None
    if "literal" in parts:
        return Date(*span, literal=" ".join(fold(parts["literal"]).split()))
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        if first != second and max(first, second) <= 12:
            return Date(*span, year, literal=fold(match[0]), relation=_relation(match))
        parts |= {"month": str(min(first, second)), "day": str(max(first, second))}
    if not parts["month"].isdecimal() and not _is_month(match, year):
        return None
    month = _number(parts["month"], MONTHS)
    day = _number(parts["day"], _DAY_WORDS) if "day" in parts else None
    if not 1 <= month <= 12 or (day is not None and not 1 <= day <= 31):
        return None
    return Date(*span, year, month, day, relation=_relation(match))


def _number(part: str, names: dict[str, int]) -> int:
    return int(part) if part.isdecimal() else names.get(phrase(part), 0)


def _is_month(match: re.Match[str], year: int | None) -> bool:
    """Not the verbs "may" and "march", nor Theresa May or June Carter."""
    word = match["month"]
    if word in ("may", "march", "mar", "august", "sept"):
        return year is not None
    if word != match[0]:
        return True
    before = match.string[max(0, match.start() - 20) : match.start()]
    if _MONTH_CUE.search(before):
        return True
    following = _NEXT_WORD.match(match.string, match.end())
    in_name = re.search(r"\b[A-Z][a-z]+ \Z", before) or (following and following[1].istitle())
    return word.lower() != "may" and not in_name


def _relation(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 16) : match.start()]
    if word := _RELATION.search(before):
        return DATE_RELATIONS.get(phrase(word[1]), "")
    return ""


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
