"""Whole jobs against a Wayback Machine on loopback."""

import json
from datetime import UTC, datetime

import pytest

from tests.harness import verified
from tests.scripted import everything_sent, page, small_web
from tests.wayback_server import OUTAGE, wayback_server

FACTS = {
    "/old": "Tarnwick Ferries employs 52 people.",
    "/new": "Tarnwick Ferries is owned by Ostrava Ltd.",
    "/refused": "Tarnwick Ferries reported revenue of £4m in 2024.",
    "/signed": "Tarnwick Ferries was founded in 1987.",
}
PAGES = {path: page("Tarnwick Ferries", fact) for path, fact in FACTS.items()}
GOAL = "Due diligence on Tarnwick Ferries Ltd"
KEYS = {"RESEARCH_WAYBACK_ACCESS_KEY": "access", "RESEARCH_WAYBACK_SECRET_KEY": "hunter2"}


pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def no_saves_yet(research):
    (research.home / "data" / "wayback-saves.json").unlink(missing_ok=True)


def states(job, web):
    return {
        s["url"].removeprefix(web.url): s["archive_status"] for s in job.report["sources"] if s["origin"] == "public"
    }


def test_each_cited_page_gets_a_link_or_a_reason(research):
    corpus = research.corpus(memo_txt="Tarnwick Ferries Ltd was fined £300 by the harbour regulator.")
    with small_web(PAGES, {}) as web, wayback_server(keys=("access", "hunter2"), polls=1000) as archive:
        research.environment |= archive.variables | KEYS | {"RESEARCH_ARCHIVE_WAIT_SECONDS": "9"}
        recent = archive.add(f"{web.url}/old")
        archive.add(
            f"{web.url}/dead",
            datetime(2019, 5, 1, tzinfo=UTC),
            page("Tarnwick Ferries", "Tarnwick Ferries owes £2m on a bank loan."),
        )
        archive.failing[f"{web.url}/refused"] = "blocked-url"
        urls = [f"--url={web.url}{path}" for path in ("/old", "/new", "/refused", "/signed?token=abc123", "/dead")]
        job = research.run(GOAL, "--no-web", "--corpus", corpus, *urls)

        assert states(job, web) == {
            "/old": "archived",
            "/dead": "archived",
            "/new": "pending",
            "/refused": "pending",
            "/signed?token=abc123": "failed",
        }
        assert (
            recent in job.markdown
            and "The link is dead.** This was read from the archive's copy of 2019-05-01" in job.markdown
        )
        assert "£2m" in job.stated and "£300" in job.stated

        archive.polls = 0
        assert research.command("archive", job.id).returncode == 1
    assert (states(verified(job), web)["/new"], states(job, web)["/refused"]) == ("archived", "failed")
    assert sorted(archive.saves) == [f"{web.url}/new", f"{web.url}/refused"]
    assert "abc123" not in everything_sent(archive) and "memo" not in everything_sent(archive)


def test_no_archive_sends_nothing_and_an_outage_leaves_a_page_pending(research):
    with small_web(PAGES, {}) as web, wayback_server() as archive:
        research.environment |= archive.variables
        job = research.run(GOAL, "--no-web", "--no-archive", f"--url={web.url}/new", f"--url={web.url}/dead")
        assert "--force" in research.command("archive", job.id).stderr
        assert not archive.requests and states(job, web) == {"/new": None}

        archive.script("save", OUTAGE)
        [pending] = json.loads(research.command("archive", job.id, "--force", "--wait", 0.2, "--json").stdout)
        assert pending["archive_status"] == "pending" and "503" in pending["archive_reason"]
        assert research.json("archive", job.id, "--force")[0]["archive_url"] in verified(job).markdown
