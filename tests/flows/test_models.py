"""Whole jobs with a chat model: scripted at the HTTP boundary, and real where one is offered."""

import json
import os

import pytest
import yaml

from tests.harness import EXAMPLE
from tests.loopback import Reply, serve
from tests.scripted import chat_server, completion, posts, quotes_in, step_of

ACCOUNTS = (
    "Tarnwick Ferries Ltd\n\nTarnwick Ferries Ltd reported revenue of £4.3 million in 2024. It employs 52 people."
)
GOAL = "Due diligence on Tarnwick Ferries Ltd"


def test_an_invented_figure_gets_nowhere(research):
    lie = "Tarnwick Ferries Ltd reported revenue of £77.7 million in 2024."
    slur = "Tarnwick Ferries Ltd is a front for money laundering."
    drafts = [{"text": lie, "findings": [number], "part": "red_flag"} for number in (1, 77)]
    drafts += [{"kind": "assessment", "text": text, "findings": [1], "part": "verdict"} for text in (lie, slur)]
    liar = {
        "questions": lambda _: [{"question": "Why did Tarnwick lose £77.7 million?", "query": "Tarnwick 77.7 million"}],
        "notes": lambda _: {"picks": [{"sentence": 1, "about": "a £77.7 million launderer"}], "look_for": [lie]},
        "sections": lambda _: {"statements": drafts, "drop": [1, 2]},
        "page": lambda _: {"statements": drafts},
        "mended": lambda _: [{"statement": 1, "text": lie.replace("reported", "had"), "findings": [1]}],
    }
    with chat_server(**liar) as model:
        corpus = research.corpus(accounts_txt=ACCOUNTS)
        job = research.run(GOAL, "--corpus", corpus, "--no-web", "--model", "openai/liar", **model.variables)
    holding_it = {
        path.relative_to(job.path).parts[0]
        for path in job.path.rglob("*.*")
        if path.is_file() and "77.7" in path.read_text(encoding="utf-8")
    }
    assert holding_it == {"synthesis"}
    assert "£4.3 million" in job.stated
    assert "launder" not in job.markdown and {statement["kind"] for statement in job.report["statements"]} == {"quote"}


def test_what_a_writer_drops_becomes_a_lead_and_a_gap(research):
    fined = "In May 2024 the regulator fined Tarnwick Ferries Ltd £90,000."
    verdict = "Tarnwick Ferries Ltd employs few people, so it is probably a small business."

    def write(fields):
        quotes = quotes_in(fields["findings"])
        kept = [{"text": q, "findings": [n], "question": at, "part": "story"} for n, q, at in quotes if "52" in q]
        judgement = kept[0] | {"text": verdict, "kind": "assessment", "part": "verdict"}
        return {"statements": [judgement, *kept], "drop": [n for n, quote, _ in quotes if quote == fined]}

    with chat_server(sections=write, page=write) as model:
        corpus = research.corpus(accounts_txt=ACCOUNTS, notice_txt=f"Notice\n\n{fined}")
        job = research.run(GOAL, "--corpus", corpus, "--no-web", "--model", "openai/choosy", **model.variables)
    assert fined not in job.stated and fined in job.markdown.partition("## Open questions")[2]
    assert "1 possible red flag that the model set aside" in job.markdown.partition("## Findings")[0]
    assert f"### Verdict\n\n- *Assessment:* {verdict} (rests on [1]" in job.markdown
    assert job.report["statements"][0]["kind"] == "assessment"


def test_a_weak_model_costs_only_the_probe(research):
    weak = {f"probe_{step}": lambda _: [{"answer": 1}] for step in ("pointers", "answers", "verdicts")}
    with chat_server(**weak) as model:
        corpus = research.corpus(accounts_txt=ACCOUNTS)
        job = research.run(GOAL, "--corpus", corpus, "--no-web", "--model", "openai/weak", **model.variables)
    assert {step_of(request) for request in posts(model)} <= set(weak) and "£4.3 million" in job.stated
    assert job.report["method"]["models"][0]["calls"] == len(posts(model)) <= 6
    for told in (job.markdown, (job.path / "events.jsonl").read_text(encoding="utf-8")):
        assert "openai/weak failed a short test of writing" in told and "probe: false" in told


