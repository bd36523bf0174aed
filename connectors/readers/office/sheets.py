"""Reads XLSX, XLSB, XLS and ODS spreadsheets, with each value as the spreadsheet shows it."""

import io
import posixpath
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from importlib.metadata import version
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum
from python_calamine import SheetVisibleEnum as Visibility

from connectors.errors import Unreadable
from connectors.readers.archives import is_zip, office_kind, open_zip
from connectors.readers.base import LOCKED, NOT_UNDERSTOOD, Aids, File, one_line
from connectors.readers.composer import Composer, add_table
from connectors.readers.office.drawings import attribute, counted, is_large, parse_xml, unread_sentence
from connectors.readers.office.packages import open_package, rust_errors
from connectors.readers.office.paragraphs import declared_card
from shoeleather.text.blocks import Kind
from shoeleather.text.document import Document
from shoeleather.text.structure.compose import compose
from shoeleather.text.table_headers import Row, kind_of

# Calamine holds every cell between the first and the last in memory, empty or not.
MAX_EMPTY_CELLS = 20_000_000
MAX_REPEATED_CELLS = 2_000_000
_MAX_MERGED_COLUMNS = 100

# The codes that ECMA-376 gives by number alone. Those for currencies leave the symbol to the reader's computer.
_BUILT_IN = {
    **{"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%", "17": "mmm-yy"},
    **dict.fromkeys(["5", "6", "37", "38", "41", "42"], "#,##0;(#,##0)"),
    **dict.fromkeys(["7", "8", "39", "40", "43", "44"], "#,##0.00;(#,##0.00)"),
}
_CELL = re.compile(r"([A-Z]+)(\d+)")

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|[0#?][0#?,.]*|\.[0#?]+,*|.')
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])*')
_NOT_CODE = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
_CURRENCY = re.compile(r"\[\$([^-\]]*)")
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass
class _SheetDetails:
    """Rows and columns count from 0."""

    formats: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    errors: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    notes: list[tuple[str, str]] = field(default_factory=list)
    """Comments and text boxes, each after the name of its place."""
    filled: int = 0
    area: int = 0
    uncalculated: int = 0
    pictures: int = 0


class _Extent(NamedTuple):
    empty: int
    """Cells without a value, up to each sheet's last row and column with one."""
    repeated: int


class _Format(NamedTuple):
    before: str
    after: str
    shift: int
    digits: int
    decimals: int
    optional_decimals: int
    is_grouped: bool


def read_sheets(file: File) -> Document:
    if not is_zip(file.data):
        return _read_workbook(file.data, "xls", file.aids)
    with open_package(file.data) as archive:
        return _read_workbook(file.data, office_kind(archive), file.aids)


def shown(value: object, code: str = "") -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), code)  # a spreadsheet keeps 15 digits
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, date):
        letters = _NOT_CODE.sub("", code).lower()
        return value.isoformat()[: 7 if "y" in letters and "d" not in letters else None]
    if isinstance(value, time):
        return value.isoformat("seconds")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' if value < timedelta() else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


@rust_errors()
def _read_workbook(data: bytes, kind: str, aids: Aids) -> Document:
    if kind == "ods":
        _check_ods(data)
    composer = Composer()
    shortfalls: list[str] = []
    workbook_details = _WorkbookDetails(open_zip(data)) if kind == "xlsx" else None
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            aids.checkpoint()
            if sheet.typ != SheetTypeEnum.WorkSheet:
                continue
            place = f"sheet {one_line(sheet.name)}{'' if sheet.visible == Visibility.Visible else ' (hidden)'}"
            details = workbook_details.of(sheet.name) if workbook_details else _SheetDetails()
            if details.area - details.filled > MAX_EMPTY_CELLS:
                shortfalls.append(
                    f"The {place} was not read, as it spans over {MAX_EMPTY_CELLS:,} empty cells: "
                    "delete the stray cells far from its data."
                )
                continue
            if rows := _rows(workbook.get_sheet_by_name(sheet.name), details):
                composer.add(f"Sheet: {sheet.name}", place, Kind.HEADING, level=1)
                add_table(composer, rows, f"{place}, row ")
            for where, note in details.notes:
                composer.add(note, f"{place}, {where}", Kind.NOTE)
            shortfalls += _shortfalls(details, place)
        properties = workbook.workbook_properties
    except PasswordError as error:
        raise Unreadable(LOCKED) from error
    except CalamineError as error:
        raise Unreadable(NOT_UNDERSTOOD) from error
    if shortfalls and not composer.blocks:
        raise Unreadable(shortfalls[0][0].lower() + " ".join(shortfalls)[1:-1])
    return compose(
        composer.blocks,
        card=declared_card(properties.title or "", properties.creator or ""),
        extractor=f"sheets 1 (python-calamine {version('python-calamine')})",
        extension=kind,
        shortfalls=shortfalls,
    )


