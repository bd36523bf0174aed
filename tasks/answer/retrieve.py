"""Retrieves and reranks passages for a question. Keywords and vectors find them, and names lead on to more."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from shoeleather.store.index import Passage
from shoeleather.text.document import Document
from shoeleather.text.marks import STRUCK_OUT
from shoeleather.text.name_matching import Grade, compare_names, find_mentions
from shoeleather.text.names import find_names
from shoeleather.text.terms import name_terms, terms
from tasks.answer.library import Library
from tasks.answer.question import ParsedQuestion, issued_by, read_question, synonyms

RERANKED = 20
# Up to so many passages are all compared by meaning, which finds a clause that shares no word with its question.
COMPARED_BY_MEANING = 300
FOR_EACH_NAME = 2
FOR_EACH_HINT = 5
PARENTS = 3
NAMES_PER_PARENT = 25
LINKS_PER_HOP = 6
OPENING_CHARACTERS = 16

# All of these are added to the reranker's log-odds.
KEYWORD_ODDS = 8.0
PERIOD_ODDS = 2.0  # the document covers the period asked about, or is its issuer's latest
NAMED_ODDS = 8.0  # the passage is about something that the question names
LINK_ODDS = 14.0  # it is about something that one of the best passages names
COMPLETION_ODDS = 24.0  # it has the question's words that this best passage lacks
WEAK_PARENT_PENALTY = 1.5


@dataclass
class RankedPassage:
    """A passage with its scores for one question."""

    passage: Passage
    query: str
    """The question as it is put to this passage."""
    relevance: float
    """The reranker's log-odds."""
    direct_score: float
    """How likely it is to hold the answer itself."""
    own_score: float
    """How much it bears on the question, which it does too if it is about something named there."""
    link_score: float = 0.0
    link: str | None = None
    parent: Passage | None = None
    """The passage that names `link`."""

    @property
    def score(self) -> float:
        return self.own_score + self.link_score


def rank_passages(
    library: Library, question: ParsedQuestion | str, hints: Sequence[str], hops: int
) -> list[RankedPassage]:
    """Returns passages, best first. `hints` are other wordings, which find more but have no say in the scores."""
    pool = _Pool(library, read_question(library, question) if isinstance(question, str) else question)
    pool.rerank(pool.retrieve())
    for hint in hints:
        pool.rerank(library.search(terms(hint), FOR_EACH_HINT))
    pool.add_statements()
    for _ in range(hops):
        pool.follow_names()
    return pool.best()


def model_text(text: str) -> str:
    """Gives a text as the models read it: on one line, and without what was struck out."""
    return " ".join(STRUCK_OUT.sub("", text).split())


def year_of(document: Document) -> int | None:
    """Gives the year that a document covers, or else the one in which it was written."""
    day = document.card.period or document.card.date
    return int(day[:4]) if day else None


