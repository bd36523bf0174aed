"""Reads the best passages: which sentences bear on the question, and which of their words would answer it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate, takewhile

from connectors.models.cross_encoders import Reading
from shoeleather.store.index import Passage
from shoeleather.text.blocks import CELL_SEPARATOR, Kind, Role
from shoeleather.text.dates import Date
from shoeleather.text.lexicon import BOUNDS_BEFORE, CHANGE_WORDS, FIRST_PERSONS, FUNCTION_WORDS, OFFICES, any_of
from shoeleather.text.name_matching import read_name
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.parties import is_party
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import name_terms, terms
from shoeleather.text.tokens import Spelled
from tasks.answer.library import Library
from tasks.answer.question import ParsedQuestion, Wanted, posts_in
from tasks.answer.retrieve import RankedPassage, model_text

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


# A reading counts for no more and no less than these log-odds.
WORST_READING, BEST_READING = -9.0, 10.0

_DESCRIPTION_WORDS = 6
_FIGURES = (Wanted.AMOUNT, Wanted.DATE)
_NAME = r"[A-Z][\w'’.-]*(?: [A-Z][\w'’.-]*){0,4}"
_NAMES_BEFORE = re.compile(rf"\b{_NAME} and $")
_NAMES_AFTER = re.compile(rf"(?:, {_NAME}){{0,8}},? and {_NAME}(?=[.,;]|$)")
_ASKS_THE_FUTURE = re.compile(r"when (?:do|does|is|are|will|must|may|can|should)\b", re.IGNORECASE)
_CHANGE_TERMS = frozenset(terms(" ".join(CHANGE_WORDS)))
_OFFICE_TERMS = frozenset(terms(" ".join(OFFICES)))
_CHANGED_BY = re.compile(rf"\b{any_of(CHANGE_WORDS)}e?d? (?:by |of )?(?:about |approximately )?$")
_IN_THAT_ORDER = re.compile(r"\brespectively\b|\b\d{4} and \d{4}\b.*\d and (?:\w+ )?[$£€]?\d")
_TODAY = re.compile(r"\b\w+ed today\b|\b[Tt]oday(?= \w+ed\b)")
_BOUND = re.compile(rf"\b{any_of(BOUNDS_BEFORE)} $", re.IGNORECASE)


@dataclass(eq=False)
class AnswerCandidate:
    """A sentence that may answer."""

    ranked: RankedPassage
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
        return model_text(self.sentence.text)

    @property
    def item_texts(self) -> list[str]:
        return [model_text(passage.sentences[position].text) for passage, position in self.items]

    @cached_property
    def labels(self) -> str:
        """What is not in the sentence, and still says what it is: its heading, speaker, caption and columns."""
        block = self.sentence.block
        labels = [*block.section[-1:], block.speaker]
        labels += [
            model_text(one.text) for one in self.passage.sentences if one.block is block and _is_run_in_heading(one)
        ]
        if block.table:
            labels += [block.table.caption, block.group, *(() if block.table.labels_cells else block.table.columns)]
        return "; ".join(label for label in dict.fromkeys(labels) if label not in self.text)

    @property
    def in_context(self) -> str:
        return model_text(" ".join([self.labels, self.text, *self.item_texts]))

    @cached_property
    def terms(self) -> list[str]:
        return terms(" ".join([self.text, *self.item_texts]))


def candidates_in(library: Library, question: ParsedQuestion, ranked: Sequence[RankedPassage]) -> list[AnswerCandidate]:
    """Returns the likeliest sentences of the best passages, each with its scores and the reader's spans."""
    promise = {one.passage: one.direct_score + _promise(question, one) for one in ranked}
    distinct: dict[str, RankedPassage] = {}  # a story is often reprinted
    for one in sorted(ranked, key=lambda one: -promise[one.passage]):
        distinct.setdefault(model_text(one.passage.text) + one.passage.document.card.period, one)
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


