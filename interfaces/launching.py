"""Running a flow on this machine, in this process or a detached one, with no need of a worker.

Import this only after `use_server`.
"""

import _thread
import logging
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import UUID

import httpx
from prefect import Flow, get_client
from prefect.client.schemas.objects import FlowRun, State
from prefect.exceptions import ObjectNotFound
from prefect.flow_engine import run_flow
from prefect.settings import get_current_settings
from prefect.states import Pending
from pydantic_core import to_jsonable_python

from connectors.prefect_server import LocalServer
from connectors.processes import start_detached
from flows.compile import compile_prompts
from flows.reflect import reflect
from flows.research import research, resume
from flows.watch import watch
from shoeleather.errors import ShoeleatherError
from shoeleather.records import Event, JobStatus
from shoeleather.settings import Settings
from shoeleather.settings.environment import variables_for_child
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import folder_of_run
from tasks.compiling.runs import RunFolder, Scorecard
from tasks.ending import end
from tasks.flow_runs import ask_if_cancelled, close_run, is_server_lost
from tasks.lifecycle import was_stopped_unbegun
from tasks.recovery import close_flow_run

POLL_SECONDS = 0.2
CANCEL_POLL_SECONDS = 2
NEEDS_NO_WORKER = "It runs where it was started, with no worker."
_RETRIES = get_current_settings().client.max_retries
_DEAD = "The Prefect server has died. The job ends after the step under way."
_SILENT = "The Prefect server is not answering. The job waits for it, for some minutes."

FLOWS: dict[str, Flow[..., Any]] = {flow.name: flow for flow in (research, resume, watch, compile_prompts, reflect)}


def create_run(flow: Flow[..., Any], deployment: str | None, **parameters: Any) -> FlowRun:
    """Pending, so no worker takes it. It goes under the deployment if that exists, so that the UI can retry it."""
    values = to_jsonable_python(parameters)
    state: State[Any] = Pending(message=NEEDS_NO_WORKER)
    with get_client(sync_client=True) as client:
        with suppress(ObjectNotFound):
            if deployment:
                found = client.read_deployment_by_name(f"{flow.name}/{deployment}")
                return client.create_flow_run_from_deployment(found.id, parameters=values, state=state)
        return client.create_flow_run(flow, parameters=values, state=state)


def run_here(
    run: FlowRun, settings: Settings, on_event: Callable[[Event], None], folder: JobFolder | None = None
) -> JobFolder:
    """Returns the job's folder, whether or not the job succeeded. Raises if this run never had the job."""

    def find_folder() -> JobFolder | None:
        return folder or folder_of_run(settings.jobs_dir, run.id)

    with get_client(sync_client=True) as client:
        flow = FLOWS[client.read_flow(run.flow_id).name]
    failure: BaseException | None = None
    try:
        offset = folder.events()[1] if folder else 0
        with _following(find_folder, offset, on_event), _minding_server(run.id, settings, on_event):
            run_flow(flow, flow_run=run)
    except (Exception, KeyboardInterrupt) as error:
        failure = error
    found = find_folder()
    if found and was_stopped_unbegun(found.job(), run):
        close_run(run.id, cancelled=True)  # only now, or Prefect would go on to call it failed
    if not found or found.job().last_flow_run_id != str(run.id):
        reason = str(failure).splitlines()[0] if str(failure) else type(failure).__name__
        raise ShoeleatherError(f"The job could not start: {reason}") from failure
    if failure:
        with suppress(httpx.HTTPError):
            close_flow_run(found.job())
    if isinstance(failure, OSError) and found.job().status == JobStatus.RUNNING:  # nor could it write down why
        remedy = f"If the disk is full, make room. `research resume {found.path.name[-6:]}` goes on with it."
        raise ShoeleatherError(f"The job could not write to its folder: {failure.strerror}. {remedy}") from failure
    return found


