"""Answering a question about a subject that many sources share.

Whole passages are no guide here: any that repeats the name looks similar, whatever was asked. So the name only says
which sentences count, and the rest of the question orders them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from shoeleather.records import QuestionStatus
from shoeleather.text.terms import name_terms
from tasks.answer.asking import Asked, asked_apart_from, synonyms
from tasks.answer.evidence import Evidence, Excerpt, party_names
from tasks.answer.excerpts import cut, without_overlaps
from tasks.answer.library import Library
from tasks.answer.old_scope import sentences_about
from tasks.answer.subjects import Sentence, Subject

MAX_EMBEDDED = 300
PARENTS = 4
MAX_LEADS = 6
SUBJECT_SOURCES = 40
LEAD_SOURCES = 8

CONTEXT_CREDIT = 0.6  # for a keyword that is only in the title or heading
WRONG_KIND_PENALTY = 0.2
HOP_PENALTY = 0.05

ANSWERED_SCORE = 0.85
PARTIAL_SCORE = 0.6
STATED_MARGIN = 0.17


@dataclass
class _Scored:
    sentence: Sentence
    score: float
    via: str | None = None
    parent: "_Scored | None" = None

    def excerpt(self, score: float) -> Excerpt:
        return cut(self.sentence.passage, self.sentence.position, score).model_copy(update={"via": self.via})


def focus(library: Library, question: str, subject: str, hops: int, limit: int) -> Evidence:
    asked = asked_apart_from(library, question, [subject])
    about = _sentences(library, asked, subject, SUBJECT_SOURCES)
    scored = latest = _score(library, asked, [sentence for sentences in about.values() for sentence in sentences])
    followed = [subject]
    for _ in range(hops):
        latest = _follow(library, asked, latest[:PARENTS], followed, set(about))
        scored = sorted(scored + latest, key=lambda found: -found.score)
    if not scored:
        return Evidence()

    best = scored[0].score
    status = level(best, ANSWERED_SCORE, PARTIAL_SCORE)
    excerpts = []
    for found in scored[:limit]:
        answers = found.score >= max(best - STATED_MARGIN, PARTIAL_SCORE)
        excerpt = found.excerpt(found.score)
        excerpt.answers, excerpt.plausible = answers, found.score >= PARTIAL_SCORE
        excerpts.append(excerpt)
        # A linked answer is no use without the sentences that make the link, so they come just before it.
        link, score = found.parent, found.score
        while answers and link:
            excerpts.append(link.excerpt(score := score + 0.001).model_copy(update={"answers": True}))
            link = link.parent
    return Evidence(status=status, excerpts=without_overlaps(excerpts))


def level(value: float, answered: float, partial: float) -> QuestionStatus:
    if value >= answered:
        return QuestionStatus.ANSWERED
    return QuestionStatus.PARTIAL if value >= partial else QuestionStatus.UNANSWERED


def _sentences(
    library: Library, asked: Asked, name: str, limit: int, strict: bool = False
) -> dict[str, list[Sentence]]:
    """Going through a source takes time, so of many that hold the name, keywords choose the likeliest."""
    holding = set(library.sources_with(name_terms(name)))
    if len(holding) <= limit:
        return sentences_about(library, Subject(name), strict=strict)
    wanted = sorted({other for term in asked.keywords.shares for other in synonyms(term) | {term}})
    passages = library.search(wanted, limit // 2, phrase=name_terms(name)) + library.search(wanted, 10 * limit)
    likeliest = list(dict.fromkeys(passage.source for passage in passages if passage.source in holding))[:limit]
    return sentences_about(library, Subject(name), strict=strict, among=set(likeliest))


def _follow(
    library: Library, asked: Asked, parents: Sequence[_Scored], followed: list[str], used_sources: set[str]
) -> list[_Scored]:
    """What other sources say under the names in sentences that meet part of the question."""
    children = []
    for parent in parents:
        if not asked.coverage(parent.sentence.terms):
            continue
        for name in party_names([parent.excerpt(0)], known=followed)[:MAX_LEADS]:
            followed.append(name)
            about = _sentences(library, asked, name, LEAD_SOURCES, strict=True)
            sentences = [sentence for source, own in about.items() if source not in used_sources for sentence in own]
            children += _score(library, asked, sentences, parent, name)
    return sorted(children, key=lambda found: -found.score)


def _score(
    library: Library, asked: Asked, sentences: list[Sentence], parent: _Scored | None = None, via: str | None = None
) -> list[_Scored]:
    inherited = parent.sentence.terms if parent else []

    def coverage(sentence: Sentence) -> float:
        own = asked.coverage(sentence.terms)
        if not own:
            return 0.0
        own = asked.coverage(sentence.terms + inherited)
        context = asked.coverage(sentence.terms + inherited + sentence.context_terms)
        return own + CONTEXT_CREDIT * (context - own)

    sentences = sorted(sentences, key=coverage, reverse=True)[:MAX_EMBEDDED]
    similarities = library.similarities(asked.text, [sentence.text for sentence in sentences])
    scored = []
    for sentence, similarity in zip(sentences, similarities, strict=True):
        score = similarity + 0.7 * coverage(sentence) - HOP_PENALTY * bool(parent)
        score -= WRONG_KIND_PENALTY * (not asked.has_right_kind(sentence.text))
        scored.append(_Scored(sentence, score, via, parent))
    return sorted(scored, key=lambda found: -found.score)
