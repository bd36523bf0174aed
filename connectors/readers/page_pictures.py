"""Draws upright pictures of the cited pages of a PDF or an image, and finds where on each its words are."""

# mypy: allow-untyped-calls

import io
import os
import re
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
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
from connectors.readers.pdf.reader import MUPDF, MUPDF_ERRORS, open_pdf, scale_for_ocr, share_of_picture
from shoeleather.records import Quote, Source
from shoeleather.report.html.pictures import Picture, PlacedWord, marks_for
from shoeleather.store.files import DamagedFile, read_record, write_record
from shoeleather.text.marks import REDACTED, unmarked

LONG_SIDE, LONGEST_SIDE = 1400, 2600  # pixels; a page of small type gets more, so that it bears zooming
WORD_HEIGHT = 15  # pixels
COLOURS = 64
LARGEST_PNG = 0.14  # bytes for each pixel; a page of dense type takes less, and a map more
LARGEST_LOGO = 0.03  # of the page's area
THREADS = min(os.cpu_count() or 1, 4)
REVISION = 4  # raise it with any change to a page's picture: it keys the cache

_FAILURES = (Unreadable, tesseract.OcrFailed, *MUPDF_ERRORS)
_UPRIGHT_TURNS = {(1, 0): 0, (0, -1): 90, (-1, 0): 180, (0, 1): 270}  # by the direction in which lines run


class _Page(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    image: bytes
    media_type: str
    width: int
    height: int
    words: list[PlacedWord]


def pictures_of(
    aids: Aids, cache: Path, source: Source, data: bytes, quotes: Mapping[int, Sequence[Quote]]
) -> dict[int, Picture]:
    """Returns the pages that can be drawn. Each is kept, as every sign-off writes the report again."""
    files = {number: cache / f"{source.sha256}-{number}-{REVISION}.json" for number in quotes}
    if missing := {number: file for number, file in files.items() if not file.exists()}:
        _draw_pages(source, data, missing, aids)
    pictures = {}
    for number, on_page in quotes.items():
        with suppress(DamagedFile):
            if files[number].exists():
                page = read_record(files[number], _Page)
                marks = {one.text: marks_for(_as_printed(one, source), page.words, one.is_record) for one in on_page}
                pictures[number] = Picture(page.image, page.media_type, page.width, page.height, marks)
    return pictures


def _as_printed(quote: Quote, source: Source) -> str:
    """Gives the words that the quote's first page shows, without those of the next page or of our own marks."""
    end = next((start for start in source.page_starts if start > quote.start), quote.end)
    return unmarked(quote.text[: end - quote.start]).replace(REDACTED, " ")


def _draw_pages(source: Source, data: bytes, files: Mapping[int, Path], aids: Aids) -> None:
    """Draws each page into its file. Only one thread at a time is in MuPDF, while the others encode or run OCR."""
    with suppress(*_FAILURES), _opened(source, data, aids) as pdf, ThreadPoolExecutor(THREADS) as pool:

        def draw(number: int) -> None:
            with suppress(*_FAILURES):
                write_record(files[number], _drawn(source, data, pdf, number))

        list(pool.map(draw, files))


@contextmanager
def _opened(source: Source, data: bytes, aids: Aids) -> Iterator[pymupdf.Document | None]:
    if source.extension != "pdf":
        yield None
        return
    with MUPDF:
        pdf = open_pdf(data, aids.pdf_passwords)
    try:
        yield pdf
    finally:
        with MUPDF:
            pdf.close()


def _drawn(source: Source, data: bytes, pdf: pymupdf.Document | None, number: int) -> _Page:
    read_by = source.ocr_pages.get(number, "")
    is_scan, is_typed = read_by not in ("", HIDDEN_LAYER), False
    if pdf is None:
        image, words = draw_frame(data, number - 1, in_colour=True), list[PlacedWord]()
    else:
        with MUPDF:
            image, words = _picture_and_words(page := pdf[number - 1], is_scan)
            is_typed = not (read_by or _is_illustrated(page))
    if is_scan:
        with suppress(tesseract.OcrFailed):
            image, words = _read_again(image, read_by) or (image, words)
    image.thumbnail((side := _long_side(words, *image.size), side))
    content, media_type = _encoded(image, is_typed)
    return _Page(image=content, media_type=media_type, width=image.width, height=image.height, words=words)


def _is_illustrated(page: pymupdf.Page) -> bool:
    marks = page.get_bboxlog() if page.get_images() else []  # listing them runs the page again
    return sum(share_of_picture(kind, box, page) for kind, box in marks) > LARGEST_LOGO


def _encoded(image: Image.Image, is_typed: bool) -> tuple[bytes, str]:
    """Type has few colours, so a PNG with a palette is smaller, sharper and quicker. Photographs need WebP."""
    if is_typed:
        sample = image.resize((image.width // 3 + 1, image.height // 3 + 1), Image.Resampling.NEAREST)
        palette = sample.quantize(COLOURS, Image.Quantize.FASTOCTREE)
        image.quantize(palette=palette, dither=Image.Dither.NONE).save(png := io.BytesIO(), "PNG", compress_level=3)
        if png.tell() <= LARGEST_PNG * image.width * image.height:
            return png.getvalue(), "image/png"
    image.save(webp := io.BytesIO(), "WEBP", quality=50, method=2)
    return webp.getvalue(), "image/webp"


def _picture_and_words(page: pymupdf.Page, is_scan: bool) -> tuple[Image.Image, list[PlacedWord]]:
    text = page.get_textpage(flags=pymupdf.TEXTFLAGS_WORDS)  # as on the page before it is turned
    if not is_scan and (upright := _upright_rotation(page, text)) != page.rotation:
        page.set_rotation(upright)
    width, height = page.rect.width, page.rect.height
    turn = page.rotation_matrix if page.rotation else None
    words = [
        _placed(word[4], word[:4] if turn is None else pymupdf.Rect(word[:4]) * turn, width, height)
        for word in page.get_text("words", textpage=text)
    ]
    zoom = scale_for_ocr(page) if is_scan else _long_side(words, width, height) / max(width, height, 1)
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom))
    return Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples_mv), words


def _upright_rotation(page: pymupdf.Page, text: pymupdf.TextPage) -> int:
    """Gives the one at which most of the page's text is level. Lines that are meant to run downwards have no say."""
    turns = Counter[int]()
    for block in page.get_text("dict", textpage=text)["blocks"]:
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
