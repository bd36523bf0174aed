"""The one Prefect server of a home folder. Nothing here imports Prefect, which is slow to load."""

import os
import secrets
import socket
import sys
import time
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import certifi
from filelock import FileLock
from pydantic import BaseModel

from connectors.errors import ConnectorError, NeedsKey
from connectors.http import HttpClient, without_credentials
from connectors.processes import ProcessId, start_detached
from shoeleather.errors import ShoeleatherError
from shoeleather.process import NO_TELEMETRY
from shoeleather.settings import Settings
from shoeleather.settings.schema import is_secret
from shoeleather.store.files import DamagedFile, read_record, write_atomically, write_record

HOST = "127.0.0.1"
START_SECONDS = 180

# Prefect sets its loops for a server that many workers share. Ours is idle for most of its life, often on a laptop.
_SLOWER_LOOPS = {
    # A new or edited schedule gets its runs within this time. Later runs are made long before they are due.
    "PREFECT_SERVER_SERVICES_SCHEDULER_RECENT_DEPLOYMENTS_LOOP_SECONDS": "20",
    "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "120",
    # This frees the slot of a watch whose run was killed.
    "PREFECT_SERVER_SERVICES_REPOSSESSOR_LOOP_SECONDS": "60",
    # These change what the UI shows of late runs and of workers that have gone.
    "PREFECT_SERVER_SERVICES_LATE_RUNS_LOOP_SECONDS": "60",
    "PREFECT_SERVER_SERVICES_FOREMAN_LOOP_SECONDS": "60",
    # A job notices Cancel by itself, and `close_run` ends its subflows and tasks.
    "PREFECT_SERVER_SERVICES_CANCELLATION_CLEANUP_LOOP_SECONDS": "300",
    # Only for automations that wait for something not to happen. Those that follow an event act at once.
    "PREFECT_SERVER_EVENTS_PROACTIVE_GRANULARITY": "PT60S",
    # Our flows never pause, and a process worker leaves nothing to clean up.
    "PREFECT_SERVER_SERVICES_PAUSE_EXPIRATIONS_LOOP_SECONDS": "600",
    "PREFECT_SERVER_SERVICES_CLEANUP_RECONCILER_LOOP_SECONDS": "600",
}


class _State(BaseModel):
    port: int
    process: ProcessId


@dataclass(frozen=True)
class Connection:
    api_url: str
    environment: dict[str, str] = field(repr=False)
    """What Prefect needs in order to reach the server."""
    was_started: bool = False

    @property
    def ui_url(self) -> str:
        return without_credentials(self.api_url).removesuffix("/api")


def has_server(settings: Settings) -> bool:
    """Says whether there is a server to ask without starting one."""
    local = LocalServer(settings)
    return not local.is_the_one_to_use() or bool(local.running())


def check_configured(api_url: str) -> None:
    try:
        with HttpClient() as client:
            client.call("GET", f"{api_url}/health", timeout=10, retries=0)
    except NeedsKey:
        return  # Prefect itself holds the credentials
    except ConnectorError as error:
        raise ShoeleatherError(
            f"The Prefect server at {without_credentials(api_url)} is not answering: {str(error).rstrip('.')}. "
            "Start it, check that PREFECT_API_URL ends in /api, or unset it to have a local server started."
        ) from error


