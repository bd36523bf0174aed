"""Reads OpenDocument text, slides and drawings, as LibreOffice saves them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from zipfile import ZipFile

from lxml.etree import Element, _Element

from connectors.readers.archives import office_kind
from connectors.readers.base import Aids, File
from connectors.readers.office.drawings import attribute, could_hold_text, local_name, nearest, parse_xml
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
    cell_text,
    comment_area,
    declared_card,
    margin_area,
    note_area,
    slide_area,
)
from shoeleather.text.blocks import Kind, Role
from shoeleather.text.document import Document

_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_FORMATS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_WHITE_SPACE = str.maketrans("\t\r\n", "   ")
_EMU = {"in": 914_400, "cm": 360_000, "mm": 36_000, "pt": 12_700}
_DEPTHS = 9
_MAX_REPEATS = 64


def read_open_document(file: File) -> Document:
    with open_package(file.data) as archive:
        return _read_parts(archive, office_kind(archive), file.aids)


def _read_parts(archive: ZipFile, kind: str, aids: Aids) -> Document:
    content, styles, meta = (
        parse_xml(archive.read(part)) if part in archive.namelist() else Element("none")
        for part in ("content.xml", "styles.xml", "meta.xml")
    )
    reading = _Reading(_Styles(styles, content), content)
    for text in content.iterfind("{*}body/{*}text"):
        reading.add_blocks(text, BODY)
    reading.add_notes()
    for page in content.iterfind("{*}body/*/{*}page"):
        aids.checkpoint()
        reading.add_slide(page)
    reading.styles = _Styles(styles)  # each part has automatic styles of its own, under the same names
    for margin in styles.iterfind("{*}master-styles/{*}master-page/*"):
        side = local_name(margin).partition("-")[0]
        if side in ("header", "footer") and attribute(margin, "display") != "false":
            reading.add_blocks(margin, margin_area(side))
    declared = (
        meta.findtext(f".//{{*}}{name}") or "" for name in ("title", "initial-creator", "creation-date", "date")
    )
    return reading.layout.document(card=declared_card(*declared), extractor="opendocument 1", extension=kind)


class _Styles:
    def __init__(self, *parts: _Element) -> None:
        self._styles = {attribute(one, "name"): one for part in parts for one in part.iterfind("*/{*}style")}
        self.lists = {
            attribute(one, "name"): _levels(one) for part in parts for one in part.iterfind("*/{*}list-style")
        }
        self.outline = _levels(parts[0].find("*/{*}outline-style"))
        self._settings: dict[str, dict[str, str]] = {}

    def settings(self, element: _Element) -> dict[str, str]:
        """Gives the attributes of the element's style, with those that it inherits."""
        name = wanted = attribute(element, "style-name")
        if wanted not in self._settings:
            settings: dict[str, str] = {}
            seen = set()
            while name in self._styles and name not in seen:
                seen.add(name)
                style = self._styles[name]
                settings = {
                    str(key).rpartition("}")[2]: str(one) for part in (style, *style) for key, one in part.items()
                } | settings
                name = attribute(style, "parent-style-name")
            self._settings[wanted] = settings | ({"is-title": "true"} if "Title" in seen else {})
        return self._settings[wanted]

    def look(self, element: _Element, outer: Run) -> Run:
        settings = self.settings(element)
        if weight := settings.get("font-weight"):
            outer = outer._replace(bold=weight in ("bold", "600", "700", "800", "900"))
        if line := settings.get("text-line-through-style"):
            outer = outer._replace(struck=line != "none")
        if position := settings.get("text-position"):
            outer = outer._replace(raised=not position.startswith(("sub", "-", "0")))
        return outer


