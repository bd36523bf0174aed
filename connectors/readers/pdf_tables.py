"""Names a table's headers in the place of its rows, so that they show beside a quote from any page of it."""

import re
from dataclasses import dataclass, field

from shoeleather.text.blocks import CELL_SEPARATOR

_MAX_INTERRUPTION = 4  # lines between two rows of a table: a wrapped cell, or a page's footer and header
_MAX_HEADER_ROWS = 3
_MAX_HEADER_WORDS = 8  # in a cell
_MAX_NAME = 300
_YEAR = re.compile(r"(?:19|20)\d\d")
_CAPTION = re.compile(r"(?:Table|Schedule|Exhibit|Appendix)\b", re.IGNORECASE)


@dataclass
class _Table:
    headers: list[list[str]]
    rows: list[tuple[int, int, int]] = field(default_factory=list)  # page, start, end

    def takes(self, cells: list[str]) -> bool:
        """Empty cells leave no trace, so a row may be narrower than its header."""
        widths = [len(header) for header in self.headers]
        return max(2, max(widths) / 2) <= len(cells) <= sum(widths) + (max(widths) + 1) // 3 + 1


def table_places(pages: list[str], starts: list[int]) -> list[tuple[int, str]]:
    """An empty name ends a place. Only figures under words show that a row is a header, so other tables get none."""
    places: dict[int, str] = {}
    for table in _tables(pages):
        if len(table.rows) < 2 or len(table.headers) > _MAX_HEADER_ROWS:
            continue
        header = " / ".join(CELL_SEPARATOR.join(cells) for cells in table.headers)
        header = header if len(header) <= _MAX_NAME else header[:_MAX_NAME] + "…"
        previous = None
        for page, start, end in table.rows:
            if previous == (page, start - 1):
                del places[starts[page] + start - 1]
            else:
                places[starts[page] + start] = f"p. {page + 1}, table headed “{header}”"
            places[starts[page] + end] = ""
            previous = (page, end)
    return list(places.items())


def is_figure(cell: str) -> bool:
    return sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def _tables(pages: list[str]) -> list[_Table]:
    tables: list[_Table] = []
    table, interruption = None, 0
    for number, page in enumerate(pages):
        for line in re.finditer(r".+", page):
            cells = line[0].split(CELL_SEPARATOR)
            has_figures = any(is_figure(cell) and not _YEAR.fullmatch(cell) for cell in cells)
            if table and has_figures and table.takes(cells):
                table.rows.append((number, *line.span()))
                interruption = 0
            elif not has_figures and _may_be_header(cells):
                if table and not table.rows:
                    table.headers.append(cells)
                else:
                    table = _Table([cells])
                    tables.append(table)
                interruption = 0
            else:
                interruption += 1
                if interruption > _MAX_INTERRUPTION or _CAPTION.match(line[0]):
                    table = None
    return tables


def _may_be_header(cells: list[str]) -> bool:
    return len(cells) > 1 and all(len(cell.split()) <= _MAX_HEADER_WORDS and ":" not in cell for cell in cells)
