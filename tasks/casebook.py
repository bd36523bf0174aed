"""What a running job has learned so far.

Only the flow's own thread writes to it, from task results and in a fixed order. Replaying cached results after a crash
therefore rebuilds the same state.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from shoeleather.brief import Brief
from shoeleather.records import Attempt, Check, Finding, Gap, Origin, Part, Report
from shoeleather.records.evidence import Subject
from shoeleather.records.ownership import Ownership
from shoeleather.records.reports import Hypothesis
from shoeleather.records.tables import UserTable
from shoeleather.settings.schema import Depth
from shoeleather.store.documents import evidence_in
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Index
from tasks.analyst.reading import Reading as ModelReading
from tasks.answer.evidence import Evidence, Key
from tasks.gather.frontier import Frontier
from tasks.identities import Identities
from tasks.intake.planning import Plan
from tasks.ownership.tracing import Trace
from tasks.reading import Reading
from tasks.reasoning.countering import Countered
from tasks.steering.notes import Notebook
from tasks.synthesis.sections import Section
from tasks.synthesis.writing import Line
from tasks.vetting import Rejection

_OF_ITS_PLACE = (
    *("url", "name", "title", "origin", "headers", "rendered"),
    *("read_from_archive", "archive_status", "archive_url", "archived_at"),
)


class Casebook:
    def __init__(self, folder: JobFolder, brief: Brief, depth: Depth, recalled: Sequence[Attempt]) -> None:
        self._folder = folder
        self._recalled = recalled
        self.report: Report | None = None
        self.index = self.index_as_read = Index()
        """They differ once a namesake is learned of. That may be from a private file, so web leads use the second."""
        self.identities = Identities(brief)
        self.trace: Trace | None = None
        self.frontier = Frontier(depth)
        self.plan = Plan(questions=[])
        self.users_table: UserTable | None = None
        self.notebook = Notebook(folder)
        self.plan_versions = count(1)
        self.attempts: list[Attempt] = []
        self.links: dict[str, dict[str, str]] = {}
        self.hints: dict[str, list[str]] = defaultdict(list)
        self.evidence: dict[str, Evidence] = {}
        self.shareable: dict[str, Evidence] = {}
        """The evidence from which web queries may be made."""
        self.counter_queries: dict[str, dict[str, None]] = defaultdict(dict)
        """What the web was asked against each question's conclusions."""
        self.countered: list[Countered] = []
        self.hypotheses: list[Hypothesis] = []
        self.sections: dict[str, Section] = {}
        self.namesakes: list[Finding] = []
        self.summary: list[tuple[str, Line]] = []
        """An agent's own, each line with its question's id. Without one, the main conclusions lead the report."""
        self.reading = ModelReading()
        self.first_page: list[tuple[Part, Line]] = []
        """A model's, written last."""
        self.claim_checks: list[Check] = []
        self.rejected: list[Rejection] = []
        self.gaps: dict[tuple[str, str], Gap] = {}

    @property
    def has_local_sources(self) -> bool:
        return any(source.origin == Origin.LOCAL for source in self.index.sources.values())

    @property
    def ownership(self) -> Ownership | None:
        return self.trace.ownership if self.trace else None

    def keeps_private(self, brief: Brief) -> bool:
        return brief.web and self.has_local_sources and not brief.share_leads

    def add_hints(self, question_id: str, queries: Iterable[str]) -> list[str]:
        """Returns those that are new."""
        new = [query for query in dict.fromkeys(queries) if query not in self.hints[question_id]]
        self.hints[question_id] = self.hints[question_id] + new
        return new

    def reject(self, rejections: Iterable[Rejection]) -> None:
        self.rejected += [rejection for rejection in rejections if rejection not in self.rejected]

    def file_readings(self, readings: Iterable[Reading]) -> int:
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
            document = evidence_in(self._folder, stored)
            self.index.add(stored, document, hidden=self.identities.sort(stored, document))
            if self.index is not self.index_as_read:
                self.index_as_read.add(stored, document, self.identities.hidden_by_the_brief(stored, document))
            self.links[source.sha256] = reading.links
            self.frontier.mark_read([] if source.connector else [source.url])
        for sha256, urls in copies.items():
            first = self.index.sources[sha256]
            first.also_at = [url for url in dict.fromkeys(first.also_at + urls) if url != first.url]
            self._folder.amend_source(sha256, also_at=first.also_at)
        self._store_coverage()
        return len(self.index.sources) - before

    def set_namesakes_apart(self) -> None:
        """Call it before a ranking, as any new source may show who the subject is."""
        subjects = self.plan.subjects if self.plan.playbook and self.plan.playbook.about else []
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

    def file_lookups(self, lookups: Sequence[Attempt], records: Iterable[Reading]) -> int:
        """A record that several lookups give is filed once. Returns the number of new sources."""
        self.attempts += lookups
        filed = {attempt.address: attempt for attempt in self.attempts if attempt.is_record and not attempt.fell_short}
        return self.file_readings(r for r in records if filed.setdefault(r.attempt.address, r.attempt) is r.attempt)

    def file_attempts(self, attempts: Iterable[Attempt]) -> None:
        self.attempts += attempts
        self._store_coverage()

    def _store_coverage(self) -> None:
        """With what an earlier run did and this one has not reached, or dying again would lose that."""
        done = {(attempt.where, attempt.address, attempt.cycle) for attempt in self.attempts}
        ahead = [attempt for attempt in self._recalled if (attempt.where, attempt.address, attempt.cycle) not in done]
        self._folder.store_coverage(self.attempts + ahead)

    def note_gap(self, gap: Gap) -> bool:
        """For what went wrong besides searches and reads. Any thread may call it. Returns whether the gap is new."""
        return self.gaps.setdefault((gap.kind, gap.target), gap) is gap

    def stated(self) -> set[Key]:
        return {excerpt.key for evidence in self.evidence.values() for excerpt in evidence.answering}
