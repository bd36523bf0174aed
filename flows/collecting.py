"""Searching, reading and ranking side by side, for any stage."""

from flows.fanning import each, each_while_allowed
from flows.progress import report_readings, report_searches
from tasks.answer.evidence import Evidence
from tasks.gather.ranking import ranking_batches
from tasks.gather.searching import Search
from tasks.gather.steps import rank, ranking_state, read_page, search
from tasks.ownership.stating import with_registers
from tasks.reading import Reading, with_members
from tasks.workspace import workspace


def search_web(job_id: str, queries: list[str], cycle: int) -> list[Search]:
    work = workspace(job_id)
    queries = work.limits.within_task_cap(queries if work.searcher.has_providers else [])
    searches = each_while_allowed(search, job_id, queries, cycle, recall=lambda q: work.recalled.search(q, cycle))
    work.book.file_attempts(attempt for found in searches for attempt in found.attempts)
    report_searches(work.folder, searches)
    return searches


def read_pages(job_id: str, urls: list[str]) -> list[Reading]:
    work = workspace(job_id)
    urls = work.limits.within_task_cap(urls)
    return with_members(each_while_allowed(read_page, job_id, urls, recall=work.recalled.page))


def take_in_pages(job_id: str, urls: list[str]) -> int:
    """Returns the number of new sources."""
    work = workspace(job_id)
    readings = read_pages(job_id, urls)
    report_readings(work.folder, "gather", readings)
    return work.book.file_readings(readings)


def rank_all(job_id: str) -> None:
    work = workspace(job_id)
    book = work.book
    book.set_namesakes_apart()

    def ranked(public_only: bool) -> dict[str, Evidence]:
        batches = each(rank, job_id, ranking_batches(book.plan), public_only, ranking_state(work))
        return {question_id: evidence for batch in batches for question_id, evidence in batch.items()}

    book.evidence = ranked(public_only=False)
    # Leads come from a ranking that never saw a local file, so not even the choice of a lead depends on its text.
    book.shareable = ranked(public_only=True) if book.keeps_private(work.brief) else dict(book.evidence)
    if book.trace:
        certain = book.plan, book.trace, book.attempts, book.index
        book.evidence = with_registers(book.evidence, *certain)
        book.shareable = with_registers(book.shareable, *certain, public_only=book.keeps_private(work.brief))
    book.shareable |= {question.id: Evidence() for question in book.plan.questions if question.is_private}
