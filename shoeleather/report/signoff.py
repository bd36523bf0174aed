"""Keeps a person's decisions on findings, and takes what was rejected out of a report and a watch's changes.

A decision is about words in a place, not about a finding's number, so it carries over to other runs. The report and the
changes are also kept as the job wrote them, so that a decision can be taken back.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache

from pydantic import Field
from rapidfuzz import fuzz

from shoeleather.errors import ShoeleatherError
from shoeleather.records import (
    Finding,
    QuestionStatus,
    Quote,
    Record,
    Report,
    ReportStatus,
    Review,
    ReviewStatus,
    ScreeningResult,
    Section,
    Source,
    Statement,
    StatementKind,
)
from shoeleather.records.changes import REWORDED, Changes, FindingChange, FindingKind, SourceChange
from shoeleather.records.printable import plain
from shoeleather.records.reports import Confidence, HypothesisStatus
from shoeleather.records.tables import PartStatus
from shoeleather.rules.confidence import DISPUTED
from shoeleather.rules.registers.stakes import without_rejected
from shoeleather.store.files import read_lines, read_record, sha256, write_atomically
from shoeleather.store.folder import JobFolder

# So many words in a row are the same passage in any source, such as a syndicated copy.
DISTINCTIVE_WORDS = 12
LEAST_LIKENESS = 60  # the least likeness, of 100, between a quote and what it has become


LEFT_OUT = "What rested on rejected findings is left out."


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
                if is_private(folder) or not is_private(other):
                    of_watch += decisions_in(other)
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
    """Returns the findings, each with the review that the job's decisions give it."""
    ruling_on = _rulings(folder, decisions_in(folder))
    rulings = ((finding, ruling_on(finding.quotes[0])) for finding in findings)
    return [finding.model_copy(update={"review": ruling and ruling[1]}) for finding, ruling in rulings]


def unreviewed_report(folder: JobFolder) -> Report:
    """Returns the report as the job wrote it, before any decision."""
    return read_record(folder.unreviewed_file, Report) if folder.unreviewed_file.exists() else folder.report()


def reviewed_findings(folder: JobFolder) -> list[Finding]:
    """Returns the report's findings and those that were rejected from it, each with its review."""
    return with_reviews(folder, unreviewed_report(folder).findings)


def signed_off(unreviewed: Report, findings: Sequence[Finding]) -> Report:
    """Returns the report without all that rested on rejected findings. `findings` are its own, with their reviews."""
    kept = {f.id: f for f in findings if not (f.review and f.review.status == ReviewStatus.REJECTED)}
    report = unreviewed.model_copy(deep=True, update={"findings": list(kept.values())})
    report.rejected_findings = len(findings) - len(kept)
    if report.rejected_findings:
        quoted = {quote.source for finding in kept.values() for quote in finding.quotes}
        _set_hits_aside(report, findings, kept)
        report.sources = [source for source in report.sources if source.sha256 in quoted]
        _thin_reasoning(report, kept)
        _thin_statements(report, kept)
        _thin_tables(report, kept)
        _settle_questions(report, kept)
        _thin_ownership(report, kept)
    return report


def signed_off_changes(folder: JobFolder) -> Changes | None:
    """Returns the changes as they may be shown anywhere, or None for a job that is no finished run of a watch."""
    if not (changes := folder.changes()):
        return None
    reviewed = with_reviews(folder, [Finding(id="", claim="", quotes=[quote]) for quote in changes.quotes()])
    rejected = [one.quotes[0] for one in reviewed if one.review and one.review.status == ReviewStatus.REJECTED]
    if not rejected:
        return changes

    def stands(quote: Quote | None) -> bool:
        return quote not in rejected

    # One move, such as of the chief executive, is noted on both the sentence that went and the one that came.
    fallen = [move for one in changes.findings if not (stands(one.before) and stands(one.after)) for move in one.moved]
    for change in changes.findings:
        change.moved = [move for move in change.moved if move not in fallen]
    changes.findings = [left for change in changes.findings if (left := _what_stands_of_change(change, stands))]
    changes.reworded = [left for change in changes.reworded if (left := _what_stands_of_change(change, stands))]
    changes.sources = [kept for source in changes.sources if (kept := _with_standing_passages(source, stands))]
    words = {plain(quote.text) for quote in rejected}
    changes.moving = {url: [one for one in lines if plain(one) not in words] for url, lines in changes.moving.items()}
    changes.caveat = f"{changes.caveat} {LEFT_OUT}".strip()
    return changes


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
            is_like = decision.status != ReviewStatus.OPEN and fuzz.ratio(words, ours) >= LEAST_LIKENESS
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


