"""Real Chromium, against servers that the tests start."""

import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
import pytest

from connectors.browser import Browser, find_browser
from connectors.errors import Blocked, Unavailable, Unreadable
from connectors.http import HttpClient, Page
from connectors.readers import read_document
from shoeleather.errors import Aborted
from tests.loopback import Reply, serve

FACT = "Acme was fined £4,200 in 2024."
SHOW = "const show = (text) => { document.getElementById('app').textContent = text };"
SHOW_FACT = f"show('{FACT}')"


def shell(script, body=""):
    return f"<!doctype html><title>Fines</title><h1>Fines</h1><div id=app></div>{body}<script>{SHOW}{script}</script>"


def script(code):
    return Reply(code, headers={"Content-Type": "text/javascript"})


def moved(location, status=302):
    return Reply(status=status, headers={"Location": location})


def text_of(page):
    return read_document(page.content, "page", page.content_type).text


@pytest.fixture(scope="module")
def executable():
    found = find_browser(os.environ.get("RESEARCH_BROWSER"))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No browser was found. Install Chromium.")
    return found


class Site:
    """One allowed server and one browser for it."""

    def __init__(self, server, pages, client, browser):
        self.server, self.pages, self.client, self.browser = server, pages, client, browser

    def render(self, markup):
        return self.browser.render(Page(f"{self.server.url}/", markup.encode(), "text/html", {}))

    def paths(self):
        return {request.path for request in self.server.requests} - {"/robots.txt"}


@pytest.fixture(scope="module")
def shared_site(executable):
    pages = {}

    def answer(request):
        if request.path == "/robots.txt":
            return Reply("User-agent: *\nDisallow: /private")
        return pages.get(request.path, Reply(status=404))

    with serve(answer) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", "sk-secret")
        client = HttpClient(allow_hosts=[server.url], max_bytes=200_000)
        with client, Browser(client, executable) as browser:
            yield Site(server, pages, client, browser)
    assert browser_processes() == []


@pytest.fixture
def site(shared_site):
    shared_site.pages.clear()
    shared_site.server.requests.clear()
    return shared_site


def browser_processes():
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            command = " ".join(child.cmdline())
            if "--host-resolver-rules" in command and "--type=" not in command:
                found.append(child)
    return found


def test_a_fact_that_only_scripts_show_is_read(site):
    app = """fetch('/old', {method: 'POST', body: 'q=acme', headers: {'X-Token': 't'}}).then(r => r.json())
        .then(data => { const worker = new Worker('/worker.js'); worker.onmessage = e => show(data.who + e.data) })"""
    extras = (
        "<img src=/a.png><video src=/a.mp4></video><link rel=prefetch href=/next><script src=/app.js defer></script>"
    )
    site.pages |= {
        "/": Reply(shell("", extras), headers={"ETag": '"1"'}),
        "/app.js": script(app),
        "/old": moved("/api", 307),
        "/api": Reply({"who": "Acme"}),
        "/worker.js": script("fetch('/rest').then(r => r.text()).then(text => postMessage(text))"),
        "/rest": Reply(FACT.removeprefix("Acme")),
    }
    page = site.browser.render(site.client.fetch(site.server.url + "/"))
    assert (text_of(page), page.headers["etag"]) == (f"Fines\n\n{FACT}", '"1"')
    assert site.paths() == set(site.pages)
    (api,) = (request for request in site.server.requests if request.path == "/api")
    assert (api.method, api.body, api.headers["X-Token"]) == ("POST", b"q=acme", "t")
    assert all(request.headers["User-Agent"].startswith("Shoeleather/") for request in site.server.requests)
    assert [request.path for request in site.server.requests].count("/") == 1


def test_late_shadow_and_framed_content_is_read_and_hidden_messages_are_not(site):
    site.pages["/frame"] = Reply("<p>Framed.</p>")
    body = "<style>.off{display:none}</style><p class=off>No records</p><x-a id=x></x-a><iframe src=/frame></iframe>"
    late = f"setTimeout(() => {{ {SHOW_FACT}; x.attachShadow({{mode: 'open'}}).innerHTML = '<p>Shadow.</p>' }}, 900)"
    assert text_of(site.render(shell(late, body))) == f"Fines\n\n{FACT}\n\nShadow.\n\nFramed."


def test_a_page_that_moves_on_is_read_at_its_last_address(site):
    site.pages |= {"/go": moved("/new/"), "/new/": Reply(shell("import('./a.js')")), "/new/a.js": script(SHOW_FACT)}
    page = site.render(shell("location = '/go'"))
    assert page.url == f"{site.server.url}/new/" and FACT in text_of(page)


