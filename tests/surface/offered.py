"""Everything that outside programs may rely on, a line each. To pin what is new: python -m tests.surface.offered"""

import asyncio
import inspect
import re
import tomllib
from dataclasses import is_dataclass
from pathlib import Path
from typing import get_args

import connectors.lookup
import shoeleather
from interfaces.api.server import GROUPS
from interfaces.mcp import agent_led, jobs  # noqa: F401  (they add their tools)
from interfaces.mcp.server import server
from interfaces.services.deployments import FLOWS
from shoeleather.api import SourceWithText
from shoeleather.brief import Brief
from shoeleather.records import (
    Attempt,
    CompletionReason,
    Event,
    Job,
    JobStatus,
    Outcome,
    QuestionStatus,
    Report,
    ReportStatus,
    ReviewStatus,
)
from shoeleather.records.changes import Changes, FindingKind, SourceKind
from shoeleather.settings.loading import read_yaml
from shoeleather.store.folder import JobFolder
from shoeleather.store.verification import Verification
from tests.harness import REPOSITORY
from tests.manual import commands, settings

PINNED = Path(__file__).with_name("pinned.txt")


def offered():
    parts = (command_line, variables, flows, python, mcp_tools, routes, job_folder, values)
    return {line for part in parts for line in part()}


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def command_line():
    yield from (
        f"program {name}" for name in tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["scripts"]
    )
    for name, command in commands.commands():
        yield f"command {name}"
        for position, parameter in enumerate(command.params):
            spellings = [f"argument {position}"] if commands.is_argument(parameter) else parameter.opts
            for spelling in spellings:
                yield f"command {name} {spelling}{_mark(parameter.required)}"
                yield from (f"command {name} {spelling}={choice}" for choice in commands.choices(parameter))


def variables():
    yield from (f"variable {name}" for name, _, _ in settings.own_settings() + settings.of_services())
    yield from (f"setting {name}" for name in settings.IN_YAML_ALONE)


def flows():
    for name, flow in FLOWS.items():
        yield f"flow {name}"
        yield from _keys(f"flow {name} ", flow.parameters.model_dump_for_openapi())
    for deployment in read_yaml(REPOSITORY / "prefect.yaml")["deployments"]:
        yield f"deployment {deployment['name']} of {deployment['entrypoint']}"


def python():
    for package in (shoeleather, connectors.lookup):
        for name in package.__all__:
            thing = getattr(package, name)
            yield f"python {package.__name__}.{name}"
            yield from (f"python {package.__name__}.{name}.{member}" for member in _members(thing))
            for label, function in _callables(name, thing):
                for position, one in enumerate(inspect.signature(function).parameters.values()):
                    place = "" if one.kind == one.KEYWORD_ONLY else f"{position}: "
                    yield f"python {package.__name__}.{label}({place}{one.name}){_mark(one.default is one.empty)}"


def _members(thing):
    """Without what a class has from a library."""
    classes = [one for one in getattr(thing, "__mro__", ()) if one.__module__.startswith(("connectors", "shoeleather"))]
    own = {name: member for one in reversed(classes) for name, member in vars(one).items()}
    return {name: one for name, one in own.items() if not name.startswith(("_", "model_"))}


def _callables(name, thing):
    if inspect.isfunction(thing) or is_dataclass(thing) or getattr(thing, "model_fields", None):
        yield name, thing
    yield from ((f"{name}.{method}", one) for method, one in _members(thing).items() if inspect.isfunction(one))


def mcp_tools():
    for tool in asyncio.run(server.list_tools()):
        yield f"tool {tool.name}"
        yield from _keys(f"tool {tool.name} takes ", tool.input_schema)
        yield from (f"tool {tool.name} gives {key}" for key in tool.output_schema["properties"])


def routes():
    for route in (route for group in GROUPS for route in group.routes.routes):
        for name in (f"route {method} {route.path}" for method in route.methods):
            yield name
            yield from (
                f"{name} ?{one.alias}{_mark(one.field_info.is_required())}" for one in route.dependant.query_params
            )
            if hasattr(route.response_model, "model_fields"):
                yield from (f"{name} gives {key}" for key in route.response_model.model_fields)
            for body in route.dependant.body_params:
                kind = body.field_info.annotation
                for model in (one for one in (kind, *get_args(kind)) if hasattr(one, "model_fields")):
                    yield from _keys(f"{name} takes ", model.model_json_schema())


def job_folder():
    folder = JobFolder(Path("job"))
    for name in dir(folder):
        if name.endswith("_file") and isinstance(path := getattr(folder, name), Path):
            yield f"file {path.relative_to(folder.path).as_posix()}"
    yield from (f"file {path.name}" for path in (REPOSITORY / "tests" / "fixtures" / "format-1").iterdir())
    for record in (Job, Report, SourceWithText, Attempt, Event, Changes, Verification):
        schema = record.model_json_schema(mode="serialization")
        for name, definition in {record.__name__: schema, **schema.get("$defs", {})}.items():
            yield from (f"record {name}.{key}" for key in definition.get("properties", ()))


def values():
    for kind in (
        JobStatus,
        CompletionReason,
        Outcome,
        QuestionStatus,
        ReportStatus,
        ReviewStatus,
        FindingKind,
        SourceKind,
    ):
        yield from (f"value {kind.__name__}.{member}" for member in kind)
    for name in ("depth", "strategy"):
        yield from (f"value Brief.{name}.{value}" for value in get_args(Brief.model_fields[name].annotation))


def _keys(prefix, schema, root=None):
    """The arguments that a JSON schema takes, those of nested objects too."""
    root = root or schema
    for key, value in schema.get("properties", {}).items():
        yield f"{prefix}{key}{_mark(key in schema.get('required', ()))}"
        for reference in re.findall(r"'#/(\$defs|definitions)/(\w+)'", str(value)):
            yield from _keys(f"{prefix}{key}.", root[reference[0]][reference[1]], root)


def _mark(is_required):
    return " (required)" * is_required


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | offered())), encoding="utf-8")
