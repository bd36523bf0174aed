"""Checks a calculation and its sentence, trusting nothing in its record. A job and `research verify` both do."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from shoeleather.records import Calculation, Operand
from shoeleather.records.evidence import failures
from shoeleather.rules.calculations.amounts import Amount, last_place, quoted_amounts
from shoeleather.rules.calculations.arithmetic import (
    MAX_OPERANDS,
    Operation,
    exact,
    result_unit,
    rounded,
    shown,
    spell_number,
    spell_result,
    working,
)
from shoeleather.rules.calculations.date_arithmetic import DATES, find_dates, stated_results, work_out_dates, working_of
from shoeleather.rules.calculations.formulas import run_on, work_out
from shoeleather.rules.calculations.sandbox import CodeFailed
from shoeleather.rules.checks.evidence import Cited, Claim, Grounds
from shoeleather.rules.checks.numbers import MOST_ROUNDING, cell_faults, stands_for
from shoeleather.rules.checks.statement import LONGEST_STATEMENT, Comparison
from shoeleather.text.blocks import CELL_SEPARATOR
from shoeleather.text.cells import number_in
from shoeleather.text.figures import Figure
from shoeleather.text.lexicon import FALLING, RISING
from shoeleather.text.parsed import ParsedText

_NAME = re.compile(r"[a-z]\d*")

Quotes = Mapping[str, Sequence[Cited]]
"""Those that a statement cites, by finding."""

_LEADING_FIGURE = re.compile(r"(−?)\D{0,5}(\d[\d,]*(?:\.\d+)?)")


class _ResultSentence:
    def __init__(self, text: str, calculation: Calculation, amounts: Sequence[Amount]) -> None:
        self._said = ParsedText([text])
        self._kind = Operation(calculation.kind)
        self._amounts = amounts
        self._result = exact(self._kind, [amount.value for amount in amounts]) or Fraction(0)
        self._spelled = spell_result(self._kind, Decimal(calculation.result), [amount.figure for amount in amounts])
        self._is_change = self._kind in (Operation.GROWTH, Operation.DIFFERENCE)
        # Accounts put a cost or a loss in brackets. A sentence gives its size, which rises as the figure falls.
        self._has_brackets = any(amount.cell and amount.value < 0 for amount in amounts)
        self._unit = result_unit(self._kind, amounts[0].figure.unit)
        self.stated = list(filter(self._is_result, self._said.figures))

    def faults(self) -> Iterator[str]:
        if not self.stated:
            yield f"the result is {self._spelled}, which the sentence does not give"
            return
        stated = self.stated[-1]
        if not stated.bound and any(amount.figure.bound for amount in self._amounts):
            yield 'a figure is approximate, so the result needs "about"'
        if not self._is_change or self._has_brackets:
            return
        first, second = self._amounts
        change = self._result if first.follows(second) else -self._result if second.follows(first) else 0
        said = {word.key for word in self._said.words}
        right, wrong = (RISING, FALLING) if change > 0 else (FALLING, RISING)
        if change and said & wrong and not said & right:
            yield "the quotes show a change in the other direction"
        before = [token.key for token in self._said.tokens[: self._said.place(stated.start)][-2:]]
        if len(before) == 2 and before[0] in RISING | FALLING and before[1] in ("to", "from"):
            yield f'the change is by {stated.spelling}, not "{before[1]}"'

    def _is_result(self, figure: Figure) -> bool:
        if not isinstance(figure.number, Fraction):
            return False
        # Words give a change its direction, and a table may leave its currency unsaid.
        result = abs(self._result) if self._is_change or (self._has_brackets and figure.number > 0) else self._result
        is_unsaid = not self._unit and figure.is_money and all(amount.cell for amount in self._amounts)
        unit = figure.unit if is_unsaid else self._unit
        is_near = abs(figure.number - result) <= min(last_place(figure) / 2, abs(result) * MOST_ROUNDING)
        if is_near and figure.unit == unit and figure.bound in ("", "about"):
            return True
        # It may also be rounded as a quoted figure may: "nearly £630,000", "two-thirds".
        is_rounded = figure.number != result and (figure.unit == unit or unit == "%")
        return is_rounded and stands_for(figure, Figure(0, 0, "", result, unit))


def calculation_faults(text: str, calculation: Calculation, quotes: Quotes, subject: str = "") -> Iterator[str]:
    if calculation.kind not in [*Operation, DATES] or len(calculation.operands) > MAX_OPERANDS:
        yield f"this version cannot check a {calculation.kind[:40]!r} of {len(calculation.operands)} figures"
    elif calculation.kind != DATES and any(operand.is_cell for operand in calculation.operands):
        yield from _cell_faults(text, calculation, quotes)
    else:
        try:
            yield from figure_faults(claim_of(text, calculation, quotes, subject))
        except CodeFailed as error:
            yield str(error)


def figure_faults(claim: Claim) -> list[str]:
    return failures(Comparison(claim).figure_checks())


def claim_of(text: str, calculation: Calculation, quotes: Quotes, subject: str = "") -> Claim:
    """Gives the sentence with its evidence, the working among it. Raises `CodeFailed` if the arithmetic is at fault."""
    cited = [(finding, quote) for finding, own in quotes.items() for quote in own]
    # Release 1 took a table's figures as they are printed.
    is_scaled = any(operand.read_as for operand in calculation.operands)
    amounts = [
        a for finding, quote in cited for a in quoted_amounts(finding, quote if is_scaled else Cited(quote.text))
    ]
    found = [amount.as_operand("") for amount in amounts]
    if calculation.kind == DATES:
        _places_of(calculation.operands, found + [day for one in cited for day in find_dates(*one)])
        rerun = work_out_dates(calculation.code, calculation.operands)
        stated = stated_results(text[:LONGEST_STATEMENT], working_of(rerun.code, rerun.operands))
        faults = [] if stated else [f"the sentence does not give the result of {shown(rerun)}"]
    else:
        offered = {name: amounts[place] for name, place in _places_of(calculation.operands, found).items()}
        if len({amount.figure.unit for amount in offered.values()}) > 1:
            raise CodeFailed("its inputs are in different units")
        rerun, used = work_out(Operation(calculation.kind), calculation.code, offered)
        sentence = _ResultSentence(text[:LONGEST_STATEMENT], rerun, used)
        stated, faults = [figure.spelling for figure in sentence.stated], list(sentence.faults())
        if is_scaled:  # beside the working, which repeats them, a cell's figures would pass for any year
            misread = cell_faults(ParsedText([text[:LONGEST_STATEMENT]]), Grounds([quote for _, quote in cited]))
            faults += [fault for fault in misread if not any(f'"{result}"' in fault for result in stated)]
    if faults := [*_rerun_faults(calculation, rerun), *faults]:
        raise CodeFailed("; ".join(faults))
    count = f" from {len(rerun.operands)} figures" if rerun.kind in (Operation.TOTAL, Operation.AVERAGE) else ""
    working = f"Calculated by code{count}: {shown(rerun)}, which may be given as {' or '.join(stated)}."
    # The arithmetic is what joins the sources, so they count as one.
    together = [Cited(quote.text, "", quote.document, quote.start) for _, quote in cited]
    return Claim(text, [Cited(working), *together], subject=subject)


def cell_operand(name: str, cell: str, finding_id: str) -> Operand | None:
    number = number_in(cell)
    if number is None:
        return None
    return Operand(name=name, value=f"{number:f}", spelling=cell, finding_id=finding_id, is_cell=True)


def _places_of(operands: Sequence[Operand], found: Sequence[Operand]) -> dict[str, int]:
    """Gives each operand's place among those that the quotes hold, by its name. None is used twice."""
    fields = set(Operand.model_fields) - {"name"}
    unused = {place: one.model_dump(include=fields) for place, one in enumerate(found)}
    places = {}
    for operand in operands:
        place = next((place for place, one in unused.items() if one == operand.model_dump(include=fields)), None)
        if place is None or not _NAME.fullmatch(operand.name):
            raise CodeFailed(f"its input {operand.spelling[:40]!r} is not in a quote that it cites, with that value")
        places[operand.name] = place
        del unused[place]
    return places


