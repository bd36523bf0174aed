"""Writes and seals the report of research that an agent led. All its words but questions and queries were checked."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from pydantic import Field

from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Gap, JobStatus, QuestionStatus, Report, ReportStatus, Section
from shoeleather.settings.schema import Settings
from shoeleather.store.documents import open_document
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Index
from shoeleather.store.locks import all_or_nothing
from shoeleather.store.verification import verify
from shoeleather.text.names import find_names
from shoeleather.text.plurals import counted
from shoeleather.text.terms import name_terms
from tasks.agent.claims import Rejected, Wording, check_wordings
from tasks.agent.research import CYCLE, reopened, unread_files
from tasks.agent.state import UNREVIEWED, Claim, State, SummaryLine, revising, store_state
from tasks.analyse.counter_evidence import challenge_conclusions
from tasks.answer.answers import Answers, answer_all, library_of
from tasks.answer.models import Models
from tasks.collect.agenda import Agenda
from tasks.collect.sources import Sources
from tasks.evidence import Evidence, Excerpt
from tasks.plan.questions import Inquiry
from tasks.publish.finishing import Publisher, completion_reason, finish
from tasks.run import Run
from tasks.write.draft import Draft, sections_for
from tasks.write.lines import Line, Point, quoted
from tasks.write.report import assemble_report
from tasks.write.sections import QuestionSection

LEADS = 2


class Sentence(Wording):
    """One of the summary."""

    finding_ids: list[str] = Field(min_length=1, max_length=10, description="Findings that the report states")


def complete(folder: JobFolder, settings: Settings, revision: int, allow_partial: bool) -> None:
    with revising(folder, revision) as state:
        steps = state.to_do()
        if files := unread_files(folder, settings, state):
            steps.insert(0, f"{counted(len(files), 'file')} must still be read, which continue_research does")
        if steps and not allow_partial:
            raise UsageError(
                f"The research is not complete: {'; '.join(steps)}. Assess a question after its last search. "
                "Or set partial to true, for a report that says what is lacking."
            )
        _write_up(folder, settings, state)


def save_summary(folder: JobFolder, settings: Settings, revision: int, sentences: Sequence[Sentence]) -> list[Rejected]:
    """Each sentence stands or falls alone. It is an error if none stands."""
    with revising(folder, revision, JobStatus.COMPLETED) as state:
        if problems := verify(folder).problems:  # new checksums must not cover up damage
            raise ShoeleatherError(f"The job does not verify, so it was left as it is. {problems[0]}")
        report, claims, faults = folder.report(), {}, {}
        for number, sentence in enumerate(sentences, 1):
            try:
                claims[number] = _claim(sentence, report)
            except UsageError as error:
                faults[number] = str(error)
        sources = {excerpt.source for claim in claims.values() for excerpt in claim.excerpts}
        documents = {source: open_document(folder, folder.source(source)) for source in sources}
        faults |= check_wordings(folder, settings, state, claims, documents)
        if faults and len(faults) == len(sentences):
            listed = [f"Sentence {number}: {reason}." for number, reason in sorted(faults.items())]
            remedy = "Mend them, and send the summary again. A sentence with no text is quoted."
            raise UsageError("\n".join(["The report was not changed.", *listed, remedy]))
        state.summary = [
            SummaryLine(
                text=claim.text or "",
                finding_ids=_ids(sentences[number - 1]),
                checks=claim.checks,
                is_assessment=claim.is_assessment,
            )
            for number, claim in claims.items()
            if number not in faults
        ]
        with all_or_nothing(folder, [folder.path]):
            folder.update_job(status=JobStatus.WAITING, completion_reason=None, finished_at=None)
            folder.checksums_file.unlink()
            _write_up(folder, settings, state)
    return [Rejected(number=number, reason=reason) for number, reason in sorted(faults.items())]


def _ids(sentence: Sentence) -> list[str]:
    return list(dict.fromkeys(given.strip().zfill(6) for given in sentence.finding_ids))


def _claim(sentence: Sentence, report: Report) -> Claim:
    stated = {one: s for s in report.statements if s.section == Section.FINDINGS for one in s.finding_ids}
    ids = _ids(sentence)
    if unknown := [one for one in ids if one not in stated]:
        raise UsageError(f"the report states no finding {unknown[0][:20]}. get_findings lists those that are `stated`")
    if linked := [one for one in ids if stated[one].via]:
        raise UsageError(f"only a name links finding {linked[0]} to the subject, so it stays out of your summary")
    quotes = [finding.quotes[0] for finding in report.findings if finding.id in ids]
    return sentence.claim_on([Excerpt(source=q.source, start=q.start, end=q.end, text=q.text, score=0) for q in quotes])


def _write_up(folder: JobFolder, settings: Settings, state: State) -> None:
    gaps = [gap for _, gap in state.lacking()]
    if files := unread_files(folder, settings, state):
        reason = "The agent asked for a report before they were read."
        gaps.append(Gap(kind="unread", target=counted(len(files), "file"), reason=reason))
    with reopened(folder, settings) as (run, models, collector):
        sources, agenda = collector.sources, Agenda(run, state.plan, collector.frontier)
        run.problems.reject(state.rejected)
        report = assemble_report(run, models, sources, agenda, _draft(run, models, sources, agenda, state), CYCLE)
        _tell_of_the_agent(state, gaps, report)
        with closing(Publisher(run, sources)) as publisher:
            publisher.publish_last(report)
        store_state(folder, state)
        finish(run, models.ledger, completion_reason(run, models.ledger, is_spent=False))


def _placed(line: SummaryLine, sections: Mapping[str, QuestionSection]) -> list[tuple[str, Line]]:
    """Each with its question's id."""
    where = {
        finding_id: (question_id, point)
        for question_id, section in reversed(list(sections.items()))
        for finding_id, point in points_by_finding(section.points).items()
    }
    cited = [where[finding_id] for finding_id in line.finding_ids if finding_id in where]
    if len(cited) < len(line.finding_ids):  # the research was reopened, and a finding is no longer stated
        return []
    return list(zip((asked for asked, _ in cited), lines_of(line, [point for _, point in cited]), strict=False))


