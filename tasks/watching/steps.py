"""The task that compares a watch's run with the one before."""

from shoeleather.records.changes import Baseline, Changes
from shoeleather.report.changes.comparing import compare
from shoeleather.report.changes.rendering import tally
from shoeleather.report.changes.snapshots import snapshot_of
from shoeleather.store.documents import store_document
from shoeleather.store.files import write_record
from tasks.caching import uncached_task
from tasks.intake.goals import choose_for
from tasks.publishing import write_changes
from tasks.rereading import readers_with
from tasks.watching.screening import grave_flags
from tasks.workspace import workspace

QUERIES_KEPT = 8


@uncached_task("compare with the run before")
def record_changes(job_id: str) -> Changes:
    work = workspace(job_id)
    folder, previous = work.folder, work.previous
    assert previous
    # A run may be taken up after its baseline was deleted.
    if not previous.snapshot and (stored := write_changes(folder)) and stored.before:
        return stored
    snapshot, plan = snapshot_of(folder), work.book.plan
    if previous.snapshot:
        playbook, subjects = plan.playbook, plan.subjects
        if not playbook:  # the watch has questions of its own
            playbook, subjects = choose_for(work.brief, None, work.settings.home)
        snapshot.lead_with(grave_flags(work.library(), playbook, subjects, previous.texts) if playbook else [])
    comparison = compare(previous.snapshot, snapshot, readers_with(work.fetcher.reader.aids, work.entailment))
    changes = comparison.changes
    changes.caveat = previous.caveat
    changes.search_outage_runs = previous.search_outage_runs + 1 if changes.after.unanswered_searches else 0
    for version in comparison.older:
        store_document(folder, version.source, version.document, version.original)
    write_record(folder.changes_file, changes)
    changes = write_changes(folder) or changes
    # A run that could not see the true baseline must not replace it, or what changed since would never be reported.
    if previous.snapshot or not previous.caveat:
        queries = {question: own[-QUERIES_KEPT:] for question, own in work.book.hints.items() if own}
        write_record(
            folder.baseline_file,
            Baseline(places=comparison.places, queries=queries, search_outage_runs=changes.search_outage_runs),
        )
    folder.log("watch", "compared", f"{tally(changes)}.")
    return changes
