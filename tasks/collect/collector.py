"""Brings files, pages and public records into a job. Flows and agents all collect through this."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from pathlib import Path

from connectors.lookup import has_name
from connectors.readers.base import NO_AIDS
from connectors.readers.isolation import Parsers
from shoeleather.records import Attempt, Outcome
from shoeleather.records.evidence import Subject
from shoeleather.store.inbox import inbox_outcomes
from shoeleather.text.plurals import counted
from tasks.collect.extracting import DOCUMENTS, LARGE_BYTES, Extractor
from tasks.collect.files import (
    CorpusFile,
    ReadingOrder,
    from_inbox,
    in_batches,
    list_corpus,
    read_files,
    read_files_on_worker,
)
from tasks.collect.frontier import Frontier
from tasks.collect.ownership import REACH, identifiers_of, searches_for_other_names, trace
from tasks.collect.pages import Fetcher
from tasks.collect.reading import Reading, with_members
from tasks.collect.records import LookupResult, Records
from tasks.collect.registers import replies_in
from tasks.collect.replay import Replay
from tasks.collect.searches import Search, Searcher
from tasks.collect.sources import Sources
from tasks.plan.connectors import registers_for, unmixed
from tasks.plan.lookups import Lookup
from tasks.plan.preflight import check_corpus
from tasks.plan.previous import Previous
from tasks.plan.questions import Plan
from tasks.run import Run
from tasks.runner import Workers

MAX_WARNINGS = 10
# Prefect's server records only about 20 task runs a second, so many pages go several to a task.
MOST_PAGE_TASKS = 32


@dataclass(frozen=True)
class Collector:
    """Each method replays what the job has done before, and starts nothing new after a cap or a stop."""

    run: Run
    sources: Sources
    frontier: Frontier
    replay: Replay
    searcher: Searcher
    records: Records
    fetcher: Fetcher

    def read_corpus(self, is_watch: bool) -> list[Reading]:
        """A job reads each file once. After that it needs the corpus no more, and can go on elsewhere."""
        run = self.run
        was_read = any(event.kind == "corpus_read" for event in run.folder.events()[0])
        if not was_read:
            check_corpus(run.brief, is_watch)
        roots = [root for root in run.brief.corpus if not was_read or Path(root).exists()]
        files = list_corpus(roots, skipping=[run.settings.data_dir, run.settings.jobs_dir])
        # What could not be read is tried again: the user may have brought a password, or installed what it needs.
        at_hand = {file.path.as_uri() for file in files}
        replayed = [one for one in self.replay.corpus() if not (one.has_failures and one.attempt.url in at_hand)]
        known = {reading.attempt.url for reading in replayed}
        readings = with_members(run.limits.within_task_cap(replayed))
        readings += self.read_files([file for file in files if file.path.as_uri() not in known])
        self.index(readings, "intake")
        if run.brief.corpus and not run.limits.cut_short:
            run.folder.log("intake", "corpus_read", "Went through the whole corpus.", "debug")
        return readings

    def arrivals(self, cycle: int, has_ended: bool = False) -> list[Path]:
        """Gives the inbox files to take in now."""
        due = [] if self.run.limits.cut_short else self.replay.arrivals(cycle, has_ended, self.run.brief.inbox)
        taken = inbox_outcomes(self.run.folder, self.sources.attempts) if due else {}
        return [path for path in due if not taken.get(path)]

    def read_inbox(self, paths: Sequence[Path], cycle: int) -> list[Reading]:
        readings = self.read_files(from_inbox(paths))
        for reading in readings:
            reading.attempt.cycle = cycle
        self.index(readings, "inbox")
        return readings

    def read_files(self, files: list[CorpusFile]) -> list[Reading]:
        """Stores them, with their members after them. The caller indexes them."""
        files, may_start = self.run.limits.within_task_cap(files), self.run.limits.allows_search_or_read
        done = {file.path: reading for file in files if (reading := self.replay.file(file))}
        due, reader = [file for file in files if file.path not in done], self.fetcher.reader

        def take(batch: list[CorpusFile], readings: list[Reading]) -> None:
            self.replay.keep(readings={file.version: one for file, one in zip(batch, readings, strict=True)})
            done.update(zip((file.path for file in batch), readings, strict=True))

        def read_batch(batch: list[CorpusFile]) -> None:
            take(batch, read_files(reader, batch))

        # A vision model can be called only from the process that keeps the budget.
        if due and not reader.aids.look and (workers := self.run.runner.workers(lambda: self._is_much_to_read(due))):
            self._read_on_workers(workers, due, take, may_start)
        else:
            self.run.runner.each(read_batch, in_batches(due), _batch_label, may_start)
        return with_members(done[file.path] for file in files if file.path in done)

    def search(self, queries: list[str], cycle: int, until_answered: bool = False) -> list[Search]:
        """A search that failed waits for the next cycle, unless it is to be sent `until_answered`."""
        queries = self.run.limits.within_task_cap(queries if self.searcher.has_providers else [])
        done = {query: found for query in queries if (found := self.replay.search(query, cycle))}
        done = {query: found for query, found in done.items() if found.was_answered or not until_answered}

        def search_web(query: str) -> Search:
            self.replay.keep(search=(found := self.searcher.search(query, self.run.depth.hits, cycle)))
            return found

        due, allowed = [query for query in queries if query not in done], self.run.limits.allows_search_or_read
        done |= {found.query: found for found in self.run.runner.each(search_web, due, "search: {}".format, allowed)}
        searches = [done[query] for query in queries if query in done]
        self.sources.add_attempts(attempt for found in searches for attempt in found.attempts)
        self._report_searches(searches)
        return searches

    def read_pages(self, urls: list[str], until_read: bool = False) -> list[Reading]:
        """Stores them, with their members after them. The caller indexes them."""
        urls, allowed = self.run.limits.within_task_cap(urls), self.run.limits.allows_search_or_read
        done = {url: reading for url in urls if (reading := self.replay.page(url))}
        done = {url: reading for url, reading in done.items() if reading.attempt.was_read or not until_read}

        def fetch_pages(batch: list[str]) -> None:
            for url in batch:
                if allowed():
                    done[url] = self.fetcher.read(url)
                    self.replay.keep(readings={url: done[url]})

        due = [url for url in urls if url not in done]
        size = ceil(len(due) / MOST_PAGE_TASKS) or 1
        batches = [due[at : at + size] for at in range(0, len(due), size)]
        self.run.runner.each(
            fetch_pages, batches, lambda batch: f"read {batch[0]}{' onwards' if batch[1:] else ''}", allowed
        )
        return with_members(done[url] for url in urls if url in done)

    def take_in_pages(self, urls: list[str], actor: str = "gather") -> int:
        """Returns the number of new sources."""
        return self.index(self.read_pages(urls), actor)

    def index(self, readings: Sequence[Reading], actor: str | None = None) -> int:
        """Indexes what was read, and logs it as the actor's. Returns the number of new sources."""
        stored = (reading.source for reading in readings if reading.source)
        self.frontier.mark_read(source.url for source in stored if not source.connector)
        if actor and readings:
            self._warn(actor, [reading.attempt for reading in readings])
            read = sum(reading.attempt.was_read for reading in readings)
            self.run.folder.log(actor, "read", f"Read {read:,} of {counted(len(readings), 'source')}.")
        return self.sources.add_readings(readings)

    def take_in_records(self, cycle: int) -> int:
        """Makes the lookups that are due. Returns the number of new sources."""
        return self.look_up(unmixed(self.frontier.take_lookups(), self.sources.ownership), cycle)

    def look_up(self, lookups: list[Lookup], cycle: int) -> int:
        """Files the records, and queues the pages and names that they lead to. Returns the number of new sources."""
        asked = {lookup.address: lookup for lookup in map(self.records.dated, lookups)}
        allowed = self.run.limits.within_task_cap(list(asked.values()))
        done = {lookup.address: found for lookup in allowed if (found := self._settled(lookup, cycle))}

        def ask_connector(lookup: Lookup) -> None:
            done[lookup.address] = self.records.look_up(lookup, cycle)
            self.replay.keep(lookup=done[lookup.address])

        due = [lookup for lookup in allowed if lookup.address not in done]
        label = "look up in {0.connector}: {0.query}".format
        self.run.runner.each(ask_connector, due, label, self.run.limits.allows_search_or_read)
        results = [done[lookup.address] for lookup in allowed if lookup.address in done]
        attempts = [result.attempt for result in results]
        self._report_lookups(attempts)
        self.frontier.failed_lookups += [asked[attempt.address] for attempt in attempts if attempt.worth_retrying]
        self.frontier.add_in_turns([attempt.results for attempt in attempts])
        for attempt in attempts:
            names = attempt.lookup.names if attempt.lookup else []
            queries = [name if has_name(name, attempt.what) else f"{attempt.what} {name}" for name in names]
            self.frontier.add_queries(attempt.address, queries)
        return self.sources.add_lookups(attempts, [record for result in results for record in result.records])

    def follow_ownership(self, plan: Plan, previous: Previous | None, cycle: int) -> int:
        """Makes the lookups that each layer of owners calls for. Returns the number of new sources."""
        sources, brief = self.sources, self.run.brief
        if not (registers := registers_for(plan, brief)):
            return 0
        [name] = plan.subjects
        identifiers = brief.identifiers if brief.subject == name else {}
        in_files = sources.identities.numbers_in_files(sources.index_as_read, name)
        earlier = previous.snapshot.report.ownership if previous and previous.snapshot else None
        before = earlier.parties[0] if earlier and earlier.parties else None
        new_sources, tried = 0, set[str]()
        while True:
            replies = replies_in(sources.attempts, self.run.folder.text)
            sources.trace = trace(name, identifiers, replies, registers, REACH[brief.depth], in_files, before)
            if not (due := [lookup for lookup in sources.trace.wanted if lookup.address not in tried]):
                break
            tried |= {lookup.address for lookup in due}
            new_sources += self.look_up(due, cycle)
        # A register that was down in the last cycle may now show a second company, and undo the choice.
        parties = sources.trace.ownership.parties
        sources.know_subject(Subject(name=name, identifiers=identifiers_of(parties[0]) if parties else {}))
        for question_id, queries in searches_for_other_names(plan, sources.trace.ownership):
            self.frontier.add_queries(question_id, queries)
        return new_sources

    def _settled(self, lookup: Lookup, cycle: int) -> LookupResult | None:
        """A missing key is never replayed, so a job that is resumed with the key makes the lookup."""
        if found := self.replay.lookup(lookup, cycle):
            return found
        return None if self.records.is_ready(lookup) else self.records.look_up(lookup, cycle)

    def _is_much_to_read(self, files: Sequence[CorpusFile]) -> bool:
        extractor, unread = Extractor(self.run.settings.data_dir / DOCUMENTS), 0
        for file in (file for file in files if not file.problem):
            with suppress(OSError):
                if not extractor.has_read(file.path.read_bytes(), file.name, self.fetcher.reader.aids):
                    unread += file.size
            if unread >= LARGE_BYTES:
                return True
        return False

    def _read_on_workers(
        self,
        workers: Workers,
        files: list[CorpusFile],
        take: Callable[[list[CorpusFile], list[Reading]], None],
        may_start: Callable[[], bool],
    ) -> None:
        run, reader = self.run, self.fetcher.reader
        aids, size = replace(reader.aids, checkpoint=NO_AIDS.checkpoint), sum(file.size for file in files)
        task = partial(read_files_on_worker, ReadingOrder(run.folder, run.brief, aids, run.settings.data_dir, size))

        def take_and_look(batch: list[CorpusFile], readings: list[Reading]) -> None:
            take(batch, readings)
            if any(reading.attempt.worth_retrying for reading in readings):
                run.limits.allows_search_or_read()  # records the cap at which a worker left off inside an archive

        for batch in workers.run(task, in_batches(files), _batch_label, take_and_look, may_start):
            # Each file and attachment is now parsed apart, so that a parser that crashes costs only that one.
            with closing(Parsers()) as parsers:
                apart = replace(reader, read_document=parsers.read)
                take(batch, run.runner.one(_batch_label(batch), read_files, apart, batch))

    def _report_searches(self, searches: Sequence[Search]) -> None:
        if not searches:
            return
        self._warn("gather", [attempt for search in searches for attempt in search.attempts])
        answered = sum(search.was_answered for search in searches)
        said = f"Got an answer to {answered} of {counted(len(searches), 'search', 'searches')}."
        if answered:
            self.run.folder.log("gather", "searched", said)
        else:
            said += " `research setup` chooses and tries a way to search."
            self.run.folder.log("gather", "searched", said, "warning")

    def _report_lookups(self, lookups: Sequence[Attempt]) -> None:
        if lookups:
            failed = [lookup for lookup in lookups if lookup.fell_short and lookup.outcome != Outcome.PARTIAL]
            self._warn("gather", failed)
            answered = f"{len(lookups) - len(failed)} of {counted(len(lookups), 'lookup')}"
            self.run.folder.log("gather", "looked_up", f"Got an answer to {answered} in public records.")

    def _warn(self, actor: str, attempts: Sequence[Attempt]) -> None:
        problems = {
            f"{attempt.what if attempt.action == 'read' else attempt.where} ({attempt.outcome}): {attempt.detail}": None
            for attempt in attempts
            if attempt.fell_short
        }
        for number, problem in enumerate(problems):
            self.run.folder.log(actor, "gap", problem, "warning" if number < MAX_WARNINGS else "debug")


def _batch_label(files: list[CorpusFile]) -> str:
    return f"read {files[0].name}{' onwards' if files[1:] else ''}"
