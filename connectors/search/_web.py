"""What all web search providers share: their options, their date filters, and how their hits become leads."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Literal

from pydantic import Field

from connectors.errors import ChangedShape
from connectors.http.urls import is_excluded
from connectors.lookup import Connector, Family, Lead, Options, Service, Words

# The fewest days that each can span.
_PERIODS = {"day": 1, "week": 7, "month": 28, "year": 365}


class WebOptions(Options):
    since: date | None = Field(None, description="The first day of publication")
    sites: Words = Field([], description="Search only these domains")
    excluded: Words = Field([], description="Leave out these domains")

    def with_sites(self, query: str) -> str:
        """The query for a provider that takes the site: operator."""
        return f"{query} {' OR '.join(f'site:{site}' for site in self.sites)}".strip()

    @property
    def period(self) -> str | None:
        """The shortest "past day", "past week" and so on that reaches back to the start of the first day."""
        if not self.since:
            return None
        return next((name for name, days in _PERIODS.items() if (_today() - self.since).days < days), None)

    @property
    def last_day(self) -> date:
        """The end for a range that needs one. It is already tomorrow in some time zones."""
        return max(self.since or date.min, _today() + timedelta(days=1))

    @property
    def google_range(self) -> str | None:
        if not self.since:
            return None
        first, last = (f"{day.month}/{day.day}/{day.year}" for day in (self.since, self.last_day))
        return f"cdr:1,cd_min:{first},cd_max:{last}"


provider = partial(
    Connector, family=Family.WEB, takes="keywords", options=WebOptions, search_form="", probe="drinking water standards"
)


def leads(
    service: Service,
    options: WebOptions,
    hits: Sequence[tuple[str | None, str | None]],
    date_filter: Literal["exact", "periods", "none"],
) -> list[Lead]:
    """Takes each hit's address and title. No hits must mean that the service itself reported none."""
    found = {url: title or "" for url, title in hits if url and url.lower().startswith(("http://", "https://"))}
    if hits and not found:
        raise ChangedShape("There were results, but none had a web address.")
    kept = [Lead(url=url, title=title) for url, title in found.items() if not is_excluded(url, options.excluded)]
    if found and not kept:  # there may be others further down, so this is not "nothing to find"
        service.shortfalls.append("Every result was on an excluded domain.")
    if options.since and date_filter != "exact":
        searched = f"searched the past {options.period}" if options.period else "filters by date for only a year back"
        limit = searched if date_filter == "periods" else "has no date filter"
        service.notes.append(f"{service.spec.publisher} {limit}, so results may be from before {options.since}.")
    return list(service.listed(kept[: service.limit]))


def _today() -> date:
    return datetime.now(UTC).date()
