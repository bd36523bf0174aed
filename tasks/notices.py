"""What the user is told about: a change, a source that stays unchecked, a failure, or a finished job."""

from pydantic import BaseModel

from shoeleather.records import Job, QuestionStatus, Report
from shoeleather.records.changes import Changes, SourceKind
from shoeleather.records.printable import plain
from shoeleather.report.changes.rendering import label_of, tally
from shoeleather.store.files import sha256
from shoeleather.text.plurals import counted

MAX_LISTED = 10
MAX_TITLE = 120


class Notice(BaseModel):
    event: str
    key: str
    """The same for the same news, however often the job is run again."""
    job_id: str
    title: str
    body: str


def of_failure(job: Job, reason: str) -> Notice:
    subject = f"watch {job.watch}" if job.watch else job.goal
    return _notice("job.failed", job, f"Failed: {subject}", [reason], news=reason)


def of_report(job: Job, report: Report) -> Notice:
    answered = sum(question.status == QuestionStatus.ANSWERED for question in report.questions)
    counts = f"{answered} of {counted(len(report.questions), 'question')} answered, {counted(len(report.gaps), 'gap')}"
    lines = [f"The report is {report.status.replace('_', ' ')}: {counts}."]
    return _notice("job.finished", job, f"Finished: {job.goal}", lines, news=str(len(report.questions)))


def of_changes(job: Job, changes: Changes) -> list[Notice]:
    """The title and the first line give the most serious change."""
    if not changes.headline:
        return []
    lines, told = [], set()
    for change in (change for change in changes.findings if change.is_news):
        sides = (("Before", change.before, change.before_url), ("Now", change.after, change.after_url))
        quotes = [f"  {side}: “{plain(quote.text)}” ({label_of(changes, url)})" for side, quote, url in sides if quote]
        about = "; ".join(move.line for move in change.moved) or plain(change.red_flag or change.question)
        lines.append("\n".join([f"{change.kind.capitalize()}: {about}", *quotes, plain(change.detail)]).strip())
        told |= {change.before_url, change.after_url}
    for source in (source for source in changes.sources if source.is_news and source.url not in told):
        passages = f"{counted(len(source.added), 'passage')} added and {len(source.removed)} removed."
        lines.append(f"{source.line}. {plain(source.reason) or passages}")
    notice = _notice("watch.changed", job, f"Watch {job.watch}: {changes.headline}", lines)
    notice.body = f"{changes.headline}\n{tally(changes)}.\n\n{notice.body}"
    return [notice]


def of_outages(job: Job, changes: Changes, runs: int) -> list[Notice]:
    """Once for each outage, when it has lasted that many runs."""
    stuck = [source for source in changes.sources if source.kind == SourceKind.UNCHECKED and source.runs == runs]
    lines = [plain(f"{source.name or source.url}: {source.reason}") for source in stuck]
    lines += ["Searches got no answer, so new pages or records may be missing."] * (changes.search_outage_runs == runs)
    title = f"Watch {job.watch}: {counted(len(lines), 'source')} unchecked for {counted(runs, 'run')}"
    return [_notice("watch.unchecked", job, title, lines)] if lines else []


def _notice(event: str, job: Job, title: str, lines: list[str], news: str | None = None) -> Notice:
    title = plain(title)
    more = [f"And {len(lines) - MAX_LISTED} more."] if len(lines) > MAX_LISTED else []
    return Notice(
        event=f"shoeleather.{event}",
        key=sha256(ascii([job.id, event, lines if news is None else news]))[:32],
        job_id=job.id,
        title=title if len(title) <= MAX_TITLE else f"{title[: MAX_TITLE - 1]}…",
        body="\n\n".join([*lines[:MAX_LISTED], *more, f"Job {job.id}"]),
    )
