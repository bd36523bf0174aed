"""A round that was cut short is replayed from the job's journal."""

from contextlib import contextmanager
from uuid import uuid4

import pytest

from shoeleather.brief import Brief
from tasks.collect import files
from tasks.collect.files import list_corpus
from tasks.plan.intake import Intake
from tasks.runtime.folders import new_job
from tasks.runtime.opening import open_run
from tests.scripted import page, small_web


@pytest.fixture
def run_of(configure):
    """Opens runs of one job. None of them indexes what it read, as if each died before the round's end."""

    def job(**variables):
        settings, intake = configure(RESEARCH_ALLOW_HOSTS="127.0.0.1", **variables), Intake(brief=Brief(goal="Mills"))
        intake.brief.web = bool(variables)
        folder = new_job(intake, settings, uuid4())

        @contextmanager
        def run():
            with open_run(folder, intake, settings) as (_, _, collector):
                yield collector

        return run

    return job


def test_a_search_and_a_page_are_not_sent_again(run_of):
    with small_web({"/mill": page("The mill", "Ada Roe built the mill in 1802.")}, {"mill": ["/mill"]}) as web:
        run, results = run_of(RESEARCH_SEARCH="searxng", **web.variables), []
        for _ in range(2):
            with run() as collector:
                [search] = collector.search(["mill"], 1)
                results.append((search.urls, [reading.source.sha256 for reading in collector.read_pages(search.urls)]))
                collector.run.folder.coverage_file.unlink()
            results.append(len(web.requests))
    assert results[:2] == results[2:] and results[0][1]


def test_a_file_is_read_again_only_if_it_has_changed_or_its_source_has_gone(run_of, tmp_path, monkeypatch):
    run, read, real = run_of(), [], files._read_file
    monkeypatch.setattr(files, "_read_file", lambda reader, file: read.append(file.name) or real(reader, file))
    paths = [tmp_path / f"{name}.txt" for name in ("kept", "redacted", "gone")]
    for path in paths:
        path.write_text(f"The informant of {path.stem} is Ada Roe.")
    with run() as collector:
        *_, gone = collector.read_files(list_corpus(paths, skipping=[]))
        collector.run.folder.delete_source(gone.source)
    paths[1].write_text("The informant is not named.")
    with run() as collector:
        readings = collector.read_files(list_corpus(paths, skipping=[]))
        texts = [collector.run.folder.text(reading.source.sha256) for reading in readings]
    assert read[3:] == ["redacted.txt", "gone.txt"]
    assert [text.strip() for text in texts] == [path.read_text() for path in paths]
