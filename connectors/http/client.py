"""Fetches untrusted pages and calls trusted services, with redirects, rates and retries."""

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Self

import httpx

from connectors.errors import ConnectorError, Unavailable
from connectors.http import failures
from connectors.http.guard import AddressGuard, Resolver, system_resolver
from connectors.http.politeness import (
    MAX_ROBOTS_BYTES,
    Pacer,
    Robots,
    missing_contact,
    plain_contact,
    user_agent,
    wants_contact,
)
from connectors.http.transport import DEADLINE_IN_TIMEOUTS, Limits, Transport
from connectors.http.urls import parse_url, site, without_credentials

Params = Mapping[str, str | int | float | Sequence[str]]
OnRequest = Callable[[str, str, bytes], None]
"""Is told the method, URL and body of each request before it is sent."""

RETRIES = 2
MAX_REDIRECTS = 10
PAGE_PATIENCE_SECONDS = 20

# A list of what to keep, because a secret can come under any name.
_KEPT_HEADERS = {
    *("age", "cache-control", "content-digest", "content-disposition", "content-language", "content-length"),
    *("content-type", "date", "digest", "etag", "expires", "last-modified", "memento-datetime", "repr-digest"),
    *("server", "vary", "via", "cf-cache-status", "x-cache", "x-powered-by", "x-robots-tag", "x-served-by"),
}
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_KEEP_METHOD = (307, 308)
_FIRST_BACKOFF_SECONDS = 0.5
_ACCEPTED = {"Accept": "*/*", "Accept-Encoding": "gzip, deflate"}


@dataclass(frozen=True)
class Page:
    """A fetched page, in a form that is safe to store."""

    url: str
    content: bytes
    content_type: str | None
    headers: Mapping[str, str]
    """A plain dict with lower-case names, and no cookies or other secrets."""
    not_modified: bool = False
    """The server confirmed that an earlier copy is current, and this is that copy."""


@dataclass(frozen=True)
class Hop:
    """A request to an untrusted URL."""

    url: httpx.URL
    method: str = "GET"
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes | None = None

    def after(self, redirect: httpx.Response) -> "Hop":
        url = parse_url(redirect.headers["Location"], self.url)
        hop = replace(self, url=url)
        if self.method == "POST" and redirect.status_code not in _KEEP_METHOD:
            hop = replace(hop, method="GET", body=None)
        if (url.scheme, url.netloc) != (self.url.scheme, self.url.netloc):  # a token is for the host it was sent to
            hop = replace(hop, headers={k: v for k, v in hop.headers.items() if k in ("accept", "content-type")})
        return hop


@dataclass(frozen=True)
class _Policy:
    limits: Limits
    interval: float
    guarded: bool
    retries: int = RETRIES
    repeatable: bool = True
    obey_robots: bool = False
    paced: bool = True
    before_each: Callable[[], None] | None = None


