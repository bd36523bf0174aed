"""The US and UK sanctions lists, downloaded whole and searched here. "Not listed" needs both, complete and recent."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from connectors.lookup import Answer, Connector, Family, Record, Service
from connectors.records._births import BornOptions
from connectors.records._ofac_list import read_ofac
from connectors.records._sanctions_index import Download, Match, edition_of, matches_in, write_index
from connectors.records._screening import Candidate, Searched, screened
from connectors.records._searching import checked_name
from connectors.records._uk_list import read_uk

_HOURS_KEPT = 6
_DAYS_UNTIL_STALE = 30
_INDEX_FORMAT = 3  # raise it when the tables or `sound_of` change
_NOT_COVERED = (
    "Other lists (OFAC's non-SDN lists, the EU's, the UN's) are not searched, "
    "and a company can be under sanctions through its owners without being listed."
)


@dataclass(frozen=True)
class _List:
    title: str
    host: str
    path: str
    read: Callable[[Answer], Download]


_LISTS = (
    _List("OFAC's SDN list", "", "/SDN.XML", read_ofac),
    _List("The UK Sanctions List", "uk", "/UK-Sanctions-List.csv", read_uk),
)


def search(service: Service, query: str, options: BornOptions) -> Iterator[Record]:
    asked = checked_name(query)
    records = screened(service, asked, options.born, [_searched(service, one, asked) for one in _LISTS])
    service.notes.append(_NOT_COVERED)
    return records


def _searched(service: Service, one: _List, asked: str) -> Searched:
    name = f"{one.host or 'ofac'}-{_INDEX_FORMAT}.sqlite"

    def build(draft: Path) -> None:
        write_index(draft, one.read(service.download(one.path, host=one.host)), earlier_file=draft.with_name(name))

    try:
        file = service.cached(name, _HOURS_KEPT, build)
        edition, matches, doubts = edition_of(file), matches_in(file, asked), []
    except Exception as error:
        service.fail(error)
        return Searched(one.title, None, doubts=[f"{one.title} was not checked."])
    service.notes.append(f"{one.title} is dated {edition.dated}.")
    if edition.count < edition.due:
        doubts.append(f"{one.title} seems cut short, with {edition.count:,} of {edition.due:,} entries.")
    if abs((datetime.now(UTC).date() - edition.dated).days) > _DAYS_UNTIL_STALE:
        doubts.append(f"{one.title} may be out of date, and lack later listings.")
    return Searched(one.title, edition.dated, [_candidate(match) for match in matches], doubts)


def _candidate(match: Match) -> Candidate:
    entry = match.entry
    aliases = [{label: alias, **entry.listing} for alias, label in entry.aliases.items()]
    record = Record(
        title=entry.name,
        url=entry.url,
        original=match.original,
        facts=[entry.listing, *aliases, *entry.details],
        text=entry.reasons,
        published=match.dated,
    )
    return Candidate(record, match.name, match.is_same, match.likeness, births=entry.births)


SPEC = Connector(
    name="sanctions",
    publisher="OFAC and the UK Foreign Office",
    family=Family.COMPANIES,
    description="People, companies and ships on the US (OFAC SDN) and UK sanctions lists, by name, alias or spelling",
    search=search,
    takes="name",
    options=BornOptions,
    endpoint="https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports",
    other_hosts={"uk": "https://sanctionslist.fcdo.gov.uk/docs"},
    tested="recorded",
    search_form="https://sanctionssearch.ofac.treas.gov/",
    probe="Banco Nacional de Cuba",
    cues=("sanctions", "sanctioned", "ofac", "sdn list", "asset freeze", "due diligence"),
    caveat=f"{_NOT_COVERED} The UK's list is under the Open Government Licence v3.0.",
)
