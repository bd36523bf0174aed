"""Puts a report together from a draft: its statements with their confidence, its questions, gaps and method."""

from collections.abc import Sequence

from pydantic import BaseModel

from shoeleather.records import (
    Answer,
    Calculation,
    Check,
    CheckCount,
    Finding,
    Gap,
    Lead,
    Method,
    Question,
    QuestionStatus,
    Report,
    ReportStatus,
    Section,
    Statement,
    StatementKind,
)
from shoeleather.records.evidence import IdentityStatus
from shoeleather.records.ownership import Resolution
from shoeleather.report.render import render
from shoeleather.rules.checks import CHECK_NAMES
from shoeleather.rules.confidence import DISPUTED, confidence
from shoeleather.settings.playbooks import RED_FLAG
from shoeleather.text.plurals import counted
from shoeleather.text.terms import has_legal_form
from tasks.analyse.conclusions import red_flags
from tasks.analyse.counter_evidence import counter_searches
from tasks.analyse.credibility import Credibility
from tasks.analyse.findings import Analysis
from tasks.analyse.hypotheses import reopened
from tasks.analyse.screening import screening_table, unmade_lookups
from tasks.answer.models import Models
from tasks.collect.agenda import Agenda
from tasks.collect.recall import earlier_jobs
from tasks.collect.sources import Sources
from tasks.evidence import Evidence
from tasks.plan.questions import Inquiry, Plan
from tasks.run import Run
from tasks.vetting import Rejection
from tasks.write.draft import Draft, analysis_of, credibility_of
from tasks.write.findings import FindingRegister
from tasks.write.first_page import first_page, with_companions
from tasks.write.gaps import could_not_look, flags_set_aside, follow_ups, gaps_in_coverage, gaps_in_evidence
from tasks.write.lines import Line, Point, quoted
from tasks.write.ownership import cited_ownership, ownership_gaps, with_ownership
from tasks.write.tables import tables_of

_Placed = tuple[Section, str | None, Line, Lead | None]


class Synthesis(BaseModel):
    statements: list[Statement]
    rejected: list[Rejection]


def assemble_report(run: Run, models: Models, sources: Sources, agenda: Agenda, draft: Draft, cycle: int) -> Report:
    """Also stores this cycle's statements in synthesis/, with the sentences that were rejected."""
    plan, answers, sections = agenda.plan, draft.answers, draft.sections.values()
    credibility = credibility_of(run, sources)
    analysis = analysis_of(run, models, sources, plan, draft, credibility)
    questions = _questions(draft, analysis)
    statements = _statements(plan, draft, analysis, credibility)
    used = {finding.id: finding for section in sections for finding in section.findings}
    used |= {finding.id: finding for finding in draft.namesakes}
    ownership = None
    if sources.trace:
        register = FindingRegister(run.folder, sources.index.sources, sources.identities)
        ownership, lines = cited_ownership(sources.trace, register.findings_for)
        statements = with_ownership(statements, ownership, lines, plan, credibility)
        used = {finding.id: finding for finding in lines} | used
    leading = {p.findings[0].key: p.findings[0].id for section in sections for p in section.points}
    stated = {finding.key: finding.id for section in sections for p in section.points for finding in p.findings}
    written = [one for section in sections for one in (section.writing, section.computing)]
    gaps = (
        gaps_in_coverage(sources.attempts)
        + gaps_in_evidence(plan.questions, draft.answers.evidence)
        + (ownership_gaps(ownership) if ownership else [])
        + flags_set_aside(draft.answers.evidence.values())
        + run.problems.gaps
        + (
            run.limits.gaps()
            or _depth_gaps(agenda.frontier.unread, run.brief.depth) + unmade_lookups(sources, plan, answers, run.brief)
        )
    )
    is_unidentified = ownership and ownership.resolution in (Resolution.UNRESOLVED, Resolution.COULD_NOT_CHECK)
    cited = (used[finding_id] for statement in statements for finding_id in statement.finding_ids if finding_id in used)
    checks = draft.checks + [check for one in written for check in one.checks]
    report = Report(
        job_id=run.folder.path.name,
        goal=run.brief.goal,
        status=_status(
            questions,
            statements,
            gaps,
            could_not_look(sources.attempts) or bool(run.limits.cut_short or is_unidentified),
        ),
        cycle=cycle,
        subject=sources.identities.subject,
        ownership=ownership,
        questions=questions,
        statements=statements,
        findings=sorted(used.values(), key=lambda finding: finding.id),
        sources=[
            sources.index.sources[sha256].as_cited(credibility.class_of(sha256).name)
            for sha256 in dict.fromkeys(finding.quotes[0].source for finding in used.values())
        ],
        gaps=gaps,
        screened_for=_screened_for(plan),
        screenings=screening_table(sources, plan, answers, run.brief),
        red_flags=[leading[e.key] for _, e in red_flags(plan, draft.answers.evidence) if e.key in leading],
        perspectives=plan.perspectives,
        hypotheses=reopened(draft.hypotheses, analysis.disputes, analysis.allegations),
        disagreements=analysis.disagreements,
        allegations=analysis.allegations,
        counter_searches=counter_searches(draft.countered, stated, agenda.frontier.asked_against, sources.attempts),
        timeline=analysis.timeline,
        tables=tables_of(run, agenda, sources.attempts, draft),
        earlier_jobs=earlier_jobs(run.folder, (sources.index.sources[finding.quotes[0].source] for finding in cited)),
        method=_method(run, models, sources, plan, draft, checks),
    )
    report.follow_ups = follow_ups(report, plan)
    rejected = run.problems.rejected + [rejection for one in written for rejection in one.rejected]
    synthesis = Synthesis(statements=statements, rejected=rejected)
    run.folder.store_version("synthesis", cycle, synthesis, render("synthesis.md", synthesis=synthesis))
    return report


