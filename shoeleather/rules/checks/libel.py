"""Catches an accusation that the quotes do not bear. No judge can override this."""

from collections.abc import Iterator, Sequence
from functools import cache

from shoeleather.rules.checks.hedges import Marker, Word, read_clauses
from shoeleather.rules.checks.wording import meaning
from shoeleather.text.lexicon import ACCUSATIONS, ALLEGATION, DENIALS, PROCEEDINGS
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token, stem

_REACH = 6  # tokens
_CLEARING = DENIALS | {"not", "no", "never", "acquitted", "cleared of"}


def accusing_words(text: ParsedText) -> list[Token]:
    """Returns the words that accuse. Those of a name such as the Serious Fraud Office accuse nobody."""
    named = {token for name in text.names if len(name) > 1 for token in name}
    return [word for word in text.words if word not in named and (word.key in _bearers() or word.stem in _bearers())]


def is_borne(word: Token, quotes: ParsedText) -> bool:
    return any(_bears(token, word) for token in quotes.tokens)


def accusation_faults(accusing: Sequence[Token], text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    if not accusing:
        return
    quoted = [word for clause in read_clauses(quotes) for word in clause.words] if _is_flat(text) else []
    for word in accusing:
        doubts = [[marker for marker in one.under if _doubts(marker, one)] for one in quoted if _bears(one.token, word)]
        if not is_borne(word, quotes):
            yield f'"{word.spelling}" is not in the quotes'
        elif doubts and all(doubts):
            yield f'"{word.spelling}" is stated as a fact, and the quotes say "{doubts[0][0].spelling}"'


def lost_allegations(text: ParsedText, quote: ParsedText) -> Iterator[str]:
    """Finds a statement that gives as a fact what the quote only alleges, even in words that accuse nobody."""
    said = {meaning(word) for word in text.words if word.is_content}
    alleged = [(marker, word) for clause in read_clauses(quote) for word in clause.words for marker in word.under]
    alleged = [(marker, word) for marker, word in alleged if marker.kind == ALLEGATION and word.meaning in said]
    restates_it = any(word.token.spelling.islower() for _, word in alleged)
    if restates_it and 2 * len({word.meaning for _, word in alleged}) >= len(said) and _is_flat(text):
        yield f'"{alleged[0][0].spelling}" was lost'


def _is_flat(text: ParsedText) -> bool:
    """Says whether it has no hedge or negation, and names no proceedings in which the matter is still to be decided."""
    names_proceedings = not {word.stem for word in text.words}.isdisjoint(map(stem, PROCEEDINGS))
    return not names_proceedings and not any(clause.markers for clause in read_clauses(text))


def _doubts(marker: Marker, word: Word) -> bool:
    return marker.kind == ALLEGATION or (marker.spelling in _CLEARING and abs(word.place - marker.place) <= _REACH)


def _bears(quoted: Token, word: Token) -> bool:
    return quoted.stem in (_bearers().get(word.key) or _bearers()[word.stem])


@cache
def _bearers() -> dict[str, frozenset[str]]:
    """Gives the stems that bear each accusing word.

    "Fired" and "knowingly" go by their spelling, as "fire" and "known" accuse nobody.
    """
    return {
        word if word.endswith(("ed", "ly")) else stem(word): frozenset(map(stem, accusing | bearing))
        for accusing, bearing in ACCUSATIONS
        for word in accusing
    }
