"""Reads the best passages: which of their sentences bear on the question, and which words would answer it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, takewhile

from connectors.models.cross_encoders import Reading
from shoeleather.index import Passage
from shoeleather.text.blocks import Kind, Role
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import mentions, terms
from tasks.answer.asking import Question, Wanted
from tasks.answer.library import Library
from tasks.answer.passages import Ranked, plain

PASSAGES_SCORED = 6
PASSAGES_READ = 4
LINKED_PASSAGES_READ = 2
SENTENCES_PER_PASSAGE = 8


@dataclass(eq=False)
class Candidate:
    """A sentence that may answer."""

    ranked: Ranked
    position: int
    items: list[tuple[Passage, int]]
    """The list that it leads into."""
    bridge: int | None = None
    """In a second hop, the position of the parent's sentence that names the link."""
    relevance: float = 0.0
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

    @property
    def bridge_text(self) -> str:
        parent = self.ranked.parent
        return plain(parent.sentences[self.bridge].text) if parent and self.bridge is not None else ""

    @cached_property
    def labels(self) -> str:
        """What is not in the sentence, and still says what it is: its heading, speaker, caption and columns."""
        block = self.sentence.block
        labels = [*block.section[-1:], block.speaker]
        if block.table:
            labels += [block.table.caption, block.group, *(() if block.table.labels_cells else block.table.columns)]
        return "; ".join(label for label in dict.fromkeys(labels) if label not in self.text)

    @cached_property
    def terms(self) -> list[str]:
        return terms(" ".join([self.bridge_text, self.text, *self.item_texts]))


def candidates_in(library: Library, question: Question, ranked: Sequence[Ranked]) -> list[Candidate]:
    direct = sorted(ranked, key=lambda one: -one.direct_score)[:PASSAGES_SCORED]
    groups = [group for one in direct if (group := _sentences(library, question, one, None))]
    groups.sort(key=lambda group: -group[0].ranked.direct_score - max(one.relevance for one in group))
    to_read = groups[:PASSAGES_READ]
    if question.is_nested:
        for one in [one for one in ranked if one.link][:LINKED_PASSAGES_READ]:
            if group := _sentences(library, question, one, _bridge(question, one)):
                groups.append(group)
                to_read.append(group)
    if question.wanted not in (Wanted.SUPPORT, Wanted.YES_OR_NO):
        for query in dict.fromkeys(group[0].ranked.query for group in to_read):
            _read(library, query, [group for group in to_read if group[0].ranked.query == query])
    return [candidate for group in groups for candidate in group]


def _sentences(library: Library, question: Question, ranked: Ranked, bridge: int | None) -> list[Candidate]:
    passage = ranked.passage
    every = [Candidate(ranked, at, _items(library, passage, at), bridge) for at in range(len(passage.sentences))]
    usable = [one for one in every if _may_answer(question, one)]
    kept = sorted(usable, key=lambda one: -question.coverage(one.terms))[:SENTENCES_PER_PASSAGE]
    texts = [plain(" ".join([one.bridge_text, one.labels, one.text, *one.item_texts])) for one in kept]
    for candidate, relevance in zip(kept, library.relevance(ranked.query, texts), strict=True):
        candidate.relevance = relevance
    return kept


def _may_answer(question: Question, candidate: Candidate) -> bool:
    sentence = candidate.sentence
    if sentence.block.role in (Role.ENVELOPE, Role.SIGNATURE):
        return question.wanted in (Wanted.NAME, Wanted.DATE)
    return sentence.is_statement or (sentence.is_heading and bool(candidate.items))


def _items(library: Library, passage: Passage, position: int) -> list[tuple[Passage, int]]:
    """Finds the first sentence of each item under a heading or a lead-in, however many passages they fill."""
    own = passage.sentences[position]
    if own.block.kind == Kind.ITEM or not (own.is_heading or own.text.endswith(":")):
        return []
    passages = library.index.passages_of(passage.source)[passage.position :]
    places = ((one, at) for one in passages for at in range(position + 1 if one is passage else 0, len(one.sentences)))
    listed = takewhile(lambda place: place[0].sentences[place[1]].block.kind == Kind.ITEM, places)
    return [(one, at) for one, at in listed if one.sentences[at].opens_block and one.sentences[at].is_statement]


def _bridge(question: Question, ranked: Ranked) -> int | None:
    sentences = ranked.parent.sentences if ranked.parent else []
    link = terms(ranked.link or "")
    naming = [at for at, sentence in enumerate(sentences) if sentence.is_statement and mentions(sentence.terms, link)]
    return max(naming, key=lambda at: question.coverage(sentences[at].terms), default=None)


def _read(library: Library, query: str, groups: Sequence[Sequence[Candidate]]) -> None:
    """The reader sees each whole passage. Its spans are handed to the sentences in which they begin."""
    texts, starts = [], []
    for group in groups:
        parts = [group[0].bridge_text, *(plain(sentence.text) for sentence in group[0].passage.sentences)]
        parts = [part + (" " if part.endswith((*".:;,?!\"”",)) else ". ") if part else "" for part in parts]
        texts.append("".join(parts))
        starts.append(list(accumulate(map(len, parts))))
    for group, own, readings in zip(groups, starts, library.read(query, texts), strict=True):
        for candidate in group:
            offset, length = own[candidate.position], len(candidate.text)
            for reading in readings:
                if 0 <= (start := reading.start - offset) < length:
                    end = min(reading.end - offset, length)
                    candidate.readings.append(Reading(start, end, candidate.text[start:end], reading.score))
