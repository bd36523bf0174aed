"""A report without what was rejected. The report as the job wrote it is kept, so that a decision can be taken back."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from shoeleather.records import (
    Finding,
    QuestionStatus,
    Report,
    ReportStatus,
    ReviewStatus,
    ScreeningResult,
    Section,
    Statement,
    StatementKind,
)
from shoeleather.records.reports import Confidence, HypothesisStatus
from shoeleather.records.tables import PartStatus
from shoeleather.report.signoff.decisions import with_reviews
from shoeleather.rules.confidence import DISPUTED
from shoeleather.rules.registers.stakes import without_rejected
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder


def unreviewed_report(folder: JobFolder) -> Report:
    return read_record(folder.unreviewed_file, Report) if folder.unreviewed_file.exists() else folder.report()


def reviewed_findings(folder: JobFolder) -> list[Finding]:
    """Those of the report, and those that were rejected from it."""
    return with_reviews(folder, unreviewed_report(folder).findings)


def signed_off(unreviewed: Report, findings: Sequence[Finding]) -> Report:
    """`findings` are its own, with their reviews."""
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


def _standing(finding_ids: Sequence[str], kept: Collection[str]) -> list[str]:
    return [finding_id for finding_id in finding_ids if finding_id in kept]


def _thin_statements(report: Report, kept: Mapping[str, Finding]) -> None:
    statements = [left for statement in report.statements for left in _what_stands(statement, kept)]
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


def _what_stands(statement: Statement, kept: Mapping[str, Finding]) -> Iterator[Statement]:
    """One that rested in part on a rejected finding gives way to the other quotes, each on its own.

    A calculation or a judgement falls with any of its findings.
    """
    standing = _standing(statement.finding_ids, kept)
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
            side.finding_ids = _standing(side.finding_ids, kept)
            side.independent_sources = min(side.independent_sources, len(side.finding_ids))
        found.sides = [side for side in found.sides if side.finding_ids]
        for side in found.sides if found.finding_ids != before else []:
            side.better_supported, found.reason = False, ""
    report.disagreements = [found for found in report.disagreements if len(found.sides) > 1]
    for allegation in report.allegations:
        allegation.steps = [step for step in allegation.steps if step.finding_id in kept]
        allegation.denials = _standing(allegation.denials, kept)
        allegation.status = allegation.steps[-1].status if allegation.steps else ""
    report.allegations = [allegation for allegation in report.allegations if allegation.steps]
    for hypothesis in report.hypotheses:
        cited = hypothesis.supported_by, hypothesis.contradicted_by
        hypothesis.supported_by, hypothesis.contradicted_by = (_standing(side, kept) for side in cited)
        if not (hypothesis.supported_by or hypothesis.contradicted_by):
            hypothesis.status = HypothesisStatus.OPEN
    report.counter_searches = [search for search in report.counter_searches if search.finding_id in kept]
    for search in report.counter_searches:
        search.found = _standing(search.found, kept)
    report.timeline = [moment for moment in report.timeline if moment.finding_id in kept]
    follow_ups = [(follow_up, _standing(follow_up.finding_ids, kept)) for follow_up in report.follow_ups]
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
        had, question.finding_ids = question.finding_ids, _standing(question.finding_ids, kept)
        if question.answer and not set(question.answer.finding_ids) <= set(kept):
            question.answer, question.status = None, QuestionStatus.PARTIAL
        lost_its_best = not question.answer and any(finding_id not in kept for finding_id in had[:1])
        if question.id not in stated:
            question.status = QuestionStatus.UNANSWERED
        elif question.id not in disputed and (question.status == QuestionStatus.DISPUTED or lost_its_best):
            question.status = QuestionStatus.PARTIAL
    for lead in (statement.lead for statement in report.statements if statement.lead):
        lead.follows = lead.follows if lead.follows in kept else None
    report.red_flags = _standing(report.red_flags, kept)
    if report.status == ReportStatus.COMPLETE and any(q.status != QuestionStatus.ANSWERED for q in report.questions):
        report.status = ReportStatus.PARTIAL
