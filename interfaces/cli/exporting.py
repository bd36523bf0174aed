"""`research export`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.output import JobReference, note, print_json
from shoeleather.errors import UsageError
from shoeleather.settings import load_settings
from shoeleather.store.files import replacing, typed_path
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import find_job

if TYPE_CHECKING:
    from interfaces.exporting import ExportKind

commands = typer.Typer()


@commands.command()
def export(
    reference: JobReference,
    pack: Annotated[bool, typer.Option("--zip", help="An evidence pack: report, cited sources, checksums.")] = False,
    bundle: Annotated[bool, typer.Option("--md-bundle", help="The report and its sources' text in one file.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="The report as data; to standard output by default.")] = False,
    pdf: Annotated[bool, typer.Option("--pdf", help="Needs Chromium or Chrome.")] = False,
    docx: Annotated[bool, typer.Option("--docx", help="For Word, with footnotes.")] = False,
    table: Annotated[
        str | None,
        typer.Option("--csv", metavar="NAME", help="findings, statements, sources, coverage, timeline or gaps."),
    ] = None,
    out: Annotated[
        str | None, typer.Option("--out", metavar="PATH", help="A file, a folder, or - for standard output.")
    ] = None,
    include_history: Annotated[bool, typer.Option("--include-history", help="With earlier versions.")] = False,
    timestamp: Annotated[
        bool, typer.Option("--timestamp", help="Add a time stamp to the pack. Only a hash is sent.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is there.")] = False,
) -> None:
    """Write a report in a form to hand to others, without the files that it does not cite."""
    from interfaces.exporting import export_filename, export_job

    flags: dict[ExportKind, bool] = {"zip": pack, "md-bundle": bundle, "json": as_json, "pdf": pdf, "docx": docx}
    flags["csv"] = table is not None
    flags["zip"] |= timestamp and not any(flags.values())
    if len(kinds := [kind for kind, is_given in flags.items() if is_given]) != 1:
        raise UsageError("Give one of --zip, --md-bundle, --json, --pdf, --docx and --csv NAME.")
    settings = load_settings()
    folder = find_job(settings.jobs_dir, reference)
    is_printed = out == "-" or (as_json and out is None)  # with --json, every command prints one JSON value
    if is_printed and (pack or pdf or docx) and sys.stdout.isatty():
        raise UsageError("That is not text, so it was not written to a terminal. Redirect it, or give --out FILE.")
    path = None if is_printed else _target(out or "", export_filename(folder, kinds[0], table), folder, force)
    exported = export_job(folder, settings, kinds[0], table=table, include_history=include_history, timestamp=timestamp)
    if exported.warning:
        note(f"Warning: {exported.warning}")
    if not path:
        exported.write(sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    with replacing(path) as file:
        exported.write(file)
    print_json({"path": path}) if as_json else print(path)


def _target(out: str, filename: str, folder: JobFolder, force: bool) -> Path:
    path = typed_path(out)
    path = path / filename if path.is_dir() or out.endswith(("/", os.sep)) else path
    if not path.parent.is_dir():
        raise UsageError(f"There is no folder {path.parent}.")
    if path.resolve().is_relative_to(folder.path.resolve()):
        raise UsageError("A file added to the job's own folder would make it fail verification. Give another --out.")
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is not an ordinary file. For a pipe, give --out -.")
    if path.exists() and not force:
        raise UsageError(f"{path} is already there. Give another --out, or --force to replace it.")
    return path
