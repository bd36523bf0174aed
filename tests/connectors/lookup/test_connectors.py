"""Every connector, on its own cases and through the failures that all services share."""

import json
import re
import socket
from dataclasses import replace
from urllib.parse import quote

import pytest

from connectors.http import HttpClient
from connectors.lookup.discovery import discover
from tests.connectors.lookup.replay import KEY, SERVICES, cases_of
from tests.loopback import Reply

SPECS = discover().connectors
every_connector = pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
NOT_AN_ANSWER = "<!doctype html><html><head><title>Maintenance</title></head><body><p>Back soon.</p></body></html>"


def test_every_connector_loads():
    assert discover().problems == {}


def check(result, search):
    text = "\n".join(record.document.text for record in result.records)
    assert (result.outcome, result.has_failed) == (search.outcome, False), result.detail
    assert len(result.records) + len(result.leads) == search.count
    assert [part for part in search.says if part not in text] == [], text
    assert [part for part in search.never_says if part in text] == []
    assert set(search.urls) <= {record.url for record in result.records}
    assert {url.rpartition("{server}")[2] for url in search.reads} <= {
        re.sub(r"^http://127[^/]*/\w+/main", "", url) for url in result.urls_to_read
    }
    assert search.detail in result.detail
    assert len({record.url for record in result.records}) == len(result.records)


@every_connector
def test_it_reads_an_answer_in_the_true_shape(spec, ask, server):
    for search in cases_of(spec.name).searches:
        assert search.says or search.reads or search.count == 0, "a case must say what it expects"
        check(ask(spec, search), search)
        unused = [one for one in search.replies if not any(one.matches(spec.name, sent) for sent in server.requests)]
        assert unused == []


@every_connector
def test_recorded_means_that_a_real_answer_is_replayed(spec):
    replies = [reply for search in cases_of(spec.name).recorded for reply in search.replies]
    assert (spec.tested == "recorded") == any(reply.file and reply.status == 200 for reply in replies)


@pytest.mark.shared
@pytest.mark.parametrize("name", [name for name, spec in SPECS.items() if spec.tested == "recorded"])
def test_it_reads_real_answers(name, ask):
    if not SERVICES.is_dir():
        pytest.skip("../shared, which holds real responses, is absent")
    for search in cases_of(name).recorded:
        assert search.says or search.reads or search.count == 0, "a case must say what it expects"
        check(ask(SPECS[name], search), search)


@every_connector
def test_only_the_service_can_say_that_there_is_nothing(spec, ask):
    result = ask(spec, cases_of(spec.name).empty)
    assert result.outcome == ("partial" if spec.tested == "site_search" else "empty"), result.detail
    assert not (result.records or result.leads or result.has_failed)


@every_connector
def test_a_missing_key_is_named_or_not_needed(spec, ask, server):
    required = [key.variable for key in spec.keys if key.required] + ["RESEARCH_CONTACT"] * spec.needs_contact
    search = cases_of(spec.name).searches[0]
    for variable in required:
        result = ask(spec, search, without=[variable])
        assert (result.outcome, server.requests) == ("needs_key", []) and variable in result.detail
    if not required:
        check(ask(spec, search, without=[key.variable for key in spec.keys]), search)


def echo(request):
    return f"{request.path} {request.query} {dict(request.headers)} {quote(KEY, safe='')}"


def holds_key(result):
    stored = [repr(result), *(record.document.text for record in result.records)]
    return any(KEY[-15:] in text for text in stored)


@every_connector
def test_a_refusal_or_an_outage_is_never_nothing_found(spec, ask):
    failures = [
        (401, "application/json", {"needs_key", "blocked"}),
        (429, "application/json", {"blocked"}),
        (500, "text/html", {"unavailable"}),
        (404, "text/html", {"unavailable", "changed_shape"}),
    ]
    search = cases_of(spec.name).searches[0]
    for status, kind, outcomes in failures:

        def refuse(request, status=status, kind=kind):
            return Reply(json.dumps({"error": echo(request) if spec.keys else "no"}), status, {"Content-Type": kind})

        result = ask(spec, search, refuse)
        assert result.outcome in outcomes and result.has_failed and result.detail, (status, result)
        assert not holds_key(result)


