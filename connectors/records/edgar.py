"""Filings with the US Securities and Exchange Commission, from EDGAR's full-text search."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from urllib.parse import quote

from pydantic import Field

from connectors.errors import Unavailable
from connectors.http.politeness import plain_contact
from connectors.lookup import Connector, Family, Listing, Options, Rate, Record, Service, Shape, Words
from connectors.lookup.queries import name_phrase

_INDEX_BEGINS = date(2001, 1, 1)


class _Options(Options):
    forms: Words = Field([], description="Form types, which include their amendments: 10-K, 8-K, DEF 14A")
    filer: str | None = Field(None, description="Only the filings of this company or person")
    since: date | None = Field(None, description="The first day of filing")


class _File(Shape):
    ciks: list[int] = Field(min_length=1)
    display_names: list[str] = Field(min_length=1)
    form: str
    file_date: date
    file_type: str | None = None
    file_description: str | None = None
    period_ending: str | None = None


class _Hit(Shape):
    id: str = Field(alias="_id", pattern=r"^[\d-]+:.")  # the accession number and the file's name
    file: _File = Field(alias="_source")


class _Total(Shape):
    value: int
    relation: str  # "gte" where it stopped counting


class _Hits(Shape):
    total: _Total
    hits: list[_Hit]


class _Shards(Shape):
    failed: int


class _Results(Shape):
    timed_out: bool
    shards: _Shards = Field(alias="_shards")
    hits: _Hits


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    first_day = max(options.since or _INDEX_BEGINS, _INDEX_BEGINS)
    params = {
        "q": name_phrase(query),
        "forms": ",".join(options.forms).upper() or None,
        "entityName": options.filer,
        "dateRange": "custom",
        "startdt": first_day.isoformat(),
        "enddt": datetime.now(UTC).date().isoformat(),
    }
    headers = {"User-Agent": plain_contact(service.contact)}  # also through a gateway, which is no host of the SEC
    service.notes.append(f"Filings since {first_day} were searched for {params['q']}.")

    def page(offset: int) -> Listing[_Hit]:
        found = service.get("/search-index", {**params, "from": offset}, headers=headers).json(_Results)
        if found.timed_out or found.shards.failed:
            service.fail(Unavailable("The SEC searched only a part of its index."))
        total, end = found.hits.total, offset + len(found.hits.hits)
        exact_total = total.value if total.relation == "eq" else None
        return Listing(found.hits.hits, exact_total, end if end < total.value else None)

    return map(_record, service.paged(page, first=0))


def _record(hit: _Hit) -> Record:
    file, (accession, _, name) = hit.file, hit.id.partition(":")
    folder = f"https://www.sec.gov/Archives/edgar/data/{file.ciks[0]}/{accession.replace('-', '')}"
    is_attachment = file.file_type not in (None, file.form)
    return Record(
        title=f"SEC Form {file.form}: {'; '.join(file.display_names)}",
        url=f"{folder}/{accession}-index.htm#{quote(name)}",
        original=hit.original,
        facts=[
            {
                "Filed with the Securities and Exchange Commission": file.file_date,
                "Period of the report": file.period_ending,
                "Attachment": file.file_type if is_attachment else None,
                "Description": file.file_description if file.file_description != file.file_type else None,
                "Accession number": accession,
            }
        ],
        published=file.file_date,
        document_url=f"{folder}/{quote(name)}",
    )


SPEC = Connector(
    name="edgar",
    publisher="The SEC",
    family=Family.MONEY,
    description="US securities filings whose text has a name or phrase: annual reports, proxies, insider trades",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://efts.sec.gov/LATEST",
    needs_contact=True,
    rates=[Rate(5, 1)],  # half of the SEC's limit, as the job also reads the filings
    tested="recorded",
    search_form="https://www.sec.gov/edgar/search/#/q=%22{query}%22&dateRange=all",
    probe="Ford Motor Credit",
    cues=("edgar", "sec filing", "sec filings", "10-k", "10-q", "8-k", "proxy statement", "insider trading"),
    cued_options={
        "10-k": {"forms": ["10-K"]},
        "10-q": {"forms": ["10-Q"]},
        "8-k": {"forms": ["8-K"]},
        "proxy statement": {"forms": ["DEF 14A"]},
    },
    caveat="It covers 2001 onward. A filing that is found may be another company's, which only mentions the name. "
    "Insiders' own forms (3, 4 and 5) put the surname first, so search for that order too.",
)
