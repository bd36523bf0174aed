"""Reads Word and PowerPoint files of 2003 and before: DOC and PPT."""

import re
from collections.abc import Iterator
from typing import Any, Literal

import office_oxide
from olefile import OleMetadata

from connectors.errors import Unreadable
from connectors.readers.base import LOCKED, NOT_UNDERSTOOD, File
from connectors.readers.decoding import code_page
from connectors.readers.office.packages import (
    compound_kind,
    open_compound,
    read_stream,
    rust_errors,
)
from connectors.readers.office.paragraphs import (
    BODY,
    TEXT_BOX,
    Area,
    Layout,
    Paragraph,
    Run,
    comment_area,
    declared_card,
    margin_area,
    note_area,
    slide_area,
)
from shoeleather.text.blocks import Kind
from shoeleather.text.card import Card
from shoeleather.text.document import Document

_Node = dict[str, Any]
# The formats that mark a run as deleted and say by whom: sprmCFRMarkDel and sprmCIbstRMarkDel in Microsoft's [MS-DOC].
_DELETION = re.compile(rb"\x00\x08[\x01\x81].{0,200}?\x63\x48.\x00", re.DOTALL)
_DELETIONS_LEFT_OUT = "Text that was deleted with tracked changes is left out: save the file as DOCX to have it marked."


def read_old_office(file: File) -> Document:
    kind: Literal["doc", "ppt"] = "doc" if compound_kind(file.data) == "doc" else "ppt"
    with open_compound(file.data) as streams:
        # The library would read what is left of a stream that is cut short, and not say so.
        content = read_stream(streams, ["WordDocument" if kind == "doc" else "PowerPoint Document"])
        card = _card(streams.get_metadata())
    try:
        with rust_errors():
            sections = office_oxide.Document.from_bytes(file.data, kind).to_ir()["sections"]
    except office_oxide.OfficeOxideError as error:
        raise Unreadable(LOCKED if "password" in str(error) else NOT_UNDERSTOOD) from error
    reading = _Reading()
    for section in sections:
        if kind == "ppt":
            reading.add_slide(section)
        else:
            reading.add(section["elements"], BODY)
    for section in sections:
        for part, margin in section.items():
            if kind == "doc" and margin and part.endswith(("header", "footer")):
                reading.add(margin["content"], margin_area(part.rpartition("_")[2]))
    if not reading.layout.blocks and not reading.layout.unread:
        raise Unreadable("no text was found in it; if it shows some, save it as PDF")
    extractor = f"{kind} 1 (office-oxide {office_oxide.__version__})"
    shortfalls = [_DELETIONS_LEFT_OUT] if kind == "doc" and _DELETION.search(content) else []
    return reading.layout.document(shortfalls, card=card, extractor=extractor, extension=kind)


class _Reading:
    def __init__(self) -> None:
        self.layout = Layout()
        self._comments = 0

    def add_slide(self, slide: _Node) -> None:
        self.layout.page += 1
        area = slide_area(self.layout.page, is_hidden=bool(slide.get("hidden")))
        for node in slide["elements"]:
            self.add([node], area._replace(kind=Kind.HEADING) if node["type"] == "heading" else area)
        self.add(slide.get("speaker_notes") or [], note_area(f"{area.place}, notes"))

    def add(self, nodes: list[_Node], area: Area) -> None:
        for node in nodes:
            kind = node["type"]
            if kind == "table":
                self.layout.add_cells(_rows(node), area)
            elif kind == "image":
                self.layout.skip("picture")
            elif kind == "text_box":
                self.add(node["content"], area if area.place else TEXT_BOX)
            elif kind in ("footnote", "endnote"):
                self.add(node["content"], self._note_area(node, area))
            else:
                for paragraph in _paragraphs([node]):
                    self.layout.add_paragraph(paragraph, area)

    def _note_area(self, note: _Node, area: Area) -> Area:
        if area.place:
            return note_area(f"{area.place}, comment")
        if note.get("marker") != "comment":
            return note_area(note["type"])
        self._comments += 1
        return comment_area(self._comments, note.get("author") or "")


def _paragraphs(nodes: list[_Node], is_listed: bool = False) -> Iterator[Paragraph]:
    """The library does not tell what number a list's item shows."""
    for node in nodes:
        if node.get("type") in ("paragraph", "heading"):
            yield Paragraph(list(map(_run, node["content"])), "" if is_listed else None, node.get("level", 0))
            continue
        for part in ("content", "items", "rows", "cells"):
            yield from _paragraphs(node.get(part) or [], is_listed or part == "items")
        yield from _paragraphs([node["nested"]] if node.get("nested") else [])


def _run(inline: _Node) -> Run:
    return Run(
        "\n" if inline["type"] == "line_break" else inline.get("text", ""),
        bold=bool(inline.get("bold")),
        struck=bool(inline.get("strikethrough")),
        raised=inline.get("vertical_align") == "superscript",
    )


def _rows(table: _Node) -> list[list[list[Paragraph]]]:
    """A merged cell is given once, so the cells after it are moved to their columns."""
    slots: dict[tuple[int, int], list[Paragraph]] = {}
    rows = []
    for top, row in enumerate(table["rows"]):
        left = 0
        for cell in row["cells"]:
            while (top, left) in slots:
                left += 1
            content = list(_paragraphs(cell["content"]))
            for down in range(cell["row_span"]):
                slots |= {(top + down, left + across): [] if across else content for across in range(cell["col_span"])}
        while (top, left) in slots:
            left += 1
        rows.append([slots[top, column] for column in range(left)])
    return rows


def _card(declared: OleMetadata) -> Card:
    """The library makes up a title where the file declares none, so these are read from the file itself."""
    encoding = code_page((declared.codepage or 0) % 0x10000)
    title, author = (
        text.decode(encoding, "replace") if isinstance(text, bytes) else ""
        for text in (declared.title, declared.author)
    )
    return declared_card(title, author, str(declared.create_time), str(declared.last_saved_time))
