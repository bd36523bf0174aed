"""Opens one page in the browser, answers its requests through our own client, and takes what it shows."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from urllib.parse import urlsplit

import httpx
from playwright.async_api import Error, Frame, Request, Route
from playwright.async_api import Page as Tab

from connectors.errors import Blocked, ConnectorError, Unavailable, Unreadable
from connectors.http import HttpClient, Page
from connectors.http.client import Hop, page_of
from connectors.http.urls import parse_url
from connectors.readers.html.obstacles import (
    MAX_SHELL_CHARACTERS,
    is_placeholder,
    is_shell,
    markup_of,
    refuse_challenge_page,
)
from connectors.readers.html.reader import whole_text
from shoeleather.errors import Aborted

_POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.5
# Shares of the time limit.
_WAIT_FOR_TIMERS = 0.2
_WAIT_FOR_QUIET = 0.6

_ADMITS_FAILURE = re.compile(
    r"\b(?:error|failed|unable\sto|could\s?n[o'’]t|undefined|try\sagain|(?:no|0)\s(?:\w+\s)?(?:results|records|data|matches)"
    r"|nothing\sfound|erreur|fehler|ошибка)\b",
    re.IGNORECASE,
)
# A copy in an inert document, with shadow trees and the page's own frames in place. A short message that a style sheet
# hides, such as a spinner's or an unused error's, is marked as hidden; a long one is a tab or a fold, and stays.
_SNAPSHOT = """() => {
  const inert = document.implementation.createHTMLDocument("");
  const children = (node) => {
    const slotted = node.localName === "slot" ? node.assignedNodes() : [];
    return slotted.length ? slotted : (node.shadowRoot ?? node).childNodes;
  };
  const copy = (node) => {
    const framed = node.localName === "iframe" && node.contentDocument?.body;
    const twin = framed ? inert.createElement("div") : inert.importNode(node, false);
    if (node.nodeType !== Node.ELEMENT_NODE) return twin;
    for (const child of children(framed || node)) twin.append(copy(child));
    const isBrief = !node.closest("head, script, style") && twin.textContent.trim().length < 200;
    if (isBrief && getComputedStyle(node).display === "none") twin.setAttribute("hidden", "");
    return twin;
  };
  if (document.readyState === "loading") return "";
  const root = copy(document.documentElement);
  root.querySelectorAll("noscript, meta[charset], meta[http-equiv=content-type i]").forEach((node) => node.remove());
  root.querySelector("head")?.insertAdjacentHTML("afterbegin", '<meta charset="utf-8">');
  return "<!doctype html>" + root.outerHTML;
}"""
_VISIBLE_TEXT = "() => document.body?.innerText ?? ''"

MAX_REQUESTS = 200
_UTF8_HTML = "text/html; charset=utf-8"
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


class _Requests:
    """Answers the requests of one page through our own client, since the browser can reach nothing."""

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
                await route.fulfill(content_type=_UTF8_HTML, body=f"<script>location.replace({address})</script>")
                return
        self._is_page_due = False
        await route.fulfill(content_type=_UTF8_HTML, headers=_CONFINED, body=markup_of(self.page))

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


class Visit:
    """Opens one page, waits for its content to settle, and takes what it shows."""

    def __init__(self, client: HttpClient, page: Page, seconds: float) -> None:
        self._client = client
        self._page = page
        self._seconds = seconds
        self._started = monotonic()
        self._script_crashed = False

    async def render(self, tab: Tab) -> Page:
        requests = _Requests(self._client, self._page, tab.main_frame)
        tab.on("pageerror", self._note_crash)
        try:
            await tab.context.route("**/*", requests.answer)
            await tab.goto(self._page.url, wait_until="commit", timeout=0)
            return await self._settle(tab, requests)
        finally:
            requests.close()

    def _note_crash(self, _: Error) -> None:
        self._script_crashed = True

    async def _settle(self, tab: Tab, requests: _Requests) -> Page:
        shown, changed = "", monotonic()
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if requests.fatal:
                raise self._explained(requests.fatal)
            if (now_shown := await _evaluate(tab, _VISIBLE_TEXT)) != shown:
                shown, changed = now_shown, monotonic()
            quiet = 0.0 if requests.under_way else monotonic() - max(changed, requests.last_activity)
            # A clock, a ticker or a long poll never goes quiet.
            is_late = monotonic() - self._started > self._seconds * _WAIT_FOR_QUIET
            if quiet < _QUIET_SECONDS and not is_late:
                continue
            markup = await _evaluate(tab, _SNAPSHOT)
            if not markup or requests.fatal:
                continue
            page = replace(requests.page, content=markup.encode(errors="replace"), content_type=_UTF8_HTML)
            text, is_empty = await asyncio.to_thread(self._inspect, page, markup)
            if requests.data_failure and len(text) <= MAX_SHELL_CHARACTERS and _ADMITS_FAILURE.search(text):
                raise self._explained(requests.data_failure)
            if not is_empty:
                return replace(page, not_modified=False)
            if is_late or quiet > self._seconds * _WAIT_FOR_TIMERS:
                self._refuse_unfinished(requests, text)
                return replace(page, not_modified=False)

    def _inspect(self, page: Page, markup: str) -> tuple[str, bool]:
        """Its text, and whether it still looks like a shell."""
        if len(page.content) > self._client.max_bytes:
            raise Unreadable(f"The rendered page is larger than the limit of {self._client.max_bytes:,} bytes.")
        refuse_challenge_page(page)
        text = whole_text(markup)
        return text, not text.strip() or is_shell(markup_of(page), text)

    def _refuse_unfinished(self, requests: _Requests, text: str) -> None:
        """If nothing went wrong and the page says something, it is simply a short page."""
        if failure := requests.data_failure or requests.script_failure:
            raise self._explained(failure)
        if requests.under_way or self._script_crashed or is_placeholder(text):
            raise Unavailable(f"The page from {urlsplit(self._page.url).hostname} stayed empty after its scripts ran.")

    def _explained(self, failure: ConnectorError) -> ConnectorError:
        """With no status, which would be taken for the page's own."""
        kind = Blocked if failure.status == 401 else type(failure)
        return kind(f"The page from {urlsplit(self._page.url).hostname} could not load its content. {failure}")


async def _evaluate(tab: Tab, script: str) -> str:
    try:
        return str(await tab.evaluate(script))
    except Error as error:
        if "navigat" in error.message:  # the page has moved on to another
            return ""
        raise


def _is_wanted(request: Request) -> bool:
    is_prefetch = "prefetch" in request.headers.get("sec-purpose", "")
    return request.resource_type in _WANTED and not is_prefetch and not _CHALLENGE_SCRIPTS.search(request.url)


def _refuse_html_challenge(response: httpx.Response) -> None:
    refuse_challenge_page(page_of(response, None))
