"""Shows a job as a comparison sees it: the places that it tried to read, and its version and quotes of each."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import inf
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from shoeleather.records import (
    CORPUS,
    GONE,
    Attempt,
    Part,
    Quote,
    Record,
    Report,
    Section,
    Source,
    last_lookups,
    unanswered_queries,
)
from shoeleather.records.changes import Baseline, Place, Side, Tracked
from shoeleather.records.printable import plain
from shoeleather.report.changes.alignment import Alignment, Unit
from shoeleather.store.documents import open_document
from shoeleather.store.files import read_bytes, read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import find_job
from shoeleather.text.document import Document


@dataclass
class Snapshot:
    """One job's side of a comparison."""

    folder: JobFolder
    report: Report
    places: list[Place]
    side: Side
    settled: set[str]
    """The addresses that were read in full, or are known to have gone."""

    lookup_details: dict[str, str]
    """What each lookup said of itself, by address."""
    search_forms: dict[str, str]
    """What each lookup searched for, by address."""

    def lead_with(self, flags: list[Tracked]) -> None:
        """Tracks red flags that outrank those of the report, whether or not it had room for them."""
        for place in self.places:
            own = [flag for flag in flags if flag.quote.source == place.source]
            for flag in own:
                flag.stated = any(t.stated and _overlap(t.quote, flag.quote) for t in place.tracked)
            others = [t.model_copy(update={"red_flag": t.red_flag and t.red_flag + len(flags)}) for t in place.tracked]
            place.tracked = own + others

    def why_missing(self, place: Place) -> str:
        """Says why this job lacks a place that the earlier job has."""
        if self.searched_otherwise_for(place):
            return "The service is now searched in another way, which does not give it. It is no longer followed."
        if self.has_lost(place):
            return "The service no longer gives it for this query." if place.lookup else "It is no longer there."
        if place.is_local and self._unlisted_folders is not None and self._is_in_empty_folder(place):
            return "Its folder is empty or missing, as a share is when it is not mounted."
        return self.lookup_details.get(place.lookup) or "The later job did not try it."

    def searched_otherwise_for(self, record: Place) -> bool:
        """Whether the lookup that gave a record was made in full, but its connector has changed the search."""
        form = self.search_forms.get(record.lookup)
        return record.lookup in self.settled and bool(form and record.search_form) and form != record.search_form

    def has_lost(self, file: Place) -> bool:
        """Whether the job went through the corpus, archive or lookup that held it, and it was not there."""
        if file.lookup:
            return file.lookup in self.settled and not self.searched_otherwise_for(file)
        if not file.is_local:
            return "#" in file.url and file.url.partition("#")[0] in self.settled
        is_listed = self._unlisted_folders is not None and not file.url.startswith(self._unlisted_folders)
        return is_listed and not self._is_in_empty_folder(file)

    def _is_in_empty_folder(self, file: Place) -> bool:
        """A subfolder that has lost every file cannot be told from a share that is not mounted."""
        return "/" in file.name and _folders_of(file)[-1] not in self._folders

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for place in self.places if place.is_local for folder in _folders_of(place)}

    @cached_property
    def _unlisted_folders(self) -> tuple[str, ...] | None:
        files = [place for place in self.places if place.is_local]
        if not files or any(gap.kind == "cut_short" for gap in self.report.gaps):
            return None
        return tuple(place.url + mark for place in files if place.failure for mark in "/#")


@dataclass(frozen=True)
class Readers:
    """What a comparison needs from outside this package. A source is given as its record and its original."""

    reread: Callable[[Source, bytes], tuple[Source, Document] | None]
    """The record and document as today's extractor makes them, unless it cannot."""
    whole_text: Callable[[Source, bytes], str]
    """Of a web page: with what lies outside its main text."""
    implies: Callable[[str, str], bool] = lambda first, second: False
    """Whether a model finds that the second sentence follows from the first."""


