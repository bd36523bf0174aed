"""What each kind of calculation means, and how it is written out."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from fractions import Fraction

from shoeleather.records import Calculation
from shoeleather.rules.calculations.date_arithmetic import DATES, working_of
from shoeleather.rules.calculations.sandbox import CodeFailed
from shoeleather.text.figures import Figure
from shoeleather.text.lexicon import CURRENCIES_BEFORE, UNITS_AFTER
from shoeleather.text.parsed import ParsedText

MAX_OPERANDS = 20
MAX_SPELLED_OUT = 8

_SYMBOLS = {"gbp": "£", "usd": "$", "eur": "€"}
_SCALE_WORDS = {1000: " thousand", 10**6: " million", 10**9: " billion", 10**12: " trillion"}


class Operation(StrEnum):
    """The order of the operands gives their parts."""

    TOTAL = "total"
    AVERAGE = "average"
    DIFFERENCE = "difference"  # the first less the second
    SHARE = "share"  # the parts, then the whole
    GROWTH = "growth"  # the later, then the earlier
    RATIO = "ratio"  # the first to the second


def exact(kind: Operation, values: Sequence[Fraction]) -> Fraction | None:
    """Returns the exact result, or None where the operation has no meaning for these values."""
    first, last, total = values[0], values[-1], sum(values, Fraction(0))
    match kind:
        case Operation.TOTAL:
            return total
        case Operation.AVERAGE:
            return total / len(values)
        case Operation.DIFFERENCE if len(values) == 2:
            return first - last
        case Operation.SHARE if (min(values) >= 0 or len(values) == 2) and 0 < abs(total - last) <= abs(last):
            return (total - last) / last * 100
        case Operation.GROWTH if len(values) == 2 and last and first / last >= 0:
            return (first / last - 1) * 100
        case Operation.RATIO if len(values) == 2 and last:
            return first / last
    return None


def code_for(kind: Operation, names: Sequence[str]) -> str:
    code = _formula(kind, names).translate(str.maketrans("÷−", "/-"))
    return f"({code}) * 100" if kind in (Operation.SHARE, Operation.GROWTH) else code


def shown(calculation: Calculation) -> str:
    """Returns one line of plain text, such as "£14.2 million ÷ £11.8 million − 1 = 20.3%"."""
    spellings = [operand.read_as or operand.spelling for operand in calculation.operands]
    try:
        if calculation.kind == DATES:
            return " ".join("; ".join(working_of(calculation.code, calculation.operands).steps).split())
        kind, result = Operation(calculation.kind), Decimal(calculation.result)
        if calculation.operands[0].is_cell:
            values = [Decimal(operand.value) for operand in calculation.operands]
            return f"{working(kind, values)} = {spell_number(rounded(kind, result))}"
        figures = [figure for spelling in spellings for figure in ParsedText([spelling]).figures]
        terms = [f"({spelling})" if spelling.startswith("−") else spelling for spelling in spellings]
        line = f"{_formula(kind, terms)} = {spell_result(kind, result, figures)}"
    except (ValueError, ArithmeticError, IndexError, CodeFailed):  # a later version's kind, or a damaged record
        given = [f"{operand.name} = {operand.spelling}" for operand in calculation.operands]
        line = f"{'; '.join([*given, *calculation.code.splitlines()])} = {calculation.result}"
    return " ".join(line.split())


def working(kind: Operation, values: Sequence[Decimal]) -> str:
    """Writes out a calculation on a table's cells, such as "(27,817 − 5,824) ÷ 5,824 × 100"."""
    terms = [f"({spell_number(value)})" if value < 0 else spell_number(value) for value in values]
    if len(terms) > MAX_SPELLED_OUT:
        return f"the {kind} of {len(terms)} figures"
    if kind == Operation.GROWTH:
        return f"({terms[0]} − {terms[-1]}) ÷ {terms[-1]} × 100"
    return f"{_formula(kind, terms)} × 100" if kind == Operation.SHARE else _formula(kind, terms)


