"""Compare the names and references of a text with those of its quotes."""

from collections.abc import Iterator, Sequence

from shoeleather.checks.borrowing import borrowed_names
from shoeleather.checks.roles import role_faults
from shoeleather.text.lexicon.capitals import DISTINGUISHING, INSTITUTIONS, TITLES
from shoeleather.text.name_matching import find_mentions, says_no_more
from shoeleather.text.names import Name, spell
from shoeleather.text.parsed import ParsedText


def name_faults(text: ParsedText, quotes: ParsedText, titles: ParsedText) -> Iterator[str]:
    references = {reference.spelling.lower() for passage in (quotes, titles) for reference in passage.references}
    for reference in text.references:
        if reference.spelling.lower() not in references:
            yield f'"{reference.spelling}" is not in the quotes'

    for name in text.names:
        if not _is_known(name, text, [quotes, titles]):
            yield f'"{spell(name, text.text)}" is not in the quotes'
    yield from role_faults(text, quotes)
    yield from borrowed_names(text, quotes)


def _is_known(name: Name, text: ParsedText, passages: Sequence[ParsedText]) -> bool:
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
