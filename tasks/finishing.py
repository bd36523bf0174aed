"""The last steps of a job: its seal, its notices and its copy in the bucket."""

from shoeleather.records import CompletionReason, JobStatus, QuestionStatus
from shoeleather.records.changes import Changes
from shoeleather.store.checksums import write_checksums
from shoeleather.store.files import read_record
from tasks import notices, outbox
from tasks.backups import back_up, catch_up, mark_unsynced
from tasks.ending import end
from tasks.intake.record import Intake
from tasks.pruning import prune, trim_watch
from tasks.publishing import write_html
from tasks.task_cache import forget_results
from tasks.watching.history import is_overtaken
from tasks.workspace import Workspace

_ENDINGS = {
    CompletionReason.GOAL_COMPLETE: "every question has an answer",
    CompletionReason.EXHAUSTED: "some questions are open, and there was nothing left to try",
    CompletionReason.TIME_CAP: "it ran out of time",
    CompletionReason.BUDGET_CAP: "it spent its budget",
    CompletionReason.TASK_CAP: "it has searched and read as much as it was allowed to",
    CompletionReason.DISK_CAP: "its sources took all the disk space that they were allowed",
}


def finish(work: Workspace, out_of_cycles: bool, changes: Changes | None) -> None:
    folder, settings = work.folder, work.settings
    job, reason = folder.job(), _reason(work, out_of_cycles)
    if folder.source_bytes > work.limits.disk_cap_bytes:
        forget_results(settings, job.id)  # first, since they point at sources that are about to go
        prune(folder, work.limits.disk_cap_bytes)
    write_html(folder, settings)
    write_checksums(folder)
    # Before the job counts as completed, so that dying here cannot leave a change untold.
    if reason != CompletionReason.USER_STOPPED:
        outbox.post(folder, _notices(work, changes), settings)
    if work.brief.s3:
        mark_unsynced(folder, work.brief.s3)
    work.note_spending()
    if reason == CompletionReason.USER_STOPPED:
        end(folder, JobStatus.STOPPED, "Stopped, with a report of what was found so far.", completion_reason=reason)
    else:
        end(folder, JobStatus.COMPLETED, f"Finished: {_ENDINGS[reason]}.", completion_reason=reason)
    if back_up(folder, work.brief.s3, settings):
        catch_up(settings)
    if job.watch and (keep := read_record(folder.intake_file, Intake).keep or settings.watch_keep):
        trim_watch(settings, job.watch, keep, job.flow_run_id)


def _notices(work: Workspace, changes: Changes | None) -> list[notices.Notice]:
    job = work.folder.job()
    if not changes:
        return [notices.of_report(job, work.folder.report())]
    if is_overtaken(work.settings, job):
        return []
    return notices.of_changes(job, changes) + notices.of_outages(job, changes, work.settings.notify_unchecked_runs)


def _reason(work: Workspace, out_of_cycles: bool) -> CompletionReason:
    if work.limits.is_asked_to_stop:
        return CompletionReason.USER_STOPPED
    if work.limits.cut_short:
        return work.limits.cut_short
    if work.folder.source_bytes > work.limits.disk_cap_bytes:
        return CompletionReason.DISK_CAP
    if work.ledger.refused_a_call:
        return CompletionReason.BUDGET_CAP
    researched = (QuestionStatus.ANSWERED, QuestionStatus.DISPUTED)
    if all(question.status in researched for question in work.folder.report().questions):
        return CompletionReason.GOAL_COMPLETE
    is_spent = out_of_cycles or not work.book.frontier.pages_left
    return CompletionReason.TASK_CAP if is_spent else CompletionReason.EXHAUSTED
