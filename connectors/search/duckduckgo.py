"""DuckDuckGo's page for browsers without JavaScript. It has no API for web results."""

import re
from urllib.parse import parse_qs, urljoin, urlsplit

from connectors.errors import Blocked, ChangedShape, Unavailable
from connectors.lookup import Lead, Service, every
from connectors.search._web import WebOptions, leads, provider

_MAX_QUERY = 499
_BANG = re.compile(r"(?<!\S)!+")  # would redirect to another site's search
_CHALLENGE = "//*[@id='challenge-form' or contains(@class, 'anomaly-modal')]"


def search(service: Service, query: str, options: WebOptions) -> list[Lead]:
    if len(text := options.with_sites(query)) > _MAX_QUERY:
        raise Unavailable(f"DuckDuckGo takes no query longer than {_MAX_QUERY} characters.")
    form = {"q": _BANG.sub("", text), "b": "", "kl": "wt-wt"} | ({"df": options.period[0]} if options.period else {})
    answer = service.call("POST", data=form)
    page = answer.html("/html")
    if answer.status == 202 or page.xpath(_CHALLENGE):
        raise Blocked("DuckDuckGo answered with a challenge for robots, as it commonly does to programs.")
    results = [
        result for result in page.find_class("result") if not {"result--ad", "result--no-result"} & set(result.classes)
    ]
    links = [link for result in results for link in result.find_class("result__a")[:1]]
    hits = [(url, " ".join(link.text_content().split())) for link in links if (url := _target(link.get("href", "")))]
    if not hits and (results or not (page.find_class("result--no-result") or page.find_class("no-results"))):
        raise ChangedShape("DuckDuckGo's page held neither results nor its mark for no results.")
    return leads(service, options, hits, "periods")


def _target(href: str) -> str | None:
    """Unwraps a redirect link. What still leads to DuckDuckGo's click counter is an advertisement."""
    try:
        link = urlsplit(urljoin("https://duckduckgo.com/", href))
        if link.hostname == "duckduckgo.com" and (wrapped := parse_qs(link.query).get("uddg")):
            link = urlsplit(wrapped[0])
    except ValueError:
        return None
    return None if link.hostname == "duckduckgo.com" and link.path in ("/", "/l/", "/y.js") else link.geturl()


SPEC = provider(
    name="duckduckgo",
    publisher="DuckDuckGo",
    endpoint="https://html.duckduckgo.com/html/",
    description="Web search with no key, which commonly refuses programs",
    tested="documented",
    search=search,
    rates=[every(3)],  # it publishes no limit
)
