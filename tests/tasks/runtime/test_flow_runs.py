"""Telling a lost Prefect server from a fault of the job's."""

import httpx
import pytest
from prefect.client.base import PrefectHttpxSyncClient
from prefect.settings import PREFECT_CLIENT_MAX_RETRIES, temporary_settings

from tasks.runtime.flow_runs import is_server_lost


def test_a_call_whose_retries_are_called_off_counts_as_a_lost_server(monkeypatch):
    def hang_up(request):
        raise httpx.ReadError("reset")

    with temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 8}) as settings:
        monkeypatch.setattr("time.sleep", lambda seconds: setattr(settings.client, "max_retries", 0))
        client = PrefectHttpxSyncClient(transport=httpx.MockTransport(hang_up))
        with client, pytest.raises((AssertionError, httpx.TransportError)) as raised:
            client.get("http://127.0.0.1/api/health")
    assert is_server_lost(raised.value)
    assert not is_server_lost(AssertionError("a fault of ours"))
