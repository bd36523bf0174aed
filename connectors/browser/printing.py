"""Printing a page of ours to PDF, in a Chromium that can reach nothing."""

# mypy: allow-untyped-calls

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pymupdf
from playwright.sync_api import Error, sync_playwright

from connectors.browser import find_browser
from connectors.browser.chromium import launch_options
from connectors.readers.pdf.reader import MUPDF
from shoeleather.errors import ShoeleatherError

_REMEDY = "Install Chromium or Chrome, or set RESEARCH_BROWSER; or print report.html from any browser."
_LOAD_MILLISECONDS = 300_000
_NUMBER_CONTENTS = "(links, pages) => links.forEach(link => link.dataset.page = pages[link.hash.slice(1)] ?? '')"


def print_to_pdf(html: str, browser_setting: str | None) -> bytes:
    if not (executable := find_browser(browser_setting)):
        raise ShoeleatherError(f"A PDF is printed by a browser, and none was found. {_REMEDY}")
    # Playwright refuses to run in a thread that has an event loop, as a server's may.
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(_print, html, executable).result()
        except (Error, OSError) as error:
            raise ShoeleatherError(f"The browser at {executable} could not print the report. {_REMEDY}") from error


def _print(html: str, executable: str) -> bytes:
    with sync_playwright() as playwright, playwright.chromium.launch(**launch_options(executable)) as browser:
        page = browser.new_page(offline=True)
        page.set_content(html, timeout=_LOAD_MILLISECONDS)
        printed = partial(page.pdf, format="A4", print_background=True)
        # Chromium's CSS cannot give the page of a link's target, so a first printing finds it.
        page.eval_on_selector_all("nav a", _NUMBER_CONTENTS, _pages_of_targets(printed()))
        return printed(outline=True, tagged=True)


def _pages_of_targets(content: bytes) -> dict[str, int]:
    with MUPDF, pymupdf.open(stream=content) as pdf:
        return {name: target["page"] + 1 for name, target in pdf.resolve_names().items()}
