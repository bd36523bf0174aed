"""The jobs, each with a line that says what it found."""

from functools import lru_cache
from pathlib import Path

from pydantic import Field

from shoeleather.errors import ShoeleatherError
from shoeleather.records import Job, Part, Question, QuestionStatus, Report, Section, Statement, StatementKind
from shoeleather.records.printable import plain
from shoeleather.report.changes.rendering import tally
from shoeleather.report.first_page_view import FirstPageView
from shoeleather.report.report_view import ReportView
from shoeleather.report.signoff.changes import signed_off_changes
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import readable_jobs
from shoeleather.text.plurals import counted
from tasks.intake.record import Intake

REMEMBERED = 10_000


class ListedJob(Job):
    has_report: bool
    headline: str = ""
    has_changes: bool = Field(False, description="It is a run of a watch, and found a change")


def listed_jobs(root: Path) -> list[ListedJob]:
    """Newest first."""
    listed = []
    for folder, job in readable_jobs(root):
        has_report = folder.report_file.exists()
        files = (folder.report_file, folder.changes_file, folder.review_file)
        stamps = tuple(file.stat().st_mtime_ns for file in files if file.exists())
        headline, has_changes = _outcome(folder.path, stamps) if has_report else ("", False)
        found = {"has_report": has_report, "headline": headline, "has_changes": has_changes}
        listed.append(ListedJob.model_validate(job.model_dump() | found))
    return listed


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
