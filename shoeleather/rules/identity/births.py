"""Compares a date of birth with those of a listing, which may be several, ranges, years alone or guesses."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from shoeleather.rules.identity.identifiers import Day, birth_date

_YEARS_AROUND_A_GUESS = 3
_EARLIEST_YEAR = 1800  # an earlier one is of another calendar
_PLAIN_DATE = re.compile(r"[\d-]+|(\d\d? )?[A-Za-z]+\.? \d{4}")

Span = tuple[tuple[int, int, int], tuple[int, int, int]]


class Fit(Enum):
    AGREES = auto()
    UNKNOWN = auto()
    CONFLICTS = auto()


def compare_births(born: str, listed: Sequence[str]) -> tuple[Fit, str]:
    """How the dates fit, and a sentence that says so. They conflict only if each listed one is read and ruled out."""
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
    """Whether both give the same month, which says far more than a year or a range that fits."""
    day, spans = birth_date(born), filter(None, map(_listed_span, listed))
    return bool(day) and any(day and first[:2] == last[:2] == day[:2] for first, last in spans)


def is_listed_form(text: str) -> bool:
    """Whether a field of birth is written as lists write it, and not as a phrase with one date."""
    return bool(_listed_span(text) or re.search(r";|^\S+ to \S+$", text))


def _listed_span(text: str) -> Span | None:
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


def _may_be_a_slip(listed: Span, born: Day) -> bool:
    """Lists swap the day and the month, and write 1 January where only the year is known."""
    (year, month, day), last = listed
    if last != (year, month, day) or year != born[0]:
        return False
    return (month, day) == (1, 1) or _overlap(_span((year, day, month)), _span(born))


def _span(day: Day) -> Span:
    year, month, of_month = day
    return (year, month or 1, of_month or 1), (year, month or 12, of_month or 31)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]
