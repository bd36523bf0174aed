"""One page of a PDF: its text layer, what that is worth, and its picture. Callers hold the MuPDF lock."""

# Most of PyMuPDF has no annotations.
# mypy: allow-untyped-calls

import math
from typing import Any

import pymupdf
from PIL import Image

from connectors.readers.document import one_line
from connectors.readers.ocr_document import Layer
from connectors.readers.ocr_engine import OcrFailed
from connectors.readers.ocr_picture import MAX_OCR_PIXELS, MAX_OCR_SIDE, MAX_STORED_PIXELS
from connectors.readers.pdf_forms import with_fields
from connectors.readers.pdf_layout import lay_out
from connectors.readers.pdf_lines import Line, without_line_numbers
from connectors.readers.pdf_quality import oddness, unknown_share
from shoeleather.text.marks import raise_digits

# Courts and archives stamp a typed header on their scans. This little text beside this much picture is one.
_STAMP_CHARACTERS = 400
_SCAN_SHARE = 1 / 3
_ILLUSTRATION_SHARE = 1 / 8
_OUTLINED_LETTERS = 200  # filled shapes, which may be text that was turned into drawings
_POOR_LAYER, _GARBLED_FONT, _NOISE = 0.03, 0.3, 0.5  # shares of odd words

_PRINT_SCALE, _LOWEST_SCALE = 300 / 72, 195 / 72  # pixels to the point
_PAGE_PIXELS = 8_500_000  # a sheet of office paper at 300 dpi


def read_layer(page: pymupdf.Page) -> tuple[str, Layer]:
    pymupdf.TOOLS.reset_mupdf_warnings()
    raw_lines = _raw_lines(page)
    lines = [line for block, raw in raw_lines if (line := _line(block, raw)).text]
    text = lay_out(with_fields(without_line_numbers(lines), page))
    marks = page.get_bboxlog()
    if not text and not marks and pymupdf.TOOLS.mupdf_warnings():
        raise OcrFailed("the file is damaged there")
    if not text:
        return "", Layer.LACKING if marks else Layer.WHOLE
    if unknown_share(text) > 1 / 3:
        return "", Layer.LACKING
    pictures = {index: share for index, (kind, box) in enumerate(marks) if (share := _picture_share(kind, box, page))}
    picture_share = sum(pictures.values())
    if picture_share > _ILLUSTRATION_SHARE and _is_hidden(raw_lines, marks, pictures):
        odd = oddness(text)
        if odd > _NOISE:
            return "", Layer.LACKING
        return text, Layer.HIDDEN_POOR if odd > _POOR_LAYER else Layer.HIDDEN
    if unknown_share(text) > 0.03 or (len(text) > 80 and oddness(text) > _GARBLED_FONT):
        return text, Layer.GARBLED
    is_short = len(text) < _STAMP_CHARACTERS
    if is_short and picture_share > _SCAN_SHARE:
        return text, Layer.LACKING
    is_outlined = is_short and sum(kind == "fill-path" for kind, _ in marks) > _OUTLINED_LETTERS
    return text, Layer.ILLUSTRATED if is_outlined or picture_share > _ILLUSTRATION_SHARE else Layer.WHOLE


def draw(page: pymupdf.Page, without_typed_text: bool) -> Image.Image:
    """`without_typed_text` blanks what the text layer already gives exactly."""
    stored = [width * height for _, _, width, height, *_ in page.get_images()]
    if max(stored, default=0) > MAX_STORED_PIXELS:
        raise OcrFailed(f"a picture has over {MAX_STORED_PIXELS:,} pixels; scan it at a lower resolution")
    pymupdf.TOOLS.reset_mupdf_warnings()
    scale = _scale(page)
    matrix = pymupdf.Matrix(scale, scale)
    pixmap = page.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY)
    picture = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples_mv)
    pymupdf.TOOLS.store_shrink(100)  # or MuPDF keeps every decoded scan
    if pymupdf.TOOLS.mupdf_warnings() and len(set(picture.getextrema())) == 1:
        raise OcrFailed("the file is damaged there")
    if without_typed_text:
        for _, line in _raw_lines(page):
            box = (pymupdf.Rect(line["bbox"]) * page.rotation_matrix * matrix).irect & pixmap.irect
            if not box.is_empty and not _is_watermark(line):
                picture.paste(picture.getpixel((box.x0, box.y0)) or 255, tuple(box))
    return picture


def _is_watermark(line: dict[str, Any]) -> bool:
    """Blanking its box would blank the scan beneath."""
    return bool(min(map(abs, line["dir"])) > 0.05 or any(s["size"] > 30 or s["alpha"] < 255 for s in line["spans"]))


def _scale(page: pymupdf.Page) -> float:
    """300 dpi, or the scan's own resolution where that is near it, or where the page's stated size is not real."""
    area = max(abs(page.rect), 1)
    images = [image for image in page.get_image_info() if abs(pymupdf.Rect(image["bbox"])) > area * _SCAN_SHARE]
    own = max((math.sqrt(i["width"] * i["height"] / abs(pymupdf.Rect(i["bbox"]))) for i in images), default=0)
    as_office_paper = math.sqrt(_PAGE_PIXELS / area)
    if own > _PRINT_SCALE:
        scale = max(_PRINT_SCALE, min(own, as_office_paper))
    elif own >= _LOWEST_SCALE:
        scale = own
    else:
        scale = max(own, min(_PRINT_SCALE, as_office_paper)) if own else _PRINT_SCALE
    return float(min(scale, math.sqrt(MAX_OCR_PIXELS / area), MAX_OCR_SIDE / max(page.rect.width, page.rect.height)))


def _raw_lines(page: pymupdf.Page) -> list[tuple[int, dict[str, Any]]]:
    # Leaving out the default flags expands ligatures, and gives U+FFFD for a glyph with no known character.
    blocks = page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
    return [(number, line) for number, block in enumerate(blocks) for line in block["lines"] if line["spans"]]


def _picture_share(kind: str, box: tuple[float, ...], page: pymupdf.Page) -> float:
    return float(abs(pymupdf.Rect(box)) / max(abs(page.rect), 1)) if kind in ("fill-image", "fill-imgmask") else 0


def _is_hidden(raw_lines: list[tuple[int, Any]], marks: list[tuple[str, Any]], pictures: dict[int, float]) -> bool:
    """OCR programs write their text invisibly, or under the scan."""
    spans = [span for _, line in raw_lines for span in line["spans"]]
    if sum(len(span["text"]) * (1 if span["alpha"] == 0 else -1) for span in spans) > 0:
        return True
    cover = max((index for index, share in pictures.items() if share > 0.9), default=0)
    return sum(1 if index < cover else -1 for index, (kind, _) in enumerate(marks) if kind == "fill-text") > 0


def _line(block: int, line: dict[str, Any]) -> Line:
    """Measures along and across the direction of writing, so that rotated pages need no special case."""
    spans = line["spans"]
    main = max(spans, key=lambda span: len(span["text"].strip()))
    cos, sin = line["dir"]
    x0, y0, x1, y1 = line["bbox"]
    along = [x * cos + y * sin for x in (x0, x1) for y in (y0, y1)]
    raised = pymupdf.TEXT_FONT_SUPERSCRIPT
    text = "".join(
        raise_digits(span["text"]) if span["flags"] & raised and span["size"] < main["size"] * 0.85 else span["text"]
        for span in spans
    )
    baseline = main["origin"][1] * cos - main["origin"][0] * sin
    return Line(one_line(text), block, min(along), max(along), baseline, main["size"])
