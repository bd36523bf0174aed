"""Opens one page, waits for its content to settle, and takes what it shows."""

import asyncio
import re
from dataclasses import replace
from time import monotonic
from urllib.parse import urlsplit

from playwright.async_api import Error
from playwright.async_api import Page as Tab

from connectors.browser_requests import UTF8_HTML, Requests
from connectors.errors import Blocked, ConnectorError, Unavailable, Unreadable
from connectors.http import HttpClient, Page
from connectors.readers.html.obstacles import (
    MAX_SHELL_CHARACTERS,
    is_placeholder,
    is_shell,
    markup_of,
    refuse_challenge_page,
)
from connectors.readers.html.reader import whole_text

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


class Visit:
    def __init__(self, client: HttpClient, page: Page, seconds: float) -> None:
        self._client = client
        self._page = page
        self._seconds = seconds
        self._started = monotonic()
        self._script_crashed = False

    async def render(self, tab: Tab) -> Page:
        requests = Requests(self._client, self._page, tab.main_frame)
        tab.on("pageerror", self._note_crash)
        try:
            await tab.context.route("**/*", requests.answer)
            await tab.goto(self._page.url, wait_until="commit", timeout=0)
            return await self._settle(tab, requests)
        finally:
            requests.close()

    def _note_crash(self, _: Error) -> None:
        self._script_crashed = True

    async def _settle(self, tab: Tab, requests: Requests) -> Page:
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
            page = replace(requests.page, content=markup.encode(errors="replace"), content_type=UTF8_HTML)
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

    def _refuse_unfinished(self, requests: Requests, text: str) -> None:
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
