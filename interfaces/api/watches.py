"""Routes that list, add, pause, resume and remove watches."""

from typing import Any

from fastapi import APIRouter

from interfaces import watching
from interfaces.api.context import Body, Server
from interfaces.api.roots import callers_brief, confine
from interfaces.control import brief_of
from shoeleather.brief import WatchName
from shoeleather.errors import UsageError
from shoeleather.store.jobs import job_with_id

routes = APIRouter(prefix="/watches")


class NewWatch(Body):
    brief: dict[str, Any] | None = None
    job_id: str | None = None
    cron: str
    timezone: str | None = None


@routes.get("")
def list_watches(server: Server) -> dict[str, Any]:
    return watching.list_watches(server.settings, server.say)


@routes.post("", status_code=201)
def add(asked: NewWatch, server: Server) -> dict[str, Any]:
    if (asked.brief is None) == (asked.job_id is None):
        raise UsageError("Give either a brief, or the job_id of a job to repeat.")
    if asked.brief is not None:
        brief = callers_brief(asked.brief, server.settings)
    else:
        confine(brief := brief_of(job_with_id(server.settings.jobs_dir, asked.job_id or "")), server.settings)
    return watching.start_watch(brief, asked.cron, asked.timezone, server.settings, server.say)


@routes.post("/{name}/pause")
def pause(name: WatchName, server: Server) -> dict[str, Any]:
    return watching.switch_watch(name, True, server.settings, server.say)


@routes.post("/{name}/resume")
def resume(name: WatchName, server: Server) -> dict[str, Any]:
    return watching.switch_watch(name, False, server.settings, server.say)


@routes.delete("/{name}")
def remove(name: WatchName, server: Server) -> dict[str, str]:
    with watching.watches_at_hand(server.settings, server.say) as watches:
        watches.remove(name)
    return {"removed": name}
