"""Wikidata's statements about the items that have a name, or the answer to the user's own SPARQL."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from urllib.parse import quote

from pydantic import Field

from connectors.errors import Unavailable
from connectors.lookup import Connector, Family, Listing, Options, Record, Service, Shape, has_name, mediawiki
from shoeleather.text.terms import without_legal_form

_MAX_ROWS = 1500

# Of the identifiers, only those in registers: LEI, OpenCorporates, the SEC, Companies House, the IRS and ISIN.
# The hint keeps the patterns in this order, which starts from the one item.
_STATEMENTS_QUERY = """SELECT ?item ?itemLabel ?itemDescription ?statement ?rank ?propertyLabel
  ?value ?valueLabel ?valuePrecision ?valueUnitLabel
  ?qualifierLabel ?detail ?detailLabel ?detailPrecision ?detailUnitLabel
WHERE {
  hint:Query hint:optimizer "None" .
  VALUES ?item { wd:%s }
  ?item ?claim ?statement .
  ?property wikibase:claim ?claim; wikibase:propertyType ?type;
    wikibase:statementProperty ?ps; wikibase:statementValue ?psv .
  ?statement ?ps ?value; wikibase:rank ?rank .
  FILTER(?rank != wikibase:DeprecatedRank)
  FILTER(?type IN (wikibase:WikibaseItem, wikibase:Time, wikibase:Quantity, wikibase:Monolingualtext, wikibase:Url)
    || ?property IN (wd:P1278, wd:P1320, wd:P5531, wd:P2622, wd:P1297, wd:P946))
  OPTIONAL { ?statement ?psv [ wikibase:timePrecision ?valuePrecision ] }
  OPTIONAL { ?statement ?psv [ wikibase:quantityUnit ?valueUnit ] }
  OPTIONAL {
    ?statement ?pq ?detail .
    ?qualifier wikibase:qualifier ?pq; wikibase:qualifierValue ?pqv .
    OPTIONAL { ?statement ?pqv [ wikibase:timeValue ?detail; wikibase:timePrecision ?detailPrecision ] }
    OPTIONAL { ?statement ?pqv [ wikibase:quantityAmount ?detail; wikibase:quantityUnit ?detailUnit ] }
  }
  SERVICE wikibase:label { bd:serviceParam wikibase:language "%s,mul,en" }
}
ORDER BY ?statement LIMIT %d"""

_ROUGH_TIMES = {8: "in the decade of", 7: "in the century of", 6: "in the millennium of"}
_NO_UNIT = ("1", "Q199")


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


class Term(Shape):
    type: str
    value: str
    datatype: str = ""


_Row = dict[str, Term]


class _Head(Shape):
    vars: list[str]


class _Rows(Shape):
    bindings: list[_Row]


class _Table(Shape):
    head: _Head
    results: _Rows


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    if options.sparql:
        yield from _own_query(service, query)
        return

    def page(name: str, offset: int) -> Listing[_Item]:
        params = {"action": "wbsearchentities", "search": name, "language": options.language, "continue": offset}
        found = mediawiki.ask(service, params | {"limit": mediawiki.PAGE_SIZE}, _Items, "search")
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
    table = _select(service, _STATEMENTS_QUERY % (item, language, _MAX_ROWS + 1))
    if not (rows := table.results.bindings):
        return replace(summary, shortfall="Wikidata's query service gave no statements about it.")
    shortfall = ""
    if len(rows) > _MAX_ROWS:  # the last statement may have lost a qualifier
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


def statement_lines(rows: Sequence[_Row]) -> list[dict[str, list[str]]]:
    """A statement has a row for each of its qualifiers."""
    preferred = {row["propertyLabel"].value for row in rows if _is_preferred(row)}
    lines: dict[str, dict[str, list[str]]] = {}
    qualifiers: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for row in rows:
        statement, name = row["statement"].value, row["propertyLabel"].value
        lines[statement] = {_capitalised(name): [_written(row, "value")]}
        if "detail" in row:
            qualifiers[statement].add((_capitalised(row["qualifierLabel"].value), _written(row, "detail")))
        if name in preferred and not _is_preferred(row):  # often a former holder, with no end date
            qualifiers[statement].add(("Wikidata's rank", "below its current or preferred value"))
    for statement, line in lines.items():
        for name, written in sorted(qualifiers[statement], key=lambda pair: (pair[0] != "Start time", pair)):
            line.setdefault(name, []).append(written)
    return sorted(lines.values(), key=lambda line: list(line.items()))


def _is_preferred(row: _Row) -> bool:
    return row["rank"].value.endswith("#PreferredRank")


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def _written(row: _Row, column: str) -> str:
    term, precision, unit = row[column], row.get(f"{column}Precision"), row.get(f"{column}UnitLabel")
    if term.type == "bnode" or "/.well-known/genid/" in term.value:
        return "unknown"
    if term.datatype.endswith("#dateTime"):
        return _date(term.value, int(precision.value) if precision else 0)
    if term.datatype.endswith("#decimal"):
        if not unit or unit.value in _NO_UNIT:
            return term.value
        return f"{Decimal(term.value):,f} {unit.value}"
    return row[f"{column}Label"].value if term.value.startswith("http://www.wikidata.org/entity/") else term.value


def _date(timestamp: str, precision: int) -> str:
    """A date that is known only to the year comes as the first of January."""
    year, month, day = timestamp.partition("T")[0].rsplit("-", 2)
    if precision >= 9:
        return "-".join([year, month, day][: precision - 8])
    return f"{_ROUGH_TIMES.get(precision, 'roughly')} {year}"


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
    rates=mediawiki.RATES,
    identified_rates=mediawiki.IDENTIFIED_RATES,
    rate_group=mediawiki.RATE_GROUP,
    max_pages=3,
    timeout=65,  # the service itself gives up after a minute
    tested="recorded",
    search_form="https://www.wikidata.org/w/index.php?search={query}",
    probe="Douglas Adams",
    cues=("wikidata", "biography", "who founded", "parent company", "subsidiaries", "offices held"),
    caveat="Anyone can edit it. A name must begin an item's label or alias. Scholarly articles are left out.",
)
