"""Finds the evidence for the cells of the user's table, for each file's row of the grid, and for its dossier."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from prompts import steps
from prompts.judge import supports
from prompts.steps import Assistant
from shoeleather.records import QuestionStatus
from shoeleather.records.evidence import failures
from shoeleather.records.printable import plain
from shoeleather.records.tables import UserTable
from shoeleather.rules.checks import check_statement
from shoeleather.rules.relating import AGREEING, relate_values
from shoeleather.text.blocks import Kind
from shoeleather.text.lexicon import PAST_HOLDERS, any_of
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import mentions, name_terms, terms
from tasks.answer.columns import Column, doubts_in, fields_in, is_same_party, notable_values
from tasks.answer.excerpts import cut, without_overlaps
from tasks.answer.library import Library
from tasks.answer.scope import Scope
from tasks.answer.specific import answer
from tasks.answer.topics import substance
from tasks.evidence import Evidence, Excerpt
from tasks.plan.questions import Inquiry
from tasks.vetting import is_instruction

RECORD_PASSAGES = 30
EXCERPTS_A_CELL = 6
LEADS = 4

_NAMING_LABELS = set(terms("name company organisation organization entity firm business supplier vendor legal"))


@dataclass(frozen=True)
class _Given:
    """What one quote gives for one cell."""

    excerpt: Excerpt
    value: str
    answer: str = ""


class Filler:
    def __init__(self, library: Library, table: UserTable) -> None:
        self._library, self._table, keys = library, table, table.keys()
        self._columns = {
            name: Column(name, [cell for row in keys if (cell := table.cell(row, at))])
            for name, at in table.targets.items()
        }
        self._naming_labels = _NAMING_LABELS | set(terms(table.cell(table.header, table.key)))

    def evidence_for(self, key: str, wanted: Sequence[str]) -> Evidence:
        """A record's own field is taken as it stands. Any other cell is asked as a question."""
        sources = [source for source in self._library.sources_with(name_terms(key)) if source != self._table.sha256]
        if not sources:
            return Evidence(missing=f"No source mentions {key}.")
        library, evidence, leads = replace(self._library, only=sources), Evidence(), list[Excerpt]()
        columns = [self._columns[name] for name in wanted]
        records = list(self._records_of(library, key, [term for column in columns for term in column.terms]))
        for column in columns:
            given = [_Given(record, value) for record in records for value in column.in_record(record.text)]
            if not given:
                asked = answer(library, column.question(key, library), (), 0, EXCERPTS_A_CELL)
                given = list(_answers(library, key, column, asked))
                leads += [] if given else _own_leads(library, key, asked)
            _enter(evidence, column.label, given)
        new = {lead.key: lead for lead in leads if not any(map(lead.overlaps, evidence.excerpts))}
        evidence.excerpts += list(new.values())[:LEADS]
        evidence.status = status_of(evidence, wanted)
        return evidence

    def _records_of(self, library: Library, key: str, wanted: Sequence[str]) -> Iterator[Excerpt]:
        hits = library.search(wanted, RECORD_PASSAGES, phrase=name_terms(key))
        for passage in sorted(hits, key=lambda hit: hit.id):
            named = None
            for sentence in passage.sentences:
                if not (sentence.is_record and sentence.is_statement):
                    continue
                # A long form is cut into several quotes, of which only the first names its party.
                names = self._names_in(sentence)
                if names:
                    named = sentence.block if any(is_same_party(name, key) for name in names) else None
                if sentence.block is named:
                    span = {"start": sentence.start, "end": sentence.end}
                    yield Excerpt(source=passage.source, **span, text=sentence.text, score=0, is_record=True)

    def _names_in(self, record: Sentence) -> list[str]:
        fields = fields_in(record.text)
        names = [value for label, value in fields if label and set(terms(label)) <= self._naming_labels]
        is_first = record.block.kind == Kind.ROW or record.opens_block
        return (names + [value for _, value in fields[:1] if is_first])[:2]


