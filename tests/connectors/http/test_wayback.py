import threading
from datetime import UTC, datetime, timedelta

import pytest

from connectors import wayback
from connectors.errors import Blocked, ConnectorError, NeedsKey, Unavailable
from connectors.wayback import Capture, TryLater, Wayback, may_be_archived
from tests.loopback import HangUp, Reply, serve
from tests.wayback_server import OUTAGE, RATE_LIMITED, refusal, wayback_server

URL = "https://a.test/web/report?id=7"
KEYS = ("acc3ss", "s3cr3t")
WHEN = datetime(2024, 5, 10, 12, tzinfo=UTC)
DAY = timedelta(days=1)


@pytest.fixture
def server():
    with wayback_server(keys=KEYS) as server:
        yield server


@pytest.fixture
def archive(client, server):
    return Wayback(client, server.url, KEYS)


@pytest.fixture
def keyless(client, server):
    return Wayback(client, server.url)


@pytest.mark.parametrize("availability_is_empty", [False, True])
def test_the_nearest_good_capture(server, archive, availability_is_empty):
    server.availability_is_empty = availability_is_empty
    links = {days: server.add(URL, WHEN + days * DAY) for days in (-30, -3, 2, 40)}
    assert archive.nearest(URL + "#part", WHEN, None) == Capture(links[2], WHEN + 2 * DAY)
    assert archive.nearest(URL, WHEN - DAY, 50 * DAY).url == links[-3]
    server.add(URL, WHEN, status=404)
    assert archive.nearest(URL, WHEN, 5 * DAY).url == links[2]
    assert archive.nearest(URL, WHEN, DAY) is None
    assert archive.nearest("https://b.test/", WHEN, None) is None
    assert not any("Authorization" in request.headers for request in server.requests)


@pytest.mark.parametrize("reply", [OUTAGE, RATE_LIMITED, HangUp(), Reply(""), Reply("<h1>Back soon</h1>")])
def test_an_outage_is_never_no_capture(server, archive, clock, reply):
    server.script("cdx", reply)
    with pytest.raises(TryLater) as caught:
        archive.nearest(URL, WHEN, None)
    assert (caught.value.seconds, clock.waits) == (60, [])


def test_the_index_answers_when_availability_is_down_but_not_when_it_says_slow_down(server, archive):
    link = server.add(URL, WHEN)
    server.script("available", OUTAGE, RATE_LIMITED)
    assert archive.nearest(URL, WHEN, DAY).url == link
    with pytest.raises(TryLater):
        archive.nearest(URL, WHEN, DAY)


def test_an_excluded_site_is_a_lasting_failure(server, archive):
    server.excluded.add(URL)
    with pytest.raises(Blocked, match="excluded"):
        archive.nearest(URL, WHEN, None)


def test_a_slow_save_is_pending_and_a_second_one_finds_the_first(server, archive):
    server.polls = 2
    job = archive.save(URL)
    assert [archive.status(job), archive.status(job)] == [None, None]
    capture = archive.status(job)
    assert capture.url == server.url + server.captures[0].path
    server.availability_is_empty = True
    assert (archive.save(URL), server.saves) == (capture, [URL])


def test_a_recent_save_that_is_not_listed_yet_is_for_later(server, archive):
    server.add(URL, WHEN)
    server.script("save", Reply({"job_id": None, "message": "The same snapshot had been made 3 minutes ago."}, 409))
    with pytest.raises(TryLater, match="3 minutes ago"):
        archive.save(URL)


@pytest.mark.parametrize("status", [200, 429, 500])
@pytest.mark.parametrize(
    ("code", "seconds"),
    [
        ("user-session-limit", 60),
        ("too-many-daily-captures", 86_400),
        ("invalid-host-resolution", None),
        ("filesize-limit", None),
    ],
)
def test_the_body_tells_whatever_the_status(server, archive, keyless, status, code, seconds):
    for route, call in (("save", archive.save), ("status", archive.status), ("save", keyless.save)):
        server.script(route, refusal(code, "It failed.", status))
        with pytest.raises(ConnectorError, match=f"It failed.*{code}") as caught:
            call(URL)
        assert getattr(caught.value, "seconds", None) == seconds
        assert not caught.value.maybe_processed and (seconds is None or caught.value.save_again)


@pytest.mark.parametrize("reply", [OUTAGE, RATE_LIMITED, HangUp(), Reply("<h1>Back soon</h1>")])
def test_a_job_outlives_an_outage(server, archive, reply):
    job = archive.save(URL)
    server.script("status", reply)
    with pytest.raises(TryLater) as caught:
        archive.status(job)
    assert not caught.value.save_again and archive.status(job)


def test_keys_are_refused_without_being_shown(client, server, archive):
    with pytest.raises(NeedsKey):
        Wayback(client, server.url, ("acc3ss", "wrong")).save(URL)
    server.script("save", refusal("no-access", "Not for LOW acc3ss:s3cr3t"))
    with pytest.raises(Unavailable, match=r"LOW \[key\]:\[key\]"):
        archive.save(URL)


