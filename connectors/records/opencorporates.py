"""Companies and their officers, from the official registers that OpenCorporates copies."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from pydantic import Field

from connectors.lookup import Connector, Family, Key, Listing, Options, Record, Service, Shape, every
from connectors.lookup.queries import bare_name
from shoeleather.text.name_matching import Grade, compare_names

_IN_FULL = 3  # a plan may allow only 200 requests a month


class _Options(Options):
    jurisdiction: str | None = Field(
        None, pattern=r"^[A-Za-z]{2}([_-][A-Za-z]{2,3})?$", description="A country's code, or a state's: gb, us_de"
    )


class _Officer(Shape):
    name: str
    position: str | None = None
    start_date: str | None = None
    end_date: str | None = None
    inactive: bool | None = None


class _OfficerRow(Shape):
    officer: _Officer


class _FormerName(Shape):
    company_name: str


class _Company(Shape):
    name: str
    company_number: str
    jurisdiction_code: str
    opencorporates_url: str
    company_type: str | None = None
    current_status: str | None = None
    incorporation_date: str | None = None
    dissolution_date: str | None = None
    registered_address_in_full: str | None = None
    agent_name: str | None = None
    previous_names: list[_FormerName] | None = None
    officers: list[_OfficerRow] | None = None


class _Row(Shape):
    company: _Company


class _Page(Shape):
    companies: list[_Row]
    total_count: int
    total_pages: int


class _Results(Shape):
    results: _Page


class _Detail(Shape):
    results: _Row


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    params = {
        "q": bare_name(query),
        "jurisdiction_code": options.jurisdiction and options.jurisdiction.lower().replace("-", "_"),
        "order": "score",  # or else by the alphabet
        "per_page": min(service.limit, 100),
    }

    def page(number: int) -> Listing[_Row]:
        found = service.get("/companies/search", {**params, "page": number}).json(_Results).results
        rows = sorted(found.companies, key=lambda row: compare_names(row.company.name, query) < Grade.FULL)
        return Listing(rows, found.total_count, number + 1 if number < found.total_pages else None)

    def in_full(hit: _Company) -> Record:
        path = f"/companies/{quote(hit.jurisdiction_code, safe='')}/{quote(hit.company_number, safe='')}"
        return _record(service.get(path).json(_Detail).results.company)

    for place, row in enumerate(service.paged(page, first=1)):
        if place < _IN_FULL:
            yield service.in_full(_record(row.company), partial(in_full, row.company))
        else:
            service.shortfalls.append(f"Officers were read only for the first {_IN_FULL} companies.")
            yield _record(row.company, "Its officers were not read, to spare the allowance of requests.")


def _record(company: _Company, shortfall: str = "") -> Record:
    registration = {
        "Type of company": company.company_type,
        "Incorporated": company.incorporation_date,
        "Status": company.current_status,
        "Dissolved": company.dissolution_date,
    }
    officers = [
        {
            "Former officer" if officer.end_date or officer.inactive else "Officer": officer.name,
            "Position": officer.position,
            "Appointed": officer.start_date,
            "Left": officer.end_date,
        }
        for officer in (row.officer for row in company.officers or [])
    ]
    return Record(
        # Namesakes in other registers are common, so every line says which company it is about.
        title=f"{company.name} (company number {company.company_number}, {company.jurisdiction_code.upper()})",
        url=company.opencorporates_url,
        original=company.original,
        facts=[
            registration,
            {"Registered address": company.registered_address_in_full, "Registered agent": company.agent_name},
            {"Former names": [former.company_name for former in company.previous_names or []]},
            *officers,
        ],
        shortfall=shortfall,
    )


SPEC = Connector(
    name="opencorporates",
    publisher="OpenCorporates",
    family=Family.COMPANIES,
    description="Company registrations in many countries and US states: number, status, address and officers",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://api.opencorporates.com/v0.4",
    keys=[Key("OPENCORPORATES_API_KEY", "https://opencorporates.com/api_accounts/new", parameter="api_token")],
    rates=[every(1)],  # quotas differ by plan, and the service says when one is spent
    is_out_of_quota=lambda error: error.status == 403 and "limit" in error.body.lower(),
    tested="documented",
    search_form="https://opencorporates.com/companies?q={query}",
    probe="Barclays Bank",
    cues=("opencorporates", "company register", "incorporated in", "directors", "shell company"),
    caveat="Its copy of a register may be old, and it lacks some countries. Credit OpenCorporates when you publish.",
)
