"""OpenSanctions: hundreds of sanctions lists, debarments and registers of public office, matched by its own service."""

from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import quote

from connectors.errors import ChangedShape
from connectors.lookup import Connector, Family, Key, Record, Service, Shape
from connectors.lookup.queries import checked_name
from connectors.records._screening import BornOptions, Candidate, Searched, best_name, screened

_LIST = "OpenSanctions"
_MOST = 50
# Any other topic, such as holding an office or being linked to a listed party, is a lead.
_LISTINGS = {
    "sanction": "a sanctions list",
    "debarment": "a debarment list",
    "export.control": "an export-control list",
}
_TOPICS = {
    "role.pep": "politically exposed person",
    "role.rca": "relative or associate of a politically exposed person",
    "sanction.linked": "linked to a listed party",
    "sanction.counter": "under counter-sanctions",
}


class _Properties(Shape):
    name: list[str] = []
    alias: list[str] = []
    previousName: list[str] = []
    topics: list[str] = []
    programId: list[str] = []
    birthDate: list[str] = []
    nationality: list[str] = []
    position: list[str] = []
    jurisdiction: list[str] = []
    registrationNumber: list[str] = []
    incorporationDate: list[str] = []


class _Entity(Shape):
    id: str
    caption: str
    properties: _Properties
    datasets: list[str]


class _Total(Shape):
    value: int


class _Matches(Shape):
    results: list[_Entity]
    total: _Total


class _Responses(Shape):
    party: _Matches


class _Reply(Shape):
    responses: _Responses


def search(service: Service, query: str, options: BornOptions) -> Iterator[Record]:
    asked = checked_name(query)
    body = {"queries": {"party": {"schema": "LegalEntity", "properties": {"name": [asked]}}}}
    found = service.call("POST", "/match/default", {"limit": _MOST}, json=body).json(_Reply).responses.party
    if found.total.value and not found.results:
        raise ChangedShape(f"{_LIST} counted {found.total.value:,} matches, but listed none.")
    has_more = found.total.value > len(found.results)
    doubts = [f"{_LIST} has more than the {len(found.results)} matches that were read."] if has_more else []
    candidates = [_candidate(entity, asked) for entity in found.results]
    return screened(service, asked, options.born, [Searched(_LIST, datetime.now(UTC).date(), candidates, doubts)])


def _candidate(entity: _Entity, asked: str) -> Candidate:
    known = entity.properties
    names = list(dict.fromkeys([entity.caption, *known.name, *known.alias, *known.previousName]))
    lists = [_LISTINGS[topic] for topic in known.topics if topic in _LISTINGS]
    topics = [_TOPICS.get(topic, topic) for topic in known.topics if topic not in _LISTINGS]
    listing = {"According to OpenSanctions, on": lists, "Programmes": known.programId}
    identity = {
        "Born": known.birthDate,
        "Nationality": known.nationality,
        "Position": known.position,
        "Jurisdiction": known.jurisdiction,
        "Registration number": known.registrationNumber,
        "Incorporated": known.incorporationDate,
    }
    record = Record(
        title=entity.caption,
        url=f"https://www.opensanctions.org/entities/{quote(entity.id)}/",
        original=entity.original,
        facts=[
            listing,
            *({"Also known as": name, **listing} for name in names[1:]),
            {"Topics": topics},
            identity,
            {"Data by OpenSanctions, under CC BY-NC 4.0, from the datasets": entity.datasets},
        ],
    )
    name, is_same, likeness = best_name(asked, names)
    listed_as = "; ".join([*(f"on {one}" for one in lists), *topics]) or "no risk topic"
    return Candidate(record, name, is_same, likeness, listed_as, known.birthDate, is_lead=not lists)


SPEC = Connector(
    name="opensanctions",
    publisher="OpenSanctions",
    family=Family.COMPANIES,
    description="People and companies on the world's sanctions and debarment lists, and politically exposed persons",
    search=search,
    takes="name",
    options=BornOptions,
    lists=[_LIST],
    endpoint="https://api.opensanctions.org",
    keys=[Key("OPENSANCTIONS_API_KEY", "https://www.opensanctions.org/api/", header="Authorization", prefix="ApiKey ")],
    price_usd=0.12,  # EUR 0.10
    is_out_of_quota=lambda error: error.status in (402, 429),  # a 429 lasts until the next month
    tested="documented",
    search_form="https://www.opensanctions.org/search/?q={query}",
    probe="Banco Nacional de Cuba",
    cues=("opensanctions", "politically exposed"),
    opt_in="Its data is under CC BY-NC 4.0, so use in a business needs its paid API or a licence.",
    caveat="Credit OpenSanctions. Only a sanction, debarment or export control is stated; any other match is a lead.",
)
