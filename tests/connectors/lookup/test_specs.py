"""What the specs drive: the catalogue, the commands, and connectors from other packages."""

import json

import pytest

from connectors.lookup.discovery import discover
from connectors.search import PROVIDERS
from tests.connectors.lookup.replay import cases_of, variables_for
from tests.harness import Research
from tests.loopback import Reply, serve

PLUGIN = """
from connectors.lookup import Connector, Family, Lead

SPEC = Connector(
    name="parish", publisher="A parish", family=Family.ARCHIVES, description="Registers", takes="name",
    search=lambda service, query, options: [Lead(url="https://parish.example/" + query)],
    tested="documented", search_form="https://parish.example/", probe="Marsh",
)
"""


@pytest.fixture
def research(tmp_path):
    return Research(tmp_path / "home", tmp_path)


def test_another_package_adds_a_connector_and_a_broken_one_stops_nothing(research, tmp_path):
    (tmp_path / "parish-1.dist-info").mkdir()
    (tmp_path / "parish-1.dist-info" / "METADATA").write_text("Name: parish\nVersion: 1\n")
    points = "[shoeleather.connectors]\nparish = parish:SPEC\nbroken = absent:SPEC\n"
    (tmp_path / "parish-1.dist-info" / "entry_points.txt").write_text(points)
    (tmp_path / "parish.py").write_text(PLUGIN)
    listed = research.command("connectors", "list", "--json", PYTHONPATH=str(tmp_path))
    tested = {entry["name"]: entry["tested"] for entry in json.loads(listed.stdout)}
    assert set(tested) == {*discover().connectors, *PROVIDERS, "parish"} and tested["parish"] == "documented"
    assert "broken (absent:SPEC) was not loaded" in listed.stderr


def test_search_and_probe_tell_a_failure_from_nothing(research):
    specs, cases = discover().connectors, cases_of("nonprofits")

    def answer(request):
        if request.path.startswith("/lda"):
            return Reply("", 400)
        return (
            cases.searches[0] if "state[id]" in request.query or "organizations" in request.path else cases.empty
        ).answer("nonprofits", request)

    with serve(answer) as server:
        variables = variables_for(specs["nonprofits"], server.url) | variables_for(specs["lda"], server.url)
        arguments = "connectors", "search", "nonprofits", "Varrowmere Foundation"
        found = research.command(*arguments, "--option", "state=oh", **variables)
        failed = research.command("connectors", "search", "lda", "Varrowmere", **variables)
        probed = research.command("connectors", "probe", "nonprofits", "lda", "--json", **variables)
    assert found.returncode == 0 and "Total revenue: $481,200" in found.stdout
    assert failed.returncode == 1 and "Could not check" in failed.stdout
    details = {probe["name"]: probe["detail"] for probe in json.loads(probed.stdout) if probe["state"] == "fail"}
    assert probed.returncode == 1 and "found nothing" in details["nonprofits"] and "unavailable" in details["lda"]
