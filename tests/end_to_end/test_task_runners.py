"""Files are read and questions answered in other processes, which may die at any moment."""

import os
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import psutil
import pytest

from tasks.answer.answers import QUESTIONS_FOR_WORKERS
from tasks.collect.extracting import LARGE_BYTES
from tests.harness import Research, clean_environment, wait_for

# A worker acts when it opens a file whose path holds the given words.
SABOTAGE = """
import os, signal, sys, time

def act(event, arguments):
    if event == "open" and {{"--multiprocessing-fork", "--process-name"}} & set(sys.orig_argv):
        for words, what in {acts!r}.items():
            marker = os.path.join({folder!r}, what)
            is_spent = what.startswith("once") and os.path.exists(marker)
            if words in str(arguments[0]) and not str(arguments[0]).endswith(".tmp") and not is_spent:
                os.makedirs(os.path.join(marker, str(os.getpid())))
                time.sleep(600) if what == "hang" else os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(act)
"""
CLUSTER = """
from distributed import LocalCluster
options = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50)
with LocalCluster(**options) as cluster:
    print(cluster.scheduler_address, flush=True)
    input()
"""
TOWNS = ["Dunhallow", "Tarnwick", "Ostrey", "Brindle", "Halden", "Varrow"]
WORKS = ["mill", "bridge", "harbour", "school", "chapel", "railway"]
BUILT = [(town, work) for town in TOWNS for work in WORKS][:QUESTIONS_FOR_WORKERS]
# One worker dies while it reads, and one while it opens the sources to answer from.
TWO_DEATHS = {"tarnwick.txt": "once-reading", "sources/blocks/": "once-answering"}


@pytest.fixture
def job_options(research):
    files = {
        f"{town.lower()}_txt": "\n\n".join(
            f"The {town} {work} was built in {1800 + number}." for number, (at, work) in enumerate(BUILT) if at == town
        )
        for town in TOWNS
    }
    corpus = research.corpus(**files, blank_txt=f"Nothing here, in {research.folder.name}." + " " * LARGE_BYTES)
    questions = [f"--question=When was the {town} {work} built?" for town, work in BUILT]
    return ["The towns", "--corpus", corpus, *questions, "--no-web", "--no-memory"]


def sabotaged(folder, acts):
    """Gives the variables under which workers do so."""
    (folder / "sitecustomize.py").write_text(SABOTAGE.format(acts=acts, folder=str(folder)))
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def substance(job):
    sources = [(source["sha256"], source["name"]) for source in job.report["sources"]]
    return sources, {key: job.report[key] for key in ("status", "questions", "statements", "gaps")}


@contextmanager
def dask_cluster(research, variables):
    environment = clean_environment() | {"PREFECT_HOME": str(research.folder / "prefect")} | variables
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], env=environment, text=True, **pipes) as cluster:
        yield cluster.stdout.readline().strip()


@pytest.mark.parametrize("where", ["processes", "dask"])
def test_the_report_is_the_same_though_workers_are_killed_part_way(research, job_options, tmp_path, where):
    variables = sabotaged(tmp_path, TWO_DEATHS)
    if where == "dask":
        with dask_cluster(research, variables) as address:
            job = research.run(*job_options, RESEARCH_DASK_ADDRESS=address)
    else:
        job = research.run(*job_options, **variables)
    assert all((tmp_path / death).exists() for death in TWO_DEATHS.values())
    undisturbed = Research(research.home, tmp_path, has_server=False).run(*job_options)
    assert substance(job) == substance(undisturbed) and "The Tarnwick harbour was built in 1808." in job.stated


def test_an_attachment_that_crashes_its_reader_is_the_only_gap(research, job_options, tmp_path):
    with zipfile.ZipFile(tmp_path / "corpus" / "leak.zip", "w") as archive:
        archive.writestr("talk.srt", "1\n00:00:01,000 --> 00:00:02,000\nGood evening.\n")
        archive.writestr("memo.txt", "The Dunhallow tower was built in 1790.")
    question = "--question=When was the Dunhallow tower built?"
    job = research.run(*job_options[:3], question, "--no-web", **sabotaged(tmp_path, {"subtitles.": "always"}))
    [gap] = job.report["gaps"]
    assert "talk.srt cannot be read: its reader crashed" in gap["reason"] and "built in 1790" in job.stated


@pytest.mark.parametrize("ending", ["kill", "interrupt"])
def test_workers_end_with_their_job(research, job_options, tmp_path, ending):
    with research.start("run", *job_options, **sabotaged(tmp_path, {"ostrey.txt": "hang"})) as process:
        [marker] = wait_for(lambda: list(tmp_path.glob("hang/*")))
        worker = psutil.Process(int(marker.name))
        process.send_signal(signal.SIGKILL if ending == "kill" else signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE, seconds=20)


def test_a_cluster_that_does_not_answer_fails_the_job_with_the_cause(research, silent_port):
    corpus = research.corpus(mill_txt="Ada Roe built the mill.")
    variables = {
        "RESEARCH_DASK_ADDRESS": f"tcp://127.0.0.1:{silent_port}",
        "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s",
    }
    result = research.command("run", "Who built the mill?", "--corpus", corpus, "--no-web", **variables)
    assert result.returncode == 1 and "No Dask worker answers at tcp://127.0.0.1" in result.stderr
