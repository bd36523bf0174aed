"""What each site's robots.txt lets us read, by RFC 9309."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

import httpx
from protego import Protego

from connectors.errors import Blocked, ConnectorError, Unavailable
from connectors.http.identity import PRODUCT_TOKEN
from connectors.http.urls import site

MAX_ROBOTS_BYTES = 512_000
_CACHE_SECONDS = 24 * 60 * 60


@dataclass
class _Origin:
    lock: threading.Lock = field(default_factory=threading.Lock)
    rules: Protego | None = None
    expires: float = 0.0
    failure: ConnectorError | None = None


class Robots:
    def __init__(self, download: Callable[[httpx.URL], httpx.Response]) -> None:
        self._download = download
        self._lock = threading.Lock()
        self._origins: dict[httpx.URL, _Origin] = {}

    def check(self, url: httpx.URL) -> None:
        address = httpx.URL(f"{url.scheme}://{site(url)}/robots.txt")
        if not self._rules(address).can_fetch(str(url), PRODUCT_TOKEN):
            raise Blocked(f"The robots.txt of {site(url)} does not allow this page to be read.")

    def _rules(self, address: httpx.URL) -> Protego:
        with self._lock:
            origin = self._origins.setdefault(address, _Origin())
        earlier_failure = origin.failure
        with origin.lock:
            # Threads that queued behind a failed download share its failure. Later ones try afresh.
            if origin.failure and origin.failure is not earlier_failure:
                raise type(origin.failure)(str(origin.failure))
            if origin.rules is None or monotonic() > origin.expires:
                try:
                    origin.rules, origin.expires = Protego.parse(self._text(address)), monotonic() + _CACHE_SECONDS
                except ConnectorError as error:
                    origin.failure = error
                    raise
            return origin.rules

    def _text(self, address: httpx.URL) -> str:
        try:
            return self._download(address).content.decode("utf-8-sig", errors="replace")
        except ConnectorError as error:
            if error.status is None and isinstance(error, Blocked):
                raise  # our own address guard
            if error.status is not None and error.status < 500 and error.status != 429:
                return ""  # the site has no rules
            # No status is passed on: it would be taken for the page's own.
            kind = Blocked if error.status == 429 else Unavailable
            raise kind(f"{error} Its robots.txt could not be checked, so the page was not read.") from None
