"""The US and UK sanctions lists, downloaded whole and searched here. "Not listed" needs both, complete and recent."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from connectors.lookup import Answer, Connector, Family, Options, Original, Record, Service
from connectors.records._ofac_list import read_ofac
from connectors.records._sanctions_index import Download, Match, edition_of, matches_in, write_index
from connectors.records._searching import checked_name
from connectors.records._uk_list import read_uk

_HOURS_KEPT = 6
_DAYS_UNTIL_STALE = 30
_INDEX_FORMAT = 2  # raise it when the tables or `sound_of` change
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


def search(service: Service, query: str, _: Options) -> Iterator[Record]:
    asked, matches = checked_name(query), []
    for one in _LISTS:
        try:
            matches += matches_in(_index(service, one), asked)
        except Exception as error:
            service.fail(error)
            service.shortfalls.append(f"{one.title} was not checked.")
    if any(match.is_same for match in matches):
        service.notes.append("Only the name was compared, and a namesake would match too.")
    elif matches:
        service.notes.append("Only similar names were found, not the name that was asked for.")
    else:
        service.notes.append("A name that the lists translate, or spell very differently, would be missed.")
    service.notes.append(_NOT_COVERED)
    matches.sort(key=lambda match: (not match.is_same, -match.likeness, match.entry.url))
    return (_listed(match) if match.is_same else _similar(match, asked) for match in service.listed(matches))


def _index(service: Service, one: _List) -> Path:
    name = f"{one.host or 'ofac'}-{_INDEX_FORMAT}.sqlite"

    def build(draft: Path) -> None:
        write_index(draft, one.read(service.download(one.path, host=one.host)), earlier_file=draft.with_name(name))

    file = service.cached(name, _HOURS_KEPT, build)
    edition = edition_of(file)
    service.notes.append(f"{one.title} is dated {edition.dated}.")
    if edition.count < edition.due:
        service.shortfalls.append(f"{one.title} seems cut short, with {edition.count:,} of {edition.due:,} entries.")
    if abs((datetime.now(UTC).date() - edition.dated).days) > _DAYS_UNTIL_STALE:
        service.shortfalls.append(f"{one.title} may be out of date, and lack later listings.")
    return file


def _listed(match: Match) -> Record:
    entry = match.entry
    aliases = [{label: alias, **entry.listing} for alias, label in entry.aliases.items()]
    return Record(
        title=entry.name,
        url=entry.url,
        original=match.original,
        facts=[entry.listing, *aliases, *entry.details],
        text=entry.reasons,
        published=match.dated,
    )


def _similar(match: Match, asked: str) -> Record:
    """Every line begins with the warning. The reasons are left out, as they could be quoted without it."""
    entry = match.entry
    comparison = {"Name asked for": asked, "Different name on the list, which may be someone else's": match.name}
    # A source is known by its original, so this must differ from the one that a search for the listed name stores.
    both = {"name_asked_for": asked, "from_the_list": match.original.content.decode()}
    return Record(
        title=f"Similar name only, not the name asked for: {entry.name}",
        url=f"{entry.url}#similar-to={quote(asked)}",
        original=Original(json.dumps(both, ensure_ascii=False, indent=1).encode(), "json"),
        facts=[comparison, entry.listing, *entry.details],
        published=match.dated,
        is_near_match=True,
    )


SPEC = Connector(
    name="sanctions",
    publisher="OFAC and the UK Foreign Office",
    family=Family.COMPANIES,
    description="People, companies and ships on the US (OFAC SDN) and UK sanctions lists, by name, alias or spelling",
    search=search,
    takes="name",
    endpoint="https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports",
    other_hosts={"uk": "https://sanctionslist.fcdo.gov.uk/docs"},
    tested="recorded",
    search_form="https://sanctionssearch.ofac.treas.gov/",
    probe="Banco Nacional de Cuba",
    cues=("sanctions", "sanctioned", "ofac", "sdn list", "asset freeze", "due diligence"),
    caveat=f"{_NOT_COVERED} The UK's list is under the Open Government Licence v3.0.",
)
