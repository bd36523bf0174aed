"""What an outside agent has asked for and concluded, in agent.json, and the ids by which it names passages.

A job never changes a source's text, so an id holds whatever is read later.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Literal

from pydantic import Field

from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Check, Gap, JobStatus, QuestionStatus, Record, Source
from shoeleather.records.reports import Looked
from shoeleather.store.documents import quotable_document
from shoeleather.store.files import read_record, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Index, Passage
from shoeleather.store.locks import owning
from tasks.answer.excerpts import cut
from tasks.evidence import Excerpt
from tasks.plan.questions import Inquiry, Plan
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


ID_LENGTH = 12

_ID = re.compile(rf"([0-9a-f]{{{ID_LENGTH}}})-(\d{{1,9}})", re.ASCII)
# One character for another, so that offsets hold.
_AS_TYPED = str.maketrans("“”„‘’–—‑−", '"""\'\'----')


def passage_id(passage: Passage) -> str:
    return f"{passage.source[:ID_LENGTH]}-{passage.position + 1}"


@contextmanager
def index_of(folder: JobFolder, sources: Iterable[Source]) -> Iterator[Index]:
    with closing(Index()) as index:
        for source in sources:
            index.add(source, quotable_document(folder, source))
        yield index


class Passages:
    """It reads only the sources that are asked for."""

    def __init__(self, folder: JobFolder) -> None:
        self._folder = folder
        self._known: dict[str, list[Passage]] = {}

    def of(self, source: Source) -> list[Passage]:
        if source.sha256 not in self._known:
            with index_of(self._folder, [source]) as index:
                self._known[source.sha256] = index.passages_of(source.sha256)
        return self._known[source.sha256]

    def find(self, given: str) -> Passage:
        match = _ID.fullmatch(given.strip().lower())
        files = [file for file in self._folder.source_files() if match and file.name.startswith(match[1])]
        passages = self.of(self._folder.source(files[0].stem)) if files else []
        if not (match and 1 <= int(match[2]) <= len(passages)):
            remedy = "continue_research gives passages, and get_research lists the sources"
            raise UsageError(f"There is no passage '{given[:40]}' in this research: {remedy}.")
        return passages[int(match[2]) - 1]


def cut_quote(passage: Passage, quote: str) -> Excerpt:
    """The agent's words only point. What is cut is the whole sentences that hold them, with the context they need."""
    words = quote.translate(_AS_TYPED).split()
    # "5" is not in "15", "1.5" or "5,000".
    pattern = r"(?<!\w)(?<!\d[.,](?=\d))" + r"\s+".join(map(re.escape, words)) + r"(?!\w)(?!(?<=\d)[.,]\d)"
    text = passage.text.translate(_AS_TYPED)
    matches = list(re.finditer(pattern if " " in text else re.escape("".join(words)), text)) if words else []
    if not any(map(str.isalnum, quote)) or not matches:
        raise UsageError(f"its quote is not in passage {passage_id(passage)}. Copy it exactly, leaving nothing out")
    if len(matches) > 1 and len({_sentences(passage, match).text for match in matches}) > 1:
        raise UsageError(f"its quote is in passage {passage_id(passage)} more than once. Quote the whole sentence")
    return _sentences(passage, matches[0])


def _sentences(passage: Passage, match: re.Match[str]) -> Excerpt:
    first, last = passage.start + match.start(), passage.start + match.end()
    held = [at for at, sentence in enumerate(passage.sentences) if sentence.start < last and first < sentence.end]
    start, end = cut(passage, held[0], 0).start, cut(passage, held[-1], 0).end
    text = passage.text[start - passage.start : end - passage.start]
    is_record = passage.sentences[held[0]].is_record
    return Excerpt(source=passage.source, start=start, end=end, text=text, score=0, is_record=is_record, answers=True)
