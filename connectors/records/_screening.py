"""Judges the entries that a list gave for a name: hit, namesake, similar name or lead. Only a hit can be quoted."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from urllib.parse import quote

from pydantic import Field, field_validator
from rapidfuzz import fuzz

from connectors.lookup import Options, Original, Record, Service, joined
from connectors.records._names import alike, sound_of
from shoeleather.records import ListMatch, Screening, ScreeningResult
from shoeleather.rules.identity.births import Fit, compare_births, share_a_month
from shoeleather.rules.identity.identifiers import birth_date
from shoeleather.text.name_matching import Grade, compare_names

_RESULTS = list(ScreeningResult)
_WARNINGS = {
    ScreeningResult.SIMILAR: "Similar name only, not the name asked for",
    ScreeningResult.NAMESAKE: "Namesake with another date of birth, set aside",
    ScreeningResult.LEAD: "A lead only, not a finding",
}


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


def best_name(asked: str, names: Sequence[str]) -> tuple[str, bool, float]:
    """Of an entry's names, the one most like that asked for, whether it is the same, and its likeness from 0 to 100."""
    sound = sound_of(asked)
    graded = [
        (name, compare_names(asked, name) == Grade.SAME, fuzz.token_sort_ratio(sound, sound_of(name))) for name in names
    ]
    return max(graded, key=lambda one: one[1:])


def is_alike(asked: str, name: str) -> bool:
    return bool(alike(asked, {0: sound_of(name)}))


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
