"""A company's filed figures and its insiders' dealings, from the data of the US Securities and Exchange Commission."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element

from pydantic import Field, RootModel

from connectors.http.politeness import plain_contact
from connectors.lookup import (
    Answer,
    Connector,
    Family,
    Options,
    Original,
    Rate,
    Record,
    Request,
    Service,
    Shape,
    day_of,
    joined,
)
from connectors.lookup.queries import checked_name
from connectors.lookup.results import Figure
from connectors.lookup.service import in_turn
from shoeleather.text.name_matching import Grade, compare_names, read_name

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
    cik = _find_filer(service, checked_name(query), partial(_get, service, "/files/company_tickers.json", "www"))
    if cik is None:
        return service.listed([])
    kinds = {"figures": _figures(service, cik), "insiders": _insiders(service, cik, options.since or date.min)}
    return in_turn(service, [records for kind, records in kinds.items() if options.kind in (None, kind)])


def _figures(service: Service, cik: int) -> Iterator[Record]:
    answer = _get(service, f"/api/xbrl/companyfacts/CIK{cik:010}.json", also_accept=[404])
    if answer.status != 404 and (record := _figures_record(answer, cik)):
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
    return _with_dealings(summary, _get(service, path, "www"))


def _get(service: Service, path: str, host: str = "", also_accept: Collection[int] = ()) -> Answer:
    headers = {"User-Agent": plain_contact(service.contact)}  # also through a gateway, which is no host of the SEC
    return service.get(path, host=host, headers=headers, also_accept=also_accept)


def _recognise(text: str) -> list[Request]:
    return [(found[0], {}) for found in re.finditer(rf"\b(?:{_NUMBER}|{_TICKER})", text)]


# Which filer a name means. A name that is only similar, or that several bear, means none.

_NUMBER = r"(?i:CIK)[ :#]*(\d{1,10})\b"
_TICKER = r"(?i:NYSE|Nasdaq|ticker) ?[: ] ?([A-Z]{1,5}(?:[.-][A-Z])?)\b"

_HOURS_KEPT = 24
_MOST_NAMED = 5
# The SEC tells filers apart by a state or a word after the name: "WELLS FARGO & COMPANY/MN", "KEYCORP /NEW/".
_SUFFIX = re.compile(r"\s*[/\\]\s*(?:[A-Za-z]{2,3}[/\\]?)?$")


class _Filer(Shape):
    cik: int = Field(alias="cik_str")
    ticker: str
    title: str

    def __str__(self) -> str:
        return f"{self.title} (CIK {self.cik})"


class _Filers(RootModel[Annotated[dict[str, _Filer], Field(min_length=1)]]):
    pass


def _find_filer(service: Service, query: str, get_list: Callable[[], Answer]) -> int | None:
    """Returns its number, or else notes in the outcome why there is none."""
    if number := re.fullmatch(rf"{_NUMBER}|(\d{{4,10}})", query):
        return int(number[1] or number[2])

    def save(file: Path) -> None:
        file.write_text(get_list().json(_Filers).model_dump_json(by_alias=True), encoding="utf-8")

    filers = list(_Filers.model_validate_json(service.cached("filers", _HOURS_KEPT, save).read_bytes()).root.values())
    if ticker := re.fullmatch(_TICKER, query):
        graded = [(Grade.SAME, one) for one in filers if one.ticker == ticker[1].replace(".", "-")]
    else:
        graded = [(_grade(query, one.title), one) for one in filers]
    fitting = {one.cik: one for grade, one in graded if grade >= Grade.FULL}
    if len(fitting) == 1:
        [filer] = fitting.values()
        service.notes.append(f"The filer is {filer}.")
        return filer.cik

    # "Ford" may well mean Ford Motor Co, so it is not "none". A ticker may as well be another firm's initials.
    least = Grade.SHORT if read_name(query).forms else Grade.ALIKE
    if possible := fitting.values() or [one for grade, one in graded if grade >= least or one.ticker == query]:
        service.shortfalls.append(f"No filer was chosen. If one is meant, give its name or CIK: {_names_of(possible)}.")
        return None
    service.notes.append("No company with a US ticker has this name today. Give any other filer's CIK.")
    if similar := [one for grade, one in graded if grade]:
        service.notes.append(f"These were not read, as their names are only similar: {_names_of(similar)}.")
    return None


def _names_of(filers: Iterable[_Filer]) -> str:
    return "; ".join(list(dict.fromkeys(map(str, filers)))[:_MOST_NAMED])


def _grade(asked: str, title: str) -> Grade:
    """A legal form that is given must be the filer's: Southern Ltd is not Southern Co."""
    ours, theirs = read_name(asked), read_name(_SUFFIX.sub("", title))
    grade = compare_names(ours, theirs)
    if ours.forms and ours.forms != theirs.forms:
        return min(grade, Grade.ALIKE if theirs.forms and ours.forms.isdisjoint(theirs.forms) else Grade.SHORT)
    if ours.keys != theirs.keys and sorted(ours.keys) == sorted(theirs.keys):  # the SEC writes "HORTON D R INC"
        return Grade.SHORT
    # Two people's names may differ by an initial and be one, but not two companies'.
    has_same_words = len(ours.words) == len(theirs.words) or "".join(ours.keys) == "".join(theirs.keys)
    return grade if has_same_words else min(grade, Grade.SHORT)


