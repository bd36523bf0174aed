"""Sends one request and reads its answer, within limits of size and time.

It drives httpx's transports, not its `Client`, which would keep cookies between sites and log every URL in full.
"""

import os
import re
import socket
import ssl
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any, Self
from urllib.request import getproxies, proxy_bypass

import httpx
import truststore

from connectors.errors import Unavailable, Unreadable
from connectors.http.failures import ERROR_BODY_BYTES
from connectors.http.urls import site
from shoeleather.errors import Aborted

DEADLINE_IN_TIMEOUTS = 4
_MAX_CONNECT_SECONDS = 10
_MAX_ADDRESSES = 4
# Pools are keyed by address, so a kept connection could serve a name that its certificate was never checked for.
_NO_REUSE = httpx.Limits(max_connections=None, max_keepalive_connections=0)
_COMPRESSIONS = {"gzip", "deflate", "br", "zstd"}
_MAY_NEVER_END = re.compile(r"\s*(?:$|text/(?!csv)|audio/|video/|multipart/)|.*(?:html|json)", re.IGNORECASE)
_EXTENSIONS_WITH_LENGTH = 44
_EXTENSIONS_WITHOUT_LENGTH = 5

_MIN_BYTES_A_SECOND = 5000


@dataclass(frozen=True)
class Limits:
    timeout: float
    max_bytes: int
    truncate: bool = False  # keep the start of a larger answer, instead of refusing it
    patience: float | None = None  # the time for a whole answer, unless it is a file that is still arriving
    connect: float = _MAX_CONNECT_SECONDS


class _Deadline:
    """Shuts the exchange's socket when time is up, which also ends a handshake or headers that never finish.

    httpx only limits each silence, so a dripping server never trips it.
    """

    def __init__(self, seconds: float) -> None:
        self.expired = False
        self._lock = threading.Lock()
        self._sockets: list[socket.socket] = []
        self._seconds = seconds
        self._started = monotonic()
        self._extensions = 0
        self._received = 0
        self._ended = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        with self._lock:
            while self._sockets:
                self._sockets.pop().close()

    @property
    def elapsed(self) -> float:
        return monotonic() - self._started

    def allow_extensions(self, count: int) -> None:
        """The time is given again, up to `count` times, while data comes at a reasonable rate."""
        self._extensions = count

    def note_received(self, total_bytes: int) -> None:
        self._received = total_bytes

    def _watch(self) -> None:
        extended = before = 0
        while not self._ended.wait(self._seconds):
            if extended >= self._extensions or self._received - before < _MIN_BYTES_A_SECOND * self._seconds:
                self.expire()
                return
            extended, before = extended + 1, self._received

    def trace(self, event: str, info: dict[str, Any]) -> None:
        """For httpcore's `trace` extension."""
        if event.endswith("connect_tcp.complete"):
            with self._lock:
                # A duplicate, because starting TLS detaches the original.
                self._sockets.append(info["return_value"].get_extra_info("socket").dup())
            if self.expired:
                self.expire()

    def expire(self) -> None:
        with self._lock:
            self.expired = True
            for connection in self._sockets:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


