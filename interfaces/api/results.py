"""Routes for what jobs have found: reports, findings, sign-off, exports, search and the check of a draft."""

import tempfile
from collections.abc import Iterator
from typing import IO, Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse, StreamingResponse
from pydantic import Field

from interfaces.api.context import Body, Folder, Server
from interfaces.api.pages import signoff_controls
from interfaces.checking import CheckedDraft, check_text
from interfaces.exporting import ExportKind, export_job
from interfaces.finding import Hits, search_within
from interfaces.inspecting import FindingsPage, page_of_findings
from interfaces.reviewing import decide
from shoeleather.brief import Line
from shoeleather.records import Finding, ReviewStatus
from shoeleather.store.files import read_bytes
from shoeleather.store.jobs import job_with_id
from shoeleather.store.search_index import Kind
from tasks.publishing import web_report

CHUNK_BYTES = 1 << 20

routes = APIRouter()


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


def _search(kind: Kind, asked: Search, server: Server) -> Hits:
    job = job_with_id(server.settings.jobs_dir, asked.job_id) if asked.job_id else None
    return search_within(server.settings, kind, asked.query, job, asked.limit, asked.keywords_only)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