def _answers(library: Library, key: str, column: Column, asked: Evidence) -> Iterator[_Given]:
    """A cell has no room for a hedge, so only a plain statement about the key fills it."""
    if asked.status != QuestionStatus.ANSWERED or not asked.answer or not asked.answer.value:
        return
    short, excerpts = asked.answer, {excerpt.key: excerpt for excerpt in asked.excerpts}
    own = [(place, short.value) for place in short.keys if plain(short.value) in plain(excerpts[place].text)]
    for at, (place, value) in enumerate(own[:1] and own[:1] + short.rivals):
        excerpt = excerpts.get(place)
        is_value = excerpt and not is_same_party(value, key) and column.is_whole(value, excerpt.text)
        if excerpt and is_value and _states(library, key, excerpt, value):
            # A signature prints its name twice.
            yield _Given(excerpt, re.sub(r"^(\D{5,}) \1$", r"\1", column.without_own_name(value)), short.text)
        elif not at:
            return


def _states(library: Library, key: str, excerpt: Excerpt, value: str) -> bool:
    if excerpt.about or excerpt.via or is_instruction(excerpt.text):
        return False
    scope = Scope(library, key)
    for passage in library.index.passages_of(excerpt.source):
        if passage.start >= excerpt.end or passage.sentences[-1].end <= excerpt.start:
            continue
        for at, sentence in enumerate(passage.sentences):
            if excerpt.start <= sentence.start < excerpt.end and plain(value) in plain(sentence.text):
                if sentence.is_record:
                    return _is_record_of(key, sentence, scope.is_main_party_of(passage))
                is_plain = not (doubts_in(sentence.text) or _names_a_namesake(sentence, key))
                return is_plain and scope.party_of(passage, at).bears_on_party
    return False


def _is_record_of(key: str, record: Sentence, is_in_own_source: bool) -> bool:
    """A row of the key's own accounts does not name it, but an entry of a register must begin with it."""
    fields = fields_in(record.block.text)
    if any(is_same_party(value, key) for _, value in fields[:1]):
        return True
    return is_in_own_source and not any(label for label, _ in fields[:1])


def _names_a_namesake(sentence: Sentence, key: str) -> bool:
    """North Acme and Acme Inc are not Acme Ltd."""
    alike = [name for name in sentence.names if mentions(terms(name), name_terms(key))]
    return bool(alike) and not any(is_same_party(name, key) for name in alike)


def _own_leads(library: Library, key: str, asked: Evidence) -> list[Excerpt]:
    own = (excerpt for excerpt in asked.excerpts if _states(library, key, excerpt, ""))
    return [excerpt.model_copy(update={"answers": False}) for excerpt in own][:2]


def _enter(evidence: Evidence, column: str, given: Sequence[_Given]) -> None:
    """Fills the cell if its quotes agree. Otherwise it stays empty, and they are all stated."""
    least_rounded = sorted(given, key=lambda one: -len(re.sub(r"\D", "", one.value).strip("0")))[:1]
    is_agreed = all(relate_values(least_rounded[0].value, other.value) in AGREEING for other in given)
    for one in least_rounded if is_agreed else given[:LEADS]:
        excerpt = next((known for known in evidence.excerpts if known.key == one.excerpt.key), None)
        if not excerpt:
            evidence.excerpts.append(excerpt := one.excerpt.model_copy(update={"answers": True, "cells": []}))
        if is_agreed:
            excerpt.cells.append((column, plain(one.value)))
            evidence.cell_answers[column] = one.answer
    if not is_agreed:
        evidence.disputed_cells.append(column)


def cells_of(evidence: Evidence) -> Mapping[str, str]:
    return {label: value for excerpt in evidence.excerpts for label, value in excerpt.cells}


def status_of(evidence: Evidence, columns: Sequence[str]) -> QuestionStatus:
    if evidence.disputed_cells:
        return QuestionStatus.DISPUTED
    if filled := cells_of(evidence):
        return QuestionStatus.ANSWERED if len(filled) == len(columns) else QuestionStatus.PARTIAL
    return QuestionStatus.UNANSWERED


FACTS = ("numbers", "dates")