@dataclass
class Version:
    """One version of a source, with the quotes that are tracked in it."""

    folder: JobFolder
    source: Source
    document: Document
    tracked: list[Tracked]
    _whole_text: str | None = None

    @classmethod
    def at(cls, place: Place, folder: JobFolder) -> Self:
        assert place.source
        source = folder.source(place.source)
        return cls(folder, source, open_document(folder, source), place.tracked)

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def original(self) -> bytes:
        return read_bytes(self.folder.original_file(self.source))

    def quote(self, unit: Unit) -> Quote:
        return Quote.cut(self.source, self.text, *unit.span, unit.is_record)

    def tracking(self, unit: Unit) -> Tracked | None:
        """The finding that a sentence is part of. A stated one goes before a lead, and a red flag first."""
        holding = (tracked for tracked in self.tracked if unit.overlaps(tracked.quote.start, tracked.quote.end))
        ordered = sorted(holding, key=lambda tracked: (not tracked.stated, tracked.red_flag or inf))
        answers = {label: value for tracked in ordered for label, value in tracked.answers.items()}
        return ordered[0].model_copy(update={"answers": answers}) if ordered else None

    def tracked_in(self, other: "Version", alignment: Alignment | None = None) -> list[Tracked]:
        """Our quotes, or what they have become, as quotes of another version."""
        if self.tracked and not alignment and self.text != other.text:
            alignment = Alignment(self.document, other.document)
        moved = []
        for tracked in self.tracked:
            span = tracked.quote.start, tracked.quote.end
            for start, end in alignment.follow(*span) if alignment else [span]:
                quote = Quote.cut(other.source, other.text, start, end, tracked.quote.is_record)
                moved.append(tracked.model_copy(update={"quote": quote}))
        return moved

    def shows_outside(self, sentence: str, readers: Readers) -> bool:
        """What counts as a page's main text can shift when other parts of the page change."""
        if self._whole_text is None:
            self._whole_text = plain(readers.whole_text(self.source, self.original))
        return plain(sentence) in self._whole_text and plain(sentence) not in self._plain_text

    @cached_property
    def _plain_text(self) -> str:
        return plain(self.text)

    def read_again(self, readers: Readers) -> "Version":
        if not (result := readers.reread(self.source, self.original)):
            return self
        version = Version(self.folder, *result, tracked=[])
        version.tracked = self.tracked_in(version)
        return version


def find_snapshot(root: Path, reference: str, as_baseline: bool = False) -> Snapshot:
    """Finds a job by its id or folder, or by the path of its report or of one in its history."""
    path = Path(reference)
    if path.parent.name == "report.history":
        folder = find_job(root, str(path.parent.parent))
        return _snapshot(folder, read_record(folder.path / "report.history" / f"{path.stem}.json", Report))
    folder = find_job(root, str(path.parent) if path.name in ("report.json", "report.md") else reference)
    return baseline_of(folder) if as_baseline else snapshot_of(folder)


def snapshot_of(folder: JobFolder) -> Snapshot:
    return _snapshot(folder, folder.report())


def baseline_of(folder: JobFolder) -> Snapshot:
    """A watch's run also holds the last good version of what it could not read."""
    snapshot = snapshot_of(folder)
    if folder.baseline_file.exists():
        snapshot.places = read_record(folder.baseline_file, Baseline).places
    for place in snapshot.places:
        place.search_form = place.search_form or snapshot.search_forms.get(place.lookup, "")  # release 1 kept none
        if place.source and not folder.source_file(place.source).exists():  # pruned
            place.source = None
    return snapshot


class _Intake(Record):
    brief: Record


def _overlap(first: Quote, second: Quote) -> bool:
    return first.start < second.end and second.start < first.end


def _folders_of(file: Place) -> list[str]:
    """The outermost first."""
    return list(accumulate(f"{step}/" for step in file.url.partition("#")[0].split("/")[:-1]))


