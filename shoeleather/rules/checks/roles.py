"""Catch a name in another party's place: who did what to whom."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shoeleather.rules.checks.wording import meaning
from shoeleather.text.lexicon import AUXILIARIES, BE, IRREGULAR_VERBS, MUTUAL_VERBS, PREPOSITIONS
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.names import Name, is_possessive, spell
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

_REST_OF_NAME = re.compile(r" and [A-Z]\w+ [A-Z]\w+")
_REACH = 14  # tokens
_DOER, _DONE_TO = "doer", "done to"
_INDEFINITE_AFTER = ("a", "an", "some", "that", "other", "another")


class _Role(NamedTuple):
    party: Name
    word: Token
    part: str
    """The doer, the one it is done to, or the preposition that ties the party to the word."""


class Misplaced(NamedTuple):
    name: Name
    fault: str
    word: Token | None = None
    """The one that gives the name its role."""


def misplaced_names(text: ParsedText, quotes: ParsedText, issuers: Sequence[str]) -> Iterator[Misplaced]:
    """Yields each name that has another's role. `issuers` are those of the quotes' documents."""
    quoted: dict[str, list[_Role]] = defaultdict(list)
    for role in (*_roles(quotes, quotes.names), *_roles(quotes, _strangers(quotes))):
        quoted[meaning(role.word)].append(role)
    uses = Counter(map(meaning, quotes.tokens))
    for name, word, part in _roles(text, text.names):
        others = quoted[meaning(word)]
        holders = [other for other in others if other.part == part]
        if not holders or _begins_longer_name(name, text, issuers):
            continue
        if any(_is_same_party(name, holder.party) for holder in holders):
            continue
        # Where the quotes also say it of "it" or "the firm", code cannot tell who is meant.
        is_accounted_for = len({other.word for other in others}) == uses[meaning(word)]
        if is_accounted_for and not any(_is_explained(name, holder.party, quotes) for holder in holders):
            theirs, ours = spell(holders[0].party, quotes.text), spell(name, text.text)
            yield Misplaced(name, f'the quotes have "{theirs}" with "{word.spelling}", not "{ours}"', word)


def stand_ins(text: ParsedText, quotes: ParsedText) -> Iterator[Misplaced]:
    """Yields each name that is set among the very words that surround another name in the quotes."""
    holders: dict[tuple[str, ...], list[Name]] = defaultdict(list)
    for name in quotes.names:
        holders[_setting(name, quotes)].append(name)
    for name in text.names:
        others = holders[_setting(name, text)]
        if others and not any(_is_same_party(name, other) for other in others):
            theirs = spell(others[0], quotes.text)
            yield Misplaced(name, f'"{spell(name, text.text)}" stands where the quotes have "{theirs}"')


def _begins_longer_name(name: Name, text: ParsedText, issuers: Sequence[str]) -> bool:
    """The "Food" of the Food and Drug Administration is no party. Two bodies would each have their "the"."""
    if not (rest := _REST_OF_NAME.match(text.text, name[-1].end)):
        return False
    whole, at = spell(name, text.text) + rest[0], text.place(name[0].start)
    return len(name) == 1 or (at > 0 and text.tokens[at - 1].key == "the") or any(whole in one for one in issuers)


def _setting(name: Name, passage: ParsedText) -> tuple[str, ...]:
    start = passage.place(name[0].start)
    around = passage.tokens[max(0, start - 3) : start + len(name) + 3]
    return tuple(token.key for token in around if token not in name and token.sentence == name[0].sentence)


def _is_same_party(one: Name, other: Name) -> bool:
    """A fault is only found where the two cannot be one party."""
    first, second = (" ".join(token.spelling for token in name if token.key != ".") for name in (one, other))
    return compare_names(first.replace(" ,", ","), second.replace(" ,", ",")) >= Grade.ALIKE


def _is_explained(name: Name, holder: Name, quotes: ParsedText) -> bool:
    """ "A manager" may be the named one, if a sentence has both."""
    if not holder[-1].spelling.islower():
        return False
    homes = {other[0].sentence for other in quotes.names if _is_same_party(name, other)}
    return any(token.sentence in homes and token.stem == holder[-1].stem for token in quotes.tokens)


def _strangers(passage: ParsedText) -> list[Name]:
    """Gives nouns such as "managers" and "a clerk", which no "the" or "its" points at someone known."""
    found: list[Name] = []
    is_open = False
    for at, token in enumerate(passage.tokens):
        is_open = is_open or not at or passage.tokens[at - 1].sentence != token.sentence
        if is_open and token.is_content and token.spelling.islower() and not is_past(token):
            found.append([token])
        is_open = token.key in _INDEFINITE_AFTER or (is_open and _is_common(token) and not is_past(token))
    return found


def _roles(passage: ParsedText, parties: Sequence[Name]) -> Iterator[_Role]:
    named = {token for name in passage.names for token in name}
    for party in parties:
        start, sentence = passage.place(party[0].start), party[0].sentence
        end = start + len(party)
        before = [token for token in passage.tokens[max(0, start - _REACH) : start] if token.sentence == sentence][::-1]
        after = [token for token in passage.tokens[end : end + _REACH] if token.sentence == sentence]
        if is_possessive(party[-1]):
            yield from (_Role(party, word, "of") for word in after[:1] if _is_common(word))
            continue
        # Each of "Okafor and Lindqvist" has the role of both.
        while len(before) > 1 and before[0].key in ("and", ",") and before[1] in named:
            before = _from_first(before[1:], named)
        while len(after) > 1 and after[0].key == "and" and after[1] in named:
            after = _from_first(after[1:], named)
        before = before[1:] if before and before[0].key == "the" else before
        if before and before[0].key in PREPOSITIONS:
            part = _DOER if before[0].key == "by" else before[0].key
            yield from (_Role(party, word, part) for word in before[1:2] if _is_common(word) and party[0] in named)
        elif before and is_past(before[0]) and party[0] in named:
            yield _Role(party, before[0], _DONE_TO)
        else:
            yield from _as_subject(party, after, is_aside=bool(before) and before[0].key == ",")


def _as_subject(party: Name, after: list[Token], is_aside: bool) -> Iterator[_Role]:
    """Passes over an aside, as in "Okafor, 45, was fined" and "Its director, Jo Lin, was fined"."""
    keys = [token.key for token in after]
    closing = {",": ",", "(": ")"}.get(keys[0], "") if keys else ""
    if closing == "," and is_aside:
        after = after[1:]
    elif closing in keys[1:]:
        after = after[keys.index(closing, 1) + 1 :]
    for at, word in enumerate(after):
        if is_past(word):
            yield _Role(party, word, _DONE_TO if any(token.key in BE for token in after[:at]) else _DOER)
        if not (word.key in AUXILIARIES or word.key in ("also", "then", "later", "not") or word.key.endswith("ly")):
            return


def _from_first(tokens: list[Token], skipped: set[Token]) -> list[Token]:
    return next((tokens[at:] for at, token in enumerate(tokens) if token not in skipped), [])


def _is_common(token: Token) -> bool:
    return token.is_content and token.spelling.islower() and token.key not in MUTUAL_VERBS


def is_past(token: Token) -> bool:
    return _is_common(token) and (token.key.endswith("ed") or token.key in IRREGULAR_VERBS)
