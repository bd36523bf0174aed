"""Serving the routes on loopback, behind a guard that asks every caller for a token.

There are no cookies, which a browser would also send to every other port of this machine. The page keeps its token in
storage that belongs to its own port, and sends it in a header, as any other caller does.
"""

import re
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from secrets import compare_digest

import uvicorn
from fastapi import FastAPI
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from interfaces.api import pages, routes
from interfaces.api.errors import MAX_REQUEST_BYTES, answer_errors, refusal, size_limit
from interfaces.api.routes import Context
from shoeleather.errors import ConfigError, Say, ShoeleatherError
from shoeleather.settings.schema import Settings
from shoeleather.store.files import read_bytes, write_atomically

HOST = "127.0.0.1"
GROUPS = (routes, pages)

# Any other name could be one that a web site has pointed at this machine. Any port will do, for an SSH tunnel.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)

_ALWAYS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

SHORTEST_TOKEN = 16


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


@dataclass(frozen=True, repr=False)
class Guard:
    """Every request passes this first."""

    app: ASGIApp
    tokens: Sequence[str]
    say: Say

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ALWAYS)
            await send(message)

        try:
            await (self._refusal(scope) or self.app)(scope, receive, send_with_headers)
        except Exception as error:  # the caller has had its 500
            self.say(f"Error: {scope['method']} {scope['path']} failed. {type(error).__name__}: {error}")

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not _LOOPBACK.fullmatch(host):
            return refusal(403, "This server answers only as 127.0.0.1 or localhost.")
        if headers.get("origin") not in (None, f"http://{host}"):
            return refusal(403, "Other web pages may not call this server.")
        is_the_empty_page = (scope["method"], scope["path"]) == ("GET", "/")
        if not (is_the_empty_page or self._knows(headers.get("authorization", ""))):
            message = "The token is missing or wrong. Send it as the header Authorization: Bearer TOKEN."
            return refusal(401, message, {"WWW-Authenticate": "Bearer"})
        most, too_large = size_limit(scope["path"])
        if int(headers.get("content-length", 0)) > most:
            return refusal(413, too_large)
        return None

    def _knows(self, authorization: str) -> bool:
        scheme, _, shown = authorization.partition(" ")
        matches = [compare_digest(shown.strip().encode(), token.encode()) for token in self.tokens]
        return scheme.lower() == "bearer" and any(matches)


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_file(settings: Settings) -> Path | None:
    """Returns None if a setting gives the token."""
    return None if settings.api_token else settings.data_dir / "api-token"


def load_token(settings: Settings) -> str:
    path = token_file(settings)
    given = settings.api_token.get_secret_value().strip() if settings.api_token else ""
    token = _kept_in(path) if path else given
    if not re.fullmatch(rf"[!-~]{{{SHORTEST_TOKEN},}}", token):
        place = path or "RESEARCH_API_TOKEN"
        raise ConfigError(f"{place}: a token has {SHORTEST_TOKEN} or more ASCII characters, and no spaces.")
    return token


def _kept_in(path: Path) -> str:
    if not path.exists():
        write_atomically(path, new_token() + "\n", mode=0o600)
    if path.stat().st_mode & 0o077:
        raise ConfigError(f"Other users have access to {path}. Delete it, and a new token is made.")
    return read_bytes(path).decode("utf-8-sig", errors="replace").strip()
