"""What a job has read so far, indexed, with a record of where it looked.

Only the collector files anything here, from the flow's own thread and in a fixed order. A replay therefore rebuilds the
same index.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from shoeleather.brief import Brief
from shoeleather.records import Attempt, Origin
from shoeleather.records.evidence import Subject
from shoeleather.records.ownership import Ownership
from shoeleather.store.documents import quotable_document
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Index
from tasks.collect.identities import Identities
from tasks.collect.ownership import Trace
from tasks.collect.reading import Reading
from tasks.plan.questions import Plan

_OF_ITS_PLACE = (
    *("url", "name", "title", "origin", "headers", "rendered"),
    *("read_from_archive", "archive_status", "archive_url", "archived_at"),
)


class Sources:
    def __init__(self, folder: JobFolder, brief: Brief, replayed: Sequence[Attempt] = ()) -> None:
        self._folder, self._brief, self._replayed = folder, brief, replayed
        self.index = self.index_as_read = Index()
        """They differ once a namesake is learned of. That may be from a private file, so web leads use the second."""
        self.identities = Identities(brief)
        self.trace: Trace | None = None
        self.attempts: list[Attempt] = []
        self.links: dict[str, dict[str, str]] = {}

    @property
    def has_local_sources(self) -> bool:
        return any(source.origin == Origin.LOCAL for source in self.index.sources.values())

    @property
    def ownership(self) -> Ownership | None:
        return self.trace.ownership if self.trace else None

    @property
    def keeps_private(self) -> bool:
        """Whether the web must be kept from what the user's files say."""
        return self._brief.web and self.has_local_sources and not self._brief.share_leads

    def add_readings(self, readings: Iterable[Reading]) -> int:
        """Returns the number of new sources."""
        before = len(self.index.sources)
        copies: dict[str, list[str]] = defaultdict(list)
        for reading in readings:
            self.attempts.append(reading.attempt)
            if not (source := reading.source):
                continue
            if source.sha256 in self.index.sources:
                copies[source.sha256].append(source.url)
                continue
            # Copies are read side by side, and whichever was stored first holds the text.
            stored = self._folder.source(source.sha256)
            if stored.url != source.url:
                stored = stored.model_copy(update={name: getattr(source, name) for name in _OF_ITS_PLACE})
                self._folder.update_source(stored)
            document = quotable_document(self._folder, stored)
            self.index.add(stored, document, hidden=self.identities.sort(stored, document))
            if self.index is not self.index_as_read:
                self.index_as_read.add(stored, document, self.identities.hidden_by_the_brief(stored, document))
            self.links[source.sha256] = reading.links
        for sha256, urls in copies.items():
            first = self.index.sources[sha256]
            first.also_at = [url for url in dict.fromkeys(first.also_at + urls) if url != first.url]
            self._folder.amend_source(sha256, also_at=first.also_at)
        self._store_coverage()
        return len(self.index.sources) - before

    def set_namesakes_apart(self, plan: Plan) -> None:
        """Call it before a ranking, as any new source may show who the subject is."""
        subjects = plan.subjects if plan.playbook and plan.playbook.about else []
        if self.identities.learn(self.index_as_read, subjects):
            if self.index is not self.index_as_read:
                self.index.close()
            self.index = self.identities.without_namesakes(self.index_as_read)

    def know_subject(self, subject: Subject) -> None:
        """Sorts the sources again by what a register says of the subject. That is public, so one index serves all."""
        if self.identities.resolve(subject):
            index = self.identities.without_namesakes(self.index_as_read)
            self.close()
            self.index = self.index_as_read = index

    def close(self) -> None:
        self.index.close()
        self.index_as_read.close()

    def add_lookups(self, lookups: Sequence[Attempt], records: Iterable[Reading]) -> int:
        """A record that several lookups give is filed once. Returns the number of new sources."""
        self.attempts += lookups
        filed = {attempt.address: attempt for attempt in self.attempts if attempt.is_record and not attempt.fell_short}
        return self.add_readings(r for r in records if filed.setdefault(r.attempt.address, r.attempt) is r.attempt)

    def add_attempts(self, attempts: Iterable[Attempt]) -> None:
        self.attempts += attempts
        self._store_coverage()

    def forget_reads(self, addresses: Collection[str]) -> None:
        """Makes way for a new outcome of pages that are tried again."""
        self.attempts = [a for a in self.attempts if a.action != "read" or (a.inside or a.address) not in addresses]

    def _store_coverage(self) -> None:
        """Keeps what an earlier run did and this one has not reached, or dying again would lose that."""
        done = {(attempt.where, attempt.address, attempt.cycle) for attempt in self.attempts}
        ahead = [attempt for attempt in self._replayed if (attempt.where, attempt.address, attempt.cycle) not in done]
        self._folder.store_coverage(self.attempts + ahead)
