"""For a service with no usable API: finds its pages by web search. That can show a record, but never its absence."""

from collections.abc import Callable, Iterator

from connectors.errors import Blocked, ChangedShape, NeedsKey, Unavailable
from connectors.http.urls import is_within
from connectors.lookup.results import Lead
from connectors.lookup.service import Service
from connectors.lookup.spec import Options
from shoeleather.records import Outcome

_FAILURES = {str(kind.outcome): kind for kind in (Blocked, ChangedShape, NeedsKey, Unavailable)}


def site_search(*sites: str) -> Callable[[Service, str, Options], Iterator[Lead]]:
    """A connector's `search`, for these domains and their subdomains."""

    def search(service: Service, query: str, _: Options) -> Iterator[Lead]:
        named = " and ".join(sites)
        service.notes.append(f"To check, use the site's own search: {service.spec.form_for(query)}")
        if not service.search_web:
            raise Unavailable(f"{named} can only be searched through a web search provider, and there is none.")
        result = service.search_web(query, sites, service.limit)
        if result.outcome not in (Outcome.FOUND, Outcome.EMPTY, Outcome.PARTIAL):
            raise _FAILURES.get(result.outcome, Unavailable)(f"The web search of {named} failed. {result.detail}")
        hits = [hit for hit in result.leads if is_within(hit.url, sites)]
        if not hits:
            service.shortfalls.append(f"A web search found no page of {named}, which does not show that it has none.")
        elif result.outcome == Outcome.PARTIAL:
            service.shortfalls.append(result.detail)
        yield from hits

    return search
