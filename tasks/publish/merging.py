"""Joining two copies of one job, so that nothing which only one of them has is lost.

Research cannot be merged: one copy has gone further, or both have and one is set aside as a job of its own. What people
add to a job afterwards can be, and always is.
"""

from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from shoeleather.records import ArchiveStatus, Event, JobStatus
from shoeleather.report.signoff import add_decisions, decisions_in, unknown_to
from shoeleather.settings import Settings
from shoeleather.store.checksums import hash_file, resealing, sealed_files
from shoeleather.store.files import DamagedFile, append_bytes, read_bytes, sha256, write_atomically, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.inbox import INBOX, inbox_files, store_in_inbox
from shoeleather.store.locks import all_or_nothing, duplicate, files_among, owner_file, stop_file
from tasks.publish.files import rewriting

# Each stretch of research logs one of these, so the logs of two copies show whether one went on from the other.
MILESTONES = ("reopened", "started", "stage", "gathered", "assessed", JobStatus.WAITING, JobStatus.COMPLETED)
_CAPTURE = {"archive_status", "archive_reason", "archive_job", "archive_url", "archived_at"}


class Progress(Enum):
    BEHIND = auto()
    LEVEL = auto()
    AHEAD = auto()
    DIVERGED = auto()


def progress_of(ours: JobFolder, theirs: JobFolder) -> Progress:
    """Compares the research of two copies. It needs only their job.json, events.jsonl and SHA256SUMS."""
    here, there = _milestones(ours), _milestones(theirs)
    if here[: len(there)] != there[: len(here)]:
        return Progress.DIVERGED
    own, other = (len(here), *_maturity(ours)), (len(there), *_maturity(theirs))
    if own == other:
        return Progress.LEVEL
    return Progress.AHEAD if own > other else Progress.BEHIND


def is_mergeable(folder: JobFolder, name: str) -> bool:
    """Whether `merge_into` or `merge_records` would look at the other copy's file of this name."""
    path = folder.path / name
    if path.parent == folder.source_file("").parent:
        return path.suffix == ".json" and path.exists()
    in_folder = path.parent in (folder.path / INBOX, folder.history_dir)
    return in_folder or path in (folder.review_file, folder.outbound_file)


def merge_into(folder: JobFolder, other: JobFolder, settings: Settings) -> None:
    """Adds the other copy's decisions, archive links and inbox. The caller owns the job."""
    decisions, captures = unknown_to(folder, decisions_in(other)), dict(_captures(folder, other))
    if (decisions or captures) and folder.report_file.exists():
        with rewriting(folder, settings, also=map(folder.source_file, captures)):
            add_decisions(folder, decisions)
            for digest, capture in captures.items():
                folder.amend_source(digest, **capture)
    else:
        add_decisions(folder, decisions)
    if offered := inbox_files(other):
        held = set(map(hash_file, inbox_files(folder)))
        for file in (file for file in offered if hash_file(file) not in held):
            store_in_inbox(folder, file)


def merge_records(folder: JobFolder, earlier: JobFolder) -> None:
    """Adds the logs and the earlier reports of a copy whose research this one holds."""
    for ours, theirs in (folder.events_file, earlier.events_file), (folder.outbound_file, earlier.outbound_file):
        known = set(_lines(ours))
        for line in (line for line in _lines(theirs) if line not in known):
            append_bytes(ours, line)
    held = set(map(hash_file, folder.history_dir.glob("[0-9]*.json")))
    for version in sorted(earlier.history_dir.glob("[0-9]*.json")):
        if version.with_suffix(".md").exists() and hash_file(version) not in held:
            held.add(hash_file(version))
            with resealing(folder, [folder.history_dir]):
                folder.add_to_history(version.with_suffix(".md"), version)


def set_aside(folder: JobFolder, scratch: Path) -> JobFolder:
    """Copies the job to a new id beside it. The id follows from its content, so that doing so again adds no third."""
    content = sha256(repr([*map(hash_file, sealed_files(folder).values()), *_milestones(folder)]))
    aside = JobFolder(folder.path.with_name(f"{folder.path.name.rpartition('-')[0]}-copy-{content[:6]}"))
    if aside.path.exists():
        return aside
    scratch.mkdir(mode=0o700)
    for file in files_among(folder, [folder.path]):
        duplicate(file, scratch / file.relative_to(folder.path))
    if folder.outbound_file.exists():
        write_atomically(scratch / folder.outbound_file.name, read_bytes(folder.outbound_file))
    job = folder.job()
    # Neither its watch nor `research up` may take it for the job that it was.
    status = job.status if job.status in (JobStatus.COMPLETED, JobStatus.WAITING) else JobStatus.STOPPED
    renamed = job.model_copy(update={"id": aside.path.name, "status": status, "watch": None})
    write_record(JobFolder(scratch).job_file, renamed)
    scratch.rename(aside.path)
    return aside


def replace_with(folder: JobFolder, draft: JobFolder) -> None:
    """In place, so that the job's lock holds and the job is never missing. The caller owns the job."""
    folder.finished_file.unlink(missing_ok=True)  # first, since it points at the sources of the copy that goes
    with all_or_nothing(folder, [folder.path]):
        for file in files_among(folder, [folder.path]):
            if not (draft.path / file.relative_to(folder.path)).exists():
                file.unlink()
        for file in [file for file in draft.path.rglob("[!.]*") if file.is_file()]:
            (target := folder.path / file.relative_to(draft.path)).parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
    for of_the_old_run in owner_file(folder), stop_file(folder):
        of_the_old_run.unlink(missing_ok=True)


def _milestones(folder: JobFolder) -> list[Event]:
    return [event for event in folder.events()[0] if event.kind in MILESTONES]


def _maturity(folder: JobFolder) -> tuple[int, bool]:
    try:
        return folder.job().runs, folder.checksums_file.exists()
    except DamagedFile:
        return -1, False


def _captures(folder: JobFolder, other: JobFolder) -> Iterator[tuple[str, dict[str, object]]]:
    """Yields the archive's captures that only the other copy knows of, by source."""
    for digest in (path.stem for path in other.source_files()):
        with suppress(DamagedFile):  # or missing from this copy
            theirs = other.source(digest)
            if theirs.archive_status == ArchiveStatus.ARCHIVED != folder.source(digest).archive_status:
                yield digest, theirs.model_dump(include=_CAPTURE)


def _lines(log: Path) -> list[bytes]:
    """Leaves out a last line that was cut short."""
    return read_bytes(log).split(b"\n")[:-1] if log.exists() else []
