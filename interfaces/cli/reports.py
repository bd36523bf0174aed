"""`research review` and `research export`: signing off a report, and handing it to others."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.output import AsJson, JobReference, note, print_json
from shoeleather.errors import UsageError
from shoeleather.records import Finding, ReviewStatus
from shoeleather.records.printable import plain
from shoeleather.settings import load_settings
from shoeleather.store.files import replacing, typed_path
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import find_job
from shoeleather.store.locks import refuse_if_owned
from shoeleather.text.plurals import counted

commands = typer.Typer()

_ANSWERS = {"a": ReviewStatus.ACCEPTED, "r": ReviewStatus.REJECTED}


@commands.command()
def review(
    reference: JobReference,
    accept: Annotated[list[str] | None, typer.Option(metavar="ID", help="A finding to accept. Repeatable.")] = None,
    reject: Annotated[list[str] | None, typer.Option(metavar="ID", help="One to leave out. Repeatable.")] = None,
    reopen: Annotated[list[str] | None, typer.Option(metavar="ID", help="Take a decision back. Repeatable.")] = None,
    reason: Annotated[str, typer.Option("--note", metavar="TEXT", help="Why.")] = "",
    listing: Annotated[bool, typer.Option("--list", help="Show the findings and their decisions.")] = False,
    as_json: AsJson = False,
) -> None:
    """Accept or reject a report's findings. On a terminal, with no options, it asks about each that is undecided."""
    from interfaces.services.reports import decide
    from shoeleather.report.signoff import reviewed_findings
    from tasks.publish.backups import unsynced_file

    settings = load_settings()
    folder = find_job(settings.jobs_dir, reference)
    given = {ReviewStatus.ACCEPTED: accept, ReviewStatus.REJECTED: reject, ReviewStatus.OPEN: reopen}
    named = [(one.lstrip("0"), status) for status, ids in given.items() for one in _split(ids)]
    if len(set(named)) > len(dict(named)):
        raise UsageError("A finding is given two decisions.")
    if reason and not named:
        raise UsageError("--note goes with --accept, --reject or --reopen.")
    verdicts = {finding_id: (status, reason) for finding_id, status in named}
    is_asking = not (verdicts or listing or as_json) and sys.stdin.isatty()
    if is_asking:
        refuse_if_owned(folder)
        verdicts = _ask(folder, reviewed_findings(folder))
    findings = decide(folder, settings, verdicts) if verdicts else [] if is_asking else reviewed_findings(folder)
    if as_json:
        print_json(findings)
        return
    if not is_asking:
        for finding in findings:
            print(_describe(folder, finding))
    if verdicts:
        note(f"Recorded {counted(len(verdicts), 'decision')}, and wrote the report again.")
        if unsynced_file(folder).exists():
            note("The bucket does not have them yet. `research sync` sends them.")


def _split(given: Iterable[str] | None) -> list[str]:
    return [one for ids in given or [] for one in ids.replace(",", " ").split()]


def _describe(folder: JobFolder, finding: Finding) -> str:
    quote = finding.quotes[0]
    source = folder.source(quote.source)
    decision = f"{finding.review.status} {finding.review.note}" if finding.review else ReviewStatus.OPEN
    lines = [f"“{quote.text}”", ", ".join(filter(None, [source.title, source.name or source.url, quote.where]))]
    return f"{finding.id}  {plain(decision)}\n" + "".join(f"        {plain(line)}\n" for line in lines)


def _ask(folder: JobFolder, findings: Sequence[Finding]) -> dict[str, tuple[ReviewStatus, str]]:
    """Asks about those that the report states, in its order. Ctrl-C keeps the answers so far."""
    undecided = {f.id: f for f in findings if not f.review or f.review.status == ReviewStatus.REOPENED}
    stated = dict.fromkeys(one for statement in folder.report().statements for one in statement.finding_ids)
    due = [undecided[finding_id] for finding_id in stated if finding_id in undecided]
    note(f"{counted(len(due), 'finding')} to decide on.")
    verdicts = {}
    try:
        for finding in due:
            print(f"\n{_describe(folder, finding)}")
            while (
                answer := typer.prompt("[a]ccept, [r]eject, [s]kip or [q]uit", "s").strip().lower()[:1]
            ) not in "arsq":
                pass
            if answer == "q":
                break
            if answer in _ANSWERS:
                verdicts[finding.id] = _ANSWERS[answer], typer.prompt("Note", "", show_default=False)
    except typer.Abort:
        print()
    return verdicts


if TYPE_CHECKING:
    from interfaces.services.exports import ExportKind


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
    from interfaces.services.exports import export_filename, export_job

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
