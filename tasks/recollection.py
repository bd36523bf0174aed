"""What an earlier run of this job searched and read, from its folder alone, so that any machine can go on with it."""

from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from connectors.lookup.discovery import discover
from shoeleather.records import CORPUS, Attempt, Outcome
from shoeleather.store.folder import JobFolder
from shoeleather.store.inbox import inbox_files, inbox_outcomes
from tasks.gather.searching import Search
from tasks.lookups.clerk import Looked
from tasks.lookups.lookup import Lookup
from tasks.reading import Reading
from tasks.rereading import links_in

SOURCES_IN_MEMORY = 256  # one attachment may come with every message of a mailbox


class Recollection:
    def __init__(self, folder: JobFolder, with_links: bool) -> None:
        self._folder = folder
        self._with_links = with_links
        self._source = lru_cache(SOURCES_IN_MEMORY)(lambda sha256: folder.source(sha256).as_cited())
        self._inbox_at_start = set(inbox_files(folder))
        coverage = folder.coverage()
        pruned = {a.inside or a.address for a in coverage if a.source and not folder.source_file(a.source).exists()}
        self.attempts = [a for a in coverage if a.action == "search" or (a.inside or a.address) not in pruned]
        self._reads: dict[str, Attempt] = {}
        self._members: dict[str, list[Attempt]] = defaultdict(list)
        self._searches: dict[tuple[str, int | None], list[Attempt]] = defaultdict(list)
        self._lookups: dict[tuple[str, int | None], Attempt] = {}
        for attempt in self.attempts:
            if attempt.action == "search":
                self._searches[attempt.what, attempt.cycle].append(attempt)
            elif attempt.lookup:
                self._lookups[attempt.address, attempt.cycle] = attempt
            elif attempt.inside:
                self._members[attempt.inside].append(attempt)
            else:
                self._reads[attempt.address] = attempt

    def search(self, query: str, cycle: int) -> Search | None:
        attempts = self._searches.get((query, cycle))
        return Search(query=query, attempts=attempts) if attempts else None

    def lookup(self, lookup: Lookup, cycle: int) -> Looked | None:
        attempt = self._lookups.get((lookup.address, cycle))
        if not attempt or attempt.outcome == Outcome.NEEDS_KEY:
            return None
        spec = discover().connectors.get(lookup.connector)
        if spec and spec.lists and attempt.lookup and not (attempt.lookup.screenings or attempt.worth_retrying):
            return None  # release 1 searched fewer lists, and kept no result for each
        records = [self._reading(read) for read in self._members.get(lookup.address, []) if read.cycle == cycle]
        return Looked(attempt=attempt, records=records)

    def last_refusal(self, cycle: int) -> str:
        """When a service last refused its key, or nothing."""
        refused = (a for a in self._lookups.values() if a.outcome == Outcome.NEEDS_KEY and a.worth_retrying)
        return max((attempt.when.isoformat() for attempt in refused if attempt.cycle == cycle), default="")

    def page(self, url: str) -> Reading | None:
        reading = self._reading(self._reads[url]) if url in self._reads else None
        return None if not reading or reading.is_worth_retrying else reading

    def files(self) -> list[Reading]:
        """Of the corpus."""
        return [self._reading(read) for read in self._reads.values() if read.where == CORPUS and not read.cycle]

    def arrivals(self, cycle: int, has_ended: bool, takes_new: bool) -> list[Path]:
        """The inbox files that are due before a cycle. Each is taken in where an earlier run took it in."""
        due = []
        for path, read in inbox_outcomes(self._folder, self.attempts).items():
            is_welcome = takes_new or (has_ended and path in self._inbox_at_start)
            if (has_ended or (read.cycle or 0) <= cycle) if read else is_welcome:
                due.append(path)
        return due

    def _reading(self, attempt: Attempt) -> Reading:
        reading = Reading(attempt=attempt, members=list(map(self._reading, self._members.get(attempt.address, []))))
        if attempt.source:
            reading.source = self._source(attempt.source)
            if self._with_links and reading.source.extension == "html":
                reading.links = links_in(self._folder, reading.source)
        return reading
