"""The functions that `shoeleather` exports. Each takes the path of a job's folder."""

import re
import time
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from shoeleather.errors import UsageError
from shoeleather.records import Event, Finding, Job, Report, ReviewStatus, Source
from shoeleather.records.changes import Changes
from shoeleather.store.files import typed_path
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import goes_on, observed_job, recovered

if TYPE_CHECKING:
    from shoeleather.store.verification import Verification

FOLLOW_SECONDS = 0.3
NOT_READ_AGAIN = (
    "Originals were not read again, so text given as new or removed may only have moved on its page, or have been "
    "extracted differently. `research compare` checks for both."
)


class SourceWithText(Source):
    text: str
    """What a quote's `start` and `end` index."""


def read_job(job_dir: str | PathLike[str]) -> Job:
    """Returns a job's goal, status and cost. One whose process has died is `interrupted`."""
    return observed_job(_folder(job_dir))


def read_report(job_dir: str | PathLike[str]) -> Report:
    """Returns the latest report, without what was rejected."""
    return _folder(job_dir).report()


def iter_findings(job_dir: str | PathLike[str]) -> Iterator[Finding]:
    """Yields every finding so far, cited or not, with its `review`. Those that were rejected are left out."""
    from shoeleather.report.signoff import with_reviews

    folder = _folder(job_dir)
    findings = with_reviews(folder, folder.findings()) if folder.review_file.exists() else folder.findings()
    return (finding for finding in findings if not (finding.review and finding.review.status == ReviewStatus.REJECTED))


def read_source(job_dir: str | PathLike[str], sha256: str) -> SourceWithText:
    """Returns the record and text of the source that a quote's `source` names."""
    folder = _folder(job_dir)
    if not (re.fullmatch(r"[0-9a-f]{64}", sha256) and folder.source_file(sha256).exists()):
        raise UsageError(f"{folder.path} has no source {sha256[:100]!r}. Give the whole SHA-256, as a quote has it.")
    return SourceWithText.model_validate(folder.source(sha256).model_dump() | {"text": folder.text(sha256)})


def tail_events(job_dir: str | PathLike[str], *, follow: bool = False) -> Iterator[Event]:
    """Yields a job's log from the start. With `follow`, it waits for more until the job ends."""
    return _events(_folder(job_dir), follow)


def verify(path: str | PathLike[str], *, timestamp_roots: Path | None = None) -> "Verification":
    """Checks a job's folder or an evidence pack, offline. What fails is listed in `problems`, not raised.

    `timestamp_roots` is a PEM file of the roots that may sign a pack's time stamp. By default they are Mozilla's.
    """
    from shoeleather.store import verification

    if (pack := typed_path(path)).is_file():
        return verification.verify_pack(pack, timestamp_roots)
    if not pack.exists():
        raise UsageError(f"There is no file or folder {pack}.")
    return verification.verify(_folder(path), timestamp_roots)


def compare(earlier: str | PathLike[str], later: str | PathLike[str]) -> Changes:
    """Returns which facts changed between two jobs, in the shape of changes.json."""
    from shoeleather.report.changes import snapshots
    from shoeleather.report.changes.compare import compare as compare_snapshots
    from shoeleather.report.changes.snapshots import Readers

    # The readers of files lie outside this package, so it says when they were missed.
    missed: list[Source] = []

    def whole_text(source: Source, _: bytes) -> str:
        if source.extension == "html":
            missed.append(source)
        return ""

    before, after = snapshots.baseline_of(_folder(earlier)), snapshots.snapshot_of(_folder(later))
    changes = compare_snapshots(before, after, Readers(lambda source, _: missed.append(source), whole_text)).changes
    changes.caveat = NOT_READ_AGAIN if missed else ""
    return changes


def _folder(job_dir: str | PathLike[str]) -> JobFolder:
    folder = recovered(JobFolder(typed_path(job_dir).absolute()))
    if not folder.job_file.is_file():
        raise UsageError(f"{folder.path} is not a job's folder: it has no job.json.")
    folder.job()  # refuses a newer format
    return folder


def _events(folder: JobFolder, follow: bool) -> Iterator[Event]:
    offset = 0
    while True:
        has_more = follow and goes_on(folder)
        events, offset = folder.events(offset)
        yield from events
        if not has_more:
            return
        time.sleep(FOLLOW_SECONDS)
