"""Finding the subject in the company registers, and following its owners upwards."""

from flows.lookups import make_lookups
from shoeleather.records.evidence import Subject
from tasks.lookups.choosing import registers_for
from tasks.ownership.linked import identifiers_of, searches_for_other_names
from tasks.ownership.replies import replies_in
from tasks.ownership.tracing import REACH, trace
from tasks.workspace import workspace


def follow_ownership(job_id: str, cycle: int) -> int:
    """Makes the lookups that each layer of owners calls for. Returns the number of new sources."""
    work = workspace(job_id)
    book, brief = work.book, work.brief
    if not (registers := registers_for(book.plan, brief)):
        return 0
    [name] = book.plan.subjects
    identifiers = brief.identifiers if brief.subject == name else {}
    in_files = book.identities.numbers_in_files(book.index_as_read, name)
    earlier = work.previous.snapshot.report.ownership if work.previous and work.previous.snapshot else None
    before = earlier.parties[0] if earlier and earlier.parties else None
    new_sources, tried = 0, set[str]()
    while True:
        replies = replies_in(book.attempts, work.folder.text)
        book.trace = trace(name, identifiers, replies, registers, REACH[brief.depth], in_files, before)
        if not (due := [lookup for lookup in book.trace.wanted if lookup.address not in tried]):
            break
        tried |= {lookup.address for lookup in due}
        new_sources += make_lookups(job_id, due, cycle)
    # A register that was down in the last cycle may now show a second company, and undo the choice.
    parties = book.trace.ownership.parties
    book.know_subject(Subject(name=name, identifiers=identifiers_of(parties[0]) if parties else {}))
    for question_id, queries in searches_for_other_names(book.plan, book.trace.ownership):
        book.frontier.add_queries(question_id, queries)
    return new_sources
