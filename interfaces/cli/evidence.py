"""Commands about what jobs have read: searching it, adding to it and archiving it."""

import textwrap
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli.output import AsJson, JobReference, note, print_json, print_table
from shoeleather.errors import UsageError
from shoeleather.records import ArchiveStatus
from shoeleather.records.printable import plain
from shoeleather.settings import load_settings
from shoeleather.store.files import read_record, typed_path
from shoeleather.store.inbox import add_to_inbox, inbox_outcomes
from shoeleather.store.jobs import find_job
from shoeleather.store.locks import is_owned
from shoeleather.text.plurals import counted

commands = typer.Typer()


class Kind(StrEnum):
    FINDINGS = "findings"
    SOURCES = "sources"


class InboxAction(StrEnum):
    ADD = "add"
    LIST = "list"


@commands.command()
def search(
    query: Annotated[str, typer.Argument(help="Words or a question.")],
    job: Annotated[str | None, typer.Option("--job", metavar="JOB", help="Only this job.")] = None,
    kind: Annotated[Kind | None, typer.Option(case_sensitive=False, help="Only findings, or only sources.")] = None,
    fts_only: Annotated[bool, typer.Option("--fts-only", help="By keywords alone.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="The most results.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Search the findings and sources of every job."""
    from interfaces.services.search import search_jobs
    from shoeleather.store.search_index import Scope

    settings = load_settings()
    scope = Scope(find_job(settings.jobs_dir, job).path.name if job else None, kind.value if kind else None)
    hits = search_jobs(settings, query, scope, limit, fts_only, note)
    if as_json:
        print_json(hits)
        return
    for hit in hits:
        place = ", ".join(filter(None, [hit.name or hit.url, hit.quote.where]))
        others = f", and {counted(len(hit.also_in), 'other job')}" if hit.also_in else ""
        print(plain(f"{place} ({f'finding {hit.finding_id}' if hit.finding_id else 'source'} in {hit.job_id}{others})"))
        print(textwrap.fill(f"“{plain(hit.quote.text)}”", 110, initial_indent="  ", subsequent_indent="  "), end="\n\n")
    if not hits:
        print("Nothing in your jobs matches.")


@commands.command()
def reindex(
    embed: Annotated[bool, typer.Option("--embed", help="Also embed every passage, which takes far longer.")] = False,
    as_json: AsJson = False,
) -> None:
    """Rebuild the search index and the memory from the job folders."""
    from interfaces.services import search
    from tasks.collect.memory import with_memory

    with_memory(load_settings(), lambda memory: None, note, afresh=True)
    count = search.reindex(load_settings(), embed, note)
    print_json({"passages": count}) if as_json else print(f"Indexed {counted(count, 'passage')}.")


@commands.command()
def inbox(
    reference: JobReference,
    action: Annotated[InboxAction, typer.Argument(case_sensitive=False)] = InboxAction.LIST,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...")] = None,
    as_json: AsJson = False,
) -> None:
    """Hand a job more files, or list those that it was handed."""
    from connectors.readers import MAX_DOCUMENT_BYTES
    from tasks.plan.intake import Intake

    folder = find_job(load_settings().jobs_dir, reference)
    if (action == InboxAction.ADD) != bool(files):
        raise UsageError("Write `research inbox JOB add FILE` or `research inbox JOB list`.")
    for file in files or []:
        add_to_inbox(folder, typed_path(file), MAX_DOCUMENT_BYTES)
    rows = [
        {"name": path.name, "outcome": read.outcome if read else "waiting", "detail": read.detail if read else ""}
        for path, read in inbox_outcomes(folder, folder.coverage()).items()
    ]
    if as_json:
        print_json(rows)
    elif rows:
        print_table([("FILE", "OUTCOME", ""), *(tuple(row.values()) for row in rows)])
    else:
        print("The inbox is empty.")
    will_take_them = is_owned(folder) and read_record(folder.intake_file, Intake).brief.inbox
    if any(row["outcome"] == "waiting" for row in rows) and not will_take_them:
        note(f"`research resume {folder.path.name[-6:]}` takes them in, once the job is not running.")


@commands.command()
def archive(
    reference: JobReference,
    minutes: Annotated[
        float, typer.Option("--wait", min=0, max=10_000, metavar="MINUTES", help="The longest to wait.")
    ] = 30,
    force: Annotated[bool, typer.Option("--force", help="Even if the job ran with --no-archive.")] = False,
    as_json: AsJson = False,
) -> None:
    """Get a Wayback Machine link for each cited page that still lacks one."""
    from interfaces.services.reports import archive_job

    settings = load_settings()
    folder = find_job(settings.jobs_dir, reference)
    note("Archiving. The Wayback Machine takes a few pages a minute; Ctrl-C keeps what is done.")
    sources = archive_job(folder, settings, minutes * 60, force)
    if as_json:
        fields = {"url", "archive_status", "archive_url", "archive_reason"}
        print_json([source.model_dump(include=fields) for source in sources])
    elif sources:
        print_table([(s.archive_status, s.url, s.archive_url or s.archive_reason) for s in sources])
    else:
        print("The report cites no public page.")
    if any(source.archive_status != ArchiveStatus.ARCHIVED for source in sources):
        raise typer.Exit(1)
