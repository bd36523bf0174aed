"""Choosing providers, moving between them, paying them and steering them."""

import pytest

from shoeleather.brief import Brief
from shoeleather.errors import ConfigError
from shoeleather.records import last_searches, unanswered_queries
from shoeleather.settings import load_settings
from shoeleather.store.ledger import Ledger, read_entries
from tasks.collect.searches import Searcher
from tasks.plan.providers import lacks_search, search_providers
from tasks.write.gaps import could_not_look
from tests.loopback import Reply, serve


@pytest.fixture
def settings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def with_variables(**variables):
        monkeypatch.setattr("os.environ", {"RESEARCH_HOME": str(tmp_path)} | variables)
        return load_settings()

    return with_variables


def test_auto_goes_by_the_keys_present(settings):
    assert list(search_providers(settings(BRAVE_API_KEY=" "))) == ["duckduckgo", "wikipedia"]
    given = settings(JINA_API_KEY="s3cr3t\n", TAVILY_API_KEY="t", SEARXNG_URL="sx.test", RESEARCH_SEARCH="auto")
    providers = search_providers(given)
    assert list(providers) == ["searxng", "tavily", "jina", "duckduckgo", "wikipedia"]
    assert "s3cr3t" not in repr(providers)
    assert list(search_providers(given, ["jina"])) == ["jina"]
    assert list(search_providers(given, ["jina", "auto"]))[:3] == ["jina", "searxng", "tavily"]


def test_a_keyless_service_is_used_only_when_it_is_chosen(settings):
    assert lacks_search(Brief(goal="Acme"), settings())
    assert not lacks_search(Brief(goal="Acme", search=["exa"]), settings())
    assert list(search_providers(settings(RESEARCH_SEARCH="keenable,auto"))) == ["keenable", "duckduckgo", "wikipedia"]


def test_the_users_price_replaces_the_list_price(settings, tmp_path):
    (tmp_path / "settings.yaml").write_text("search_prices: {brave: 0}")
    providers = search_providers(settings(BRAVE_API_KEY="b", SERPER_API_KEY="s"))
    assert (providers["brave"].price_usd, providers["serper"].price_usd) == (0, 0.001)
    (tmp_path / "settings.yaml").write_text("search_prices: {barve: 0}")
    with pytest.raises(ConfigError, match=r"search_prices.*barve"):
        search_providers(settings())


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("serpapi", "SERPAPI_API_KEY"),
        ("searxng", "SEARXNG_URL"),
        ("google_cse", "2027-01-01"),
        ("gemini", "terms forbid"),
        ("altavista", "no provider 'altavista'"),
    ],
)
def test_a_provider_that_cannot_be_used_says_why(settings, name, reason):
    with pytest.raises(ConfigError, match=f"RESEARCH_SEARCH.*{reason}"):
        search_providers(settings(RESEARCH_SEARCH=name))


def serper(*urls):
    return Reply({"searchParameters": {}, "organic": [{"link": url} for url in urls]})


@pytest.fixture
def run(client, configure, tmp_path):
    """Searches with Serper, at a cent a search, and then SearXNG, which is free and always answers."""

    def run(paid, times=1, limit=4, **brief):
        ledger = Ledger(tmp_path / "ledger.jsonl", brief.pop("budget", 1), lambda warning: None)
        with serve(paid) as first, serve(lambda request: Reply({"results": [{"url": "https://free.test/"}]})) as second:
            given = configure(RESEARCH_SERPER_URL=first.url, SERPER_API_KEY="k3y", SEARXNG_URL=second.url)
            providers = search_providers(
                given.model_copy(update={"search_prices": {"serper": 0.01}}), ["serper", "searxng"]
            )
            searcher = Searcher(client, given, providers, ledger, Brief(goal="Acme", **brief))
            searches = [searcher.search("acme", limit, 1) for _ in range(times)]
        return searches, [request.json() for request in first.requests], ledger

    return run


def outcomes(search):
    return [(attempt.where, attempt.outcome) for attempt in search.attempts]


def test_the_price_is_on_disk_before_the_call_and_a_free_provider_follows_the_budget(run, tmp_path):
    def paid(request):
        entry = list(read_entries(tmp_path / "ledger.jsonl").values())[-1]
        assert (entry.state, entry.tier, entry.model, entry.cost_usd) == ("reserved", "search", "serper", 0.01)
        return serper("https://a.test/")

    searches, sent, ledger = run(paid, times=3, budget=0.025)
    assert [search.urls for search in searches] == [["https://a.test/"]] * 2 + [["https://free.test/"]]
    assert outcomes(searches[2]) == [("serper", "blocked"), ("searxng", "found")]
    assert "budget" in searches[2].attempts[0].detail
    assert len(sent) == 2 and [(use.calls, use.failed, use.cost_usd) for use in ledger.usage()] == [(2, 0, 0.02)]


@pytest.mark.parametrize(
    ("reply", "outcome", "calls", "spent"),
    [
        (Reply({"message": "Not enough credits"}, 400), "blocked", 1, 0),
        (Reply(status=403), "needs_key", 1, 0),
        (Reply({"message": "Query pattern not allowed for free accounts."}, 400), "unavailable", 5, 0),
        (Reply(status=504), "unavailable", 3, 0.03),
        (Reply({}), "changed_shape", 3, 0.03),
    ],
)
def test_it_moves_on_and_pays_only_for_what_may_have_been_done(run, reply, outcome, calls, spent):
    searches, sent, ledger = run(lambda request: reply, times=5)
    assert all(outcomes(search) == [("serper", outcome), ("searxng", "found")] for search in searches)
    assert (len(sent), ledger.spent_usd) == (calls, pytest.approx(spent))


