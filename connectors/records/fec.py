"""US federal candidates, political committees, contributions and independent spending, from the FEC.

Donors' street addresses stay out of the text of a record.
"""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from connectors.lookup import (
    Connector,
    Family,
    Key,
    Listing,
    Options,
    Record,
    Request,
    Service,
    Shape,
    day_of,
    dollars,
    joined,
    per_hour,
)
from connectors.lookup.queries import bare_name
from connectors.lookup.service import in_turn
from shoeleather.text.names import state_in

_SITE = "https://www.fec.gov/data"
_MEMO = "a memo entry, whose amount may also be reported in another entry"
_OFFICES = {"house": "H", "senate": "S", "president": "P"}
_ROLES = {
    "contributions": "Only donors and their employers were matched: for money received, give the committee's ID.",
    "independent_expenditures": "Only spenders and payees were matched: for a candidate, give the candidate's ID.",
}


class _Options(Options):
    kind: Literal["candidates", "all_candidates", "committees", "contributions", "independent_expenditures"] | None = (
        Field(
            None,
            description="By default, candidates and committees. all_candidates lists a cycle's, whatever the query. "
            "Contributions (Schedule A) are found by donor, employer or the receiving committee's ID; "
            "independent expenditures (Schedule E) by spender, payee, or a committee's or candidate's ID",
        )
    )
    cycle: int | None = Field(None, ge=1976, multiple_of=2, description="The even year that ends an election cycle")
    office: Literal["house", "senate", "president"] | None = Field(None, description="That the candidate seeks")
    state: str | None = Field(None, pattern=r"^[A-Za-z]{2}$", description="Of the candidate, committee or donor")
    since: date | None = Field(None, description="The first day of a contribution or expenditure")

    @field_validator("office", mode="before")
    @classmethod
    def _in_any_case(cls, office: Any) -> Any:
        return office.lower() if isinstance(office, str) else office

    @model_validator(mode="after")
    def _a_full_list_has_a_cycle(self) -> Self:
        if self.kind == "all_candidates" and not self.cycle:
            raise ValueError("all_candidates needs a cycle")
        return self


class _Named(Shape):
    name: str | None = None


class _Candidate(Shape):
    candidate_id: str
    name: str | None
    office_full: str | None
    office: str | None = None
    state: str | None = None
    district: str | None = None
    party_full: str | None = None
    election_years: list[int] | None = None
    principal_committees: list[_Named] = []

    def record(self) -> Record:
        candidacy = {
            "Registered with the FEC as a candidate for": self.office_full or "federal office",
            "State": self.state if self.office != "P" else None,
            "District": self.district if self.office == "H" else None,
            "Party": self.party_full,
            "Election years": joined(*map(str, self.election_years or [])),
            "Candidate ID": self.candidate_id,
        }
        return Record(
            title=self.name or self.candidate_id,
            url=f"{_SITE}/candidate/{self.candidate_id}/",
            original=self.original,
            facts=[candidacy, {"Principal campaign committees": [one.name for one in self.principal_committees]}],
        )


class _Committee(Shape):
    committee_id: str
    name: str | None
    committee_type_full: str | None = None
    designation_full: str | None = None
    party_full: str | None = None
    state: str | None = None
    treasurer_name: str | None = None
    affiliated_committee_name: str | None = None
    first_file_date: str | None = None

    def record(self) -> Record:
        registration = {
            "Political committee registered with the FEC, ID": self.committee_id,
            "Type": self.committee_type_full,
            "Designation": self.designation_full,
            "Party": self.party_full,
            "State": self.state,
            "First filing": self.first_file_date,
        }
        ties = {"Treasurer": self.treasurer_name, "Affiliated with": self.affiliated_committee_name}
        url = f"{_SITE}/committee/{self.committee_id}/"
        return Record(title=self.name or self.committee_id, url=url, original=self.original, facts=[registration, ties])


