"""The user's own table, as a spreadsheet saves it. No cell is tidied, since each is written back."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from connectors.errors import Unreadable
from connectors.readers.decoding import decode
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records.tables import UserTable
from shoeleather.store.files import sha256, typed_path
from shoeleather.text.terms import words

MAX_BYTES = 20_000_000
MAX_ROWS = 10_000
MAX_TARGETS = 100
HEADER_WITHIN = 50  # rows

_DECLARATION = re.compile(r'"?sep=[,;|\t]"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


def read_users_table(brief: Brief) -> UserTable:
    path, key = typed_path(brief.input_csv or ""), brief.key or ""
    data, text = _content(path)
    delimiter, header = _header(text, key, path)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        rows = list(reader)
    except csv.Error:
        raise UsageError(
            f"{path} has a stray or unclosed quotation mark, at or before line {reader.line_num}."
        ) from None
    at = _column(rows[header], key, path)
    assert at is not None
    table = UserTable(
        sha256=sha256(data),
        delimiter=delimiter,
        rows=rows,
        header=header,
        key=at,
        targets=_targets(rows, header, at, brief.target_columns, path),
        update_existing=brief.update_existing,
    )
    _refuse_if_unfit(table, path)
    return table


def _content(path: Path) -> tuple[bytes, str]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if not data or len(data) > MAX_BYTES:
            raise UsageError(f"{path} is {f'larger than {MAX_BYTES:,} bytes' if data else 'empty'}.")
        text = decode(data, None).removeprefix("\ufeff").removesuffix("\x1a")
    except OSError as error:
        raise UsageError(f"Cannot read the table {path}: {error.strerror}.") from error
    except Unreadable as error:
        raise UsageError(f"Cannot read the table {path}: {error}. Save it as CSV.") from error
    declaration = _DECLARATION.match(text)
    return data, text[declaration.end() :] if declaration else text


def _header(text: str, key: str, path: Path) -> tuple[str, int]:
    """The separator and row that give the widest header with the key's column. A title may be that word too."""
    openings: list[tuple[str, int, list[str]]] = []
    for delimiter in ",;\t|":
        with suppress(csv.Error):
            rows = islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), HEADER_WITHIN)
            openings += ((delimiter, at, [cell for cell in row if cell.strip()]) for at, row in enumerate(rows))
    if with_key := [opening for opening in openings if any(_is_named(cell, key) for cell in opening[2])]:
        return max(with_key, key=lambda opening: len(opening[2]))[:2]
    columns = max((cells for *_, cells in openings), key=len, default=[])
    raise UsageError(f"{path} has no column named '{key}'. It seems to have: {', '.join(columns)[:300]}.")


def _is_named(cell: str, name: str) -> bool:
    return (words(cell) or [cell.strip()]) == (words(name) or [name])


def _column(header: Sequence[str], name: str, path: Path) -> int | None:
    exact = [at for at, cell in enumerate(header) if " ".join(cell.split()) == name]
    if len(found := exact or [at for at, cell in enumerate(header) if _is_named(cell, name)]) > 1:
        raise UsageError(f"{path} has {len(found)} columns named '{name}'. Rename all but one.")
    return found[0] if found else None


def _targets(rows: list[list[str]], header: int, key: int, wanted: Sequence[str], path: Path) -> dict[str, int]:
    """A column that the table lacks is added at its right."""
    labels, width = [" ".join(cell.split()) for cell in rows[header]], max(map(len, rows))
    targets = {}
    for name in dict.fromkeys(filter(words, wanted or [label for at, label in enumerate(labels) if at != key])):
        if (at := _column(labels, name, path)) == key:
            raise UsageError(f"'{name}' is the key, so it cannot be filled.")
        targets[name if at is None else labels[at]] = width if at is None else at
        width += at is None
    return targets


def _refuse_if_unfit(table: UserTable, path: Path) -> None:
    keys = table.keys()
    if len(keys) > MAX_ROWS or len(table.targets) > MAX_TARGETS:
        raise UsageError(f"A table may have {MAX_ROWS:,} rows and {MAX_TARGETS} columns to fill. Split {path}.")
    if not keys:
        raise UsageError(f"{path} has no rows with a key under its header.")
    labelled = max(at for at, cell in enumerate(table.rows[table.header]) if cell.strip()) + 1
    for row in (row for row in keys if len(table.rows[row]) > len(table.rows[table.header])):
        if "".join(table.rows[row][labelled:]).strip():
            cause = f"A cell that holds {table.delimiter!r} must be in quotation marks."
            raise UsageError(f"Row {row + 1} of {path} has more cells than the header. {cause}")
    if not any(map(table.open_columns, keys)):
        raise UsageError(f"{path} has no empty cell to fill. Add --target-column NAME, or --update-existing.")
