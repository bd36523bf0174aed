"""`research review`."""

import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from interfaces.cli.output import AsJson, JobReference, note, print_json
from shoeleather.errors import UsageError
from shoeleather.records import Finding, ReviewStatus
from shoeleather.records.printable import plain
from shoeleather.settings import load_settings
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
    from interfaces.reviewing import decide
    from shoeleather.report.signoff.applying import reviewed_findings
    from tasks.backups import unsynced_file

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
    for finding in [] if is_asking else findings:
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
    """About those that the report states, in its order. Ctrl-C keeps the answers so far."""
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
