"""Pointing this process's Prefect at a server. Prefect reads its settings when it is imported, so this comes first."""

import os
from collections.abc import Callable

from connectors.prefect_server import HOST, Connection, LocalServer, connect
from shoeleather.settings import Settings

Say = Callable[[str], None]

_CLIENT_SETTINGS = {
    # The job's own events tell the story. Prefect's log still reaches its UI.
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    # A busy SQLite server answers 503 for a while.
    "PREFECT_CLIENT_MAX_RETRIES": "8",
}


def use_server(settings: Settings, say: Say) -> Connection:
    """The configured one, or else our own, which is started if need be."""
    local = LocalServer(settings)
    is_ours = local.is_the_one_to_use()
    if is_ours and not local.running():
        say("Starting a Prefect server on this machine...")
    connection = connect(settings)
    if connection.was_started:
        say(f"Started a Prefect server. Its UI is at {connection.ui_url}, and its password is in {local.password_file}")
        say("It keeps running for later jobs: `research down` stops it.")
    if is_ours:
        os.environ.pop("PREFECT_API_KEY", None)
        os.environ["PREFECT_API_SSL_CERT_FILE"] = str(local.short_trust_file())
        bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
        os.environ["no_proxy"] = ",".join(filter(None, [bypassed, HOST]))
    os.environ.update({**_CLIENT_SETTINGS, **os.environ, **connection.environment})
    return connection
