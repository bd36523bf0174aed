"""The lines of a company register's record, which connectors write, and the companies, officers and owners in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from shoeleather.records.ownership import Band, Party, Tie, TieKind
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


_TIES = {
    Label.OFFICER: TieKind.OFFICER,
    Label.CORPORATE_OFFICER: TieKind.OFFICER,
    Label.OWNER: TieKind.OWNER,
    Label.CORPORATE_OWNER: TieKind.OWNER,
    Label.PARENT: TieKind.PARENT,
    Label.ULTIMATE_PARENT: TieKind.ULTIMATE_PARENT,
}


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


def company_in(lines: Sequence[Line]) -> Party | None:
    """Returns the company whose record the lines are."""
    if not (identity := next((line for line in lines if line.get(Label.NAME)), None)):
        return None
    company = _party(identity.get(Label.NAME), identity)
    company.status, company.incorporated = identity.get(Label.STATUS), identity.get(Label.INCORPORATED)
    company.former_names, company.other_names = _values(lines, Label.FORMER_NAME), _values(lines, Label.OTHER_NAME)
    company.address = next(iter(_values(lines, Label.ADDRESS)), "")
    company.finding_ids = [line.key for line in lines if line is identity or line.get(Label.FORMER_NAME)]
    return company


def tie_in(line: Line) -> tuple[Party, Tie] | None:
    """Returns whom the line names and what they are to its company, both as yet with no ids."""
    for label, kind in _TIES.items():
        if name := line.get(label) or line.get(label.former):
            holder = _party(name, line)
            holder.is_person = label in (Label.OFFICER, Label.OWNER)
            return holder, Tie(
                kind=kind,
                is_current=bool(line.get(label)),
                role=line.get(Label.ROLE),
                shares=_band(line.get(Label.SHARES)),
                votes=_band(line.get(Label.VOTES)),
                control=list(filter(None, line.get(Label.CONTROL).split("; "))),
                since=line.get(Label.SINCE),
                until=line.get(Label.UNTIL),
                finding_ids=[line.key],
            )
    return None


def _party(name: str, line: Line) -> Party:
    number, registry = line.get(Label.NUMBER), line.get(Label.REGISTER)
    is_british = registry == COMPANIES_HOUSE
    return Party(
        name=name,
        born=line.get(Label.BORN),
        number=(is_british and uk_number(number)) or (number if any(map(str.isdigit, number)) else ""),  # not "N/A"
        registry=registry,
        lei=line.get(Label.LEI),
        jurisdiction=line.get(Label.JURISDICTION) or ("GB" if is_british else ""),
    )


def _values(lines: Sequence[Line], label: Label) -> list[str]:
    return list(dict.fromkeys(value for line in lines if (value := line.get(label))))


def _band(text: str) -> Band | None:
    found = re.fullmatch(r"(\d+)% to (\d+)%", text)
    return Band(low=int(found[1]), high=int(found[2])) if found else None
