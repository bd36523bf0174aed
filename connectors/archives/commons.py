"""Descriptions, authors and licences of the media files in Wikimedia Commons."""

from collections.abc import Iterator

from pydantic import Field

from connectors.errors import ChangedShape
from connectors.lookup import Connector, Family, Listing, Options, Record, Service, Shape, keywords, mediawiki


class _Value(Shape):
    value: str


class _Info(Shape):
    descriptionurl: str
    url: str
    mime: str = ""
    extmetadata: dict[str, _Value] | tuple[()] = ()  # PHP writes an empty object as a list

    def text(self, name: str) -> str:
        field = dict(self.extmetadata).get(name)
        return mediawiki.visible_text(field.value) if field else ""


class _File(Shape):
    title: str
    index: int = 0  # its rank
    imageinfo: list[_Info] = Field(min_length=1)


class _Query(Shape):
    searchinfo: mediawiki.Totals | None = None
    pages: dict[str, _File] = {}


class _Continuation(Shape):
    gsroffset: int | None = None


class _Results(Shape):
    query: _Query
    continuation: _Continuation | None = Field(None, alias="continue")


def search(service: Service, query: str, _: Options) -> Iterator[Record]:
    def page(offset: int) -> Listing[_File]:
        params = {
            "action": "query",
            "generator": "search",
            "gsrsearch": " ".join(keywords(query)),
            "gsrnamespace": 6,  # files
            "gsrinfo": "totalhits",
            "gsrlimit": min(service.limit, mediawiki.PAGE_SIZE),
            "gsroffset": offset,
            "prop": "imageinfo",
            "iiprop": "url|mime|extmetadata",
        }
        found = mediawiki.ask(service, params, _Results)
        total = found.query.searchinfo.totalhits if found.query.searchinfo else None
        if total is None and not found.query.pages:
            raise ChangedShape("Wikimedia Commons gave neither files nor a count of them.")
        files = sorted(found.query.pages.values(), key=lambda file: file.index)
        return Listing(files, total, found.continuation and found.continuation.gsroffset)

    return map(_record, service.paged(page, first=0))


def _record(file: _File) -> Record:
    info = file.imageinfo[0]
    return Record(
        title=file.title.removeprefix("File:"),
        url=info.descriptionurl,
        original=file.original,
        facts=[
            {"Description of the file on Wikimedia Commons": info.text("ImageDescription")},
            {
                "Author of the file": info.text("Artist"),
                "Date of the work": info.text("DateTimeOriginal"),
                "Source": info.text("Credit"),
                "Licence": info.text("LicenseShortName"),
            },
        ],
        document_url=info.url if info.mime == "application/pdf" else None,
    )


SPEC = Connector(
    name="commons",
    publisher="Wikimedia Commons",
    family=Family.ARCHIVES,
    description="Freely licensed photographs, maps, scans and recordings, with their authors, dates and licences",
    search=search,
    takes="keywords",
    endpoint="https://commons.wikimedia.org",
    rates=mediawiki.RATES,
    identified_rates=mediawiki.IDENTIFIED_RATES,
    rate_group=mediawiki.RATE_GROUP,
    tested="recorded",
    search_form="https://commons.wikimedia.org/w/index.php?search={query}",
    probe="Eiffel Tower construction",
    cues=("wikimedia commons", "photograph", "photographs", "photos of", "images of", "freely licensed"),
    caveat="Uploaders write the descriptions. Of the files themselves, only PDFs are read.",
)
