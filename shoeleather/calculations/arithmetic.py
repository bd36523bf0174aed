"""What each kind of calculation means, and how it is written out."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from fractions import Fraction

from shoeleather.records import Calculation
from shoeleather.text.figures import Figure
from shoeleather.text.lexicon.quantities import CURRENCIES_BEFORE, UNITS_AFTER
from shoeleather.text.parsed import ParsedText

MAX_OPERANDS = 20


class Kind(StrEnum):
    """The order of the operands gives their parts."""

    TOTAL = "total"
    AVERAGE = "average"
    DIFFERENCE = "difference"  # the first less the second
    SHARE = "share"  # the parts, then the whole
    GROWTH = "growth"  # the later, then the earlier


def exact(kind: Kind, values: Sequence[Fraction]) -> Fraction | None:
    """None where the kind has no meaning for these values."""
    first, last, total = values[0], values[-1], sum(values, Fraction(0))
    match kind:
        case Kind.TOTAL:
            return total
        case Kind.AVERAGE:
            return total / len(values)
        case Kind.DIFFERENCE if len(values) == 2:
            return first - last
        case Kind.SHARE if min(values) >= 0 and 0 < total - last <= last:
            return (total - last) / last * 100
        case Kind.GROWTH if len(values) == 2 and first >= 0 and last > 0:
            return (first / last - 1) * 100
    return None


def code_for(kind: Kind, names: Sequence[str]) -> str:
    code = _formula(kind, names).translate(str.maketrans("÷−", "/-"))
    return f"({code}) * 100" if kind in (Kind.SHARE, Kind.GROWTH) else code


def shown(calculation: Calculation) -> str:
    """One line of plain text, such as "£14.2 million ÷ £11.8 million − 1 = 20.3%"."""
    spellings = [operand.spelling for operand in calculation.operands]
    try:
        kind, result = Kind(calculation.kind), Decimal(calculation.result)
        figures = [figure for spelling in spellings for figure in ParsedText([spelling]).figures]
        line = f"{_formula(kind, spellings)} = {spell_result(kind, result, figures)}"
    except (ValueError, ArithmeticError, IndexError):  # a later version's kind, or a damaged record
        given = [f"{operand.name} = {operand.spelling}" for operand in calculation.operands]
        line = f"{'; '.join([*given, *calculation.code.splitlines()])} = {calculation.result}"
    return " ".join(line.split())


def result_unit(kind: Kind, unit: str) -> str:
    if kind in (Kind.SHARE, Kind.GROWTH):
        return "%"
    return "percentage point" if unit == "%" else unit


def spell_result(kind: Kind, result: Decimal, figures: Sequence[Figure]) -> str:
    """In the operands' own style. A sum or difference is given in full."""
    sign, size = "-" * (result < 0), abs(result)
    unit = result_unit(kind, next((figure.unit for figure in figures if figure.unit), ""))
    if unit == "%":
        return f"{sign}{_digits(size, max(1, 1 - size.adjusted()))}%"
    scale = min(figure.scale for figure in figures)
    word = {10**6: " million", 10**9: " billion", 10**12: " trillion"}.get(scale, "")
    size = size / scale if word else size
    digits = _digits(size, max(2, 1 - size.adjusted()) if kind == Kind.AVERAGE else 9)
    if len(digits.partition(".")[2]) == 3:
        digits += "0"  # 1.234 could be read as a thousand times more
    if symbol := {"gbp": "£", "usd": "$", "eur": "€"}.get(unit):
        return f"{sign}{symbol}{digits}{'0' * (not word and digits[-2:-1] == '.')}{word}"
    if unit in CURRENCIES_BEFORE:
        return f"{sign}{unit.upper()} {digits}{word}"
    is_plural = digits + word != "1" and f"{unit}s" in UNITS_AFTER
    return f"{sign}{digits}{word} {unit}{'s' * is_plural}".strip()


def as_decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


def _digits(size: Decimal, places: int) -> str:
    rounded = (size * 10**places).to_integral_value(ROUND_HALF_UP) / 10**places
    return f"{rounded.normalize():,f}"


def _formula(kind: Kind, terms: Sequence[str]) -> str:
    def added(some: Sequence[str]) -> str:
        return some[0] if len(some) == 1 else f"({' + '.join(some)})"

    return {
        Kind.TOTAL: " + ".join(terms),
        Kind.AVERAGE: f"{added(terms)} ÷ {len(terms)}",
        Kind.DIFFERENCE: " − ".join(terms),
        Kind.SHARE: f"{added(terms[:-1])} ÷ {terms[-1]}",
        Kind.GROWTH: f"{terms[0]} ÷ {terms[-1]} − 1",
    }[kind]