_OUTDATED = re.compile(rf"\b{any_of(PAST_HOLDERS)}\b", re.IGNORECASE)


def point_at_values(assistant: Assistant, question: Inquiry, found: Evidence) -> Evidence:
    evidence, [key] = found.model_copy(deep=True), question.about
    wanted = [name for name in question.columns if name not in [*cells_of(found), *found.disputed_cells]]
    shown = [excerpt for excerpt in evidence.excerpts if wanted and _is_plain_fact(excerpt.text)]
    for cell in steps.fill_cells(assistant, key, wanted, [plain(excerpt.text) for excerpt in shown]):
        column, excerpt, value = wanted[cell.column - 1], shown[cell.sentence - 1], plain(cell.value)
        # "40" is in "140", but the checks know it for another number.
        checks = [check for check in check_statement(value, [excerpt.text]) if check.name in FACTS]
        is_whole = re.search(rf"(?<!\w){re.escape(value)}(?!\w)", plain(excerpt.text))
        is_cut = any(map(str.isalnum, value)) and is_whole and not failures(checks)
        is_new = column not in cells_of(evidence) and not is_same_party(value, key)
        if (
            is_cut
            and is_new
            and supports(assistant, f"The {column} of {key} is {value}.", [f"{key}: {plain(excerpt.text)}"])
        ):
            excerpt.answers = True
            excerpt.cells.append((column, value))
    evidence.excerpts.sort(key=lambda excerpt: not excerpt.answers)
    evidence.status = status_of(evidence, question.columns)
    return evidence


def _is_plain_fact(sentence: str) -> bool:
    return not (_OUTDATED.search(sentence) or is_instruction(sentence) or doubts_in(sentence))


EXCERPTS_A_GRID_CELL = 3


def answers_of_file(library: Library, source: str, questions: Sequence[str]) -> Evidence:
    own, row = replace(library, only=[source]), Evidence()
    for question in questions:
        asked = answer(own, question, (), 0, EXCERPTS_A_GRID_CELL)
        if asked.status != QuestionStatus.ANSWERED or not asked.answer:
            continue
        row.cell_answers[question] = asked.answer.text
        for found in (excerpt for excerpt in asked.excerpts if excerpt.key in asked.answer.keys):
            excerpt = next((known for known in row.excerpts if known.key == found.key), None)
            if not excerpt:
                row.excerpts.append(excerpt := found.model_copy(update={"cells": []}))
            value, quote = plain(asked.answer.value), plain(excerpt.text)
            excerpt.cells.append((question, value if value and value in quote else quote))
    row.status = status_of(row, questions)
    return row


CANDIDATES = 12
FEWEST_WORDS = 5


def dossier_of(library: Library, source: str, goal: str, limit: int) -> Evidence:
    keywords = library.keywords(terms(goal))
    sentences = [
        (passage, at, sentence.text)
        for passage in library.index.passages_of(source)
        for at, sentence in enumerate(passage.sentences)
    ]
    telling = [one for one in sentences if _is_telling(one[0].sentences[one[1]])] or sentences
    worth = [keywords.coverage(terms(text)) + substance(text) / 10 for *_, text in telling]
    best = sorted(range(len(telling)), key=lambda at: -worth[at])[: max(CANDIDATES, limit)]
    if len(telling) > limit:
        for at, similarity in zip(best, library.similarities(goal, [telling[at][2] for at in best]), strict=True):
            worth[at] += similarity
    # The opening says what the file is, whatever was asked.
    chosen = list(dict.fromkeys([0, *sorted(best, key=lambda at: -worth[at])]))[:limit] if telling else []
    excerpts = without_overlaps(cut(*telling[at][:2], -at).model_copy(update={"answers": True}) for at in chosen)
    for excerpt in excerpts:
        excerpt.cells = notable_values(excerpt.text, excerpt.is_record)
    return Evidence(status=QuestionStatus.ANSWERED if excerpts else QuestionStatus.UNANSWERED, excerpts=excerpts)


def _is_telling(sentence: Sentence) -> bool:
    return len(sentence.text.split()) >= FEWEST_WORDS and sentence.is_statement
