"""Rules, notices and presidential documents in the US Federal Register."""

from collections.abc import Iterator
from datetime import date

from pydantic import Field

from connectors.lookup import Connector, Family, Listing, Options, Record, Service, Shape, Words, keywords, plain
from connectors.lookup.queries import name_phrase, with_names_quoted
from shoeleather.text.terms import has_legal_form


class _Options(Options):
    since: date | None = Field(None, description="The first day of publication")
    agencies: Words = Field([], description="As the site's addresses name them: environmental-protection-agency")


class _Document(Shape):
    title: str
    html_url: str
    document_number: str
    publication_date: date
    type: str | None = None
    citation: str | None = None
    agency_names: list[str | None] | None = None
    action: str | None = None
    abstract: str | None = None
    effective_on: date | None = None
    comments_close_on: date | None = None
    raw_text_url: str | None = None


class _Results(Shape):
    count: int
    results: list[_Document] = []  # absent when the count is 0
    next_page_url: str | None = None


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    terms = keywords(with_names_quoted(query))
    # Its documents give a company's legal form, without which Target Corp would be any target.
    is_company = len(terms) == 1 and has_legal_form(query)
    term = name_phrase(query).replace('" OR "', '" | "') if is_company else " ".join(terms)
    service.searched_for = term
    service.notes.append(f"It was searched for {term}.")

    def page(number: int) -> Listing[_Document]:
        found = service.get(
            "/documents.json",
            {
                "conditions[term]": term,
                "conditions[publication_date][gte]": options.since.isoformat() if options.since else None,
                "conditions[agencies][]": ["-".join(agency.lower().split()) for agency in options.agencies],
                "fields[]": list(_Document.model_fields),
                "order": "relevance",
                "per_page": max(service.limit, 2),  # it takes 1 for 20
                "page": number,
            },
        ).json(_Results)
        return Listing(found.results, found.count, number + 1 if found.next_page_url else None)

    return map(_record, service.paged(page, first=1))


def _record(document: _Document) -> Record:
    return Record(
        title=document.title,
        url=document.html_url,
        original=document.original,
        facts=[
            {
                "Published in the Federal Register": document.publication_date,
                "Type": document.type,
                "Agency": document.agency_names,
                "Citation": document.citation,
                "Document number": document.document_number,
            },
            {
                "Action": document.action,
                "Effective": document.effective_on,
                "Comments close": document.comments_close_on,
            },
        ],
        text=plain(document.abstract),
        published=document.publication_date,
        document_url=document.raw_text_url,  # the site refuses scripts its pages, but not this
    )


SPEC = Connector(
    name="fedregister",
    publisher="The Federal Register",
    family=Family.GOVERNMENT,
    description="US federal rules, proposed rules, agency notices and executive orders",
    search=search,
    takes="keywords",
    options=_Options,
    endpoint="https://www.federalregister.gov/api/v1",
    tested="recorded",
    search_form="https://www.federalregister.gov/documents/search?conditions%5Bterm%5D={query}",
    probe="drinking water",
    cues=("federal register", "regulation", "rulemaking", "proposed rule", "final rule", "executive order"),
    caveat="It covers 1994 onward.",
)
