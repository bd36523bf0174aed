"""Says what to search and read next. It all goes to the web, so callers pass only evidence that may be shared."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from connectors.http.urls import is_excluded
from prompts import steps
from prompts.steps import Assistant
from shoeleather.records import QuestionStatus
from shoeleather.text.names import find_names
from shoeleather.text.terms import STOP_WORDS, terms, words
from tasks.answer.answers import Answers
from tasks.answer.library import Library
from tasks.answer.models import Models
from tasks.answer.specific import answer
from tasks.collect.agenda import Agenda
from tasks.collect.sources import Sources
from tasks.evidence import Evidence, Excerpt, party_names
from tasks.plan.questions import Inquiry
from tasks.run import Run
from tasks.vetting import Rejection, is_instruction, one_line, vet_label

BEST_EXCERPTS = 3
EXTRA_WORDS = 4


class Leads(BaseModel):
    queries: list[str] = []
    urls: list[str] = []
    rejected: list[Rejection] = []


def build_on_answers(run: Run, agenda: Agenda, answers: Answers) -> bool:
    """The names in one question's answer widen the ranking for those that depend on it. Returns whether any is new."""
    dependent = [question for question in agenda.plan.questions if question.after and not question.topic]
    added = [agenda.add_hints(one.id, _built_on(one, answers, run.depth.queries)) for one in dependent]
    return any(added)


def follow_leads(run: Run, models: Models, sources: Sources, agenda: Agenda, answers: Answers) -> None:
    """Queues the searches and pages that the answers so far lead to."""
    frontier, limit = agenda.frontier, run.depth.queries
    for question in agenda.plan.open_questions:
        leads = leads_from(question, answers.shareable[question.id], sources.links, limit)
        frontier.add_queries(question.id, _built_on(question, answers, limit) + leads.queries)
        frontier.add_pages(url for url in leads.urls if not is_excluded(url, run.brief.exclude_domains))
    for question, queries in ask_for_queries(run, models, agenda, answers, agenda.plan.open_questions):
        frontier.add_queries(question.id, queries)


def ask_for_queries(
    run: Run, models: Models, agenda: Agenda, answers: Answers, questions: Sequence[Inquiry]
) -> list[tuple[Inquiry, list[str]]]:
    """Gives a chat model's queries for those that are still open. They also widen the search of what was read."""
    if not models.assistant.can("follow up"):
        return []
    asked = [question for question in questions if answers.evidence[question.id].status != QuestionStatus.ANSWERED]

    def suggest_queries(question: Inquiry) -> Leads:
        return model_leads(
            models.assistant, run.brief.goal, question, answers.shareable[question.id], run.depth.queries
        )

    suggested = run.runner.each(suggest_queries, asked, "follow up: {0.text}".format)
    run.problems.reject(rejection for leads in suggested for rejection in leads.rejected)
    return [(one, agenda.add_hints(one.id, leads.queries)) for one, leads in zip(asked, suggested, strict=True)]


def leads_from(question: Inquiry, evidence: Evidence, links: Mapping[str, Mapping[str, str]], limit: int) -> Leads:
    """The names and links in the best passages."""
    excerpts = _trusted(evidence.answering if question.topic else evidence.excerpts[:BEST_EXCERPTS])
    urls = [url for e in excerpts for text, url in links.get(e.source, {}).items() if _is_linked(text, e)]
    if question.topic:
        follows = question.topic.follow_names or question.topic.connections
        queries = party_names(excerpts, known=[question.subject or ""]) if follows else []
    else:
        queries = [f"{name} {_still_sought(question, excerpts)}".strip() for name in new_names(question, evidence)]
    return Leads(queries=queries[: 2 * limit], urls=urls[:limit])


def queries_after(question: Inquiry, earlier: Sequence[Evidence], limit: int) -> list[str]:
    """The question, asked of the people and companies in the answers that it builds on."""
    names = names_in_answers(question, earlier, BEST_EXCERPTS)[:limit]
    if question.subject:
        return [query.replace(question.subject, name) for query in question.queries[:1] for name in names]
    named = set(words(" ".join(find_names(question.text))))
    sought = [word for word in words(question.text) if word not in STOP_WORDS and word not in named]
    return [" ".join([name, *sought[:EXTRA_WORDS]]) for name in names]


def names_in_answers(question: Inquiry, earlier: Sequence[Evidence], of_each: int | None = None) -> list[str]:
    answers = _trusted([e for evidence in earlier for e in evidence.answering[:of_each] if not e.may_be_namesake])
    return party_names(answers, known=[question.subject or question.text])


def new_names(question: Inquiry, evidence: Evidence) -> list[str]:
    excerpts = _trusted(evidence.excerpts[:BEST_EXCERPTS])
    others = [one_line(name) for excerpt in excerpts for name in find_names(excerpt.text) if name in excerpt.text[1:]]
    names = dict.fromkeys(party_names(excerpts, known=[question.text]) + others)
    return [name for name in names if not set(terms(name)) <= set(terms(question.text))]


def model_leads(assistant: Assistant, goal: str, question: Inquiry, evidence: Evidence, limit: int) -> Leads:
    leads = Leads()
    if evidence.status != QuestionStatus.ANSWERED and not (question.topic and question.topic.is_collection):
        # Quotes, not claims: a claim may have been written with a local file in view.
        quotes = [one_line(excerpt.text) for excerpt in _trusted(evidence.excerpts[:BEST_EXCERPTS])]
        for query in assistant.follow_up(question.text, quotes, limit):
            if vetted := vet_label("query", query, [goal, question.text, *quotes], leads.rejected):
                leads.queries.append(vetted)
    return leads


def _built_on(question: Inquiry, answers: Answers, limit: int) -> list[str]:
    return queries_after(question, [answers.shareable[earlier] for earlier in question.after], limit)


def _trusted(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    return [excerpt for excerpt in excerpts if not is_instruction(excerpt.text)]


def _is_linked(link_text: str, excerpt: Excerpt) -> bool:
    return len(link_text) > 3 and link_text in one_line(excerpt.text)


def _still_sought(question: Inquiry, excerpts: list[Excerpt]) -> str:
    found = {*terms(excerpts[0].text), *terms(" ".join(find_names(question.text)))}
    sought = [word for word in words(question.text) if word not in STOP_WORDS and not set(terms(word)) <= found]
    return " ".join(sought[:EXTRA_WORDS])


TURNS = 3
FIRST_QUOTES = 4
QUOTES_IN_REPLY = 2


class Interview(BaseModel):
    doubts: list[str] = []
    queries: list[str] = []
    rejected: list[Rejection] = []


def question_findings(
    assistant: Assistant, library: Library, goal: str, question: Inquiry, evidence: Evidence
) -> Interview:
    """The queries go to the web, so callers pass only a library and evidence that may be shared."""
    interview, excerpts = Interview(), evidence.excerpts[:FIRST_QUOTES]
    for _ in range(TURNS):
        quotes = list(dict.fromkeys(one_line(excerpt.text) for excerpt in excerpts if not is_instruction(excerpt.text)))
        if not (raised := steps.doubt(assistant, question.text, quotes, interview.doubts)):
            break
        known = [goal, question.text, *quotes]
        doubt = vet_label("doubt", raised.doubt, known, interview.rejected)
        query = vet_label("query", raised.query, known, interview.rejected)
        if not query or query in interview.queries:
            break
        interview.doubts.append(doubt or query)
        interview.queries.append(query)
        excerpts = answer(library, query, (), 0, FIRST_QUOTES).excerpts[:QUOTES_IN_REPLY] + excerpts
    return interview
