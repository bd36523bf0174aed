"""Finds a company in the registers. Only a number or an LEI links two records, and the names must then agree."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from shoeleather.records import Attempt, Outcome, last_lookups
from shoeleather.records.ownership import Darkness, Party, Resolution, TieKind
from shoeleather.rules.identity.clues import agree, are_apart
from shoeleather.rules.registers.lines import COMPANIES_HOUSE, Line, company_in, lines_in, tie_in, uk_number
from shoeleather.text.name_matching import Grade, compare_names, read_name
from tasks.plan.lookups import GLEIF, REGISTERS, UK, Lookup


@dataclass(frozen=True)
class Reply:
    records: Sequence[Sequence[Line]] = ()
    failure: Darkness | None = None
    """Why a part of the answer, or all of it, is missing."""
    reason: str = ""
    is_awaited: bool = False

    @property
    def lines(self) -> list[Line]:
        return [line for record in self.records for line in record]


def reply_of(connector: str, outcome: str, detail: str, has_failed: bool, records: Sequence[Sequence[Line]]) -> Reply:
    register = REGISTERS[connector]
    if outcome in (Outcome.FOUND, Outcome.EMPTY):
        return Reply(records)
    if outcome == Outcome.NEEDS_KEY:
        return Reply(records, Darkness.NEEDS_KEY, f"{register} could not be asked without a key. {detail}")
    if outcome == Outcome.PARTIAL:
        failure = Darkness.OUTAGE if has_failed else Darkness.LIMIT
        return Reply(records, failure, f"{register} was read only in part. {detail}")
    return Reply(records, Darkness.OUTAGE, f"{register} could not be checked. {detail}")


def replies_in(attempts: Sequence[Attempt], text_of: Callable[[str], str]) -> dict[str, Reply]:
    """Returns the reply to each lookup that a job has made in the registers, by its address."""
    reads = [read for read in attempts if read.is_record and read.where in REGISTERS]
    replies = {}
    for asked in (one for one in last_lookups(attempts) if one.where in REGISTERS):
        # A company's record is filed once, under whichever lookup gave it first.
        own = (read for read in reads if read.inside == asked.address or _is_record_of(read, asked))
        sources = dict.fromkeys(read.source for read in own if read.source)
        records = [lines_in(text_of(source), source) for source in sources]
        replies[asked.address] = reply_of(asked.where, asked.outcome, asked.detail, asked.worth_retrying, records)
    return replies


def _is_record_of(read: Attempt, asked: Attempt) -> bool:
    is_whole = not (asked.lookup and asked.lookup.options) and "candidate=" not in read.address
    return is_whole and read.where == asked.where and read.what.endswith(f" {asked.what})")


@dataclass
class Registers:
    """Gives the replies that are known, and notes the lookups that have yet to be made."""

    replies: Mapping[str, Reply]
    allowed: Collection[str]
    max_lookups: int
    wanted: dict[str, Lookup] = field(default_factory=dict)

    def ask(self, connector: str, query: str, kind: str = "") -> Reply:
        lookup = Lookup(connector=connector, query=query, options={"kind": kind} if kind else {}, traces=True)
        if connector not in self.allowed:
            return Reply((), Darkness.NOT_ASKED, f"{REGISTERS[connector]} is not among this job's sources.")
        if lookup.address in self.replies:
            return self.replies[lookup.address]
        if lookup.address not in self.wanted and len(self.replies) + len(self.wanted) >= self.max_lookups:
            reason = f"The job's {self.max_lookups} lookups in the registers were spent. A greater --depth allows more."
            return Reply((), Darkness.LIMIT, reason)
        self.wanted[lookup.address] = lookup
        return Reply((), Darkness.NOT_ASKED, f"The job ended before it could ask {REGISTERS[connector]}.", True)


_BRITISH_FORMS = {"limited", "plc", "llp", "company"}


@dataclass
class Located:
    """What the registers hold on one company."""

    party: Party
    lines: dict[str, list[Line]] = field(default_factory=dict)
    """Of its own records, by connector."""
    failures: dict[str, Reply] = field(default_factory=dict)
    strangers: list[Party] = field(default_factory=list)
    """Companies of another name that have its number or LEI."""

    @property
    def has_owners(self) -> bool:
        ties = (read[1] for line in self.lines.get(UK, []) if (read := tie_in(line)))
        return any(tie.kind == TieKind.OWNER and tie.is_current for tie in ties)


@dataclass(frozen=True)
class Resolved:
    resolution: Resolution
    reason: str
    unchecked: list[str]
    located: Located | None = None
    candidates: list[Party] = field(default_factory=list)


def resolve(
    registers: Registers,
    name: str,
    identifiers: Mapping[str, str],
    in_files: Collection[str] = (),
    before: Party | None = None,
) -> Resolved:
    """`in_files` are the company numbers that the user's files give for the name. They are never sent.

    `before` is the company that a watch followed in its last run.
    """
    place = identifiers.get("jurisdiction", "")
    if "registration" in identifiers or "lei" in identifiers:
        lei = re.sub(r"\W", "", identifiers.get("lei", "")).upper()
        sought = Party(name=name, number=identifiers.get("registration", ""), lei=lei, jurisdiction=place)
        return _by_identifier(locate(registers, sought, Grade.ALIKE, wants_lei=True))
    replies = [registers.ask(one, name, "candidates") for one in REGISTERS if one != UK or not _is_abroad(place)]
    unchecked = [reply.reason for reply in replies if reply.failure]
    candidates = [one for one in _candidates(replies) if not are_apart(one.jurisdiction, place)]
    # An outage must not hand a watch over to a namesake in the register that did answer.
    is_missed = before and unchecked and not any(is_same_company(one, before) for one in candidates)
    if before and is_missed and _name_grade(before, Party(name=name)) >= Grade.FULL:
        candidates.append(before)
    if not candidates or any(reply.is_awaited for reply in replies):
        return _none_found("that name", unchecked)
    followed = [one for one in candidates if before and is_same_company(one, before)]
    if len(candidates) > 1 and not followed:
        return Resolved(
            Resolution.UNRESOLVED, f"{len(candidates)} companies fit the name.", unchecked, None, candidates
        )
    only = (followed or candidates)[0]
    is_unasked = len(replies) > 1 and replies[0].failure in (Darkness.NEEDS_KEY, Darkness.OUTAGE)
    if is_unasked and not followed and _is_abroad(only.jurisdiction) and _has_british_form(name):
        reason = "One company outside the UK has the name, and a UK company may have it too."
        return Resolved(Resolution.UNRESOLVED, reason, unchecked, None, candidates)
    if only.number and in_files and not any(agree("registration", only.number, number) for number in in_files):
        reason = "One company has the name, but your files give another company number."
        return Resolved(Resolution.UNRESOLVED, reason, unchecked, None, candidates)
    sought = only.model_copy(update={"name": name, "other_names": [], "former_names": [], "finding_ids": []})
    located = locate(registers, sought, Grade.FULL, wants_lei=True)
    if located.strangers and not located.lines:
        return Resolved(Resolution.UNRESOLVED, "One company has a name like it.", unchecked, None, located.strangers)
    is_former = compare_names(located.party.name, name) < Grade.FULL
    reason = (
        f"It was chosen by name alone, as the only company found that {'has had' if is_former else 'has'} this name."
    )
    if len(candidates) > 1:
        reason = (
            f"The watch first chose it by name alone, and stays with it, though {len(candidates)} companies now fit."
        )
    return Resolved(Resolution.RESOLVED, reason, list(dict.fromkeys(unchecked + _unchecked(located))), located)


def locate(registers: Registers, sought: Party, least: Grade, wants_lei: bool = False) -> Located:
    """Reads a company's records. Unless `wants_lei`, an LEI is sought only if Companies House names no owner."""
    located = Located(sought.model_copy(deep=True))
    party = located.party
    if party.lei:
        _read(located, GLEIF, registers.ask(GLEIF, party.lei), least)
    is_british = party.registry == COMPANIES_HOUSE or not (GLEIF in located.lines or _is_abroad(party.jurisdiction))
    if is_british and (number := uk_number(party.number)):
        reply = registers.ask(UK, number)
        _read(located, UK, reply, least)
        if reply.is_awaited:
            return located
    is_lei_due = party.number and not party.lei and (wants_lei or not located.has_owners)
    if is_lei_due and (lei := _lei_of(registers, located, is_british, least)):
        _read(located, GLEIF, registers.ask(GLEIF, lei), least)
    return located