class _Transaction(Shape):
    sub_id: str
    committee_id: str
    committee: _Named | None = None
    memo_code: str | None = None
    memo_text: str | None = None
    pdf_url: str | None = None

    @property
    def filer(self) -> str:
        return (self.committee and self.committee.name) or f"committee {self.committee_id}"

    @property
    def url(self) -> str:
        return f"{_SITE}/committee/{self.committee_id}/#{self.sub_id}"

    @property
    def memo(self) -> dict[str, str | None]:
        return {"Note": _MEMO if self.memo_code == "X" else None, "Filer's remark": self.memo_text}


class _Receipt(_Transaction):
    """Not always a gift: Schedule A also holds loans, refunds and interest."""

    contributor_name: str | None
    contribution_receipt_amount: Decimal | None
    contribution_receipt_date: str | None
    line_number_label: str | None = None
    contributor_city: str | None = None
    contributor_state: str | None = None
    contributor_employer: str | None = None
    contributor_occupation: str | None = None

    def record(self) -> Record:
        payment = {
            "Amount": dollars(self.contribution_receipt_amount),
            "Date": day_of(self.contribution_receipt_date),
            "Reported to the FEC under": self.line_number_label or "receipts (Schedule A)",
            **self.memo,
            "Payer's location": joined(self.contributor_city, self.contributor_state),
            "Payer's employer": self.contributor_employer,
            "Payer's occupation": self.contributor_occupation,
        }
        title = f"Political money from {self.contributor_name or 'an unnamed payer'} to {self.filer}"
        return Record(title=title, url=self.url, original=self.original, facts=[payment], document_url=self.pdf_url)


class _Expenditure(_Transaction):
    payee_name: str | None
    expenditure_amount: Decimal | None
    expenditure_date: str | None
    support_oppose_indicator: str | None
    candidate_name: str | None = None
    expenditure_description: str | None = None
    is_notice: bool | None = None

    def record(self) -> Record:
        stances = {"S": "In support of the candidate", "O": "In opposition to the candidate"}
        spending = {
            stances.get(self.support_oppose_indicator or "", "About the candidate"): self.candidate_name,
            "Amount": dollars(self.expenditure_amount),
            "Date": day_of(self.expenditure_date),
            "Paid to": self.payee_name,
            "Purpose": self.expenditure_description,
            "Reported in": "a 24- or 48-hour notice, which a later report may repeat" if self.is_notice else None,
            **self.memo,
        }
        title = f"Independent campaign expenditure by {self.filer}"
        return Record(title=title, url=self.url, original=self.original, facts=[spending], document_url=self.pdf_url)


_Row = _Candidate | _Committee | _Receipt | _Expenditure
_PATHS: dict[type[_Row], str] = {
    _Candidate: "/candidates/search/",
    _Committee: "/committees/",
    _Receipt: "/schedules/schedule_a/",
    _Expenditure: "/schedules/schedule_e/",
}


class _Paging(Shape):
    count: int
    is_count_exact: bool | None = None
    last_indexes: dict[str, Any] | None = None


class _Results(Shape):
    pagination: _Paging
    results: list[Any]


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    service.notes.append(f"Its {(options.kind or 'candidates and committees').replace('_', ' ')} were searched.")
    if options.kind in _ROLES and not re.fullmatch(r"[A-Za-z]\d\w{7}", query):
        service.notes.append(_ROLES[options.kind])
    return in_turn(service, [_search(service, shape, params) for shape, params in _requests(query, options)])