def test_the_browser_reaches_nothing_that_is_not_allowed(site):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        other, stun = (f"127.0.0.1:{each.getsockname()[1]}" for each in (tcp, udp))
        site.pages |= {
            "/hop": moved(f"http://{other}/"),
            "/worker.js": script(f"fetch('http://{other}/'); new WebSocket('ws://{other}/')"),
        }
        body = f"""<iframe src=//{other}/></iframe><iframe src=/hop></iframe><script src=//{other}/></script>
            <link rel=preconnect href=//{other}><link rel=prefetch href=//{other}/><img src=//{other}/>
            <script type=speculationrules>{{"prefetch": [{{"urls": ["http://{other}/"]}}]}}</script>"""
        attempts = [
            *("fetch('/hop')", f"fetch('//{other}/')", f"new WebSocket('ws://{other}/')", "new Worker('/worker.js')"),
            *(f"navigator.sendBeacon('//{other}/')", f"open('//{other}/')", "navigator.serviceWorker.register('/sw')"),
            f"""const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{stun}'}}]}});
                peer.createDataChannel(''); peer.setLocalDescription()""",
        ]
        code = "".join(f"try {{ {attempt} }} catch {{}};" for attempt in attempts)
        assert FACT in text_of(site.render(shell(code + SHOW_FACT, body)))
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()
    assert site.paths() == {"/hop", "/worker.js"}


def test_a_failure_is_an_error_and_never_content(site, monkeypatch):
    monkeypatch.setattr("connectors.browser.visit.MAX_REQUESTS", 5)
    monkeypatch.setattr("connectors.browser.visit._WAIT_FOR_TIMERS", 0)
    challenge = Reply("<html><script>window._cf_chl_opt = {}</script>")
    site.pages |= {"/big": Reply(bytes(300_000)), "/wall": challenge, "/ok": Reply("")}

    def load(url, options="{}"):
        return f"fetch('{url}', {options}).then(r => r.json()).catch(() => show('No records found.'))"

    with serve(lambda request: Reply("private")) as other:
        cases = [
            (load(other.url), Blocked, "RESEARCH_ALLOW_HOSTS"),
            (load("/private"), Blocked, r"robots\.txt"),
            (load("/ok", "{method: 'DELETE'}"), Blocked, "delete"),
            (load("/big"), Unreadable, "larger"),
            ("for (let n = 0; n < 9; n++)" + load("/ok"), Unavailable, "more than 5 requests"),
            ("fetch('/gone')", Unavailable, "404"),
            ("show('Loading…')", Unavailable, "stayed empty"),
            ("location = '/wall'", Blocked, "challenge"),
        ]

        def check(case):
            code, kind, message = case
            with pytest.raises(kind, match=message) as raised:
                site.render(shell(code))
            assert raised.value.status is None

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(check, cases))
    assert other.requests == [] and [request.path for request in site.server.requests].count("/ok") == 5


def test_one_browser_without_keys_outlives_a_script_that_never_ends_and_keeps_nothing_of_it(site, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(Unavailable, match="had not finished"):
        patch.setattr(site.browser, "seconds", 1)
        site.render(shell("document.cookie = 'seen=1'; while (true);"))
    (process,) = browser_processes()
    assert text_of(site.render(shell("show('Cookies: ' + (document.cookie || 'none'))"))).endswith("Cookies: none")
    assert browser_processes() == [process] and "sk-secret" not in str(process.environ())
    assert ("--no-sandbox" in " ".join(process.cmdline())) == (hasattr(os, "geteuid") and os.geteuid() == 0)


def test_a_browser_that_dies_is_started_again(site):
    killed = []

    def kill_once():
        killed.extend(browser_processes())
        killed[0].kill()
        site.pages["/fact"] = Reply(FACT)
        yield b""

    site.pages["/fact"] = Reply(kill_once())
    assert FACT in text_of(site.render(shell("fetch('/fact').then(r => r.text()).then(show)")))
    assert len(killed) == 1 and browser_processes() != killed


def test_an_abort_ends_the_wait(site):
    site.pages["/abort"] = Reply(iter(site.client.abort, None))
    try:
        with pytest.raises(Aborted):
            site.render(shell("fetch('/abort')"))
    finally:
        site.client.aborted.clear()


def test_a_challenge_is_never_rendered_and_a_missing_browser_is_named(client):
    browser = Browser(client, None)
    with pytest.raises(Blocked):
        browser.render(Page("http://site.test/", b"<html><script>window._cf_chl_opt={}</script>", "text/html", {}))
    with pytest.raises(Unavailable, match=r"Install Chromium.*RESEARCH_BROWSER"):
        browser.render(Page("http://site.test/", shell("").encode(), "text/html", {}))


def test_a_browser_that_cannot_start_is_named(tmp_path):
    client = HttpClient(transport=httpx.MockTransport(lambda request: httpx.Response(404)))
    with Browser(client, str(tmp_path / "gone")) as browser, pytest.raises(Unavailable, match="could not be started"):
        browser.render(Page("http://site.test/", shell("").encode(), "text/html", {}))


def test_the_setting_comes_first_then_the_path_then_playwrights_newest(tmp_path, monkeypatch):
    def install(name):
        program = tmp_path / name
        program.parent.mkdir(parents=True, exist_ok=True)
        program.touch(0o755)
        return str(program)

    monkeypatch.setattr("connectors.browser._MAC_APPS", ())
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    assert find_browser(None) is None
    _, newest = install("chromium-999/chrome-linux/chrome"), install("chromium-1200/chrome-linux64/chrome")
    assert find_browser(None) == newest
    on_path, chosen = install("bin/google-chrome"), install("mine/browser")
    assert (find_browser(""), find_browser(chosen), find_browser(chosen + "-typo")) == (on_path, chosen, None)
