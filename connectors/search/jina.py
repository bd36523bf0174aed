"""Jina's search API."""

import re

from connectors.errors import ChangedShape, Unavailable
from connectors.lookup import Key, Lead, Service, Shape, per_minute
from connectors.search._web import WebOptions, leads, provider

_RESULTS = 10  # it charges for each block of ten
_NO_RESULTS = re.compile(r'"message"\s*:\s*"No search results available')


class _Result(Shape):
    url: str
    title: str | None = None


class _Response(Shape):
    data: list[_Result]


def search(service: Service, query: str, options: WebOptions) -> list[Lead]:
    # Without no-content it would fetch every hit in full, and charge for the text.
    headers = {"Accept": "application/json", "X-Respond-With": "no-content"}
    body = {"q": options.with_sites(query), "num": _RESULTS}
    answer = service.call("POST", json=body, headers=headers, also_accept=[422])
    if answer.status == 422:
        if not _NO_RESULTS.search(answer.text):  # other failures share its status and code
            raise Unavailable("Jina could not do the search.")
        return leads(service, options, [], "none")
    if not (results := answer.json(_Response).data):
        raise ChangedShape("Jina's answer held no results, and did not say that there were none.")
    return leads(service, options, [(hit.url, hit.title) for hit in results], "none")


SPEC = provider(
    name="jina",
    publisher="Jina",
    endpoint="https://s.jina.ai/",
    description="Web search by Jina AI",
    tested="documented",
    search=search,
    rates=[per_minute(40)],
    keys=[Key("JINA_API_KEY", "https://jina.ai/api-dashboard", header="Authorization", prefix="Bearer ")],
    price_usd=0.0005,  # 10,000 tokens
)
