"""Asking one connector or search provider, outside any job."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from connectors.http import HttpClient
from connectors.lookup import Connector
from connectors.lookup.discovery import find_connector
from connectors.lookup.runner import look_up
from connectors.search import PROVIDERS
from interfaces.catalogue import Entry, catalogue
from shoeleather.brief import Brief
from shoeleather.records import Outcome
from shoeleather.settings import Settings
from shoeleather.store.ledger import Ledger
from tasks.gather.providers import search_providers
from tasks.gather.searching import Searcher

BUDGET_USD = 1.0
PROBES_AT_ONCE = 8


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
    spec = _service(name)
    with tempfile.TemporaryDirectory() as scratch:
        ledger = Ledger(Path(scratch, "ledger.jsonl"), BUDGET_USD, warn=lambda message: None)
        providers = search_providers(settings) if spec.tested == "site_search" else {}
        within = Searcher(client, settings, providers, ledger, Brief.of({"goal": "a search"})).within
        result = look_up(client, settings, spec, query, options, limit=limit, ledger=ledger, search_web=within)
    found = [
        Found(title=r.document.card.title, url=r.url, text=r.document.text, document_url=r.document_url)
        for r in result.records
    ]
    return Answer(
        name=spec.name,
        query=query,
        outcome=result.outcome,
        has_failed=result.has_failed or not (found or result.leads or result.outcome == Outcome.EMPTY),
        detail=result.detail,
        search_form=result.search_form,
        results=found + [Found(title=lead.title, url=lead.url) for lead in result.leads],
    )


def probe(client: HttpClient, settings: Settings, names: Sequence[str]) -> Iterator[Probe]:
    """Those that are named; or else all that are set up, but for the paid and the opt-in."""
    named = [_service(name).name for name in names]

    def probed(entry: Entry) -> Probe:
        unasked = "" if named else entry.lack or "It is paid or opt-in: name it to probe it." * _is_restricted(entry)
        if unasked:
            return Probe(name=entry.name, state="skipped", detail=unasked)
        query = _service(entry.name).probe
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


def _service(name: str) -> Connector:
    return PROVIDERS.get(name.strip().lower()) or find_connector(name)


def _is_restricted(entry: Entry) -> bool:
    return bool(entry.price_usd or entry.opt_in)
