"""What an agent is shown of the research that it leads. It pays for every token, so these are short."""

from typing import Self

from pydantic import BaseModel, Field

from shoeleather.records import Gap, JobStatus
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Passage
from tasks.agent_led.assessing import Outcome, Rejected
from tasks.agent_led.gathering import Gathered
from tasks.agent_led.passages import ID_LENGTH, Passages, passage_id
from tasks.agent_led.state import read_state
from tasks.synthesis.gaps import gaps_in_coverage

SOURCES_A_PAGE = 20
GAPS_SHOWN = 10


class Shown(BaseModel):
    passage_id: str
    title: str
    source: str
    published: str
    text: str

    @classmethod
    def of(cls, folder: JobFolder, passage: Passage) -> Self:
        source = folder.source(passage.source)
        about = {"title": source.title, "source": source.name or source.url, "published": source.published}
        return cls(passage_id=passage_id(passage), text=passage.text, **about)


class Found(BaseModel):
    revision: int
    passages: list[Shown]
    could_not_check: str | None = Field(description="If set, finding nothing here shows nothing")
    gaps: list[Gap]

    @classmethod
    def of(cls, folder: JobFolder, revision: int, gathered: Gathered) -> Self:
        return cls(
            revision=revision,
            passages=[Shown.of(folder, passage) for passage in gathered.passages],
            could_not_check=gathered.could_not_check,
            gaps=gaps_in_coverage(gathered.attempts)[:GAPS_SHOWN],
        )


class Assessed(Outcome):
    revision: int
    to_do: list[str]


class Listed(BaseModel):
    id: str
    title: str
    source: str
    passages: int


class Sources(BaseModel):
    sources: list[Listed]
    next_offset: int | None


class Standing(BaseModel):
    id: str
    text: str
    status: str
    queries: list[str]
    claims: int


class Research(BaseModel):
    job_id: str
    revision: int
    status: str
    goal: str
    questions: list[Standing]
    to_do: list[str]
    sources_read: int
    gaps: list[Gap] = Field(description=f"The first {GAPS_SHOWN} of what could not be read or searched")
    report_status: str | None
    passages: list[Shown] = []
    sources: Sources | None = None


class Saved(Research):
    will_state: list[str] = Field(description="The summary as it is printed, with any denial that code added")
    rejected: list[Rejected]


def research_of(folder: JobFolder) -> Research:
    state, job = read_state(folder), folder.job()
    questions = [
        Standing(
            id=question.id,
            text=question.text,
            status=work.status,
            queries=[step.query for step in work.steps if step.query],
            claims=len(work.claims),
        )
        for question in state.plan.questions
        for work in [state.work[question.id]]
    ]
    return Research(
        job_id=job.id,
        revision=state.revision,
        status=job.status,
        goal=job.goal,
        questions=questions,
        to_do=(state.to_do() or ["Call complete_research"]) if job.status == JobStatus.WAITING else [],
        sources_read=len(folder.source_files()),
        gaps=gaps_in_coverage(folder.coverage())[:GAPS_SHOWN],
        report_status=folder.report().status if job.status == JobStatus.COMPLETED else None,
    )


def sources_of(folder: JobFolder, passages: Passages, offset: int) -> Sources:
    """In the order in which they were read, so that pages hold as more are."""
    read, end = list(dict.fromkeys(row.source for row in folder.coverage() if row.source)), offset + SOURCES_A_PAGE
    listed = [
        Listed(id=s.sha256[:ID_LENGTH], title=s.title, source=s.name or s.url, passages=len(passages.of(s)))
        for s in (folder.source(sha256) for sha256 in read[offset:end] if folder.source_file(sha256).exists())
    ]
    return Sources(sources=listed, next_offset=end if end < len(read) else None)
