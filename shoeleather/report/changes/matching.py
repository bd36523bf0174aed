"""Finding the counterpart of a place, or of a sentence, in the other job."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from shoeleather.records import Quote
from shoeleather.records.changes import Place, Tracked
from shoeleather.report.changes.alignment import units_in
from shoeleather.report.changes.snapshots import Snapshot
from shoeleather.rules.relating import agreement_of
from shoeleather.text.terms import terms

LIKELY_REPEAT = 0.4

_IN_MAILBOX = re.compile(r"#(?:.*/)?message%20\d+\.eml")

Key = Callable[[Snapshot, Place], str | None]


def matched_places(before: Snapshot, after: Snapshot) -> list[tuple[Place | None, Place | None]]:
    """By address. A file may also have moved with its folder, been renamed, or been saved again under a new name."""

    def title(snapshot: Snapshot, place: Place) -> str | None:
        return snapshot.folder.source(place.source).title if place.is_local and place.source else None

    def fixed(key: Key) -> Key:
        """A mailbox's messages are numbered by position, so only their text tells which is which."""
        return lambda snapshot, place: None if _IN_MAILBOX.search(place.url) else key(snapshot, place)

    def text(_: Snapshot, place: Place) -> str | None:
        return place.text_sha256

    keys = [fixed(lambda _, place: place.url), fixed(lambda _, place: place.name), text, fixed(title)]
    olds, news = list(before.places), dict(enumerate(after.places))
    pairs: list[tuple[Place | None, Place | None]] = []
    for key in keys:
        waiting = defaultdict(list)
        for number, place in news.items():
            waiting[key(after, place)].append(number)
        unmatched = []
        for old in olds:
            numbers = waiting.get(value, []) if (value := key(before, old)) else []
            if len(numbers) == 1 or (numbers and key is text):
                pairs.append((old, news.pop(numbers.pop())))
            else:
                unmatched.append(old)
        olds = unmatched
    return [*pairs, *((old, None) for old in olds), *((None, new) for new in news.values())]


class SentencePool:
    """Those of some quotes. A cheap count of shared words keeps the careful tests to a few."""

    def __init__(self, quoted: Iterable[tuple[Place, Tracked]]) -> None:
        self._entries: list[tuple[set[str], str, Place, Quote]] = []
        for place, tracked in quoted:
            self.add(place, tracked.quote)

    def add(self, place: Place, quote: Quote) -> None:
        self._entries += [(set(terms(unit.text)), unit.text, place, quote) for unit in units_in(quote)]

    def near(self, sentence: str) -> Iterator[tuple[str, Place, Quote]]:
        ours = set(terms(sentence))
        for theirs, text, place, quote in self._entries:
            if len(ours & theirs) >= LIKELY_REPEAT * min(len(ours), len(theirs)):
                yield text, place, quote

    def repeats(self, sentence: str) -> bool:
        return any(agreement_of(text, sentence) for text, _, _ in self.near(sentence))
