"""Names in the ICIJ Offshore Leaks Database. A match is a lead: the data is old, and being in it is no wrongdoing."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import quote

from connectors.lookup import Connector, Family, Options, Record, Service, Shape
from connectors.lookup.queries import checked_name
from connectors.records._screening import Candidate, Searched, best_name, is_alike, screened

_LIST = "ICIJ Offshore Leaks"
_MOST = 25  # of each kind
# Asked for with no kind, addresses crowd out the names.
_KINDS = {"q0": "officer", "q1": "entity", "q2": "intermediary", "q3": "other"}
_CAUTION = "The leaks are historical, and being in them is no sign of wrongdoing."
_CREDIT = "By the International Consortium of Investigative Journalists, under the Open Database License."


class _Node(Shape):
    id: str
    name: str
    description: str = ""


class _Nodes(Shape):
    result: list[_Node]


class _Reply(Shape):
    q0: _Nodes
    q1: _Nodes | None = None
    q2: _Nodes | None = None
    q3: _Nodes | None = None


def search(service: Service, query: str, _: Options) -> Iterator[Record]:
    asked = checked_name(query)
    # A stray operator fails the whole request.
    sought = re.sub(r"\b(?:AND|OR|NOT)\b", lambda found: found[0].lower(), " ".join(re.findall(r"\w[\w'.]*", asked)))
    queries = {
        label: {"query": sought, "type": f"https://offshoreleaks.icij.org/schema/oldb/{kind}", "limit": _MOST}
        for label, kind in _KINDS.items()
    }
    reply = service.call("POST", data={"queries": json.dumps(queries)}).json(_Reply)
    nodes, doubts = dict[str, _Node](), []
    for label, kind in _KINDS.items():
        if not (given := getattr(reply, label)):
            doubts.append(f"ICIJ did not answer for the kind “{kind}”.")
            continue
        close = [node for node in given.result if is_alike(asked, node.name)]  # it gives any name that shares a word
        nodes |= {node.id: node for node in close}
        if len(close) >= _MOST:
            doubts.append(f"ICIJ may have more of the kind “{kind}” than the {len(close)} that were read.")
    candidates = [_candidate(node, asked) for node in nodes.values()]
    searched = Searched(_LIST, datetime.now(UTC).date(), candidates, doubts, f"{_CAUTION} {_CREDIT}" if nodes else "")
    return screened(service, asked, "", [searched])


def _candidate(node: _Node, asked: str) -> Candidate:
    record = Record(
        title=node.name,
        url=f"https://offshoreleaks.icij.org/nodes/{quote(node.id)}",
        original=node.original,
        facts=[{"In the Offshore Leaks Database as": node.description, "Note": _CAUTION}, {"Credit": _CREDIT}],
    )
    return Candidate(record, *best_name(asked, [node.name]), listed_as=node.description.rstrip("."), is_lead=True)


SPEC = Connector(
    name="icij_offshore",
    publisher="ICIJ",
    family=Family.COMPANIES,
    description="Leads to offshore companies and their officers in the Panama, Paradise and Pandora Papers and others",
    search=search,
    takes="name",
    lists=[_LIST],
    endpoint="https://offshoreleaks.icij.org/api/v1/reconcile",
    tested="documented",
    search_form="https://offshoreleaks.icij.org/search?q={query}",
    probe="Mossack Fonseca",
    cues=("icij", "offshore leaks", "panama papers", "paradise papers", "pandora papers"),
    caveat=f"A match is a lead, and is never stated. {_CAUTION} {_CREDIT}",
)
