"""Asking the connectors, side by side."""

from functools import partial

from connectors.lookup import has_name
from flows.fanning import each_while_allowed
from flows.progress import report_lookups
from tasks.lookups.choosing import unmixed
from tasks.lookups.clerk import Looked
from tasks.lookups.lookup import Lookup
from tasks.lookups.permitted import kept_local
from tasks.lookups.screening import screenings
from tasks.lookups.steps import look_up
from tasks.ownership.linked import linked_names
from tasks.ownership.tracing import REACH
from tasks.workspace import workspace


def take_in_records(job_id: str, cycle: int) -> int:
    """Makes the lookups that are due. Returns the number of new sources."""
    book = workspace(job_id).book
    return make_lookups(job_id, unmixed(book.frontier.take_lookups(), book.ownership), cycle)


def make_lookups(job_id: str, lookups: list[Lookup], cycle: int) -> int:
    """Returns the number of new sources."""
    work = workspace(job_id)
    book, clerk = work.book, work.clerk
    due = {lookup.address: lookup for lookup in map(clerk.dated, lookups)}

    def settled(lookup: Lookup) -> Looked | None:
        """A missing key is never cached, so a job that is resumed with the key makes the lookup."""
        return work.recalled.lookup(lookup, cycle) or (None if clerk.is_ready(lookup) else clerk.look_up(lookup, cycle))

    allowed = work.limits.within_task_cap(list(due.values()))
    answers = each_while_allowed(look_up, job_id, allowed, cycle, work.recalled.last_refusal(cycle), recall=settled)
    attempts = [answer.attempt for answer in answers]
    report_lookups(work.folder, attempts)
    book.frontier.failed_lookups += [due[attempt.address] for attempt in attempts if attempt.worth_retrying]
    book.frontier.add_in_turns([attempt.results for attempt in attempts])
    for attempt in attempts:
        if attempt.lookup:
            queries = [
                name if has_name(name, attempt.what) else f"{attempt.what} {name}" for name in attempt.lookup.names
            ]
            book.frontier.add_queries(attempt.address, queries)
    return book.file_lookups(attempts, [record for answer in answers for record in answer.records])


def screen_names(job_id: str, cycle: int) -> int:
    work = workspace(job_id)
    book, most = work.book, 2 * work.depth.records
    names = partial(screenings, book.plan, linked=linked_names(book.ownership), most=most)
    is_due = book.frontier.add_lookups(names(book.shareable, most_linked=REACH[work.brief.depth].names))
    is_due += book.frontier.add_lookups(kept_local(names(book.evidence, most_linked=0)))
    return take_in_records(job_id, cycle) if is_due else 0
