"""Reads the word lists in `config/words/`. "names.particles" is the list `particles` of `names.yaml`.

Commas separate a list's entries. An entry is a word or a phrase, in English unless its list says otherwise.
"""

from functools import cache
from typing import Any

import yaml

from shoeleather.settings.loading import SHIPPED

WORD_LISTS = SHIPPED / "words"
# A base loader gives only strings, so "no", "on" and "null" stay words.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def word_set(name: str) -> frozenset[str]:
    return frozenset(word_list(name))


def word_list(name: str) -> tuple[str, ...]:
    return _entries(_read(name))


def words_by_label(name: str) -> dict[str, tuple[str, ...]]:
    """Reads a mapping from labels to lists."""
    return {label: _entries(listing) for label, listing in _read(name).items()}


def labelled_words(name: str) -> dict[str, str]:
    """Reads a mapping from labels to lists, and gives each entry's label."""
    return {entry: label for label, entries in words_by_label(name).items() for entry in entries}


def numbered_words(name: str) -> dict[str, int]:
    """Reads a mapping from numbers to lists, and gives each entry's number."""
    return {entry: int(label) for entry, label in labelled_words(name).items()}


def word_groups(name: str) -> tuple[frozenset[str], ...]:
    """Reads rows, each of which is a list."""
    return tuple(frozenset(_entries(row)) for row in _read(name))


def word_sides(name: str) -> tuple[tuple[frozenset[str], ...], ...]:
    """Reads rows, each of which is several lists with "|" between them."""
    return tuple(tuple(frozenset(_entries(side)) for side in row.split("|")) for row in _read(name))


def _read(name: str) -> Any:
    file, key = name.split(".")
    return _load(file)[key]


@cache
def _load(file: str) -> Any:
    return yaml.load((WORD_LISTS / f"{file}.yaml").read_bytes(), _LOADER)


def _entries(listing: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, listing.split(","))))
