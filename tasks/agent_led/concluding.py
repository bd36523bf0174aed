"""Writing and sealing the report. Its only words from the agent, besides questions and queries, have been checked."""

from collections.abc import Sequence
from functools import partial

from pydantic import Field

from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Gap, JobStatus, Report, ReportStatus, Section
from shoeleather.settings import Settings
from shoeleather.store.documents import open_document
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import all_or_nothing
from shoeleather.store.verification import verify
from shoeleather.text.plurals import counted
from tasks.agent_led.arranging import arrange, lines_of, points_by_finding
from tasks.agent_led.assessing import Rejected, Wording, check_wordings
from tasks.agent_led.casework import CYCLE, reopened, unread_files
from tasks.agent_led.state import UNREVIEWED, Claim, State, SummaryLine, revising, store_state
from tasks.answer.evidence import Excerpt
from tasks.casebook import Casebook
from tasks.finishing import finish
from tasks.synthesis.reporting import publish, store_report
from tasks.synthesis.writing import Line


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
    with reopened(folder, settings, state) as work:
        arrange(work, state)
        work.book.summary = [placed for line in state.summary for placed in _placed(line, work.book)]
        publish(work, CYCLE, amend=partial(_tell_of_the_agent, state, gaps))
        work.archiver.finish(work.settings.archive_wait_seconds)
        store_report(work)
        store_state(folder, state)
        finish(work, out_of_cycles=False, changes=None)


def _placed(line: SummaryLine, book: Casebook) -> list[tuple[str, Line]]:
    """Each with its question's id."""
    where = {
        finding_id: (question_id, point)
        for question_id, section in reversed(book.sections.items())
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
