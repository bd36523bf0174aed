"""The catalogue of the US National Archives, with the text of scanned documents."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pydantic import AliasChoices, AliasPath, Field

from connectors.archives._catalogue import MACHINE_READ, Period, numbered, together
from connectors.errors import ChangedShape
from connectors.lookup import Connector, Family, Key, Listing, Rate, Record, Service, Shape, every, keywords
from connectors.lookup.results import Value

_KEY = Key("NARA_API_KEY", "https://github.com/usnationalarchives/Catalog-API", header="x-api-key")
_SCANS_A_CALL, _MAX_CALLS = 50, 4


class _Date(Shape):
    """Its `logicalDate` is padded to a day."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    dateQualifier: str = ""

    def __str__(self) -> str:
        parts = "-".join(f"{part:02}" for part in (self.year, self.month, self.month and self.day) if part)
        return f"{self.dateQualifier} {parts}" if self.year else ""


class _Ancestor(Shape):
    title: str = ""


class _Scan(Shape):
    extractedText: str | None


class _Entry(Shape):
    naId: int
    title: str = Field(validation_alias=AliasChoices("title", "heading"))
    scopeAndContentNote: str = ""
    generalRecordsTypes: list[str] = []
    productionDates: list[_Date] = []
    start: _Date | None = Field(None, validation_alias=AliasChoices("coverageStartDate", "inclusiveStartDate"))
    end: _Date | None = Field(None, validation_alias=AliasChoices("coverageEndDate", "inclusiveEndDate"))
    access: str = Field("", validation_alias=AliasPath("accessRestriction", "status"))
    ancestors: list[_Ancestor] = []
    digitalObjects: list[object] = []


class _Hit(Shape):
    entry: _Entry = Field(validation_alias=AliasPath("_source", "record"))


class _Results(Shape):
    total: int = Field(validation_alias=AliasPath("body", "hits", "total", "value"))
    hits: list[_Hit] = Field(validation_alias=AliasPath("body", "hits", "hits"))


class _Scans(Shape):
    total: int
    digitalObjects: list[_Scan]


def search(service: Service, query: str, options: Period) -> Iterator[Record]:
    size = min(service.limit, 100)
    dates = {"startDate": options.span("{first}"), "endDate": options.span("{last}")}

    def page(number: int) -> Listing[_Entry]:
        answer = service.get(
            "/records/search", {"q": " ".join(keywords(query)), "limit": size, "page": number, **dates}
        )
        try:
            found = answer.json(_Results)
        except ChangedShape as error:
            raise ChangedShape(f"{error} It sends its website when it does not accept {_KEY.variable}.") from None
        return numbered([hit.entry for hit in found.hits], found.total, number, size)

    for entry in service.paged(page, first=1):
        summary, has_text = _record(entry), entry.digitalObjects and "Textual Records" in entry.generalRecordsTypes
        yield service.in_full(summary, partial(_with_text, service, summary, entry.naId)) if has_text else summary


def _record(entry: _Entry) -> Record:
    identity: dict[str, Value] = {
        "US National Archives identifier": entry.naId,
        "Type": entry.generalRecordsTypes,
        "Produced": list(map(str, entry.productionDates)),
        "Records from": str(entry.start or ""),
        "Records to": str(entry.end or ""),
        "Access": entry.access,
    }
    return Record(
        title=entry.title,
        url=f"https://catalog.archives.gov/id/{entry.naId}",
        original=entry.original,
        facts=[identity, {"Filed in": [parent.title for parent in entry.ancestors]}],
        text=entry.scopeAndContentNote,
    )


def _with_text(service: Service, summary: Record, identifier: int) -> Record:
    pages: list[_Scans] = []
    for number in range(1, _MAX_CALLS + 1):
        pages.append(service.get(f"/extractedText/{identifier}", {"limit": _SCANS_A_CALL, "page": number}).json(_Scans))
        if number * _SCANS_A_CALL >= pages[0].total:
            break
    scans = [scan.extractedText or "" for page in pages for scan in page.digitalObjects]
    read, total = sum(bool(scan.strip()) for scan in scans), pages[0].total
    service.notes.append(MACHINE_READ)
    return replace(
        summary,
        original=together(summary.original, *(page.original for page in pages)),
        text="\n\n".join([summary.text, *scans]),
        shortfall="" if 0 < total <= read else f"Text was read from {read:,} of its {total:,} scans.",
    )


SPEC = Connector(
    name="nara",
    publisher="The US National Archives",
    family=Family.ARCHIVES,
    description="Historical records of US federal agencies, courts and presidents, with the text of scanned ones",
    search=search,
    takes="keywords",
    options=Period,
    endpoint="https://catalog.archives.gov/api/v2",
    keys=[_KEY],
    rates=[every(1), Rate(10_000, 31 * 86400)],
    tested="recorded",
    search_form="https://catalog.archives.gov/search?q={query}",
    probe="Manhattan Project",
    cues=("national archives", "nara", "declassified", "presidential library", "record group"),
    caveat="Most records are described only by series or file. This product uses the National Archives Catalog API but "
    "is not endorsed or certified by the National Archives.",
)
