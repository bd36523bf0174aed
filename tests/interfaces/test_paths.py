"""Paths as users give them."""

import sys

import pytest

import shoeleather
from interfaces.cli import main
from shoeleather.errors import UsageError
from shoeleather.store.files import typed_path
from tasks.collect.files import MAX_DEPTH, list_corpus
from tests.built import built_job

STRANGE = "~no-such-user/x"
RUN = ["run", "Who owns Tarnwick Ferries?", "--no-web", "--corpus", "."]


@pytest.fixture
def refuses(monkeypatch, capsys):
    def check(*arguments):
        monkeypatch.setattr(sys, "argv", ["research", *arguments])
        with pytest.raises(SystemExit, match="2"):
            main()
        assert f"{STRANGE}: there is no home folder" in capsys.readouterr().err

    return check


def test_an_unknown_users_home_is_a_clear_error_in_every_command(configure, refuses):
    job = built_job(configure(RESEARCH_MODELS_CONFIG="embedded"), {"a.txt": "Boats sail."}, ["Boats sail."]).path.name
    for option in ("--corpus", "--playbook", "--models-config"):
        refuses(*RUN, option, STRANGE)
    refuses(*RUN, "--key", "name", "--input-csv", STRANGE)
    for command in ("verify", "status", "resume", "delete"):
        refuses(command, STRANGE)
    refuses("check", STRANGE, "--job", job)
    refuses("export", job, "--zip", "--out", STRANGE)
    refuses("api", "--root", STRANGE)
    with pytest.raises(UsageError, match="no home folder"):
        shoeleather.verify(STRANGE)


@pytest.mark.parametrize("variable", ["RESEARCH_HOME", "RESEARCH_JOBS_ROOT"])
def test_and_in_a_setting(configure, refuses, monkeypatch, variable):
    configure()
    monkeypatch.setenv(variable, STRANGE)
    refuses("list")


def test_a_file_may_begin_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~draft.txt").write_text("Boats sail.")
    assert typed_path("~draft.txt").read_text() == "Boats sail."


def test_what_lies_too_deep_is_a_gap_and_the_rest_is_read(tmp_path):
    folders = [tmp_path / ("d/" * depth) for depth in (MAX_DEPTH, 1100)]
    levels = [folders[1], *folders[1].parents][:1100]
    for level in reversed(levels):
        level.mkdir()
    files = [folder / "note.txt" for folder in folders]
    try:
        for file in files:
            file.write_text("Boats sail.")
        read, gap = list_corpus([str(tmp_path)], [])
    finally:  # shutil.rmtree cannot go this deep
        for file in files:
            file.unlink()
        for level in levels:
            level.rmdir()
    assert (read.path, read.problem, gap.problem) == (files[0], "", "it lies more than 100 folders deep")
