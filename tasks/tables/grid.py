"""One file's row of the grid: its own answer to each of the user's questions."""

from collections.abc import Sequence
from dataclasses import replace

from shoeleather.records import QuestionStatus
from shoeleather.records.printable import plain
from tasks.answer.evidence import Evidence
from tasks.answer.library import Library
from tasks.answer.specific import answer
from tasks.tables.filling import status_of

EXCERPTS_A_CELL = 3


def answers_of_file(library: Library, source: str, questions: Sequence[str]) -> Evidence:
    own, row = replace(library, only=[source]), Evidence()
    for question in questions:
        asked = answer(own, question, (), 0, EXCERPTS_A_CELL)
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
