"""US federal lobbying reports, lobbying firms and lobbyists' contributions, under the Lobbying Disclosure Act."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field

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
    per_minute,
    plain,
)
from connectors.lookup.queries import bare_name, checked_name
from connectors.lookup.results import Value
from connectors.lookup.service import in_turn
from shoeleather.text.names import find_names


class _Options(Options):
    kind: Literal["filings", "registrants", "contributions", "issues"] = Field(
        "filings",
        description="Lobbying reports, those who file them, their political gifts, or reports on an issue",
    )
    since: date | None = Field(None, description="The first day on which a report was posted; not for registrants")


class _Registrant(Shape):
    id: int
    name: str
    description: str | None = None
    address_1: str | None = None
    city: str | None = None
    state: str | None = None

    def record(self) -> Record:
        about: dict[str, Value] = {
            "Has registered for US federal lobbying, with Senate ID": self.id,
            "Business": plain(self.description),
            "Address": joined(self.address_1, self.city, self.state),
        }
        url = f"https://lda.gov/registrants/public/registrant-client/lookup/#{self.id}"
        return Record(title=self.name, url=url, original=self.original, facts=[about])


class _Named(Shape):
    name: str


class _Person(Shape):
    first_name: str | None = None
    middle_name: str | None = None
    last_name: str | None

    @property
    def name(self) -> str:
        return joined(self.first_name, self.middle_name, self.last_name, by=" ")


class _Lobbyist(Shape):
    lobbyist: _Person
    covered_position: str | None = None


class _Activity(Shape):
    general_issue_code_display: str | None = None
    description: str | None = None
    lobbyists: list[_Lobbyist] = []
    government_entities: list[_Named] = []


class _Report(Shape):
    filing_type_display: str
    filing_year: int
    filing_document_url: str
    dt_posted: str
    registrant: _Named

    @property
    def period(self) -> str:
        return f"{self.filing_year} {self.filing_type_display}"

    def _record(self, subject: str, facts: Sequence[Mapping[str, Value]]) -> Record:
        document = self.filing_document_url.replace("//lda.senate.gov/", "//lda.gov/")  # the old host is retired
        return Record(
            title=f"{subject}, {self.period}",
            subject=subject,
            url=f"{document}#record",
            original=self.original,
            facts=facts,
            published=day_of(self.dt_posted),
            document_url=document,
        )


class _Filing(_Report):
    client: _Named
    income: Decimal | None
    expenses: Decimal | None
    lobbying_activities: list[_Activity]
    foreign_entities: list[_Named] = []

    def record(self) -> Record:
        firm, client, activities = self.registrant.name, self.client.name, self.lobbying_activities
        money = {
            "Filing": self.period,
            "Posted": day_of(self.dt_posted),
            "Income from this client, as the firm reported it": dollars(self.income),
            "Its own lobbying expenses, as it reported them": dollars(self.expenses),
            "Foreign entities with an interest": [entity.name for entity in self.foreign_entities],
        }
        issues = [
            {"Filing": self.period, "Lobbying issue": one.general_issue_code_display, "Details": one.description}
            for one in activities
        ]
        # Until 2021 the register did not say which body was approached on which issue.
        bodies = sorted({body.name for activity in activities for body in activity.government_entities})
        people = [one for activity in activities for one in activity.lobbyists]
        posts = {one.lobbyist.name: one.covered_position for one in people if one.covered_position}
        lobbyists = [
            {"Filing": self.period, "Lobbyist": name, "Former government posts": posts.get(name)}
            for name in dict.fromkeys(one.lobbyist.name for one in people)
        ]
        lobbied = [{"Filing": self.period, "Government bodies lobbied": bodies}] if bodies else []
        subject = f"Lobbying filing by {firm} for {'itself' if firm == client else client}"
        return self._record(subject, [money, *issues, *lobbied, *lobbyists])


class _Contribution(Shape):
    contribution_type_display: str | None = None
    contributor_name: str | None
    payee_name: str | None
    honoree_name: str | None = None
    amount: Decimal | None
    date: str | None = None


class _Contributions(_Report):
    lobbyist: _Person | None
    no_contributions: bool = False
    contribution_items: list[_Contribution]

    def record(self) -> Record:
        filer = self.lobbyist.name if self.lobbyist else self.registrant.name
        report = {
            "Filing": self.period,
            "Posted": day_of(self.dt_posted),
            "Lobbyist's employer": self.registrant.name if self.lobbyist else None,
            "Contributions reported": "none" if self.no_contributions else None,
        }
        items = [
            {
                "Contributor": filer if (item.contributor_name or "").upper() == "SELF" else item.contributor_name,
                "Paid to": item.payee_name,
                "In support or honour of": item.honoree_name,
                "Amount": dollars(item.amount),
                "Date": item.date,
                "Type": item.contribution_type_display,
            }
            for item in self.contribution_items
        ]
        return self._record(f"Lobbyist's report of contributions, filed by {filer}", [report, *items])


# It has no general search, so a name is tried in each role.
_KINDS: dict[str, tuple[type[_Filing | _Registrant | _Contributions], list[str]]] = {
    "filings": (_Filing, ["client_name", "registrant_name", "lobbyist_name"]),
    "registrants": (_Registrant, ["registrant_name"]),
    "contributions": (_Contributions, ["registrant_name", "lobbyist_name", "contribution_honoree"]),
    "issues": (_Filing, ["filing_specific_lobbying_issues"]),
}


class _Results(Shape):
    count: int
    next: str | None
    results: list[Any]


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    shape, roles = _KINDS[options.kind]
    path: str = options.kind
    asked = bare_name(query)
    if path == "issues":
        path, asked = "filings", f'"{checked_name(query)}"'  # or any one of its words would do
    if options.kind == "filings":
        service.notes.append("The names of clients, firms and lobbyists were searched, not the issues.")
    params: dict[str, Any] = {"page_size": min(service.limit, 25)}
    if shape is not _Registrant:
        params |= {"ordering": "-dt_posted", "filing_dt_posted_after": options.since and options.since.isoformat()}

    def in_role(role: str) -> Iterator[Record]:
        def page(number: int) -> Listing[_Filing | _Registrant | _Contributions]:
            found = service.get(f"/{path}/", {**params, role: asked, "page": number}).json(_Results)
            hits = [shape.model_validate(hit) for hit in found.results]
            return Listing(hits, found.count, number + 1 if found.next else None)

        return (hit.record() for hit in service.paged(page, first=1))

    return in_turn(service, map(in_role, roles))


def _laws_in(text: str) -> list[Request]:
    """A law is an issue, never a client."""
    laws = [name for name in find_names(text) if name.endswith((" Act", " Bill"))]
    return [(law, {"kind": "issues"}) for law in laws if re.search(r"\blobb(?:y|ie)", text, re.IGNORECASE)]


SPEC = Connector(
    name="lda",
    publisher="The US Senate's lobbying register",
    family=Family.MONEY,
    description="US federal lobbying by the name of a client, firm or lobbyist: issues, fees and contributions",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://lda.gov/api/v1",
    keys=[Key("LDA_API_KEY", "https://lda.gov/api/register/", required=False, header="Authorization", prefix="Token ")],
    rates=[per_minute(15)],
    identified_rates=[per_minute(120)],
    tested="recorded",
    search_form="https://lda.gov/filings/public/filing/search/",
    probe="Lockheed Martin",
    cues=("lobbying", "lobbyist", "lobbied"),
    recognise=_laws_in,
    caveat="It covers federal lobbying only. An amendment replaces the report that it amends, so do not add them up.",
)
