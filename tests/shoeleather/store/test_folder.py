"""A job's folder, written by several processes at once."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

from shoeleather.records import Source
from shoeleather.store.checksums import sealed_files
from shoeleather.store.files import sha256
from shoeleather.store.folder import JobFolder

SOURCES = 40
WRITERS = 3


def store(folder, number, text="Some text."):
    original = f"original {number}".encode()
    known = {"extractor": "test", "origin": "local", "url": "file:///a", "title": "A", "extension": "txt"}
    return folder.store_source(Source(sha256=sha256(original), text_sha256=sha256(text), **known), text, original, text)


def size_on_disk(folder):
    return sum(path.stat().st_size for path in (folder.path / "sources").rglob("*") if path.is_file())


def store_all(folder, writer, barrier):
    barrier.wait()
    return [store(folder, number, f"As writer {writer} read it." * (writer + 1)) for number in range(SOURCES)]


@pytest.fixture
def folder(tmp_path):
    return JobFolder(tmp_path / "job")


def test_processes_that_read_the_same_bytes_differently_agree_on_one_text(folder, monkeypatch):
    assert folder.source_bytes == 0
    context = multiprocessing.get_context("fork")
    with context.Manager() as manager, ProcessPoolExecutor(WRITERS, context) as pool:
        barrier = manager.Barrier(WRITERS)
        first, *others = pool.map(store_all, [folder] * WRITERS, range(WRITERS), [barrier] * WRITERS)
    assert others == [first] * (WRITERS - 1)
    for source in first:
        assert sha256(folder.text(source.sha256)) == source.text_sha256
        assert folder.blocks_file(source.sha256).read_text() == folder.text(source.sha256)
    assert set(sealed_files(folder).values()) == {file for source in first for file in folder.files_of(source)}
    expected = size_on_disk(folder)
    monkeypatch.setattr("pathlib.Path.rglob", None)  # the answer needs no walk
    assert folder.source_bytes == expected


def test_the_size_of_the_sources_follows_every_change(folder):
    first = store(folder, 1)
    assert folder.source_bytes == size_on_disk(folder)
    second = store(JobFolder(folder.path), 2)
    folder.amend_source(second.sha256, title="A much longer title")
    folder.store_response(b"{}", "json")
    folder.delete_source(first)
    assert folder.source_bytes == size_on_disk(folder)
    (folder.path / "sources" / "blocks").rename(folder.path / "moved by another program")
    assert folder.source_bytes == size_on_disk(folder)
    (folder.path / ".sources.size").write_bytes(b"\xff damaged")
    assert folder.source_bytes == size_on_disk(folder)


def test_a_folder_is_pickled_as_its_path_alone(folder):
    fresh = pickle.dumps(folder)
    folder.on_event = lambda event: None
    store(folder, 1)
    assert pickle.dumps(folder) == fresh and pickle.loads(fresh).job_file == folder.job_file
