"""US federal lobbying reports, lobbying firms and lobbyists' contributions, under the Lobbying Disclosure Act."""

import re
from collections.abc import Iterator
from datetime import date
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
    per_minute,
)
from connectors.records._lobbying import Contributions, Filing, Registrant
from connectors.records._searching import bare_name, checked_name, in_turn
from shoeleather.text.names import find_names

# It has no general search, so a name is tried in each role.
_KINDS: dict[str, tuple[type[Filing | Registrant | Contributions], list[str]]] = {
    "filings": (Filing, ["client_name", "registrant_name", "lobbyist_name"]),
    "registrants": (Registrant, ["registrant_name"]),
    "contributions": (Contributions, ["registrant_name", "lobbyist_name", "contribution_honoree"]),
    "issues": (Filing, ["filing_specific_lobbying_issues"]),
}


class _Options(Options):
    kind: Literal["filings", "registrants", "contributions", "issues"] = Field(
        "filings",
        description="Lobbying reports, those who file them, their political gifts, or reports on an issue",
    )
    since: date | None = Field(None, description="The first day on which a report was posted; not for registrants")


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
    if shape is not Registrant:
        params |= {"ordering": "-dt_posted", "filing_dt_posted_after": options.since and options.since.isoformat()}

    def in_role(role: str) -> Iterator[Record]:
        def page(number: int) -> Listing[Filing | Registrant | Contributions]:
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
