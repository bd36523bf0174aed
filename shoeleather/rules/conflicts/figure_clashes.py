"""Two figures for one quantity."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from shoeleather.rules.conflicts import lexicon
from shoeleather.rules.conflicts.amounts import can_agree, is_amount
from shoeleather.rules.conflicts.claims import Claim, Item, passage_of
from shoeleather.rules.conflicts.periods import YEAR, Period, dates_differ, period_of, published_period
from shoeleather.rules.conflicts.topics import Overlap, Topic, is_label, overlap, topic_of
from shoeleather.rules.conflicts.verdicts import Verdict, by_publication
from shoeleather.text.figures import Figure
from shoeleather.text.lexicon import CHANGES, CURRENCIES_BEFORE

_CHANGING = lexicon.LEVELS.keys() | lexicon.FLOWS.keys()
_MEASURES = _CHANGING | lexicon.SIZED_EVENTS.keys()
_COUNTED = {"staff", "population", "customer", "member", "shop", "student", "user", "visitor", "passenger"}
_MOST_FIGURES = 6  # a clause with more is a table
_SAME_NEWS = 45  # days within which two reports of "a fine" mean the same one


@dataclass(eq=False)
class Quantity:
    figure: Figure
    topic: Topic
    measure: str  # a concept of the lexicon, or empty
    counted: list[str]  # the words straight after the figure
    is_change: bool


def quantities_of(claim: Claim) -> Iterator[Quantity]:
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


def _comparison_start(items: list[Item]) -> int:
    for at, item in enumerate(items):
        word, following = item.spelling.lower(), items[at + 1 : at + 2]
        if word in lexicon.COMPARING or (word in ("up", "down") and following and following[0].key in ("from", "on")):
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
    is_money = figure.unit in CURRENCIES_BEFORE.values()
    near = [items[p].key for p in sorted(places, key=lambda p: abs(p - at)) if items[p].is_word]
    measures = [key for key in near if key in _MEASURES and not (is_money and key in _COUNTED)]
    # "12 workers were killed" counts deaths, not staff.
    events = [key for key in measures if key in lexicon.SIZED_EVENTS]
    return next(iter(events if events and measures[0] in _COUNTED else measures), "")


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
    if _gives(first, second.figure) or _gives(second, first.figure):
        return None
    return _in_time(verdict, first, second, shared)


def _revises(quantity: Quantity) -> bool:
    """As in "restated", or "the toll has risen to 17"."""
    keys = quantity.topic.claim.keys
    has_risen = quantity.measure in lexicon.SIZED_EVENTS and bool(keys & {"rose", "risen", "rises", "climbed"})
    return has_risen or bool(keys & lexicon.REVISING)


def _gives(quantity: Quantity, figure: Figure) -> bool:
    """Whether its quote has the other's figure too, as last year's or as a part."""
    figures = passage_of(quantity.topic.claim.said.text).figures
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
    if first.measure in lexicon.SIZED_EVENTS:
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
    return any(item.slot in ("from", "for", "on", "core") for item in shared.own_words[smaller])


def _in_time(verdict: Verdict, first: Quantity, second: Quantity, shared: Overlap) -> Verdict | None:
    topics = first.topic, second.topic
    dates = [topic.dates or topic.claim.outer_dates for topic in topics]
    if first.measure not in _CHANGING and not all(map(_is_present, topics)):
        if all(dates):
            return None if any(dates_differ(a, b) for a in dates[0] for b in dates[1]) else verdict
        days = [published_period(topic.claim.said.published) for topic in topics]
        is_bare = first.measure and (
            len(shared.words) + shared.parties < 3 or (first.measure == "fine" and len(shared.words) < 2)
        )
        if is_bare and any(shared.own_words) and not (days[0] and days[1] and days[0].gap(days[1]) <= _SAME_NEWS):
            return None
        return verdict
    if not any(dates):
        is_current = all(map(_is_present, topics))
        later = by_publication(*topics)
        return verdict if later is None else verdict.updated_by(later) if is_current else None
    ours, theirs = map(_as_of, topics)
    if not ours or not theirs:
        return verdict if [date.value for date in dates[0]] == [date.value for date in dates[1]] else None
    if ours.gap(theirs):
        return verdict.updated_by(int(theirs > ours))
    ends_together = ours.last == theirs.last and (first.measure in lexicon.LEVELS or _are_years(topics))
    return verdict if ours == theirs or ends_together else None


def _are_years(topics: tuple[Topic, Topic]) -> bool:
    return all("year" in topic.claim.keys or not any(date.month for date in topic.dates) for topic in topics)


def _is_present(topic: Topic) -> bool:
    keys = topic.claim.keys
    return bool(keys & lexicon.PRESENT) and not keys & {"been", "was", "were", "had"}


def _as_of(topic: Topic) -> Period | None:
    published = topic.claim.said.published
    if dates := topic.dates or topic.claim.outer_dates:
        last = period_of(dates[-1], published)
        return last if last and (len(dates) == 1 or dates[-1].relation == "range") and last.first > YEAR else None
    return published_period(published) if _is_present(topic) else None
