"""Copies of jobs in a real S3 server."""

import shutil

import pytest

from connectors.bucket import Bucket
from connectors.errors import Unavailable
from shoeleather.store.checksums import write_checksums
from shoeleather.store.folder import JobFolder
from shoeleather.store.verification import verify
from tasks.publish.bucket import NotWhole, pull, push
from tests.harness import REPOSITORY


@pytest.fixture
def settings(s3, configure):
    return configure(**s3.variables, AWS_EC2_METADATA_DISABLED="true")


@pytest.fixture
def bucket(settings):
    return Bucket("s3://case/desk", settings)


@pytest.fixture
def folder(tmp_path):
    return JobFolder(shutil.copytree(REPOSITORY / "tests" / "fixtures" / "format-1", tmp_path / "jobs" / "job"))


def test_only_what_changed_is_sent(bucket, folder, s3, settings):
    assert push(folder, bucket, settings) == sum(path.is_file() for path in folder.path.rglob("*"))
    assert push(folder, bucket, settings) == 0
    s3.put_object(Bucket="case", Key="desk/job/goal.md", Body=b"Another goal")
    with pytest.raises(NotWhole, match=r"goal\.md"):
        pull(bucket, "job", settings)
    assert push(folder, bucket, settings) == 2  # with the checksums
    assert verify(pull(bucket, "job", settings)[0]).ok


@pytest.mark.parametrize("survives", [0, 1, 2, 3])
def test_an_upload_that_is_cut_short_is_never_taken_for_a_whole_job(bucket, folder, settings, monkeypatch, survives):
    push(folder, bucket, settings)
    (folder.path / "goal.md").write_text("A new goal")
    folder.update_job(runs=2)
    write_checksums(folder)
    allowed, put = iter(range(survives)), bucket.put

    def failing(*arguments):
        if next(allowed, None) is None:
            raise Unavailable("down")
        return put(*arguments)

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(bucket, "put", failing)
        push(folder, bucket, settings)
    with pytest.raises(NotWhole):
        pull(bucket, "job", settings)
    assert pull(bucket, "job", settings, unfinished_too=True)[0].job().status == "interrupted"
    push(folder, bucket, settings)
    assert verify(pull(bucket, "job", settings)[0]).ok


def test_a_key_cannot_lead_out_of_the_job(bucket, folder, settings, tmp_path, monkeypatch):
    push(folder, bucket, settings)
    listed = bucket.etags("job") | dict.fromkeys(["../../escaped", "/escaped", ".owner.json"], "x")
    monkeypatch.setattr(bucket, "etags", lambda _: listed)
    assert verify(pull(bucket, "job", settings)[0]).ok and not list(tmp_path.rglob("escaped"))


def test_an_outage_is_reported_and_caught_up(research, s3, silent_port):
    options = [
        "--corpus",
        research.corpus(a_txt="Tarnwick Ferries employs 52 people."),
        "--no-web",
        "--s3",
        "s3://case/",
    ]
    down = s3.variables | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{silent_port}"}
    stranded = research.run("How many people does Tarnwick Ferries employ?", *options, **down)
    assert stranded.stderr.count("The job is safe on this disk") == 1
    later = research.run("Who works for Tarnwick Ferries?", *options, **s3.variables)
    assert research.json("sync", **s3.variables) == {"files_sent": {stranded.id: 0, later.id: 0}}
    elsewhere = {"RESEARCH_JOBS_ROOT": str(research.folder / "elsewhere")}
    assert research.job("pull", f"s3://case/{stranded.id}", **s3.variables, **elsewhere).stated == stranded.stated
