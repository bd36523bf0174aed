"""The US Congress. Congress.gov has no search: GovInfo finds documents, and lists of names are matched here."""

import re
from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import Any, Literal
from urllib.parse import quote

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
    has_name,
    joined,
    per_hour,
)
from connectors.lookup.queries import checked_name

_COLLECTIONS = {"bills": "BILLS", "hearings": "CHRG", "record": "CREC"}
_BILL_NUMBER = re.compile(r"(hr|s|[hs](?:j|con)?res)(\d{1,5})")

_BILL_TEXT = re.compile(r"BILLS-(\d+)([a-z]+)(\d+)[a-z]\w*")
_LABELS = {"BILLS": "Text of a bill in Congress", "CHRG": "Congressional hearing", "CREC": "Congressional Record"}
_BILL_TYPES = {  # as each is cited, and as Congress.gov's addresses name it
    "hr": ("H.R.", "house-bill"),
    "s": ("S.", "senate-bill"),
    "hres": ("H.Res.", "house-resolution"),
    "sres": ("S.Res.", "senate-resolution"),
    "hjres": ("H.J.Res.", "house-joint-resolution"),
    "sjres": ("S.J.Res.", "senate-joint-resolution"),
    "hconres": ("H.Con.Res.", "house-concurrent-resolution"),
    "sconres": ("S.Con.Res.", "senate-concurrent-resolution"),
}


class _Options(Options):
    kind: Literal["bills", "members", "committees", "hearings", "record"] = Field(
        "bills", description="Members and committees are found by name; record is the Congressional Record"
    )
    congress: int | None = Field(None, ge=1, le=200, description="The number of a Congress, such as 119")
    since: date | None = Field(None, description="The first day of a bill's text, a hearing or the Record")


class _Publication(Shape):
    title: str
    packageId: str
    granuleId: str | None = None
    dateIssued: str | None = None
    collectionCode: str | None = None

    @property
    def bill(self) -> str | None:
        """Its path at Congress.gov."""
        found = _BILL_TEXT.fullmatch(self.packageId)
        return "/".join(found.groups()) if found else None

    @property
    def text_url(self) -> str:
        file = quote(self.granuleId or self.packageId)
        return f"https://www.govinfo.gov/content/pkg/{quote(self.packageId)}/html/{file}.htm"

    def record(self) -> Record:
        label, issued = _LABELS.get(self.collectionCode or "", "US government publication"), day_of(self.dateIssued)
        return Record(
            title=self.title.strip() or self.packageId,
            url=f"https://www.govinfo.gov/app/details/{quote(joined(self.packageId, self.granuleId, by='/'))}",
            original=self.original,
            facts=[{label: self.granuleId or self.packageId, "Dated": issued}],
            published=issued,
            document_url=self.text_url,
        )


class _Action(Shape):
    actionDate: str
    text: str


class _Sponsor(Shape):
    fullName: str


class _Law(Shape):
    type: str
    number: str


class _Bill(Shape):
    congress: int
    type: str
    number: str
    title: str
    introducedDate: str | None = None
    latestAction: _Action | None = None
    sponsors: list[_Sponsor] = []
    laws: list[_Law] = []

    def record(self, text: _Publication) -> Record:
        (citation, slug), action = _BILL_TYPES[self.type.lower()], self.latestAction
        endings = {} if self.congress % 100 // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}
        congress = f"{self.congress}{endings.get(self.congress % 10, 'th')}"
        return Record(
            title=joined(f"{citation} {self.number} ({congress} Congress)", self.title, by=": "),
            url=f"https://www.congress.gov/bill/{congress}-congress/{slug}/{self.number}",
            original=self.original,
            facts=[
                {"Introduced": self.introducedDate, "Sponsor": [sponsor.fullName for sponsor in self.sponsors]},
                {"Latest action": action.text, "Date": action.actionDate} if action else {},
                {"Became law as": [f"{law.type} {law.number}" for law in self.laws]},
            ],
            document_url=text.text_url,
        )


class _BillDetail(Shape):
    bill: _Bill


class _Term(Shape):
    chamber: str
    startYear: int | None = None
    endYear: int | None = None


class _Terms(Shape):
    item: list[_Term]


class _Member(Shape):
    bioguideId: str
    known_as: str = Field(alias="name")
    partyName: str | None = None
    state: str | None = None
    terms: _Terms | None = None

    def record(self) -> Record:
        terms = [
            {"Served in the US Congress, in the": term.chamber, "From": term.startYear, "Until": term.endYear}
            for term in (self.terms.item if self.terms else [])
        ]
        return Record(
            title=self.known_as,
            url=f"https://bioguide.congress.gov/search/bio/{self.bioguideId}",
            original=self.original,
            facts=[{"Present or former member of Congress for": self.state, "Party": self.partyName}, *terms],
        )


class _Named(Shape):
    name: str


class _Committee(Shape):
    systemCode: str
    name: str
    chamber: str
    committeeTypeCode: str | None = None
    parent: _Named | None = None
    subcommittees: list[_Named] | None = None

    @property
    def known_as(self) -> str:
        return f"{self.chamber} {self.name.removeprefix(self.chamber).strip()}"

    def record(self) -> Record:
        about = {
            "Present or former committee of the US Congress, code": self.systemCode,
            "Type": self.committeeTypeCode,
            "Part of": self.parent.name if self.parent else None,
        }
        return Record(
            title=self.known_as,
            url=f"https://www.congress.gov/committees#{self.systemCode}",
            original=self.original,
            facts=[about, {"Present or former subcommittees": [one.name for one in self.subcommittees or []]}],
        )