class LocalServer:
    def __init__(self, settings: Settings) -> None:
        self._wanted_port = settings.prefect_port
        self._configured_url = settings.prefect_api_url
        self.folder = settings.data_dir / "prefect"
        self.password_file = self.folder / "password"
        self._state_file = self.folder / "server.json"
        self._log = self.folder / "server.log"

    def is_the_one_to_use(self) -> bool:
        """A shell that was connected with `research up --env` names it, and it must still be started when down."""
        state = self._state()
        return not self._configured_url or bool(state and self._configured_url == _api_url(state.port))

    def running(self) -> Connection | None:
        state = self._state()
        return self._connection(state.port) if state and state.process.find() else None

    def start_or_join(self) -> Connection:
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(self.folder / "server.lock"):
            state = self._state()
            was_running = bool(state and state.process.find())
            if not state or not was_running:
                state = self._start(self._free_port(state))
            self._wait_until_ready(state)
            return self._connection(state.port, was_started=not was_running)

    def stop(self) -> bool:
        state = self._state()
        return bool(state and state.process.stop())

    def _start(self, port: int) -> _State:
        inherited = {name: value for name, value in os.environ.items() if not _is_withheld(name)}
        # By default any web page may call a Prefect server, and whoever can call it can run commands on a worker.
        environment = inherited | _SLOWER_LOOPS | self._connection(port).environment | {
            "PREFECT_SERVER_API_AUTH_STRING": self._password(),
            "PREFECT_SERVER_API_CSRF_PROTECTION_ENABLED": "true",
            "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": f"http://{HOST}:{port}",
            "PREFECT_SERVER_API_PORT": str(port),
            "PREFECT_API_SSL_CERT_FILE": str(self.short_trust_file()),
            "PREFECT_SERVER_UI_API_URL": "/api",
            "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(self.folder / "ui"),
        }  # fmt: skip
        command = [sys.executable, "-P", "-m", "tasks.runtime.server_process", str(port)]
        state = _State(port=port, process=start_detached(command, environment, self.folder, self._log))
        write_record(self._state_file, state)
        return state

    def _wait_until_ready(self, state: _State) -> None:
        headers = {"Authorization": f"Basic {b64encode(self._password().encode()).decode()}"}
        deadline = time.monotonic() + START_SECONDS
        with HttpClient() as client:
            while state.process.find() and time.monotonic() < deadline:
                with suppress(ConnectorError):
                    client.call("GET", f"{_api_url(state.port)}/hello", headers=headers, timeout=5, retries=0)
                    return
                time.sleep(0.2)
        raise ShoeleatherError(f"The Prefect server did not start. See {self._log}; `research down` clears it away.")

    def _free_port(self, last: _State | None) -> int:
        """Takes the port that was asked for; otherwise the last one if it is free, so that the UI keeps its address."""
        for port in [self._wanted_port] if self._wanted_port else [last.port if last else 0, 0]:
            with suppress(OSError), socket.create_server((HOST, port)) as listener:
                return int(listener.getsockname()[1])
        raise ShoeleatherError(f"Port {self._wanted_port} is busy. Set RESEARCH_PREFECT_PORT to another, or unset it.")

    def _connection(self, port: int, was_started: bool = False) -> Connection:
        api_url = _api_url(port)
        environment = {
            "PREFECT_API_URL": api_url,
            "PREFECT_API_AUTH_STRING": self._password(),
            "PREFECT_HOME": str(self.folder),
        }
        return Connection(api_url, environment, was_started)

    def short_trust_file(self) -> Path:
        """Prefect loads every root certificate for each client that it makes, though this server speaks no TLS."""
        if not (path := self.folder / "one-root.pem").exists():
            write_atomically(path, "".join(certifi.contents().partition("-----END CERTIFICATE-----\n")[:2]))
        return path

    def _password(self) -> str:
        if not self.password_file.exists():
            write_atomically(self.password_file, f"research:{secrets.token_urlsafe(24)}\n", mode=0o600)
        return self.password_file.read_text().strip()

    def _state(self) -> _State | None:
        with suppress(DamagedFile):
            state = read_record(self._state_file, _State)
            return None if state.process.works_elsewhere(self.folder) else state
        return None


def _api_url(port: int) -> str:
    return f"http://{HOST}:{port}/api"


def _is_withheld(variable: str) -> bool:
    """The server is given no key, and no setting that was meant for some other Prefect server."""
    is_foreign = variable.startswith("PREFECT_") and variable not in NO_TELEMETRY
    return is_foreign or is_secret(variable)
