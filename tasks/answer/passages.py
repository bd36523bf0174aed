"""Ranking passages for a question: keywords find candidates, meaning orders them, and names lead on to more."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from shoeleather.index import Passage
from shoeleather.text.names import find_names
from shoeleather.text.terms import mentions, terms
from tasks.answer.library import Keywords, Library

CANDIDATES = 30
PARENTS = 3
NAMES_PER_PARENT = 25

# Added to the similarity of meaning.
KEYWORD_WEIGHT = 0.5
NAMED_WEIGHT = 0.35  # the passage is about something that the question names
LINK_WEIGHT = 0.4  # it is about something that one of the best passages names
COMPLETION_WEIGHT = 0.8  # it has the question's words that this best passage lacks
WEAK_PARENT_PENALTY = 1.5

RERANKED = 12
RERANKER_WEIGHT = 0.06  # for each unit of its log-odds


@dataclass
class Ranked:
    passage: Passage
    similarity: float
    own_score: float
    link_score: float = 0.0
    link: str | None = None
    parent: Passage | None = None
    """The passage that names `link`."""

    @property
    def score(self) -> float:
        return self.own_score + self.link_score


def rank_passages(library: Library, question: str, hints: Sequence[str], hops: int) -> list[Ranked]:
    """`hints` are other wordings. They bring candidates in, which are still scored against the question."""
    pool = _Pool(library, question)
    pool.add(library.search(pool.keywords.shares, CANDIDATES))
    for name in pool.names:
        pool.add(library.search(pool.keywords.shares, 3, phrase=name))
    for hint in hints:
        pool.add(library.search(terms(hint), CANDIDATES // 3))
    followed: set[int] = set()
    for _ in range(hops):
        parents = pool.best()[:PARENTS]
        top_score = max((parent.own_score for parent in parents), default=0.0)
        for parent in parents:
            if parent.passage.id not in followed:
                followed.add(parent.passage.id)
                pool.follow_names(parent.passage, WEAK_PARENT_PENALTY * (top_score - parent.own_score), top_score)
    return _reranked(library, question, pool.best())


def _reranked(library: Library, question: str, ranked: list[Ranked]) -> list[Ranked]:
    """The leaders swap scores, so that every later margin means the same with a reranker as without."""
    leaders = ranked[:RERANKED]
    chains = [[leader.passage, leader.parent or leader.passage] for leader in leaders]
    texts = {passage.id: f"{passage.title}\n{passage.body}" for chain in chains for passage in chain}
    if not (library.reranker and library.reranker.reads(" ".join([question, *texts.values()]))):
        return ranked
    library.checkpoint()
    relevance = dict(zip(texts, library.relevance(question, list(texts.values())), strict=True))
    # A second hop seldom mentions the question, so it counts as no less relevant than the passage that led to it.
    odds = [max(relevance[passage.id] for passage in chain) for chain in chains]
    order = sorted(zip(leaders, odds, strict=True), key=lambda pair: -pair[0].score - RERANKER_WEIGHT * pair[1])
    swapped = [
        replace(risen, own_score=held.score - risen.link_score) for (risen, _), held in zip(order, leaders, strict=True)
    ]
    return swapped + ranked[RERANKED:]


class _Pool:
    def __init__(self, library: Library, question: str) -> None:
        self._library = library
        self._question = question
        self._terms = terms(question)
        self._ranked: dict[int, Ranked] = {}
        self.keywords: Keywords = library.keywords(self._terms)
        self.names = [name for name in map(terms, find_names(question)) if name]

    def best(self) -> list[Ranked]:
        return sorted(self._ranked.values(), key=lambda ranked: (-ranked.score, ranked.passage.id))

    def add(self, passages: Iterable[Passage]) -> None:
        new = [passage for passage in passages if passage.id not in self._ranked]
        similarities = self._library.similarities(self._question, [passage.body for passage in new])
        for passage, similarity in zip(new, similarities, strict=True):
            coverage = self.keywords.coverage(passage.terms + passage.title_terms)
            score = similarity + KEYWORD_WEIGHT * coverage + NAMED_WEIGHT * self._named(passage)
            self._ranked[passage.id] = Ranked(passage, similarity, score)

    def follow_names(self, parent: Passage, penalty: float, ceiling: float) -> None:
        """A link lifts a passage towards the best direct match, which is the ceiling, and never above it."""
        missing = self.keywords.without(parent.terms + parent.title_terms)
        for name in find_names(parent.body)[:NAMES_PER_PARENT]:
            phrase = terms(name)
            if set(phrase) <= set(self._terms):
                continue
            for place, passage in enumerate(self._library.search(missing.shares, 6, phrase=phrase)):
                about = _is_about(passage, phrase)
                if passage.source == parent.source or (not about and place >= 2):
                    continue
                score = LINK_WEIGHT * about + COMPLETION_WEIGHT * missing.coverage(passage.terms) - penalty
                if score > 0:
                    self.add([passage])
                    ranked = self._ranked[passage.id]
                    room = max(ceiling - ranked.own_score, 0.0)
                    score = room * math.tanh(score / room) if room else 0.0
                    if score > ranked.link_score:
                        ranked.link_score, ranked.link, ranked.parent = score, name, parent

    def _named(self, passage: Passage) -> float:
        title = _plain_title(passage)
        # A title made of the question's common words, such as "Film", does not count as named.
        if mentions(self._terms, title) and self.keywords.coverage(title) > 0.08:
            return 1.0
        return max((_is_about(passage, name) for name in self.names), default=0.0)


def _is_about(passage: Passage, name: list[str]) -> float:
    """A source is about the name that it has for a title, and probably about the one that it opens with."""
    if _plain_title(passage) == name:
        return 1.0
    if passage.position == 0 and mentions(terms(passage.body[: 2 * len(" ".join(name)) + 12]), name):
        return 0.8
    if passage.position == 0 and len(name) > 1 and set(name) <= set(terms(passage.body[:60])):
        return 0.7  # with a middle name, say
    return 0.0


def _plain_title(passage: Passage) -> list[str]:
    return terms(re.sub(r"\([^()]*\)", "", passage.title))
