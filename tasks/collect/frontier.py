"""The searches, lookups and pages that a job has yet to try, shared fairly between its questions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from shoeleather.settings.schema import Depth
from shoeleather.text.terms import words
from tasks.collect.searches import Search
from tasks.plan.lookups import Lookup


class Frontier:
    def __init__(self, depth: Depth) -> None:
        self._depth = depth
        self._queries: dict[str, list[str]] = defaultdict(list)
        self._known_queries: set[str] = set()
        self._pages: list[str] = []
        self._known_pages: set[str] = set()
        self._lookups: list[Lookup] = []
        self._known_lookups: set[str] = set()
        self.asked: dict[str, list[str]] = defaultdict(list)
        """Every query that was added, by question."""
        self.asked_against: dict[str, dict[str, None]] = defaultdict(dict)
        """What the web was asked against each question's conclusions."""
        self.failed_lookups: list[Lookup] = []
        self.pages_left = depth.pages
        self.unanswered: list[str] = []
        """Queries that no provider could answer."""

    @property
    def unread(self) -> int:
        return len(self._pages)

    @property
    def untried(self) -> int:
        return self.unread + sum(map(len, self._queries.values()))

    def is_unread(self, url: str) -> bool:
        return url in self._pages

    def add_queries(self, question_id: str, queries: Iterable[str]) -> list[str]:
        """Returns those that are new to the job."""
        new = self.mark_searched(queries := list(queries))
        self.asked[question_id] += queries
        self._queries[question_id] += new
        return new

    def replace_queries(self, question_id: str, query: str) -> list[str]:
        """An agent's own, in place of those that were planned. Returns it if it is new to the job."""
        if new := self.mark_searched([query]):
            self._queries[question_id] = []
        self.asked[question_id].append(query)
        return new

    def mark_searched(self, queries: Iterable[str]) -> list[str]:
        """Returns those that are new to the job."""
        new = []
        for query in queries:
            key = " ".join(sorted(words(query)))
            if key and key not in self._known_queries:
                self._known_queries.add(key)
                new.append(query)
        return new

    def add_lookups(self, lookups: Iterable[Lookup]) -> list[Lookup]:
        """Returns those that are new to the job."""
        new = {key: lookup for lookup in lookups if (key := lookup.address.casefold()) not in self._known_lookups}
        self._known_lookups.update(new)
        self._lookups += new.values()
        return list(new.values())

    def take_lookups(self) -> list[Lookup]:
        taken, self._lookups = self._lookups, []
        return taken

    def retry_unanswered(self) -> list[str]:
        retried, self.unanswered = self.unanswered, []
        for query in retried:
            self._queries[query].append(query)
        lookups, self.failed_lookups = self.failed_lookups, []
        self._lookups += lookups
        return retried + [f"{lookup.connector}: {lookup.query}" for lookup in lookups]

    def take_queries(self) -> list[str]:
        """None once the pages are spent, since their results could not be read."""
        count = self._depth.queries if self.pages_left else 0
        taken = _interleaved([queries[:count] for queries in self._queries.values()])
        for queries in self._queries.values():
            del queries[:count]
        return taken

    def note_unanswered(self, searches: Sequence[Search]) -> None:
        self.unanswered += [search.query for search in searches if not search.was_answered]

    def add_results(self, searches: Sequence[Search]) -> None:
        self.note_unanswered(searches)
        self.add_in_turns([search.urls for search in searches])

    def add_in_turns(self, lists: Sequence[Sequence[str]]) -> None:
        self.add_pages(_interleaved(lists))

    def add_pages(self, urls: Iterable[str]) -> None:
        """Ahead of older ones, which an earlier round already ranked last."""
        self._pages = self.mark_read(urls) + self._pages

    def mark_read(self, urls: Iterable[str]) -> list[str]:
        """Returns those that are new to the job."""
        new = [url for url in dict.fromkeys(map(_without_fragment, urls)) if url not in self._known_pages]
        self._known_pages.update(new)
        return new

    def take_now(self, urls: Iterable[str]) -> list[str]:
        """Those not yet read, out of turn and outside the job's allowance of pages."""
        wanted = list(dict.fromkeys(map(_without_fragment, urls)))
        due = {*self._pages, *self.mark_read(wanted)}
        self._pages = [url for url in self._pages if url not in wanted]
        return [url for url in wanted if url in due]

    def take_pages(self) -> list[str]:
        """At most two thirds of what is left, so that later leads can be read too."""
        count = min(self.pages_left, max(self.pages_left * 2 // 3, self._depth.hits))
        taken, self._pages = self._pages[:count], self._pages[count:]
        self.pages_left -= len(taken)
        return taken


def _without_fragment(url: str) -> str:
    return url.partition("#")[0]


def _interleaved(lists: Sequence[Sequence[str]]) -> list[str]:
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]
