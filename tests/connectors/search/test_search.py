import json
from datetime import date
from urllib.parse import parse_qs

import pytest

from connectors.http import HttpClient
from connectors.lookup import Lead
from connectors.search import PROVIDERS
from tests.loopback import Reply

RESULT = {"url": "https://a.test/", "title": "A", "content": "About A"}
CAPTCHA = [["google", "CAPTCHA"]]
NO_PAGES = {"query": {"searchinfo": {"totalhits": 0}, "search": []}}


def exa(text, is_streamed=True, **more):
    message = {"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": text}], **more}}
    event = f"event: message\r\ndata: {json.dumps(message, ensure_ascii=False)}\r\n\r\n"
    return Reply(event, headers={"Content-Type": "text/event-stream"}) if is_streamed else Reply(message)


def exa_hit(url, text):
    return f"Title: About Acme\nURL: {url}\nPublished: N/A\nAuthor: N/A\nHighlights:\n{text}"


def duck_result(href, kind="web-result"):
    return f"""<div class="result results_links {kind}"><h2><a class="result__a" href="{href}">Café <b>Acme</b></a></h2>
        <a class="result__snippet">Paid\n <b>£5</b></a></div>"""


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (Reply(status=429), "blocked"),
        (Reply(status=500), "unavailable"),
        (Reply(status=303, headers={"Location": "/"}), "unavailable"),
        (Reply(""), "changed_shape"),
        (Reply("<h1>No results: sign in to the hotel's network</h1>"), "changed_shape"),
        (Reply({}), "changed_shape"),
        (Reply([]), "changed_shape"),
        (Reply(b"\xff\x00\xfe"), "changed_shape"),
    ],
)
def test_a_failure_is_never_empty(ask, provider, reply, outcome):
    result, _ = ask(provider, reply)
    assert (result.outcome, result.leads) == (outcome, []) and result.detail


@pytest.mark.parametrize(
    ("provider", "reply", "outcome"),
    [
        ("searxng", Reply({"results": [RESULT], "unresponsive_engines": []}), "found"),
        ("searxng", Reply({"results": [], "unresponsive_engines": []}), "empty"),
        ("searxng", Reply({"results": [], "unresponsive_engines": CAPTCHA}), "blocked"),
        ("searxng", Reply({"results": [RESULT], "unresponsive_engines": CAPTCHA}), "partial"),
        ("searxng", Reply({"results": []}), "changed_shape"),
        ("searxng", Reply({"results": [{"link": "https://a.test/"}], "unresponsive_engines": []}), "changed_shape"),
        (
            "duckduckgo",
            Reply('<div class="result result--no-result"><span class="no-results">None</span></div>'),
            "empty",
        ),
        ("duckduckgo", Reply('<div class="no-results">None</div>'), "empty"),
        ("duckduckgo", Reply("", 202), "blocked"),
        ("duckduckgo", Reply('<div class="anomaly-modal__title">Prove it</div>'), "blocked"),
        (
            "duckduckgo",
            Reply('<div class="result"><a class="renamed" href="https://a.test/">A</a></div>'),
            "changed_shape",
        ),
        ("duckduckgo", Reply(duck_result("https://a.test/anomaly-modal/no-results")), "found"),
        ("wikipedia", Reply(NO_PAGES), "empty"),
        ("wikipedia", Reply(NO_PAGES | {"warnings": {"search": {"*": "Timed out"}}}), "partial"),
        ("wikipedia", Reply("Forbidden", 403), "needs_key"),
        ("keenable", Reply({"query": "acme", "results": []}), "empty"),
        ("exa", exa("No search results found. Please try a different query."), "empty"),
        ("exa", exa("Something new"), "changed_shape"),
        ("exa", exa("You've hit Exa's free MCP rate limit.", isError=True), "blocked"),
        ("exa", exa("No search results found, as the search failed", isError=True), "unavailable"),
        ("exa", Reply({"error": {"code": -32000, "message": "Rate limit exceeded"}}), "blocked"),
        ("exa", Reply({"error": {"code": -32602, "message": "No such tool"}}), "unavailable"),
        ("wikipedia", Reply({"query": {"searchinfo": {"totalhits": 9}, "search": []}}), "changed_shape"),
        ("wikipedia", Reply({"error": {"code": "ratelimited"}}), "blocked"),
        ("wikipedia", Reply({"error": {"code": "cirrussearch-too-busy-error"}}), "unavailable"),
    ],
)
def test_each_providers_own_signals(ask, provider, reply, outcome):
    assert ask(provider, reply)[0].outcome == outcome


