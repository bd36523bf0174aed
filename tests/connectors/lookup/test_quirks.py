"""What single services do that the shared cases cannot show."""

import random
import re
import string

import httpx
import pytest

from connectors.errors import Unavailable
from connectors.http import HttpClient
from connectors.lookup import keywords
from connectors.lookup.discovery import find_connector
from tests.connectors.lookup.replay import cases_of
from tests.loopback import Reply


def test_keywords_keep_phrases_and_acronyms_and_lose_fillers():
    assert keywords("the WHO and “clean water” in Côte-Nord, Ltd.") == ["WHO", '"clean water"', '"Côte-Nord"']
    assert keywords("the who") == ["the", "who"]
    with pytest.raises(Unavailable):
        keywords('"" ?')


def test_keywords_are_never_operators():
    chance = random.Random(1)
    for _ in range(300):
        query = "".join(chance.choices([*string.punctuation, " ", " ", "é", "ab", " OR ", " NOT "], k=20))
        for term in keywords(f"{query} x"):
            assert re.fullmatch(r'\w+|"[^"\\*?]+"', term) and term not in ("OR", "NOT"), query


_ERROR_FEED = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/">
<o:totalResults>1</o:totalResults><entry><id>https://arxiv.org/api/errors#x</id><title>Error</title></entry></feed>"""


@pytest.mark.parametrize(
    ("name", "reply", "outcome", "detail"),
    [
        ("arxiv", Reply(_ERROR_FEED), "unavailable", "did not accept"),
        ("gdelt", Reply("Please limit requests to one every 5 seconds."), "blocked", "fewer requests"),
        ("gdelt", Reply("The specified phrase is too short."), "unavailable", "refused the query"),
        ("licensing", Reply('<p id="MainContent_MFError">Closed until 6</p>'), "unavailable", "Closed until 6"),
        ("openalex", Reply({"message": "Insufficient budget."}, 429), "blocked", "no searches left"),
        ("scholar", Reply({"search_metadata": {"status": "Error"}, "error": "x"}), "unavailable", "could not finish"),
        ("youtube", Reply({"error": {"errors": [{"reason": "keyInvalid"}]}}, 400), "needs_key", "YOUTUBE_API_KEY"),
        ("youtube", Reply({"error": {"errors": [{"reason": "quotaExceeded"}]}}, 403), "blocked", "no searches left"),
    ],
)
def test_a_service_s_own_way_to_refuse_is_understood(ask, name, reply, outcome, detail):
    result = ask(find_connector(name), cases_of(name).searches[0], lambda _: reply)
    assert (result.outcome, result.records) == (outcome, []) and detail in result.detail


@pytest.mark.parametrize(
    ("name", "query", "sent"),
    [
        ("gdelt", "Red Arrow Mining, Inc.", '"Red Arrow Mining" sourcelang:english'),
        ("gdelt", 'fraud by "shell firms" of Ivo Brandt', 'fraud "shell firms" "Ivo Brandt" sourcelang:english'),
        ("fedregister", "Bank of Tarnwick Corp", '"Bank of Tarnwick"'),
        ("fedregister", "Target Corp", '"Target Corp" | "Target Corporation"'),
        ("fedregister", "drinking water", "drinking water"),
    ],
)
def test_a_name_is_searched_as_a_phrase(ask, server, name, query, sent):
    ask(find_connector(name), cases_of(name).empty.model_copy(update={"query": query}), lambda _: Reply("", 400))
    assert sent in server.requests[0].query.values()


def test_the_link_to_the_federal_registers_search_holds_what_was_sent(ask):
    search = cases_of("fedregister").empty.model_copy(update={"query": "Bank of Tarnwick Corp"})
    result = ask(find_connector("fedregister"), search, lambda _: Reply({"count": 0}))
    assert result.search_form.endswith("=%22Bank%20of%20Tarnwick%22")


@pytest.mark.parametrize(("status", "refusals"), [(429, 4), (200, 2)])
def test_gdelt_is_asked_again_after_it_has_refused(ask, server, status, refusals):
    search = cases_of("gdelt").searches[0]

    def answer(request):
        is_busy = len(server.requests) <= refusals
        return Reply("Limit it to one every 5 seconds.", status) if is_busy else search.answer("gdelt", request)

    assert ask(find_connector("gdelt"), search, answer).outcome == "found"


def test_gdelt_is_given_long_to_connect(ask):
    allowed = []

    def refuse(request):
        allowed.append(request.extensions["timeout"]["connect"])
        return httpx.Response(400, stream=httpx.ByteStream(b""))

    with HttpClient(allow_hosts=["127.0.0.1"], transport=httpx.MockTransport(refuse)) as client:
        for name in ("gdelt", "fedregister"):
            ask(find_connector(name), cases_of(name).empty, client=client)
    assert allowed == [60, 10]


def test_no_page_is_read_that_robots_txt_bars(ask):
    search = next(one for one in cases_of("courtlistener").searches if one.options.get("kind") == "opinions")
    keyless = ask(find_connector("courtlistener"), search, without=["COURTLISTENER_API_TOKEN"])
    assert "COURTLISTENER_API_TOKEN" in keyless.detail and "COURTLISTENER_API_TOKEN" in keyless.records[0].shortfall
    forms = ask(find_connector("nonprofits"), cases_of("nonprofits").searches[0])
    assert forms.records and keyless.urls_to_read == forms.urls_to_read == []


def test_bbb_cannot_say_that_there_is_nothing_without_a_place(ask):
    search = cases_of("bbb").empty.model_copy(update={"options": {}})
    result = ask(find_connector("bbb"), search, lambda _: Reply({"totalResults": 0, "totalPages": 0, "results": []}))
    assert result.outcome == "partial" and "location" in result.detail


def test_code_search_names_the_token_that_it_needs(ask, server):
    search = next(one for one in cases_of("github").searches if one.options.get("kind") == "code")
    result = ask(find_connector("github"), search, without=["GITHUB_TOKEN"])
    assert (result.outcome, server.requests) == ("needs_key", []) and "GITHUB_TOKEN" in result.detail


def test_the_token_that_reddit_issues_is_sent_and_not_kept(ask, server):
    result = ask(find_connector("reddit"), cases_of("reddit").searches[0])
    assert server.requests[-1].headers["Authorization"] == "Bearer issued-for-one-day"
    assert result.responses and "issued-for-one-day" not in repr(result)


def test_no_candidate_s_home_address_is_stored(ask, tmp_path):
    home = tmp_path / "home"
    result = ask(find_connector("state_election"), cases_of("state_election").searches[0], home=home)
    stored = repr(result) + "".join(file.read_text() for file in home.rglob("*") if file.is_file())
    assert "KETTERLOW" in stored and "HOME LANE" not in stored and "5550100" not in stored


def test_a_state_with_no_list_is_not_nothing_found(ask):
    search = cases_of("state_election").empty.model_copy(update={"options": {"state": "TX"}})
    result = ask(find_connector("state_election"), search)
    assert result.outcome == "unavailable" and "TX" in result.detail


def test_an_outage_does_not_say_what_was_searched(ask):
    spec, search = find_connector("fedregister"), cases_of("fedregister").searches[0]
    assert "searched for" in ask(spec, search).detail
    assert "searched" not in ask(spec, search, lambda _: Reply("", 503)).detail
