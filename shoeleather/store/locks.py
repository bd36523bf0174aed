"""Keeps a job whole: it has one owner at a time, who changes several of its files all together or not at all.

The operating system frees the lock when the owner dies, however it dies.

Before a change, the files are saved in `.undo/` first. If the change fails they are put back at once, and if the
process dies, by whoever next opens the job.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from shoeleather.errors import ShoeleatherError
from shoeleather.records import Job, JobStatus
from shoeleather.store.files import DamagedFile, read_record, write_record
from shoeleather.store.folder import JobFolder

# Others take the lock for a moment, to see whether it is free.
PATIENCE_SECONDS = 2


class JobIsBusy(ShoeleatherError):
    def __init__(self, folder: JobFolder) -> None:
        super().__init__(f"Job {folder.path.name} is running. Wait for it, or end it with `research stop`.")


class _Journal(BaseModel):
    covered: list[str]
    """The files and folders that may change, whether or not they exist yet."""
    saved: list[str]


def owner_file(folder: JobFolder) -> Path:
    """Names the process that owns the job, or last did so on this machine."""
    return folder.path / ".owner.json"


def stop_file(folder: JobFolder) -> Path:
    """While it exists, the owner is asked to stop."""
    return folder.path / ".stop"


@contextmanager
def owning(folder: JobFolder, patience: float = PATIENCE_SECONDS) -> Iterator[None]:
    """Takes the job's lock, and first undoes any change that the last owner left unfinished."""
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
    """Returns whether more events may come."""
    return folder.job().status == JobStatus.PENDING or is_owned(folder)


def observed_job(folder: JobFolder) -> Job:
    """Returns the job with its true status. A process that is killed cannot say so in job.json."""
    job = folder.job()
    if job.status == JobStatus.RUNNING and not is_owned(folder):
        job = folder.job()  # it may have ended just now
        if job.status == JobStatus.RUNNING:
            job.status = JobStatus.INTERRUPTED
    return job


def journal_file(folder: JobFolder) -> Path:
    """While it exists, a change is unfinished. Every name in its folder is hidden, and so is never sealed or sent."""
    return folder.path / ".undo" / ".journal.json"


@contextmanager
def all_or_nothing(folder: JobFolder, covered: Iterable[Path]) -> Iterator[None]:
    """Undoes the block's changes if it fails. The caller owns the job. An outer change must cover an inner one."""
    journal, covered = journal_file(folder), list(covered)
    if journal.exists():
        yield
        return
    try:
        files = files_among(folder, covered)
        for number, file in enumerate(files):
            duplicate(file, journal.with_name(f".{number}"))
        write_record(journal, _Journal(covered=_names(folder, covered), saved=_names(folder, files)))
        yield
        journal.unlink()
    finally:
        roll_back(folder)


def roll_back(folder: JobFolder) -> None:
    """Undoes an unfinished change. It needs no free space, and may itself be cut short and repeated."""
    journal = journal_file(folder)
    if journal.exists():
        record = read_record(journal, _Journal)
        covered, saved = ([folder.path / name for name in names] for names in (record.covered, record.saved))
        # A job's folder may be someone else's.
        if not all(path.resolve().is_relative_to(folder.path.resolve()) for path in (journal, *covered, *saved)):
            raise DamagedFile(f"{journal} is damaged: it leads out of the job's folder.")
        for added in set(files_among(folder, covered)) - set(saved):
            added.unlink()
        for number, file in enumerate(saved):
            if (copy := journal.with_name(f".{number}")).exists():
                copy.replace(file)
        journal.unlink()
    shutil.rmtree(journal.parent, ignore_errors=True)


def files_among(folder: JobFolder, paths: Iterable[Path]) -> list[Path]:
    """Lists these files, and those in these folders. The record of what was sent is never taken back."""
    found = {file for path in paths for file in (path.rglob("[!.]*") if path.is_dir() else [path])}
    return sorted(file for file in found if file.is_file() and file != folder.outbound_file)


def duplicate(file: Path, copy: Path) -> None:
    """Copies a file. A link will do for any but a log, since the others are replaced and never changed in place."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix != ".jsonl":
        try:
            return os.link(file, copy)
        except OSError:
            pass  # exFAT and many shares have no links
    shutil.copyfile(file, copy)


def _names(folder: JobFolder, paths: Iterable[Path]) -> list[str]:
    return [path.relative_to(folder.path).as_posix() for path in paths]
