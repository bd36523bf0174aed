"""The rows of one part of a list: every sentence or record that names one of the things sought."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from shoeleather.records import QuestionStatus
from shoeleather.rules.checks.hedges import NEGATION
from shoeleather.settings.playbooks import load_synonyms
from shoeleather.store.index import Passage
from shoeleather.text.blocks import Kind, Role
from shoeleather.text.lexicon import STATE_CODES
from shoeleather.text.name_matching import find_mentions, has_name
from shoeleather.text.names import find_names
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import has_legal_form, terms
from tasks.answer.columns import doubts_in, fields_in, notable_values
from tasks.answer.excerpts import cut
from tasks.answer.library import Library
from tasks.answer.question import ParsedQuestion, read_question
from tasks.evidence import Evidence, Excerpt

MAX_ROWS = 1000
MAX_SOURCES = 500
MAX_PASSAGES = 10_000
LEAST_COVERAGE = 0.6


def rows_of_part(library: Library, sought: str, part: Sequence[str], others: Sequence[str]) -> Evidence:
    """`others` are the places and years of the other parts."""
    names = find_names(f"On {sought[:1].lower()}{sought[1:]}") + re.findall(r"\b(?:19|20)\d\d\b", sought)
    asked = _asked(library, sought, names)
    wanted = [*_with_synonyms(asked.keywords.shares), *terms(" ".join(names))]
    hits = library.search(wanted + terms(" ".join(part)), MAX_PASSAGES + 1) if wanted else []
    sources, rows = list(dict.fromkeys(passage.source for passage in hits)), list[Excerpt]()
    for source in sources[:MAX_SOURCES]:
        for passage, position, context in _items(library.index.passages_of(source)):
            sentence = passage.sentences[position]
            text = sentence.text
            is_sought = not asked.keywords.shares or _is_sought(asked, sentence, context)
            is_named = is_sought and all(_holds(f"{text} {context}", name) for name in names)
            if is_named and _is_in(part, others, text, context) and (cells := _cells(sentence, [*names, *part])):
                rows.append(cut(passage, position, -len(rows)).model_copy(update={"answers": True, "cells": cells}))
    return _evidence(rows, is_cut_short=len(sources) > MAX_SOURCES or len(hits) > MAX_PASSAGES)


def _asked(library: Library, sought: str, names: list[str]) -> ParsedQuestion:
    """A word that no source has, such as "businesses" beside "fined", cannot tell rows apart."""
    asked = read_question(library, f"Which {sought}?")
    wanted = asked.keywords.without(terms(" ".join(names))).shares
    known = [term for term in wanted if library.search(_with_synonyms([term]), 1)]
    return replace(asked, keywords=library.keywords(known if 2 * len(known) >= len(wanted) else wanted))


def _with_synonyms(wanted: Collection[str]) -> list[str]:
    groups = (terms(" ".join(group)) for group in load_synonyms())
    return [*wanted, *(term for group in groups if not set(group).isdisjoint(wanted) for term in group)]


def _is_sought(asked: ParsedQuestion, sentence: Sentence, context: str) -> bool:
    """An entry may lean wholly on its heading. A sentence of prose must itself say some of it."""
    text, is_entry = sentence.text, sentence.block.kind != Kind.PARAGRAPH
    return asked.coverage(terms(f"{text} {context}")) >= LEAST_COVERAGE and (
        is_entry or asked.coverage(terms(text)) > 0
    )


def _items(passages: Sequence[Passage]) -> Iterator[tuple[Passage, int, str]]:
    """Each with the title and heading that it stands under."""
    heading = ""
    for passage in passages:
        for position, sentence in enumerate(passage.sentences):
            if _is_label(sentence, passage.title):
                heading = sentence.text
            elif sentence.block.role == Role.BODY:
                yield passage, position, f"{passage.title}\n{heading}"


def _is_label(sentence: Sentence, title: str) -> bool:
    """In plain text, a company's name alone on a line looks like a heading."""
    text = sentence.text
    return text == title or text.endswith(":") or (sentence.is_heading and not has_legal_form(text))


def _holds(text: str, name: str) -> bool:
    code = STATE_CODES.get(name)
    is_within_another = any(name != other and name in other and other in text for other in STATE_CODES if code)
    is_coded = bool(code and re.search(rf"(?:: |, ){code}\b", text))
    return is_coded or (any(find_mentions(name, text)) and not is_within_another)


def _is_in(part: Sequence[str], others: Sequence[str], text: str, context: str) -> bool:
    """The nearest of the sentence, its heading and its title that names any such place or year decides."""
    for label in part:
        rivals = [other for other in others if other.isdecimal() == label.isdecimal()]
        for where in (text, *reversed(context.split("\n"))):
            if _holds(where, label):
                break
            if any(_holds(where, rival) for rival in rivals) or (label.isdecimal() and re.search(r"\b20\d\d\b", where)):
                return False
        else:
            return False
    return True


def _cells(sentence: Sentence, known: Sequence[str]) -> list[tuple[str, str]]:
    text = sentence.text
    if sentence.is_record and any(label for label, _ in fields_in(text)):
        return [(label or "Record", value) for label, value in fields_in(text)]
    cells = [
        (column, value)
        for column, value in notable_values(text, sentence.is_record)
        if not has_name(" ".join(known), value)
    ]
    return cells if any(column != "Dates" for column, _ in cells) and NEGATION not in doubts_in(text) else []


def _evidence(rows: Sequence[Excerpt], is_cut_short: bool) -> Evidence:
    distinct = {" ".join(row.text.split()): row for row in reversed(rows)}.values()
    kept = sorted(distinct, key=lambda row: -row.score)[:MAX_ROWS]
    if is_cut_short or len(distinct) > MAX_ROWS:
        return Evidence(status=QuestionStatus.PARTIAL, excerpts=kept)
    return Evidence(status=QuestionStatus.ANSWERED if kept else QuestionStatus.UNANSWERED, excerpts=kept)
