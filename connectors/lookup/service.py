"""What a connector is handed for one search. It pages, and keeps account of whatever was left unseen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from connectors.errors import Blocked, ChangedShape, ConnectorError, NeedsKey, QuotaSpent, Unavailable
from connectors.http import HttpClient
from connectors.http.identity import missing_contact
from connectors.lookup.access import Access
from connectors.lookup.calling import Caller
from connectors.lookup.listing import HitT, Listing
from connectors.lookup.record import Record
from shoeleather.errors import Aborted, UsageError
from shoeleather.records import Screening
from shoeleather.store.ledger import Ledger

if TYPE_CHECKING:
    from connectors.lookup.runner import WebSearch

FAILURES_BEFORE_GIVING_UP = 2


class Service(Caller):
    def __init__(
        self, client: HttpClient, access: Access, limit: int, ledger: Ledger | None, search_web: "WebSearch | None"
    ) -> None:
        super().__init__(client, access, ledger)
        self.limit = limit
        self.search_web = search_web
        self.notes: list[str] = []
        """Sentences for the outcome's detail that do not weaken it, such as the date of a list."""
        self.shortfalls: list[str] = []
        """Sentences that say why there may be more. With one, the outcome is never `found` or `empty`."""
        self.searched_for = ""
        """What the connector sent in place of the query. A watch takes a record for gone only if this is the same."""
        self.failures: list[ConnectorError] = []
        self.screenings: list[Screening] = []
        self.hits: int | None = None  # that were handed to the connector; None until a list has been read

    def paged(
        self, page: Callable[[Any], Listing[HitT]], first: Any = None, keep: Callable[[HitT], bool] | None = None
    ) -> Iterator[HitT]:
        """The hits of `page(first)` and the pages after it, up to the limit. `keep` chooses among them."""
        seen = given = 0
        cursor = first
        for _ in range(self.spec.max_pages):
            listing = page(cursor)
            if not seen and not listing.hits and listing.total:
                raise ChangedShape(f"{self.spec.publisher} counted {listing.total:,} results, but listed none.")
            seen += len(listing.hits)
            wanted = list(filter(keep, listing.hits)) if keep else listing.hits
            taken = wanted[: self.limit - given]
            given += len(taken)
            self.hits = (self.hits or 0) + len(taken)
            yield from taken
            has_next = listing.next is not None and listing.next != ""
            has_more = seen < listing.total if listing.total is not None and not has_next else has_next
            if not has_next or not listing.hits or given == self.limit or listing.next == cursor:
                break
            cursor = listing.next
        if has_more or len(taken) < len(wanted):
            read = seen - len(wanted) + len(taken)
            of_total = f" of {listing.total:,}" if (listing.total or 0) > read else ""
            self.shortfalls.append(f"Only the first {read:,}{of_total} results were read.")

    def listed(
        self, hits: Sequence[HitT], total: int | None = None, keep: Callable[[HitT], bool] | None = None
    ) -> Iterator[HitT]:
        """For a service that has no pages."""
        return self.paged(lambda _: Listing(hits, total), keep=keep)

    def in_full(self, summary: Record, detail: Callable[[], Record]) -> Record:
        """The record that a further call gives; failing that, the summary, which then says what it lacks."""
        if not self._has_given_up():
            try:
                return detail()
            except Exception as error:
                self.fail(error)
        self.shortfalls.append("Some records have only what the list of results gave.")
        return replace(summary, shortfall=f"The full record could not be read. {self.failures[-1]}")

    def fail(self, error: Exception) -> None:
        """Notes a failure that the search outlives."""
        if isinstance(error, Aborted | UsageError):
            raise error
        failure = self._explained(error)
        message = self.scrub(str(failure).encode(errors="replace")).decode()
        self.failures.append(type(failure)(message, status=failure.status))

    def _has_given_up(self) -> bool:
        was_refused = any(isinstance(failure, Blocked | NeedsKey) for failure in self.failures)
        return was_refused or len(self.failures) >= FAILURES_BEFORE_GIVING_UP

    def _explained(self, error: Exception) -> ConnectorError:
        """In our own words, because the service's may echo the key, and Pydantic's quote the answer."""
        spec = self.spec
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            if first["type"] == "json_invalid":
                return ChangedShape(f"{spec.publisher} did not answer with JSON.")
            place = ".".join(map(str, first["loc"])) or "the top level"
            return ChangedShape(f"{spec.publisher} answered in an unknown form, at {place}: {first['msg']}.")
        if isinstance(error, OSError):
            return Unavailable(f"{spec.name} could not use its files in the data folder: {error.strerror}.")
        if not isinstance(error, ConnectorError):
            return ChangedShape(f"The {spec.name} connector could not read the answer ({type(error).__name__}).")
        if spec.is_out_of_quota(error):
            whose = f"{spec.publisher} account" if self.keys else f"free allowance of {spec.publisher}"
            return QuotaSpent(f"The {whose} has no searches left.")
        if error.status == 403 and spec.identified_rates and not (spec.keys or self.contact):
            return missing_contact(spec.publisher)
        if not ((self.keys or error.status) and spec.refuses_key(error)):
            return error
        if self.keys:
            return NeedsKey(f"{spec.publisher} refused the key in {' and '.join(self.keys)}.")
        wanted = " and ".join(key.variable for key in spec.keys)
        return NeedsKey(f"{error} Set {wanted}.") if wanted else Blocked(str(error))
