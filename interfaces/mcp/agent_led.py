"""Tools for research that the calling agent leads. It pays for every token, so what it is shown is short."""

from typing import Annotated, Self

from pydantic import BaseModel, Field

from interfaces.mcp.server import JobId, folder_of, taking_brief, tool
from shoeleather.brief import Brief, Line
from shoeleather.errors import UsageError
from shoeleather.records import Gap, JobStatus, Section
from shoeleather.settings import load_settings
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Passage
from tasks.agent.claims import Outcome, ProposedClaim, Rejected, Verdict, assess
from tasks.agent.report import Sentence, complete, save_summary
from tasks.agent.research import Gathered, cancel, gather, open_research
from tasks.agent.state import ID_LENGTH, Passages, Purpose, passage_id, read_state
from tasks.write.gaps import gaps_in_coverage

SOURCES_A_PAGE = 20
GAPS_SHOWN = 10
MAX_QUESTIONS = 100

Revision = Annotated[int, Field(description="That of the latest answer about this research")]

_FIELDS = (
    *("goal", "questions", "corpus", "urls", "web", "archive", "share_leads", "memory"),
    *("since", "prefer_domains", "exclude_domains", "depth", "playbook", "budget_usd"),
)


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


class QuestionProgress(BaseModel):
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
    questions: list[QuestionProgress]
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
        QuestionProgress(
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


@tool(reaches_out=True)
@taking_brief(_FIELDS)
def start_research(brief: Brief) -> Research:
    """Open research that you lead: you choose the searches and the claims, and no other chat model is called."""
    if len(brief.questions) > MAX_QUESTIONS:
        raise UsageError(f"Give at most {MAX_QUESTIONS} questions. start_research_job takes more.")
    return research_of(open_research(brief, load_settings()))


@tool(reaches_out=True)
def continue_research(
    job_id: JobId,
    revision: Revision,
    question_id: str,
    query: Line | None = None,
    urls: Annotated[list[str] | None, Field(max_length=5)] = None,
    purpose: Purpose = "evidence",
) -> Found:
    """Search with a query, or read up to five URLs, for one question. What is read is stored, and can be cited."""
    folder = folder_of(job_id)
    gathered = gather(folder, load_settings(), revision, question_id, purpose, query, urls or [])
    return Found.of(folder, revision + 1, gathered)


@tool(reads_only=True)
def get_research(
    job_id: JobId,
    passage_ids: Annotated[list[str] | None, Field(max_length=10, description="Also give these passages")] = None,
    sources_offset: Annotated[int | None, Field(ge=0, description="Also list the sources, from this one on")] = None,
) -> Research:
    """Where the research stands, and what is left to do. A source's passages are numbered: ID-1, ID-2 and so on."""
    folder = folder_of(job_id)
    research, passages = research_of(folder), Passages(folder)
    research.passages = [Shown.of(folder, passages.find(given)) for given in passage_ids or []]
    research.sources = None if sources_offset is None else sources_of(folder, passages, sources_offset)
    return research


@tool()
def assess_research(
    job_id: JobId,
    revision: Revision,
    question_id: str,
    status: Verdict,
    claims: Annotated[
        list[ProposedClaim] | None,
        Field(max_length=30, description="They replace the question's earlier claims. Leave out to keep those."),
    ] = None,
) -> Assessed:
    """Say what the evidence shows for one question. Each claim is kept, with its finding ids, or rejected alone."""
    outcome = assess(folder := folder_of(job_id), load_settings(), revision, question_id, status, claims)
    return Assessed(**dict(outcome), revision=revision + 1, to_do=read_state(folder).to_do())


@tool(reaches_out=True)
def complete_research(job_id: JobId, revision: Revision, partial: bool = False) -> Research:
    """Write and seal the report. Unless partial, each question needs a counter-evidence search and an assessment."""
    complete(folder := folder_of(job_id), load_settings(), revision, partial)
    return research_of(folder)


@tool()
def save_report(job_id: JobId, revision: Revision, summary: Annotated[list[Sentence], Field(max_length=20)]) -> Saved:
    """Give a completed report a summary of your own, whose sentences cite findings and are checked like any other."""
    rejected = save_summary(folder := folder_of(job_id), load_settings(), revision, summary)
    stated = [statement.text for statement in folder.report().statements if statement.section == Section.SUMMARY]
    return Saved(**dict(research_of(folder)), will_state=stated, rejected=rejected)


@tool()
def cancel_research(job_id: JobId, revision: Revision) -> Research:
    """Stop with no report. What was read is kept, and resume_job reopens it."""
    cancel(folder := folder_of(job_id), revision)
    return research_of(folder)
