"""A watch on a site that changes, fails and recovers."""

from itertools import count

import pytest

from tests.loopback import Reply, serve
from tests.scripted import chat_server, faithful_model, page, posts, small_web

STAFF = "Tarnwick Ferries employs 52 people at its yard."
OWNER = "Tarnwick Ferries is wholly owned by Ostrava Maritime Holdings Ltd."
QUESTIONS = ["--question", "How many people does Tarnwick Ferries employ?", "--question", "Who owns Tarnwick Ferries?"]
CAPTCHA = page("Just a moment...", "Please verify you are a human to go on.")
VISITS = count()


def about(*paragraphs):
    """The furniture differs at every visit."""

    def render():
        n = next(VISITS)
        furniture = f"<nav><a href='/{n}'>Offer {n}</a></nav><footer>Visitors today: {n}</footer></body>"
        return page("Tarnwick Ferries", *paragraphs, f"Last updated: 3 May 2026, 10:{n % 60:02}").replace(
            "</body>", furniture
        )

    return render


def kinds(job, part="findings"):
    return [change["kind"] for change in job.read("changes.json")[part]]


def runs_where(prefect, **conditions):
    return [run["id"] for run in prefect.post("/flow_runs/filter", json={"flow_runs": conditions}).json()]


def shown(prefect, job, key):
    wanted = {"artifacts": {"key": {"any_": [key]}}, "flow_runs": {"name": {"any_": [job.id]}}}
    return prefect.post("/artifacts/filter", json=wanted).json()


@pytest.fixture
def inbox(research):
    with serve(lambda request: Reply({}, 500 if server.is_down else 200)) as server:
        server.is_down = False
        research.environment["RESEARCH_NOTIFY"] = f"json://jo:hunter2@127.0.0.1:{server.port}/hook"
        yield server


