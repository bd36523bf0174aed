"""A rejected finding leaves whatever shows a watch's changes."""

import pytest

import shoeleather
from interfaces.reviewing import decide
from shoeleather.changes.comparing import compare
from shoeleather.changes.snapshots import snapshot_of
from shoeleather.changes.versions import Readers
from shoeleather.checksums import write_checksums
from shoeleather.documents import store_document
from shoeleather.files import write_record
from shoeleather.signoff.changes import signed_off_changes
from shoeleather.signoff.decisions import Decision, add_decisions
from tasks.publishing import write_changes
from tests.built import built_job

FLEET = "Tarnwick Ferries runs three vessels."
FINE = "Tarnwick Ferries was fined for dumping oil in the harbour."


@pytest.fixture
def watched(configure):
    settings = configure()

    def watched(before, after):
        first = built_job(settings, {"notes.txt": " ".join(before)}, before, watch="w")
        job = built_job(settings, {"notes.txt": " ".join(after)}, after, watch="w")
        comparison = compare(snapshot_of(first), snapshot_of(job), Readers(None, lambda *_: ""))
        for version in comparison.older:
            store_document(job, version.source, version.document, version.original)
        write_record(job.changes_file, comparison.changes)
        write_changes(job)
        write_checksums(job)
        return job, settings

    return watched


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
