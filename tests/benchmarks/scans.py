"""The speed of OCR against a plain loop of Tesseract, and the memory that a long PDF takes. It makes its own files.

python -m tests.benchmarks.scans
"""

import argparse
import io
import multiprocessing
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

import pymupdf
import pytesseract
from PIL import Image, ImageFilter

from connectors.readers import read_document
from connectors.readers.base import Aids

PAYERS = ["The harbour board", "The county treasurer", "A former director", "The housing trust", "The water company"]
WORKS = ["repairs to the sea wall", "legal advice on the merger", "a survey of the old depot", "hire of two cranes"]
ENDINGS = ["before any tender was issued", "although no invoice was found", "with the consent of the auditor"]


def fact(number):
    return f"The reference for this page is {70001 + 37 * number}."


def type_page(pdf, number):
    choose = random.Random(number)
    paragraphs = [
        " ".join(
            f"{choose.choice(PAYERS)} paid {choose.randrange(1000, 99000):,} dollars for {choose.choice(WORKS)} "
            f"{choose.choice(ENDINGS)}."
            for _ in range(5)
        )
        for _ in range(5)
    ]
    page = pdf.new_page()
    page.insert_textbox((72, 72, 523, 780), "\n\n".join([*paragraphs, fact(number)]), fontname="tiro", fontsize=11)
    return page


def make_scan(folder, pages):
    """Grey JPEGs at 300 dpi, a little blurred, every fourth one askew. The plain loop is given them ready-made."""
    with pymupdf.open() as typed, pymupdf.open() as scan:
        for number in range(pages):
            picture = type_page(typed, number).get_pixmap(dpi=300, colorspace=pymupdf.csGRAY).pil_image()
            if number % 4 == 3:
                picture = picture.rotate(0.8, Image.Resampling.BILINEAR, fillcolor=255)
            file = io.BytesIO()
            picture.filter(ImageFilter.BoxBlur(1)).save(file, "JPEG", quality=70, dpi=(300, 300))
            (folder / f"{number:04}.jpg").write_bytes(file.getvalue())
            page = scan.new_page()
            page.insert_image(page.rect, stream=file.getvalue())
        return scan.tobytes()


def timed(work):
    """The result, and the seconds on the clock and on the processors."""
    started, used = time.monotonic(), sum(os.times()[:4])
    result = work()
    return result, time.monotonic() - started, sum(os.times()[:4]) - used


def plain_loop(folder, own_threads):
    environment = {name: value for name, value in os.environ.items() if name != "OMP_THREAD_LIMIT"}
    environment |= {} if own_threads else {"OMP_THREAD_LIMIT": "1"}
    for picture in sorted(folder.glob("*.jpg")):
        subprocess.run(["tesseract", picture, "-"], env=environment, capture_output=True, check=True)


def measure_speed(folder, pages, own_threads):
    data = make_scan(folder, pages)
    _, plain, plain_cpu = timed(lambda: plain_loop(folder, own_threads))
    print(f"Plain loop over {pages} pages: {plain:.1f} s ({plain_cpu:.1f} s of CPU)")
    aids = Aids(ocr_cache=folder / "cache")
    for label in ("First reading", "Second reading"):
        with patch.object(pytesseract.pytesseract, "run_tesseract", wraps=pytesseract.pytesseract.run_tesseract) as run:
            document, seconds, cpu = timed(lambda: read_document(data, "scan.pdf", aids=aids))
        found = sum(fact(number) in document.text for number in range(pages))
        print(
            f"{label}: {seconds:.1f} s ({cpu:.1f} s of CPU), {seconds / plain:.2f} times the loop, "
            f"{run.call_count} runs of Tesseract, {found} of {pages} facts"
        )


def peak_megabytes(who):
    return resource.getrusage(who).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def read_long(path, pages):
    document, seconds, _ = timed(lambda: read_document(path.read_bytes(), path.name))
    is_found = fact(pages - 1) in document.text[document.page_starts[-1] :]
    return (
        f"{pages:,} pages, {len(document.ocr_pages)} of them scans: {seconds:.1f} s, peak "
        f"{peak_megabytes(resource.RUSAGE_SELF):.0f} MB, and at most {peak_megabytes(resource.RUSAGE_CHILDREN):.0f} MB "
        f"for each Tesseract; the fact on the last page was {'found' if is_found else 'NOT found'}"
    )


def make_long(path, pages, scan_every):
    with pymupdf.open() as typed, pymupdf.open() as long:
        for number in range(pages):
            if (pages - 1 - number) % scan_every:
                type_page(long, number)
            else:
                picture = type_page(typed, number).get_pixmap(dpi=300, colorspace=pymupdf.csGRAY)
                page = long.new_page()
                page.insert_image(page.rect, stream=picture.tobytes("jpg", jpg_quality=70))
        long.save(path)


def measure_memory(folder, pages, scan_every):
    # A fresh process for each step, so that making the file does not count.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        pool.submit(make_long, folder / "long.pdf", pages, scan_every).result()
        print(pool.submit(read_long, folder / "long.pdf", pages).result())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scan-pages", type=int, default=40, help="0 skips the measure of speed")
    parser.add_argument("--long-pages", type=int, default=1000, help="0 skips the measure of memory")
    parser.add_argument("--scan-every", type=int, default=100, help="every nth page of the long PDF is a scan")
    parser.add_argument("--own-threads", action="store_true", help="let the loop's Tesseract use its own threads")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if arguments.long_pages:
            measure_memory(Path(temporary), arguments.long_pages, arguments.scan_every)
        if arguments.scan_pages:
            measure_speed(Path(temporary), arguments.scan_pages, arguments.own_threads)
