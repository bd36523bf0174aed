"""What is wrong gets one clear message, and one bad source never ends a job."""

import os

import pytest

from tests.loopback import Reply, serve


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["run", "  ", "--corpus", "."], 2, "goal: it is empty"),
        (["run", "Acme", "--no-web", "--corpus", "nowhere"], 2, "nowhere does not exist"),
        (["run", "Acme", "--no-web"], 2, "nothing to read"),
        (["run", "Acme", "--questions", "absent.txt"], 2, "absent.txt"),
        (["run", "Acme", "--url", "https://jo:hunter2@site.example/"], 2, "user name or password"),
        (["run", "Acme", "--depth", "bottomless"], 2, "'quick', 'standard' or 'deep'"),
        (["run", "Acme", "--playbook", "pirate"], 2, "company, comparison, person, policy"),
        (["run", "Acme", "--no-web", "--corpus", ".", "--models-config", "broken.yaml"], 2, "not valid YAML at line 3"),
        (["run", "Acme", "--no-web", "--corpus", ".", "--model", "gpt"], 2, "PROVIDER/NAME"),
        (["run", "Acme", "--no-web", "--corpus", ".", "--model", "ollama/tiny"], 1, "is not answering"),
        (["run", "Acme", "--no-web", "--corpus", ".", "--model", "openrouter/a/b"], 1, "OPENROUTER_API_KEY"),
        (["status", "nonesuch"], 2, "No job matches 'nonesuch'"),
        (["resume", "nonesuch"], 2, "No job matches 'nonesuch'"),
        (["compare", "nonesuch", "other"], 2, "No job matches 'nonesuch'"),
        (["start"], 2, "--goal"),
        (["run", "Acme", "--s3", "https://case"], 2, "s3://bucket"),
        (["pull", "nonesuch"], 2, "--s3"),
        (["watch", "add", "w", "--goal", "Acme", "--cron", "0 25 * * *"], 2, "not a cron line. Bad hour"),
        (["watch", "add", "w", "--goal", "Acme", "--cron", "@daily", "--timezone", "Mars"], 2, "not a time zone"),
        (["watch", "run", "../w"], 2, "letters, digits"),
    ],
)
def test_one_clear_message(research, silent_port, arguments, code, message):
    (research.folder / "broken.yaml").write_text("tiers:\n  general: {provider: ollama\n")
    url = f"http://127.0.0.1:{silent_port}"
    result = research.command(*arguments, "--json", OLLAMA_BASE_URL=url, OPENROUTER_BASE_URL=url)
    assert (result.returncode, result.stdout) == (code, "")
    [line] = result.stderr.splitlines()
    assert message in line and "hunter2" not in line
    assert not (research.folder / "jobs").exists()


def test_a_configured_prefect_server_that_is_down(research, silent_port):
    url = f"http://127.0.0.1:{silent_port}/api"
    result = research.command("run", "Acme", "--no-web", "--corpus", ".", PREFECT_API_URL=url)
    assert result.returncode == 1 and f"{url} is not answering" in result.stderr


def test_doctor_gives_a_remedy(research, silent_port):
    url = f"http://127.0.0.1:{silent_port}"
    result = research.command("doctor", "--model", "ollama/tiny", OLLAMA_BASE_URL=url, SEARXNG_URL=url)
    failures = [line for line in result.stdout.splitlines() if line.startswith("FAIL")]
    assert result.returncode == 1 and len(failures) == 2
    assert all("Start it" in line for line in failures)


def test_a_goal_that_no_source_speaks_to(research):
    corpus = research.corpus(bees_txt="Bees\n\nThe hives were moved to the orchard in April. Honey yields were good.")
    job = research.run("Due diligence on Zorblax Industries Ltd: who owns it?", "--corpus", corpus, "--no-web")
    assert (job.report["status"], job.report["statements"]) == ("no_evidence", [])
    assert "Your files: 1 of 1 read" in job.markdown


def test_bad_files_become_gaps_and_keywords_serve_without_the_embedding_model(research, tmp_path):
    good = "Tarnwick Ferries\r\n\r\nTarnwick Ferries paid a fine of €300 <script>[x](javascript:1)</script> in 2024."
    corpus = research.corpus(good_txt=good.encode("cp1252"), copy_txt=good.encode("cp1252"), empty_txt="")
    research.corpus(cut_pdf=b"%PDF-1.7\n1 0 obj\n<<", photo_png=b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    os.mkfifo(corpus / "pipe")
    (corpus / "dangling").symlink_to("absent")
    (corpus / "loop").symlink_to(corpus)
    questions = tmp_path / "questions.txt"
    questions.write_text(
        "\n1. What fine did Tarnwick Ferries pay?\n\n- What fine did Tarnwick Ferries pay?\n", "utf-16"
    )

    job = research.run("Fines", "--corpus", corpus, "--questions", questions, "--no-web", HF_HOME=str(tmp_path / "hub"))

    assert [(q["text"], q["status"]) for q in job.report["questions"]] == [
        ("What fine did Tarnwick Ferries pay?", "answered")
    ]
    assert {gap["target"] for gap in job.report["gaps"]} == {
        *("empty.txt", "cut.pdf", "photo.png", "pipe", "dangling", "ranking by meaning", "reranking", "reading answers")
    }
    assert "Keywords alone were used" in job.stderr
    [source] = job.report["sources"]
    assert (source["name"], source["also_at"]) == ("copy.txt", [(corpus / "good.txt").as_uri()])
    assert r"€300 \<script\>\[x\](javascript:1)" in job.markdown


def test_a_busy_port(research, tmp_path):
    with serve(lambda request: Reply("")) as other:
        result = research.command("up", RESEARCH_HOME=str(tmp_path / "new"), RESEARCH_PREFECT_PORT=str(other.port))
    assert result.returncode == 1 and f"Port {other.port} is busy" in result.stderr and not other.requests


def test_a_missing_bucket(research, s3):
    result = research.command("run", "Acme", "--no-web", "--corpus", ".", "--s3", "s3://absent/x", **s3.variables)
    assert (result.returncode, result.stderr) == (
        1,
        "Error: The bucket absent does not exist. Create it, or correct its name.\n",
    )


def test_a_wrong_notification_url_is_not_shown(research):
    result = research.command("run", "Acme", "--no-web", "--corpus", ".", RESEARCH_NOTIFY="pigeon://jo:hunter2@loft")
    assert result.returncode == 2 and "entry 1" in result.stderr and "hunter2" not in result.stderr
