"""Google's results, through SerpAPI. The key travels in the URL."""

from connectors.errors import ChangedShape, Unavailable
from connectors.lookup import Key, Lead, Service, Shape, every
from connectors.search._web import WebOptions, leads, provider

_EMPTY = ("fully empty", "empty showing fixed spelling results")


class _Result(Shape):
    link: str
    title: str = ""


class _Metadata(Shape):
    status: str


class _Information(Shape):
    organic_results_state: str = ""


class _Response(Shape):
    search_metadata: _Metadata
    search_information: _Information | None = None
    organic_results: list[_Result] = []


def search(service: Service, query: str, options: WebOptions) -> list[Lead]:
    # Without nfpr, Google searches for a commoner name in place of the subject's.
    params = {"engine": "google", "q": options.with_sites(query), "nfpr": 1, "tbs": options.google_range}
    found = service.get("", params).json(_Response)
    # Its `error` field does not tell: a search with no results has one too.
    if found.search_metadata.status != "Success":
        raise Unavailable("SerpAPI could not finish the search.")
    state = found.search_information.organic_results_state.lower() if found.search_information else ""
    if not found.organic_results and state not in _EMPTY:
        raise ChangedShape("SerpAPI's answer held no results, and did not say that there were none.")
    return leads(service, options, [(hit.link, hit.title) for hit in found.organic_results], "exact")


SPEC = provider(
    name="serpapi",
    publisher="SerpAPI",
    endpoint="https://serpapi.com/search.json",
    description="Google's results",
    tested="recorded",
    search=search,
    rates=[every(0.25)],  # its limit is by the hour, and depends on the plan
    timeout=100,  # it tries for up to 90 seconds, and a paid search is not sent twice
    keys=[Key("SERPAPI_API_KEY", "https://serpapi.com/manage-api-key", parameter="api_key")],
    price_usd=0.025,
    refuses_key=lambda error: error.status in (401, 403),
    is_out_of_quota=lambda error: error.status == 429 and "run out of searches" in error.body,
)
