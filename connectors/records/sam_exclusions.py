"""Those who are now excluded from US federal contracts and assistance, from SAM.gov. It gives no dates of birth."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from slugify import slugify

from connectors.errors import ChangedShape
from connectors.lookup import Connector, Family, Key, Options, Record, Service, Shape, joined
from connectors.lookup.queries import bare_name, checked_name
from connectors.records._screening import Candidate, Searched, best_name, is_alike, screened

_LIST = "SAM.gov exclusions"
_PAGE_SIZE = 10  # the most that it allows
_PAGES = 2  # a personal key may have only ten requests a day
_FORM = "https://sam.gov/search/?index=ex"


class _Details(Shape):
    classificationType: str
    exclusionType: str
    excludingAgencyName: str | None = None


class _Party(Shape):
    entityName: str | None = None
    firstName: str | None = None
    middleName: str | None = None
    lastName: str | None = None
    suffix: str | None = None
    ueiSAM: str | None = None


class _Action(Shape):
    activateDate: str | None = None
    terminationDate: str | None = None
    terminationType: str | None = None


class _Actions(Shape):
    listOfActions: list[_Action] = []


class _Address(Shape):
    city: str | None = None
    stateOrProvinceCode: str | None = None
    countryCode: str | None = None


class _Other(Shape):
    additionalComments: str | None = None


class _Exclusion(Shape):
    exclusionDetails: _Details
    exclusionIdentification: _Party
    exclusionActions: _Actions
    exclusionPrimaryAddress: _Address | None = None
    exclusionOtherInformation: _Other | None = None


class _Page(Shape):
    totalRecords: int
    excludedEntity: list[_Exclusion] = []


def search(service: Service, query: str, _: Options) -> Iterator[Record]:
    asked, rows = checked_name(query), list[_Exclusion]()
    # Every word must occur, and most marks are operators or are refused.
    sought = " ".join(word for word in re.findall(r"\w[\w'-]*", bare_name(asked)) if word.lower() != "and")
    for number in range(_PAGES):
        page = service.get("", {"exclusionName": sought or asked, "page": number, "size": _PAGE_SIZE}).json(_Page)
        rows += page.excludedEntity
        if len(rows) >= page.totalRecords or not page.excludedEntity:
            break
    if page.totalRecords and not rows:
        raise ChangedShape(f"SAM.gov counted {page.totalRecords:,} exclusions, but listed none.")
    doubts = [f"SAM.gov has more than the {len(rows)} entries that were read."] if len(rows) < page.totalRecords else []
    candidates = [one for one in (_candidate(row, asked) for row in rows) if is_alike(asked, one.name)]
    return screened(service, asked, "", [Searched(_LIST, datetime.now(UTC).date(), candidates, doubts)])


def _candidate(row: _Exclusion, asked: str) -> Candidate:
    party, details, place = row.exclusionIdentification, row.exclusionDetails, row.exclusionPrimaryAddress
    name = joined(party.firstName, party.middleName, party.lastName, party.suffix, by=" ") or party.entityName or ""
    action = next(iter(row.exclusionActions.listOfActions), _Action())
    kind = details.exclusionType + (", which is not a final decision" if "Pending" in details.exclusionType else "")
    who = "Someone of this name is" if details.classificationType == "Individual" else "It is"
    exclusion = {
        f"{who} on the US list of those debarred or suspended from federal contracts, as": kind,
        "By": details.excludingAgencyName,
        "From": _iso(action.activateDate),
        "Until": _iso(action.terminationDate) or action.terminationType,
        "Address": joined(place.city, place.stateOrProvinceCode, place.countryCode) if place else None,
    }
    comments = row.exclusionOtherInformation.additionalComments if row.exclusionOtherInformation else None
    record = Record(
        title=name,
        url=f"{_FORM}#{slugify(joined(name, party.ueiSAM, details.excludingAgencyName, action.activateDate))}",
        original=row.original,
        facts=[exclusion, {"Unique Entity ID": party.ueiSAM}, {"The agency's comments": comments}],
    )
    return Candidate(record, *best_name(asked, [name]), listed_as=joined(kind, details.excludingAgencyName, by="; "))


def _iso(day: str | None) -> str:
    return re.sub(r"^(\d\d)-(\d\d)-(\d{4})$", r"\3-\1-\2", day or "")


SPEC = Connector(
    name="sam_exclusions",
    publisher="SAM.gov",
    family=Family.GOVERNMENT,
    description="People and companies now debarred or suspended from US federal contracts and grants",
    search=search,
    takes="name",
    lists=[_LIST],
    endpoint="https://api.sam.gov/entity-information/v4/exclusions",
    keys=[Key("SAM_API_KEY", "https://open.gsa.gov/api/exclusions-api/", parameter="api_key")],
    tested="documented",
    search_form=_FORM,
    probe="Banco Nacional de Cuba",
    cues=("debarred", "debarment", "sam.gov", "excluded parties"),
    caveat="Only exclusions in force, with no dates of birth. A personal key with no role allows 10 requests a day.",
)
