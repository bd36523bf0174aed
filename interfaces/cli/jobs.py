"""Commands that start, stop, resume and read jobs. Those that only read import neither Prefect nor a model."""

import shutil
import sys
import tempfile
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

import shoeleather
from interfaces.cli.options import BRIEF_OPTIONS, BucketUrl, JobOptions, cap_options, password_options, taking
from interfaces.cli.output import (
    LEVELS,
    AsJson,
    JobReference,
    describe_event,
    is_at_least,
    note,
    print_json,
    print_table,
    show_progress,
)
from interfaces.cli.setup import offer_setup
from interfaces.services.status import job_status
from shoeleather.brief import Brief
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Finding, JobStatus
from shoeleather.records.printable import plain
from shoeleather.settings import load_settings
from shoeleather.store.files import read_bytes, read_lines, typed_path, write_atomically
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import describe_job, find_job, readable_jobs
from shoeleather.text.plurals import counted

GOAL_HELP = 'What you want to know, such as "Due diligence on Acme Ltd".'

commands = typer.Typer()


@commands.command()
@taking(*BRIEF_OPTIONS, password_options)
def run(given: JobOptions, goal: Annotated[str, typer.Argument(help=GOAL_HELP)], as_json: AsJson = False) -> None:
    """Research a goal in the foreground, and write a cited report."""
    from interfaces.services.jobs import run_job

    offer_setup(brief := Brief.of(given | {"goal": goal}))
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        brief = _with_chosen_company(brief)
    conclude(run_job(brief, load_settings(), note, show_progress), as_json)


@commands.command()
@taking(*BRIEF_OPTIONS, password_options)
def start(
    given: JobOptions,
    goal: Annotated[str | None, typer.Option("--goal", metavar="GOAL", help=GOAL_HELP)] = None,
    skip_intake: Annotated[bool, typer.Option("--skip-intake", help="Ask nothing, even on a terminal.")] = False,
    as_json: AsJson = False,
) -> None:
    """Start a job in the background. On a terminal, it first asks for whatever you left out."""
    from interfaces.services.jobs import start_job

    settings = load_settings()
    with tempfile.TemporaryDirectory() as scratch:
        spent = Path(scratch, "ledger.jsonl")
        if sys.stdin.isatty() and not skip_intake:
            from interfaces.cli.interview import interview  # slow to import

            offer_setup(brief := interview(goal, given, settings, spent))
            brief = _with_chosen_company(brief)
        elif goal is None:
            raise UsageError("Give the goal with --goal.")
        else:
            brief = Brief.of(given | {"goal": goal})
        folder = start_job(brief, load_settings(), note, spent)
    if as_json:
        print_json(describe_job(folder))
    else:
        print(f"Started {folder.path.name}. Follow it with `research status {folder.path.name[-6:]} --watch`.")


@commands.command()
def stop(
    reference: JobReference,
    kill: Annotated[bool, typer.Option("--kill", help="End it now, with no report of the latest work.")] = False,
    as_json: AsJson = False,
) -> None:
    """Let a job finish its current step and write a partial report. It can be resumed."""
    from interfaces.services.jobs import stop_job

    settings = load_settings()
    folder = find_job(settings.jobs_dir, reference)
    stop_job(folder, settings, kill)
    short = folder.path.name[-6:]
    if as_json:
        print_json(describe_job(folder))
    elif folder.job().status == JobStatus.RUNNING:
        print(f"It is finishing its current step. Follow it with `research status {short} --watch`, or add --kill.")
    else:
        _describe_ending(folder)


@commands.command()
@taking(cap_options, password_options)
def resume(
    given: JobOptions,
    reference: JobReference,
    force: Annotated[
        bool, typer.Option("--force", help="Take it from a process or machine that has it, or rerun a complete job.")
    ] = False,
    s3: BucketUrl = None,
    as_json: AsJson = False,
) -> None:
    """Go on with a job that was stopped, was interrupted, failed or reached a cap. Caps not given stay as they were."""
    from interfaces.services.jobs import resume_job

    conclude(resume_job(reference, load_settings(), note, show_progress, force=force, caps=given, s3=s3), as_json)


