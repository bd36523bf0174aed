"""How well a statement is sourced, by a rule that anyone can apply again: the sources' class, independence and age."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from urllib.parse import urlsplit

from shoeleather.records import Quote, Source
from shoeleather.records.reports import Confidence
from shoeleather.text.terms import words

_OLD_YEARS = 5
_MAX_CORROBORATION = 2
DISPUTED = "disputed"

_SAME_DOCUMENT = 0.5
_SHINGLE_WORDS = 5
# Two writers do not hit on so many of the same words in a row: both have them from a wire story or a release.
_COPIED_WORDS = 25
_MAX_COMPARED_CHARACTERS = 200_000
_TEXTS_IN_MEMORY = 64


@dataclass(frozen=True)
class Support:
    source_class: str
    """The best among the sources."""
    weight: int
    independent: int
    """Of the sources that have any weight."""
    age_years: int | None
    """Of the newest source. None if one is undated."""

    def outweighs(self, other: "Support") -> bool:
        """Only if it is behind on neither count."""
        ours, theirs = (self.weight, self.independent), (other.weight, other.independent)
        return ours != theirs and self.weight >= other.weight and self.independent >= other.independent


class Independence:
    def __init__(self, sources: Mapping[str, Source], text_of: Callable[[str], str]) -> None:
        self._sources = sources
        self._shingles = lru_cache(_TEXTS_IN_MEMORY)(lambda sha256: _shingles(text_of(sha256)))

    def count(self, quotes: Iterable[Quote]) -> int:
        """Copies of one text count once, and so do pages of one site."""
        distinct = list({quote.source: quote for quote in quotes}.values())
        origin = {quote.source: quote.source for quote in distinct}
        for first, second in combinations(distinct, 2):
            kept, joined = origin[first.source], origin[second.source]
            if kept != joined and self._share_an_origin(first, second):
                origin = {source: kept if found == joined else found for source, found in origin.items()}
        return len(set(origin.values()))

    def _share_an_origin(self, first: Quote, second: Quote) -> bool:
        site = _site(self._sources[first.source].url)
        if site and site == _site(self._sources[second.source].url):
            return True
        if len(words(first.text)) >= _COPIED_WORDS and words(first.text) == words(second.text):
            return True
        ours, theirs = self._shingles(first.source), self._shingles(second.source)
        return len(ours & theirs) >= _SAME_DOCUMENT * min(len(ours), len(theirs))


def age_in_years(source: Source) -> int | None:
    year = source.published[:4]
    return source.retrieved_at.year - int(year) if year.isdecimal() and len(year) == 4 else None


def confidence(support: Support, doubt: str = "") -> tuple[Confidence, str]:
    """Returns the level and its reason. Any `doubt`, such as a dispute, holds it at low."""
    is_old = support.age_years is not None and support.age_years > _OLD_YEARS
    points = support.weight + min(max(support.independent - 1, 0), _MAX_CORROBORATION) - (1 if is_old else 0)
    level = Confidence.LOW if doubt or points <= 1 else Confidence.MEDIUM if points == 2 else Confidence.HIGH
    reasons = [support.source_class]
    if support.independent > 1:
        reasons.append(f"{support.independent} independent sources")
    if is_old:
        reasons.append(f"{support.age_years} years old")
    return level, ", ".join(filter(None, [*reasons, doubt]))


def _shingles(text: str) -> frozenset[int]:
    found = words(text[:_MAX_COMPARED_CHARACTERS])
    starts = range(max(len(found) - _SHINGLE_WORDS + 1, 1))
    return frozenset(hash(tuple(found[at : at + _SHINGLE_WORDS])) for at in starts)


def _site(url: str) -> str:
    """Empty for a file or a bare address, which name no publisher."""
    host = urlsplit(url).hostname or ""
    return re.sub(r"^(?:www|m|amp)\.", "", host) if re.search(r"\.[a-z]+$", host) else ""
