"""Runs a calculation's code, and holds it to what its kind means."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from shoeleather.records import Calculation, Operand
from shoeleather.rules.calculations import sandbox
from shoeleather.rules.calculations.amounts import Amount
from shoeleather.rules.calculations.arithmetic import MAX_OPERANDS, Operation, as_decimal, exact
from shoeleather.rules.calculations.sandbox import CodeFailed

# Decimal division keeps 28 digits.
_TOLERANCE = Fraction(1, 10**18)
_MEANINGS = {
    Operation.TOTAL: "a + b + ..., with each figure once",
    Operation.AVERAGE: "(a + b + ...) / their number",
    Operation.DIFFERENCE: "a - b",
    Operation.SHARE: "part / whole * 100, where the part is no more than the whole",
    Operation.GROWTH: "(later / earlier - 1) * 100",
    Operation.RATIO: "a / b",
}


def work_out(kind: Operation, code: str, offered: Mapping[str, Amount]) -> tuple[Calculation, list[Amount]]:
    """Returns the record, and the amounts that the code names, in the order of their parts. Raises `CodeFailed`."""
    calculation = run_on(kind, code, [amount.as_operand(name) for name, amount in offered.items()])
    return calculation, [offered[operand.name] for operand in calculation.operands]


def run_on(kind: Operation, code: str, operands: Sequence[Operand]) -> Calculation:
    """Runs the code, and returns its record.

    The record lists the operands that the code names, in the order of their parts. Raises `CodeFailed`.
    """
    offered = {operand.name: operand for operand in operands}
    names = [name for name in dict.fromkeys(re.findall(r"\w+", code)) if name in offered]
    result = sandbox.run(code, {name: Decimal(offered[name].value) for name in names})
    if not 2 <= len(names) <= MAX_OPERANDS:
        raise CodeFailed(f"the code must use from 2 to {MAX_OPERANDS} of the figures, by name")
    for order in _orders(names):
        values = [Fraction(offered[name].value) for name in order]
        if is_close(result, exact(kind, values)) and _holds_for_other_values(kind, code, order):
            return Calculation(kind=kind, code=code, operands=[offered[name] for name in order], result=f"{result:f}")
    raise CodeFailed(f"the code does not compute the {kind}, which is {_MEANINGS[kind]}, unrounded")


def is_close(result: Decimal, expected: Fraction | None) -> bool:
    return expected is not None and abs(Fraction(result) - expected) <= _TOLERANCE * (abs(expected) + 1)


def _orders(names: Sequence[str]) -> Iterator[list[str]]:
    """Only the last operand has a part of its own."""
    for last in reversed(names):
        yield [*(name for name in names if name != last), last]


def _holds_for_other_values(kind: Operation, code: str, names: Sequence[str]) -> bool:
    """Code that has the answer typed into it is right for one set of values only."""
    values = [Fraction(7919 + 104729 * place**3, 100) for place in range(len(names))]
    values[-1] += sum(values)
    return is_close(sandbox.run(code, dict(zip(names, map(as_decimal, values), strict=True))), exact(kind, values))
