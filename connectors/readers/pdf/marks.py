"""Finds what a PDF's page shows beside its text layer: strikes, black boxes, comments and filled-in forms."""

# Most of PyMuPDF has no annotations.
# mypy: allow-untyped-calls

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import groupby
from statistics import median
from typing import Any, NamedTuple

import pymupdf
from PIL import Image
from pymupdf import mupdf

from connectors.readers.base import one_line
from connectors.readers.layout.lines import Line
from shoeleather.text.blocks import Block, Kind
from shoeleather.text.marks import REDACTED, raise_digits, struck_out, under_black_box

RawLine = tuple[int, dict[str, Any]]  # a block's number, and one of its lines as PyMuPDF gives it

_STRIKE_HEIGHTS = 0.15, 0.55  # above the baseline, times the font size; an underline is below it
_THICKEST_STRIKE = 2.5  # points
_SMALLEST_BOX = 5  # points
_BLACK, _DIM = 60, 110  # of 255; Apple's Preview hatches its boxes in a dim grey
_NOT_COMMENTS = (mupdf.PDF_ANNOT_POPUP, mupdf.PDF_ANNOT_FILE_ATTACHMENT, mupdf.PDF_ANNOT_WATERMARK)

_BOXES = (pymupdf.mupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_TEXTS = (
    pymupdf.mupdf.PDF_WIDGET_TYPE_TEXT,
    pymupdf.mupdf.PDF_WIDGET_TYPE_COMBOBOX,
    pymupdf.mupdf.PDF_WIDGET_TYPE_LISTBOX,
)
_BOX_REACH = 25  # points between a box and its label


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, other: Sequence[float]) -> bool:
        """Whether the middle of the other box is inside."""
        x, y = (other[0] + other[2]) / 2, (other[1] + other[3]) / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def grown(self, by: float) -> "_Box":
        return _Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def touches(self, other: Sequence[float]) -> bool:
        return other[0] < self.right and self.left < other[2] and other[1] < self.bottom and self.top < other[3]


def take_comments(page: pymupdf.Page) -> list[Block]:
    """Gives the page's comments, and hides those that MuPDF would otherwise mix into its text."""
    comments = []
    for note in page.annots():
        is_typed_in = page.parent.xref_get_key(note.xref, "IT")[1].lower() == "/freetexttypewriter"
        if note.type[0] in _NOT_COMMENTS or is_typed_in or not (text := one_line(note.info["content"])):
            continue
        author = one_line(note.info["title"])
        place = f"p. {page.number + 1}, comment" + (f" by {author}" if author else "")
        comments.append(Block(Kind.NOTE, text, place=place))
        if note.type[0] == mupdf.PDF_ANNOT_FREE_TEXT:
            note.set_flags(note.flags | mupdf.PDF_ANNOT_IS_HIDDEN)
    return comments


def is_raised(span: dict[str, Any], main: dict[str, Any], cos: float, sin: float) -> bool:
    """Whether a span stands as a footnote mark does beside the main text of its line."""
    (x, y), (main_x, main_y) = span["origin"], main["origin"]
    rise = ((main_y - y) * cos - (main_x - x) * sin) / max(main["size"], 1)
    scale = span["size"] / max(main["size"], 1)
    # The main span may begin with the mark's own raised space, so a very small one need only not be lowered.
    least = -0.02 if scale < 0.75 else 0.12 if scale < 0.9 else 0.3
    return bool(rise > least and len(span["text"].strip()) <= 12 and (rise > 0.12 or span["text"].strip().isdigit()))


def as_seen(
    lines: list[RawLine], shapes: list[dict[str, Any]], page: pymupdf.Page, content: pymupdf.TextPage
) -> list[RawLine]:
    """Marks the text that is struck out or covered, and puts a mark where a black box replaced text."""
    if not lines:
        return lines
    struck, unapplied = _annotated(page, mupdf.PDF_ANNOT_STRIKE_OUT), _annotated(page, mupdf.PDF_ANNOT_REDACT)
    struck += _strikes(lines, shapes)
    black = _black_boxes(shapes, page)
    covers = black + unapplied
    marked = {at for at, (_, line) in enumerate(lines) for span in line["spans"] if "\xad" in span["text"]}
    marked |= {at for box in struck + covers for at, (_, line) in enumerate(lines) if box.touches(line["bbox"])}
    if not marked and not black:
        return lines
    # The place of each letter takes as long again to get, so only these pages pay for it.
    spelt = [line for block in content.extractRAWDICT()["blocks"] for line in block.get("lines", ()) if line["spans"]]
    letters = [c for at in marked for span in spelt[at]["spans"] for c in span["chars"] if c["c"].strip()]
    emptied = [box for box in black if _is_emptied(box, letters)]
    covers = [box for box in covers if box not in emptied]
    seen = [
        (block, _marked(spelt[at], struck, covers) if at in marked else line) for at, (block, line) in enumerate(lines)
    ]
    for box in emptied:
        _add_redaction(seen, box)
    return seen