def _requests(query: str, options: _Options) -> Iterator[tuple[type[_Row], dict[str, Any]]]:
    kind, cycle, state = options.kind, options.cycle, options.state and options.state.upper()
    office, since = _OFFICES.get(options.office or ""), options.since and options.since.isoformat()
    # Its own `cycle` would add senators who are not up for election. The odd year has special elections.
    race = {"election_year": cycle and [cycle - 1, cycle], "office": office, "state": state}
    if kind == "all_candidates":
        yield _Candidate, race
        return
    name = bare_name(query)
    committee = {"committee_id": name.upper()} if re.fullmatch(r"C\d{8}", name.upper()) else None
    candidate = {"candidate_id": name.upper()} if re.fullmatch(r"[HSP]\d\w\w\d{5}", name.upper()) else None
    if kind == "candidates" or not (kind or committee):
        yield _Candidate, race | (candidate or {"q": name})
    if kind in (None, "committees"):
        yield _Committee, {"cycle": cycle, "state": state, **(committee or candidate or {"q": name})}
    if kind == "contributions":
        within = {"two_year_transaction_period": cycle, "contributor_state": state, "min_date": since}
        for party in [committee] if committee else [{"contributor_name": name}, {"contributor_employer": name}]:
            yield _Receipt, {**within, **party, "sort": "-contribution_receipt_date"}
    if kind == "independent_expenditures":
        within = {"cycle": cycle, "candidate_office": office, "candidate_office_state": state, "min_date": since}
        for party in [by_id] if (by_id := committee or candidate) else [{"q_spender": name}, {"payee_name": name}]:
            yield _Expenditure, {**within, **party, "most_recent": True, "sort": "-expenditure_date"}


def _search(service: Service, shape: type[_Row], params: dict[str, Any]) -> Iterator[Record]:
    size, seen = min(service.limit, 100), 0

    def page(cursor: dict[str, Any]) -> Listing[_Row]:
        nonlocal seen
        found = service.get(_PATHS[shape], {**params, "per_page": size, **cursor}).json(_Results)
        rows, paging = [shape.model_validate(row) for row in found.results], found.pagination
        seen += len(rows)
        total = None if paging.is_count_exact is False else paging.count
        following = paging.last_indexes if shape in (_Receipt, _Expenditure) else {"page": cursor.get("page", 1) + 1}
        has_more = len(rows) >= size if total is None else seen < total
        return Listing(rows, total, following if has_more else None)

    return (row.record() for row in service.paged(page, first={}))


def _race_in(text: str) -> list[Request]:
    """All who stand for an office, if that is what is asked."""
    office = re.search(r"\b(senate|house|president)(?:ial)?\b", text, re.IGNORECASE)
    asks_for_all = re.search(r"\b(?:candidates|who (?:is|was|are) running|who ran)\b", text, re.IGNORECASE)
    state, year = state_in(text), re.search(r"\b(?:19[89]|20\d)\d\b", text)
    is_federal = re.search(r"\b(?:FEC|U\.?S)\b", text) or (state and not re.search(r"(?i)\bstate\b", text))
    if not (office and asks_for_all and is_federal):
        return []
    election = int(year[0]) if year else datetime.now(UTC).year
    options = {"kind": "all_candidates", "cycle": election + election % 2, "office": office[1].lower()}
    if not state or options["office"] == "president":
        return [(f"US {office[1].title()} candidates", options)]
    return [(f"US {office[1].title()} candidates in {state[0]}", options | {"state": state[1]})]


SPEC = Connector(
    name="fec",
    publisher="The Federal Election Commission",
    family=Family.MONEY,
    description="US federal candidates, political committees (PACs), donations and independent campaign spending",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://api.open.fec.gov/v1",
    keys=[Key("DATA_GOV_API_KEY", "https://api.data.gov/signup/", header="X-Api-Key")],
    rates=[per_hour(1000)],
    timeout=60,
    tested="recorded",
    search_form="https://www.fec.gov/search/?query={query}",
    probe="Sanders",
    cues=("fec", "campaign finance", "pac", "campaign contributions", "political donations", "independent expenditure"),
    recognise=_race_in,
    cued_options={
        "campaign contributions": {"kind": "contributions"},
        "political donations": {"kind": "contributions"},
        "independent expenditure": {"kind": "independent_expenditures"},
    },
    caveat="Most gifts of $200 or less are not itemised. Donors' details may not be used to solicit or for commerce.",
)
