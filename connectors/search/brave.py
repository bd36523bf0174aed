"""The Brave Search API."""

import re
from typing import Literal

from connectors.errors import ChangedShape, ConnectorError, Unavailable
from connectors.lookup import Key, Lead, Service, Shape, every, plain
from connectors.search._web import WebOptions, leads, provider

_MAX_CHARACTERS, _MAX_WORDS, _MAX_COUNT = 400, 50, 20


class _Result(Shape):
    url: str
    title: str = ""


class _Block(Shape):
    results: list[_Result]


class _Echo(Shape):
    more_results_available: bool | None = None


class _Response(Shape):
    type: Literal["search"]
    query: _Echo | None = None
    web: _Block | None = None
    news: _Block | None = None


def search(service: Service, query: str, options: WebOptions) -> list[Lead]:
    text = options.with_sites(query)
    if len(text) > _MAX_CHARACTERS or len(text.split()) > _MAX_WORDS:
        raise Unavailable(f"Brave takes no query longer than {_MAX_CHARACTERS} characters or {_MAX_WORDS} words.")
    params = {
        "q": text,
        "count": min(service.limit, _MAX_COUNT),
        "freshness": options.since and f"{options.since}to{options.last_day}",
        "spellcheck": "false",  # or it searches for a commoner name in place of the subject's
    }
    found = service.get("", params, headers={"Accept": "application/json"}).json(_Response)
    results = [result for block in (found.web, found.news) if block for result in block.results]
    if not (results or found.web or (found.query and found.query.more_results_available is False)):
        raise ChangedShape("Brave's answer held no results, and did not say that there were none.")
    return leads(service, options, [(hit.url, plain(hit.title)) for hit in results], "exact")


def _is_out_of_quota(error: ConnectorError) -> bool:
    """A 429 is also how it says "too fast"; its counters tell the two apart."""
    counts = {name: int(count) for name, count in re.findall(r'"quota_(limit|current)":\s*(\d+)', error.body)}
    return error.status == 402 or (error.status == 429 and 0 < counts.get("limit", 0) <= counts.get("current", 0))


SPEC = provider(
    name="brave",
    publisher="Brave",
    endpoint="https://api.search.brave.com/res/v1/web/search",
    description="Brave's own index of the web",
    tested="recorded",
    search=search,
    rates=[every(1.1)],  # its smallest plan allows one a second
    keys=[Key("BRAVE_API_KEY", "https://api.search.brave.com", header="X-Subscription-Token")],
    price_usd=0.005,
    refuses_key=lambda error: error.status in (401, 403) or "SUBSCRIPTION_TOKEN_INVALID" in error.body,
    is_out_of_quota=_is_out_of_quota,
)
