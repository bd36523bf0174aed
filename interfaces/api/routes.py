"""The routes of the HTTP API. Each checks its request, and calls a service."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, StreamingResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel, ConfigDict, Field
from python_multipart import FormParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import File, parse_options_header
from starlette.requests import ClientDisconnect

from interfaces.api.errors import MAX_UPLOAD_REQUEST_BYTES
from interfaces.api.pages import signoff_controls
from interfaces.api.roots import callers_brief, confine, confine_again
from interfaces.services import watches
from interfaces.services.checks import CheckedDraft, check_text
from interfaces.services.exports import ExportKind, export_job
from interfaces.services.jobs import brief_of, resume_in_background, start_again, start_job, stop_job
from interfaces.services.memory import Profile, find_path, list_communities, show_entity
from interfaces.services.reports import ListedJob, decide, listed_jobs
from interfaces.services.search import Hits, search_within
from interfaces.services.status import FindingsPage, Status, job_status, page_of_findings
from interfaces.services.uploads import Upload, forget_uploads, receiving
from shoeleather.brief import Line, WatchName
from shoeleather.errors import Say, ShoeleatherError, UsageError
from shoeleather.records import Finding, ReviewStatus
from shoeleather.settings.schema import Settings
from shoeleather.store.files import read_bytes
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import describe_job, job_with_id
from shoeleather.store.locks import goes_on
from shoeleather.store.memory.database import Relation
from shoeleather.store.memory.graph import Community
from shoeleather.store.search_index import Kind
from tasks.publish.files import web_report
from tasks.runtime.connection import prefect_lock

routes = APIRouter()

FOLLOW_SECONDS = 0.3
CHUNK_BYTES = 1 << 20
NOT_FILES = "Send files, and nothing else, as a whole multipart/form-data body."


@dataclass(frozen=True)
class Context:
    settings: Settings
    say: Say
    is_closing: Callable[[], bool]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Server = Annotated[Context, Depends(_context)]


def _folder(job_id: str, server: Server) -> JobFolder:
    return job_with_id(server.settings.jobs_dir, job_id)


Folder = Annotated[JobFolder, Depends(_folder)]


class Stop(Body):
    kill: bool = False


class Caps(Body):
    budget_usd: float | None = None
    time_cap_hours: float | None = None
    task_cap: int | None = None
    disk_cap_gb: float | None = None


class FollowUp(Body):
    question: Line


@routes.get("/jobs")
def list_jobs(server: Server) -> list[ListedJob]:
    return listed_jobs(server.settings.jobs_dir)


@routes.post("/jobs", status_code=202)
def start(fields: dict[str, Any], server: Server) -> dict[str, str]:
    brief = callers_brief(fields, server.settings)
    with prefect_lock:
        return describe_job(start_job(brief, server.settings, server.say))


@routes.post("/jobs/{job_id}/rerun", status_code=202)
def rerun(folder: Folder, server: Server) -> dict[str, str]:
    confine_again(folder, server.settings)
    with prefect_lock:
        return describe_job(start_again(folder, server.settings, server.say))


@routes.post("/jobs/{job_id}/continue", status_code=202)
def continue_job(folder: Folder, server: Server, asked: FollowUp) -> dict[str, str]:
    confine_again(folder, server.settings)
    with prefect_lock:
        resume_in_background(folder, server.settings, lambda _: None, question=asked.question)
    return describe_job(folder)


@routes.get("/jobs/{job_id}/status")
def status(folder: Folder) -> Status:
    return job_status(folder)


@routes.get("/jobs/{job_id}/events", response_class=EventSourceResponse)
async def events(
    folder: Folder, server: Server, last_event_id: Annotated[int, Header(ge=0)] = 0
) -> AsyncIterator[ServerSentEvent]:
    """An event's id is its number in the job's log. While it waits, a stream holds no thread."""
    offset = number = 0
    while not server.is_closing():
        has_more = await run_in_threadpool(goes_on, folder)
        batch, offset = await run_in_threadpool(folder.events, offset)
        for event in batch:
            if (number := number + 1) > last_event_id:
                yield ServerSentEvent(data=event, id=str(number))
        if not has_more:
            yield ServerSentEvent(event="end", data=await run_in_threadpool(describe_job, folder))
            return
        await asyncio.sleep(FOLLOW_SECONDS)


@routes.post("/jobs/{job_id}/stop")
def stop(folder: Folder, server: Server, asked: Stop | None = None) -> dict[str, str]:
    stop_job(folder, server.settings, kill=bool(asked and asked.kill))
    return describe_job(folder)


@routes.post("/jobs/{job_id}/resume", status_code=202)
def resume(folder: Folder, server: Server, caps: Caps | None = None) -> dict[str, str]:
    # It walks its corpus again, and may have been started from the command line.
    confine(brief_of(folder), server.settings)
    raised = caps.model_dump(exclude_unset=True) if caps else {}
    with prefect_lock:
        if not resume_in_background(folder, server.settings, lambda _: None, raised):
            raise ShoeleatherError(f"Job {folder.path.name} is complete, so there is nothing to resume.")
    return describe_job(folder)


class Verdict(Body):
    finding_id: str
    status: Literal["accepted", "rejected", "open"]
    note: str = ""


class ExportRequest(Body):
    format: ExportKind = "zip"
    table: str | None = None
    include_history: bool = False
    timestamp: bool = False


class PastedDraft(Body):
    text: str


class Search(Body):
    query: Line
    job_id: str | None = None
    limit: int = Field(10, ge=1, le=1000)
    keywords_only: bool = False


@routes.get("/jobs/{job_id}/report")
def report(
    folder: Folder,
    server: Server,
    form: Annotated[Literal["json", "md", "html"], Query(alias="format")] = "json",
    signoff: bool = False,
) -> Response:
    record = folder.report()  # says why, if there is none
    if form == "json":
        return Response(record.model_dump_json(), media_type="application/json")
    if form == "md":
        return Response(read_bytes(folder.markdown_file), media_type="text/markdown")
    # Never the folder's own report.html: a folder may come from anyone, and its script would run beside the token.
    return HTMLResponse(web_report(folder, server.settings).render(signoff_controls(folder) if signoff else None))


@routes.get("/jobs/{job_id}/findings")
def findings(folder: Folder, offset: int = 0, limit: int = 50) -> FindingsPage:
    return page_of_findings(folder, offset, limit)


@routes.post("/jobs/{job_id}/review")
def review(folder: Folder, server: Server, verdict: Verdict) -> Finding:
    return decide(folder, server.settings, {verdict.finding_id: (ReviewStatus(verdict.status), verdict.note)})[0]


@routes.post("/jobs/{job_id}/export")
def export(folder: Folder, server: Server, asked: ExportRequest | None = None) -> Response:
    """It is written whole before any of it is sent, so that a failure is an error and not a short file."""
    asked = asked or ExportRequest()
    made = export_job(folder, server.settings, asked.format, **asked.model_dump(exclude={"format"}))
    file = tempfile.TemporaryFile(dir=server.settings.jobs_dir)  # noqa: SIM115  (it outlives this function)
    made.write(file)
    headers = {
        "Content-Length": str(file.tell()),
        "Content-Disposition": f'attachment; filename="{quote(made.filename)}"',
    }
    if made.warning:
        headers["Shoeleather-Warning"] = quote(made.warning, safe=" ,")
    return StreamingResponse(_chunks(file), media_type=made.media_type, headers=headers)


@routes.post("/jobs/{job_id}/check")
def check(folder: Folder, server: Server, draft: PastedDraft) -> CheckedDraft:
    return check_text(draft.text, folder, server.settings, server.say)


@routes.post("/findings/search")
def search_findings(asked: Search, server: Server) -> Hits:
    return _search("findings", asked, server)


@routes.post("/sources/search")
def search_sources(asked: Search, server: Server) -> Hits:
    return _search("sources", asked, server)


@routes.get("/graph/entity")
def entity(name: str, server: Server) -> Profile:
    return show_entity(server.settings, name, server.say)


@routes.get("/graph/path")
def path(first: str, second: str, server: Server) -> list[Relation]:
    return find_path(server.settings, first, second, server.say)


@routes.get("/graph/communities")
def communities(server: Server) -> list[Community]:
    return list_communities(server.settings, server.say)


class NewWatch(Body):
    brief: dict[str, Any] | None = None
    job_id: str | None = None
    cron: str
    timezone: str | None = None


@routes.get("/watches")
def list_watches(server: Server) -> dict[str, Any]:
    return watches.list_watches(server.settings, server.say)


@routes.post("/watches", status_code=201)
def add_watch(asked: NewWatch, server: Server) -> dict[str, Any]:
    if (asked.brief is None) == (asked.job_id is None):
        raise UsageError("Give either a brief, or the job_id of a job to repeat.")
    if asked.brief is not None:
        brief = callers_brief(asked.brief, server.settings)
    else:
        confine(brief := brief_of(job_with_id(server.settings.jobs_dir, asked.job_id or "")), server.settings)
    return watches.start_watch(brief, asked.cron, asked.timezone, server.settings, server.say)


@routes.post("/watches/{name}/pause")
def pause_watch(name: WatchName, server: Server) -> dict[str, Any]:
    return watches.switch_watch(name, True, server.settings, server.say)


@routes.post("/watches/{name}/resume")
def resume_watch(name: WatchName, server: Server) -> dict[str, Any]:
    return watches.switch_watch(name, False, server.settings, server.say)


@routes.delete("/watches/{name}")
def remove_watch(name: WatchName, server: Server) -> dict[str, str]:
    with watches.connected_watches(server.settings, server.say) as registered:
        registered.remove(name)
    return {"removed": name}


class Uploaded(BaseModel):
    corpus: list[str] = Field(description="For a brief")


@routes.post("/uploads", status_code=201, max_body_size=MAX_UPLOAD_REQUEST_BYTES)
async def upload(request: Request, server: Server) -> Uploaded:
    await run_in_threadpool(forget_uploads, server.settings)
    with receiving(server.settings) as received:
        try:
            await _read_files(request, received)
        except (FormParserError, ClientDisconnect):
            raise UsageError(NOT_FILES) from None
        return Uploaded(corpus=[str(received.keep())])


def _search(kind: Kind, asked: Search, server: Server) -> Hits:
    job = job_with_id(server.settings.jobs_dir, asked.job_id) if asked.job_id else None
    return search_within(server.settings, kind, asked.query, job, asked.limit, asked.keywords_only)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


async def _read_files(request: Request, received: Upload) -> None:
    """Starlette's own reader would hold every file at once, in memory or outside the home folder."""
    ended = []

    def add(file: File) -> None:
        with file.file_object as content:
            content.seek(0)
            name = (file.file_name or b"").decode(errors="replace")
            received.add(name.replace("%22", '"'), content)  # as browsers write it
        if file.actual_file_name:  # one that was cut short goes with the scratch folder
            Path(os.fsdecode(file.actual_file_name)).unlink()

    parser = FormParser(
        "multipart/form-data",
        on_field=None,
        on_file=add,
        on_end=lambda: ended.append(True),
        boundary=parse_options_header(request.headers.get("content-type"))[1].get(b"boundary"),
        config={"UPLOAD_DIR": str(received.scratch), "UPLOAD_DELETE_TMP": False, "MAX_FIELDS": 0},
    )
    async for chunk in request.stream():
        await run_in_threadpool(parser.write, chunk)
    if not ended:
        raise UsageError(NOT_FILES)
