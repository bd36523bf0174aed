"""A report's weaknesses, sent back to gather."""

from flows.fanning import each, stage
from flows.gather import ask_for_queries
from shoeleather.records import QuestionStatus
from shoeleather.text.plurals import counted
from tasks.critique.review import Critique, find_weaknesses, other_queries, settling_queries, store_critique
from tasks.critique.sceptic import Interview
from tasks.critique.steps import doubt_findings
from tasks.intake.planning import Inquiry
from tasks.workspace import workspace


@stage("look for gaps, cycle {cycle}")
def critique(job_id: str, cycle: int, is_last: bool) -> bool:
    """Queue follow-ups for what is unanswered, disputed or thinly sourced. Returns whether there are any."""
    work = workspace(job_id)
    book, frontier = work.book, work.book.frontier
    assert book.report
    review = Critique(weaknesses=find_weaknesses(book.report))
    weakness_of = {weakness.question_id: weakness for weakness in review.weaknesses}
    weak = [question for question in book.plan.open_questions if question.id in weakness_of]
    can_search = work.brief.web and bool(frontier.pages_left)

    # With no web, a model that reads has already asked for what it wanted to see.
    has_asked = not work.brief.web and work.assistant.can("select")
    for question, interview in [] if is_last or has_asked else _doubt(job_id, weak):
        hints = book.add_hints(question.id, interview.queries)
        weakness_of[question.id].doubts = interview.doubts
        weakness_of[question.id].queries += frontier.add_queries(question.id, hints) if can_search else hints
    if can_search:
        review.untried_leads = frontier.untried
        review.retried = frontier.retry_unanswered()
        settling = settling_queries(book.plan, book.shareable, book.index_as_read)
        for question in weak:
            queries = [*settling[question.id], *other_queries(question, book.shareable[question.id])]
            weakness_of[question.id].queries += frontier.add_queries(question.id, queries)
    elif not (work.brief.web or is_last or has_asked):
        for question, queries in ask_for_queries(job_id, [question for question in weak if not question.topic]):
            weakness_of[question.id].queries += queries

    store_critique(work.folder, cycle, review)
    outlook = "there is more to try" if review.has_follow_ups else "nothing is left to try"
    work.folder.log("critique", "reviewed", f"{counted(len(weak), 'question')} open or thinly sourced; {outlook}.")
    return review.has_follow_ups


def _doubt(job_id: str, weak: list[Inquiry]) -> list[tuple[Inquiry, Interview]]:
    """The hard questions: disputed ones first, then those with only part of an answer or none."""
    work = workspace(job_id)
    assert work.book.report
    order = [QuestionStatus.DISPUTED, QuestionStatus.PARTIAL, QuestionStatus.UNANSWERED]
    status = {question.id: QuestionStatus(question.status) for question in work.book.report.questions}
    # Hints do not steer a playbook's topics, so without the web a query could change nothing for them.
    steerable = [q for q in weak if not q.topic or (work.brief.web and not q.topic.is_collection)]
    hard = sorted(
        (q for q in steerable if status[q.id] in order), key=lambda question: order.index(status[question.id])
    )
    asked = hard[: 2 * work.depth.queries] if work.assistant.can("doubt") else []
    interviews = each(doubt_findings, job_id, asked)
    work.book.reject(rejection for interview in interviews for rejection in interview.rejected)
    return list(zip(asked, interviews, strict=True))