def with_fields(lines: list[Line], page: pymupdf.Page) -> list[Line]:
    fields = [field for field in page.widgets(_BOXES + _TEXTS) if _is_shown(field, page)]
    if not fields:
        return lines
    # MuPDF gives a field's appearance as text, but after all else, and cut to the size of its box.
    filled = [field.rect for field in fields if field.field_type in _BOXES or _value(field)]
    lines = [line for line in lines if not any(_is_inside(line, box) for box in filled)]
    for field in sorted(fields, key=lambda field: (round(field.rect.y1), field.rect.x0)):
        if field.field_type in _BOXES:
            _add_box(lines, field)
        elif value := _value(field):
            _add_value(lines, field, value)
    return lines


def _is_emptied(box: _Box, letters: list[dict[str, Any]]) -> bool:
    """A box that replaced words may clip a letter of those on either side."""
    height = box.bottom - box.top
    inner = box._replace(left=box.left + height, right=box.right - height) if box.right - box.left > 5 * height else box
    return not any(inner.holds(letter["bbox"]) for letter in letters)


def _annotated(page: pymupdf.Page, kind: int) -> list[_Box]:
    boxes = []
    for annotation in page.annots([kind]):
        corners = annotation.vertices or []
        quads = [pymupdf.Quad(corners[at : at + 4]).rect for at in range(0, len(corners) - 3, 4)]
        boxes += [_Box(*rect) for rect in quads or [annotation.rect]]
    return boxes


def _strikes(lines: list[RawLine], shapes: list[dict[str, Any]]) -> list[_Box]:
    """Finds the parts of lines that a thin rule runs through. A table's rule runs on past the words."""
    boxes = [shape["bbox"] for shape in shapes if shape["alpha"] and shape["color"] != 0xFFFFFF]
    if not boxes:
        return []
    strikes = []
    for (cos, sin), same_way in groupby(sorted((raw for _, raw in lines), key=_direction), key=_direction):
        if abs(cos) + abs(sin) != 1:
            continue
        along, across = (0, 1) if cos else (1, 0)
        rules = sorted(
            ((box[across] + box[across + 2]) / 2, box[along], box[along + 2])
            for box in boxes
            if box[across + 2] - box[across] <= _THICKEST_STRIKE < box[along + 2] - box[along]
        )
        if not rules:
            continue
        heights = [rule[0] for rule in rules]
        nearest, farthest = ((cos - sin) * up for up in _STRIKE_HEIGHTS)
        crossed: dict[tuple[float, float, float], list[dict[str, Any]]] = {}
        for span in (span for raw in same_way for span in raw["spans"]):
            baseline, size = span["origin"][across], span["size"]
            low, high = sorted((baseline - nearest * size, baseline - farthest * size))
            for rule in rules[bisect_left(heights, low) : bisect_right(heights, high)]:
                if rule[1] < span["bbox"][along + 2] and span["bbox"][along] < rule[2] and span["text"].strip():
                    crossed.setdefault(rule, []).append(span)
        for (height, start, end), spans in crossed.items():
            size = max(span["size"] for span in spans)
            first, last = min(s["bbox"][along] for s in spans), max(s["bbox"][along + 2] for s in spans)
            if start > first - 1.5 * size and end < last + 1.5 * size:
                near, far = height - 0.45 * size, height + 0.45 * size
                strikes.append(_Box(start, near, end, far) if cos else _Box(near, start, far, end))
    return strikes


def _direction(line: dict[str, Any]) -> tuple[int, int]:
    return round(line["dir"][0]), round(line["dir"][1])


