"""CourtListener's three kinds of result, and the record that each makes. Their snippets are left out."""

from pydantic import Field

from connectors.lookup import Record, Shape, Texts, day_of, plain

_SITE = "https://www.courtlistener.com"
_FILES = "https://storage.courtlistener.com"
_ENTRIES_LISTED = 3  # of those that match, so another day's search may give others


class _Case(Shape):
    caseName: str
    court: str
    docketNumber: str | None = None

    @property
    def title(self) -> str:
        return plain(self.caseName) or f"Case {self.docketNumber or 'without a name'}"

    @property
    def place(self) -> dict[str, str | None]:
        return {"Court": self.court, "Docket number": self.docketNumber}


class _Entry(Shape):
    description: str | None = None
    short_description: str | None = None
    entry_date_filed: str | None = None
    filepath_local: str | None = None


class Docket(_Case):
    docket_absolute_url: str = Field(pattern="^/")
    dateFiled: str | None
    dateTerminated: str | None = None
    suitNature: str | None = None
    cause: str | None = None
    chapter: str | None = None
    assignedTo: str | None = None
    party: Texts = []
    recap_documents: list[_Entry] = []

    def record(self) -> Record:
        case = {
            "Court case filed": day_of(self.dateFiled),
            **self.place,
            "Nature of the lawsuit": self.suitNature,
            "Cause": self.cause,
            "Bankruptcy chapter": self.chapter,
            "Judge": self.assignedTo,
            "Case closed": day_of(self.dateTerminated),
        }
        parties = [{"Party to the court case": party, **self.place} for party in sorted(set(self.party))]
        entries = [
            {"Docket entry filed": day_of(entry.entry_date_filed), "Entry": plain(text)}
            for entry in self.recap_documents
            if (text := entry.description or entry.short_description)
        ]
        file = next((entry.filepath_local for entry in self.recap_documents if entry.filepath_local), None)
        return Record(
            title=self.title,
            url=_SITE + self.docket_absolute_url,
            original=self.original,
            facts=[case, *parties, *entries],
            published=day_of(self.dateFiled),
            document_url=file and f"{_FILES}/{file}",
            shortfall="Only some of its entries are listed." * (len(self.recap_documents) >= _ENTRIES_LISTED),
        )


class _ListedOpinion(Shape):
    id: int
    type: str | None = None
    local_path: str | None = None


class Decision(_Case):
    absolute_url: str = Field(pattern="^/")
    dateFiled: str | None
    citation: Texts = []
    judge: str | None = None
    status: str | None = None
    opinions: list[_ListedOpinion]

    def record(self) -> Record:
        url, filed = _SITE + self.absolute_url, day_of(self.dateFiled)
        about = {"Citation": self.citation, "Judge": self.judge, "Status": self.status}
        file = next((opinion.local_path for opinion in self.opinions if opinion.local_path), None)
        return Record(
            title=self.title,
            url=f"{url}#record",
            original=self.original,
            facts=[{"Court opinion filed": filed, **self.place, **about}],
            published=filed,
            document_url=file and f"{_FILES}/{file}",  # robots.txt bars the opinion's page
        )


class Argument(_Case):
    absolute_url: str = Field(pattern="^/")
    dateArgued: str | None
    judge: str | None = None

    def record(self) -> Record:
        argued = day_of(self.dateArgued)
        return Record(
            title=self.title,
            url=_SITE + self.absolute_url,
            original=self.original,
            facts=[{"Oral argument heard": argued, **self.place, "Judges": self.judge}],
            published=argued,
        )
