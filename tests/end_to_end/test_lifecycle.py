"""Stopping, killing, capping and going on."""

import os
import pty
import signal
import subprocess
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from tests.harness import PROGRAMS, Job, clean_environment, run_state, verified, wait_for
from tests.scripted import Turnstile, chat_server, faithful_model, page, posts, small_web

QUESTION = "Who founded the company that owns Tarnwick Ferries?"
TARNWICK = page("Tarnwick Ferries", "Tarnwick Ferries is wholly owned by Ostrava Maritime Holdings Ltd.")
OSTRAVA = page("Ostrava Maritime Holdings", "Ostrava Maritime Holdings Ltd was founded by Ilse Varga in 1987.")


@pytest.fixture
def web(research):
    pages = {"/tarnwick": Turnstile(TARNWICK), "/ostrava": Turnstile(OSTRAVA)}
    with small_web(pages, {"tarnwick": ["/tarnwick"], "ostrava": ["/ostrava"]}) as server:
        research.environment |= server.variables
        server.first, server.second = pages.values()
        yield server
        for turnstile in pages.values():
            turnstile.opened.set()


def reads(web):
    return Counter(request.path for request in web.requests if request.path in ("/tarnwick", "/ostrava"))


def test_stop_writes_a_partial_report_and_resume_finishes_it(research, web):
    job = Job(Path(research.json("start", "--goal", QUESTION)["job_dir"]))
    web.first.wait()
    assert [listed["id"] for listed in research.json("list", "--status", "RUNNING")] == [job.id]
    assert "is running" in research.command("resume", job.id).stderr

    with research.start("stop", job.id):
        wait_for((job.path / ".stop").exists)
        web.first.opened.set()
    assert research.json("status", job.id, "--watch")["status"] == "stopped"
    assert verified(job).ending == ("stopped", "user_stopped")
    assert "Ostrava Maritime" in job.markdown and "asked to stop" in job.markdown and reads(web) == {"/tarnwick": 1}

    web.second.opened.set()
    research.job("resume", job.id)
    assert "Ilse Varga" in job.stated and not job.report["gaps"] and reads(web) == {"/tarnwick": 1, "/ostrava": 1}
    [new] = research.json("compare", f"{job.id}/report.history/0001.md", job.id)["findings"]
    assert new["kind"] == "new" and "Ilse Varga" in new["after"]["text"]

    research.job("continue", job.id, "--task", "When was Ostrava Maritime Holdings founded?")
    assert [question["status"] for question in job.report["questions"]] == ["answered", "answered"]
    assert reads(web) == {"/tarnwick": 1, "/ostrava": 1}


def test_a_killed_job_repeats_only_what_was_in_flight_and_keeps_its_spending(research, web):
    paid = {"provider": "openai", "model": "paid", "price": {"input": 10, "output": 10}}
    (research.folder / "models.yaml").write_text(yaml.safe_dump({"tiers": {"general": paid}}))
    judging = Turnstile(True)
    web.first.opened.set()
    with chat_server(**faithful_model(), supported=lambda _: judging()) as model:
        research.environment |= model.variables
        with research.start("run", QUESTION, "--models-config", "models.yaml") as process:
            web.second.wait()
            process.kill()
        job = research.newest_job()
        assert research.json("status", job.id)["status"] == "interrupted"
        with research.prefect() as prefect:
            run_id = job.read("job.json")["flow_run_id"]
            wait_for(lambda: run_state(prefect, run_id) == "CRASHED")
            under = {"flow_runs": {"parent_flow_run_id": {"any_": [run_id]}}}
            assert {run["state_type"] for run in prefect.post("/flow_runs/filter", json=under).json()} == {
                "COMPLETED",
                "CRASHED",
            }

        web.second.opened.set()
        with research.start("resume", job.id):
            judging.wait()
            assert research.json("stop", job.id, "--kill")["status"] == "stopped"
        judging.opened.set()
        research.job("resume", job.id)

    assert "Ilse Varga" in job.stated and reads(web) == {"/tarnwick": 1, "/ostrava": 2}
    bodies = Counter(request.body for request in posts(model))
    assert sorted(bodies.values())[-2:] == [1, 2]
    assert job.read("job.json")["cost_usd"] > len(bodies) * 120 * 10 / 1e6, "the lost call counts too"


