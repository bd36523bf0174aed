"""Starting, stopping and resuming jobs. Every interface does so through these functions."""

import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

import httpx

from connectors.processes import ProcessId, start_detached
from shoeleather.brief import Brief
from shoeleather.errors import Say, ShoeleatherError, UsageError
from shoeleather.records import CORPUS, CompletionReason, Event, JobStatus, now
from shoeleather.settings import Settings
from shoeleather.settings.environment import variables_for_child
from shoeleather.store.files import read_bytes, read_record, write_atomically, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.inbox import inbox_outcomes
from shoeleather.store.locks import (
    PATIENCE_SECONDS,
    JobIsBusy,
    is_owned,
    owner_file,
    owning,
    refuse_if_owned,
    stop_file,
)
from tasks.plan.intake import Intake
from tasks.plan.preflight import preflight, preflight_again
from tasks.plan.providers import NO_SEARCH, lacks_search
from tasks.publish.ending import end
from tasks.runtime.connection import connected, use_server
from tasks.runtime.folders import find_or_pull, new_job
from tasks.runtime.recovery import close_flow_run
from tasks.runtime.server import has_server

ON_DEMAND = "on-demand"
STOP_PATIENCE_SECONDS = 10
KILL_GRACE_SECONDS = 2
POLL_SECONDS = 0.2

_DONE = (CompletionReason.GOAL_COMPLETE, CompletionReason.EXHAUSTED)


def run_job(brief: Brief, settings: Settings, say: Say, on_event: Callable[[Event], None]) -> JobFolder:
    brief = preflight(brief, settings).brief
    with connected(settings, say):
        from flows.research import research
        from tasks.runtime.launching import create_run, run_job_here

        return run_job_here(research, create_run("research", ON_DEMAND, brief=brief), settings, on_event)


def start_job(
    brief: Brief, settings: Settings, say: Say, spent: Path | None = None, follow_ups: Iterable[str] = ()
) -> JobFolder:
    """Starts a job in the background. `spent` is the ledger of any calls that were made in preparing the brief."""
    intake = preflight(brief, settings)
    intake.follow_ups = list(follow_ups)
    if lacks_search(intake.brief, settings):
        say(f"Warning: {NO_SEARCH}")
    with connected(settings, say):
        from tasks.runtime.launching import create_run

        run = create_run("research", ON_DEMAND, brief=intake.brief)
        folder = new_job(intake, settings, run.id)
        if spent and spent.exists():
            write_atomically(folder.ledger_file, read_bytes(spent))
        _run_detached(run.id, folder, settings)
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
    on_event: Callable[[Event], None],
    *,
    force: bool = False,
    question: str | None = None,
    caps: dict[str, Any] | None = None,
    s3: str | None = None,
) -> JobFolder:
    """Resumes a job in this process. `question` is added to it, and `caps` are new values for fields of its brief."""
    folder = find_or_pull(reference, settings, s3)
    if not _prepare_resume(folder, settings, say, force, question, caps or {}):
        return folder
    with connected(settings, say):
        from flows.research import resume
        from tasks.runtime.launching import create_run, run_job_here

        return run_job_here(resume, create_run("resume", None, job=folder.job().id), settings, on_event, folder)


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
    with connected(settings, say):
        resume_detached(folder, settings)
    return True


def resume_detached(folder: JobFolder, settings: Settings) -> None:
    """Resumes a job, as it stands, in a new process. Call this inside `connected`."""
    from tasks.runtime.launching import create_run

    _run_detached(create_run("resume", None, job=folder.job().id).id, folder, settings)


def stop_job(folder: JobFolder, settings: Settings, kill: bool) -> None:
    """Without `kill`, the job may take longer to end than this waits."""
    job = folder.job()
    if job.status in (JobStatus.WAITING, JobStatus.PENDING) and _stop_idle(folder):
        if job.status == JobStatus.PENDING:
            _close_in_prefect(folder, settings)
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
        time.sleep(POLL_SECONDS)
    if is_owned(folder):
        return
    with owning(folder):
        if folder.job().status in (JobStatus.PENDING, JobStatus.RUNNING, JobStatus.INTERRUPTED):
            folder.log("research", JobStatus.STOPPED, "The job was stopped.")
            reason = CompletionReason.USER_STOPPED
            folder.update_job(status=JobStatus.STOPPED, completion_reason=reason, finished_at=now())
        elif not kill:
            return
    _close_in_prefect(folder, settings)


def end_process(folder: JobFolder, grace_seconds: float) -> bool:
    """Returns whether the job had a process."""
    return is_owned(folder) and read_record(owner_file(folder), ProcessId).stop(grace_seconds)


def _run_detached(run_id: UUID, folder: JobFolder, settings: Settings) -> None:
    """Returns once the job no longer waits for its new process."""
    from tasks.runtime.flow_runs import close_run

    def is_waiting() -> bool:
        job = folder.job()
        is_first_run = job.flow_run_id == str(run_id)
        return job.status == JobStatus.PENDING if is_first_run else job.last_flow_run_id != str(run_id)

    log = settings.data_dir / "logs" / f"{folder.path.name}.log"
    command = [sys.executable, "-P", "-m", "interfaces.detached", str(run_id)]
    process = start_detached(command, variables_for_child(settings), settings.data_dir, log)
    while process.find() and is_waiting():
        time.sleep(POLL_SECONDS)
    if not is_waiting():
        return
    message = f"Job {folder.path.name} could not start. See {log}"
    if folder.job().status == JobStatus.PENDING:  # or it would seem about to start for ever
        end(folder, JobStatus.FAILED, message, error="Its process ended before the job began.")
    with suppress(httpx.HTTPError):
        close_run(run_id, cancelled=False)
    raise ShoeleatherError(message)


def _close_in_prefect(folder: JobFolder, settings: Settings) -> None:
    """No server is started for it."""
    if has_server(settings):
        with suppress(ShoeleatherError), connected(settings, say=lambda _: None):
            close_flow_run(folder.job())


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