@pytest.mark.parametrize("redirects", [True, False])
def test_a_keyless_save(server, keyless, archive, redirects):
    server.redirects_after_save = redirects
    assert keyless.save(URL).url == server.url + server.captures[0].path
    assert server.saves == [URL]
    assert keyless.seconds_between_saves > archive.seconds_between_saves and keyless.saves_a_day < archive.saves_a_day


def test_a_url_shaped_like_a_capture_is_not_taken_for_its_own_capture(server, keyless):
    server.redirects_after_save = False
    capture = keyless.save("https://a.test/web/20200101000000/page")
    assert capture.url == server.url + server.captures[0].path


def test_a_keyless_save_that_times_out_may_have_been_made(client, monkeypatch):
    monkeypatch.setattr(wayback, "SAVE_SECONDS", 0.05)
    released = threading.Event()
    with serve(lambda request: released.wait(30) and Reply()) as slow:
        with pytest.raises(Unavailable) as caught:
            Wayback(client, slow.url).save(URL)
        released.set()
    assert caught.value.maybe_processed


def test_a_capture_is_read_as_it_was_and_named_as_it_was_served(server, archive):
    link = server.add(URL, WHEN, b"%PDF-1.7 \xff", "application/pdf")
    capture = archive.nearest(URL, WHEN, None)
    assert capture.raw_url == f"{server.url}/web/20240510120000id_/{URL}"
    for asked in (capture, Capture(link.replace("20240510", "20240511"), WHEN + DAY)):
        page = archive.read(asked)
        assert (page.url, page.content, page.content_type) == (link, b"%PDF-1.7 \xff", "application/pdf")


def test_a_capture_is_read_only_from_the_configured_archive(server, archive):
    link = server.add(URL, WHEN)
    with serve(lambda request: Reply("Elsewhere")) as other:
        assert archive.read(Capture(link.replace(server.url, other.url), WHEN)).url == link
    assert other.requests == []


@pytest.mark.parametrize(
    "url",
    [
        "file:///home/desk/leak.pdf",
        "https://desk:hunter2@a.test/",
        *(
            f"https://a.test/doc?page=2&{name}=hunter2"
            for name in ("token", "access_token", "apiKey", "key", "X-Amz-Date", "sig", "Signature", "PHPSESSID", "jwt")
        ),
        "https://a.test/doc?%70assword=hunter2",
        "https://a.test/doc?session=hunter2",
        "https://a.test/doc;jsessionid=hunter2",
        "https://a.test/#access_token=hunter2",
        "https://a.test/token/hunter2hunter2/doc.pdf",
        "https://a.test/d/eyJhbGciOiJIUzI1NiJ9.eyJodW50ZXIiOjJ9.hunter2",
        "https://a.test/go?to=https%3A%2F%2Fb.test%2F%3Ftoken%3Dhunter2",
        "https://a.test/go?to=https://desk:hunter2@b.test/",
    ],
)
def test_credentials_and_local_files_are_never_sent(server, archive, keyless, url):
    assert may_be_archived(url) and "hunter2" not in may_be_archived(url)
    for call in (archive.save, keyless.save, lambda url: archive.nearest(url, WHEN, None)):
        with pytest.raises(Blocked):
            call(url)
    assert server.requests == []


@pytest.mark.parametrize(
    "url",
    [
        "https://a.test/search?keyword=token&author=key&design=2&side=b",
        "https://a.test/bills?session=2023-24",
        "https://a.test/@desk/the-secret-password-scandal",
        "https://a.test/session/2024-budget-hearings",
    ],
)
def test_ordinary_urls_may_be_archived(url):
    assert may_be_archived(url) == ""


@pytest.mark.shared
def test_real_responses(server, archive, shared):
    def replay(route, name):
        server.script(route, Reply((shared / "services" / "wayback" / f"{name}.json").read_bytes()))

    replay("available", "available")
    assert archive.nearest(URL, WHEN, None).url == f"{server.url}/web/20150102000131/http://example.com/"
    replay("available", "available_empty")
    replay("cdx", "cdx")
    assert archive.nearest(URL, WHEN, None).captured_at == datetime(1997, 12, 11, 12, 29, 53, tzinfo=UTC)
    replay("save", "spn2_submit_accepted")
    assert archive.save(URL).startswith("spn2-")
    link = server.add(URL)
    replay("save", "spn2_submit_duplicate")
    assert archive.save(URL).url == link
    replay("status", "spn2_status_success")
    assert archive.status("job").url == f"{server.url}/web/20180326070330/http://brewster.kahle.org/"
    for route, name, call in (("save", "submit", archive.save), ("status", "status", archive.status)):
        replay(route, f"spn2_{name}_error")
        with pytest.raises(Unavailable, match="resolve host"):
            call(URL)
