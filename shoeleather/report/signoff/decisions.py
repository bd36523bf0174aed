"""Decisions are about words in a place, not about a finding's number, so they carry over to other runs."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache

from pydantic import Field
from rapidfuzz import fuzz

from shoeleather.errors import ShoeleatherError
from shoeleather.records import Finding, Quote, Record, Review, ReviewStatus, Source
from shoeleather.records.printable import plain
from shoeleather.store.files import read_lines, read_record, sha256, write_atomically
from shoeleather.store.folder import JobFolder

# So many words in a row are the same passage in any source, such as a syndicated copy.
DISTINCTIVE_WORDS = 12
REWORDED = 60  # the least likeness, of 100, between a quote and what it has become


class Decision(Record):
    """A line of review.jsonl. The latest on the same words stands, and `open` takes one back."""

    status: str
    note: str = ""
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    place: str = Field(description="The source's URL, or a file's name")
    quote: Quote

    @property
    def subject(self) -> tuple[str, str]:
        return self.place, plain(self.quote.text)

    @property
    def digest(self) -> str:
        return sha256(self.model_dump_json())


_Ruling = tuple[Decision, Review | None]
"""The decision that governs a quote, and what it makes of it."""


class _Brief(Record):
    private: bool = False


class _Intake(Record):
    brief: _Brief


def place_of(source: Source) -> str:
    return source.name or source.url


def decisions_in(folder: JobFolder) -> list[Decision]:
    return read_lines(folder.review_file, Decision)[0]


def unknown_to(folder: JobFolder, decisions: Iterable[Decision]) -> list[Decision]:
    known = {decision.digest for decision in decisions_in(folder)}
    return list({decision.digest: decision for decision in decisions if decision.digest not in known}.values())


def add_decisions(folder: JobFolder, decisions: Iterable[Decision]) -> None:
    """Decisions are only ever added. They are kept in one order, so that copies which agree have the same file."""
    if new := unknown_to(folder, decisions):
        lines = (f"{decision.model_dump_json()}\n" for decision in _in_order(decisions_in(folder) + new))
        write_atomically(folder.review_file, "".join(lines))


def is_private(folder: JobFolder) -> bool:
    return read_record(folder.intake_file, _Intake).brief.private


def inherit_decisions(folder: JobFolder, findings: Iterable[Finding]) -> None:
    """Copies all decisions of the other runs of its watch, and of other jobs with its goal those on its own findings.

    A private job's decisions reach only the private runs of its watch.
    """
    job, of_watch, of_goal = folder.job(), [], []
    for other in (JobFolder(file.parent) for file in folder.path.parent.glob(f"[!.]*/{folder.review_file.name}")):
        with suppress(ShoeleatherError):
            theirs = other.job()
            if job.watch and job.watch == theirs.watch:
                of_watch += decisions_in(other) if is_private(folder) or not is_private(other) else []
            elif job.goal.casefold() == theirs.goal.casefold() and not is_private(other):
                of_goal += decisions_in(other)
    add_decisions(folder, of_watch)
    if offered := unknown_to(folder, of_goal):
        own = decisions_in(folder)
        ruling_on = _rulings(folder, own + offered)
        rulings = filter(None, (ruling_on(finding.quotes[0]) for finding in findings))
        bearing = {decision.subject for decision in own} | {decision.subject for decision, _ in rulings}
        latest = {decision.subject: decision for decision in _in_order(own + offered)}
        add_decisions(folder, map(latest.__getitem__, bearing))


def with_reviews(folder: JobFolder, findings: Iterable[Finding]) -> list[Finding]:
    ruling_on = _rulings(folder, decisions_in(folder))
    rulings = ((finding, ruling_on(finding.quotes[0])) for finding in findings)
    return [finding.model_copy(update={"review": ruling and ruling[1]}) for finding, ruling in rulings]


def _in_order(decisions: Iterable[Decision]) -> list[Decision]:
    return sorted(decisions, key=lambda decision: (decision.at, decision.digest))


def _rulings(folder: JobFolder, taken: Iterable[Decision]) -> Callable[[Quote], _Ruling | None]:
    latest = {decision.subject: decision for decision in _in_order(taken)}
    decisions = [(words, decision) for (_, words), decision in latest.items()]
    decisions.sort(key=lambda pair: pair[1].at, reverse=True)
    place = cache(lambda digest: place_of(folder.source(digest)))
    text = lru_cache(8)(lambda digest: plain(folder.text(digest)))

    def ruling_on(quote: Quote) -> _Ruling | None:
        ours = plain(quote.text)
        here = [(w, d) for w, d in decisions if d.place == place(quote.source) or d.quote.source == quote.source]
        if own := next((decision for words, decision in here if words == ours), None):
            return own, None if own.status == ReviewStatus.OPEN else _review(own, own.status)
        copied = [(w, d) for w, d in decisions if w == ours and len(ours.split()) >= DISTINCTIVE_WORDS]
        for words, decision in here + copied:
            if decision.status == ReviewStatus.REJECTED and _repeats(quote, ours, decision.quote, words):
                return decision, _review(decision, ReviewStatus.REJECTED)
        for words, decision in here:
            is_like = decision.status != ReviewStatus.OPEN and fuzz.ratio(words, ours) >= REWORDED
            if is_like and words not in text(quote.source):
                earlier = f"It was {decision.status} when it read “{words}” {decision.note}".strip()
                return decision, Review(status=ReviewStatus.REOPENED, note=earlier, at=decision.at)
        return None

    return ruling_on


def _review(decision: Decision, status: str) -> Review:
    return Review(status=status, note=decision.note, at=decision.at)


def _repeats(quote: Quote, words: str, rejected: Quote, rejected_words: str) -> bool:
    """Another run may cut the same sentence with more or less around it."""
    if quote.text_sha256 == rejected.text_sha256 and quote.start < rejected.end and rejected.start < quote.end:
        return True
    shorter, longer = sorted((words, rejected_words), key=len)
    return shorter == longer or (shorter.endswith((".", "?", "!", "”", '"')) and f" {shorter} " in f" {longer} ")