def _set_hits_aside(report: Report, findings: Sequence[Finding], kept: Collection[str]) -> None:
    """A listing from which a reviewer rejected a finding must not stand as a hit in the screening table."""
    rejected = {quote.source for finding in findings if finding.id not in kept for quote in finding.quotes}
    urls = {source.url for source in report.sources if source.sha256 in rejected}
    for screening in report.screenings:
        for match in screening.matches:
            if match.result == ScreeningResult.HIT and match.url in urls:
                match.result = ScreeningResult.LEAD
                match.reason = f"A reviewer rejected a finding from this entry. {match.reason}"
        if screening.result == ScreeningResult.HIT and all(m.result != screening.result for m in screening.matches):
            screening.result = ScreeningResult.LEAD


def _kept_of(finding_ids: Sequence[str], kept: Collection[str]) -> list[str]:
    return [finding_id for finding_id in finding_ids if finding_id in kept]


def _thin_statements(report: Report, kept: Mapping[str, Finding]) -> None:
    statements = [left for statement in report.statements for left in _what_stands_of_statement(statement, kept)]
    disputed = {finding_id for found in report.disagreements for finding_id in found.finding_ids}
    for statement in statements:
        if statement.confidence_reason.endswith(DISPUTED) and disputed.isdisjoint(statement.finding_ids):
            statement.confidence_reason += " by a finding that was rejected"
    once = {(s.section, s.question_id, s.text): s for s in reversed(statements)}
    report.statements = [
        s
        for s in statements
        if once[s.section, s.question_id, s.text] is s
        and (s.section != Section.DISAGREEMENTS or disputed.intersection(s.finding_ids))
    ]


def _what_stands_of_statement(statement: Statement, kept: Mapping[str, Finding]) -> Iterator[Statement]:
    """One that rested in part on a rejected finding gives way to the other quotes, each on its own.

    A calculation or a judgement falls with any of its findings.
    """
    standing = _kept_of(statement.finding_ids, kept)
    if standing == statement.finding_ids:
        yield statement
    elif statement.kind in (StatementKind.QUOTE, StatementKind.FACT) and not (statement.lead and statement.lead.value):
        for number, finding in enumerate(map(kept.__getitem__, standing), 1):
            yield Statement(
                id=f"{statement.id}.{number}",
                section=statement.section,
                question_id=statement.question_id,
                text=" ".join(finding.quotes[0].text.split()),
                finding_ids=[finding.id],
                checks=finding.checks,
                independent_sources=1,
                verbatim=True,
                about=statement.about,
                via=statement.via,
                lead=statement.lead,
                identity=finding.identity.status if finding.identity else None,
                confidence=Confidence.LOW,
                confidence_reason="other evidence for it was rejected",
            )


