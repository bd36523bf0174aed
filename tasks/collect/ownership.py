"""Follows a company's owners upwards, layer by layer, and lists the names that the registers tie to it."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from shoeleather.records.evidence import Subject
from shoeleather.records.ownership import Darkness, DarkSpot, Ownership, Party, Tie, TieKind
from shoeleather.rules.identity.clues import agree
from shoeleather.rules.registers.lines import THROUGH_A_TRUST, Label, Line, tie_in
from shoeleather.rules.registers.stakes import holdings, reached, stakes_in
from shoeleather.rules.registers.wording import tie_to_subject
from shoeleather.settings.playbooks import GRAVEST
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.terms import has_legal_form
from tasks.collect.registers import Located, Registers, Reply, is_same_company, locate, merge, resolve
from tasks.plan.lookups import GLEIF, UK, Lookup
from tasks.plan.questions import Plan


class Reach(NamedTuple):
    layers: int  # of owners above the subject
    lookups: int  # in the registers
    names: int  # that are screened


REACH = {"quick": Reach(4, 20, 30), "standard": Reach(6, 50, 100), "deep": Reach(12, 200, 500)}

_DECLARATIONS = {
    Label.STATEMENT: (Darkness.STATEMENT, "Its register says: {}."),
    Label.EXEMPTION: (Darkness.EXEMPTION, "It is exempt from naming who controls it, {}."),
    Label.EXCEPTION: (Darkness.REPORTING_EXCEPTION, "It reports no parent to GLEIF, because {}."),
}


@dataclass(frozen=True)
class Trace:
    ownership: Ownership
    """In the place of findings' ids it has the keys of `lines`, since findings are made later."""
    lines: Mapping[str, Line]
    wanted: list[Lookup]
    """With their replies, the chain can be followed further."""


def trace(
    name: str,
    identifiers: Mapping[str, str],
    replies: Mapping[str, Reply],
    allowed: Collection[str],
    reach: Reach,
    numbers_in_files: Collection[str] = (),
    before: Party | None = None,
) -> Trace:
    """Asks no service itself. Make the lookups that it wants and call it again, until it wants none."""
    registers = Registers(replies, allowed, reach.lookups)
    resolved = resolve(registers, name, identifiers, numbers_in_files, before)
    ownership = Ownership(
        name=name,
        resolution=resolved.resolution,
        reason=resolved.reason,
        unchecked=resolved.unchecked,
        candidates=resolved.candidates,
        max_layers=reach.layers,
        max_lookups=reach.lookups,
    )
    if resolved.located:
        _expand(ownership, resolved.located, registers)
    cited = {key for one in ownership.citing for key in one.finding_ids}
    lines = {line.key: line for reply in replies.values() for line in reply.lines if line.key in cited}
    return Trace(ownership, lines, list(registers.wanted.values()))


def _expand(ownership: Ownership, subject: Located, registers: Registers) -> None:
    subject.party.id = "p1"
    ownership.parties.append(subject.party)
    waiting, followed = deque([(subject.party, 0)]), {subject.party.id}
    while waiting:
        company, layer = waiting.popleft()
        if layer == ownership.max_layers:
            reason = f"The job follows {layer} layers of owners. A greater --depth follows more."
            ownership.dark.append(DarkSpot(party=company.id, kind=Darkness.LIMIT, reason=reason))
            continue
        located = locate(registers, company, Grade.FULL) if layer else subject
        ownership.parties[ownership.parties.index(company)] = located.party
        ties = _add_ties(ownership, located, with_former_officers=not layer)
        above = [tie for tie in ties if tie.is_current and tie.kind != TieKind.OFFICER]
        ownership.dark += _dark_spots(located, above, ownership)
        for holder in (ownership.party(tie.holder) for tie in above):
            if not holder.is_person and holder.id not in followed:
                followed.add(holder.id)
                waiting.append((holder, layer + 1))
    ownership.stakes = stakes_in(subject.party.id, ownership.ties)
    ownership.dark += _circles(ownership)


