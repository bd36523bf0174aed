"""Who or what a quote is about: its names, and what "the company" stands for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from shoeleather.text.lexicon.capitals import DISTINGUISHING, LEGAL_FORMS, PARTICLES
from shoeleather.text.names import find_names, name_keys, name_runs
from shoeleather.text.terms import has_legal_form
from shoeleather.text.tokens import Token, tidy, tokenise

Party = tuple[str, ...]  # the words of a name

_FILLERS = LEGAL_FORMS | PARTICLES | {"the", "of", "and", "for"}
# One of these makes a name that of a relative: Acme Holdings is not Acme.
_SETS_APART = DISTINGUISHING | {"holdings", "international", "foundation", "jr", "junior", "ii", "iii", "iv"}
_LONGEST_TITLE = 200


@dataclass(frozen=True)
class Setting:
    subjects: tuple[Party, ...]
    titled: tuple[Party, ...]  # the names in the source's title
    stand_in: tuple[Party, ...]  # who "the company" is until the quote names another

    def is_subject(self, party: Party) -> bool:
        return is_among(party, self.subjects)


def party_of(name: Sequence[Token]) -> Party:
    keys = name_keys(name)
    return tuple(key for key in keys if key not in _FILLERS) or tuple(keys)


def are_one(first: Party, second: Party) -> bool:
    """One is the other, or its first or last words, or its initials."""
    short, long = sorted((first, second), key=len)
    if not short or _SETS_APART.intersection(long) - set(short):
        return False
    return short in (long[: len(short)], long[-len(short) :], ("".join(key[0] for key in long),))


@lru_cache(maxsize=2000)
def party_named(name: str) -> Party:
    return party_of(tokenise(tidy(name)))


def is_same_name(first: str, second: str) -> bool:
    """Stricter, for accusations: Doyle Ltd is neither Doyle Haulage Ltd nor Marek Doyle."""
    short, long = sorted((first, second), key=lambda name: len(party_named(name)))
    ours, theirs = party_named(short), party_named(long)
    if ours == theirs:
        return bool(ours)
    is_start = theirs[: len(ours)] == ours
    return are_one(ours, theirs) and not has_legal_form(short) and (is_start or not has_legal_form(long))


def is_named(name: str, text: str) -> bool:
    return any(is_same_name(name, other) for other in find_names(text))


def is_among(party: Party, parties: Sequence[Party]) -> bool:
    return any(are_one(party, other) for other in parties)


@lru_cache(maxsize=2000)
def setting_of(title: str, subjects: tuple[str, ...]) -> Setting:
    known = tuple(filter(None, map(party_named, subjects)))
    title = tidy(title[:_LONGEST_TITLE])
    tokens = tokenise(title)
    names = list(name_runs(title, tokens))
    titled = tuple(map(party_of, names))
    named = [subject for subject in known if subject[0] in {token.key for token in tokens}]
    companies = [party_of(name) for name in names if name_keys(name)[-1] in LEGAL_FORMS]
    # A title that is only a name, as an encyclopedia's is, says what its page is about.
    whole = [party_of(name) for name in names[:1] if title[name[-1].end :].lstrip()[:1] in ("", "(", ",")]
    is_topic = whole and names[0][0].start <= len("The ") and not known
    return Setting(known, titled, tuple((named or companies or (whole if is_topic else known))[:1]))
