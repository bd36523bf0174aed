"""How long the HTML of a report with 1,000 findings takes to open: python -m tests.benchmarks.big_report"""

import os
import random
import tempfile
import time
from statistics import median

import pymupdf

from shoeleather.report.html.pictures import MAX_PICTURES
from shoeleather.settings import load_settings
from tests.built import built_job
from tests.chromium import opened

FINDINGS, ON_A_PAGE, OPENINGS = 1000, 5, 5


def sentences(seeded):
    things = ["ferries", "tickets", "berths", "crates", "lorries", "permits", "loans", "shares"]
    while True:
        yield f"In week {seeded.randrange(10**6)} the company counted {seeded.randrange(9999)} {seeded.choice(things)}."


def corpus():
    """Full pages, more of them than get a picture."""
    source, files, quotes = sentences(random.Random(1)), {}, []
    for number in range(FINDINGS // ON_A_PAGE // 10):
        pdf = pymupdf.open()
        for _ in range(10):
            lines = [next(source) for _ in range(45)]
            pdf.new_page().insert_text((60, 70), "\n".join(lines), fontsize=11)
            quotes += lines[::9]
        files[f"ledger-{number}.pdf"] = pdf.tobytes()
    return files, quotes


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["RESEARCH_HOME"] = home
        job = built_job(load_settings(), *corpus())
        address, times = job.html_file.as_uri(), []
        for _ in range(OPENINGS):
            with opened(address) as page:
                page.goto("about:blank")
                started = time.perf_counter()
                page.goto(address)
                page.locator("#findings a.cite").first.click()
                page.locator("dialog .page img").wait_for()
                times.append(time.perf_counter() - started)
        size = job.html_file.stat().st_size / 1e6
        print(f"{len(job.report().findings):,} findings, {MAX_PICTURES} pictures, {size:.1f} MB")
        print(f"Opened, with a receipt shown, in {median(times):.2f} s (median; the slowest, {max(times):.2f} s)")


if __name__ == "__main__":
    main()
