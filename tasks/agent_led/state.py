"""agent.json: what the agent has asked for and concluded. Each change has the next revision."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from pydantic import Field

from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Check, Gap, JobStatus, QuestionStatus, Record
from shoeleather.records.reports import Looked
from shoeleather.store.files import read_record, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import owning
from tasks.answer.evidence import Excerpt
from tasks.intake.planning import Inquiry, Plan
from tasks.vetting import Rejection

Purpose = Literal["evidence", "counter_evidence"]

UNREVIEWED = "unreviewed"
UNCOUNTERED = "no_counter_search"


class Step(Record):
    """A search, or a reading of URLs."""

    purpose: str
    query: str | None = None
    looked: list[Looked] = []
    is_counter_search: bool = Field(False, description="It sought counter-evidence, and could really look")


class Claim(Record):
    """One that passed the checks."""

    text: str | None = Field(description="The agent's wording. With none, the quotes are printed")
    excerpts: list[Excerpt]
    checks: list[Check] = []
    against: bool = False
    is_assessment: bool = False

    @property
    def statements(self) -> list[str]:
        """What the report prints for it."""
        return [self.text] if self.text else [" ".join(excerpt.text.split()) for excerpt in self.excerpts]


class QuestionWork(Record):
    steps: list[Step] = []
    status: str = QuestionStatus.UNANSWERED
    claims: list[Claim] = []
    is_reviewed: bool = Field(False, description="It was assessed, and nothing was gathered for it since")

    @property
    def is_countered(self) -> bool:
        return any(step.is_counter_search for step in self.steps)


class SummaryLine(Record):
    text: str
    finding_ids: list[str]
    checks: list[Check]
    is_assessment: bool = False


class State(Record):
    revision: int = 1
    plan: Plan
    work: dict[str, QuestionWork] = Field(description="By question")
    corpus_is_read: bool = False
    summary: list[SummaryLine] = []
    checks: list[Check] = Field([], description="Of every wording, kept or not")
    rejected: list[Rejection] = []
    entailment_model: str | None = None

    def question(self, question_id: str) -> Inquiry:
        wanted = question_id.strip().lower()
        if not (found := [question for question in self.plan.questions if question.id == wanted]):
            raise UsageError(f"There is no question '{question_id}'. The ids are {', '.join(self.work)}.")
        return found[0]

    def lacking(self) -> list[tuple[str, Gap]]:
        """What keeps the research from being complete, each with its question's id."""
        gaps = []
        for question in self.plan.questions:
            work = self.work[question.id]
            if not work.is_reviewed:
                reason = "The agent did not review what was gathered for it, which may hold an answer or change one."
                gaps.append((question.id, Gap(kind=UNREVIEWED, target=question.text, reason=reason)))
            if not work.is_countered:
                reason = "The agent made no search for counter-evidence that succeeded."
                gaps.append((question.id, Gap(kind=UNCOUNTERED, target=question.text, reason=reason)))
        return gaps

    def to_do(self) -> list[str]:
        return [
            f"{question_id} needs assess_research"
            if gap.kind == UNREVIEWED
            else f"{question_id} needs continue_research with a query and the purpose counter_evidence"
            for question_id, gap in sorted(self.lacking(), key=lambda lack: lack[1].kind == UNREVIEWED)
        ]


def read_state(folder: JobFolder) -> State:
    if not folder.agent_file.exists():
        raise UsageError(f"Job {folder.path.name} runs by itself. Use get_job_status, get_report or get_findings.")
    return read_record(folder.agent_file, State)


def store_state(folder: JobFolder, state: State) -> None:
    write_record(folder.agent_file, state)


@contextmanager
def revising(folder: JobFolder, revision: int, status: JobStatus = JobStatus.WAITING) -> Iterator[State]:
    """Holds the job's lock. The caller stores the state, which already has the next revision."""
    read_state(folder)
    with owning(folder):
        state = read_state(folder)
        if revision != state.revision:
            raise ShoeleatherError(
                f"Revision {revision} is stale: the research is at revision {state.revision}. Nothing was changed. "
                "Call get_research to see where it stands, then send the write again with that revision."
            )
        if (actual := folder.job().status) != status:
            remedy = "Call complete_research first." if actual == JobStatus.WAITING else "resume_job reopens it."
            raise ShoeleatherError(f"The research is {actual}, so nothing was changed. {remedy}")
        state.revision += 1
        yield state
