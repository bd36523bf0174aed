"""Chooses which answers a report states, by their seriousness and by what the sources make most of."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from shoeleather.settings.playbooks import GRAVEST, LASTING, RED_FLAG
from shoeleather.text.sentences import Sentence
from tasks.answer.library import Library
from tasks.answer.topics import Candidate, Candidates, Match, says_the_same, substance
from tasks.evidence import Excerpt

WORDS_A_FINDING = 220  # times the depth's findings: what a report may quote, before its key facts and the replies
LEADS = 3
GRAVEST_CREDIT = 1.5  # a conviction or a bankruptcy comes with no sum, and must not lose to one
SAME_AMOUNT = 0.02

# What an answer loses, so that a report tells many things before it tells one thing often.
REPEAT_COST = 2.4  # for each earlier answer to its question
OVERLAP_COST = 8.0  # for having all the rare words of an earlier one
OUTDATED_COST = 2.0  # for each later annual report


SHORTLIST = 300
FEWEST_TERMS = 6
TOLD_DISCOUNT = 0.4  # what a word is still worth once a chosen sentence has it
LEDE_CHARACTERS, LEDE_SHARE, LEDE_BOOST = 150, 0.08, 1.0
SPEECH = 0.6  # a report of what happened goes before what someone said of it
SHORT_TEXT = 5000  # characters
TYPICAL_TERMS = 14


@dataclass(eq=False)
class WeighedMatch:
    """An answer to one of a topic's questions, with how much a reader needs it."""

    match: Match
    topic: int
    weight: float = 0.0

    @property
    def sentence(self) -> Sentence:
        return self.match.candidate.sentence

    @property
    def is_lasting(self) -> bool:
        return self.match.ask.seriousness >= LASTING


