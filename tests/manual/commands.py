"""The reference of commands, from the command line itself."""

from enum import EnumType
from typing import Literal, get_args, get_origin

import typer

from interfaces.cli import app
from shoeleather.brief import Brief
from tests.manual.tables import code, table


def commands(group=None, name="research"):
    """Each that can be run, by its whole name."""
    for word, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


def is_argument(parameter):
    return parameter.param_type_name == "argument"


def choices(parameter):
    kind = parameter.type_descriptor.annotation
    return (
        [member.value for member in kind]
        if isinstance(kind, EnumType)
        else get_args(kind) * (get_origin(kind) is Literal)
    )


def reference():
    named = dict(commands())
    of_a_job = {_spelling(option): option for option in named["research watch add"].params}
    of_a_job = {_spelling(option): option for option in named["research run"].params if _spelling(option) in of_a_job}
    del of_a_job["--json"]
    parts = ["## Commands"]
    for name, command in named.items():
        spellings = {_spelling(parameter): parameter for parameter in command.params}
        starts_a_job = spellings.keys() >= of_a_job.keys()
        own = {
            spelling: parameter
            for spelling, parameter in spellings.items()
            if not (starts_a_job and spelling in of_a_job) and (spelling != "--json" or name == "research export")
        }
        usage = " ".join([name, *(spelling for spelling, parameter in own.items() if is_argument(parameter))])
        parts += [
            f"### `{usage}`",
            command.help + " It takes the [options of a job](#options-of-a-job)." * starts_a_job,
        ]
        explained = {spelling: one for spelling, one in own.items() if one.help and spelling != "JOB"}
        parts += ["\n".join(f"- `{spelling}`: {_meaning(one)}" for spelling, one in explained.items())]
    options = [(code(spelling), _meaning(option)) for spelling, option in of_a_job.items()]
    fields = [(code(name), code(field.get_default()), field.description) for name, field in Brief.model_fields.items()]
    parts += ["## Options of a job", table(("Option", "Meaning"), options)]
    parts += ["## Fields of a brief", "Flows, MCP tools and routes take the same options under these names."]
    return "\n\n".join(filter(None, [*parts, table(("Field", "Default", "Meaning"), fields)])) + "\n"


def _spelling(parameter):
    value = parameter.metavar or "|".join(choices(parameter)) or parameter.name.upper()
    if is_argument(parameter):
        return value if parameter.required or value.startswith("[") else f"[{value}]"
    return ", ".join(parameter.opts) + f" {value}" * (not parameter.is_flag)


def _meaning(parameter):
    said, _, default = parameter.help.partition("  [default: ")
    default = default.rstrip("]") or parameter.default
    return said + f" Default: `{default}`." * bool(default)
