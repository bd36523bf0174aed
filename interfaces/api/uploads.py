"""The route that takes files."""

import os
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field
from python_multipart import FormParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import File, parse_options_header
from starlette.requests import ClientDisconnect

from interfaces.api.context import Server
from interfaces.api.errors import MAX_UPLOAD_REQUEST_BYTES
from interfaces.uploads import Upload, forget_uploads, receiving
from shoeleather.errors import UsageError

NOT_FILES = "Send files, and nothing else, as a whole multipart/form-data body."

routes = APIRouter()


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
