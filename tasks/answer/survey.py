"""The evidence for a playbook: each of its narrow questions is asked of everything that bears on the subject."""

from collections.abc import Iterator, Sequence
from itertools import islice

from shoeleather.records import QuestionStatus
from shoeleather.records.evidence import Subject
from shoeleather.settings.playbooks import Playbook, Topic
from tasks.answer.candidates import Candidate, Candidates
from tasks.answer.choosing import Entry, choose
from tasks.answer.connections import connections
from tasks.answer.evidence import Evidence, Excerpt, Flag
from tasks.answer.excerpts import without_overlaps
from tasks.answer.key_facts import with_key_facts
from tasks.answer.library import Library
from tasks.answer.salience import Salience
from tasks.answer.scope import DescribedScope, Scope
from tasks.answer.topics import Match, asks_of, weigh

COPIES = 2


def survey(
    library: Library,
    playbook: Playbook,
    subject: str,
    rivals: Sequence[str],
    hops: int,
    limit: int,
    registered: Sequence[Subject] = (),
) -> list[Evidence]:
    """The evidence for each topic, in their order."""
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
            entries += [Entry(match, at) for match in weighing.matches]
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
            evidence[at] = with_key_facts(library, evidence[at], topic, subject)
    for at, topic in enumerate(topics):
        if topic.leftovers:
            evidence[at] = _leftovers(
                candidates, salience, [entry.match.candidate for entry in stated], evidence, limit
            )
        elif topic.connections:
            leading = _leading(topic, topics, evidence)
            evidence[at] = connections(library, playbook, scope, leading, hops, limit, registered)
    return evidence


def _excerpts(entry: Entry, candidates: Candidates) -> list[Excerpt]:
    match = entry.match
    excerpt = match.candidate.excerpt(entry.weight, qualified=match.is_flag)
    excerpt.flag = Flag(name=match.ask.name, seriousness=match.ask.seriousness) if match.is_flag else None
    excerpt.about = excerpt.about or match.sufferer or None
    excerpt.rebuts = match.is_negative
    if match.candidate.scope.is_issuer_of(match.candidate.passage):
        return [excerpt]
    copies = (copy for copy in candidates.copies[match.candidate] if copy.standing.bears_on_party)
    return [excerpt, *(copy.excerpt(entry.weight - 0.01, qualified=match.is_flag) for copy in islice(copies, COPIES))]


def _status(stated: Sequence[Match]) -> QuestionStatus:
    """What only names the subject in another party's matter bears on the question, and does not answer it."""
    if any(match.candidate.standing.is_own and match.is_cued for match in stated):
        return QuestionStatus.ANSWERED
    return QuestionStatus.PARTIAL if stated else QuestionStatus.UNANSWERED


def _leftovers(
    candidates: Candidates, salience: Salience, told: list[Candidate], evidence: Sequence[Evidence], limit: int
) -> Evidence:
    """No list of questions is complete, so what the sources make most of is stated too."""
    stated = [excerpt for found in evidence for excerpt in found.answering]
    chosen: Iterator[Candidate] = salience.in_turn(told)
    if not stated:  # any mention is then kept, as "no evidence" would be untrue
        chosen = iter(dict.fromkeys([*chosen, *(one for one in candidates.all if one.standing.names_party)]))
    fresh = (one.excerpt(-place) for place, one in enumerate(chosen))
    excerpts = without_overlaps(islice((e for e in fresh if not any(map(e.overlaps, stated))), limit))
    return Evidence(status=QuestionStatus.ANSWERED if excerpts else QuestionStatus.UNANSWERED, excerpts=excerpts)


def _leading(topic: Topic, topics: Sequence[Topic], evidence: Sequence[Evidence]) -> list[Excerpt]:
    """Returns the excerpts whose names are followed."""
    followed = (other.name in topic.after if topic.after else other.follow_names for other in topics)
    return [e for is_followed, found in zip(followed, evidence, strict=True) if is_followed for e in found.answering]
