"""Compares the names of a statement with those of its quotes, and catches a name in another party's place."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shoeleather.rules.checks.evidence import Grounds
from shoeleather.rules.checks.wording import is_common_word, is_past, meaning
from shoeleather.text.lexicon import AUXILIARIES, BE, DISTINGUISHING, INSTITUTIONS, LEGAL_FORMS, PREPOSITIONS, TITLES
from shoeleather.text.name_matching import Grade, compare_names, find_mentions, has_name, says_no_more
from shoeleather.text.names import NameTokens, is_possessive, spell
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

# "Russian" and "Russia" differ only in their last few letters.
_SHORTEST_ROOT = 4
_ADJECTIVE_ENDINGS = ("an", "ans", "ese", "ish", "i", "ic")

_REST_OF_NAME = re.compile(r" and [A-Z]\w+ [A-Z]\w+")
_REACH = 14  # tokens
_DOER, _DONE_TO = "doer", "done to"
_INDEFINITE_AFTER = ("a", "an", "some", "that", "other", "another")


class _Role(NamedTuple):
    party: NameTokens
    word: Token
    part: str
    """The doer, the one it is done to, or the preposition that ties the party to the word."""


class Misplaced(NamedTuple):
    name: NameTokens
    fault: str
    word: Token | None = None
    """The one that gives the name its role."""


def unsupported_names(text: ParsedText, evidence: Grounds) -> list[NameTokens]:
    """Gives the names that have a word from nowhere, or that are made of two other names."""
    passages = [evidence.quotes, evidence.labels]
    words = {token.key: token for passage in passages for token in passage.tokens if token.is_word}
    known = [name for passage in passages for name in passage.names]
    stems = {token.stem for token in words.values()} | {form for name in known for form in _initialisms(name)}

    def is_supported(name: NameTokens) -> bool:
        own = [token for token in name if token.is_content and text.is_prose(token) and token.key not in LEGAL_FORMS]
        if all({token.stem, token.key} & stems or any(_is_akin(token.key, key) for key in words) for token in own):
            return not _is_crossed(own, known)
        is_spelled_out = any(words[key].spelling.isupper() for key in _initialisms(name) & words.keys())
        return is_spelled_out or _is_known(name, text, passages) or _is_in_full(spell(name, text.text), evidence)

    return [name for name in text.names if not is_supported(name)]


def is_opener(name: NameTokens, text: ParsedText) -> bool:
    """Says whether it is a lone word that opens a sentence, and so has a capital even if it is no name."""
    at = text.place(name[0].start)
    opens = at == 0 or text.tokens[at - 1].sentence != name[0].sentence or text.tokens[at - 1].key in (":", '"')
    return opens and len(name) == 1 and name[0].spelling[1:].islower()


def doubtful_names(text: ParsedText, evidence: Grounds) -> Iterator[NameTokens]:
    """Yields those that the evidence does not have as they stand, even if it has all their words."""
    initialisms = {form for name in evidence.quotes.names for form in _initialisms(name)}
    for name in text.names:
        spelling = spell(name, text.text)
        is_known = _is_known(name, text, [evidence.quotes, evidence.labels]) or _is_in_full(spelling, evidence)
        if not is_known and not (spelling.isupper() and name[0].key in initialisms):
            yield name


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
    holders: dict[tuple[str, ...], list[NameTokens]] = defaultdict(list)
    for name in quotes.names:
        holders[_setting(name, quotes)].append(name)
    for name in text.names:
        others = holders[_setting(name, text)]
        if others and not any(_is_same_party(name, other) for other in others):
            theirs = spell(others[0], quotes.text)
            yield Misplaced(name, f'"{spell(name, text.text)}" stands where the quotes have "{theirs}"')


def _initialisms(name: NameTokens) -> set[str]:
    letters = "".join(token.key[0] for token in name if token.spelling[0].isupper())
    return {letters} if len(letters) > 1 else set()


def _is_akin(one: str, other: str) -> bool:
    root = next((at for at, letter in enumerate(one) if other[at : at + 1] != letter), len(one))
    is_adjective = one.endswith(_ADJECTIVE_ENDINGS) or other.endswith(_ADJECTIVE_ENDINGS)
    return is_adjective and root >= max(_SHORTEST_ROOT, min(len(one), len(other)) - 1, max(len(one), len(other)) - 4)


def _is_crossed(words: Sequence[Token], known: Sequence[NameTokens]) -> bool:
    """Maria Okafor and Erik Lindqvist make no Maria Lindqvist."""
    if len(words) != 2:
        return False
    firsts, lasts = ([name for name in known if any(token.key == word.key for token in name)] for word in words)
    is_apart = bool(firsts and lasts) and not any(name in lasts for name in firsts)
    return is_apart and all(len(name) == 2 for name in (*firsts, *lasts))


def _is_in_full(spelling: str, evidence: Grounds) -> bool:
    """Says whether a quote has a short form of a name that its document has given before, such as "Mr Okafor"."""
    for quote in evidence.cited:
        if quote.document and quote.document.text.find(spelling, 0, quote.start) >= 0:
            passage = ParsedText([quote.text])
            shorts = (spell(name, passage.text) for name in passage.names)
            if any(has_name(spelling, short) and says_no_more(short, spelling) for short in shorts):
                return True
    return False


def _is_known(name: NameTokens, text: ParsedText, passages: Sequence[ParsedText]) -> bool:
    spelling = spell(name, text.text)
    if any(says_no_more(spelling, known) for passage in passages for known in _candidates(spelling, passage)):
        return True
    if len(name) == 1 and name[0].spelling.istitle():  # an ordinary word that opens the sentence
        return any(word.stem == name[0].stem and word.spelling.islower() for one in passages for word in one.words)
    # "Jo Lin of Acme" is two names, but "Bank of England" is one.
    for at, token in enumerate(name[1:-1], start=1):
        if token.key == "of" and name[at - 1].key not in INSTITUTIONS | TITLES:
            rest = name[at + 2 :] if name[at + 1].spelling == "the" else name[at + 1 :]
            return _is_known(name[:at], text, passages) and _is_known(rest, text, passages)
    return False


def _candidates(spelling: str, passage: ParsedText) -> Iterator[str]:
    """The passage's names, and this one in any case, because headlines and transcripts have their own."""
    for mention in find_mentions(spelling, passage.text):
        at = passage.place(mention.start)
        if not at or passage.tokens[at - 1].key not in DISTINGUISHING:
            yield passage.text[mention.start : mention.end]
    yield from (spell(name, passage.text) for name in passage.names)


