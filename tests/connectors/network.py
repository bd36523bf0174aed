"""Fixtures for tests that send requests to their own servers."""

import os

import pytest

from connectors.http import HttpClient, politeness
from connectors.lookup import limits
from connectors.lookup.runner import look_up
from connectors.search import PROVIDERS
from shoeleather.store.ledger import Ledger
from tests.harness import SHARED
from tests.loopback import HangUp, serve

KEY = "s3cr3t-k3y"


class Clock:
    """Time that passes only when something sleeps."""

    def __init__(self):
        self.now = 0.0
        self.waits = []

    def sleep(self, aborted, seconds):
        self.waits.append(seconds)
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(politeness, "monotonic", lambda: clock.now)
    monkeypatch.setattr(limits, "time", lambda: clock.now)
    monkeypatch.setattr(politeness, "sleep", clock.sleep)
    return clock


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def client():
    with HttpClient(allow_hosts=["127.0.0.1"]) as client:
        yield client


@pytest.fixture
def ask(client, configure, tmp_path):
    """Searches with one provider, whose server gives `reply`. Returns the result, and the requests that were sent."""

    def ask(provider, reply, query="acme", *, path="", limit=5, key=KEY, contact="", client=client, **options):
        def answer(request):
            if reply is HangUp:
                raise HangUp
            return reply

        spec = PROVIDERS[provider]
        with serve(answer) as server:
            variables = {spec.url_variable(): server.url + path} | {one.variable: key for one in spec.keys}
            settings = configure(**variables, RESEARCH_CONTACT=contact)
            ledger = Ledger(tmp_path / "ledger.jsonl", 10, print)
            return look_up(client, settings, spec, query, options, limit=limit, ledger=ledger), server.requests

    return ask


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("../shared, which holds real responses and documents, is absent")
    return SHARED
