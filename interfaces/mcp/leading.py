"""Tools for research that the calling agent leads."""

from typing import Annotated

from pydantic import Field

from interfaces.mcp.server import JobId, folder_of, taking_brief, tool
from interfaces.mcp.views import Assessed, Found, Research, Saved, Shown, research_of, sources_of
from shoeleather.brief import Brief, Line
from shoeleather.errors import UsageError
from shoeleather.records import Section
from shoeleather.settings import load_settings
from tasks.agent_led import assessing, concluding, gathering, starting
from tasks.agent_led.passages import Passages
from tasks.agent_led.state import Purpose, read_state

MAX_QUESTIONS = 100

Revision = Annotated[int, Field(description="That of the latest answer about this research")]

_FIELDS = (
    *("goal", "questions", "corpus", "urls", "web", "archive", "share_leads", "memory"),
    *("since", "prefer_domains", "exclude_domains", "depth", "playbook", "budget_usd"),
)


@tool(reaches_out=True)
@taking_brief(_FIELDS)
def start_research(brief: Brief) -> Research:
    """Open research that you lead: you choose the searches and the claims, and no other chat model is called."""
    if len(brief.questions) > MAX_QUESTIONS:
        raise UsageError(f"Give at most {MAX_QUESTIONS} questions. start_research_job takes more.")
    return research_of(starting.start_research(brief, load_settings()))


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
    gathered = gathering.gather(folder, load_settings(), revision, question_id, purpose, query, urls or [])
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
    status: assessing.Verdict,
    claims: Annotated[
        list[assessing.Draft] | None,
        Field(max_length=30, description="They replace the question's earlier claims. Leave out to keep those."),
    ] = None,
) -> Assessed:
    """Say what the evidence shows for one question. Each claim is kept, with its finding ids, or rejected alone."""
    outcome = assessing.assess(folder := folder_of(job_id), load_settings(), revision, question_id, status, claims)
    return Assessed(**dict(outcome), revision=revision + 1, to_do=read_state(folder).to_do())


@tool(reaches_out=True)
def complete_research(job_id: JobId, revision: Revision, partial: bool = False) -> Research:
    """Write and seal the report. Unless partial, each question needs a counter-evidence search and an assessment."""
    concluding.complete(folder := folder_of(job_id), load_settings(), revision, partial)
    return research_of(folder)


@tool()
def save_report(
    job_id: JobId, revision: Revision, summary: Annotated[list[concluding.Sentence], Field(max_length=20)]
) -> Saved:
    """Give a completed report a summary of your own, whose sentences cite findings and are checked like any other."""
    rejected = concluding.save_summary(folder := folder_of(job_id), load_settings(), revision, summary)
    stated = [statement.text for statement in folder.report().statements if statement.section == Section.SUMMARY]
    return Saved(**dict(research_of(folder)), will_state=stated, rejected=rejected)


@tool()
def cancel_research(job_id: JobId, revision: Revision) -> Research:
    """Stop with no report. What was read is kept, and resume_job reopens it."""
    starting.cancel_research(folder := folder_of(job_id), revision)
    return research_of(folder)
