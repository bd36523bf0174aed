"""Word documents, as they read with every tracked change accepted."""

import io
from collections import Counter
from collections.abc import Iterator

import docx
from docx.opc.part import Part
from docx.package import Package
from lxml.etree import _Element, strip_elements

from connectors.errors import Unreadable
from connectors.readers.composing import Composer, counted
from connectors.readers.document import one_line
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

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnotes": "footnote", "endnotes": "endnote", "comments": "comment"}
_OFF = ("0", "false", "off")


def read_word(data: bytes, name: str) -> Document:
    package = Package.open(io.BytesIO(data))  # docx.Document refuses templates and files with macros
    reading = _Reading(package.main_document_part)
    text = "\n\n".join(block.text for block in reading.composer.blocks[:2])
    if not text and reading.unread:
        raise Unreadable("it holds only pictures or embedded files; save it as PDF, whose scans are read")
    shortfalls = [unread_sentence(reading.unread)] if reading.unread else []
    if reading.deletions:
        shortfalls.append(
            f"Left out as not current: {counted(reading.deletions, 'passage')} deleted or struck through. "
            "Open the file to see what was removed."
        )
    has_properties = any(link.reltype.endswith("/core-properties") for link in package.rels.values())
    properties = package.core_properties if has_properties else None  # or python-docx makes some up
    return compose(
        reading.composer.blocks,
        card=Card(
            title=choose_title([properties.title] if properties else [], text, name),
            author=one_line(properties.author) if properties else "",
        ),
        extractor=f"docx 1 (python-docx {docx.__version__})",
        extension="docx",
        shortfalls=shortfalls,
    )


