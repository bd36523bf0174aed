"""A tool of an MCP server that the user has configured, as a connector."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from textwrap import shorten
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from connectors.errors import Unavailable
from connectors.lookup.answers import Original
from connectors.lookup.results import Record
from connectors.lookup.service import Service, scrubbed
from connectors.lookup.spec import Connector, Family, Options
from shoeleather.errors import Aborted
from shoeleather.settings.schema import McpServer
from shoeleather.store.files import sha256

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult

MAX_RESULT_BYTES = 20_000_000
_TITLES, _TEXTS = ("title", "name", "headline", "subject"), ("text", "content", "body", "snippet", "summary")


def connector_for(name: str, server: McpServer) -> Connector:
    return Connector(
        name=name,
        publisher=f"Your MCP server {name}",
        family=Family.OWN,
        description=server.description or f"The {server.tool} tool of {name}",
        search=partial(_search, server),
        takes="keywords",
        tested="configured",
        search_form="",
        probe="report",
        cues=[name, *server.cues],
        is_private=not server.public,
    )


def _search(server: McpServer, service: Service, query: str, _: Options) -> Iterator[Record]:
    name, arguments = service.spec.name, server.arguments | {server.query_argument: query}
    service.client.on_request("MCP", f"mcp://{name}/{server.tool}", query.encode(errors="replace"))
    try:
        result = asyncio.run(_call(server, arguments, service))
    except Exception as error:  # a process, a transport and the SDK share no base class
        if service.client.aborted.is_set():
            raise Aborted from None
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        raise Unavailable(f"{service.spec.publisher} did not answer ({type(error).__name__}).") from None
    content = result.model_dump_json(include={"content", "structured_content"}, by_alias=False).encode()
    for secret in (server.env | server.headers).values():
        content = scrubbed(content, secret.get_secret_value().removeprefix("Bearer ")) if len(secret) >= 8 else content
    if len(content) > MAX_RESULT_BYTES:
        raise Unavailable(f"{service.spec.publisher} gave more than {MAX_RESULT_BYTES:,} bytes.")
    items = _items(json.loads(content))
    if result.is_error:
        raise Unavailable(f"{service.spec.publisher} failed: {shorten(' '.join(map(str, items)), 200)}")
    return (_record(name, item) for item in service.listed(items))


async def _call(server: McpServer, arguments: dict[str, Any], service: Service) -> "CallToolResult":
    async def ask() -> "CallToolResult":
        async with asyncio.timeout(server.timeout_seconds), _connected(server) as client:
            return await client.call_tool(server.tool, arguments)

    asking = asyncio.create_task(ask())
    while not (await asyncio.wait([asking], timeout=0.2))[0]:
        if service.client.aborted.is_set():
            raise Aborted
    return asking.result()


@asynccontextmanager
async def _connected(server: McpServer) -> AsyncIterator["Client"]:
    import httpx2
    from mcp import Client, StdioServerParameters, stdio_client  # slow to import
    from mcp.client.streamable_http import streamable_http_client

    env, headers = ({k: v.get_secret_value() for k, v in secrets.items()} for secrets in (server.env, server.headers))
    if server.url:
        http = httpx2.AsyncClient(headers=headers, timeout=server.timeout_seconds)
        async with http, Client(streamable_http_client(server.url, http_client=http)) as client:
            yield client
        return
    # It gets none of our own keys, and what it prints may hold its own.
    with open(os.devnull, "w") as unheard:  # noqa: PTH123
        process = stdio_client(StdioServerParameters(command=server.command, args=server.args, env=env), unheard)
        async with Client(process) as client:
            yield client


def _items(result: Mapping[str, Any]) -> list[Any]:
    """The list in its structured result; failing that, its blocks of text."""
    structured = result["structured_content"]
    values = structured.values() if isinstance(structured, dict) else [structured]
    if len(lists := [value for value in values if isinstance(value, list)]) == 1:
        return [item for item in lists[0] if item]
    blocks = [block.get("text") or block.get("resource", {}).get("text") for block in result["content"]]
    if not (any(blocks) or structured) and any(block["type"] != "text" for block in result["content"]):
        raise Unavailable("The tool gave something other than text.")
    if any(blocks):
        return list(filter(None, blocks))
    return [structured] if structured else []


def _record(name: str, item: Any) -> Record:
    fields = dict(item) if isinstance(item, dict) else {"text": str(item)}
    text = next((str(fields.pop(key)) for key in _TEXTS if fields.get(key)), "")
    title = next((str(fields.pop(key)) for key in _TITLES if fields.get(key)), f"A result from {name}")
    content = json.dumps(item, ensure_ascii=False).encode(errors="replace")
    # A watch knows a result again by its address.
    identity = str(fields.get("id") or fields.get("url") or sha256(content)[:16])
    facts = {
        key: value if isinstance(value, str | int | float | None) else json.dumps(value)
        for key, value in fields.items()
    }
    url = f"mcp://{name}/#{quote(identity, safe='', errors='replace')}"
    return Record(title=title, url=url, original=Original(content, "json"), facts=[facts], text=text)
