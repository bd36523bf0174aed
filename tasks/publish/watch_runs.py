"""Finds and trims the runs of a watch, on this disk and in its bucket."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from filelock import FileLock

from shoeleather.errors import ShoeleatherError
from shoeleather.records import Job, JobStatus
from shoeleather.settings import Settings
from shoeleather.store.files import sha256
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import readable_jobs
from shoeleather.store.locks import owning
from tasks.publish.backups import unsynced_file


@contextmanager
def one_run_at_a_time(settings: Settings, watch: str | None) -> Iterator[None]:
    """On this machine. Between machines, the deployment's concurrency limit does it."""
    with FileLock(settings.data_dir / "locks" / f"watch-{sha256(watch)[:16]}") if watch else nullcontext():
        yield


def runs_of(settings: Settings, watch: str) -> list[tuple[JobFolder, Job]]:
    """Newest first."""
    return [(folder, job) for folder, job in readable_jobs(settings.jobs_dir) if job.watch == watch]


def baseline_for(settings: Settings, job: Job) -> JobFolder | None:
    """The latest earlier run that ended with a baseline."""
    earlier = (folder for folder, other in runs_of(settings, job.watch or "") if other.created_at < job.created_at)
    return next(filter(_is_baseline, earlier), None)


def is_overtaken(settings: Settings, job: Job) -> bool:
    """Whether a later run has already told what changed."""
    later = (folder for folder, other in runs_of(settings, job.watch or "") if other.created_at > job.created_at)
    return any(map(_is_baseline, later))


def fetch_baseline(settings: Settings, job: Job, url: str) -> None:
    """Pulls the watch's decisions, and the bucket's latest whole run unless this disk has it."""
    from connectors.bucket import Bucket  # slow to import
    from tasks.publish.bucket import NotWhole, fetch_watch_decisions, pull, watch_runs_in_bucket

    bucket = Bucket(url, settings)
    fetch_watch_decisions(JobFolder(settings.jobs_dir / job.id), bucket)
    for name in (name for name in watch_runs_in_bucket(bucket, job.watch or "") if name != job.id):
        with suppress(NotWhole):
            folder = JobFolder(settings.jobs_dir / name)
            if _is_baseline(folder) or (
                not folder.checksums_file.exists() and _is_baseline(pull(bucket, name, settings)[0])
            ):
                return


def trim(settings: Settings, watch: str, keep: int) -> None:
    """Deletes all but the newest runs from this disk. The baseline, and what the bucket still lacks, are spared."""
    folders = [folder for folder, _ in runs_of(settings, watch)]
    baseline = next(filter(_is_baseline, folders), None)
    for folder in folders[keep:]:
        if folder is not baseline and not unsynced_file(folder).exists():
            with suppress(ShoeleatherError), owning(folder, patience=0):
                folder.job_file.unlink()  # first, so that half a job is never listed
                shutil.rmtree(folder.path, ignore_errors=True)


def _is_baseline(folder: JobFolder) -> bool:
    """It stays one though a later `continue` of it fails."""
    return folder.baseline_file.exists() and any(event.kind == JobStatus.COMPLETED for event in folder.events()[0])
