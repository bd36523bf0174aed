"""The names that the registers tie to the subject, each with what tells it from a namesake."""

from collections.abc import Iterator
from dataclasses import dataclass

from shoeleather.records.evidence import Subject
from shoeleather.records.ownership import Ownership, Party, TieKind
from shoeleather.rules.registers.wording import tie_to_subject
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.terms import has_legal_form
from tasks.intake.planning import Plan

MOST_NAMES_SEARCHED = 3
GRAVE = 5


@dataclass(frozen=True)
class Linked:
    name: str
    party: Party
    tie: str
    """What the name is to the subject, such as "a director of Acme Ltd"."""

    @property
    def subject(self) -> Subject:
        return Subject(name=self.name, identifiers=identifiers_of(self.party))

    def may_be(self, name: str) -> bool:
        """Texts leave out a person's middle names, but a company with a shorter name is another company."""
        if self.party.is_person and has_legal_form(name):  # Ann Lee Ltd is not its director
            return False
        is_in_full = self.party.is_person and len(name.split()) > 1
        return compare_names(name, self.name) >= (Grade.SHORT if is_in_full else Grade.FULL)


def identifiers_of(party: Party) -> dict[str, str]:
    given = {"born": party.born, "registration": party.number, "lei": party.lei}
    return {key: value for key, value in given.items() if value}


def linked_names(ownership: Ownership | None) -> list[Linked]:
    """A cap may cut the list, so it runs from the subject's other names to owners, officers and those who left."""
    if not (ownership and ownership.parties):
        return []
    subject = ownership.parties[0]
    linked = [Linked(subject.name, subject, f"the registered name of {ownership.name}")]
    linked += [Linked(name, subject, f"a former name of {subject.name}") for name in subject.former_names]
    linked = [one for one in linked if compare_names(one.name, ownership.name) < Grade.SAME]
    ties = sorted(ownership.ties, key=lambda tie: tie.until, reverse=True)
    ties.sort(key=lambda tie: (not tie.is_current, tie.kind == TieKind.OFFICER))
    others = [ownership.party(holder) for holder in dict.fromkeys(tie.holder for tie in ties) if holder != subject.id]
    told = [Linked(party.name, party, tie_to_subject(ownership, party)) for party in others]
    for one in list(told):
        # A director may be filed with a middle name, and as an owner without it.
        spellings = [name for name in one.party.other_names if compare_names(name, one.name) < Grade.SAME]
        told += [Linked(name, one.party, one.tie) for name in spellings]
        told += [Linked(name, one.party, f"a former name of {one.name}, {one.tie}") for name in one.party.former_names]
    return linked + told


def searches_for_other_names(plan: Plan, ownership: Ownership) -> Iterator[tuple[str, list[str]]]:
    """Yields the searches for grave trouble under the subject's other names, in a queue of their own for each topic."""
    names = [one.name for one in linked_names(ownership) if one.party is ownership.parties[0]][:MOST_NAMES_SEARCHED]
    for question in plan.questions:
        if question.topic and any(ask.seriousness >= GRAVE for ask in question.topic.asks):
            queries = [query.replace("{subject}", name) for query in question.topic.queries[:1] for name in names]
            yield f"{question.id} under other names", queries
