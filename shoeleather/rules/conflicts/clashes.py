"""Finds the quotes that cannot both be right, and those that update another. When in doubt, there is no clash."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import TypeVar

from shoeleather.rules.conflicts.claims import QuotedClaim, read_claims
from shoeleather.rules.conflicts.comparisons import (
    ClashKind,
    Quantity,
    Verdict,
    assertion_of,
    compare_assertions,
    compare_events,
    compare_quantities,
    events_of,
    in_their_years,
    opposites,
    quantities_of,
)
from shoeleather.rules.conflicts.topics import Topic
from shoeleather.rules.quotes import QuoteInContext, as_written

_QUERY_WORDS = 6
# Of the claims that share a word, only the first are compared, as each is compared with every other.
_MOST_ALIKE = 60

T = TypeVar("T")
_Pair = tuple[tuple[int, T], tuple[int, T]]


@dataclass(frozen=True)
class Clash:
    first: int
    second: int  # for an update, the later
    kind: ClashKind
    values: tuple[str, str]  # as each quote spells them; empty for a contradiction
    is_update: bool
    query: str  # search words for what is in dispute


def find_clashes(quotes: Sequence[QuoteInContext], subjects: Sequence[str] = ()) -> list[Clash]:
    """Returns at most one clash for each pair of quotes from different sources.

    "The company" may stand for a subject.
    """
    claims = [(at, claim) for at, quote in enumerate(quotes) for claim in read_claims(quote, tuple(subjects))]
    clashes: dict[tuple[int, int], Clash] = {}
    for first, second, verdict in _verdicts(claims):
        pair = min(first, second), max(first, second)
        if pair not in clashes or (clashes[pair].is_update and verdict.later is None):
            clashes[pair] = _clash(first, second, verdict)
    return [clashes[pair] for pair in sorted(clashes)]


def _verdicts(claims: list[tuple[int, QuotedClaim]]) -> Iterator[tuple[int, int, Verdict]]:
    quantities = [(at, quantity) for at, claim in claims for quantity in quantities_of(claim)]
    yield from _judged(_sharing(quantities, _keys_of), compare_quantities)
    events = [(at, event) for at, claim in claims for event in events_of(claim)]
    yield from _judged(_sharing(events, lambda event: event.topic.words), compare_events)
    assertions = [(at, topic) for at, claim in claims if (topic := assertion_of(claim))]
    yield from _judged(_at_odds(assertions), compare_assertions)


def _keys_of(quantity: Quantity) -> list[tuple[str, str, str]]:
    """Quantities are compared if they share a unit and a measure or, having no measure, a word."""
    words = [quantity.measure] if quantity.measure else list(quantity.topic.words)
    return [(quantity.figure.unit, quantity.measure, word) for word in words]


def _sharing(entries: list[tuple[int, T]], keys: Callable[[T], Iterable[Hashable]]) -> Iterable[_Pair[T]]:
    groups = defaultdict(list)
    for entry in entries:
        for key in keys(entry[1]):
            groups[key].append(entry)
    return dict.fromkeys(pair for group in groups.values() for pair in combinations(group[:_MOST_ALIKE], 2))


def _at_odds(assertions: list[tuple[int, Topic]]) -> Iterator[_Pair[Topic]]:
    """A negative with each positive that has its rarest word, and each word with its opposite."""
    positive = defaultdict(list)
    for entry in assertions:
        if not entry[1].claim.negations:
            for word in entry[1].words:
                positive[word].append(entry)
    for entry in assertions:
        if entry[1].claim.negations:
            rarest = min(entry[1].words, key=lambda word: len(positive[word]))
            yield from product([entry], positive[rarest])
    for word, others in opposites().items():
        for other in sorted(other for other in others if other > word):
            yield from product(positive[word], positive[other])


def _judged(pairs: Iterable[_Pair[T]], compare: Callable[[T, T], Verdict | None]) -> Iterator[tuple[int, int, Verdict]]:
    for (first, ours), (second, theirs) in pairs:
        verdict = compare(ours, theirs) if first != second else None
        verdict = verdict and in_their_years(verdict)
        if verdict and verdict.first.claim.quote.source != verdict.second.claim.quote.source:
            yield first, second, verdict


def _clash(first: int, second: int, verdict: Verdict) -> Clash:
    ours = _as_quoted(verdict.values[0], verdict.first.claim.quote)
    theirs = _as_quoted(verdict.values[1], verdict.second.claim.quote)
    if verdict.later == 0 or (verdict.later is None and first > second):
        first, second, ours, theirs = second, first, theirs, ours
    return Clash(first, second, verdict.kind, (ours, theirs), verdict.later is not None, _query(verdict))


def _as_quoted(value: str, quote: QuoteInContext) -> str:
    """Leaves out a scale that only a note gave it."""
    return as_written(value, quote.text) or as_written(value.removesuffix(f" {quote.scale}"), quote.text)


def _query(verdict: Verdict) -> str:
    names = [[item.spelling for item in t.parties.values() if item.spelling] for t in (verdict.first, verdict.second)]
    words = [item.spelling.lower() for key, item in verdict.first.words.items() if key in verdict.second.words]
    words = words or [
        item.spelling.lower() for topic in (verdict.first, verdict.second) for item in topic.words.values()
    ]
    named = [name.removesuffix("'s").removesuffix("’s") for name in max(names, key=len)[:2]]
    return " ".join(" ".join([*named, *words[:_QUERY_WORDS]]).split())
