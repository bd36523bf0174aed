"""Gathers the evidence for a playbook: its topics, its key facts, and what is held against connected parties."""

from collections.abc import Iterator, Sequence
from itertools import islice

from shoeleather.records import QuestionStatus
from shoeleather.records.evidence import Identity, IdentityStatus, Subject
from shoeleather.rules.identity.namesakes import identify
from shoeleather.settings.playbooks import GRAVE, Playbook, Topic
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.terms import has_legal_form
from tasks.answer.excerpts import without_overlaps
from tasks.answer.library import Library
from tasks.answer.scope import DescribedScope, Scope
from tasks.answer.selection import Salience, WeighedMatch, choose
from tasks.answer.specific import answer
from tasks.answer.topics import WHOLE_SENTENCE, Candidate, Candidates, Match, asks_of, weigh
from tasks.evidence import Evidence, Excerpt, Flag, KeyFact, party_names
from tasks.plan.lookups import REGISTERS

COPIES = 2


KEY_FACT_EXCERPTS = 4
# A row is shown without its quote, so it needs a higher score than an answer does.
PLAIN_IN_A_RECORD, PLAIN_IN_PROSE = 0.5, 1.5


MOST_NAMES = 20
WEIGHED_FOR_A_NAME = 6
STATED_FOR_A_NAME = 2
# It is another party's matter, so it comes after the subject's own of the same kind.
DISTANCE = 2.0


def survey(
    library: Library,
    playbook: Playbook,
    subject: str,
    rivals: Sequence[str],
    hops: int,
    limit: int,
    registered: Sequence[Subject] = (),
) -> list[Evidence]:
    """Returns the evidence for each topic of the playbook, in their order."""
    topics = playbook.topics
    if playbook.subject_nouns:
        scope: Scope = DescribedScope(library, subject)
    else:
        scope = Scope(library, subject, playbook.about == "person", rivals)
    candidates = Candidates(library, scope)
    salience = Salience(library, candidates.all)
    evidence = [Evidence() for _ in topics]
    entries = []
    for at, topic in enumerate(topics):
        for ask in asks_of(topic):
            weighing = weigh(library, candidates, topic, ask, 2 * limit)
            entries += [WeighedMatch(match, at) for match in weighing.matches]
            evidence[at].unweighed += weighing.unweighed
    stated, others = choose(library, entries, candidates, salience, limit)
    for entry in stated:
        evidence[entry.topic].excerpts += _excerpts(entry, candidates)
    for at, topic in enumerate(topics):
        leads = [
            entry.match.candidate.excerpt(-1 - place, answers=False)
            for place, entry in enumerate(others)
            if entry.topic == at
        ]
        evidence[at].excerpts = without_overlaps(evidence[at].excerpts + leads)
        evidence[at].status = _status([entry.match for entry in stated if entry.topic == at])
        if topic.facts and candidates.all:
            evidence[at] = _with_key_facts(library, evidence[at], topic, subject)
    for at, topic in enumerate(topics):
        if topic.leftovers:
            evidence[at] = _leftovers(
                candidates, salience, [entry.match.candidate for entry in stated], evidence, limit
            )
        elif topic.connections:
            leading = _leading(topic, topics, evidence)
            evidence[at] = _connections(library, playbook, scope, leading, hops, limit, registered)
    return evidence


def _excerpts(entry: WeighedMatch, candidates: Candidates) -> list[Excerpt]:
    match = entry.match
    excerpt = match.candidate.excerpt(entry.weight, qualified=match.is_flag)
    excerpt.flag = Flag(name=match.ask.name, seriousness=match.ask.seriousness) if match.is_flag else None
    excerpt.about = excerpt.about or match.sufferer or None
    excerpt.rebuts = match.is_negative
    if match.candidate.scope.is_issuer_of(match.candidate.passage):
        return [excerpt]
    copies = (copy for copy in candidates.copies[match.candidate] if copy.attribution.bears_on_party)
    return [excerpt, *(copy.excerpt(entry.weight - 0.01, qualified=match.is_flag) for copy in islice(copies, COPIES))]


def _status(stated: Sequence[Match]) -> QuestionStatus:
    """What only names the subject in another party's matter bears on the question, and does not answer it."""
    if any(match.candidate.attribution.is_own and match.is_cued for match in stated):
        return QuestionStatus.ANSWERED
    return QuestionStatus.PARTIAL if stated else QuestionStatus.UNANSWERED


