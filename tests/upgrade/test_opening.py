"""What release 1 stored still opens, verifies and exports. None of this needs Prefect."""

import zipfile

import pytest

import shoeleather
from tests.upgrade.release_1 import (
    ACCEPTED,
    FIXTURE,
    INTERRUPTED,
    REJECTED,
    SIGNED_OFF,
    WATCH_RUNS,
    decisions,
    job_in,
)


@pytest.mark.parametrize("job_id", [SIGNED_OFF, *WATCH_RUNS])
def test_a_finished_job_opens_and_verifies(research, job_id):
    path = job_in(research, job_id).path
    assert shoeleather.verify(path).problems == []
    assert shoeleather.read_job(path).status == "completed"
    assert "completed" in [event.kind for event in shoeleather.tail_events(path)]
    assert shoeleather.read_report(path).statements
    quotes = [quote for finding in shoeleather.iter_findings(path) for quote in finding.quotes]
    assert quotes
    for quote in quotes:
        assert shoeleather.read_source(path, quote.source).text[quote.start : quote.end] == quote.text


def test_the_jobs_are_listed_viewed_and_searched_without_being_changed(research):
    statuses = {job["id"]: job["status"] for job in research.json("list")}
    assert statuses == dict.fromkeys([SIGNED_OFF, *WATCH_RUNS], "completed") | {INTERRUPTED: "interrupted"}
    assert ACCEPTED in research.command("view", SIGNED_OFF).stdout
    hits = research.json("search", "wholly owned", "--fts-only", "--kind", "findings")
    assert (hits[0]["job_id"], hits[0]["quote"]["text"]) == (SIGNED_OFF, ACCEPTED)
    assert research.command("verify", SIGNED_OFF).returncode == 0
    sums = f"jobs/{SIGNED_OFF}/SHA256SUMS"
    assert (research.folder / sums).read_bytes() == (FIXTURE / sums).read_bytes()


def test_the_sign_off_holds_and_can_be_changed(research):
    job = job_in(research, SIGNED_OFF)
    assert decisions(research) == {
        ACCEPTED: ("accepted", "Seen in the share register"),
        REJECTED: ("rejected", "The fine was withdrawn"),
    }
    assert REJECTED not in [finding.claim for finding in shoeleather.iter_findings(job.path)]

    [founding] = [finding for finding in shoeleather.iter_findings(job.path) if "Oskarby" in finding.claim]
    research.json("review", SIGNED_OFF, "--reject", founding.id)
    assert ACCEPTED in job.stated and "Oskarby" not in job.stated and REJECTED not in job.stated

    research.json("review", SIGNED_OFF, "--reopen", "6")
    assert REJECTED in job.stated
    assert shoeleather.verify(job.path).problems == []


def test_the_pack_verifies_unless_it_was_changed(research):
    pack = research.folder / "pack.zip"
    assert research.command("verify", pack).returncode == 0

    forged = research.folder / "forged.zip"
    with zipfile.ZipFile(pack) as genuine, zipfile.ZipFile(forged, "w") as copy:
        for name in genuine.namelist():
            copy.writestr(name, genuine.read(name).replace(b"4.2 million", b"9.2 million"))
    assert shoeleather.verify(forged).problems


@pytest.mark.parametrize(("job_id", "said"), [(SIGNED_OFF, ACCEPTED), (WATCH_RUNS[1], "employs 52 people")])
def test_a_job_is_exported_again_without_what_was_rejected(research, job_id, said):
    pack = research.folder / "again.zip"
    exported = research.command("export", job_id, "--zip", "--out", pack)
    assert exported.returncode == 0, exported.stderr
    assert shoeleather.verify(pack).problems == []
    with zipfile.ZipFile(pack) as archive:
        packed = b"\n".join(map(archive.read, archive.namelist())).decode()
    assert said in packed and "fuel spill" not in packed


def test_the_watch_has_its_history(research):
    assert [run["job_id"] for run in research.json("watch", "history", "dunmarrow")] == WATCH_RUNS[::-1]
    changes = shoeleather.compare(*(job_in(research, run).path for run in WATCH_RUNS))
    assert (changes.before.job_id, changes.findings, changes.sources) == (WATCH_RUNS[0], [], [])


def test_the_memory_shows_what_was_accepted_and_not_what_was_rejected(research):
    relations = research.json("memory", "show", "Quillhaven")["relations"]
    [owner] = [relation for relation in relations if relation["relation"] == "owns"]
    assert owner["subject"] == "Brindlemoor Holdings Ltd"
    assert [(finding["job_id"], finding["quote"]) for finding in owner["findings"]] == [(SIGNED_OFF, ACCEPTED)]
    assert REJECTED not in [finding["quote"] for relation in relations for finding in relation["findings"]]