class Picker:
    """Picks the words of a sentence that would answer: a name, a date, an amount or a phrase."""

    def __init__(self, question: ParsedQuestion, has_reader: bool) -> None:
        self._question, self._has_reader = question, has_reader
        self._asked = set(terms(question.text))

    def words_in(self, candidate: AnswerCandidate) -> tuple[str, float | None]:
        """Returns the words, with the reader's log-odds. Those are None where the reader has no say."""
        question, sentence = self._question, candidate.sentence
        if question.wanted in (Wanted.SUPPORT, Wanted.YES_OR_NO):
            return "", None
        if candidate.items and question.wanted not in _FIGURES and not question.posts:
            return "; ".join(item.rstrip(".,;") for item in candidate.item_texts), None
        if fields := [one for one in candidate.fields if question.wanted not in _FIGURES or self.values_in(one)]:
            return "; ".join(fields), BEST_READING
        values = self.values_in(candidate.text)
        if sentence.block.kind == Kind.ROW and len(values) > 1:
            return "", WORST_READING  # only its columns can say which figure is meant
        for reading in candidate.readings:
            if (words := self._of_the_kind(candidate, reading)) and (reading.score > 0 or not self._is_said(candidate)):
                # The reader knows neither records, nor "respectively", nor that "we" is somebody.
                is_unfamiliar = sentence.is_record or words == sentence.voice
                is_unfamiliar = is_unfamiliar or bool(self._of_the_item(candidate, values))
                return words, None if is_unfamiliar and reading.score < 0 else reading.score
        if self._is_said(candidate):
            return sentence.block.speaker, None
        is_plain = len(values) == 1 and (sentence.is_record or not self._has_reader)
        if is_plain or not self._has_reader:
            return with_bound(candidate.text, values[0].start, values[0].end) if is_plain else "", None
        return "", WORST_READING

    def _is_said(self, candidate: AnswerCandidate) -> bool:
        speaker = candidate.sentence.block.speaker
        is_another = bool(speaker) and not set(terms(speaker)) & self._asked
        return self._question.wants_speaker and is_another and not candidate.sentence.block.story

    def _of_the_kind(self, candidate: AnswerCandidate, reading: Reading) -> str:
        wanted, words = self._question.wanted, reading.text.strip(" .,;:|")
        if wanted in _FIGURES:
            values = self.values_in(candidate.text)
            inside = [value for value in values if value.start < reading.end and reading.start < value.end]
            if inside and wanted == Wanted.AMOUNT:
                if _CHANGED_BY.search(candidate.text, 0, inside[0].start) and self._asked.isdisjoint(_CHANGE_TERMS):
                    return ""
                whole, includes, _ = candidate.text[: inside[0].start].partition(" included ")
                if includes and self._question.coverage(terms(whole)) > 0.99:
                    return ""  # it is only a part of what was asked
                aligned = self._of_the_year(candidate, inside) or self._of_the_year(candidate, values)
                if aligned := aligned or self._of_the_item(candidate, values):
                    return with_bound(candidate.text, aligned.start, aligned.end)
                return self._amount(candidate, reading, inside)
            if inside:
                return candidate.text[min(reading.start, inside[0].start) : max(reading.end, inside[-1].end)].rstrip(
                    ".,"
                )
            # A contract may date a thing by an event, or by a length of time.
            is_open = wanted == Wanted.DATE and _ASKS_THE_FUTURE.match(self._question.text)
            return words if is_open and set(terms(words)) - self._asked else ""
        speaker = candidate.sentence.block.speaker
        if speaker and not reading.start and candidate.text.startswith(f"{speaker}:") and wanted == Wanted.NAME:
            return speaker if FIRST_PERSONS.intersection(candidate.text.lower().split()) else ""
        if words.lower() in FIRST_PERSONS or (wanted == Wanted.NAME and words.startswith(("We ", "we ", "I "))):
            return candidate.sentence.voice if set(name_terms(candidate.sentence.voice)) - self._asked else ""
        if wanted == Wanted.NAME and candidate.text.startswith("-based", reading.end):
            return ""  # a place
        is_choice = " or " in self._question.text
        if not set(terms(words)) - (set() if is_choice else self._asked):
            return ""
        is_dateline = (
            not reading.start and words.isupper() and re.match(r"(?:, [\w. ]+)? ?[–—-]", candidate.text[reading.end :])
        )
        if is_dateline or self._is_in_a_rival_cell(candidate, reading):
            return ""
        if self._question.posts and (" " not in words or not set(terms(words)) - self._asked - _OFFICE_TERMS):
            return ""  # neither the post itself nor a lone first name says who holds it
        is_named = any(set(terms(name)) - self._asked for name in find_names(words))
        is_description = len(words.split()) <= _DESCRIPTION_WORDS and not any(map(str.isdigit, words))
        if self._question.text.lower().startswith("which ") and not is_named:
            is_a_count = bool(ParsedText([words]).figures) and len(words.split()) == 1
            return "" if is_a_count or reading.score < 0 else words
        if wanted != Wanted.WORDS and not (is_named or is_description or is_choice):
            return ""
        if words[:1].isdigit() or words[:1] in "$£€":
            return with_bound(candidate.text, reading.start, reading.end)
        return _with_its_fellows(candidate.text, reading) if is_named and not is_choice else words

    def _is_in_a_rival_cell(self, candidate: AnswerCandidate, reading: Reading) -> bool:
        """In `Jo Lin, treasurer | Al Roe, director`, the cell that has the post also has its holder."""
        for cell in candidate.text.split(CELL_SEPARATOR) if candidate.sentence.block.kind == Kind.ROW else ():
            if reading.text not in cell and self._question.coverage(terms(cell)) > 0.99:
                return bool(re.match(r"(?:[A-Z][\w.'’]* ){1,3}[A-Z][\w'’]+(?:,| [–—-]) ", cell))
        return False

    def values_in(self, text: str) -> list[Spelled]:
        """Finds the dates or the amounts, whichever is asked for, that the question does not itself give."""
        if self._question.wanted not in _FIGURES:
            return []
        parsed, asked = _parsed(text), _parsed(self._question.text)
        if self._question.wanted == Wanted.DATE:
            dates = parsed.dates or [Date(*day.span(), day[0], literal="today") for day in _TODAY.finditer(text)]
            return [date for date in dates if date.value not in {known.value for known in asked.dates}]
        given = {figure.value for figure in asked.figures}
        return [figure for figure in parsed.figures if figure.unit != "identifier" and figure.value not in given]

    def _of_the_year(self, candidate: AnswerCandidate, values: list[Spelled]) -> Spelled | None:
        """In "$5 and $7 in 2022 and 2021, respectively", the order says which is which. The later is meant."""
        years = [date.year for date in candidate.sentence.dates if date.year]
        asked = list(self._question.years) or sorted(years)[-1:]
        is_aligned = len(asked) == 1 and len(years) == len(values) > 1 and _IN_THAT_ORDER.search(candidate.text)
        return values[years.index(asked[0])] if is_aligned and asked[0] in years else None

    def _of_the_item(self, candidate: AnswerCandidate, values: list[Spelled]) -> Spelled | None:
        """In "$5 and $7 for the mill and the mine, respectively", the question's words say which is meant."""
        listing, respectively, _ = candidate.text.partition(" respectively")
        own = [value for value in values if value.end <= len(listing)]
        items = re.split(r",? and |, ", listing[own[-1].end :].rstrip(","))[-len(own) :] if respectively and own else []
        # The first item runs on from the words that lead into the list, so only its end is its own.
        fits = [self._question.coverage(terms(" ".join(item.split()[-len(items[-1].split()) :]))) for item in items]
        return own[fits.index(max(fits))] if len(fits) == len(own) > 1 and fits.count(max(fits)) == 1 else None

    def _amount(self, candidate: AnswerCandidate, reading: Reading, inside: list[Spelled]) -> str:
        amount = inside[0]
        if len(inside) > 1 and self._question.years:
            return with_bound(candidate.text, amount.start, amount.end)
        return with_bound(candidate.text, min(reading.start, amount.start), max(reading.end, inside[-1].end))


