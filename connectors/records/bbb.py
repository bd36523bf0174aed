"""Better Business Bureau ratings, from the undocumented call that the site's own search makes."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from connectors.lookup import (
    Connector,
    Family,
    Listing,
    Options,
    Record,
    Service,
    Shape,
    every,
    has_name,
    joined,
    plain,
)


class _Options(Options):
    location: str | None = Field(None, description="A city and state, such as: New York, NY")
    country: Literal["USA", "CAN"] = Field("USA", description="The United States or Canada")


class _Business(Shape):
    businessName: str
    reportUrl: str = Field(pattern="^/")
    rating: str | None
    bbbMember: bool | None = None
    tobText: str | None = None
    address: str | None = None
    city: str | None = None
    state: str | None = None


class _Results(Shape):
    totalResults: int
    totalPages: int
    results: list[_Business]


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    def page(number: int) -> Listing[_Business]:
        params = {"find_text": query, "find_country": options.country, "find_loc": options.location, "page": number}
        found = service.get("/search", params).json(_Results)
        return Listing(found.results, found.totalResults, number + 1 if number < found.totalPages else None)

    # It puts accredited businesses first, whatever their names.
    yield from map(_record, service.paged(page, first=1, keep=lambda hit: has_name(plain(hit.businessName), query)))
    if not (service.hits or options.location):
        service.shortfalls.append("Without a place it may find nothing. Give the option location, such as Dayton, OH.")


def _record(business: _Business) -> Record:
    return Record(
        title=plain(business.businessName),
        url=f"https://www.bbb.org{business.reportUrl}",
        original=business.original,
        facts=[
            {
                "Better Business Bureau rating": business.rating or "not rated",
                "BBB accredited": business.bbbMember,
                "Type of business": business.tobText,
                "Address": joined(business.address, business.city, business.state),
            }
        ],
    )


SPEC = Connector(
    name="bbb",
    publisher="The Better Business Bureau",
    family=Family.COMPANIES,
    description="Ratings, accreditation and addresses of businesses in the US and Canada",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://www.bbb.org/api",
    rates=[every(2)],
    max_pages=3,
    tested="recorded",
    search_form="https://www.bbb.org/search?find_text={query}",
    probe="Home Depot",
    cues=("better business bureau", "bbb", "consumer complaints", "customer complaints", "contractor"),
    caveat="The call is undocumented. Complaints are only on the profile pages, which refuse scripts.",
)
