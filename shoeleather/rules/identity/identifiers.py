"""Reads the identifiers that a user types, and compares a date of birth with those of a listing."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from enum import Enum, auto
from importlib import import_module

from stdnum.util import clean

from shoeleather.text.dates import find_calendar_dates

Day = tuple[int, int | None, int | None]

_KEYS = {
    "born": "birth|dob|(date|year) of birth|birth ?(date|year|day)|birthdate",
    "registration": "(company|registration|registered|reg) (number|no)|reg|crn",
    "jurisdiction": "incorporated in|registered in",
    "address": "residence|registered office",
}
# A slip in one of these would make a namesake of the subject, and their check digits show it.
_CHECKED = ("lei", "isin", "iban", "imo")

_YEARS_AROUND_A_GUESS = 3
_EARLIEST_YEAR = 1800  # an earlier one is of another calendar
_PLAIN_DATE = re.compile(r"[\d-]+|(\d\d? )?[A-Za-z]+\.? \d{4}")

_Days = tuple[tuple[int, int, int], tuple[int, int, int]]


class Fit(Enum):
    AGREES = auto()
    UNKNOWN = auto()
    CONFLICTS = auto()


def checked_identifiers(typed: Mapping[str, str]) -> dict[str, str]:
    identifiers: dict[str, str] = {}
    for typed_key, value in typed.items():
        key = " ".join(re.findall(r"[^\W_]+", typed_key.lower()))
        key = next((own for own, others in _KEYS.items() if re.fullmatch(others, key)), key)
        if not (key and any(map(str.isalnum, value))):
            raise ValueError("write each as KEY=VALUE, such as born=1968-04")
        if identifiers.setdefault(key, value) != value:
            raise ValueError(f"{key} is given twice")
        if key == "born" and not birth_date(value):
            raise ValueError(f"born={value} is not one date. Write it as 1968, 1968-04 or 1968-04-23")
        if key in _CHECKED and not import_module(f"stdnum.{key}").is_valid(value):
            raise ValueError(f"{value} is not a valid {key.upper()}: its length or check digits are wrong")
    return identifiers


def birth_date(typed: str) -> Day | None:
    """Reads a date of birth. It is None for 03/04/1968, which could be either of two days."""
    day: Day | None = None
    if iso := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?))?", typed):
        day = int(iso[1]), int(iso[2]) if iso[2] else None, None
    elif len(dates := find_calendar_dates(typed)) == 1 and dates[0].year and not dates[0].literal:
        day = dates[0].year, dates[0].month, dates[0].day
    with suppress(ValueError):
        return day if day and date(day[0], 1 if day[1] is None else day[1], day[2] or 1) else None
    return None


def compact(code: str) -> str:
    """Registers pad a number with zeros, and people leave them out."""
    return re.sub(r"^([A-Z]*)0+", r"\1", clean(code, " -./").upper())


def compare_births(born: str, listed: Sequence[str]) -> tuple[Fit, str]:
    """Returns how the dates fit, and a sentence that says so.

    They conflict only if each listed one is read and ruled out.
    """
    day, shown = birth_date(born), "; ".join(dict.fromkeys(listed))
    if not day:
        return Fit.UNKNOWN, "Only the name was compared, and a namesake would match too."
    if not listed:
        return Fit.UNKNOWN, "The listing has no date of birth, so only the name was compared."
    spans = [_listed_span(text) for text in listed]
    fitting = [span for span in spans if span and _overlap(span, _span(day))]
    if any(first[0] == last[0] for first, last in fitting):  # a guess, or a range of years, fits too many people
        return Fit.AGREES, f"The date of birth agrees: {born}, and the list has {shown}."
    if not fitting and all(span and not _may_be_a_slip(span, day) for span in spans):
        return Fit.CONFLICTS, f"The date of birth conflicts: {born}, but the list has {shown}."
    return Fit.UNKNOWN, f"The list's date of birth ({shown}) neither confirms nor rules out {born}."


def share_a_month(born: str, listed: Sequence[str]) -> bool:
    """Says whether both give the same month, which says far more than a year or a range that fits."""
    day, spans = birth_date(born), filter(None, map(_listed_span, listed))
    return bool(day) and any(day and first[:2] == last[:2] == day[:2] for first, last in spans)


def is_listed_form(text: str) -> bool:
    """Says whether a field of birth is written as lists write it, and not as a phrase with one date."""
    return bool(_listed_span(text) or re.search(r";|^\S+ to \S+$", text))


def _listed_span(text: str) -> _Days | None:
    """Reads "05 Mar 1980", "1980-03", "1967 to 1969" and "circa 1951". Anything else is None."""
    bare = re.sub(r"(?i)^circa ", "", text)
    parts = re.split(r" to |(?<=\d{4})-(?=\d{4})", bare)
    days = [day for part in parts if _PLAIN_DATE.fullmatch(part) and (day := birth_date(part))]
    if len(days) != len(parts) or any(day[0] < _EARLIEST_YEAR for day in days):
        return None
    first, last = min(_span(day)[0] for day in days), max(_span(day)[1] for day in days)
    if bare == text:
        return first, last
    return (first[0] - _YEARS_AROUND_A_GUESS, 1, 1), (last[0] + _YEARS_AROUND_A_GUESS, 12, 31)


def _may_be_a_slip(listed: _Days, born: Day) -> bool:
    """Lists swap the day and the month, and write 1 January where only the year is known."""
    (year, month, day), last = listed
    if last != (year, month, day) or year != born[0]:
        return False
    return (month, day) == (1, 1) or _overlap(_span((year, day, month)), _span(born))


def _span(day: Day) -> _Days:
    year, month, of_month = day
    return (year, month or 1, of_month or 1), (year, month or 12, of_month or 31)


def _overlap(one: _Days, other: _Days) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]