def _questions(draft: Draft, analysis: Analysis) -> list[Question]:
    stated = draft.answers.stated
    disputed = {question_id for dispute in analysis.disputes for question_id in dispute.question_ids}
    return [
        Question(
            id=question_id,
            text=section.question.text,
            status=QuestionStatus.DISPUTED if question_id in disputed else draft.answers.evidence[question_id].status,
            finding_ids=[finding.id for finding in section.findings],
            answer=_answer(draft.answers.evidence[question_id], section.findings),
            missing=draft.answers.evidence[question_id].missing,
            topic=section.question.topic.name if section.question.topic else None,
            subject=section.question.subject,
            perspective=section.question.perspective,
            after=section.question.after,
            scores=section.scores,
            revisions=section.revisions,
        )
        for question_id, section in draft.sections.items()
        if not _is_idle(section.question, draft.answers.evidence[question_id], stated)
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


def _depth_gaps(unread: int, depth: str) -> list[Gap]:
    if not unread:
        return []
    reason = f"They were left when the job reached the limits of the {depth} depth."
    return [
        Gap(kind="unread", target=counted(unread, "search result or link", "search results or links"), reason=reason)
    ]


def _status(questions: list[Question], statements: list[Statement], gaps: list[Gap], outage: bool) -> ReportStatus:
    if all(statement.section == Section.NAMESAKES for statement in statements):
        return ReportStatus.PARTIAL if outage else ReportStatus.NO_EVIDENCE
    all_answered = all(question.status == QuestionStatus.ANSWERED for question in questions)
    return ReportStatus.COMPLETE if all_answered and not gaps else ReportStatus.PARTIAL


def _method(run: Run, models: Models, sources: Sources, plan: Plan, draft: Draft, checks: Sequence[Check]) -> Method:
    names = dict.fromkeys([*CHECK_NAMES, *(check.name for check in checks)])
    results = {name: [check.passed for check in checks if check.name == name] for name in names}
    return Method(
        playbook=plan.playbook.name if plan.playbook else None,
        depth=run.brief.depth,
        strategy=run.brief.strategy,
        embeddings=models.small.embeddings.label if models.small.embeddings else None,
        models=models.ledger.usage(),
        programs=models.assistant.programs_used,
        probes=models.assistant.probe_results,
        cross_encoders=models.small.cross_encoders,
        checks=[CheckCount(name=name, ran=len(ran), failed=ran.count(False)) for name, ran in results.items() if ran],
        sources_read=len(sources.index.sources),
        share_read_by_model=round(min(len(draft.answers.notes.passages) / max(sources.index.size, 1), 1), 3),
    )


def _statements(plan: Plan, draft: Draft, analysis: Analysis, credibility: Credibility) -> list[Statement]:
    sides = (side for dispute in analysis.disputes for side in dispute.sides if not side.better_supported)
    disputed = {finding_id for side in sides for finding_id in side.finding_ids}
    statements = []
    for number, (section, question_id, line, lead) in enumerate(_placed(plan, draft, analysis), 1):
        own = [point.findings + point.corroborating for point in line.points]
        # On the first page, a model's sentence cites just what it was checked against.
        shown = [findings[:1] for findings in own] if lead and not line.verbatim else own
        cited = list({finding.id: finding for findings in shown for finding in findings}.values())
        via = next((point.via for point in line.points if point.via), None)
        identity = _least_certain(line)
        doubt = "may be a namesake" if via and not has_legal_form(via) and identity != IdentityStatus.MATCH else ""
        doubt = "not the subject" if section == Section.NAMESAKES else doubt
        doubt = DISPUTED if any(finding.id in disputed for finding in cited) else doubt
        # One that joins several points is as strong as the weakest of them.
        support = min(map(credibility.support, own), key=lambda support: (support.weight, support.independent))
        level, reason = confidence(support, doubt)
        statements.append(
            Statement(
                id=f"s{number}",
                section=section,
                question_id=question_id,
                text=line.text,
                finding_ids=[finding.id for finding in cited],
                checks=line.checks,
                independent_sources=min(map(credibility.independent, own)),
                verbatim=line.verbatim,
                via=via,
                about=next((point.about for point in line.points if point.about), via),
                identity=identity,
                calculation=line.calculation,
                lead=lead,
                confidence=level,
                confidence_reason=reason,
            )
        )
        if line.is_assessment:
            statements[-1].kind, statements[-1].confidence = StatementKind.ASSESSMENT, ""
            statements[-1].confidence_reason = ""
    return statements


def _placed(plan: Plan, draft: Draft, analysis: Analysis) -> list[_Placed]:
    written = [(part, line) for part, line in draft.first_page if not _mixes_sides(line.calculation, analysis)]
    if draft.summary:
        summary = with_companions(draft.summary, draft.sections, analysis.companions())
    else:
        summary = first_page(plan, draft.answers.evidence, draft.sections, analysis.companions(), written)
    placed: list[_Placed] = [(Section.SUMMARY, entry.question_id, entry.line, entry.lead) for entry in summary]
    for question_id, section in draft.sections.items():
        placed += [(Section.FINDINGS, question_id, line, None) for line in section.writing.lines]
        for figure in section.computing.figures:
            if not _mixes_sides(figure.calculation, analysis):
                placed.append((Section.FINDINGS, question_id, figure.line, None))
    point_of = {point.findings[0].id: point for section in draft.sections.values() for point in section.points}
    for dispute in analysis.disputes:
        points = (point_of[finding_id] for finding_id in dispute.finding_ids if finding_id in point_of)
        placed += [(Section.DISAGREEMENTS, dispute.question_ids[0], quoted(point), None) for point in points]
    others = (Point(findings=[finding], title="") for finding in draft.namesakes)
    return placed + [(Section.NAMESAKES, None, quoted(point), None) for point in others]


def _least_certain(line: Line) -> str | None:
    statuses = {identity.status for point in line.points if (identity := point.findings[0].identity)}
    return IdentityStatus.UNCONFIRMED if len(statuses) > 1 else next(iter(statuses), None)


def _mixes_sides(calculation: Calculation | None, analysis: Analysis) -> bool:
    """Two accounts of one payment are not two payments, nor a rise."""
    if not calculation:
        return False
    used = {operand.finding_id for operand in calculation.operands}
    rivals = analysis.disagreements if calculation.kind == "total" else analysis.disputes
    return any(sum(bool(used & set(side.finding_ids)) for side in found.sides) > 1 for found in rivals)
