"""Publishes each version of a report, and at the end prunes and seals the job, sends its notices and backs it up."""

from collections.abc import Callable

from shoeleather.records import CompletionReason, JobStatus, QuestionStatus, Report
from shoeleather.records.changes import Baseline, Changes
from shoeleather.report.signoff import inherit_decisions
from shoeleather.store.checksums import write_checksums
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.ledger import Ledger
from shoeleather.text.plurals import counted
from tasks.collect.sources import Sources
from tasks.publish import notices
from tasks.publish.archiver import Archiver
from tasks.publish.backups import back_up, catch_up, mark_unsynced
from tasks.publish.ending import end
from tasks.publish.files import write_html, write_report
from tasks.publish.watch_runs import is_overtaken
from tasks.run import Run

_ENDINGS = {
    CompletionReason.GOAL_COMPLETE: "every question has an answer",
    CompletionReason.EXHAUSTED: "some questions are open, and there was nothing left to try",
    CompletionReason.TIME_CAP: "it ran out of time",
    CompletionReason.BUDGET_CAP: "it spent its budget",
    CompletionReason.TASK_CAP: "it has searched and read as much as it was allowed to",
    CompletionReason.DISK_CAP: "its sources took all the disk space that they were allowed",
}


class Publisher:
    """Shows a running job to the outside: its progress, each version of its report, and its copy in the bucket."""

    def __init__(
        self, run: Run, sources: Sources, show_progress: Callable[[float, str], None] = lambda percent, doing: None
    ) -> None:
        self._run, self._sources, self._show_progress = run, sources, show_progress
        self._archiver = Archiver(run.folder, run.settings)

    def close(self) -> None:
        self._archiver.close()

    def begin(self, percent: float, doing: str) -> None:
        back_up(self._run.folder, self._run.brief.s3, self._run.settings)
        self._run.folder.log("research", "stage", doing, "debug")
        self._show_progress(percent, doing)

    def publish(self, report: Report) -> None:
        folder = self._run.folder
        self._archive(report)
        # A resumed job passes through the cycles that it has already published.
        if not folder.report_file.exists() or folder.report().cycle <= report.cycle:
            self._store(report)

    def publish_last(self, report: Report) -> None:
        """Waits a while for the web archive, so that the report can link to its copies."""
        self._archive(report)
        if self._archiver.taken:
            self._store(report)  # so that dying in the wait loses nothing
        self._archiver.finish(self._run.settings.archive_wait_seconds)
        self._store(report)

    def _archive(self, report: Report) -> None:
        if self._run.brief.archive:
            self._archiver.take(report)

    def _store(self, report: Report) -> None:
        inherit_decisions(self._run.folder, report.findings)
        write_report(self._run.folder, report, self._sources.attempts)


def completion_reason(run: Run, ledger: Ledger, is_spent: bool) -> CompletionReason:
    """`is_spent` says that the depth's cycles or pages ran out."""
    if run.limits.is_asked_to_stop:
        return CompletionReason.USER_STOPPED
    if run.limits.cut_short:
        return run.limits.cut_short
    if run.folder.source_bytes > run.limits.disk_cap_bytes:
        return CompletionReason.DISK_CAP
    if ledger.refused_a_call:
        return CompletionReason.BUDGET_CAP
    researched = (QuestionStatus.ANSWERED, QuestionStatus.DISPUTED)
    if all(question.status in researched for question in run.folder.report().questions):
        return CompletionReason.GOAL_COMPLETE
    return CompletionReason.TASK_CAP if is_spent else CompletionReason.EXHAUSTED


def finish(run: Run, ledger: Ledger, reason: CompletionReason, changes: Changes | None = None) -> None:
    folder, settings = run.folder, run.settings
    folder.finished_file.unlink(missing_ok=True)  # coverage.json holds it all, and some sources are about to go
    if folder.source_bytes > run.limits.disk_cap_bytes:
        _prune(folder, run.limits.disk_cap_bytes)
    write_html(folder, settings)
    write_checksums(folder)
    # Before the job counts as completed, so that dying here cannot leave a change untold.
    if reason != CompletionReason.USER_STOPPED:
        notices.post(folder, _notices(run, changes), settings)
    if run.brief.s3:
        mark_unsynced(folder, run.brief.s3)
    note_spending(run, ledger)
    if reason == CompletionReason.USER_STOPPED:
        end(folder, JobStatus.STOPPED, "Stopped, with a report of what was found so far.", completion_reason=reason)
    else:
        end(folder, JobStatus.COMPLETED, f"Finished: {_ENDINGS[reason]}.", completion_reason=reason)
    if back_up(folder, run.brief.s3, settings):
        catch_up(settings)


def note_spending(run: Run, ledger: Ledger) -> None:
    """Does nothing once the job has ended, when its folder may be on its way to the bucket."""
    run.folder.update_running_job(cost_usd=round(ledger.spent_usd, 6), seconds_run=round(run.limits.seconds_run, 1))


def _notices(run: Run, changes: Changes | None) -> list[notices.Notice]:
    job = run.folder.job()
    if not changes:
        return [notices.of_report(job, run.folder.report())]
    if is_overtaken(run.settings, job):
        return []
    return notices.of_changes(job, changes) + notices.of_outages(job, changes, run.settings.notify_unchecked_runs)


def _prune(folder: JobFolder, cap_bytes: float) -> None:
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


def _quoted(folder: JobFolder) -> set[str | None]:
    quoted: set[str | None] = {quote.source for finding in folder.findings() for quote in finding.quotes}
    if folder.changes_file.exists():
        quoted.update(quote.source for quote in read_record(folder.changes_file, Changes).quotes())
    if folder.baseline_file.exists():
        quoted.update(place.source for place in read_record(folder.baseline_file, Baseline).places if place.tracked)
    return quoted
