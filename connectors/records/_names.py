"""The listed names that sound like the one asked for, however they were romanised or misspelt."""

import re
from collections.abc import Mapping

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA
from slugify import slugify

from shoeleather.text import lexicon
from shoeleather.text.lexicon.capitals import LEGAL_FORMS, SAME_NAME
from shoeleather.text.terms import search_spelling, words

_MARKS_WITHIN_WORDS = re.compile(r"[.'’‘`ʼʻ]")
_INCIDENTAL = frozenset(LEGAL_FORMS) | lexicon.words(
    "the of and al el bin ibn bint de del la mr mrs ms dr jr group holding holdings pao ao"
)
_LONG_LEGAL_FORM = re.compile(rf"\b{lexicon.any_of(form for form in LEGAL_FORMS if ' ' in form)}\b")
# Letters by which romanisations of one Arabic, Persian or Russian name differ. They apply in this order.
_SOUNDS = [
    pair.split(">")
    for pair in """tsch>ch tch>ch sch>sh dzh>j zh>j dj>j kh>h dh>d gh>g th>t ph>f ck>k x>ks q>k c>k w>v z>s
    eev>eyev ee>i y>i j>i o>u""".split()  # noqa: SIM905
]
_VOWELS = re.compile("[aeiu]")  # that are left
_TELLING_CONSONANTS = 5
_DOUBLED = re.compile(r"([a-z])\1+")


def sound_of(name: str) -> str:
    """Its telling words in Latin letters, spelt so that variants fall close together."""
    latin = slugify(_MARKS_WITHIN_WORDS.sub("", name), separator=" ") or " ".join(words(name))
    every = [
        search_spelling(SAME_NAME.get(word, word)) for word in _LONG_LEGAL_FORM.sub("", latin).split() or latin.split()
    ]
    sound = " ".join([word for word in every if word not in _INCIDENTAL and len(word) > 1] or every)
    sound = re.sub(r"\babd[eou]l", "abd", sound)  # Abd al-Rahman has lost its "al" by now
    for letters, replacement in _SOUNDS:
        sound = sound.replace(letters, replacement)
    return _DOUBLED.sub(r"\1", sound)


def alike(asked: str, sounds: Mapping[int, str]) -> dict[int, float]:
    """The keys of the sounds that are like the name, each with its likeness from 0 to 100.

    One name must have every word of the other, in any order and nearly so spelt. Either may join two words in one.
    """
    sound = sound_of(asked)
    parts = {key: _parts(other) for key, other in sounds.items()}
    vocabulary = list({part for own in parts.values() for part, _ in own})
    asked_parts = [(_near(part, vocabulary), places) for part, places in _parts(sound)]
    any_variant = set[str]().union(*(variants for variants, _ in asked_parts))

    def is_alike(key: int) -> bool:
        pairs = [(ours, theirs) for part, theirs in parts[key] for near, ours in asked_parts if part in near]
        has_all_asked = len({place for ours, _ in pairs for place in ours}) == len(sound.split())
        listed_words = len(sounds[key].split())
        has_all_listed = len({place for _, theirs in pairs for place in theirs}) == listed_words
        return has_all_asked or (has_all_listed and listed_words > 1)  # many a ship bears one given name

    candidates = (key for key, own in parts.items() if any(part in any_variant for part, _ in own))
    return {key: fuzz.token_sort_ratio(sound, sounds[key]) for key in filter(is_alike, candidates)}


def parts_of(sound: str) -> set[str]:
    return {part for part, _ in _parts(sound)}


def parts_near(asked: str, vocabulary: list[str]) -> set[str]:
    """A sound can be like the name only if it has one of these parts, so an index of parts spares reading the rest."""
    return set[str]().union(*(_near(part, vocabulary) for part in parts_of(sound_of(asked))))


def _parts(sound: str) -> list[tuple[str, tuple[int, ...]]]:
    """Each word, each two neighbours as one, and the whole as one, with the places of the words that they hold."""
    each = sound.split()
    runs = [(at,) for at in range(len(each))], [(at, at + 1) for at in range(len(each) - 1)], [tuple(range(len(each)))]
    return [("".join(each[at] for at in places), places) for run in runs for places in run]


def _near(word: str, others: list[str]) -> set[str]:
    if any(map(str.isdigit, word)):  # ships of one fleet differ by a number
        return {word}
    found = process.extract(word, others, scorer=OSA.distance, score_cutoff=_slips_allowed(word), limit=None)
    near = {other for other, slips, _ in found if slips <= _slips_allowed(other)}
    if len(consonants := _VOWELS.sub("", word)) >= _TELLING_CONSONANTS:  # romanisations differ most in their vowels
        near |= set(filter(re.compile("[aeiu]*".join(["", *map(re.escape, consonants), ""])).fullmatch, others))
    return near


def _slips_allowed(word: str) -> int:
    return 0 if len(word) < 5 else 1 if len(word) < 9 else 2
