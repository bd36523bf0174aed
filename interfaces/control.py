"""Starting, stopping and going on with jobs. Every interface does so through these functions.

A job's status and findings are read through `interfaces.inspecting`.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from connectors.prefect_server import has_server
from connectors.processes import ProcessId
from interfaces.connecting import Say, use_server
from shoeleather.brief import Brief
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import CORPUS, CompletionReason, Event, JobStatus, now
from shoeleather.settings import Settings
from shoeleather.store.files import read_bytes, read_record, write_atomically, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.inbox import inbox_outcomes
from shoeleather.store.jobs import readable_jobs
from shoeleather.store.locks import (
    PATIENCE_SECONDS,
    JobIsBusy,
    is_owned,
    owner_file,
    owning,
    refuse_if_owned,
    stop_file,
)
from tasks.ending import end
from tasks.gather.providers import NO_SEARCH, lacks_search
from tasks.intake.preflight import preflight, preflight_again
from tasks.intake.record import Intake
from tasks.opening import find_or_pull, new_job
from tasks.recovery import close_flow_run

OnEvent = Callable[[Event], None]

ON_DEMAND = "on-demand"
STOP_PATIENCE_SECONDS = 10
KILL_GRACE_SECONDS = 2

_DONE = (CompletionReason.GOAL_COMPLETE, CompletionReason.EXHAUSTED)

# In a server, two threads must not import Prefect at once, nor resume one job twice.
prefect_turn = threading.RLock()


def run_job(brief: Brief, settings: Settings, say: Say, on_event: OnEvent) -> JobFolder:
    brief = preflight(brief, settings).brief
    with prefect_at_hand(settings, say):
        from interfaces.launching import FLOWS, create_run, run_here

        return run_here(create_run(FLOWS["research"], ON_DEMAND, brief=brief), settings, on_event)


def start_job(
    brief: Brief, settings: Settings, say: Say, spent: Path | None = None, follow_ups: Iterable[str] = ()
) -> JobFolder:
    """In the background. `spent` is the ledger of any calls that were made in preparing the brief."""
    intake = preflight(brief, settings)
    intake.follow_ups = list(follow_ups)
    if lacks_search(intake.brief, settings):
        say(f"Warning: {NO_SEARCH}")
    with prefect_at_hand(settings, say):
        from interfaces.launching import FLOWS, create_run, run_detached

        run = create_run(FLOWS["research"], ON_DEMAND, brief=intake.brief)
        folder = new_job(intake, settings, run.id)
        if spent and spent.exists():
            write_atomically(folder.ledger_file, read_bytes(spent))
        run_detached(run, folder, settings)
        return folder


def start_again(folder: JobFolder, settings: Settings, say: Say) -> JobFolder:
    """Starts a new job that asks all that this one was asked."""
    return start_job(brief_of(folder), settings, say, follow_ups=read_record(folder.intake_file, Intake).follow_ups)


def brief_of(folder: JobFolder) -> Brief:
    """Reads a job's brief in order to run it again."""
    intake = read_record(folder.intake_file, Intake)
    intake.refuse_unknown()
    return intake.brief


def resume_job(
    reference: str,
    settings: Settings,
    say: Say,
    on_event: OnEvent,
    *,
    force: bool = False,
    question: str | None = None,
    caps: dict[str, Any] | None = None,
    s3: str | None = None,
) -> JobFolder:
    """With a `question`, that is added to the job. `caps` are fields of its brief, with their new values."""
    folder = find_or_pull(reference, settings, s3)
    if not _prepare_resume(folder, settings, say, force, question, caps or {}):
        return folder
    with prefect_at_hand(settings, say):
        from interfaces.launching import FLOWS, create_run, run_here

        return run_here(create_run(FLOWS["resume"], None, job=folder.job().id), settings, on_event, folder)


def resume_in_background(
    folder: JobFolder,
    settings: Settings,
    say: Say,
    caps: dict[str, Any] | None = None,
    force: bool = False,
    question: str | None = None,
) -> bool:
    """Returns once another process has taken the job over; or False, if it is complete or an agent leads it."""
    if not _prepare_resume(folder, settings, say, force, question, caps or {}):
        return False
    with prefect_at_hand(settings, say):
        from interfaces.launching import FLOWS, create_run, run_detached

        run_detached(create_run(FLOWS["resume"], None, job=folder.job().id), folder, settings)
    return True


def stop_job(folder: JobFolder, settings: Settings, kill: bool) -> None:
    """Without `kill`, the job may take longer to end than this waits."""
    job = folder.job()
    if job.status in (JobStatus.WAITING, JobStatus.PENDING) and _stop_idle(folder):
        return
    if job.status not in (JobStatus.PENDING, JobStatus.RUNNING, JobStatus.INTERRUPTED):
        raise ShoeleatherError(f"Job {job.id} is not running: its status is {job.status}.")
    if job.status == JobStatus.RUNNING and not owner_file(folder).exists():
        raise UsageError(f"Job {job.id} was not started on this machine. Cancel it in the Prefect UI.")
    stop_file(folder).touch()
    if kill:
        _kill(folder)
    deadline = time.monotonic() + STOP_PATIENCE_SECONDS
    while is_owned(folder) and time.monotonic() < deadline:
        time.sleep(0.2)
    if is_owned(folder):
        return
    with owning(folder):
        if folder.job().status in (JobStatus.PENDING, JobStatus.RUNNING, JobStatus.INTERRUPTED):
            folder.log("research", JobStatus.STOPPED, "The job was stopped.")
            reason = CompletionReason.USER_STOPPED
            folder.update_job(status=JobStatus.STOPPED, completion_reason=reason, finished_at=now())
        elif not kill:
            return
    if has_server(settings):
        with suppress(ShoeleatherError), prefect_at_hand(settings, say=lambda _: None):
            close_flow_run(folder.job())