def _black_boxes(shapes: list[dict[str, Any]], page: pymupdf.Page) -> list[_Box]:
    """Only the drawn page shows whether a box is solid, or is a band with white text, or has a white one on top."""
    boxes = [_Box(*shape["bbox"]) for shape in shapes if _may_be_black_box(shape)]
    if not boxes:
        return []
    zoom = min(1.5, 2000 / max(page.rect.width, page.rect.height))
    matrix = pymupdf.Matrix(zoom, zoom)
    pixmap = page.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY)
    picture = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples_mv)
    solid: list[_Box] = []
    bands: list[_Box] = []
    for box in dict.fromkeys(boxes):
        inside = (pymupdf.Rect(box.grown(-1.5)) * page.rotation_matrix * matrix).irect & pixmap.irect
        if inside.is_empty:
            continue
        tones = picture.crop(tuple(inside)).histogram()
        if not any(tones[_DIM:]):
            if not any(other.holds(box) and box.holds(other) for other in solid):  # filled, and then outlined
                solid.append(box)
        elif sum(tones[:_BLACK]) > sum(tones) / 2:
            bands.append(box)
    # An empty cell of a table's dark header is as tall as its neighbours, which have white text.
    return [box for box in solid if not any(_is_in_band(box, band) for band in bands)]


def _may_be_black_box(shape: dict[str, Any]) -> bool:
    left, top, right, bottom = shape["bbox"]
    if right - left < _SMALLEST_BOX or bottom - top < _SMALLEST_BOX:
        return False
    is_black = max(pymupdf.sRGB_to_rgb(shape["color"] & 0xFFFFFF)) < _BLACK
    return bool(is_black and (not shape["stroked"] or min(right - left, bottom - top) < 30))


def _is_in_band(box: _Box, band: _Box) -> bool:
    return abs(box.top - band.top) < 1 and abs(box.bottom - band.bottom) < 1 and box.touches(band.grown(2))


def _marked(line: dict[str, Any], struck: list[_Box], covers: list[_Box]) -> dict[str, Any]:
    """Gives the line as one span, so that a mark may run over a change of font."""
    main = max(line["spans"], key=lambda span: (round(span["size"]), len(span["chars"])))
    struck, covers = ([box for box in boxes if box.touches(line["bbox"])] for boxes in (struck, covers))
    letters = [
        (
            raise_digits(letter["c"]) if span["size"] < main["size"] and _is_mark(span, main, line) else letter["c"],
            letter,
        )
        for span in line["spans"]
        for letter in span["chars"]
    ]

    def mark_of(pair: tuple[str, dict[str, Any]]) -> Callable[[str], str]:
        if any(box.holds(pair[1]["bbox"]) for box in covers):
            return under_black_box
        return struck_out if any(_runs_through(box, pair[1], line) for box in struck) else str

    text = ""
    for mark, run in groupby(letters, key=mark_of):
        part = mark("".join(_printed(character, letter, letters[-1][1]) for character, letter in run))
        is_touching = text.endswith("]") and part[:1] not in ".,;:!?)"
        text += " " + part if is_touching or (mark is not str and text[-1:].isalnum()) else part
    return {**line, "spans": [{**main, "text": text, "bbox": line["bbox"]}]}


def _runs_through(strike: _Box, letter: dict[str, Any], line: dict[str, Any]) -> bool:
    """The underline of a raised mark is as high as a strike of the words beside it."""
    is_under = line["dir"][0] == 1 and (strike.top + strike.bottom) / 2 > letter["origin"][1] - 0.5
    return strike.holds(letter["bbox"]) and not is_under


def _is_mark(span: dict[str, Any], main: dict[str, Any], line: dict[str, Any]) -> bool:
    return is_raised({**span, "text": "".join(letter["c"] for letter in span["chars"])}, main, *line["dir"])


def _printed(character: str, letter: dict[str, Any], last: dict[str, Any]) -> str:
    """Some fonts call their hyphen a soft one. At a line's end it may really be one, which layout decides."""
    if character != "\xad" or letter is last:
        return character
    left, top, right, bottom = letter["bbox"]
    return "-" if min(right - left, bottom - top) > 0.5 else ""


def _is_line_number(line: dict[str, Any]) -> bool:
    text = "".join(span["text"] for span in line["spans"]).strip()
    return len(text) <= 2 and text.isdigit()


