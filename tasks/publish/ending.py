"""Recording that a job has ended."""

from shoeleather.records import JobStatus, now
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import stop_file


def end(folder: JobFolder, status: JobStatus, message: str, **changes: str | None) -> None:
    is_orderly = status in (JobStatus.COMPLETED, JobStatus.STOPPED)
    folder.log("research", status, message, "info" if is_orderly else "error")
    folder.update_job(status=status, finished_at=now(), **changes)
    stop_file(folder).unlink(missing_ok=True)
