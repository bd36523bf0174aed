"""How two claims clash."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from shoeleather.rules.conflicts.lexicon import FLOWS, LEVELS
from shoeleather.rules.conflicts.periods import published_period
from shoeleather.rules.conflicts.topics import Topic

Kind = Literal["figure", "date", "contradiction"]

WELL_APART = 180  # days

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_OWN_PERIOD = re.compile(r"\b(?:the|this)\s(?:financial\s)?(?:year|quarter|month|period)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    values: tuple[str, str]
    first: Topic
    second: Topic
    later: int | None = None  # for an update, 0 or 1

    def updated_by(self, side: int) -> "Verdict":
        return replace(self, later=side)


def by_publication(first: Topic, second: Topic, days: int = WELL_APART) -> int | None:
    """The side whose source is the later by at least so many days."""
    ours, theirs = (published_period(topic.claim.said.published) for topic in (first, second))
    return int(theirs > ours) if ours and theirs and ours.gap(theirs) >= days else None


def in_their_years(verdict: Verdict) -> Verdict | None:
    """Each year's accounts say "during the year" in the same words. Only their titles tell the years apart."""
    topics = verdict.first, verdict.second
    titles = [topic.claim.said.title for topic in topics]
    ours, theirs = (max(_YEAR.findall(title), default="") for title in titles)
    is_series = ours != theirs and _YEAR.sub("", titles[0]) == _YEAR.sub("", titles[1])
    if verdict.kind == "date":  # something that happened in each report's own year
        return None if is_series and ours in verdict.values[0] and theirs in verdict.values[1] else verdict
    if verdict.later is not None or all(topic.dates for topic in topics):
        return verdict
    is_periodic = all(_OWN_PERIOD.search(topic.claim.said.text) for topic in topics)
    if not (ours and theirs):
        return None if is_periodic else verdict
    changes = is_series or is_periodic or any(word in LEVELS or word in FLOWS for word in verdict.first.words)
    return verdict.updated_by(int(theirs > ours)) if ours != theirs and changes else verdict
