"""How we behave towards a site: we say who is asking, obey its robots.txt, and space out our requests."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from time import monotonic
from urllib.parse import quote

import httpx
from protego import Protego

from connectors.errors import Blocked, ConnectorError, NeedsKey, Unavailable
from connectors.http.urls import site
from shoeleather.errors import Aborted

PRODUCT_TOKEN = "Shoeleather"
SET_CONTACT = 'Set RESEARCH_CONTACT to your name and e-mail address, or run "research setup".'

_VERSION = version("shoeleather")
_ADDRESS = re.compile(r"[\w.+'%-]{1,64}@[\w-]+(?:\.[\w-]+)+")
# The words with which Wikimedia and the SEC refuse a program that does not say whose it is.
_WANTS_CONTACT = re.compile(r"robot policy|user-agent policy|undeclared automated tool", re.IGNORECASE)

MAX_ROBOTS_BYTES = 512_000
_CACHE_SECONDS = 24 * 60 * 60

sleep = threading.Event.wait  # one that an abort cuts short


def user_agent(contact: str, host: str) -> str:
    """Tells the site who is asking. We never pass for a browser."""
    if f".{host}".rstrip(".").endswith(".sec.gov") and (plain := plain_contact(contact)):
        return plain
    about = quote(contact, safe=" @:/+,;=?&%<>") or "unattended research tool"
    return f"{PRODUCT_TOKEN}/{_VERSION} ({about}) httpx/{httpx.__version__}"


def plain_contact(contact: str) -> str:
    """The SEC's form, "Name address@example.org", as it refuses brackets and URLs. Empty with no e-mail address."""
    if not (address := _ADDRESS.search(contact)):
        return ""
    name = " ".join(re.findall(r"\w[\w.'-]*", re.sub(r"\S+://\S+|mailto:", "", contact.replace(address[0], " "))))
    return quote(f"{name or PRODUCT_TOKEN} {address[0]}", safe=" @+'%")


def wants_contact(error: ConnectorError) -> bool:
    return error.status == 403 and bool(_WANTS_CONTACT.search(error.body))


def missing_contact(who: str) -> NeedsKey:
    return NeedsKey(f"{who} refuses a program that gives no contact. {SET_CONTACT}", status=403)


@dataclass
class _Origin:
    lock: threading.Lock = field(default_factory=threading.Lock)
    rules: Protego | None = None
    expires: float = 0.0
    failure: ConnectorError | None = None


class Robots:
    """Knows what each site's robots.txt lets us read, by RFC 9309."""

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


class Pacer:
    """Spaces out the requests to each host, across threads."""

    def __init__(self, aborted: threading.Event) -> None:
        self._aborted = aborted
        self._lock = threading.Lock()
        self._free_at: dict[str, float] = {}

    def take_turn(self, host: str, interval: float) -> None:
        """Waits until the host is free, then keeps it from others for `interval` seconds."""
        while not self._aborted.is_set():
            with self._lock:
                now = monotonic()
                wait = self._free_at.get(host, now) - now
                if wait <= 0:
                    self._free_at[host] = now + interval
                    return
            sleep(self._aborted, wait)
        raise Aborted

    def hold(self, host: str, seconds: float) -> None:
        """A host that asks one thread to wait is asking them all."""
        with self._lock:
            until = monotonic() + seconds
            self._free_at[host] = max(until, self._free_at.get(host, until))
