"""Builds the files of artifacts/ from a report as it has been signed off."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from slugify import slugify

from shoeleather.records import Report
from shoeleather.records.tables import Cell, Part, Table, TableKind, UserTable
from shoeleather.report.render import render
from shoeleather.report.views import ReportView
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.text.spreadsheets import as_csv, inert, inert_csv

Rows = Iterator[Sequence[object]]

_RECEIPT = ("Finding", "Quote", "Source", "Caveats")


def artifacts_of(folder: JobFolder, report: Report, with_users_table: bool = True) -> dict[str, bytes]:
    """Returns the files by their paths under artifacts/."""
    files, view = {}, ReportView(report)
    for table in report.tables:
        files[f"{table.name}.ledger.csv"] = inert_csv(_ledger(table))
        if table.kind == TableKind.LIST:
            files[f"{table.name}.csv"] = inert_csv(_list(table, view))
        elif table.kind == TableKind.DOSSIERS:
            files[f"{table.name}.csv"] = inert_csv(_across_files(table, view))
            files |= {_dossier_path(part): _dossier(part, report, view) for part in table.parts if part.question_id}
        elif table.kind == TableKind.GRID:
            files[f"{table.name}.csv"] = inert_csv(_grid(table))
            files[f"{table.name}.cells.csv"] = inert_csv(_grid_cells(table, view))
        elif table.kind == TableKind.FILLED and folder.users_table_file.exists():
            own = read_record(folder.users_table_file, UserTable)
            files[f"{table.name}.cells.csv"] = inert_csv(_filled_cells(table, own, view))
            if with_users_table:
                files[f"{table.name}.csv"] = as_csv(_filled(table, own), own.delimiter)
    return files


def _ledger(table: Table) -> Rows:
    yield "Part", "Status", "Findings", "Reason"
    for part in table.parts:
        yield part.name, part.status, len({cell.finding_id for cell in part.cells}), part.reason


def _receipt(finding_id: str, view: ReportView) -> tuple[str, ...]:
    quote = view.quote(finding_id)
    place = ", ".join(filter(None, [view.source(quote).name or view.source(quote).url, quote.where]))
    return finding_id, quote.text, place, "; ".join(view.labels(finding_id))


def _values(cells: Sequence[Cell], column: str) -> str:
    return "; ".join(dict.fromkeys(cell.value for cell in cells if cell.column == column))


def _list(table: Table, view: ReportView) -> Rows:
    columns = list(dict.fromkeys(cell.column for part in table.parts for cell in part.cells))
    yield "Part", *columns, *_RECEIPT
    for part in table.parts:
        rows = defaultdict(list)
        for cell in part.cells:
            rows[cell.finding_id].append(cell)
        for finding_id, cells in rows.items():
            yield part.name, *(_values(cells, column) for column in columns), *_receipt(finding_id, view)


def _across_files(table: Table, view: ReportView) -> Rows:
    yield "File", "Status", "Dossier", "Names", "Dates", "Amounts", "Findings", "First quote", "Reason"
    for part in table.parts:
        cited = [one for statement in view.stated(part.question_id) for one in statement.finding_ids]
        found = (_values(part.cells, column) for column in ("Names", "Dates", "Amounts"))
        dossier, first = _dossier_path(part) if part.question_id else "", view.quote(cited[0]).text if cited else ""
        yield part.name, part.status, dossier, *found, " ".join(cited), first, part.reason


def _grid(table: Table) -> Rows:
    yield "File", *table.columns, "Status", "Citations"
    for part in table.parts:
        answers = {cell.column: cell.answer for cell in part.cells}
        cited = (f"question {table.columns.index(cell.column) + 1}: finding {cell.finding_id}" for cell in part.cells)
        yield part.name, *(answers.get(column, "") for column in table.columns), part.status, ", ".join(cited)


def _grid_cells(table: Table, view: ReportView) -> Rows:
    yield "File", "Question", "Answer", *_RECEIPT
    for part in table.parts:
        yield from ((part.name, cell.column, cell.answer, *_receipt(cell.finding_id, view)) for cell in part.cells)


def _dossier_path(part: Part) -> str:
    return f"dossiers/{slugify(part.name, max_length=80)}-{slugify(part.question_id or '')}.md"


def _dossier(part: Part, report: Report, view: ReportView) -> bytes:
    return render("dossier.md", part=part, report=report, view=view).encode()


def _fillings(table: Table, own: UserTable) -> Iterator[tuple[int, Cell]]:
    """Yields each cell that was filled in, with its row. Rows may share a key."""
    cells = {part.name: part.cells for part in table.parts}
    for row, key in own.keys().items():
        for cell in cells.get(key, []):
            if cell.column in own.open_columns(row) and own.cell(row, own.targets[cell.column]) != cell.value:
                yield row, cell


def _filled_cells(table: Table, own: UserTable, view: ReportView) -> Rows:
    yield "Row", "Key", "Column", "Value", "Was", *_RECEIPT, "Answer"
    for row, cell in _fillings(table, own):
        was = own.cell(row, own.targets[cell.column])
        receipt = _receipt(cell.finding_id, view)
        yield row + 1, own.cell(row, own.key), cell.column, cell.with_scale, was, *receipt, cell.answer


def _filled(table: Table, own: UserTable) -> list[list[str]]:
    """The user's cells stay as they are, formulas too. Citations go in a new last column."""
    width = max(*map(len, own.rows), max(own.targets.values(), default=0) + 1) + 1
    rows = [row + [""] * (width - len(row)) if row else [] for row in own.rows]
    for name, at in [*own.targets.items(), ("Citations", width - 1)]:
        rows[own.header][at] = rows[own.header][at] or inert(name)
    cited = defaultdict(list)
    for row, cell in _fillings(table, own):
        rows[row][own.targets[cell.column]] = inert(cell.with_scale)
        cited[row].append(f"{cell.column}: finding {cell.finding_id}")
    for row, citations in cited.items():
        rows[row][-1] = inert(", ".join(citations))
    return rows
