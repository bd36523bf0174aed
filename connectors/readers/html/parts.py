"""Lays an element out as the blocks that a browser would show: paragraphs, lists and tables."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from lxml.html import HtmlElement

from connectors.errors import Unreadable
from connectors.readers.base import roman
from connectors.readers.html.tree import Look, style_of
from shoeleather.text.blocks import CELL_SEPARATOR, Block, Kind, Role
from shoeleather.text.marks import raise_digits, struck_out
from shoeleather.text.printed_tables import Piece, printed_table
from shoeleather.text.structure.plain_text import plain_blocks
from shoeleather.text.table_headers import kind_of

NEVER_TEXT = {"head", "title", "script", "style", "template", "svg", "iframe", "select", "button", "ix:header"}
LONGEST_HEADING = 200

_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LONGEST_DEFINITION = 400
_LONGEST_RAISED = 20
_NOTE_NAME = re.compile(r"(?:^|[\s_-])(?:(?:foot|end)note|ftn\d|fn[:-]?\d)", re.IGNORECASE)
_ITEM_MARK = re.compile(r"[•·●▪◦■‣]|(?:[-*–]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,5})[.)])\s")
_FIELD = re.compile(r"[^\W\d][^:.,]{0,45}:\s\S.{0,120}")
_INVISIBLE = re.compile("[\u200b\xad]")  # where a line or a word may break
YEAR = re.compile(r"\b(?:19|20)\d\d\b")

MAX_COLUMNS = 5000
_MAX_COLSPAN = 1000  # HTML's own limit
_MAX_REPEATED = 20  # times a table's own text, which rowspans may add to it
_MAX_NESTED_CELLS = 12  # of a table that can still be read as one cell of another
_LONG_CELL = 1500
_LONGEST_LABEL = 80
_MARK = re.compile(
    r"[^\w\s$€£%—#]{1,3}|[o§Ÿ·üØ]|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,5})[.)]|\d{1,2}(?:\.\d{1,2})+"
    r"|\(?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}\)?|(?:item|note|section|part|article)\s[\dIVX][\w.]{0,6}\W?",
    re.IGNORECASE,
)

Rows = Sequence[Sequence[HtmlElement]]


@dataclass
class Part:
    """A block, with what the page's markup says about it."""

    block: Block
    element: HtmlElement
    """The nearest one that holds all of it."""
    look: Look = field(default_factory=Look)
    """What all of its words have in common."""
    linked: int = 0
    """How many of its characters are in links."""
    anchors: Sequence[HtmlElement] = ()
    quotes: int = 0
    """How many `<blockquote>`s it is in."""
    begins_page: bool = False


class _Run(NamedTuple):
    text: str
    look: Look


class _Setting(NamedTuple):
    element: HtmlElement
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    quotes: int = 0


class _Line(NamedTuple):
    text: str
    look: Look
    linked: int = 0
    opens_raised: bool = False


def parts_of(element: HtmlElement) -> list[Part]:
    return _Layout().of(element, Look(), _Setting(element))


def lay_out(element: HtmlElement) -> str:
    """Gives only the text."""
    return "".join(part.block.text + part.block.after for part in parts_of(element)).strip()


def ink(text: str) -> int:
    """Counts the characters that are not white space."""
    return len("".join(text.split()))


