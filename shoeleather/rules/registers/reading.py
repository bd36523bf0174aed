"""Reads companies, officers and owners from the lines of a register's record."""

import re
from collections.abc import Sequence

from shoeleather.records.ownership import Band, Party, Tie, TieKind
from shoeleather.rules.registers.lines import COMPANIES_HOUSE, Label, Line, uk_number

_TIES = {
    Label.OFFICER: TieKind.OFFICER,
    Label.CORPORATE_OFFICER: TieKind.OFFICER,
    Label.OWNER: TieKind.OWNER,
    Label.CORPORATE_OWNER: TieKind.OWNER,
    Label.PARENT: TieKind.PARENT,
    Label.ULTIMATE_PARENT: TieKind.ULTIMATE_PARENT,
}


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
