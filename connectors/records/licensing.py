"""California's licensed building contractors, from the pages of the Contractors State License Board."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urljoin

from connectors.errors import ChangedShape, Unavailable
from connectors.lookup import Answer, Connector, Family, Listing, Options, Original, Record, Service, has_name, plain
from connectors.lookup.results import in_iso
from shoeleather.text.terms import without_legal_form

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_SITE = "https://www.cslb.ca.gov/OnlineServices/CheckLicenseII"
_ROWS = "//table[@id='MainContent_dlMain']//table"


class _Row(NamedTuple):
    name: str
    number: str
    status: str
    original: Original


def search(service: Service, query: str, _: Options) -> Iterator[Record]:
    if number := re.fullmatch(r"#?\s*([0-9]{4,8})", query):
        yield _licence(service, number[1])
        return
    start = re.sub(r"^THE\s+", "", without_legal_form(query).upper())
    service.notes.append(f"Only California contractors whose names begin with {start} were looked for.")
    numbers: set[str] = set()

    def page(after: tuple[str, str]) -> Listing[_Row]:
        """It lists all names in alphabetical order, from the one that is asked for."""
        answer = service.get("/NameSearch.aspx", {"NextName": after[0], "NextLicNum": after[1]})
        listing = _page(answer, _ROWS)
        rows = [_row(table) for table in listing.xpath(_ROWS)]
        goes_on = rows[-1].name.upper()[: len(start)] <= start and listing.xpath("//*[@id='MainContent_NextLicenses']")
        return Listing(rows, next=(rows[-1].name, rows[-1].number) if goes_on else None)

    def is_wanted(row: _Row) -> bool:
        if row.number in numbers or not has_name(row.name, query):  # a licence has a row for each of its names
            return False
        numbers.add(row.number)
        return True

    for row in service.paged(page, first=(start, ""), keep=is_wanted):
        facts = [{"California contractor's license number": row.number, "License status": row.status}]
        summary = Record(title=row.name, url=_url(row.number), original=row.original, facts=facts)
        yield service.in_full(summary, partial(_licence, service, row.number))


def _row(table: "HtmlElement") -> _Row:
    name, number, status = (
        table.xpath(f"normalize-space(.//*[starts-with(@id, 'MainContent_dlMain_{field}_')])")
        for field in ("lblName", "hlLicense", "lblLicenseStatus")
    )
    if not (name and number.isdigit()):
        raise ChangedShape("A contractor was listed without a name or a license number.")
    return _Row(name, number, status, Original.of_html(table))


def _licence(service: Service, number: str) -> Record:
    answer = service.get("/LicenseDetail.aspx", {"LicNum": number}, headers={"Referer": f"{_SITE}/CheckLicense.aspx"})
    page = _page(answer, "//td[@id='MainContent_BusInfo']")
    business, status = _lines(_markup(page, "BusInfo")), _lines(_markup(page, "Status"))
    if not (business and status) or _text(page, "Header2Detail").lstrip("0") != number.lstrip("0"):
        raise ChangedShape(f"The page of license {number} lacked its number, holder or status.")
    bonds = [_lines(f"<table{part}") for part in _markup(page, "BondingCellTable").split("<table")[1:]]
    insurance = _markup(page, "WCStatus").partition("Workers' Compensation History")[0]  # then come disclaimers
    complaints = page.xpath("//a[contains(@href, 'ComplaintDisclosure.aspx?')]/@href")
    return Record(
        title=business[0],
        url=_url(number),
        original=answer.original,
        facts=[
            {
                "California contractor's license number": number,
                "License status": " ".join(status),
                "Issued": in_iso(_text(page, "IssDt")),
                "Expiry date": in_iso(_text(page, "ExpDt")),
            },
            {"Licensed as a contractor for": _lines(_markup(page, "ClassCellTable"))},
            {"Business name and address": ", ".join(business), "Type of business": _text(page, "Entity")},
            *({bond[0]: [line for line in bond[1:] if not line.endswith("History")]} for bond in bonds if bond),
            {"Workers' compensation insurance": _lines(insurance)},
            {"The licensing board links to a complaint disclosure": bool(complaints) or None},
        ],
        document_url=urljoin(f"{_SITE}/", complaints[0]) if complaints else None,
    )


def _page(answer: Answer, landmark: str) -> "HtmlElement":
    page = answer.html(f"{landmark} | //*[@id='MainContent_MFError' or @id='MainContent_ErrMsg']")
    if message := _text(page, "MFError") or _text(page, "ErrMsg"):  # maintenance, or an unknown number
        raise Unavailable(f"The licensing board said: {message[:200]}")
    if not page.xpath(landmark):
        answer.refuse("the page that we know")
    return page


def _markup(page: "HtmlElement", name: str) -> str:
    found = page.xpath(f"//*[@id='MainContent_{name}']")
    return " ".join(Original.of_html(found[0]).content.decode().split()) if found else ""


def _lines(markup: str) -> list[str]:
    return [line.strip() for line in plain(markup).splitlines() if line.strip()]


def _text(page: "HtmlElement", name: str) -> str:
    return " ".join(_lines(_markup(page, name)))


def _url(number: str) -> str:
    return f"{_SITE}/LicenseDetail.aspx?LicNum={number}"


SPEC = Connector(
    name="licensing",
    publisher="California's Contractors State License Board",
    family=Family.COMPANIES,
    description="Status, trades, bond, insurance and complaints of California building contractors; by name or number",
    search=search,
    takes="name",
    endpoint=_SITE,
    max_pages=3,
    tested="recorded",
    search_form=f"{_SITE}/CheckLicense.aspx",
    probe="SBI Builders",
    cues=("cslb", "contractor license", "contractor's license", "licensed contractor", "general contractor"),
    caveat="It covers California's building contractors only, and finds a business by the start of its name.",
)
