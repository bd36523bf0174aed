"""Candidates in US states. North Carolina publishes a file; other states' sites are searched through the web."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from urllib.parse import quote

from pydantic import Field

from connectors.errors import Unavailable
from connectors.lookup import Connector, Family, Lead, Options, Original, Record, Service, has_name, site_search
from connectors.lookup.results import in_iso
from shoeleather.text.lexicon import STATE_CODES
from shoeleather.text.terms import words

_FILES = "https://s3.amazonaws.com/dl.ncsbe.gov/Elections"
_SITES = {
    "AZ": "azsos.gov",
    "CA": "sos.ca.gov",
    "FL": "elections.myflorida.com",
    "IL": "elections.il.gov",
    "MD": "elections.maryland.gov",
    "SC": "scvotes.sc.gov",
}
_CANDIDACY = ("election_dt", "contest_name", "name_on_ballot", "party_candidate")
_FULL_NAME = ("first_name", "middle_name", "last_name")
# The others hold home addresses, phone numbers and e-mail addresses, which are never stored.
_COLUMNS = (*_CANDIDACY, *_FULL_NAME, "county_name", "party_contest", "candidacy_dt")
_MAX_COUNTIES = 8
_FRESH_HOURS = 6


class _Options(Options):
    state: str | None = Field(None, pattern=r"^[A-Za-z]{2}$", description=f"NC, the default, or {', '.join(_SITES)}")
    year: int | None = Field(None, ge=2010, description="Of the election, for NC; by default the latest even year")


def search(service: Service, query: str, options: _Options) -> Iterator[Record | Lead]:
    state = (options.state or "NC").upper()
    if state in _SITES:
        yield from site_search(_SITES[state])(service, query, options)
        return
    if state != "NC":
        raise Unavailable(f"No list of candidates is known for {state}, only for NC, {', '.join(_SITES)}.")
    year = options.year or datetime.now(UTC).year // 2 * 2
    scope = f"Only North Carolina's candidates of {year} were searched."
    (service.notes if options.state else service.shortfalls).append(scope)
    path = f"/{year}/Candidate%20Filing/Candidate_Listing_{year}.csv"
    candidacies = defaultdict(list)  # each has a row for every county that votes on it
    file = service.cached(f"nc-{year}.csv", _FRESH_HOURS, partial(_download, service, path))
    with file.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            candidacies[tuple(row[column] for column in _CANDIDACY)].append(row)
    wanted = _unpadded(re.sub(r"\b[A-Za-z]\b\.?", "", query).strip() or query)  # the file may lack an initial
    found = [rows for rows in candidacies.values() if any(has_name(label, wanted) for label in _labels(rows[0]))]
    # Names are compared by their stems and without small words, so that US Senate also finds the state's senate.
    found.sort(key=lambda rows: not any(set(words(wanted)) <= set(words(label)) for label in _labels(rows[0])))
    for rows in service.listed(found):
        yield _record(rows, _FILES + path)


def _download(service: Service, path: str, file: Path) -> None:
    answer = service.download(path)
    reader = csv.DictReader(io.StringIO(answer.text, newline=""))
    rows = [[row.get(column) for column in _COLUMNS] for row in reader]
    if not rows or any(None in row for row in rows):  # a column has gone, or the file was cut short
        answer.refuse("the list of candidates that we know")
    file.write_bytes(Original.of_rows([_COLUMNS, *([str(cell).strip() for cell in row] for row in rows)]).content)


def _labels(row: dict[str, str]) -> tuple[str, str]:
    return " ".join(row[column] for column in ("name_on_ballot", *_FULL_NAME)), _unpadded(row["contest_name"])


def _unpadded(text: str) -> str:
    """The file has DISTRICT 04."""
    return re.sub(r"\b0+(?=\d)", "", text)


def _record(rows: list[dict[str, str]], file_url: str) -> Record:
    row, counties = rows[0], sorted({row["county_name"] for row in rows})
    election = f"{row['party_contest']} primary" if row["party_contest"] else "election"
    candidacy = {
        "Filed in North Carolina as a candidate for": row["contest_name"],
        f"In the {election} of": in_iso(row["election_dt"]),
        "Party": row["party_candidate"],
        "Filed": in_iso(row["candidacy_dt"]),
        "Counties that vote": counties if len(counties) <= _MAX_COUNTIES else None,
    }
    return Record(
        title=f"{row['name_on_ballot']}, candidate for {row['contest_name']}",
        subject=row["name_on_ballot"],
        url=f"{file_url}#{quote('/'.join(row[column] for column in _CANDIDACY))}",
        original=Original.of_rows([_COLUMNS, *(list(row.values()) for row in rows)]),
        facts=[candidacy],
    )


SPEC = Connector(
    name="state_election",
    publisher="State election boards",
    family=Family.MONEY,
    description="Who has filed to run for office in North Carolina, by name or contest; six more states by web search",
    search=search,
    takes="name",
    options=_Options,
    endpoint=_FILES,
    tested="documented",
    search_form="https://www.usa.gov/state-election-office",
    probe="NC House of Representatives",
    cues=("candidate filing", "filed to run", "on the ballot", "candidate list", "state election"),
    cued_options={name.lower(): {"state": code} for name, code in STATE_CODES.items()},
    caveat="Only North Carolina has a full list, which does not mark withdrawals. Other states get a site search.",
)
