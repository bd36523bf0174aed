"""US court dockets, opinions and oral arguments, from the Free Law Project's CourtListener.

The snippets in its results are left out of the records.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, Literal

from pydantic import Field

from connectors.lookup import (
    Connector,
    Family,
    Key,
    Listing,
    Options,
    Original,
    Record,
    Service,
    Shape,
    Texts,
    Words,
    day_of,
    parameter_of,
    per_day,
    per_hour,
    per_minute,
    plain,
)
from connectors.lookup.queries import name_phrase
from connectors.lookup.service import in_turn

_SITE = "https://www.courtlistener.com"
_FILES = "https://storage.courtlistener.com"
_ENTRIES_LISTED = 3  # of those that match, so another day's search may give others

_OPINIONS_IN_FULL = 3  # with two searches, a minute's allowance
_NEEDS_TOKEN = "CourtListener bars robots from its opinions' pages. For their text, set COURTLISTENER_API_TOKEN."
_STATUSES = ("Published", "Unpublished", "Errata", "Separate", "In-chambers", "Relating-to", "Unknown")


class _Options(Options):
    kind: Literal["dockets", "opinions", "oral_arguments"] | None = Field(
        None, description="What to search; by default, dockets and opinions"
    )
    courts: Words = Field([], description="CourtListener's ids of courts: scotus, ca9, nysd")
    since: date | None = Field(None, description="The first day of filing, or of argument")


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
            shortfall="Only some of its entries are listed." if len(self.recap_documents) >= _ENTRIES_LISTED else "",
        )


class _ListedOpinion(Shape):
    id: int
    type: str | None = None
    local_path: str | None = None


class _Decision(_Case):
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


class _Argument(_Case):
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


_KINDS: dict[str, tuple[str, type[Docket | _Decision | _Argument]]] = {
    "dockets": ("r", Docket),
    "opinions": ("o", _Decision),
    "oral_arguments": ("oa", _Argument),
}


class _Results(Shape):
    count: int
    next: str | None
    results: list[Any]


class _Opinion(Shape):
    html_with_citations: str | None
    plain_text: str | None = None


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    kinds, phrase = [options.kind] if options.kind else ["dockets", "opinions"], name_phrase(query)
    service.notes.append(f"Its {' and '.join(kinds).replace('_', ' ')} were searched for {phrase}.")
    service.notes.append("CourtListener lacks many federal dockets and most state trial courts.")
    return in_turn(service, [_search(service, phrase, kind, options) for kind in kinds])


def _search(service: Service, phrase: str, kind: str, options: _Options) -> Iterator[Record]:
    code, shape = _KINDS[kind]
    params = {
        "q": phrase,
        "type": code,
        "court": " ".join(options.courts).lower() or None,
        "argued_after" if shape is _Argument else "filed_after": options.since and options.since.isoformat(),
        "order_by": "score desc",
        **{f"stat_{status}": "on" for status in _STATUSES if shape is _Decision},  # or only the published ones
    }

    def page(cursor: str | None) -> Listing[Docket | _Decision | _Argument]:
        found = service.get("/search/", {**params, "cursor": cursor}).json(_Results)
        return Listing(list(map(shape.model_validate, found.results)), found.count, parameter_of(found.next, "cursor"))

    for place, hit in enumerate(service.paged(page)):
        if not (isinstance(hit, _Decision) and hit.opinions):
            yield hit.record()
        elif not service.keys:
            service.notes.append(_NEEDS_TOKEN)
            record = hit.record()
            yield record if record.document_url else replace(record, shortfall=_NEEDS_TOKEN)
        elif place < _OPINIONS_IN_FULL:
            yield service.in_full(hit.record(), partial(_with_text, service, hit))
        else:  # a watch may hold its text, from a run in which it ranked higher
            yield replace(hit.record(), shortfall="The record lacks the text, to spare the allowance of requests.")


def _with_text(service: Service, decision: _Decision) -> Record:
    """Of one opinion only, which the title names: a dissent must not be quoted as the court's word."""
    summary, listed = decision.record(), decision.opinions[0]
    opinion = service.get(f"/opinions/{listed.id}/").json(_Opinion)
    if not (text := plain(opinion.html_with_citations) or opinion.plain_text):
        return summary
    both = Original(b"[%b,\n%b]" % (decision.original.content, opinion.original.content), "json")
    title = f"{summary.title} ({listed.type.replace('-', ' ')})" if listed.type else summary.title
    return replace(summary, title=title, subject=summary.title, original=both, text=text, document_url=None)


SPEC = Connector(
    name="courtlistener",
    publisher="CourtListener",
    family=Family.GOVERNMENT,
    description="US lawsuits, prosecutions and bankruptcies with a name or phrase: dockets, opinions, oral arguments",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://www.courtlistener.com/api/rest/v4",
    keys=[
        Key(
            "COURTLISTENER_API_TOKEN",
            "https://wiki.free.law/c/courtlistener/help/api",
            required=False,
            header="Authorization",
            prefix="Token ",
        )
    ],
    rates=[per_minute(5), per_day(100)],
    identified_rates=[per_minute(5), per_hour(50), per_day(125)],
    max_pages=5,
    tested="documented",
    search_form="https://www.courtlistener.com/?q=%22{query}%22",
    probe="Exxon Mobil",
    cues=("lawsuit", "sued", "litigation", "court case", "case law", "docket", "bankruptcy", "oral argument"),
    cued_options={"case law": {"kind": "opinions"}, "oral argument": {"kind": "oral_arguments"}},
    caveat="It lacks many federal dockets and most state trial courts. A case that is found may only mention the name.",
)