def compile_here(run: FlowRun, settings: Settings, on_event: Callable[[Event], None]) -> Scorecard:
    """Returns the scores, whether or not every step was finished."""
    folder = RunFolder(settings, run.id)
    try:
        with _following(lambda: folder, 0, on_event), _minding_server(run.id, settings, on_event):
            run_flow(compile_prompts, flow_run=run)
    except KeyboardInterrupt:
        close_run(run.id, cancelled=True)
        raise ShoeleatherError("The compile was stopped. Run it again to go on from the replies so far.") from None
    except ShoeleatherError:
        if not folder.scorecard_file.exists():
            raise
    return read_record(folder.scorecard_file, Scorecard)


def reflect_here() -> None:
    run_flow(reflect, flow_run=create_run(reflect, "sign-offs"))


def run_detached(run: FlowRun, folder: JobFolder, settings: Settings) -> None:
    """Returns once the new process has taken the job over, or a new job was stopped before that."""
    log = settings.data_dir / "logs" / f"{folder.path.name}.log"
    command = [sys.executable, "-P", "-m", "interfaces.detached", str(run.id)]
    process = start_detached(command, variables_for_child(settings), settings.data_dir, log)
    while (is_alive := process.find()) and folder.job().last_flow_run_id != str(run.id):
        if was_stopped_unbegun(folder.job(), run):
            return
        time.sleep(POLL_SECONDS)
    if not is_alive and folder.job().last_flow_run_id != str(run.id):
        message = f"Job {folder.path.name} could not start. See {log}"
        if folder.job().status == JobStatus.PENDING:  # or it would seem about to start for ever
            end(folder, JobStatus.FAILED, message, error="Its process ended before the job began.")
        with suppress(httpx.HTTPError):
            close_run(run.id, cancelled=False)
        raise ShoeleatherError(message)


@contextmanager
def _minding_server(run_id: UUID, settings: Settings, on_event: Callable[[Event], None]) -> Iterator[None]:
    """Says when the server goes silent. With no worker to signal this process, Cancel is turned into a Ctrl-C."""
    local, client_settings = LocalServer(settings), get_current_settings().client
    is_ours, was_silent = local.is_the_one_to_use(), False

    def look() -> bool:
        nonlocal was_silent
        try:
            cancelled, is_silent = ask_if_cancelled(run_id), False
        except httpx.TransportError:
            cancelled, is_silent = False, True
        # Prefect's client would try each call again for minutes, though nothing will start our server again.
        is_dead = is_silent and is_ours and not local.running()
        client_settings.max_retries = 0 if is_dead else _RETRIES
        # Nor should it print each log record and event that it could not send.
        logging.raiseExceptions = not is_dead
        logging.getLogger("prefect._internal.concurrency").disabled = is_dead
        if is_silent != was_silent:
            message = _DEAD if is_dead else _SILENT if is_silent else "The Prefect server is answering again."
            on_event(Event(level="warning", actor="prefect", kind="server", payload={"message": message}))
        was_silent = is_silent
        if cancelled:
            _thread.interrupt_main()
        return cancelled

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background process starts with it ignored
    with _every(CANCEL_POLL_SECONDS, look):
        try:
            yield
        except AssertionError as error:
            if is_server_lost(error):
                raise httpx.ConnectError(_DEAD) from error
            raise


@contextmanager
def _following(
    find_folder: Callable[[], JobFolder | RunFolder | None], offset: int, on_event: Callable[[Event], None]
) -> Iterator[None]:
    folder = None

    def look() -> bool:
        nonlocal folder, offset
        if folder := folder or find_folder():
            events, offset = folder.events(offset)
            for event in events:
                on_event(event)
        return False

    try:
        with _every(POLL_SECONDS, look):
            yield
    finally:
        look()


@contextmanager
def _every(seconds: float, look: Callable[[], bool]) -> Iterator[None]:
    """Calls it on another thread, until it returns true or the block ends."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds) and not look():
            pass

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