class _Reading:
    def __init__(self, styles: _Styles, content: _Element) -> None:
        self.layout = Layout()
        self.styles = styles
        self._deletions = {
            attribute(region, "id"): deletion
            for region in content.iter("{*}changed-region")
            for deletion in region.iterfind("{*}deletion")
        }
        self._open_deletions: set[str] = set()
        self._notes: list[tuple[_Element, Area]] = []
        self._comments = 0
        self._numbers: dict[_Element, str] = {}
        self._counters: defaultdict[str, ListCounter] = defaultdict(ListCounter)
        self._outline = ListCounter()

    def add_slide(self, page: _Element) -> None:
        self.layout.page += 1
        area = slide_area(self.layout.page, is_hidden=self.styles.settings(page).get("visibility") == "hidden")
        for shape in sorted(page, key=lambda shape: attribute(shape, "class") != "title"):
            role = attribute(shape, "class")
            if role == "title":
                title = cell_text(map(self._paragraph, nearest(shape, "p", "h")))
                self.layout.add(title, area.place, Kind.HEADING, level=1)
            elif local_name(shape) in ("notes", "annotation"):
                self._add(shape, note_area(f"{area.place}, {'notes' if local_name(shape) == 'notes' else 'comment'}"))
            else:
                self._add(shape, area._replace(role=Role.MARGIN) if role in ("header", "footer", "date-time") else area)
        self.add_notes()

    def add_notes(self) -> None:
        for note, area in self._notes:
            self.add_blocks(note, area)
        self._notes.clear()

    def add_blocks(self, parent: _Element, area: Area) -> None:
        for child in parent:
            self._add(child, area)

    def _add(self, element: _Element, area: Area) -> None:
        kind = local_name(element)
        if kind in ("p", "h"):
            self.layout.add_paragraph(self._paragraph(element), area)
            self._add_floating(element, area)
        elif kind == "change":  # a deletion between paragraphs
            self.layout.add_paragraph(Paragraph(list(self._deleted(element))), area)
        elif kind == "table":
            self._add_table(element, area)
        elif kind == "table-of-content":
            self.add_blocks(element, area._replace(role=Role.CONTENTS))
        elif (
            kind == "frame"
            and (shown := next(nearest(element, "text-box", "table", "object", "object-ole", "image"), None))
            is not None
        ):
            # The first is what the frame shows. Any others stand in for it in programs that cannot.
            if local_name(shown).startswith("object"):
                self.layout.skip("embedded file")
            elif local_name(shown) == "image" and could_hold_text(_emu(element, "width"), _emu(element, "height")):
                self.layout.skip("picture")
            if attribute(element, "class") != "page-number":
                self._add(shown, area)
        elif kind != "tracked-changes" and not kind.endswith("-source"):
            self._number_list(element)
            self.add_blocks(element, area)

    def _add_floating(self, parent: _Element, area: Area) -> None:
        for child in parent:
            if child.tag.startswith(_DRAWING):
                self._add(child, area if area.place else TEXT_BOX)
            elif local_name(child) not in ("note", "annotation"):
                self._add_floating(child, area)

    def _add_table(self, table: _Element, area: Area) -> None:
        rows = [list(nearest(row, "table-cell", "covered-table-cell")) for row in nearest(table, "table-row")]
        if all(len(row) < 2 for row in rows) or table.find(".//{*}table") is not None:  # it only lays out its content
            self.add_blocks(table, area)
            return
        for one in table.iter("{*}list"):
            self._number_list(one)
        grid: list[list[str]] = []
        spanned: dict[tuple[int, int], str] = {}
        for row in rows:
            cells: list[str] = []
            for cell in row:
                text = cell_text(map(self._paragraph, nearest(cell, "p", "h")))
                for below in range(1, _count(cell, "number-rows-spanned")):
                    spanned[len(grid) + below, len(cells)] = text
                if cells and not grid:  # a header's label serves each column under it
                    spanned |= {(0, len(cells) + at): text for at in range(_count(cell, "number-columns-spanned"))}
                for _ in range(_count(cell, "number-columns-repeated")):
                    cells.append(text or spanned.get((len(grid), len(cells)), ""))
            grid.append(cells)
        self.layout.add_grid(grid, area, marks_header=table.find("{*}table-header-rows") is not None)
        self._add_floating(table, area)

    def _number_list(self, outer: _Element) -> None:
        """Numbers the paragraphs of a list that stands in no other, and of the lists inside it."""
        if local_name(outer) != "list" or next(outer.iterancestors("{*}list"), None) is not None:
            return
        first = next(nearest(outer, "p", "h"), outer)
        style = attribute(outer, "style-name") or self.styles.settings(first).get("list-style-name", "")
        counter = ListCounter()
        if attribute(outer, "continue-list") or attribute(outer, "continue-numbering") == "true":
            counter = self._counters[attribute(outer, "continue-list") or style]
        self._counters[style] = self._counters[attribute(outer, "id")] = counter
        for item in outer.iter("{*}list-item"):
            if (paragraph := next(nearest(item, "p", "h", "list"), None)) is not None and local_name(
                paragraph
            ) != "list":
                depth = min(len(list(item.iterancestors("{*}list"))), _DEPTHS) - 1
                self._numbers[paragraph] = counter.next(self.styles.lists.get(style, {}), depth, _start(item))

    def _paragraph(self, element: _Element) -> Paragraph:
        paragraph = Paragraph(list(self._runs(element, Run(""))), self._numbers.get(element))
        if local_name(element) != "h":
            return replace(paragraph, level=int("is-title" in self.styles.settings(element)))
        level = min(int(attribute(element, "outline-level") or 1), _DEPTHS)
        is_unnumbered = (
            self.styles.settings(element).get("list-style-name") == "" or attribute(element, "is-list-header") == "true"
        )
        if paragraph.number or is_unnumbered:
            return replace(paragraph, level=level)
        restart = _start(element) if attribute(element, "restart-numbering") == "true" else None
        return replace(
            paragraph, level=level, number=self._outline.next(self.styles.outline, level - 1, restart) or None
        )

    def _runs(self, element: _Element, outer: Run) -> Iterator[Run]:
        look = self.styles.look(element, outer)

        def run(text: str) -> Run:
            return look._replace(text=text, struck=look.struck or bool(self._open_deletions))

        yield run((element.text or "").translate(_WHITE_SPACE))
        for child in element:
            kind = local_name(child)
            if kind in _CHARACTERS:
                yield run(_CHARACTERS[kind])
            elif kind == "note":
                mark = child.findtext("{*}note-citation") or ""
                self._notes.append((child, note_area(f"{attribute(child, 'note-class')} {mark}".strip())))
                yield run(mark)._replace(raised=True)
            elif kind == "annotation":
                self._comments += 1
                self._notes.append((child, comment_area(self._comments, child.findtext("{*}creator") or "")))
            elif kind == "change":
                yield from self._deleted(child)
            elif kind in ("change-start", "change-end"):
                self._open_deletions ^= {attribute(child, "change-id")} & self._deletions.keys()
            elif not child.tag.startswith(_DRAWING) and kind not in ("ruby-text", "number"):
                yield from self._runs(child, look)
            yield run((child.tail or "").translate(_WHITE_SPACE))

    def _deleted(self, change: _Element) -> Iterator[Run]:
        """The text that a tracked change took from here is kept apart, at the top of the file."""
        deletion = self._deletions.pop(attribute(change, "change-id"), Element("none"))
        parts = (part for part in nearest(deletion, "p", "h", "change-info") if local_name(part) != "change-info")
        yield Run(" ".join("".join(run.text for run in self._runs(part, Run(""))) for part in parts), struck=True)


def _levels(style: _Element | None) -> dict[int, Level]:
    levels = {}
    for one in [] if style is None else style:
        depth = int(attribute(one, "level") or 1)
        if local_name(one) in ("list-level-style-number", "outline-level-style") and depth <= _DEPTHS:
            first = max(depth - int(attribute(one, "display-levels") or 1), 0) + 1
            numbers = ".".join(f"%{at}" for at in range(first, depth + 1))
            pattern = attribute(one, "num-prefix") + numbers + attribute(one, "num-suffix")
            shape = _FORMATS.get(attribute(one, "num-format"), "decimal")
            levels[depth - 1] = Level(
                shape, "" if shape == "none" else pattern, int(attribute(one, "start-value") or 1)
            )
    return levels


def _start(item: _Element) -> int | None:
    return int(start) if (start := attribute(item, "start-value")) else None


def _count(cell: _Element, name: str) -> int:
    return min(int(attribute(cell, name) or 1), _MAX_REPEATS)


def _emu(frame: _Element, side: str) -> int:
    length = attribute(frame, side)
    return round(float(length[:-2]) * _EMU[length[-2:]]) if length[-2:] in _EMU else 0
