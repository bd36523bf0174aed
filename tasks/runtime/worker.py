"""The one Prefect worker of a home folder, and its work pool. Importing this does not import Prefect."""

import secrets
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from filelock import FileLock
from pydantic import BaseModel

from connectors.processes import ProcessId, start_detached
from shoeleather.errors import Say, ShoeleatherError
from shoeleather.settings.environment import variables_for_child
from shoeleather.settings.schema import Settings
from shoeleather.store.files import DamagedFile, read_record, sha256, write_record
from shoeleather.text.plurals import counted
from tasks.runtime.connection import use_server

if TYPE_CHECKING:
    from prefect.client.orchestration import SyncPrefectClient
    from prefect.client.schemas.objects import WorkPool

POOL = "research"
NEEDS_NO_WORKER = "It runs where it was started, with no worker."
"""The message of a pending run that no worker may take."""


WORKER_START_SECONDS = 90


class _State(BaseModel):
    name: str
    server: str
    """A digest of its URL, which may hold a password."""
    process: ProcessId


class LocalWorker:
    def __init__(self, settings: Settings) -> None:
        self._folder = settings.data_dir / "prefect"
        self._state_file = self._folder / "worker.json"
        self.log = self._folder / "worker.log"

    @property
    def name(self) -> str | None:
        state = self._state()
        return state.name if state else None

    def is_running(self) -> bool:
        state = self._state()
        return bool(state and state.process.find())

    def start(self, api_url: str, environment: Mapping[str, str]) -> bool:
        """Returns whether it had to be started. One that works for another server is replaced."""
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(self._folder / "worker.lock"):
            state = self._state()
            if state and state.process.find() and state.server == sha256(api_url):
                return False
            self.stop()
            name = state.name if state else f"shoeleather-{secrets.token_hex(3)}"
            command = [sys.executable, "-P", "-m", "prefect", "worker", "start", "--pool", POOL, "--name", name]
            command += ["--type", "process", "--install-policy", "never"]
            process = start_detached(command, environment, self._folder, self.log)
            write_record(self._state_file, _State(name=name, server=sha256(api_url), process=process))
        return True

    def process(self) -> ProcessId | None:
        state = self._state()
        return state.process if state else None

    def stop(self) -> bool:
        state = self._state()
        return bool(state and state.process.stop())

    def _state(self) -> _State | None:
        with suppress(DamagedFile):
            state = read_record(self._state_file, _State)
            return None if state.process.works_elsewhere(self._folder) else state
        return None


def ensure_pool(client: "SyncPrefectClient") -> "WorkPool":
    """Returns the work pool, and makes it if the server has none."""
    from prefect.client.schemas.actions import WorkPoolCreate
    from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound

    with suppress(ObjectNotFound):
        return client.read_work_pool(POOL)
    from prefect.workers.process import ProcessWorker  # slow to import

    with suppress(ObjectAlreadyExists):
        template = ProcessWorker.get_default_base_job_template()
        return client.create_work_pool(WorkPoolCreate(name=POOL, type="process", base_job_template=template))
    return client.read_work_pool(POOL)


def has_worker(client: "SyncPrefectClient", settings: Settings) -> bool:
    """The server takes a while to notice that a worker has gone, but of our own we know."""
    ours = LocalWorker(settings)
    return any(name != ours.name or ours.is_running() for name in _online_workers(client))


def start_worker(client: "SyncPrefectClient", settings: Settings, say: Say) -> None:
    """Returns once this home's worker is online."""

    worker = LocalWorker(settings)
    if not has_worker(client, settings) and (requeued := _requeue_abandoned(client)):
        say(f"Scheduled {counted(requeued, 'run')} again, which a worker had taken before it died.")
    environment = variables_for_child(settings) | {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "INFO"}
    if worker.start(use_server(settings, say).api_url, environment):
        say(f"Started a worker. Its log is {worker.log}")
    deadline = time.monotonic() + WORKER_START_SECONDS
    while worker.name not in _online_workers(client):
        if not worker.is_running() or time.monotonic() > deadline:
            raise ShoeleatherError(f"The worker did not start. See {worker.log}")
        time.sleep(0.5)


def _online_workers(client: "SyncPrefectClient") -> list[str]:
    from prefect.exceptions import ObjectNotFound

    with suppress(ObjectNotFound):
        return [worker.name for worker in client.read_workers_for_work_pool(POOL) if worker.status == "ONLINE"]
    return []


def _requeue_abandoned(client: "SyncPrefectClient") -> int:
    """For when no worker is running. Prefect leaves for ever the runs that one had taken and not yet begun."""
    from prefect.client.schemas.filters import FlowRunFilter, WorkPoolFilter
    from prefect.states import Scheduled

    pending = client.read_flow_runs(
        flow_run_filter=FlowRunFilter.model_validate({"state": {"type": {"any_": ["PENDING"]}}}),
        work_pool_filter=WorkPoolFilter.model_validate({"name": {"any_": [POOL]}}),
    )
    abandoned = [run for run in pending if run.state and run.state.message != NEEDS_NO_WORKER]
    for run in abandoned:
        client.set_flow_run_state(run.id, Scheduled(message="Its worker died before it began."), force=True)
    return len(abandoned)
