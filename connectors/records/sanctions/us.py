"""Reads the US Consolidated Screening List. Its parts, from three departments, mean different things."""

import re
from collections.abc import Iterator

from slugify import slugify

from connectors.lookup import Answer, Original, joined
from connectors.records.sanctions.entries import ALIAS, Download, Entry, Read, csv_rows
from connectors.records.sanctions.ofac import ofac_page

_NEEDED = {"source", "entity_number", "name", "alt_names", "dates_of_birth", "end_date"}
_SUCCESSORS = re.compile(r"[;,]? and any successor.*", re.IGNORECASE)
# Commerce writes the parent's name first, and then that of the party.
_PARENT = re.compile(r".*(?:affiliated entity:|subordinate institution -|and subordinate entity)", re.IGNORECASE)
_DETAILS = (
    {"dates_of_birth": "Born", "places_of_birth": "Place of birth", "nationalities": "Nationality", "title": "Title"},
    {"license_requirement": "Licence required", "license_policy": "Licence policy"},
    {"federal_register_notice": "Federal Register notice"},
    {"ids": "Identifiers"},
    {"addresses": "Address"},
    {"remarks": "Remarks"},
)


def read_us(answer: Answer) -> Download:
    (header,), rows = csv_rows(answer, _NEEDED)

    def entries() -> Iterator[Read]:
        for row in rows:
            if isinstance(row, str):
                yield row
            elif entry := _entry(dict(zip(header, map(str.strip, row), strict=True))):
                yield entry, Original.of_rows([header, row])
            else:
                yield " ".join(row)

    return Download(None, entries())


def _entry(row: dict[str, str]) -> Entry | None:
    name, source, number = (
        _PARENT.sub("", _SUCCESSORS.sub("", row["name"])).strip(),
        row["source"],
        row["entity_number"],
    )
    if not (name and source):
        return None
    anchor = slugify(f"{source.rpartition('(')[2].partition(')')[0]} {row.get('_id') or name}")
    is_sdn = "(SDN)" in source and number
    aliases = [alias.strip().removeprefix("and ") for alias in row["alt_names"].split(";")]
    details = [{label: row.get(column, "") for column, label in line.items()} for line in _DETAILS]
    return Entry(
        name=name,
        url=ofac_page(number) if is_sdn else f"https://www.trade.gov/consolidated-screening-list#{anchor}",
        listing={
            "On a US sanctions or export-control list": source,
            "Programs": row.get("programs", ""),
            "From": row.get("start_date", ""),
            "Until": row["end_date"],
            "Type": row.get("type", ""),
        },
        listed_as=joined(source, row["end_date"] and f"until {row['end_date']}"),
        aliases=dict.fromkeys(filter(None, aliases), ALIAS),
        details=[{"The list's wording": row["name"] if row["name"] != name else ""}, *details],
        births=[born.strip() for born in row["dates_of_birth"].split(";") if born.strip()],
    )
