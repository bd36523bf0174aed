"""One claim that says the opposite of another."""

from functools import cache

from shoeleather.rules.conflicts import lexicon
from shoeleather.rules.conflicts.amounts import can_agree, is_amount
from shoeleather.rules.conflicts.claims import CORE, Claim, concept
from shoeleather.rules.conflicts.parties import is_same_name
from shoeleather.rules.conflicts.periods import dates_differ
from shoeleather.rules.conflicts.topics import WORDS_FOR_A_NAME, Overlap, Topic, overlap, topic_of
from shoeleather.rules.conflicts.verdicts import Verdict, by_publication


@cache
def opposites() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for pair in lexicon.OPPOSED:
        one, other = map(concept, pair)
        found.setdefault(one, set()).add(other)
        found.setdefault(other, set()).add(one)
    return found


def assertion_of(claim: Claim) -> Topic | None:
    """What it states as fact."""
    if claim.doubts or claim.is_alleged or claim.negations > 1:
        return None
    topic = topic_of(claim, range(len(claim.items)))
    return topic if topic.words else None


def compare_assertions(first: Topic, second: Topic) -> Verdict | None:
    if first.marks - {"rise", "fall"} != second.marks - {"rise", "fall"} or not (shared := overlap(first, second)):
        return None
    if any(dates_differ(a, b) for a in first.dates for b in second.dates) or not same_roles(first, second):
        return None
    if not _is_pinned_down(first, second, shared):
        return None
    verdict = Verdict("contradiction", ("", ""), first, second)
    later = by_publication(first, second)
    if first.claim.negations == second.claim.negations:
        if first.claim.negations or not _are_opposed(shared) or bool(first.dates) != bool(second.dates):
            return None
        return verdict if first.dates or later is None else verdict.updated_by(later)
    side = 0 if first.claim.negations else 1
    negative, positive = (first, second) if side == 0 else (second, first)
    if not _denies(negative, positive, shared, side):
        return None
    if "longer" in negative.claim.keys:
        return verdict.updated_by(side)
    if negative.claim.keys & {"yet", "has", "have", "hasn't"} and by_publication(first, second, days=1) == 1 - side:
        return verdict.updated_by(1 - side)
    is_state = negative.claim.keys & (lexicon.PRESENT | {"does", "do", "doesn't", "isn't"})
    return verdict.updated_by(later) if is_state and later is not None else verdict


def _is_pinned_down(first: Topic, second: Topic, shared: Overlap) -> bool:
    """A name in one of them, or enough words. "He did not tell her" could be about anything."""
    is_named = any(item.spelling for topic in (first, second) for item in topic.parties.values())
    is_the_subject = all(topic.parties and topic.claim.said.organisations for topic in (first, second))
    return is_named or is_the_subject or len(shared.words) >= WORDS_FOR_A_NAME


def _are_opposed(shared: Overlap) -> bool:
    for side in (0, 1):
        own, others = shared.own_words[side], {item.key for item in shared.own_words[1 - side]}
        if len(own) == 1 and len(others) <= 2 and opposites().get(own[0].key, set()) & others:
            return shared.is_identified and not shared.has_own_parties
    return False


def _denies(negative: Topic, positive: Topic, shared: Overlap, side: int) -> bool:
    """ "Did not dump waste" denies "dumped waste at night", but not the other way round."""
    if shared.own_words[side] or shared.own_parties[side] or (negative.dates and not positive.dates):
        return False
    if any(item.slot == CORE for item in shared.own_parties[1 - side]) or negative.claim.keys & {
        "all",
        "only",
        "until",
    }:
        return False
    amounts = [[i.figure for i in t.claim.items if i.figure and is_amount(i.figure)] for t in (negative, positive)]
    if not all(any(can_agree(ours, theirs) for theirs in amounts[1]) for ours in amounts[0]):
        return False
    return shared.is_identified and len(shared.own_words[1 - side]) <= len(shared.words) + 1


def same_roles(first: Topic, second: Topic) -> bool:
    """ "A sued B" is not "B sued A", but is "B was sued by A"."""
    ours, theirs = ([party for party, item in t.parties.items() if item.slot == CORE] for t in (first, second))
    order = [at for party in ours for at, other in enumerate(theirs) if is_same_name(party, other)]
    turned = ("by" in first.claim.keys) != ("by" in second.claim.keys)
    return order == sorted(order, reverse=turned)