def test_no_results_is_an_answer(run):
    (search,), _, ledger = run(lambda request: serper())
    assert (outcomes(search), ledger.spent_usd) == ([("serper", "empty")], 0.01)


def test_excluded_hits_give_up_their_places(run):
    reply = serper("https://www.x.test/1", "https://x.test/2", "https://a.test/", "https://b.test/")
    (search,), sent, _ = run(lambda request: reply, limit=1, exclude_domains=["x.test"], since="2020-03-04")
    assert search.urls == ["https://a.test/"] and "3/4/2020" in sent[0]["tbs"]
    (search,), _, _ = run(lambda request: serper("https://x.test/"), exclude_domains=["x.test"])
    assert outcomes(search) == [("serper", "partial"), ("searxng", "found")]


OTHERS = [f"https://a.test/{number}" for number in range(5)]
PREFERRED = [f"https://docs.p.test/{number}" for number in range(5)]


def general_then(general, sought):
    return lambda request: sought if "site:" in request.json()["q"] else general


@pytest.mark.parametrize(
    ("general", "sought", "urls", "outcome", "calls"),
    [
        (serper(*OTHERS), serper("https://stray.test/", *PREFERRED), PREFERRED[:2] + OTHERS[:2], "found", 2),
        (serper(*OTHERS, *PREFERRED), None, PREFERRED[:2] + OTHERS[:2], "found", 1),
        (serper(OTHERS[0], PREFERRED[0]), serper(*PREFERRED), PREFERRED[:3] + OTHERS[:1], "found", 2),
        (serper(), serper(PREFERRED[0]), PREFERRED[:1], "found", 2),
        (serper(*OTHERS), serper(), OTHERS[:4], "found", 2),
        (serper(*OTHERS), Reply(status=504), OTHERS[:4], "partial", 2),
        (serper(), Reply(status=504), [], "unavailable", 2),
    ],
)
def test_preferred_domains_are_sought_and_come_first(run, general, sought, urls, outcome, calls):
    (search,), sent, ledger = run(general_then(general, sought), prefer_domains=["p.test"])
    assert (search.attempts[0].results, search.attempts[0].outcome) == (urls, outcome)
    assert [body["q"] for body in sent] == ["acme", "acme site:p.test"][:calls]
    assert ledger.spent_usd == pytest.approx(calls * 0.01)


def test_it_says_when_not_every_preferred_domain_was_sought(run):
    (search,), sent, _ = run(lambda request: serper(*OTHERS), prefer_domains=[f"p{n}.test" for n in range(9)])
    assert sent[1]["q"].count("site:") == 8 and "first 8" in search.attempts[0].detail


@pytest.fixture
def keyless(client, configure, tmp_path):
    """A searcher with no settings, whose DuckDuckGo gives the server's `duck`, and whose Wikipedia its `titles`."""

    def answer(request):
        pages = [{"title": title} for title in server.titles]
        found = {"query": {"searchinfo": {"totalhits": len(pages)}, "search": pages}}
        return server.duck if request.method == "POST" else Reply(found)

    def searcher(*wanted, **brief):
        given = configure(RESEARCH_DUCKDUCKGO_URL=server.url, RESEARCH_WIKIPEDIA_URL=server.url)
        ledger = Ledger(tmp_path / "ledger", 0, print)
        return Searcher(client, given, search_providers(given, wanted), ledger, Brief(goal="Acme", **brief))

    with serve(answer) as server:
        server.duck, server.titles, server.searcher = Reply("", 202), [], searcher
        yield server


def test_wikipedia_is_not_asked_when_it_is_excluded(keyless):
    assert outcomes(keyless.searcher(exclude_domains=["127.0.0.1"]).search("acme", 1, 1)) == [("duckduckgo", "blocked")]


@pytest.mark.parametrize("titles", [[], ["Acme"]])
@pytest.mark.parametrize("order", [("duckduckgo", "wikipedia"), ("wikipedia", "duckduckgo")])
def test_one_site_never_answers_for_the_web(keyless, titles, order):
    keyless.titles = titles
    search = keyless.searcher(*order).search("acme", 1, 1)
    assert search.urls == [f"{keyless.url}/wiki/{title}" for title in titles] and not search.was_answered
    assert unanswered_queries(search.attempts) == {"acme"} and could_not_look(search.attempts)
    assert last_searches(search.attempts)["acme"].outcome == "blocked"


def test_queries_that_are_never_sent_do_not_rest_a_provider(keyless):
    searcher = keyless.searcher("duckduckgo")
    for query in [*["a" * 500] * 3, "acme"]:
        searcher.search(query, 1, 1)
    assert len(keyless.requests) == 1


def test_a_provider_that_keeps_refusing_rests_until_the_next_cycle(keyless):
    searcher = keyless.searcher("duckduckgo")
    first = [searcher.search("acme", 1, 1) for _ in range(5)]
    assert len(keyless.requests) == 3 and len({search.attempts[0].detail for search in first}) == 1
    keyless.duck = Reply('<div class="no-results">None</div>')
    again = searcher.search("acme", 1, 2)
    assert again.was_answered and not unanswered_queries(first[0].attempts + again.attempts)
