"""Reads Rich Text Format, for which the libraries give deleted text as if it still stood."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from connectors.errors import Unreadable
from connectors.readers.base import File
from connectors.readers.decoding import code_page
from connectors.readers.office.paragraphs import (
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
from shoeleather.text.blocks import Role
from shoeleather.text.document import Document

MAX_GROUP_DEPTH = 1000

_TOKEN = re.compile(
    rb"(?P<optional>\\\*\s*)?\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_CHARACTERS = {
    **{"line": "\n", "tab": "\t", "emdash": "—", "endash": "–", "bullet": "•", "emspace": " ", "enspace": " "},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "nestcell": " ", "nestrow": " "},
    **{"~": "\N{NO-BREAK SPACE}", "_": "-"},
}
_SWITCHES = {
    "b": "bold",
    "strike": "struck",
    "striked": "struck",
    "deleted": "deleted",
    "mvf": "deleted",
    "super": "raised",
    "up": "raised",
}
# Groups that hold no text for the reader, or a copy of it for older programs. So does any unknown one marked \*.
_UNSHOWN = {"colortbl", "stylesheet", "fldinst", "sp", "shprslt", "nonshppict", "nonesttables", "xe", "tc", "pn"}
_SHOWN = {"shpinst", "shppict", "ud", "do"}
_DECLARED = {"title", "author", "atnauthor"}
_MARGIN = re.compile(r"(header|footer)[lrf]?")
_CODE_PAGE_OF_CHARSET = {
    **{77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258},
    **{177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850},
}
_CODE_PAGE_OF_FILE = {"mac": 10000, "pc": 437, "pca": 850}
_NO_FONT = -1  # such text is in the code page of the file
_SMALLEST_PICTURE = 2 * 1440**2  # two square inches, in twips

_Rows = list[list[list[Paragraph]]]


def read_rtf(file: File) -> Document:
    parser = _Parser()
    is_whole = parser.parse(file.data)
    layout = parser.layout
    for flow in sorted(parser.flows, key=lambda flow: flow.area.role == Role.MARGIN):
        flow.end_paragraph()
        for part in flow.parts:
            if isinstance(part, Paragraph):
                layout.add_paragraph(part, flow.area)
            else:
                layout.add_cells(part, flow.area)
    if not is_whole and not layout.blocks:
        raise Unreadable("it is cut short; get a fresh copy")
    return layout.document(
        [] if is_whole else ["The file is cut short, so its end is missing: get a fresh copy."],
        card=declared_card(
            parser.declared("title"), parser.declared("author"), parser.day("creatim"), parser.day("revtim")
        ),
        extractor="rtf 2",
        extension="rtf",
    )


@dataclass
class _Flow:
    """One stream of text: the body, a note, a header, or only a list item's number."""

    area: Area = BODY
    parts: list[Paragraph | _Rows] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    number: "_Flow | None" = None
    cell: list[Paragraph] = field(default_factory=list)
    row: list[list[Paragraph]] = field(default_factory=list)

    def end_paragraph(self, level: int = 0, in_table: bool = False) -> None:
        number = None
        if self.number:
            number = cell_text([Paragraph(self.number.runs)])
            is_bullet = len(number) == 1 and not number.isdigit() and not number.isupper()
            number = "" if is_bullet else number
        paragraph = Paragraph(self.runs, number, level)
        self.runs, self.number = [], None
        if in_table:
            self.cell.append(paragraph)
        else:
            self.end_row()
            self.parts.append(paragraph)

    def end_cell(self, level: int) -> None:
        self.end_paragraph(level, in_table=True)
        self.row.append(self.cell)
        self.cell = []

    def end_row(self) -> None:
        if row := [*self.row, self.cell] if self.cell else self.row:
            if self.parts and isinstance(self.parts[-1], list):
                self.parts[-1].append(row)
            else:
                self.parts.append([row])
        self.row, self.cell = [], []


@dataclass
class _Group:
    """What holds between a pair of braces."""

    flow: _Flow | None
    """Where text goes, if anywhere."""
    destination: str = ""
    switches: frozenset[str] = frozenset()
    font: int | None = None
    fallback_length: int = 1
    level: int = 0
    in_table: bool = False