class _Layout:
    def __init__(self) -> None:
        self._parts: list[Part] = []
        self._lines: list[list[_Run]] = [[]]
        self._anchors: list[HtmlElement] = []
        self._numbers: dict[HtmlElement, str] = {}
        self._number = ""  # of the list item whose text comes next
        self._begins_page = False

    def of(self, element: HtmlElement, look: Look, setting: _Setting) -> list[Part]:
        self._walk(element, look, setting)
        self._end_block(setting)
        return self._parts

    def _walk(self, element: HtmlElement, outer_look: Look, outer: _Setting) -> None:
        tag = element.tag
        if tag in NEVER_TEXT:
            return
        look, box = style_of(element, outer_look)
        setting = outer
        if box.is_block:
            self._end_block(outer)
            setting = _setting_in(element, outer)
        self._begins_page |= box.breaks_before
        if tag == "br":
            self._lines.append([])
        elif tag == "a":
            self._anchors.append(element)
        elif tag == "ol":
            self._numbers |= _numbers_of(element)
        elif tag == "li":
            self._number = self._numbers.get(element, "")
        if not (box.is_block and self._added_whole(element, look, setting)):
            gap = " " if box.is_spaced else ""
            self._add_text(gap + (element.text or ""), look)
            for child in element:
                self._walk(child, look, setting)
                self._add_text(child.tail, look)
            self._add_text(gap, look)
        if box.is_block:
            self._end_block(setting)
        if tag == "li":
            self._number = ""
        self._begins_page |= box.breaks_after

    def _add_text(self, text: str | None, look: Look) -> None:
        if text and (self._lines[-1] or not text.isspace()):
            self._lines[-1].append(_Run(text, look))

    def _add(self, block: Block, setting: _Setting, look: Look, linked: int = 0) -> None:
        part = Part(block, setting.element, look, linked, self._anchors, setting.quotes, self._begins_page)
        self._parts.append(part)
        self._anchors, self._begins_page = [], False

    def _end_block(self, setting: _Setting) -> None:
        if len(self._lines) == 1 and not self._lines[0]:
            return
        lines, self._lines = self._lines, [[]]
        for paragraph in _paragraphs([_line(runs) for runs in lines], setting.kind):
            first = paragraph[0]
            text = (" " if setting.kind == Kind.HEADING else "\n").join(line.text for line in paragraph)
            kind = _kind_of(paragraph, text, setting.kind)
            if self._number and not _ITEM_MARK.match(text):
                text = f"{self._number} {text}"
            self._number = ""
            look = first.look if len(paragraph) == 1 else _common([line.look for line in paragraph])
            block = Block(kind, text, level=setting.level if kind == Kind.HEADING else 0)
            self._add(block, setting, look, sum(line.linked for line in paragraph))

    def _added_whole(self, element: HtmlElement, look: Look, setting: _Setting) -> bool:
        """Adds an element that does not flow as prose does, or says that this is none."""
        if element.tag == "table":
            return self._added_table(element, look, setting)
        if element.tag == "dl":
            return self._added_definitions(element, look, setting)
        if element.tag != "pre" or element.find(".//table") is not None:
            return False
        self._anchors += element.iter("a")
        blocks = plain_blocks(_spelled(list(_preformatted(element, look))).strip())
        for block in blocks:
            self._add(replace(block, after=block.after or "\n\n"), setting, Look())
        return True

    def _added_table(self, table: HtmlElement, look: Look, setting: _Setting) -> bool:
        rows = _rows_in(table)
        if _is_layout(table, rows):
            return False
        cells = {cell: _inside(cell, style_of(row[0].getparent(), look)[0]) for row in rows for cell in row}
        texts = {cell: _on_one_line(parts) for cell, parts in cells.items()}
        above = len(self._parts)
        for caption in table.findall("caption"):
            self._walk(caption, look, setting)
        if _is_list([[texts[cell] for cell in row] for row in rows]):
            for row in rows:
                self._add_marked([part for cell in row for part in cells[cell]], setting)
            return True
        title = " ".join(part.block.text for part in self._parts[above:])
        inner = [part for parts in cells.values() for part in parts]
        self._anchors += [anchor for part in inner for anchor in part.anchors]
        share = sum(part.linked for part in inner) / max(sum(map(len, texts.values())), 1)
        for block in _table_blocks(rows, texts.__getitem__, title):
            self._add(block, setting, Look(), round(share * len(block.text)))
        return True

    def _add_marked(self, parts: list[Part], setting: _Setting) -> None:
        """The first part may be only the bullet or the number of the second."""
        if len(parts) > 1 and parts[0].element.getparent() is not None and len(parts[0].block.text) < 20:
            mark, first, *rest = parts
            text = f"{mark.block.text} {first.block.text}"
            kind = Kind.PARAGRAPH if len(mark.block.text) > 5 or first.look.bold else Kind.ITEM
            block = Block(Kind.NOTE if mark.look.raised else kind, text)
            parts = [replace(first, block=block, anchors=[*mark.anchors, *first.anchors]), *rest]
        for part in parts:
            self._anchors += part.anchors
            self._add(part.block, setting, part.look, part.linked)

    def _added_definitions(self, listing: HtmlElement, look: Look, setting: _Setting) -> bool:
        """A term and its short definitions make a line of fields. Over longer ones, it is a heading."""
        entries = _entries_in(listing)
        for term, *definitions in entries:
            parts = [_inside(element, look) for element in (term, *definitions)]
            label, *values = map(_on_one_line, parts)
            inner = [part for some in parts for part in some]
            is_dated_link = YEAR.search(label) and any(part.anchors for part in inner)
            has_rows = any(part.block.is_record for part in inner)
            if is_dated_link or has_rows or not any(values) or max(map(len, values)) > _LONGEST_DEFINITION:
                for at, part in enumerate(inner):
                    is_heading = at == 0 and any(values) and 0 < len(label) <= LONGEST_HEADING
                    self._anchors += part.anchors
                    block = replace(part.block, kind=Kind.HEADING) if is_heading else part.block
                    self._add(block, setting, part.look._replace(bold=is_heading or part.look.bold), part.linked)
                continue
            self._anchors += [anchor for part in inner for anchor in part.anchors]
            line = CELL_SEPARATOR.join(filter(None, (label, *values)))
            if self._parts and (last := self._parts[-1]).element is listing and last.block.kind == Kind.FIELDS:
                last.block = replace(last.block, after="\n")
            self._add(Block(Kind.FIELDS, line), setting, Look(), sum(part.linked for part in inner))
        return bool(entries)


