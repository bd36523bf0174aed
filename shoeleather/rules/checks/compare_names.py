"""Compare the names of a text with those of its quotes and their cards."""

from collections.abc import Iterator, Sequence

from shoeleather.rules.checks.evidence import Evidence
from shoeleather.text.lexicon import DISTINGUISHING, INSTITUTIONS, LEGAL_FORMS, TITLES
from shoeleather.text.name_matching import find_mentions, has_name, says_no_more
from shoeleather.text.names import Name, spell
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

# "Russian" and "Russia" differ only in their last few letters.
_SHORTEST_ROOT = 4
_ADJECTIVE_ENDINGS = ("an", "ans", "ese", "ish", "i", "ic")


def unsupported_names(text: ParsedText, evidence: Evidence) -> list[Name]:
    """Gives the names that have a word from nowhere, or that are made of two other names."""
    passages = [evidence.quotes, evidence.labels]
    words = {token.key: token for passage in passages for token in passage.tokens if token.is_word}
    known = [name for passage in passages for name in passage.names]
    stems = {token.stem for token in words.values()} | {form for name in known for form in _initialisms(name)}

    def is_supported(name: Name) -> bool:
        own = [token for token in name if token.is_content and text.is_prose(token) and token.key not in LEGAL_FORMS]
        if all({token.stem, token.key} & stems or any(_is_akin(token.key, key) for key in words) for token in own):
            return not _is_crossed(own, known)
        is_spelled_out = any(words[key].spelling.isupper() for key in _initialisms(name) & words.keys())
        return is_spelled_out or _is_known(name, text, passages) or _is_in_full(spell(name, text.text), evidence)

    return [name for name in text.names if not is_supported(name)]


def is_opener(name: Name, text: ParsedText) -> bool:
    """A lone word that opens a sentence has a capital whether or not it is a name."""
    at = text.place(name[0].start)
    opens = at == 0 or text.tokens[at - 1].sentence != name[0].sentence or text.tokens[at - 1].key in (":", '"')
    return opens and len(name) == 1 and name[0].spelling[1:].islower()


def doubtful_names(text: ParsedText, evidence: Evidence) -> Iterator[Name]:
    """Yields those that the evidence does not have as they stand, even if it has all their words."""
    initialisms = {form for name in evidence.quotes.names for form in _initialisms(name)}
    for name in text.names:
        spelling = spell(name, text.text)
        is_known = _is_known(name, text, [evidence.quotes, evidence.labels]) or _is_in_full(spelling, evidence)
        if not is_known and not (spelling.isupper() and name[0].key in initialisms):
            yield name


def _initialisms(name: Name) -> set[str]:
    letters = "".join(token.key[0] for token in name if token.spelling[0].isupper())
    return {letters} if len(letters) > 1 else set()


def _is_akin(one: str, other: str) -> bool:
    root = next((at for at, letter in enumerate(one) if other[at : at + 1] != letter), len(one))
    is_adjective = one.endswith(_ADJECTIVE_ENDINGS) or other.endswith(_ADJECTIVE_ENDINGS)
    return is_adjective and root >= max(_SHORTEST_ROOT, min(len(one), len(other)) - 1, max(len(one), len(other)) - 4)


def _is_crossed(words: Sequence[Token], known: Sequence[Name]) -> bool:
    """Maria Okafor and Erik Lindqvist make no Maria Lindqvist."""
    if len(words) != 2:
        return False
    firsts, lasts = ([name for name in known if any(token.key == word.key for token in name)] for word in words)
    is_apart = bool(firsts and lasts) and not any(name in lasts for name in firsts)
    return is_apart and all(len(name) == 2 for name in (*firsts, *lasts))


def _is_in_full(spelling: str, evidence: Evidence) -> bool:
    """Whether a quote has a short form of a name that its document has given before, such as "Mr Okafor"."""
    for quote in evidence.cited:
        if quote.document and quote.document.text.find(spelling, 0, quote.start) >= 0:
            passage = ParsedText([quote.text])
            shorts = (spell(name, passage.text) for name in passage.names)
            if any(has_name(spelling, short) and says_no_more(short, spelling) for short in shorts):
                return True
    return False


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
