"""A model that doubts the findings, and a ranker that answers it from what has been read."""

from pydantic import BaseModel

from prompts import steps as investigating
from prompts.steps import Assistant
from tasks.answer.evidence import Evidence
from tasks.answer.library import Library
from tasks.answer.specific import answer
from tasks.intake.planning import Inquiry
from tasks.vetting import Rejection, is_instruction, one_line, vet_label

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
        if not (raised := investigating.doubt(assistant, question.text, quotes, interview.doubts)):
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