# A company's figures for each fiscal year, from the XBRL tags of its annual reports.

# Each figure with the tags that may give it, the broadest first. A label says no more than its tag does: a bank's
# revenue from contracts is only its fees.
_FIGURES = (
    {
        "us-gaap:Revenues": "Revenue",
        "ifrs-full:Revenue": "Revenue",
        "us-gaap:RevenuesNetOfInterestExpense": "Revenue (net of interest expense)",
        "us-gaap:RevenueFromContractWithCustomerExcludingAssessedTax": "Revenue (from contracts with customers)",
        "us-gaap:RevenueFromContractWithCustomerIncludingAssessedTax": "Revenue (from contracts, with sales taxes)",
        "ifrs-full:RevenueFromContractsWithCustomers": "Revenue (from contracts with customers)",
        "us-gaap:SalesRevenueNet": "Revenue (net sales)",
    },
    {"us-gaap:GrossProfit": "Gross profit", "ifrs-full:GrossProfit": "Gross profit"},
    {
        "us-gaap:OperatingIncomeLoss": "Operating income (loss)",
        "ifrs-full:ProfitLossFromOperatingActivities": "Operating income (loss)",
    },
    {
        "us-gaap:NetIncomeLoss": "Net income (loss)",
        "ifrs-full:ProfitLossAttributableToOwnersOfParent": "Net income (loss) (attributable to its owners)",
        "us-gaap:ProfitLoss": "Net income (loss) (with minority interests)",
        "ifrs-full:ProfitLoss": "Net income (loss) (with minority interests)",
    },
    {
        "us-gaap:EarningsPerShareDiluted": "Diluted earnings (loss) per share",
        "ifrs-full:DilutedEarningsLossPerShare": "Diluted earnings (loss) per share",
        "us-gaap:EarningsPerShareBasicAndDiluted": "Basic and diluted earnings (loss) per share",
        "us-gaap:EarningsPerShareBasic": "Basic earnings (loss) per share",
        "ifrs-full:BasicEarningsLossPerShare": "Basic earnings (loss) per share",
    },
    {
        "us-gaap:NetCashProvidedByUsedInOperatingActivities": "Cash flow from operating activities",
        "ifrs-full:CashFlowsFromUsedInOperatingActivities": "Cash flow from operating activities",
    },
    {
        "us-gaap:CashAndCashEquivalentsAtCarryingValue": "Cash and cash equivalents",
        "ifrs-full:CashAndCashEquivalents": "Cash and cash equivalents",
    },
    {"us-gaap:Assets": "Total assets", "ifrs-full:Assets": "Total assets"},
    {"us-gaap:Liabilities": "Total liabilities", "ifrs-full:Liabilities": "Total liabilities"},
    {"us-gaap:LongTermDebt": "Long-term debt", "ifrs-full:Borrowings": "Borrowings"},
    {
        "us-gaap:StockholdersEquity": "Shareholders' equity",
        "ifrs-full:EquityAttributableToOwnersOfParent": "Shareholders' equity",
        "us-gaap:StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest": "Total equity",
        "ifrs-full:Equity": "Total equity",
    },
)
# A 10-Q may give twelve months that are no fiscal year, and a proxy statement repeats figures unaudited.
_ANNUAL_FORMS = ("10-K", "20-F", "40-F")
_DAYS_IN_A_YEAR = range(350, 381)  # of 52 or 53 weeks too


class _Fact(Shape):
    """Its `fy` and `fp` are left out, because they describe the filing and not the figure."""

    start: date | None = None  # a balance has none
    end: date
    val: Decimal
    accn: str
    form: str
    filed: date

    @property
    def filing(self) -> str:
        return f"{self.form} filed {self.filed}"


class _Concept(Shape):
    units: dict[str, list[_Fact]]


class _Company(Shape):
    cik: int
    entityName: str = Field(min_length=1)
    facts: dict[str, dict[str, Any]]


