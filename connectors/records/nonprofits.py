"""US tax-exempt organisations and the figures of their Form 990s, from ProPublica's Nonprofit Explorer."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pydantic import Field

from connectors.errors import Unavailable
from connectors.lookup import Connector, Family, Listing, Options, Record, Service, Shape, dollars, joined
from connectors.lookup.queries import bare_name


class _Options(Options):
    state: str | None = Field(None, pattern=r"^[A-Za-z]{2}$", description="A US state's two letters")


class _Organisation(Shape):
    ein: int
    name: str
    address: str | None = None
    city: str | None = None
    state: str | None = None
    ntee_code: str | None = None
    ruling_date: str | None = None


class _Results(Shape):
    total_results: int
    organizations: list[_Organisation]
    num_pages: int = 0


class _Filing(Shape):
    tax_prd: int  # YYYYMM
    totrevenue: int | None = None
    totfuncexpns: int | None = None
    totassetsend: int | None = None
    totliabend: int | None = None

    @property
    def period(self) -> str:
        return f"{self.tax_prd // 100}-{self.tax_prd % 100:02}"


class _Detail(Shape):
    organization: _Organisation
    filings_with_data: list[_Filing]
    filings_without_data: list[_Filing] = []


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    def page(number: int) -> Listing[_Organisation]:
        params = {"q": bare_name(query), "page": number, "state[id]": options.state and options.state.upper()}
        found = service.get("/search.json", params, also_accept=[404]).json(_Results)  # no results is a 404
        return Listing(found.organizations, found.total_results, number + 1 if number + 1 < found.num_pages else None)

    for hit in service.paged(page, first=0):
        service.notes.append("ProPublica bars robots from the forms' PDFs, so only their main figures were read.")
        yield service.in_full(_summary(hit), partial(_with_filings, service, hit.ein))


def _summary(body: _Organisation) -> Record:
    ein = f"{body.ein:09}"
    identity = {
        "Tax-exempt nonprofit, EIN": f"{ein[:2]}-{ein[2:]}",
        "Address": joined(body.address, body.city, body.state),
        "Exemption recognised by the IRS": body.ruling_date and body.ruling_date[:7],  # the IRS gives no day
        "NTEE code": body.ntee_code,
    }
    url = f"https://projects.propublica.org/nonprofits/organizations/{body.ein}"
    return Record(title=body.name, url=url, original=body.original, facts=[identity])


def _with_filings(service: Service, ein: int) -> Record:
    answer = service.get(f"/organizations/{ein}.json")
    detail = answer.json(_Detail)
    if detail.organization.ein != ein or detail.organization.name == "Unknown Organization":
        raise Unavailable("ProPublica lists an organisation of which it has no record.")
    summary = _summary(detail.organization)
    filings = sorted(detail.filings_with_data + detail.filings_without_data, key=lambda filing: -filing.tax_prd)
    years = [
        {
            "Form 990 for the tax year ending": filing.period,
            "Total revenue": dollars(filing.totrevenue),
            "Total expenses": dollars(filing.totfuncexpns),
            "Total assets": dollars(filing.totassetsend),
            "Total liabilities": dollars(filing.totliabend),
        }
        for filing in filings
    ]
    return replace(summary, original=answer.original, facts=[*summary.facts, *years])


SPEC = Connector(
    name="nonprofits",
    publisher="ProPublica",
    family=Family.MONEY,
    description="US tax-exempt organisations, with revenue, expenses and assets from each year's Form 990",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://projects.propublica.org/nonprofits/api/v2",
    tested="recorded",
    search_form="https://projects.propublica.org/nonprofits/search?q={query}",
    probe="American Red Cross",
    cues=("nonprofit", "non-profit", "charity", "foundation", "tax-exempt", "form 990", "501(c)"),
    caveat="Its robots.txt bars the forms' PDFs, so only the API's figures are read. Give a saved form as a file.",
)
