"""Spreadsheets: XLSX, XLSB, XLS and ODS."""

import io
from bisect import bisect_left
from collections import Counter
from importlib.metadata import version

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum
from python_calamine import SheetVisibleEnum as Visibility

from connectors.errors import Unreadable
from connectors.readers.composing import Composer, counted
from connectors.readers.compound import rust_errors
from connectors.readers.document import Aids, one_line
from connectors.readers.drawings import unread_sentence
from connectors.readers.number_formats import shown
from connectors.readers.ods_extent import ods_extent
from connectors.readers.paragraphs import declared_card
from connectors.readers.tables import add_table
from connectors.readers.unsupported import LOCKED, NOT_UNDERSTOOD
from connectors.readers.xlsx_details import SheetDetails, WorkbookDetails
from connectors.readers.zips import open_zip
from shoeleather.text.blocks import Kind
from shoeleather.text.composing import compose
from shoeleather.text.document import Document
from shoeleather.text.headers import Row, kind_of

# Calamine holds every cell between the first and the last in memory, empty or not.
MAX_EMPTY_CELLS = 20_000_000
MAX_REPEATED_CELLS = 2_000_000
_MAX_MERGED_COLUMNS = 100


@rust_errors()
def read_sheets(data: bytes, kind: str, aids: Aids) -> Document:
    if kind == "ods":
        _check_ods(data)
    composer = Composer()
    shortfalls: list[str] = []
    workbook_details = WorkbookDetails(open_zip(data)) if kind == "xlsx" else None
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            aids.checkpoint()
            if sheet.typ != SheetTypeEnum.WorkSheet:
                continue
            place = f"sheet {one_line(sheet.name)}{'' if sheet.visible == Visibility.Visible else ' (hidden)'}"
            details = workbook_details.of(sheet.name) if workbook_details else SheetDetails()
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
    extent = ods_extent(open_zip(data))
    if extent.empty > MAX_EMPTY_CELLS or extent.repeated > MAX_REPEATED_CELLS:
        raise Unreadable("its sheets span millions of empty or repeated cells; delete those far from the data")


def _rows(sheet: CalamineSheet, details: SheetDetails) -> list[Row]:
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


def _shortfalls(details: SheetDetails, place: str) -> list[str]:
    shortfalls = [unread_sentence(Counter(picture=details.pictures), f" on {place}")] if details.pictures else []
    if details.uncalculated:
        shortfalls.append(
            f"No result is saved for {counted(details.uncalculated, 'formula')} on {place}: "
            "open the file in a spreadsheet program and save it."
        )
    return shortfalls
