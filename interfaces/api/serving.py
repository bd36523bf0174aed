"""Putting the routes behind the guard, and serving them on loopback."""

import socket
from collections.abc import Sequence

import uvicorn
from fastapi import FastAPI

from interfaces.api import graph, jobs, pages, results, uploads, watches
from interfaces.api.context import Context
from interfaces.api.errors import MAX_REQUEST_BYTES, answer_errors
from interfaces.api.guard import Guard
from interfaces.connecting import Say
from shoeleather.errors import ShoeleatherError
from shoeleather.settings import Settings

HOST = "127.0.0.1"
GROUPS = (jobs, results, graph, watches, uploads, pages)


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise ShoeleatherError(f"Port {port} is busy or not allowed. Give another with --port.") from error


def build_server(settings: Settings, tokens: Sequence[str], say: Say) -> uvicorn.Server:
    """Any of the tokens lets a caller in."""
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        max_body_size=MAX_REQUEST_BYTES,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for group in GROUPS:
        app.include_router(group.routes)
    answer_errors(app)
    config = uvicorn.Config(
        Guard(app, tokens, say), lifespan="off", ws="none", proxy_headers=False, access_log=False, log_config=None
    )
    server = uvicorn.Server(config)
    app.state.context = Context(settings, say, is_closing=lambda: server.should_exit)
    return server
