"""A SearXNG instance's JSON API."""

import re

from connectors.errors import Blocked, ChangedShape
from connectors.lookup import Lead, Service, Shape
from connectors.search._web import WebOptions, leads, provider

# At the start of a word, these choose an engine, a language or a time limit, or redirect to another site.
_OPERATORS = re.compile(r"(?<!\S)[!:<]+")


class _Result(Shape):
    url: str | None = None
    title: str | None = None


class _Response(Shape):
    results: list[_Result]
    unresponsive_engines: list[tuple[str, str]] | None = None


def search(service: Service, query: str, options: WebOptions) -> list[Lead]:
    path = "" if service.access.endpoint().partition("?")[0].rstrip("/").endswith("/search") else "/search"
    params = {"q": _OPERATORS.sub("", options.with_sites(query)), "format": "json", "time_range": options.period}
    try:
        found = service.get(path, params).json(_Response)
    except Blocked as error:
        if error.status != 403:
            raise
        raise Blocked(f"{error} To switch on SearXNG's JSON, add json under search.formats in settings.yml.") from error
    if not found.results and found.unresponsive_engines is None:
        raise ChangedShape("SearXNG gave no results, and did not say whether its engines had answered.")
    if failed := ", ".join(f"{engine} ({reason})" for engine, reason in found.unresponsive_engines or []):
        shortfall = f"These SearXNG engines did not answer: {failed}."
        if not found.results:
            raise Blocked(shortfall)
        service.shortfalls.append(shortfall)
    return leads(service, options, [(hit.url, hit.title) for hit in found.results], "periods")


SPEC = provider(
    name="searxng",
    publisher="SearXNG",
    description="Many search engines at once, through your own instance",
    tested="recorded",
    search=search,
)
