import logging
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import pytest

from connectors.errors import Blocked, ConnectorError, NeedsKey, Unavailable
from connectors.http import HttpClient
from tests.loopback import HangUp, Reply, serve


def in_turn(*replies):
    queue = iter(replies)
    return serve(lambda request: next(queue))


def test_a_configured_endpoint_needs_no_allowance_or_robots_txt():
    with HttpClient() as client, serve(lambda request: Reply(request.json())) as server:
        url = server.url.replace("//", "//me:pw@") + "/v1?a=1"
        assert client.call("POST", url, params={"b": 2}, json={"é": 1}).json() == {"é": 1}
    (request,) = server.requests
    assert request.query == {"a": "1", "b": "2"} and request.headers["Authorization"] == "Basic bWU6cHc="


@pytest.mark.parametrize(
    ("status", "kind", "tries"),
    [
        (400, Unavailable, 1),
        (401, NeedsKey, 1),
        (403, Blocked, 1),
        (451, Blocked, 1),
        (429, Blocked, 3),
        (500, Unavailable, 3),
    ],
)
def test_statuses_become_errors_that_hold_no_secret(client, caplog, status, kind, tries):
    caplog.set_level(logging.INFO)
    with serve(lambda request: Reply("bad key SECRET", status)) as server, pytest.raises(kind) as raised:
        client.call("GET", server.url.replace("//", "//me:SECRET@") + "/botSECRET?key=SECRET")
    assert (raised.value.status, raised.value.body, len(server.requests)) == (status, "bad key SECRET", tries)
    assert "SECRET" not in str(raised.value) + caplog.text


@pytest.mark.parametrize("key", ["SECRET\n", "SECRET…"])
def test_a_key_that_cannot_be_sent_is_not_quoted(client, key):
    with in_turn() as server, pytest.raises(ConnectorError) as raised:
        client.call("GET", server.url, headers={"Authorization": key})
    assert "SECRET" not in str(raised.value) and not raised.value.maybe_processed


@pytest.mark.parametrize(("value", "wait"), [("7", 7), ("soon", 0.5), ("Wed, 21 Oct 2015 07:28:00 GMT", 0.5)])
def test_retry_after_sets_the_wait(client, clock, value, wait):
    with in_turn(Reply(status=429, headers={"Retry-After": value}), Reply("ok")) as server:
        assert client.call("GET", server.url, repeatable=False).text == "ok"
    assert clock.waits == [wait]


@pytest.mark.parametrize(
    "value", ["61", format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)], ids=["seconds", "date"]
)
def test_a_long_retry_after_gives_up_at_once(client, clock, value):
    with in_turn(Reply(status=503, headers={"Retry-After": value})) as server, pytest.raises(Blocked, match="wait"):
        client.call("GET", server.url)
    assert clock.waits == []


@pytest.mark.parametrize(("repeatable", "tries"), [(True, 3), (False, 1)])
@pytest.mark.parametrize("gateway", [False, True])
def test_a_lost_answer_is_asked_for_again_only_if_repeatable(client, repeatable, tries, gateway):
    def lose(request):
        if gateway:
            return Reply(status=504)
        raise HangUp

    with serve(lose) as server, pytest.raises(Unavailable) as raised:
        client.call("POST", server.url, json={}, repeatable=repeatable)
    assert raised.value.maybe_processed and len(server.requests) == tries


def test_a_silent_server_may_have_processed_the_request(client):
    done = threading.Event()
    with serve(lambda request: done.wait() and Reply()) as server:
        with pytest.raises(Unavailable) as raised:
            client.call("POST", server.url, timeout=0.2, repeatable=False)
        done.set()
    assert raised.value.maybe_processed


def test_a_refused_connection_is_retried_even_when_paid(clock):
    def refuse(request):
        raise httpx.ConnectError("refused")

    with pytest.raises(Unavailable, match="could not be reached") as raised:
        HttpClient(transport=httpx.MockTransport(refuse)).call("POST", "http://model.test/", repeatable=False)
    assert not raised.value.maybe_processed and clock.waits == [0.5, 1]


def test_redirects_are_followed_only_within_the_service(client):
    with in_turn() as other:
        here, away = (Reply(status=307, headers={"Location": target}) for target in ("/v2", other.url))
        with in_turn(here, away) as server, pytest.raises(Unavailable, match="not followed"):
            client.call("POST", server.url, data={"q": "x"}, headers={"X-Key": "k"})
    assert [(request.path, request.body) for request in server.requests] == [("/", b"q=x"), ("/v2", b"q=x")]
    assert other.requests == []
