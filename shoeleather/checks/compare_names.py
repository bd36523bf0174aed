"""Compare the names and references of a text with those of its quotes."""

from collections.abc import Iterator, Sequence

from shoeleather.checks.borrowing import borrowed_names
from shoeleather.checks.roles import role_faults
from shoeleather.text.lexicon.capitals import DISTINGUISHING, INSTITUTIONS, TITLES
from shoeleather.text.names import Name, name_keys, spell
from shoeleather.text.parsed import ParsedText


def name_faults(text: ParsedText, quotes: ParsedText, titles: ParsedText) -> Iterator[str]:
    references = {reference.spelling.lower() for passage in (quotes, titles) for reference in passage.references}
    for reference in text.references:
        if reference.spelling.lower() not in references:
            yield f'"{reference.spelling}" is not in the quotes'

    known = _KnownNames([quotes, titles])
    for name in text.names:
        if not known.holds(name):
            yield f'"{spell(name, text.text)}" is not in the quotes'
    yield from role_faults(text, quotes)
    yield from borrowed_names(text, quotes)


class _KnownNames:
    def __init__(self, passages: Sequence[ParsedText]) -> None:
        self._names = {tuple(name_keys(name)) for passage in passages for name in passage.names}
        # In any case, because headlines and transcripts have their own. Marks are kept: "Lin, Jo" is no "Lin Jo".
        self._running_text = " | ".join(
            " " + " ".join(name_keys(passage.tokens, keep_marks=True)) + " " for passage in passages
        )
        self._stems = {word.stem for passage in passages for word in passage.words if word.spelling.islower()}

    def holds(self, name: Name) -> bool:
        keys = name_keys(name)
        if any(_shortens(keys, known) for known in self._names):
            return True
        spelled = " " + " ".join(keys) + " "
        qualified = sum(self._running_text.count(f" {word}{spelled}") for word in DISTINGUISHING)
        if self._running_text.count(spelled) > qualified:
            return True
        if len(name) == 1 and name[0].spelling.istitle():
            return name[0].stem in self._stems  # an ordinary word that opens the sentence
        # "Jo Lin of Acme" is two names, but "Bank of England" is one.
        for at, token in enumerate(name[1:-1], start=1):
            if token.key == "of" and name[at - 1].key not in INSTITUTIONS | TITLES:
                rest = name[at + 2 :] if name[at + 1].spelling == "the" else name[at + 1 :]
                return self.holds(name[:at]) and self.holds(rest)
        return False


def _shortens(keys: Sequence[str], known: Sequence[str]) -> bool:
    """Whether `keys` is `known` with some words left out or cut to initials."""
    at = 0
    for place, word in enumerate(known):
        if at < len(keys) and (keys[at] == word or (keys[at] == word[:1] and at < len(keys) - 1)):
            if at == 0 and place and known[place - 1] in DISTINGUISHING:
                return False
            at += 1
        elif 0 < at < len(keys) and (word == "of" or word in DISTINGUISHING):
            return False
    return at == len(keys)