class _YearlyFigure(NamedTuple):
    label: str
    unit: str
    now: _Fact
    superseded: list[_Fact]

    @property
    def figure(self) -> Figure:
        now, day = self.now, f"{self.now.end.day} {self.now.end:%B %Y}"
        earlier = [f"{_amount(one.val, self.unit)} in {one.filing}" for one in self.superseded]
        details = {"As revised in" if earlier else "Source": now.filing, "Superseded figure": earlier}
        period = f"for the fiscal year ended {day}" if now.start else f"at {day}"
        return Figure(self.label, period, _amount(now.val, self.unit), details)


def _figures_record(answer: Answer, cik: int) -> Record | None:
    """Gives None if no annual report has any of the figures."""
    company = answer.json(_Company)
    if company.cik != cik:
        answer.refuse("the company that was asked for")
    figures = [figure for labels in _FIGURES for figure in _by_year(company, labels)]
    # A report also gives balances on other days, such as that of a merger.
    year_ends = {one.now.end for one in figures if one.now.start}
    figures = [one for one in figures if one.now.end in year_ends]
    if not figures:
        return None
    figures.sort(key=lambda one: one.now.end, reverse=True)
    return Record(
        title=f"{company.entityName}: figures filed with the SEC (CIK {cik})",
        subject=company.entityName,
        url=f"https://www.sec.gov/edgar/browse/?CIK={cik}#figures",
        original=answer.original,
        figures=[one.figure for one in figures],
        published=max(one.now.filed for one in figures),
    )


def _amount(value: Decimal, unit: str = "USD") -> str:
    """Writes it with every digit that was filed, and with its currency."""
    currency = unit.partition("/")[0]
    places = 0 if value == value.to_integral_value() else max(2, -int(value.normalize().as_tuple().exponent))
    return f"{'-' if value < 0 else ''}{'$' if currency == 'USD' else f'{currency} '}{abs(value):,.{places}f}"


def _by_year(company: _Company, labels: Mapping[str, str]) -> Iterator[_YearlyFigure]:
    years: dict[tuple[date, str], dict[str, list[_Fact]]] = defaultdict(lambda: defaultdict(list))
    tags_of_filing = defaultdict(set)
    for tag in labels:
        for unit, fact in _annual_facts(company, tag):
            years[fact.end, unit][tag].append(fact)
            tags_of_filing[fact.accn].add(tag)
    for (_, unit), by_tag in years.items():
        # Companies change tags. One that the latest report on this year has dropped may hold a figure since restated.
        latest = max((fact for facts in by_tag.values() for fact in facts), key=_order_of_filing)
        tag = next(tag for tag in by_tag if tag in tags_of_filing[latest.accn])
        *superseded, now = _versions(by_tag[tag])
        yield _YearlyFigure(labels[tag], unit, now, superseded)


def _annual_facts(company: _Company, tag: str) -> Iterator[tuple[str, _Fact]]:
    taxonomy, name = tag.split(":")
    if not (concept := company.facts.get(taxonomy, {}).get(name)):
        return
    for unit, facts in _Concept.model_validate(concept).units.items():
        for fact in facts:
            is_yearly = not fact.start or (fact.end - fact.start).days in _DAYS_IN_A_YEAR
            if is_yearly and fact.form.startswith(_ANNUAL_FORMS):
                yield unit, fact


def _versions(facts: Sequence[_Fact]) -> list[_Fact]:
    """Later reports repeat a figure. Citing the first keeps its line the same, so that a watch sees no change."""
    return [next(same) for _, same in groupby(sorted(facts, key=_order_of_filing), lambda fact: fact.val)]


def _order_of_filing(fact: _Fact) -> tuple[date, bool, str]:
    return fact.filed, fact.form.endswith("/A"), fact.accn


# An insider's Form 3, 4 or 5, with a line for each dealing and each holding.

# The transaction codes of the forms' instructions. Only P and S are trades, so no other is called a purchase or a sale.
_TRADES = {("P", "A"): "Bought", ("S", "D"): "Sold"}
_OTHER_DEALINGS = {
    "A": "as a grant or award from the company",
    "C": "on converting a derivative",
    "D": "back to the company",
    "E": "on the expiry of a short derivative position",
    "F": "to cover tax or an exercise price",
    "G": "as a gift",
    "H": "on the expiry or cancellation of a derivative",
    "I": "within an employee benefit plan",
    "L": "as a small acquisition",
    "M": "on exercising or converting a derivative",
    "O": "on exercising an out-of-the-money derivative",
    "U": "by tender in a change of control",
    "W": "by will or inheritance",
    "X": "on exercising a derivative",
    "Z": "through a voting trust",
}
_DIRECTIONS = {"A": "Acquired", "D": "Disposed of"}
_ROLES = {"isDirector": "director", "isOfficer": "officer", "isTenPercentOwner": "owner of over 10%"}


