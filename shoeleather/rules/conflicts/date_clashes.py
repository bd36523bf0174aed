"""Two dates for one event."""

from collections.abc import Iterator
from dataclasses import dataclass

from shoeleather.rules.conflicts import lexicon
from shoeleather.rules.conflicts.amounts import can_agree, is_amount
from shoeleather.rules.conflicts.claims import Claim, passage_of
from shoeleather.rules.conflicts.periods import dates_differ, period_of
from shoeleather.rules.conflicts.topics import Overlap, Topic, overlap, topic_of
from shoeleather.rules.conflicts.verdicts import Verdict, by_publication
from shoeleather.text.dates import Date
from shoeleather.text.figures import Figure

NEARLY_THE_DAY = 14
# A firm may open a depot in one year and a depot in another.
_DONE_TO_MANY = {"open", "close", "build", "launch", "buy", "sign", "appoint", "complete", "demolish"}


@dataclass(eq=False)
class Event:
    date: Date
    topic: Topic
    once: set[str]  # its words for what cannot happen twice
    amounts: list[Figure]


def events_of(claim: Claim) -> Iterator[Event]:
    items = claim.items
    dated = [at for at, item in enumerate(items) if item.date]
    if claim.negations or claim.is_alleged or not dated:
        return
    # "Founded in 1990 and sold in 2001" tells of two events.
    joins = [at for at, item in enumerate(items) if item.key in ("and", ",", "after", "before", "when")]
    for at in dated:
        date = items[at].date
        earlier, later = [p for p in dated if p < at], [p for p in dated if p > at]
        start = min((p for p in joins if earlier[-1] < p < at), default=None) if earlier else 0
        end = min((p for p in joins if at < p < later[0]), default=None) if later else len(items)
        if not date or start is None or end is None or not _is_a_day(date, items[at - 1].key if at else ""):
            continue
        owner = [p for p, item in enumerate(items[:start]) if item.party][:1]
        topic = topic_of(claim, [*owner, *range(start, end)])
        amounts = [item.figure for item in items[start:end] if item.figure and is_amount(item.figure)]
        yield Event(date, topic, topic.words.keys() & lexicon.ONCE.keys(), amounts)


def _is_a_day(date: Date, before: str) -> bool:
    """Not a bound, nor the name of something, as in "the 2019 report"."""
    is_exact = not date.relation and not date.literal and bool(date.year or date.day)
    return is_exact and (before in ("in", "on", "was", "is") or before in lexicon.ONCE or bool(date.day))


def compare_events(first: Event, second: Event) -> Verdict | None:
    ours, theirs = first.topic, second.topic
    if not dates_differ(first.date, second.date) or first.once != second.once:
        return None
    if ours.marks != theirs.marks or ours.claim.doubts != theirs.claim.doubts or not (shared := overlap(ours, theirs)):
        return None
    if _gives(first, second.date) or _gives(second, first.date) or not _is_one_event(first, second, shared):
        return None
    verdict = Verdict("date", (first.date.spelling, second.date.spelling), ours, theirs)
    later = by_publication(ours, theirs, days=1) if ours.claim.doubts else None  # plans change
    return verdict if later is None else verdict.updated_by(later)


def _gives(event: Event, date: Date) -> bool:
    dates = passage_of(event.topic.claim.said.text).dates
    return any(date.value in own.coarser_values() for own in dates)


def _is_one_event(first: Event, second: Event, shared: Overlap) -> bool:
    alike = [(a, b) for a in first.amounts for b in second.amounts if a.unit == b.unit]
    same_size = any(can_agree(a, b) for a, b in alike)
    if (alike and not same_size) or not shared.words:
        return False
    is_one_of_many = any({"a", "an"} & event.topic.claim.keys and not event.amounts for event in (first, second))
    if first.once and not (is_one_of_many and first.once & _DONE_TO_MANY):
        needs_both = first.once & {"buy", "merge", "marry", "sign", "join"} and shared.parties < 2
        if shared.is_identified and not (shared.has_own_parties or shared.swapped_words or needs_both):
            return not any(item.slot == "core" for side in shared.own_words for item in side) or same_size
    if shared.swapped_words > 1 or (first.topic.words.keys() & (lexicon.FLOWS.keys() | lexicon.LEVELS.keys())):
        return False
    if same_size and any(a.unit for a, _ in alike) and shared.is_identified and "fine" in shared.words:
        return True
    ours, theirs = (period_of(event.date, event.topic.claim.said.published) for event in (first, second))
    is_near = first.date.day and second.date.day and ours and theirs and ours.gap(theirs) <= NEARLY_THE_DAY
    return bool(is_near) and len(shared.words) + shared.parties >= 3 and not shared.has_own_parties