def terms_around(passage: Passage) -> set[str]:
    """Gives its terms with those of its title and labels, and both forms of each name that its document shortens."""
    found = {*passage.terms, *passage.title_terms, *terms(passage.labels)}
    text = model_text(passage.text)
    for short, name in passage.document.card.terms.items():
        if short in text or name in text:
            found.update(terms(f"{short} {name}"))
    return found


def _promise(question: ParsedQuestion, ranked: RankedPassage) -> float:
    """The reranker judges the topic. A passage must also name the parties, and have the kind of thing asked for."""
    passage = ranked.passage
    around = terms_around(passage)
    lacking = [name for name in question.names if around.isdisjoint(name_terms(name)) and name in ranked.query]
    by_words = sorted(passage.sentences, key=lambda one: -question.coverage(one.terms, question.matter))
    best = next((one for one in by_words if _has_the_kind(question, one)), None)
    coverage = question.coverage(best.terms, question.matter) if best else 0.0
    return ONE_SENTENCE_ODDS * coverage - UNNAMED_PENALTY * bool(lacking)


def _may_hold_a_post(name: str) -> bool:
    return is_party(name) and not read_name(name).is_organisation and not posts_in(name)


def _has_the_kind(question: ParsedQuestion, sentence: Sentence) -> bool:
    if question.posts:
        is_held = not set(question.posts).isdisjoint(posts_in(sentence.text))
        return is_held and any(map(_may_hold_a_post, sentence.names))
    if question.wanted == Wanted.DATE:
        return bool(sentence.card.date) or any(date.month or date.year for date in sentence.dates)
    return question.wanted != Wanted.AMOUNT or bool(sentence.figures)