def _check_ods(data: bytes) -> None:
    """Calamine loads all of an ODS file's sheets as it opens it."""
    extent = _ods_extent(open_zip(data))
    if extent.empty > MAX_EMPTY_CELLS or extent.repeated > MAX_REPEATED_CELLS:
        raise Unreadable("its sheets span millions of empty or repeated cells; delete those far from the data")


def _rows(sheet: CalamineSheet, details: _SheetDetails) -> list[Row]:
    if sheet.start is None:
        return []
    rows = []
    # Calamine yields the empty rows above the data, but not the empty columns to its left.
    for index, values in enumerate(sheet.iter_rows()):
        if values.count("") == len(values) and index not in details.errors:
            continue
        formats = details.formats.pop(index, {})
        cells = {
            column: text
            for column, value in enumerate(values, sheet.start[1])
            if value != "" and (text := one_line(shown(value, formats.get(column, ""))))
        }
        if index in details.errors:
            cells = {column: text for column, text in sorted((cells | details.errors[index]).items()) if text}
        if cells:
            rows.append(Row(index + 1, cells))
    _spread_merged(rows, sheet.merged_cell_ranges or [])
    return rows


def _spread_merged(rows: list[Row], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A label merged down serves each row beside it, and one merged across a header each column under it."""
    numbers = [row.number for row in rows]
    for (top, left), (bottom, right) in ranges:
        first = bisect_left(numbers, top + 1)
        if first == len(rows) or numbers[first] != top + 1 or left not in rows[first].cells:
            continue
        cells = rows[first].cells
        if kind_of(label := cells[left]) == "number":
            continue  # repeated, it would be counted twice
        for index in range(first + 1, bisect_left(numbers, bottom + 2)):
            rows[index] = Row(numbers[index], dict(sorted(({left: label} | rows[index].cells).items())))
        if right > left and len(cells) > 1 and all(kind_of(cell) != "number" for cell in cells.values()):
            spread = dict.fromkeys(range(left, min(right + 1, left + _MAX_MERGED_COLUMNS)), label)
            rows[first] = Row(numbers[first], dict(sorted((spread | cells).items())))


def _shortfalls(details: _SheetDetails, place: str) -> list[str]:
    shortfalls = [unread_sentence(Counter(picture=details.pictures), f" on {place}")] if details.pictures else []
    if details.uncalculated:
        shortfalls.append(
            f"No result is saved for {counted(details.uncalculated, 'formula')} on {place}: "
            "open the file in a spreadsheet program and save it."
        )
    return shortfalls


class _WorkbookDetails:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._names = {name.lower(): name for name in archive.namelist()}
        links = self._links("xl/workbook.xml")
        sheets = self._xml("xl/workbook.xml").iter("{*}sheet")
        self._parts = {attribute(sheet, "name"): links[attribute(sheet, "id")][1] for sheet in sheets}
        styles = self._xml("xl/styles.xml")
        own = styles.iterfind("{*}numFmts/{*}numFmt")
        codes = _BUILT_IN | {attribute(code, "numFmtId"): attribute(code, "formatCode") for code in own}
        cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        self._formats = {str(index): codes.get(attribute(style, "numFmtId"), "") for index, style in cell_styles}

    def of(self, sheet: str) -> _SheetDetails:
        details = self._scan(self._parts[sheet])
        for kind, part in self._links(self._parts[sheet]).values():
            if kind == "comments":
                for comment in self._xml(part).iter("{*}comment"):
                    details.notes.append((f"comment on {attribute(comment, 'ref')}", _text(comment)))
            elif kind == "drawing":
                drawing = self._xml(part)
                details.notes += [("text box", _text(paragraph)) for paragraph in drawing.iter("{*}p")]
                for picture in drawing.iter("{*}pic"):
                    details.pictures += is_large(picture.find("{*}spPr/{*}xfrm/{*}ext"))
        return details

    def _scan(self, part: str) -> _SheetDetails:
        details = _SheetDetails()
        row_index, width, height = -1, 0, 0
        with self._archive.open(self._names[part.lower()]) as file:
            for _, row in etree.iterparse(file, tag="{*}row", resolve_entities=False, remove_comments=True):
                row_index, column = int(row.get("r") or row_index + 2) - 1, -1
                for cell in row:
                    address = _CELL.match(cell.get("r", ""))
                    column = _column(address[1]) if address else column + 1
                    if not len(cell):
                        continue
                    details.filled += 1
                    width, height = max(width, column + 1), max(height, int(address[2]) if address else row_index + 1)
                    kind = cell.get("t", "n")
                    if kind == "e":
                        details.errors[row_index][column] = cell.findtext("{*}v") or ""
                    elif kind in ("n", "d"):
                        details.uncalculated += cell[0].tag.endswith("}f") and not cell.findtext("{*}v")
                        if code := self._formats.get(cell.get("s", "0")):
                            details.formats[row_index][column] = code
                row.clear()
        details.area = width * height
        return details

    def _xml(self, part: str) -> etree._Element:
        name = self._names.get(part.lower())
        return parse_xml(self._archive.read(name) if name else b"<absent/>")

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and path of each part that this one refers to, by its id."""
        folder, name = posixpath.split(part)
        return {
            attribute(link, "Id"): (
                attribute(link, "Type").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, attribute(link, "Target"))).lstrip("/"),
            )
            for link in self._xml(f"{folder}/_rels/{name}.rels")
        }


