import gzip
import itertools
import ssl
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import trustme

from connectors.errors import Blocked, NeedsKey, Unavailable, Unreadable
from connectors.http import HttpClient, Page
from connectors.http import client as client_module
from connectors.http.client import Hop
from tests.loopback import Reply, serve


def site(pages):
    return serve(lambda request: pages.get(request.path, Reply(status=404)))


def paths(server):
    return [request.path for request in server.requests]


def test_redirects_are_followed_without_cookies():
    moved = Reply(status=301, headers={"Location": "new", "Set-Cookie": "id=1"})
    zipped = Reply(gzip.compress(b"text"), headers={"Content-Encoding": "gzip", "Content-Type": "text/plain"})
    client = HttpClient(allow_hosts=["127.0.0.1"], contact="zoë@paper.test")
    with client, site({"/old": moved, "/new": zipped}) as server:
        page = client.fetch(server.url.replace("//", "//me:secret@") + "/old")
    assert (page.url, page.content, page.content_type) == (f"{server.url}/new", b"text", "text/plain")
    headers = server.requests[-1].headers
    assert "Cookie" not in headers
    assert headers["User-Agent"].startswith("Shoeleather/") and "@paper.test" in headers["User-Agent"]


def test_a_redirect_loop_ends(client):
    loop = Reply(status=302, headers={"Location": "/a"})
    with site({"/a": loop}) as server, pytest.raises(Unavailable, match="redirected more than"):
        client.fetch(f"{server.url}/a")


def test_robots_txt_is_read_once_and_obeyed_on_every_hop(client):
    pages = {
        "/robots.txt": Reply("\ufeffUser-agent: shoeleather\nDisallow: /private\n\nUser-agent: *\nDisallow: /"),
        "/open": Reply("open"),
        "/hop": Reply(status=302, headers={"Location": "/private/file"}),
    }
    with site(pages) as server:
        with ThreadPoolExecutor(4) as pool:
            assert {page.content for page in pool.map(client.fetch, [f"{server.url}/open"] * 4)} == {b"open"}
        with pytest.raises(Blocked, match=r"robots\.txt"):
            client.fetch(f"{server.url}/hop")
    assert paths(server) == ["/robots.txt", *["/open"] * 4, "/hop"]


@pytest.mark.parametrize("status", [401, 403, 404])
def test_no_robots_txt_means_no_rules(client, status):
    with site({"/robots.txt": Reply(status=status), "/": Reply("open")}) as server:
        assert client.fetch(server.url).content == b"open"


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "3600"}])
def test_a_failing_robots_txt_is_an_outage_not_a_ban(client, headers):
    pages = {"/robots.txt": Reply(status=503, headers=headers), "/": Reply("open")}
    with site(pages) as server:
        with pytest.raises(Unavailable, match=r"robots\.txt") as raised:
            client.fetch(server.url)
        assert raised.value.status is None and "/" not in paths(server)
        del pages["/robots.txt"]
        assert client.fetch(server.url).content == b"open"


def test_a_missing_page_carries_its_status(client):
    with site({}) as server, pytest.raises(Unavailable) as raised:
        client.fetch(f"{server.url}/gone")
    assert raised.value.status == 404 and paths(server) == ["/robots.txt", "/gone"]


def test_a_challenge_with_a_success_status_is_blocked(client):
    with site({"/": Reply("", 202, {"x-amzn-waf-action": "challenge"})}) as server, pytest.raises(Blocked):
        client.fetch(server.url)


def test_each_host_has_its_own_rate_and_the_users_own_have_none(clock):
    transport = httpx.MockTransport(lambda request: httpx.Response(200))
    client = HttpClient(transport=transport, resolver=lambda host: ["93.184.216.34"], allow_hosts=["mine.test"])
    for host in ("a.test", "a.test", "b.test", "mine.test", "mine.test"):
        client.fetch(f"http://{host}/")
    assert clock.waits == [1, 1, 1]  # a's two pages and b's one, each after robots.txt or the page before


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(gzip.compress(bytes(5_000_000)), headers={"Content-Encoding": "gzip"}), Unreadable),
        (Reply(itertools.repeat(bytes(10_000))), Unreadable),
        (Reply(gzip.compress(gzip.compress(b"x")), headers={"Content-Encoding": "gzip, gzip"}), Unavailable),
        (Reply(b"cut", headers={"Content-Length": "100"}), Unavailable),
    ],
    ids=["bomb", "endless", "layered", "cut"],
)
def test_oversized_and_broken_bodies_are_refused(reply, error):
    client = HttpClient(allow_hosts=["127.0.0.1"], max_bytes=100_000)
    with client, site({"/": reply}) as server, pytest.raises(error):
        client.fetch(server.url)


