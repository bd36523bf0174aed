"""Bringing a job back under its disk cap, and a watch back to the number of runs that it keeps."""

from contextlib import suppress
from uuid import UUID

import httpx

from shoeleather.records.changes import Baseline, Changes
from shoeleather.settings import Settings
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.text.plurals import counted
from tasks.watching.history import runs_of, trim


def prune(folder: JobFolder, cap_bytes: float) -> None:
    """Deletes sources that nothing quotes, largest first."""
    spared = _quoted(folder)
    candidates = [source for source in folder.sources() if source.sha256 not in spared]
    pruned = set()
    for source in sorted(candidates, key=lambda source: -folder.original_file(source).stat().st_size):
        if folder.source_bytes > cap_bytes:
            folder.delete_source(source)
            pruned.add(source.sha256)
    folder.store_coverage(
        attempt.model_copy(update={"pruned": True}) if attempt.source in pruned else attempt
        for attempt in folder.coverage()
    )
    rest = " The cited sources alone are over the cap, and are kept." if folder.source_bytes > cap_bytes else ""
    folder.log("research", "pruned", f"Deleted {counted(len(pruned), 'uncited source')} to meet the disk cap.{rest}")


def trim_watch(settings: Settings, watch: str, keep: int, run_id: str | None) -> None:
    """Deletes a watch's old runs from this disk and from Prefect. What Prefect refuses now goes the next time."""
    jobs = [job for _, job in runs_of(settings, watch)]
    trim(settings, watch, keep)
    if not run_id or len(jobs) < keep:
        return
    from prefect.exceptions import ObjectNotFound  # slow to import

    from tasks.runtime.flow_runs import trim_runs

    kept = {job.id for _, job in runs_of(settings, watch)}
    with suppress(httpx.HTTPError, ObjectNotFound):
        trim_runs(UUID(run_id), {job.id for job in jobs} - kept, kept, before=jobs[keep - 1].created_at)


def _quoted(folder: JobFolder) -> set[str | None]:
    quoted: set[str | None] = {quote.source for finding in folder.findings() for quote in finding.quotes}
    if folder.changes_file.exists():
        quoted.update(quote.source for quote in read_record(folder.changes_file, Changes).quotes())
    if folder.baseline_file.exists():
        quoted.update(place.source for place in read_record(folder.baseline_file, Baseline).places if place.tracked)
    return quoted
