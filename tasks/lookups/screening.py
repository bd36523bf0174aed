"""Asking a connector about the people and companies behind the subject."""

from collections.abc import Iterator, Mapping, Sequence

from connectors.lookup.discovery import discover
from shoeleather.text.name_matching import Grade, compare_names
from tasks.answer.evidence import Evidence
from tasks.gather.leads import names_in_answers
from tasks.intake.planning import Plan
from tasks.lookups.lookup import Lookup
from tasks.ownership.linked import Linked


def screenings(
    plan: Plan,
    shareable: Mapping[str, Evidence],
    linked: Sequence[Linked] = (),
    most: int | None = None,
    most_linked: int | None = None,
) -> Iterator[Lookup]:
    """Yields a lookup for each name that the registers give, and then for each other name in the answers."""
    questions = {question.id: question for question in plan.questions}
    for lookup in plan.lookups:
        if lookup.screens and (question := questions.get(lookup.question_id or "")):
            yield from (_about(lookup, one.name, one.party.born) for one in linked[:most_linked])
            names = names_in_answers(question, [_outside_registers(shareable[one]) for one in question.after])
            others = [name for name in names if not any(_is_named(one, name) for one in linked)]
            for name in others[:most]:
                yield _about(lookup, name, next((one.party.born for one in linked if one.may_be(name)), ""))


def _outside_registers(evidence: Evidence) -> Evidence:
    """The parties of a register's line are known, and its other fields, such as "South African", name nobody."""
    return evidence.model_copy(update={"excerpts": [one for one in evidence.excerpts if not one.is_in_ownership]})


def _is_named(linked: Linked, name: str) -> bool:
    return linked.may_be(name) and compare_names(name, linked.name) >= Grade.FULL


def _about(lookup: Lookup, name: str, born: str) -> Lookup:
    spec = discover().connectors.get(lookup.connector)
    birth = {"born": born} if born and spec and "born" in spec.options.model_fields else {}
    return lookup.model_copy(update={"query": name, "options": lookup.options | birth, "screens": False})
