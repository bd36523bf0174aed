"""The right subject, the agent, and what one job passes on to the next."""

import sys
from collections import Counter

import pytest

from tests.harness import EXAMPLE, REPOSITORY
from tests.scripted import chat_server, everything_sent, page, posts, small_web

QUESTION = "Who owns Tarnwick Ferries?"
SECRET = "Tarnwick Ferries is owned by Zyxwort Holdings Ltd since the spring."
PUBLIC = ["Tarnwick Ferries is owned by Ostrava Maritime Ltd.", "Ilse Varga owns a fifth of Tarnwick Ferries."]


def test_the_namesake_stays_out_of_the_profile_and_the_subjects_record_is_in(research, embeddings):
    identity = ["--subject", "Callum Threlgate", "--identifier", "DOB=April 1968"]
    job = research.run("Background check", *identity, "--corpus", EXAMPLE / "corpus", "--no-web", "--private")
    [barman] = [source["sha256"] for source in job.report["sources"] if source["name"] == "herald-ticket-fraud.html"]
    [his] = [finding["id"] for finding in job.report["findings"] if finding["quotes"][0]["source"] == barman]
    assert [s["section"] for s in job.report["statements"] if his in s["finding_ids"]] == ["namesakes"]
    assert not job.report["allegations"] and not [q for q in job.report["questions"] if his in q["finding_ids"]]
    assert {s["identity"] for s in job.report["statements"] if "Born: April 1968" in s["text"]} == {"match"}
    assert "**Identity unconfirmed.**" in job.markdown and "Born: November 1979" not in job.stated
    [jailed] = [statement["text"] for statement in job.report["statements"] if statement["section"] == "namesakes"]
    (research.folder / "draft.txt").write_text(jailed)
    assert '"supported"' not in research.command("check", "draft.txt", "--job", job.id, "--json").stdout
    assert "No job has named" in research.command("memory", "show", "Callum Threlgate").stderr


def test_with_no_web_the_agent_s_search_finds_a_file_that_never_names_the_subject(research):
    files = {"own_txt": "Tarnwick Ferries Ltd runs three vessels.", "old_txt": "Northquay Salvage was fined £240,000."}
    moves = iter([{"tool": "search", "question": 1, "query": "Northquay Salvage"}])
    with chat_server(move=lambda _: next(moves, {"tool": "finish"})) as model:
        options = ["--corpus", research.corpus(**files), "--no-web", "--strategy", "agent", "--model", "openai/m"]
        job = research.run("Due diligence on Tarnwick Ferries Ltd", "--depth", "quick", *options, **model.variables)
    assert "240,000" in (job.path / "notes" / "0001.md").read_text()


def steering(fields):
    """It repeats in its queries whatever it is shown."""
    journal = fields["journal"]
    moves = [
        {"tool": "search", "question": 1, "query": "tarnwick owners"},
        {"tool": "analyse", "question": 1},
        {"tool": "read", "note": 2, "entry": 1},
        {"tool": "cite", "question": 1, "note": 2, "entry": 1},
        {"tool": "search", "question": 99, "query": "nobody's question"},
        {"tool": "write"},
        {"tool": "analyse", "question": 1},
        {"tool": "search", "question": 1, "query": " ".join(dict.fromkeys(filter(str.isalpha, journal.split())))[:290]},
    ]
    return [*moves, {"tool": "finish"}][min(len(journal.splitlines()) * (journal != "nothing yet"), len(moves))]


@pytest.fixture
def web(research):
    with small_web({"/owners": page("Ferry owners", *PUBLIC)}, {"owners": ["/owners"]}) as server:
        research.environment |= server.variables
        yield server


def test_private_text_stays_in_through_the_agent_the_memory_and_an_mcp_server(research, web):
    with chat_server(move=steering) as model:
        options = ["--corpus", research.corpus(tip_txt=SECRET), "--strategy", "agent", "--model", "openai/m"]
        first = research.run(QUESTION, *options, **model.variables, OPENAI_API_KEY="sk-hunter2-hunter2")
    moves = [event["payload"]["message"].split()[0] for event in first.events if event["kind"] == "moved"]
    assert moves == ["Searched", "Analysed", "Read", "Cited", "That", "The", "Analysed", "Searched"]
    assert SECRET in first.stated and PUBLIC[0] in first.stated
    assert PUBLIC[0] in (first.path / "notes" / "0002.md").read_text()
    assert not [sent for sent in posts(model) if b"journal" in sent.body and b"Zyxwort" in sent.body]
    logged = research.json("logs", first.id, "--outbound")
    assert Counter(sent["url"].startswith(web.url) for sent in logged) == {
        True: len(web.requests),
        False: len(model.requests) - 1,
    }
    assert "hunter2" not in str(logged)

    archive = {"command": sys.executable, "args": [str(REPOSITORY / "tests" / "mcp_archive.py")], "tool": "find"}
    with research.settings({"mcp_servers": {"desk": archive | {"query_argument": "words"}}}):
        later = research.run("Who is the owner of Tarnwick Ferries?", "--source", "desk")
    assert [(one["job_id"], one["leads"], one["cited"]) for one in later.report["earlier_jobs"]] == [(first.id, 3, 3)]
    assert all(text in later.stated for text in (SECRET, PUBLIC[0], "Quillwort Nominees"))
    assert "zyxwort" not in everything_sent(web) and "quillwort" not in everything_sent(web)
    steps = research.json("memory", "path", "Zyxwort", "Quillwort")
    assert [step["relation"] for step in steps] == ["owns", "mentioned_with"]

    from_site = [finding["id"] for finding in later.report["findings"] if finding["origin"] == "public"]
    research.json("review", later.id, "--reject", ",".join(from_site))
    assert "+  - 127.0.0.1" in research.command("reflect").stdout
    assert (research.home / "examples" / f"decisions-{later.id}.jsonl").exists()
    research.json("delete", later.id)
    with research.prefect() as prefect:
        names = {"flow_runs": {"name": {"any_": [first.id, later.id]}}}
        assert [run["name"] for run in prefect.post("/flow_runs/filter", json=names).json()] == [first.id]
    assert not (later.path.exists() or list(research.home.glob("examples/*")))
    assert not [path for path in research.home.glob("data/memory/*") if b"Quillwort" in path.read_bytes()]
