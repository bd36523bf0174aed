"""Finished reports: the line that sums each up, signing off its findings, and archiving the pages that it cites."""

from collections.abc import Mapping
from contextlib import closing
from datetime import timedelta
from functools import lru_cache
from pathlib import Path

from pydantic import Field

from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import (
    Finding,
    Job,
    Part,
    Question,
    QuestionStatus,
    Report,
    ReviewStatus,
    Section,
    Source,
    Statement,
    StatementKind,
)
from shoeleather.records.printable import plain
from shoeleather.report.changes.render import tally
from shoeleather.report.signoff import (
    Decision,
    add_decisions,
    decisions_in,
    place_of,
    reviewed_findings,
    signed_off_changes,
    unreviewed_report,
)
from shoeleather.report.views import FirstPageView, ReportView
from shoeleather.settings.schema import Settings
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import readable_jobs
from shoeleather.store.locks import owning, refuse_if_owned
from shoeleather.store.verification import verify
from shoeleather.text.plurals import counted
from tasks.plan.intake import Intake
from tasks.publish.archiver import Archiver, cited_pages
from tasks.publish.backups import amending
from tasks.runtime.connection import show_sign_offs

REMEMBERED = 10_000
MAX_NOTE = 2000

Verdict = tuple[ReviewStatus, str]
"""A decision on a finding, with its note."""


class ListedJob(Job):
    has_report: bool
    headline: str = ""
    has_changes: bool = Field(False, description="It is a run of a watch, and found a change")


def listed_jobs(root: Path) -> list[ListedJob]:
    """Lists the jobs, newest first, each with a line that says what it found."""
    listed = []
    for folder, job in readable_jobs(root):
        has_report = folder.report_file.exists()
        files = (folder.report_file, folder.changes_file, folder.review_file)
        stamps = tuple(file.stat().st_mtime_ns for file in files if file.exists())
        headline, has_changes = _outcome(folder.path, stamps) if has_report else ("", False)
        found = {"has_report": has_report, "headline": headline, "has_changes": has_changes}
        listed.append(ListedJob.model_validate(job.model_dump() | found))
    return listed


def headline_of(report: Report, follow_ups: list[str]) -> str:
    """Gives the answer to the question last added, or else the first answer or the verdict, and counts the rest."""
    asked = [question for question in report.questions if not question.topic]
    asked = [one for one in asked if one.text in follow_ups[-1:]] or asked  # it may have been reworded
    question = asked[-1 if follow_ups else 0] if asked else None
    answered = sum(one.status == QuestionStatus.ANSWERED for one in report.questions)
    page = FirstPageView(report)
    if (verdict := page.part(Part.VERDICT)) and not (follow_ups or page.answers):  # the questions are a model's own
        parts = [_verdict(report, verdict[-1])]
    else:
        parts = [_answer(report, question)] if question else []
    if report.red_flags:
        parts.append(_red_flags(report))
    if disputes := sum(not one.is_update for one in report.disagreements):
        parts.append(f"Sources disagree on {counted(disputes, 'point')}.")
    if len(report.questions) > 1 or not question:
        parts.append(f"{answered} of {counted(len(report.questions), 'question')} answered.")
    if report.gaps:
        parts.append(f"{counted(len(report.gaps), 'thing')} could not be checked.")
    return plain(" ".join(parts))


def decide(folder: JobFolder, settings: Settings, verdicts: Mapping[str, Verdict]) -> list[Finding]:
    """Records verdicts, by finding's id with or without its zeros, and returns those findings as they then stand."""
    with amending(folder, settings):
        findings = {finding.id: finding for finding in unreviewed_report(folder).findings}
        decisions = [_decision(folder, findings, given, *verdict) for given, verdict in verdicts.items()]
        for earlier in decisions_in(folder):  # the latest stands, and another machine's clock may be ahead
            for decision in decisions:
                decision.at = max(decision.at, earlier.at + timedelta.resolution)
        add_decisions(folder, decisions)
    show_sign_offs(settings, [folder])
    return [finding for finding in reviewed_findings(folder) if finding.id in map(_full_id, verdicts)]


