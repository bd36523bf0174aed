"""The Chromium process: cut off from the network, shared by all pages, and started again if it dies."""

import asyncio
import os
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from connectors.browser.visit import Visit
from connectors.errors import ConnectorError, Unavailable
from connectors.http import HttpClient, Page
from shoeleather.errors import Aborted

_PAGES_AT_ONCE = 4
_START_SECONDS = 60
_CLOSE_SECONDS = 5
# What Playwright does not hand to us has nowhere to go: no name or address resolves, and nothing is sent by UDP.
_CUT_OFF = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--no-pings",
)
_ENVIRONMENT = (
    *("PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR", "TEMP", "TMP", "XDG_RUNTIME_DIR", "LD_LIBRARY_PATH"),
    *("FONTCONFIG_PATH", "CHROME_DEVEL_SANDBOX", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "USERPROFILE", "LOCALAPPDATA"),
)
_WITHOUT_SIDE_CHANNELS = """
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) {
  delete window[name];
}
window.open = () => null;
// A mailto: address or the like would start another program.
window.navigation?.addEventListener("navigate", (event) => {
  if (!/^(https?|about|blob|data):/.test(event.destination.url)) event.preventDefault();
});
"""


def launch_options(executable: str) -> dict[str, Any]:
    return {
        "executable_path": executable,
        "args": _CUT_OFF,
        "env": {name: os.environ[name] for name in _ENVIRONMENT if name in os.environ},
        "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),  # it refuses to, as root
        "handle_sigint": False,
        "timeout": _START_SECONDS * 1000,
    }


class Chromium:
    """Used from one event loop only."""

    def __init__(self, client: HttpClient, executable: str) -> None:
        self._client = client
        self._executable = executable
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()
        self._places = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._renderings: set[asyncio.Task[Page]] = set()

    async def render(self, page: Page, seconds: float) -> Page:
        rendering = asyncio.create_task(self._render(page, seconds))
        self._renderings.add(rendering)
        rendering.add_done_callback(self._renderings.discard)
        return await rendering

    async def close(self) -> None:
        async with self._starting:
            for rendering in self._renderings:
                rendering.cancel()
            await asyncio.gather(*self._renderings, return_exceptions=True)
            await self._stop()

    async def _render(self, page: Page, seconds: float, *, may_repeat: bool = True) -> Page:
        host = urlsplit(page.url).hostname
        async with self._places:
            browser = await self._running()
            try:
                return await self._visit(browser, page, seconds)
            except (ConnectorError, Aborted):
                raise
            except TimeoutError:
                raise Unavailable(f"The scripts of {host} had not finished after {seconds:g} s.") from None
            except Exception as error:
                # Playwright raises a bare Exception when its driver has gone. Its messages quote URLs.
                if not isinstance(error, Error) and self._browser is browser:
                    self._browser = None
                if not may_repeat or (self._browser is browser and browser.is_connected()):
                    raise Unavailable(f"The browser failed while rendering a page from {host}.") from None
        return await self._render(page, seconds, may_repeat=False)  # another page may have been the cause

    async def _visit(self, browser: Browser, page: Page, seconds: float) -> Page:
        context: BrowserContext | None = None
        try:
            async with asyncio.timeout(_START_SECONDS) as limit:
                context = await browser.new_context(service_workers="block", accept_downloads=False)
                await context.add_init_script(_WITHOUT_SIDE_CHANNELS)
                tab = await context.new_page()
                limit.reschedule(asyncio.get_running_loop().time() + seconds)
                return await Visit(self._client, page, seconds).render(tab)
        finally:
            if not (context and await _closes(context)) and not await _answers(browser) and self._browser is browser:
                self._browser = None

    async def _running(self) -> Browser:
        async with self._starting:
            if self._browser and self._browser.is_connected():
                return self._browser
            await self._stop()
            try:
                self._playwright = await async_playwright().start()
                self._browser = await self._playwright.chromium.launch(**launch_options(self._executable))
            except (Error, OSError) as error:
                cause = " with its sandbox" if "sandboxing failed" in str(error) else ""
                raise Unavailable(
                    f"The page needs JavaScript, and the browser could not be started{cause}. "
                    "Install Chromium or Chrome, or set RESEARCH_BROWSER to the path of one that works."
                ) from None
            return self._browser

    async def _stop(self) -> None:
        browser, playwright, self._browser, self._playwright = self._browser, self._playwright, None, None
        if browser:
            await _closes(browser)
        if playwright:
            with suppress(Exception):  # its driver kills a browser that is still there
                await asyncio.wait_for(playwright.stop(), _CLOSE_SECONDS)


async def _closes(part: Browser | BrowserContext) -> bool:
    with suppress(Exception):
        await asyncio.wait_for(part.close(), _CLOSE_SECONDS)
        return True
    return False


async def _answers(browser: Browser) -> bool:
    with suppress(Exception):
        return await _closes(await asyncio.wait_for(browser.new_context(), _CLOSE_SECONDS))
    return False
