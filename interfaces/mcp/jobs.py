"""Tools for jobs that run by themselves, and for the results of any job."""

from typing import Annotated

from pydantic import BaseModel, Field

from connectors.http import HttpClient
from interfaces.mcp.server import JobId, folder_of, note, taking_brief, tool
from interfaces.services import exports, jobs
from interfaces.services.lookups import Answer, search_one
from interfaces.services.search import Hits, search_within
from interfaces.services.status import LARGEST_PAGE, FindingsPage, Status, job_status, page_of_findings
from shoeleather.brief import Brief, Line
from shoeleather.errors import ShoeleatherError
from shoeleather.records import Job, JobStatus
from shoeleather.settings import load_settings
from shoeleather.store.files import read_bytes, replacing
from shoeleather.store.jobs import readable_jobs
from tasks.runtime.connection import prefect_lock

REPORT_PAGE = 40_000

Offset = Annotated[int, Field(ge=0)]


class Jobs(BaseModel):
    jobs: list[Job]
    total: int


class ReportPage(BaseModel):
    job_id: str
    status: str
    markdown: str
    next_offset: int | None = Field(description="Null on the last page")
    html_path: str | None = Field(description="The page to give to a person")


class Exported(BaseModel):
    path: str
    bytes: int
    warning: str = ""


@tool(reaches_out=True)
@taking_brief(Brief.model_fields.keys() - {"s3"})
def start_research_job(brief: Brief) -> Status:
    """Start a job that plans, gathers and writes by itself. It takes minutes, and outlives this connection."""
    with prefect_lock:
        return job_status(jobs.start_job(brief, load_settings(), note))


@tool(reads_only=True)
def get_job_status(job_id: JobId) -> Status:
    """How far a job has come, and what it has cost. While it is pending or running, ask again in some seconds."""
    return job_status(folder_of(job_id))


@tool(reads_only=True)
def list_jobs(
    status: JobStatus | None = None, offset: Offset = 0, limit: Annotated[int, Field(ge=1, le=LARGEST_PAGE)] = 20
) -> Jobs:
    """The jobs, newest first."""
    found = [job for _, job in readable_jobs(load_settings().jobs_dir) if status in (None, job.status)]
    return Jobs(jobs=found[offset : offset + limit], total=len(found))


@tool()
def stop_job(job_id: JobId, kill: bool = False) -> Status:
    """Let a job finish its step and write a partial report; or, with kill, end it now. It can be resumed."""
    jobs.stop_job(folder := folder_of(job_id), load_settings(), kill)
    return job_status(folder)


@tool(reaches_out=True)
def resume_job(
    job_id: JobId,
    budget_usd: float | None = None,
    time_cap_hours: float | None = None,
    task_cap: int | None = None,
    disk_cap_gb: float | None = None,
) -> Status:
    """Go on with a job that was stopped, failed or reached a cap, under any new caps. Or reopen your own research."""
    folder = folder_of(job_id)
    caps = {
        "budget_usd": budget_usd,
        "time_cap_hours": time_cap_hours,
        "task_cap": task_cap,
        "disk_cap_gb": disk_cap_gb,
    }
    raised, is_led = {name: value for name, value in caps.items() if value is not None}, folder.agent_file.exists()
    with prefect_lock:
        if not jobs.resume_in_background(folder, load_settings(), note, raised, force=is_led) and not is_led:
            raise ShoeleatherError("The job is complete, so there is nothing to resume. Call get_report.")
    return job_status(folder)


@tool(reads_only=True)
def get_report(job_id: JobId, offset: Offset = 0) -> ReportPage:
    """A job's latest report in Markdown, a page at a time."""
    folder = folder_of(job_id)
    if not folder.report_file.exists():
        remedy = "Call complete_research." if folder.agent_file.exists() else "Call get_job_status."
        raise ShoeleatherError(f"There is no report yet: the job is {job_status(folder).status}. {remedy}")
    text, end = read_bytes(folder.markdown_file).decode(errors="replace"), offset + REPORT_PAGE
    return ReportPage(
        job_id=folder.path.name,
        status=folder.report().status,
        markdown=text[offset:end],
        next_offset=end if end < len(text) else None,
        html_path=str(folder.html_file) if folder.html_file.exists() else None,
    )


@tool(reads_only=True)
def get_findings(job_id: JobId, offset: Offset = 0, limit: int = 20) -> FindingsPage:
    """The findings of a job's report, each with its exact quote and its source."""
    return page_of_findings(folder_of(job_id), offset, limit)


@tool(reads_only=True)
def search_findings(
    query: Line, job_id: JobId | None = None, limit: Annotated[int, Field(ge=1, le=LARGEST_PAGE)] = 10
) -> Hits:
    """Search the findings of every job, or of one, by keywords and meaning."""
    return search_within(load_settings(), "findings", query, folder_of(job_id) if job_id else None, limit)


@tool()
def export_job(
    job_id: JobId, format: exports.ExportKind = "zip", table: str | None = None, include_history: bool = False
) -> Exported:
    """Write a report as a file to hand to others. zip is an evidence pack; csv needs a table, such as findings."""
    settings = load_settings()
    made = exports.export_job(folder_of(job_id), settings, format, table=table, include_history=include_history)
    path = settings.home / "exports" / made.filename
    with replacing(path, mode=0o600) as file:
        made.write(file)
    return Exported(path=str(path), bytes=path.stat().st_size, warning=made.warning)


@tool(reads_only=True, reaches_out=True)
def search_connector(
    name: Annotated[str, Field(description="Such as edgar, courtlistener or sanctions. A wrong name lists them all.")],
    query: Line,
    options: dict[str, str] | None = None,
    limit: Annotated[int, Field(ge=1, le=50)] = 5,
) -> Answer:
    """Ask one service for public records, scholarship or archives, outside any job. Only "empty" means no record."""
    settings = load_settings()
    with HttpClient(allow_hosts=settings.allow_hosts, contact=settings.contact) as client:
        return search_one(client, settings, name, query, options or {}, limit)
