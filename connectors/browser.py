"""One headless browser for all threads. Playwright is bound to one thread, so it has its own."""

import asyncio
import threading
from concurrent.futures import CancelledError, wait
from typing import TYPE_CHECKING, Self

from connectors.browser_finding import find_browser
from connectors.errors import Unavailable
from connectors.http import HttpClient, Page
from connectors.readers.html.obstacles import refuse_challenge_page
from shoeleather.errors import Aborted

if TYPE_CHECKING:
    from connectors.browser_process import Chromium

__all__ = ["Browser", "find_browser"]

RENDER_SECONDS = 25
_ABORT_CHECK_SECONDS = 0.1


class Browser:
    """Starts at the first `render`. `executable` comes from `find_browser`; `seconds` is the limit for one page."""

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
        from connectors.browser_process import Chromium  # slow to import

        loop = asyncio.new_event_loop()
        threading.Thread(target=_run, args=[loop], name="browser", daemon=True).start()
        return Chromium(self._client, self._executable), loop


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:  # on leaving, it cancels whatever is left
        runner.get_loop().run_forever()