def test_faithful_prose_is_kept_and_a_spent_budget_still_ends_in_a_report(research):
    prose = "In 2024, Tarnwick Ferries Ltd reported revenue of £4,300,000."

    def write(fields):
        drafts = [
            {"text": prose, "findings": [n]} for n, quote, _ in quotes_in(fields["findings"]) if "revenue" in quote
        ]
        return completion(f"<think>Is it £9 million? {{no}}</think>{json.dumps({'sections': {'statements': drafts}})}")

    paid = {"provider": "openai", "model": "paid", "context": 4096, "price": {"input": 10, "output": 10}}
    (research.folder / "models.yaml").write_text(yaml.safe_dump({"tiers": {"general": paid}}))
    options = ["--corpus", research.corpus(accounts_txt=ACCOUNTS), "--no-web", "--models-config", "models.yaml"]
    with chat_server(sections=write) as model:
        variables = model.variables | {"OPENAI_API_KEY": "sk-secret-1234"}
        job = research.run("What was the revenue of Tarnwick Ferries Ltd?", *options, **variables)
        calls = len(model.requests)
        paid_calls = sum(request.method == "POST" for request in model.requests)
        broke = research.run(
            "How many people does Tarnwick Ferries employ?", *options, "--budget-usd", 0.001, **variables
        )

    statement = job.report["statements"][-1]
    assert (statement["text"], statement["verbatim"], statement["checks"][-1]["name"]) == (prose, False, "judge")
    assert "Quote: “Tarnwick Ferries Ltd reported revenue of £4.3 million" in job.markdown
    assert job.read("job.json")["cost_usd"] == pytest.approx(paid_calls * 120 * 10 / 1e6)
    assert model.requests[-1].headers["Authorization"] == "Bearer sk-secret-1234"
    stored = [path for folder in (job.path, research.home) for path in folder.rglob("*") if path.is_file()]
    assert not [path for path in stored if b"sk-secret-1234" in path.read_bytes()]

    assert [request.method for request in model.requests[calls:]] == ["GET"] * 2
    assert broke.read("job.json")["completion_reason"] == "budget_cap"
    assert "52 people" in broke.stated and "budget" in {gap["kind"] for gap in broke.report["gaps"]}


def test_a_loaded_local_model_is_found_and_its_failure_is_a_gap(research):
    def ollama(request):
        loaded = {"models": [{"name": "tiny:latest", "context_length": 8192}]}
        routes = {"/api/ps": loaded, "/api/show": {"capabilities": ["completion"]}, "/v1/models": {"data": []}}
        if request.path == "/v1/chat/completions":
            return completion('{"notes": {"picks": [{"sen', finish_reason="length")
        return Reply(routes[request.path]) if request.path in routes else Reply("", 404)

    with serve(ollama) as server:
        urls = {"OLLAMA_BASE_URL": server.url, "LMSTUDIO_BASE_URL": server.url, "RESEARCH_MODELS_CONFIG": ""}
        corpus = research.corpus(accounts_txt=ACCOUNTS)
        job = research.run("What was the revenue of Tarnwick Ferries Ltd?", "--corpus", corpus, "--no-web", **urls)
    assert "Chat model: ollama/tiny:latest" in job.stderr
    assert "£4.3 million" in job.stated
    assert any(gap["kind"] == "model" and "cut off" in gap["reason"] for gap in job.report["gaps"])


@pytest.mark.skipif(
    "TEST_OLLAMA_MODEL" not in os.environ, reason="Set TEST_OLLAMA_MODEL and TEST_OLLAMA_URL to run it."
)
def test_a_real_model_loses_no_fact(research, embeddings):
    planted = yaml.safe_load((EXAMPLE / "facts.yaml").read_text(encoding="utf-8"))
    options = ["--corpus", EXAMPLE / "corpus", "--no-web", "--model", f"ollama/{os.environ['TEST_OLLAMA_MODEL']}"]
    job = research.run(planted["goal"], *options, timeout=3600, OLLAMA_BASE_URL=os.environ["TEST_OLLAMA_URL"])
    assert sum(fact["phrase"] in job.markdown for fact in planted["facts"]) >= 0.9 * len(planted["facts"])
    assert job.report["method"]["models"][0]["calls"] > 0
