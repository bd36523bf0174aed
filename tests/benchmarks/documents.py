"""How many known phrases are in the stored text of their page, ignoring case and punctuation."""

import json
import re
import time
from itertools import groupby
from pathlib import Path

from connectors.errors import Unreadable
from connectors.readers import read_document
from connectors.readers.base import Aids


def words(text):
    return " ".join(re.findall(r"\w+", text.casefold()))


def page_text(document, page):
    if page is None or not document.page_starts:
        return document.text
    start, end = [*document.page_starts, None][page - 1 : page + 1]
    return document.text[start:end]


def measure(data):
    data = data / "documents"
    rows = [json.loads(line) for line in (data / "expected.jsonl").read_text(encoding="utf-8").splitlines()]
    found = 0
    for file, group in groupby(sorted(rows, key=lambda row: row["file"]), key=lambda row: row["file"]):
        expected = list(group)
        aids = Aids(pdf_passwords=[row["password"] for row in expected if "password" in row])
        started = time.monotonic()
        try:
            document = read_document((data / file).read_bytes(), Path(file).name, aids=aids)
        except Unreadable as error:
            print(f"{file}: 0 of {len(expected)}. {error}")
            continue
        missed = [row for row in expected if words(row["phrase"]) not in words(page_text(document, row["page"]))]
        found += len(expected) - len(missed)
        print(
            f"{file}: {len(expected) - len(missed)} of {len(expected)}, {time.monotonic() - started:.1f} s, "
            f"{len(document.ocr_pages)} pages by OCR, {len(document.unread_pages)} unread"
        )
        for row in missed:
            print(f"  missed on page {row['page']}: {row['phrase']}")
    print(f"{found} of {len(rows)} phrases are on the right page")
