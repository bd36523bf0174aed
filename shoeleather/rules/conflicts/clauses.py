"""Cut a sentence into the parts that each assert one thing, apart from who says so."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from shoeleather.rules.conflicts.lexicon import REPORTING, REPORTING_WITH_THAT
from shoeleather.text.lexicon import AUXILIARIES, CONTRASTS, PRONOUNS, RELATIVES
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

Tokens = Sequence[Token]

_LONGEST_TAG = 10  # tokens in ", a spokesman for the company said"


def sentences_of(passage: ParsedText) -> list[list[Token]]:
    return [list(tokens) for _, tokens in groupby(passage.tokens, key=lambda token: token.sentence)]


def without_brackets(tokens: Tokens) -> list[Token]:
    """Brackets hold last year's figure, a conversion or a gloss."""
    kept, depth = [], 0
    for token in tokens:
        depth += token.key in ("(", "[")
        if not depth:
            kept.append(token)
        depth -= bool(depth) and token.key in (")", "]")
    return kept


def split_attribution(sentence: Tokens) -> tuple[Tokens, Tokens]:
    """The words that say who speaks, and what is said."""
    keys = [token.key for token in sentence]
    commas = [at for at, key in enumerate(keys) if key == ","]
    for at, key in enumerate(keys):
        before = max((comma for comma in commas if comma < at), default=0)
        following = keys[at + 1 : at + 7]
        if key == "according" and following[:1] == ["to"]:
            end = min((comma for comma in commas if comma > at), default=len(keys) - 1) + 1
            return sentence[at:end], [*sentence[:at], *sentence[end:]]
        if not sentence[at].spelling.islower() or (key not in REPORTING and key not in REPORTING_WITH_THAT):
            continue
        ends = not any(token.is_word for token in sentence[at + 1 :])
        if before and at - before <= _LONGEST_TAG and (ends or (key in ("said", "says") and _opens_tag(keys, at))):
            return sentence[before:], sentence[:before]
        if "that" in following and (key in REPORTING or following[0] in ("that", "on", "in")):
            end = at + following.index("that") + 2
            return sentence[:end], sentence[end:]
        if at and not ends and key in ("said", "says", "say", "insisted", "insists"):
            return sentence[: at + 1], sentence[at + 1 :]
    return [], sentence


def _opens_tag(keys: list[str], at: int) -> bool:
    return keys[at - 1] == '"' or (keys[at - 1] == "," and '"' in keys[:at])


def split_clauses(tokens: Tokens) -> Iterator[list[Token]]:
    """Main clauses, each followed by the relative clauses that interrupt it. These open with their pronoun."""
    main: list[Token] = []
    asides: list[list[Token]] = []
    current = main
    for at, token in enumerate(tokens):
        previous = tokens[at - 1].key if at else ""
        following = tokens[at + 1].key if at + 1 < len(tokens) else ""
        if token.key in RELATIVES and previous == ",":
            asides.append(current := [])
        elif current is not main and token.key == ",":
            current = main
        elif main and _starts_clause(previous, token.key, following):
            yield from (main, *asides)
            current, asides = [], []
            main = current
        current.append(token)
    yield from filter(None, (main, *asides))


def _starts_clause(previous: str, key: str, following: str) -> bool:
    if key == "and":
        return following in AUXILIARIES or following in PRONOUNS or (previous == "," and following == "the")
    if key == "as":
        return previous == "," and following not in ("of", "at")
    return key == ";" or (key in CONTRASTS and following != ",")
