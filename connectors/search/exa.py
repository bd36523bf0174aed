"""Exa's free search, which is a tool of its hosted MCP server. The server keeps no session, so one request will do."""

import re
from dataclasses import replace

from connectors.errors import ChangedShape, QuotaSpent, Unavailable
from connectors.lookup import Lead, Rate, Service, Shape, per_day
from connectors.search._web import WebOptions, leads, provider

# A page's own text follows each hit, and may hold any one of these lines.
_HIT = re.compile(r"(?:\A|\n---\n)\n?Title: (.*)\nURL: (\S+)\nPublished: .*\nAuthor: ")
_EVENT = re.compile(rb"^data: ?(\{.*)", re.MULTILINE)


class _Block(Shape):
    text: str = ""


class _Result(Shape):
    content: list[_Block]
    isError: bool = False


class _Error(Shape):
    message: str


class _Response(Shape):
    result: _Result | None = None
    error: _Error | None = None


def search(service: Service, query: str, options: WebOptions) -> list[Lead]:
    tool = {"name": "web_search_exa", "arguments": {"query": options.with_sites(query), "numResults": service.limit}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": tool}
    answer = service.call("POST", json=request, headers={"Accept": "application/json, text/event-stream"})
    if events := _EVENT.findall(answer.content):  # any before the last are notifications
        answer = replace(answer, content=events[-1])
    found = answer.json(_Response)
    texts = [block.text for block in found.result.content] if found.result else []
    if found.error or (found.result and found.result.isError):  # both can come with status 200
        if "rate limit" in (found.error.message if found.error else " ".join(texts)).lower():
            raise QuotaSpent("The free allowance of Exa has no searches left.")
        raise Unavailable("Exa could not do the search.")
    hits = [(url, title) for text in texts for title, url in _HIT.findall(text)]
    if not hits and not (texts and texts[0].startswith("No search results found")):
        raise ChangedShape("Exa's answer held no results, and did not say that there were none.")
    return leads(service, options, hits, "none")


SPEC = provider(
    name="exa",
    publisher="Exa",
    endpoint="https://mcp.exa.ai/mcp",
    description="Web search with no key, 50 searches a day",
    tested="documented",
    search=search,
    rates=[Rate(2, 1), per_day(50)],
    opt_in="Exa sees the names that you search for. Its terms: https://exa.ai/terms",
)
