"""Newspapers and books in Gallica, the French national library's digital collection, with the page that matches."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Literal
from xml.etree.ElementTree import Element

from pydantic import Field

from connectors.archives._catalogue import MACHINE_READ, Period, together
from connectors.errors import Blocked, ChangedShape, Unavailable
from connectors.lookup import Connector, Family, Listing, Original, Record, Service, day_of, every, keywords, plain
from shoeleather.text.terms import terms

_TYPES = {"all": None, "newspapers": 'dc.type all "fascicule"', "books": 'dc.type all "monographie"'}
_MAX_PAGES_READ = 4  # Gallica refuses the fifth in a row, and may then block the address for hours


class _Options(Period):
    kind: Literal["all", "newspapers", "books"] = Field("all", description="Newspapers include all periodicals")


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    wanted = keywords(query)
    words = " ".join(term for term in wanted if not term.startswith('"'))
    clauses = [words and f'gallica all "{words}"', *(f"gallica adj {term}" for term in wanted if term.startswith('"'))]
    filters = [_TYPES[options.kind], options.span('dc.date >= "{first.year}" and dc.date <= "{last.year}"')]
    params = {"operation": "searchRetrieve", "version": "1.2", "collapsing": "false", "exactSearch": "true"}
    params["query"] = " and ".join(f"({clause})" for clause in [*clauses, *filters] if clause)

    def page(start: int) -> Listing[Element]:
        paging = {"startRecord": start, "maximumRecords": min(service.limit, 50)}
        found = _ask(service, "/SRU", params | paging, "searchRetrieveResponse")
        if found.find(".//{*}diagnostic") is not None:
            raise Unavailable("Gallica answered that it could not run the search.")
        hits, total = found.findall("{*}records/{*}record"), int(found.findtext("{*}numberOfRecords", ""))
        return Listing(hits, total, start + len(hits) if start + len(hits) <= total else None)

    pages_left = _MAX_PAGES_READ
    for hit in service.paged(page, first=1):
        summary = _record(hit)
        if not float(hit.findtext(".//nqamoyen") or 0):  # the quality of its machine-read text, if it has one
            yield summary
        elif pages_left:
            pages_left -= 1
            yield service.in_full(summary, partial(_with_page, service, summary, hit, " ".join(wanted)))
        else:
            service.shortfalls.append(f"Text was read from only the first {_MAX_PAGES_READ} documents that have it.")
            yield replace(summary, shortfall="Only its catalogue entry was read.")


def _ask(service: Service, path: str, params: dict[str, Any], root: str) -> Element:
    answer = service.get(path, params)
    try:
        # Pages of text declare Latin-1, and are UTF-8.
        return replace(answer, content=re.sub(rb"^\s*<\?xml[^>]*>", b"", answer.content)).xml(root)
    except ChangedShape:
        if b"altcha" in answer.content.lower():
            raise Blocked("Gallica answered with a challenge for robots, which can last for hours.") from None
        raise


def _record(hit: Element) -> Record:
    def values(name: str) -> list[str]:
        return [text for field in hit.iterfind(f".//{{*}}dc/{{*}}{name}") if (text := (field.text or "").strip())]

    title, dated = next(iter(values("title")), "Sans titre"), "; ".join(values("date"))
    return Record(
        title=f"{title}, {dated}" if dated else title,  # the issues of a periodical share a title
        url=hit.findtext(".//link") or next((url for url in values("identifier") if url.startswith("http")), ""),
        original=Original.of_xml(hit.findall("{*}recordData/{*}dc")[0]),
        facts=[
            {"Document in Gallica, from": values("source"), "Creator": values("creator")}
            | {"Publisher": values("publisher")},
            {"Catalogue notes": values("description")},
        ],
        published=day_of(dated),
        author="; ".join(values("creator")),
    )


def _with_page(service: Service, summary: Record, hit: Element, query: str) -> Record:
    identifier, wanted = hit.findtext(".//uri", ""), set(terms(query))
    matches = _ask(service, "/services/ContentSearch", {"ark": identifier, "query": query}, "results").iter("item")
    best = max(matches, key=lambda match: len(wanted & set(terms(plain(match.findtext("content"))))), default=None)
    if best is None:
        return replace(summary, shortfall="Gallica named no page that has the words, so none was read.")
    number = int(best.findtext("p_id", "").removeprefix("PAG_"))
    scan = _ask(service, "/RequestDigitalElement", {"O": identifier, "E": "ALTO", "Deb": number}, "alto")
    service.notes.append(MACHINE_READ)
    return replace(
        summary,
        original=together(summary.original, Original.of_xml(scan)),
        text="\n\n".join(map(_paragraph, scan.iterfind(".//{*}TextBlock"))),
        shortfall=f"Only the page that matched best was read: view {number}.",
    )


def _paragraph(block: Element) -> str:
    """Each half of a word that was broken at a line's end also holds the whole."""
    words = (word for word in block.iterfind(".//{*}String") if word.get("SUBS_TYPE") != "HypPart2")
    return " ".join(word.get("SUBS_CONTENT") or word.attrib["CONTENT"] for word in words)


SPEC = Connector(
    name="gallica",
    publisher="The Bibliothèque nationale de France",
    family=Family.ARCHIVES,
    description="The text of historic French newspapers, periodicals and books. Search it in French",
    search=search,
    takes="keywords",
    options=_Options,
    endpoint="https://gallica.bnf.fr",
    rates=[every(3)],
    tested="recorded",
    search_form="https://gallica.bnf.fr/services/engine/search/sru?operation=searchRetrieve&version=1.2"
    "&query=gallica%20all%20%22{query}%22",
    probe="affaire Dreyfus",
    cues=("gallica", "bnf", "french newspapers", "french press", "french history", "french colonial"),
    cued_options={cue: {"kind": "newspapers"} for cue in ("french newspapers", "french press")},
    caveat=f"One page is read from each of the first {_MAX_PAGES_READ} documents with text. Its count of results "
    "includes loose matches. Dates go by the year. Credit: gallica.bnf.fr / BnF.",
)
