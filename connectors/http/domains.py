"""Whether a URL is on one of some domains, or on a subdomain of one."""

from collections.abc import Iterable
from functools import lru_cache

from connectors.errors import ConnectorError
from connectors.http.urls import parse_url


def is_within(url: str, domains: Iterable[str]) -> bool:
    host = _host(url)
    return bool(host) and any(f".{host}".endswith(f".{_host(f'http://{domain}')}") for domain in domains)


def is_excluded(url: str, domains: Iterable[str]) -> bool:
    return is_within(url, domains)


@lru_cache(maxsize=4096)
def _host(url: str) -> str:
    """As a fetch would understand it, so that no other spelling of a name slips past."""
    try:
        parsed = parse_url(url)
    except ConnectorError:
        return ""
    return parsed.raw_host.decode("ascii").lower().rstrip(".")