def is_same_company(one: Party, other: Party) -> bool:
    if one.lei and other.lei:
        return one.lei == other.lei
    if not (one.number and other.number and agree("registration", one.number, other.number)):
        return False
    if one.registry and one.registry == other.registry:
        return one.number == other.number
    return _name_grade(one, other) >= Grade.FULL and not are_apart(one.jurisdiction, other.jurisdiction)


def merge(party: Party, other: Party) -> None:
    """Adds to a party what another line says of it."""
    party.former_names += [name for name in other.former_names if _is_new(name, party.former_names)]
    party.other_names += [name for name in (other.name, *other.other_names) if name not in party.names]
    party.finding_ids += [one for one in other.finding_ids if one not in party.finding_ids]
    for name in ("born", "number", "registry", "lei", "jurisdiction", "status", "incorporated", "address"):
        setattr(party, name, getattr(party, name) or getattr(other, name))


def _by_identifier(located: Located) -> Resolved:
    unchecked = _unchecked(located)
    if located.lines:
        return Resolved(Resolution.RESOLVED, "It has the identifier that was given.", unchecked, located)
    if located.strangers:
        reason = "The identifier that was given belongs to a company of another name."
        return Resolved(Resolution.UNRESOLVED, reason, unchecked, None, located.strangers)
    return _none_found("that name and identifier", unchecked)


