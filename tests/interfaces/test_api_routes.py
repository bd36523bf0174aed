"""The routes that run no flow, called in this process."""

import os
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from interfaces.api.errors import MAX_UPLOAD_REQUEST_BYTES, Forbidden
from interfaces.api.roots import callers_brief, confine_again
from interfaces.api.server import build_server
from interfaces.cli.reports import commands
from interfaces.services import uploads
from interfaces.services.reports import decide, headline_of
from interfaces.services.storage import delete_job
from shoeleather.brief import Brief, Watch, copy_file
from shoeleather.records import CORPUS, Answer, Lead, Question
from shoeleather.store.files import write_record
from tasks.collect.reading import Item
from tasks.plan.intake import Intake
from tasks.runtime.folders import new_job
from tests.built import built_job, watch_runs

STAFF = "Tarnwick Ferries employs 52 people at its yard."
FLEET = "Tarnwick Ferries runs three vessels."
FINE = "Tarnwick Ferries was fined for dumping oil in the harbour."
MULTIPART = {"Content-Type": "multipart/form-data; boundary=cut"}


@pytest.fixture
def config(configure):
    return configure(RESEARCH_MODELS_CONFIG="embedded", RESEARCH_ENTAILMENT_MODEL="none")


@pytest.fixture
def client(config):
    guarded = build_server(config, ["token"], say=print).config.app
    return TestClient(guarded, "http://127.0.0.1", headers={"Authorization": "Bearer token"})


def upload(client, *files):
    response = client.post("/uploads", files=[("files", file) for file in files])
    assert response.status_code == 201, response.text
    return Path(*response.json()["corpus"])


def files_under(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def job_reading(config, corpus):
    return new_job(Intake(brief=Brief(goal="Ferries", corpus=[str(corpus)])), config, uuid4())


def test_an_upload_can_be_read_by_a_job_with_no_root(client, config):
    large = os.urandom(3_000_000)  # more than any other request may have
    corpus = upload(client, ("case/a.txt", b"a"), ("case/mail/Über “b”.bin", large), ('case/"c".txt', b""))
    assert files_under(corpus) == {"a.txt": b"a", "mail/Über “b”.bin": large, '"c".txt': b""}
    assert callers_brief({"goal": "Ferries", "corpus": [str(corpus)]}, config).corpus == [str(corpus)]
    assert client.post("/jobs", json={"goal": "Ferries", "corpus": [f"{corpus}/../../.."]}).status_code == 403
    assert upload(client, ("a.txt", b"a")) == upload(client, ("a.txt", b"a")) != upload(client, ("a.txt", b"b"))


def test_whatever_a_file_is_named_it_stays_inside_and_replaces_none(client, config, tmp_path):
    names = ["../../../out.txt", f"{tmp_path}/out.txt", "..", ".env", "same.txt", "same.txt", "é" * 300 + ".pdf"]
    corpus = upload(client, *((name, bytes([number])) for number, name in enumerate(names)))
    kept = files_under(corpus)
    assert sorted(kept.values()) == [bytes([number]) for number in range(len(names))]
    assert {"out.txt", "_env", "same.txt", "same (2).txt"} < set(kept) and any(name.endswith("é.pdf") for name in kept)
    assert corpus.parent == config.home / "uploads" and len(files_under(tmp_path)) == len(names)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["..", ".", "/", "\\", "a", " ", "\0", "\n", "~", "\u202e", "é" * 60]), max_size=5))
def test_any_name_is_kept_in_plain_sight(config, parts):
    with uploads.receiving(config) as received:
        received.add("".join(parts), BytesIO())
        [path] = (path for path in received.keep().rglob("*") if path.is_file())
    assert not any(step.startswith(".") for step in path.resolve().relative_to(config.home / "uploads").parts)


def test_a_refused_upload_leaves_nothing_behind(client, config, monkeypatch):
    part = b'--cut\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\nwhole\r\n'
    two = [("files", ("a", b"123")), ("files", ("b", b"456"))]
    for request, status, words in [
        ({"files": two, "headers": {"Authorization": ""}}, 401, "token"),
        ({"content": part + part, "headers": MULTIPART}, 400, "whole"),  # it is cut short
        ({"content": b"--cut--\r\n", "headers": MULTIPART}, 400, "file"),
        ({"content": b"x", "headers": MULTIPART | {"Content-Length": str(MAX_UPLOAD_REQUEST_BYTES + 1)}}, 413, "1 GB"),
        ({"json": {"files": []}}, 400, "multipart"),
        ({"files": two, "data": {"name": "x"}}, 400, "nothing else"),
        ({"files": [*two, ("files", ("a/b", b""))]}, 400, "same name"),
        ({"files": [("files", ("deep/" * 200 + "a", b""))]}, 400, "deep"),
    ]:
        response = client.post("/uploads", **request)
        assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text
    for limit in ("MAX_BYTES", "MAX_FILES"):
        with monkeypatch.context() as patch:
            patch.setattr(uploads, limit, 1)
            assert "1 GB and 10,000 files" in client.post("/uploads", files=two).json()["detail"]
    assert list((config.home / "uploads").iterdir()) == []


