"""Measures and improves a grey picture of a page before OCR."""

import io
import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

MAX_STORED_PIXELS = 120_000_000  # a larger picture is refused before it is decoded
MAX_OCR_PIXELS = 36_000_000  # a larger one is scaled down
MAX_OCR_SIDE = 30_000  # Tesseract's coordinates have 16 bits

Box = tuple[int, int, int, int]
Mask = NDArray[np.bool_]

_REDUCTION = 4  # specks vanish at a quarter of the size, and letters do not
_INK_CONTRAST = 16
_SPECKS = 25  # pixels at the reduced size
_DUST = 18  # of 255: the share of ink around a mark that stands alone
_EDGES = 0.02, 0.07  # shares of the height and the width
_MAX_SKEW, _HARMLESS_SKEW = 20, 0.35  # degrees
_RULE_LENGTH, _RULE_THICKNESS = 120, 12  # pixels
_MARGIN = 60  # pixels
_VISION_SIDE = 2000


def ink(picture: Image.Image) -> Mask:
    """Where a reduced copy is darker than its surroundings, so that shadows and tinted paper do not count."""
    small = picture.convert("L").reduce(_REDUCTION)
    surroundings = np.asarray(small.filter(ImageFilter.BoxBlur(6)), dtype=np.int16)
    return np.asarray(surroundings - np.asarray(small) > _INK_CONTRAST)


def is_blank(picture: Image.Image) -> bool:
    """Rules, dust, and the shadows and punched holes along a scan's edges leave a page blank."""
    marks = ink(picture)
    down, across = (int(side * share) for side, share in zip(marks.shape, _EDGES, strict=True))
    marks = marks[down : len(marks) - down, across : marks.shape[1] - across]
    marks &= ~(_in_runs(marks, _RULE_LENGTH) | _in_runs(marks.T, _RULE_LENGTH).T)
    if int(marks.sum()) < _SPECKS:
        return True
    nearby = np.asarray(Image.fromarray(marks).convert("L").filter(ImageFilter.BoxBlur(6)))
    return int((marks & (nearby > _DUST)).sum()) < _SPECKS


def is_photograph(picture: Image.Image) -> bool:
    """Print is mostly of one tone, which a scene is not."""
    tones = np.array(picture.reduce(_REDUCTION).histogram()[:-1])  # pure white is the page around the picture
    commonest = np.convolve(tones, np.ones(48), "same").max()
    is_filled = tones.sum() > 0.6 * math.prod(picture.size) / _REDUCTION**2
    return bool(is_filled and commonest < 0.4 * tones.sum())


def share_of_ink_outside(picture: Image.Image, boxes: Iterable[Box]) -> float:
    marks = ink(picture)
    total = int(marks.sum())
    for box in boxes:
        left, top, right, bottom = (side // _REDUCTION for side in box)
        marks[max(top - 1, 0) : bottom + 2, max(left - 1, 0) : right + 2] = False
    return int(marks.sum()) / max(total, 1)


def trimmed(picture: Image.Image) -> Image.Image:
    """Without its empty margins, on which Tesseract spends a tenth of its time."""
    box = Image.fromarray(ink(picture)).getbbox()
    if box is None:
        return picture
    left, top = (max(side * _REDUCTION - _MARGIN, 0) for side in box[:2])
    right, bottom = (side * _REDUCTION + _MARGIN for side in box[2:])
    return picture.crop((left, top, min(right, picture.width), min(bottom, picture.height)))


def straightened(picture: Image.Image) -> Image.Image:
    """Turned to the angle at which its ink falls into the sharpest rows."""
    rows, columns = np.nonzero(ink(picture))
    if len(rows) < _SPECKS:
        return picture
    step = len(rows) // 30_000 + 1
    rows, columns = rows[::step], columns[::step]

    def sharpness(degrees: float) -> float:
        heights = rows - columns * math.tan(math.radians(degrees))
        return float(np.square(np.diff(np.bincount((heights - heights.min()).astype(int)))).sum())

    rough = max(np.arange(-_MAX_SKEW, _MAX_SKEW + 0.1, 0.5).tolist(), key=sharpness)
    angle = max(np.arange(rough - 0.4, rough + 0.45, 0.1).tolist(), key=sharpness)
    if abs(angle) < _HARMLESS_SKEW or sharpness(angle) < 1.3 * sharpness(0):
        return picture
    paper = tuple(int(np.argmax(band.histogram())) for band in picture.split())
    return picture.rotate(angle, Image.Resampling.BILINEAR, expand=True, fillcolor=paper)


def turned(picture: Image.Image, clockwise: int) -> Image.Image:
    return picture.rotate(-clockwise, expand=True) if clockwise else picture


def scaled(picture: Image.Image, factor: float) -> Image.Image:
    """Never beyond what OCR takes."""
    factor = min(factor, math.sqrt(MAX_OCR_PIXELS / math.prod(picture.size)), MAX_OCR_SIDE / max(picture.size))
    width, height = (max(round(side * factor), 1) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.BICUBIC)


def cleaned(picture: Image.Image) -> Image.Image:
    """Dark on evenly white paper, without the rules of tables, which make Tesseract skip their cells."""
    if np.median(np.asarray(picture.reduce(_REDUCTION))) < 80:
        picture = ImageOps.invert(picture)
    paper = picture.reduce(8).filter(ImageFilter.MaxFilter(7)).filter(ImageFilter.BoxBlur(3))
    light = np.maximum(np.asarray(paper.resize(picture.size, Image.Resampling.BILINEAR)), 1)
    even = np.minimum(np.asarray(picture, dtype=np.uint16) * 255 // light, 255).astype(np.uint8)
    pixels = np.array(ImageOps.autocontrast(Image.fromarray(even)))
    dark = pixels < 190
    pixels[_level_rules(dark) | _level_rules(dark.T).T] = 255
    return Image.fromarray(pixels)


def _level_rules(dark: Mask) -> Mask:
    long = _in_runs(dark, _RULE_LENGTH)
    rules = long & ~_in_runs(long.T, _RULE_THICKNESS).T
    return rules | np.roll(rules, 1, 0) | np.roll(rules, -1, 0) | np.roll(rules, 2, 0) | np.roll(rules, -2, 0)


def _in_runs(mask: Mask, length: int) -> Mask:
    """The pixels in level runs of at least about `length`: an erosion, then a dilation, by doubling steps."""
    steps = [2**power for power in range(round(math.log2(length)))]
    runs = mask.copy(order="K")
    for step in steps:
        runs[:, :-step] &= runs[:, step:]
        runs[:, -step:] = False
    for step in steps:
        runs[:, step:] |= runs[:, :-step]
    return runs


def stacked(picture: Image.Image, boxes: list[Box]) -> Image.Image:
    """The parts of the picture, one under another."""
    margin = 12
    parts = [
        picture.crop((left, max(top - 4, 0), right, min(bottom + 4, picture.height)))
        for left, top, right, bottom in boxes
    ]
    width, height = max(part.width for part in parts), sum(part.height + margin for part in parts)
    sheet = Image.new("L", (width + 2 * margin, height + margin), int(np.argmax(picture.histogram())))
    top = margin
    for part in parts:
        sheet.paste(part, (margin, top))
        top += part.height + margin
    return sheet


def png_for_vision(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    scaled(picture, min(1, _VISION_SIDE / max(picture.size))).save(file, "PNG")
    return file.getvalue()
