"""`research api`, by HTTP and in Chromium.

Each test of the page runs with a mouse at a laptop's width, and with a keyboard at a phone's.
"""

import io
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4
from zipfile import ZipFile

import httpx
import pytest
from playwright.sync_api import expect

from shoeleather.brief import Brief
from tasks.plan.intake import Intake
from tasks.runtime.folders import new_job
from tasks.runtime.worker import LocalWorker
from tests.built import HOSTILE, built_job, continued, watch_runs
from tests.chromium import opened, serious_findings
from tests.harness import Job, Research, run_state, verified, wait_for

STAFF = "Tarnwick Ferries employs 52 people at its yard."
FLEET = "Tarnwick Ferries runs three vessels."
TOKEN = "a-token-for-this-test"
PATIENCE_MS = 150_000
JARGON = re.compile(r"`|--[a-z]|/tmp/|\d{4}-\d\d-\d\d-[a-z]|exhausted|goal_complete|corpus|Prefect|cron|worker")


@pytest.fixture(scope="module")
def api(shared_home, tmp_path_factory):
    research = Research(shared_home, tmp_path_factory.mktemp("api"))
    corpus = research.corpus(about_md=f"# {HOSTILE}\n\n{STAFF}")
    shown = research.folder / "shown"
    browser = f"""{sys.executable} -c "import sys; open('{shown}', 'w').write(sys.argv[1])" %s"""
    with research.start("api", "--port", 0, "--root", corpus, RESEARCH_API_TOKEN=TOKEN, BROWSER=browser) as server:
        try:
            link = server.stdout.readline().split()[-1]
            assert wait_for(lambda: shown.exists() and shown.read_text()) == link
            url, headers = link.partition("/#")[0], {"Authorization": f"Bearer {TOKEN}"}
            with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=100) as client:
                yield SimpleNamespace(client=client, url=url, link=link, corpus=corpus, research=research)
        finally:
            server.terminate()


@pytest.fixture
def settings(api, configure):
    return configure(**api.research.environment)


class User:
    def __init__(self, page, has_mouse):
        self.page, self.has_mouse = page, has_mouse

    def press(self, target, key="Enter"):
        target.locator("xpath=self::*[not(ancestor::*[@data-busy])]").wait_for()
        if self.has_mouse:
            return target.click()
        control = target.element_handle()
        way = "e => e === document.activeElement ? '' : e.compareDocumentPosition(document.activeElement) & 4 ? 'Shift+Tab' : 'Tab'"  # noqa: E501
        for _ in range(200):
            if not (step := control.evaluate(way)):
                return self.page.keyboard.press(key)
            self.page.keyboard.press(step)
        pytest.fail(f"Tab never reaches {target}")

    def button(self, within, name):
        self.press(within.get_by_role("button", name=name, exact=True))

    def type(self, field, text):
        self.press(field, "End")
        self.page.keyboard.insert_text(text)

    def choose(self, name, files):
        with self.page.expect_file_chooser() as chooser:
            self.button(self.page, name)
        chooser.value.set_files(files)

    def row(self, job_id):
        return self.page.locator(f"#jobs [data-key='{job_id}']")

    def looks_over(self):
        assert serious_findings(self.page) == {}
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert self.page.locator("img").count() == 0 and self.page.title() == "Shoeleather"
        assert JARGON.findall(self.page.locator("body").inner_text()) == []


@contextmanager
def visiting(url, has_mouse):
    with opened(url, 1366 if has_mouse else 390) as page:
        page.set_default_timeout(PATIENCE_MS)
        yield User(page, has_mouse)


def shows(where, text):
    expect(where).to_contain_text(text, timeout=PATIENCE_MS, use_inner_text=True)


both_ways = pytest.mark.parametrize("has_mouse", [True, False], ids=["laptop-mouse", "phone-keyboard"])