class Salience:
    """Measures what the sources make most of, whatever was asked: they lead with it, and they come back to it."""

    def __init__(self, library: Library, candidates: Sequence[Candidate], also: Container[Candidate] = ()) -> None:
        """A party's own filings repeat their set phrases most, so of those only the sentences in `also` count."""
        self._told = [one for one in candidates if one in also or _is_told_by_another(one)]
        places: dict[str, set[tuple[str, int]]] = defaultdict(set)
        for candidate in self._told:
            for term in candidate.sentence.terms:
                places[term].add((candidate.passage.source, candidate.passage.position))
        own = {term for one in self._told[:1] for phrase in one.scope.phrases for term in phrase}
        self._weights = {
            term: math.log(0.2 + len(held)) * math.sqrt(library.index.rarity(term))
            for term, held in places.items()
            if term not in own
        }
        worths = sorted(self._worth(one, self._weights) for one in self._told)
        self._high = worths[len(worths) * 19 // 20] if worths else 0.0

    def of(self, candidate: Candidate) -> float:
        """From 0, to 1 for the top twentieth."""
        return min(self._worth(candidate, self._weights) / self._high, 1.0) if self._high else 0.0

    def in_turn(self, told: Iterable[Candidate] = (), boosts: Mapping[Candidate, float] = {}) -> Iterator[Candidate]:
        """Yields the sentence that adds most to those before it, again and again."""
        weights = dict(self._weights)

        def note(candidate: Candidate) -> None:
            for term in set(candidate.sentence.terms) & weights.keys():
                weights[term] *= TOLD_DISCOUNT

        def worth(candidate: Candidate) -> float:
            return self._worth(candidate, weights) * boosts.get(candidate, 1.0)

        told = list(told)
        for candidate in told:
            note(candidate)
        fresh = (
            one for one in self._told if one not in told and sum(map(str.isalpha, one.sentence.terms)) >= FEWEST_TERMS
        )
        waiting = [one for one in sorted(fresh, key=worth, reverse=True)[:SHORTLIST] if one.attribution.bears_on_party]
        while waiting:
            best = max(waiting, key=lambda one: worth(one) * (1.0 if one.attribution.is_own else 0.7))
            waiting = [one for one in waiting if one is not best and not says_the_same(one.sentence, best.sentence)]
            note(best)
            yield best

    def _worth(self, candidate: Candidate, weights: Mapping[str, float]) -> float:
        sentence = candidate.sentence
        terms = set(sentence.terms)
        worth = sum(weights.get(term, 0.0) for term in terms) / math.pow(max(len(terms), TYPICAL_TERMS), 0.75)
        is_lede = not sentence.block.story and candidate.scope.is_main_party_of(candidate.passage)
        reach = LEDE_CHARACTERS + LEDE_SHARE * len(candidate.passage.document.text)
        lede = LEDE_BOOST / (1 + (sentence.start / reach) ** 2) if is_lede else 0.0
        is_speech = sentence.text.startswith(('"', "“"))
        return worth * (1 + lede + substance(sentence.text) / 20) * (SPEECH if is_speech else 1.0)


def choose(
    library: Library, entries: Iterable[WeighedMatch], candidates: Candidates, salience: Salience, limit: int
) -> tuple[list[WeighedMatch], list[WeighedMatch]]:
    """Returns those to state, the weightiest first, and the leads."""
    entries = _each_once(entries)
    answering = [entry for entry in entries if entry.match.answers]
    sums = sorted(filter(None, (_amount(entry.sentence) for entry in answering if entry.match.is_flag)))
    for entry in answering:
        entry.weight = _weight(entry.match, salience, sums[len(sums) * 9 // 10] if sums else 0)
        age = min(candidates.reports_since(entry.match.candidate), 3)
        entry.weight -= age * (OUTDATED_COST / 6 if entry.is_lasting else OUTDATED_COST)
    stated = _within_room(_varied(library, answering), limit)
    unstated = sorted((entry for entry in answering if entry not in stated), key=lambda entry: -entry.weight)
    near = sorted((e for e in entries if e.match.is_near and not e.match.answers), key=lambda e: -e.match.score)
    open_topics = sorted({entry.topic for entry in near} - {entry.topic for entry in stated})
    return stated, unstated + [one for topic in open_topics for one in [e for e in near if e.topic == topic][:LEADS]]


def _each_once(entries: Iterable[WeighedMatch]) -> list[WeighedMatch]:
    """A sentence goes under the question that it answers best, or the gravest where it answers several well."""

    def claim(entry: WeighedMatch) -> tuple[bool, float]:
        match = entry.match
        return match.answers, match.score + (match.ask.seriousness if match.is_flag else 0)

    best: dict[Candidate, WeighedMatch] = {}
    for entry in sorted(entries, key=claim, reverse=True):
        best.setdefault(entry.match.candidate, entry)
    return list(best.values())


def _weight(match: Match, salience: Salience, large_sum: float) -> float:
    """How much a reader needs it: by what it is, how surely, how large, and how much the sources make of it."""
    candidate = match.candidate
    amount = _amount(candidate.sentence)
    size = min(max(2.5 + math.log10(amount / large_sum), 0.5), 2.5) if amount and large_sum else 0.0
    seriousness = match.ask.seriousness if match.is_flag else min(match.ask.seriousness, RED_FLAG - 1)
    gravity = 1.5 * seriousness + (GRAVEST_CREDIT if seriousness == GRAVEST else 0)
    return gravity + min(match.score, 8) / 2 + size + salience.of(candidate) + candidate.attribution.is_own


def _varied(library: Library, entries: Sequence[WeighedMatch]) -> list[WeighedMatch]:
    """Takes the weightiest again and again, each time marking down what it has already told."""
    keywords = {entry: library.keywords(entry.sentence.terms) for entry in entries}
    own, repeats = {entry: entry.weight for entry in entries}, dict.fromkeys(entries, 0.0)
    overlaps = dict.fromkeys(entries, 0.0)
    waiting, taken = list(entries), []
    while waiting:
        best = max(waiting, key=lambda entry: entry.weight)
        taken.append(best)
        waiting = [entry for entry in waiting if entry is not best and not _retells(entry, best)]
        for entry in waiting:
            if entry.match.ask is best.match.ask:
                repeats[entry] += REPEAT_COST / 5 if entry.is_lasting and _amount(entry.sentence) else REPEAT_COST / 2
                repeats[entry] += 0 if entry.is_lasting else REPEAT_COST / 2
            overlaps[entry] = max(overlaps[entry], keywords[entry].coverage(best.sentence.terms) ** 2)
            entry.weight = own[entry] - repeats[entry] - OVERLAP_COST * overlaps[entry]
    return taken


def _within_room(ordered: Sequence[WeighedMatch], limit: int) -> list[WeighedMatch]:
    """Each narrow question's best answer comes before any question's second."""
    firsts = {id(entry.match.ask): entry for entry in reversed(ordered)}.values()
    stated: list[WeighedMatch] = []
    quoted: list[Excerpt] = []
    room = WORDS_A_FINDING * limit
    for entry in sorted(ordered, key=lambda entry: entry not in firsts):
        excerpt = entry.match.candidate.excerpt(0, qualified=entry.match.is_flag)
        is_told = any(
            excerpt.overlaps(other) and other.start <= excerpt.start <= excerpt.end <= other.end for other in quoted
        )
        most = limit if (entry.match.is_flag and entry.is_lasting) or entry.match.is_whole_topic else max(limit // 4, 1)
        has_room = room > 0 or entry.match.is_whole_topic
        if has_room and not is_told and sum(other.match.ask is entry.match.ask for other in stated) < most:
            stated.append(entry)
            quoted.append(excerpt)
            room -= len(excerpt.text.split())
    return sorted(stated, key=lambda entry: -entry.weight)


def _retells(one: WeighedMatch, other: WeighedMatch) -> bool:
    """Whether it gives the same sum for the same kind of thing. One that differs may be a dispute, and is kept."""
    ours, theirs = _amount(one.sentence), _amount(other.sentence)
    are_alike = one.match.ask is other.match.ask or (one.is_lasting and other.is_lasting)
    is_same_party = one.match.candidate.attribution.other == other.match.candidate.attribution.other
    return bool(ours) and abs(ours - theirs) <= SAME_AMOUNT * ours and are_alike and is_same_party


def _amount(sentence: Sentence) -> float:
    sums = (figure for figure in sentence.figures if figure.is_money and isinstance(figure.number, Fraction))
    return next((abs(float(figure.number)) for figure in sums), 0.0)


def _is_told_by_another(candidate: Candidate) -> bool:
    scope, passage, sentence = candidate.scope, candidate.passage, candidate.sentence
    if (scope.is_issuer_of(passage) and len(passage.document.text) > SHORT_TEXT) or sentence.is_heading:
        return False
    return scope.is_main_party_of(passage) or any(phrase[0] in sentence.terms for phrase in scope.phrases)
