"""Runs any connector, and turns whatever happens into an outcome."""

from collections.abc import Iterable, Mapping
from typing import Any

from connectors.errors import ChangedShape, NeedsKey, QuotaSpent
from connectors.http import HttpClient
from connectors.lookup.limits import Breaker
from connectors.lookup.results import Lead, Record, Result, WebSearch
from connectors.lookup.service import Service
from connectors.lookup.spec import Access, Connector
from shoeleather.errors import UsageError
from shoeleather.records import Outcome
from shoeleather.settings import Settings
from shoeleather.store.ledger import Ledger

MAX_LIMIT = 1000
_ABOUT_THE_QUERY = (400, 404, 410, 414, 422)  # HTTP statuses


def look_up(
    client: HttpClient,
    settings: Settings,
    spec: Connector,
    query: str,
    options: Mapping[str, Any] | None = None,
    *,
    limit: int,
    ledger: Ledger | None = None,
    search_web: WebSearch | None = None,
    breaker: Breaker | None = None,
) -> Result:
    """A service's failure is an outcome. Only an abort raises, and the caller's mistakes, as `UsageError`."""
    if not (query := query.strip()) or not 1 <= limit <= MAX_LIMIT:
        raise UsageError(f"A search needs a query, and a limit from 1 to {MAX_LIMIT:,}.")
    checked, access, form = spec.checked(options or {}), Access(spec, settings), spec.form_for(query)
    if access.lack:
        return Result(Outcome.NEEDS_KEY, access.lack, form, has_failed=True)
    if breaker and (refusal := breaker.refusal(spec.name)):
        return Result(refusal.outcome, str(refusal), form, has_failed=True)
    service = Service(client, access, limit, ledger, search_web)
    found: dict[str | bytes, Record | Lead] = {}
    try:
        _collect(spec.search(service, query, checked), service, found)
    except Exception as error:
        service.fail(error)
    form = spec.form_for(service.searched_for or query)
    if breaker:
        _tell(breaker, service, has_answered=bool(found) or service.hits is not None)

    if service.failures and not found and not any(one.dated for one in service.screenings):
        outcome = service.failures[0].outcome
        service.notes.clear()  # they say what was searched, and nothing was
    elif service.failures or service.shortfalls:
        outcome = Outcome.PARTIAL
    else:
        outcome = Outcome.FOUND if found else Outcome.EMPTY
    return Result(
        outcome,
        " ".join(dict.fromkeys([*map(str, service.failures), *service.shortfalls, *service.notes])),
        form,
        records=[one for one in found.values() if isinstance(one, Record)],
        leads=[one for one in found.values() if isinstance(one, Lead)],
        responses=[answer.original for answer in service.answers],
        has_failed=bool(service.failures),
        screenings=service.screenings,
    )


def _tell(breaker: Breaker, service: Service, has_answered: bool) -> None:
    """A service that failed only in part, such as in one list of several, or only for this query, is worth asking."""
    if has_answered or not service.failures:
        breaker.note_answer(service.spec.name)
        return
    failure = service.failures[0]
    is_lasting = isinstance(failure, QuotaSpent) or (isinstance(failure, NeedsKey) and bool(service.keys))
    if service.was_asked and failure.status not in _ABOUT_THE_QUERY:
        breaker.note_failure(service.spec.name, failure, is_lasting)


def _collect(results: Iterable[Record | Lead], service: Service, found: dict[str | bytes, Record | Lead]) -> None:
    addresses: set[tuple[str, str]] = set()
    for one in results:
        identity, text = (one.original.content, one.document.text) if isinstance(one, Record) else (one.url, "")
        if (one.url, text) in addresses:  # pages can overlap
            continue
        if identity in found:  # a source has one text, so the second would be cited as the first
            raise ChangedShape(f"The {service.spec.name} connector gave two records the same original.")
        if len(found) == service.limit:
            service.shortfalls.append(f"There were more results than the {service.limit:,} that were asked for.")
            return
        addresses.add((one.url, text))
        found[identity] = one
    if not found and service.hits != 0 and not (service.failures or service.shortfalls):
        raise ChangedShape(f"{service.spec.publisher} gave no records, and did not say that there were none.")
