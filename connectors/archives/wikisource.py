"""Transcriptions of published texts in Wikisource."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Literal, get_args
from urllib.parse import quote

from pydantic import Field

from connectors.lookup import Connector, Family, Listing, Options, Record, Service, Shape, keywords, mediawiki

_Language = Literal["en", "de", "es", "fr", "it", "pt", "ru", "zh"]


class _Options(Options):
    language: _Language = Field("en", description="Which language's Wikisource")


class _Hit(Shape):
    title: str
    pageid: int


class _Query(Shape):
    searchinfo: mediawiki.Totals
    search: list[_Hit]


class _Continuation(Shape):
    sroffset: int


class _Results(Shape):
    query: _Query
    continuation: _Continuation | None = Field(None, alias="continue")


class _Page(Shape):
    text: str


class _Parsed(Shape):
    parse: _Page


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    host = "" if options.language == "en" else options.language

    def page(offset: int) -> Listing[_Hit]:
        params = {
            "action": "query",
            "list": "search",
            "srsearch": " ".join(keywords(query)),
            "srprop": "",
            "sroffset": offset,
        }
        found = mediawiki.ask(service, params | {"srlimit": min(service.limit, mediawiki.PAGE_SIZE)}, _Results, host)
        following = found.continuation and found.continuation.sroffset
        return Listing(found.query.search, found.query.searchinfo.totalhits, following)

    def with_text(summary: Record, hit: _Hit) -> Record:
        params = {"action": "parse", "pageid": hit.pageid, "prop": "text", "disablelimitreport": 1, "formatversion": 2}
        parsed = mediawiki.ask(service, params, _Parsed, host).parse
        return replace(summary, original=parsed.original, text=mediawiki.visible_text(parsed.text))

    for hit in service.paged(page, first=0):
        url = f"https://{options.language}.wikisource.org/wiki/{quote(hit.title.replace(' ', '_'), safe='/:(),')}"
        summary = Record(title=hit.title, url=url, original=hit.original)
        yield service.in_full(summary, partial(with_text, summary, hit))


SPEC = Connector(
    name="wikisource",
    publisher="Wikisource",
    family=Family.ARCHIVES,
    description="The full text of treaties, speeches, laws, letters and books that are out of copyright",
    search=search,
    takes="keywords",
    options=_Options,
    endpoint="https://en.wikisource.org",
    other_hosts={code: f"https://{code}.wikisource.org" for code in get_args(_Language) if code != "en"},
    rates=mediawiki.RATES,
    identified_rates=mediawiki.IDENTIFIED_RATES,
    rate_group=mediawiki.RATE_GROUP,
    tested="documented",
    search_form="https://en.wikisource.org/w/index.php?search={query}",
    probe="Gettysburg Address",
    cues=("wikisource", "primary sources"),
    topics=("treaty", "proclamation", "manifesto", "inaugural address"),
    caveat="Volunteers transcribe the texts. A work's first page may be only its table of contents.",
)
