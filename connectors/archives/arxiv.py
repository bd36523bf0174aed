"""Preprints on arXiv."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from connectors.archives._catalogue import PaperOptions, byline
from connectors.errors import ChangedShape, Unavailable
from connectors.lookup import Connector, Family, Listing, Original, Record, Service, day_of, every, keywords

_NAMESPACES = {
    "": "http://www.w3.org/2005/Atom",
    "arxiv": "http://arxiv.org/schemas/atom",
    "opensearch": "http://a9.com/-/spec/opensearch/1.1/",
}


def search(service: Service, query: str, options: PaperOptions) -> Iterator[Record]:
    conditions = [f"all:{term}" for term in keywords(query)]
    if options.since:
        conditions.append(f"submittedDate:[{options.since:%Y%m%d}0000 TO 299912312359]")

    def page(start: int) -> Listing[Element]:
        params = {"search_query": " AND ".join(conditions), "sortBy": "relevance", "start": start}
        feed = service.get("/query", {**params, "max_results": service.limit}).xml("feed")
        entries, total = feed.findall("entry", _NAMESPACES), _text(feed, "opensearch:totalResults")
        if not total.isdigit():
            raise ChangedShape("arXiv did not say how many results there were.")
        if any("/api/errors" in _text(entry, "id") for entry in entries):  # an error is dressed as a paper
            raise Unavailable("arXiv did not accept the query.")
        end = start + len(entries)
        return Listing(entries, int(total), end if end < int(total) else None)

    return map(_record, service.paged(page, first=0))


def _record(entry: Element) -> Record:
    identifier = _text(entry, "id").partition("/abs/")[2]
    if not identifier:
        raise ChangedShape("A paper on arXiv had no identifier.")
    authors = byline([name.text for name in entry.findall("author/name", _NAMESPACES)])
    submitted, revised = day_of(_text(entry, "published")), day_of(_text(entry, "updated"))
    pdf = entry.find("link[@title='pdf']", _NAMESPACES)
    return Record(
        title=_text(entry, "title"),
        url=f"https://arxiv.org/abs/{identifier.rpartition('v')[0] or identifier}",  # the same for every version
        original=Original.of_xml(entry),
        facts=[
            {
                "Preprint on arXiv": identifier,
                "Authors": authors,
                "Submitted": submitted,
                "Revised": revised if revised != submitted else None,
            },
            {"Journal reference": _text(entry, "arxiv:journal_ref"), "DOI": _text(entry, "arxiv:doi")},
            {"Submitter's comment": _text(entry, "arxiv:comment")},  # where a withdrawal is announced
        ],
        text=_text(entry, "summary"),
        published=submitted,
        author=authors,
        document_url=None if pdf is None else pdf.get("href"),
    )


def _text(element: Element, path: str) -> str:
    return " ".join(element.findtext(path, "", _NAMESPACES).split())


SPEC = Connector(
    name="arxiv",
    publisher="arXiv",
    family=Family.SCHOLARSHIP,
    description="Preprints in physics, mathematics, computing, statistics and economics, with their full text",
    search=search,
    takes="keywords",
    options=PaperOptions,
    endpoint="https://export.arxiv.org/api",
    rates=[every(3)],
    tested="recorded",
    search_form="https://arxiv.org/search/?searchtype=all&query={query}",
    probe="neural networks",
    cues=("arxiv", "preprint"),
    topics=("machine learning", "language model", "physics", "computer science"),
    caveat="It searches titles, abstracts and authors, not full texts. arXiv does not peer-review what it holds.",
)
