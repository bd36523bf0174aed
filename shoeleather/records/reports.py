"""report.json: the questions, statements and gaps of a report, its analysis, and how it was made."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from pydantic import Field

from shoeleather.records.base import FORMAT, Record, now
from shoeleather.records.evidence import Check, Finding, Source, Subject
from shoeleather.records.jobs import Screening
from shoeleather.records.ownership import Ownership
from shoeleather.records.tables import Table

# Questions and statements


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
    """The parts of the first page, in their order."""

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


class Question(Record):
    """A question of the plan, with its answer and the findings that bear on it."""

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
    """A sentence of the report, with the findings that it rests on and the checks that it passed."""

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
    """Something that could not be checked or answered, and why."""

    kind: str
    target: str
    reason: str


class EarlierJob(Record):
    """A job whose findings were recalled. They are in plan/recalled.json."""

    job_id: str
    leads: int
    cited: int = Field(description="How many of those have a source that this report cites")


# The analysis sets findings against each other. It points at them, and adds no fact of its own.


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
    """Findings that give different figures, dates or facts for one thing."""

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
    """One accusation, with its steps and the answers to it."""

    status: str = Field(description="Of its latest step")
    accused: list[str] = Field(description="Empty unless the quotes plainly say who")
    steps: list[Proceeding]
    denials: list[str] = Field(description="Findings that deny it, appeal or decline to comment")
    via: str | None = Field(None, description="The name that alone links it to the subject")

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
    """An entry of the timeline."""

    date: str = Field(description="YYYY, YYYY-MM or YYYY-MM-DD")
    finding_id: str


class FollowUp(Record):
    """Work for a person."""

    kind: str = Field(description="record or reply")
    target: str
    reason: str
    finding_ids: list[str] = []


# The method


class ModelUse(Record):
    model: str
    tiers: list[str]
    calls: int
    cached: int
    failed: int
    input_tokens: int
    output_tokens: int
    cost_usd: float


class CheckCount(Record):
    name: str
    ran: int
    failed: int


class ProgramUse(Record):
    """What `research compile` had decided for a step."""

    step: str
    model: str
    form: str = Field(description="compiled or embedded; damaged or outdated where a program could not be used")
    program: str = Field("", description="The name of the compiled program")


class ProbeResult(Record):
    """How a model did in the short test that decides which steps it gets."""

    model: str
    ability: str = Field(description="reading, writing or judging")
    right: int
    asked: int
    passed: bool

    @property
    def consequence(self) -> str:
        """What a failure means, for the report and the log."""
        return (
            f"{self.model} failed a short test of {self.ability} ({self.right} of {self.asked} right), so code does "
            f"the {self.ability} in its place. To use it anyway, set probe: false on its tier in a models file."
        )


class Method(Record):
    """How a report was made."""

    playbook: str | None = None
    depth: str = ""
    embeddings: str | None = None
    models: list[ModelUse] = []
    programs: list[ProgramUse] = []
    probes: list[ProbeResult] = []
    cross_encoders: list[str] = []
    checks: list[CheckCount] = Field([], description="On everything that a model wrote, kept or not")
    sources_read: int = 0
    share_read_by_model: float = Field(0, description="Of the sources' passages. Code ranked them all")
    strategy: str = "pipeline"
    led_by_agent: bool = Field(False, description="A calling agent chose the searches and the claims")


# The whole


class Report(Record):
    """report.json. Its statements cite its findings, whose quotes are spans of its sources."""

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
