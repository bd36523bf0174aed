"""A real server, real workers and a real S3 server. The second machine is a second home."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from shoeleather.brief import Brief
from tests.chromium import opened
from tests.harness import REPOSITORY, Job, Research, run_state, verified, wait_for
from tests.scripted import Turnstile, page, small_web

STAFF = "Tarnwick Ferries employs 52 people at its yard."
LONG_AGO = "2020-01-01T00:00:00Z"
GOAL = "How many people does Tarnwick Ferries employ?"


@pytest.fixture
def machine(tmp_path):
    machines = []

    def make(name, **variables):
        (tmp_path / name).mkdir()
        machines.append(Research(tmp_path / name / "home", tmp_path / name))
        machines[-1].environment |= {"PREFECT_HOME": str(tmp_path / name / "prefect"), **variables}
        return machines[-1]

    yield make
    for research in reversed(machines):
        research.command("down")


def kill(research, service):
    state = json.loads((research.home / "data" / "prefect" / f"{service}.json").read_text())
    os.kill(state["process"]["pid"], signal.SIGKILL)


def set_state(prefect, run_id, **state):
    """What the UI's buttons send."""
    prefect.post(f"/flow_runs/{run_id}/set_state", json={"state": state}).raise_for_status()


def edit_schedules(up, lines):
    """In the Prefect UI, by deployment's id. Nothing is touched but the cron line."""
    with opened(f"{up['ui_url']}/v2/login") as page:
        page.locator("input[type=password]").fill(up["env"]["PREFECT_API_AUTH_STRING"])
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url: "login" not in url)
        for deployment, line in lines.items():
            page.goto(f"{up['ui_url']}/v2/deployments/deployment/{deployment}")
            page.get_by_text("Triggers").last.wait_for()
            page.get_by_role("button", name="Open menu").last.click()
            page.get_by_role("menuitem", name="Edit").click()
            page.get_by_role("textbox", name="Value").fill(line)
            page.get_by_role("button", name="Save").click()
            page.get_by_text("Deployment schedule updated").wait_for()


def make_as_in_release_1(prefect, name):
    """Its forms were pydantic's own, and it limited only watches."""
    deployment = prefect.get(f"/deployments/name/{name}").json()
    schema = deployment["parameter_openapi_schema"] | {"definitions": {"Brief": Brief.model_json_schema()}}
    limit = {} if name.startswith("watch/") else {"concurrency_limit": None}
    change = {"parameter_openapi_schema": schema} | limit
    prefect.patch(f"/deployments/{deployment['id']}", json=change).raise_for_status()
    return deployment["id"]


def test_deployments_schedules_and_two_machines(machine, s3):
    shared = s3.variables | {"RESEARCH_S3": "s3://case/desk"}
    first = machine("first", **shared)
    up = first.json("up")
    assert up["ui_url"] + "/api" == up["env"]["PREFECT_API_URL"]
    second = machine("second", **shared, **up["env"])
    slow = Turnstile(page("Tarnwick Ferries", "Tarnwick Ferries was founded in 1987."))
    pages = {"/about": page("Tarnwick Ferries", STAFF), "/slow": slow}

    with small_web(pages, {}) as web, first.prefect() as prefect:
        options = ["--goal", GOAL, "--url", f"{web.url}/about", "--no-web", "--private", "--keep", 9]
        first.json("watch", "add", "staff", *options, "--cron", "@yearly")
        staff = make_as_in_release_1(prefect, "watch/staff")
        shutil.copy(REPOSITORY / "prefect.yaml", first.folder)
        deployed = first.command("--no-prompt", "deploy", "--all", program="prefect", **up["env"])
        assert deployed.returncode == 0, deployed.stdout
        schedules = {
            d["name"]: [s["active"] for s in d["schedules"]] for d in prefect.post("/deployments/filter").json()
        }
        assert schedules == {"scheduled": [False], "example": [False], "staff": [True]} | {
            name: [] for name in ("on-demand", "prompts", "sign-offs")
        }

        # The owner changes when things run. The watch then fires by itself, while the rest goes on.
        first.json("watch", "list")  # any such command brings the forms up to date
        weekly = prefect.get("/deployments/name/research/scheduled").json()["id"]
        edit_schedules(up, {staff: "* * * * *", weekly: "0 7 * * 2"})
        edited = [prefect.get(f"/deployments/{one}/schedules").json()[0] for one in (staff, weekly)]
        assert [(one["schedule"]["cron"], one["parameters"]) for one in edited] == [
            ("* * * * *", {}),
            ("0 7 * * 2", {}),
        ]

        corpus = first.corpus(about_txt=STAFF)
        brief = json.dumps({"goal": GOAL, "corpus": [str(corpus)], "urls": [f"{web.url}/slow"], "web": False})
        arguments = ["deployment", "run", "research/on-demand", "-p", f"brief={brief}"]
        assert first.command(*arguments, program="prefect", **up["env"]).returncode == 0
        slow.wait()
        [listed] = [job for job in first.json("list") if not job["watch"]]
        job, run_id = Job(first.folder / "jobs" / listed["id"]), listed["flow_run_id"]
        set_state(prefect, run_id, type="CANCELLING")
        wait_for(lambda: run_state(prefect, run_id) == "CANCELLED")
        assert job.ending == ("stopped", "cancelled")

        fired = wait_for(
            lambda: [run for run in first.json("watch", "history", "staff") if run["status"] == "completed"]
        )
        first.json("watch", "pause", "staff")
        asked = Job(Path(fired[0]["job_dir"])).read("intake.json")
        kept = {"goal": GOAL, "urls": [f"{web.url}/about"], "web": False, "private": True, "archive": False}
        assert asked["brief"].items() >= kept.items() and asked["keep"] == 9
        assert "is still running, or its upload was cut short" in second.command("pull", job.id).stderr

        # The first machine's worker and corpus go. One with an empty disk takes the retry, and then the watch.
        wait_for(lambda: not first.json("list", "--status", "running"))
        wait_for(lambda: not (Path(fired[0]["job_dir"]) / ".unsynced").exists())
        kill(first, "worker")
        shutil.rmtree(corpus)
        slow.opened.set()
        second.json("up")
        set_state(prefect, run_id, type="SCHEDULED", name="AwaitingRetry")
        pages["/about"] = page("Tarnwick Ferries", STAFF.replace("52", "61"))
        watched = second.command("deployment", "run", "watch/staff", "--watch", program="prefect")
        assert watched.returncode == 0, watched.stdout
        wait_for(lambda: run_state(prefect, run_id) == "COMPLETED")

        retried = verified(Job(second.folder / "jobs" / job.id))
        assert "52 people" in retried.stated and retried.read("job.json")["runs"] == 2 and not retried.report["gaps"]
        artifacts = prefect.post("/artifacts/filter", json={"flow_runs": {"id": {"any_": [run_id]}}}).json()
        assert {artifact["key"] for artifact in artifacts} == {"progress", "report", "costs"}
        assert prefect.get(f"/flow_runs/{run_id}").json()["name"] == job.id

    latest = second.json("watch", "history", "staff")[0]
    pulled = first.job("pull", latest["job_id"])
    assert [change["kind"] for change in pulled.read("changes.json")["findings"]] == ["changed"]
    assert second.json("down") == {"stopped": ["worker"]}
    assert first.json("down") == {"stopped": ["server"]}


