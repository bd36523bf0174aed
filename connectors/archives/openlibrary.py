"""Books in Open Library's catalogue, with the text of those that anyone may read."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pydantic import Field

from connectors.archives._catalogue import Period, numbered
from connectors.archives.iarchive import read_item
from connectors.errors import Unavailable
from connectors.lookup import Connector, Family, Listing, Rate, Record, Service, Shape, joined, keywords

_MAX_LISTED = 10  # a classic has hundreds of publishers and subjects


class _Work(Shape):
    key: str = Field(pattern="^/")
    title: str = ""
    subtitle: str = ""
    author_name: list[str] = []
    first_publish_year: int | None = None
    publisher: list[str] = []
    subject: list[str] = []
    ebook_access: str = ""
    ia: list[str] = []


class _Results(Shape):
    numFound: int
    docs: list[_Work]


def search(service: Service, query: str, options: Period) -> Iterator[Record]:
    words, size = " ".join(keywords(query)), min(service.limit, 100)
    if len(words) < 3:
        raise Unavailable("Open Library takes no query of fewer than three characters.")
    years = options.span(" first_publish_year:[{first.year} TO {last.year}]") or ""

    def page(number: int) -> Listing[_Work]:
        params = {"q": words + years, "fields": ",".join(_Work.model_fields), "limit": size, "page": number}
        found = service.get("/search.json", params).json(_Results)
        return numbered(found.docs, found.numFound, number, size)

    service.notes.append("The catalogue was searched, not the text of books.")
    for work in service.paged(page, first=1):
        summary, is_readable = _record(work), work.ebook_access == "public" and work.ia
        yield service.in_full(summary, partial(_with_text, service, summary, work.ia[0])) if is_readable else summary


def _record(work: _Work) -> Record:
    return Record(
        title=joined(work.title.strip(), work.subtitle, by=": ") or work.key,
        url=f"https://openlibrary.org{work.key}",
        original=work.original,
        facts=[
            {
                "Book by": work.author_name,
                "Earliest edition in Open Library": work.first_publish_year,
                "Publishers include": sorted(work.publisher)[:_MAX_LISTED],
            },
            {"Subjects of the book include": sorted(work.subject)[:_MAX_LISTED]},
        ],
        author="; ".join(work.author_name),
    )


def _with_text(service: Service, summary: Record, identifier: str) -> Record:
    item = read_item(service, identifier, host="archive")
    return replace(summary, document_url=item.text_url, shortfall=item.shortfall)


SPEC = Connector(
    name="openlibrary",
    publisher="Open Library",
    family=Family.ARCHIVES,
    description="Books by title, author or subject, with the text of those that are in the public domain",
    search=search,
    takes="keywords",
    options=Period,
    endpoint="https://openlibrary.org",
    other_hosts={"archive": "https://archive.org"},
    identified_rates=[Rate(3, 1)],
    tested="recorded",
    search_form="https://openlibrary.org/search?q={query}",
    probe="History of the Standard Oil Company",
    cues=("open library", "books about", "books by", "bibliography", "memoir", "isbn"),
    caveat="It searches the catalogue, not the text of books. Dates go by the year of the earliest edition.",
)
