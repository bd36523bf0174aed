"""The jobs, watch and memory of release 1 are continued by this version. The tests share one home and its server."""

import errno
import json
from contextlib import ExitStack

import pytest

import shoeleather
from tests.harness import wait_for
from tests.loopback import Reply, serve
from tests.upgrade.release_1 import ACCEPTED, INTERRUPTED, REJECTED, SIGNED_OFF, WATCH_RUNS, decisions, restore

pytestmark = pytest.mark.slow

# A watch knows a page by its address, and the baseline that holds the address is under a checksum.
PORT = 18437
SITE = f"http://127.0.0.1:{PORT}"


@pytest.fixture(scope="module")
def research(tmp_path_factory):
    research = restore(tmp_path_factory.mktemp("upgrade") / "casework")
    research.environment |= {"SEARXNG_URL": SITE, "RESEARCH_BROWSER": "none"}
    yield research
    research.command("down")


@pytest.fixture(scope="module", autouse=True)
def site(research):
    """The pages and the search service that release 1 used. It also takes notifications, at /hook."""

    def answer(request):
        if request.path == "/search":
            return Reply({"results": [{"url": f"{SITE}/{name}.html", "title": name} for name in ("fleet", "captain")]})
        if request.path == "/hook":
            return Reply({})
        page = research.folder / "site" / request.path[1:]
        return Reply(page.read_text(encoding="utf-8")) if page.is_file() else Reply("Not found", 404)

    def listening():
        try:
            return stack.enter_context(serve(answer, port=PORT))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
        return None  # another checkout is running these tests

    with ExitStack() as stack:
        yield wait_for(listening)


def test_the_interrupted_job_resumes_and_keeps_what_it_had(research, site):
    stored = {file: file.read_bytes() for file in research.folder.glob(f"jobs/{INTERRUPTED}/sources/*.md")}
    site.requests.clear()
    job = research.job("resume", INTERRUPTED)
    assert (job.id, shoeleather.read_job(job.path).status) == (INTERRUPTED, "completed")
    for fact in ("in Port Ellery", "six vessels", "Tobias Wrenfield"):  # from a file, a stored page and the unread one
        assert fact in job.stated
    assert len(stored) == 3 and stored == {file: file.read_bytes() for file in stored}
    # Release 1 had searched for each question, and no search is paid for twice.
    searched = {request.query["q"] for request in site.requests if request.path == "/search"}
    assert searched.isdisjoint(job.read("intake.json")["brief"]["questions"])


def test_the_signed_off_job_takes_another_question_and_keeps_its_decisions(research):
    job = research.job("continue", SIGNED_OFF, "--question", "Who is the auditor of Quillhaven Ferries Ltd?")
    assert "Hallow & Finch" in job.stated and ACCEPTED in job.stated and REJECTED not in job.stated
    assert decisions(research)[ACCEPTED] == ("accepted", "Seen in the share register")


def test_a_new_job_recalls_what_was_accepted_and_not_what_was_rejected(research):
    corpus = research.corpus(memo_txt="Quillhaven Ferries Ltd has ordered a new vessel.")
    job = research.run("Who owns Quillhaven Ferries Ltd?", "--corpus", corpus, "--no-web")
    recalled = (job.path / "plan" / "recalled.md").read_text(encoding="utf-8")
    assert SIGNED_OFF in recalled and ACCEPTED in recalled and "fuel spill" not in recalled


def listed_watch(research):
    [watch] = research.json("watch", "list")
    return watch["name"], watch["cron"], watch["timezone"], watch["keep"]


def put_back_deployment(research):
    """Leaves the server as one that release 1 had used would be, with that release's schema of parameters."""
    old = json.loads((research.folder / "deployment.json").read_text(encoding="utf-8"))
    kept = "name", "entrypoint", "parameters", "parameter_openapi_schema", "enforce_parameter_schema", "work_pool_name"
    with research.prefect() as prefect:
        new = prefect.get("/deployments/name/watch/dunmarrow").raise_for_status().json()
        prefect.delete(f"/deployments/{new['id']}").raise_for_status()
        deployment = {name: old[name] for name in kept} | {
            "flow_id": new["flow_id"],
            "schedules": [{name: one[name] for name in ("schedule", "active", "slug")} for one in old["schedules"]],
            "concurrency_limit": old["global_concurrency_limit"]["limit"],
            "concurrency_options": old["concurrency_options"],
        }
        prefect.post("/deployments/", json=deployment).raise_for_status()


def test_the_watch_keeps_its_schedule_and_is_silent_until_a_fact_changes(research, site):
    def next_run():
        """Returns the run's id, its changes, and the notifications that it sent."""
        site.requests.clear()
        job = research.job("watch", "run", "dunmarrow", RESEARCH_NOTIFY=f"json://127.0.0.1:{PORT}/hook")
        sent = [request.json()["message"] for request in site.requests if request.path == "/hook"]
        return job.id, job.read("changes.json"), sent

    # A new server learns of the watch from the home folder. An old one also has what was edited in its UI.
    assert listed_watch(research) == ("dunmarrow", "0 6 1 1 *", "Europe/Oslo", 9)
    put_back_deployment(research)
    assert listed_watch(research) == ("dunmarrow", "30 7 2 1 *", "Europe/Oslo", 12)

    quiet_run, changes, sent = next_run()
    assert changes["before"]["job_id"] == WATCH_RUNS[1]
    assert (changes["after"]["sources"], changes["findings"], changes["sources"], sent) == (3, [], [], [])

    # Without that run, the change too is found against release 1's own baseline.
    research.json("delete", quiet_run, "--yes")
    page = research.folder / "site" / "about.html"
    page.write_bytes(page.read_bytes().replace(b"52 people", b"61 people"))
    _, changes, [message] = next_run()
    [change] = changes["findings"]
    assert (changes["before"]["job_id"], change["kind"]) == (WATCH_RUNS[1], "changed")
    assert "52 people" in change["before"]["text"] and "61 people" in change["after"]["text"]
    assert "61 people" in message
