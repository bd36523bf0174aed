"""Reads a PDF page by page: its text layer where that will do, and OCR where it will not."""

# Most of PyMuPDF has no annotations.
# mypy: allow-untyped-calls

import math
import re
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import and_
from typing import Any

import pymupdf
from PIL import Image

from connectors.errors import Unreadable
from connectors.readers.base import File, one_line
from connectors.readers.layout.lines import Line, Sheet, without_line_numbers
from connectors.readers.ocr.pages import HIDDEN_LAYER, Layer, Page, assemble, oddness, read_pages, unknown_share, unread
from connectors.readers.ocr.preprocessing import MAX_OCR_PIXELS, MAX_OCR_SIDE, MAX_STORED_PIXELS
from connectors.readers.ocr.scans import Scan, software
from connectors.readers.ocr.tesseract import OcrFailed
from connectors.readers.pdf.marks import RawLine, as_seen, is_raised, take_comments, with_fields
from connectors.readers.pdf.seams import seams_of, with_seams_closed
from shoeleather.text.document import Document
from shoeleather.text.marks import raise_digits

MUPDF = threading.Lock()  # PyMuPDF is not thread-safe
MUPDF_ERRORS = (RuntimeError, ValueError, IndexError, pymupdf.mupdf.FzErrorBase)
_CORRUPT = "the PDF is corrupt or truncated"
_BROKEN_STREAM = re.compile("treating as end of file|stream Length incorrect")
_DAMAGED = "the file is damaged there"

# MuPDF reports damage on standard output, which belongs to --json.
pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)

# Courts and archives stamp a typed header on their scans. This little text beside this much picture is one.
_STAMP_CHARACTERS = 400
_SCAN_SHARE = 1 / 3
_ILLUSTRATION_SHARE = 1 / 8
_OUTLINED_LETTERS = 200  # filled shapes, which may be text that was turned into drawings
_POOR_LAYER, _GARBLED_FONT, _NOISE = 0.03, 0.3, 0.5  # shares of odd words
_SAMPLE_WORDS = 60  # enough to tell a garbled font

# Leaving out the default flags expands ligatures, and gives U+FFFD for a glyph with no known character.
_TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP
_SAME_ANGLE = 15  # degrees
_TYPED_CELL = re.compile(r"\S(?:\S|\s{1,2}(?=\S)|(?<=[.:?!])\s{3,4}(?=[^\W\d]))*")
_STAMP_LINES = 6
_WATERMARK_SIZE = 30  # points

_PRINT_SCALE, _LOWEST_SCALE = 300 / 72, 195 / 72  # pixels to the point
_PAGE_PIXELS = 8_500_000  # a sheet of office paper at 300 dpi


def read_pdf(file: File) -> Document:
    aids = file.aids
    with MUPDF:
        try:
            pdf = open_pdf(file.data, aids.pdf_passwords)
            count, title, left_out = pdf.page_count, (pdf.metadata or {}).get("title") or "", _left_out(pdf)
        except MUPDF_ERRORS as error:
            raise Unreadable(_CORRUPT) from error
    try:
        pages, seams, broken = [], [], []
        for index in range(count):
            aids.checkpoint()
            with MUPDF:
                pages.append(_page(pdf, index))
                if _BROKEN_STREAM.search(pymupdf.TOOLS.mupdf_warnings()):
                    broken.append(index + 1)
                seams.append(seams_of(pdf[index]) if pages[-1].sheet.lines else set())
        sheets = with_seams_closed([page.sheet for page in pages], seams)
        pages = read_pages([replace(page, sheet=sheet) for page, sheet in zip(pages, sheets, strict=True)], aids)
    finally:
        with MUPDF:
            pdf.close()
    extractor = f"pdf 4 (pymupdf {pymupdf.__version__}, {software()})"
    document = assemble(pages, title=title, extractor=extractor, extension="pdf")
    if broken:
        left_out.append(f"The PDF is damaged, first on page {broken[0]}, so text may be missing; get a fresh copy.")
    return replace(document, shortfalls=document.shortfalls + left_out)