class _Publications(Shape):
    count: int
    results: list[_Publication]
    offsetMark: str | None = None


class _Paging(Shape):
    count: int
    next: str | None = None


class _Members(Shape):
    pagination: _Paging
    rows: list[_Member] = Field(alias="members")


class _Committees(Shape):
    pagination: _Paging
    rows: list[_Committee] = Field(alias="committees")


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    if options.kind in ("members", "committees"):
        return _by_name(service, checked_name(query), options)
    return _publications(service, query, options)


def _publications(service: Service, query: str, options: _Options) -> Iterator[Record]:
    number = _BILL_NUMBER.fullmatch(re.sub(r"[.\s]", "", query.lower())) if options.kind == "bills" else None
    clauses = [
        f"collection:{_COLLECTIONS[options.kind]}",
        *([f"congress:{options.congress}"] if options.congress else []),
        *([f"publishdate:range({options.since},)"] if options.since else []),
        *([f"billtype:{number[1]}", f"docnumber:{number[2]}"] if number else _quoted_words(query)),
    ]
    body: dict[str, Any] = {"query": " ".join(clauses), "sorts": [{"field": "score", "sortOrder": "DESC"}]}
    seen, bills = 0, set()

    def page(mark: str) -> Listing[_Publication]:
        nonlocal seen
        asked = {**body, "pageSize": 100, "offsetMark": mark}
        found = service.call("POST", "/search", host="govinfo", json=asked).json(_Publications)
        seen += len(found.results)
        return Listing(found.results, found.count, found.offsetMark if seen < found.count else None)

    def is_new(hit: _Publication) -> bool:
        """Each version of a bill's text is a result."""
        is_repeat = hit.bill and hit.bill in bills
        bills.add(hit.bill)
        return not is_repeat

    def in_full(hit: _Publication) -> Record:
        return service.get(f"/bill/{hit.bill}", {"format": "json"}).json(_BillDetail).bill.record(hit)

    if number and not options.congress:
        service.notes.append("Each Congress uses the number again, so these may be different bills.")
    service.notes.append("GovInfo's texts begin in the 1990s, and lack the newest bills and many recent hearings.")
    for hit in service.paged(page, first="*", keep=is_new):
        yield service.in_full(hit.record(), partial(in_full, hit)) if hit.bill else hit.record()


def _quoted_words(query: str) -> list[str]:
    """So that none is an operator. A phrase that the user quoted stays one."""
    parts = re.findall(r'"[^"]+"|\S+', query.replace("“", '"').replace("”", '"'))
    return [f'"{checked_name(part)}"' for part in [part for part in parts if re.search(r"[^\W_]", part)] or [query]]


def _by_name(service: Service, name: str, options: _Options) -> Iterator[Record]:
    are_members = options.kind == "members"
    path = "/member" if are_members else "/committee"
    if options.congress:
        path += f"/congress/{options.congress}" if are_members else f"/{options.congress}"

    def page(offset: int) -> Listing[_Member | _Committee]:
        answer = service.get(path, {"format": "json", "limit": 250, "offset": offset})
        found = answer.json(_Members) if are_members else answer.json(_Committees)
        return Listing(found.rows, found.pagination.count, offset + len(found.rows) if found.pagination.next else None)

    service.notes.append("Names were matched as Congress.gov writes them, so a nickname may be missed.")
    return (row.record() for row in service.paged(page, first=0, keep=lambda row: has_name(row.known_as, name)))


def _bills_in(text: str) -> list[Request]:
    """By number. A bare "S 12" or "HR 12" could be anything, or a state's."""
    congress = re.search(r"\b(\d{2,3})(?:st|nd|rd|th) Congress\b", text, re.IGNORECASE)
    numbers = re.findall(r"(?<![\w.])(?:H\. ?R\.|S\.|[HS]\. ?(?:J\. ?|Con\. ?)?Res\.) ?\d{1,5}\b", text)
    return [(number, {"congress": congress[1]} if congress else {}) for number in numbers]


SPEC = Connector(
    name="congress",
    publisher="Congress.gov and GovInfo",
    family=Family.GOVERNMENT,
    description="US bills (by keyword or number), hearings and the Congressional Record; members and committees",
    search=search,
    takes="keywords",
    options=_Options,
    endpoint="https://api.congress.gov/v3",
    other_hosts={"govinfo": "https://api.govinfo.gov"},
    keys=[Key("DATA_GOV_API_KEY", "https://api.data.gov/signup/", header="X-Api-Key", hosts=("", "govinfo"))],
    rates=[per_hour(5000)],
    max_pages=15,  # the list of members has about 11
    tested="recorded",
    search_form="https://www.congress.gov/search?q={query}",
    probe="drinking water",
    cues=(
        "congress",
        "united states congress",
        "congressional",
        "senate bill",
        "house bill",
        "federal legislation",
        "senate hearing",
    ),
    recognise=_bills_in,
    cued_options={"senate hearing": {"kind": "hearings"}},
    caveat="Texts begin in the 1990s. A bill's text follows it by days, and a hearing's transcript by months or years.",
)