@pytest.mark.parametrize("how", ["ctrl-c", "cancel"])
def test_cancelling_does_not_wait_for_a_slow_page(research, web, how):
    with research.start("run", QUESTION) as process, ExitStack() as stack:
        web.first.wait()
        prefect = stack.enter_context(research.prefect())
        job = research.newest_job()
        run_id = job.read("job.json")["flow_run_id"]
        if how == "cancel":
            prefect.post(f"/flow_runs/{run_id}/set_state", json={"state": {"type": "CANCELLING"}}).raise_for_status()
        else:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1] and process.returncode == 1
        assert run_state(prefect, run_id) == "CANCELLED"
    assert job.ending == ("stopped", "cancelled" if how == "cancel" else "user_stopped")
    assert [row["action"] for row in job.read("coverage.json")] == ["search"], "the page has no outcome"


def test_caps(research):
    filler = {f"filler{n}_txt": f"Bees {n}\n\n" + "The hives were moved in April. " * 2000 for n in range(3)}
    corpus = research.corpus(about_txt="Tarnwick Ferries is owned by Ostrava Maritime Holdings Ltd.", **filler)
    job = research.run("Who owns Tarnwick Ferries?", "--corpus", corpus, "--no-web", "--time-cap", 1e-9)
    assert job.ending == ("completed", "time_cap") and "Could not check" in job.markdown

    research.job("resume", job.id, "--time-cap", 1, "--task-cap", 2)
    assert job.ending == ("completed", "task_cap") and len(job.read("coverage.json")) == 2

    research.job("resume", job.id, "--task-cap", 99, "--disk-cap-gb", 0.0002)
    assert job.ending == ("completed", "disk_cap") and "Ostrava" in job.stated
    assert [row["pruned"] for row in job.read("coverage.json")].count(True) == 2


def test_start_asks_on_a_terminal_and_keeps_the_machine_awake(research):
    corpus = research.corpus(about_txt="Tarnwick Ferries is owned by Ostrava Maritime Holdings Ltd.")
    inhibitor = research.folder / "caffeinate"
    inhibitor.write_text(f'#!/bin/sh\nshift\n"$@"\ntouch {research.folder}/released\n')
    inhibitor.chmod(0o755)
    keyboard, terminal = pty.openpty()
    answers = ["", "Who owns Tarnwick Ferries?", "nowhere", f"'{corpus}'", "n", "Quick", "1,5", "$2", "In Norway", ""]
    os.write(keyboard, "".join(answer + "\n" for answer in answers).encode())
    with chat_server(clarifications=lambda _: ["Which country?", "Which years?", "Was it 77 million?"]) as model:
        path = {"PATH": f"{research.folder}{os.pathsep}{os.environ['PATH']}"}
        environment = clean_environment() | research.environment | model.variables | path
        command = [PROGRAMS / "research", "start", "--model", "openai/asking"]
        asked = subprocess.run(command, stdin=terminal, env=environment, capture_output=True, text=True, timeout=200)
        job = research.newest_job()
        assert research.json("status", job.id, "--watch")["status"] == "completed"
    assert "nowhere does not exist" in asked.stderr and "77 million" not in asked.stderr
    brief = job.read("intake.json")["brief"]
    assert [brief[name] for name in ("web", "depth", "time_cap_hours", "budget_usd")] == [False, "quick", 1.5, 2]
    assert brief["notes"] == ["Which country? In Norway"] and b"In Norway" in posts(model)[2].body
    assert job.report["method"]["models"][0]["calls"] == len(posts(model))
    assert (research.folder / "released").exists()


def test_a_job_whose_process_never_began_has_failed_and_can_be_resumed(research, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import os, sys\n'interfaces.detached' in sys.orig_argv and os._exit(1)")
    corpus = research.corpus(mill_txt="Ada Roe built the mill.")
    options = ["--goal", "Who built the mill?", "--corpus", corpus, "--no-web"]
    assert "could not start" in research.command("start", *options, PYTHONPATH=str(tmp_path)).stderr
    [listed] = research.json("list", "--status", "failed")
    with research.prefect() as prefect:
        assert run_state(prefect, listed["flow_run_id"]) == "CRASHED"
    assert "Ada Roe" in research.job("resume", listed["id"]).stated
