"""changes.json, which says what changed between two jobs, and baseline.json, which the next run is compared with."""

from collections import Counter
from datetime import datetime
from enum import StrEnum

from pydantic import Field, computed_field

from shoeleather.records.base import FORMAT, Record
from shoeleather.records.evidence import Quote, Sha256
from shoeleather.records.printable import plain

REWORDED = "reworded"  # the kind of those in `Changes.reworded`, and never of one in `Changes.findings`


class FindingKind(StrEnum):
    CHANGED = "changed"
    CONTRADICTED = "contradicted"
    REMOVED = "removed"
    NEW = "new"
    UNCHECKED = "unchecked"


class SourceKind(StrEnum):
    CHANGED = "changed"
    NEW = "new"
    GONE = "gone"
    UNCHECKED = "unchecked"


class Move(Record):
    label: str = Field(description="A question, or the name of a key fact")
    was: str
    now: str

    @property
    def line(self) -> str:
        return plain(f"{self.label}{'' if self.label.endswith('?') else ':'} {self.was}, now {self.now}")


class FindingChange(Record):
    kind: str
    before: Quote | None = None
    after: Quote | None = None
    question: str = ""
    detail: str = ""
    before_url: str | None = None
    after_url: str | None = None
    was_lead: bool = Field(False, description="No statement rested on the earlier quote, so exports leave it out")
    red_flag: str = Field("", description="What kind of red flag the later quote is, if it is one")
    about: str = Field("", description="The party that the later quote is about, where that is not the subject")
    moved: list[Move] = Field([], description="The short answers and key facts that moved with it")

    @property
    def is_news(self) -> bool:
        return self.kind != FindingKind.UNCHECKED

    @property
    def line(self) -> str:
        quote = self.after or self.before
        if self.moved and not self.red_flag:
            return "; ".join(move.line for move in self.moved)
        label = f"{self.kind.capitalize()} ({self.red_flag})" if self.red_flag else self.kind.capitalize()
        return plain(f"{label}{f', about {self.about}' if self.about else ''}: “{quote.text if quote else ''}”")


class SourceChange(Record):
    url: str
    kind: str
    added: list[Quote] = []
    removed: list[Quote] = []
    name: str = Field("", description="Of a local file")
    given: bool = Field(False, description="It is in the corpus or among the brief's URLs")
    reason: str = Field("", description="Why it could not be checked")
    runs: int = Field(0, description="For how many runs in a row it could not be")
    is_reworded: bool = Field(False, description="Its text changed, and says the same")

    @property
    def is_news(self) -> bool:
        """Pages that a search found are edited all the time, so of those only the findings are news."""
        if self.kind == SourceKind.CHANGED:
            return self.given and not self.is_reworded
        return self.kind == SourceKind.GONE and self.runs == 1

    @property
    def line(self) -> str:
        return plain(f"{'Gone' if self.kind == SourceKind.GONE else 'Edited'}: {self.name or self.url}")


class Side(Record):
    """One of the two jobs, in figures."""

    job_id: str
    written_at: datetime
    sources: int
    findings: int
    statements: int
    gaps: int
    unanswered_searches: int = Field(0, description="Those that no provider could answer")
    hosts: dict[str, int] = Field(description="The sources read from each")


class Changes(Record):
    """changes.json: the findings and sources that differ between two jobs."""

    format: int = FORMAT
    before: Side | None = Field(description="None in a watch's first run")
    after: Side
    findings: list[FindingChange] = Field([], description="The most serious first")
    reworded: list[FindingChange] = Field([], description="Edits that say the same. They are no news")
    moving: dict[str, list[str]] = Field({}, description="By URL: the lines passed over because they always change")
    sources: list[SourceChange] = []
    caveat: str = ""
    search_outage_runs: int = Field(0, description="A watch's runs in a row with searches that were not answered")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def counts(self) -> dict[str, dict[str, int]]:
        findings, sources = Counter(c.kind for c in self.findings), Counter(c.kind for c in self.sources)
        return {
            "findings": {kind: findings[kind] for kind in FindingKind},
            "sources": {kind: sources[kind] for kind in SourceKind},
        }

    model_config = Record.model_config | {"extra": "ignore"}  # or the stored counts would be written out twice

    @property
    def headline(self) -> str:
        """The most serious change in one plain line. It is empty when there is nothing to alert about."""
        changes: list[FindingChange | SourceChange] = [*self.findings, *self.sources]
        return next((change.line for change in changes if change.is_news), "")

    def quotes(self) -> list[Quote]:
        of_findings = [quote for c in self.findings + self.reworded for quote in (c.before, c.after) if quote]
        return of_findings + [quote for change in self.sources for quote in change.added + change.removed]


class Tracked(Record):
    """A finding's quote, which later runs look for."""

    quote: Quote
    question: str
    stated: bool = Field(description="A statement rests on it. Otherwise it is only a lead.")
    red_flag: int = Field(0, description="Its place among the report's red flags, from 1")
    flag_label: str = Field("", description="Of a red flag that is grave, or is on the first page")
    about: str = Field("", description="The party that it is about, where that is not the subject")
    answers: dict[str, str] = Field({}, description="The short answers and key facts that rest on it, by label")

    @property
    def can_be_news(self) -> bool:
        return self.stated or self.red_flag > 0


class History(Record):
    """How a place has changed from run to run. Lines are known by a hash."""

    comparisons: int = 0
    lines: dict[str, list[str]] = Field({}, description="For each part of a line: 1 where it changed, the latest last")
    passing: list[str] = Field([], description="Lines that have come and gone in rotation")


class Place(Record):
    """A page or file, and its last good version."""

    url: str
    name: str = ""
    given: bool = False
    lookup: str = Field("", description="Of a record: the address of the lookup that gave it")
    search_form: str = Field("", description="Of a record: what that lookup searched for, as the service's own link")
    source: Sha256 | None = Field(None, description="None if the job's folder does not hold it")
    text_sha256: str | None = None
    tracked: list[Tracked] = []
    failure: str = Field("", description="Why the latest run could not read it")
    unread: str = Field("", description="Which parts of it could not be read")
    is_gone: bool = False
    failed_runs: int = 0
    history: History | None = None

    @property
    def is_local(self) -> bool:
        return self.url.startswith("file:")

    @property
    def is_followed(self) -> bool:
        return self.given or any(tracked.stated for tracked in self.tracked)


class Baseline(Record):
    """What a watch's next run is compared with."""

    format: int = FORMAT
    places: list[Place]
    queries: dict[str, list[str]] = Field({}, description="A chat model's, by question")
    search_outage_runs: int = 0
