import logging
from datetime import UTC, date, datetime, timedelta
from urllib.parse import parse_qsl

import pytest

from connectors.http.urls import is_excluded
from connectors.search import PROVIDERS
from shoeleather.store.ledger import read_entries
from tests.connectors.network import KEY
from tests.loopback import HangUp, Reply

PAID = ["brave", "tavily", "serper", "serpapi", "jina"]
URL = "https://a.test/"
SUCCESS = {"search_metadata": {"status": "Success"}}
FOUND = {
    "brave": {
        "type": "search",
        "web": {"results": [{"url": URL, "title": "A", "description": "<strong>B</strong> &amp; C"}]},
    },
    "tavily": {"query": "acme", "results": [{"url": URL, "title": "A", "content": "B & C"}]},
    "serper": {"searchParameters": {}, "organic": [{"link": URL, "title": "A", "snippet": "B & C"}]},
    "serpapi": SUCCESS | {"organic_results": [{"link": URL, "title": "A", "snippet": "B & C"}]},
    "jina": {"code": 200, "data": [{"url": URL, "title": "A", "description": "B & C"}]},
}
TODAY = datetime.now(UTC).date()


def is_lasting(result):
    return "no searches left" in result.detail or "refused the key" in result.detail


def sent(request):
    if request.headers["Content-Type"] == "application/json":
        return request.json()
    return request.query | dict(parse_qsl(request.body.decode()))


@pytest.mark.parametrize(
    ("provider", "method", "header", "value"),
    [
        ("brave", "GET", "X-Subscription-Token", KEY),
        ("tavily", "POST", "Authorization", f"Bearer {KEY}"),
        ("serper", "POST", "X-API-KEY", KEY),
        ("serpapi", "GET", None, KEY),
        ("jina", "POST", "Authorization", f"Bearer {KEY}"),
    ],
)
def test_each_gets_its_key_and_gives_hits(ask, provider, method, header, value):
    result, (request,) = ask(provider, Reply(FOUND[provider]))
    assert (request.method, request.headers[header] if header else request.query["api_key"]) == (method, value)
    assert sent(request)["query" if provider == "tavily" else "q"] == "acme"
    assert (result.outcome, [(hit.url, hit.title) for hit in result.leads]) == ("found", [(URL, "A")])


@pytest.mark.parametrize(
    ("provider", "name", "value"),
    [("brave", "spellcheck", "false"), ("serper", "autocorrect", False), ("serpapi", "nfpr", "1")],
)
def test_a_name_is_searched_as_it_is_spelt(ask, provider, name, value):
    assert sent(ask(provider, Reply(FOUND[provider]))[1][0])[name] == value


def jina_error(message):
    return Reply({"data": None, "code": 422, "name": "AssertionFailureError", "status": 42206, "message": message}, 422)


def brave_429(used):
    return Reply({"error": {"code": "RATE_LIMITED", "meta": {"quota_limit": 2000, "quota_current": used}}}, 429)


@pytest.mark.parametrize(
    ("provider", "reply", "outcome", "will_recur"),
    [
        ("brave", Reply({"type": "search", "query": {"more_results_available": False}}), "empty", False),
        ("brave", Reply({"type": "search", "query": {"more_results_available": True}}), "changed_shape", False),
        ("brave", Reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422), "needs_key", True),
        ("brave", Reply({"error": {"code": "VALIDATION"}}, 422), "unavailable", False),
        ("brave", brave_429(15), "blocked", False),
        ("brave", brave_429(2000), "blocked", True),
        ("tavily", Reply({"query": "acme", "results": []}), "empty", False),
        ("tavily", Reply({"detail": {"error": "Over the plan's limit"}}, 432), "blocked", True),
        ("tavily", Reply({"detail": {"error": "Forbidden"}}, 403), "blocked", False),
        ("tavily", Reply({"detail": {"error": "Unauthorized"}}, 401), "needs_key", True),
        ("serper", Reply({"searchParameters": {}, "organic": []}), "empty", False),
        ("serper", Reply({"searchParameters": {}}), "changed_shape", False),
        ("serper", Reply({"message": "Not enough credits"}, 400), "blocked", True),
        ("serper", Reply({"message": "Missing query"}, 400), "unavailable", False),
        (
            "serpapi",
            Reply(SUCCESS | {"error": "None", "search_information": {"organic_results_state": "Fully Empty"}}),
            "empty",
            False,
        ),
        (
            "serpapi",
            Reply(SUCCESS | {"search_information": {"organic_results_state": "Empty showing fixed spelling results"}}),
            "empty",
            False,
        ),
        ("serpapi", Reply(SUCCESS | {"error": "Something else"}), "changed_shape", False),
        ("serpapi", Reply({"search_metadata": {"status": "Error"}}), "unavailable", False),
        ("serpapi", Reply({"error": "Your account has run out of searches."}, 429), "blocked", True),
        ("serpapi", Reply({"error": "Too many this hour"}, 429), "blocked", False),
        ("jina", jina_error("No search results available for query acme"), "empty", False),
        ("jina", jina_error("The engine failed"), "unavailable", False),
        ("jina", Reply({"code": 200, "data": []}), "changed_shape", False),
        ("jina", Reply({"code": 402}, 402), "blocked", True),
    ],
)
def test_each_ones_own_signals(ask, provider, reply, outcome, will_recur):
    result, _ = ask(provider, reply)
    assert (result.outcome, is_lasting(result)) == (outcome, will_recur)


