"""A report: its questions, statements and gaps."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from pydantic import Field

from shoeleather.records.analysis import Allegation, CounterSearch, Disagreement, FollowUp, Hypothesis, Moment, Scores
from shoeleather.records.base import Record
from shoeleather.records.findings import Check, Finding
from shoeleather.records.identity import Subject
from shoeleather.records.jobs import FORMAT, now
from shoeleather.records.method import Method
from shoeleather.records.ownership import Ownership
from shoeleather.records.screening import Screening
from shoeleather.records.sources import Source
from shoeleather.records.tables import Table


class QuestionStatus(StrEnum):
    ANSWERED = "answered"
    PARTIAL = "partial"
    DISPUTED = "disputed"
    UNANSWERED = "unanswered"


class ReportStatus(StrEnum):
    COMPLETE = "complete"
    PARTIAL = "partial"
    NO_EVIDENCE = "no_evidence"


class Section(StrEnum):
    SUMMARY = "summary"
    FINDINGS = "findings"
    DISAGREEMENTS = "disagreements"
    NAMESAKES = "namesakes"
    OWNERSHIP = "ownership"


class StatementKind(StrEnum):
    QUOTE = "quote"
    FACT = "fact"
    CALCULATION = "calculation"
    ASSESSMENT = "assessment"


class Part(StrEnum):
    """Of the first page, in their order."""

    ANSWER = "answer"
    VERDICT = "verdict"
    RED_FLAG = "red_flag"
    OWNERSHIP = "ownership"
    STORY = "story"
    CONNECTION = "connection"
    KEY_FACT = "key_fact"
    BACKGROUND = "background"
    RULED_OUT = "ruled_out"
    NEXT = "next"


class Lead(Record):
    """A statement's place on the first page."""

    part: str = Field(description=", ".join(Part))
    label: str = Field("", description="The kind of red flag, or the name of the key fact")
    value: str = Field("", description="Of a key fact")
    date: str = Field("", description="Of the event: YYYY, YYYY-MM or YYYY-MM-DD")
    is_source_date: bool = Field(False, description="The quote gives no date, so `date` is that of its source")
    follows: str | None = Field(None, description="The finding that would mislead without this statement")


class Answer(Record):
    text: str = Field(description="At most 40 words, which lead with the thing asked for")
    finding_ids: list[str]


class Question(Record):
    id: str
    text: str
    status: str = QuestionStatus.UNANSWERED
    finding_ids: list[str] = []
    answer: Answer | None = None
    missing: str = Field("", description="Why it is not answered, where that can be said")
    topic: str | None = Field(None, description="A playbook's short name for the question")
    subject: str | None = Field(None, description="Whom a playbook asks it of")
    perspective: str | None = None
    after: list[str] = Field([], description="The questions whose answers it builds on")
    scores: Scores | None = None
    revisions: int = Field(0, description="How often its section was written again for a low score")


class Operand(Record):
    """A figure that a calculation takes from a quote."""

    name: str
    value: str = Field(description="A decimal number, with any scale multiplied out, or a date as YYYY-MM-DD")
    spelling: str = Field(description="As the quote has it")
    read_as: str = Field("", description="With the unit and scale that its table, or a note above it, gives it")
    finding_id: str
    is_cell: bool = Field(False, description="It is a cell of a quoted row, and its value is in the table's own scale")
    is_source_date: bool = Field(False, description="It is the date of the quote's document or turn")


class Calculation(Record):
    kind: str = Field(description="total, difference, share, growth and the like")
    code: str = Field(description="Python, in which the operands' names are set")
    operands: list[Operand]
    result: str = Field(description="A decimal number, before any rounding, or a date as YYYY-MM-DD")


def _kind_of(statement: dict[str, Any]) -> str:
    if statement.get("calculation"):
        return StatementKind.CALCULATION
    return StatementKind.QUOTE if statement.get("verbatim") else StatementKind.FACT


class Statement(Record):
    id: str
    section: str
    question_id: str | None
    text: str
    finding_ids: list[str]
    checks: list[Check]
    independent_sources: int
    verbatim: bool = Field(False, description="The text is a quote, not a model's wording")
    about: str | None = Field(None, description="The party that it is about, where that is not the subject")
    via: str | None = Field(None, description="The name that alone links this evidence to the question")
    identity: str | None = Field(None, description="That of its findings: match, unconfirmed or namesake")
    calculation: Calculation | None = None
    stake: str | None = Field(None, description="The party of the ownership whose effective stake it gives")
    confidence: str = Field("", description="How well it is sourced: high, medium or low")
    confidence_reason: str = ""
    lead: Lead | None = None
    kind: str = Field(
        default_factory=_kind_of,
        description="quote; fact (a model's wording, checked); calculation; or assessment (a model's judgement)",
    )


class Gap(Record):
    kind: str
    target: str
    reason: str


class EarlierJob(Record):
    """One whose findings were recalled. They are in plan/recalled.json."""

    job_id: str
    leads: int
    cited: int = Field(description="How many of those have a source that this report cites")


class Report(Record):
    format: int = FORMAT
    job_id: str
    goal: str
    status: str
    created_at: datetime = Field(default_factory=now)
    cycle: int = Field(1, description="The pass of gather, synthesis and critique that wrote it")
    subject: Subject | None = None
    ownership: Ownership | None = None
    questions: list[Question]
    statements: list[Statement]
    findings: list[Finding]
    sources: list[Source]
    gaps: list[Gap]
    screened_for: list[str] = Field([], description="The topics under which red flags were looked for")
    screenings: list[Screening] = Field([], description="Each name against each list, also where it was not checked")
    red_flags: list[str] = Field([], description="The findings that are red flags, the most serious first")
    perspectives: list[str] = []
    hypotheses: list[Hypothesis] = []
    disagreements: list[Disagreement] = []
    allegations: list[Allegation] = []
    counter_searches: list[CounterSearch] = []
    timeline: list[Moment] = []
    follow_ups: list[FollowUp] = []
    tables: list[Table] = []
    earlier_jobs: list[EarlierJob] = []
    method: Method = Method()
    rejected_findings: int = Field(0, description="Those that a person rejected, which are left out")
