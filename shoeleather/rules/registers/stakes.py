"""Works out effective stakes along the chains of owners, and checks a stored ownership against its quotes."""

import math
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction

from shoeleather.records import Finding, Statement
from shoeleather.records.ownership import Band, Chain, Darkness, DarkSpot, Ownership, Party, Stake, Tie, TieKind
from shoeleather.rules.registers.lines import Line, tie_in

_MAX_CHAINS = 2000

_Range = tuple[Fraction, Fraction]

_SAID = {"kind", "is_current", "role", "shares", "votes", "control", "since", "until"}


def stakes_in(subject: str, ties: Sequence[Tie]) -> list[Stake]:
    """Returns the stake of each party above the subject, the nearest first. No chain passes a party twice."""
    above = holdings(ties)
    chains: dict[str, list[list[Tie]]] = defaultdict(list)
    waiting = deque([tie] for tie in above[subject])
    count = 0
    # Past the limit, a chain is followed only to a party that has none yet.
    while waiting:
        chain = waiting.popleft()
        holder = chain[-1].holder
        if any(tie.company == holder for tie in chain):
            continue
        count += 1
        if count <= _MAX_CHAINS or holder not in chains:
            chains[holder].append(chain)
            waiting += ([*chain, tie] for tie in above[holder])
    return [_stake(party, own, not above[party], count > _MAX_CHAINS) for party, own in chains.items()]


def holdings(ties: Sequence[Tie]) -> dict[str, list[Tie]]:
    """Returns, by company, the ties that chains follow: one for each holder, though two registers name it."""
    above: dict[str, list[Tie]] = defaultdict(list)
    current = [tie for tie in ties if tie.is_current]
    for kind in (TieKind.OWNER, TieKind.PARENT):
        for tie in current:
            if tie.kind == kind and all(other.holder != tie.holder for other in above[tie.company]):
                above[tie.company].append(tie)
    # An ultimate parent only bridges a break in the chain, and does so from as high as it can.
    for tie in reversed(current):
        if tie.kind == TieKind.ULTIMATE_PARENT and tie.holder not in reached(tie.company, above):
            above[tie.company].append(tie)
    return above


def reached(company: str, above: dict[str, list[Tie]]) -> set[str]:
    """Returns the company and every party above it."""
    found, waiting = {company}, [company]
    while waiting:
        new = {tie.holder for tie in above[waiting.pop()]} - found
        found |= new
        waiting += new
    return found


def without_rejected(ownership: Ownership, kept: Collection[str]) -> Ownership:
    """Returns what stands on the findings that are kept. The chain goes dark where a tie has fallen."""
    if not ownership.parties:
        return ownership
    left, subject = ownership.model_copy(deep=True), ownership.parties[0].id
    standing = [tie for tie in left.ties if all(one in kept for one in tie.finding_ids)]
    companies = reached(subject, holdings(standing))
    fallen = (
        tie.company for tie in left.ties if tie not in standing and tie.is_current and tie.kind != TieKind.OFFICER
    )
    reason = "A line that names who controls it was rejected."
    left.dark += [DarkSpot(party=party, kind=Darkness.REJECTED, reason=reason) for party in dict.fromkeys(fallen)]
    left.ties = [tie for tie in standing if tie.company in companies]
    named = companies | {tie.holder for tie in left.ties}
    left.parties = [party for party in left.parties if party.id in named]
    for party in left.parties:
        if not all(one in kept for one in party.finding_ids):
            party.finding_ids, party.former_names = [one for one in party.finding_ids if one in kept], []
    left.dark = [spot for spot in left.dark if spot.party in companies and all(one in kept for one in spot.finding_ids)]
    left.stakes = stakes_in(subject, left.ties)
    return left


def ownership_faults(ownership: Ownership, findings: Mapping[str, Finding], titles: Mapping[str, str]) -> Iterator[str]:
    """Reads each tie again from its quote, works out each stake again, and yields what differs.

    `titles` are those of the sources, each of which gives the number or LEI of the company whose record it is.
    """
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
    """Says whether a statement of a stake names its holder, gives its range and cites its lines."""
    stakes = {stake.party: stake for stake in ownership.stakes} if ownership else {}
    names = {party.id: party.name for party in ownership.parties} if ownership else {}
    if not (stake := stakes.get(statement.stake or "")) or stake.party not in names:
        return False
    words = statement.text
    for name in sorted(names.values(), key=len, reverse=True):  # a name may hold a percentage
        words = words.replace(name, "")
    has_range = f" {stake.shares} " in words and words.count("%") == 2 if stake.shares else "%" not in words
    return has_range and names[stake.party] in statement.text and statement.finding_ids == stake.finding_ids


def _stake(party: str, chains: Sequence[list[Tie]], is_top: bool, may_be_more: bool) -> Stake:
    products = [_product(chain) for chain in chains]
    total: _Range | None = None
    if ranges := [product for product in products if product]:
        low, high = sum((low for low, _ in ranges), Fraction()), sum((high for _, high in ranges), Fraction())
        # A register counts what is held indirectly too, so a sum of the whole or more has counted some shares twice.
        total = (
            low if low < 1 else max(low for low, _ in ranges),
            Fraction(1) if may_be_more else min(high, Fraction(1)),
        )
    return Stake(
        party=party,
        shares=_band(total),
        chains=[
            Chain(tie_ids=[tie.id for tie in chain], shares=_band(product))
            for chain, product in zip(chains, products, strict=True)
        ],
        is_top=is_top,
        finding_ids=list(dict.fromkeys(one for chain in chains for tie in chain for one in tie.finding_ids)),
    )


def _product(chain: Sequence[Tie]) -> _Range | None:
    low = high = Fraction(1)
    for tie in chain:
        if not tie.shares:
            return None
        low, high = low * Fraction(tie.shares.low) / 100, high * Fraction(tie.shares.high) / 100
    return low, high


def _band(shares: _Range | None) -> Band | None:
    """Rounds outwards, to two places, so that the range still holds the true figure."""
    if not shares:
        return None
    return Band(low=math.floor(shares[0] * 10_000) / 100, high=math.ceil(shares[1] * 10_000) / 100)


def _says(line: Line, holder: Party, tie: Tie) -> bool:
    if not (read := tie_in(line)):
        return False
    is_holder = read[0].name in holder.names and read[0].born in ("", holder.born)
    return is_holder and read[1].model_dump(include=_SAID) == tie.model_dump(include=_SAID)


def _is_of(company: Party, title: str) -> bool:
    return any(code and title.endswith(f" {code})") for code in (company.number, company.lei))
