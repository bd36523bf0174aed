"""S3 as a running job uses it. An outage is reported and caught up later, and never fails the research."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID

from shoeleather.errors import ConfigError, ShoeleatherError
from shoeleather.settings import Settings
from shoeleather.store.files import read_record, write_atomically
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import folder_of_run, suffix_of
from shoeleather.store.locks import owning
from tasks.plan.intake import Intake
from tasks.publish.files import rewriting

# boto3 is slow to import, so these functions import it only when there is a bucket.


def back_up(folder: JobFolder, url: str | None, settings: Settings) -> bool:
    """Returns whether the bucket is up to date. The caller owns the job."""
    if not url:
        return True
    try:
        sync_job(folder, url, settings)
    except (ShoeleatherError, ConfigError) as error:
        is_repeat = any(event.kind == "sync_failed" for event in folder.events()[0])
        later = "The job is safe on this disk. `research sync` sends it, and after an outage so does the next job."
        folder.log("s3", "sync_failed", f"{error} {later}", "debug" if is_repeat else "warning")
        return False
    return True


def sync_job(folder: JobFolder, url: str, settings: Settings) -> int:
    from connectors.bucket import Bucket
    from tasks.outbound import Outbound
    from tasks.publish.bucket import push

    Outbound(folder, settings)("SYNC", url)
    mark_unsynced(folder, url)
    sent = push(folder, Bucket(url, settings), settings)
    unsynced_file(folder).unlink()
    return sent


def sync_both_ways(folder: JobFolder, url: str, settings: Settings, say: Callable[[str], None]) -> dict[str, int]:
    """Also takes in a run that only the bucket has. Returns the number of files sent, by job."""
    from connectors.bucket import Bucket
    from tasks.publish.bucket import OtherRun, pull

    def send(job: JobFolder) -> int:
        with owning(job, patience=0.5):
            return sync_job(job, url, settings)

    try:
        return {folder.path.name: send(folder)}
    except OtherRun as other:
        # Otherwise a machine that never came back would keep this one's research out of the bucket for good.
        unfinished_too = other.has_diverged
    copies = pull(Bucket(url, settings), folder.path.name, settings, unfinished_too, say)
    return {copy.path.name: send(copy) for copy in copies}


def mark_unsynced(folder: JobFolder, url: str) -> None:
    write_atomically(unsynced_file(folder), url)


def unsynced_file(folder: JobFolder) -> Path:
    """While it exists, the bucket that it names is behind."""
    return folder.path / ".unsynced"


def catch_up(settings: Settings) -> None:
    for marker in sorted(settings.jobs_dir.glob("[!.]*/.unsynced")):
        folder = JobFolder(marker.parent)
        with suppress(ShoeleatherError, ConfigError, OSError), owning(folder, patience=0):
            sync_job(folder, marker.read_text(encoding="utf-8"), settings)


def latest_copy_of_run(settings: Settings, url: str, run_id: UUID) -> JobFolder | None:
    """For a retry: the job of a flow run, pulled if another machine has taken it further."""
    from connectors.bucket import Bucket
    from tasks.publish.bucket import job_in_bucket, pull

    local, bucket = folder_of_run(settings.jobs_dir, run_id), Bucket(url, settings)
    for name in (name for name in bucket.folders() if name.endswith(suffix_of(run_id)) and not name.startswith(".")):
        job = job_in_bucket(bucket, name)
        if job and job.flow_run_id == str(run_id) and (not local or job.runs > local.job().runs):
            local = pull(bucket, name, settings, unfinished_too=True)[0]
    return local


@contextmanager
def amending(folder: JobFolder, settings: Settings) -> Iterator[None]:
    """Of a job that is not running. Afterwards its report is written again, sealed and sent to its bucket."""
    with owning(folder):
        with rewriting(folder, settings):
            yield
        back_up(folder, read_record(folder.intake_file, Intake).brief.s3, settings)