def _inside(element: HtmlElement, look: Look) -> list[Part]:
    if not len(element) and not (element.text or "").strip():
        return []
    return _Layout().of(element, look, _Setting(element))


def _on_one_line(parts: Sequence[Part]) -> str:
    text = ""
    for at, part in enumerate(parts):
        if at:
            is_listed = part.block.kind == parts[at - 1].block.kind and part.block.kind in (Kind.ITEM, Kind.ROW)
            text += "; " if is_listed and text[-1] not in ".,;:" else " "
        text += part.block.text.replace("\n", " ").replace(CELL_SEPARATOR, ", ")
    return text


def _setting_in(element: HtmlElement, outer: _Setting) -> _Setting:
    tag, kind, level = element.tag, outer.kind, outer.level
    if kind == Kind.HEADING and tag in ("p", "table", "ul", "ol"):  # its tag was never closed
        kind = Kind.PARAGRAPH
    if tag in _HEADING_LEVELS or element.get("role") == "heading":
        kind, level = Kind.HEADING, _HEADING_LEVELS.get(tag) or _HEADING_LEVELS.get(f"h{element.get('aria-level')}", 2)
    elif tag != "body" and _is_note(element):
        kind = Kind.NOTE
    elif tag == "li" and kind != Kind.NOTE:
        kind = Kind.ITEM
    return _Setting(element, kind, level, outer.quotes + (tag == "blockquote"))


def _is_note(element: HtmlElement) -> bool:
    names = f"{element.get('role', '')} {element.get('class', '')} {element.get('id', '')}"
    return len(names) > 2 and bool(_NOTE_NAME.search(names)) and next(element.iter("h1"), None) is None


def _line(runs: Sequence[_Run]) -> _Line:
    inked = [run for run in runs if not run.text.isspace()]
    if not inked:
        return _Line("", Look())
    text = " ".join(_spelled(runs).split())
    if len(inked) == 1:
        return _Line(text, inked[0].look, len(text) if inked[0].look.linked else 0)
    worded = [run.look for run in inked if not run.look.raised and any(map(str.isalnum, run.text))]
    linked = sum(len(" ".join(run.text.split())) for run in inked if run.look.linked)
    return _Line(text, _common(worded or [run.look for run in inked]), linked, inked[0].look.raised)


def _spelled(runs: Sequence[_Run]) -> str:
    if not any(run.look.struck or run.look.raised for run in runs):
        return _INVISIBLE.sub("", "".join(run.text for run in runs))
    pieces = []
    for is_struck, group in groupby(runs, key=lambda run: run.look.struck):
        text = ""
        for is_raised, same in groupby(group, key=lambda run: run.look.raised):
            piece = "".join(run.text for run in same)
            is_mark = is_raised and "[" not in piece and len(piece.strip()) <= _LONGEST_RAISED
            text += raise_digits(piece) if is_mark else piece
        pieces.append(struck_out(text) if is_struck else text)
    return _INVISIBLE.sub("", "".join(pieces))


def _common(looks: Sequence[Look]) -> Look:
    distinct = set(looks)
    return looks[0] if len(distinct) == 1 else Look(*map(min, zip(*distinct, strict=True)))


def _preformatted(element: HtmlElement, outer: Look) -> Iterator[_Run]:
    look, box = style_of(element, outer)
    yield _Run("\n" if element.tag == "br" else element.text or "", look)
    for child in element:
        if child.tag not in NEVER_TEXT:
            yield from _preformatted(child, look)
        yield _Run(child.tail or "", look)
    if box.is_block:
        yield _Run("\n", outer)


