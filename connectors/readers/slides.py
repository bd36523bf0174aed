"""PowerPoint presentations, a page for each slide."""

import io
from collections import Counter
from collections.abc import Iterator

import pptx
from lxml.etree import _Element
from pptx.package import Package
from pptx.presentation import Presentation
from pptx.slide import Slide

from connectors.errors import Unreadable
from connectors.readers.composing import Composer
from connectors.readers.document import Aids, one_line
from connectors.readers.drawings import (
    attribute,
    chart_records,
    could_hold_text,
    diagram_lines,
    local_name,
    parse_xml,
    unread_sentence,
)
from connectors.readers.tables import add_table, rows_of
from connectors.readers.titles import choose_title
from shoeleather.text.card import Card
from shoeleather.text.composing import compose
from shoeleather.text.document import Document
from shoeleather.text.marks import raise_digits


def read_slides(data: bytes, name: str, aids: Aids) -> Document:
    # pptx.Presentation refuses shows and templates.
    deck: Presentation = Package.open(io.BytesIO(data)).main_document_part.presentation
    composer = Composer()
    unread_pages, pictured = [], []
    unread: Counter[str] = Counter()
    for number, slide in enumerate(deck.slides, 1):
        aids.checkpoint()
        composer.page, before = number, len(composer.blocks)
        place = f"slide {number} (hidden)" if slide.element.get("show") in ("0", "false") else f"slide {number}"
        missed = Counter(_add_shapes(composer, slide, slide.element, place))
        if missed:
            unread += missed
            pictured.append(number)
            if len(composer.blocks) == before:
                unread_pages.append(number)
        _add_remarks(composer, slide, place)
    if not composer.blocks and unread:
        raise Unreadable("its slides hold only pictures or embedded files; save it as PDF, whose scans are read")
    where = f" on slide{'s' if len(pictured) > 1 else ''} {', '.join(map(str, pictured))}"
    heading = deck.slides[0].shapes.title if composer.page else None
    titles = [
        heading.text_frame.text.strip().replace("\v", " ").partition("\n")[0]
        if heading and heading.has_text_frame
        else ""
    ]
    has_properties = any(link.reltype.endswith("/core-properties") for link in deck.part.package._rels.values())
    return compose(
        composer.blocks,
        page_count=composer.page,
        card=Card(
            title=choose_title([*titles, deck.core_properties.title], "", name),
            author=one_line(deck.core_properties.author) if has_properties else "",
        ),
        extractor=f"pptx 1 (python-pptx {pptx.__version__})",
        extension="pptx",
        unread_pages=unread_pages,
        shortfalls=[unread_sentence(unread, where)] if unread else [],
    )


def _add_shapes(composer: Composer, slide: Slide, parent: _Element, place: str) -> Iterator[str]:
    """Adds the text, title first, and yields what it could not read."""
    for child in sorted(parent, key=lambda shape: _role(shape) not in ("title", "ctrTitle")):
        kind = local_name(child)
        if kind == "txBody":
            for paragraph in child.iterfind("{*}p"):
                composer.add(_text(paragraph), place)
        elif kind == "tbl":
            add_table(composer, rows_of(_grid(child)), f"{place}, table row ")
        elif kind == "chart":
            for cells in chart_records(slide.part.related_part(attribute(child, "id")).blob):
                composer.add_record(cells, f"{place}, chart", cells[0])
        elif kind == "relIds":
            for line in diagram_lines(slide.part.related_part(attribute(child, "dm")).blob):
                composer.add(line, place)
        elif kind == "oleObj":
            yield "embedded file"
        elif kind in ("pic", "bg"):
            extent = child.find("{*}spPr/{*}xfrm/{*}ext")
            size = (int(attribute(extent, side) or 0) for side in ("cx", "cy"))
            if child.find(".//{*}blip") is not None and could_hold_text(*size):
                yield "picture"
        elif kind != "Fallback" and _role(child) != "sldNum":
            yield from _add_shapes(composer, slide, child, place)


def _add_remarks(composer: Composer, slide: Slide, place: str) -> None:
    if slide.has_notes_slide:
        for shape in slide.notes_slide.element.iter("{*}sp"):
            if _role(shape) != "sldNum":
                for paragraph in shape.iter("{*}p"):
                    composer.add(_text(paragraph), f"{place}, notes")
    for link in slide.part.rels.values():
        if link.reltype.endswith("/comments"):
            for remark in parse_xml(link.target_part.blob).iter("{*}text", "{*}p"):
                composer.add(_text(remark) or remark.text or "", f"{place}, comment")


def _role(shape: _Element) -> str:
    return attribute(shape.find("{*}nvSpPr/{*}nvPr/{*}ph"), "type")


def _text(paragraph: _Element) -> str:
    parts = []
    for run in paragraph:
        text = "\n" if local_name(run) == "br" else "".join(piece.text or "" for piece in run.iter("{*}t"))
        style = run.find("{*}rPr")
        is_raised = attribute(style, "baseline")[:1] not in ("", "0", "-")
        is_struck = attribute(style, "strike") not in ("", "noStrike") and text.strip()
        parts.append(f"[struck out: {text}]" if is_struck else raise_digits(text) if is_raised else text)
    return "".join(parts)


def _grid(table: _Element) -> list[list[str]]:
    grid: list[list[str]] = []
    for row in table.iterfind("{*}tr"):
        cells: list[str] = []
        for cell in row.iterfind("{*}tc"):
            if cell.get("vMerge") in ("1", "true") and grid:
                cells.append(grid[-1][len(cells)])
            elif cell.get("hMerge") in ("1", "true") and not grid and len(cells) > 1 and cells[-1] != cells[0]:
                cells.append(cells[-1])  # a header's label serves each column under it
            else:
                cells.append(" ".join(map(_text, cell.iter("{*}p"))))
        grid.append(cells)
    return grid