def _with_dealings(summary: Record, answer: Answer) -> Record:
    """The issuer is the form's own: a company's list also has what it filed as an owner of another."""
    form = answer.xml("ownershipDocument")
    issuer, kind = _text(form, "issuer/issuerName"), _text(form, "documentType")
    owners = {_text(one, "reportingOwnerId/rptOwnerName"): _roles(one) for one in form.iterfind("reportingOwner")}
    if not (issuer and kind and owners and all(owners)):
        answer.refuse("the form that we know")
    names = " and ".join(owners)
    amended = _text(form, "dateOfOriginalSubmission")
    source = joined(f"Form {kind} filed {summary.published}", amended and f"amending that of {amended}")
    notes = {note.get("id"): "".join(note.itertext()) for note in form.iterfind("footnotes/footnote")}
    lines: list[dict[str, str | None]] = [
        {"Filer": name if len(owners) > 1 else None, f"Position at {issuer}": roles, "Source": source}
        for name, roles in owners.items()
    ]
    for row in [*form.iterfind("nonDerivativeTable/*"), *form.iterfind("derivativeTable/*")]:
        cited = {mark.get("id"): notes.get(mark.get("id")) for mark in row.iter("footnoteId")}
        lines.append(_line(row, issuer) | {"Source": source} | {f"Note {mark}": text for mark, text in cited.items()})
    if _is_set(form, "noSecuritiesOwned"):
        lines.append({f"Securities of {issuer} held": "none", "Source": source})
    if _is_set(form, "aff10b5One"):
        lines.append({"Trading plan": "a dealing on this form was under a Rule 10b5-1 plan", "Source": source})
    return replace(
        summary,
        title=f"SEC Form {kind}: {names}, on securities of {issuer}",
        subject=names if len(owners) == 1 else f"Joint filers {names}",
        original=answer.original,
        facts=[*lines, {"Remarks": _text(form, "remarks")}],
    )


def _line(row: Element, issuer: str) -> dict[str, str | None]:
    security = f"{_value(row, 'securityTitle')} of {issuer}"
    held = _quantity(row, "sharesOwnedFollowingTransaction", "valueOwnedFollowingTransaction")
    underlying = _quantity(row, "underlyingSecurityShares", "underlyingSecurityValue")
    is_indirect = _value(row, "directOrIndirectOwnership") == "I"
    terms = {
        "Exercise price": _price(row, "conversionOrExercisePrice"),
        "Right to": joined(underlying, _value(row, "underlyingSecurityTitle"), by=" "),
        "Ownership": joined("indirect", _value(row, "natureOfOwnership")) if is_indirect else "direct",
    }
    if row.tag.endswith("Holding"):
        return {"Holds": joined(held, security, by=" "), **terms}
    dealt = joined(_quantity(row, "transactionShares", "transactionTotalValue"), security, by=" ")
    return {
        _dealing(row): dealt,
        "Date": str(day_of(_value(row, "transactionDate")) or ""),
        "Price each": _price(row, "transactionPricePerShare"),
        **terms,
        "Left in this holding": held,
    }


def _dealing(row: Element) -> str:
    code, direction = _text(row, ".//transactionCode"), _value(row, "transactionAcquiredDisposedCode")
    if trade := _TRADES.get((code, direction)):
        return trade
    return f"{_DIRECTIONS[direction]} {_OTHER_DEALINGS.get(code, f'under transaction code {code}')}"


def _roles(owner: Element) -> str:
    roles = {flag: role for flag, role in _ROLES.items() if _is_set(owner, f".//{flag}")}
    if "isOfficer" in roles and (title := _text(owner, ".//officerTitle")):
        roles["isOfficer"] = title
    return joined(*roles.values(), _text(owner, ".//otherText"), by="; ")


def _quantity(row: Element, number: str, worth: str) -> str | None:
    """Debt is given by its value, and not by a number of shares."""
    if count := _value(row, number):
        return f"{Decimal(count).normalize():,f}"
    return _price(row, worth)


def _price(row: Element, name: str) -> str | None:
    return _amount(Decimal(price)) if (price := _value(row, name)) else None


def _value(row: Element, name: str) -> str:
    """It is empty where the form gives only a footnote."""
    return _text(row, f".//{name}/value")


def _is_set(element: Element, path: str) -> bool:
    return _text(element, path).lower() in ("1", "true")


def _text(element: Element, path: str) -> str:
    return " ".join((element.findtext(path) or "").split())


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
