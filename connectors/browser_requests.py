"""Answers the requests of one page through our own client, since the browser can reach nothing."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic

import httpx
from playwright.async_api import Error, Frame, Request, Route

from connectors.errors import Blocked, ConnectorError, Unavailable, Unreadable
from connectors.http import HttpClient, Page
from connectors.http.page import page_of
from connectors.http.redirects import Hop
from connectors.http.urls import parse_url
from connectors.readers.html.obstacles import markup_of, refuse_challenge_page
from shoeleather.errors import Aborted

MAX_REQUESTS = 200
UTF8_HTML = "text/html; charset=utf-8"
_REQUESTS_AT_ONCE = 6
# No pop-ups, dialogs or downloads, in the page or its frames.
_CONFINED = {"content-security-policy": "sandbox allow-scripts allow-same-origin allow-forms"}
_DATA = {"document", "xhr", "fetch"}
_WANTED = {*_DATA, "script", "stylesheet"}
_UNSENT_HEADERS = re.compile(
    r"host|cookie|user-agent|accept-encoding|content-length|transfer-encoding|connection|upgrade.*|(?:sec|proxy|if)-.*"
)
_UNSEEN_HEADERS = {"set-cookie", "link", "alt-svc", "refresh", "report-to", "reporting-endpoints", "nel", "location"}
_CHALLENGE_SCRIPTS = re.compile(
    r"/cdn-cgi/challenge-platform/|/recaptcha/|/_Incapsula_Resource|/\.within\.website/"
    r"|^https?://(?:[^/]*\.)?(?:challenges\.cloudflare|hcaptcha|captcha-delivery|awswaf)\.com/"
)


class Requests:
    def __init__(self, client: HttpClient, page: Page, main_frame: Frame) -> None:
        self.page = page
        """The one that is shown: a script may move on to another."""
        self.under_way = 0
        self.last_activity = monotonic()
        self.data_failure: ConnectorError | None = None
        self.script_failure: ConnectorError | None = None
        self.fatal: ConnectorError | None = None
        self._client = client
        self._main_frame = main_frame
        self._is_page_due = True
        self._count = self._bytes = 0
        self._threads = ThreadPoolExecutor(_REQUESTS_AT_ONCE, "browser-request")

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def answer(self, route: Route) -> None:
        with suppress(Error, Aborted):  # the page has gone, or the job has
            if not _is_wanted(route.request):
                await route.abort()
                return
            self.under_way += 1
            try:
                await self._answer(route)
            except ConnectorError as error:
                self._note(route.request, error)
                await (route.fulfill(status=error.status) if (error.status or 0) >= 400 else route.abort())
            finally:
                self.under_way -= 1
                self.last_activity = monotonic()

    async def _answer(self, route: Route) -> None:
        request = route.request
        if not self._is_main(request):
            response = await self._relay(request)
            if request.resource_type in _DATA:
                await asyncio.to_thread(_refuse_html_challenge, response)
            headers = {name: value for name, value in response.headers.items() if name not in _UNSEEN_HEADERS}
            await route.fulfill(status=response.status_code, headers=headers, body=response.content)
            return
        if not self._is_page_due:
            response = await self._relay(request)
            page = page_of(response, None)
            await asyncio.to_thread(refuse_challenge_page, page)
            if not markup_of(page):
                raise Unreadable("The page's script leads to a file, not to a page. Give the file's own URL.")
            self.page = page
            if response.url != parse_url(request.url):
                # Playwright would not show us the next hop of a redirect, so the page moves there itself.
                self._is_page_due = True
                address = json.dumps(page.url).replace("<", r"\u003c")
                await route.fulfill(content_type=UTF8_HTML, body=f"<script>location.replace({address})</script>")
                return
        self._is_page_due = False
        await route.fulfill(content_type=UTF8_HTML, headers=_CONFINED, body=markup_of(self.page))

    async def _relay(self, request: Request) -> httpx.Response:
        self._count += 1
        if self._count > MAX_REQUESTS:
            raise Unavailable(f"It made more than {MAX_REQUESTS} requests.")
        if request.method not in ("GET", "HEAD", "POST"):
            raise Blocked("It asked to change or delete something.")
        headers = {name: value for name, value in request.headers.items() if not _UNSENT_HEADERS.fullmatch(name)}
        hop = Hop(parse_url(request.url), request.method, headers, request.post_data_buffer)
        is_data = request.resource_type in _DATA
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._send, hop, self.page.url, is_data)

    def _send(self, hop: Hop, asker: str, is_data: bool) -> httpx.Response:
        if self._bytes > self._client.max_bytes:
            raise Unreadable(f"Its parts are larger than the limit of {self._client.max_bytes:,} bytes.")
        response = self._client.relay(hop, asker, obey_robots=is_data)
        self._bytes += len(response.content)
        return response

    def _is_main(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame is self._main_frame

    def _note(self, request: Request, error: ConnectorError) -> None:
        if self._is_main(request):
            self.fatal = error
        elif request.resource_type in _DATA:
            self.data_failure = self.data_failure or error
        elif request.resource_type == "script":
            self.script_failure = self.script_failure or error


def _is_wanted(request: Request) -> bool:
    is_prefetch = "prefetch" in request.headers.get("sec-purpose", "")
    return request.resource_type in _WANTED and not is_prefetch and not _CHALLENGE_SCRIPTS.search(request.url)


def _refuse_html_challenge(response: httpx.Response) -> None:
    refuse_challenge_page(page_of(response, None))
