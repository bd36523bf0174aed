"""Scholarly papers, from Semantic Scholar's Graph API."""

from collections.abc import Iterator

from connectors.archives._catalogue import NO_FULL_TEXT, PaperOptions, byline
from connectors.lookup import Connector, Family, Key, Listing, Record, Service, Shape, day_of

_MAX_RESULTS = 1000  # it refuses a page that ends past this


class _Author(Shape):
    name: str | None


class _Identifiers(Shape):
    DOI: str | None = None
    ArXiv: str | None = None


class _Pdf(Shape):
    url: str | None = None


class _Paper(Shape):
    url: str
    title: str
    abstract: str | None = None
    venue: str | None = None
    year: int | None = None
    publicationDate: str | None = None
    authors: list[_Author] = []
    externalIds: _Identifiers | None = None
    openAccessPdf: _Pdf | None = None


class _Results(Shape):
    total: int
    next: int | None = None
    data: list[_Paper] = []  # absent when the total is 0


def search(service: Service, query: str, options: PaperOptions) -> Iterator[Record]:
    params = {
        "query": query.replace("-", " "),  # it has no operators, but a hyphenated word matches nothing
        "fields": ",".join(_Paper.model_fields),
        "publicationDateOrYear": options.since and f"{options.since}:",
    }

    def page(offset: int) -> Listing[_Paper]:
        size = min(service.limit, 100, _MAX_RESULTS - offset)
        found = service.get("/paper/search", {**params, "offset": offset, "limit": size}).json(_Results)
        return Listing(found.data, found.total, found.next)

    return map(_record, service.paged(page, first=0))


def _record(paper: _Paper) -> Record:
    identifiers, authors = paper.externalIds or _Identifiers(), byline([author.name for author in paper.authors])
    preprint = f"https://arxiv.org/pdf/{identifiers.ArXiv}" if identifiers.ArXiv else None
    full_text = (paper.openAccessPdf.url if paper.openAccessPdf else None) or preprint
    return Record(
        title=paper.title,
        url=paper.url,
        original=paper.original,
        facts=[
            {"Scholarly paper by": authors, "Published in": paper.venue, "Year": paper.year, "DOI": identifiers.DOI}
        ],
        text=paper.abstract or "",
        published=day_of(paper.publicationDate),
        author=authors,
        document_url=full_text,
        shortfall="" if full_text else NO_FULL_TEXT,
    )


SPEC = Connector(
    name="semantic_scholar",
    publisher="Semantic Scholar",
    family=Family.SCHOLARSHIP,
    description="Scholarly papers ranked by relevance, strongest in computing and biomedicine, with open copies",
    search=search,
    takes="keywords",
    options=PaperOptions,
    endpoint="https://api.semanticscholar.org/graph/v1",
    keys=[
        Key(
            "SEMANTIC_SCHOLAR_API_KEY",
            "https://www.semanticscholar.org/product/api#api-key-form",
            required=False,
            header="x-api-key",
        )
    ],
    tested="recorded",
    search_form="https://www.semanticscholar.org/search?q={query}",
    probe="coral bleaching",
    cues=("semantic scholar", "research papers", "literature review", "meta-analysis", "systematic review"),
    caveat="Without a key, all users share one allowance, and most searches are refused. It does not mark retractions.",
)
