"""Asking a connector about the people and companies behind the subject."""

from collections.abc import Iterator, Mapping

from tasks.answer.evidence import Evidence
from tasks.gather.leads import names_in_answers
from tasks.intake.planning import Plan
from tasks.lookups.lookup import Lookup


def screenings(plan: Plan, shareable: Mapping[str, Evidence], most: int | None = None) -> Iterator[Lookup]:
    questions = {question.id: question for question in plan.questions}
    for lookup in plan.lookups:
        if lookup.screens and (question := questions.get(lookup.question_id or "")):
            names = names_in_answers(question, [shareable[earlier] for earlier in question.after])
            yield from (lookup.model_copy(update={"query": name, "screens": False}) for name in names[:most])
