"""The three ways in which two claims clash: two figures for one quantity, two dates for one event, and opposites."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Literal

from shoeleather.rules.concepts import COMPARING, FLOWS, LEVELS, ONCE, OPPOSED, PRESENT, REVISING, SIZED_EVENTS, concept
from shoeleather.rules.conflicts.claims import CORE, Item, QuotedClaim
from shoeleather.rules.conflicts.topics import WORDS_FOR_A_NAME, Overlap, Topic, is_label, overlap, topic_of
from shoeleather.rules.quotes import is_same_name, passage_of
from shoeleather.rules.timeline import YEAR, Period, dates_differ, period_of, published_period
from shoeleather.text.dates import Date
from shoeleather.text.figures import Figure, can_agree, is_amount
from shoeleather.text.lexicon import CHANGES

ClashKind = Literal["figure", "date", "contradiction"]

_WELL_APART = 180  # days

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_OWN_PERIOD = re.compile(r"\b(?:the|this)\s(?:financial\s)?(?:year|quarter|month|period)\b", re.IGNORECASE)

_CHANGING = LEVELS.keys() | FLOWS.keys()
_MEASURES = _CHANGING | SIZED_EVENTS.keys()
_COUNTED = {"staff", "population", "customer", "member", "shop", "student", "user", "visitor", "passenger"}
_MOST_FIGURES = 6  # a clause with more is a table
_SAME_NEWS = 45  # days within which two reports of "a fine" mean the same one

_NEARLY_THE_DAY = 14
# A firm may open a depot in one year and a depot in another.
_DONE_TO_MANY = {"open", "close", "build", "launch", "buy", "sign", "appoint", "complete", "demolish"}


@dataclass(frozen=True)
class Verdict:
    kind: ClashKind
    values: tuple[str, str]
    first: Topic
    second: Topic
    later: int | None = None  # for an update, 0 or 1

    def updated_by(self, side: int) -> "Verdict":
        return replace(self, later=side)


@dataclass(eq=False)
class Quantity:
    figure: Figure
    topic: Topic
    measure: str  # a concept of the lexicon, or empty
    counted: list[str]  # the words straight after the figure
    is_change: bool


@dataclass(eq=False)
class Event:
    date: Date
    topic: Topic
    once: set[str]  # its words for what cannot happen twice
    amounts: list[Figure]


def in_their_years(verdict: Verdict) -> Verdict | None:
    """Corrects a verdict by the years in its sources' titles.

    Each year's accounts say "during the year" in the same words. Only their titles tell the years apart.
    """
    topics = verdict.first, verdict.second
    titles = [topic.claim.quote.title for topic in topics]
    ours, theirs = (max(_YEAR.findall(title), default="") for title in titles)
    is_series = ours != theirs and _YEAR.sub("", titles[0]) == _YEAR.sub("", titles[1])
    if verdict.kind == "date":  # something that happened in each report's own year
        return None if is_series and ours in verdict.values[0] and theirs in verdict.values[1] else verdict
    if verdict.later is not None or all(topic.dates for topic in topics):
        return verdict
    is_periodic = all(_OWN_PERIOD.search(topic.claim.quote.text) for topic in topics)
    if not (ours and theirs):
        return None if is_periodic else verdict
    changes = is_series or is_periodic or not _CHANGING.isdisjoint(verdict.first.words)
    return verdict.updated_by(int(theirs > ours)) if ours != theirs and changes else verdict


def quantities_of(claim: QuotedClaim) -> Iterator[Quantity]:
    items = claim.items[: _comparison_start(claim.items)]
    places = [at for at, item in enumerate(items) if item.figure and is_amount(item.figure) and not is_label(items, at)]
    if claim.negations or not 0 < len(places) <= _MOST_FIGURES:
        return
    cuts = [0, *(_cut(items, *pair) for pair in pairwise(places)), len(items)]
    for at, (start, end) in zip(places, pairwise(cuts), strict=True):
        figure, before = items[at].figure, items[at - 1].spelling.lower() if at else ""
        if not figure or before == "from" or figure.spelling.lower() == "one":
            continue
        # A list's figures share the names and dates around it, and each has its own words.
        around = [p for p, item in enumerate(items) if (item.party and p < places[0]) or item.date]
        has_date = any(item.date for item in items[start:end])
        topic = topic_of(claim, sorted({*range(start, end), *(p for p in around if not (has_date and items[p].date))}))
        # "In its third week" holds for every figure that follows.
        topic.marks |= {i.figure.number for p, i in enumerate(items[: places[0]]) if i.figure and is_label(items, p)}
        counted = _counted(items[at + 1 : end])
        measure = _measure(items, at, range(start, end), figure)
        is_change = before == "by" or before in CHANGES or bool({"rise", "fall"} & set(counted[:1]))
        if before == "to":
            topic.marks -= {"rise", "fall"}
            topic.words = {key: item for key, item in topic.words.items() if key not in ("rise", "fall")}
            if start and not measure:  # "revenue rose 5% to £4m"
                measure = _measure(items, at, range(end), figure)
        yield Quantity(figure, topic, measure, counted, is_change)


def compare_quantities(first: Quantity, second: Quantity) -> Verdict | None:
    ours, theirs = first.topic, second.topic
    if first.is_change != second.is_change or ours.marks != theirs.marks or ours.claim.doubts != theirs.claim.doubts:
        return None
    if can_agree(first.figure, second.figure) or not (shared := overlap(ours, theirs)):
        return None
    if not _is_one_quantity(first, second, shared):
        return None
    verdict = Verdict("figure", (first.figure.spelling, second.figure.spelling), ours, theirs)
    for side, (one, other) in enumerate(((first, second), (second, first))):
        if _revises(one) and not _revises(other):
            return verdict.updated_by(side)
    if _gives_figure(first, second.figure) or _gives_figure(second, first.figure):
        return None
    return _in_time(verdict, first, second, shared)


def events_of(claim: QuotedClaim) -> Iterator[Event]:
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
        yield Event(date, topic, topic.words.keys() & ONCE.keys(), amounts)


def compare_events(first: Event, second: Event) -> Verdict | None:
    ours, theirs = first.topic, second.topic
    if not dates_differ(first.date, second.date) or first.once != second.once:
        return None
    if ours.marks != theirs.marks or ours.claim.doubts != theirs.claim.doubts or not (shared := overlap(ours, theirs)):
        return None
    if _gives_date(first, second.date) or _gives_date(second, first.date) or not _is_one_event(first, second, shared):
        return None
    verdict = Verdict("date", (first.date.spelling, second.date.spelling), ours, theirs)
    later = _by_publication(ours, theirs, days=1) if ours.claim.doubts else None  # plans change
    return verdict if later is None else verdict.updated_by(later)


@cache
def opposites() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for pair in OPPOSED:
        one, other = map(concept, pair)
        found.setdefault(one, set()).add(other)
        found.setdefault(other, set()).add(one)
    return found


def assertion_of(claim: QuotedClaim) -> Topic | None:
    """Returns what a claim states as fact."""
    if claim.doubts or claim.is_alleged or claim.negations > 1:
        return None
    topic = topic_of(claim, range(len(claim.items)))
    return topic if topic.words else None


def compare_assertions(first: Topic, second: Topic) -> Verdict | None:
    if first.marks - {"rise", "fall"} != second.marks - {"rise", "fall"} or not (shared := overlap(first, second)):
        return None
    if any(dates_differ(a, b) for a in first.dates for b in second.dates) or not same_roles(first, second):
        return None
    if not _is_pinned_down(first, second, shared):
        return None
    verdict = Verdict("contradiction", ("", ""), first, second)
    later = _by_publication(first, second)
    if first.claim.negations == second.claim.negations:
        if first.claim.negations or not _are_opposed(shared) or bool(first.dates) != bool(second.dates):
            return None
        return verdict if first.dates or later is None else verdict.updated_by(later)
    side = 0 if first.claim.negations else 1
    negative, positive = (first, second) if side == 0 else (second, first)
    if not _denies(negative, positive, shared, side):
        return None
    if "longer" in negative.claim.keys:
        return verdict.updated_by(side)
    if negative.claim.keys & {"yet", "has", "have", "hasn't"} and _by_publication(first, second, days=1) == 1 - side:
        return verdict.updated_by(1 - side)
    is_state = negative.claim.keys & (PRESENT | {"does", "do", "doesn't", "isn't"})
    return verdict.updated_by(later) if is_state and later is not None else verdict


def same_roles(first: Topic, second: Topic) -> bool:
    """Says whether the parties have the same roles: "A sued B" is not "B sued A", but is "B was sued by A"."""
    ours, theirs = ([party for party, item in t.parties.items() if item.slot == CORE] for t in (first, second))
    order = [at for party in ours for at, other in enumerate(theirs) if is_same_name(party, other)]
    turned = ("by" in first.claim.keys) != ("by" in second.claim.keys)
    return order == sorted(order, reverse=turned)


def _by_publication(first: Topic, second: Topic, days: int = _WELL_APART) -> int | None:
    """The side whose source is the later by at least so many days."""
    ours, theirs = (published_period(topic.claim.quote.published) for topic in (first, second))
    return int(theirs > ours) if ours and theirs and ours.gap(theirs) >= days else None


def _comparison_start(items: list[Item]) -> int:
    for at, item in enumerate(items):
        word, following = item.spelling.lower(), items[at + 1 : at + 2]
        if word in COMPARING or (word in ("up", "down") and following and following[0].key in ("from", "on")):
            return at
    return len(items)


def _cut(items: list[Item], left: int, right: int) -> int:
    """Where one figure's words end and the next one's begin."""
    between = range(right - 1, left, -1)
    joins = [at for at in between if items[at].key in ("and", ",", "with")]
    return next(iter(joins or [at for at in between if not items[at].is_word and items[at].key]), right)


def _counted(after: list[Item]) -> list[str]:
    words: list[str] = []
    for item in after[:5]:
        if item.is_word:
            words.append(item.key)
        elif item.key != "-" and (words or item.key not in ("of", "the")):
            break
    return words


def _measure(items: list[Item], at: int, places: range, figure: Figure) -> str:
    near = [items[p].key for p in sorted(places, key=lambda p: abs(p - at)) if items[p].is_word]
    measures = [key for key in near if key in _MEASURES and not (figure.is_money and key in _COUNTED)]
    # "12 workers were killed" counts deaths, not staff.
    events = [key for key in measures if key in SIZED_EVENTS]
    return next(iter(events if events and measures[0] in _COUNTED else measures), "")


def _revises(quantity: Quantity) -> bool:
    """As in "restated", or "the toll has risen to 17"."""
    keys = quantity.topic.claim.keys
    has_risen = quantity.measure in SIZED_EVENTS and bool(keys & {"rose", "risen", "rises", "climbed"})
    return has_risen or bool(keys & REVISING)


def _gives_figure(quantity: Quantity, figure: Figure) -> bool:
    """Says whether its quote has the other's figure too, as last year's or as a part."""
    figures = passage_of(quantity.topic.claim.quote.scaled_text).figures
    return any(
        own.unit == figure.unit and is_amount(own) and not own.bound and can_agree(own, figure) for own in figures
    )


def _is_one_quantity(first: Quantity, second: Quantity, shared: Overlap) -> bool:
    if not shared.is_identified or first.measure != second.measure:
        return False
    own = {item.key for side in shared.own_words for item in side}
    counted = [[key for key in quantity.counted if key in own] for quantity in (first, second)]
    # "12 electric buses" are some of "30 buses".
    narrowed = any(len(q.counted) > 1 and q.counted[0] in own and q.counted[1] not in own for q in (first, second))
    if all(counted) or narrowed:
        return False
    if first.measure in SIZED_EVENTS:
        return shared.swapped_words <= len(shared.words) + shared.parties - 1
    if shared.has_own_parties:
        return False
    if first.measure:
        return shared.swapped_words <= 1 and not _is_part(first, second, shared)
    if not first.figure.unit and not set(first.counted) & set(second.counted):
        return False
    return len(shared.words) + shared.parties >= 3 and shared.swapped_words <= (len(shared.words) - 1) // 3


def _is_part(first: Quantity, second: Quantity, shared: Overlap) -> bool:
    """ "Revenue from batteries" is less than revenue."""
    smaller = 0 if float(first.figure.number) < float(second.figure.number) else 1
    return any(item.slot in ("from", "for", "on", CORE) for item in shared.own_words[smaller])


def _in_time(verdict: Verdict, first: Quantity, second: Quantity, shared: Overlap) -> Verdict | None:
    topics = first.topic, second.topic
    dates = [topic.dates or topic.claim.outer_dates for topic in topics]
    if first.measure not in _CHANGING and not all(map(_is_present, topics)):
        if all(dates):
            return None if any(dates_differ(a, b) for a in dates[0] for b in dates[1]) else verdict
        days = [published_period(topic.claim.quote.published) for topic in topics]
        is_bare = first.measure and (
            len(shared.words) + shared.parties < 3 or (first.measure == "fine" and len(shared.words) < 2)
        )
        if is_bare and any(shared.own_words) and not (days[0] and days[1] and days[0].gap(days[1]) <= _SAME_NEWS):
            return None
        return verdict
    if not any(dates):
        is_current = all(map(_is_present, topics))
        later = _by_publication(*topics)
        return verdict if later is None else verdict.updated_by(later) if is_current else None
    ours, theirs = map(_as_of, topics)
    if not ours or not theirs:
        return verdict if [date.value for date in dates[0]] == [date.value for date in dates[1]] else None
    if ours.gap(theirs):
        return verdict.updated_by(int(theirs > ours))
    ends_together = ours.last == theirs.last and (first.measure in LEVELS or _are_years(topics))
    return verdict if ours == theirs or ends_together else None


def _are_years(topics: tuple[Topic, Topic]) -> bool:
    return all("year" in topic.claim.keys or not any(date.month for date in topic.dates) for topic in topics)


def _is_present(topic: Topic) -> bool:
    keys = topic.claim.keys
    return bool(keys & PRESENT) and not keys & {"been", "was", "were", "had"}


def _as_of(topic: Topic) -> Period | None:
    published = topic.claim.quote.published
    if dates := topic.dates or topic.claim.outer_dates:
        last = period_of(dates[-1], published)
        return last if last and (len(dates) == 1 or dates[-1].relation == "range") and last.first > YEAR else None
    return published_period(published) if _is_present(topic) else None


def _is_a_day(date: Date, before: str) -> bool:
    """Not a bound, nor the name of something, as in "the 2019 report"."""
    is_exact = not date.relation and not date.literal and bool(date.year or date.day)
    return is_exact and (before in ("in", "on", "was", "is") or before in ONCE or bool(date.day))


def _gives_date(event: Event, date: Date) -> bool:
    dates = passage_of(event.topic.claim.quote.text).dates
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
            return not any(item.slot == CORE for side in shared.own_words for item in side) or same_size
    if shared.swapped_words > 1 or first.topic.words.keys() & _CHANGING:
        return False
    if same_size and any(a.unit for a, _ in alike) and shared.is_identified and "fine" in shared.words:
        return True
    ours, theirs = (period_of(event.date, event.topic.claim.quote.published) for event in (first, second))
    is_near = first.date.day and second.date.day and ours and theirs and ours.gap(theirs) <= _NEARLY_THE_DAY
    return bool(is_near) and len(shared.words) + shared.parties >= 3 and not shared.has_own_parties


def _is_pinned_down(first: Topic, second: Topic, shared: Overlap) -> bool:
    """A name in one of them, or enough words. "He did not tell her" could be about anything."""
    is_named = any(item.spelling for topic in (first, second) for item in topic.parties.values())
    is_the_subject = all(topic.parties and topic.claim.quote.organisations for topic in (first, second))
    return is_named or is_the_subject or len(shared.words) >= WORDS_FOR_A_NAME


def _are_opposed(shared: Overlap) -> bool:
    for side in (0, 1):
        own, others = shared.own_words[side], {item.key for item in shared.own_words[1 - side]}
        if len(own) == 1 and len(others) <= 2 and opposites().get(own[0].key, set()) & others:
            return shared.is_identified and not shared.has_own_parties
    return False


def _denies(negative: Topic, positive: Topic, shared: Overlap, side: int) -> bool:
    """ "Did not dump waste" denies "dumped waste at night", but not the other way round."""
    if shared.own_words[side] or shared.own_parties[side] or (negative.dates and not positive.dates):
        return False
    if any(item.slot == CORE for item in shared.own_parties[1 - side]) or negative.claim.keys & {
        "all",
        "only",
        "until",
    }:
        return False
    amounts = [[i.figure for i in t.claim.items if i.figure and is_amount(i.figure)] for t in (negative, positive)]
    if not all(any(can_agree(ours, theirs) for theirs in amounts[1]) for ours in amounts[0]):
        return False
    return shared.is_identified and len(shared.own_words[1 - side]) <= len(shared.words) + 1
