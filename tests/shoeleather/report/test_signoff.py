"""A person's decisions, in one job and across runs."""

import shutil

import pytest

from interfaces.services.reports import decide
from shoeleather.errors import ShoeleatherError
from shoeleather.records import Review, ReviewStatus
from shoeleather.records.reports import Account, Disagreement
from shoeleather.report.signoff import Decision, add_decisions, reviewed_findings, signed_off
from shoeleather.store.locks import owning
from shoeleather.store.verification import verify
from tasks.publish.backups import amending
from tests.built import built_job, continued
from tests.harness import Research

OWNER = "Tarnwick Ferries is wholly owned by Ostrava Maritime Holdings Ltd, which is registered in Malta."
STAFF = "Tarnwick Ferries employs 52 people at its yard."
ACCEPT, REJECT, REOPEN = ((status, "my note") for status in ("accepted", "rejected", ReviewStatus.OPEN))


def statuses(folder):
    return [finding.review and finding.review.status for finding in reviewed_findings(folder)]


def everything_shown(folder):
    return " ".join(path.read_text() for path in (folder.report_file, folder.markdown_file, folder.html_file))


def test_a_rejected_finding_leaves_every_form_of_the_report_and_can_come_back(configure):
    settings = configure()
    job = built_job(settings, {"owners.txt": OWNER, "staff.txt": STAFF}, [OWNER, STAFF])
    decide(job, settings, {"1": REJECT, "000002": ACCEPT})
    assert "Ostrava" not in everything_shown(job) and "1 accepted, 1 rejected" in job.markdown_file.read_text()
    assert verify(job).problems == []
    decide(job, settings, {"1": REOPEN})
    assert statuses(job) == [None, "accepted"] and "Ostrava" in job.html_file.read_text()
    assert verify(job).problems == []


def test_a_dispute_with_a_rejected_finding_is_said_to_be_one(configure):
    report = built_job(configure(), {"owners.txt": OWNER, "staff.txt": STAFF}, [OWNER, STAFF]).report()
    sides = [Account(value="", finding_ids=[f.id], independent_sources=1, source_class="") for f in report.findings]
    report.disagreements = [Disagreement(kind="contradiction", question_ids=["q1"], sides=sides)]
    report.statements[0].confidence_reason = "your file, disputed"
    report.findings[1].review = Review(status="rejected", at="2025-01-01T00:00:00Z")
    [left] = signed_off(report, report.findings).statements
    assert left.confidence_reason == "your file, disputed by a finding that was rejected"


def test_a_decision_follows_the_evidence_into_other_runs(configure):
    settings = configure()
    first = built_job(settings, {"about.txt": f"{OWNER} {STAFF}"}, [OWNER, STAFF])
    decide(first, settings, {"1": REJECT, "2": ACCEPT})

    moved = built_job(settings, {"about.txt": f"News. {STAFF} {OWNER} More."}, [STAFF, f"{OWNER} More."])
    assert statuses(moved) == ["accepted", "rejected"]
    shutil.rmtree(first.path)
    copied = built_job(settings, {"https://copy.example/": f"Wire. {OWNER} {STAFF}"}, [OWNER, STAFF])
    assert statuses(copied) == ["rejected", None]

    changed = [OWNER.replace("Malta", "Cyprus"), STAFF.replace("52", "41")]
    later = built_job(settings, {"about.txt": " ".join(changed)}, changed)
    assert statuses(later) == ["reopened", "reopened"] and "2 reopened" in later.markdown_file.read_text()
    beside = built_job(settings, {"about.txt": f"{STAFF} {changed[1]}"}, [changed[1]])
    assert statuses(beside) == [None]
    assert statuses(built_job(settings, {"about.txt": OWNER}, [OWNER], goal="Who is in Malta?")) == [None]


def test_a_private_jobs_decisions_reach_only_the_private_runs_of_its_watch(configure):
    settings, files = configure(), {"about.txt": OWNER}
    decide(built_job(settings, files, [OWNER], watch="owners", private=True), settings, {"1": REJECT})
    for options in ({}, {"private": True}, {"watch": "owners"}, {"watch": "other", "private": True}):
        assert not built_job(settings, files, [OWNER], **options).review_file.exists()
    assert statuses(built_job(settings, files, [OWNER], watch="owners", private=True)) == ["rejected"]


def test_a_job_with_the_same_goal_copies_only_decisions_on_its_own_findings(configure):
    settings = configure()
    first = built_job(settings, {"informant.txt": OWNER, "staff.txt": STAFF}, [OWNER, STAFF])
    decide(first, settings, {"1": REJECT, "2": REJECT})
    later = built_job(settings, {"staff.txt": STAFF}, [STAFF])
    assert statuses(later) == ["rejected"] and "informant" not in later.review_file.read_text()
    decide(first, settings, {"2": REOPEN})
    assert statuses(continued(later, settings, {}, [])) == [None]


def test_a_new_decision_outranks_one_from_a_clock_that_runs_ahead(configure):
    settings = configure()
    job = built_job(settings, {"about.txt": OWNER}, [OWNER])
    with amending(job, settings):
        quote = job.report().findings[0].quotes[0]
        add_decisions(job, [Decision(status="accepted", at="2999-01-01T00:00:00Z", place="about.txt", quote=quote)])
    decide(job, settings, {"1": REJECT})
    assert statuses(job) == ["rejected"]


def test_no_decision_is_taken_on_a_job_that_runs_or_was_altered(configure, monkeypatch):
    settings = configure()
    job = built_job(settings, {"owners.txt": OWNER}, [OWNER])
    monkeypatch.setattr(owning.__wrapped__, "__defaults__", (0,))
    with owning(job), pytest.raises(ShoeleatherError, match="is running"):
        decide(job, settings, {"1": REJECT})
    with pytest.raises(ShoeleatherError, match="no finding 7"):
        decide(job, settings, {"1": REJECT, "7": REJECT})
    job.report_file.write_text(job.report_file.read_text().replace("Who owns", "Who robs"))
    with pytest.raises(ShoeleatherError, match=r"report\.json has changed"):
        decide(job, settings, {"1": REJECT})
    assert statuses(job) == [None] and not verify(job).ok


def test_the_command(configure, tmp_path):
    job = built_job(configure(), {"about.txt": f"{OWNER} {STAFF}"}, [OWNER, STAFF])
    research = Research(tmp_path / "home", tmp_path / "home")
    decided = research.json("review", job.path.name, "--reject", "1,2", "--note", "A namesake")
    assert [(one["review"]["status"], one["review"]["note"]) for one in decided] == [("rejected", "A namesake")] * 2
    assert "Every finding was rejected" in job.markdown_file.read_text()
