"""A company's figures for each fiscal year, from the XBRL tags of its annual reports."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

from pydantic import Field

from connectors.lookup import Answer, Record, Shape
from connectors.lookup.record import Figure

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


class _Filed(NamedTuple):
    label: str
    unit: str
    now: _Fact
    superseded: list[_Fact]

    @property
    def figure(self) -> Figure:
        now, day = self.now, f"{self.now.end.day} {self.now.end:%B %Y}"
        earlier = [f"{amount(one.val, self.unit)} in {one.filing}" for one in self.superseded]
        details = {"As revised in" if earlier else "Source": now.filing, "Superseded figure": earlier}
        period = f"for the fiscal year ended {day}" if now.start else f"at {day}"
        return Figure(self.label, period, amount(now.val, self.unit), details)


def figures_record(answer: Answer, cik: int) -> Record | None:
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


def amount(value: Decimal, unit: str = "USD") -> str:
    """Writes it with every digit that was filed, and with its currency."""
    currency = unit.partition("/")[0]
    places = 0 if value == value.to_integral_value() else max(2, -int(value.normalize().as_tuple().exponent))
    return f"{'-' if value < 0 else ''}{'$' if currency == 'USD' else f'{currency} '}{abs(value):,.{places}f}"


def _by_year(company: _Company, labels: Mapping[str, str]) -> Iterator[_Filed]:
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
        yield _Filed(labels[tag], unit, now, superseded)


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
