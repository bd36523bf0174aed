"""What to search and read next. Everything here goes to the web, so callers pass only evidence that may be shared."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from prompts.steps import Assistant
from shoeleather.records import QuestionStatus
from shoeleather.text.names import find_names
from shoeleather.text.terms import STOP_WORDS, terms, words
from tasks.answer.evidence import Evidence, Excerpt, party_names
from tasks.intake.planning import Inquiry
from tasks.vetting import Rejection, is_instruction, one_line, vet_label

BEST_EXCERPTS = 3
EXTRA_WORDS = 4


class Leads(BaseModel):
    queries: list[str] = []
    urls: list[str] = []
    rejected: list[Rejection] = []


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


def _trusted(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    return [excerpt for excerpt in excerpts if not is_instruction(excerpt.text)]


def _is_linked(link_text: str, excerpt: Excerpt) -> bool:
    return len(link_text) > 3 and link_text in one_line(excerpt.text)


def _still_sought(question: Inquiry, excerpts: list[Excerpt]) -> str:
    found = {*terms(excerpts[0].text), *terms(" ".join(find_names(question.text)))}
    sought = [word for word in words(question.text) if word not in STOP_WORDS and not set(terms(word)) <= found]
    return " ".join(sought[:EXTRA_WORDS])
