"""Who or what a quote is about: its names, and what "the company" stands for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from shoeleather.text.name_matching import Grade, Name, compare_names, has_name, read_name
from shoeleather.text.names import find_names, name_runs, spell
from shoeleather.text.tokens import Token, tidy, tokenise

_LONGEST_TITLE = 200


@dataclass(frozen=True)
class Setting:
    subjects: tuple[Name, ...]
    titled: tuple[Name, ...]  # the names in the source's title
    stand_in: tuple[Name, ...]  # who "the company" is until the quote names another

    def is_subject(self, party: Name) -> bool:
        return is_among(party, self.subjects)


def party_of(name: Sequence[Token], text: str) -> Name:
    return read_name(spell(name, text))


def is_same_name(first: str | Name, second: str | Name) -> bool:
    """Within one matter, a short form is enough: Doyle is Marek Doyle, but Doyle Ltd is not."""
    return compare_names(first, second) >= Grade.SHORT


def is_named(name: str, text: str) -> bool:
    return any(is_same_name(name, other) for other in find_names(text))


def is_among(party: str | Name, parties: Sequence[Name]) -> bool:
    return any(is_same_name(party, other) for other in parties)


@lru_cache(maxsize=2000)
def setting_of(title: str, subjects: tuple[str, ...]) -> Setting:
    known = tuple(name for name in map(read_name, subjects) if name.words)
    title = tidy(title[:_LONGEST_TITLE])
    tokens = tokenise(title)
    names = list(name_runs(title, tokens))
    titled = tuple(party_of(name, title) for name in names)
    named = [subject for subject in known if has_name(title, subject.keys[0])]
    companies = [name for name in titled if name.forms]
    # A title that is only a name, as an encyclopedia's is, says what its page is about.
    whole = [titled[0] for name in names[:1] if title[name[-1].end :].lstrip()[:1] in ("", "(", ",")]
    is_topic = whole and names[0][0].start <= len("The ") and not known
    return Setting(known, titled, tuple((named or companies or (whole if is_topic else known))[:1]))