def _add_ties(ownership: Ownership, located: Located, with_former_officers: bool) -> list[Tie]:
    ties: list[Tie] = []
    lines = [*located.lines.get(UK, []), *located.lines.get(GLEIF, [])]
    # Those with a date of birth come first, so that a secretary, who has none, can be known as a director.
    for named, tie in sorted(filter(None, map(tie_in, lines)), key=lambda read: read[0].is_person and not read[0].born):
        if tie.is_current or tie.kind != TieKind.OFFICER or with_former_officers:
            holder = _party_for(ownership, named, beside={other.holder for other in ties})
            ids = {"id": f"t{len(ownership.ties) + len(ties) + 1}", "holder": holder.id, "company": located.party.id}
            ties.append(tie.model_copy(update=ids))
    ownership.ties += ties
    return ties


def _party_for(ownership: Ownership, named: Party, beside: Collection[str]) -> Party:
    """`beside` are the parties that the same company's record has named."""
    fitting = [party for party in ownership.parties if _is_same(party, named, party.id in beside)]
    if len(fitting) == 1 or (fitting and not named.is_person):
        merge(fitting[0], named)
        return fitting[0]
    named.id = f"p{len(ownership.parties) + 1}"
    ownership.parties.append(named)
    return named


def _is_same(known: Party, named: Party, in_one_record: bool) -> bool:
    """Outside one company's record, a name alone never makes two parties one."""
    if known.is_person != named.is_person:
        return False
    grade = min(compare_names(name, named.name) for name in known.names)
    if known.born and named.born:
        return known.born == named.born and grade >= Grade.SHORT
    if is_same_company(known, named):
        return True
    has_other_number = known.number and named.number and not agree("registration", known.number, named.number)
    return in_one_record and grade >= Grade.FULL and not (has_other_number or (known.lei and named.lei))


def _dark_spots(located: Located, above: list[Tie], ownership: Ownership) -> list[DarkSpot]:
    party = located.party.id
    spots = [
        DarkSpot(party=party, kind=kind, reason=sentence.format(line.get(label)), finding_ids=[line.key])
        for lines in located.lines.values()
        for line in lines
        for label, (kind, sentence) in _DECLARATIONS.items()
        if line.get(label) and (label == Label.STATEMENT or not located.has_owners)
    ]
    for tie in (tie for tie in above if any(THROUGH_A_TRUST in control for control in tie.control)):
        holder = ownership.party(tie.holder).name
        reason = f"{holder} controls it through a trust, whose beneficiaries the register does not name."
        spots.append(DarkSpot(party=party, kind=Darkness.TRUST, reason=reason, finding_ids=tie.finding_ids))
    for connector, reply in located.failures.items():
        # Once the owners are known, neither GLEIF nor a long list of officers hides any.
        if reply.failure and not (located.has_owners and (connector == GLEIF or reply.failure == Darkness.LIMIT)):
            spots.append(DarkSpot(party=party, kind=reply.failure, reason=reply.reason))
    if not (spots or above):
        kind = Darkness.NONE_LISTED if located.lines else Darkness.NO_REGISTER
        spots.append(DarkSpot(party=party, kind=kind, reason=_why_nobody_is_named(located)))
    return spots


def _why_nobody_is_named(located: Located) -> str:
    party = located.party
    if UK in located.lines:
        return "Companies House lists nobody as having significant control of it now."
    if located.lines:
        return "It reports no parent to GLEIF, which does not name shareholders."
    if located.strangers:
        return f"The number that is given for it is that of {located.strangers[0].name}, which was not followed."
    if not (party.number or party.lei):
        return "No company number is given for it, and a name alone is not followed."
    place = f" It is registered in {party.jurisdiction}." if party.jurisdiction else ""
    return f"It was found in neither Companies House nor GLEIF, the only registers that are asked.{place}"


def _circles(ownership: Ownership) -> Iterator[DarkSpot]:
    """Yields the tie that closes each circle of owners."""
    above, order = holdings(ownership.ties), [party.id for party in ownership.parties]
    for tie in [tie for ties in above.values() for tie in ties]:
        if order.index(tie.holder) <= order.index(tie.company) and tie.company in reached(tie.holder, above):
            reason = f"The chain runs in a circle, back to {ownership.party(tie.holder).name}."
            yield DarkSpot(party=tie.company, kind=Darkness.CYCLE, reason=reason, finding_ids=tie.finding_ids)


MOST_NAMES_SEARCHED = 3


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
        if question.topic and any(ask.seriousness >= GRAVEST for ask in question.topic.asks):
            queries = [query.replace("{subject}", name) for query in question.topic.queries[:1] for name in names]
            yield f"{question.id} under other names", queries