def fill_in_a_job(user, folder):
    page = user.page
    (folder / "case" / "mail").mkdir(parents=True)
    (folder / "case" / "mail" / "staff.md").write_text(f"# {HOSTILE}\n\n{STAFF}")
    (folder / "case" / ".hidden").write_text("never sent")
    (folder / "<img src=x>.txt").write_text(FLEET)
    (folder / "wrong.txt").write_text("taken off the list")
    user.type(page.get_by_label("Goal", exact=True), f"How many people does Tarnwick Ferries employ? {HOSTILE}")
    user.type(page.get_by_label("Subject"), "Tarnwick Ferries")
    user.type(page.get_by_label("Questions"), "How many people does Tarnwick Ferries employ?")
    user.press(page.get_by_label("Search the web"), "Space")
    user.press(page.get_by_label("Wayback Machine"), "Space")
    user.button(page, "Start")
    shows(page.locator("#start"), "There is nothing to read")
    loose = [str(folder / "<img src=x>.txt"), str(folder / "wrong.txt")]
    if user.has_mouse:
        data = {"items": [], "files": [str(folder / "case"), *loose], "dragOperationsMask": 1}
        session = page.context.new_cdp_session(page)
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 400, "data": data})
    else:
        user.choose("Choose a folder", folder / "case")
        shows(page.locator("#files"), "1 file ready")
        user.choose("Choose files", loose)
    shows(page.locator("#files"), "3 files ready")
    with (folder / "huge.bin").open("wb") as huge:
        huge.truncate(10**9 + 1)
    user.choose("Choose files", folder / "huge.bin")
    shows(page.locator("#files"), "too much to add. Up to 1 GB")
    user.button(page, "Remove wrong.txt")
    user.looks_over()


@both_ways
def test_a_job_is_started_from_the_page_stopped_and_run_again(api, has_mouse, tmp_path):
    """Only one of the two lets its job finish, since that takes long."""
    with visiting(api.link, has_mouse) as user:
        page, client = user.page, api.client
        fill_in_a_job(user, tmp_path)
        known = {job["id"] for job in client.get("/jobs").json()}

        def next_job():
            def listed():
                page.wait_for_timeout(1)  # lets the page's requests through
                return {job["id"] for job in client.get("/jobs").json()} - known

            known.update(new := wait_for(listed))
            return Job(api.research.folder / "jobs" / new.pop())

        def stop(job):
            user.button(user.row(job.id), "Stop")
            shows(user.row(job.id).locator(".tag"), "Stopped")

        user.button(page, "Start")
        job = next_job()
        row = user.row(job.id)
        if has_mouse:
            shows(row, "Finished: every question has an answer.")
            shows(row.locator(".headline"), "52")
            assert HOSTILE in row.locator("h3").inner_text()
            assert sorted(Path(source["name"]).name for source in sources_of(job)) == ["<img src=x>.txt", "staff.md"]
            programs_can_read(client, job)
            user.button(row, "Ask another question")
            user.type(row.get_by_label("Your question"), "How many vessels does Tarnwick Ferries run?")
            user.button(row, "Ask")
            shows(row.locator(".headline"), re.compile("vessels.* three"))
            user.looks_over()
        else:
            stop(job)
        brief = job.read("intake.json")["brief"]
        assert (brief["subject"], brief["web"], brief["archive"]) == ("Tarnwick Ferries", False, False)
        user.button(row, "Run again")
        stop(again := next_job())
        assert again.read("intake.json") == job.read("intake.json")
        page.reload()
        expect(page.get_by_label("Search the web")).not_to_be_checked()
        expect(page.get_by_label("Wayback Machine")).not_to_be_checked()


def sources_of(job):
    return [json.loads(path.read_text()) for path in (job.path / "sources").glob("*.json")]


def programs_can_read(client, job):
    assert STAFF in client.get("/graph/entity", params={"name": "Tarnwick Ferries"}).text
    assert client.get("/graph/communities").is_success
    assert client.get("/graph/path", params={"first": "Tarnwick Ferries", "second": "Nobody"}).is_client_error
    route = f"/jobs/{job.id[-6:]}"
    events = client.get(f"{route}/events").text
    assert "Finished" in events and "event: end" in events
    assert client.get(f"{route}/status").json()["status"] == "completed"
    assert client.get(f"{route}/report").json() == job.report
    assert client.post("/findings/search", json={"query": "people"}).json()["hits"][0]["job_id"] == job.id
    assert "report.html" in ZipFile(io.BytesIO(client.post(f"{route}/export").content)).namelist()
    assert [client.post(f"{route}/{action}").status_code for action in ("stop", "resume")] == [409, 409]


