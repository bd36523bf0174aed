"""Telling a copy from a second source."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import combinations
from urllib.parse import urlsplit

from shoeleather.records import Quote, Source
from shoeleather.text.terms import words

SAME_DOCUMENT = 0.5
SHINGLE_WORDS = 5
# Two writers do not hit on so many of the same words in a row: both have them from a wire story or a release.
COPIED_WORDS = 25
MAX_COMPARED_CHARACTERS = 200_000
TEXTS_IN_MEMORY = 64


class Independence:
    def __init__(self, sources: Mapping[str, Source], text_of: Callable[[str], str]) -> None:
        self._sources = sources
        self._shingles = lru_cache(TEXTS_IN_MEMORY)(lambda sha256: _shingles(text_of(sha256)))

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
        if len(words(first.text)) >= COPIED_WORDS and words(first.text) == words(second.text):
            return True
        ours, theirs = self._shingles(first.source), self._shingles(second.source)
        return len(ours & theirs) >= SAME_DOCUMENT * min(len(ours), len(theirs))


def _shingles(text: str) -> frozenset[int]:
    found = words(text[:MAX_COMPARED_CHARACTERS])
    starts = range(max(len(found) - SHINGLE_WORDS + 1, 1))
    return frozenset(hash(tuple(found[at : at + SHINGLE_WORDS])) for at in starts)


def _site(url: str) -> str:
    """Empty for a file or a bare address, which name no publisher."""
    host = urlsplit(url).hostname or ""
    return re.sub(r"^(?:www|m|amp)\.", "", host) if re.search(r"\.[a-z]+$", host) else ""
