"""Wikidata's statements about the items that have a name, or the answer to the user's own SPARQL."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from pydantic import Field

from connectors.archives import _wikimedia
from connectors.archives._wikidata_statements import MAX_ROWS, QUERY, Row, statement_lines
from connectors.errors import Unavailable
from connectors.lookup import Connector, Family, Listing, Options, Record, Service, Shape, has_name
from shoeleather.text.terms import without_legal_form


class _Options(Options):
    sparql: bool = Field(False, description="The query is a SPARQL SELECT, and its rows are the result")
    language: str = Field("en", pattern=r"^[a-z]{2,3}(-[a-z]+)?$", description="The code of the name's language")


class _Match(Shape):
    text: str


class _Item(Shape):
    id: str = Field(pattern=r"^Q\d+$")
    match: _Match
    label: str = ""
    description: str = ""


class _Items(Shape):
    search: list[_Item]
    following: int | None = Field(None, alias="search-continue")


class _Head(Shape):
    vars: list[str]


class _Rows(Shape):
    bindings: list[Row]


class _Table(Shape):
    head: _Head
    results: _Rows


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    if options.sparql:
        yield from _own_query(service, query)
        return

    def page(name: str, offset: int) -> Listing[_Item]:
        params = {"action": "wbsearchentities", "search": name, "language": options.language, "continue": offset}
        found = _wikimedia.ask(service, params | {"limit": _wikimedia.PAGE_SIZE}, _Items, "search")
        return Listing(found.search, next=found.following)

    for name in dict.fromkeys([query, without_legal_form(query)]):  # labels seldom have the legal form
        # It also matches the beginning of a longer word.
        items = service.paged(partial(page, name), first=0, keep=lambda item: has_name(item.match.text, query))
        for item in items:
            summary = _summary(item)
            yield service.in_full(summary, partial(_with_statements, service, summary, item.id, options.language))
        if service.hits:
            return


def _summary(item: _Item) -> Record:
    return Record(
        title=item.label or item.match.text,
        url=f"https://www.wikidata.org/wiki/{item.id}",
        original=item.original,
        facts=[{"Wikidata item": item.id, "Described as": item.description}],
    )


def _with_statements(service: Service, summary: Record, item: str, language: str) -> Record:
    table = _select(service, QUERY % (item, language, MAX_ROWS + 1))
    if not (rows := table.results.bindings):
        return replace(summary, shortfall="Wikidata's query service gave no statements about it.")
    shortfall = ""
    if len(rows) > MAX_ROWS:  # the last statement may have lost a qualifier
        rows = [row for row in rows if row["statement"].value != rows[-1]["statement"].value]
        shortfall = "The item has more statements than were read."
    label, description = rows[0]["itemLabel"].value, rows[0].get("itemDescription")
    subject = f"{label} ({description.value})" if description else label  # which tells namesakes apart
    facts = [{"Wikidata item": [item]}, *statement_lines(rows)]
    return replace(summary, title=label, subject=subject, original=table.original, facts=facts, shortfall=shortfall)


def _own_query(service: Service, query: str) -> Iterator[Record]:
    """One record, so that a watch sees a changed row as a change in it."""
    table = _select(service, query)
    rows = list(service.listed(table.results.bindings, len(table.results.bindings)))
    if any(term.datatype.endswith("#dateTime") for row in rows for term in row.values()):
        service.notes.append("Wikidata gives a date that it knows only to the year as the first of January.")
    if rows:
        yield Record(
            title="Result of a Wikidata query",
            url=f"https://query.wikidata.org/#{quote(query, safe='')}",
            original=table.original,
            facts=[{column: row[column].value for column in table.head.vars if column in row} for row in rows],
        )


def _select(service: Service, query: str) -> _Table:
    answer = service.get("/sparql", {"query": query, "format": "json"}, also_accept=[400])
    if answer.status == 400:
        raise Unavailable("Wikidata refused the SPARQL as malformed. https://query.wikidata.org shows where.")
    return answer.json(_Table)


SPEC = Connector(
    name="wikidata",
    publisher="Wikidata",
    family=Family.ARCHIVES,
    description="Founders, officers, owners, offices held, dates and register numbers of notable bodies and people",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://query.wikidata.org",
    other_hosts={"search": "https://www.wikidata.org"},
    rates=_wikimedia.RATES,
    identified_rates=_wikimedia.IDENTIFIED_RATES,
    rate_group=_wikimedia.RATE_GROUP,
    max_pages=3,
    timeout=65,  # the service itself gives up after a minute
    tested="recorded",
    search_form="https://www.wikidata.org/w/index.php?search={query}",
    probe="Douglas Adams",
    cues=("wikidata", "biography", "who founded", "parent company", "subsidiaries", "offices held"),
    caveat="Anyone can edit it. A name must begin an item's label or alias. Scholarly articles are left out.",
)
