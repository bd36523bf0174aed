"""One web search, passed down the providers until one of them can answer for the web."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil

from pydantic import BaseModel

from connectors.http import HttpClient, without_credentials
from connectors.http.urls import is_excluded, is_within
from connectors.lookup import Connector, Lead
from connectors.lookup.limits import Breaker
from connectors.lookup.results import Result
from connectors.lookup.runner import look_up
from connectors.lookup.spec import Access
from shoeleather.brief import Brief
from shoeleather.records import ONE_SITE, Attempt, Outcome
from shoeleather.settings import Settings
from shoeleather.store.ledger import Ledger

MAX_SITES_SOUGHT = 8  # more would pass the providers' limits on a query's length
_RESULTS_TO_CHOOSE_FROM = 10  # cost no more than fewer


class Search(BaseModel):
    query: str
    attempts: list[Attempt] = []

    @property
    def urls(self) -> list[str]:
        """Leads. What a provider says about a page is never evidence, so it is not kept."""
        return list(dict.fromkeys(url for attempt in reversed(self.attempts) for url in attempt.results))

    @property
    def was_answered(self) -> bool:
        return any(one.searched_the_web and (one.results or not one.fell_short) for one in self.attempts)


class Searcher:
    def __init__(
        self, client: HttpClient, settings: Settings, providers: Mapping[str, Connector], ledger: Ledger, brief: Brief
    ) -> None:
        self.breaker = Breaker()
        """The job's only one, which its lookups use too."""
        self._client, self._settings, self._ledger = client, settings, ledger
        self._since = brief.since
        self._excluded = brief.exclude_domains
        self._preferred = [site for site in brief.prefer_domains if not is_excluded(f"http://{site}", self._excluded)]
        providers = {name: spec for name, spec in providers.items() if name not in brief.exclude_sources}
        self._providers = {name: spec for name, spec in providers.items() if not self._is_excluded(spec)} or providers

    def search(self, query: str, limit: int, cycle: int) -> Search:
        self.breaker.begin(cycle)
        search = Search(query=query)
        for provider in self._providers:
            result = self._steered(provider, query, limit)
            attempt = Attempt(action="search", where=provider, what=query, outcome=result.outcome, detail=result.detail)
            attempt.cycle, attempt.results = cycle, [without_credentials(hit.url) for hit in result.leads]
            search.attempts.append(attempt)
            if search.was_answered:
                break
        return search

    @property
    def has_providers(self) -> bool:
        return bool(self._providers)

    def within(self, query: str, sites: Sequence[str], limit: int) -> Result:
        """For a service that has no API of its own."""
        result = Result(Outcome.UNAVAILABLE, "No provider that can search a given site is in use.", "")
        for provider in (name for name in self._providers if name != ONE_SITE):
            if not (result := self._ask(provider, query, limit, sites)).has_failed:
                break
        return result

    def _is_excluded(self, spec: Connector) -> bool:
        return spec.name == ONE_SITE and is_excluded(Access(spec, self._settings).endpoint(), self._excluded)

    def _steered(self, provider: str, query: str, limit: int) -> Result:
        """Preferred domains get the first half of the places, and a search of their own if they do not fill it."""
        asked = max(limit, _RESULTS_TO_CHOOSE_FROM) if self._preferred or self._excluded else limit
        result = self._ask(provider, query, asked)
        places = ceil(limit / 2)
        can_seek = self._preferred and not result.has_failed and provider != ONE_SITE
        if can_seek and len(self._on_preferred(result.leads)) < places:
            result = self._joined(result, self._ask(provider, query, asked, self._preferred[:MAX_SITES_SOUGHT]))
        preferred = self._on_preferred(result.leads)
        hits = preferred[:places] + [hit for hit in result.leads if hit not in preferred] + preferred[places:]
        return replace(result, leads=sorted(hits[:limit], key=lambda hit: hit not in preferred))

    def _on_preferred(self, hits: Sequence[Lead]) -> list[Lead]:
        return [hit for hit in hits if is_within(hit.url, self._preferred)]

    def _joined(self, general: Result, sought: Result) -> Result:
        known = {hit.url for hit in general.leads}
        hits = general.leads + [hit for hit in self._on_preferred(sought.leads) if hit.url not in known]
        outcome, notes = Outcome.FOUND if hits and general.outcome == Outcome.EMPTY else general.outcome, []
        if sought.outcome not in (Outcome.FOUND, Outcome.EMPTY):
            outcome = Outcome.PARTIAL if hits else sought.outcome
            if sought.detail != general.detail:
                notes.append(f"The search of the preferred domains fell short: {sought.detail}")
        if len(self._preferred) > MAX_SITES_SOUGHT:
            notes.append(f"Only the first {MAX_SITES_SOUGHT} preferred domains were searched by name.")
        return replace(general, outcome=outcome, detail=" ".join([general.detail, *notes]).strip(), leads=hits)

    def _ask(self, provider: str, query: str, limit: int, sites: Sequence[str] = ()) -> Result:
        spec, options = self._providers[provider], {"since": self._since, "sites": sites, "excluded": self._excluded}
        return look_up(
            self._client, self._settings, spec, query, options, limit=limit, ledger=self._ledger, breaker=self.breaker
        )
