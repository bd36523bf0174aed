"""The caches that jobs share: bytes, and vectors in sqlite-vec."""

import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from shoeleather.store.databases import Cache, empty_if_idle
from shoeleather.store.files import sha256
from shoeleather.store.search_index import Scope, SearchIndex
from shoeleather.store.vectors import VectorStore
from tests.built import built_job

MODEL = "onnx/model"
WRITERS = 3
PAGE_BYTES = 4096


def vectors_of(texts, size=8):
    return {text: np.random.default_rng(list(text.encode())).random(size, dtype=np.float32) - 0.4 for text in texts}


def as_bytes(vectors):
    return {text: vector.tobytes() for text, vector in vectors.items()}


def stored(folder, texts):
    with closing(VectorStore(folder, MODEL)) as store:
        return as_bytes(store.get(texts))


def filled(folder, vectors):
    with closing(VectorStore(folder, MODEL)) as store:
        store.put(vectors)
        return store.path


def write_to_both(folders, writer, barrier):
    for folder in folders:
        barrier.wait(60)
        with closing(Cache(folder / "cache.sqlite")) as cache, closing(VectorStore(folder, MODEL)) as store:
            for texts in (["shared"], [f"of {writer}", "shared"]):
                cache.put(as_bytes(vectors_of(texts)))
                store.put(vectors_of(texts))
                assert cache.get(texts) == as_bytes(store.get(texts)) == as_bytes(vectors_of(texts))


def test_processes_that_make_and_fill_the_same_files_at_once_lose_nothing(tmp_path):
    folders, context = [tmp_path / str(number) for number in range(10)], multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(WRITERS, context) as pool:
        list(pool.map(write_to_both, [folders] * WRITERS, range(WRITERS), [manager.Barrier(WRITERS)] * WRITERS))
    expected = as_bytes(vectors_of(["shared", *(f"of {writer}" for writer in range(WRITERS))]))
    for folder in folders:
        with closing(Cache(folder / "cache.sqlite")) as cache:
            assert cache.get(expected) == stored(folder, expected) == expected


def test_the_vectors_of_release_1_are_kept(tmp_path):
    expected = as_bytes(vectors_of(["one", "two"]))
    with closing(Cache(tmp_path / f"{sha256(MODEL)[:16]}.sqlite")) as cache:
        cache.put(expected)
    assert stored(tmp_path, expected) == stored(tmp_path, expected) == expected


def test_a_vector_that_has_changed_on_disk_is_a_miss_until_it_is_stored_again(tmp_path):
    vectors = vectors_of(["one", "two"])
    path, content = filled(tmp_path, vectors), vectors["one"].tobytes()
    path.write_bytes(path.read_bytes().replace(content, content[::-1]))
    assert list(stored(tmp_path, vectors)) == ["two"]
    filled(tmp_path, {"one": vectors["one"]})
    assert stored(tmp_path, vectors) == as_bytes(vectors)


def test_damage_to_any_page_costs_only_the_vectors(tmp_path):
    vectors = vectors_of(map(str, range(40)), size=64)
    path = filled(tmp_path, vectors)
    whole = path.read_bytes()
    for at in range(0, len(whole), PAGE_BYTES):
        path.write_bytes(whole[:at] + random.Random(at).randbytes(PAGE_BYTES) + whole[at + PAGE_BYTES :])
        assert stored(tmp_path, vectors).items() <= as_bytes(vectors).items()
        filled(tmp_path, vectors), filled(tmp_path, vectors)  # the first may only find the damage
        assert stored(tmp_path, vectors) == as_bytes(vectors)


def test_a_model_whose_vectors_change_their_size_starts_afresh(tmp_path):
    filled(tmp_path, vectors_of(["one"]))
    longer = vectors_of(["two"], size=16)
    filled(tmp_path, longer), filled(tmp_path, longer)
    assert stored(tmp_path, ["one", "two"]) == as_bytes(longer)


def test_the_vectors_can_be_cleared(tmp_path):
    assert empty_if_idle(filled(tmp_path, vectors_of(["one"])))
    filled(tmp_path, vectors_of(["two"]))
    assert list(stored(tmp_path, ["one", "two"])) == ["two"]


@pytest.mark.parametrize("limit", [1, 5, 5000])
def test_the_nearest_passages_of_a_job_are_those_with_the_highest_cosine(configure, tmp_path, limit):
    settings = configure()
    texts = [[f"Ferry {job} carries {number} cars." for number in range(20)] for job in range(2)]
    jobs = [built_job(settings, {f"{at}.txt": text for at, text in enumerate(own)}, own[:1]) for own in texts]
    vectors, query = vectors_of(texts[0] + texts[1]), vectors_of(["query"])["query"]
    cosines = {text: vectors[text] @ query / np.linalg.norm(vectors[text]) / np.linalg.norm(query) for text in texts[0]}
    expected = [text for text in sorted(cosines, key=cosines.get, reverse=True) if cosines[text] >= 0.2][:limit]
    scope = Scope(jobs[0].path.name, "sources")
    with (
        closing(SearchIndex(tmp_path / "index.sqlite", settings.jobs_dir)) as index,
        closing(VectorStore(tmp_path, MODEL)) as store,
    ):
        index.refresh(jobs, pytest.fail)
        index.use_vectors(store.path)
        assert sorted(index.unembedded(scope, -1)) == sorted(texts[0]) and not index.by_meaning(query, scope, limit, 0)
        store.put(vectors)
        found = [index.hit(passage, scope, 0).quote.text for passage in index.by_meaning(query, scope, limit, 0.2)]
        assert found == expected != [] and not index.unembedded(scope, -1)
