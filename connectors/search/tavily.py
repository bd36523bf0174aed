"""Tavily's search API."""

from connectors.lookup import Key, Lead, Service, Shape, per_minute
from connectors.search._web import WebOptions, leads, provider

_MAX_RESULTS = 20
_MAX_EXCLUDED = 100


class _Result(Shape):
    url: str
    title: str | None = None


class _Response(Shape):
    query: str
    results: list[_Result]


def search(service: Service, query: str, options: WebOptions) -> list[Lead]:
    body = {
        "query": query,
        "max_results": min(service.limit, _MAX_RESULTS),
        "search_depth": "basic",  # one credit
        "start_date": options.since and options.since.isoformat(),
        "include_domains": options.sites,
        "exclude_domains": options.excluded[:_MAX_EXCLUDED],
    }
    found = service.call("POST", json={name: value for name, value in body.items() if value}).json(_Response)
    return leads(service, options, [(hit.url, hit.title) for hit in found.results], "exact")


SPEC = provider(
    name="tavily",
    publisher="Tavily",
    endpoint="https://api.tavily.com/search",
    description="Web search made for research programs",
    tested="recorded",
    search=search,
    rates=[per_minute(100)],  # on a development key
    timeout=60,  # as its own client waits
    keys=[Key("TAVILY_API_KEY", "https://app.tavily.com", header="Authorization", prefix="Bearer ")],
    price_usd=0.008,
    is_out_of_quota=lambda error: error.status in (432, 433),
)
