"""Makes the blocks of a printed document, typed or scanned, from the places and the type of its lines."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from connectors.readers.layout.columns import FIELD, FOOTNOTE, ITEM, SMALLER, Column, columns_of
from connectors.readers.layout.lines import Line, Row, Sheet, in_rows, is_figure
from connectors.readers.layout.margins import split_margins
from connectors.readers.layout.tables import table_spans, take_rest, unwrapped
from shoeleather.text.blocks import CELL_SEPARATOR, Block, Kind, Role, Table
from shoeleather.text.marks import with_marks_joined
from shoeleather.text.printed_tables import Piece, printed_table
from shoeleather.text.sentences import Span, split_prose
from shoeleather.text.structure.compose import Spelling, is_closed, runs_on

_LARGER = 1.12  # times the size of the body's type
_LONGEST_HEADING = 160
_LONGEST_FIELD = 90
_LEVELS = 8
_LONGEST_CELL = 300  # beyond it, a row or two are paragraphs with side headings
_OPENING_ROWS = 40
_CAPTION_PARTS = 4
_CAPTION_GAP = 4  # times the font size

_NOTE_MARK = re.compile(r"\(?(?:\d{1,3}|[a-z])\)|\d{1,3}\.? ?[A-Z“\"]|\*")
_NOTE_RULE = re.compile(r"[—_]{5,}")
_DIVISION = re.compile(r"(?i:part|item|note|article|section|chapter|exhibit) [\dIVX]|(?:\d{1,2}|[IVX]{1,4})\. ")
_SCALE = re.compile(r"(?i)\b(?:in|of) (?:\S+ )?(?:thousands|millions|billions)\b|[$£€]\W?(?:000|m\b|millions)")
_IN_UNITS = re.compile(r"(?i).{0,20}\bin (?:thousands|millions|billions)(?:$|[,)]| of dollars)")
_STATED_SCALE = re.compile(r"\([^()]{0,60}\b(?:thousands|millions|billions)\b.{0,120}\)", re.IGNORECASE)
_SYMBOL_FONT_BULLET = re.compile(r"^(?:[\uf000-\uf8ff·▪◦●○■□➢►•]|o(?= )) ?")


class _Style(NamedTuple):
    """A heading that sorts later is of a higher level."""

    size: int
    is_bold: bool
    is_capitals: bool
    is_numbered: bool
    is_upright: bool


@dataclass
class _Part:
    """A paragraph with its lines, or a table with its rows."""

    block: Block
    rows: list[Row]
    is_table: bool = False
    style: _Style | None = None
    cells: list[Row] = field(default_factory=list)
    """A table's rows as the eye sees them, with wrapped cells joined."""

    @property
    def size(self) -> float:
        return self.rows[0][0].size


def lay_out(sheets: Sequence[Sheet]) -> list[list[Block]]:
    """Gives the blocks of each page, in reading order."""
    spelling = Spelling(sheet.text for sheet in sheets)
    body_size = _usual_size(line for sheet in sheets for line in sheet.lines)
    margins = split_margins(sheets, body_size)
    pages: list[list[_Part]] = []
    for sheet, (_, body, _) in zip(sheets, margins, strict=True):
        before = pages[-1] if pages else []
        both_pages = f"pp. {len(pages)}–{len(pages) + 1}"
        body = _without_rest_of_row(before, body, both_pages, spelling)
        # An exhibit may be set in larger type than the filing that it is part of.
        own_size = _usual_size(body) if sum(len(line.text) for line in body) > 300 else 0
        parts = _parts_of(body, max(body_size, own_size), spelling)
        parts = _without_rest_of_note(before, parts, both_pages, spelling)
        insets = [part for lines in sheet.insets for part in _parts_of(lines, _usual_size(lines), spelling)]
        if pages and parts and parts[0].block.kind == Kind.PARAGRAPH and parts[0].block.text[0].islower():
            pages[-1] = _unfinished_last(pages[-1])
        elif pages and _unfinished(pages[-1]) < len(pages[-1]):
            parts = _rest_first(parts)
        at = _unfinished(parts)
        pages.append([*parts[:at], *insets, *parts[at:]])
    styles = sorted({part.style for parts in pages for part in parts if part.style})
    levels = {style: max(min(len(styles), _LEVELS) - rank, 1) for rank, style in enumerate(styles)}
    tables = _Tables()
    laid_out = []
    for number, (sheet, (header, _, footer), parts) in enumerate(zip(sheets, margins, pages, strict=True), 1):
        blocks = [*(Block(Kind.PARAGRAPH, text, role=Role.STAMP) for text in sheet.stamps), *header]
        for at, part in enumerate(parts):
            if part.is_table:
                rows = tables.rows_of(part, parts[max(at - _CAPTION_PARTS, 0) : at])
                blocks += [*rows[:-1], *(replace(last, place=part.block.place) for last in rows[-1:])]
            else:
                tables.pass_by(part, parts[at + 1 : at + 3])
                blocks.append(replace(part.block, level=levels[part.style]) if part.style else part.block)
        laid_out.append([replace(block, page=number) for block in (*blocks, *sheet.comments, *footer)])
    return laid_out


