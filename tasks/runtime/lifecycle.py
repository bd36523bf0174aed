"""One run of a job, from taking it over to letting it go. Whatever ends it, job.json says so."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

import httpx
from prefect.client.schemas.objects import FlowRun
from prefect.exceptions import ObjectNotFound

from connectors.processes import ProcessId, staying_awake
from shoeleather.errors import Aborted, ConfigError, ShoeleatherError
from shoeleather.records import CompletionReason, Job, JobStatus
from shoeleather.settings import Settings
from shoeleather.store.files import read_record, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.ledger import Ledger
from shoeleather.store.locks import owner_file, owning, stop_file
from tasks.outbound import Outbound
from tasks.plan.intake import Intake
from tasks.publish import notices
from tasks.publish.backups import back_up
from tasks.publish.ending import end
from tasks.publish.finishing import note_spending
from tasks.publish.watch_runs import runs_of, trim
from tasks.run import Run
from tasks.runtime.flow_runs import close_run, is_cancelled, is_server_lost, trim_runs
from tasks.runtime.opening import confirmed
from tasks.runtime.recovery import sentinel
from tasks.runtime.server import LocalServer

CLOCK_SECONDS = 2


@contextmanager
def running_job(folder: JobFolder, settings: Settings, run: FlowRun) -> Iterator[Intake]:
    with owning(folder), sentinel(folder, settings), staying_awake():
        if _was_stopped_unbegun(folder.job(), run):
            raise Aborted("It was stopped before it began.")
        intake = read_record(folder.intake_file, Intake)
        try:
            _take_over(folder, run)
            if settings.prefect_api_url and not LocalServer(settings).is_the_one_to_use():
                Outbound(folder, settings)("PREFECT", settings.prefect_api_url)
            if settings.dask_address:
                Outbound(folder, settings)("DASK", settings.dask_address)
            intake = confirmed(folder, intake, settings)
            yield intake
        except BaseException as error:
            _end_early(folder, error, run.id, settings)
            back_up(folder, intake.brief.s3, settings)
            raise


def _was_stopped_unbegun(job: Job, run: FlowRun) -> bool:
    """A resume or a retry, unlike the run that the job was made for, is a later wish than the stop."""
    return job.status == JobStatus.STOPPED and job.flow_run_id == str(run.id) and not job.runs and run.run_count <= 1


def _take_over(folder: JobFolder, run: FlowRun) -> None:
    job = folder.job()
    if job.runs or run.run_count > 1 or job.flow_run_id != str(run.id):  # a stop before the first run still holds
        stop_file(folder).unlink(missing_ok=True)
    write_record(owner_file(folder), ProcessId.of(os.getpid()))
    folder.update_job(
        status=JobStatus.RUNNING,
        completion_reason=None,
        finished_at=None,
        error=None,
        runs=max(job.runs + 1, run.run_count),
        last_flow_run_id=str(run.id),
        # Going on with a job that ended is a new decision to spend time. A crash gives none back.
        seconds_run=0.0 if job.status == JobStatus.COMPLETED else job.seconds_run,
    )
    folder.checksums_file.unlink(missing_ok=True)
    for draft in folder.path.rglob(".*.tmp"):
        draft.unlink(missing_ok=True)
    folder.log("research", "started", f"{'Resumed' if job.runs else 'Started'} job {job.id}.", run=str(run.id))
    if job.last_flow_run_id and job.status in (JobStatus.RUNNING, JobStatus.INTERRUPTED):
        with suppress(httpx.HTTPError):
            close_run(UUID(job.last_flow_run_id), cancelled=False, spare_parent=job.last_flow_run_id == str(run.id))


@contextmanager
def keeping_count(run: Run, ledger: Ledger) -> Iterator[None]:
    """Records the time and money spent, so that `status` shows them and a kill loses little of the time."""
    done = threading.Event()

    def count() -> None:
        while not done.wait(CLOCK_SECONDS):
            with suppress(OSError):
                note_spending(run, ledger)

    counter = threading.Thread(target=count, daemon=True)
    counter.start()
    try:
        yield
    finally:
        done.set()
        counter.join()
        note_spending(run, ledger)


def trim_watch(settings: Settings, watch: str, keep: int, run_id: str | None) -> None:
    """Deletes a watch's old runs from this disk and from Prefect. What Prefect refuses now goes the next time."""
    jobs = [job for _, job in runs_of(settings, watch)]
    trim(settings, watch, keep)
    if not run_id or len(jobs) < keep:
        return
    kept = {job.id for _, job in runs_of(settings, watch)}
    with suppress(httpx.HTTPError, ObjectNotFound):
        trim_runs(UUID(run_id), {job.id for job in jobs} - kept, kept, before=jobs[keep - 1].created_at)


def _end_early(folder: JobFolder, error: BaseException, run_id: UUID, settings: Settings) -> None:
    if folder.job().status != JobStatus.RUNNING:
        return  # it had just finished
    if is_cancelled(run_id):
        end(folder, JobStatus.STOPPED, "The job was cancelled.", completion_reason=CompletionReason.CANCELLED)
    elif isinstance(error, KeyboardInterrupt) or (stop_file(folder).exists() and not isinstance(error, Exception)):
        end(folder, JobStatus.STOPPED, "The job was stopped.", completion_reason=CompletionReason.USER_STOPPED)
    elif not isinstance(error, Exception):
        end(folder, JobStatus.INTERRUPTED, "The job was interrupted.")
    elif is_server_lost(error):
        message = "The Prefect server stopped answering. `research up` or `research resume` goes on with the job."
        end(folder, JobStatus.INTERRUPTED, message)
        notices.post(folder, [notices.of_failure(folder.job(), message)], settings)
    else:
        message = str(error) if isinstance(error, ShoeleatherError | ConfigError | OSError) else repr(error)
        end(folder, JobStatus.FAILED, f"The job failed: {message}", error=message)
        notices.post(folder, [notices.of_failure(folder.job(), message)], settings)