def test_only_a_changed_fact_is_news(research, inbox):
    pages, index = {"/about": about(OWNER, STAFF)}, {"tarnwick": ["/about"]}
    research.environment["RESEARCH_NOTIFY_UNCHECKED_RUNS"] = "2"
    with small_web(pages, index) as web, chat_server(**faithful_model()) as model:
        research.environment |= web.variables | model.variables
        options = ["--goal", "Tarnwick Ferries", *QUESTIONS, "--depth", "quick", "--model", "openai/m", "--keep", 2]
        added = research.command(
            "watch", "add", "Ferries", "--cron", "0 6 1 JAN *", "--timezone", "europe/oslo", *options
        )
        assert "-01-01 06:00 CET" in added.stdout and "NO WORKER IS RUNNING" in added.stderr

        first = research.job("watch", "run", "ferries")
        first_run = first.read("job.json")["flow_run_id"]
        with research.prefect() as prefect:
            subflows = runs_where(prefect, parent_flow_run_id={"any_": [first_run]})
        calls = len(posts(model))
        assert calls and "52 people" in first.stated and first.read("changes.json")["before"] is None

        index.clear()  # it drops out of the search results, and only its furniture changes
        same = research.job("watch", "run", "ferries")
        assert (kinds(same), kinds(same, "sources"), same.stated) == ([], [], first.stated)

        for obstacle in (Reply("Later", 503), CAPTCHA):
            assert not inbox.requests
            pages["/about"] = obstacle
            blind = research.job("watch", "run", "ferries")
            assert (set(kinds(blind)), kinds(blind, "sources")) == ({"unchecked"}, ["unchecked"])
            assert blind.report["status"] == "partial"
        assert [request.json()["title"] for request in inbox.requests] == [
            "Watch ferries: 1 source unchecked for 2 runs"
        ]

        pages["/about"] = about(OWNER, STAFF)
        recovered = research.job("watch", "run", "ferries")
        assert (kinds(recovered), kinds(recovered, "sources")) == ([], [])
        assert (len(posts(model)), len(inbox.requests)) == (calls, 1)

        pages["/about"], inbox.is_down = about(OWNER, STAFF.replace("52", "61")), True
        edited = research.job("watch", "run", "ferries")
        [change] = edited.read("changes.json")["findings"]
        assert (change["kind"], change["before"]["text"]) == ("changed", STAFF)
        assert change["after"]["text"] == STAFF.replace("52", "61")
        assert "employs **61** people" in research.command("view", edited.id, "--changes").stdout
        assert research.json("compare", recovered.id, edited.id)["findings"] == [change]

        inbox.is_down = False
        inbox.requests.clear()
        research.job("resume", edited.id, "--force")
    [letter] = inbox.requests  # the one that was refused, and no second for running it again
    assert "52 people" in letter.json()["message"] and "61 people" in letter.json()["message"]
    assert [run["job_id"] for run in research.json("watch", "history", "ferries")] == [edited.id, recovered.id]
    stored = [path for folder in (edited.path, research.home) for path in folder.rglob("*") if path.is_file()]
    assert not [path for path in stored if b"hunter2" in path.read_bytes()]
    with research.prefect() as prefect:
        events = prefect.post("/events/filter", json={"filter": {"event": {"prefix": ["shoeleather.watch"]}}}).json()
    assert sorted(event["event"] for event in events["events"]) == [
        "shoeleather.watch.changed",
        "shoeleather.watch.unchecked",
    ]

    # Prefect shows the kept runs alone, marks the one that found a change, and drops what is rejected.
    with research.prefect() as prefect:
        runs = prefect.post("/flow_runs/filter", json={"deployments": {"name": {"any_": ["ferries"]}}}).json()
        tags = {run["name"]: run["tags"] for run in runs if run["state_type"] != "SCHEDULED"}
        assert tags == {edited.id: ["changed"], recovered.id: []}
        assert not prefect.post("/artifacts/filter", json={"artifacts": {"flow_run_id": {"any_": [first_run]}}}).json()
        assert subflows and not runs_where(prefect, id={"any_": subflows})
        assert "61" in shown(prefect, edited, "changes")[0]["description"]
        assert ["61 people" in report["data"] for report in shown(prefect, edited, "report")] == [True, True]
        rejected = [finding["id"] for finding in edited.report["findings"] if "61" in finding["quotes"][0]["text"]]
        research.json("review", edited.id, "--reject", ",".join(rejected))
        assert ["61 people" in report["data"] for report in shown(prefect, edited, "report")] == [False, False]
        for changes in shown(prefect, edited, "changes"):
            assert "61 people" not in changes["data"].replace("*", "") and "61" not in changes["description"]
        assert "61 people" not in research.command("view", edited.id, "--changes").stdout.replace("*", "")


def test_a_watch_that_cannot_start_says_so_and_can_be_managed(research, inbox):
    corpus = research.corpus(about_txt=STAFF)
    add = ["watch", "add", "files", "--goal", "Tarnwick", "--cron", "@yearly", "--corpus", "corpus", "--no-web"]
    research.json(*add)
    assert "--replace" in research.command(*add).stderr
    corpus.rename(corpus.with_name("unmounted"))

    assert research.command("watch", "run", "files").returncode == 1
    [letter] = inbox.requests
    assert letter.json()["title"] == "Failed: watch files" and "does not exist" in letter.json()["message"]
    assert research.json("watch", "pause", "files")["next_run"] is None
    [listed] = [watch for watch in research.json("watch", "list") if watch["name"] == "files"]
    assert listed["paused"] and listed["last_result"].startswith("failed")

    # A copy that was made in the UI has another name, and the same `name` parameter.
    with research.prefect() as prefect:
        original = prefect.get("/deployments/name/watch/files").json()
        copied = {key: original[key] for key in ("flow_id", "entrypoint", "parameters", "parameter_openapi_schema")}
        prefect.post("/deployments/", json=copied | {"name": "Files Copy"}).raise_for_status()
    [copy] = [watch for watch in research.json("watch", "list") if watch["name"] == "files-copy"]
    assert [run["job_id"] for run in research.json("watch", "history", "files-copy")] == [listed["last_job"]]
    assert copy["last_job"] == listed["last_job"]
    research.json("watch", "remove", "files-copy")
    research.json("watch", "remove", "files")
    assert "no watch named files" in research.command("watch", "run", "files").stderr
