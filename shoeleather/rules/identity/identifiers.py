"""Identifiers as a user types them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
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
    """None for 03/04/1968, which could be either of two days."""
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
