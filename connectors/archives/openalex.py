"""Scholarly works of every field, with their authors' institutions, funders and retractions, from OpenAlex."""

from collections.abc import Iterator

from connectors.archives._catalogue import NO_FULL_TEXT, PaperOptions, byline
from connectors.lookup import (
    Connector,
    Family,
    Key,
    Listing,
    Record,
    Service,
    Shape,
    day_of,
    every,
    keywords,
    per_day,
    plain,
)


class _Named(Shape):
    display_name: str | None = None


class _Authorship(Shape):
    author: _Named
    institutions: list[_Named] = []


class _Location(Shape):
    source: _Named | None = None
    pdf_url: str | None = None
    landing_page_url: str | None = None


class _Work(Shape):
    id: str
    title: str | None
    is_retracted: bool | None
    doi: str | None = None
    type: str | None = None
    publication_year: int | None = None
    publication_date: str | None = None
    authorships: list[_Authorship] = []
    funders: list[_Named] | None = None
    primary_location: _Location | None = None
    best_oa_location: _Location | None = None
    abstract_inverted_index: dict[str, list[int]] | None = None


class _Meta(Shape):
    count: int


class _Results(Shape):
    meta: _Meta
    results: list[_Work]


def search(service: Service, query: str, options: PaperOptions) -> Iterator[Record]:
    size = min(service.limit, 100)
    params = {
        "search": " ".join(keywords(query)),
        "filter": options.since and f"from_publication_date:{options.since}",
        "select": ",".join(_Work.model_fields),
        "per_page": size,
    }

    def page(number: int) -> Listing[_Work]:
        found = service.get("/works", {**params, "page": number}).json(_Results)
        return Listing(found.results, found.meta.count, number + 1 if number * size < found.meta.count else None)

    return map(_record, service.paged(page, first=1))


def _record(work: _Work) -> Record:
    title = plain(work.title) or "Untitled work"
    authors = byline([one.author.display_name for one in work.authorships])
    institutions = dict.fromkeys(place.display_name for one in work.authorships for place in one.institutions)
    journal, open_copy = work.primary_location and work.primary_location.source, work.best_oa_location
    full_text = (open_copy.pdf_url or open_copy.landing_page_url) if open_copy else None
    abstract = sorted((at, word) for word, places in (work.abstract_inverted_index or {}).items() for at in places)
    # The text of a retracted paper, quoted alone, would not show that it no longer stands.
    retraction = "The paper was retracted, so its abstract and text were left out." if work.is_retracted else ""
    return Record(
        title=f"Retracted: {title}" if retraction and not title.lower().startswith("retracted") else title,
        url=work.id,
        original=work.original,
        facts=[
            {
                "Scholarly work, of type": work.type,
                "Authors": authors,
                "Published in": journal.display_name if journal else None,
                "Year": work.publication_year,  # an unknown day is given as the first of the month or year
                "DOI": work.doi,
                "Retracted": work.is_retracted or None,
            },
            {"Authors' institutions": byline(list(institutions))},
            {"Research funded by": [funder.display_name for funder in work.funders or []]},
        ],
        text="" if retraction else plain(" ".join(word for _, word in abstract)),
        published=day_of(work.publication_date),
        author=authors,
        document_url=None if retraction else full_text,
        shortfall=retraction or ("" if full_text else NO_FULL_TEXT),
    )


SPEC = Connector(
    name="openalex",
    publisher="OpenAlex",
    family=Family.SCHOLARSHIP,
    description="Scholarly papers of every field, with authors' institutions, funders, retractions and open copies",
    search=search,
    takes="keywords",
    options=PaperOptions,
    endpoint="https://api.openalex.org",
    keys=[Key("OPENALEX_API_KEY", "https://openalex.org/settings/api", required=False, parameter="api_key")],
    rates=[every(0.1), per_day(100)],
    identified_rates=[every(0.1), per_day(1000)],
    tested="recorded",
    search_form="https://openalex.org/works?search={query}",
    probe="coral bleaching",
    cues=("peer-reviewed", "academic", "scholarly", "scientific", "literature review", "studies", "retracted"),
    caveat="Many papers have neither an abstract nor an open copy. The text of a retracted paper is not read.",
    is_out_of_quota=lambda error: error.status == 429 and "insufficient budget" in error.body.lower(),
)
