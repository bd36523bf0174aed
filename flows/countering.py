"""Searching against the main conclusions, on the web and among the sources already read."""

from flows.analysis import read_with_model
from flows.collecting import rank_all, search_web, take_in_pages
from flows.fanning import each
from shoeleather.text.plurals import counted
from tasks.reasoning.countering import query_against, state, targets
from tasks.reasoning.steps import search_against
from tasks.workspace import workspace

PAGES_AGAINST_EACH = 2


def seek_counter_evidence(job_id: str, cycle: int) -> None:
    work = workspace(job_id)
    book = work.book
    if work.brief.web and _search_the_web(job_id, cycle):
        rank_all(job_id)
    # In between, so that the model reads the newest pages, and what it picks is searched against too.
    read_with_model(job_id)
    conclusions = targets(book.plan, book.evidence, book.index)
    [book.countered] = each(search_against, job_id, [conclusions]) if conclusions else [[]]
    for countered in book.countered:
        # A copy, because the shareable evidence may be the same object, and this search saw local files.
        book.evidence[countered.question_id] = book.evidence[countered.question_id].model_copy()
        state(book.evidence[countered.question_id], countered)
    if conclusions:
        against = f"{counted(len(conclusions), 'conclusion')}, and found something against"
        work.folder.log("gather", "countered", f"Tested {against} {sum(bool(c.found) for c in book.countered)}.")


def _search_the_web(job_id: str, cycle: int) -> int:
    book = workspace(job_id).book
    queries = []
    for question, conclusion in targets(book.plan, book.shareable, book.index_as_read):
        query = query_against(question, conclusion, book.plan, book.index_as_read)
        book.counter_queries[question.id][query] = None
        queries.append(query)
    searches = search_web(job_id, book.frontier.mark_searched(queries), cycle)
    book.frontier.note_unanswered(searches)
    return take_in_pages(job_id, book.frontier.take_now(u for s in searches for u in s.urls[:PAGES_AGAINST_EACH]))