@commands.command("continue")
@taking(cap_options, password_options)
def continue_job(
    given: JobOptions,
    reference: JobReference,
    task: Annotated[str, typer.Option("--task", "--question", metavar="TEXT", help="What else to find out.")],
    as_json: AsJson = False,
) -> None:
    """Add a question to a job that has ended, and bring its report up to date."""
    from interfaces.services.jobs import resume_job

    if not any(map(str.isalnum, task)):
        raise UsageError("--task is empty. Say what else to find out.")
    conclude(resume_job(reference, load_settings(), note, show_progress, question=task, caps=given), as_json)


def conclude(folder: JobFolder, as_json: bool) -> None:
    if as_json:
        print_json(describe_job(folder))
    else:
        _describe_ending(folder)
    status = folder.job().status
    has_report = status in (JobStatus.COMPLETED, JobStatus.STOPPED) and folder.checksums_file.exists()
    if not has_report and status != JobStatus.WAITING:
        raise typer.Exit(1)


@commands.command("list")
def list_jobs(
    only: Annotated[
        JobStatus | None, typer.Option("--status", case_sensitive=False, help="Only jobs with this status.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the jobs, newest first."""
    found = readable_jobs(load_settings().jobs_dir, on_damage=lambda message: note(f"Warning: {message}"))
    jobs = [job for _, job in found if only in (None, job.status)]
    if as_json:
        print_json(jobs)
    elif jobs:
        print_table(
            [("JOB", "STATUS", "COST", "GOAL"), *((j.id, j.status, f"${j.cost_usd:.2f}", j.goal[:60]) for j in jobs)]
        )
    else:
        print(f"No job has the status {only}." if found else 'No jobs yet. Start one with `research run "GOAL"`.')


@commands.command()
def status(
    reference: JobReference,
    watch: Annotated[bool, typer.Option("--watch", help="Show its progress until it ends.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show how far a job has come and what it has cost."""
    folder = _find_job(reference)
    if watch:
        for event in shoeleather.tail_events(folder.path, follow=True):
            show_progress(event)
    job = job_status(folder)
    if as_json:
        print_json(job)
        return
    facts = job.model_dump(include={"sources", "findings", "report_status", "questions", "gaps"}, exclude_none=True)
    if "questions" in facts:
        facts["questions"] = ", ".join(f"{count} {name}" for name, count in facts["questions"].items())
    rows = {
        "job": job.id,
        "goal": job.goal,
        "status": job.status + (f" ({job.completion_reason})" if job.completion_reason else ""),
        "started": f"{job.created_at.astimezone():%Y-%m-%d %H:%M %Z}",
        "cost": f"${job.cost_usd:.4f}",
        **facts,
        "last event": job.last_event or "none",
        "folder": folder.path,
    }
    print_table([(name.replace("_", " ").capitalize(), value) for name, value in rows.items()])


@commands.command()
def view(
    reference: JobReference,
    report: Annotated[bool, typer.Option("--report", help="The report. This is the default.")] = False,
    findings: Annotated[bool, typer.Option("--findings", help="Every finding, with its quote and source.")] = False,
    sources: Annotated[bool, typer.Option("--sources", help="Every source that was read, cited or not.")] = False,
    changes: Annotated[bool, typer.Option("--changes", help="What a watch's run found changed.")] = False,
    hypotheses: Annotated[bool, typer.Option("--hypotheses", help="Each hypothesis, with its evidence.")] = False,
    html: Annotated[bool, typer.Option("--html", help="Open the report in a browser.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print a job's report, findings, sources, changes or hypotheses."""
    if report + findings + sources + changes + hypotheses + html > 1:
        raise UsageError("Give one of --report, --findings, --sources, --changes, --hypotheses and --html.")
    folder = _find_job(reference)
    if html:
        _open_in_browser(folder, as_json)
    elif changes:
        if not folder.changes_file.exists():
            raise ShoeleatherError(f"{folder.path.name} is not a finished run of a watch. Try `research compare`.")
        print(read_bytes(folder.changes_file.with_suffix(".json" if as_json else ".md")).decode(), end="")
    elif hypotheses and as_json:
        print_json(folder.report().hypotheses)
    elif hypotheses:
        from shoeleather.report.render import render_hypotheses

        print(
            render_hypotheses(folder.report()).strip()
            or "This job tested no hypotheses. A playbook or a chat model sets them."
        )
    elif as_json:
        print_json(_findings(folder) if findings else list(folder.sources()) if sources else folder.report())
    elif findings:
        _print_findings(folder)
    elif sources:
        rows = [(s.sha256[:12], s.origin, s.title[:50], s.name or s.url) for s in folder.sources()]
        print_table([("SHA-256", "ORIGIN", "TITLE", "WHERE"), *sorted(rows, key=lambda row: row[3])])
    else:
        folder.report()  # says why, if there is none
        print(read_bytes(folder.markdown_file).decode(errors="replace"), end="")


@commands.command()
def logs(
    reference: JobReference,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing until the job ends.")] = False,
    level: Annotated[str, typer.Option(metavar="|".join(LEVELS), help="The least level to show.")] = "info",
    outbound: Annotated[bool, typer.Option("--outbound", help="Every request that it sent, instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print a job's events."""
    if outbound:
        return _print_requests(_find_job(reference), as_json)
    level = {"warn": "warning"}.get(level.lower(), level.lower())
    if level not in LEVELS:
        raise UsageError(f"--level must be one of {', '.join(LEVELS)}.")
    events = shoeleather.tail_events(_find_job(reference).path, follow=follow)
    shown = (event for event in events if is_at_least(event, level))
    if as_json:
        print_json(list(shown))
    for event in shown:
        print(describe_event(event), flush=True)


@commands.command()
def verify(
    reference: Annotated[str, typer.Argument(metavar="JOB_OR_PATH", help="A job, its folder, or an evidence pack.")],
    as_json: AsJson = False,
) -> None:
    """Check the hashes, quotes and citations of a job or an evidence pack, offline."""
    path = typed_path(reference)
    path = path if path.is_file() or path.suffix.lower() == ".zip" else _find_job(reference).path
    result = shoeleather.verify(path, timestamp_roots=load_settings().timestamp_roots)
    checked = f"{result.sources} sources, {result.quotes} quotes, {result.statements} statements, {result.files} files"
    checked += f", {counted(result.calculations, 'calculation')}" if result.calculations else ""
    if as_json:
        print_json(result)
    else:
        for problem in result.problems:
            print(plain(problem))
        for message in result.withheld:
            print(plain(f"{message}: its original holds attachments, and was left out. Only its text was checked."))
        if stamp := result.timestamp:
            print(plain(f"Its files existed by {stamp.time:%Y-%m-%d %H:%M} UTC, as signed by {stamp.authority}."))
        print(f"{'Verified' if result.ok else 'NOT verified'}: {plain(result.job_id)} (checked {checked}).")
    if not result.ok:
        raise typer.Exit(1)


@commands.command()
def compare(
    earlier: Annotated[str, typer.Argument(metavar="A", help="A job, or JOB/report.history/NNNN.json.")],
    later: Annotated[str, typer.Argument(metavar="B", help="The later one.")],
    columns: Annotated[bool, typer.Option("--side-by-side", help="Two columns of plain text.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say which facts changed between two jobs, or two reports of one."""
    from connectors.models.cross_encoders import Entailment
    from shoeleather.report.changes.compare import compare as compare_snapshots
    from shoeleather.report.changes.render import render_changes, side_by_side
    from shoeleather.report.changes.snapshots import find_snapshot
    from tasks.collect.extracting import basic_aids
    from tasks.collect.rereading import readers_with

    settings = load_settings()
    root = settings.jobs_dir
    before, after = find_snapshot(root, earlier, as_baseline=True), find_snapshot(root, later)
    with Entailment.opened(settings.entailment_model, settings.data_dir) as entailment:
        changes = compare_snapshots(before, after, readers_with(basic_aids(settings), entailment)).changes
    if as_json:
        print_json(changes)
    elif columns:
        print(side_by_side(changes, shutil.get_terminal_size((120, 0)).columns), end="")
    else:
        print(render_changes(changes, after.report.goal), end="")


def _with_chosen_company(brief: Brief) -> Brief:
    from interfaces.cli.interview import with_chosen_company  # slow to import

    return with_chosen_company(brief, load_settings())


def _describe_ending(folder: JobFolder) -> None:
    from shoeleather.report.changes.render import tally
    from shoeleather.report.signoff import signed_off_changes

    job, short = folder.job(), folder.path.name[-6:]
    if folder.checksums_file.exists():
        report = folder.report()
        answered = sum(question.status == "answered" for question in report.questions)
        questions = counted(len(report.questions), "question")
        print(f"Report ({report.status}): {answered} of {questions} answered, {counted(len(report.gaps), 'gap')}.")
        print(folder.markdown_file)
        if changes := signed_off_changes(folder):
            print(f"{changes.headline}\n{tally(changes)}.".strip())
            print(folder.changes_file.with_suffix(".md"))
        if pending := sum(source.archive_status == "pending" for source in report.sources):
            print(f"{counted(pending, 'page')} yet to be archived: `research archive {short}` sees to it.")
        print(f"Read it with `research view {short}`, and check it with `research verify {short}`.")
    if job.status == JobStatus.WAITING:
        print(f"An agent leads this job, through research-mcp. Ask yours to go on with the research {job.id}.")
    elif job.status != JobStatus.COMPLETED:
        print(f"The job's status is {job.status}. `research resume {short}` goes on with it.")


def _find_job(reference: str) -> JobFolder:
    return find_job(load_settings().jobs_dir, reference)


def _open_in_browser(folder: JobFolder, as_json: bool) -> None:
    page = folder.html_file
    if not page.exists():  # the job has not finished
        from tasks.publish.files import web_report

        settings = load_settings()
        page = settings.data_dir / "cache" / "reports" / f"{folder.path.name}.html"
        write_atomically(page, web_report(folder, settings).render(), mode=0o600)
    if as_json:
        print_json({"path": page})
    else:
        print(page, flush=True)
        if not webbrowser.open(page.as_uri()):
            note("No browser was found. Open that file in one.")


def _findings(folder: JobFolder) -> list[Finding]:
    from shoeleather.report.signoff import with_reviews

    return with_reviews(folder, folder.findings())


def _print_findings(folder: JobFolder) -> None:
    for finding in _findings(folder):
        print(f"{finding.id}  {f'({plain(finding.review.status)}) ' if finding.review else ''}{plain(finding.claim)}")
        for quote in finding.quotes:
            source = folder.source(quote.source)
            if plain(quote.text) != plain(finding.claim):
                print(f"        “{plain(quote.text)}”")
            print(f"        {plain(source.name or source.url)}{f', {plain(quote.where)}' if quote.where else ''}\n")


def _print_requests(folder: JobFolder, as_json: bool) -> None:
    from tasks.outbound import Request

    requests = read_lines(folder.outbound_file, Request)[0]
    if as_json:
        return print_json(requests)
    for sent in requests:
        body = sent.body or (f"({counted(sent.body_bytes, 'byte')})" if sent.body_bytes else "")
        print(plain(f"{sent.ts.astimezone():%Y-%m-%d %H:%M:%S} {sent.method} {sent.url} {body}"))
    if not requests:
        print("The job sent no request.")