def test_a_job_that_is_stopped_while_pending_never_begins(api):
    client, brief = api.client, {"goal": "Never begun", "corpus": [str(api.corpus)], "web": False}
    with ThreadPoolExecutor() as pool:
        starting = pool.submit(client.post, "/jobs", json=brief)
        [listed] = wait_for(lambda: [job for job in client.get("/jobs").json() if job["goal"] == brief["goal"]])
        assert listed["status"] == "pending"
        assert client.post(f"/jobs/{listed['id']}/stop").json()["status"] == "stopped"
        assert starting.result().json()["status"] == "stopped"
    with api.research.prefect() as prefect:
        wait_for(lambda: run_state(prefect, listed["flow_run_id"]) == "CANCELLED")
    status = client.get(f"/jobs/{listed['id']}/status").json()
    assert (status["status"], status["runs"]) == ("stopped", 0)


@both_ways
def test_a_finished_job_is_searched_checked_against_signed_off_and_downloaded(api, settings, has_mouse):
    goal = f"Ferries {has_mouse} {HOSTILE}"
    job = built_job(settings, {"<img src=x>.md": f"{STAFF} {FLEET}\n\n{HOSTILE}"}, [STAFF, FLEET], goal).path
    pending = new_job(Intake(brief=Brief(goal="Not begun")), settings, uuid4()).path
    with visiting(f"{api.url}/?report={job.name}", has_mouse) as user:  # a bookmark
        page = user.page
        user.type(page.get_by_label("Sign-in link"), "an old link")
        user.button(page, "Sign in")
        shows(page.locator("#sign-in"), "does not work")
        user.looks_over()
        page.get_by_label("Sign-in link").fill(api.link)
        user.button(page, "Sign in")

        citation = page.locator("a.cite[href='#f000002']:visible").first
        user.press(citation)
        user.type(page.get_by_label("Note"), "Out of date")
        page.keyboard.press("Escape")
        expect(page.get_by_label("Note")).to_be_hidden()
        user.press(citation)
        expect(page.get_by_label("Note")).to_have_value("Out of date")
        user.button(page, "Reject")
        shows(page.locator("#rejected"), "Out of date")
        assert "three vessels" not in verified(Job(job)).stated
        findings = api.client.get(f"/jobs/{job.name}/findings").json()["findings"]
        assert findings[1]["review"]["status"] == "rejected"
        user.press(page.get_by_role("link", name="All jobs"))

        user.button(user.row(pending.name), "Stop")
        shows(user.row(pending.name), "It ended before there was a report.")
        offered = user.row(pending.name).locator(":is(a, button):visible").all_inner_texts()
        assert offered == ["Resume", "Run again"]

        row = user.row(job.name)
        user.button(row, "Search the sources")
        user.type(row.get_by_label("Words to look for"), "onerror vessels")
        user.button(row, "Search")
        shows(row.locator(".panel:visible"), "<script>document.title='ran'</script>")
        user.button(row, "Check a draft")
        user.type(row.get_by_label("Your draft"), f"{STAFF} {STAFF.replace('52', '75')}")
        page.keyboard.press("Escape")
        user.button(row, "Check a draft")
        user.button(row, "Check")
        shows(row.locator(".panel:visible"), "2 sentences: 1 supported")
        shows(row.locator(".results li", has_text="75 people"), STAFF)
        user.looks_over()

        user.button(row, "Download")
        for name, start in [("PDF", b"%PDF"), ("Word document", b"PK"), ("Evidence pack", b"PK")]:
            with page.expect_download() as download:
                user.button(row, name)
            assert download.value.path().read_bytes().startswith(start)
            assert download.value.suggested_filename.startswith(job.name)
        shows(row.get_by_role("alert"), "the words of 1 rejected finding are in “<img src=x>.md”")
        user.looks_over()

        user.button(row, "Ask another question")
        user.type(row.get_by_label("Your question"), "?")
        user.button(row, "Ask")
        shows(row, "The question is empty.")


