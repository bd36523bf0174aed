"""Marks the words that each negation or hedge governs, and compares them between a statement and its quotes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from shoeleather.rules.checks.wording import is_past, meaning
from shoeleather.text.lexicon import (
    ALLEGATION,
    ATTRIBUTION,
    AUXILIARIES,
    CONDITION,
    CONTRASTS,
    FUTURE,
    HEDGES,
    IMPLIED_NEGATORS,
    NEGATORS,
    NEUTRAL,
    NOT_NEGATIONS,
    NOUN_NEGATORS,
    POSSIBILITY,
    PRONOUNS,
    PROSPECT,
    RELATIVES,
)
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token, fold

NEGATION = "negation"
_QUESTION = "question"

_NEGATORS = {fold(word) for word in NEGATORS}
_HEDGES = {fold(word): kind for word, kind in HEDGES.items()}
# More than a sentence can sensibly hold; the limit keeps the work linear.
_MOST_MARKERS = 12

# How many places are weighed for one word; the limit keeps the work linear.
_MOST_PLACES = 60


@dataclass(frozen=True)
class Marker:
    kind: str
    spelling: str
    place: int

    @property
    def negates_verb(self) -> bool:
        return self.kind == NEGATION and self.spelling.lower() not in NOUN_NEGATORS


@dataclass(eq=False)
class Clause:
    sentence: int
    words: list["Word"] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)
    meanings: set[str] = field(default_factory=set)


@dataclass(eq=False)
class Word:
    token: Token
    meaning: str
    place: int
    clause: Clause
    under: list[Marker] = field(default_factory=list)  # the markers that govern it
    heads: list[Marker] = field(default_factory=list)  # those of which it is the nearest word

    def govern(self, marker: Marker) -> None:
        if len(self.under) < _MOST_MARKERS:
            self.under.append(marker)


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


def read_clauses(passage: ParsedText) -> list[Clause]:
    tokens = passage.tokens
    clauses: list[Clause] = []
    main: Clause | None = None
    marked_until = 0
    for place, token in enumerate(tokens):
        if not clauses or token.sentence != clauses[-1].sentence or _starts_clause(tokens, place):
            # ", who ...," interrupts a clause, which goes on after the next comma.
            interrupts = clauses and token.sentence == clauses[-1].sentence and token.key in RELATIVES
            main = (main or clauses[-1]) if interrupts else None
            clause = Clause(token.sentence)
            clauses.append(clause)
        elif main and token.key == ",":
            clause, main = main, None
        if token.key == "?" and len(clause.markers) < _MOST_MARKERS:
            clause.markers.append(Marker(_QUESTION, "?", place))
        if place >= marked_until and token.is_word and passage.is_prose(token):
            for marker in _markers_at(tokens, place):
                marked_until = max(marked_until, place + len(marker.spelling.split()))
                if len(clause.markers) < _MOST_MARKERS:
                    clause.markers.append(marker)
        if place >= marked_until and (token.is_content or token.key[:1].isdigit()):
            clause.words.append(Word(token, meaning(token), place, clause))
            clause.meanings.add(meaning(token))

    sentences: dict[int, list[Clause]] = {}
    for clause in clauses:
        sentences.setdefault(clause.sentence, []).append(clause)
    for sentence in sentences.values():
        _apply_markers(sentence, tokens)
    return clauses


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


def _starts_clause(tokens: list[Token], place: int) -> bool:
    key, previous = tokens[place].key, tokens[place - 1].key
    following = tokens[place + 1].key if place + 1 < len(tokens) else ""
    if key == "and":
        return following in AUXILIARIES or following in PRONOUNS or (previous == "," and following == "the")
    if previous == '"' and place > 1 and tokens[place - 2].key == "," and _HEDGES.get(key) == ATTRIBUTION:
        return True  # "It was not us," said Lin: nothing about Lin is negated
    return key == ";" or (key in CONTRASTS and following != ",") or (key in RELATIVES and previous == ",")


def _markers_at(tokens: list[Token], place: int) -> Iterator[Marker]:
    token = tokens[place]
    following = tokens[place + 1 : place + 3]
    keys = [token.key, *(later.key for later in following)]
    opens = place == 0 or tokens[place - 1].sentence != token.sentence or not tokens[place - 1].is_word
    if token.spelling.istitle() and (not opens or token.key in ("may", "will")):
        return  # Theresa May, Never Say Never
    if " ".join(keys[:2]) in NOT_NEGATIONS or (token.key == "no" and _is_number_sign(token, following)):
        return
    if token.key.endswith("n't") or token.key == "cannot":
        yield Marker(NEGATION, token.spelling, place)
        modal = {"can't": "can", "cannot": "can", "won't": "will"}.get(token.key, token.key[:-3])
        if modal in _HEDGES:
            yield Marker(_HEDGES[modal], token.spelling, place)
        return
    phrases = [" ".join(keys[:length]) for length in range(len(keys), 0, -1)]
    if negator := next((phrase for phrase in phrases if phrase in _NEGATORS), None):
        yield Marker(NEGATION, negator, place)
    if hedge := next((phrase for phrase in phrases if phrase in _HEDGES), None):
        yield Marker(_HEDGES[hedge], hedge, place)


def _is_number_sign(no: Token, following: list[Token]) -> bool:
    """ "No. 10" and "No 10"."""
    keys = [token.key for token in following]
    if keys[:1] == ["."]:
        return len(keys) > 1 and following[1].sentence == no.sentence
    return no.spelling == "No" and bool(keys) and keys[0][:1].isdigit()


def _apply_markers(sentence: list[Clause], tokens: list[Token]) -> None:
    everything = [word for clause in sentence for word in clause.words]
    markers = [(clause, marker) for clause in sentence for marker in clause.markers]
    for clause, marker in markers[: 4 * _MOST_MARKERS]:
        after = [word for word in clause.words if word.place > marker.place]
        before = [word for word in clause.words if word.place < marker.place]
        if marker.kind == _QUESTION or (marker.kind == ATTRIBUTION and _is_tag(marker, before, after, tokens)):
            scope = everything
        elif marker.kind == ATTRIBUTION or (marker.kind == ALLEGATION and marker.spelling[-2:] != "ly" and after):
            # Reported speech runs on to the end of the sentence.
            scope = [word for word in everything if word.place > marker.place]
        elif marker.kind == CONDITION:
            scope = clause.words
        elif not after or (marker.kind == NEGATION and _is_passive(marker, tokens)):
            scope = clause.words or everything  # "the case was dismissed", "..., but it was not"
        elif marker.spelling == "no":
            scope = before[-1:] + after  # "filed no charges"
        else:
            scope = after
        for word in scope:
            word.govern(marker)
        if after:
            after[0].heads.append(marker)


def _is_tag(marker: Marker, before: list[Word], after: list[Word], tokens: list[Token]) -> bool:
    """Says whether an attribution also covers what came before it, as in "..., police said"."""
    if marker.spelling == "according to" or not after:
        return True
    nearby = [token.key for token in tokens[max(0, marker.place - 8) : marker.place]]
    following = tokens[marker.place + 1].key
    return ("," in nearby or '"' in nearby) and following != "that" and bool(before)


def _is_passive(marker: Marker, tokens: list[Token]) -> bool:
    return (
        marker.spelling.endswith("ed") and marker.place > 0 and tokens[marker.place - 1].key in ("was", "were", "been")
    )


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