def rounded(kind: Operation, result: Decimal) -> Decimal:
    """Rounds a result for print. A quotient keeps two decimal places, or two digits if it is smaller than that."""
    if kind in (Operation.TOTAL, Operation.DIFFERENCE):
        return result
    shift = Decimal(10) ** max(2, 1 - result.adjusted())
    return ((result * shift).to_integral_value(ROUND_HALF_UP) / shift).normalize()


def spell_number(number: Decimal) -> str:
    return f"−{-number:,f}" if number < 0 else f"{abs(number):,f}"


def spell_amount(number: Decimal, unit: str, scale: int = 1) -> str:
    """Gives a figure in the scale that its table uses, such as "−$5,053 thousand"."""
    sign, digits = "−" if number < 0 else "", spell_number(abs(number)) + _SCALE_WORDS.get(scale, "")
    if scale > 1 and scale not in _SCALE_WORDS:
        digits += f" × {scale:,}"
    if unit in _SYMBOLS:
        return f"{sign}{_SYMBOLS[unit]}{digits}"
    if unit in CURRENCIES_BEFORE.values():
        return f"{sign}{unit.upper()} {digits}"
    if unit in ("", "%"):
        return f"{sign}{digits}{unit}"
    return f"{sign}{digits} {unit}s" if digits != "1" and f"{unit}s" in UNITS_AFTER else f"{sign}{digits} {unit}"


def result_unit(kind: Operation, unit: str) -> str:
    if kind in (Operation.SHARE, Operation.GROWTH):
        return "%"
    if kind == Operation.RATIO:
        return ""
    return "percentage point" if unit == "%" else unit


def spell_result(kind: Operation, result: Decimal, figures: Sequence[Figure]) -> str:
    """Spells a result in the operands' own style. A sum or difference is given in full."""
    sign, size = "-" if result < 0 else "", abs(result)
    unit = result_unit(kind, next((figure.unit for figure in figures if figure.unit), ""))
    if unit == "%":
        return f"{sign}{_digits(size, max(1, 1 - size.adjusted()))}%"
    scale = min(figure.scale for figure in figures)
    word = _SCALE_WORDS.get(scale, "") if scale > 1000 else ""
    size = size / scale if word else size
    digits = _digits(size, max(2, 1 - size.adjusted()) if kind == Operation.AVERAGE else 9)
    if len(digits.partition(".")[2]) == 3:
        digits += "0"  # 1.234 could be read as a thousand times more
    if symbol := _SYMBOLS.get(unit):
        if not word and digits[-2:-1] == ".":
            digits += "0"  # pence and cents have two digits
        return f"{sign}{symbol}{digits}{word}"
    if unit in CURRENCIES_BEFORE:
        return f"{sign}{unit.upper()} {digits}{word}"
    if digits + word != "1" and f"{unit}s" in UNITS_AFTER:
        unit += "s"
    return f"{sign}{digits}{word} {unit}".strip()


def as_decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


def _digits(size: Decimal, places: int) -> str:
    near = (size * 10**places).to_integral_value(ROUND_HALF_UP) / 10**places
    return f"{near.normalize():,f}"


def _formula(kind: Operation, terms: Sequence[str]) -> str:
    def added(some: Sequence[str]) -> str:
        return some[0] if len(some) == 1 else f"({' + '.join(some)})"

    return {
        Operation.TOTAL: " + ".join(terms),
        Operation.AVERAGE: f"{added(terms)} ÷ {len(terms)}",
        Operation.DIFFERENCE: " − ".join(terms),
        Operation.SHARE: f"{added(terms[:-1])} ÷ {terms[-1]}",
        Operation.GROWTH: f"{terms[0]} ÷ {terms[-1]} − 1",
        Operation.RATIO: f"{terms[0]} ÷ {terms[-1]}",
    }[kind]