def _without_rest_of_row(before: list[_Part], lines: list[Line], place: str, spelling: Spelling) -> list[Line]:
    """Gives a table's row that the page cut the rest of its cells."""
    table = next((part for part in reversed(before) if part.block.kind != Kind.NOTE), None)
    if not table or not table.cells or not (taken := take_rest(table.cells, in_rows(lines), spelling)):
        return lines
    table.block = replace(table.block, place=place)
    return [line for line in lines if line not in taken]


def _without_rest_of_note(before: list[_Part], parts: list[_Part], place: str, spelling: Spelling) -> list[_Part]:
    """Gives a footnote that the page cut the rest of its sentence. Its further sentences stay on their own page."""
    if not before or before[-1].block.kind != Kind.NOTE or not (span := _rest_of_note(before, parts)):
        return parts
    for part in parts[span.start : span.stop]:
        part.block, part.style = replace(part.block, kind=Kind.NOTE), None
    note, rest = before[-1], parts[span.start]
    text = spelling.joined(note.block.text, rest.block.text)
    seam = len(text) - len(rest.block.text)
    cut = next((one for one in split_prose(text, Span(0, len(text))) if one.start < seam < one.end), None)
    if not cut:
        return parts
    note.block = replace(note.block, text=text[: cut.end], place=place)
    rest.block = replace(rest.block, text=text[cut.end :].strip())
    return [part for part in parts if part is not rest or part.block.text]


def _rest_of_note(before: list[_Part], parts: list[_Part]) -> range | None:
    """Finds unmarked text in the note's type: under the body, or else at the head of the page."""
    note = before[-1]
    is_alike = [not part.is_table and abs(part.size - note.size) < 0.06 * note.size for part in parts]
    unmarked = [
        at
        for at, part in enumerate(parts)
        if is_alike[at] and not FOOTNOTE.match(part.block.text) and not _NOTE_MARK.match(part.block.text)
    ]
    last, right = note.rows[-1][0], max(row[-1].right for part in before for row in part.rows)
    is_full = len(last.text) > 30 and right - last.right < 6 * last.size
    for at in unmarked:
        part, is_lower = parts[at], parts[at].block.text[0].islower()
        if not at or parts[at - 1].block.kind == Kind.NOTE or not (is_lower or is_full):
            continue
        above = parts[at - 1]
        is_set_apart = part.size < SMALLER * above.size or 0 < _pitch(part) < 0.7 * _pitch(above)
        stop = next((other for other in range(at + 1, len(parts)) if not _is_more(parts[other], part)), len(parts))
        is_at_foot = stop == len(parts) or parts[stop].rows[0][0].baseline < part.rows[0][0].baseline
        is_far_below = part.rows[0][0].baseline - above.rows[-1][0].baseline > 3 * part.size
        if is_at_foot and (is_set_apart or (is_far_below and is_lower and not is_closed(note.block.text))):
            return range(at, stop)
    if unmarked[:1] != [0] or is_closed(note.block.text) or _unfinished(before) < len(before):
        return None
    is_wrapped = is_full and len(note.rows) > 1  # a note of one line often lacks its full stop
    is_rest = parts[0].block.text[0].islower() or (is_wrapped and parts[0].block.kind == Kind.PARAGRAPH)
    return range(1) if is_rest else None


def _pitch(part: _Part) -> float:
    return part.rows[1][0].baseline - part.rows[0][0].baseline if len(part.rows) > 1 else 0


def _is_more(part: _Part, note: _Part) -> bool:
    """Whether a part stands under a note, and is another note or is set as that one is."""
    if part.is_table or part.rows[0][0].baseline < note.rows[0][0].baseline:
        return False
    is_alike = abs(part.size - note.size) < 0.06 * note.size and _pitch(part) < 1.2 * max(_pitch(note), 1.2 * note.size)
    return is_alike or part.block.kind == Kind.NOTE


