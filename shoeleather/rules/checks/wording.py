"""Catches assertions that hold no figure or name: new words, words turned round, and altered quotations."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise, takewhile

from shoeleather.text.lexicon import (
    CONTRASTS,
    DETERMINERS,
    HEDGES,
    HONORIFICS,
    IRREGULAR_VERBS,
    LOADED,
    MUTUAL_VERBS,
    NEGATING_PREFIXES,
    NEGATORS,
    NEUTRAL,
    OPPOSITE_LINKS,
    OPPOSITES,
    PREPOSITIONS,
    QUALIFIERS,
    RELATIVES,
    SAME_NAME,
    SWEEPING,
    SYNONYMS,
    TITLES,
)
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token, stem

_WORDS_PER_NEW_WORD = 5
_MOST_NEW_WORDS = 3
_FIGURE_REACH = 8  # tokens
_BREAKS = CONTRASTS | RELATIVES | {",", ";", ":", "(", ")", "—", "and", "."}
_JUDGED_ELSEWHERE = {*HEDGES, *NEGATORS, *SAME_NAME}
_NEVER_ADDED = LOADED | (TITLES - HONORIFICS)

_SPEECH = re.compile(r"""(?<!\w)(?:"[^"\s][^"]*"|[“„][^“”„]+[”“]|«[^«»]+»|['‘]\w(?:[^'‘’]|['’](?=\w))*+['’](?!\w))""")
# An editor's cut, or an insertion in brackets.
_EDIT = re.compile(r"\.\s?\.\s?\.|…|\w*\[[^\[\]]*\]\w*")


def meaning(token: Token) -> str:
    """Returns what a word shares with its other forms and its close synonyms."""
    return _synonyms().get(token.stem, token.stem)


def reversals(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    yield from _opposites(text, quotes)
    yield from _reversing_prefixes(text, quotes)
    yield from _turned_links(text, quotes)
    if "only" in _limiters(text) and _limiters(quotes) == {"not only"}:
        yield 'the quotes say "not only"'


def added_emphasis(text: ParsedText, quotes: ParsedText, labels: ParsedText) -> Iterator[str]:
    """Finds a superlative, a cause or a job title that the quotes do not have."""
    quoted = {meaning(token) for token in quotes.tokens if token.is_word}
    quoted |= {meaning(token) for token in labels.tokens if token.key in TITLES}
    # "Only 140 tonnes" calls a figure small, and rules nothing out.
    amounts = [figure for figure in text.figures if figure.spelling[0].isdigit() or figure.is_money]
    belittling = {text.tokens[at - 1] for figure in amounts if (at := text.place(figure.start))}
    for word in (word for word in text.words if not (word.key == "only" and word in belittling)):
        if (word.key in SWEEPING or word.stem in _stems(_NEVER_ADDED)) and meaning(word) not in quoted:
            yield f'"{word.spelling}" is not in the quotes'


def dropped_qualifiers(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    """Finds a word that the quotes never have without its qualifier, as in "former director" or "adjusted profit"."""
    said = {meaning(word) for word in text.words}
    before: dict[str, list[Token]] = {}
    for first, second in pairwise(quotes.tokens):
        before.setdefault(second.stem, []).append(first)
    for word in text.words:
        firsts = before.get(word.stem, []) if word.is_content and word.key not in QUALIFIERS else []
        if firsts and all(first.key in QUALIFIERS and meaning(first) not in said for first in firsts):
            yield f'the quotes say "{firsts[0].spelling} {word.spelling}"'


def wording_faults(text: ParsedText, quotes: ParsedText, labels: ParsedText) -> Iterator[str]:
    """Finds too many new words. With no model to weigh its meaning, a statement must keep close to its quotes."""
    content = [token for token in text.tokens if token.is_content or token.key[:1].isdigit()]
    if (new := _new_words(text, [quotes, labels])) and not _may_add(new, content, text, quotes):
        yield "words that are not in the quotes: " + ", ".join(dict.fromkeys(word.spelling for word in new))


def is_common_word(token: Token) -> bool:
    return token.is_content and token.spelling.islower() and token.key not in MUTUAL_VERBS


def is_past(token: Token) -> bool:
    return is_common_word(token) and (token.key.endswith("ed") or token.key in IRREGULAR_VERBS)


def speech_faults(text: ParsedText, sources: Sequence[ParsedText]) -> Iterator[str]:
    """Figures and dates may be respelled, and are left to their own checks."""
    known = " | ".join(_spelled(source.words) for source in sources)
    for speech in _SPEECH.finditer(text.text):
        edits = [at for edit in _EDIT.finditer(text.text, *speech.span()) for at in edit.span()]
        bounds = [speech.start(), *edits, speech.end()]
        for start, end in zip(bounds[::2], bounds[1::2], strict=True):
            words = [word for word in text.words if start <= word.start < end]
            if words and _spelled(words) not in known:
                yield f"{speech[0]} is not word for word in the quotes"


def _new_words(text: ParsedText, known: Sequence[ParsedText]) -> list[Token]:
    quoted = {meaning(token) for passage in known for token in passage.tokens if token.is_word}
    named = {token for name in text.names for token in name if len(name) > 1 or token.start}
    return [
        word
        for word in text.words
        if word.is_content and word not in named and meaning(word) not in quoted and not _is_free(word, text)
    ]


def _is_free(word: Token, text: ParsedText) -> bool:
    """Says whether the word asserts nothing, or is one that another check judges."""
    at = text.place(word.start)
    phrase = " ".join(token.key for token in text.tokens[at : at + 2])
    judged = word.key in _JUDGED_ELSEWHERE or phrase in _JUDGED_ELSEWHERE or word.key.endswith("n't")
    return judged or word.key in HONORIFICS or word.stem in _stems(NEUTRAL)


def _may_add(new: list[Token], content: list[Token], text: ParsedText, quotes: ParsedText) -> bool:
    """Scattered new words are a paraphrase; two together, or a phrase made of them, are a new assertion."""
    # In another language, or another alphabet, any new word might be a number or a negation.
    if not (text.is_english or quotes.is_english) or not all(word.spelling.isascii() for word in new):
        return False
    if len(new) > min(_MOST_NEW_WORDS, len(content) // _WORDS_PER_NEW_WORD):
        return False
    added = set(new)
    if any(one in added and other in added for one, other in pairwise(content)):
        return False
    for _, phrase in groupby(text.tokens, key=lambda token: token.key in _BREAKS):
        words = {token for token in phrase if token.is_content or token.key[:1].isdigit()}
        if words and words <= added:
            return False
    return True


def _limiters(passage: ParsedText) -> set[str]:
    pairs = pairwise(["", *(word.key for word in passage.words)])
    return {"not only" if before == "not" else "only" for before, word in pairs if word in ("only", "just")}


def _opposites(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    quoted_sides: dict[tuple[int, int], Token] = {}
    quoted_company: dict[tuple[int, int], set[tuple[int, str]]] = {}
    for word, side, company in _sided_words(quotes):
        quoted_sides.setdefault(side, word)
        quoted_company.setdefault(side, set()).update(company)

    for word, side, company in _sided_words(text):
        for other, opposite in quoted_sides.items():
            if other[0] == side[0] and other != side:
                # With both sides quoted, as in "sales rose and profit fell", the neighbouring words decide.
                own = quoted_company.get(side)
                if own and (-1, meaning(opposite)) in own:
                    continue  # "it opened and closed" says both of one thing
                if own is None or (company & (quoted_company[other] - own) and not company <= own):
                    yield f'"{word.spelling}" where the quotes say "{opposite.spelling}"'


def _reversing_prefixes(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    quoted, said = ({word.stem for word in passage.words} for passage in (quotes, text))
    unprefixed = {
        stem(word.key.removeprefix(prefix)): word
        for word in quotes.words
        for prefix in NEGATING_PREFIXES
        if word.key.startswith(prefix) and len(word.key) > len(prefix) + 3 and word.stem not in said
    }
    for word in text.words:
        if word.is_content and word.stem not in quoted:
            bases = {stem(word.key.removeprefix(prefix)) for prefix in NEGATING_PREFIXES}
            if word.stem in unprefixed or (len(word.key) > 5 and bases & quoted):
                yield f'"{word.spelling}" reverses a word of the quotes'


def _turned_links(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    """Between the same two words, as in "voted for the closure" and "a loan from Acme"."""
    quoted = set(_links(quotes))
    for before, link, after in _links(text):
        if (before, link, after) in quoted:
            continue
        for pair in OPPOSITE_LINKS:
            if link in pair and (before, other := min(pair - {link}), after) in quoted:
                yield f'"{link}" where the quotes say "{other}"'


def _links(passage: ParsedText) -> Iterator[tuple[str, str, str]]:
    tokens = [token for token in passage.tokens if token.key not in DETERMINERS]
    for before, link, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if link.key in PREPOSITIONS and after.is_word and passage.is_prose(after):
            yield meaning(before), link.key, meaning(after)


def _sided_words(passage: ParsedText) -> Iterator[tuple[Token, tuple[int, int], set[tuple[int, str]]]]:
    """Each word that has an opposite, with its row and side, the content word on either side of it, and its figure."""
    sides = _sides()
    words = [word for word in passage.words if word.is_content or word.stem in sides]
    for at, word in enumerate(words):
        for side in sides.get(word.stem, []):
            near = [other for other in (at - 1, at + 1) if 0 <= other < len(words)]
            company = {(o - at, meaning(words[o])) for o in near if words[o].sentence == word.sentence}
            yield word, side, company | {(0, figure) for figure in _figure_of(word, passage)}


def _figure_of(word: Token, passage: ParsedText) -> Iterator[str]:
    """The next in its phrase, if there is one: "a loss before tax of £2m"."""
    start = passage.place(word.start)
    for token in takewhile(lambda token: token.key not in _BREAKS, passage.tokens[start : start + _FIGURE_REACH]):
        if token.sentence == word.sentence and token.key[:1].isdigit():
            yield token.key
            return


@cache
def _stems(words: frozenset[str]) -> frozenset[str]:
    return frozenset(map(stem, words))


@cache
def _synonyms() -> dict[str, str]:
    return {stem(word): stem(min(row)) for row in SYNONYMS for word in row}


@cache
def _sides() -> dict[str, list[tuple[int, int]]]:
    sides: dict[str, list[tuple[int, int]]] = {}
    for row, opposites in enumerate(OPPOSITES):
        for side, words in enumerate(opposites):
            for word_stem in _stems(words):
                sides.setdefault(word_stem, []).append((row, side))
    return sides


def _spelled(words: Sequence[Token]) -> str:
    return f" {' '.join(word.key for word in words)} "
