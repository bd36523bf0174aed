"""A page of ours in real Chromium."""

from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from connectors.browser import find_browser


@contextmanager
def opened(url, width=1280):
    """It fails on a script's error, a breach of the page's policy, or a request to anywhere but the page's origin."""
    if not (program := find_browser(None)):
        pytest.skip("Chromium is not installed")
    own, faults = "/".join(url.split("/")[:3]) if url.startswith("http") else url, []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(viewport={"width": width, "height": 850})
        page.set_default_timeout(120_000)  # the Prefect UI is slow to load on a busy machine
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.route(lambda asked: not asked.startswith(own), lambda route: (faults.append(route.request), route.abort()))
        page.goto(url)
        yield page
    assert faults == []


def serious_findings(page):
    """Gives what axe-core finds serious or critical in the page as it stands: each rule, with the first place."""
    found = Axe().run(page).response["violations"]
    return {one["id"]: one["nodes"][0]["html"] for one in found if one["impact"] in ("serious", "critical")}
