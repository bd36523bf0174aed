"""The evidence for a playbook's questions: all that is said about the subject, sorted by topic."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from config.playbooks import Playbook, Topic
from shoeleather.records import QuestionStatus
from shoeleather.text.parties import place_names
from tasks.answer.evidence import Evidence, Excerpt, party_names
from tasks.answer.excerpts import cut, without_overlaps
from tasks.answer.library import Library
from tasks.answer.old_scope import sentences_about
from tasks.answer.subjects import Subject
from tasks.answer.topics import FIGURE, UNCUED_FIT, Match, best_matches

ANSWERED_FIT = 0.55
STATED_SCORE = 0.55
BORROWED_FIT = 0.45
NOTABLE_WITH_FIGURE = 0.33
NOTABLE_WITHOUT_FIGURE = 0.48
NEAREST = 3
MAX_LEADS = 20
SENTENCES_PER_CONNECTION = 3


def survey(
    library: Library, playbook: Playbook, subject: str, rivals: Sequence[str], hops: int, limit: int
) -> list[Evidence]:
    """The evidence for each topic, in their order."""
    topics = playbook.topics
    main = Subject(subject, playbook.subject_nouns, is_person=playbook.about == "person")
    about = sentences_about(library, main, [Subject(rival) for rival in rivals])
    telling = [sentence for sentences in about.values() for sentence in sentences]
    matches = best_matches(library, topics, telling)
    evidence = [_evidence(matches, at, limit) for at in range(len(topics))]
    for at, topic in enumerate(topics):
        if topic.leftovers:
            evidence[at] = _leftovers(matches, [excerpt for found in evidence for excerpt in found.answering], limit)
        elif topic.connections:
            leading = [e for t, found in zip(topics, evidence, strict=True) if t.follow_names for e in found.answering]
            evidence[at] = _connections(
                library,
                [subject, *place_names(m.sentence.own.unwrapped for m in matches)],
                topics,
                leading,
                set(about),
                hops,
                limit,
            )
    return evidence


def _evidence(matches: list[Match], topic: int, limit: int) -> Evidence:
    own = [match for match in matches if match.topic == topic]
    stated = [m for m in own if m.score >= STATED_SCORE and (m.has_cue or m.fit >= UNCUED_FIT)]
    if not stated:
        # Better to repeat a sentence, or to state a weaker one, than to call a question open when it is not.
        borrowed = [replace(match, topic=topic) for match in matches if topic in match.cued and topic in match.fits]
        stated = sorted((m for m in borrowed if m.fit >= BORROWED_FIT), key=lambda match: -match.fit)[:NEAREST]
    if not stated:
        return Evidence(excerpts=without_overlaps(_excerpt(match, answers=False) for match in own[:NEAREST]))
    # Similar meaning alone bears on a question, but it takes a cue, in a source about the subject, to answer it.
    is_firm = any(match.has_cue and match.fit >= ANSWERED_FIT and not match.sentence.via for match in stated)
    excerpts = without_overlaps(_excerpt(match, answers=True) for match in stated[: 20 * limit])
    return Evidence(
        status=QuestionStatus.ANSWERED if is_firm else QuestionStatus.PARTIAL, excerpts=_varied(excerpts, limit)
    )


def _leftovers(matches: list[Match], stated: list[Excerpt], limit: int) -> Evidence:
    """No list of cues is complete, so a notable sentence is kept even when its topic is unclear or full."""
    # With nothing else to state, any mention is kept: "no evidence" would be untrue.
    kept = (
        m
        for m in matches[: 50 * limit]
        if _is_notable(m) or (not stated and m.sentence.names_subject and not m.sentence.via)
    )
    notable = (_excerpt(match, answers=True) for match in kept)
    excerpts = without_overlaps(e for e in notable if not any(e.overlaps(other) for other in stated))
    status = QuestionStatus.ANSWERED if excerpts else QuestionStatus.UNANSWERED
    return Evidence(status=status, excerpts=_varied(excerpts, limit))


def _is_notable(match: Match) -> bool:
    return match.score >= (NOTABLE_WITH_FIGURE if match.substance >= FIGURE else NOTABLE_WITHOUT_FIGURE)


def _varied(excerpts: list[Excerpt], limit: int) -> list[Excerpt]:
    """When there are too many, each further one from the same source counts for less."""
    seen: Counter[str] = Counter()

    def worth(excerpt: Excerpt) -> float:
        seen[excerpt.source] += 1
        return excerpt.score - 0.03 * seen[excerpt.source]

    return sorted(excerpts, key=worth, reverse=True)[:limit]


def _connections(
    library: Library,
    known: list[str],
    topics: Sequence[Topic],
    leading: list[Excerpt],
    used_sources: set[str],
    hops: int,
    limit: int,
) -> Evidence:
    """What sources that never name the subject say under the names that its own sources give."""
    found: list[Excerpt] = []
    followed = list(known)
    for _ in range(hops):
        names = party_names(leading, known=followed)[:MAX_LEADS]
        followed += names
        leading = []
        for name in names:
            for source, sentences in sentences_about(library, Subject(name), strict=True).items():
                if source not in used_sources:
                    excerpts = _connection(best_matches(library, topics, sentences), name)
                    used_sources |= {source} if excerpts else set()
                    leading += excerpts
        found += leading
    # A shared name does not show that it is the same person, so this question is never fully answered.
    status = QuestionStatus.PARTIAL if found else QuestionStatus.UNANSWERED
    return Evidence(status=status, excerpts=without_overlaps(found)[:limit])


def _connection(matches: list[Match], name: str) -> list[Excerpt]:
    notable = [match for match in matches if _is_notable(match)][:SENTENCES_PER_CONNECTION]
    # The first sentence with the name is the one that tells a namesake apart.
    naming = sorted(
        (m for m in matches if m.sentence.names_subject), key=lambda m: (m.sentence.passage.id, m.sentence.position)
    )
    return [_excerpt(match, answers=True, via=name) for match in naming[:1] + notable] if notable else []


def _excerpt(match: Match, answers: bool, via: str | None = None) -> Excerpt:
    excerpt = cut(match.sentence.passage, match.sentence.position, match.score)
    return excerpt.model_copy(update={"answers": answers, "via": via or match.sentence.via})
