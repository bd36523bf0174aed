import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoeleather.errors import BudgetSpent
from shoeleather.store.ledger import Ledger


def ignore(message):
    pass


@given(st.lists(st.tuples(st.floats(0.01, 0.6), st.floats(0, 1)), max_size=12))
def test_concurrent_calls_never_pass_the_cap(tmp_path_factory, calls):
    path = tmp_path_factory.mktemp("ledger") / "ledger.jsonl"
    ledger, paid = Ledger(path, 1.0, ignore), []

    def call(costs):
        most, share = costs
        with suppress(BudgetSpent), ledger.reserve("m", "fast", most) as entry:
            entry.cost_usd = most * share
            paid.append(entry.cost_usd)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(call, calls))
    assert sum(paid) <= 1.0 + 1e-9
    assert Ledger(path, 1.0, ignore).spent_usd == pytest.approx(sum(paid))


def test_a_call_in_flight_when_the_process_dies_counts_as_spent(tmp_path):
    path = tmp_path / "ledger.jsonl"
    with Ledger(path, 1.0, ignore).reserve("m", "fast", 0.7):
        with path.open("ab") as file:
            file.write(b'{"id": "cut sho')
        with pytest.raises(BudgetSpent), Ledger(path, 1.0, ignore).reserve("m", "fast", 0.7):
            pass


def test_a_call_waits_for_one_in_flight_that_may_leave_room(tmp_path):
    ledger = Ledger(tmp_path / "ledger.jsonl", 1.0, ignore)

    def second():
        with ledger.reserve("m", "fast", 0.7) as entry:
            entry.cost_usd = 0.2

    waiting = threading.Thread(target=second)
    with ledger.reserve("m", "fast", 0.7) as entry:
        waiting.start()
        entry.cost_usd = 0.1
    waiting.join()
    assert ledger.spent_usd == pytest.approx(0.3)


def test_warns_once_at_nine_tenths(tmp_path):
    warnings, counts = [], []
    ledger = Ledger(tmp_path / "ledger.jsonl", 1.0, warnings.append)
    for cost in (0.85, 0.06, 0.05):
        with ledger.reserve("m", "fast", cost):
            pass
        counts.append(len(warnings))
    assert counts == [0, 1, 1]