def _usual_size(lines: Iterable[Line]) -> float:
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    counted, half = 0, sizes.total() / 2
    return next((size for size in sorted(sizes) if (counted := counted + sizes[size]) >= half), 0)


def _unfinished(parts: list[_Part]) -> int:
    """Finds the paragraph that runs on to what follows, as nothing may come between the two."""
    at = len(parts)
    while at and parts[at - 1].block.kind == Kind.NOTE:
        at -= 1
    is_open = at and parts[at - 1].block.kind in (Kind.PARAGRAPH, Kind.ITEM) and not is_closed(parts[at - 1].block.text)
    return at - 1 if is_open and len(parts[at - 1].block.text.split()) > 4 else len(parts)


def _unfinished_last(parts: list[_Part]) -> list[_Part]:
    """Moves a paragraph that runs on below the stray lines under it, such as a press release's "more"."""
    for stop in range(len(parts), max(len(parts) - 3, 0), -1):
        if (at := _unfinished(parts[:stop])) < stop and len(parts[at].rows) > 1:
            return [*parts[:at], *parts[stop:], *parts[at:stop]]
        if len(parts[stop - 1].rows) > 1:
            break
    return parts


def _parts_of(lines: Sequence[Line], body_size: float, spelling: Spelling) -> list[_Part]:
    parts: list[_Part] = []
    for rows in columns_of(lines):
        column = _with_notes(_column_parts(rows, body_size, spelling), body_size)
        at = _unfinished(parts)
        if at == len(parts) or not column:
            parts += column
        elif _is_float(column, parts[at]):
            parts[at:at] = column
        else:
            column = _rest_first(column)
            if _is_rest_of(parts[at], column[0]):
                head, tail = parts[at], column.pop(0)
                head.block = replace(head.block, text=spelling.joined(head.block.text, tail.block.text))
                head.rows += tail.rows
            parts += column
    return parts


def _is_float(column: list[_Part], unfinished: _Part) -> bool:
    """A clerk's stamp or a chart's labels may be drawn last, though they stand beside or above the text."""
    is_prose = any(not part.is_table and (len(part.block.text) > 80 or is_closed(part.block.text)) for part in column)
    is_above = column[-1].rows[-1][0].baseline < unfinished.rows[-1][0].baseline
    return is_above and not is_prose and not column[0].block.text[:1].islower()


def _rest_first(parts: list[_Part]) -> list[_Part]:
    """Brings forward the rest of a sentence from under a table or a picture's caption at the head of a column."""
    for at, part in enumerate(parts):
        text = part.block.text
        if part.block.kind == Kind.PARAGRAPH and text[0].islower() and (len(part.rows) > 1 or is_closed(text)):
            return [part, *parts[:at], *parts[at + 1 :]]
        if part.block.kind in (Kind.PARAGRAPH, Kind.ITEM) and (len(part.rows) > 2 or (not at and is_closed(text))):
            break
    return parts


def _is_rest_of(head: _Part, tail: _Part) -> bool:
    return abs(head.size - tail.size) < 0.15 * head.size and runs_on(head.block, tail.block)


def _column_parts(rows: list[Row], body_size: float, spelling: Spelling) -> list[_Part]:
    rows = [row for at, row in enumerate(rows) if not _is_rule_over_notes(rows, at)]
    for at, row in enumerate(rows):
        if len(row) > 1 and (_is_justified(rows, at) or _is_spaced_prose(rows, at) or _is_title(rows, at)):
            rows[at] = [_as_line(row, " ")]
    tables = {span.start: span for span in table_spans(rows)}
    column = Column(rows)
    parts: list[_Part] = []
    at = 0
    while at < len(rows):
        if at in tables:
            table = rows[at : tables[at].stop]
            parts.append(_Part(Block(Kind.ROW, ""), table, is_table=True, cells=unwrapped(table, spelling)))
            at = tables[at].stop
            continue
        lines = [rows[at][0]]
        while (at := at + 1) < len(rows) and at not in tables and column.wraps(lines, rows[at][0]):
            lines.append(rows[at][0])
        part = _paragraph(lines, column, body_size, spelling, is_last=at == len(rows))
        if parts and part.block.kind == parts[-1].block.kind == Kind.FIELDS:
            parts[-1].block = replace(part.block, text=f"{parts[-1].block.text}\n{part.block.text}")
            parts[-1].rows += part.rows
        else:
            parts.append(part)
    return parts


