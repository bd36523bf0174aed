"""The date of the event that a quote tells of."""

import re
from calendar import monthrange

from shoeleather.rules.conflicts.claims import passage_of
from shoeleather.text.dates import Date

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


def event_dates(text: str, is_record: bool = False) -> list[str]:
    """As YYYY, YYYY-MM or YYYY-MM-DD: the first in prose, and each in a record. A birth is no event of a story."""
    passage, found = passage_of(text), []
    for date in passage.dates:
        before = passage.text[max(0, date.start - 80) : date.start]
        if not (iso := _iso_date(date)) or _COMPARISON.search(before) or _NOT_WHEN.search(before):
            continue
        is_dated = date.month or _YEAR_CUE.search(before) or (is_record and _is_dating_label(before))
        is_aside = not is_record and len(before.split()) > 2 and _MAIN_VERB.match(passage.text, date.end)
        if is_dated and not _BIRTH.search(before) and not _TO_COME.search(before) and not is_aside:
            found.append(iso)
    return list(dict.fromkeys(found if is_record else found[:1]))


def _is_dating_label(before: str) -> bool:
    return bool(re.search(r"(?:ed|date|year)(?:\s(?:on|in))?\Z", _FIELD.sub("", before), re.IGNORECASE))


def _iso_date(date: Date) -> str:
    if not date.year or date.literal or (date.month and (date.day or 1) > monthrange(date.year, date.month)[1]):
        return ""
    return "-".join([f"{date.year:04}", *(f"{part:02}" for part in (date.month, date.day) if part)])
