"""Puts an ownership into words. They say no more than the registers do: bands stay ranges, and control is no stake."""

import re
from collections.abc import Sequence

from shoeleather.records.ownership import Chain, Ownership, Party, Stake, Tie, TieKind

_AS_FILED = "directly or indirectly"  # the register does not say which
_CLOSED = ("dissolved", "converted closed", "closed", "removed", "inactive")  # as the two registers word it


def particulars(party: Party) -> str:
    """Returns what tells a party from its namesakes."""
    labelled = {"born": party.born, "company number": party.number, "LEI": party.lei}
    place = party.registry or party.jurisdiction
    return ", ".join([*(f"{label} {value}" for label, value in labelled.items() if value), *filter(None, [place])])


def candidate_line(party: Party) -> str:
    since = party.incorporated and f"incorporated {party.incorporated}"
    formerly = party.former_names and f"formerly {_listed(party.former_names)}"
    return "; ".join(filter(None, [particulars(party), party.status, since, party.address, formerly or ""]))


def identifier_of(party: Party) -> tuple[str, str]:
    """Returns the identifier that chooses a candidate. A number alone could be another register's too."""
    return ("registration", party.number) if party.registry or not party.lei else ("lei", party.lei)


def holding(tie: Tie) -> str:
    if tie.kind == TieKind.OFFICER:
        return tie.role
    if tie.kind != TieKind.OWNER:
        return f"{'direct' if tie.kind == TieKind.PARENT else 'ultimate'} parent, which consolidates its accounts"
    bands = [f"{band} of the {what}" for what, band in (("shares", tie.shares), ("votes", tie.votes)) if band]
    return "; ".join([*bands, *tie.control]) or "significant control, of a kind that is not given"


def between(ownership: Ownership, chain: Chain) -> list[str]:
    """Returns the names of the companies that a chain passes through, from the top down."""
    ties = {tie.id: tie for tie in ownership.ties}
    return [ownership.party(ties[tie_id].holder).name for tie_id in reversed(chain.tie_ids[:-1])]


def route(ownership: Ownership, chains: Sequence[Chain]) -> str:
    is_direct = any(len(chain.tie_ids) == 1 for chain in chains)
    names = list(dict.fromkeys(name for chain in chains for name in between(ownership, chain)))
    return ", and also ".join(
        filter(None, [_AS_FILED if is_direct else "", f"through {_listed(names)}" if names else ""])
    )


def stake_sentence(ownership: Ownership, stake: Stake) -> str:
    said = _stake_words(ownership, stake)
    # A register leaves the owners of a dissolved company standing.
    on_chains = {tie_id for chain in stake.chains for tie_id in chain.tie_ids}
    ids = [*(tie.company for tie in ownership.ties if tie.id in on_chains), stake.party]
    if closed := [party for party in map(ownership.party, dict.fromkeys(ids)) if party.status.startswith(_CLOSED)]:
        said += f" That is as last filed: {_listed([f'{party.name} is {party.status}' for party in closed])}."
    return re.sub(r"\.\.(?= |$)", ".", said)  # after "Inc."


def _stake_words(ownership: Ownership, stake: Stake) -> str:
    party, subject = ownership.party(stake.party), ownership.parties[0].name
    who = f"{party.name} (born {party.born})" if party.born else party.name
    if not stake.shares:
        way = route(ownership, stake.chains)
        if way == _AS_FILED:
            return f"{who} is {_direct_tie(ownership, stake)} {subject}. No shareholding of their own is given."
        return (
            f"{who} is in the chain of control of {subject}, {way}. Not every link is of shares, so it has no figure."
        )
    owning = [chain for chain in stake.chains if chain.shares]
    said = f"{who} holds {stake.shares} of the shares of {subject}, {route(ownership, owning)}."
    if len(owning) > 1 and len(owning[0].tie_ids) == 1:
        said += " The two may be the same shares, and the stake then smaller."
    direct = next((tie for tie in ownership.ties if [tie.id] == stake.chains[0].tie_ids), None)
    if direct and direct.votes and direct.shares and direct.votes.low > direct.shares.low:
        said += " Their share of the votes is greater."
    if others := [chain for chain in stake.chains if not chain.shares]:
        said += f" There is also control with no figure, {route(ownership, others)}."
    return said


def tie_to_subject(ownership: Ownership, party: Party) -> str:
    """Returns what a party is to the subject, as in "an owner of Acme Ltd through Acme Holdings Ltd"."""
    subject, stakes = ownership.parties[0], {stake.party: stake for stake in ownership.stakes}
    said = [_stake_phrase(ownership, stakes[party.id])] if party.id in stakes else []
    for tie in (tie for tie in ownership.ties if tie.holder == party.id):
        is_told = tie.is_current and tie.kind != TieKind.OFFICER
        if is_told or (said and tie.company != subject.id):
            continue
        role = tie.role or ("owner" if tie.shares else "holder of significant control")
        phrase = f"{'' if tie.is_current else 'former '}{role} of {ownership.party(tie.company).name}"
        if tie.company in stakes:
            phrase += f", which is {_stake_phrase(ownership, stakes[tie.company])}"
        said.append(f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}")
    of_subject = f" of {subject.name}"
    *earlier, last = dict.fromkeys(said or [f"tied to {subject.name} in the registers"])
    if all(phrase.endswith(of_subject) and ", which" not in phrase for phrase in said):
        return _listed([*(phrase.removesuffix(of_subject) for phrase in earlier), last])
    return ", and ".join([*earlier, last])


def _stake_phrase(ownership: Ownership, stake: Stake) -> str:
    subject = ownership.parties[0].name
    chains = [chain for chain in stake.chains if chain.shares] or stake.chains
    way = route(ownership, chains[:1] if len(chains[0].tie_ids) == 1 else chains)
    if way == _AS_FILED:
        return f"{'an owner of' if stake.shares else _direct_tie(ownership, stake)} {subject}"
    return f"{'an owner of' if stake.shares else 'in the chain of control of'} {subject} {way}"


def _direct_tie(ownership: Ownership, stake: Stake) -> str:
    kind = next(tie.kind for tie in ownership.ties if tie.id == stake.chains[0].tie_ids[0])
    if kind == TieKind.OWNER:
        return "registered as having significant control of"
    return f"the {'direct' if kind == TieKind.PARENT else 'ultimate'} parent of"


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
