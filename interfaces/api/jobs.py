"""Routes that list, start, follow, stop and go on with jobs."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Header
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from interfaces.api.context import Body, Folder, Server
from interfaces.api.roots import callers_brief, confine, confine_again
from interfaces.control import brief_of, prefect_turn, resume_in_background, start_again, start_job, stop_job
from interfaces.inspecting import Status, job_status
from interfaces.listing import ListedJob, listed_jobs
from shoeleather.brief import Line
from shoeleather.errors import ShoeleatherError
from shoeleather.store.jobs import describe_job
from shoeleather.store.locks import goes_on

FOLLOW_SECONDS = 0.3

routes = APIRouter(prefix="/jobs")


class Stop(Body):
    kill: bool = False


class Caps(Body):
    budget_usd: float | None = None
    time_cap_hours: float | None = None
    task_cap: int | None = None
    disk_cap_gb: float | None = None


class FollowUp(Body):
    question: Line


@routes.get("")
def list_jobs(server: Server) -> list[ListedJob]:
    return listed_jobs(server.settings.jobs_dir)


@routes.post("", status_code=202)
def start(fields: dict[str, Any], server: Server) -> dict[str, str]:
    brief = callers_brief(fields, server.settings)
    with prefect_turn:
        return describe_job(start_job(brief, server.settings, server.say))


@routes.post("/{job_id}/rerun", status_code=202)
def rerun(folder: Folder, server: Server) -> dict[str, str]:
    confine_again(folder, server.settings)
    with prefect_turn:
        return describe_job(start_again(folder, server.settings, server.say))


@routes.post("/{job_id}/continue", status_code=202)
def continue_job(folder: Folder, server: Server, asked: FollowUp) -> dict[str, str]:
    confine_again(folder, server.settings)
    with prefect_turn:
        resume_in_background(folder, server.settings, lambda _: None, question=asked.question)
    return describe_job(folder)


@routes.get("/{job_id}/status")
def status(folder: Folder) -> Status:
    return job_status(folder)


@routes.get("/{job_id}/events", response_class=EventSourceResponse)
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


@routes.post("/{job_id}/stop")
def stop(folder: Folder, server: Server, asked: Stop | None = None) -> dict[str, str]:
    stop_job(folder, server.settings, kill=bool(asked and asked.kill))
    return describe_job(folder)


@routes.post("/{job_id}/resume", status_code=202)
def resume(folder: Folder, server: Server, caps: Caps | None = None) -> dict[str, str]:
    # It walks its corpus again, and may have been started from the command line.
    confine(brief_of(folder), server.settings)
    raised = caps.model_dump(exclude_unset=True) if caps else {}
    with prefect_turn:
        if not resume_in_background(folder, server.settings, lambda _: None, raised):
            raise ShoeleatherError(f"Job {folder.path.name} is complete, so there is nothing to resume.")
    return describe_job(folder)
