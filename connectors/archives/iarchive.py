"""Books, documents and recordings in the Internet Archive, with the text of those that anyone may read."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Literal
from urllib.parse import quote

from pydantic import Field

from connectors.archives._catalogue import Period, numbered
from connectors.errors import Unavailable
from connectors.lookup import Connector, Family, Listing, Record, Service, Shape, Texts, keywords, plain

_FIELDS = ["identifier", "title", "creator", "year", "mediatype", "description"]  # its `date` pads a year to a day


class _Options(Period):
    kind: Literal["all", "texts", "movies", "audio", "image"] = Field("all", description="The type of media")


class _Entry(Shape):
    identifier: str
    title: Texts = []
    creator: Texts = []
    date: Texts = []
    year: Texts = []
    mediatype: Texts = []
    description: Texts = []
    restricted: Texts = Field([], alias="access-restricted-item")

    @property
    def dated(self) -> list[str]:
        """The search pads a year to a timestamp. The item itself has the date as it was typed."""
        return [date for date in self.date if not date.endswith("Z")] or self.year


class _File(Shape):
    name: str


class Item(Shape):
    """An item, and where its text is. Open Library's books are such items too."""

    metadata: _Entry
    files: list[_File]

    @property
    def text_url(self) -> str | None:
        if not self._texts or "true" in self.metadata.restricted:
            return None
        return f"https://archive.org/download/{quote(self.metadata.identifier, safe='@')}/{quote(self._texts[0])}"

    @property
    def shortfall(self) -> str:
        if "true" in self.metadata.restricted:
            return "The Internet Archive only lends it, so its text was not read."
        if len(self._texts) > 1:
            return f"Only the first of its {len(self._texts):,} texts was read."
        return "" if self._texts else "The Internet Archive has no text of it."

    @property
    def _texts(self) -> list[str]:
        return sorted(file.name for file in self.files if file.name.endswith("_djvu.txt"))


class _Response(Shape):
    numFound: int
    docs: list[_Entry]


class _Results(Shape):
    response: _Response


class _Refusal(Shape):
    error: object = None


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    media = None if options.kind == "all" else f"mediatype:{options.kind}"
    clauses = filter(None, [f"({' '.join(keywords(query))})", media, options.span("date:[{first} TO {last}]")])
    size = min(service.limit, 100)
    params = {"q": " AND ".join(clauses), "fl[]": _FIELDS, "rows": size, "output": "json"}

    def page(number: int) -> Listing[_Entry]:
        answer = service.get("/advancedsearch.php", params | {"page": number})
        if answer.json(_Refusal).error:
            raise Unavailable("The Internet Archive's search answered with an error.")
        found = answer.json(_Results).response
        return numbered(found.docs, found.numFound, number, size)

    service.notes.append("The catalogue was searched, not the text of books.")
    for hit in service.paged(page, first=1):
        summary = _record(hit)
        yield service.in_full(summary, partial(_with_text, service, hit)) if hit.mediatype == ["texts"] else summary


def read_item(service: Service, identifier: str, host: str = "") -> Item:
    return service.get(f"/metadata/{quote(identifier, safe='@')}", host=host).json(Item)


def _record(entry: _Entry) -> Record:
    return Record(
        title="; ".join(entry.title).strip() or entry.identifier,
        url=f"https://archive.org/details/{quote(entry.identifier, safe='@')}",
        original=entry.original,
        facts=[{"Internet Archive item of the type": entry.mediatype, "Creator": entry.creator, "Dated": entry.dated}],
        text="\n\n".join(map(plain, entry.description)),
        author="; ".join(entry.creator),
    )


def _with_text(service: Service, hit: _Entry) -> Record:
    item = read_item(service, hit.identifier)
    return replace(_record(item.metadata), document_url=item.text_url, shortfall=item.shortfall)


SPEC = Connector(
    name="iarchive",
    publisher="The Internet Archive",
    family=Family.ARCHIVES,
    description="Scanned books, reports, directories and magazines with their text, and entries for film and audio",
    search=search,
    takes="keywords",
    options=_Options,
    endpoint="https://archive.org",
    tested="recorded",
    search_form="https://archive.org/search?query={query}",
    probe="Pullman strike",
    cues=("internet archive", "archive.org", "out of print", "pamphlet", "city directory", "primary sources"),
    caveat="It searches the catalogue, not the text of books. Anyone can upload an item and describe it.",
)
