"""Finishing the archiving of a job that has ended."""

from contextlib import closing

from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Source
from shoeleather.settings import Settings
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import owning, refuse_if_owned
from shoeleather.store.verification import verify
from tasks.archiver import Archiver, cited_pages
from tasks.intake.record import Intake
from tasks.publishing import amending


def archive_job(folder: JobFolder, settings: Settings, seconds: float, force: bool) -> list[Source]:
    """Returns the cited pages, each with its state."""
    refuse_if_owned(folder)
    brief = read_record(folder.intake_file, Intake).brief
    if brief.private:
        raise UsageError("The job is private, and saves are public.")
    if not brief.archive and not force:
        raise UsageError("The job ran with --no-archive, and saves are public. Add --force to send its URLs.")
    report = folder.report()
    if problems := verify(folder).problems:  # new checksums must not cover up damage
        raise ShoeleatherError(f"The job does not verify, so it was left as it is. {problems[0]}")
    # Each capture is sealed as it comes, so that none is lost to a failure later in the wait.
    with owning(folder), closing(Archiver(folder, settings)) as archiver:
        archiver.take(report)
        archiver.finish(seconds)
    with amending(folder, settings):
        pass  # which puts the links into the report
    return [folder.source(sha256) for sha256 in cited_pages(report)]