def open_pdf(data: bytes, passwords: Sequence[str]) -> pymupdf.Document:
    pdf = pymupdf.open(stream=data, filetype="pdf")
    if pdf.needs_pass and not any(
        pdf.authenticate(password.encode(errors="replace").decode()) for password in passwords
    ):
        remedy = "none of those given with --pdf-password opens it" if passwords else "give it with --pdf-password"
        problem = f"the PDF is locked with a password; {remedy}"
    # MuPDF would rebuild what is left of a cut file, and the missing pages would read as blank.
    elif not pdf.page_count or (pdf.is_repaired and b"%%EOF" not in data[-1024:]):
        problem = _CORRUPT
    else:
        return pdf
    pdf.close()
    raise Unreadable(problem)


def scale_for_ocr(page: pymupdf.Page) -> float:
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


def _left_out(pdf: pymupdf.Document) -> list[str]:
    shortfalls = []
    if names := [one_line(name) for name in pdf.embfile_names() if not name.endswith(".joboptions")]:
        listed = ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
        shortfalls.append(f"Files attached to the PDF were not read: {listed}; save them from a PDF viewer.")
    if pdf.xref_get_key(pdf.pdf_catalog(), "NeedsRendering")[1] == "true":
        shortfalls.append("The PDF's XFA form was not read; print it to a new PDF from Adobe Reader.")
    return shortfalls


def _page(pdf: pymupdf.Document, index: int) -> Page:
    try:
        sheet, layer = _read_layer(pdf[index])
    except (OcrFailed, *MUPDF_ERRORS):
        return unread(_DAMAGED)
    if layer is Layer.WHOLE:
        return Page(sheet, layer)
    keeps_typed_text = bool(sheet.text) and layer in (Layer.ILLUSTRATED, Layer.LACKING)
    scan = Scan(partial(_draw, pdf, index, keeps_typed_text), is_illustration=layer is Layer.ILLUSTRATED)
    return Page(sheet, layer, scan, read_by=HIDDEN_LAYER if layer in (Layer.HIDDEN, Layer.HIDDEN_POOR) else "")


def _draw(pdf: pymupdf.Document, index: int, without_typed_text: bool) -> Image.Image:
    with MUPDF:
        try:
            return _picture_of(pdf[index], without_typed_text)
        except MUPDF_ERRORS:
            pass  # raising from here would carry MuPDF's objects out of the lock, in the traceback
    raise OcrFailed(_DAMAGED)


def _read_layer(page: pymupdf.Page) -> tuple[Sheet, Layer]:
    pymupdf.TOOLS.reset_mupdf_warnings()
    comments = take_comments(page)
    content = page.get_textpage(flags=_TEXT_FLAGS | pymupdf.TEXT_COLLECT_VECTORS)
    blocks = content.extractDICT()["blocks"]
    raw_lines = [(block["number"], line) for block in blocks for line in block.get("lines", ()) if line["spans"]]
    shapes = [block for block in blocks if block["type"] == pymupdf.mupdf.FZ_STEXT_BLOCK_VECTOR]
    is_invisible = sum(len(s["text"]) * (-1 if s["alpha"] else 1) for _, line in raw_lines for s in line["spans"]) > 0
    sheet = _sheet(as_seen(raw_lines, shapes, page, content), page)
    layer = _worth(sheet.text, page, is_invisible)
    if layer is None:
        return Sheet(comments=comments), Layer.LACKING
    return replace(sheet, comments=comments), layer


