"""The lines of a company register's record. Connectors write them, and the ownership is read from nothing else."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from shoeleather.text.blocks import CELL_SEPARATOR

COMPANIES_HOUSE = "Companies House"
THROUGH_A_TRUST = "through a trust"


class Label(StrEnum):
    """Stored jobs are verified by these words, so none may change."""

    NAME = "Registered name"
    FORMER_NAME = "Former name"
    OTHER_NAME = "Other name"
    NUMBER = "Company number"
    LEI = "LEI"
    REGISTER = "Register"
    JURISDICTION = "Jurisdiction"
    STATUS = "Status"
    INCORPORATED = "Incorporated"
    ADDRESS = "Registered office"
    OFFICER = "Officer"
    CORPORATE_OFFICER = "Corporate officer"
    OWNER = "Person with significant control"
    CORPORATE_OWNER = "Entity with significant control"
    PARENT = "Direct parent, which consolidates its accounts"
    ULTIMATE_PARENT = "Ultimate parent, which consolidates its accounts"
    ROLE = "Role"
    BORN = "Born"
    SHARES = "Shares"
    VOTES = "Voting rights"
    CONTROL = "Other control"
    SINCE = "From"
    UNTIL = "Until"
    STATEMENT = "Statement on who controls it"
    EXEMPTION = "Exempt from naming who controls it"
    EXCEPTION = "Reason for reporting no parent"

    @property
    def former(self) -> str:
        return f"Former {self[0].lower()}{self[1:]}"


@dataclass(frozen=True)
class Line:
    """One line of a record, with its place in the stored text."""

    text: str
    source: str = ""
    start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def key(self) -> str:
        return f"{self.source}:{self.start}"

    @cached_property
    def _fields(self) -> dict[str, str]:
        cells = (cell.partition(": ") for cell in self.text.split(CELL_SEPARATOR)[1:])
        return {label: value for label, _, value in cells}

    def get(self, label: str) -> str:
        return self._fields.get(label, "")


def lines_in(text: str, source: str = "") -> list[Line]:
    rows = (found for found in re.finditer(r".+", text) if CELL_SEPARATOR in found[0])
    return [Line(found[0], source, found.start()) for found in rows if not found[0].startswith("# ")]


def uk_number(typed: str) -> str:
    """Returns a Companies House number in its eight characters, or nothing if the text cannot be one."""
    found = re.fullmatch(r"([A-Z]{2}|R|)(\d{1,8})([A-Z]{0,2})", re.sub(r"[\s.-]", "", typed).upper())
    if not found:
        return ""
    number = found[1] + (found[2].lstrip("0") + found[3]).zfill(8 - len(found[1]))
    return number if len(number) == 8 else ""
