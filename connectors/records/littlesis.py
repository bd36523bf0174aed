"""Ties between powerful people and organisations, from LittleSis. Anyone may edit it, so its records are leads."""

from collections.abc import Iterator
from functools import partial
from typing import Generic, TypeVar

from pydantic import Field

from connectors.lookup import Connector, Family, Listing, Options, Record, Service, Shape, has_name
from shoeleather.text.terms import without_legal_form

_T = TypeVar("_T")


class _Profile(Shape):
    name: str
    primary_ext: str
    blurb: str | None = None
    summary: str | None = None
    aliases: list[str] = []


class _Links(Shape):
    url: str = Field(alias="self")


class _Entity(Shape):
    id: int
    attributes: _Profile
    links: _Links


class _Tie(Shape):
    description: str
    description1: str | None = None
    amount: int | None = None
    currency: str | None = None
    start_date: str | None = None
    end_date: str | None = None


class _Relationship(Shape):
    attributes: _Tie
    url: str = Field(alias="self")


class _Meta(Shape):
    pageCount: int = 1


class _Results(Shape, Generic[_T]):
    meta: _Meta
    data: list[_T]


def search(service: Service, query: str, _: Options) -> Iterator[Record]:
    def page(path: str, shape: type[_Results[_T]], name: str | None, number: int) -> Listing[_T]:
        found = service.get(path, {"q": name, "page": number}).json(shape)
        return Listing(found.data, next=number + 1 if number < found.meta.pageCount else None)

    def is_named(entity: _Entity) -> bool:
        return any(has_name(name, query) for name in [entity.attributes.name, *entity.attributes.aliases])

    matches, entities = partial(page, "/entities/search", _Results[_Entity], without_legal_form(query)), []
    for entity in service.paged(matches, first=1, keep=is_named):
        entities.append(entity)
        yield _entity(entity)
    for entity in entities:
        ties = partial(page, f"/entities/{entity.id}/relationships", _Results[_Relationship], None)
        yield from map(_relationship, service.paged(ties, first=1))


def _entity(entity: _Entity) -> Record:
    profile = entity.attributes
    identity = {
        "Listed on LittleSis as": "a person" if profile.primary_ext == "Person" else "an organisation",
        "Described as": profile.blurb,
        "Also known as": [alias for alias in profile.aliases if alias != profile.name],
    }
    text = profile.summary or ""
    return Record(title=profile.name, url=entity.links.url, original=entity.original, facts=[identity], text=text)


def _relationship(relationship: _Relationship) -> Record:
    tie = relationship.attributes
    currency = tie.currency.upper() if tie.currency else "(currency not stated)"
    details = {
        "Tie listed on LittleSis": tie.description1 or "kind not stated",
        "Amount": None if tie.amount is None else f"{tie.amount:,} {currency}",
        "From": tie.start_date and tie.start_date.replace("-00", ""),  # for an unknown month or day
        "To": tie.end_date and tie.end_date.replace("-00", ""),
    }
    return Record(title=tie.description, url=relationship.url, original=relationship.original, facts=[details])


SPEC = Connector(
    name="littlesis",
    publisher="LittleSis",
    family=Family.MONEY,
    description="Leads to the board seats, donations, ownership and family ties of powerful people and bodies",
    search=search,
    takes="name",
    endpoint="https://littlesis.org/api",
    max_pages=3,
    is_evidence=False,
    tested="documented",
    search_form="https://littlesis.org/search?q={query}",
    probe="Republican National Committee",
    cues=("littlesis", "board seats", "political connections", "conflict of interest", "revolving door", "donors"),
    caveat="Volunteers edit it, so it is never cited. Its data is by LittleSis, under CC BY-SA 4.0.",
)
