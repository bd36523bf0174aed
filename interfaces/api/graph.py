"""Routes that read the memory."""

from fastapi import APIRouter

from interfaces.api.context import Server
from interfaces.remembering import Profile, find_path, list_communities, show_entity
from shoeleather.store.memory.database import Relation
from shoeleather.store.memory.graph import Community

routes = APIRouter(prefix="/graph")


@routes.get("/entity")
def entity(name: str, server: Server) -> Profile:
    return show_entity(server.settings, name, server.say)


@routes.get("/path")
def path(first: str, second: str, server: Server) -> list[Relation]:
    return find_path(server.settings, first, second, server.say)


@routes.get("/communities")
def communities(server: Server) -> list[Community]:
    return list_communities(server.settings, server.say)
