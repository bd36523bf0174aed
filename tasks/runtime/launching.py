"""Running a flow in this process, with no need of a worker. Import this only inside `connected`."""

import _thread
import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol
from uuid import UUID

import httpx
from prefect import Flow, get_client
from prefect.client.schemas.objects import FlowRun, State
from prefect.exceptions import ObjectNotFound
from prefect.flow_engine import run_flow
from prefect.settings import get_current_settings
from prefect.states import Pending
from pydantic_core import to_jsonable_python

from shoeleather.errors import ShoeleatherError
from shoeleather.records import Event, JobStatus
from shoeleather.settings.schema import Settings
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import folder_of_run
from tasks.runtime.flow_runs import ask_if_cancelled, impatient_client, is_server_lost
from tasks.runtime.recovery import close_flow_run, latest_run_id
from tasks.runtime.server import LocalServer
from tasks.runtime.worker import NEEDS_NO_WORKER

EVENTS_POLL_SECONDS = 0.2
CANCEL_POLL_SECONDS = 2

_RETRIES = get_current_settings().client.max_retries
_DEAD = "The Prefect server has died. The job ends after the step under way."
_SILENT = "The Prefect server is not answering. The job waits for it, for some minutes."

OnEvent = Callable[[Event], None]


class EventLog(Protocol):
    def events(self, offset: int, /) -> tuple[list[Event], int]: ...


def create_run(flow_name: str, deployment: str | None, **parameters: Any) -> FlowRun:
    """Makes a pending run, which no worker takes. It goes under the deployment, if any, so that the UI can retry it."""
    values = to_jsonable_python(parameters)
    state: State[Any] = Pending(message=NEEDS_NO_WORKER)
    with get_client(sync_client=True) as client:
        if deployment:
            with suppress(ObjectNotFound):
                found = client.read_deployment_by_name(f"{flow_name}/{deployment}")
                return client.create_flow_run_from_deployment(found.id, parameters=values, state=state)
        # The server knows a flow by its name. The real one takes seconds to import, and may run in another process.
        return client.create_flow_run(Flow(lambda: None, name=flow_name), parameters=values, state=state)


def run_job_here(
    flow: Flow[..., Any], run: FlowRun, settings: Settings, on_event: OnEvent, folder: JobFolder | None = None
) -> JobFolder:
    """Returns the job's folder, whether or not the job succeeded. Raises if this run never had the job."""

    def find_folder() -> JobFolder | None:
        return folder or folder_of_run(settings.jobs_dir, run.id)

    failure: BaseException | None = None
    try:
        run_here(flow, run, settings, on_event, find_folder, offset=folder.events()[1] if folder else 0)
    except (Exception, KeyboardInterrupt) as error:
        failure = error
    found = find_folder()
    if failure and found and latest_run_id(found.job()) == run.id:
        with suppress(httpx.HTTPError):
            close_flow_run(found.job())
    if not found or found.job().last_flow_run_id != str(run.id):
        reason = str(failure).splitlines()[0] if str(failure) else type(failure).__name__
        raise ShoeleatherError(f"The job could not start: {reason}") from failure
    if isinstance(failure, OSError) and found.job().status == JobStatus.RUNNING:  # nor could it write down why
        remedy = f"If the disk is full, make room. `research resume {found.path.name[-6:]}` goes on with it."
        raise ShoeleatherError(f"The job could not write to its folder: {failure.strerror}. {remedy}") from failure
    return found


def run_here(
    flow: Flow[..., Any],
    run: FlowRun,
    settings: Settings,
    on_event: OnEvent,
    find_log: Callable[[], EventLog | None] = lambda: None,
    offset: int = 0,
) -> None:
    """Runs a flow, passes on what it logs after `offset`, and stops it if it is cancelled in the UI."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background process starts with it ignored
    with (
        _on_a_thread(lambda done: _follow(done, find_log, offset, on_event)),
        _on_a_thread(lambda done: _watch_server(done, run.id, settings, on_event)),
    ):
        try:
            run_flow(flow, flow_run=run)
        except AssertionError as error:
            if is_server_lost(error):
                raise httpx.ConnectError(_DEAD) from error
            raise


def _follow(done: threading.Event, find_log: Callable[[], EventLog | None], offset: int, on_event: OnEvent) -> None:
    log, has_ended = None, False
    while not has_ended:
        has_ended = done.wait(EVENTS_POLL_SECONDS)
        if log := log or find_log():
            events, offset = log.events(offset)
            for event in events:
                on_event(event)


def _watch_server(done: threading.Event, run_id: UUID, settings: Settings, on_event: OnEvent) -> None:
    """Says when the server goes silent. With no worker to signal this process, Cancel is turned into a Ctrl-C."""
    local, flows_client_settings = LocalServer(settings), get_current_settings().client
    is_ours, was_silent = local.is_the_one_to_use(), False
    with impatient_client() as client:
        while not done.wait(CANCEL_POLL_SECONDS):
            try:
                cancelled, is_silent = ask_if_cancelled(client, run_id), False
            except httpx.TransportError:
                cancelled, is_silent = False, True
            # Prefect's client would try each call again for minutes, though nothing will start our server again.
            is_dead = is_silent and is_ours and not local.running()
            flows_client_settings.max_retries = 0 if is_dead else _RETRIES
            # Nor should it print each log record and event that it could not send.
            logging.raiseExceptions = not is_dead
            logging.getLogger("prefect._internal.concurrency").disabled = is_dead
            if is_silent != was_silent:
                message = _DEAD if is_dead else _SILENT if is_silent else "The Prefect server is answering again."
                on_event(Event(level="warning", actor="prefect", kind="server", payload={"message": message}))
            was_silent = is_silent
            if cancelled:
                _thread.interrupt_main()
                return


@contextmanager
def _on_a_thread(work: Callable[[threading.Event], None]) -> Iterator[None]:
    """Runs `work` beside the block. It is given an event that is set when the block ends, and is then waited for."""
    done = threading.Event()
    thread = threading.Thread(target=work, args=[done], daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