def test_a_page_that_drips_for_ever_ends():
    done = threading.Event()

    def drip():
        while not done.wait(0.01):
            yield b"."

    client = HttpClient(allow_hosts=["127.0.0.1"], timeout=0.25)
    with client, site({"/": Reply(drip())}) as server, pytest.raises(Unavailable, match="had not finished"):
        client.fetch(server.url)
    done.set()


def stream(chunk, count):
    pause = threading.Event()
    for _ in range(count):
        pause.wait(0.01)
        yield chunk


@pytest.mark.parametrize(
    ("chunk", "headers"),
    [
        (b"", {}),
        (b".", {"Content-Type": "application/pdf", "Content-Length": "900000"}),
        (bytes(5000), {"Content-Type": "text/html"}),
        (bytes(5000), {"Content-Type": "audio/mpeg"}),
    ],
    ids=["stalled", "dripping file", "endless page", "broadcast"],
)
def test_an_answer_that_will_not_end_is_given_up_and_not_asked_for_again(monkeypatch, chunk, headers):
    monkeypatch.setattr(client_module, "PAGE_PATIENCE_SECONDS", 0.3)
    # It does end, so that a client which waits is caught.
    with (
        HttpClient(allow_hosts=["127.0.0.1"]) as client,
        site({"/": Reply(stream(chunk, 100), 200, headers)}) as server,
    ):
        with pytest.raises(Unavailable, match=r"had not finished|timed out"):
            client.fetch(server.url)
        assert paths(server) == ["/robots.txt", "/"]


@pytest.mark.parametrize("length", [{}, {"Content-Length": "250000"}])
def test_a_file_that_keeps_coming_gets_more_time(monkeypatch, length):
    monkeypatch.setattr(client_module, "PAGE_PATIENCE_SECONDS", 0.4)
    reply = Reply(stream(bytes(5000), 50), headers={"Content-Type": "application/pdf", **length})
    with HttpClient(allow_hosts=["127.0.0.1"]) as client, site({"/": reply}) as server:
        assert len(client.fetch(server.url).content) == 250_000


def test_a_second_read_is_conditional_at_the_same_url_only(client):
    first = {"ETag": '"v1"', "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT", "Set-Cookie": "SECRET", "X-Id": "SECRET"}
    pages = {"/old": Reply(status=301, headers={"Location": "/new"}), "/new": Reply("one", headers=first)}
    with site(pages) as server:
        earlier = client.fetch(f"{server.url}/old")
        assert type(earlier.headers) is dict and "SECRET" not in str(earlier) and not earlier.not_modified
        pages["/new"] = Reply(b"", 304, {"Cache-Control": "max-age=9", "Content-Type": "text/plain"})
        again = client.fetch(f"{server.url}/old", earlier)
        old, new = (request.headers for request in server.requests[-2:])
        pages["/new"] = Reply("two")
        changed = client.fetch(f"{server.url}/new", again)
    assert (new["If-None-Match"], new["If-Modified-Since"]) == (first["ETag"], first["Last-Modified"])
    assert "If-None-Match" not in old and "If-Modified-Since" not in old
    assert (again.content, again.not_modified, again.content_type) == (b"one", True, earlier.content_type)
    assert again.headers == {**earlier.headers, "cache-control": "max-age=9", "date": again.headers["date"]}
    assert (changed.content, changed.not_modified, changed.headers.get("etag")) == (b"two", False, None)


def test_not_modified_is_no_answer_to_a_plain_request(client):
    with site({"/": Reply(b"", 304)}) as server, pytest.raises(Unavailable, match="304"):
        client.fetch(server.url, Page(f"{server.url}/other", b"other", None, {"etag": '"1"'}))


def fake_web(answer=lambda request: httpx.Response(200)):
    names = {"news.test": ["93.184.216.34"], "cdn.test": ["93.184.216.35"], "wiki.office": ["10.0.0.5"]}
    return HttpClient(transport=httpx.MockTransport(answer), resolver=names.get, allow_hosts=["wiki.office"])


def test_only_a_host_on_the_internet_is_public():
    urls = ["https://news.test/a", "http://wiki.office/", "http://127.0.0.1/", "http://gone.test/", "file:///a", ""]
    assert list(filter(fake_web().is_public, urls)) == urls[:1]