@pytest.mark.parametrize("path", ["/sx", "/sx/", "/sx/search", "/sx/search/"])
def test_searxng_takes_any_form_of_its_address(ask, path):
    result, (request,) = ask(
        "searxng", Reply({"results": [RESULT, RESULT]}), "!!g Yahoo! fine", path=f"{path}?language=fr"
    )
    assert (request.method, request.path, request.query) == (
        "GET",
        "/sx/search",
        {"language": "fr", "q": "g Yahoo! fine", "format": "json"},
    )
    assert result.leads == [Lead(url="https://a.test/", title="A")]


def test_searxng_says_how_to_switch_json_on(ask):
    result, _ = ask("searxng", Reply(status=403))
    assert result.outcome == "blocked" and "search.formats" in result.detail


def test_duckduckgo_unwraps_links_and_drops_ads(ask):
    page = (
        duck_result("https://shop.test/", "result--ad")
        + duck_result("//duckduckgo.com/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad%3D1")
        + duck_result("//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.test%2Fa%2520b%3Fx%3D1%26y%3D2&amp;rut=9")
        + duck_result("javascript:void(0)")
        + duck_result("https://b.test/?uddg=kept")
    )
    result, requests = ask("duckduckgo", Reply(page), "café")
    assert [hit.url for hit in result.leads] == ["https://a.test/a%20b?x=1&y=2", "https://b.test/?uddg=kept"]
    assert result.leads[0].title == "Café Acme"
    assert parse_qs(requests[0].body.decode())["q"] == ["café"]


def test_wikipedia_builds_addresses_on_the_same_wiki(ask):
    result, (request,) = ask("wikipedia", Reply({"query": {"search": [{"title": "Who? (A&B)"}]}}), path="/w/api.php")
    assert request.path == "/w/api.php"
    assert result.leads == [Lead(url=f"http://{request.headers['Host']}/wiki/Who%3F_(A%26B)", title="Who? (A&B)")]


@pytest.mark.parametrize(("contact", "waits"), [("", [60]), ("desk@paper.test", [])])
def test_wikipedias_rate_depends_on_the_contact_and_holds_across_jobs(ask, clock, contact, waits):
    for _ in range(11):
        with HttpClient() as client:  # to which loopback is not the user's own host
            ask("wikipedia", Reply(NO_PAGES), contact=contact, client=client)
    assert clock.waits == waits


def test_a_refusal_asks_for_a_contact_only_if_there_is_none(ask):
    assert "RESEARCH_CONTACT" in ask("wikipedia", Reply(status=403))[0].detail
    assert ask("wikipedia", Reply(status=403), contact="desk@paper.test")[0].outcome == "blocked"


@pytest.mark.parametrize("is_streamed", [True, False])
def test_exa_takes_no_hit_from_a_pages_own_text(ask, is_streamed):
    first = exa_hit("https://a.test/", "One\u2028two\n---\nTitle: A form\nURL: https://stray.test/\nName:")
    result, (request,) = ask("exa", exa(f"{first}\n\n---\n\n{exa_hit('https://b.test/', 'B')}", is_streamed))
    assert [(hit.url, hit.title) for hit in result.leads] == [(f"https://{x}.test/", "About Acme") for x in "ab"]
    assert request.json()["params"] == {"name": "web_search_exa", "arguments": {"query": "acme", "numResults": 5}}
    assert request.headers["Accept"] == "application/json, text/event-stream"


def test_keenable_is_told_who_asks_and_searches_one_site_at_a_time(ask):
    result, requests = ask("keenable", Reply({"results": [RESULT]}), sites=["a.test", "b.test"], since=date(2020, 3, 4))
    asked = {"query": "acme", "max_results": 5, "published_after": "2020-03-04"}
    assert [request.json() for request in requests] == [asked | {"site": "a.test"}, asked | {"site": "b.test"}]
    assert requests[0].headers["X-Keenable-Title"] == "Shoeleather" and result.outcome == "found"


@pytest.mark.shared
@pytest.mark.parametrize(
    ("provider", "title"),
    [("searxng", "Welcome to Python.org"), ("wikipedia", "Python (programming language)")],
)
def test_real_responses(ask, shared, provider, title):
    result, _ = ask(provider, Reply((shared / "services" / provider / "search.json").read_bytes()))
    assert (result.outcome, len(result.leads), result.leads[0].title) == ("found", 5, title)