def _text(element: etree._Element) -> str:
    return "".join(run.text or "" for run in element.iter("{*}t"))


@lru_cache(maxsize=20_000)
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _ods_extent(archive: ZipFile) -> _Extent:
    area = filled = written = 0
    rows = width = height = 0
    with archive.open("content.xml") as file:
        for _, element in etree.iterparse(file, tag=(f"{_TABLE}table-row", f"{_TABLE}table"), resolve_entities=False):
            if element.tag == f"{_TABLE}table":
                area += width * height
                rows = width = height = 0
                continue
            copies, columns = int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
            rows += copies
            for cell in element:
                across = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                columns += across
                if cell.get(_VALUE_TYPE) or len(cell):
                    written, filled = written + 1, filled + copies * across
                    width, height = max(width, columns), rows
            element.clear()
    return _Extent(area - filled, filled - written)


def _number(value: Decimal, code: str) -> str:
    positive, negative = _formats(code)
    form = negative if value < 0 and negative else positive
    if not form or not value.is_finite():
        return f"{value:f}" if abs(value.adjusted()) < 20 else str(value)
    size = abs(value).scaleb(form.shift).quantize(Decimal(1).scaleb(-form.decimals), context=_WIDE)
    whole, _, fraction = f"{size:{',' if form.is_grouped else ''}f}".partition(".")
    kept = form.decimals - form.optional_decimals
    fraction = fraction[:kept] + fraction[kept:].rstrip("0")
    text = f"{form.before}{whole.zfill(form.digits)}{'.' if fraction else ''}{fraction}{form.after}".strip()
    # A loss that is shown only by its colour needs a sign here.
    is_signed = form is negative and any(mark in form.before + form.after for mark in "-−–(")
    return f"-{text}" if value < 0 and not is_signed else text


@lru_cache(maxsize=1000)
def _formats(code: str) -> tuple[_Format | None, _Format | None]:
    if re.search(r"\[[<>=]", code):
        return None, None
    sections = [*filter(None, _SECTION.findall(code)), "", ""]
    return _parse(sections[0]), _parse(sections[1])


def _parse(section: str) -> _Format | None:
    """None for fractions, exponents, telephone numbers and whatever else has not exactly one run of digits."""
    literals, pattern, shift = [""], "", 0
    for token in _TOKEN.findall(section):
        if token[0] in "0#?" or (token[0] == "." and len(token) > 1):
            literals.append("")
            pattern = token
        elif token[0] == "[":
            literals[-1] += currency[1] if (currency := _CURRENCY.match(token)) else ""
        elif token[0] not in "_*":
            literals[-1] += token.strip('"').removeprefix("\\")
            shift += 2 * (token == "%")
    if len(literals) != 2:
        return None
    digits = pattern.rstrip(",")
    whole, _, fraction = digits.partition(".")
    decimals = min(len(fraction), 30)
    shift -= 3 * (len(pattern) - len(digits))
    optional = max(decimals - len(fraction.rstrip("#?")), 0)
    return _Format(literals[0], literals[1], shift, whole.count("0"), decimals, optional, "," in whole)
