"""Finds an installed Chromium, Chrome or Edge, and renders in it the pages that need JavaScript."""

import asyncio
import os
import re
import shutil
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, wait
from pathlib import Path
from typing import TYPE_CHECKING, Self

from connectors.errors import Unavailable
from connectors.http import HttpClient, Page
from connectors.readers.html.obstacles import refuse_challenge_page
from shoeleather.errors import Aborted
from shoeleather.settings.loading import configured_path

if TYPE_CHECKING:
    from connectors.browser.chromium import Chromium


RENDER_SECONDS = 25
_ABORT_CHECK_SECONDS = 0.1

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_PLAYWRIGHT_PROGRAMS = (
    "chromium-*/chrome-*/chrome",
    "chromium-*/chrome-*/chrome.exe",
    "chromium-*/chrome-*/*.app/Contents/MacOS/*",
    "chromium_headless_shell-*/chrome-*/*headless?shell",
    "chromium_headless_shell-*/chrome-*/*headless?shell.exe",
)


class Browser:
    """One headless browser for all threads. Playwright is bound to one thread, so it has its own.

    It starts at the first `render`. `executable` comes from `find_browser`; `seconds` is the limit for one page.
    """

    def __init__(self, client: HttpClient, executable: str | None, *, seconds: float = RENDER_SECONDS) -> None:
        self._client = client
        self._executable = executable
        self.seconds = seconds
        self._lock = threading.Lock()
        self._running: tuple[Chromium, asyncio.AbstractEventLoop] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def render(self, page: Page) -> Page:
        """The page after its scripts have run, as UTF-8 HTML. Raises a `ConnectorError` if it shows nothing."""
        refuse_challenge_page(page)
        with self._lock:
            if self._client.aborted.is_set():
                raise Aborted
            chromium, loop = self._running = self._running or self._start()
            rendering = asyncio.run_coroutine_threadsafe(chromium.render(page, self.seconds), loop)
        try:
            while not rendering.done() and not self._client.aborted.is_set():
                wait([rendering], _ABORT_CHECK_SECONDS)
            if self._client.aborted.is_set():
                raise Aborted
            return rendering.result()
        except CancelledError:
            raise Unavailable("The browser was closed before the page was rendered.") from None
        finally:
            rendering.cancel()

    def close(self) -> None:
        with self._lock:
            if self._running:
                (chromium, loop), self._running = self._running, None
                try:
                    asyncio.run_coroutine_threadsafe(chromium.close(), loop).result()
                finally:
                    loop.call_soon_threadsafe(loop.stop)

    def _start(self) -> tuple["Chromium", asyncio.AbstractEventLoop]:
        if not self._executable:
            raise Unavailable(
                "The page needs JavaScript, and no browser was found. "
                "Install Chromium or Chrome, or set RESEARCH_BROWSER to the path of one."
            )
        from connectors.browser.chromium import Chromium  # slow to import

        loop = asyncio.new_event_loop()
        threading.Thread(target=_run, args=[loop], name="browser", daemon=True).start()
        return Chromium(self._client, self._executable), loop


def find_browser(setting: str | Path | None = None) -> str | None:
    """A setting that names no program finds nothing: another browser is not what the user asked for."""
    candidates = [configured_path(setting)] if setting else _usual_places()
    return next(filter(None, (shutil.which(str(candidate)) for candidate in candidates)), None)


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:  # on leaving, it cancels whatever is left
        runner.get_loop().run_forever()


def _usual_places() -> Iterator[str | Path]:
    yield from _COMMANDS
    if sys.platform == "darwin":
        for folder in (Path("/Applications"), Path.home() / "Applications"):
            yield from (folder / f"{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS)
    for root in filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))):
        yield from (Path(root, program) for program in _WINDOWS_PROGRAMS)
    downloads = _playwright_downloads()
    for pattern in _PLAYWRIGHT_PROGRAMS:
        yield from sorted(downloads.glob(pattern), key=_revision, reverse=True)


def _playwright_downloads() -> Path:
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        return Path(chosen)
    caches = {"darwin": Path.home() / "Library/Caches", "win32": os.environ.get("LOCALAPPDATA")}
    return Path(caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ms-playwright")


def _revision(program: Path) -> list[int]:
    return [int(number) for number in re.findall(r"chromium\w*-(\d+)", str(program))]
