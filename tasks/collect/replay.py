"""The one way to replay finished searches, lookups and reads: from the job's folder, so that any machine can go on.

Every run starts from the top, and asks here before it does anything. coverage.json is written once a round, so each
result also goes to a journal the moment that it is there.
"""

import threading
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel

from connectors.lookup.discovery import connector_named
from shoeleather.records import CORPUS, Attempt, Outcome
from shoeleather.store.files import append_line, read_lines
from shoeleather.store.folder import JobFolder
from shoeleather.store.inbox import inbox_files, inbox_outcomes
from tasks.collect.files import CorpusFile
from tasks.collect.reading import Reading, with_members
from tasks.collect.records import LookupResult
from tasks.collect.rereading import links_in
from tasks.collect.searches import Search
from tasks.plan.lookups import Lookup

SOURCES_IN_MEMORY = 256  # one attachment may come with every message of a mailbox


class _Finished(BaseModel):
    """A line of the journal."""

    search: Search | None = None
    lookup: LookupResult | None = None
    readings: dict[str, Reading] = {}
    """By a page's address, or a file's version."""


class Replay:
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
        self._lock = threading.Lock()
        self._readings: dict[str, Reading] = {}
        self._records: dict[tuple[str, int | None], list[Reading]] = {}
        for finished in read_lines(folder.finished_file, _Finished)[0]:
            self._take(finished)

    def keep(
        self,
        search: Search | None = None,
        lookup: LookupResult | None = None,
        readings: dict[str, Reading] | None = None,
    ) -> None:
        """Any thread may call it."""
        with self._lock:
            append_line(self._folder.finished_file, _Finished(search=search, lookup=lookup, readings=readings or {}))

    def search(self, query: str, cycle: int) -> Search | None:
        attempts = self._searches.get((query, cycle))
        return Search(query=query, attempts=attempts) if attempts else None

    def lookup(self, lookup: Lookup, cycle: int) -> LookupResult | None:
        attempt = self._lookups.get((lookup.address, cycle))
        if not attempt or attempt.outcome == Outcome.NEEDS_KEY:
            return None
        spec = connector_named(lookup.connector)
        if spec and spec.lists and attempt.lookup and not (attempt.lookup.screenings or attempt.worth_retrying):
            return None  # release 1 searched fewer lists, and kept no result for each
        if (records := self._records.get((lookup.address, cycle))) is None:
            records = [self._reading(read) for read in self._members.get(lookup.address, []) if read.cycle == cycle]
        return LookupResult(attempt=attempt, records=records)

    def page(self, url: str) -> Reading | None:
        reading = self._readings.get(url) or (self._reading(self._reads[url]) if url in self._reads else None)
        return None if not reading or reading.is_worth_retrying else reading

    def file(self, file: CorpusFile) -> Reading | None:
        """Gives a file of a round that was cut short. One that has changed, or could not be read, is read again."""
        reading = self._readings.get(file.version)
        return None if not reading or reading.has_failures else reading

    def corpus(self) -> list[Reading]:
        """Gives the files of the corpus that coverage.json lists."""
        return [self._reading(read) for read in self._reads.values() if read.where == CORPUS and not read.cycle]

    def arrivals(self, cycle: int, has_ended: bool, takes_new: bool) -> list[Path]:
        """The inbox files that are due before a cycle. Each is taken in where an earlier run took it in."""
        due = []
        for path, read in inbox_outcomes(self._folder, self.attempts).items():
            is_welcome = takes_new or (has_ended and path in self._inbox_at_start)
            if (has_ended or (read.cycle or 0) <= cycle) if read else is_welcome:
                due.append(path)
        return due

    def _take(self, finished: _Finished) -> None:
        """The journal is never older than coverage.json."""
        if (search := finished.search) and search.attempts:
            self._searches[search.query, search.attempts[0].cycle] = search.attempts
        if (found := finished.lookup) and self._are_stored(found.records):
            self._lookups[found.attempt.address, found.attempt.cycle] = found.attempt
            self._records[found.attempt.address, found.attempt.cycle] = found.records
        self._readings |= {key: reading for key, reading in finished.readings.items() if self._are_stored([reading])}

    def _are_stored(self, readings: list[Reading]) -> bool:
        sources = (reading.source for reading in with_members(readings) if reading.source)
        return all(self._folder.source_file(source.sha256).exists() for source in sources)

    def _reading(self, attempt: Attempt) -> Reading:
        reading = Reading(attempt=attempt, members=list(map(self._reading, self._members.get(attempt.address, []))))
        if attempt.source:
            reading.source = self._source(attempt.source)
            if self._with_links and reading.source.extension == "html":
                reading.links = links_in(self._folder, reading.source)
        return reading