def _is_rule_over_notes(rows: list[Row], at: int) -> bool:
    if not 0 < at < len(rows) - 1 or len(rows[at]) > 1 or not _NOTE_RULE.fullmatch(rows[at][0].text):
        return False
    return rows[at + 1][0].size < SMALLER * rows[at - 1][0].size


def _is_justified(rows: list[Row], at: int) -> bool:
    """Whether a row is words spread evenly between the edges of a line of prose beside it."""
    row, size = rows[at], rows[at][0].size
    gaps = [b.left - a.right for a, b in pairwise(row)]
    if not gaps or max(gaps) - min(gaps) > 0.3 * size or gaps[0] > 8 * size or any(is_figure(c.text) for c in row):
        return False
    return any(
        len(other) == 1
        and abs(other[0].right - row[-1].right) < 0.4 * size
        and abs(other[0].left - row[0].left) < 4 * size
        for other in rows[max(at - 1, 0) : at + 2]
        if abs(other[0].baseline - row[0].baseline) < 2.5 * size
    )


def _is_title(rows: list[Row], at: int) -> bool:
    """A statement's title may share its line with the company's name."""
    is_over_two_columns = any(len(row) == 2 for row in rows[at + 1 : at + 3])
    return len(rows[at]) == 2 and all(c.is_bold and len(c.text) > 35 for c in rows[at]) and not is_over_two_columns


def _is_spaced_prose(rows: list[Row], at: int) -> bool:
    """Whether a gap is only a wide space or a blanked word: the sentence's next or last line runs right across it."""
    row = rows[at]
    if not 1 < len(row) <= 3 or any(cell.is_field or is_figure(cell.text) for cell in row[1:]):
        return False
    for above, below in pairwise(rows[max(at - 1, 0) : at + 2]):
        other = above if below is row else below
        is_across = len(other) == 1 and other[0].left < row[0].right and other[0].right > row[-1].left
        if is_across and below[0].text[0].islower() and below[0].baseline - above[0].baseline < 2.7 * row[0].size:
            return True
    return False


def _as_line(row: Row, separator: str) -> Line:
    return row[0]._replace(text=separator.join(cell.text for cell in row), right=row[-1].right)


def _paragraph(lines: list[Line], column: Column, body_size: float, spelling: Spelling, is_last: bool) -> _Part:
    text = _printed(spelling.joined(*(line.text for line in lines)))
    first, rows = lines[0], [[line] for line in lines]
    is_turn = column.starts_turn(first)
    # What fills the last line of a page runs on to the next, whatever its type.
    is_cut = (
        is_last and len(lines[-1].text) > 45 and column.is_full(lines[-1], first) and first.size < _LARGER * body_size
    )
    if first.is_field:
        kind = Kind.FIELDS
    elif not is_turn and not is_cut and (style := _heading_style(text, lines, body_size)):
        return _Part(Block(Kind.HEADING, text), rows, style=style)
    elif ITEM.match(text):
        kind, text = Kind.ITEM, _SYMBOL_FONT_BULLET.sub("• ", text)
    elif FIELD.match(text) and len(text) < _LONGEST_FIELD and not (is_turn or is_cut or is_closed(text)):
        kind = Kind.FIELDS
    else:
        kind = Kind.PARAGRAPH
    return _Part(Block(kind, text), rows)


def _printed(text: str) -> str:
    text = text.replace("\xad", "-")
    return with_marks_joined(text) if "] [" in text else text


def _heading_style(text: str, lines: list[Line], body_size: float) -> _Style | None:
    """A sentence is no heading in any type, as it would then never be quoted."""
    if len(text) > _LONGEST_HEADING or text[0].islower() or text[0] in "([•" or text[-1] in ",;":
        return None
    size, words = lines[0].size, text.count(" ") + 1
    is_bold, is_italic = all(line.is_bold for line in lines), all(line.is_italic for line in lines)
    is_larger, is_capitals = size > _LARGER * body_size, text.isupper()
    if not (is_larger or is_bold or ((is_capitals or is_italic) and len(lines) == 1 and words <= 12)):
        return None
    if (
        sum(map(str.isalpha, text)) < max(3, sum(map(str.isdigit, text)))
        or FOOTNOTE.match(text)
        or _IN_UNITS.match(text)
    ):
        return None
    if is_closed(text) and not text.endswith(":") and (words > 6 or not (is_bold or is_larger)):
        return None
    return _Style(round(size), is_bold, is_capitals, bool(_DIVISION.match(text)), not is_italic)


