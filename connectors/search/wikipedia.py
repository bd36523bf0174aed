"""Wikipedia's full-text search, through the MediaWiki Action API."""

from urllib.parse import quote, urljoin

from connectors.errors import ChangedShape
from connectors.http import without_credentials
from connectors.lookup import Lead, Service, Shape, mediawiki
from connectors.search._web import WebOptions, leads, provider

_MAX_LIMIT = 500


class _Page(Shape):
    title: str


class _Query(Shape):
    search: list[_Page]
    searchinfo: mediawiki.Totals | None = None


class _Response(Shape):
    query: _Query


def search(service: Service, query: str, options: WebOptions) -> list[Lead]:
    params = {"action": "query", "list": "search", "srsearch": query, "srlimit": min(service.limit, _MAX_LIMIT)}
    found = mediawiki.ask(service, params, _Response, path="").query
    if not found.search and (not found.searchinfo or found.searchinfo.totalhits):
        raise ChangedShape("Wikipedia's answer held neither results nor a count of none.")
    wiki = urljoin(without_credentials(service.access.endpoint()), "/wiki/")
    hits = [(wiki + quote(page.title.replace(" ", "_"), safe="/:(),!*;@$"), page.title) for page in found.search]
    return leads(service, options, hits, "none")


SPEC = provider(
    name="wikipedia",
    publisher="Wikipedia",
    endpoint="https://en.wikipedia.org/w/api.php",
    description="Articles of the English Wikipedia",
    tested="recorded",
    search=search,
    rates=mediawiki.RATES,
    identified_rates=mediawiki.IDENTIFIED_RATES,
    rate_group=mediawiki.RATE_GROUP,
)
