"""Screens a name against a list: finds the entries that sound like it, however they were romanised or misspelt.

Each entry is judged a hit, a namesake, a similar name or a lead. Only a hit can be quoted.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from urllib.parse import quote

from pydantic import Field, field_validator
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA
from slugify import slugify

from connectors.lookup import Options, Original, Record, Service, joined
from shoeleather.records import ListMatch, Screening, ScreeningResult
from shoeleather.rules.identity.identifiers import Fit, birth_date, compare_births, share_a_month
from shoeleather.text import lexicon
from shoeleather.text.lexicon import LEGAL_FORMS, SAME_NAME
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.terms import search_spelling, words

_RESULTS = list(ScreeningResult)
_WARNINGS = {
    ScreeningResult.SIMILAR: "Similar name only, not the name asked for",
    ScreeningResult.NAMESAKE: "Namesake with another date of birth, set aside",
    ScreeningResult.LEAD: "A lead only, not a finding",
}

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


class BornOptions(Options):
    born: str = Field("", description="A date of birth, to set namesakes aside: 1968, 1968-04 or 1968-04-23. Not sent")

    @field_validator("born", mode="before")
    @classmethod
    def _as_iso(cls, typed: object) -> str:
        if not (text := str(typed or "").strip()):
            return ""
        if not (day := birth_date(text)):
            raise ValueError("write one date, as 1968, 1968-04 or 1968-04-23")
        return "-".join(f"{part:02}" for part in day if part)


@dataclass(frozen=True)
class Candidate:
    """An entry with a name that is like the one asked for."""

    record: Record  # as it is stored if it is a hit
    name: str  # that matched, which may be an alias
    is_same: bool
    likeness: float
    listed_as: str = ""
    births: Sequence[str] = ()
    alias_kind: str = ""  # what the list calls the name that matched, unless it is the main one
    is_lead: bool = False  # being there is no finding, even under the very name


@dataclass(frozen=True)
class Searched:
    """What one list gave."""

    title: str
    dated: date | None
    candidates: Sequence[Candidate] = ()
    doubts: Sequence[str] = ()  # sentences that say why it may hold more
    note: str = ""  # a sentence that does not weaken the result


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


def is_alike(asked: str, name: str) -> bool:
    return bool(alike(asked, {0: sound_of(name)}))


def best_name(asked: str, names: Sequence[str]) -> tuple[str, bool, float]:
    """Of an entry's names, the one most like that asked for, whether it is the same, and its likeness from 0 to 100."""
    sound = sound_of(asked)
    graded = [
        (name, compare_names(asked, name) == Grade.SAME, fuzz.token_sort_ratio(sound, sound_of(name))) for name in names
    ]
    return max(graded, key=lambda one: one[1:])


def parts_of(sound: str) -> set[str]:
    return {part for part, _ in _parts(sound)}


def parts_near(asked: str, vocabulary: list[str]) -> set[str]:
    """A sound can be like the name only if it has one of these parts, so an index of parts spares reading the rest."""
    return set[str]().union(*(_near(part, vocabulary) for part in parts_of(sound_of(asked))))


def screened(service: Service, asked: str, born: str, lists: Sequence[Searched]) -> Iterator[Record]:
    """Gives the records of all the lists, hits first, and tells the service each list's result."""
    ranked = []
    for one in lists:
        judged = sorted((_judged(candidate, asked, born) for candidate in one.candidates), key=_Judged.rank)
        ranked += judged
        results = [own.result for own in judged]
        results.append(ScreeningResult.COULD_NOT_CHECK if one.doubts else ScreeningResult.NONE)
        more = f"Only {service.limit:,} of {len(judged):,} entries are shown." if len(judged) > service.limit else ""
        service.shortfalls += one.doubts
        service.notes += [one.note] if one.note else []
        service.screenings.append(
            Screening(
                name=asked,
                born=born,
                connector=service.spec.name,
                list_name=one.title,
                dated=one.dated,
                result=min(results, key=_RESULTS.index),
                reason=joined(*one.doubts, one.note, more, by=" "),
                is_incomplete=bool(one.doubts),
                matches=[own.as_match() for own in judged[: service.limit]],
            )
        )
    ranked.sort(key=_Judged.rank)
    service.notes += _notes(ranked[: service.limit])
    return (own.as_record(asked) for own in service.listed([own for own in ranked if not own.is_ruled_out]))


