"""A chat model's turn at the cells that code left empty. It can only point at words of a quote."""

import re

from prompts import steps as investigating
from prompts.judge import supports
from prompts.steps import Assistant
from shoeleather.records.evidence import failures
from shoeleather.records.printable import plain
from shoeleather.rules.checks import check_statement
from shoeleather.text.lexicon import PAST_HOLDERS, any_of
from tasks.answer.evidence import Evidence
from tasks.intake.planning import Inquiry
from tasks.tables.filling import cells_of, status_of
from tasks.tables.values import doubts_in, is_same_party
from tasks.vetting import is_instruction

FACTS = ("numbers", "dates")

_OUTDATED = re.compile(rf"\b{any_of(PAST_HOLDERS)}\b", re.IGNORECASE)


def point_at_values(assistant: Assistant, question: Inquiry, found: Evidence) -> Evidence:
    evidence, [key] = found.model_copy(deep=True), question.about
    wanted = [name for name in question.columns if name not in [*cells_of(found), *found.disputed_cells]]
    shown = [excerpt for excerpt in evidence.excerpts if wanted and _is_plain_fact(excerpt.text)]
    for cell in investigating.fill_cells(assistant, key, wanted, [plain(excerpt.text) for excerpt in shown]):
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
