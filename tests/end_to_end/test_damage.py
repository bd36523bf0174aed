"""A full disk, and damage to everything that is not a job's folder."""

import random
import resource
from pathlib import Path

import pytest

from tests.harness import Job, Research, verified
from tests.scripted import Turnstile, chat_server, faithful_model, page, small_web

QUESTION = "Who founded the company that owns Tarnwick Ferries?"
TARNWICK = page("Tarnwick Ferries", "Tarnwick Ferries is wholly owned by Ostrava Maritime Holdings Ltd.")
OSTRAVA = page("Ostrava Maritime Holdings", "Ostrava Maritime Holdings Ltd was founded by Ilse Varga in 1987.")
PAGE_BYTES = 4096


def damage(home):
    """A database keeps its first page, so that it opens and then fails."""
    for folder in ("cache", "vectors", "index", "memory"):
        for path in filter(Path.is_file, (home / "data" / folder).rglob("*")):
            content = path.read_bytes()
            kept = PAGE_BYTES if path.suffix == ".sqlite" else len(content) // 2
            path.write_bytes(content[:kept] + random.Random(1).randbytes(max(len(content) - kept, 0)))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can stop another process from writing.")
def test_neither_a_full_disk_nor_damaged_caches_lose_a_finding(research, tmp_path, embeddings):
    research.json("run", "Who?", "--corpus", research.corpus(a_txt="Nobody."), "--no-web", "--time-cap", 1e-9)
    own = Research(tmp_path / "home", tmp_path)  # with the shared home's server, but none of its caches
    own.environment |= research.prefect_variables
    slow = Turnstile(OSTRAVA)
    pages, index = {"/tarnwick": TARNWICK, "/ostrava": slow}, {"tarnwick": ["/tarnwick"], "ostrava": ["/ostrava"]}
    with small_web(pages, index) as web, chat_server(**faithful_model()) as model:
        own.environment |= web.variables | model.variables
        with own.start("run", QUESTION, "--model", "openai/m") as process:
            slow.wait()
            job = Job(next((tmp_path / "jobs").glob("*founded*")))
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, 0))
            slow.opened.set()
            said = process.communicate()[1]
        assert process.returncode == 1 and "File too large" in said and "Traceback" not in said

        damage(own.home)
        own.job("resume", job.id)
        assert "Ilse Varga" in job.stated and not job.report["gaps"]
        found, linked = own.json("search", "founder"), own.json("memory", "show", "Ilse Varga")

        damage(own.home)
        assert found and own.json("search", "founder") == found and own.json("memory", "show", "Ilse Varga") == linked
        damage(own.home)
        assert own.run(QUESTION, "--model", "openai/m").stated == verified(job).stated
