import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import yaml

from connectors.http import HttpClient
from connectors.models.gate import Gate
from connectors.models.protocol import ChatRequest
from connectors.models.replies import Replies
from connectors.models.selection import choose_models
from interfaces.services.doctor import diagnose
from prompts.asker import STEP_TIERS, Asker
from prompts.probes import Probes
from prompts.programs import SIGNATURES, Program, Prompt, Scores, program_file, signature_hash
from shoeleather.settings.models import Tier
from shoeleather.store.files import write_record
from shoeleather.store.ledger import Ledger
from tests.loopback import Reply
from tests.scripted import PASSED_PROBE, chat_server, completion, posts

MODEL = {"provider": "openai", "model": "scripted"}
WEAK = {
    "probe_pointers": lambda _: [{"question": n, "sentence": n} for n in range(1, 7)],
    "probe_answers": lambda _: completion("Certainly! Here are the answers."),
    "probe_verdicts": lambda _: [{"statement": n, "supported": n % 2 == 0} for n in range(1, 11)],
}


@pytest.fixture
def job_with(configure, tmp_path):
    """Opens a job's asker. Each has a reply cache of its own, so that only the probe's files save a call."""

    @contextmanager
    def opened(server, name="job", **keys):
        (tmp_path / "models.yaml").write_text(yaml.safe_dump({"tiers": {"general": MODEL | keys}}))
        settings, said, failed = configure(**server.variables), [], []
        with HttpClient() as client:
            ledger = Ledger(tmp_path / f"{name}.ledger", 1, print)
            tiers = choose_models(client, settings, "models.yaml")
            gate = Gate(client, settings, tiers, ledger, Replies(tmp_path / f"{name}.replies"))
            probes = Probes(gate, settings.probes_dir, said.append, tmp_path / f"{name}.jsonl")
            asker = Asker(gate, lambda step, _: failed.append(step), tmp_path / "programs", probes=probes)
            yield SimpleNamespace(**locals())

    return opened


def steps(job):
    return {step for step in STEP_TIERS if job.asker.can(step)}


def test_a_capable_model_gets_every_step_and_is_probed_once(job_with):
    with chat_server() as server:
        with job_with(server) as job, ThreadPoolExecutor(4) as pool:
            assert list(pool.map(steps, [job] * 4)) == [set(STEP_TIERS)] * 4
            assert (job.said, job.ledger.usage()[0].calls) == ([], 3)
        with job_with(server, "later") as job:
            assert steps(job) == set(STEP_TIERS)
        assert len(posts(server)) == 3


def test_a_weak_model_gets_only_what_was_asked_for_by_name(job_with):
    with chat_server(**WEAK) as server, job_with(server) as job:
        assert steps(job) == {"translate", "steer"}
    assert len(job.said) == 3 and all("probe: false" in sentence for sentence in job.said)
    assert {one.ability: one.right for one in job.asker.probe_results} == {"judging": 4, "reading": 0, "writing": 0}


@pytest.mark.parametrize(("slips", "judges"), [(1, True), (2, False)])
def test_each_ability_stands_alone_and_allows_one_slip(job_with, slips, judges):
    with (
        chat_server(probe_verdicts=lambda _: PASSED_PROBE["probe_verdicts"][slips:]) as server,
        job_with(server) as job,
    ):
        assert (job.asker.can("judge"), job.asker.can("write")) == (judges, True)


def test_citing_everything_is_not_writing(job_with):
    answers = [one | {"sentences": list(range(1, 11))} for one in PASSED_PROBE["probe_answers"]]
    with chat_server(probe_answers=lambda _: answers) as server, job_with(server) as job:
        assert not job.asker.can("write")


def test_the_user_and_a_compile_overrule_the_probe(job_with, tmp_path):
    with chat_server(**WEAK) as server:
        with job_with(server, probe=False) as job:
            assert steps(job) == set(STEP_TIERS) and not posts(server)
        where = {"tier": STEP_TIERS["plan"], "model": "openai/scripted", "step": "plan"}
        found = {"optimizer": "none", "scores": Scores(), "decision": "uncompiled", "prompt": Prompt()}
        program = Program(**where, **found, signature=signature_hash(SIGNATURES["plan"]))
        write_record(program_file(tmp_path / "programs", **where), program)
        with job_with(server) as job:
            assert steps(job) == {"plan", "translate", "steer"}


def test_an_outage_is_a_gap_and_is_not_kept(job_with):
    replies = iter([Reply("No such route", 404), PASSED_PROBE["probe_answers"]])
    with chat_server(probe_answers=lambda _: next(replies)) as server, job_with(server) as job:
        assert not job.asker.can("write")
        assert (job.failed, job.said, job.asker.probe_results) == (["write"], [], [])
        assert not job.settings.probes_dir.exists()
        assert job.asker.can("write")


def test_a_fallback_is_not_marked_as_the_model(job_with):
    def answer(_):
        return Reply("No such route", 404) if posts(server)[-1].json()["model"] == "scripted" else []

    with chat_server(probe_answers=answer) as server, job_with(server, fallback=MODEL | {"model": "spare"}) as job:
        assert not job.asker.can("write")
    assert [result.model for result in job.asker.probe_results] == ["openai/spare"]


def test_a_resumed_job_decides_as_before_and_doctor_shows_the_latest(job_with, monkeypatch):
    def probe_line(afresh):
        return next(result for result in diagnose("models.yaml", None, afresh) if result.name == "probe")

    for slow in ("_cross_encoders", "_embeddings", "_chat", "_prefect"):
        monkeypatch.setattr(f"interfaces.services.doctor.{slow}", lambda *_: "")
    replies = iter([[], PASSED_PROBE["probe_answers"]])
    with chat_server(probe_answers=lambda _: next(replies)) as server:
        with job_with(server) as job:
            assert not job.asker.can("write")
        kept = probe_line(afresh=False)
        assert kept.state == "warn" and "reading not yet tried, writing 0 of 5" in kept.detail
        assert probe_line(afresh=True).detail == "openai/scripted: reading 6 of 6, writing 5 of 5, judging 10 of 10."
        with job_with(server) as resumed, job_with(server, "new") as new:
            assert (resumed.asker.can("write"), new.asker.can("write")) == (False, True)


@pytest.mark.parametrize(("keys", "at_once"), [({}, 1), ({"concurrency": 3}, 3)])
def test_a_tier_sets_how_many_calls_run_at_once(job_with, keys, at_once):
    together, running, most = threading.Barrier(at_once, timeout=20), [], []

    def answer(_):
        running.append(None)
        together.wait()
        most.append(len(running))
        together.wait()
        running.pop()
        return "ok"

    def ask(number):
        prompt = f"{number}\n\nRespond with JSON: `word`"
        return job.gate.chat([Tier.FAST, Tier.GENERAL][number % 2], ChatRequest([{"role": "user", "content": prompt}]))

    with chat_server(word=answer) as server, job_with(server, **keys) as job, ThreadPoolExecutor(6) as pool:
        assert [json.loads(reply)["word"] for reply in pool.map(ask, range(6))] == ["ok"] * 6
    assert max(most) == at_once