def _thin_reasoning(report: Report, kept: Collection[str]) -> None:
    for found in report.disagreements:
        before = found.finding_ids
        for side in found.sides:
            side.finding_ids = _kept_of(side.finding_ids, kept)
            side.independent_sources = min(side.independent_sources, len(side.finding_ids))
        found.sides = [side for side in found.sides if side.finding_ids]
        if found.finding_ids != before:
            for side in found.sides:
                side.better_supported, found.reason = False, ""
    report.disagreements = [found for found in report.disagreements if len(found.sides) > 1]
    for allegation in report.allegations:
        allegation.steps = [step for step in allegation.steps if step.finding_id in kept]
        allegation.denials = _kept_of(allegation.denials, kept)
        allegation.status = allegation.steps[-1].status if allegation.steps else ""
    report.allegations = [allegation for allegation in report.allegations if allegation.steps]
    for hypothesis in report.hypotheses:
        cited = hypothesis.supported_by, hypothesis.contradicted_by
        hypothesis.supported_by, hypothesis.contradicted_by = (_kept_of(side, kept) for side in cited)
        if not (hypothesis.supported_by or hypothesis.contradicted_by):
            hypothesis.status = HypothesisStatus.OPEN
    report.counter_searches = [search for search in report.counter_searches if search.finding_id in kept]
    for search in report.counter_searches:
        search.found = _kept_of(search.found, kept)
    report.timeline = [moment for moment in report.timeline if moment.finding_id in kept]
    follow_ups = [(follow_up, _kept_of(follow_up.finding_ids, kept)) for follow_up in report.follow_ups]
    report.follow_ups = [
        follow_up.model_copy(update={"finding_ids": standing})
        for follow_up, standing in follow_ups
        if standing == follow_up.finding_ids or (standing and follow_up.kind == "reply")
    ]


def _thin_ownership(report: Report, kept: Collection[str]) -> None:
    """A statement no longer says what a party is to the subject once the line that showed it has fallen."""
    if not (whole := report.ownership):
        return
    report.ownership = without_rejected(whole, kept)
    left = {party.id for party in report.ownership.parties}
    for name in (name for party in whole.parties if party.id not in left for name in party.names):
        for statement in report.statements:
            statement.about = name if (statement.about or "").startswith(f"{name}, ") else statement.about


def _thin_tables(report: Report, kept: Collection[str]) -> None:
    for part in (part for table in report.tables for part in table.parts):
        # An answer that rests on several findings falls with any of them.
        fallen = {cell.column for cell in part.cells if cell.answer and cell.finding_id not in kept}
        standing = [cell for cell in part.cells if cell.finding_id in kept and cell.column not in fallen]
        if len(standing) < len(part.cells):
            part.cells, part.reason = standing, f"{part.reason} A finding was rejected.".strip()
            part.status = PartStatus.PARTIAL if part.status == PartStatus.COMPLETE else part.status


def _settle_questions(report: Report, kept: Collection[str]) -> None:
    stated = {statement.question_id for statement in report.statements if statement.section == Section.FINDINGS}
    disputed = {asked for found in report.disagreements if not found.is_update for asked in found.question_ids}
    for question in report.questions:
        had, question.finding_ids = question.finding_ids, _kept_of(question.finding_ids, kept)
        if question.answer and not set(question.answer.finding_ids) <= set(kept):
            question.answer, question.status = None, QuestionStatus.PARTIAL
        lost_its_best = not question.answer and any(finding_id not in kept for finding_id in had[:1])
        if question.id not in stated:
            question.status = QuestionStatus.UNANSWERED
        elif question.id not in disputed and (question.status == QuestionStatus.DISPUTED or lost_its_best):
            question.status = QuestionStatus.PARTIAL
    for lead in (statement.lead for statement in report.statements if statement.lead):
        lead.follows = lead.follows if lead.follows in kept else None
    report.red_flags = _kept_of(report.red_flags, kept)
    if report.status == ReportStatus.COMPLETE and any(q.status != QuestionStatus.ANSWERED for q in report.questions):
        report.status = ReportStatus.PARTIAL


def _what_stands_of_change(change: FindingChange, stands: Callable[[Quote | None], bool]) -> FindingChange | None:
    """A quote that stands, and that replaced or contradicts a rejected one, is simply new."""
    if stands(change.before) and stands(change.after):
        return change
    if not (change.after and stands(change.after)) or change.kind == REWORDED:
        return None
    return change.model_copy(update={"kind": FindingKind.NEW, "before": None, "before_url": None, "detail": ""})


def _with_standing_passages(source: SourceChange, stands: Callable[[Quote | None], bool]) -> SourceChange | None:
    left = source.model_copy(
        update={"added": list(filter(stands, source.added)), "removed": list(filter(stands, source.removed))}
    )
    return left if left.added or left.removed or left == source else None
