"""Checks a stored ownership against its quotes: each tie is read again, and each stake is worked out again."""

from collections.abc import Iterator, Mapping

from shoeleather.records import Finding, Statement
from shoeleather.records.ownership import Ownership, Party, Tie
from shoeleather.rules.registers.lines import Line
from shoeleather.rules.registers.reading import tie_in
from shoeleather.rules.registers.stakes import stakes_in

_SAID = {"kind", "is_current", "role", "shares", "votes", "control", "since", "until"}


def ownership_faults(ownership: Ownership, findings: Mapping[str, Finding], titles: Mapping[str, str]) -> Iterator[str]:
    """`titles` are those of the sources, each of which gives the number or LEI of the company whose record it is."""
    parties = {party.id: party for party in ownership.parties}
    cited = {finding_id for one in ownership.citing for finding_id in one.finding_ids}
    if missing := sorted(one for one in cited if one not in findings or not findings[one].quotes):
        yield f"it cites finding {missing[0]}, which is not in the report"
        return
    for tie in ownership.ties:
        holder, company = parties.get(tie.holder), parties.get(tie.company)
        quotes = [findings[finding_id].quotes[0] for finding_id in tie.finding_ids]
        if not (holder and company and quotes and all(_says(Line(quote.text), holder, tie) for quote in quotes)):
            yield f"tie {tie.id} is not what its quote says"
        elif not all(_is_of(company, titles.get(quote.source, "")) for quote in quotes):
            yield f"tie {tie.id} quotes the record of another company"
    if ownership.stakes != (stakes_in(ownership.parties[0].id, ownership.ties) if parties else []):
        yield "its stakes do not follow from its ties"


def tells_its_stake(statement: Statement, ownership: Ownership | None) -> bool:
    """Whether a statement of a stake names its holder, gives its range and cites its lines."""
    stakes = {stake.party: stake for stake in ownership.stakes} if ownership else {}
    names = {party.id: party.name for party in ownership.parties} if ownership else {}
    if not (stake := stakes.get(statement.stake or "")) or stake.party not in names:
        return False
    words = statement.text
    for name in sorted(names.values(), key=len, reverse=True):  # a name may hold a percentage
        words = words.replace(name, "")
    has_range = f" {stake.shares} " in words and words.count("%") == 2 if stake.shares else "%" not in words
    return has_range and names[stake.party] in statement.text and statement.finding_ids == stake.finding_ids


def _says(line: Line, holder: Party, tie: Tie) -> bool:
    if not (read := tie_in(line)):
        return False
    is_holder = read[0].name in holder.names and read[0].born in ("", holder.born)
    return is_holder and read[1].model_dump(include=_SAID) == tie.model_dump(include=_SAID)


def _is_of(company: Party, title: str) -> bool:
    return any(code and title.endswith(f" {code})") for code in (company.number, company.lei))
