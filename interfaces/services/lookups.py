"""Listing the connectors and search providers, and asking or probing one outside any job."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from connectors.http import HttpClient
from connectors.lookup import Connector, Family
from connectors.lookup.discovery import discover, find_connector
from connectors.lookup.runner import look_up
from connectors.lookup.spec import Access
from connectors.search import PROVIDERS
from shoeleather.brief import Brief
from shoeleather.records import Outcome
from shoeleather.settings import Settings
from shoeleather.store.ledger import Ledger
from tasks.collect.searches import Searcher
from tasks.plan.providers import search_providers

BUDGET_USD = 1.0
PROBES_AT_ONCE = 8


class Entry(BaseModel):
    name: str
    family: str
    publisher: str
    description: str
    tested: str
    lack: str
    """What this user must set before it can be used."""
    keys: list[str] = []
    options: dict[str, str] = {}
    price_usd: float = 0.0
    opt_in: str = ""


def catalogue(settings: Settings) -> list[Entry]:
    specs = sorted(discover().connectors.values(), key=lambda spec: list(Family).index(spec.family))
    return [_entry(spec, settings) for spec in (*specs, *PROVIDERS.values())]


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
    """Probes those that are named; or else all that are set up, but for the paid and the opt-in."""
    named = [_service(name).name for name in names]

    def probed(entry: Entry) -> Probe:
        if not named and (entry.lack or entry.price_usd or entry.opt_in):
            why = entry.lack or "It is paid or opt-in: name it to probe it."
            return Probe(name=entry.name, state="skipped", detail=why)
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


def _entry(spec: Connector, settings: Settings) -> Entry:
    names = ("name", "family", "publisher", "description", "tested", "price_usd", "opt_in")
    shared = {name: getattr(spec, name) for name in names}
    keys = [key.variable for key in spec.keys]
    return Entry(lack=Access(spec, settings).lack, keys=keys, options=spec.option_values, **shared)


def _service(name: str) -> Connector:
    return PROVIDERS.get(name.strip().lower()) or find_connector(name)
