"""Word documents, with their automatic numbers, and with tracked deletions marked as struck out."""

import io
from collections.abc import Iterator

import docx
from docx.opc.part import Part
from docx.package import Package
from lxml.etree import Element, _Element, strip_elements

from connectors.readers.drawings import (
    attribute,
    chart_records,
    could_hold_text,
    diagram_lines,
    local_name,
    nearest,
    parse_xml,
)
from connectors.readers.paragraphs import (
    BODY,
    TEXT_BOX,
    Area,
    Layout,
    Paragraph,
    Run,
    cell_text,
    comment_area,
    declared_card,
    margin_area,
    note_area,
)
from connectors.readers.word_styles import Styles, find, is_on, value
from shoeleather.text.blocks import Kind, Role
from shoeleather.text.card import Card
from shoeleather.text.document import Document

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnotes": "footnote", "endnotes": "endnote", "comments": "comment"}
_FLOATING = ("drawing", "pict", "object")


def read_word(data: bytes) -> Document:
    package = Package.open(io.BytesIO(data))  # docx.Document refuses templates and files with macros
    card = Card()
    if any(link.reltype.endswith("/core-properties") for link in package.rels.values()):  # or python-docx makes some up
        declared = package.core_properties
        card = declared_card(declared.title, declared.author, str(declared.created), str(declared.modified))
    layout = _Reading(package.main_document_part).layout
    return layout.document(card=card, extractor=f"docx 2 (python-docx {docx.__version__})", extension="docx")


