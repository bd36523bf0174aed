"""A company's filed figures and its insiders' dealings, from the data of the US Securities and Exchange Commission."""

import re
from collections.abc import Collection, Iterator
from datetime import date
from functools import partial
from typing import Literal, NamedTuple
from urllib.parse import quote

from pydantic import Field

from connectors.http.identity import plain_contact
from connectors.lookup import Answer, Connector, Family, Options, Original, Rate, Record, Request, Service, Shape
from connectors.records._searching import checked_name, in_turn
from connectors.records._sec_figures import figures_record
from connectors.records._sec_filers import NUMBER, TICKER, find_filer
from connectors.records._sec_insiders import with_dealings

_INSIDERS_FORMS = ("3", "4", "5", "3/A", "4/A", "5/A")
_FIGURE_CUES = ("revenue", "net income", "net loss", "operating income", "total assets", "earnings per share")
_INSIDER_CUES = ("insider", "form 3", "form 4", "form 5", "sold shares", "bought shares", "share sale", "stock sale")


class _Options(Options):
    kind: Literal["figures", "insiders"] | None = Field(None, description="What to read; by default, both")
    since: date | None = Field(None, description="The first day on which an insider's form was filed")


class _Columns(Shape):
    accessionNumber: list[str]
    filingDate: list[date]
    form: list[str]
    primaryDocument: list[str]


class _Filing(NamedTuple):
    accession: str
    filed: date
    form: str
    document: str


class _OlderPage(Shape):
    filingTo: date


class _Filings(Shape):
    recent: _Columns
    files: list[_OlderPage] = []


class _Submissions(Shape):
    cik: int
    name: str
    filings: _Filings


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    cik = find_filer(service, checked_name(query), partial(_get, service, "/files/company_tickers.json", "www"))
    if cik is None:
        return service.listed([])
    kinds = {"figures": _figures(service, cik), "insiders": _insiders(service, cik, options.since or date.min)}
    return in_turn(service, [records for kind, records in kinds.items() if options.kind in (None, kind)])


def _figures(service: Service, cik: int) -> Iterator[Record]:
    answer = _get(service, f"/api/xbrl/companyfacts/CIK{cik:010}.json", also_accept=[404])
    if answer.status != 404 and (record := figures_record(answer, cik)):
        yield record
    else:
        service.shortfalls.append("The SEC's data has no yearly figures for it, though its filings may.")


def _insiders(service: Service, cik: int, since: date) -> Iterator[Record]:
    answer = _get(service, f"/submissions/CIK{cik:010}.json")
    filer = answer.json(_Submissions)
    if filer.cik != cik:
        answer.refuse("the company that was asked for")
    recent = filer.filings.recent
    rows = zip(recent.accessionNumber, recent.filingDate, recent.form, recent.primaryDocument, strict=True)
    forms = [one for one in map(_Filing._make, rows) if one.form in _INSIDERS_FORMS and one.filed >= since]
    if unread := [page.filingTo for page in filer.filings.files if page.filingTo >= since]:
        service.shortfalls.append(f"Forms filed up to {max(unread)} were not searched.")
    for form in service.listed(forms, len(forms)):
        folder = f"/Archives/edgar/data/{cik}/{quote(form.accession.replace('-', ''))}"
        summary = Record(
            title=f"SEC Form {form.form} in the filings of {filer.name}",
            url=f"https://www.sec.gov{folder}/{quote(form.document)}",
            original=Original.of_rows([[filer.name, *map(str, form)]]),
            facts=[{"Filed": form.filed, "Accession number": form.accession}],
            published=form.filed,
        )
        # The listed name leads through a style sheet's folder to the form as a web page.
        path = f"{folder}/{quote(form.document.rpartition('/')[2])}"
        if path.endswith(".xml"):
            yield service.in_full(summary, partial(_read_form, service, summary, path))
        else:  # before mid-2003
            yield summary


def _read_form(service: Service, summary: Record, path: str) -> Record:
    return with_dealings(summary, _get(service, path, "www"))


def _get(service: Service, path: str, host: str = "", also_accept: Collection[int] = ()) -> Answer:
    headers = {"User-Agent": plain_contact(service.contact)}  # also through a gateway, which is no host of the SEC
    return service.get(path, host=host, headers=headers, also_accept=also_accept)


def _recognise(text: str) -> list[Request]:
    return [(found[0], {}) for found in re.finditer(rf"\b(?:{NUMBER}|{TICKER})", text)]


SPEC = Connector(
    name="sec_facts",
    publisher="The SEC",
    family=Family.MONEY,
    description="A US-listed company's yearly revenue, profit and balances as filed, and its insiders' share dealings",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://data.sec.gov",
    other_hosts={"www": "https://www.sec.gov"},
    needs_contact=True,
    rates=[Rate(5, 1)],
    rate_group="edgar",
    tested="recorded",
    search_form="https://www.sec.gov/cgi-bin/browse-edgar?action=getcompany&company={query}",
    probe="Apple Inc",
    cues=("xbrl", *_FIGURE_CUES, *_INSIDER_CUES),
    recognise=_recognise,
    cued_options={cue: {"kind": "figures"} for cue in _FIGURE_CUES}
    | {cue: {"kind": "insiders"} for cue in _INSIDER_CUES},
    caveat="Give a listed company's present name in full, “ticker AAPL”, or any filer's number as “CIK 320193”. "
    "Figures are for whole fiscal years, from about 2009. Insiders' forms put the surname first.",
)
