"""A rejected finding leaves whatever shows a watch's changes."""

import pytest

import shoeleather
from interfaces.services.reports import decide
from shoeleather.report.signoff import Decision, add_decisions, signed_off_changes
from tests.built import watch_runs

FLEET = "Tarnwick Ferries runs three vessels."
FINE = "Tarnwick Ferries was fined for dumping oil in the harbour."


@pytest.fixture
def watched(configure):
    settings = configure()
    return lambda before, after: (watch_runs(settings, before, after)[-1], settings)


def test_a_rejected_finding_leaves_the_changes_and_comes_back_when_the_decision_is_undone(watched):
    job, settings = watched([FLEET], [FLEET, FINE])
    [finding] = [one.id for one in job.report().findings if one.quotes[0].text == FINE]
    for status, is_shown in ("rejected", False), ("open", True):
        decide(job, settings, {finding: (status, "")})
        changes = signed_off_changes(job)
        assert ("dumping oil" in changes.model_dump_json(), bool(changes.headline)) == (is_shown, is_shown)
        assert ("dumping oil" in (job.path / "changes.md").read_text(encoding="utf-8")) == is_shown
        assert ("rejected findings" in changes.caveat) != is_shown
        assert shoeleather.verify(job.path).problems == []


def test_what_replaced_a_rejected_quote_is_new(watched):
    job, _ = watched([FLEET], [FLEET.replace("three", "nine")])
    [change] = job.changes().findings
    add_decisions(job, [Decision(status="rejected", place="notes.txt", quote=change.before)])
    changes = signed_off_changes(job)
    assert (change.kind, [one.kind for one in changes.findings]) == ("changed", ["new"])
    assert "nine vessels" in changes.headline and "three" not in changes.model_dump_json()