class _Reading:
    def __init__(self, main: Part) -> None:
        self.layout = Layout()
        self._note_numbers: dict[str, dict[str, int]] = {"footnote": {}, "endnote": {}}
        parts = [
            (link.reltype.rpartition("/")[2], link.target_part) for link in main.rels.values() if not link.is_external
        ]
        shared = {kind: parse_xml(part.blob) for kind, part in parts if kind in ("styles", "numbering")}
        self._styles = Styles(shared.get("styles", Element("none")), shared.get("numbering", Element("none")))
        self._deleted_notes: set[tuple[str, str]] = set()
        self._add_blocks(self._open(main), BODY)
        for kind, part in parts:
            if kind in _NOTES:
                self._add_notes(self._open(part), _NOTES[kind])
        for kind, part in parts:
            if kind in ("header", "footer"):
                self._add_blocks(self._open(part), margin_area(kind))

    def _open(self, part: Part) -> _Element:
        self._part = part
        root = parse_xml(part.blob)
        for mark in root.findall(".//{*}rPr/{*}moveFrom"):  # of a paragraph that takes its number elsewhere
            mark.tag = "del"
        # Moved text stands at its new place too, and a fallback repeats its text box for old versions of Word.
        strip_elements(root, "{*}moveFrom", "{*}Fallback")
        deletions = [*root.iter("{*}del"), *root.iterfind(".//{*}tr/{*}trPr/{*}del/../..")]
        self._deleted = {run for deletion in deletions for run in deletion.iter("{*}r")}
        return root

    def _add_notes(self, notes: _Element, kind: str) -> None:
        for count, note in enumerate(notes, 1):
            if kind == "comment":
                self._add_blocks(note, comment_area(count, attribute(note, "author")))
            elif number := self._note_numbers[kind].get(attribute(note, "id")):
                if (kind, attribute(note, "id")) in self._deleted_notes:
                    self._deleted.update(note.iter("{*}r"))
                self._add_blocks(note, note_area(f"{kind} {number}"))

    def _add_blocks(self, parent: _Element, area: Area) -> None:
        for block in nearest(parent, "p", "tbl", "altChunk"):
            if local_name(block) == "tbl":
                self._add_table(block, area)
            elif local_name(block) == "p":
                is_contents = self._styles.name(block).startswith("toc ")
                self.layout.add_paragraph(
                    self._paragraph(block), area._replace(role=Role.CONTENTS) if is_contents else area
                )
                self._add_floating(block, area)
            else:
                self.layout.skip("embedded file")

    def _add_table(self, table: _Element, area: Area) -> None:
        rows = list(nearest(table, "tr"))
        if all(len(list(nearest(row, "tc"))) < 2 for row in rows) or table.find(".//{*}tbl") is not None:
            self._add_frame(rows, area)
            return
        grid: list[list[str]] = []
        for row in rows:
            grid.append(self._cells(row, grid[-1] if grid else []))
        self.layout.add_grid(grid, area, marks_header=is_on(find(rows[0], "trPr/tblHeader")))
        self._add_floating(table, area)

    def _add_frame(self, rows: list[_Element], area: Area) -> None:
        """Adds a table that only lays out prose or other tables."""
        for row in rows:
            if len(list(nearest(row, "tc"))) > 1 and row.find(".//{*}tbl") is None and area.role != Role.MARGIN:
                self.layout.add_record(list(dict.fromkeys(filter(None, self._cells(row, [])))), area.place)
                self._add_floating(row, area)
            else:
                self._add_blocks(row, area)

    def _cells(self, row: _Element, above: list[str]) -> list[str]:
        cells = [""] * _columns(value(row, "trPr/gridBefore"), 0)
        for cell in nearest(row, "tc"):
            text = cell_text(map(self._paragraph, nearest(cell, "p")))
            merge = find(cell, "tcPr/vMerge")
            if merge is not None and attribute(merge, "val") != "restart" and len(cells) < len(above):
                text = text or above[len(cells)]
            span = _columns(value(cell, "tcPr/gridSpan"), 1)
            is_over_columns = bool(cells) and not above  # a header's label serves each column under it
            cells += [text, *[text if is_over_columns else ""] * (span - 1)]
        return cells

    def _paragraph(self, paragraph: _Element) -> Paragraph:
        style = value(paragraph, "pPr/pStyle")
        runs = [run for element in nearest(paragraph, "r") for run in self._runs(element, style)]
        # A paragraph whose mark is deleted takes no number, nor does the empty one that only ends a section.
        is_gone = find(paragraph, "pPr/rPr/del") is not None or (not runs and find(paragraph, "pPr/sectPr") is not None)
        number = None if is_gone else self._styles.next_number(paragraph)
        return Paragraph(runs, number, self._styles.heading_level(paragraph))

    def _runs(self, run: _Element, paragraph_style: str) -> Iterator[Run]:
        own = {local_name(setting): setting for setting in run.iterfind("{*}rPr/*")}
        styles = (attribute(own.get("rStyle"), "val"), paragraph_style)

        def setting(name: str) -> _Element | None:
            found = (own.get(name), *(self._styles.setting(style, f"rPr/{name}") for style in styles if style))
            return next((one for one in found if one is not None), None)

        is_exponent = local_name(parent) == "sup" if (parent := run.getparent()) is not None else False
        look = Run(
            "",
            bold=is_on(setting("b")),
            struck=run in self._deleted or is_on(setting("strike")) or is_on(setting("dstrike")),
            raised=is_exponent or attribute(setting("vertAlign"), "val") == "superscript",
        )
        for child in run:
            kind = local_name(child)
            if kind in ("t", "delText"):
                yield look._replace(text=child.text or "")
            elif kind in _CHARACTERS:
                yield look._replace(text=_CHARACTERS[kind])
            elif kind in ("footnoteReference", "endnoteReference"):
                numbers = self._note_numbers[kind.removesuffix("Reference")]
                if look.struck:
                    self._deleted_notes.add((kind.removesuffix("Reference"), attribute(child, "id")))
                yield look._replace(text=str(numbers.setdefault(attribute(child, "id"), len(numbers) + 1)), raised=True)
            elif kind == "ruby":
                for base in child.iterfind("{*}rubyBase/{*}r"):
                    yield from self._runs(base, paragraph_style)

    def _add_floating(self, parent: _Element, area: Area) -> None:
        for drawing in nearest(parent, *_FLOATING):
            for box in nearest(drawing, "txbxContent"):
                self._add_blocks(box, area if area.place else TEXT_BOX)
            for chart in drawing.iter("{*}chart"):
                for cells in chart_records(self._part.related_parts[attribute(chart, "id")].blob):
                    self.layout.add_record(cells, "chart", cells[0])
            for diagram in drawing.iter("{*}relIds"):
                for line in diagram_lines(self._part.related_parts[attribute(diagram, "dm")].blob):
                    self.layout.add(line, "diagram", Kind.ITEM)
            extent = drawing.find("*/{*}extent")
            size = (int(attribute(extent, side) or 0) for side in ("cx", "cy"))
            if local_name(drawing) == "object":
                self.layout.skip("embedded file")
            elif next(drawing.iter("{*}blip", "{*}imagedata"), None) is not None and could_hold_text(*size):
                self.layout.skip("picture")


def _columns(span: str, default: int) -> int:
    return min(int(span or default), 64)  # Word's own limit