@pytest.fixture(scope="module")
def worker(api):
    """A watch from the page starts one. It is kept for the second test, and no other file's tests meet it."""
    started = []
    yield started.append
    for settings in started[:1]:
        LocalWorker(settings).stop()


@both_ways
def test_a_watch_is_added_followed_paused_and_removed(api, settings, worker, has_mouse):
    worker(settings)
    name = f"fleet-{str(has_mouse).lower()}"
    with visiting(api.link, has_mouse) as user:
        page = user.page
        if has_mouse:
            user.type(page.get_by_label("Goal", exact=True), name)
            user.press(page.get_by_label("Search the web"))
            user.choose("Choose files", api.corpus / "about.md")
            shows(page.locator("#files"), "1 file ready")
            page.locator("#start").get_by_label("Run").select_option(label="Every day")
            user.button(page, "Start")
        else:
            job = new_job(Intake(brief=Brief(goal=name, corpus=[str(api.corpus)], web=False)), settings, uuid4())
            row = user.row(continued(job, settings, {"a.txt": FLEET}, [FLEET]).path.name)
            user.button(row, "Watch for changes")
            user.button(row, "Add the watch")
        watch = page.locator(f"#watches [data-key={name}]")
        shows(watch, "Every day · next")
        with api.research.prefect() as prefect:
            runs = prefect.post("/flow_runs/filter", json={"deployments": {"name": {"any_": [name]}}}).json()
            [at_once] = (run for run in runs if not run["auto_scheduled"])
            prefect.delete(f"/flow_runs/{at_once['id']}")  # what a worker does with it is tested elsewhere

        watch_runs(settings, [FLEET], [FLEET], [FLEET.replace("three", "nine")], watch=name)
        shows(watch, "runs, 1 with a change")
        shows(watch.locator("li:has(.tag:visible)"), re.compile("Change found.*nine vessels", re.DOTALL))
        user.looks_over()

        user.button(watch, "Pause")
        shows(watch, "Paused")
        assert api.client.get("/watches").json()["watches"][0]["paused"]
        user.button(watch, "Resume")
        shows(watch, "next")
        if has_mouse:
            api.client.post(f"/watches/{name}/pause").raise_for_status()
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
            shows(watch, "Paused")  # though it was done elsewhere
        page.on("dialog", lambda dialog: dialog.accept())
        user.button(watch, "Remove")
        shows(page.locator("#watches"), "No watches yet")
    assert api.client.get("/watches").json()["watches"] == []


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": f"Bearer {TOKEN}x"}, 401),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Host": "rebound.example"}, 403),
    ],
)
def test_a_stranger_is_refused(api, headers, status):
    assert api.client.get("/jobs", headers=headers).status_code == status


def test_a_job_id_is_never_a_path(api, tmp_path):
    (tmp_path / "job.json").write_text('{"id": "elsewhere", "goal": "x"}')
    for given in (str(tmp_path), "..", "../jobs", "..\\jobs"):
        encoded = "".join(f"%{byte:02X}" for byte in given.encode())
        assert api.client.get(f"/jobs/{encoded}/status").status_code == 404
        assert api.client.post("/findings/search", json={"query": "x", "job_id": given}).status_code == 404


def test_nothing_outside_the_roots_is_read(api, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    (linked := api.corpus / ".holder").mkdir()
    (link := api.corpus / "link.txt").symlink_to(tmp_path / "secret.txt")
    try:
        asked = [{"corpus": [str(path)]} for path in (tmp_path, api.corpus / "..", link, api.corpus, linked)]
        for fields in [*asked, {"playbook": str(tmp_path / "secret.txt")}, {"s3": "s3://theirs"}]:
            assert api.client.post("/jobs", json={"goal": "Secrets", **fields}).status_code == 403, fields
    finally:
        link.unlink()
    assert "no_web" in api.client.post("/jobs", json={"goal": "Secrets", "no_web": True}).json()["detail"]
