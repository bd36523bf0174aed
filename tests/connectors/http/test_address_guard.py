"""Nothing here opens a socket: the transport and the resolver are fakes."""

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.errors import Blocked, ConnectorError, Unavailable
from connectors.http import HttpClient, without_credentials

PUBLIC = "93.184.216.34"


def fake_web(*, resolver=lambda host: [PUBLIC], redirects=None, **options):
    sent = []

    def answer(request):
        sent.append(request)
        if location := (redirects or {}).get(request.url.path):
            return httpx.Response(302, headers={"Location": location})
        return httpx.Response(200, text="ok")

    return HttpClient(transport=httpx.MockTransport(answer), resolver=resolver, **options), sent


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("240.0.0.1", "198.18.0.1", "192.0.0.200", "2130706433", "0x7f.1", "0177.0.0.1", "127.1", "0", "127.0.0.1."),
        *("[::1]", "[::]", "[fe80::1]", "[fd00::1]", "[fec0::1]", "[ff02::1]", "[::ffff:127.0.0.1]", "[::127.0.0.1]"),
        *("[64:ff9b::a00:1]", "[64:ff9b:1::1]", "[2002:7f00:1::]", "[2001::1]", "example.org@127.0.0.1"),
    ],
)
def test_private_addresses_are_refused_in_any_spelling(host):
    client, sent = fake_web()
    with pytest.raises(Blocked, match="RESEARCH_ALLOW_HOSTS"):
        client.fetch(f"http://{host}/page")
    assert sent == []


def test_one_private_address_refuses_the_name():
    client, sent = fake_web(resolver=lambda host: [PUBLIC, "10.0.0.5"])
    with pytest.raises(Blocked):
        client.fetch("https://news.test/")
    assert sent == []


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_the_request_goes_to_the_address_that_was_checked(address):
    client, sent = fake_web(resolver=lambda host: [address])
    assert client.fetch("https://News.test/a?b=1#c").url == "https://news.test/a?b=1"
    assert {(r.url.host, r.headers["Host"], r.extensions["sni_hostname"]) for r in sent} == {
        (address, "news.test", "news.test")
    }


def test_a_name_that_turns_private_after_robots_txt_is_refused():
    answers = iter([[PUBLIC], ["127.0.0.1"]])
    client, sent = fake_web(resolver=lambda host: next(answers))
    with pytest.raises(Blocked):
        client.fetch("http://news.test/page")
    assert [request.url.path for request in sent] == ["/robots.txt"]


@pytest.mark.parametrize("path", ["/page", "/robots.txt"])
@pytest.mark.parametrize("location", ["http://10.0.0.5/admin", "//0x7f.1/", "file:///etc/hosts"])
def test_redirects_are_guarded(path, location):
    client, sent = fake_web(redirects={path: location})
    with pytest.raises(Blocked):
        client.fetch("http://news.test/page")
    assert {request.url.host for request in sent} == {PUBLIC}


@pytest.mark.parametrize(
    ("entry", "allowed", "refused"),
    [
        ("Wiki.Office", "http://WIKI.office:81/", "http://other.office/"),
        ("wiki.office:8080", "http://wiki.office:8080/", "http://wiki.office/"),
        ("wiki.office:80", "http://wiki.office/", "https://wiki.office/"),
        (" http://wiki.office:81/ ", "http://wiki.office:81/", "http://wiki.office:82/"),
        ("::1", "http://[::1]:81/", "http://127.0.0.1:81/"),
        ("[::1]:81", "http://[::1]:81/", "http://[::1]/"),
    ],
)
def test_allow_hosts(entry, allowed, refused):
    client, _ = fake_web(resolver=lambda host: ["10.0.0.5"], allow_hosts=[entry, ""])
    assert client.fetch(allowed).content == b"ok"
    with pytest.raises(Blocked):
        client.fetch(refused)


def test_a_name_with_no_address_is_unavailable():
    def resolver(host):
        raise OSError("no such name")

    with pytest.raises(Unavailable, match="looked up"):
        fake_web(resolver=resolver)[0].fetch("http://gone.test/")


@pytest.mark.parametrize(
    "url",
    ["", "news.test", "http://", "http://[::1", "http://a:x/", "http://a:99999/", "http://a..b/", "http://xn--/", "\0"],
)
def test_malformed_urls_are_connector_errors(url):
    client, sent = fake_web()
    with pytest.raises(ConnectorError):
        client.fetch(url)
    with pytest.raises(ConnectorError):
        client.call("GET", url)
    assert sent == []


@settings(deadline=None, max_examples=200)
@given(st.text("ax0.1:/@[]%#?\\ -é。\n\ud800", max_size=14))
def test_any_url_gives_a_page_or_a_connector_error(rest):
    client, sent = fake_web(seconds_between_requests=0)
    try:
        assert client.fetch(f"http://{rest}").content == b"ok"
    except ConnectorError:
        assert sent == []


def test_without_credentials():
    assert without_credentials("https://me:p@ss@a.test/x@y?q=a@b") == "https://a.test/x@y?q=a@b"
    assert without_credentials("https://a.test/@me") == "https://a.test/@me"
    assert without_credentials("me:secret@a.test/") == "a.test/"