class Transport:
    """Sends requests directly or through the proxy, and can hang up on all that are under way."""

    def __init__(self, transport: httpx.BaseTransport | None, aborted: threading.Event) -> None:
        self._aborted = aborted
        self._under_way: set[_Deadline] = set()
        self._proxies = {} if transport else getproxies()
        self._transports: dict[str | None, httpx.BaseTransport] = {None: transport} if transport else {}
        self._lock = threading.Lock()

    def close(self) -> None:
        with self._lock:
            for transport in self._transports.values():
                transport.close()

    def hang_up(self) -> None:
        with self._lock:
            for deadline in self._under_way:
                deadline.expire()

    def send(self, request: httpx.Request, limits: Limits, addresses: Sequence[str], local: bool) -> httpx.Response:
        """Connects to one of `addresses`, if any are given. A proxy is given the name, and looks it up itself."""
        proxy = None if local else self._proxy_for(request.url)
        transport = self._transport(proxy)
        if proxy or not addresses:
            return self._exchange(transport, request, request.url, limits)
        *others, last = (request.url.copy_with(host=address) for address in addresses[:_MAX_ADDRESSES])
        if limits.patience:
            limits = replace(limits, connect=min(limits.connect, limits.patience / (len(others) + 1)))
        for target in others:
            try:
                return self._exchange(transport, request, target, limits)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return self._exchange(transport, request, last, limits)

    def _exchange(
        self, transport: httpx.BaseTransport, request: httpx.Request, target: httpx.URL, limits: Limits
    ) -> httpx.Response:
        deadline = _Deadline(limits.patience or limits.timeout * DEADLINE_IN_TIMEOUTS)
        with self._lock:
            if self._aborted.is_set():
                raise Aborted
            self._under_way.add(deadline)
        try:
            return _exchange(transport, request, target, limits, deadline)
        except (Unavailable, httpx.RequestError):
            if self._aborted.is_set():
                raise Aborted from None
            raise
        finally:
            with self._lock:
                self._under_way.remove(deadline)

    def _proxy_for(self, url: httpx.URL) -> str | None:
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not proxy or proxy_bypass(site(url)):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    def _transport(self, proxy: str | None) -> httpx.BaseTransport:
        with self._lock:
            if proxy not in self._transports:
                try:
                    self._transports[proxy] = httpx.HTTPTransport(verify=_trusted(), proxy=proxy, limits=_NO_REUSE)
                except (ImportError, ValueError, httpx.InvalidURL):
                    raise Unavailable("The proxy's URL is malformed, or it is SOCKS and needs httpx[socks].") from None
                except OSError:
                    raise Unavailable("The certificates named by SSL_CERT_FILE could not be loaded.") from None
            return self._transports[proxy]


def _trusted() -> ssl.SSLContext:
    """The system's store, which holds an employer's own authority, unless the user has named other certificates."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return httpx.create_ssl_context()
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _exchange(
    transport: httpx.BaseTransport, request: httpx.Request, target: httpx.URL, limits: Limits, deadline: _Deadline
) -> httpx.Response:
    def too_slow() -> Unavailable:
        message = f"{site(request.url)} had not finished answering after {deadline.elapsed:.0f} s."
        return Unavailable(message, maybe_processed=True)

    with deadline:
        extensions = {
            "timeout": httpx.Timeout(limits.timeout, connect=min(limits.timeout, limits.connect)).as_dict(),
            "trace": deadline.trace,
        }
        if target != request.url:
            # The Host header and the certificate are still those of the name.
            extensions["sni_hostname"] = request.url.raw_host.decode("ascii").removesuffix(".")
        outgoing = httpx.Request(
            request.method, target, headers=request.headers, content=request.content, extensions=extensions
        )
        try:
            with closing(transport.handle_request(outgoing)) as response:
                response.request = request
                if limits.patience:
                    deadline.allow_extensions(_extensions(response))
                content = _read(response, limits, deadline)
        except httpx.RequestError:
            if deadline.expired:
                raise too_slow() from None
            raise
        if deadline.expired:  # an answer of no stated length looks complete when its socket is shut
            raise too_slow()
    headers = response.headers.copy()
    for outdated in ("Content-Encoding", "Content-Length", "Transfer-Encoding"):
        headers.pop(outdated, None)
    return httpx.Response(response.status_code, headers=headers, content=content, request=request)


def _extensions(response: httpx.Response) -> int:
    """A large file on a slow line gets more time. A page or a broadcast that states no length does not."""
    if "Content-Length" in response.headers:
        return _EXTENSIONS_WITH_LENGTH
    return 0 if _MAY_NEVER_END.match(response.headers.get("Content-Type", "")) else _EXTENSIONS_WITHOUT_LENGTH


def _read(response: httpx.Response, limits: Limits, deadline: _Deadline) -> bytes:
    if not response.is_success:
        limits = Limits(limits.timeout, ERROR_BODY_BYTES, truncate=True)
    # httpx inflates each chunk whole. One layer of gzip can grow it a thousandfold; other forms have no such bound.
    codings = [name.lower() for name in response.headers.get_list("Content-Encoding", split_commas=True)]
    if [name for name in codings if name in _COMPRESSIONS] not in ([], ["gzip"], ["deflate"]):
        raise httpx.DecodingError("a compression that was not asked for")
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        deadline.note_received(response.num_bytes_downloaded)
        if len(content) > limits.max_bytes:
            if limits.truncate:
                return bytes(content[: limits.max_bytes])
            raise Unreadable(
                f"The answer from {site(response.url)} is larger than the limit of {limits.max_bytes:,} bytes.",
                maybe_processed=True,
            )
    return bytes(content)
