"""Keenable's public search API, which needs no key."""

from itertools import chain, zip_longest

from connectors.lookup import Lead, Rate, Service, Shape, per_hour
from connectors.search._web import WebOptions, leads, provider

_MAX_RESULTS = 50


class _Result(Shape):
    url: str
    title: str | None = None


class _Response(Shape):
    results: list[_Result]


def search(service: Service, query: str, options: WebOptions) -> list[Lead]:
    def results(site: str) -> list[_Result]:
        body = {
            "query": query,
            "max_results": min(service.limit, _MAX_RESULTS),
            "published_after": options.since and options.since.isoformat(),
            "site": site,
            "exclude_domains": options.excluded,
        }
        given = {name: value for name, value in body.items() if value}
        return service.call("POST", json=given, headers={"X-Keenable-Title": "Shoeleather"}).json(_Response).results

    in_turns = chain.from_iterable(zip_longest(*map(results, options.sites or [""])))  # it takes one site at a time
    return leads(service, options, [(hit.url, hit.title) for hit in in_turns if hit], "exact")


SPEC = provider(
    name="keenable",
    publisher="Keenable",
    endpoint="https://api.keenable.ai/v1/search/public",
    description="Web search with no key, 1,000 searches an hour",
    tested="documented",
    search=search,
    rates=[Rate(10, 1), per_hour(1000)],
    opt_in="Keenable sees the names that you search for. Its terms: https://keenable.ai/terms",
)