def _paragraphs(lines: Sequence[_Line], kind: Kind) -> Iterator[list[_Line]]:
    """Pages also part their paragraphs with empty lines, and put a title or a list's items on lines of their own."""
    paragraph: list[_Line] = []
    for line in lines:
        if paragraph and (not line.text or (kind != Kind.HEADING and _begins_anew(paragraph, line))):
            yield paragraph
            paragraph = []
        if line.text:
            paragraph.append(line)
    if paragraph:
        yield paragraph


def _begins_anew(paragraph: Sequence[_Line], line: _Line) -> bool:
    if _ITEM_MARK.match(line.text):
        return True
    last = paragraph[-1]
    stands_out = (last.look.bold and not line.look.bold) or (last.look.linked and not line.look.linked)
    return stands_out and not line.text[0].islower() and not last.text.endswith(":")


def _kind_of(lines: Sequence[_Line], text: str, kind: Kind) -> Kind:
    if kind == Kind.HEADING:
        return kind if len(text) <= 2 * LONGEST_HEADING else Kind.PARAGRAPH
    if kind != Kind.PARAGRAPH:
        return kind
    if lines[0].opens_raised:
        return Kind.NOTE
    if _ITEM_MARK.match(text) and not lines[0].look.bold:
        return Kind.ITEM
    return Kind.FIELDS if len(lines) > 1 and all(_FIELD.fullmatch(line.text) for line in lines) else kind


def _entries_in(listing: HtmlElement) -> list[list[HtmlElement]]:
    """Gives each term with its definitions, or nothing if the list holds anything else."""
    entries: list[list[HtmlElement]] = []
    groups = [child for child in listing if child.tag == "div"]  # HTML lets a div hold a term and its definitions
    if any((holder.text or "").strip() for holder in (listing, *groups)):
        return []
    for child in listing:
        for element in child if child.tag == "div" else [child]:
            if (element.tail or "").strip() or (child.tail or "").strip():
                return []
            if element.tag == "dd" and entries:
                entries[-1].append(element)
            elif element.tag in ("dt", "dd") or element.text_content().strip():
                entries.append([element])
    return entries


def _numbers_of(listing: HtmlElement) -> dict[HtmlElement, str]:
    style = re.search(r"list-style(?:-type)?\s*:\s*([\w-]+)", listing.get("style", "").lower())
    named = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i"}
    named |= {"upper-roman": "I", "none": "", "disc": ""}
    form = listing.get("type") or "1"
    if not (form := named.get(style[1], form) if style else form):
        return {}
    items = listing.findall("li")
    step = -1 if listing.get("reversed") is not None else 1
    number = _integer(listing.get("start"), len(items) if step < 0 else 1)
    numbers = {}
    for item in items:
        number = _integer(item.get("value"), number)
        numbers[item] = f"{_numeral(number, form)}."
        number += step
    return numbers