class _Pool:
    """The passages that have been found for one question so far, with their scores."""

    def __init__(self, library: Library, question: ParsedQuestion) -> None:
        self._library = library
        self._question = question
        self._terms = terms(question.text)
        self._keywords = library.keywords(self._terms)
        self._issued = issued_by(library, question.party) if question.party else []
        # To the reranker, any passage that repeats a name seems to answer. These sources are asked without it.
        self._knowing = set(library.sources_with(name_terms(question.party)) if self._issued else ())
        self._of_period = self._covering_the_period()
        self._ranked: dict[int, RankedPassage] = {}
        self._followed: set[int] = set()

    def best(self) -> list[RankedPassage]:
        return sorted(self._ranked.values(), key=lambda ranked: (-ranked.score, ranked.passage.id))

    def retrieve(self) -> list[Passage]:
        """Searches the party's own documents for the period first, since they say "we" and not its name."""
        library, question = self._library, self._question
        asked = [*question.keywords.shares, *map(str, question.years)]
        alike = sorted({other for term in question.keywords.shares for other in synonyms(term)})
        party = name_terms(question.party)
        rankings = [library.search(asked + party or self._terms, RERANKED, among=sorted(self._knowing))]
        if narrowed := self._of_period or self._issued:
            rankings[0] = rankings[0][: RERANKED // 2]
            rankings += [library.search(asked, RERANKED, among=own) for own in (narrowed, narrowed, self._issued)]
        elif party:
            rankings.append(library.search(asked, RERANKED, among=library.sources_with(party[:1]) or ["none"]))
        if alike:
            rankings.append(library.search(asked + alike + party, RERANKED // 2, among=narrowed))
        sources = library.sources if library.index.size <= COMPARED_BY_MEANING else narrowed
        every = [one for source in sources for one in library.index.passages_of(source)]
        if 0 < len(every) <= COMPARED_BY_MEANING:
            rankings.append(self._by_meaning(every, question.to_issuer if narrowed else question.text))
        phrases = filter(None, map(terms, [*question.names, *question.posts]))
        named = [one for words in phrases for one in library.search(asked, FOR_EACH_NAME, words, narrowed)]
        return _fused(rankings)[:RERANKED] + named

    def rerank(self, passages: Iterable[Passage]) -> None:
        """Scores the passages that are new to the pool, and takes them in."""
        new = [passage for passage in dict.fromkeys(passages) if passage.id not in self._ranked]
        for is_known in (True, False):
            own = [passage for passage in new if (passage.source in self._knowing) == is_known]
            query = self._question.to_issuer if is_known else self._question.text
            texts = [model_text(f"{'' if is_known else p.title}\n{p.labels}\n{p.body}") for p in own]
            for passage, relevance in zip(own, self._library.relevance(query, texts), strict=True):
                found = passage.terms + passage.title_terms + terms(passage.labels)
                score = relevance + PERIOD_ODDS * (passage.source in self._of_period)
                direct = score + KEYWORD_ODDS * self._question.coverage(found)
                if passage.source in self._issued:
                    own_score = direct + NAMED_ODDS
                else:
                    own_score = (
                        score + KEYWORD_ODDS * self._keywords.coverage(found) + NAMED_ODDS * self._named(passage)
                    )
                self._ranked[passage.id] = RankedPassage(passage, query, relevance, direct, own_score)

    def add_statements(self) -> None:
        """Puts first the issuer's financial statements that a measure is worked out from."""
        for lines in self._question.statements if self._issued else ():
            wanted = self._library.keywords(terms(lines))
            found = self._library.search(wanted.shares, RERANKED, among=self._of_period or self._issued)
            tables = [one for one in found if sum(bool(s.block.table) for s in one.sentences) > len(one.sentences) / 2]
            if best := max(tables, key=lambda one: wanted.coverage(one.terms + terms(one.labels)), default=None):
                self.rerank([best])
                self._ranked[best.id].own_score = self.best()[0].own_score + 0.01

    def follow_names(self) -> None:
        """A link lifts a passage towards the best direct match, and never above it."""
        parents = self.best()[:PARENTS]
        ceiling = max((parent.own_score for parent in parents), default=0.0)
        links = [
            (odds - WEAK_PARENT_PENALTY * (ceiling - parent.own_score), name, passage, parent.passage)
            for parent in parents
            if parent.passage.id not in self._followed and parent.passage.source not in self._issued
            for odds, name, passage in self._links_from(parent.passage)
        ]
        self._followed.update(parent.passage.id for parent in parents)
        links = sorted((link for link in links if link[0] > 0), key=lambda link: -link[0])
        linked = list(dict.fromkeys(passage for _, _, passage, _ in links))[:LINKS_PER_HOP]
        self.rerank(linked)
        for odds, name, passage, parent in links:
            if (ranked := self._ranked.get(passage.id)) and (room := ceiling - ranked.own_score) > 0:
                lift = room * math.tanh(odds / room)
                if lift > ranked.link_score:
                    ranked.link_score, ranked.link, ranked.parent = lift, name, parent

    def _links_from(self, parent: Passage) -> Iterable[tuple[float, str, Passage]]:
        missing = self._keywords.without(parent.terms + parent.title_terms)
        for name in find_names(parent.body)[:NAMES_PER_PARENT]:
            phrase = terms(name)
            if set(phrase) <= set(self._terms):
                continue
            for place, passage in enumerate(self._library.search(missing.shares, 6, phrase=phrase)):
                about = _is_about(passage, name)
                if passage.source != parent.source and (about or place < 2):
                    yield LINK_ODDS * about + COMPLETION_ODDS * missing.coverage(passage.terms), name, passage

    def _covering_the_period(self) -> list[str]:
        years = {source: year_of(self._library.index.documents[source]) for source in self._issued}
        if self._question.years:
            return [source for source, year in years.items() if year == self._question.years[-1]]
        latest = max(filter(None, years.values()), default=0) if self._question.wants_latest else 0
        return [source for source, year in years.items() if year == latest]

    def _by_meaning(self, passages: list[Passage], query: str) -> list[Passage]:
        if len(passages) <= RERANKED:
            return passages
        similarities = self._library.similarities(query, [passage.body for passage in passages])
        return [passage for _, passage in sorted(zip(similarities, passages, strict=True), key=lambda pair: -pair[0])]

    def _named(self, passage: Passage) -> float:
        title = _plain_title(passage)
        # A title made of the question's common words, such as "Film", does not count as named.
        if self._keywords.coverage(terms(title)) > 0.08 and any(find_mentions(title, self._question.text)):
            return 1.0
        return max((_is_about(passage, name) for name in self._question.names), default=0.0)


def _fused(rankings: Sequence[Sequence[Passage]]) -> list[Passage]:
    """Merges rankings by the reciprocals of their places."""
    scores: Counter[Passage] = Counter()
    for ranking in rankings:
        scores.update({passage: 1 / (place + 5) for place, passage in enumerate(ranking)})
    return [passage for passage, _ in scores.most_common()]


def _is_about(passage: Passage, name: str) -> float:
    """A source is about the name that it has for a title, and probably about the one that it opens with."""
    if compare_names(_plain_title(passage), name) >= Grade.FULL:
        return 1.0
    opening = "" if passage.position else passage.body[: 2 * len(name) + OPENING_CHARACTERS]
    return 0.8 if any(mention.grade >= Grade.SHORT for mention in find_mentions(name, opening)) else 0.0


def _plain_title(passage: Passage) -> str:
    return re.sub(r"\([^()]*\)", "", passage.title).strip()
