"""Finds a calculation's result in the sentence that states it. What the sentence means is for the judge."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from shoeleather.records import Calculation
from shoeleather.rules.calculations.amounts import Amount, last_place
from shoeleather.rules.calculations.arithmetic import Kind, exact, result_unit, spell_result
from shoeleather.rules.checks.compare_figures import MOST_ROUNDING, stands_for
from shoeleather.text.figures import Figure
from shoeleather.text.lexicon import FALLING, RISING
from shoeleather.text.parsed import ParsedText


class Sentence:
    def __init__(self, text: str, calculation: Calculation, amounts: Sequence[Amount]) -> None:
        self._said = ParsedText([text])
        self._kind = Kind(calculation.kind)
        self._amounts = amounts
        self._result = exact(self._kind, [amount.value for amount in amounts]) or Fraction(0)
        self._spelled = spell_result(self._kind, Decimal(calculation.result), [amount.figure for amount in amounts])
        self._is_change = self._kind in (Kind.GROWTH, Kind.DIFFERENCE)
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
