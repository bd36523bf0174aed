"""Reads Word documents, with their automatic numbers, and with tracked deletions marked as struck out."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator

import docx
from docx.opc.part import Part
from docx.package import Package
from lxml.etree import Element, _Element, strip_elements

from connectors.readers.base import File
from connectors.readers.office.drawings import (
    attribute,
    chart_records,
    diagram_lines,
    is_large,
    local_name,
    nearest,
    parse_xml,
)
from connectors.readers.office.packages import open_package
from connectors.readers.office.paragraphs import (
    BODY,
    TEXT_BOX,
    Area,
    Layout,
    Level,
    ListCounter,
    Paragraph,
    Run,
    card_of_package,
    cell_text,
    comment_area,
    margin_area,
    note_area,
)
from shoeleather.text.blocks import Kind, Role
from shoeleather.text.document import Document

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnotes": "footnote", "endnotes": "endnote", "comments": "comment"}
_FLOATING = ("drawing", "pict", "object")

_HEADING_STYLE = re.compile(r"heading (\d)")
_DEPTHS = 9


def read_word(file: File) -> Document:
    with open_package(file.data):
        package = Package.open(io.BytesIO(file.data))  # docx.Document refuses templates and files with macros
        card = card_of_package((link.reltype for link in package.rels.values()), package)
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
        self._styles = _Styles(shared.get("styles", Element("none")), shared.get("numbering", Element("none")))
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
        self.layout.add_grid(grid, area, marks_header=_is_on(_find(rows[0], "trPr/tblHeader")))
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
        cells = [""] * _columns(_value(row, "trPr/gridBefore"), 0)
        for cell in nearest(row, "tc"):
            text = cell_text(map(self._paragraph, nearest(cell, "p")))
            merge = _find(cell, "tcPr/vMerge")
            if merge is not None and attribute(merge, "val") != "restart" and len(cells) < len(above):
                text = text or above[len(cells)]
            span = _columns(_value(cell, "tcPr/gridSpan"), 1)
            is_over_columns = bool(cells) and not above  # a header's label serves each column under it
            cells += [text, *[text if is_over_columns else ""] * (span - 1)]
        return cells

    def _paragraph(self, paragraph: _Element) -> Paragraph:
        style = _value(paragraph, "pPr/pStyle")
        runs = [run for element in nearest(paragraph, "r") for run in self._runs(element, style)]
        # A paragraph whose mark is deleted takes no number, nor does the empty one that only ends a section.
        is_gone = _find(paragraph, "pPr/rPr/del") is not None or (
            not runs and _find(paragraph, "pPr/sectPr") is not None
        )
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
            bold=_is_on(setting("b")),
            struck=run in self._deleted or _is_on(setting("strike")) or _is_on(setting("dstrike")),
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
            has_image = next(drawing.iter("{*}blip", "{*}imagedata"), None) is not None
            if local_name(drawing) == "object":
                self.layout.skip("embedded file")
            elif has_image and is_large(drawing.find("*/{*}extent")):
                self.layout.skip("picture")


def _columns(span: str, default: int) -> int:
    return min(int(span or default), 64)  # Word's own limit


def _value(parent: _Element | None, path: str) -> str:
    """The `val` of the element at a path such as "pPr/pStyle", or "" if there is none."""
    return attribute(_find(parent, path), "val")


def _find(parent: _Element | None, path: str) -> _Element | None:
    return None if parent is None else parent.find("{*}" + path.replace("/", "/{*}"))


def _is_on(switch: _Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


class _Styles:
    def __init__(self, styles: _Element, numbering: _Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
        self._lists = {attribute(one, "numId"): one for one in numbering.iterfind("{*}num")}
        self._schemes = {attribute(one, "abstractNumId"): one for one in numbering.iterfind("{*}abstractNum")}
        self._settings: dict[tuple[str, str], _Element | None] = {}
        self._levels: dict[str, dict[int, Level]] = {}
        # Lists of one scheme go on from each other's numbers, unless one says where it starts.
        self._counters: defaultdict[str, ListCounter] = defaultdict(ListCounter)
        self._begun: set[tuple[str, int]] = set()

    def setting(self, style: str, path: str) -> _Element | None:
        """Finds it in the style, or in the nearest that the style is based on."""
        if (style, path) not in self._settings:
            found = (_find(self._styles[name], path) for name in self._lineage(style))
            self._settings[style, path] = next((one for one in found if one is not None), None)
        return self._settings[style, path]

    def name(self, paragraph: _Element) -> str:
        """The English name of its style. Identifiers differ with Word's language."""
        return _value(self._styles.get(_value(paragraph, "pPr/pStyle")), "name").lower()

    def heading_level(self, paragraph: _Element) -> int:
        if outline := self._of_paragraph(paragraph, "pPr/outlineLvl"):
            return int(outline) + 1 if int(outline) < _DEPTHS else 0
        name = self.name(paragraph)
        return int(heading[1]) if (heading := _HEADING_STYLE.fullmatch(name)) else int(name == "title")

    def next_number(self, paragraph: _Element) -> str | None:
        """Counts the paragraph, so it is called once for each, in order."""
        list_id = self._of_paragraph(paragraph, "pPr/numPr/numId")
        if list_id not in self._lists:
            return None
        scheme_id = self._scheme_id(list_id)
        definitions = self._definitions(list_id, scheme_id)
        styles = list(self._lineage(_value(paragraph, "pPr/pStyle")))
        linked = (str(at) for style in styles for at, one in definitions.items() if _value(one, "pStyle") == style)
        stated = (
            _value(paragraph, "pPr/numPr/ilvl") or next(linked, "") or self._of_paragraph(paragraph, "pPr/numPr/ilvl")
        )
        depth = min(int(stated or 0), _DEPTHS - 1)
        starts = {
            int(attribute(override, "ilvl")): int(start)
            for override in self._lists[list_id].iterfind("{*}lvlOverride")
            if (start := _value(override, "startOverride"))
        }
        if list_id not in self._levels:
            self._levels[list_id] = {at: _level(one, starts.get(at)) for at, one in definitions.items()}
        restart = None if (list_id, depth) in self._begun else starts.get(depth)
        self._begun.add((list_id, depth))
        return self._counters[scheme_id].next(self._levels[list_id], depth, restart)

    def _of_paragraph(self, paragraph: _Element, path: str) -> str:
        return _value(paragraph, path) or attribute(self.setting(_value(paragraph, "pPr/pStyle"), path), "val")

    def _lineage(self, style: str) -> Iterator[str]:
        seen = set()
        while style in self._styles and style not in seen:
            seen.add(style)
            yield style
            style = _value(self._styles[style], "basedOn")

    def _scheme_id(self, list_id: str) -> str:
        """A scheme may only point to a list style, whose own list has the real one."""
        scheme_id = _value(self._lists[list_id], "abstractNumId")
        style = _value(self._schemes.get(scheme_id), "numStyleLink")
        linked = self._lists.get(_value(self._styles.get(style), "pPr/numPr/numId"))
        return _value(linked, "abstractNumId") or scheme_id

    def _definitions(self, list_id: str, scheme_id: str) -> dict[int, _Element]:
        shared = self._schemes[scheme_id].findall("{*}lvl") if scheme_id in self._schemes else []
        own = self._lists[list_id].findall("{*}lvlOverride/{*}lvl")
        return {int(attribute(one, "ilvl") or 0): one for one in shared + own}


def _level(definition: _Element, start: int | None) -> Level:
    formats = [attribute(one, "val") for one in definition.iter("{*}numFmt")]  # the last is for old versions of Word
    return Level(
        format=formats[-1] if formats else "decimal",
        pattern=_value(definition, "lvlText"),
        start=int(_value(definition, "start") or 0) if start is None else start,
        is_legal=_is_on(_find(definition, "isLgl")),
        restarts_under=int(_value(definition, "lvlRestart") or _DEPTHS),
    )