def _begins_longer_name(name: NameTokens, text: ParsedText, issuers: Sequence[str]) -> bool:
    """The "Food" of the Food and Drug Administration is no party. Two bodies would each have their "the"."""
    if not (rest := _REST_OF_NAME.match(text.text, name[-1].end)):
        return False
    whole, at = spell(name, text.text) + rest[0], text.place(name[0].start)
    return len(name) == 1 or (at > 0 and text.tokens[at - 1].key == "the") or any(whole in one for one in issuers)


def _setting(name: NameTokens, passage: ParsedText) -> tuple[str, ...]:
    start = passage.place(name[0].start)
    around = passage.tokens[max(0, start - 3) : start + len(name) + 3]
    return tuple(token.key for token in around if token not in name and token.sentence == name[0].sentence)


def _is_same_party(one: NameTokens, other: NameTokens) -> bool:
    """A fault is only found where the two cannot be one party."""
    first, second = (" ".join(token.spelling for token in name if token.key != ".") for name in (one, other))
    return compare_names(first.replace(" ,", ","), second.replace(" ,", ",")) >= Grade.ALIKE


def _is_explained(name: NameTokens, holder: NameTokens, quotes: ParsedText) -> bool:
    """ "A manager" may be the named one, if a sentence has both."""
    if not holder[-1].spelling.islower():
        return False
    homes = {other[0].sentence for other in quotes.names if _is_same_party(name, other)}
    return any(token.sentence in homes and token.stem == holder[-1].stem for token in quotes.tokens)


def _strangers(passage: ParsedText) -> list[NameTokens]:
    """Gives nouns such as "managers" and "a clerk", which no "the" or "its" points at someone known."""
    found: list[NameTokens] = []
    is_open = False
    for at, token in enumerate(passage.tokens):
        is_open = is_open or not at or passage.tokens[at - 1].sentence != token.sentence
        if is_open and token.is_content and token.spelling.islower() and not is_past(token):
            found.append([token])
        is_open = token.key in _INDEFINITE_AFTER or (is_open and is_common_word(token) and not is_past(token))
    return found


def _roles(passage: ParsedText, parties: Sequence[NameTokens]) -> Iterator[_Role]:
    named = {token for name in passage.names for token in name}
    for party in parties:
        start, sentence = passage.place(party[0].start), party[0].sentence
        end = start + len(party)
        before = [token for token in passage.tokens[max(0, start - _REACH) : start] if token.sentence == sentence][::-1]
        after = [token for token in passage.tokens[end : end + _REACH] if token.sentence == sentence]
        if is_possessive(party[-1]):
            yield from (_Role(party, word, "of") for word in after[:1] if is_common_word(word))
            continue
        # Each of "Okafor and Lindqvist" has the role of both.
        while len(before) > 1 and before[0].key in ("and", ",") and before[1] in named:
            before = _from_first(before[1:], named)
        while len(after) > 1 and after[0].key == "and" and after[1] in named:
            after = _from_first(after[1:], named)
        before = before[1:] if before and before[0].key == "the" else before
        if before and before[0].key in PREPOSITIONS:
            part = _DOER if before[0].key == "by" else before[0].key
            yield from (_Role(party, word, part) for word in before[1:2] if is_common_word(word) and party[0] in named)
        elif before and is_past(before[0]) and party[0] in named:
            yield _Role(party, before[0], _DONE_TO)
        else:
            yield from _as_subject(party, after, is_aside=bool(before) and before[0].key == ",")


def _as_subject(party: NameTokens, after: list[Token], is_aside: bool) -> Iterator[_Role]:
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