def _snapshot(folder: JobFolder, report: Report) -> Snapshot:
    coverage = folder.coverage()
    reads = [attempt for attempt in coverage if attempt.action == "read"]
    # Coverage is in the order of reading, so an earlier report saw the start of it.
    read_by_then = list(dict.fromkeys(read.source for read in reads if read.source))[: report.method.sources_read]
    seen = {None, *read_by_then, *(source.sha256 for source in report.sources)}
    given = {url.partition("#")[0] for url in getattr(read_record(folder.intake_file, _Intake).brief, "urls", [])}
    tracked = _tracked_by_source(report)
    latest = {read.address: read for read in reads if read.is_record}  # a later try may have got the whole of it
    places = [
        _place(folder, read, given, tracked)
        for read in reads
        if read.source in seen and (read.source or read.fell_short) and latest.get(read.address, read) is read
    ]
    hosts = Counter(urlsplit(place.url).hostname or "your files" for place in places if place.text_sha256)
    tried = reads + last_lookups(coverage)
    settled = {one.address for one in tried if not one.fell_short or one.http_status in GONE}
    side = Side(
        job_id=report.job_id,
        written_at=report.created_at,
        sources=report.method.sources_read,
        findings=len(report.findings),
        statements=len(report.statements),
        gaps=len(report.gaps),
        unanswered_searches=len(unanswered_queries(coverage)),
        hosts=dict(hosts.most_common()),
    )
    forms = {one.address: one.lookup.search_form for one in tried if one.lookup}
    for place in places:
        place.search_form = forms.get(place.lookup, "")
    details = {one.address: one.detail for one in tried if one.lookup}
    return Snapshot(folder, report, places, side, settled, details, forms)


def _tracked_by_source(report: Report) -> dict[str, list[Tracked]]:
    texts = {question.id: question.text for question in report.questions}
    own = [statement for statement in report.statements if statement.section != Section.NAMESAKES]
    stated = {f: texts.get(s.question_id or "", "") for s in reversed(own) for f in s.finding_ids}
    leads = {f: question.text for question in reversed(report.questions) for f in question.finding_ids}
    flags = {finding: place for place, finding in enumerate(report.red_flags, 1)}
    first_page = [(s.finding_ids[0], s.lead) for s in own if s.lead and s.finding_ids]
    labels = {finding: lead.label for finding, lead in first_page if lead.part == Part.RED_FLAG}
    parties = {finding: s.about for s in own if s.about for finding in s.finding_ids}
    answers: dict[str, dict[str, str]] = defaultdict(dict)
    for asked in report.questions:
        # What an answer quotes is its evidence, and no value.
        if asked.answer and (value := asked.answer.text.partition("“")[0].rstrip(" :.,")):
            for cited in asked.answer.finding_ids:
                answers[cited][asked.text] = value
    for cited, lead in first_page:
        if lead.part == Part.KEY_FACT and lead.value:
            answers[cited][lead.label] = lead.value
    tracked = defaultdict(list)
    for finding in report.findings:
        question = stated.get(finding.id) or leads.get(finding.id, "")
        for quote in finding.quotes:
            one = Tracked(quote=quote, question=question, stated=finding.id in stated, answers=answers[finding.id])
            one.red_flag, one.flag_label = flags.get(finding.id, 0), labels.get(finding.id, "")
            one.about = parties.get(finding.id, "")
            tracked[quote.source].append(one)
    return tracked


def _place(folder: JobFolder, read: Attempt, given: set[str], tracked: dict[str, list[Tracked]]) -> Place:
    is_local = read.where == CORPUS
    place = Place(
        url=read.address, name=read.what if is_local else "", given=is_local or (read.inside or read.what) in given
    )
    place.lookup = read.inside or "" if read.is_record else ""
    if read.pruned:
        place.failure = "It was deleted to meet the disk cap."
    elif read.source:
        source = folder.source(read.source)
        place.source, place.text_sha256, place.tracked = source.sha256, source.text_sha256, tracked[source.sha256]
        place.unread = read.detail if read.fell_short else ""
        place.is_gone = read.http_status in GONE  # and so it was read from the archive
    else:
        place.failure, place.is_gone = read.detail or read.outcome, read.http_status in GONE
    return place