def end_process(folder: JobFolder, grace_seconds: float) -> bool:
    """Returns whether the job had a process."""
    return is_owned(folder) and read_record(owner_file(folder), ProcessId).stop(grace_seconds)


@contextmanager
def prefect_at_hand(settings: Settings, say: Say) -> Iterator[None]:
    """Prefect may be imported inside this block, and its server's refusals come out as one clear message."""
    connection = use_server(settings, say)
    try:
        if connection.was_started:
            _show_reports(_reviewed(settings))
        yield
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        detail = (
            "Set PREFECT_API_AUTH_STRING or PREFECT_API_KEY." if status in (401, 403) else error.response.text[:300]
        )
        raise ShoeleatherError(f"The Prefect server at {connection.ui_url} answered {status}. {detail}") from error
    except httpx.HTTPError as error:
        raise ShoeleatherError(f"The Prefect server at {connection.ui_url} stopped answering.") from error


def show_sign_offs(settings: Settings, folders: Iterable[JobFolder] | None = None) -> None:
    """Takes rejected findings out of what Prefect shows, of these jobs or of all.

    No server is started for it. One that is down is put right when it is started, or by `research up`.
    """
    if has_server(settings) and (reviewed := _reviewed(settings, folders)):
        with suppress(ShoeleatherError), prefect_turn, prefect_at_hand(settings, say=lambda _: None):
            _show_reports(reviewed)


def _reviewed(settings: Settings, folders: Iterable[JobFolder] | None = None) -> list[JobFolder]:
    if folders is None:
        folders = (folder for folder, _ in readable_jobs(settings.jobs_dir))
    return [folder for folder in folders if folder.review_file.exists()]


def _show_reports(folders: list[JobFolder]) -> None:
    from tasks.monitoring import show_sign_off  # slow to import

    for folder in folders:
        show_sign_off(folder)


def _prepare_resume(
    folder: JobFolder, settings: Settings, say: Say, force: bool, question: str | None, caps: dict[str, Any]
) -> bool:
    """Returns whether there is anything for a flow to do."""
    if question is not None:
        if not any(map(str.isalnum, question)):
            raise UsageError("The question is empty. Say what else to find out.")
        question = Brief.of({"goal": question}).goal
    if folder.agent_file.exists():
        _reopen_for_agent(folder, say, force, question, caps)
        return False
    if force:
        _kill(folder)
    with owning(folder):
        job, intake = folder.job(), read_record(folder.intake_file, Intake)
        if job.status == JobStatus.RUNNING and not owner_file(folder).exists() and not force:
            raise ShoeleatherError(f"Job {job.id} may be running on another machine. If it is not, add --force.")
        coverage = folder.coverage()
        has_more_to_read = None in inbox_outcomes(folder, coverage).values() or any(
            read.worth_retrying or (read.where == CORPUS and not read.was_read) for read in coverage
        )
        if job.completion_reason in _DONE and not (force or question or has_more_to_read):
            say(f"Job {job.id} is complete. `research continue` adds a question, and --force runs it again.")
            return False
        intake.brief = Brief.of(intake.brief.model_dump() | caps)
        intake.follow_ups = list(dict.fromkeys(filter(None, [*intake.follow_ups, question])))
        preflight_again(intake, settings)
        use_server(settings, say)
        if intake != read_record(folder.intake_file, Intake):
            folder.log("research", "reopened", "Its questions or its limits were changed.", "debug", question=question)
            folder.checksums_file.unlink(missing_ok=True)
            write_record(folder.intake_file, intake)
    return True


def _stop_idle(folder: JobFolder) -> bool:
    """Stops a job that waits for its agent, or for its process to begin. Returns False if it has just begun."""
    is_waiting = folder.job().status == JobStatus.WAITING  # its agent's call under way is let end
    try:
        with owning(folder, STOP_PATIENCE_SECONDS if is_waiting else PATIENCE_SECONDS):
            if folder.job().status in (JobStatus.WAITING, JobStatus.PENDING):
                end(folder, JobStatus.STOPPED, "The job was stopped.", completion_reason=CompletionReason.USER_STOPPED)
    except JobIsBusy:
        if is_waiting:
            raise
        return False
    return True


def _reopen_for_agent(folder: JobFolder, say: Say, force: bool, question: str | None, caps: dict[str, Any]) -> None:
    if question:
        raise UsageError(f"An agent leads job {folder.path.name}, and its questions are fixed. Start another job.")
    with owning(folder):
        has_new_files = None in inbox_outcomes(folder, folder.coverage()).values()
        if folder.job().status == JobStatus.COMPLETED and not (force or has_new_files):
            say(f"Job {folder.path.name} is complete. --force reopens it for the agent that led it.")
            return
        intake = read_record(folder.intake_file, Intake)
        intake.refuse_unknown()
        intake.brief = Brief.of(intake.brief.model_dump() | caps)
        folder.update_job(status=JobStatus.WAITING, completion_reason=None, finished_at=None, error=None)
        folder.checksums_file.unlink(missing_ok=True)
        write_record(folder.intake_file, intake)
        folder.log("research", JobStatus.WAITING, "It is open for the agent that leads it.")


def _kill(folder: JobFolder) -> None:
    end_process(folder, KILL_GRACE_SECONDS)
    refuse_if_owned(folder)
