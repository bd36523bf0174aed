"""The parts of a report that set findings against each other. They point at findings, and add no fact of their own."""

from enum import StrEnum

from pydantic import Field

from shoeleather.records.base import Record
from shoeleather.text.terms import has_legal_form


class Confidence(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class HypothesisStatus(StrEnum):
    CONFIRMED = "confirmed"
    REFUTED = "refuted"
    OPEN = "open"


class Hypothesis(Record):
    """Something to test, set down before anything was read."""

    text: str
    question_id: str
    status: str = HypothesisStatus.OPEN
    supported_by: list[str] = []
    contradicted_by: list[str] = []


class Account(Record):
    """One side of a disagreement."""

    value: str = Field(description="The figure or date in dispute, as its first quote spells it")
    finding_ids: list[str]
    independent_sources: int
    source_class: str = Field(description="The best among its sources")
    better_supported: bool = False


class Disagreement(Record):
    kind: str = Field(description="figure, date or contradiction")
    question_ids: list[str]
    sides: list[Account] = Field(description="In an update, the earlier comes first")
    is_update: bool = Field(False, description="The sources speak of different times")
    reason: str = Field("", description="Why one side is better supported")

    @property
    def finding_ids(self) -> list[str]:
        return [finding_id for side in self.sides for finding_id in side.finding_ids]


class Proceeding(Record):
    status: str = Field(description="investigated, alleged, charged, settled, penalised, convicted or dismissed")
    speaker: str = Field(description="As the quote has it, or empty")
    date: str = Field(description="As the quote has it, or empty")
    finding_id: str


class Allegation(Record):
    status: str = Field(description="Of its latest step")
    accused: list[str] = Field(description="Empty unless the quotes plainly say who")
    steps: list[Proceeding]
    denials: list[str] = Field(description="Findings that deny it, appeal or decline to comment")
    via: str | None = Field(None, description="The name that alone links it to the subject")

    @property
    def may_be_namesake(self) -> bool:
        return bool(self.via) and not has_legal_form(self.via or "")

    @property
    def finding_ids(self) -> list[str]:
        return list(dict.fromkeys([*(step.finding_id for step in self.steps), *self.denials]))


class Looked(Record):
    where: str
    query: str
    outcome: str


class CounterSearch(Record):
    """A search for evidence against a conclusion, whatever came of it."""

    question_id: str
    finding_id: str = Field(description="The conclusion")
    searches: list[Looked]
    found: list[str] = Field(description="Findings that dispute, update or answer it")


class Moment(Record):
    date: str = Field(description="YYYY, YYYY-MM or YYYY-MM-DD")
    finding_id: str


class FollowUp(Record):
    """Work for a person."""

    kind: str = Field(description="record or reply")
    target: str
    reason: str
    finding_ids: list[str] = []


class Scores(Record):
    """A critic model's opinion of a section's writing, each from 1 to 5."""

    accuracy: int
    completeness: int
    coherence: int
    citations: int
    balance: int

    @property
    def lowest(self) -> int:
        return min(self.accuracy, self.completeness, self.coherence, self.citations, self.balance)
