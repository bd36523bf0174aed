"""Commands that move jobs to and from a bucket, or delete them."""

import sys
from typing import Annotated

import typer

from interfaces.cli.options import BucketUrl
from interfaces.cli.output import AsJson, JobReference, note, print_json
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.settings import load_settings
from shoeleather.store.files import read_record
from shoeleather.store.jobs import describe_job, find_job, readable_jobs
from shoeleather.store.locks import JobIsBusy
from shoeleather.text.plurals import counted

NO_BUCKET = "Name the bucket with --s3 s3://bucket/prefix, or set RESEARCH_S3."

commands = typer.Typer()


@commands.command()
def sync(
    reference: Annotated[str | None, typer.Argument(metavar="[JOB]", help="By default, every job.")] = None,
    s3: BucketUrl = None,
    as_json: AsJson = False,
) -> None:
    """Merge jobs with their copies in the bucket. A job uses its own bucket, if any, unless you name another."""
    from connectors.errors import ConnectorError
    from tasks.plan.intake import Intake
    from tasks.plan.preflight import bucket_for
    from tasks.publish.backups import sync_both_ways
    from tasks.runtime.connection import show_sign_offs

    settings = load_settings()
    root = settings.jobs_dir
    folders = [find_job(root, reference)] if reference else [folder for folder, _ in readable_jobs(root, note)]
    urls = {f: bucket_for(s3 or read_record(f.intake_file, Intake).brief.s3, settings) for f in folders}
    if not any(urls.values()) and not bucket_for(s3, settings):
        raise UsageError(NO_BUCKET)
    sent: dict[str, int] = {}
    has_failed = False
    for folder, url in urls.items():
        try:
            if url:
                sent |= sync_both_ways(folder, url, settings, note)
        except ConnectorError:
            raise
        except ShoeleatherError as error:
            has_failed |= bool(reference) or not isinstance(error, JobIsBusy)
            note(f"Not sent: {error}")
    show_sign_offs(settings, folders)
    if as_json:
        print_json({"files_sent": sent})
    else:
        print(f"Synced {counted(len(sent), 'job')}, by sending {counted(sum(sent.values()), 'file')}.")
    if has_failed:
        raise typer.Exit(1)


@commands.command()
def pull(reference: JobReference, s3: BucketUrl = None, as_json: AsJson = False) -> None:
    """Fetch a whole job from the bucket, check it against its checksums, and merge it with any copy here."""
    from connectors.bucket import Bucket
    from tasks.plan.preflight import bucket_for
    from tasks.publish.bucket import find_in_bucket
    from tasks.publish.bucket import pull as pull_job
    from tasks.runtime.connection import show_sign_offs

    settings = load_settings()
    if reference.lower().startswith("s3://"):
        s3, _, reference = reference.rstrip("/").rpartition("/")
    if not (url := bucket_for(s3, settings)):
        raise UsageError(NO_BUCKET)
    bucket = Bucket(url, settings)
    name = find_in_bucket(bucket, reference)
    folder = pull_job(bucket, name, settings, say=note)[0]
    show_sign_offs(settings, [folder])
    print_json(describe_job(folder)) if as_json else print(f"Pulled {name} to {folder.path}")


@commands.command()
def delete(
    reference: JobReference,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask, even on a terminal.")] = False,
    as_json: AsJson = False,
) -> None:
    """Remove a job from this disk, the search index and the memory."""
    from interfaces.services.storage import delete_job

    settings = load_settings()
    folder = find_job(settings.jobs_dir, reference)
    if sys.stdin.isatty() and not yes:
        typer.confirm(f"Delete {folder.path.name}, with its sources?", abort=True, err=True)
    delete_job(folder, settings, note)
    print_json({"deleted": folder.path.name}) if as_json else print(f"Deleted {folder.path.name}.")
    note("Any copies in exports, later jobs, a bucket or a shared Prefect server remain.")
