"""Commands that start, stop and go on with jobs."""

import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli.options import BRIEF_OPTIONS, BucketUrl, JobOptions, cap_options, password_options, taking
from interfaces.cli.output import AsJson, JobReference, note, print_json, show_progress
from interfaces.cli.setup import offer_setup
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records import JobStatus
from shoeleather.settings import load_settings
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import describe_job, find_job
from shoeleather.text.plurals import counted

GOAL_HELP = 'What you want to know, such as "Due diligence on Acme Ltd".'

commands = typer.Typer()


@commands.command()
@taking(*BRIEF_OPTIONS, password_options)
def run(given: JobOptions, goal: Annotated[str, typer.Argument(help=GOAL_HELP)], as_json: AsJson = False) -> None:
    """Research a goal in the foreground, and write a cited report."""
    from interfaces.control import run_job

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
    from interfaces.cli.interview import interview
    from interfaces.control import start_job

    settings = load_settings()
    with tempfile.TemporaryDirectory() as scratch:
        spent = Path(scratch, "ledger.jsonl")
        if sys.stdin.isatty() and not skip_intake:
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
    from interfaces.control import stop_job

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
    from interfaces.control import resume_job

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
    from interfaces.control import resume_job

    if not any(map(str.isalnum, task)):
        raise UsageError("--task is empty. Say what else to find out.")
    conclude(resume_job(reference, load_settings(), note, show_progress, question=task, caps=given), as_json)


def _with_chosen_company(brief: Brief) -> Brief:
    from interfaces.cli.entities import with_chosen_company  # slow to import

    return with_chosen_company(brief, load_settings())


def conclude(folder: JobFolder, as_json: bool) -> None:
    if as_json:
        print_json(describe_job(folder))
    else:
        _describe_ending(folder)
    status = folder.job().status
    has_report = status in (JobStatus.COMPLETED, JobStatus.STOPPED) and folder.checksums_file.exists()
    if not has_report and status != JobStatus.WAITING:
        raise typer.Exit(1)


def _describe_ending(folder: JobFolder) -> None:
    from shoeleather.report.changes.rendering import tally
    from shoeleather.report.signoff.changes import signed_off_changes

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
