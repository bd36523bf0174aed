"""What a claim is about, and whether two claims are about one thing."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from shoeleather.rules.concepts import NARROWING, NUMBERED, concept
from shoeleather.rules.conflicts.claims import CORE, Item, QuotedClaim
from shoeleather.rules.quotes import is_among
from shoeleather.text.dates import Date
from shoeleather.text.figures import is_amount
from shoeleather.text.name_matching import Name

# Shared words that identify a thing when no name does.
WORDS_FOR_A_NAME = 4


@dataclass(eq=False)
class Topic:
    claim: QuotedClaim
    words: dict[str, Item] = field(default_factory=dict)
    parties: dict[Name, Item] = field(default_factory=dict)
    marks: set[object] = field(default_factory=set)  # qualifiers, ordinals and numbers that are labels
    dates: list[Date] = field(default_factory=list)


@dataclass(frozen=True)
class Overlap:
    words: set[str]
    parties: int
    own_words: tuple[list[Item], list[Item]]
    own_parties: tuple[list[Item], list[Item]]

    @property
    def swapped_words(self) -> int:
        return min(map(len, self.own_words))

    @property
    def has_own_parties(self) -> bool:
        return any(self.own_parties)

    @property
    def is_identified(self) -> bool:
        return bool(self.parties) or len(self.words) >= WORDS_FOR_A_NAME


@cache
def _qualifiers() -> frozenset[str]:
    return frozenset(map(concept, NARROWING))


def is_label(items: list[Item], at: int) -> bool:
    """Says whether a figure is a label, as in "the second fire", "case B-12", "Apollo 11" and "season 3"."""
    figure = items[at].figure
    if not figure or not is_amount(figure):
        return bool(figure and figure.unit in ("ordinal", "identifier"))
    if not at or figure.unit or figure.bound or not figure.spelling.isdecimal():
        return False
    previous = items[at - 1]
    return bool(previous.party and previous.spelling) or previous.spelling.lower() in NUMBERED


def topic_of(claim: QuotedClaim, places: Iterable[int]) -> Topic:
    topic = Topic(claim)
    for at in places:
        item = claim.items[at]
        if item.party:
            if not is_among(item.party, list(topic.parties)):
                topic.parties[item.party] = item
        elif item.date:
            topic.dates.append(item.date)
        elif item.figure:
            if is_label(claim.items, at):
                topic.marks.add(item.figure.number)
        else:
            if item.is_word:
                topic.words.setdefault(item.key, item)
            if item.key in (_qualifiers() if item.is_word else NARROWING):
                topic.marks.add(item.key)
    return topic


def overlap(first: Topic, second: Topic) -> Overlap | None:
    """Returns what two topics share.

    It is None if they fill one slot in two ways: "in Leeds" and "in York", "for a leak" and "for late filing".
    """
    own_parties = _own_parties(first, second), _own_parties(second, first)
    if {item.slot for item in own_parties[0]} & {item.slot for item in own_parties[1]}:
        return None
    own_words = _own_words(first, second), _own_words(second, first)
    if _own_slots(first, own_words[0]) & _own_slots(second, own_words[1]):
        return None
    shared = len(first.parties) - len(own_parties[0])
    if not any(own_parties):
        known = [[*topic.parties] or topic.claim.implied for topic in (first, second)]
        shared = shared or any(is_among(party, known[1]) for party in known[0])
    elif not all(own_parties):  # the other's title, or another of its sentences, may supply the name
        side = 0 if own_parties[0] else 1
        other = (second, first)[side]
        left = [item for item in own_parties[side] if item.party and not is_among(item.party, other.claim.implied)]
        shared += len(own_parties[side]) - len(left)
        own_parties = ([], left) if side else (left, [])
    return Overlap(first.words.keys() & second.words.keys(), shared, own_words, own_parties)


def _own_parties(topic: Topic, other: Topic) -> list[Item]:
    theirs = list(other.parties)
    return [
        item
        for party, item in topic.parties.items()
        if not is_among(party, theirs) and not all(concept(key) in other.words for key in party.keys)
    ]


def _own_words(topic: Topic, other: Topic) -> list[Item]:
    named = {concept(key) for party in other.parties for key in party.keys}
    return [item for key, item in topic.words.items() if key not in other.words and key not in named]


def _own_slots(topic: Topic, own: list[Item]) -> set[str]:
    return {item.slot for item in own} - {item.slot for item in topic.words.values() if item not in own} - {CORE}
