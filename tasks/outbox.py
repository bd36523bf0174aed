"""Delivering notices: each once to each recipient, and later if a recipient is down now."""

from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from filelock import FileLock
from pydantic import BaseModel, Field

from connectors.notifier import Notifier
from shoeleather.errors import ConfigError
from shoeleather.records import now
from shoeleather.settings import Settings
from shoeleather.store.files import DamagedFile, read_record, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.text.plurals import counted
from tasks.notices import Notice
from tasks.outbound import Outbound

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
