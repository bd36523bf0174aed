"""A configured MCP server, as a connector."""

import json
import socket
import subprocess
import sys

import psutil
import pytest

from connectors.http import HttpClient
from connectors.lookup import Family
from connectors.lookup.discovery import connector_named, discover
from interfaces.services.lookups import search_one
from shoeleather.store.files import write_atomically
from tests.harness import REPOSITORY, wait_for


@pytest.mark.parametrize(
    ("command", "query", "outcome"),
    [
        (sys.executable, "nothing", "empty"),
        (sys.executable, "broken", "unavailable"),
        ("no-such-program", "x", "unavailable"),
    ],
)
def test_a_failure_is_never_an_empty_result(configure, tmp_path, command, query, outcome):
    archive = {"command": command, "args": [str(REPOSITORY / "tests" / "mcp_archive.py")], "tool": "find"}
    archive |= {"query_argument": "words", "env": {"ARCHIVE_KEY": "hunter2-hunter2"}}
    write_atomically(tmp_path / "home" / "settings.yaml", json.dumps({"mcp_servers": {"desk": archive}}))
    with HttpClient() as client:
        answer = search_one(client, configure(), "desk", query, {}, 5)
    assert answer.outcome == outcome and "hunter2" not in answer.detail


def test_a_server_is_reached_by_its_url(configure, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    archive = {"url": f"http://127.0.0.1:{port}/mcp", "tool": "find", "query_argument": "words"}
    write_atomically(tmp_path / "home" / "settings.yaml", json.dumps({"mcp_servers": {"desk": archive}}))
    command = [sys.executable, REPOSITORY / "tests" / "mcp_archive.py", str(port)]
    with subprocess.Popen(command) as server, HttpClient() as client:
        try:
            wait_for(lambda: any(one.status == "LISTEN" for one in psutil.Process(server.pid).net_connections()), 60)
            assert search_one(client, configure(), "desk", "Tarnwick", {}, 5).outcome == "found"
        finally:
            server.kill()


def test_only_a_servers_name_needs_the_settings(configure, tmp_path, monkeypatch):
    servers = {name: {"command": "archive", "tool": "find"} for name in ("desk", "edgar")}
    write_atomically(tmp_path / "home" / "settings.yaml", json.dumps({"mcp_servers": servers}))
    settings = configure()
    monkeypatch.setattr("connectors.lookup.discovery.load_settings", lambda: pytest.fail("The settings were read."))
    assert connector_named("edgar").family != Family.OWN
    assert connector_named("desk", settings).family == Family.OWN
    assert connector_named("drawer", settings) is None
    assert "Another connector has that name" in discover(settings).problems["edgar"]