def _worth(text: str, page: pymupdf.Page, is_invisible: bool) -> Layer | None:
    """Gives None for text that is noise."""
    is_short = len(text) < _STAMP_CHARACTERS
    # Listing what is drawn runs the page a second time, which a page of type alone can be spared.
    marks = page.get_bboxlog() if is_short or is_invisible or page.get_images() else []
    if not text and not marks and pymupdf.TOOLS.mupdf_warnings():
        raise OcrFailed(_DAMAGED)
    if not text:
        return Layer.LACKING if marks else Layer.WHOLE
    if (unknown := unknown_share(text)) > 1 / 3:
        return None
    pictures = {index: share for index, (kind, box) in enumerate(marks) if (share := share_of_picture(kind, box, page))}
    picture_share = sum(pictures.values())
    # OCR programs write their text invisibly, or under the scan.
    if picture_share > _ILLUSTRATION_SHARE and (is_invisible or _is_under_scan(marks, pictures)):
        odd = oddness(text)
        if odd > _NOISE:
            return None
        return Layer.HIDDEN_POOR if odd > _POOR_LAYER else Layer.HIDDEN
    if unknown > 0.03 or (len(text) > 80 and oddness(text, _SAMPLE_WORDS) > _GARBLED_FONT):
        return Layer.GARBLED
    if is_short and picture_share > _SCAN_SHARE:
        return Layer.LACKING
    is_outlined = is_short and sum(kind == "fill-path" for kind, _ in marks) > _OUTLINED_LETTERS
    return Layer.ILLUSTRATED if is_outlined or picture_share > _ILLUSTRATION_SHARE else Layer.WHOLE


def _picture_of(page: pymupdf.Page, without_typed_text: bool) -> Image.Image:
    """`without_typed_text` blanks what the text layer already gives exactly."""
    stored = [width * height for _, _, width, height, *_ in page.get_images()]
    if max(stored, default=0) > MAX_STORED_PIXELS:
        raise OcrFailed(f"a picture has over {MAX_STORED_PIXELS:,} pixels; scan it at a lower resolution")
    pymupdf.TOOLS.reset_mupdf_warnings()
    scale = scale_for_ocr(page)
    matrix = pymupdf.Matrix(scale, scale)
    pixmap = page.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY)
    picture = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples_mv)
    pymupdf.TOOLS.store_shrink(100)  # or MuPDF keeps every decoded scan
    if pymupdf.TOOLS.mupdf_warnings() and len(set(picture.getextrema())) == 1:
        raise OcrFailed(_DAMAGED)
    if without_typed_text:
        for line in (line for block in page.get_text("dict", flags=_TEXT_FLAGS)["blocks"] for line in block["lines"]):
            box = (pymupdf.Rect(line["bbox"]) * page.rotation_matrix * matrix).irect & pixmap.irect
            if not box.is_empty and not _is_watermark(line):
                picture.paste(picture.getpixel((box.x0, box.y0)) or 255, tuple(box))
    return picture


def _is_watermark(line: dict[str, Any]) -> bool:
    """Blanking its box would blank the scan beneath."""
    is_slanted = min(map(abs, line["dir"])) > 0.05
    return is_slanted or any(span["size"] > _WATERMARK_SIZE or span["alpha"] < 255 for span in line["spans"])


def share_of_picture(kind: str, box: tuple[float, ...], page: pymupdf.Page) -> float:
    return float(abs(pymupdf.Rect(box)) / max(abs(page.rect), 1)) if kind in ("fill-image", "fill-imgmask") else 0


def _is_under_scan(marks: list[tuple[str, Any]], pictures: dict[int, float]) -> bool:
    cover = max((index for index, share in pictures.items() if share > 0.9), default=0)
    return sum(1 if index < cover else -1 for index, (kind, _) in enumerate(marks) if kind == "fill-text") > 0


