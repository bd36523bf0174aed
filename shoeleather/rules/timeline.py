"""When things happened: the date of a quote's event, and dates as periods that compare at any precision."""

import re
from typing import NamedTuple

from shoeleather.rules.quotes import passage_of
from shoeleather.text.dates import Date
from shoeleather.text.lexicon import WEEKDAYS

_ISO = re.compile(r"\s*(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")
_MONTH = 31
YEAR = 12 * _MONTH

_COMPARISON = re.compile(
    r"(?:\b(?:compared|than|versus|vs|unlike|(?:up|down)\s(?:\S+\s)?(?:from|on)|from\s\S*\d\S*|against\s\S*\d\S*)\s"
    r"(?:[^,;]|(?<=\d),(?=\d)){0,40}|\([^)]*)\Z",
    re.IGNORECASE,
)
# A bound, a deadline or the end of an accounting period is not when something happened.
_NOT_WHEN = re.compile(
    r"(?:\b(?:before|after|by|until|till|beyond|to|through|and|ended|ending|as\sof|as\sat|as\s(?:early|late)\sas|prior\sto|pre|post)"
    r"|©|copyright)[\s-](?:the\s)?(?:end\sof\s)?\Z",
    re.IGNORECASE,
)
_YEAR_CUE = re.compile(
    r"\b(?:in|during|since|(?:early|late|mid)|(?:spring|summer|autumn|fall|winter|end|start|half|quarter)(?:\sof)?)[\s-]\Z",
    re.IGNORECASE,
)
_BIRTH = re.compile(r"\b(?:born|birth|dob)\b[^\n.;]{0,40}\Z", re.IGNORECASE)
_TO_COME = re.compile(r"\b(?:due|will|shall|must|expects?|expected|scheduled|plans?)\b[^\n.;]*\Z", re.IGNORECASE)
# "The deal signed in 1995 stipulates…" tells of nothing that happened in 1995.
_MAIN_VERB = re.compile(r"\s(?:is|are|has|have|[a-z]+[^su\W]s)\b")
_FIELD = re.compile(r":\**\s+\Z")


class Period(NamedTuple):
    """Counted as if every month had 31 days, which keeps order and nearly keeps distance."""

    first: int
    last: int

    def gap(self, other: "Period") -> int:
        return max(self.first - other.last, other.first - self.last, 0)

    @property
    def year(self) -> int:
        return self.first // YEAR


def published_period(published: str) -> Period | None:
    found = _ISO.match(published)
    return _period(int(found[1]), int(found[2] or 0), int(found[3] or 0)) if found else None


def period_of(date: Date, published: str = "") -> Period | None:
    """Returns a date's days. "Last year" and "in May" are counted back from the source's date."""
    if date.year:
        return _period(date.year, date.month, date.day)
    if not (now := published_period(published)):
        return None
    if date.month:
        this_year = _period(now.year, date.month, date.day)
        return this_year if this_year.first <= now.last else _period(now.year - 1, date.month, date.day)
    years_ago = {"last year": 1, "this year": 0}.get(date.literal)
    return None if years_ago is None else _period(now.year - years_ago)


def dates_differ(first: Date, second: Date) -> bool:
    """Says whether two dates differ in a part that both give."""
    parts = zip(first.value[:3], second.value[:3], strict=True)
    is_another_day = len({first.literal, second.literal} & WEEKDAYS) == 2
    return is_another_day or any(ours and theirs and ours != theirs for ours, theirs in parts)


def event_dates(text: str, is_record: bool = False) -> list[str]:
    """Returns the first date of an event in prose, and each in a record, as YYYY, YYYY-MM or YYYY-MM-DD.

    A birth is no event of a story.
    """
    passage, found = passage_of(text), []
    for date in passage.dates:
        before = passage.text[max(0, date.start - 80) : date.start]
        if not date.iso or _COMPARISON.search(before) or _NOT_WHEN.search(before):
            continue
        is_dated = date.month or _YEAR_CUE.search(before) or (is_record and _is_dating_label(before))
        is_aside = not is_record and len(before.split()) > 2 and _MAIN_VERB.match(passage.text, date.end)
        if is_dated and not _BIRTH.search(before) and not _TO_COME.search(before) and not is_aside:
            found.append(date.iso)
    return list(dict.fromkeys(found if is_record else found[:1]))


def _period(year: int, month: int | None = None, day: int | None = None) -> Period:
    first = year * YEAR + ((month or 1) - 1) * _MONTH + (day or 1) - 1
    return Period(first, first + (1 if day else _MONTH if month else YEAR) - 1)


def _is_dating_label(before: str) -> bool:
    return bool(re.search(r"(?:ed|date|year)(?:\s(?:on|in))?\Z", _FIELD.sub("", before), re.IGNORECASE))
