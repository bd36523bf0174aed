"""Mends the words and figures of a PDF whose maker printed a space wherever the markup of its source changed."""

# Most of PyMuPDF has no annotations.
# mypy: allow-untyped-calls

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import pymupdf

from connectors.readers.layout.lines import Line, Sheet

Seams = set[tuple[str, str]]  # what stands before and after each doubtful space

# It turned SEC filings into PDF for companies' own sites, and ends each run of text with a space, needed or not.
_PADDING_PRODUCER = "EDGAR PDF Generator"
_LIKELIER = 5  # how many times as common a word must be as the rarer of its pieces
_MOST_PIECES = 4
_WORD = re.compile(r"\w+")
_CLINGS = re.compile(r"(?:’s)?[,.;:)%”]*")
_FIGURE = re.compile(r"\W*(?:[1-9]\d{0,2}(?:,\d{3})*(?:\.\d+)?|0\.\d+|(?:19|20)\d\d)\W*")


def seams_of(page: pymupdf.Page) -> Seams:
    """Finds where one run of text ends with a space and the next begins right after it."""
    if not (page.parent.metadata or {}).get("producer", "").startswith(_PADDING_PRODUCER):
        return set()
    seams: Seams = set()
    for first, second in pairwise(page.get_texttrace()):
        is_next = abs(second["bbox"][0] - first["bbox"][2]) < 0.2 * first["size"]
        if not is_next:
            continue
        before, after = _text_of(first), _text_of(second)
        if before.endswith(" ") and before[-2:-1].strip() and after[:1].strip():
            seams.add((before.split()[-1], after.split()[0]))
    return seams


def with_seams_closed(sheets: Sequence[Sheet], seams: Sequence[Seams]) -> list[Sheet]:
    """Most seams are real spaces. One is closed only where the document's own spelling shows that it is not."""
    if not any(seams):
        return list(sheets)
    words = Counter[str]()
    for sheet, own in zip(sheets, seams, strict=True):
        words.update(_WORD.findall(" ".join(_without_doubtful(line.text, own) for line in sheet.lines).lower()))
    return [
        replace(sheet, lines=[_closed(line, own, words) for line in sheet.lines])
        for sheet, own in zip(sheets, seams, strict=True)
    ]


def _text_of(run: dict[str, Any]) -> str:
    return "".join([chr(letter[0]) if letter[0] > 0 else "\0" for letter in run["chars"]])


def _has_seam(text: str, seams: Seams) -> bool:
    return bool(seams) and not seams.isdisjoint(pairwise(text.split(" ")))


def _without_doubtful(text: str, seams: Seams) -> str:
    """Leaves out the pieces beside a seam, which may not be words."""
    return " ".join(run[0] for run in _runs(text, seams) if len(run) == 1) if _has_seam(text, seams) else text


def _runs(text: str, seams: Seams) -> Iterator[list[str]]:
    """Groups the pieces of a line that have only seams between them."""
    run: list[str] = []
    for piece in text.split(" "):
        if run and (run[-1], piece) not in seams:
            yield run
            run = []
        run.append(piece)
    yield run


def _closed(line: Line, seams: Seams, words: Counter[str]) -> Line:
    if not _has_seam(line.text, seams):
        return line
    mended: list[str] = []
    for run in _runs(line.text, seams):
        at = 0
        while at < len(run):
            counts = range(min(_MOST_PIECES, len(run) - at), 1, -1)
            count = next((count for count in counts if _is_one(run[at : at + count], words)), 1)
            piece = "".join(run[at : at + count])
            if at and (mended[-1][-1] in "($“" or _CLINGS.fullmatch(piece)):
                piece = mended.pop() + piece
            mended.append(piece)
            at += count
    return line._replace(text=" ".join(mended))


def _is_one(pieces: list[str], words: Counter[str]) -> bool:
    """Whether the pieces make one figure, or a word that is far more common than one of them."""
    if _FIGURE.fullmatch("".join(pieces)) and all(re.search(r"\d", piece) for piece in (pieces[0], pieces[-1])):
        return not re.search(r"[^\d.] \d|\d [^\d.,]", " ".join(pieces))  # not "1, 200" or "3 (5)"
    parts = [re.split(r"\W", pieces[0])[-1], *pieces[1:-1], re.split(r"\W", pieces[-1])[0]]
    if not all(part.isalnum() for part in parts):
        return False
    if parts[0].lower() in ("no", "not") and words[parts[-1].lower()]:
        return False  # "notable" would lose the denial in "not able"
    if len(parts) == 2 and any(re.fullmatch("[b-z]", piece) for piece in pieces) and "".join(parts).isalpha():
        return not all(words[part.lower()] for part in parts) or words["".join(parts).lower()] > 0
    return words["".join(parts).lower()] > _LIKELIER * min(words[part.lower()] for part in parts)
