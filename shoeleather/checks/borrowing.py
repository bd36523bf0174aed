"""Catch a name from one sentence, or a title, that has taken someone else's place in another.

It may stand for "she" or "the firm", but not for another name, nor for "managers" or "a supervisor".
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from shoeleather.checks.roles import before_helpers, same_party, subjects_of_verbs
from shoeleather.checks.wording import meaning
from shoeleather.text.names import Name, is_possessive, spell
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

_REACH = 5  # tokens
_INDEFINITE_AFTER = frozenset(("a", "an", "some", "that", "other", "another"))

_Side = tuple[int, tuple[str, ...]]
"""A direction from a name, and the words that way up to the first telling one."""


def borrowed_names(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    uses = Counter(map(meaning, quotes.tokens))
    holders: dict[_Side, list[Name]] = defaultdict(list)
    for name in quotes.names:
        for side in _sides(name, quotes):
            holders[side].append(name)
    strangers = _indefinite_subjects(quotes)
    verbs = {
        name[0]: meaning(verb)
        for verb, _, names in subjects_of_verbs(text)
        for name in names
        if name[0].start < verb.start
    }
    for name in text.names:
        homes = {other[0].sentence for other in quotes.names if same_party(name, other)}
        at_home = {meaning(token) for token in quotes.tokens if token.sentence in homes}
        for side in _sides(name, text):
            word, others = side[1][-1], holders[side]
            if others and len(others) == uses[word] and word not in at_home:
                yield f'"{spell(name, text.text)}" stands where the quotes have "{spell(others[0], quotes.text)}"'
        nouns = strangers[verb] if (verb := verbs.get(name[0], "")) else []
        if nouns and len(nouns) == uses[verb] and at_home.isdisjoint(map(meaning, nouns)):
            yield f'"{spell(name, text.text)}" stands where the quotes have "{nouns[0].spelling}"'


def _sides(name: Name, passage: ParsedText) -> Iterator[_Side]:
    start = passage.place(name[0].start)
    end = start + len(name)
    before, after = passage.tokens[max(0, start - _REACH) : start], passage.tokens[end : end + _REACH]
    for direction, tokens in ((-1, before[::-1]), (1, after)):
        for at, token in enumerate(tokens):
            if token.sentence == name[0].sentence and (token.is_content or token.key[:1].isdigit()):
                yield direction, tuple(map(meaning, tokens[: at + 1]))
                break


def _indefinite_subjects(passage: ParsedText) -> dict[str, list[Token]]:
    """By verb, each noun before it that no "the" or "its" points at someone known."""
    tokens, nouns = passage.tokens, defaultdict(list)
    for verb in dict.fromkeys(verb for verb, _, _ in subjects_of_verbs(passage)):
        at = head = before_helpers(tokens, passage.place(verb.start))
        while at >= max(0, head - _REACH) and tokens[at].sentence == verb.sentence and tokens[at].is_content:
            at -= 1
        phrase, opens = tokens[at + 1 : head + 1], at < 0 or tokens[at].sentence != verb.sentence
        is_common = bool(phrase) and phrase[-1].spelling.islower() and not any(map(is_possessive, phrase))
        # A word that ends in "s" may be a plural, and no verb.
        if is_common and not verb.key.endswith("s") and (opens or tokens[at].key in _INDEFINITE_AFTER):
            nouns[meaning(verb)].append(phrase[-1])
    return nouns
