"""Five official lists, downloaded whole and searched here. "Not listed" needs them all, complete and recent."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from textwrap import shorten

from pydantic import Field

from connectors.errors import ConnectorError, Unavailable
from connectors.lookup import Answer, Connector, Family, Record, Service
from connectors.lookup.queries import checked_name
from connectors.records._screening import BornOptions, Searched, screened
from connectors.records.sanctions.entries import Download
from connectors.records.sanctions.eu import read_eu
from connectors.records.sanctions.index import candidates_in, edition_of, odd_rows_with, record_of, write_index
from connectors.records.sanctions.ofac import read_ofac
from connectors.records.sanctions.uk import read_uk
from connectors.records.sanctions.un import read_un
from connectors.records.sanctions.us import read_us
from shoeleather.text.plurals import counted

_HOURS_KEPT = 6
_DAYS_UNTIL_STALE = 30
_SLOW_FAILURE_SECONDS = 5
_SECONDS_PAUSED = 600
_INDEX_FORMAT = 5  # raise it when the tables, the entries or `sound_of` change
_NOT_COVERED = "Other countries' lists are not searched, and a company can be under sanctions through its owners alone."


class _Options(BornOptions):
    offline: bool = Field(False, description="Search the copies that are already held, and download nothing")


@dataclass(frozen=True)
class _List:
    title: str
    host: str
    path: str
    read: Callable[[Answer], Download]


_LISTS = (
    _List("OFAC SDN list", "", "/SDN.XML", read_ofac),
    _List("UK Sanctions List", "uk", "/UK-Sanctions-List.csv", read_uk),
    _List("UN Security Council list", "un", "/consolidated.xml", read_un),
    _List("EU financial sanctions list", "eu", "", read_eu),
    _List("US Consolidated Screening List", "us", "/consolidated.csv", read_us),
)


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    asked = checked_name(query)
    ofac, *others = (_searched(service, one, asked, options.offline) for one in _LISTS)
    records = screened(service, asked, options.born, [ofac, *(_without_copies(one, ofac) for one in others)])
    service.notes.append(_NOT_COVERED)
    return records


def _without_copies(searched: Searched, ofac: Searched) -> Searched:
    """The consolidated list repeats OFAC's entries. They count only where OFAC's own list did not give them."""
    known = {candidate.record.url for candidate in ofac.candidates}
    own = [candidate for candidate in searched.candidates if candidate.record.url not in known]
    if len(own) == len(searched.candidates):
        return searched
    return replace(searched, candidates=own, note=f"What it repeats from the {ofac.title} is not counted again.")


def _searched(service: Service, one: _List, asked: str, is_offline: bool) -> Searched:
    """A list that cannot be had afresh is searched as it was last held, which can find a name but not clear it."""
    try:
        return _search_copy(service, one, asked, is_held=is_offline)
    except Exception as error:
        service.fail(error)
        cause = str(service.failures[-1])
    with suppress(ConnectorError):
        held = _search_copy(service, one, asked, is_held=True)
        doubts = [f"The {one.title} could not be renewed, so an earlier copy was searched.", cause, *held.doubts]
        return replace(held, doubts=doubts)
    return Searched(one.title, None, doubts=[f"The {one.title} was not checked.", cause])


def _search_copy(service: Service, one: _List, asked: str, is_held: bool) -> Searched:
    name = f"{one.host or 'ofac'}-{_INDEX_FORMAT}.sqlite"

    def build(draft: Path) -> None:
        if is_held:
            raise Unavailable(f"No copy of the {one.title} is held.")
        _download(service, one, draft, draft.with_name(name))

    file = service.cached(name, math.inf if is_held else _HOURS_KEPT, build)
    edition, doubts = edition_of(file), []
    service.notes.append(f"The {one.title} {'is dated' if edition.is_own_date else 'was fetched on'} {edition.dated}.")
    if edition.count + edition.odd < edition.due:
        doubts.append(f"The {one.title} seems cut short, with {edition.count:,} of {edition.due:,} entries.")
    if abs((datetime.now(UTC).date() - edition.dated).days) > _DAYS_UNTIL_STALE:
        doubts.append(f"The {one.title} may be out of date, and lack later listings.")
    for row in odd_rows_with(file, asked)[:1]:
        doubts.append(f"A row of the {one.title} that could not be read may hold the name: {shorten(row, 200)}")
    note = (
        f"In the {one.title}, {counted(edition.odd, 'row')} could be searched only as plain text."
        if edition.odd
        else ""
    )
    return Searched(one.title, edition.dated, candidates_in(file, asked), doubts, note)


def _download(service: Service, one: _List, draft: Path, earlier: Path) -> None:
    """A failure that was slow is remembered for a while, or a job would wait as long again for each name."""
    failure, started = earlier.with_suffix(".failure"), time.monotonic()
    if failure.exists() and abs(time.time() - failure.stat().st_mtime) < _SECONDS_PAUSED:
        raise Unavailable(failure.read_text(encoding="utf-8"))
    try:
        write_index(draft, one.read(service.download(one.path, host=one.host)), earlier)
    except ConnectorError as error:
        if time.monotonic() - started > _SLOW_FAILURE_SECONDS:
            failure.write_text(str(error), encoding="utf-8")
        raise


def _reread(original: bytes) -> Record | None:
    """A hit's original is its list with that one entry in it, which the readers of the other lists refuse."""
    for one in _LISTS:
        with suppress(ConnectorError):
            download = one.read(Answer(one.title, 200, original))
            if isinstance(read := next(iter(download.entries), None), tuple):
                return record_of(*read, download.dated)
    return None


SPEC = Connector(
    name="sanctions",
    publisher="The US, UK, UN and EU",
    family=Family.COMPANIES,
    description="People, companies and ships on the US, UK, UN and EU sanctions lists, by name, alias or spelling",
    search=search,
    reread=_reread,
    takes="name",
    options=_Options,
    lists=[one.title for one in _LISTS],
    is_local=True,
    endpoint="https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports",
    other_hosts={
        "uk": "https://sanctionslist.fcdo.gov.uk/docs",
        "un": "https://scsanctions.un.org/resources/xml/en",
        # The token is that of the EU's published link, and is no one's key.
        "eu": "https://webgate.ec.europa.eu/fsd/fsf/public/files/xmlFullSanctionsList_1_1/content?token=dG9rZW4tMjAxNw",
        "us": "https://data.trade.gov/downloadable_consolidated_screening_list/v1",
    },
    timeout=120,  # the EU builds its file on request
    tested="recorded",
    search_form="https://sanctionssearch.ofac.treas.gov/",
    probe="Banco Nacional de Cuba",
    cues=("sanctions", "sanctioned", "ofac", "sdn list", "asset freeze", "due diligence"),
    caveat=f"{_NOT_COVERED} The UK's list is under the Open Government Licence v3.0.",
)
