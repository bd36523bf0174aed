"""Parses URLs that may be malformed or hostile, names them without their secrets, and matches them to domains."""

import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urljoin

import httpx

from connectors.errors import Blocked, ConnectorError, Unavailable

_CREDENTIALS = re.compile(r"^(\s*(?:[a-z][a-z0-9+.-]*:)?//)?[^/?#]*@", re.IGNORECASE)
_NUMERIC_HOST = re.compile(r"^(https?://(?:[^/?#]*@)?)([0-9][0-9a-fx.]*)(?=[:/?#]|$)", re.IGNORECASE)


def parse_url(text: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        text = urljoin(str(base), text.strip()) if base else text.strip()
        url = httpx.URL(_NUMERIC_HOST.sub(_dotted_decimal, text)).copy_with(fragment=None)
        host = url.host  # decodes punycode, which may be invalid
        url.raw_host.decode("ascii").encode("idna")  # as sockets will: fails on an empty or overlong label
    except (httpx.InvalidURL, ValueError):
        # The library's message quotes the URL.
        raise Unavailable("The URL is malformed.") from None
    if url.scheme not in ("http", "https"):
        raise Blocked("Only URLs that begin with http:// or https:// are read.")
    if not host or not 0 < port_of(url) < 65536:
        raise Unavailable("The URL is malformed: it needs a host, and a port from 1 to 65535.")
    return url


def without_credentials(url: str) -> str:
    """The URL without its `user:password@`. The query stays, since it is part of a source's address."""
    return _CREDENTIALS.sub(r"\1", url)


def port_of(url: httpx.URL) -> int:
    if url.port is not None:
        return url.port
    return 443 if url.scheme == "https" else 80


def site(url: httpx.URL) -> str:
    """Host and port: all that a message says of a URL, because keys turn up in paths as well as in queries."""
    return url.netloc.decode("ascii")


def is_within(url: str, domains: Iterable[str]) -> bool:
    """Says whether the URL is on one of the domains, or on a subdomain of one."""
    host = _host(url)
    return bool(host) and any(f".{host}".endswith(f".{_host(f'http://{domain}')}") for domain in domains)


def is_excluded(url: str, domains: Iterable[str]) -> bool:
    return is_within(url, domains)


def _dotted_decimal(match: re.Match[str]) -> str:
    """2130706433, 0x7f.1 and 0177.0.0.1 are all 127.0.0.1 to a socket."""
    with suppress(OSError):
        return match[1] + socket.inet_ntoa(socket.inet_aton(match[2].removesuffix(".")))
    return match[0]


@lru_cache(maxsize=4096)
def _host(url: str) -> str:
    """As a fetch would understand it, so that no other spelling of a name slips past."""
    try:
        parsed = parse_url(url)
    except ConnectorError:
        return ""
    return parsed.raw_host.decode("ascii").lower().rstrip(".")