def test_a_strangers_page_cannot_read_an_allowed_host_or_pass_on_a_token(clock):
    sent = []

    def answer(request):
        sent.append((request.headers["Host"], request.method, request.content, request.headers.get("X-Token")))
        target = request.url.params.get("to")
        return httpx.Response(302, headers={"Location": target}) if target else httpx.Response(200)

    client = fake_web(answer)
    hop = Hop(httpx.URL("http://news.test/?to=http://cdn.test/"), "POST", {"x-token": "t"}, b"q")
    client.relay(hop, "http://news.test/", obey_robots=False)
    assert sent == [("news.test", "POST", b"q", "t"), ("cdn.test", "GET", b"", None)]
    hop = Hop(httpx.URL("http://news.test/?to=http://wiki.office/"))
    with pytest.raises(Blocked, match="may not read"):
        client.relay(hop, "http://news.test/", obey_robots=False)
    assert sent[-1][0] == "news.test"
    client.relay(hop, "http://wiki.office/", obey_robots=False)
    assert sent[-1][0] == "wiki.office" and clock.waits == []


def test_tls_verifies_the_name_while_connecting_to_the_address(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("right.test").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    client = HttpClient(allow_hosts=["right.test", "wrong.test"], resolver=lambda host: ["127.0.0.1"])
    with client, serve(lambda request: Reply("secure"), tls=context) as server:
        assert client.fetch(f"https://right.test:{server.port}/").content == b"secure"
        with pytest.raises(Unavailable, match="certificate"):
            client.fetch(f"https://wrong.test:{server.port}/")


def test_the_systems_certificates_are_trusted_and_no_others(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    with serve(lambda request: Reply("secure"), tls=context) as server, HttpClient() as client:
        with pytest.raises(Unavailable, match="certificate"):
            client.call("GET", server.url)
        if sys.platform == "linux":  # where the system's store is what OpenSSL loads by default
            monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", lambda own: authority.configure_trust(own))
            assert client.call("GET", server.url).text == "secure"


@pytest.mark.parametrize(
    ("contact", "plain"),
    [
        ("Ann Lee ann@paper.test", "Ann Lee ann@paper.test"),
        ("Ann Lee <ann@paper.test> (https://paper.test)", "Ann Lee ann@paper.test"),
        ("mailto:ann@paper.test", "Shoeleather ann@paper.test"),
    ],
)
def test_every_host_of_the_sec_gets_the_plain_form_of_contact(contact, plain):
    agents = {}

    def answer(request):
        agents[request.headers["Host"]] = request.headers["User-Agent"]
        return httpx.Response(200)

    with HttpClient(
        contact=contact,
        transport=httpx.MockTransport(answer),
        resolver=lambda host: ["127.0.0.1"],
        allow_hosts=["www.sec.gov", "nosec.gov"],
    ) as client:
        client.fetch("https://www.sec.gov/Archives/filing.htm")
        client.call("GET", "https://data.sec.gov/submissions")
        client.fetch("https://nosec.gov/")
    assert agents["www.sec.gov"] == agents["data.sec.gov"] == plain and agents["nosec.gov"].startswith("Shoeleather/")


@pytest.mark.parametrize(
    "refusal", ["Please set a user-agent and respect our robot policy.", "<title>An Undeclared Automated Tool</title>"]
)
def test_a_page_that_is_refused_for_want_of_a_contact_says_so(refusal):
    with serve(lambda request: Reply(refusal, 403)) as server:
        with HttpClient(allow_hosts=["127.0.0.1"]) as client, pytest.raises(NeedsKey, match="research setup"):
            client.fetch(server.url)
        with HttpClient(allow_hosts=["127.0.0.1"], contact="ann@paper.test") as client, pytest.raises(Blocked):
            client.fetch(server.url)


def test_a_proxy_is_used_for_public_names_only(monkeypatch):
    with serve(lambda request: Reply("proxied")) as proxy, serve(lambda request: Reply("direct")) as local:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        # A loopback address stands in for a public one, so that nothing could leave even without the proxy.
        monkeypatch.setattr("connectors.http.guard.is_public", lambda address: str(address) == "127.0.0.2")
        addresses = {"news.test": ["127.0.0.2"], "office.test": ["127.0.0.1"]}
        with HttpClient(resolver=addresses.get) as client:
            assert client.fetch(f"http://news.test:{local.port}/").content == b"proxied"
            assert client.call("GET", local.url).text == "direct"
            with pytest.raises(Blocked):
                client.fetch(f"http://office.test:{local.port}/")
    assert {request.headers["Host"] for request in proxy.requests} == {f"news.test:{local.port}"}
