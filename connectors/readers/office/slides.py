"""Reads PowerPoint presentations, a page for each slide."""

import io
import re
from collections.abc import Iterator

import pptx
from lxml.etree import _Element
from pptx.package import Package
from pptx.presentation import Presentation
from pptx.slide import Slide

from connectors.readers.base import File
from connectors.readers.office.drawings import (
    attribute,
    chart_records,
    diagram_lines,
    is_large,
    local_name,
    parse_xml,
)
from connectors.readers.office.packages import open_package
from connectors.readers.office.paragraphs import (
    Area,
    Layout,
    Level,
    ListCounter,
    Paragraph,
    Run,
    card_of_package,
    cell_text,
    note_area,
    slide_area,
)
from shoeleather.text.blocks import Kind, Role
from shoeleather.text.document import Document

_TITLES = ("title", "ctrTitle")
_NUMBER_SCHEME = re.compile(r"(alphaLc|alphaUc|romanLc|romanUc|).*?(ParenBoth|ParenR|Period|)$")
_FORMATS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}
_PATTERNS = {"ParenBoth": "(%{})", "ParenR": "%{})", "Period": "%{}.", "": "%{}"}


def read_slides(file: File) -> Document:
    with open_package(file.data):
        # pptx.Presentation refuses shows and templates.
        deck: Presentation = Package.open(io.BytesIO(file.data)).main_document_part.presentation
        layout = Layout()
        for slide in deck.slides:
            file.aids.checkpoint()
            layout.page += 1
            area = slide_area(layout.page, is_hidden=slide.element.get("show") in ("0", "false"))
            _add_shapes(layout, slide, slide.element, area)
            _add_remarks(layout, slide, area.place)
        card = card_of_package((link.reltype for link in deck.part.package._rels.values()), deck)
        return layout.document(card=card, extractor=f"pptx 2 (python-pptx {pptx.__version__})", extension="pptx")


def _add_shapes(layout: Layout, slide: Slide, parent: _Element, area: Area) -> None:
    """Adds the text, title first."""
    for child in sorted(parent, key=lambda shape: _role(shape) not in _TITLES):
        kind = local_name(child)
        if kind == "txBody" and _role(parent) in _TITLES:
            layout.add(cell_text(_paragraphs(child)), area.place, Kind.HEADING, level=1)
        elif kind == "txBody":
            is_margin = _role(parent) in ("ftr", "hdr", "dt")
            for paragraph in _paragraphs(child):
                layout.add_paragraph(paragraph, area._replace(role=Role.MARGIN) if is_margin else area)
        elif kind == "tbl":
            layout.add_grid(_grid(child), area)
        elif kind == "chart":
            for cells in chart_records(slide.part.related_part(attribute(child, "id")).blob):
                layout.add_record(cells, f"{area.place}, chart", cells[0])
        elif kind == "relIds":
            for line in diagram_lines(slide.part.related_part(attribute(child, "dm")).blob):
                layout.add(line, area.place, Kind.ITEM)
        elif kind == "oleObj":
            layout.skip("embedded file")
        elif kind in ("pic", "bg"):
            if child.find(".//{*}blip") is not None and is_large(child.find("{*}spPr/{*}xfrm/{*}ext")):
                layout.skip("picture")
        elif kind != "Fallback" and _role(child) != "sldNum":
            _add_shapes(layout, slide, child, area)


def _add_remarks(layout: Layout, slide: Slide, place: str) -> None:
    if slide.has_notes_slide:
        for shape in slide.notes_slide.element.iter("{*}sp"):
            if _role(shape) != "sldNum":
                for paragraph in _paragraphs(shape):
                    layout.add_paragraph(paragraph, note_area(f"{place}, notes"))
    for link in slide.part.rels.values():
        if link.reltype.endswith("/comments"):
            for remark in parse_xml(link.target_part.blob).iter("{*}text", "{*}p"):
                layout.add(Paragraph(list(map(_run, remark))).text or remark.text or "", f"{place}, comment", Kind.NOTE)


def _role(shape: _Element) -> str:
    return attribute(shape.find("{*}nvSpPr/{*}nvPr/{*}ph"), "type")


def _paragraphs(shape: _Element) -> Iterator[Paragraph]:
    counter = ListCounter()
    levels: dict[int, Level] = {}
    for paragraph in shape.iter("{*}p"):
        runs = list(map(_run, paragraph))
        if not any(run.text.strip() for run in runs):
            continue
        depth = min(int(attribute(paragraph.find("{*}pPr"), "lvl") or 0), 8)
        level = _level(paragraph.find("{*}pPr/{*}buAutoNum"), depth)
        levels = {at: one for at, one in levels.items() if at <= depth}
        restart = None if levels.get(depth) == level else level.start
        levels[depth] = level
        yield Paragraph(runs, counter.next(levels, depth, restart))


def _level(numbering: _Element | None, depth: int) -> Level:
    if numbering is None or not (scheme := _NUMBER_SCHEME.match(attribute(numbering, "type"))):
        return Level()
    pattern = _PATTERNS[scheme[2]].format(depth + 1)
    return Level(_FORMATS.get(scheme[1], "decimal"), pattern, int(attribute(numbering, "startAt") or 1))


def _run(run: _Element) -> Run:
    style = run.find("{*}rPr")
    return Run(
        "\n" if local_name(run) == "br" else "".join(piece.text or "" for piece in run.iter("{*}t")),
        struck=attribute(style, "strike") not in ("", "noStrike"),
        raised=attribute(style, "baseline")[:1] not in ("", "0", "-"),
    )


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
                cells.append(cell_text(_paragraphs(cell)))
        grid.append(cells)
    return grid
