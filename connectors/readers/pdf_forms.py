"""Puts what was entered in a form beside the words that ask for it."""

# mypy: allow-untyped-calls

from typing import Any

import pymupdf

from connectors.readers.document import one_line
from connectors.readers.pdf_lines import Line

_BOXES = (pymupdf.mupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_TEXTS = (
    pymupdf.mupdf.PDF_WIDGET_TYPE_TEXT,
    pymupdf.mupdf.PDF_WIDGET_TYPE_COMBOBOX,
    pymupdf.mupdf.PDF_WIDGET_TYPE_LISTBOX,
)
_BOX_REACH = 25  # points between a box and its label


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