def _tell_of_the_agent(state: State, gaps: list[Gap], report: Report) -> None:
    report.method.led_by_agent = True
    report.method.cross_encoders += filter(None, [state.entailment_model])
    report.gaps = gaps + report.gaps
    report.status = ReportStatus.PARTIAL if gaps else report.status
    unreviewed = tuple(gap.target for gap in gaps if gap.kind == UNREVIEWED)
    report.follow_ups = [follow_up for follow_up in report.follow_ups if not follow_up.reason.endswith(unreviewed)]
    ids = {finding.key: finding.id for finding in report.findings}
    for question_id, search in {s.question_id: s for s in reversed(report.counter_searches)}.items():
        work = state.work[question_id]
        search.searches += [
            looked for step in work.steps if step.purpose == "counter_evidence" for looked in step.looked
        ]
        against = (ids[excerpt.key] for claim in work.claims if claim.against for excerpt in claim.excerpts)
        search.found = [one for one in dict.fromkeys([*search.found, *against]) if one != search.finding_id]


def _draft(run: Run, models: Models, sources: Sources, agenda: Agenda, state: State) -> Draft:
    """The agent's claims take the place of the ranking's answers, and all else is as in any job."""
    plan, ranked = agenda.plan, answer_all(run, models, sources, agenda, Answers()).evidence
    claimed = {one.id: _evidence(sources.index, run.brief.goal, state, one, ranked[one.id]) for one in plan.questions}
    # Code looks too, so that a denial or an acquittal that the agent passed over is still stated.
    answers, countered = challenge_conclusions(run, library_of(run, models, sources), plan, Answers(claimed))
    draft = sections_for(run, sources, plan, answers, countered)
    for question_id, section in draft.sections.items():
        section.writing.lines = _lines(state.work[question_id].claims, section.points)
    summary = [placed for line in state.summary for placed in _placed(line, draft.sections)]
    return replace(draft, summary=summary, checks=state.checks)


def _evidence(index: Index, goal: str, state: State, question: Inquiry, ranked: Evidence) -> Evidence:
    assessed = state.work[question.id]
    claims = sorted(assessed.claims, key=lambda claim: claim.against)
    cited = {excerpt.key: excerpt for claim in claims for excerpt in claim.excerpts}.values()
    if not cited:
        return Evidence(excerpts=[e.model_copy(update={"answers": False}) for e in ranked.excerpts[:LEADS]])
    excerpts = [
        excerpt.model_copy(update={"score": -place, "via": _link(index, goal, question, excerpt, ranked)})
        for place, excerpt in enumerate(cited)
    ]
    is_settled = assessed.is_reviewed and not all(excerpt.may_be_namesake for excerpt in excerpts)
    is_overstated = assessed.status == QuestionStatus.ANSWERED and not is_settled
    return Evidence(status=QuestionStatus("partial" if is_overstated else assessed.status), excerpts=excerpts)


def _link(index: Index, goal: str, question: Inquiry, excerpt: Excerpt, ranked: Evidence) -> str | None:
    """The name that alone ties its source to the question. An agent can fall for a namesake like anyone else."""
    if via := next((other.via for other in ranked.excerpts if other.source == excerpt.source and other.via), None):
        return via
    subjects = [question.subject] if question.subject else find_names(question.text) or find_names(goal)
    about = {source for name in subjects for source in index.sources_with(name_terms(name))}
    if excerpt.source in about:
        return None
    near = find_names(excerpt.text) + [n for s in index.lead_up(excerpt.source, excerpt.start, 1000) for n in s.names]
    return next((name for name in near if " " in name and about & set(index.sources_with(name_terms(name)))), None)


def _lines(claims: Sequence[Claim], points: Sequence[Point]) -> list[Line]:
    """Each claim is printed as the agent was told. After them comes what code found against them."""
    led = points_by_finding(points)
    point_of = {point.findings[0].key: point for point in led.values()}
    lines = [line for claim in claims for line in lines_of(claim, [point_of[one.key] for one in claim.excerpts])]
    cited = {finding.id for line in lines for point in line.points for finding in point.findings}
    lines += [quoted(point) for point in points if point.findings[0].id not in cited]
    distinct: dict[str, Line] = {}
    for line in lines:
        distinct.setdefault(line.text, line)
    return list(distinct.values())


def points_by_finding(points: Sequence[Point]) -> dict[str, Point]:
    """Of findings that say the same thing, the one that the agent cites is the one to quote."""
    return {
        finding.id: point.model_copy(update={"findings": sorted(point.findings, key=lambda one: one is not finding)})
        for point in points
        for finding in point.findings
    }


def lines_of(wording: Claim | SummaryLine, points: Sequence[Point]) -> list[Line]:
    if not wording.text:
        return [quoted(point) for point in points]
    # A statement takes the warning of its first point, such as that it may be about a namesake.
    ordered = sorted(points, key=lambda point: not point.via)
    checks, is_assessment = wording.checks, wording.is_assessment
    return [Line(text=wording.text, points=ordered, checks=checks, verbatim=False, is_assessment=is_assessment)]
