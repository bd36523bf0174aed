"""Split a passage into clauses, and mark the words that each negation or hedge governs."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from shoeleather.rules.checks.wording import meaning
from shoeleather.text.lexicon import (
    ALLEGATION,
    ATTRIBUTION,
    AUXILIARIES,
    CONDITION,
    CONTRASTS,
    HEDGES,
    NEGATORS,
    NOT_NEGATIONS,
    NOUN_NEGATORS,
    PRONOUNS,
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
    """Whether an attribution also covers what came before it, as in "..., police said"."""
    if marker.spelling == "according to" or not after:
        return True
    nearby = [token.key for token in tokens[max(0, marker.place - 8) : marker.place]]
    following = tokens[marker.place + 1].key
    return ("," in nearby or '"' in nearby) and following != "that" and bool(before)


def _is_passive(marker: Marker, tokens: list[Token]) -> bool:
    return (
        marker.spelling.endswith("ed") and marker.place > 0 and tokens[marker.place - 1].key in ("was", "were", "been")
    )