def _with_notes(parts: list[_Part], body_size: float) -> list[_Part]:
    """Marks the footnotes, which begin with a mark or are the small print under a paragraph that runs on."""
    prose = [part for part in parts if not part.is_table and not part.style]
    largest = max([body_size, *(part.size for part in prose if len(part.rows) > 2)])
    foot = len(parts)
    while foot and not parts[foot - 1].is_table and parts[foot - 1].size < SMALLER * largest:
        foot -= 1
    above, below = (sum(len(part.rows) for part in some) for some in (parts[:foot], parts[foot:]))
    is_under_prose = 0 < below <= above and _unfinished(parts[:foot]) < foot
    is_note = False
    for at, part in enumerate(parts):
        text, is_small = part.block.text, part.size < SMALLER * largest
        is_marked = bool(FOOTNOTE.match(text) or (is_small and _NOTE_MARK.match(text) and (at or not foot)))
        is_at_foot = at >= foot and (is_note or is_under_prose)
        is_note = not part.is_table and (is_at_foot or (is_marked and not part.style))
        if is_note:
            part.block, part.style = replace(part.block, kind=Kind.NOTE), None
    return parts


class _Tables:
    """Gives each table its caption, and the columns of the table on the page before if it is the rest of that."""

    def __init__(self) -> None:
        self._open: Table | None = None
        self._opening: list[list[Piece]] = []
        self._scale = ""

    def pass_by(self, part: _Part, following: list[_Part]) -> None:
        """Notes to accounts say once, under their title, what all their tables count in."""
        text = part.block.text
        if part.block.kind != Kind.NOTE and (part.style or len(part.rows) > 1) and not self._is_of_open_table(text):
            self._open = None
        if _STATED_SCALE.fullmatch(text) and not any(other.is_table for other in following):
            self._scale = text
        elif part.style and text.lower().startswith(("item ", "exhibit ")):
            self._scale = ""

    def _is_of_open_table(self, caption: str) -> bool:
        return bool(self._open and (caption in self._open.caption or "continued" in caption.lower()))

    def rows_of(self, part: _Part, above: list[_Part]) -> list[Block]:
        rows = part.cells
        if not rows:
            return []
        caption = _caption(part, above)
        continues = self._open if self._is_of_open_table(caption) else None
        if len(rows) <= 2 and not continues and max(len(cell.text) for row in rows for cell in row) > _LONGEST_CELL:
            return [Block(Kind.PARAGRAPH, _printed(cell.text)) for row in rows for cell in row]
        if len(rows) == 1 and not continues:
            is_field = any(cell.is_field for cell in rows[0]) or rows[0][0].text.endswith(":")
            return [Block(Kind.FIELDS if is_field else Kind.ROW, _printed(_as_line(rows[0], CELL_SEPARATOR).text))]
        cells = [cell.text for row in rows for cell in row]
        has_money = any(text[0] in "$£€" or text.startswith("($") for text in cells)
        if self._scale and has_money and not any(map(_SCALE.search, (caption, *cells))):
            caption = f"{caption}\n{self._scale}".strip()
        pieces = [[Piece(_printed(cell.text), cell.left, cell.right) for cell in row] for row in rows]
        blocks = printed_table(pieces, caption, continues=continues)
        if continues and blocks and blocks[0].table is not continues and blocks[0].role != Role.COLUMN_HEADS:
            # A column may be empty all down this page, so the first page's rows have to show where the columns are.
            both = printed_table([*self._opening, *pieces], continues=continues)
            if both[-1].table is continues:
                blocks = both[-len(blocks) :]
        if blocks:
            if blocks[-1].table is not self._open:
                self._open, self._opening = blocks[-1].table, pieces[:_OPENING_ROWS]
            blocks[-1] = replace(blocks[-1], after="\n\n")
        return blocks


def _caption(table: _Part, above: list[_Part]) -> str:
    """Takes the titles and short lines right above a table, or the sentence that leads into it."""
    lines: list[str] = []
    below = table
    for part in reversed(above):
        text = part.block.text
        gap = below.rows[0][0].baseline - part.rows[-1][0].baseline
        if part.is_table or part.block.kind == Kind.NOTE or not 0 < gap < _CAPTION_GAP * part.size:
            break
        if not part.style and (is_closed(text) or len(text) > _LONGEST_HEADING):
            last = re.split(r"(?<=[a-z)]{2}[.!?]) (?=[A-Z])", text)[-1]
            if last.endswith(":") or _SCALE.search(last) or re.search(r"\b(?:table|follow)", last):
                lines.append(last)
            break
        lines.append(text)
        below = part
    return "\n".join(reversed(lines))
