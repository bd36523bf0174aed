"""Rounds of search, read, rank and leads."""

from connectors.http.urls import is_excluded
from flows.collecting import rank_all, search_web, take_in_pages
from flows.countering import seek_counter_evidence
from flows.fanning import each, stage
from flows.lookups import screen_names, take_in_records
from flows.ownership import follow_ownership
from flows.progress import report_evidence
from shoeleather.records import QuestionStatus
from tasks.gather.leads import leads_from, queries_after
from tasks.gather.steps import fill_row, suggest_queries
from tasks.intake.planning import Inquiry
from tasks.workspace import workspace


@stage("search, read and rank, cycle {cycle}")
def gather(job_id: str, cycle: int, rounds: int | None = None) -> bool:
    """Collect evidence, following leads while they bring new sources. Returns whether there is more to state."""
    work = workspace(job_id)
    stated_before = work.book.stated()
    follow_ownership(job_id, cycle)
    for round_number in range(1, (rounds or work.depth.rounds) + 1):
        new_sources = _search_and_read(job_id, cycle)
        rank_all(job_id)
        report_evidence(work.folder, round_number, work.book.evidence.values())
        if _build_on_answers(job_id):
            rank_all(job_id)
        if (
            not work.brief.web
            or work.limits.cut_short
            or round_number == rounds
            or (round_number > 1 and not new_sources)
        ):
            break
        _follow_leads(job_id)
        if not work.book.frontier.untried:
            break
    # A register that failed in the last cycle has been asked again by now.
    if follow_ownership(job_id, cycle) + screen_names(job_id, cycle):
        rank_all(job_id)
    seek_counter_evidence(job_id, cycle)
    _fill_rows(job_id)
    return bool(work.book.stated() - stated_before)


def _search_and_read(job_id: str, cycle: int) -> int:
    frontier = workspace(job_id).book.frontier
    frontier.add_results(search_web(job_id, frontier.take_queries(), cycle))
    new_records = take_in_records(job_id, cycle)  # last, so that their documents are read first
    return new_records + take_in_pages(job_id, frontier.take_pages())


def _build_on_answers(job_id: str) -> bool:
    """The names in one question's answer widen the ranking for those that depend on it. Returns whether any is new."""
    work = workspace(job_id)
    book, is_new = work.book, False
    for question in (question for question in book.plan.questions if question.after and not question.topic):
        queries = queries_after(question, [book.shareable[earlier] for earlier in question.after], work.depth.queries)
        is_new |= bool(book.add_hints(question.id, queries))
    return is_new


def _follow_leads(job_id: str) -> None:
    work = workspace(job_id)
    book = work.book
    for question in book.plan.open_questions:
        leads = leads_from(question, book.shareable[question.id], book.links, work.depth.queries)
        built_on = queries_after(question, [book.shareable[earlier] for earlier in question.after], work.depth.queries)
        book.frontier.add_queries(question.id, built_on + leads.queries)
        book.frontier.add_pages(url for url in leads.urls if not is_excluded(url, work.brief.exclude_domains))
    for question, queries in ask_for_queries(job_id, book.plan.open_questions):
        book.frontier.add_queries(question.id, queries)


def ask_for_queries(job_id: str, questions: list[Inquiry]) -> list[tuple[Inquiry, list[str]]]:
    """A chat model's queries for those that are still open. They also widen the search of what was already read."""
    work = workspace(job_id)
    book = work.book
    still_open = [question for question in questions if book.evidence[question.id].status != QuestionStatus.ANSWERED]
    asked = still_open if work.assistant.can("follow up") else []
    suggested = []
    for question, leads in zip(asked, each(suggest_queries, job_id, asked), strict=True):
        book.reject(leads.rejected)
        suggested.append((question, book.add_hints(question.id, leads.queries)))
    return suggested


def _fill_rows(job_id: str) -> None:
    work = workspace(job_id)
    rows = (q for q in work.book.plan.questions if q.kind == "row" and not q.source and work.assistant.can("fill"))
    asked = [row for row in rows if work.book.evidence[row.id].status != QuestionStatus.ANSWERED]
    work.book.evidence |= {row.id: found for row, found in zip(asked, each(fill_row, job_id, asked), strict=True)}