def test_up_resumes_what_down_cut_off_and_brings_watches_to_a_new_server(machine):
    research = machine("laptop")
    slow = Turnstile(page("Tarnwick Ferries", STAFF))
    with small_web({"/slow": slow}, {}) as web:
        options = ["--goal", GOAL, "--url", f"{web.url}/slow", "--no-web"]
        research.json("watch", "add", "staff", *options, "--cron", "@yearly")
        job = Job(Path(research.json("start", *options)["job_dir"]))
        slow.wait()
        assert research.json("down") == {"stopped": [f"job {job.id}", "server"]}
        assert job.ending == ("interrupted", None)

        shutil.rmtree(research.home / "data" / "prefect")
        slow.opened.set()
        assert research.json("up")["resumed"] == [job.id]
        assert research.json("status", job.id, "--watch")["status"] == "completed"
    assert "52 people" in verified(job).stated
    listed = research.command("watch", "list")
    assert "staff" in listed.stdout and "example" not in listed.stdout and "NO WORKER" not in listed.stderr

    # The worker dies between taking a run and beginning it.
    kill(research, "worker")
    with research.prefect() as prefect:
        deployment = prefect.get("/deployments/name/reflect/sign-offs").json()["id"]
        taken = {"state": {"type": "PENDING", "name": "Submitting"}}
        run_id = prefect.post(f"/deployments/{deployment}/create_flow_run", json=taken).json()["id"]
        # Meanwhile three times are missed, of a schedule that was edited in release 1 and so holds only a goal.
        brief = {"goal": GOAL, "corpus": [str(research.corpus(about_txt=STAFF))], "web": False, "private": True}
        weekly = make_as_in_release_1(prefect, "research/scheduled")
        prefect.patch(f"/deployments/{weekly}", json={"parameters": {"brief": brief}}).raise_for_status()
        research.json("watch", "list")
        schedule = {"schedule": {"cron": "0 0 1 1 *"}, "parameters": {"brief": {"goal": GOAL, "subject": None}}}
        prefect.post(f"/deployments/{weekly}/schedules", json=[schedule]).raise_for_status()
        prefect.post(f"/deployments/{weekly}/schedule", json={"end_time": "2200-01-01T00:00:00Z"}).raise_for_status()
        missed = prefect.post("/flow_runs/filter", json={"deployments": {"id": {"any_": [weekly]}}, "limit": 3}).json()
        for run in missed:
            set_state(prefect, run["id"], type="SCHEDULED", name="Late", state_details={"scheduled_time": LONG_AGO})

        assert "Scheduled 1 run again" in research.command("up").stderr
        states = prefect.get("/flow_run_states/", params={"flow_run_id": run_id}).json()
        assert "SCHEDULED" in [state["type"] for state in states]
        wait_for(lambda: {run_state(prefect, run["id"]) for run in missed} <= {"COMPLETED", "CANCELLED", "FAILED"})
        assert sorted(run_state(prefect, run["id"]) for run in missed) == ["CANCELLED", "CANCELLED", "COMPLETED"]
    assert research.newest_job().read("intake.json")["brief"].items() >= brief.items()

    # A copy of the home has a server of its own.
    copy = machine("copy")
    shutil.copytree(research.home, copy.home, ignore=shutil.ignore_patterns("ui", "*.db*"))
    assert copy.json("down") == {"stopped": []}
    copy.json("watch", "remove", "staff")
    assert copy.json("down") == {"stopped": ["server"]}

    # The server is killed under a job in the foreground.
    slow = Turnstile(page("Tarnwick Ferries", STAFF))
    with small_web({"/slow": slow}, {}) as web, research.prefect() as prefect:
        assert prefect.get("/deployments/name/watch/staff").is_success
        with research.start("run", GOAL, "--url", f"{web.url}/slow", "--no-web") as process:
            slow.wait()
            kill(research, "server")
            assert any("The Prefect server has died" in line for line in process.stderr)
            slow.opened.set()
            _, rest = process.communicate(timeout=100)
    assert process.returncode == 1 and "Traceback" not in rest and "Error logging" not in rest
    assert research.newest_job().ending == ("interrupted", None)
