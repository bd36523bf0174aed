"""Whether a quote bears a hypothesis out or tells against it. Most do neither."""

from collections.abc import Sequence
from typing import Literal

from shoeleather.rules.allegations.cases import CaseMention, accusations_in
from shoeleather.rules.allegations.phrases import OFFENCES
from shoeleather.rules.concepts import PRESENT, concept
from shoeleather.rules.conflicts.claims import CORE, QuotedClaim, read_claims
from shoeleather.rules.conflicts.clashes import find_clashes
from shoeleather.rules.conflicts.comparisons import assertion_of, same_roles
from shoeleather.rules.conflicts.topics import Topic, overlap
from shoeleather.rules.quotes import QuoteInContext, is_among, is_same_name
from shoeleather.text.figures import is_amount
from shoeleather.text.lexicon import BE
from shoeleather.text.tokens import tokenise

# "A loss before tax" is a loss.
_OF_THE_SAME_KIND = {"pretax", "net", concept("operating")}


def stance_on(
    hypothesis: str, quoted: QuoteInContext, subjects: Sequence[str] = ()
) -> Literal["for", "against"] | None:
    supposed = QuoteInContext(hypothesis, "hypothesis", organisations=quoted.organisations)
    claims, facts = (read_claims(one, tuple(subjects)) for one in (supposed, quoted))
    if steps := list(accusations_in(0, supposed)):
        is_stated = all(any(_is_step(fact, step) for fact in accusations_in(1, quoted)) for step in steps)
    else:
        is_stated = bool(claims) and all(any(_states(fact, claim) for fact in facts) for claim in claims)
    if is_stated:
        return "for"
    if any(fact.is_alleged for fact in facts):
        return None
    kinds = {clash.kind for clash in find_clashes([supposed, quoted], subjects) if not clash.is_update}
    # One year's profit does not refute "made a loss".
    is_timeless = not any(claim.keys & PRESENT or any(item.date for item in claim.items) for claim in claims)
    if is_timeless and not any(claim.negations for claim in (*claims, *facts)):
        kinds -= {"contradiction"}
    return "against" if kinds else None


def _is_step(fact: CaseMention, supposed: CaseMention) -> bool:
    """Who fined whom decides it, and a reprimand is no fine."""
    if fact.status != supposed.status or not is_same_name(fact.name, supposed.name):
        return False
    said, wanted = (
        {OFFENCES.get(t.key) or concept(t.key) for t in m.sentence if t.is_content} for m in (fact, supposed)
    )
    details = {token.key for token in supposed.sentence if token.key[0].isdigit()}
    wanted -= {concept(token.key) for token in tokenise(supposed.name)}
    if supposed.status == "convicted":
        wanted -= {concept("convicted")}
    return wanted <= said and details <= {token.key for token in fact.sentence}


def _states(fact: QuotedClaim, claim: QuotedClaim) -> bool:
    ours, theirs = assertion_of(claim), assertion_of(fact)
    if not ours or not theirs or claim.negations != fact.negations or not (shared := overlap(ours, theirs)):
        return False
    if shared.own_words[0] or shared.own_parties[0] or not same_roles(ours, theirs):
        return False
    if not ours.marks <= theirs.marks <= ours.marks | _OF_THE_SAME_KIND or not _is_said_alike(fact, ours):
        return False
    if fact.negations and (shared.own_words[1] or shared.own_parties[1] or (theirs.dates and not ours.dates)):
        return False  # a narrower denial
    if fact.is_attributed or any(item.slot == CORE for item in shared.own_parties[1]):
        return False
    figures = {(item.figure.value, item.figure.bound) for item in fact.items if item.figure}
    if any(i.figure and is_amount(i.figure) and (i.figure.value, i.figure.bound) not in figures for i in claim.items):
        return False
    return all(
        any(date.value in own.coarser_values() and date.keeps_relation_of(own) for own in theirs.dates)
        for date in ours.dates
    )


def _is_said_alike(fact: QuotedClaim, supposed: Topic) -> bool:
    """A claim of one word is borne out only by that word, of that party, in that voice.

    Not by "Acme's customers made a loss", "Acme blamed the loss of a contract" or "Acme sanctioned the deal".
    """
    if len(supposed.words) != 1 or not supposed.parties:
        return True
    items = fact.items
    word = next((at for at, item in enumerate(items) if item.key in supposed.words), 0)
    doer = max((at for at, item in enumerate(items[:word]) if item.party), default=None)
    if doer is None or items[doer].slot != CORE or not is_among(items[doer].party or "", list(supposed.parties)):
        return False
    between, after = items[doer + 1 : word], items[word + 1 : word + 3]
    is_passive = any(item.key in BE for item in supposed.claim.items)
    is_other = len(after) == 2 and after[0].key == "of" and not after[1].figure
    is_direct = all(item.key in _OF_THE_SAME_KIND for item in between if item.is_word)
    return is_direct and not is_other and is_passive == any(item.key in BE for item in between)