def _add_redaction(lines: list[RawLine], box: _Box) -> None:
    """A square is a bullet or a chart's key, and a thin box is a rule."""
    size = median(line["spans"][0]["size"] for _, line in lines)
    # The numbers down a pleading's margin are drawn apart from its text, and the mark belongs with the text.
    level = [at for at, (_, line) in enumerate(lines) if line["dir"][0] > 0.99 and not _is_line_number(line)]
    beside = [at for at in level if box.top < (lines[at][1]["bbox"][1] + lines[at][1]["bbox"][3]) / 2 < box.bottom]
    width, height = box.right - box.left, box.bottom - box.top
    if not level or height < (0.6 if beside else 0.8) * size or width < 1.3 * min(height, 1.3 * size):
        return
    if height > 2.5 * size and width < height:  # a chart's bar
        return
    before = [at for at in beside if lines[at][1]["bbox"][0] < box.left]
    above = [at for at in level if lines[at][1]["bbox"][3] <= box.top + size / 2]
    if before:
        at = max(before, key=lambda at: (round(lines[at][1]["bbox"][3]), lines[at][1]["bbox"][0])) + 1
    else:
        at = beside[0] if beside else max(above, key=lambda at: lines[at][1]["bbox"][3], default=-1) + 1
    block, model = lines[max(at - 1, 0) if before or not beside else at]
    span = max(model["spans"], key=lambda span: span["size"])
    baseline = span["origin"][1] if beside else box.top + size
    span = {**span, "text": REDACTED, "bbox": box, "origin": (box.left, baseline)}
    lines.insert(at, (block, {"spans": [span], "bbox": box, "dir": (1, 0)}))


def _is_shown(field: Any, page: pymupdf.Page) -> bool:
    kind, flags = page.parent.xref_get_key(field.xref, "F")
    return not (kind == "int" and int(flags) & pymupdf.mupdf.PDF_ANNOT_IS_HIDDEN)


def _value(field: Any) -> str:
    value = field.field_value or ""
    return one_line(", ".join(value) if isinstance(value, list | tuple) else str(value))


def _is_inside(line: Line, box: Any) -> bool:
    return bool(box.x0 - 1 <= line.left < box.x1 and line.right < box.x1 + line.size and _is_beside(line, box))


def _is_beside(line: Line, box: Any) -> bool:
    return bool(box.y0 <= line.baseline - line.size / 3 <= box.y1)


def _add_box(lines: list[Line], field: Any) -> None:
    box = field.rect
    # A group of radio buttons shares one value; each button's own state says which is on.
    state = field.parent.parent.xref_get_key(field.xref, "AS")[1].lstrip("/")
    is_on = (_value(field) if state == "null" else state) not in ("", "Off")
    mark = "[x]" if is_on else "[ ]"
    beside = [(index, line) for index, line in enumerate(lines) if _is_beside(line, box)]
    if after := [index for index, line in beside if -2 < line.left - box.x1 < _BOX_REACH]:
        lines[after[0]] = lines[after[0]]._replace(text=f"{mark} {lines[after[0]].text}", left=box.x0, is_field=True)
    else:
        _add_value(lines, field, mark)


def _add_value(lines: list[Line], field: Any, value: str) -> None:
    box = field.rect
    before = [i for i, line in enumerate(lines) if _is_beside(line, box) and line.left < box.x0]
    if before:
        index = max(before, key=lambda i: lines[i].left)
        label = lines[index]
        lines.insert(index + 1, label._replace(text=value, left=box.x0, right=box.x1, is_field=True))
        return
    above = [i for i, line in enumerate(lines) if line.baseline <= box.y1 and box.x0 - 20 < line.left < box.x1]
    index = max(above, key=lambda i: lines[i].baseline, default=-1)
    if above and box.y0 - lines[index].baseline < lines[index].size and not lines[index].is_field:
        lines[index] = lines[index]._replace(text=f"{lines[index].text.rstrip(':')}: {value}", is_field=True)
        return
    name = one_line(field.field_label or field.field_name or "")
    entry = Line(f"{name}: {value}" if name else value, -field.xref, box.x0, box.x1, (box.y0 + box.y1) / 2 + 3, 10)
    lines.insert(index + 1 if above else len(lines), entry._replace(is_field=True))