def _sheet(raw_lines: list[RawLine], page: pymupdf.Page) -> Sheet:
    """Sorts the lines by their direction. Most run one way; the rest are stamps, or parts set on their side."""
    by_angle: dict[int, list[RawLine]] = defaultdict(list)
    for block, raw in raw_lines:
        cos, sin = raw["dir"]
        by_angle[round(math.degrees(math.atan2(sin, cos)) / _SAME_ANGLE) * _SAME_ANGLE % 360].append((block, raw))
    parts = {angle: [line for raw in raws for line in _lines(*raw) if line.text] for angle, raws in by_angle.items()}
    main = max(parts, key=lambda angle: (angle % 90 == 0, sum(len(line.text) for line in parts[angle])), default=0)
    lines = parts.pop(main, [])
    cos, sin = math.cos(math.radians(main)), math.sin(math.radians(main))
    stamps: list[str] = []
    insets: list[list[Line]] = []
    left, right = min((line.left for line in lines), default=0), max((line.right for line in lines), default=0)
    for angle, part in parts.items():
        middles = (
            ((x0 + x1) * cos + (y0 + y1) * sin) / 2 for x0, y0, x1, y1 in (r["bbox"] for _, r in by_angle[angle])
        )
        if angle % 90 or (len(part) <= _STAMP_LINES and not any(left < middle < right for middle in middles)):
            stamps += dict.fromkeys(line.text for line in part)
        elif part:
            insets.append(part)
    if faint := {line for raw in by_angle[main] if _is_faint_and_large(raw[1]) for line in _lines(*raw)}:
        stamps += dict.fromkeys(line.text for line in lines if line in faint)
        lines = [line for line in lines if line not in faint]
    paper = page.rect * page.derotation_matrix
    edges = [y * cos - x * sin for x, y in (paper.tl, paper.br)]
    return Sheet(with_fields(without_line_numbers(lines), page), min(edges), max(edges), insets, stamps)


def _is_faint_and_large(line: dict[str, Any]) -> bool:
    """Tells a level watermark from a title, which is solid, and dark or else white on a colour."""
    span = line["spans"][0]
    if span["size"] <= _WATERMARK_SIZE:
        return False
    return bool(0 < span["alpha"] < 200 or 160 < min(pymupdf.sRGB_to_rgb(span["color"])) < 250)


def _lines(block: int, line: dict[str, Any]) -> list[Line]:
    """Measures along and across the direction of writing, so that rotated pages need no special case."""
    spans = line["spans"]
    cos, sin = line["dir"]
    main = spans[0]
    text, style, size = main["text"], main["flags"], main["size"]
    if len(spans) > 1:
        spans = [span for span in spans if span["text"].strip()] or spans
        main = max(spans, key=lambda span: len(span["text"].strip()))
        largest = max(spans, key=lambda span: span["size"])
        main = largest if is_raised(main, largest, cos, sin) else main
        size = max(span["size"] for span in spans if span is main or len(span["text"].strip()) > 3)
        text = "".join(raise_digits(s["text"]) if is_raised(s, main, cos, sin) else s["text"] for s in line["spans"])
        style = reduce(and_, (span["flags"] for span in spans if any(map(str.isalpha, span["text"]))), main["flags"])
    x0, y0, x1, y1 = line["bbox"]
    if cos == 1:
        left, right = spans[0]["bbox"][0], spans[-1]["bbox"][2]
        left, right = (left, right) if left < right else (x0, x1)
    else:
        along = [x * cos + y * sin for x in (x0, x1) for y in (y0, y1)]
        left, right = min(along), max(along)
    baseline = main["origin"][1] * cos - main["origin"][0] * sin
    is_bold, is_italic = bool(style & pymupdf.TEXT_FONT_BOLD), bool(style & pymupdf.TEXT_FONT_ITALIC)
    whole = Line(one_line(text), block, left, right, baseline, max(size, 1), is_bold, is_italic)
    if "  " not in text or not style & pymupdf.TEXT_FONT_MONOSPACED:
        return [whole]
    # A typewriter's columns and indents are made of spaces, and each is as wide as a letter.
    text = text[text.index(spans[0]["text"]) :] if spans[0]["text"] in text else text
    step = (right - left) / max(len(text.rstrip()) + len(spans[-1]["text"]) - len(spans[-1]["text"].rstrip()), 1)
    return [
        whole._replace(text=one_line(cell[0]), left=left + step * cell.start(), right=left + step * cell.end())
        for cell in _TYPED_CELL.finditer(text)
    ]
