"""Setting the record straight after a job's process has died, in its folder and in Prefect."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID

from shoeleather.records import Job, JobStatus, now
from shoeleather.settings import Settings, load_settings
from shoeleather.settings.environment import variables_for_child
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import JobIsBusy, owning, stop_file

# It waits in a bare interpreter, and loads this module only if the pipe closes with nothing written to it.
_SENTINEL = "import os, sys; sys.stdin.read() or os.execv(sys.executable, [sys.executable, *sys.argv[1:]])"


@contextmanager
def sentinel(folder: JobFolder, settings: Settings) -> Iterator[None]:
    """Starts a small process that outlives this one, and reports its death if it is killed."""
    command = [sys.executable, "-IS", "-c", _SENTINEL, "-P", "-m", __name__, str(folder.path)]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command,
        env=variables_for_child(settings),
        cwd=settings.jobs_dir,  # a worker deletes the folder that it runs a flow in
        stdin=subprocess.PIPE,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    )
    try:
        yield
    finally:
        process.communicate(b"ended in good order")


def mark_if_dead(folder: JobFolder) -> Job | None:
    """Returns the job if nobody is running it."""
    with suppress(JobIsBusy), owning(folder):
        if folder.job().status == JobStatus.RUNNING:
            folder.log("research", JobStatus.INTERRUPTED, "The job's process died.", "error")
            folder.update_job(status=JobStatus.INTERRUPTED, finished_at=now())
        return folder.job()
    return None


def latest_run_id(job: Job) -> UUID | None:
    """Returns the flow run that last had the job, or else the one that the job was made for and that has not begun."""
    run_id = job.last_flow_run_id or job.flow_run_id
    return UUID(run_id) if run_id else None


def close_flow_run(job: Job) -> None:
    """Ends the latest flow run of a job that was stopped or interrupted, with the runs under it."""
    from tasks.runtime.flow_runs import close_run  # slow to import

    if job.status in (JobStatus.INTERRUPTED, JobStatus.STOPPED) and (run_id := latest_run_id(job)):
        close_run(run_id, cancelled=job.status == JobStatus.STOPPED)


def _report_death(folder: JobFolder) -> None:
    if not (job := mark_if_dead(folder)):
        return
    if job.status == JobStatus.INTERRUPTED and not stop_file(folder).exists():
        from tasks.publish import notices  # slow to import

        reason = "Its process died. `research up` or `research resume` goes on with it."
        notices.post(folder, [notices.of_failure(job, reason)], load_settings())
    close_flow_run(job)


if __name__ == "__main__":
    _report_death(JobFolder(Path(sys.argv[1])))
