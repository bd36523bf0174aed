"""Makes a lookup, and stores its records as sources."""

from dataclasses import dataclass
from functools import partial
from textwrap import shorten

from pydantic import BaseModel

from connectors.http import HttpClient, without_credentials
from connectors.http.urls import is_excluded
from connectors.lookup import Record, has_name
from connectors.lookup.discovery import connector_named, find_connector
from connectors.lookup.results import Result
from connectors.lookup.runner import look_up
from connectors.lookup.spec import Access
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records import Attempt, LookupFacts, Origin, Outcome
from shoeleather.settings import Settings
from shoeleather.settings.schema import Depth
from shoeleather.store.ledger import Ledger
from shoeleather.text.name_matching import Grade, compare_names
from tasks.collect.reading import Item, Reading, SourceReader
from tasks.collect.searches import Searcher
from tasks.plan.lookups import WHOLE_RECORD, Lookup
from tasks.vetting import is_instruction, one_line

MAX_NAME = 120


class LookupResult(BaseModel):
    attempt: Attempt
    records: list[Reading] = []


@dataclass(frozen=True)
class Records:
    client: HttpClient
    settings: Settings
    brief: Brief
    depth: Depth
    ledger: Ledger
    searcher: Searcher
    reader: SourceReader

    def dated(self, lookup: Lookup) -> Lookup:
        """Adds the job's first date and the subject's date of birth, if the connector takes them."""
        spec, brief, dates = connector_named(lookup.connector), self.brief, {}
        if brief.since:
            dates["since"] = brief.since.isoformat()
        if "born" in brief.identifiers and compare_names(lookup.query, brief.subject or "") == Grade.SAME:
            dates["born"] = brief.identifiers["born"]
        taken = {name: value for name, value in dates.items() if spec and name in spec.options.model_fields}
        return lookup.model_copy(update={"options": taken | lookup.options})

    def is_ready(self, lookup: Lookup) -> bool:
        spec = connector_named(lookup.connector)
        return bool(spec and not Access(spec, self.settings).lack)

    def look_up(self, lookup: Lookup, cycle: int) -> LookupResult:
        facts = LookupFacts(options=lookup.options, question_id=lookup.question_id)
        attempt = Attempt(action="lookup", where=lookup.connector, what=lookup.query, outcome="", cycle=cycle)
        attempt.lookup = facts
        self.searcher.breaker.begin(cycle)
        try:
            spec = find_connector(lookup.connector)
            ask = partial(
                look_up, self.client, self.settings, spec, ledger=self.ledger, search_web=self.searcher.within
            )
            offline = {"offline": "true"} if spec.is_local and not self.brief.web else {}
            if not spec.is_local and (lookup.is_private or not self.brief.web):
                raise UsageError(f"{spec.name} is a remote service, to which this job may not send that name.")
            limit = WHOLE_RECORD if lookup.traces else self.depth.records
            result = ask(lookup.query, lookup.options | offline, limit=limit, breaker=self.searcher.breaker)
        except UsageError as error:  # a stored plan may name a connector that is no longer installed
            attempt.outcome, attempt.detail = Outcome.UNAVAILABLE, str(error)
            return LookupResult(attempt=attempt)
        attempt.outcome, attempt.detail = result.outcome, result.detail
        attempt.worth_retrying = result.has_failed and self.is_ready(lookup)
        facts.search_form, facts.found = result.search_form, len(result.records) + len(result.leads)
        facts.screenings = result.screenings
        if not (spec.is_evidence and result.records):
            facts.responses = [self.reader.folder.store_response(r.content, r.extension) for r in result.responses]
        self._note_pages(attempt, result)
        if not spec.is_evidence:
            names = (shorten(one_line(record.title), MAX_NAME, placeholder="") for record in result.records)
            new = (name for name in names if not (is_instruction(name) or has_name(lookup.query, name)))
            facts.names = list(dict.fromkeys(new))[: self.depth.hits]
            return LookupResult(attempt=attempt)
        wanted = [record for record in result.records if not is_excluded(record.url, self.brief.exclude_domains)]
        # A leak has many names like any officer's, so for those behind the subject the screening table is enough.
        is_shown_elsewhere = lookup.traces or (result.screenings and not (lookup.screens or spec.is_local))
        near = (one for one in wanted if one.is_near_match and not (one.has_same_name or is_shown_elsewhere))
        facts.near_matches = {record.url: record.document.card.title for record in near}
        is_private = spec.is_private or lookup.is_private or not self.brief.web
        return LookupResult(attempt=attempt, records=[self._keep(record, attempt, is_private) for record in wanted])

    def _note_pages(self, attempt: Attempt, result: Result) -> None:
        urls = [without_credentials(u) for u in result.urls_to_read if not is_excluded(u, self.brief.exclude_domains)]
        attempt.results = urls[: self.depth.hits]
        if len(urls) > self.depth.hits:
            taken = f"Of its {len(urls):,} full documents and pages, the first {self.depth.hits} were taken to read."
            attempt.detail = f"{attempt.detail} {taken}".strip()

    def _keep(self, record: Record, lookup: Attempt, is_private: bool) -> Reading:
        # The page at the record's URL is another source, which the job may read too.
        address = record.url if "#" in record.url else f"{record.url}#record"
        place = {"where": lookup.where, "what": record.document.card.title, "url": address, "inside": lookup.address}
        attempt = Attempt.model_validate({"action": "read", "outcome": Outcome.FOUND, "cycle": lookup.cycle, **place})
        facts = {"connector": lookup.where, "is_near_match": record.is_near_match}
        facts |= {"origin": Origin.LOCAL} if is_private else {}
        item = Item(attempt, record.url, record.original.content, facts)
        return self.reader.read_one(item, record.document)
