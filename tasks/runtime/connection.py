"""Connecting this process to a Prefect server.

Prefect reads its settings when it is imported, so import it, and any flow, only inside `connected`.
"""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import httpx

from shoeleather.errors import Say, ShoeleatherError
from shoeleather.settings.schema import Settings
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import readable_jobs
from tasks.runtime.server import HOST, Connection, LocalServer, check_configured, has_server

_CLIENT_SETTINGS = {
    # The job's own events tell the story. Prefect's log still reaches its UI.
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    # A busy SQLite server answers 503 for a while.
    "PREFECT_CLIENT_MAX_RETRIES": "8",
}

# In a server, two threads must not import Prefect at once, nor resume one job twice.
prefect_lock = threading.RLock()


def use_server(settings: Settings, say: Say) -> Connection:
    """Points Prefect at the configured server, or else at our own, which is started if need be."""
    local = LocalServer(settings)
    if settings.prefect_api_url and not local.is_the_one_to_use():
        check_configured(settings.prefect_api_url)
        connection = Connection(settings.prefect_api_url, {"PREFECT_API_URL": settings.prefect_api_url})
    else:
        connection = _use_local(local, say)
    os.environ.update({**_CLIENT_SETTINGS, **os.environ, **connection.environment})
    return connection


@contextmanager
def connected(settings: Settings, say: Say) -> Iterator[None]:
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
        with suppress(ShoeleatherError), prefect_lock, connected(settings, say=lambda _: None):
            _show_reports(reviewed)


def _use_local(local: LocalServer, say: Say) -> Connection:
    if not local.running():
        say("Starting a Prefect server on this machine...")
    connection = local.start_or_join()
    if connection.was_started:
        say(f"Started a Prefect server. Its UI is at {connection.ui_url}, and its password is in {local.password_file}")
        say("It keeps running for later jobs: `research down` stops it.")
    os.environ.pop("PREFECT_API_KEY", None)
    os.environ["PREFECT_API_SSL_CERT_FILE"] = str(local.short_trust_file())
    bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    os.environ["no_proxy"] = ",".join(filter(None, [bypassed, HOST]))
    return connection


def _reviewed(settings: Settings, folders: Iterable[JobFolder] | None = None) -> list[JobFolder]:
    if folders is None:
        folders = (folder for folder, _ in readable_jobs(settings.jobs_dir))
    return [folder for folder in folders if folder.review_file.exists()]


def _show_reports(folders: list[JobFolder]) -> None:
    from tasks.runtime.monitoring import show_sign_off  # slow to import

    for folder in folders:
        show_sign_off(folder)