def test_an_upload_goes_when_nothing_reads_it(client, config):
    shared, watched, unused = (upload(client, (name, b"x")) for name in "abc")
    first, second = job_reading(config, shared), job_reading(config, shared)
    watch = Watch(name="w", brief=Brief(goal="Ferries", corpus=[str(watched)]), cron="0 6 * * *", timezone="UTC")
    write_record(copy_file(config.home, "w"), watch)
    for folder in (shared, watched, unused):
        os.utime(folder, (0, 0))
    fresh = upload(client, ("d", b"x"))
    delete_job(first, config, print)
    assert set(fresh.parent.iterdir()) == {shared, watched, fresh}
    shared.touch()
    delete_job(second, config, print)
    assert set(fresh.parent.iterdir()) == {watched, fresh}
    assert [one["name"] for one in client.get("/watches").json()["watches"]] == ["w"]  # and no server was started


def test_a_job_from_the_command_line_reads_nothing_new_outside_the_roots(client, config, tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    (file := corpus / "a.txt").write_text(STAFF)
    job = job_reading(config, corpus)
    job.store_coverage([Item.at(CORPUS, file.name, file.as_uri()).attempt])
    confine_again(job, config)
    assert client.post("/watches", json={"job_id": job.path.name, "cron": "@daily"}).status_code == 403
    (added := corpus / "b.txt").write_text("secret")
    assert client.post(f"/jobs/{job.path.name}/rerun").status_code == 403
    assert client.post(f"/jobs/{job.path.name}/continue", json={"question": "Who?"}).status_code == 403
    added.unlink()
    os.utime(file, (2**32, 2**32))
    with pytest.raises(Forbidden):
        confine_again(job, config)


def test_a_wrong_request_says_what_is_wrong(client, config):
    job = built_job(config, {"a.txt": STAFF}, [STAFF]).path.name
    for path, body, status, words in [
        (f"/jobs/{job}/continue", {"question": " ? "}, 400, "question is empty"),
        (f"/jobs/{job}/check", {"text": "# Only a heading"}, 400, "no sentence"),
        (f"/jobs/{job}/export", {"format": "pdf", "timestamp": True}, 400, "time stamp"),
        ("/watches", {"cron": "@daily"}, 400, "either"),
        ("/watches", {"cron": "often", "brief": {"goal": "Ferries"}}, 400, "cron"),
        ("/watches", {"cron": "@daily", "brief": {"goal": "Ferries", "corpus": [str(config.home)]}}, 403, "uploads"),
        ("/watches/.hidden/pause", {}, 400, "name"),
    ]:
        response = client.post(path, json=body)
        assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text


def test_a_headline_gives_the_latest_answer_and_the_worst_red_flag_each_with_its_party(config):
    report = built_job(config, {"a.txt": f"{STAFF} {FINE}"}, [STAFF, FINE]).report()
    report.questions[0].answer = Answer(text="52 people", finding_ids=["000001"])
    assert headline_of(report, []) == "52 people."
    report.statements[0].about, report.red_flags = "Harbour Holdings", ["000002"]
    report.questions.append(Question(id="q2", text="Who audits Tarnwick Ferries?"))
    rest = "1 possible red flag. 1 of 2 questions answered."
    assert headline_of(report, []) == f"52 people (about Harbour Holdings). {rest}"
    assert headline_of(report, ["Who audits it?"]) == f"Who audits Tarnwick Ferries? No answer found. {rest}"
    flag = {"section": "summary", "lead": Lead(part="red_flag", label="Fine"), "about": "Tarnwick Ferries"}
    report.statements.append(report.statements[1].model_copy(update=flag))
    assert "1 possible red flag, led by “Fine” (Tarnwick Ferries)." in headline_of(report, [])


def test_a_rejected_change_leaves_the_list_of_jobs(client, config):
    _, run = watch_runs(config, [FLEET], [FLEET, FINE])
    listed = client.get("/jobs").json()
    assert [job["has_changes"] for job in listed] == [True, False] and FINE in listed[0]["headline"]
    decide(run, config, {"2": ("rejected", "")})
    newest = client.get("/jobs").json()[0]
    assert not newest["has_changes"] and newest["headline"].startswith("No finding changed")


def test_an_export_says_when_it_holds_rejected_text(client, config):
    job = built_job(config, {"Über.txt": f"{STAFF} {FLEET}", "other.txt": FINE}, [STAFF, FLEET, FINE])

    def warning(kind):
        response = client.post(f"/jobs/{job.path.name}/export", json={"format": kind})
        return unquote(response.raise_for_status().headers.get("Shoeleather-Warning", ""))

    decide(job, config, {"3": ("rejected", "")})
    assert warning("zip") == ""  # its file is no longer cited, and so is left out
    decide(job, config, {"2": ("rejected", "")})
    assert "1 rejected finding are in “Über.txt”." in warning("zip") == warning("md-bundle") and not warning("json")
    assert f"Warning: {warning('zip')}" in CliRunner().invoke(commands, ["export", job.path.name, "--zip"]).stderr
    decide(job, config, {"2": ("open", "")})
    assert warning("zip") == ""
