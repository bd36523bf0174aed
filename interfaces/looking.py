"""Asking one connector or search provider, outside any job."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from config.settings import Settings
from connectors.http import HttpClient
from connectors.lookup.discovery import find_connector
from connectors.lookup.runner import look_up
from connectors.search import PROVIDERS
from interfaces.catalogue import Entry, catalogue
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.ledger import Ledger
from shoeleather.records import Outcome
from tasks.gather.providers import provider_lack, search_providers
from tasks.gather.searching import Searcher

BUDGET_USD = 1.0
PROBES_AT_ONCE = 8
_WEB_PROBE = "drinking water standards"


class Found(BaseModel):
    title: str
    url: str
    text: str = ""
    """Of a record. A lead has none, as only its page can be evidence."""
    document_url: str | None = None


class Answer(BaseModel):
    name: str
    query: str
    outcome: str
    has_failed: bool
    detail: str = ""
    search_form: str = ""
    results: list[Found] = []


class Probe(BaseModel):
    name: str
    state: Literal["ok", "fail", "skipped"]
    detail: str


def search_one(
    client: HttpClient, settings: Settings, name: str, query: str, options: Mapping[str, str], limit: int
) -> Answer:
    name = name.strip().lower()
    with tempfile.TemporaryDirectory() as scratch:
        ledger = Ledger(Path(scratch, "ledger.jsonl"), BUDGET_USD, warn=lambda message: None)

        def searcher(providers: Sequence[str] = ()) -> Searcher:
            return Searcher(client, search_providers(settings, providers), ledger, Brief.of({"goal": "a search"}))

        if name in PROVIDERS:
            if options:
                raise UsageError(f"{name} has no options.")
            if lack := provider_lack(settings, name):
                return Answer(name=name, query=query, outcome=Outcome.NEEDS_KEY, has_failed=True, detail=lack)
            web = searcher([name]).ask(name, query, limit)
            hits = [Found(title=hit.title, url=hit.url) for hit in web.hits]
            has_failed = not hits and web.outcome != Outcome.EMPTY
            return Answer(
                name=name, query=query, outcome=web.outcome, has_failed=has_failed, detail=web.detail, results=hits
            )
        spec = find_connector(name)
        within = searcher().within if spec.tested == "site_search" else None
        result = look_up(client, settings, spec, query, options, limit=limit, ledger=ledger, search_web=within)
    found = [
        Found(title=r.document.card.title, url=r.url, text=r.document.text, document_url=r.document_url)
        for r in result.records
    ]
    return Answer(
        name=name,
        query=query,
        outcome=result.outcome,
        has_failed=result.has_failed or not (found or result.leads or result.outcome == Outcome.EMPTY),
        detail=result.detail,
        search_form=result.search_form,
        results=found + [Found(title=lead.title, url=lead.url) for lead in result.leads],
    )


def probe(client: HttpClient, settings: Settings, names: Sequence[str]) -> Iterator[Probe]:
    """Those that are named; or else all that are set up, but for the paid and the opt-in."""
    named = [name if name in PROVIDERS else find_connector(name).name for name in map(str.lower, names)]

    def probed(entry: Entry) -> Probe:
        unasked = "" if named else entry.lack or "It is paid or opt-in: name it to probe it." * _is_restricted(entry)
        if unasked:
            return Probe(name=entry.name, state="skipped", detail=unasked)
        query = _WEB_PROBE if entry.name in PROVIDERS else find_connector(entry.name).probe
        answer = search_one(client, settings, entry.name, query, {}, limit=1)
        if answer.results and not answer.has_failed:
            return Probe(name=entry.name, state="ok", detail=f"{query}: {answer.results[0].title or 'found'}")
        why = answer.detail if answer.has_failed else f"It found nothing for {query}, which it should have."
        return Probe(name=entry.name, state="fail", detail=f"{answer.outcome}: {why}")

    with ThreadPoolExecutor(PROBES_AT_ONCE) as pool:
        try:
            yield from pool.map(probed, [entry for entry in catalogue(settings) if entry.name in named or not named])
        except BaseException:
            client.abort()
            raise


def _is_restricted(entry: Entry) -> bool:
    return bool(entry.price_usd or entry.opt_in)
