"""Results go to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from pydantic_core import to_jsonable_python

from shoeleather.records import Event
from shoeleather.records.printable import plain

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
JobReference = Annotated[str, typer.Argument(metavar="JOB", help="Any unique part of a job's id, or its folder.")]

LEVELS = ("debug", "info", "warning", "error")


def note(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def print_json(value: Any, indent: int | None = 2) -> None:
    print(json.dumps(to_jsonable_python(value), indent=indent), flush=True)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def is_at_least(event: Event, level: str) -> bool:
    return event.level not in LEVELS or LEVELS.index(event.level) >= LEVELS.index(level)


def show_progress(event: Event) -> None:
    if is_at_least(event, "info"):
        note(describe_event(event))


def describe_event(event: Event) -> str:
    flag = f"{event.level}: " if event.level in ("warning", "error") else ""
    return plain(f"{event.ts.astimezone():%H:%M:%S} {event.actor}: {flag}{event.message}")