def _none_found(what: str, unchecked: list[str]) -> Resolved:
    if unchecked:
        reason = "Not every register could be checked, so this does not show that there is no such company."
        return Resolved(Resolution.COULD_NOT_CHECK, reason, unchecked)
    reason = (
        f"No company with {what} was found. Companies House has only UK companies, and GLEIF only those with an LEI."
    )
    return Resolved(Resolution.NOT_FOUND, reason, [])


def _unchecked(located: Located) -> list[str]:
    return [reply.reason for reply in located.failures.values()]


def _candidates(replies: Collection[Reply]) -> list[Party]:
    """A company that both registers give is one candidate."""
    candidates: list[Party] = []
    for found in filter(None, (company_in(record) for reply in replies for record in reply.records)):
        found.finding_ids = []
        if known := next((one for one in candidates if is_same_company(one, found)), None):
            merge(known, found)
        else:
            candidates.append(found)
    return candidates


def _read(located: Located, connector: str, reply: Reply, least: Grade) -> None:
    if reply.failure:
        located.failures[connector] = reply
    if not (found := company_in(reply.lines)):
        return
    party = located.party
    if _name_grade(party, found) < least:
        located.strangers.append(found.model_copy(update={"finding_ids": []}))
        return
    # A company's own record outranks what others say of it, and Companies House outranks GLEIF.
    if connector == UK or not located.lines:
        merge(found, party)
        for name, value in found.model_copy(update={"id": party.id}):
            setattr(party, name, value)
    else:
        merge(party, found)
    located.lines[connector] = reply.lines


def _lei_of(registers: Registers, located: Located, is_british: bool, least: Grade) -> str:
    """Registers abroad write one number in several ways, so the name is tried too."""
    party = located.party
    numbers = dict.fromkeys([party.number, (is_british and uk_number(party.number)) or party.number])
    searches = [(number, "number") for number in numbers] + ([] if party.registry else [(party.name, "candidates")])
    for query, kind in searches:
        reply = registers.ask(GLEIF, query, kind)
        for found in _candidates([reply]):
            has_number = found.number and agree("registration", found.number, party.number)
            if (
                has_number
                and _name_grade(party, found) >= least
                and not are_apart(party.jurisdiction, found.jurisdiction)
            ):
                return found.lei
        if reply.failure:
            located.failures[GLEIF] = reply
            break
    return ""


def _name_grade(one: Party, other: Party) -> Grade:
    return max(compare_names(ours, theirs) for ours in one.names for theirs in other.names)


def _is_new(name: str, known: Collection[str]) -> bool:
    return all(compare_names(name, other) < Grade.SAME for other in known)


def _has_british_form(name: str) -> bool:
    forms = read_name(name).forms
    return bool(forms - {"company"}) and forms <= _BRITISH_FORMS


def _is_abroad(place: str) -> bool:
    """Filers write the place freely, so only one that is known to be elsewhere rules out Companies House."""
    return any(are_apart(part, "GB") for part in re.split(r"[,/()]", place))
