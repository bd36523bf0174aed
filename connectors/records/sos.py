"""Companies registered in California, from the Secretary of State's API. Its public site refuses scripts."""

from collections.abc import Iterator
from urllib.parse import quote

from connectors.lookup import Connector, Family, Key, Options, Record, Service, Shape, day_of, joined
from shoeleather.text.terms import without_legal_form

_FORM = "https://bizfileonline.sos.ca.gov/search/business"
_MAX_RESULTS = 150


class _Entity(Shape):
    EntityID: str
    EntityName: str
    StatusDescription: str | None
    EntityType: str | None = None
    FilingDate: str | None = None
    Jurisdiction: str | None = None
    StandingSOS: str | None = None
    StandingFTB: str | None = None
    EntityStreetAddress1: str | None = None
    EntityStreetAddress2: str | None = None
    EntityCity: str | None = None
    EntityState: str | None = None
    AgentName: str | None = None
    AgentCity: str | None = None
    AgentState: str | None = None


class _Results(Shape):
    RecordCount: int
    EntityData: list[_Entity] | None = None


def search(service: Service, query: str, _: Options) -> Iterator[Record]:
    found = service.get("/BusinessEntityKeywordSearch", {"search-term": without_legal_form(query)}).json(_Results)
    entities = found.EntityData or []
    service.notes.append("Only California's register was searched.")
    if len(entities) >= _MAX_RESULTS:
        service.shortfalls.append(f"The register lists at most {_MAX_RESULTS} companies.")
    name = query.casefold()
    entities.sort(key=lambda entity: entity.EntityName.casefold() != name)  # or the limit could cut off the very one
    return map(_record, service.listed(entities, found.RecordCount))


def _record(entity: _Entity) -> Record:
    address = [entity.EntityStreetAddress1, entity.EntityStreetAddress2, entity.EntityCity, entity.EntityState]
    return Record(
        title=entity.EntityName,
        url=f"{_FORM}#{quote(entity.EntityID, safe='')}",
        original=entity.original,
        facts=[
            {
                "Company registered with the California Secretary of State, number": entity.EntityID,
                "Type": entity.EntityType,
                "Status": entity.StatusDescription,
                "First filed in California": day_of(entity.FilingDate) or entity.FilingDate,
                "Formed in": entity.Jurisdiction,
            },
            {
                "Standing with the California Secretary of State": entity.StandingSOS,
                "Standing with the California Franchise Tax Board": entity.StandingFTB,
            },
            {"Principal address": joined(*address)},
            {
                "Registered agent for service of process": entity.AgentName,
                "Agent's city": joined(entity.AgentCity, entity.AgentState),
            },
        ],
    )


SPEC = Connector(
    name="sos",
    publisher="The California Secretary of State",
    family=Family.COMPANIES,
    description="Status, filing date, address and agent of corporations, LLCs and limited partnerships in California",
    search=search,
    takes="name",
    endpoint="https://calico.sos.ca.gov/cbc/v1/api",
    keys=[Key("CA_SOS_API_KEY", "https://calicodev.sos.ca.gov/", header="Ocp-Apim-Subscription-Key")],
    tested="documented",
    search_form=_FORM,
    probe="Pacific Gas",
    cues=("california company", "california corporation", "california llc", "registered in california", "bizfile"),
    caveat="It covers California only, and names no officers or owners. The state may issue keys only to agencies, "
    "and may answer a wrong key as if it were down.",
)