def archive_job(folder: JobFolder, settings: Settings, seconds: float, force: bool) -> list[Source]:
    """Finishes the archiving of a job that has ended. Returns the cited pages, each with its state."""
    refuse_if_owned(folder)
    brief = read_record(folder.intake_file, Intake).brief
    if brief.private:
        raise UsageError("The job is private, and saves are public.")
    if not brief.archive and not force:
        raise UsageError("The job ran with --no-archive, and saves are public. Add --force to send its URLs.")
    report = folder.report()
    if problems := verify(folder).problems:  # new checksums must not cover up damage
        raise ShoeleatherError(f"The job does not verify, so it was left as it is. {problems[0]}")
    # Each capture is sealed as it comes, so that none is lost to a failure later in the wait.
    with owning(folder), closing(Archiver(folder, settings)) as archiver:
        archiver.take(report)
        archiver.finish(seconds)
    with amending(folder, settings):
        pass  # which puts the links into the report
    return [folder.source(sha256) for sha256 in cited_pages(report)]


@lru_cache(REMEMBERED)
def _outcome(path: Path, _stamps: tuple[int, ...]) -> tuple[str, bool]:
    """A page asks every few seconds, and a report may be megabytes."""
    folder = JobFolder(path)
    try:
        if (changes := signed_off_changes(folder)) and changes.before:
            return changes.headline or f"{tally(changes)}.", bool(changes.headline)
        return headline_of(folder.report(), read_record(folder.intake_file, Intake).follow_ups), False
    except ShoeleatherError:
        return "Its report is damaged, and cannot be read.", False


def _verdict(report: Report, statement: Statement) -> str:
    view, is_judged = ReportView(report), statement.kind == StatementKind.ASSESSMENT
    party = view.unnamed_party(statement)
    notes = [party and f"{'in part ' if is_judged else ''}about {party}", *view.labels_of(statement)]
    return ("Assessment: " if is_judged else "") + _with_notes(statement.text.removesuffix("."), notes)


def _red_flags(report: Report) -> str:
    """Gives the topic and party of the worst. Away from its source and any reply, its quote could mislead."""
    page, flags = FirstPageView(report), counted(len(report.red_flags), "possible red flag")
    worst = next(iter(page.part(Part.RED_FLAG)), None)
    if not (worst and worst.lead and worst.lead.label):
        return f"{flags}."
    case = page.allegation(worst)
    notes = [worst.about or page.subject(worst), f"latest status: {case.status}" if case else ""]
    notes += ReportView(report).labels_of(worst)
    return f"{flags}, led by {_with_notes(f'“{worst.lead.label}”', notes)}"


def _with_notes(text: str, notes: list[str]) -> str:
    noted = "; ".join(dict.fromkeys(filter(None, notes)))
    return f"{text} ({noted})." if noted else f"{text}."


def _answer(report: Report, question: Question) -> str:
    asking = "" if question.text == report.goal else f"{question.text} "
    if question.status == QuestionStatus.DISPUTED:
        return f"{asking}The sources give different answers."
    if question.status != QuestionStatus.ANSWERED:
        return asking + ("Answered only in part." if question.status == QuestionStatus.PARTIAL else "No answer found.")
    if not question.answer:
        return f"{asking}Answered in the report."
    cited, view = question.answer.finding_ids, ReportView(report)
    stated = (one for one in report.statements if one.section == Section.FINDINGS and one.question_id == question.id)
    notes = [f"about {one.about}" for one in stated if one.about and not set(cited).isdisjoint(one.finding_ids)]
    notes += [label for finding_id in cited for label in view.labels(finding_id)]
    return asking + _with_notes(question.answer.text.removesuffix("."), notes)


def _full_id(given: str) -> str:
    return given.strip().zfill(6)


def _decision(
    folder: JobFolder, findings: Mapping[str, Finding], given: str, status: ReviewStatus, note: str
) -> Decision:
    if not (finding := findings.get(_full_id(given))):
        raise UsageError(f"The report has no finding {given}. `research review {folder.path.name} --list` shows them.")
    if len(note) > MAX_NOTE:
        raise UsageError(f"A note has at most {MAX_NOTE:,} characters.")
    quote, note = finding.quotes[0], plain(note.encode(errors="replace").decode())
    return Decision(status=status, note=note, place=place_of(folder.source(quote.source)), quote=quote)
