"""Rates, quotas, prices and keys, which are the same for every connector."""

import subprocess
import sys
import threading
from dataclasses import replace
from html import escape
from json import dumps
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.http import HttpClient, politeness
from connectors.lookup import Rate, per_day
from connectors.lookup.discovery import find_connector
from connectors.lookup.limits import take_turn
from connectors.lookup.service import scrubbed
from shoeleather.store.ledger import Ledger
from tests.connectors.lookup.replay import cases_of
from tests.loopback import Reply

SPEND_ALL = """
import sys, threading, pathlib
from connectors.errors import QuotaSpent
from connectors.lookup.limits import per_day, take_turn
try:
    while True:
        take_turn(pathlib.Path(sys.argv[1]), [per_day(40)], "It", threading.Event())
        print("turn")
except QuotaSpent:
    pass
"""


def test_a_daily_quota_holds_across_processes(tmp_path):
    command = [sys.executable, "-c", SPEND_ALL, tmp_path / "times.json"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert sum(process.communicate()[0].count("turn") for process in processes) == 40


def test_no_stretch_of_time_holds_more_than_any_rate(tmp_path, monkeypatch):
    monkeypatch.setattr("connectors.lookup.limits.time", politeness.monotonic)
    limits, times = [Rate(2, 1), Rate(5, 30)], []
    for _ in range(17):
        take_turn(tmp_path / "times.json", limits, "It", threading.Event())
        times.append(politeness.monotonic())
    for requests, seconds in limits:
        assert min(later - earlier for earlier, later in zip(times, times[requests:], strict=False)) == seconds


def test_a_spent_quota_is_blocked_and_sends_nothing(ask, server, tmp_path):
    spec, search = replace(find_connector("bbb"), rates=[per_day(1)]), cases_of("bbb").searches[0]
    with HttpClient() as client:  # to which loopback is not the user's own host
        first, second = (ask(spec, search, client=client, home=tmp_path) for _ in range(2))
    assert (first.outcome, second.outcome, server.requests) == ("found", "blocked", [])
    assert "1 a day" in second.detail


@pytest.mark.parametrize(("status", "outcomes", "spent"), [(200, "found blocked", 0.6), (429, "blocked blocked", 0)])
def test_a_paid_lookup_keeps_to_the_budget(ask, tmp_path, status, outcomes, spent):
    spec, search = replace(find_connector("bbb"), price_usd=0.6), cases_of("bbb").searches[0]
    ledger = Ledger(tmp_path / "ledger", 1, lambda _: None)
    handler = None if status == 200 else lambda _: Reply("", status)
    assert [ask(spec, search, handler, ledger=ledger).outcome for _ in range(2)] == outcomes.split()
    assert ledger.spent_usd == spent


@given(st.text('abcXYZ019+/=&-_ "<', min_size=8, max_size=30))
def test_a_key_is_scrubbed_however_it_is_escaped(key):
    key = f"k{key}k"
    for spelling in (
        key,
        quote(key, safe=""),
        quote(quote(key, safe="")),
        quote_plus(key),
        escape(key),
        dumps(key)[1:-1],
    ):
        assert scrubbed(f"({spelling})".encode(), key) == b"(REDACTED)"