@dataclass(frozen=True)
class _Judged:
    candidate: Candidate
    result: ScreeningResult
    fit: Fit
    reason: str

    @property
    def is_ruled_out(self) -> bool:
        """Both the name and the date of birth differ, so it has a place in the table and no record."""
        return self.fit == Fit.CONFLICTS and not self.candidate.is_same

    def rank(self) -> tuple[int, int, float, str]:
        place = len(_RESULTS) if self.is_ruled_out else _RESULTS.index(self.result)
        return place, self.fit.value, -self.candidate.likeness, self.candidate.record.url

    def as_match(self) -> ListMatch:
        candidate, title = self.candidate, self.candidate.record.title
        alias = "" if candidate.name == title else f"{candidate.alias_kind or 'Also known as'}: {candidate.name}. "
        return ListMatch(
            result=self.result,
            name=title,
            url=candidate.record.url,
            listed_as=candidate.listed_as,
            reason=(alias + self.reason).strip(),
            birth_agrees=self.fit == Fit.AGREES,
        )

    def as_record(self, asked: str) -> Record:
        """Unless it is a hit, every line begins with a warning, and the prose, which would lack it, is left out."""
        record = self.candidate.record
        if self.result == ScreeningResult.HIT:
            return record
        # A source is known by its original, so this must differ from the one that a hit stores.
        both = {"name_asked_for": asked, "compared": self.reason, "from_the_list": record.original.content.decode()}
        label = (
            "Name on the list" if self.candidate.is_same else "Different name on the list, which may be someone else's"
        )
        return replace(
            record,
            title=f"{_WARNINGS[self.result]}: {record.title}",
            url=f"{record.url}{'&' if '#' in record.url else '#'}{self.result}-to={quote(asked)}",
            original=Original(json.dumps(both, ensure_ascii=False, indent=1).encode(), "json"),
            facts=[{"Name asked for": asked, label: self.candidate.name, "Compared": self.reason}, *record.facts],
            text="",
            is_near_match=True,
            has_same_name=self.candidate.is_same,
        )


def _judged(candidate: Candidate, asked: str, born: str) -> _Judged:
    fit, reason = compare_births(born, candidate.births)
    # Registers and lists differ on middle names and patronymics.
    is_shortened = min(len(asked.split()), len(candidate.name.split())) > 1 and not candidate.is_same
    if is_shortened and compare_names(asked, candidate.name) >= Grade.SHORT and share_a_month(born, candidate.births):
        candidate, reason = replace(candidate, is_same=True), f"One of the names is shorter. {reason}"
    if not candidate.is_same:
        return _Judged(candidate, ScreeningResult.SIMILAR, fit, "" if fit == Fit.UNKNOWN else reason)
    if fit == Fit.CONFLICTS:
        return _Judged(candidate, ScreeningResult.NAMESAKE, fit, reason)
    return _Judged(candidate, ScreeningResult.LEAD if candidate.is_lead else ScreeningResult.HIT, fit, reason)


def _notes(judged: Sequence[_Judged]) -> list[str]:
    if not judged:
        return ["A name that is translated, or spelt very differently, would be missed."]
    if not (same := [own for own in judged if own.candidate.is_same]):
        return ["Only similar names were found, not the name that was asked for."]
    return [
        f"A namesake was set aside. {own.reason}" if own.result == ScreeningResult.NAMESAKE else own.reason
        for own in same
    ]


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
