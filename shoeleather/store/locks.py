"""A job has one owner at a time. The operating system frees the lock when the owner dies, however it dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from shoeleather.errors import ShoeleatherError
from shoeleather.records import Job, JobStatus
from shoeleather.store.folder import JobFolder
from shoeleather.store.undo import journal_file, roll_back

# Others take the lock for a moment, to see whether it is free.
PATIENCE_SECONDS = 2


class JobIsBusy(ShoeleatherError):
    def __init__(self, folder: JobFolder) -> None:
        super().__init__(f"Job {folder.path.name} is running. Wait for it, or end it with `research stop`.")


def owner_file(folder: JobFolder) -> Path:
    """Names the process that owns the job, or last did so on this machine."""
    return folder.path / ".owner.json"


def stop_file(folder: JobFolder) -> Path:
    """While it exists, the owner is asked to stop."""
    return folder.path / ".stop"


@contextmanager
def owning(folder: JobFolder, patience: float = PATIENCE_SECONDS) -> Iterator[None]:
    try:
        lock = FileLock(folder.path / ".owner.lock").acquire(timeout=patience)
    except Timeout:
        raise JobIsBusy(folder) from None
    with lock:
        roll_back(folder)
        yield


def recovered(folder: JobFolder) -> JobFolder:
    """Undoes a change that a dead process left unfinished. Readers, which take no lock, call this first."""
    if journal_file(folder).exists():
        with suppress(JobIsBusy), owning(folder, patience=0):
            pass
    return folder


def refuse_if_owned(folder: JobFolder) -> None:
    with owning(folder):
        pass


def is_owned(folder: JobFolder) -> bool:
    if not owner_file(folder).exists():
        return False
    try:
        with owning(folder, patience=0):
            return False
    except JobIsBusy:
        return True


def goes_on(folder: JobFolder) -> bool:
    """Whether more events may come."""
    return folder.job().status == JobStatus.PENDING or is_owned(folder)


def observed_job(folder: JobFolder) -> Job:
    """A process that is killed cannot say so in job.json."""
    job = folder.job()
    if job.status == JobStatus.RUNNING and not is_owned(folder):
        job = folder.job()  # it may have ended just now
        if job.status == JobStatus.RUNNING:
            job.status = JobStatus.INTERRUPTED
    return job
