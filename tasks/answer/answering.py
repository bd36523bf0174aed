"""The evidence for one specific question, and whether it amounts to an answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from shoeleather.records import QuestionStatus
from shoeleather.text.blocks import Kind, Role
from shoeleather.text.name_matching import find_mentions
from shoeleather.text.names import find_names
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import name_terms, terms
from tasks.answer.asking import LONG_QUESTION_TERMS, Asked, asked_apart_from, is_unknown, subject_of
from tasks.answer.evidence import Evidence, Excerpt
from tasks.answer.excerpts import cut, without_overlaps
from tasks.answer.focusing import focus, level
from tasks.answer.library import Library
from tasks.answer.passages import Ranked, rank_passages

SENTENCES_PER_PASSAGE = 12
MIN_SOURCES = 5
MAX_STATED = 5
STATED_MARGIN = 0.2

# Support is a passage's similarity to the question plus a fifth of its keyword coverage.
ANSWERED_SUPPORT = 0.63
PARTIAL_SUPPORT = 0.5
# Focus is how well a sentence meets what is asked, with the question's names left out.
ANSWERED_FOCUS = 0.6
PARTIAL_FOCUS = 0.38
WHOLLY_MET_FOCUS = 0.85


@dataclass
class _Sentence:
    ranked: Ranked
    position: int
    own: Sentence
    relevance: float = 0.0
    coverage: float = 0.0
    focus: float = 0.0
    score: float = 0.0

    @property
    def text(self) -> str:
        return self.own.text

    @property
    def may_be_stated(self) -> bool:
        """A heading is stated with the list under it."""
        following = self.ranked.passage.sentences[self.position + 1 : self.position + 2]
        return self.own.is_statement or (self.own.is_heading and any(s.block.kind == Kind.ITEM for s in following))


def answer(library: Library, question: str, hints: Sequence[str], hops: int, limit: int) -> Evidence:
    evidence = _by_passages(library, question, hints, hops, limit)
    subject = subject_of(library, question)
    if subject and asked_apart_from(library, question, [subject]).keywords.shares:
        focused = focus(library, question, subject, hops, limit)
        is_long = len(terms(question)) > LONG_QUESTION_TERMS  # it may take several sentences to meet it
        if focused.answering or not is_long:
            floor = min((excerpt.score for excerpt in focused.excerpts), default=0.0)
            leads = [
                Excerpt(source=e.source, start=e.start, end=e.end, text=e.text, score=floor - 0.01 * place)
                for place, e in enumerate(evidence.excerpts, 1)
            ]
            evidence = Evidence(status=focused.status, excerpts=without_overlaps(focused.excerpts + leads))
    return Evidence(status=evidence.status, excerpts=_kept(evidence.excerpts, limit))


def _by_passages(library: Library, question: str, hints: Sequence[str], hops: int, limit: int) -> Evidence:
    names = find_names(question)
    asked = asked_apart_from(library, question, names)
    passages = _leading(rank_passages(library, question, hints, hops), limit)
    sentences = _score_sentences(library, question, asked, passages)
    if not sentences:
        return Evidence()
    named_in = {source for name in names for source in library.sources_with(name_terms(name))}
    status = _status(library, question, names, named_in, passages, sentences)

    excerpts = []
    best_focus = max(sentence.focus for sentence in sentences[:limit])
    for sentence in sentences[: 4 * limit] + _best_of_each_source(sentences):
        passage = sentence.ranked.passage
        excerpt = cut(passage, sentence.position, sentence.score)
        if named_in and passage.source not in named_in:
            excerpt.via = sentence.ranked.link
        connected = not named_in or passage.source in named_in or excerpt.via is not None
        if status != QuestionStatus.UNANSWERED and connected and sentence.may_be_stated:
            excerpt.plausible = sentence.focus >= PARTIAL_FOCUS
            excerpt.answers = (
                sentence.score >= sentences[0].score - STATED_MARGIN and sentence.focus >= 0.7 * best_focus
            )
        excerpts.append(excerpt)
    if status != QuestionStatus.UNANSWERED and not any(excerpt.answers for excerpt in excerpts):
        if (
            not sentences[0].may_be_stated
            and sentences[0].own.block.role == Role.BODY
            and not sentences[0].own.is_heading
        ):
            return Evidence(excerpts=without_overlaps(excerpts))  # it was struck out
        excerpts[0].answers = True
    return Evidence(status=status, excerpts=without_overlaps(excerpts))


def _leading(ranked: list[Ranked], limit: int) -> list[Ranked]:
    """The best passages, and at least the best one of each of the leading sources."""
    sources: set[str] = set()
    leading = []
    for place, candidate in enumerate(ranked):
        if place < limit * 2 // 3 or (candidate.passage.source not in sources and len(sources) < MIN_SOURCES):
            leading.append(candidate)
            sources.add(candidate.passage.source)
    return leading


def _score_sentences(library: Library, question: str, asked: Asked, passages: list[Ranked]) -> list[_Sentence]:
    keywords = library.keywords(terms(question))
    sentences: list[_Sentence] = []
    for ranked in passages:
        own = [_Sentence(ranked, at, sentence) for at, sentence in enumerate(ranked.passage.sentences)]
        own = [sentence for sentence in own if sentence.text != ranked.passage.title] or own
        sentences += sorted(own, key=lambda sentence: -keywords.coverage(terms(sentence.text)))[:SENTENCES_PER_PASSAGE]

    texts = [sentence.text for sentence in sentences]
    similarities = library.similarities(question, texts)
    focuses = library.similarities(asked.text, texts) if asked.keywords.shares else similarities
    for sentence, similarity, closeness in zip(sentences, similarities, focuses, strict=True):
        found = terms(sentence.text)
        sentence.coverage = asked.coverage(found)
        sentence.focus = closeness + 0.5 * sentence.coverage
        sentence.relevance = similarity + keywords.coverage(found) + 0.5 * (sentence.focus + sentence.ranked.score)
        sentence.relevance -= 0.4 * (not sentence.may_be_stated)

    # Passages decide the order of the sources, and sentences the order within each.
    for source in {ranked.passage.source for ranked in passages}:
        own = [sentence for sentence in sentences if sentence.ranked.passage.source == source]
        top_passage = max(sentence.ranked.score for sentence in own)
        top_relevance = max(sentence.relevance for sentence in own)
        for sentence in own:
            sentence.score = top_passage - 0.3 * (top_relevance - sentence.relevance)
    return sorted(sentences, key=lambda sentence: -sentence.score)


def _status(
    library: Library,
    question: str,
    names: list[str],
    named_in: set[str],
    passages: list[Ranked],
    sentences: list[_Sentence],
) -> QuestionStatus:
    keywords = library.keywords(terms(question))
    support = max(ranked.similarity + 0.2 * keywords.coverage(terms(ranked.passage.body)) for ranked in passages[:3])
    if not names:
        # A short question may be met by one line of a passage that is mostly about other things.
        is_met = any(map(_wholly_meets, sentences[:5]))
        return QuestionStatus.ANSWERED if is_met else level(support, ANSWERED_SUPPORT, PARTIAL_SUPPORT)
    unknown = [is_unknown(library, name) for name in names]
    if all(unknown) and support < ANSWERED_SUPPORT:
        return QuestionStatus.UNANSWERED
    # A name alone makes any passage about it look similar, whatever was asked.
    connected = [s for s in sentences if not named_in or s.ranked.passage.source in named_in or s.ranked.link]
    status = level(max((sentence.focus for sentence in connected), default=0.0), ANSWERED_FOCUS, PARTIAL_FOCUS)
    # A table's row has no verb to match. One that joins two of the question's names bears on it all the same.
    if status == QuestionStatus.UNANSWERED and len(names) > 1 and sentences[0].own.is_record:
        joins_them = all(any(find_mentions(name, sentences[0].text)) for name in names)
        return QuestionStatus.PARTIAL if joins_them else status
    return QuestionStatus.PARTIAL if status == QuestionStatus.ANSWERED and (any(unknown) or not named_in) else status


def _wholly_meets(sentence: _Sentence) -> bool:
    # A record's other fields blur its meaning, so there the keywords have to do.
    is_close = sentence.focus >= WHOLLY_MET_FOCUS or sentence.own.is_record
    return sentence.coverage > 0.99 and is_close and sentence.may_be_stated


def _best_of_each_source(sentences: list[_Sentence]) -> list[_Sentence]:
    return list({sentence.ranked.passage.source: sentence for sentence in reversed(sentences)}.values())


def _kept(excerpts: list[Excerpt], limit: int) -> list[Excerpt]:
    """The best, but not so many from one source that the other leading sources are crowded out."""
    excerpts = sorted(excerpts, key=lambda excerpt: -excerpt.score)
    sources = list(dict.fromkeys(excerpt.source for excerpt in excerpts))[: min(MIN_SOURCES, limit)]
    taken: Counter[str] = Counter()
    kept: list[Excerpt] = []
    for excerpt in excerpts:
        waiting = sum(source not in taken and source != excerpt.source for source in sources)
        if len(kept) + waiting < limit:
            excerpt.answers &= sum(other.answers for other in kept) < MAX_STATED
            taken[excerpt.source] += 1
            kept.append(excerpt)
    return kept
