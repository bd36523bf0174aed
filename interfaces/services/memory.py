"""Reading, pruning and exporting the memory of people and companies."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from shoeleather.errors import Say
from shoeleather.settings import Settings
from shoeleather.store.memory import graph
from shoeleather.store.memory.database import Memory, Receipt, Relation
from shoeleather.store.memory.relations import ABOUT, CONTRADICTS, MENTIONED
from tasks.collect.memory import with_memory


class Profile(BaseModel):
    name: str
    relations: list[Relation]
    findings: list[Receipt]


def show_entity(settings: Settings, typed: str, say: Say) -> Profile:
    def profile(memory: Memory) -> Profile:
        own = memory.relations(key := memory.key_for(typed))
        claims = [found.keys[0] for found in own if found.relation == ABOUT]
        clashes = [found for claim in claims for found in memory.relations(claim) if found.keys[0] == claim]
        return Profile(
            name=memory.names()[key][0],
            relations=[found for found in own if found.relation not in (MENTIONED, ABOUT)]
            + [found for found in clashes if found.relation == CONTRADICTS],
            findings=[receipt for found in own if found.relation == MENTIONED for receipt in found.findings],
        )

    return with_memory(settings, profile, say)


def find_path(settings: Settings, first: str, second: str, say: Say) -> list[Relation]:
    return with_memory(settings, lambda memory: graph.path_between(memory, first, second), say)


def list_communities(settings: Settings, say: Say) -> list[graph.Community]:
    return with_memory(settings, graph.communities, say)


def prune_memory(settings: Settings, below: float, say: Say) -> int:
    """Forgets the relations of less confidence than that, and returns their number."""
    return with_memory(settings, lambda memory: memory.prune(below), say)


def export_memory(settings: Settings, form: Literal["graphml", "csv"], say: Say) -> Mapping[str, str | bytes]:
    """Returns the content of each file, by its name."""
    if form == "csv":
        return with_memory(settings, graph.as_neo4j, say)
    return {"memory.graphml": with_memory(settings, graph.as_graphml, say)}
