"""Legal Entity Identifiers: companies of any country that have one, and the parents that consolidate their accounts."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

from pydantic import Field

from connectors.errors import ChangedShape
from connectors.lookup import Connector, Family, Options, Record, Service, Shape, joined, per_minute
from connectors.lookup.queries import bare_name
from connectors.lookup.results import Value
from connectors.records._registers import as_candidate, bears_name, if_present, in_words, with_company
from shoeleather.rules.registers.lines import COMPANIES_HOUSE, Label

_LEI = r"[A-Z0-9]{18}\d\d"
_PAGE_SIZE = 200
_UK_REGISTERS = ("RA000585", "RA000586", "RA000587")  # England and Wales, Northern Ireland, Scotland
_PARENTS = {"direct-parent": Label.PARENT, "ultimate-parent": Label.ULTIMATE_PARENT}
_REASONS = {
    "NATURAL_PERSONS": "it is controlled by people, whom GLEIF does not name",
    "NON_CONSOLIDATING": "no company that controls it consolidates its accounts",
    "NO_KNOWN_PERSON": "nobody is known to control it",
    "NO_LEI": "its parent has no LEI",
    "NON_PUBLIC": "it does not make its parent public",
}


class _Options(Options):
    kind: Literal["company", "candidates", "number"] = Field(
        "company",
        description="The one company with that LEI or name, with its parents; or only who has the name, or the number",
    )


class _Name(Shape):
    name: str
    type: str | None = None


class _Address(Shape):
    lines: list[str] = Field([], alias="addressLines")
    city: str | None = None
    postal_code: str | None = Field(None, alias="postalCode")
    country: str | None = None


class _Register(Shape):
    id: str | None = None


class _Entity(Shape):
    legal_name: _Name = Field(alias="legalName")
    other_names: list[_Name] = Field([], alias="otherNames")
    transliterated: list[_Name] = Field([], alias="transliteratedOtherNames")
    address: _Address | None = Field(None, alias="legalAddress")
    registered_at: _Register | None = Field(None, alias="registeredAt")
    registered_as: str | None = Field(None, alias="registeredAs")
    jurisdiction: str | None = None
    status: str | None = None
    created: str | None = Field(None, alias="creationDate")


class _Registration(Shape):
    status: str | None = None


class _Attributes(Shape):
    lei: str = Field(pattern=f"^{_LEI}$")
    entity: _Entity
    registration: _Registration | None = None


class _Relationship(Shape):
    links: dict[str, object] = {}


class _Company(Shape):
    attributes: _Attributes
    relationships: dict[str, _Relationship] = {}

    @property
    def names(self) -> list[_Name]:
        entity = self.attributes.entity
        return [entity.legal_name, *entity.other_names, *entity.transliterated]

    @property
    def title(self) -> str:
        return f"{self.attributes.entity.legal_name.name} (LEI {self.attributes.lei})"

    @property
    def url(self) -> str:
        return f"https://search.gleif.org/#/record/{self.attributes.lei}"

    @property
    def identifiers(self) -> Mapping[str, Value]:
        entity = self.attributes.entity
        is_british = entity.registered_at and entity.registered_at.id in _UK_REGISTERS
        return {
            Label.LEI: self.attributes.lei,
            Label.NUMBER: entity.registered_as,
            Label.REGISTER: COMPANIES_HOUSE if is_british else None,
            Label.JURISDICTION: entity.jurisdiction,
        }


class _One(Shape):
    data: _Company


class _Pagination(Shape):
    total: int


class _Meta(Shape):
    pagination: _Pagination


class _Many(Shape):
    data: list[_Company]
    meta: _Meta


class _Reason(Shape):
    reason: str


class _Exception(Shape):
    attributes: _Reason


class _Excepted(Shape):
    data: _Exception


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    if options.kind == "number":
        found = _filtered(service, "entity.registeredAs", query)
    elif re.fullmatch(_LEI, lei := re.sub(r"[\s-]", "", query).upper()) and len(re.findall(r"\d", lei)) > 2:
        answer = if_present(service, f"/lei-records/{lei}")
        found = [answer.json(_One).data] if answer else []
    else:
        # The first finds the name among many like it, and only the second finds a former name.
        hits = [one for by in ("entity.legalName", "fulltext") for one in _filtered(service, by, bare_name(query))]
        named = (one for one in hits if bears_name((name.name for name in one.names), query))
        found = list({one.attributes.lei: one for one in named}.values())
    for company in service.listed(found):
        if options.kind != "company" or len(found) > 1:
            yield as_candidate(_record(company), query)
            continue
        yield _record(company)
        for relation in _PARENTS:
            try:
                yield from _parent(service, company, relation)
            except Exception as error:
                service.fail(error)


def _filtered(service: Service, field: str, value: str) -> list[_Company]:
    params = {
        f"filter[{field}]": " ".join(value.replace(",", " ").split()),
        "page[size]": _PAGE_SIZE,
    }  # a comma is "or"
    found = service.get("/lei-records", params).json(_Many)
    if (total := found.meta.pagination.total) and not found.data:
        raise ChangedShape(f"GLEIF counted {total:,} results, but listed none.")
    if total > len(found.data) and field != "fulltext":
        service.shortfalls.append(f"Only the first {len(found.data):,} of {total:,} results were read.")
    return found.data


def _record(company: _Company) -> Record:
    entity, registration = company.attributes.entity, company.attributes.registration
    address = entity.address
    identity = {
        Label.NAME: entity.legal_name.name,
        **company.identifiers,
        Label.INCORPORATED: (entity.created or "")[:10],
        Label.STATUS: None if entity.status == "NULL" else in_words(entity.status),
    }
    other_names: list[Mapping[str, Value]] = [
        {Label.FORMER_NAME if name.type == "PREVIOUS_LEGAL_NAME" else Label.OTHER_NAME: name.name}
        for name in company.names[1:]
    ]
    has_lapsed = registration and registration.status == "LAPSED"
    return Record(
        title=company.title,
        url=company.url,
        original=company.original,
        facts=[
            identity,
            {
                Label.ADDRESS: joined(*address.lines, address.city, address.postal_code, address.country)
                if address
                else ""
            },
            *other_names,
            {"State of this record": "not renewed, so it may be out of date" if has_lapsed else None},
        ],
    )


def _parent(service: Service, company: _Company, relation: str) -> Iterator[Record]:
    """The company's own record says whether there is a parent to ask for, or a reason for giving none."""
    links = company.relationships[relation].links if relation in company.relationships else {}
    path = f"/lei-records/{company.attributes.lei}/{relation}"
    answer: _Company | _Exception
    if "lei-record" in links:
        answer = service.get(path).json(_One).data
        facts = {_PARENTS[relation]: answer.attributes.entity.legal_name.name, **answer.identifiers}
    elif "reporting-exception" in links and relation == "direct-parent":
        answer = service.get(f"{path}-reporting-exception").json(_Excepted).data
        facts = {Label.EXCEPTION: _REASONS.get(answer.attributes.reason) or in_words(answer.attributes.reason)}
    else:
        return
    yield Record(
        title=f"{in_words(relation).capitalize()} of {company.title}",
        subject=company.title,
        url=f"{company.url}?{relation}",
        original=with_company(company, relation, answer),
        facts=[facts],
    )


SPEC = Connector(
    name="gleif",
    publisher="GLEIF",
    family=Family.COMPANIES,
    description="Companies of any country that have a Legal Entity Identifier, by name or LEI, and their parents",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://api.gleif.org/api/v1",
    rates=[per_minute(60)],
    tested="recorded",
    search_form="https://search.gleif.org/#/search/simpleSearch={query}",
    probe="5493001KJTIIGC8Y1R12",
    cues=("gleif", "legal entity identifier", "ultimate parent"),
    caveat="Most small companies have no LEI. A parent is whoever consolidates the accounts: no shareholder is named.",
)
