"""Tells the user of a change, an outage, a failure or a finished job: once, and later if a recipient is down."""

from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from filelock import FileLock
from pydantic import BaseModel, Field

from connectors.notifier import Notifier
from shoeleather.errors import ConfigError
from shoeleather.records import Job, QuestionStatus, Report, now
from shoeleather.records.changes import Changes, SourceKind
from shoeleather.records.printable import plain
from shoeleather.report.changes.render import label_of, tally
from shoeleather.settings import Settings
from shoeleather.store.files import DamagedFile, read_record, sha256, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.text.plurals import counted
from tasks.outbound import Outbound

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
    if changes.search_outage_runs == runs:
        lines.append("Searches got no answer, so new pages or records may be missing.")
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


PATIENCE = timedelta(days=30)


class _Letter(BaseModel):
    notice: Notice
    written_at: datetime = Field(default_factory=now)
    delivered_to: list[str] = []


def post(folder: JobFolder, notices: list[Notice], settings: Settings) -> None:
    """Sends these, unless the job has done so before, and whatever earlier jobs could not deliver."""
    outbox = settings.data_dir / "outbox"
    outbox.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(outbox / "lock"):
        # The job's log goes to the bucket with it, so a retry on another machine knows too.
        posted = {event.payload.get("key") for event in folder.events()[0] if event.kind == "notice"}
        for notice in (notice for notice in notices if notice.key not in posted):
            if settings.notify and not (outbox / f"{notice.key}.json").exists():
                write_record(outbox / f"{notice.key}.json", _Letter(notice=notice))
                Outbound(folder, settings)("NOTIFY", "RESEARCH_NOTIFY", f"{notice.title}\n{notice.body}".encode())
            folder.log("notify", "notice", notice.title, "debug", key=notice.key)
            if folder.job().flow_run_id:  # one that an agent leads has no Prefect server
                _tell_prefect(notice)
        with suppress(ConfigError):  # which has already failed the job
            if waiting := _deliver(settings):
                message = f"{counted(waiting, 'notification')} could not be delivered. The next job tries again."
                folder.log("notify", "undelivered", message, "warning")


def withdraw(job_id: str, settings: Settings) -> None:
    """Drops a job's notices that are still waiting."""
    outbox = settings.data_dir / "outbox"
    for path in list(outbox.glob("*.json")):
        with FileLock(outbox / "lock"), suppress(DamagedFile):
            if read_record(path, _Letter).notice.job_id == job_id:
                path.unlink()


def _tell_prefect(notice: Notice) -> None:
    from prefect.events import emit_event  # Prefect reads its server's address when it is first imported

    resource = {"prefect.resource.id": f"shoeleather.job.{notice.job_id}", "prefect.resource.name": notice.job_id}
    emit_event(notice.event, resource, payload={"title": notice.title, "body": notice.body}, id=UUID(notice.key))


def _deliver(settings: Settings) -> int:
    """Returns how many letters are still waiting."""
    notifier, down, waiting = Notifier(settings), set(), 0
    paths = sorted((settings.data_dir / "outbox").glob("*.json"), key=lambda path: path.stat().st_mtime_ns)
    for path in paths if notifier.recipients else []:
        try:
            letter = read_record(path, _Letter)
        except DamagedFile:
            continue
        for recipient in notifier.recipients:
            if recipient in letter.delivered_to or recipient in down:
                continue
            if notifier.send(recipient, letter.notice.title, letter.notice.body):
                letter.delivered_to.append(recipient)
                write_record(path, letter)
            else:
                down.add(recipient)
        if set(notifier.recipients) <= set(letter.delivered_to) or now() - letter.written_at > PATIENCE:
            path.unlink()
        else:
            waiting += 1
    return waiting
