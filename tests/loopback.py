"""A real HTTP server on 127.0.0.1, so that tests exercise real clients without leaving the machine."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ssl import SSLContext
from typing import Any
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message  # names are case-insensitive
    body: bytes
    received: float = field(default_factory=time.monotonic)

    def json(self) -> Any:
        return json.loads(self.body)


@dataclass
class Reply:
    """A str is sent as HTML and a dict or list as JSON, unless `headers` say otherwise. An iterator is streamed."""

    body: str | bytes | Iterator[bytes] | dict[str, Any] | list[Any] = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class HangUp(Exception):
    """Raised by a handler, to drop the connection without an answer."""


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, handler: Callable[[Request], Reply], tls: SSLContext | None, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Exchange)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.handler = handler
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.requests: list[Request] = []
        self.handler_errors: list[Exception] = []


class _Exchange(BaseHTTPRequestHandler):
    server: Server

    def answer(self) -> None:
        target = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(target.query, keep_blank_values=True))
        request = Request(self.command, target.path, query, self.headers, body)
        self.server.requests.append(request)
        try:
            reply = self.server.handler(request)
        except HangUp:
            return
        except Exception as error:
            self.server.handler_errors.append(error)
            reply = Reply("The test's handler failed", 500)
        with suppress(ConnectionError, HangUp):  # a client may stop reading
            self.send(reply)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_CONNECT = answer

    def send(self, reply: Reply) -> None:
        body, headers = reply.body, {}
        if isinstance(body, dict | list):
            body, headers["content-type"] = json.dumps(body).encode(), "application/json"
        elif isinstance(body, str):
            body, headers["content-type"] = body.encode(), "text/html; charset=utf-8"
        if isinstance(body, bytes):
            body, headers["content-length"] = iter([body]), str(len(body))
        headers |= {name.lower(): value for name, value in reply.headers.items()}
        self.send_response(reply.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            for chunk in body:
                self.wfile.write(chunk)

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the access log out of the tests' output."""


@contextmanager
def serve(handler: Callable[[Request], Reply], *, tls: SSLContext | None = None, port: int = 0) -> Iterator[Server]:
    """Serves until the block ends. An error in the handler, such as a failed assert, is raised then."""
    with Server(handler, tls, port) as server:
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
    if server.handler_errors:
        raise server.handler_errors[0]
