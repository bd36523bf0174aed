"""Two homes that share a real S3 server. Neither a sync nor a pull may destroy what only one side has."""

import random
import shutil
from contextlib import suppress
from itertools import count, product
from uuid import uuid4

import pytest

from connectors.bucket import Bucket, NoSuchKey
from interfaces.services.reports import decide
from shoeleather.brief import Brief
from shoeleather.errors import ShoeleatherError
from shoeleather.report.signoff import decisions_in
from shoeleather.store.folder import JobFolder
from shoeleather.store.inbox import add_to_inbox, inbox_files
from shoeleather.store.jobs import readable_jobs
from shoeleather.store.locks import owning, recovered
from shoeleather.store.verification import verify
from tasks.plan.intake import Intake
from tasks.publish.backups import back_up, sync_both_ways
from tasks.publish.bucket import pull
from tasks.publish.files import rewriting
from tasks.publish.watch_runs import fetch_baseline
from tasks.runtime.folders import find_or_pull, new_job
from tests.built import built_job, continued
from tests.harness import REPOSITORY
from tests.kills import cut_short

URL = "s3://case/desk"
FINED, STAFF = "Tarnwick Ferries was fined for dumping oil.", "Tarnwick Ferries employs 52 people."
REJECT, ACCEPT = ("rejected", "A namesake"), ("accepted", "")


class Machine:
    def __init__(self, settings):
        self.settings, self.name, self.said = settings, "", []

    @property
    def job(self):
        return recovered(JobFolder(self.settings.jobs_dir / self.name))

    def jobs(self):
        return [folder for folder, _ in readable_jobs(self.settings.jobs_dir)]

    def sync(self, job=None):
        return sum(sync_both_ways(job or self.job, URL, self.settings, self.said.append).values())

    def pull(self, name=None):
        return pull(Bucket(URL, self.settings), name or self.name, self.settings, say=self.said.append)[0]

    def review(self, number, verdict):
        decide(self.job, self.settings, {str(number): verdict})

    def go_on(self, sentence, after_stage=lambda: None):
        with owning(job := self.job):
            continued(job, self.settings, {f"{uuid4().hex}.txt": sentence}, [sentence], after_stage)


@pytest.fixture
def machines(s3, configure, tmp_path, monkeypatch):
    """The third has nothing yet."""
    homes = [{"RESEARCH_HOME": str(tmp_path / name), "AWS_EC2_METADATA_DISABLED": "true"} for name in "abc"]
    made = [Machine(configure(**s3.variables, **home)) for home in homes]
    monkeypatch.setattr("boto3.Session.client", lambda *_, **__: s3)  # making one takes a tenth of a second
    return made


def share(machines, job):
    for machine in machines:
        machine.name = job.path.name
    machines[0].sync()
    machines[1].pull()
    return machines[:2]


@pytest.fixture
def pair(machines):
    return share(machines, built_job(machines[0].settings, {"a.txt": f"{FINED} {STAFF}"}, [FINED, STAFF]))


def stated(job):
    assert verify(job).problems == []
    return {statement.text for statement in job.report().statements}


@pytest.mark.parametrize("is_sent_first", [False, True])
def test_decisions_from_two_machines_merge(pair, is_sent_first):
    a, b = pair
    b.review(1, REJECT)
    a.review(2, ACCEPT)
    if is_sent_first:
        b.sync()
    a.sync()
    b.pull()
    assert stated(b.job) == {STAFF} and len(decisions_in(b.job)) == 2
    b.sync()
    a.sync()
    assert stated(a.job) == {STAFF} and a.job.review_file.read_text() == b.job.review_file.read_text()
    assert a.sync() == 0


def test_a_decision_and_a_later_run_meet_whichever_way_they_travel(pair):
    a, b = pair
    a.go_on("It has three boats.")
    b.review(1, REJECT)
    b.sync()
    a.pull()
    assert stated(a.job) == {STAFF, "It has three boats."} and "gone further" in a.said[0]
    a.sync()
    b.review(2, REJECT)
    b.sync()
    assert stated(b.job) == stated(a.pull()) == {"It has three boats."} and len(a.jobs() + b.jobs()) == 2


def test_when_both_have_gone_on_one_run_becomes_a_job_of_its_own(pair):
    a, b = pair
    a.go_on("It has three boats.")
    a.review(1, REJECT)
    b.go_on("It has a yard.")
    b.go_on("It has a shop.")
    a.sync()
    b.sync()
    [aside] = (job for job in b.jobs() if job.path.name != b.name)
    assert aside.path.name in b.said[0] and stated(b.job) == {STAFF, "It has three boats."}
    assert stated(a.pull(aside.path.name)) == {STAFF, "It has a yard.", "It has a shop."}


