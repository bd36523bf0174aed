"""Reads the best passages: which of their sentences bear on the question, and which words would answer it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, takewhile

from connectors.models.cross_encoders import Reading
from shoeleather.store.index import Passage
from shoeleather.text.blocks import Kind, Role
from shoeleather.text.lexicon.grammar import FUNCTION_WORDS
from shoeleather.text.name_matching import read_name
from shoeleather.text.parties import is_party
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import name_terms, terms
from tasks.answer.asking import Question, Wanted, posts_in
from tasks.answer.library import Library
from tasks.answer.passages import Ranked, plain

PASSAGES_SCORED = 6
PASSAGES_READ = 4
SENTENCES_PER_PASSAGE = 8
SENTENCES_READ_ALONE = 3
SENTENCES_KEPT = 10
RUN_IN_HEADING_WORDS = 6
LEAST_LABEL_COVERAGE = 0.75
# A sentence alone has no rivals, so the reader is readier to find an answer in it.
ALONE_PENALTY = 3.0
# These are added to the reranker's log-odds in choosing the passages to read.
ONE_SENTENCE_ODDS = 4.0  # one sentence has the question's words, and a date or an amount if that is wanted
UNNAMED_PENALTY = 6.0


@dataclass(eq=False)
class Candidate:
    """A sentence that may answer."""

    ranked: Ranked
    position: int
    items: list[tuple[Passage, int]]
    """The list that it leads into."""
    fields: list[str]
    """In a form, the values of the lines whose labels are what was asked."""
    relevance: float = 0.0
    similarity: float = 0.0
    readings: list[Reading] = field(default_factory=list)
    """Best first, with offsets into `text`."""

    @property
    def passage(self) -> Passage:
        return self.ranked.passage

    @property
    def sentence(self) -> Sentence:
        return self.passage.sentences[self.position]

    @cached_property
    def text(self) -> str:
        return plain(self.sentence.text)

    @property
    def item_texts(self) -> list[str]:
        return [plain(passage.sentences[position].text) for passage, position in self.items]

    @cached_property
    def labels(self) -> str:
        """What is not in the sentence, and still says what it is: its heading, speaker, caption and columns."""
        block = self.sentence.block
        labels = [*block.section[-1:], block.speaker]
        labels += [plain(one.text) for one in self.passage.sentences if one.block is block and _is_run_in_heading(one)]
        if block.table:
            labels += [block.table.caption, block.group, *(() if block.table.labels_cells else block.table.columns)]
        return "; ".join(label for label in dict.fromkeys(labels) if label not in self.text)

    @property
    def in_context(self) -> str:
        return plain(" ".join([self.labels, self.text, *self.item_texts]))

    @cached_property
    def terms(self) -> list[str]:
        return terms(" ".join([self.text, *self.item_texts]))


def candidates_in(library: Library, question: Question, ranked: Sequence[Ranked]) -> list[Candidate]:
    promise = {one.passage: one.direct_score + _promise(question, one) for one in ranked}
    distinct: dict[str, Ranked] = {}  # a story is often reprinted
    for one in sorted(ranked, key=lambda one: -promise[one.passage]):
        distinct.setdefault(plain(one.passage.text) + one.passage.document.card.period, one)
    direct = list(distinct.values())[:PASSAGES_SCORED]
    groups = [group for one in direct if (group := _sentences(library, question, one))]
    groups.sort(key=lambda group: -promise[group[0].passage] - max(one.relevance for one in group))
    to_read = groups[:PASSAGES_READ]
    every = sorted((one for group in groups for one in group), key=lambda one: -one.relevance)
    if question.wanted not in (Wanted.SUPPORT, Wanted.YES_OR_NO):
        for query in dict.fromkeys(one.ranked.query for one in every):
            _read(library, query, [group for group in to_read if group[0].ranked.query == query])
            _read_alone(library, query, [one for one in every[:SENTENCES_READ_ALONE] if one.ranked.query == query])
    kept = every[:SENTENCES_KEPT]
    kept += [
        one
        for one in every[SENTENCES_KEPT:]
        if one.items or one.fields or any(found.score > 0 for found in one.readings)
    ]
    for query in dict.fromkeys(one.ranked.query for one in kept):
        own = [one for one in kept if one.ranked.query == query]
        for candidate, similarity in zip(
            own, library.similarities(query, [one.in_context for one in own]), strict=True
        ):
            candidate.similarity = similarity
    return kept


def _promise(question: Question, ranked: Ranked) -> float:
    """The reranker judges the topic. A passage must also name the parties, and have the kind of thing asked for."""
    passage = ranked.passage
    around = terms_around(passage)
    lacking = [name for name in question.names if around.isdisjoint(name_terms(name)) and name in ranked.query]
    by_words = sorted(passage.sentences, key=lambda one: -question.coverage(one.terms, question.matter))
    best = next((one for one in by_words if _has_the_kind(question, one)), None)
    coverage = question.coverage(best.terms, question.matter) if best else 0.0
    return ONE_SENTENCE_ODDS * coverage - UNNAMED_PENALTY * bool(lacking)


def terms_around(passage: Passage) -> set[str]:
    """Gives its terms with those of its title and labels, and both forms of each name that its document shortens."""
    found = {*passage.terms, *passage.title_terms, *terms(passage.labels)}
    text = plain(passage.text)
    for short, name in passage.document.card.terms.items():
        if short in text or name in text:
            found.update(terms(f"{short} {name}"))
    return found


def may_hold_a_post(name: str) -> bool:
    return is_party(name) and not read_name(name).is_organisation and not posts_in(name)


def _has_the_kind(question: Question, sentence: Sentence) -> bool:
    if question.posts:
        is_held = not set(question.posts).isdisjoint(posts_in(sentence.text))
        return is_held and any(map(may_hold_a_post, sentence.names))
    if question.wanted == Wanted.DATE:
        return bool(sentence.card.date) or any(date.month or date.year for date in sentence.dates)
    return question.wanted != Wanted.AMOUNT or bool(sentence.figures)


def _sentences(library: Library, question: Question, ranked: Ranked) -> list[Candidate]:
    passage = ranked.passage
    every = [
        Candidate(ranked, at, _items(library, passage, at), _fields(question, passage.sentences[at]))
        for at in range(len(passage.sentences))
    ]
    usable = [one for one in every if _may_answer(question, one)]
    kept = sorted(usable, key=lambda one: -question.coverage(one.terms))[:SENTENCES_PER_PASSAGE]
    texts = [one.in_context for one in kept]
    for candidate, relevance in zip(kept, library.relevance(ranked.query, texts), strict=True):
        candidate.relevance = relevance
    return kept


def _may_answer(question: Question, candidate: Candidate) -> bool:
    sentence = candidate.sentence
    if sentence.block.role in (Role.ENVELOPE, Role.SIGNATURE):
        return question.wanted in (Wanted.NAME, Wanted.DATE)
    is_title = sentence.text == candidate.passage.title and not sentence.text.endswith(".")
    if (
        sentence.is_heading
        or _is_run_in_heading(sentence)
        or (is_title and sentence.end < len(candidate.passage.document.text.rstrip()))
    ):
        return bool(candidate.items)
    return sentence.is_statement


def _is_run_in_heading(sentence: Sentence) -> bool:
    """Whether it is like the "Limitation of Liability." that opens a clause."""
    words = [word for word in sentence.text.split() if word not in FUNCTION_WORDS and word[0].isalpha()]
    is_titled = 0 < len(words) <= RUN_IN_HEADING_WORDS and all(word[0].isupper() for word in words)
    is_prose = sentence.block.kind in (Kind.PARAGRAPH, Kind.ITEM)
    return is_prose and is_titled and sentence.opens_block and sentence.end < sentence.block.end


def _items(library: Library, passage: Passage, position: int) -> list[tuple[Passage, int]]:
    """Finds the first sentence of each item under a heading or a lead-in, however many passages they fill."""
    own = passage.sentences[position]
    if own.block.kind == Kind.ITEM or not (own.is_heading or own.text.endswith(":")):
        return []
    passages = library.index.passages_of(passage.source)[passage.position :]
    places = ((one, at) for one in passages for at in range(position + 1 if one is passage else 0, len(one.sentences)))
    listed = takewhile(lambda place: place[0].sentences[place[1]].block.kind == Kind.ITEM, places)
    return [(one, at) for one, at in listed if one.sentences[at].opens_block and one.sentences[at].is_statement]


def _fields(question: Question, sentence: Sentence) -> list[str]:
    if (
        sentence.block.kind != Kind.FIELDS
        or not question.keywords.shares
        or question.wanted in (Wanted.SUPPORT, Wanted.YES_OR_NO)
    ):
        return []
    values = []
    for label, _, value in (line.partition(":") for line in sentence.text.splitlines()):
        own = terms(label)
        if question.coverage(own) >= LEAST_LABEL_COVERAGE and all(question.coverage([term]) for term in own):
            values.append(plain(value))
    return list(filter(None, values))


def _read(library: Library, query: str, groups: Sequence[Sequence[Candidate]]) -> None:
    """The reader sees each whole passage. Its spans are handed to the sentences in which they begin."""
    texts, starts = [], []
    for group in groups:
        parts = [plain(sentence.text) for sentence in group[0].passage.sentences]
        parts = [part + (" " if part.endswith((*'.:;,?!"”',)) else ". ") if part else "" for part in parts]
        texts.append("".join(parts))
        starts.append(list(accumulate(map(len, parts), initial=0)))
    for group, own, readings in zip(groups, starts, library.read(query, texts), strict=True):
        for candidate in group:
            offset, length = own[candidate.position], len(candidate.text)
            for reading in readings:
                if 0 <= (start := reading.start - offset) < length:
                    end = min(reading.end - offset, length)
                    candidate.readings.append(Reading(start, end, candidate.text[start:end], reading.score))


def _read_alone(library: Library, query: str, candidates: Sequence[Candidate]) -> None:
    """In a long passage the reader may overlook a sentence that words the matter differently."""
    for candidate, readings in zip(candidates, library.read(query, [one.text for one in candidates]), strict=True):
        candidate.readings += [reading._replace(score=reading.score - ALONE_PENALTY) for reading in readings]
        candidate.readings.sort(key=lambda reading: -reading.score)
