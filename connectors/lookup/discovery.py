"""Finds the connectors: our own, those that other packages add through an entry point, and the user's MCP servers."""

import pkgutil
import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points

from connectors.lookup.mcp_tools import connector_for
from connectors.lookup.spec import Connector
from shoeleather.errors import UsageError
from shoeleather.settings import load_settings
from shoeleather.settings.schema import Settings

GROUP = "shoeleather.connectors"
_PACKAGES = ("connectors.records", "connectors.archives")


@dataclass(frozen=True)
class Discovered:
    connectors: dict[str, Connector]
    problems: dict[str, str]
    """A sentence for each that could not be loaded, by its name."""


def discover(settings: Settings | None = None) -> Discovered:
    """Gives every connector by name. Without `settings` it reads them afresh, which is most of a later call's cost."""
    installed = _installed()
    found = Discovered(dict(installed.connectors), dict(installed.problems))
    for name, server in (settings or load_settings()).mcp_servers.items():
        if name in found.connectors:
            found.problems[name] = f"The MCP server {name} was not loaded. Another connector has that name."
        else:
            found.connectors[name] = connector_for(name, server)
    return found


def connector_named(name: str, settings: Settings | None = None) -> Connector | None:
    """Only the name of an MCP server needs the settings, as none can take the name of an installed connector."""
    return _installed().connectors.get(name) or discover(settings).connectors.get(name)


def find_connector(name: str, settings: Settings | None = None) -> Connector:
    """Takes a name as the user typed it, and raises `UsageError` with advice if there is no such connector."""
    name = name.strip().lower()
    if spec := connector_named(name, settings):
        return spec
    found = discover(settings)
    close = get_close_matches(name, found.connectors, 1)
    advice = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(found.connectors)}."
    raise UsageError(found.problems.get(name) or f"There is no connector named {name!r}. {advice}")


@cache
def _installed() -> Discovered:
    found = Discovered({}, {})
    for point in [*sorted(_shipped(), key=lambda point: point.name), *entry_points(group=GROUP)]:
        try:
            spec = point.load()
        except (Exception, SystemExit) as error:
            problem = f"{type(error).__name__}: {error}"
        else:
            problem = _fault(spec, point.name, found)
        if problem:
            found.problems[point.name] = f"The connector {point.name} ({point.value}) was not loaded. {problem}"
        else:
            found.connectors[point.name] = spec
    return found


def _shipped() -> list[EntryPoint]:
    """A module whose name begins with an underscore is part of a connector, not one itself."""
    return [
        EntryPoint(module.name, f"{package}.{module.name}:SPEC", GROUP)
        for package in _PACKAGES
        for module in pkgutil.iter_modules(import_module(package).__path__)
        if not module.name.startswith("_")
    ]


def _fault(spec: object, name: str, found: Discovered) -> str:
    if not isinstance(spec, Connector):
        return "It is not a connectors.lookup.Connector."
    if spec.name != name or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        return "Its spec must have the same name, of lower-case letters, digits and underscores."
    return "Another connector has that name." if name in found.connectors else ""
