"""The example, from a goal alone, through the real command and a real Prefect server."""

import json
import random
import re
import shutil
import subprocess
import sys

import httpx
import pytest
import yaml

from shoeleather.records import Report, Review
from shoeleather.report.render import render_report
from shoeleather.report.signoff import signed_off
from tests.chromium import opened
from tests.harness import EXAMPLE, REPOSITORY, Job, Research, clean_environment, run_state

PLANTED = yaml.safe_load((EXAMPLE / "facts.yaml").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def user(shared_home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    # The product's package names are common ones.
    for name in ("config.py", "tasks.py", "flows/__init__.py", "prefect.py"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("raise SystemExit('the file of the user was imported')")
    return Research(shared_home, folder)


@pytest.fixture(scope="module")
def job(user, embeddings):
    return user.run(PLANTED["goal"], "--corpus", EXAMPLE / "corpus", "--no-web")


@pytest.fixture
def copy(job, tmp_path):
    return Job(shutil.copytree(job.path, tmp_path / "copy"))


def statements_with(job, phrase):
    return [statement for statement in job.report["statements"] if phrase in statement["text"]]


def test_report_holds_nine_in_ten_planted_facts(job):
    missed = [fact["fact"] for fact in PLANTED["facts"] if fact["phrase"] not in job.stated]
    assert len(missed) <= len(PLANTED["facts"]) // 10, missed


def test_the_excerpt_in_the_readme_is_real(job):
    excerpt = re.findall(r"^> (.+)", (REPOSITORY / "README.md").read_text(encoding="utf-8"), re.M)
    assert excerpt and set(excerpt) <= set(job.markdown.splitlines())


def test_a_citation_opens_onto_its_quote_by_mouse_or_keyboard(job):
    covenant = "in breach of the interest cover covenant"
    with opened((job.path / "report.html").as_uri()) as page:
        citation = page.locator("#summary li", has_text=covenant).locator("a.cite").first
        citation.click()
        assert covenant in page.locator("dialog mark").inner_text() and page.locator("dialog mark").is_visible()
        assert "The lender has waived" in page.locator("dialog blockquote").inner_text()
        assert page.locator("dialog .page img").is_visible() and page.locator("dialog .page i").first.is_visible()
        page.keyboard.press("ArrowRight")
        assert covenant not in page.locator("dialog mark").inner_text()
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("Escape")
        page.wait_for_selector("a.cite:focus")
        page.keyboard.press("Enter")
        assert covenant in page.locator("dialog mark").inner_text()
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_whatever_is_rejected_the_report_cites_only_what_stands(job):
    report, seeded = Report.model_validate(job.report), random.Random(1)
    rejected = Review(status="rejected", at=report.created_at)
    for share in (0.1, 0.3, 0.5, 0.7, 0.9, 1):
        findings = [
            f.model_copy(update={"review": rejected}) if seeded.random() < share else f for f in report.findings
        ]
        thinned = signed_off(report, findings)
        assert not {f.id for f in findings if f.review} & set(re.findall(r'"(\d{6})"', thinned.model_dump_json()))
        assert "rejected" in render_report(thinned, [])


def test_second_hop_and_both_sides_are_stated(job):
    assert statements_with(job, PLANTED["two_hop_phrase"])[0]["via"] == "Sallowquist Holdings Ltd"
    assert all(phrase in job.stated for phrase in PLANTED["disagreement"])


def test_the_disagreement_is_set_side_by_side_and_the_regulator_is_better_supported(job):
    [dispute] = job.report["disagreements"]
    assert {(side["value"], side["better_supported"]) for side in dispute["sides"]} == {
        ("340 tonnes", True),
        ("140 tonnes", False),
    }
    assert {q["topic"] for q in job.report["questions"] if q["status"] == "disputed"} == {"Regulators and incidents"}
    sides = [statement["text"] for statement in job.report["statements"] if statement["section"] == "disagreements"]
    assert all(any(phrase in text for text in sides) for phrase in PLANTED["disagreement"])


def test_the_allegation_keeps_its_speaker_and_denial(job):
    [charge] = [s for s in statements_with(job, "weighbridge records were altered") if s["section"] == "findings"]
    [case] = [a for a in job.report["allegations"] if a["steps"][0]["finding_id"] in charge["finding_ids"]]
    assert case["status"] == "alleged" and "former employees" in case["steps"][0]["speaker"]
    [denial] = case["denials"]
    assert denial in statements_with(job, "denied that any record")[0]["finding_ids"]
    assert case["accused"] == ["Varrowmere Recycling Ltd"]


def test_a_search_against_a_conclusion_is_recorded_though_it_finds_nothing(job):
    assert any(not c["found"] and c["searches"][0]["outcome"] == "empty" for c in job.report["counter_searches"])


def test_syndicated_story_is_said_once_and_counts_once(job):
    [statement] = [s for s in statements_with(job, "weighbridge records were altered") if s["section"] == "findings"]
    assert (len(statement["finding_ids"]), statement["independent_sources"]) == (2, 1)


def test_the_directors_namesake_is_never_stated_or_accused(job):
    assert {s["section"] for s in statements_with(job, PLANTED["namesake"]["phrase"])} <= {"namesakes"}
    assert not any("Callum Threlgate" in allegation["accused"] for allegation in job.report["allegations"])


def test_the_first_page_leads_with_the_red_flags_and_says_whose_they_are(job):
    page = [s for s in job.report["statements"] if s["section"] == "summary"]
    flags = [s for s in page if s["lead"]["part"] == "red_flag"]
    assert page[: len(flags)] == flags and sum(len(s["text"].split()) for s in page) <= 750
    whose = {"going concern": None, "may be suspended": None, "declined to renew": None}
    whose |= {"petition to wind up": "Sallowquist Holdings Ltd", "married to": "Councillor Marrowby"}
    assert {phrase: s["about"] for phrase in whose for s in flags if phrase in s["text"]} == whose
    assert "The lender has waived" in next(s["text"] for s in flags if "covenant" in s["text"])
    assert "**The web** was not searched" in job.markdown and "**Sanctions lists** were not screened" in job.markdown


def test_hypotheses_are_settled_only_by_what_the_sources_say(job):
    assert [hypothesis["status"] for hypothesis in job.report["hypotheses"]] == ["confirmed", "confirmed", "open"]


def test_question_that_nothing_answers_stays_open(job):
    [question] = [question for question in job.report["questions"] if "sanctions" in question["text"]]
    assert question["status"] == "unanswered"
    assert not [s for s in job.report["statements"] if s["question_id"] == question["id"]]
    assert not set(PLANTED["irrelevant"]) & {source["name"] for source in job.report["sources"]}


def test_pdf_quote_has_its_page(job):
    [quote] = [q for f in job.report["findings"] for q in f["quotes"] if "significant doubt" in q["text"]]
    assert quote["page"] == 3


def test_folder_has_the_documented_shape(job):
    assert re.fullmatch(r"\d{4}-\d\d-\d\d-due-diligence-on-[a-z-]+-[0-9a-f]{6}", job.path.name)
    for name in (
        "intake.json",
        "goal.md",
        "plan/0001.md",
        "synthesis/0001.md",
        "critique/0001.md",
        "findings/000001.md",
    ):
        assert (job.path / name).read_text(encoding="utf-8").strip()
    assert len(list((job.path / "sources" / "originals").iterdir())) == len(job.read("coverage.json")) == 13
    assert (job.read("job.json")["completion_reason"], job.read("job.json")["cost_usd"]) == ("exhausted", 0)


def test_commands_that_read(user, job):
    short = job.path.name[-6:]
    assert [listed["id"] for listed in user.json("list")] == [job.path.name]
    assert user.json("status", short)["sources"] == 13
    assert user.command("view", short).stdout == job.markdown
    assert "annual-accounts-2024.pdf, p. 3" in user.command("view", short, "--findings").stdout
    assert "allotment-newsletter.md" in user.command("view", short, "--sources").stdout
    assert "Finished" in user.command("logs", short, "-f").stdout
    assert user.command("logs", short, "--level", "ERROR").stdout == ""
    assert user.json("verify", short)["ok"] is True


def test_commands_that_read_do_not_import_prefect(user, job):
    program = """if True:
        import sys
        from interfaces.cli import app
        for name in ("status", "view", "logs", "verify"):
            app([name, sys.argv[1]], standalone_mode=False)
        app(["list"], standalone_mode=False)
        sys.exit(any(name in sys.modules for name in ("prefect", "dspy", "onnxruntime")))"""
    environment = clean_environment() | user.environment
    assert (
        subprocess.run([sys.executable, "-c", program, job.path], env=environment, capture_output=True).returncode == 0
    )


@pytest.mark.parametrize("part", ["sources/{}.md", "sources/originals/{}.txt"])
def test_one_changed_byte_fails_verification_and_names_the_source(user, copy, part):
    [source] = [source for source in copy.report["sources"] if source["name"] == "registry-extract.txt"]
    path = copy.path / part.format(source["sha256"])
    path.write_bytes(path.read_bytes().replace(b"68%", b"69%"))
    result = user.command("verify", copy.path)
    assert result.returncode == 1
    assert "registry-extract.txt" in result.stdout and source["sha256"] in result.stdout


@pytest.fixture
def server(shared_home, job):
    folder = shared_home / "data" / "prefect"
    port = json.loads((folder / "server.json").read_text())["port"]
    with httpx.Client(base_url=f"http://127.0.0.1:{port}/api", trust_env=False) as client:
        yield client, tuple((folder / "password").read_text().strip().split(":"))


def test_a_web_page_cannot_drive_the_server(server):
    client, password = server
    foreign = {"Origin": "https://elsewhere.example"}
    assert client.post("/flows/", json={"name": "planted"}, headers=foreign).status_code in (401, 403)
    assert client.get("/hello", headers={"Host": "rebound.example"}).status_code == 401
    preflight = client.options("/flows/", headers=foreign | {"Access-Control-Request-Method": "POST"})
    assert "access-control-allow-origin" not in preflight.headers
    assert client.get("/hello", auth=password).status_code == 200


def test_the_flow_and_its_subflows_ran_on_the_server(user, job):
    with user.prefect() as prefect:
        assert run_state(prefect, job.read("job.json")["flow_run_id"]) == "COMPLETED"
        names = {flow["name"] for flow in prefect.post("/flows/filter", json={}).json()}
    assert names >= {"research", "intake", "gather", "synthesis", "critique"}