def _leftovers(
    candidates: Candidates, salience: Salience, told: list[Candidate], evidence: Sequence[Evidence], limit: int
) -> Evidence:
    """No list of questions is complete, so what the sources make most of is stated too."""
    stated = [excerpt for found in evidence for excerpt in found.answering]
    chosen: Iterator[Candidate] = salience.in_turn(told)
    if not stated:  # any mention is then kept, as "no evidence" would be untrue
        chosen = iter(dict.fromkeys([*chosen, *(one for one in candidates.all if one.attribution.names_party)]))
    fresh = (one.excerpt(-place) for place, one in enumerate(chosen))
    excerpts = without_overlaps(islice((e for e in fresh if not any(map(e.overlaps, stated))), limit))
    return Evidence(status=QuestionStatus.ANSWERED if excerpts else QuestionStatus.UNANSWERED, excerpts=excerpts)


def _leading(topic: Topic, topics: Sequence[Topic], evidence: Sequence[Evidence]) -> list[Excerpt]:
    """Returns the excerpts whose names are followed."""
    followed = (other.name in topic.after if topic.after else other.follow_names for other in topics)
    return [e for is_followed, found in zip(followed, evidence, strict=True) if is_followed for e in found.answering]


def _with_key_facts(library: Library, evidence: Evidence, topic: Topic, subject: str) -> Evidence:
    """Adds the rows of the first page's table, each the short answer to a specific question."""
    for label, question in topic.facts.items():
        found = answer(library, question.replace("{subject}", subject), (), 0, KEY_FACT_EXCERPTS)
        cited = [e for e in found.answering if found.answer and e.key in found.answer.keys]
        if found.status != QuestionStatus.ANSWERED or not found.answer or not cited or not _is_plain(cited[0]):
            continue
        if "“" in found.answer.text:  # its quote only alleges or expects it
            continue
        row = cited[0].model_copy(update={"fact": KeyFact(label=label, value=found.answer.text), "score": 0.0})
        holding = (e for e in evidence.answering if e.overlaps(row) and e.start <= row.start and row.end <= e.end)
        if stated := next(holding, None):
            stated.fact = stated.fact or row.fact
        else:
            evidence.excerpts = [row, *(e for e in evidence.excerpts if e.answers or not e.overlaps(row))]
        evidence.status = QuestionStatus.ANSWERED
    return evidence


def _is_plain(excerpt: Excerpt) -> bool:
    if excerpt.about or excerpt.via or excerpt.score < (PLAIN_IN_A_RECORD if excerpt.is_record else PLAIN_IN_PROSE):
        return False
    return excerpt.is_record or bool(WHOLE_SENTENCE.fullmatch(" ".join(excerpt.text.split())))


def _connections(
    library: Library,
    playbook: Playbook,
    subject: Scope,
    leading: Sequence[Excerpt],
    hops: int,
    limit: int,
    registered: Sequence[Subject] = (),
) -> Evidence:
    """Finds what sources that never name the subject hold against its owners and officers.

    `registered` are the parties that a register ties to the subject, which are followed first.
    """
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
                excerpt = _linked_excerpt(match, name, identity)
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
            for match in weigh(library, candidates, strict, ask, WEIGHED_FOR_A_NAME).matches:
                known = best.get(match.candidate)
                if match.answers and match.candidate.attribution.is_own and not (known and known.score > match.score):
                    best[match.candidate] = match
    return sorted(best.values(), key=lambda match: -match.ask.seriousness - match.score / 4)[:STATED_FOR_A_NAME]


def _linked_excerpt(match: Match, name: str, identity: Identity) -> Excerpt:
    weight = 1.5 * match.ask.seriousness + min(match.score, 8) / 2 + 3 - DISTANCE
    excerpt = match.candidate.excerpt(weight, qualified=True)
    excerpt.via, excerpt.about, excerpt.link = name, name, identity
    if match.is_flag and (has_legal_form(name) or identity.status == IdentityStatus.MATCH):
        excerpt.flag = Flag(name=match.ask.name, seriousness=match.ask.seriousness)
    return excerpt
