"""A job's status and findings, for every interface. It imports neither Prefect nor a model."""

from collections import Counter

from pydantic import BaseModel, Field

from shoeleather.errors import UsageError
from shoeleather.records import Finding, Job, Source
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import observed_job

LARGEST_PAGE = 200


class Status(Job):
    job_id: str
    job_dir: str
    sources: int
    findings: int
    last_event: str | None = None
    report_status: str | None = Field(None, description="Once there is a report")
    questions: dict[str, int] | None = Field(None, description="How many have each status")
    gaps: int | None = None


class FindingsPage(BaseModel):
    findings: list[Finding]
    sources: list[Source] = Field(description="Those that these findings quote")
    stated: list[str] = Field(description="The ids of those that the report states. The rest are leads, or rejected.")
    total: int
    next_offset: int | None = Field(description="Null on the last page")


def job_status(folder: JobFolder) -> Status:
    job, events = observed_job(folder), folder.events()[0]
    facts = {"sources": len(folder.source_files()), "findings": len(folder.finding_files())}
    status = Status.model_validate(job.model_dump() | {"job_id": job.id, "job_dir": str(folder.path)} | facts)
    status.last_event = events[-1].message if events else None
    if folder.report_file.exists():
        report = folder.report()
        status.report_status, status.gaps = report.status, len(report.gaps)
        status.questions = dict(Counter(question.status for question in report.questions))
    return status


def page_of_findings(folder: JobFolder, offset: int, limit: int) -> FindingsPage:
    """Those of the report, with any that a person has rejected from it. Before there is a report, there are none."""
    from shoeleather.report.signoff import reviewed_findings  # slow to import

    if offset < 0 or not 1 <= limit <= LARGEST_PAGE:
        raise UsageError(f"The offset must be 0 or more, and the limit from 1 to {LARGEST_PAGE}.")
    has_report = folder.report_file.exists()
    every, statements = (reviewed_findings(folder), folder.report().statements) if has_report else ([], [])
    stated = {finding_id for statement in statements for finding_id in statement.finding_ids}
    findings = every[offset : offset + limit]
    quoted = dict.fromkeys(quote.source for finding in findings for quote in finding.quotes)
    return FindingsPage(
        findings=findings,
        sources=[folder.source(sha256).as_cited() for sha256 in quoted],
        stated=[finding.id for finding in findings if finding.id in stated],
        total=len(every),
        next_offset=offset + limit if offset + limit < len(every) else None,
    )