def _integer(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", value) else default


def _numeral(number: int, form: str) -> str:
    if form not in ("a", "A", "i", "I") or not 0 < number < 400:
        return str(number)
    numeral = roman(number).lower() if form in "iI" else ""
    while number and form in "aA":
        number, letter = divmod(number - 1, 26)
        numeral = chr(ord("a") + letter) + numeral
    return numeral.upper() if form.isupper() else numeral


def _rows_in(table: HtmlElement) -> list[list[HtmlElement]]:
    """Gives the table's own cells by row, with its header first and its footer last, as a browser shows them."""
    rows: dict[HtmlElement, list[HtmlElement]] = {}
    waiting = list(reversed(table))
    while waiting:
        element = waiting.pop()
        if element.tag in ("td", "th"):
            rows.setdefault(element.getparent(), []).append(element)
        elif element.tag not in ("table", "caption"):
            if element.tag == "tr":
                rows[element] = []
            waiting += reversed(element)
    order = sorted(rows, key=lambda row: {"thead": 0, "tfoot": 2}.get(row.getparent().tag, 1))
    return [rows[row] for row in order]


def _is_layout(table: HtmlElement, rows: Rows) -> bool:
    if table.get("role") in ("presentation", "none") or all(len(row) < 2 for row in rows):
        return True
    texts = [[text for cell in row if (text := cell.text_content().strip())] for row in rows]
    lengths = [len(text) for row in texts for text in row]
    # Text that is in no cell is the mark of a table that was never closed.
    outside = ink(table.text_content()) - sum(ink(text) for row in texts for text in row)
    if outside > sum(ink(caption.text_content()) for caption in table.findall("caption")):
        return True
    if all(len(row) < 2 for row in texts):
        return True
    if any(len(inner.findall(".//td")) > _MAX_NESTED_CELLS for inner in table.iterdescendants("table")):
        return True
    if len(rows) > 1 and sum(cell.tag == "th" for cell in rows[0]) > 1:
        return False
    if max(lengths) > max(_LONG_CELL, sum(lengths) / 3):
        return True
    is_regular = sum(len(row) > 1 for row in texts) > 3 and max(lengths) <= _LONG_CELL
    return not is_regular and next(table.iterdescendants("table", "h1", "h2", "h3"), None) is not None


def _is_list(texts: Sequence[Sequence[str]]) -> bool:
    """Filings set a bullet, a footnote's number or "Item 1." in one cell and its text in the next."""
    filled = [cells for row in texts if (cells := [text for text in row if text])]
    return all(
        len(row) == 1 or (len(row) == 2 and _MARK.fullmatch(row[0]) and kind_of(row[1]) == "text") for row in filled
    )


def _table_blocks(rows: Rows, text_of: Callable[[HtmlElement], str], caption: str) -> list[Block]:
    pieces = _pieces(rows, text_of)
    filled = [row for row, cells in zip(rows, pieces, strict=True) if any(piece.text for piece in cells)]
    blocks = printed_table(pieces, caption, _marked_header(filled, text_of))
    if _is_form(blocks, filled):
        return [Block(Kind.FIELDS, "\n".join(block.text for block in blocks))]
    return [*blocks[:-1], *(replace(block, after="\n\n") for block in blocks[-1:])]


def _pieces(rows: Rows, text_of: Callable[[HtmlElement], str]) -> list[list[Piece]]:
    """A cell that spans rows is given again in each, so that a row can be quoted alone."""
    grid: list[list[Piece]] = []
    hanging: dict[int, tuple[Piece, int]] = {}  # by column, with the row at which it ends
    allowance = 100_000 + _MAX_REPEATED * sum(len(text_of(cell)) + 1 for row in rows for cell in row)
    section = None
    for number, row in enumerate(rows):
        if row and row[0].getparent().getparent() is not section:
            section, hanging = row[0].getparent().getparent(), {}
        hanging = {column: (piece, end) for column, (piece, end) in hanging.items() if end > number}
        pieces = [piece for piece, _ in hanging.values()]
        allowance -= sum(len(piece.text) + 1 for piece in pieces)
        if allowance < 0:
            raise Unreadable("a table in it spans its cells over too many rows")
        if not any(map(text_of, row)):
            pieces = []
        column = 0
        for cell in row:
            while column in hanging:
                column = int(hanging[column][0].right)
            piece = Piece(text_of(cell), column, column + (min(_span(cell, "colspan"), _MAX_COLSPAN) or 1))
            if (height := _span(cell, "rowspan")) != 1:
                hanging[column] = (piece, number + (height or len(rows)))
            pieces.append(piece)
            column = int(piece.right)
        if column > MAX_COLUMNS:
            raise Unreadable(f"a table in it has more than {MAX_COLUMNS:,} columns")
        grid.append(pieces)
    return grid


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name)
    digits = value and re.match(r"\s*([0-9]{1,6})", value)
    return int(digits[1]) if digits else 1


def _marked_header(rows: Rows, text_of: Callable[[HtmlElement], str]) -> int | None:
    for count, row in enumerate(rows):
        is_in_head = row[0].getparent().getparent().tag == "thead"
        if not is_in_head and not all(cell.tag == "th" for cell in row if text_of(cell)):
            is_only_a_title = all(sum(bool(text_of(cell)) for cell in above) < 2 for above in rows[:count])
            return None if is_only_a_title else count
    return None


def _is_form(blocks: Sequence[Block], rows: Rows) -> bool:
    """Whether each row is a label and its value. A column of figures stays a table, whose caption gives their unit."""
    if not blocks or any(len(block.slots) > 2 or block.role != Role.BODY for block in blocks):
        return False
    pairs = [[block.text[slot.start : slot.end] for slot in block.slots] for block in blocks if len(block.slots) == 2]
    if any(len(label) > _LONGEST_LABEL or kind_of(label) != "text" for label, _ in pairs):
        return False
    is_marked = all(row[0].tag == "th" for row in rows) or all(label.endswith(":") for label, _ in pairs)
    return is_marked or 2 * sum(kind_of(value) == "number" for _, value in pairs) <= len(pairs)
