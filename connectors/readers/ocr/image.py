"""Reads photographs and scans that were saved as pictures. Each frame of a TIFF is a page."""

import io
import math
import struct
import warnings
from dataclasses import replace
from functools import partial

import pi_heif
import PIL
from PIL import Image, ImageOps

from connectors.errors import Unreadable
from connectors.readers.base import File
from connectors.readers.layout.lines import Sheet
from connectors.readers.ocr.pages import Layer, Page, assemble, read_pages
from connectors.readers.ocr.preprocessing import MAX_STORED_PIXELS, scaled
from connectors.readers.ocr.scans import Scan, software
from connectors.readers.ocr.tesseract import OcrFailed
from shoeleather.text.document import Document

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "JPEG2000", "AVIF", "HEIF")
_PILLOW_ERRORS = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    TypeError,
    KeyError,
    IndexError,
    RuntimeError,
    struct.error,
)
_TOO_LARGE = f"the picture has over {MAX_STORED_PIXELS:,} pixels; save it at a lower resolution"
_CORRUPT = "the picture is corrupt or truncated, or of a rare kind; get a fresh copy, or save it as JPEG"
_MAX_PAGES = 5000
_SCREEN_SIDE = 1700  # pixels; the letters of a smaller picture are too small for Tesseract

pi_heif.register_heif_opener()

# Our own limit applies instead, and damage is reported as a gap.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", module=r"PIL\.TiffImagePlugin")


def read_image(file: File) -> Document:
    try:
        with Image.open(io.BytesIO(file.data), formats=_FORMATS) as image:
            kind, frames = image.format or "", getattr(image, "n_frames", 1)
    except Image.DecompressionBombError as error:
        raise Unreadable(_TOO_LARGE) from error
    except _PILLOW_ERRORS as error:
        raise Unreadable(_CORRUPT) from error
    count = frames if kind == "TIFF" else 1
    if count > _MAX_PAGES:
        raise Unreadable(f"it has over {_MAX_PAGES:,} pages; split it")
    pages = [Page(Sheet(), Layer.LACKING, Scan(partial(draw_frame, file.data, frame))) for frame in range(count)]
    document = assemble(
        read_pages(pages, file.aids),
        title="",
        extractor=f"image 3 (pillow {PIL.__version__}, {software()})",
        extension={"JPEG": "jpg", "MPO": "jpg", "JPEG2000": "jp2", "HEIF": "heic"}.get(kind, kind.lower()),
    )
    if frames > count and kind != "MPO":  # a camera's JPEG, whose other frames are previews
        return replace(document, shortfalls=[*document.shortfalls, f"Only the first of {frames} frames was read."])
    return document


def draw_frame(data: bytes, frame: int, in_colour: bool = False) -> Image.Image:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as file:
            file.seek(frame)
            if math.prod(file.size) > MAX_STORED_PIXELS:
                raise OcrFailed(_TOO_LARGE)
            file.draft("RGB" if in_colour else "L", None)
            across, down = map(float, file.info.get("dpi", (1, 1)))
            ImageOps.exif_transpose(file, in_place=True)
            is_kept = in_colour and Image.getmodebase(file.mode) != "L" and not file.has_transparency_data
            picture = file.convert("RGB") if is_kept else _grey(file)
    except Image.DecompressionBombError as error:
        raise OcrFailed(_TOO_LARGE) from error
    except _PILLOW_ERRORS as error:
        raise OcrFailed(_CORRUPT) from error
    if down > 0 and 1.5 < across / down < 2.5:  # a fax, whose pixels are twice as tall as wide
        picture = picture.resize((picture.width, round(picture.height * across / down)))
    return scaled(picture, 2 if max(picture.size) < _SCREEN_SIDE else 1)


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):  # converting 16 bits would clip them to white
        wide = picture.convert("F")
        brightest = max(float(wide.getextrema()[1]), 1)  # type: ignore[arg-type]
        return wide.point(lambda tone: tone * (255 / brightest)).convert("L")
    if picture.has_transparency_data:
        tones, opacity = picture.convert("RGBA").convert("LA").split()
        paper = Image.new("L", picture.size, 255)
        paper.paste(tones, mask=opacity)
        return paper
    return picture.convert("L")
