"""A report's weaknesses, sent back to gather."""

from flows.synthesis import Version
from shoeleather.text.plurals import counted
from tasks.analyse.critique import (
    Critique,
    doubt_findings,
    find_weaknesses,
    other_queries,
    settling_queries,
    store_critique,
)
from tasks.answer.leads import ask_for_queries
from tasks.answer.models import Models
from tasks.collect.agenda import Agenda
from tasks.collect.sources import Sources
from tasks.run import Run, stage


@stage("look for gaps, cycle {cycle}")
def critique(
    run: Run, models: Models, sources: Sources, agenda: Agenda, version: Version, cycle: int, is_last: bool
) -> bool:
    """Queue follow-ups for what is unanswered, disputed or thinly sourced. Returns whether there are any."""
    frontier, answers = agenda.frontier, version.draft.answers
    review = Critique(weaknesses=find_weaknesses(version.report))
    weakness_of = {weakness.question_id: weakness for weakness in review.weaknesses}
    weak = [question for question in agenda.plan.open_questions if question.id in weakness_of]
    can_search = run.brief.web and bool(frontier.pages_left)

    # With no web, a model that reads has already asked for what it wanted to see.
    may_ask = not is_last and (run.brief.web or not models.assistant.can("select"))
    if may_ask:
        for question, interview in doubt_findings(run, models, sources, weak, version.report, answers):
            hints = agenda.add_hints(question.id, interview.queries)
            weakness_of[question.id].doubts = interview.doubts
            weakness_of[question.id].queries += frontier.add_queries(question.id, hints) if can_search else hints
    if can_search:
        review.untried_leads = frontier.untried
        review.retried = frontier.retry_unanswered()
        settling = settling_queries(agenda.plan, answers.shareable, sources.index_as_read)
        for question in weak:
            queries = [*settling[question.id], *other_queries(question, answers.shareable[question.id])]
            weakness_of[question.id].queries += frontier.add_queries(question.id, queries)
    elif may_ask and not run.brief.web:
        for question, queries in ask_for_queries(run, models, agenda, answers, [q for q in weak if not q.topic]):
            weakness_of[question.id].queries += queries

    store_critique(run.folder, cycle, review)
    outlook = "there is more to try" if review.has_follow_ups else "nothing is left to try"
    run.folder.log("critique", "reviewed", f"{counted(len(weak), 'question')} open or thinly sourced; {outlook}.")
    return review.has_follow_ups