def _sentences(library: Library, question: ParsedQuestion, ranked: RankedPassage) -> list[AnswerCandidate]:
    passage = ranked.passage
    every = [
        AnswerCandidate(ranked, at, _items(library, passage, at), _fields(question, passage.sentences[at]))
        for at in range(len(passage.sentences))
    ]
    usable = [one for one in every if _may_answer(question, one)]
    kept = sorted(usable, key=lambda one: -question.coverage(one.terms))[:SENTENCES_PER_PASSAGE]
    texts = [one.in_context for one in kept]
    for candidate, relevance in zip(kept, library.relevance(ranked.query, texts), strict=True):
        candidate.relevance = relevance
    return kept


def _may_answer(question: ParsedQuestion, candidate: AnswerCandidate) -> bool:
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


def _fields(question: ParsedQuestion, sentence: Sentence) -> list[str]:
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
            values.append(model_text(value))
    return list(filter(None, values))


def _read(library: Library, query: str, groups: Sequence[Sequence[AnswerCandidate]]) -> None:
    """The reader sees each whole passage. Its spans are handed to the sentences in which they begin."""
    texts, starts = [], []
    for group in groups:
        parts = [model_text(sentence.text) for sentence in group[0].passage.sentences]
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


def _read_alone(library: Library, query: str, candidates: Sequence[AnswerCandidate]) -> None:
    """In a long passage the reader may overlook a sentence that words the matter differently."""
    for candidate, readings in zip(candidates, library.read(query, [one.text for one in candidates]), strict=True):
        candidate.readings += [reading._replace(score=reading.score - ALONE_PENALTY) for reading in readings]
        candidate.readings.sort(key=lambda reading: -reading.score)


@lru_cache(maxsize=256)
def _parsed(text: str) -> ParsedText:
    return ParsedText([text])


def _with_its_fellows(text: str, reading: Reading) -> str:
    """The reader may point at one name of "Jo Lin and Al Roe"."""
    before, after = _NAMES_BEFORE.search(text, 0, reading.start), _NAMES_AFTER.match(text, reading.end)
    return text[before.start() if before else reading.start : after.end() if after else reading.end].strip(" .,;:|")


def with_bound(text: str, start: int, end: int) -> str:
    """Takes in the "more than" or "about" before an amount."""
    bound = _BOUND.search(text, max(start - 20, 0), start)
    return text[bound.start() if bound else start : end].rstrip(".,")