class HttpClient:
    """Safe to share between threads. Every failure is a `ConnectorError`.

    `resolver` maps a host name to its addresses. A `transport` sees the checked address in a fetched URL, and the name
    in its Host header.
    """

    def __init__(
        self,
        *,
        allow_hosts: Collection[str] = (),
        contact: str = "",
        timeout: float = 30,
        max_bytes: int = 50_000_000,
        seconds_between_requests: float = 1.0,
        transport: httpx.BaseTransport | None = None,
        resolver: Resolver | None = None,
        on_request: OnRequest | None = None,
    ) -> None:
        self.on_request = on_request or (lambda method, url, body: None)
        self.contact = contact.strip()
        self.max_bytes = max_bytes
        self._timeout = timeout
        patience = min(PAGE_PATIENCE_SECONDS, timeout * DEADLINE_IN_TIMEOUTS)
        limits = Limits(min(timeout, patience), max_bytes, patience=patience)
        self._for_pages = _Policy(limits, seconds_between_requests, guarded=True, obey_robots=True)
        self._guard = AddressGuard(allow_hosts, resolver or system_resolver)
        self._robots = Robots(self._download_robots)
        self.aborted = threading.Event()
        self._pacer = Pacer(self.aborted)
        self._transport = Transport(transport, self.aborted)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.close()

    def abort(self) -> None:
        """Every request, under way or yet to come, raises `Aborted`."""
        self.aborted.set()
        self._transport.hang_up()

    def is_public(self, url: str) -> bool:
        """Whether the host is on the internet. One that is private, even if allowed, or has no address, is not."""
        try:
            return self._guard.is_on_internet(parse_url(url))
        except ConnectorError:
            return False

    def is_allowed(self, url: str) -> bool:
        """Whether the user named the host as their own, so that no rate applies to it."""
        return self._guard.allows(parse_url(url))

    def fetch(self, url: str, earlier: Page | None = None) -> Page:
        """Reads a source at an untrusted URL. The address guard and robots.txt apply to every hop.

        With `earlier`, the server may answer that it has not changed.
        """
        return page_of(self._follow(Hop(parse_url(url)), self._for_pages, earlier=earlier), earlier)

    def relay(self, hop: Hop, asker: str, *, obey_robots: bool) -> httpx.Response:
        """Makes a request for the page at `asker`: guarded like a fetch, but at once and only once."""
        policy = replace(self._for_pages, retries=0, paced=False, obey_robots=obey_robots)
        return self._follow(hop, policy, asker=parse_url(asker))

    def call(
        self,
        method: str,
        url: str,
        *,
        params: Params | None = None,
        data: Mapping[str, str] | None = None,
        json: Any = None,
        content: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: float | None = None,
        connect: float | None = None,
        retries: int = RETRIES,
        seconds_between_requests: float = 0.0,
        repeatable: bool = True,
        before_each: Callable[[], None] | None = None,
    ) -> httpx.Response:
        """Calls an endpoint that the user configured or that we ship, and returns its 2xx answer.

        Unless `repeatable`, a request that the service may have processed is not sent again. `before_each` is called
        before every request that is sent, so also for a retry or a redirect.
        """
        limits = Limits(self._timeout if timeout is None else timeout, self.max_bytes)
        limits = replace(limits, connect=connect or limits.connect)
        policy = _Policy(limits, seconds_between_requests, False, retries, repeatable, before_each=before_each)
        target = parse_url(url)
        for _ in range(MAX_REDIRECTS + 1):
            request = self._request(method, target, params, headers, data=data, json=json, content=content)
            response = self._send(request, policy)
            if response.is_success:
                return response
            target, params = _same_service(response), None
        raise _too_many_redirects(response)

    def download(self, url: str, *, max_bytes: int, timeout: float | None = None) -> httpx.Response:
        """A large file at an endpoint that we trust. It may redirect to another host, which is guarded."""
        timeout = timeout or self._timeout
        limits = Limits(timeout, max_bytes, patience=timeout * DEADLINE_IN_TIMEOUTS)
        policy, hop = _Policy(limits, 0.0, guarded=False), Hop(parse_url(url))
        response = self._send(self._request("GET", hop.url), policy)
        return response if response.is_success else self._follow(hop.after(response), replace(policy, guarded=True))

    def _download_robots(self, url: httpx.URL) -> httpx.Response:
        limits = replace(self._for_pages.limits, max_bytes=MAX_ROBOTS_BYTES, truncate=True)
        return self._follow(Hop(url), replace(self._for_pages, limits=limits, obey_robots=False))

    def _follow(
        self, hop: Hop, policy: _Policy, *, earlier: Page | None = None, asker: httpx.URL | None = None
    ) -> httpx.Response:
        for _ in range(MAX_REDIRECTS + 1):
            if asker:
                self._guard.refuse_stranger(asker, hop.url)
            if policy.obey_robots:
                self._robots.check(hop.url)
            headers = hop.headers | _conditions(earlier, hop.url)
            response = self._send(self._request(hop.method, hop.url, None, headers, content=hop.body), policy)
            if not response.has_redirect_location:
                failures.refuse_announced_challenge(response)
                return response
            hop = hop.after(response)
        raise _too_many_redirects(response)

    def _request(
        self,
        method: str,
        url: httpx.URL,
        params: Params | None = None,
        headers: Mapping[str, str] | None = None,
        **body: Any,
    ) -> httpx.Request:
        try:
            all_headers = httpx.Headers({"User-Agent": user_agent(self.contact, url.host), **_ACCEPTED})
            all_headers.update(headers)
            request = httpx.Request(
                method, url.copy_merge_params(params) if params else url, headers=all_headers, **body
            )
        except (httpx.InvalidURL, ValueError):
            raise Unavailable(
                f"The request to {site(url)} is too long or holds something that cannot be sent."
            ) from None
        if url.userinfo and "Authorization" not in request.headers:
            return next(httpx.BasicAuth(url.username, url.password).auth_flow(request))
        return request

    def _send(self, request: httpx.Request, policy: _Policy) -> httpx.Response:
        """A success or a redirect, after any retries."""
        url = request.url
        addresses = self._guard.addresses(url) if policy.guarded else []
        interval = 0.0 if self._guard.allows(url) else policy.interval
        error: ConnectorError
        for attempt in count():
            if policy.paced:
                self._pacer.take_turn(site(url), interval)
            if policy.before_each:
                policy.before_each()
            self.on_request(request.method, str(url), request.content)
            try:
                response = self._transport.send(request, policy.limits, addresses, local=self._guard.is_local(url))
            except httpx.RequestError as cause:
                error, asked_wait, transient = failures.transport_error(cause, url), 0.0, failures.may_pass(cause)
                if policy.limits.patience and isinstance(cause, httpx.TimeoutException):
                    break
            else:
                if response.is_success or response.has_redirect_location or _is_confirmation(response):
                    return response
                error, asked_wait = failures.status_error(response), failures.retry_after(response)
                transient = failures.is_transient(response) and asked_wait <= failures.MAX_RETRY_AFTER
            if not transient or attempt >= policy.retries or (error.maybe_processed and not policy.repeatable):
                break
            self._pacer.hold(site(url), max(asked_wait, _FIRST_BACKOFF_SECONDS * 2**attempt))
        if wants_contact(error) and not plain_contact(self.contact):
            raise missing_contact(site(url))
        raise error


