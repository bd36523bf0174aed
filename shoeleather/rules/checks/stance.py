"""Compare negation and hedging between each word of a text and the place in the quotes that it restates."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from shoeleather.rules.checks.clauses import NEGATION, Clause, Marker, Word, read_clauses
from shoeleather.rules.checks.roles import is_past
from shoeleather.text.lexicon import ALLEGATION, ATTRIBUTION, FUTURE, IMPLIED_NEGATORS, NEUTRAL, POSSIBILITY, PROSPECT
from shoeleather.text.parsed import ParsedText

# How many places are weighed for one word; the limit keeps the work linear.
_MOST_PLACES = 60


class Restatement:
    """Each word of a text, paired with its likeliest places in the quotes.

    A paraphrase shares stray words with clauses that it does not restate. With `paraphrase`, those do not count,
    and a "may" of the text's own is left to the entailment model.
    """

    def __init__(self, text: ParsedText, quotes: ParsedText, paraphrase: bool = False) -> None:
        self._clauses = read_clauses(text)
        quoted = read_clauses(quotes)
        self._text = text
        self._not_invented = {NEGATION, POSSIBILITY} if paraphrase else {NEGATION}
        self._quoted_kinds = {marker.kind for clause in quoted for marker in clause.markers}
        self._pairs = list(_align(self._clauses, quoted))
        # "Nobody was injured" may restate "nobody was hurt".
        self._reworded = {marker.spelling for clause in quoted for marker in clause.markers if paraphrase}
        if paraphrase:
            _release_strays(self._pairs, quoted)

    def negation_faults(self) -> Iterator[str]:
        if NEGATION not in self._quoted_kinds:
            for clause in self._clauses:
                yield from (f'"{marker.spelling}" is not in the quotes' for marker in _negations(clause.markers))
        else:
            yield from self._faults(_negation_fault)
            matched = {marker for word, _ in self._pairs for marker in word.under}
            for clause in self._clauses:
                for marker in _negations(clause.markers):
                    if marker not in matched and marker.spelling not in self._reworded:
                        yield f'"{marker.spelling}" negates nothing that the quotes negate'

    def hedge_faults(self) -> Iterator[str]:
        yield from self._faults(_hedge_fault)
        for clause in self._clauses:
            for marker in clause.markers:
                if marker.kind not in self._not_invented and self._is_invented(marker):
                    yield f'"{marker.spelling}" was added'

    def _is_invented(self, hedge: Marker) -> bool:
        """A new hedge is a new assertion too: that someone was accused, planned something or spoke."""
        if hedge.kind in self._quoted_kinds or (hedge.kind == PROSPECT and FUTURE in self._quoted_kinds):
            return False
        if hedge.kind == ATTRIBUTION:
            # "The filing says" is harmless; "Okafor says" puts words in a mouth.
            named = {token for name in self._text.names for token in name}
            near = self._text.tokens[max(0, hedge.place - 2) : hedge.place]
            if hedge.spelling == "according to" or (near and not near[-1].is_word):
                near = self._text.tokens[hedge.place + 1 : hedge.place + 3]
            return ALLEGATION not in self._quoted_kinds and not named.isdisjoint(near)
        return hedge.spelling != "reportedly"

    def _faults(self, fault_of: Callable[[Word, Word], str | None]) -> Iterator[str]:
        for word, places in self._pairs:
            faults = [fault_of(word, place) for place in places]
            if all(faults):
                yield str(faults[0])


def implied_negations(text: ParsedText) -> set[str]:
    return {marker.spelling for clause in read_clauses(text) for marker in clause.markers} & IMPLIED_NEGATORS


def denied_events(text: ParsedText, quote: ParsedText) -> Iterator[str]:
    """Finds "was never fined" beside a quote that says "fined", with no negation or hedge."""
    quoted = read_clauses(quote)
    if any(clause.markers for clause in quoted):
        return
    done = {word.token.key for clause in quoted for word in clause.words if word.token.key.endswith("ed")}
    for word in (word for clause in read_clauses(text) for word in clause.words if word.token.key in done):
        if any(marker.spelling in ("not", "never") for marker in word.heads):
            yield f'the quotes say "{word.token.spelling}", with no negation'


def presumed_events(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    """Finds "acquired", with no hedge or negation, where the quotes have only "expected to acquire"."""
    said = read_clauses(text)
    if any(clause.markers for clause in said):
        return
    quoted = [word for clause in read_clauses(quotes) for word in clause.words]
    for word in (word for clause in said for word in clause.words if is_past(word.token)):
        uses = [one for one in quoted if one.meaning == word.meaning]
        hedges = [next((m for m in one.heads if m.kind == PROSPECT), None) for one in uses]
        if hedges and all(hedges) and hedges[0]:
            yield f'"{hedges[0].spelling}" was lost'


def _align(clauses: list[Clause], quoted: list[Clause]) -> Iterator[tuple[Word, list[Word]]]:
    places: defaultdict[str, list[Word]] = defaultdict(list)
    neighbours: dict[Word, set[tuple[int, str]]] = {}
    for clause in [*quoted, *clauses]:
        for at, word in enumerate(clause.words):
            near = range(max(0, at - 2), min(len(clause.words), at + 3))
            neighbours[word] = {(other - at, clause.words[other].meaning) for other in near}
    for clause in quoted:
        for word in clause.words:
            places[word.meaning].append(word)

    for clause in clauses:
        shared = {other: len(clause.meanings & other.meanings) for other in quoted}
        for word in clause.words:
            fit = {
                place: shared[place.clause] + len(neighbours[word] & neighbours[place])
                for place in places[word.meaning][:_MOST_PLACES]
            }
            best_fit = max(fit.values(), default=0)
            best = [place for place in fit if fit[place] == best_fit]
            # A name or "the company", borrowed from a clause that is not otherwise restated.
            is_label = not word.token.spelling.islower() or word.token.key in NEUTRAL
            borrowed = is_label and all(shared[place.clause] == 1 and not place.heads for place in best)
            if best and not (borrowed and len(clause.words) > 1):
                yield word, best


def _release_strays(pairs: list[tuple[Word, list[Word]]], quoted: list[Clause]) -> None:
    """A quoted marker still binds if the text restates its nearest word, or half of what it governs."""
    governed = Counter(marker for clause in quoted for word in clause.words for marker in word.under)
    restated = Counter(
        (word.clause, marker) for word, places in pairs for marker in {m for place in places for m in place.under}
    )
    binding = {
        marker
        for word, places in pairs
        for place in places
        for marker in place.heads
        if marker.kind != ATTRIBUTION
        and len(word.clause.meanings & place.clause.meanings) >= min(2, len(word.clause.meanings) - 1)
    }
    for (clause, marker), count in restated.items():
        is_half = 2 * count >= min(len(clause.words), max(governed[marker], 3))
        is_negated_too = marker.kind == NEGATION and _negations(clause.markers)
        if marker.kind == ALLEGATION or is_negated_too or (is_half and marker.kind != FUTURE):
            binding.add(marker)
    for _, places in pairs:
        for place in places:
            place.under = [marker for marker in place.under if marker in binding]


def _negations(markers: Iterable[Marker]) -> list[Marker]:
    # "Neither ... nor" is one negation.
    found = [marker for marker in markers if marker.kind == NEGATION]
    return [marker for at, marker in enumerate(found) if not (at and marker.spelling == "nor")]


def _unmatched_negation(word: Word, other: Word) -> Marker | None:
    """A negation of `word` that `other` lacks. A passive may move a noun out of its reach, but never the verb."""
    negations = _negations(word.under)
    is_verb = any(marker.negates_verb for marker in word.heads)
    available = _negations(other.under if is_verb else dict.fromkeys([*other.clause.markers, *other.under]))
    return negations[-1] if len(negations) > len(available) else None


def _negation_fault(word: Word, quoted: Word) -> str | None:
    if dropped := _unmatched_negation(quoted, word):
        return f'"{dropped.spelling}" was dropped'
    if added := _unmatched_negation(word, quoted):
        return f'"{added.spelling}" was added'
    return None


def _hedge_fault(word: Word, quoted: Word) -> str | None:
    # As with negation, the word next to a hedge must stay under it; others need only share its clause.
    in_clause = Counter(marker.kind for marker in {*word.under, *word.clause.markers})
    governing = Counter(marker.kind for marker in word.under)
    needed = Counter(marker.kind for marker in quoted.under)
    for marker in quoted.under:
        kept = governing if marker in quoted.heads and marker.kind == POSSIBILITY else in_clause
        if marker.kind == ATTRIBUTION:
            lost = not (kept[ATTRIBUTION] or kept[ALLEGATION])
        elif marker.kind == ALLEGATION and not needed[ATTRIBUTION]:
            lost = kept[ALLEGATION] + min(kept[ATTRIBUTION], 1) < needed[ALLEGATION]
        elif marker.kind == FUTURE:
            lost = not (kept[FUTURE] or kept[PROSPECT])
        else:
            lost = marker.kind != NEGATION and kept[marker.kind] < needed[marker.kind]
        if lost:
            return f'"{marker.spelling}" was lost'
    return None
