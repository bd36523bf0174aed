"""US federal contracts, grants and loans, by their recipient, from USAspending."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial
from typing import Any, Literal
from urllib.parse import quote

from pydantic import Field

from connectors.errors import ChangedShape
from connectors.lookup import Connector, Family, Listing, Options, Rate, Record, Service, Shape, day_of, dollars, joined
from connectors.lookup.queries import bare_name
from connectors.lookup.service import in_turn

_SEARCH_BEGINS = date(2007, 10, 1)
_TYPE_CODES = {  # it refuses a request that mixes them
    "contracts": ["A", "B", "C", "D"],
    "grants": ["02", "03", "04", "05", "F001", "F002"],
    "loans": ["07", "08", "F003", "F004"],
}


class _Options(Options):
    kind: Literal["contracts", "grants", "loans"] | None = Field(None, description="By default, all three")
    since: date | None = Field(None, description="Only awards that were active on or after this day")


class _AwardHit(Shape):
    generated_internal_id: str
    number: str | None = Field(alias="Award ID")
    recipient: str | None = Field(alias="Recipient Name")
    agency: str | None = Field(alias="Awarding Agency")
    description: str | None = Field(None, alias="Description")
    obligated: Decimal | None = Field(None, alias="Award Amount")
    loan_value: Decimal | None = Field(None, alias="Loan Value")

    def record(self, noun: str) -> Record:
        return Record(
            title=_title(noun, self.number, self.recipient),
            url=_page(self.generated_internal_id),
            original=self.original,
            facts=[
                {"Awarded by": self.agency, **_amount(noun, self.obligated, self.loan_value)},
                {"Purpose": self.description},
            ],
        )


class _Named(Shape):
    name: str | None = None


class _Agency(Shape):
    toptier_agency: _Named | None = None
    subtier_agency: _Named | None = None


class _Recipient(Shape):
    recipient_name: str | None
    recipient_uei: str | None = None
    parent_recipient_name: str | None = None


class _Period(Shape):
    start_date: str | None = None
    end_date: str | None = None


class _Terms(Shape):
    extent_competed_description: str | None = None
    number_of_offers_received: str | None = None


class _Award(Shape):
    generated_unique_award_id: str
    piid: str | None = None
    fain: str | None = None
    uri: str | None = None
    description: str | None = None
    date_signed: str | None = None
    total_obligation: Decimal | None
    base_and_all_options: Decimal | None = None
    total_loan_value: Decimal | None = None
    total_subsidy_cost: Decimal | None = None
    awarding_agency: _Agency | None
    recipient: _Recipient
    period_of_performance: _Period | None = None
    latest_transaction_contract_data: _Terms | None = None

    def record(self, noun: str) -> Record:
        recipient, agency, period = self.recipient, self.awarding_agency or _Agency(), self.period_of_performance
        tiers = dict.fromkeys(tier.name for tier in (agency.toptier_agency, agency.subtier_agency) if tier)
        terms, parent = self.latest_transaction_contract_data or _Terms(), recipient.parent_recipient_name
        return Record(
            title=_title(noun, self.piid or self.fain or self.uri, recipient.recipient_name),
            url=_page(self.generated_unique_award_id),
            original=self.original,
            facts=[
                {
                    "Awarded by": joined(*tiers),
                    **_amount(noun, self.total_obligation, self.total_loan_value),
                    "Potential value with all options": dollars(self.base_and_all_options),
                    "Subsidy cost to the government": dollars(self.total_subsidy_cost) if noun == "loan" else None,
                    "Signed": day_of(self.date_signed),
                    "Start": day_of(period.start_date) if period else None,
                    "End": day_of(period.end_date) if period else None,
                },
                {"Purpose": self.description},
                {"Competition": terms.extent_competed_description, "Bids received": terms.number_of_offers_received},
                {
                    "Recipient's parent organisation": parent if parent != recipient.recipient_name else None,
                    "Recipient's unique entity ID": recipient.recipient_uei,
                },
            ],
            published=day_of(self.date_signed),
        )


class _Paging(Shape):
    hasNext: bool


class _Results(Shape):
    results: list[_AwardHit]
    page_metadata: _Paging


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    kinds = [options.kind] if options.kind else list(_TYPE_CODES)
    first_day = max(options.since or _SEARCH_BEGINS, _SEARCH_BEGINS)
    filters = {
        "recipient_search_text": [bare_name(query)],
        "time_period": [{"start_date": first_day.isoformat(), "end_date": datetime.now(UTC).date().isoformat()}],
    }
    searched = f"Prime {', '.join(kinds)} since {first_day} were searched by their recipient"
    service.notes.append(f"{searched}, largest first; no subawards.")
    return in_turn(service, [_search(service, kind, filters) for kind in kinds])


def _search(service: Service, kind: str, filters: dict[str, Any]) -> Iterator[Record]:
    amount, noun = "Loan Value" if kind == "loans" else "Award Amount", kind.removesuffix("s")
    body = {
        "filters": {**filters, "award_type_codes": _TYPE_CODES[kind]},
        "fields": ["Award ID", "Recipient Name", "Awarding Agency", "Description", "generated_internal_id", amount],
        "sort": amount,
        "order": "desc",
        "limit": min(service.limit, 100),
    }

    def page(number: int) -> Listing[_AwardHit]:
        found = service.call("POST", "/search/spending_by_award/", json={**body, "page": number}).json(_Results)
        return Listing(found.results, next=number + 1 if found.page_metadata.hasNext else None)

    def in_full(hit: _AwardHit) -> Record:
        award = service.get(f"/awards/{quote(hit.generated_internal_id, safe='')}/").json(_Award)
        if award.generated_unique_award_id != hit.generated_internal_id:
            raise ChangedShape("USAspending gave another award than the one that was asked for.")
        return award.record(noun)

    for hit in service.paged(page, first=1):
        yield service.in_full(hit.record(noun), partial(in_full, hit))


def _title(noun: str, number: str | None, recipient: str | None) -> str:
    return joined(f"US government {noun}", number, f"to {recipient or 'an unnamed recipient'}", by=" ")


def _page(award_id: str) -> str:
    return f"https://www.usaspending.gov/award/{quote(award_id, safe='')}/"


def _amount(noun: str, obligated: Decimal | None, loan_value: Decimal | None) -> dict[str, str | None]:
    """What is obligated is promised, and may not have been paid. For a loan it says nothing of the sum lent."""
    if noun == "loan":
        return {"Face value of the loan or guarantee": dollars(loan_value)}
    return {"Amount obligated": dollars(obligated)}


SPEC = Connector(
    name="usaspending",
    publisher="USAspending",
    family=Family.GOVERNMENT,
    description="US federal contracts, grants and loans that went to a named recipient or its subsidiaries",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://api.usaspending.gov/api/v2",
    rates=[Rate(3, 1)],
    timeout=60,
    tested="recorded",
    search_form="https://www.usaspending.gov/search",
    probe="Northrop Grumman",
    cues=("usaspending", "government contract", "federal contract", "federal grant", "federal loan", "federal funding"),
    cued_options={
        "federal contract": {"kind": "contracts"},
        "federal grant": {"kind": "grants"},
        "federal loan": {"kind": "loans"},
    },
    caveat="It covers prime awards from October 2007: no subawards, direct payments or umbrella contracts (IDVs).",
)