def page_of(response: httpx.Response, earlier: Page | None) -> Page:
    headers = {name: value for name, value in response.headers.items() if name in _KEPT_HEADERS}
    if earlier and response.status_code == httpx.codes.NOT_MODIFIED:
        # These would describe the empty answer, not the content.
        fresh = {name: value for name, value in headers.items() if not name.startswith("content-")}
        return replace(earlier, headers={**earlier.headers, **fresh}, not_modified=True)
    return Page(without_credentials(str(response.url)), response.content, headers.get("content-type"), headers)


def _conditions(earlier: Page | None, url: httpx.URL) -> dict[str, str]:
    """Asks for the page only if it has changed. A validator means nothing at another URL, and could track us there."""
    if earlier is None or earlier.url != without_credentials(str(url)):
        return {}
    known = {name.lower(): value for name, value in earlier.headers.items() if value.isascii() and value.isprintable()}
    return {condition: known[name] for name, condition in _CONDITIONS.items() if known.get(name)}


def _is_confirmation(response: httpx.Response) -> bool:
    asked = any(condition in response.request.headers for condition in _CONDITIONS.values())
    return asked and response.status_code == httpx.codes.NOT_MODIFIED


def _same_service(redirect: httpx.Response) -> httpx.URL:
    """Where a call may follow a redirect: its headers and body go to no other host, and never from https to http."""
    old = redirect.url
    new = parse_url(redirect.headers["Location"], old)
    is_upgrade = (new.scheme, new.host, new.port) == ("https", old.host, None)
    keeps_method = redirect.request.method in ("GET", "HEAD") or redirect.status_code in _KEEP_METHOD
    if keeps_method and (is_upgrade or (new.scheme, new.netloc) == (old.scheme, old.netloc)):
        return new if new.userinfo else new.copy_with(userinfo=old.userinfo)
    raise Unavailable(
        f"{site(old)} redirects to an address at {new.scheme}://{site(new)}, which was not followed. "
        "If the service has moved, configure its new URL.",
        status=redirect.status_code,
        maybe_processed=redirect.status_code == 303,
    )


def _too_many_redirects(last: httpx.Response) -> Unavailable:
    return Unavailable(f"{site(last.url)} redirected more than {MAX_REDIRECTS} times.", status=last.status_code)
