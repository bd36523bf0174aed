"""Putting a report together."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel

from shoeleather.records import (
    Answer,
    Check,
    CheckCount,
    Finding,
    Gap,
    Method,
    Question,
    QuestionStatus,
    Report,
    ReportStatus,
    Section,
    Statement,
)
from shoeleather.records.ownership import Resolution
from shoeleather.report.render import render
from shoeleather.report.signoff.decisions import inherit_decisions
from shoeleather.rules.checks import CHECK_NAMES
from shoeleather.settings.source_classes import load_source_classes
from shoeleather.text.plurals import counted
from tasks.answer.evidence import Evidence
from tasks.answer.topics import RED_FLAG
from tasks.casebook import Casebook
from tasks.intake.planning import Inquiry, Plan
from tasks.lookups.screening_table import screening_table
from tasks.lookups.unmade import unmade_lookups
from tasks.memory.recalling import earlier_jobs
from tasks.ownership.stating import cited_ownership, ownership_gaps, with_ownership
from tasks.publishing import write_report
from tasks.reasoning.analysis import Analysis, analyse
from tasks.reasoning.conclusions import red_flags
from tasks.reasoning.counter_searches import counter_searches
from tasks.reasoning.follow_ups import follow_ups
from tasks.reasoning.hypotheses import reopened
from tasks.reasoning.standing import Standing
from tasks.synthesis.findings import FindingRegister
from tasks.synthesis.gaps import could_not_look, flags_set_aside, gaps_in_coverage, gaps_in_evidence
from tasks.synthesis.statements import statements_of
from tasks.tables.ledger import tables_of
from tasks.vetting import Rejection
from tasks.workspace import Workspace


class Synthesis(BaseModel):
    statements: list[Statement]
    rejected: list[Rejection]


def publish(work: Workspace, cycle: int, amend: Callable[[Report], None] = lambda report: None) -> Report:
    book, sections = work.book, work.book.sections.values()
    standing = _standing(work)
    analysis = analyse(book, standing, work.library())
    questions = _questions(book, analysis)
    statements = statements_of(book, analysis, standing)
    used = {finding.id: finding for section in sections for finding in section.findings}
    used |= {finding.id: finding for finding in book.namesakes}
    ownership = None
    if book.trace:
        register = FindingRegister(work.folder, book.index.sources, book.identities)
        ownership, lines = cited_ownership(book.trace, register.findings_for)
        statements = with_ownership(statements, ownership, lines, book.plan, standing)
        used = {finding.id: finding for finding in lines} | used
    leading = {p.findings[0].key: p.findings[0].id for section in sections for p in section.points}
    drafts = [draft for section in sections for draft in (section.writing, section.computing)]
    gaps = (
        gaps_in_coverage(book.attempts)
        + gaps_in_evidence(book.plan.questions, book.evidence)
        + (ownership_gaps(ownership) if ownership else [])
        + flags_set_aside(book.evidence.values())
        + [gap for _, gap in sorted(book.gaps.items())]
        + (work.limits.gaps() or _depth_gaps(work) + unmade_lookups(book, work.brief))
    )
    is_unidentified = ownership and ownership.resolution in (Resolution.UNRESOLVED, Resolution.COULD_NOT_CHECK)
    report = Report(
        job_id=work.folder.path.name,
        goal=work.brief.goal,
        status=_status(
            questions, statements, gaps, could_not_look(book.attempts) or bool(work.limits.cut_short or is_unidentified)
        ),
        cycle=cycle,
        subject=book.identities.subject,
        ownership=ownership,
        questions=questions,
        statements=statements,
        findings=sorted(used.values(), key=lambda finding: finding.id),
        sources=[
            book.index.sources[sha256].as_cited(standing.class_of(sha256).name)
            for sha256 in dict.fromkeys(finding.quotes[0].source for finding in used.values())
        ],
        gaps=gaps,
        screened_for=_screened_for(book.plan),
        screenings=screening_table(book, work.brief),
        red_flags=[leading[e.key] for _, e in red_flags(book.plan, book.evidence) if e.key in leading],
        perspectives=book.plan.perspectives,
        hypotheses=reopened(book.hypotheses, analysis.disputes, analysis.allegations),
        disagreements=analysis.disagreements,
        allegations=analysis.allegations,
        counter_searches=counter_searches(book),
        timeline=analysis.timeline,
        tables=tables_of(work),
        earlier_jobs=earlier_jobs(
            work, {f.quotes[0].source for s in statements for f in map(used.get, s.finding_ids) if f}
        ),
        method=_method(work, book.claim_checks + [check for draft in drafts for check in draft.checks]),
    )
    report.follow_ups = follow_ups(report, book.plan)
    amend(report)
    rejected = book.rejected + [rejection for draft in drafts for rejection in draft.rejected]
    synthesis = Synthesis(statements=statements, rejected=rejected)
    work.folder.store_version("synthesis", cycle, synthesis, render("synthesis.md", synthesis=synthesis))
    book.report = report
    if work.brief.archive:
        work.archiver.take(report)
    # A resumed job passes through the cycles that it has already published.
    if not work.folder.report_file.exists() or work.folder.report().cycle <= cycle:
        store_report(work)
    return report


def analysis_of(work: Workspace) -> Analysis:
    return analyse(work.book, _standing(work), work.library())


def _standing(work: Workspace) -> Standing:
    return Standing(load_source_classes(work.settings.home), work.book.index.sources, work.folder.text)


def store_report(work: Workspace) -> None:
    assert work.book.report
    inherit_decisions(work.folder, work.book.report.findings)
    write_report(work.folder, work.book.report, work.book.attempts)


def _questions(book: Casebook, analysis: Analysis) -> list[Question]:
    stated = book.stated()
    disputed = {question_id for dispute in analysis.disputes for question_id in dispute.question_ids}
    return [
        Question(
            id=question_id,
            text=section.question.text,
            status=QuestionStatus.DISPUTED if question_id in disputed else book.evidence[question_id].status,
            finding_ids=[finding.id for finding in section.findings],
            answer=_answer(book.evidence[question_id], section.findings),
            missing=book.evidence[question_id].missing,
            topic=section.question.topic.name if section.question.topic else None,
            subject=section.question.subject,
            perspective=section.question.perspective,
            after=section.question.after,
            scores=section.scores,
            revisions=section.revisions,
        )
        for question_id, section in book.sections.items()
        if not _is_idle(section.question, book.evidence[question_id], stated)
    ]


def _screened_for(plan: Plan) -> list[str]:
    topics = (question.topic for question in plan.open_questions if question.topic)
    return list(dict.fromkeys(topic.name for topic in topics if any(ask.seriousness >= RED_FLAG for ask in topic.asks)))


def _answer(evidence: Evidence, findings: Sequence[Finding]) -> Answer | None:
    ids = {finding.key: finding.id for finding in findings}
    if not evidence.answer or not all(key in ids for key in evidence.answer.keys):
        return None
    return Answer(text=evidence.answer.text, finding_ids=[ids[key] for key in evidence.answer.keys])


def _is_idle(question: Inquiry, evidence: Evidence, stated: set[tuple[str, int, int]]) -> bool:
    """Whether calling it an open question would mislead."""
    if question.source or (question.topic and question.topic.is_collection):
        return not evidence.excerpts
    # A model often asks again, in vaguer words, what the report already answers.
    is_restated = bool(evidence.excerpts) and evidence.excerpts[0].key in stated
    return question.asked_by == "model" and not evidence.answering and is_restated


def _depth_gaps(work: Workspace) -> list[Gap]:
    if not (unread := work.book.frontier.unread):
        return []
    reason = f"They were left when the job reached the limits of the {work.brief.depth} depth."
    return [
        Gap(kind="unread", target=counted(unread, "search result or link", "search results or links"), reason=reason)
    ]


def _status(questions: list[Question], statements: list[Statement], gaps: list[Gap], outage: bool) -> ReportStatus:
    if all(statement.section == Section.NAMESAKES for statement in statements):
        return ReportStatus.PARTIAL if outage else ReportStatus.NO_EVIDENCE
    all_answered = all(question.status == QuestionStatus.ANSWERED for question in questions)
    return ReportStatus.COMPLETE if all_answered and not gaps else ReportStatus.PARTIAL


def _method(work: Workspace, checks: Sequence[Check]) -> Method:
    names = dict.fromkeys([*CHECK_NAMES, *(check.name for check in checks)])
    results = {name: [check.passed for check in checks if check.name == name] for name in names}
    return Method(
        playbook=work.book.plan.playbook.name if work.book.plan.playbook else None,
        depth=work.brief.depth,
        strategy=work.brief.strategy,
        embeddings=work.embeddings.label if work.embeddings else None,
        models=work.ledger.usage(),
        programs=work.assistant.programs_used,
        probes=work.assistant.probe_results,
        cross_encoders=work.cross_encoders,
        checks=[CheckCount(name=name, ran=len(ran), failed=ran.count(False)) for name, ran in results.items() if ran],
        sources_read=len(work.book.index.sources),
        share_read_by_model=round(min(len(work.book.reading.passages) / max(work.book.index.size, 1), 1), 3),
    )