@pytest.fixture(scope="module")
def hasty_client():
    with HttpClient(allow_hosts=["127.0.0.1"], timeout=0.01) as client:
        yield client


@every_connector
def test_a_time_out_is_unavailable(spec, ask, hasty_client):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        result = ask(replace(spec, timeout=None), cases_of(spec.name).searches[0], client=hasty_client, url=url)
    assert (result.outcome, result.has_failed) == ("unavailable", True)


def renamed(value, depth):
    """With new names for the keys that lie `depth` objects down, and deeper."""
    if isinstance(value, dict):
        return {key + "V2" * (depth <= 0): renamed(inner, depth - 1) for key, inner in value.items()}
    return [renamed(inner, depth) for inner in value] if isinstance(value, list) else value


def reshaped(reply, depth):
    body = json.dumps(reply.body).encode() if isinstance(reply.body, dict) else reply.body
    if body.lstrip()[:1] in b"{[":
        return replace(reply, body=json.dumps(renamed(json.loads(body), depth)).encode())
    if body.lstrip().startswith(b"<"):
        root = re.search(rb"<([A-Za-z][\w:]*)", body)[1]

        def rename(tag):
            return tag[0] if depth and tag[2] == root else tag[1] + tag[2] + b"V2"

        return replace(reply, body=re.sub(rb"(</?)([A-Za-z][\w:]*)", rename, body))
    return replace(reply, body=body.replace(b",", b";"))


@every_connector
def test_a_page_or_a_changed_shape_is_never_nothing_found(spec, ask):
    for search in cases_of(spec.name).searches:
        for body in (NOT_AN_ANSWER, "", {}, []):
            result = ask(spec, search, lambda _, body=body: Reply(body))
            assert (result.outcome, result.records) == ("changed_shape", []), (body, result)
        for depth in (0, 1, 2) if search.count else (0,):

            def answer(request, search=search, depth=depth):
                is_expected = any(one.matches(spec.name, request) for one in search.replies)
                return reshaped(search.answer(spec.name, request), depth) if is_expected else Reply("", 404)

            result = ask(spec, search, answer)
            assert result.outcome == "changed_shape" if depth == 0 else result.outcome != "empty", (depth, result)


@every_connector
def test_one_failed_request_among_several_is_reported(spec, ask):
    cases = cases_of(spec.name)
    for search in [*cases.searches, cases.empty]:
        for failing in search.replies if len(search.replies) > 1 else []:

            def answer(request, search=search, failing=failing):
                is_expected = any(one.matches(spec.name, request) for one in search.replies)
                works = is_expected and not failing.matches(spec.name, request)
                return search.answer(spec.name, request) if works else Reply("", 500)

            result = ask(spec, search, answer)
            assert result.has_failed and result.outcome not in ("found", "empty"), (failing, result)


@pytest.mark.parametrize("name", [name for name, spec in SPECS.items() if spec.keys])
def test_a_key_is_sent_and_never_kept_even_if_it_is_echoed(name, ask, server):
    spec, search = SPECS[name], cases_of(name).searches[0]

    def answer(request):
        reply = search.answer(name, request)
        if reply.body.startswith(b"{"):
            return replace(reply, body=json.dumps({**json.loads(reply.body), "echoed": echo(request)}).encode())
        return replace(reply, body=reply.body + f"<!-- {quote(KEY, safe='')} -->".encode())

    result = ask(spec, search, answer)
    assert result.records or result.leads
    assert any(
        KEY in f"{sent.query} {dict(sent.headers)}" or "Authorization" in sent.headers for sent in server.requests
    )
    assert any(b"REDACTED" in response.content for response in result.responses) and not holds_key(result)
