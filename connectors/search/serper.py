"""Google's results, through Serper."""

from pydantic import Field

from connectors.errors import Unavailable
from connectors.lookup import Key, Lead, Service, Shape, every
from connectors.search._web import WebOptions, leads, provider


class _Result(Shape):
    link: str
    title: str = ""


class _Response(Shape):
    echo: dict[str, object] = Field(alias="searchParameters")
    organic: list[_Result]


def search(service: Service, query: str, options: WebOptions) -> list[Lead]:
    # It gives ten results for one credit. With autocorrect, it searches for a commoner name in place of the subject's.
    body = {"q": options.with_sites(query), "autocorrect": False}
    try:
        answer = service.call("POST", json=body | ({"tbs": options.google_range} if options.since else {}))
    except Unavailable as error:
        if "not allowed for free accounts" in error.body:
            raise Unavailable("Serper does not allow a query of this form on a free account.", status=400) from None
        raise
    return leads(service, options, [(hit.link, hit.title) for hit in answer.json(_Response).organic], "exact")


SPEC = provider(
    name="serper",
    publisher="Serper",
    endpoint="https://google.serper.dev/search",
    description="Google's results",
    tested="documented",
    search=search,
    rates=[every(0.25)],  # it publishes no limit
    keys=[Key("SERPER_API_KEY", "https://serper.dev", header="X-API-KEY")],
    price_usd=0.001,
    refuses_key=lambda error: error.status in (401, 403),
    is_out_of_quota=lambda error: "not enough credits" in error.body.lower(),  # comes with status 400
)
