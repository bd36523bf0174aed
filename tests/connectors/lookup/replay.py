"""Serves a connector's cases on loopback. A case file is named after its connector, and has three parts.

`searches` are small answers in the service's true shape, about a fictional firm. `empty` is the service saying that
it has nothing. `recorded` replays real answers from ../shared/services.
"""

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml
from pydantic import BaseModel, ConfigDict, Field

from connectors.lookup import Connector
from tests.harness import SHARED
from tests.loopback import Reply, Request

CASES = Path(__file__).parent / "cases"
SERVICES = SHARED / "services"
KEY = "k3y+Of/the=user-0123456789"
_TYPES = {"json": "application/json", "xml": "application/xml", "html": "text/html", "csv": "text/csv"}


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Exchange(_Strict):
    """A request that is expected, and its reply: one of `json`, `text`, `file` and `web_hits`."""

    host: str = ""  # one of the spec's `other_hosts`
    method: str = "GET"
    path: str = ""
    sent: dict[str, str] = {}  # parameters that the request must have
    body_has: list[str] = []
    status: int = 200
    json_body: Any = Field(None, alias="json")
    text: str | None = None
    type: str = "xml"  # of `text`
    file: str | None = None  # within ../shared/services
    web_hits: list[str] | None = None  # for a site search: the addresses that the search provider finds

    def matches(self, name: str, request: Request) -> bool:
        path = "/web/search" if self.web_hits is not None else f"/{name}/{self.host or 'main'}{self.path}"
        return (
            (request.method, unquote(request.path)) == (self.method, path)
            and self.sent.items() <= request.query.items()
            and all(part.encode() in request.body for part in self.body_has)
        )

    def reply(self, base: str) -> Reply:
        """`{server}` stands for the connector's main endpoint, in an answer that links to another.

        In a `text`, `{today:%Y}` stands for today's date in that format, for an answer that must be recent.
        """
        if self.web_hits is not None:
            return Reply({"results": [{"url": url, "title": "A page"} for url in self.web_hits], **_ENGINES_ANSWERED})
        if self.file:
            content, kind = (SERVICES / self.file).read_bytes(), self.file.rpartition(".")[2]
        elif self.text is not None:
            text = re.sub(r"\{today:(.+?)\}", lambda found: datetime.now(UTC).strftime(found[1]), self.text)
            content, kind = text.encode(), self.type
        else:
            content, kind = json.dumps(self.json_body, default=str).encode(), "json"
        headers = {"Content-Type": _TYPES.get(kind, "text/plain")}
        return Reply(content.replace(b"{server}", base.encode()), self.status, headers)


_ENGINES_ANSWERED = {"unresponsive_engines": []}


class Search(_Strict):
    query: str
    options: dict[str, Any] = {}
    limit: int = 10
    replies: list[Exchange]
    outcome: str = "found"
    count: int = 1  # of records and leads
    says: list[str] = []  # in the records' text
    never_says: list[str] = []
    urls: list[str] = []  # of records
    reads: list[str] = []  # documents and leads, for the job to read
    detail: str = ""

    def answer(self, name: str, request: Request) -> Reply:
        exchange = next((one for one in self.replies if one.matches(name, request)), None)
        assert exchange, f"No reply for {request.method} {request.path} {request.query} {request.body[:300]!r}"
        return exchange.reply(f"http://{request.headers['Host']}/{name}/main")


class Cases(_Strict):
    searches: list[Search] = Field(min_length=1)
    empty: Search
    recorded: list[Search] = []


def cases_of(name: str) -> Cases:
    return Cases.model_validate(yaml.load((CASES / f"{name}.yaml").read_text(), yaml.CSafeLoader))


def variables_for(spec: Connector, url: str) -> dict[str, str]:
    """Those that aim every endpoint of a connector at the server, with keys."""
    endpoints = {spec.url_variable(host): f"{url}/{spec.name}/{host or 'main'}" for host in spec.endpoints}
    return {**endpoints, **{key.variable: KEY for key in spec.keys}, "RESEARCH_CONTACT": "Desk desk@example.org"}
