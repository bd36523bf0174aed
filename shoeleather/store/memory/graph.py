"""Paths, communities and exports of the memory."""

import io
from collections import defaultdict
from itertools import pairwise

import networkx
from pydantic import BaseModel

from shoeleather.records.printable import plain
from shoeleather.store.memory.database import Memory, Relation
from shoeleather.store.memory.relations import MENTIONED, MENTIONED_WITH, NAME
from shoeleather.text.spreadsheets import inert_csv

# Communities are found again when this share of the evidence has changed; in a small memory, at any change.
ENOUGH_IS_NEW = 0.1
SMALL = 5000
RESOLUTION = 0.3  # low, so that one case stays whole


class Community(BaseModel):
    entities: list[str]
    jobs: list[str]


def path_between(memory: Memory, first: str, second: str) -> list[Relation]:
    """Returns the shortest path between two names. It is empty if there is none."""
    start, end, graph = memory.key_for(first), memory.key_for(second), _among_names(memory)
    if not networkx.has_path(graph, start, end):
        return []
    return [graph.edges[step]["relation"] for step in pairwise(networkx.shortest_path(graph, start, end))]


def communities(memory: Memory) -> list[Community]:
    """Lists communities, the largest first, each led by its best-connected names. A name on its own is in none."""
    database, graph, names = memory.database, _among_names(memory), memory.names()
    changed, size = (
        database.execute(f"SELECT {sql}").get for sql in ("total(rows) FROM changes", "count(*) FROM evidence")
    )
    if changed and (size <= SMALL or changed >= ENOUGH_IS_NEW * size):
        found = networkx.community.louvain_communities(graph, resolution=RESOLUTION, seed=0) if graph.edges else []
        with database:
            database.execute("DELETE FROM communities; DELETE FROM changes")
            rows = [(key, number) for number, keys in enumerate(found) for key in keys]
            database.executemany("INSERT INTO communities VALUES (?, ?)", rows)
    members, jobs = defaultdict[int, list[str]](list), defaultdict[int, set[str]](set)
    for key, number in database.execute("SELECT key, community FROM communities ORDER BY key"):
        if key in graph:
            members[number].append(key)
    for number, job in database.execute("SELECT community, job FROM communities JOIN names USING (key)"):
        jobs[number].add(job)
    return [
        Community(
            entities=[names[key][0] for key in sorted(keys, key=graph.degree, reverse=True)], jobs=sorted(jobs[n])
        )
        for n, keys in sorted(members.items(), key=lambda pair: -len(pair[1]))
        if len(keys) > 1
    ]


def as_graphml(memory: Memory) -> bytes:
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    graph.add_nodes_from((key, {"name": plain(name), "kind": kind}) for key, (name, kind) in memory.names().items())
    graph.add_edges_from((*found.keys, {"relation": found.relation, **_facts(found)}) for found in _between_two(memory))
    networkx.write_graphml(graph, content := io.BytesIO())
    return content.getvalue()


def as_neo4j(memory: Memory) -> dict[str, bytes]:
    """Returns the files for `neo4j-admin database import`, which would take a byte order mark for a header's part."""
    nodes = [(key, name, kind.capitalize()) for key, (name, kind) in memory.names().items()]
    edges = [(*found.keys, found.relation.upper(), *_facts(found).values()) for found in _between_two(memory)]
    header = ":START_ID", ":END_ID", ":TYPE", "count:int", "last_confirmed:datetime", "confidence:float", "findings"
    tables: dict[str, list[tuple[object, ...]]] = {
        "nodes.csv": [("id:ID", "name", ":LABEL"), *nodes],
        "relationships.csv": [header, *edges],
    }
    return {name: inert_csv(rows).decode("utf-8-sig").encode() for name, rows in tables.items()}


def _facts(found: Relation) -> dict[str, object]:
    cited = " ".join(f"{receipt.job_id}/{receipt.finding_id}" for receipt in found.findings)
    when = found.last_confirmed.isoformat()
    return {"count": found.count, "last_confirmed": when, "confidence": found.confidence, "findings": cited}


def _between_two(memory: Memory) -> list[Relation]:
    return [found for found in memory.relations() if found.relation != MENTIONED]


def _among_names(memory: Memory) -> "networkx.Graph[str]":
    """Returns the graph of names alone. Two firms are not linked by both being firms."""
    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_nodes_from(key for key, (_, kind) in sorted(memory.names().items()) if kind == NAME)
    for found in sorted(_between_two(memory), key=lambda found: found.relation == MENTIONED_WITH):
        if all(key in graph for key in found.keys) and not graph.has_edge(*found.keys):
            graph.add_edge(*found.keys, relation=found)
    return graph