def test_inbox_files_archive_links_and_logs_merge(pair, tmp_path):
    a, b = pair
    for machine, tip in zip(pair, ("One tip", "Another"), strict=True):
        (tmp_path / "tip.txt").write_text(tip)
        add_to_inbox(machine.job, tmp_path / "tip.txt", 100)
        machine.job.log("test", "noted", tip)
    source = next(b.job.sources())
    with owning(b.job), rewriting(b.job, b.settings, [b.job.source_file(source.sha256)]):
        b.job.amend_source(source.sha256, archive_status="archived", archive_url="https://archive.example/1")
    b.sync()
    a.sync()
    for job in (a.job, b.pull()):
        assert {file.read_text() for file in inbox_files(job)} == {"One tip", "Another"} and verify(job).ok
        assert {event.message for event in job.events()[0]} > {"One tip", "Another"}
        assert job.report().sources[0].archive_url == "https://archive.example/1"


def test_an_edited_copy_neither_replaces_a_sound_one_nor_is_lost_to_it(pair):
    _, b = pair
    b.job.markdown_file.write_text("My own draft")
    with pytest.raises(ShoeleatherError, match=r"report\.md has changed"):
        b.sync()
    assert stated(b.pull()) == {FINED, STAFF}
    assert sum(job.markdown_file.read_text() == "My own draft" for job in b.jobs()) == 1


def test_a_job_of_release_1_merges(machines):
    old = shutil.copytree(REPOSITORY / "tests" / "fixtures" / "format-1", machines[0].settings.jobs_dir / "old-job")
    a, b = share(machines, JobFolder(old))
    b.review(1, REJECT)
    b.sync()
    a.sync()
    assert a.job.report().rejected_findings == 1 and verify(a.job).ok and verify(b.pull()).ok


@pytest.mark.parametrize(("was_private", "is_private"), [(False, False), (True, True), (True, False)])
def test_a_watchs_next_run_knows_what_was_decided_elsewhere(machines, was_private, is_private):
    a, b = share(machines, built_job(machines[0].settings, {"a.txt": FINED}, [FINED], watch="w", private=was_private))
    b.review(1, REJECT)
    b.sync()
    run = new_job(Intake(brief=Brief(goal="Fines", private=is_private)), a.settings, uuid4(), "w")
    fetch_baseline(a.settings, run.job(), URL)
    assert len(decisions_in(run)) == (was_private == is_private)


@pytest.mark.parametrize(
    ("seed", "rounds"), [(0, 1), *(pytest.param(seed, 2, marks=pytest.mark.slow) for seed in (0, 1))]
)
def test_no_decision_or_finding_is_lost_however_steps_and_kills_interleave(machines, seed, rounds):
    chance, numbers = random.Random(seed), count()
    pair = share(machines, built_job(machines[0].settings, {"a.txt": FINED}, [FINED], s3=URL if seed % 2 else None))
    bucket = Bucket(URL, pair[0].settings)

    def review(machine):
        number = chance.choice([path.stem for path in machine.job.finding_files()])
        machine.review(number, (chance.choice(["accepted", "rejected", "open"]), f"Note {next(numbers)}"))

    def go_on(machine):
        job = find_or_pull(machine.name, machine.settings)
        url = chance.choice([URL, None])  # or the bucket is down
        machine.go_on(f"It has {next(numbers)} boats.", lambda: back_up(job, url, machine.settings))

    def holdings(jobs):
        decided = {decision.note for job in jobs for decision in decisions_in(job)}
        return decided | {finding.claim for job in jobs for finding in job.findings()}

    def sent_decisions():
        with suppress(NoSuchKey):
            return set(bucket.read(f"{pair[0].name}/review.jsonl").splitlines())
        return set()

    steps = list(product(pair, [review, go_on, Machine.pull] + [review, Machine.sync] * 2))
    for machine, step in [step for _ in range(rounds) for step in chance.sample(steps, len(steps))]:
        before, sent = holdings(machine.jobs()), sent_decisions()
        with suppress(ShoeleatherError), cut_short(chance.choice([-1, -1, chance.randrange(40)])):
            step(machine)
        assert holdings(machine.jobs()) >= before and sent_decisions() >= sent
        assert all(verify(job).ok for job in machine.jobs() if job.checksums_file.exists())

    everything = holdings([job for machine in pair for job in machine.jobs()])
    for machine in pair:  # each ends what a kill left unfinished, and syncs
        for job in machine.jobs():
            for _ in range(2):
                if not job.checksums_file.exists():
                    continued(job, machine.settings, {}, [])
                with suppress(ShoeleatherError):
                    machine.sync(job)
    for machine in (*pair, *pair):
        for job in machine.jobs():
            machine.sync(job)
    pulled = [machines[2].pull(name) for name in bucket.folders()]
    assert holdings(pulled) == everything
    assert stated(pair[0].job) == stated(pair[1].job) == stated(machines[2].job)
    for job in pulled:
        latest = {decision.quote.text: decision.status for decision in decisions_in(job)}
        assert stated(job) == {finding.claim for finding in job.findings() if latest.get(finding.claim) != "rejected"}
