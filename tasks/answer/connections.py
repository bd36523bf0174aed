"""What sources that never name the subject hold against its owners and officers."""

from collections.abc import Sequence

from shoeleather.records import QuestionStatus
from shoeleather.records.evidence import Identity, IdentityStatus, Subject
from shoeleather.rules.identity.learning import identify
from shoeleather.settings.playbooks import Playbook
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.terms import has_legal_form
from tasks.answer.candidates import Candidates
from tasks.answer.evidence import Evidence, Excerpt, Flag, party_names
from tasks.answer.excerpts import without_overlaps
from tasks.answer.library import Library
from tasks.answer.scope import Scope
from tasks.answer.topics import Match, asks_of, weigh
from tasks.ownership.replies import REGISTERS

MOST_NAMES = 20
WEIGHED = 6
OF_EACH = 2
GRAVE = 3
# It is another party's matter, so it comes after the subject's own of the same kind.
DISTANCE = 2.0


def connections(
    library: Library,
    playbook: Playbook,
    subject: Scope,
    leading: Sequence[Excerpt],
    hops: int,
    limit: int,
    registered: Sequence[Subject] = (),
) -> Evidence:
    """`registered` are the parties that a register ties to the subject, which are followed first."""
    identifiers = {party.name: party.identifiers for party in reversed(registered)}
    evidence, followed = Evidence(), [subject.name]
    own = {excerpt.source for excerpt in leading}
    used = {source for source in subject.sources if subject.is_named_in_source(source)}
    # What a register's records say of these parties is set out with the ownership.
    used |= {key for key, source in library.index.sources.items() if registered and source.connector in REGISTERS}
    for hop in range(hops):
        names = [] if hop else list(dict.fromkeys(party.name for party in registered))
        names += [n for n in party_names(leading, [*followed, *names]) if compare_names(n, subject.name) < Grade.SHORT]
        evidence.unfollowed += names[MOST_NAMES:]
        followed += names
        leading = []
        for name in names[:MOST_NAMES]:
            if not (matches := _against(library, playbook, name, frozenset(used))):
                continue
            identity_of = identify(library.index, name, own, identifiers.get(name))
            for match in matches:
                identity = identity_of(match.candidate.passage.source, match.candidate.sentence)
                excerpt = _excerpt(match, name, identity)
                (evidence.namesakes if identity.status == IdentityStatus.NAMESAKE else leading).append(excerpt)
        used |= {excerpt.source for excerpt in leading}
        evidence.excerpts += leading
        leading = [excerpt for excerpt in leading if not excerpt.may_be_namesake]
    evidence.excerpts = without_overlaps(evidence.excerpts)
    for excerpt in evidence.excerpts[limit:]:
        excerpt.answers = False
    # A shared name does not show that it is the same party, so this question is never fully answered.
    evidence.status = QuestionStatus.PARTIAL if evidence.excerpts else QuestionStatus.UNANSWERED
    return evidence


def _against(library: Library, playbook: Playbook, name: str, apart_from: frozenset[str]) -> list[Match]:
    scope = Scope(library, name, needs_full_name=True)
    candidates = Candidates(library, scope, apart_from)
    best: dict[object, Match] = {}
    for topic in playbook.topics if candidates.all else []:
        strict = topic.model_copy(update={"needs_cue": True})
        for ask in (ask for ask in asks_of(topic) if ask.seriousness >= GRAVE or not topic.asks):
            for match in weigh(library, candidates, strict, ask, WEIGHED).matches:
                known = best.get(match.candidate)
                if match.answers and match.candidate.standing.is_own and not (known and known.score > match.score):
                    best[match.candidate] = match
    return sorted(best.values(), key=lambda match: -match.ask.seriousness - match.score / 4)[:OF_EACH]


def _excerpt(match: Match, name: str, identity: Identity) -> Excerpt:
    weight = 1.5 * match.ask.seriousness + min(match.score, 8) / 2 + 3 - DISTANCE
    excerpt = match.candidate.excerpt(weight, qualified=True)
    excerpt.via, excerpt.about, excerpt.link = name, name, identity
    if match.is_flag and (has_legal_form(name) or identity.status == IdentityStatus.MATCH):
        excerpt.flag = Flag(name=match.ask.name, seriousness=match.ask.seriousness)
    return excerpt