class _Parser:
    def __init__(self) -> None:
        self.layout = Layout()
        self.flows = [_Flow()]
        self._group = _Group(self.flows[0])
        self._outer: list[_Group] = []
        self._declared: dict[str, _Flow] = {}
        self._numbers: dict[tuple[str, str], int] = {}
        self._notes: Counter[str] = Counter()
        self._code_page = 1252
        self._fonts: dict[int | None, int] = {}
        self._default_font: int | None = None
        self._bytes = bytearray()
        self._units: list[int] = []
        self._fallback_left = 0

    def declared(self, name: str) -> str:
        return Paragraph(self._declared.get(name, _Flow()).runs).text

    def day(self, name: str) -> str:
        return "{:04}-{:02}-{:02}".format(*(self._numbers.get((name, unit), 0) for unit in ("yr", "mo", "dy")))

    def parse(self, data: bytes) -> bool:
        """Returns whether the file has its closing brace."""
        at, opens_group = data.index(b"{"), False
        # A text editor saves what is typed as UTF-8, whatever code page the file declares.
        is_utf8 = data.decode(errors="ignore").encode() == data
        while token := _TOKEN.search(data, at):
            at = token.end()
            symbol = (token["symbol"] or b"").decode("latin-1")
            if is_utf8 and token["text"] and not token["text"].isascii():
                self._add_typed(token["text"].decode())
            elif token["text"] or token["byte"] or symbol in ("\\", "{", "}"):
                self._add_bytes(token["text"] or token["symbol"] or bytes.fromhex(token["byte"].decode()))
            elif token["word"] == b"u":
                self._flush_bytes()
                self._units.append(int(token["number"] or 0) % 0x10000)
                self._fallback_left = self._group.fallback_length
            elif token["word"] == b"bin":
                at += max(int(token["number"] or 0), 0)
            elif token["word"] == b"uc":
                self._group.fallback_length = max(int(token["number"] or 0), 0)
            else:
                self._flush_bytes()
                self._flush_units()
                self._fallback_left = 0
                if token["brace"]:
                    self._open_or_close(token["brace"])
                elif self._group.destination != "unshown":
                    word = (token["word"] or b"").decode() or ("par" if symbol in "\r\n" else symbol)
                    self._obey(word, int(token["number"] or 1), opens_group and bool(token["optional"]))
            opens_group = token["brace"] == b"{"
            if not self._outer:
                break
        self._flush_bytes()
        self._flush_units()
        return not self._outer

    def _open_or_close(self, brace: bytes) -> None:
        if brace == b"{":
            if len(self._outer) >= MAX_GROUP_DEPTH:
                raise Unreadable(f"its groups are nested more than {MAX_GROUP_DEPTH:,} deep; save it as DOCX or PDF")
            self._outer.append(self._group)
            self._group = replace(self._group)
        else:
            closed, self._group = self._group, self._outer.pop()
            if closed.destination == "pict" != self._group.destination:
                width, height = (self._numbers.pop(("pict", side), 0) for side in ("picwgoal", "pichgoal"))
                if not 0 < width * height < _SMALLEST_PICTURE:
                    self.layout.skip("picture")

    def _obey(self, word: str, number: int, is_optional: bool) -> None:
        group = self._group
        if self._enter(word):
            return
        if word in _UNSHOWN or (is_optional and word not in _SHOWN):
            group.flow, group.destination = None, "unshown"
        elif group.destination in ("creatim", "revtim", "pict"):
            self._numbers[group.destination, word] = number
        elif word in _CHARACTERS:
            self._add_text(_CHARACTERS[word])
        elif word == "chftn" and group.flow and not group.flow.area.kind:  # the mark comes before its note
            self._add_text(str(self._notes["footnote"] + 1), is_mark=True)
        elif word in _SWITCHES:
            group.switches = group.switches | {_SWITCHES[word]} if number else group.switches - {_SWITCHES[word]}
        elif word in ("nosupersub", "sub"):
            group.switches -= {"raised"}
        elif word == "plain":
            group.switches, group.font = frozenset(), None
        elif not self._set_encoding(word, number):
            self._shape_paragraph(word, number)

    def _enter(self, word: str) -> bool:
        """Sends the group's text elsewhere, if the word says so."""
        group = self._group
        if word in ("fonttbl", "info", "pict", "creatim", "revtim"):
            group.flow, group.destination = None, word
        elif word in _DECLARED:
            group.flow = self._declared[word] = _Flow()
            group.switches, group.font = frozenset(), _NO_FONT
        elif not group.flow:
            return False
        elif word in ("listtext", "pntext"):
            group.flow.number = number = _Flow()
            group.flow = number
        elif word == "upr":  # its first group is the second one again, without Unicode
            group.destination = word
        elif word == "ud":
            group.destination = ""
        elif word == "object":
            self.layout.skip("embedded file")
        elif area := self._area(word):
            group.flow, group.level, group.in_table = _Flow(area), 0, False
            group.switches &= {"deleted"}
            self.flows.append(group.flow)
        else:
            return False
        return True

    def _area(self, word: str) -> Area | None:
        if word == "footnote":
            self._notes[word] += 1
            return note_area(f"footnote {self._notes[word]}")
        if word == "annotation":
            self._notes[word] += 1
            return comment_area(self._notes[word], self.declared("atnauthor"))
        if word in ("shptxt", "dptxbxtext") and self._group.flow:
            return self._group.flow.area if self._group.flow.area.place else TEXT_BOX
        return margin_area(margin[1]) if (margin := _MARGIN.fullmatch(word)) else None

    def _set_encoding(self, word: str, number: int) -> bool:
        if word == "f":
            self._group.font = number
        elif word == "deff":
            self._default_font = number
        elif word == "fcharset" and number in _CODE_PAGE_OF_CHARSET:
            self._fonts[self._group.font] = _CODE_PAGE_OF_CHARSET[number]
        elif word == "fcharset" and number == 0:
            self._fonts[self._group.font] = 1252
        elif word == "cpg":
            self._fonts[self._group.font] = number
        elif word == "ansicpg" or word in _CODE_PAGE_OF_FILE:
            self._code_page = _CODE_PAGE_OF_FILE.get(word, number)
        else:
            return False
        return True

    def _shape_paragraph(self, word: str, number: int) -> None:
        group = self._group
        if word == "pard":
            group.level, group.in_table = 0, False
        elif word == "outlinelevel":
            group.level = number + 1 if 0 <= number < 9 else 0
        elif word == "intbl":
            group.in_table = True
        elif not group.flow:
            return
        elif word in ("par", "sect"):
            group.flow.end_paragraph(group.level, group.in_table)
        elif word in ("page", "column"):
            self._add_text(" ")
        elif word == "cell":
            group.flow.end_cell(group.level)
        elif word == "row":
            group.flow.end_row()

    def _add_bytes(self, text: bytes) -> None:
        """After a Unicode character comes a stand-in for older programs."""
        skipped = min(self._fallback_left, len(text))
        self._fallback_left -= skipped
        if self._group.flow and len(text) > skipped:
            self._flush_units()
            self._bytes += text[skipped:]

    def _add_typed(self, text: str) -> None:
        self._flush_bytes()
        self._flush_units()
        self._add_text(text[self._fallback_left :])
        self._fallback_left = max(self._fallback_left - len(text), 0)

    def _flush_bytes(self) -> None:
        """Bytes are decoded together, as one character may take two."""
        if self._bytes:
            font = self._default_font if self._group.font is None else self._group.font
            self._add_text(self._bytes.decode(code_page(self._fonts.get(font, self._code_page)), "replace"))
            self._bytes.clear()

    def _flush_units(self) -> None:
        if self._units:
            self._add_text(b"".join(unit.to_bytes(2) for unit in self._units).decode("utf-16-be", "replace"))
            self._units.clear()

    def _add_text(self, text: str, is_mark: bool = False) -> None:
        on = self._group.switches
        if self._group.flow and self._group.destination != "upr":
            self._group.flow.runs.append(
                Run(text, "bold" in on, bool(on & {"struck", "deleted"}), is_mark or "raised" in on)
            )
