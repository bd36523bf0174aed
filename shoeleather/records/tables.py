"""A report's tables. They point at findings, and artifacts/ is written from them."""

import re
from enum import StrEnum

from pydantic import Field

from shoeleather.records.base import Record

# "Total Energies" is a company, so nothing may follow but a colon, a year or an aside.
_TOTAL = re.compile(r"(?:(?:grand|sub)[ -]?)?totals?(?: (?:for )?(?:\d{4}|\(.*\)))? ?:?", re.IGNORECASE)


class TableKind(StrEnum):
    LIST = "list"
    FILLED = "filled"
    DOSSIERS = "dossiers"
    GRID = "grid"


class PartStatus(StrEnum):
    COMPLETE = "complete"
    PARTIAL = "partial"
    EMPTY = "empty"
    UNCHECKED = "unchecked"


class Cell(Record):
    column: str
    value: str = Field(description="As its finding's quote spells it")
    finding_id: str
    answer: str = Field("", description="The short answer that it came from, with any scale and period")

    @property
    def with_scale(self) -> str:
        """A table says in its heads that "66,608" is "$66,608 million"."""
        digits = re.search(r"\d[\d,.]*\d|\d", self.value)
        scaled = digits and re.match(rf"\D{{0,5}}{re.escape(digits[0])} (?:thousand|[mb]illion)\b", self.answer)
        return scaled[0] if scaled and not re.search(r"thousand|illion", self.value) else self.value


class Part(Record):
    """A line of the ledger: a state or year of a list, a key of the user's table, or a file."""

    name: str
    question_id: str | None
    status: str
    reason: str = ""
    cells: list[Cell] = []


class Table(Record):
    name: str = Field(pattern=r"^[\w-]+$", description="Of its files in artifacts/")
    kind: str
    parts: list[Part]
    columns: list[str] = Field([], description="Of a grid: the questions")


class UserTable(Record):
    """plan/table.json: the user's own, cell for cell."""

    sha256: str
    delimiter: str
    rows: list[list[str]]
    header: int = Field(description="The index of its row")
    key: int = Field(description="The index of its column")
    targets: dict[str, int]
    update_existing: bool = False

    def cell(self, row: int, column: int) -> str:
        return " ".join(self.rows[row][column].split()) if column < len(self.rows[row]) else ""

    def keys(self) -> dict[int, str]:
        """Returns each row's key. A header may be repeated further down, and a row of totals is no key."""
        keys = ((row, self.cell(row, self.key)) for row in range(self.header + 1, len(self.rows)))
        header = self.rows[self.header]
        return {row: key for row, key in keys if key and self.rows[row] != header and not _TOTAL.fullmatch(key)}

    def open_columns(self, row: int) -> list[str]:
        return [name for name, at in self.targets.items() if self.update_existing or not self.cell(row, at)]