def _cell_faults(text: str, calculation: Calculation, quotes: Quotes) -> Iterator[str]:
    unused = [(finding, cell) for finding, rows in quotes.items() for row in rows for cell in _cells_in(row.text)]
    for operand in calculation.operands:
        place, read = (operand.finding_id, operand.spelling), cell_operand("", operand.spelling, operand.finding_id)
        if place not in unused or not read or read.value != operand.value or not _NAME.fullmatch(operand.name):
            yield f"its input {operand.spelling[:40]!r} is not a cell of a row that it cites, with that value"
            return
        unused.remove(place)
    try:
        rerun = run_on(Operation(calculation.kind), calculation.code, calculation.operands)
    except CodeFailed as error:
        yield str(error)
        return
    yield from _rerun_faults(calculation, rerun)
    yield from _wording_faults(text, rerun)


def _rerun_faults(calculation: Calculation, rerun: Calculation) -> Iterator[str]:
    if [operand.name for operand in rerun.operands] != [operand.name for operand in calculation.operands]:
        yield "its code does not use its inputs as they are listed"
    if rerun.result != calculation.result:
        yield f"its code gives {rerun.result}, not {calculation.result[:40]!r}"


def _cells_in(row: str) -> list[str]:
    """Gives each cell of a quoted row, without the label that a record puts before it."""
    return [cell.rpartition(": ")[2].strip() for cell in row.split(CELL_SEPARATOR.strip())]


def _wording_faults(text: str, calculation: Calculation) -> Iterator[str]:
    """The text must lead with the result, and show the working."""
    kind = Operation(calculation.kind)
    result, lead = spell_number(rounded(kind, Decimal(calculation.result))), _LEADING_FIGURE.match(text)
    if not lead or Decimal(_plain(lead[1] + lead[2])) != Decimal(_plain(result)):
        yield f"the result is {result}, which the statement does not lead with"
    steps = working(kind, [Decimal(operand.value) for operand in calculation.operands])
    if not re.search(rf": {re.escape(steps)}(?![\d.]|,\d)", text):
        yield f"the working is {steps}, which the statement does not show"


def _plain(number: str) -> str:
    return number.replace(",", "").replace("−", "-")
