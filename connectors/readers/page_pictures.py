"""Upright pictures of the cited pages of a PDF or an image, and where on each its words are."""

# mypy: allow-untyped-calls

import io
import re
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median

import pymupdf
from PIL import Image
from pydantic import BaseModel, ConfigDict

from connectors.errors import Unreadable
from connectors.readers.base import Aids
from connectors.readers.ocr import tesseract
from connectors.readers.ocr.attempts import Search
from connectors.readers.ocr.image import draw_frame
from connectors.readers.ocr.pages import HIDDEN_LAYER
from connectors.readers.pdf.reader import MUPDF, MUPDF_ERRORS, open_pdf, scale_for_ocr
from shoeleather.records import Quote, Source
from shoeleather.report.html.marking import PlacedWord, marks_for
from shoeleather.report.html.receipts import Picture
from shoeleather.store.files import DamagedFile, read_record, write_record
from shoeleather.text.marks import REDACTED, unmarked

LONG_SIDE, LONGEST_SIDE = 1400, 2600  # pixels; a page of small type gets more, so that it bears zooming
WORD_HEIGHT = 15  # pixels
REVISION = 2  # raise it with any change to a page's picture: it keys the cache

_UPRIGHT_TURNS = {(1, 0): 0, (0, -1): 90, (-1, 0): 180, (0, 1): 270}  # by the direction in which lines run


class _Page(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    webp: bytes
    width: int
    height: int
    words: list[PlacedWord]


def pictures_of(
    aids: Aids, cache: Path, source: Source, data: bytes, quotes: Mapping[int, Sequence[Quote]]
) -> dict[int, Picture]:
    """Of the pages that can be drawn. Each is kept, as every sign-off writes the report again."""
    pictures = {}
    for number, on_page in quotes.items():
        file = cache / f"{source.sha256}-{number}-{REVISION}.json"
        with suppress(Unreadable, DamagedFile, tesseract.OcrFailed, *MUPDF_ERRORS):
            if not file.exists():
                write_record(file, _drawn(source, data, number, aids))
            page = read_record(file, _Page)
            marks = {one.text: marks_for(_as_printed(one, source), page.words, one.is_record) for one in on_page}
            pictures[number] = Picture(page.webp, page.width, page.height, marks)
    return pictures


def _as_printed(quote: Quote, source: Source) -> str:
    """Gives the words that the quote's first page shows, without those of the next page or of our own marks."""
    end = next((start for start in source.page_starts if start > quote.start), quote.end)
    return unmarked(quote.text[: end - quote.start]).replace(REDACTED, " ")


def _drawn(source: Source, data: bytes, number: int, aids: Aids) -> _Page:
    read_by = source.ocr_pages.get(number, "")
    is_scan = read_by not in ("", HIDDEN_LAYER)
    if source.extension == "pdf":
        with MUPDF, open_pdf(data, aids.pdf_passwords) as pdf:
            image, words = _picture_and_words(pdf[number - 1], is_scan)
    else:
        image, words = draw_frame(data, number - 1, in_colour=True), []
    if is_scan:
        with suppress(tesseract.OcrFailed):
            image, words = _read_again(image, read_by) or (image, words)
    image.thumbnail((side := _long_side(words, *image.size), side))
    image.save(webp := io.BytesIO(), "WEBP", quality=50, method=2)
    return _Page(webp=webp.getvalue(), width=image.width, height=image.height, words=words)


def _picture_and_words(page: pymupdf.Page, is_scan: bool) -> tuple[Image.Image, list[PlacedWord]]:
    if not is_scan:
        page.set_rotation(_upright_rotation(page))
    width, height = page.rect.width, page.rect.height
    words = [_placed(w[4], pymupdf.Rect(w[:4]) * page.rotation_matrix, width, height) for w in page.get_text("words")]
    zoom = scale_for_ocr(page) if is_scan else _long_side(words, width, height) / max(width, height, 1)
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom))
    return Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples), words


def _upright_rotation(page: pymupdf.Page) -> int:
    """Gives the one at which most of the page's text is level. Lines that are meant to run downwards have no say."""
    turns = Counter[int]()
    for block in page.get_text("dict", flags=0)["blocks"]:
        for line in block["lines"]:
            turn = _UPRIGHT_TURNS.get((round(line["dir"][0]), round(line["dir"][1])))
            if turn is not None and not line["wmode"]:
                turns[turn] += sum(len(span["text"]) for span in line["spans"])
    return turns.most_common(1)[0][0] if turns else page.rotation


def _read_again(image: Image.Image, read_by: str) -> tuple[Image.Image, list[PlacedWord]] | None:
    """The stored text has no positions, so the scan is turned and read as it was for the job."""
    if not ((installed := tesseract.installation()) and installed.languages):
        return None
    named = re.match(r"Tesseract \(([\w+]+)\)", read_by)
    languages = named[1] if named else tesseract.first_choice(installed.languages)
    best = Search(installed, [languages], threading.Event()).best(image.convert("L"), languages, is_illustration=False)
    words = [_placed(w.text, (w.left, w.top, w.right, w.bottom), *best.picture.size) for w in best.words]
    return best.aligned(image), words


def _long_side(words: Sequence[PlacedWord], width: float, height: float) -> int:
    word_height = median(word.bottom - word.top for word in words) * height / 100 if words else height
    return round(min(max(WORD_HEIGHT * max(width, height) / max(word_height, 1), LONG_SIDE), LONGEST_SIDE))


def _placed(text: str, box: Sequence[float], width: float, height: float) -> PlacedWord:
    left, top, right, bottom = box
    return PlacedWord(text, 100 * left / width, 100 * top / height, 100 * right / width, 100 * bottom / height)
