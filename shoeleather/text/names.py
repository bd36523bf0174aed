"""Finds proper names by their capitals, and the US state that a text names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from shoeleather.text.lexicon import (
    ABBREVIATIONS,
    CURRENCIES_BEFORE,
    ENGLISH_MONTHS,
    FUNCTION_WORDS,
    INSTITUTIONS,
    LEGAL_FORMS,
    ONES,
    OPENERS,
    ORDINALS,
    PARTICLES,
    PARTNERS,
    SHORT_MONTHS,
    STATE_CODES,
    TEENS,
    TENS,
    TITLES,
    UNITS_AFTER,
    WEEKDAYS,
)
from shoeleather.text.tokens import Token, plain, tidy, tokenise

NameTokens = Sequence[Token]

_CALENDAR = ENGLISH_MONTHS | SHORT_MONTHS | WEEKDAYS
_ORDINARY = OPENERS | FUNCTION_WORDS | {*ONES, *TEENS, *TENS, *ORDINALS}
_ORDINARY_ENDINGS = ("ing", "ed", "ly", "tion", "tions", "ment", "ments", "ists", "ities", "ness", "ous")
_OPENING_MARKS = frozenset("\"'([*#-—·")
_LONGEST_NAME = 24  # tokens; a longer run of capitals is a headline or a menu


def find_names(text: str) -> list[str]:
    """Names of people, organisations, places and works, as spelled, once each, in order of appearance."""
    return list(_find_names(text))


def spell(name: NameTokens, text: str) -> str:
    return text[name[0].start : name[-1].end - (2 if is_possessive(name[-1]) else 0)]


def is_possessive(token: Token) -> bool:
    return plain(token.spelling).lower().endswith("'s")


def name_runs(text: str, tokens: Sequence[Token]) -> Iterator[NameTokens]:
    """Yields every run of tokens that may be a name. An unknown word that opens a sentence counts as one."""
    at = 0
    while at < len(tokens):
        if not _is_capital(tokens[at]):
            at += 1
            continue
        end = at + 1
        while end - at < _LONGEST_NAME and (further := _extend(tokens, end, text)):
            end = further
        yield from _names_in(tokens[at:end], _opens(tokens, at, text), tokens[end : end + 2])
        at = end


def state_in(text: str) -> tuple[str, str] | None:
    """Returns the name and code of the one US state that a text names."""
    named = {found.lower() for found in re.findall(rf"\b(?:{'|'.join(STATE_CODES)})\b", text, re.IGNORECASE)}
    states = [(name, code) for name, code in STATE_CODES.items() if name.lower() in named]
    return states[0] if len(states) == 1 else None


# The same sentence is read for its subject, for "the company" and for the parties that it names.
@lru_cache(maxsize=5000)
def _find_names(text: str) -> tuple[str, ...]:
    text = tidy(text)
    tokens = tokenise(text)
    lower_case = {token.key for token in tokens if token.spelling.islower()}
    openers, capitalised = set(), set()
    for at, token in enumerate(tokens):
        if not _is_capital(token):
            continue
        if _opens(tokens, at, text):
            openers.add(token.start)
        else:
            capitalised.add(token.key)
    names = []
    for name in name_runs(text, tokens):
        first = name[0]
        unproven = len(name) == 1 and first.start in openers and first.key not in capitalised
        ordinary = not first.spelling.isupper() and (first.key in lower_case or first.key.endswith(_ORDINARY_ENDINGS))
        if len(spelling := spell(name, text)) > 1 and not (unproven and ordinary):
            names.append(spelling)
    return tuple(dict.fromkeys(names))


def _is_capital(token: Token) -> bool:
    return token.spelling != token.spelling.lower() and token.is_word


def _opens(tokens: Sequence[Token], at: int, text: str) -> bool:
    """Says whether a word here has a capital whatever it is."""
    start = at
    while start > max(0, at - 3) and tokens[start - 1].key in _OPENING_MARKS:
        start -= 1
    if start == 0:
        return True
    previous = tokens[start - 1]
    if previous.sentence != tokens[at].sentence or "\n" in text[previous.end : tokens[at].start]:
        return True
    opens_speech = previous.key == "," and tokens[at - 1].key in ('"', "'") and tokens[at - 1].start > previous.end
    return opens_speech or previous.key in (":", "|", "•")


def _extend(tokens: Sequence[Token], end: int, text: str) -> int | None:
    """Where the run that stops before `end` stops once it takes in the next capitalised word."""
    last = tokens[end - 1]
    for at in range(end, min(end + 5, len(tokens))):
        token = tokens[at]
        if token.sentence != last.sentence or "\n" in text[tokens[at - 1].end : token.start]:
            return None
        if text.startswith("$", token.end):
            return None  # "paid Acme US$5"
        if _is_capital(token):
            return at + 1 if _links(last, tokens[end:at], token) else None
    return None


def _links(last: Token, between: Sequence[Token], following: Token) -> bool:
    link = [token.key for token in between]
    if is_possessive(last):
        return not link and following.key in INSTITUTIONS
    if following.key in WEEKDAYS or (link and following.key in _CALENDAR):
        return False
    if link == ["-"]:
        return last.end + 1 == following.start
    if link[:1] == ["."]:
        return (len(last.key) == 1 or last.key in ABBREVIATIONS) and PARTICLES.issuperset(link[1:])
    if link == [","]:
        return LEGAL_FORMS.get(following.key, "company") != "company"
    if link == ["and"]:
        return following.key in PARTNERS
    if link in (["for"], ["for", "the"]):
        return last.key in INSTITUTIONS
    if link in (["of"], ["of", "the"]):
        return last.key not in _CALENDAR
    return link in (["&"], ["the"]) or all(key in PARTICLES or (key == "-" and len(link) > 1) for key in link)


def _names_in(run: NameTokens, opens: bool, following: Sequence[Token]) -> Iterator[NameTokens]:
    """A run less its ordinary first word, its titles and its dates: "Yesterday Acme CEO Jo Lin" holds two names."""
    if opens and _is_ordinary(run[0]) and not (len(run) > 1 and _starts_a_name(run)):
        run = run[1:]
    if run and run[-1].key in _CALENDAR and any(token.key[:1].isdigit() for token in following[:1]):
        run = run[:-1]
    start = 0
    for at in range(len(run) + 1):
        if at == len(run) or (run[at].key in TITLES and not _is_institution(run[at + 1 : at + 2])):
            name = _trimmed(run[start:at])
            if name and not all(map(_names_nothing, name)):
                yield name
            start = at + 1


def _is_institution(words: NameTokens) -> bool:
    return any(word.key in INSTITUTIONS for word in words)


def _is_ordinary(token: Token) -> bool:
    if len(token.spelling) > 1 and token.spelling.isupper():
        return False
    word = token.key.split("'")[0]
    return word in _ORDINARY or word.removesuffix("s") in OPENERS or token.key.endswith("n't")


def _starts_a_name(run: NameTokens) -> bool:
    """ "First National Bank" and "A. N. Other", though their first words are ordinary."""
    if run[1].key == ".":
        return True
    return (
        run[0].key not in FUNCTION_WORDS
        and _is_capital(run[1])
        and run[-1].key in INSTITUTIONS
        and (run[0].key in ORDINALS or not run[0].key.endswith(("ly", "day", "er", "while")))
    )


def _trimmed(name: NameTokens) -> NameTokens:
    capitals = [at for at, token in enumerate(name) if _is_capital(token)]
    return name[capitals[0] : capitals[-1] + 1] if capitals else []


def _names_nothing(token: Token) -> bool:
    if token.key in FUNCTION_WORDS and token.key not in ("will", "can"):
        return len(token.spelling) == 1 or not token.spelling.isupper()
    is_unit = token.key in CURRENCIES_BEFORE or (token.key in UNITS_AFTER and token.spelling.isupper())
    return is_unit or token.key in _CALENDAR or token.key.startswith("i'")
