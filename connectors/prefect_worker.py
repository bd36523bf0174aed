"""The one Prefect worker of a home folder."""

import secrets
import sys
from collections.abc import Mapping
from contextlib import suppress

from filelock import FileLock
from pydantic import BaseModel

from connectors.processes import ProcessId, start_detached
from shoeleather.settings import Settings
from shoeleather.store.files import DamagedFile, read_record, sha256, write_record

POOL = "research"
QUERY_SECONDS = 3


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
            environment = {"PREFECT_WORKER_QUERY_SECONDS": str(QUERY_SECONDS), **environment}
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