@pytest.mark.parametrize("provider", PAID)
@pytest.mark.parametrize("reply", [HangUp, Reply(status=504)])
def test_what_may_have_been_charged_is_not_sent_again(ask, tmp_path, provider, reply):
    result, requests = ask(provider, reply)
    (entry,) = read_entries(tmp_path / "ledger.jsonl").values()
    assert (result.outcome, entry.cost_usd, len(requests)) == ("unavailable", PROVIDERS[provider].price_usd, 1)


@pytest.mark.parametrize("provider", PAID)
def test_an_echoed_key_goes_no_further(ask, caplog, provider):
    caplog.set_level(logging.DEBUG)
    echo = {"error": KEY, "message": KEY, "type": KEY, "data": KEY, "search_metadata": {"status": KEY}}
    for status in (200, 400, 401, 429):
        assert KEY not in repr(ask(provider, Reply(echo, status))[0])
    assert KEY not in caplog.text


def test_nothing_is_sent_without_a_key_or_past_braves_limits(ask):
    for options, outcome in (({"key": ""}, "needs_key"), ({"query": "a " * 51}, "unavailable")):
        result, requests = ask("brave", Reply(FOUND["brave"]), **options)
        assert (result.outcome, requests) == (outcome, [])


@pytest.mark.parametrize(
    ("provider", "name", "start"),
    [
        ("brave", "freshness", f"2020-03-04to{TODAY.year // 100}"),
        ("tavily", "start_date", "2020-03-04"),
        ("serper", "tbs", "cdr:1,cd_min:3/4/2020,cd_max:"),
        ("serpapi", "tbs", "cdr:1,cd_min:3/4/2020,cd_max:"),
    ],
)
def test_an_exact_date_filter(ask, provider, name, start):
    result, (request,) = ask(provider, Reply(FOUND[provider]), since=date(2020, 3, 4))
    assert sent(request)[name].startswith(start) and result.detail == ""


@pytest.mark.parametrize(
    ("days", "period"), [(0, "day"), (1, "week"), (6, "week"), (7, "month"), (28, "year"), (364, "year"), (365, None)]
)
def test_a_coarse_date_filter_rounds_outward(ask, monkeypatch, days, period):
    monkeypatch.setattr("connectors.search._web._today", lambda: TODAY)
    since = TODAY - timedelta(days=days)
    result, (request,) = ask("searxng", Reply({"results": [{"url": URL}]}), since=since)
    assert sent(request).get("time_range") == period
    assert (f"past {period}" if period else "only a year") in result.detail
    _, (request,) = ask("duckduckgo", Reply('<div class="no-results">None</div>'), since=since)
    assert sent(request).get("df") == (period and period[0])


def test_a_provider_without_a_date_filter_says_so(ask):
    result, _ = ask("jina", Reply(FOUND["jina"]), since=date(2020, 3, 4))
    assert result.outcome == "found" and "no date filter" in result.detail


@pytest.mark.parametrize("provider", PAID)
def test_domains_are_asked_for_and_excluded_hits_are_not_no_results(ask, provider):
    result, (request,) = ask(provider, Reply(FOUND[provider]), sites=["b.test", "c.test"], excluded=["a.test"])
    assert (result.outcome, result.leads) == ("partial", []) and "excluded" in result.detail
    if provider == "tavily":
        assert (sent(request)["include_domains"], sent(request)["exclude_domains"]) == (
            ["b.test", "c.test"],
            ["a.test"],
        )
    else:
        assert sent(request)["q"] == "acme site:b.test OR site:c.test"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://a.test/x", True),
        ("http://user@News.A.TEST.:8080/", True),
        ("https://xn--caf-dma.test/", True),
        ("https://banana.test/", False),
        ("https://a.test.b.test/?a.test", False),
        ("https://a.test@b.test/", False),
        ("http://[", False),
    ],
)
def test_a_domain_covers_its_subdomains_and_spellings(url, expected):
    assert is_excluded(url, ["a.test", "café.test"]) is expected


@pytest.mark.shared
@pytest.mark.parametrize(
    ("provider", "name", "status", "outcome", "will_recur"),
    [
        *((provider, "search.json", 200, "found", False) for provider in PAID[:4]),
        ("jina", "search_docs_example.json", 200, "found", False),
        ("brave", "error_429.json", 429, "blocked", False),
        ("serper", "error_400_no_credits.json", 400, "blocked", True),
        ("serpapi", "error_429.json", 429, "blocked", True),
    ],
)
def test_real_responses(ask, shared, provider, name, status, outcome, will_recur):
    result, _ = ask(provider, Reply((shared / "services" / provider / name).read_bytes(), status))
    assert (result.outcome, is_lasting(result)) == (outcome, will_recur)
    assert all(hit.title for hit in result.leads)
