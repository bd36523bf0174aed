"""What the sources make most of, whatever was asked: they lead with it, and they come back to it."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from tasks.answer.candidates import Candidate
from tasks.answer.library import Library
from tasks.answer.topics import says_the_same, substance

SHORTLIST = 300
FEWEST_TERMS = 6
TOLD_DISCOUNT = 0.4  # what a word is still worth once a chosen sentence has it
LEDE_CHARACTERS, LEDE_SHARE, LEDE_BOOST = 150, 0.08, 1.0
SPEECH = 0.6  # a report of what happened goes before what someone said of it
SHORT_TEXT = 5000  # characters
TYPICAL_TERMS = 14


class Salience:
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
        waiting = [one for one in sorted(fresh, key=worth, reverse=True)[:SHORTLIST] if one.standing.bears_on_party]
        while waiting:
            best = max(waiting, key=lambda one: worth(one) * (1.0 if one.standing.is_own else 0.7))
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


def _is_told_by_another(candidate: Candidate) -> bool:
    scope, passage, sentence = candidate.scope, candidate.passage, candidate.sentence
    if (scope.is_issuer_of(passage) and len(passage.document.text) > SHORT_TEXT) or sentence.is_heading:
        return False
    return scope.is_main_party_of(passage) or any(phrase[0] in sentence.terms for phrase in scope.phrases)
