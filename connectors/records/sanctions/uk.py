"""Reads the UK Sanctions List, which has a row for each pairing of an entry's names, addresses and dates."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import takewhile
from sys import intern
from urllib.parse import quote

from connectors.lookup import Answer, Original, joined
from connectors.records.sanctions.entries import ALIAS, WEAK, Download, Entry, Read, csv_rows

_NAME = [f"Name {number}" for number in range(1, 7)]
_ADDRESS = [*(f"Address Line {number}" for number in range(1, 7)), "Address Postal Code", "Address Country"]
_NEEDED = {"Unique ID", "Name type", "Name non-latin script", "Regime Name", "Designation Type", *_NAME}
_DETAILS = {
    "Nationality(/ies)": "Nationality",
    "Position": "Position",
    "Business registration number (s)": "Registration number",
    "Parent company": "Parent company",
    "Subsidiaries": "Subsidiaries",
    "IMO number": "IMO number",
    "Current owner/operator (s)": "Owner or operator",
    "Current believed flag of ship": "Believed flag",
}

Row = dict[str, str]


def read_uk(answer: Answer) -> Download:
    (first, header), rows = csv_rows(answer, _NEEDED, preamble=1)
    dated = re.fullmatch(r"Report Date: *(\S+)", "".join(first).strip()) or answer.refuse("a dated list")

    def entries() -> Iterator[Read]:
        by_id, column = defaultdict(list), header.index("Unique ID")
        for row in rows:
            if isinstance(row, str):
                yield row
            else:
                by_id[row[column]].append(list(map(intern, row)))  # most cells repeat those of the row before
        for own in by_id.values():
            if entry := _entry([dict(zip(header, map(str.strip, row), strict=True)) for row in own]):
                yield entry, Original.of_rows([first, header, *own])
            else:
                yield from map(" ".join, own)

    return Download(datetime.strptime(dated[1], "%d-%b-%Y").replace(tzinfo=UTC).date(), entries())


def _entry(rows: Sequence[Row]) -> Entry | None:
    def every(column: str) -> str:
        return "; ".join(dict.fromkeys(part for row in rows for part in row.get(column, "").split("|") if part))

    names: dict[str, str] = {}
    for row in sorted(rows, key=lambda row: row["Name type"].lower() != "primary name"):
        is_weak = row.get("Alias strength", "").lower().startswith("low")
        label = ALIAS + WEAK if is_weak else ALIAS
        for name in filter(None, [joined(*(row[part] for part in _NAME), by=" "), row["Name non-latin script"]]):
            names.setdefault(name, label)
    number, kind = rows[0]["Unique ID"], rows[0]["Designation Type"]
    if not (number and names):
        return None
    name = next(iter(names))
    designated = re.sub(r"\b(\d\d)/(\d\d)/(\d{4})\b", r"\3-\2-\1", every("Date Designated"))
    births = [_iso(born) for born in every("D.O.B").split("; ") if born]
    addresses = dict.fromkeys(joined(*(row.get(part) for part in _ADDRESS)) for row in rows)
    return Entry(
        name=name,
        url=f"https://search-uk-sanctions-list.service.gov.uk/designations/{quote(number)}/{quote(kind)}",
        listing={
            "On the UK sanctions list": number,
            "Under": every("Regime Name"),
            "Designated": designated,
            "Type": kind,
        },
        listed_as=joined(number, every("Regime Name")),
        aliases={alias: label for alias, label in names.items() if alias != name},
        details=[
            {"Sanctions imposed": every("Sanctions Imposed")},
            {"Born": "; ".join(births)} | {label: every(column) for column, label in _DETAILS.items()},
            *({"Address": address} for address in addresses),
        ],
        reasons=every("UK Statement of Reasons"),
        births=births,
    )


def _iso(day: str) -> str:
    """Turns 23/04/1968 into 1968-04-23, and dd/mm/1968 or 00/00/1968 into 1968."""
    if not (parts := re.fullmatch(r"(\w\w)/(\w\w)/(\d{4})", day)):
        return day
    return "-".join(takewhile(lambda part: part.isdigit() and int(part), parts.groups()[::-1]))