class _Reading:
    def __init__(self, main: Part) -> None:
        self.composer = Composer()
        self.unread: Counter[str] = Counter()
        self.deletions = 0
        self._tables = 0
        self._note_numbers: dict[str, dict[str, int]] = {"footnote": {}, "endnote": {}}
        self._add_blocks(self._open(main), "")
        margins = set()
        for link in main.rels.values():
            kind = link.reltype.rpartition("/")[2]
            if kind in _NOTES:
                self._add_notes(self._open(link.target_part), _NOTES[kind])
            elif kind in ("header", "footer"):
                margin = self._open(link.target_part)
                if (words := tuple(run.text for run in margin.iter("{*}t"))) not in margins:
                    margins.add(words)
                    self._add_blocks(margin, f"page {kind}")

    def _open(self, part: Part) -> _Element:
        self._part = part
        root = parse_xml(part.blob)
        for row in root.findall(".//{*}tr/{*}trPr/{*}del/../.."):
            row.tag = "del"
        for run in root.iter("{*}r"):
            if _is_on(run.find("{*}rPr/{*}strike")) or _is_on(run.find("{*}rPr/{*}dstrike")):
                run.tag = "del"
        self.deletions += sum(len(deletion) > 0 for deletion in root.iter("{*}del"))
        # A fallback repeats its text box for old versions of Word.
        strip_elements(root, "{*}del", "{*}moveFrom", "{*}Fallback", "{*}pPr")
        return root

    def _add_notes(self, notes: _Element, kind: str) -> None:
        for count, note in enumerate(notes, 1):
            if kind == "comment":
                author = one_line(attribute(note, "author"))
                self._add_blocks(note, f"comment {count} by {author}" if author else f"comment {count}")
            elif number := self._note_numbers[kind].get(attribute(note, "id")):
                self._add_blocks(note, f"{kind} {number}")

    def _add_blocks(self, parent: _Element, place: str) -> None:
        for block in _nearest(parent, "p", "tbl", "altChunk"):
            if local_name(block) == "tbl":
                self._add_table(block, place)
            elif local_name(block) == "p":
                self.composer.add(self._text(block), place)
                self._add_floating(block, place)
            else:
                self.unread["embedded file"] += 1

    def _add_table(self, table: _Element, place: str) -> None:
        rows = list(_nearest(table, "tr"))
        if all(len(list(_nearest(row, "tc"))) < 2 for row in rows) or table.find(".//{*}tbl") is not None:
            self._add_frame(rows, place)
            return
        grid: list[list[str]] = []
        for row in rows:
            grid.append(self._cells(row, grid[-1] if grid else []))
        self._tables += not place
        filled = rows_of(grid)
        is_marked = bool(filled) and len(filled[0].cells) > 1 and _is_on(rows[0].find("{*}trPr/{*}tblHeader"))
        prefix = f"{place or f'table {self._tables}'}, row "
        add_table(self.composer, filled, prefix, header=0 if is_marked else None)
        self._add_floating(table, place)

    def _add_frame(self, rows: list[_Element], place: str) -> None:
        """A table that only lays out prose or other tables."""
        for row in rows:
            cells = list(_nearest(row, "tc"))
            if len(cells) > 1 and row.find(".//{*}tbl") is None:
                self.composer.add_record(list(dict.fromkeys(filter(None, self._cells(row, [])))), place)
                self._add_floating(row, place)
            else:
                self._add_blocks(row, place)

    def _cells(self, row: _Element, above: list[str]) -> list[str]:
        cells = [""] * _columns(row.find("{*}trPr/{*}gridBefore"), 0)
        for cell in _nearest(row, "tc"):
            text = one_line(" ".join(self._text(paragraph) for paragraph in _nearest(cell, "p")))
            merge = cell.find("{*}tcPr/{*}vMerge")
            if merge is not None and attribute(merge, "val") != "restart" and len(cells) < len(above):
                text = text or above[len(cells)]
            span = _columns(cell.find("{*}tcPr/{*}gridSpan"), 1)
            is_over_columns = bool(cells) and not above  # a header's label serves each column under it
            cells += [text, *[text if is_over_columns else ""] * (span - 1)]
        return cells

    def _text(self, element: _Element) -> str:
        kind = local_name(element)
        if kind == "t":
            return element.text or ""
        if kind in ("footnoteReference", "endnoteReference"):
            numbers = self._note_numbers[kind.removesuffix("Reference")]
            return raise_digits(str(numbers.setdefault(attribute(element, "id"), len(numbers) + 1)))
        if kind in ("drawing", "pict", "object", "rPr"):
            return ""
        text = _CHARACTERS.get(kind) or "".join(map(self._text, element))
        is_raised = kind == "r" and attribute(element.find("{*}rPr/{*}vertAlign"), "val") == "superscript"
        return raise_digits(text) if is_raised or kind == "sup" else text

    def _add_floating(self, parent: _Element, place: str) -> None:
        for drawing in _nearest(parent, "drawing", "pict", "object"):
            for box in _nearest(drawing, "txbxContent"):
                self._add_blocks(box, place or "text box")
            for chart in drawing.iter("{*}chart"):
                for cells in chart_records(self._part.related_parts[attribute(chart, "id")].blob):
                    self.composer.add_record(cells, "chart", cells[0])
            for diagram in drawing.iter("{*}relIds"):
                for line in diagram_lines(self._part.related_parts[attribute(diagram, "dm")].blob):
                    self.composer.add(line, "diagram")
            extent = drawing.find("*/{*}extent")
            size = (int(attribute(extent, side) or 0) for side in ("cx", "cy"))
            if local_name(drawing) == "object":
                self.unread["embedded file"] += 1
            elif next(drawing.iter("{*}blip", "{*}imagedata"), None) is not None and could_hold_text(*size):
                self.unread["picture"] += 1


def _nearest(parent: _Element, *names: str) -> Iterator[_Element]:
    """The outermost descendants with these names, through content controls and other wrappers."""
    for child in parent:
        if local_name(child) in names:
            yield child
        else:
            yield from _nearest(child, *names)


def _is_on(switch: _Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF


def _columns(span: _Element | None, default: int) -> int:
    return min(int(attribute(span, "val") or default), 64)  # Word's own limit
