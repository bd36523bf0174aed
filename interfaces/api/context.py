"""What the routes of one server share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict

from interfaces.connecting import Say
from shoeleather.settings import Settings
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import job_with_id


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
