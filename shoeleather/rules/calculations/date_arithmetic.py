"""Calculations on dates: a date with a period added or taken away, and the days between two dates."""

import ast
from calendar import monthrange
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction

from shoeleather.records import Calculation, Operand
from shoeleather.rules.calculations.sandbox import CodeFailed
from shoeleather.rules.checks.evidence import Cited
from shoeleather.text.dates import spelled_day
from shoeleather.text.figures import Figure
from shoeleather.text.parsed import ParsedText

DATES = "dates"
MAX_CODE = 60

_DAYS = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
_MONTHS = {"month": 1, "year": 12}
# For each bound, the least and the most that the true span may be, as shares of the one that is given.
_LEEWAY = {
    "": (0.95, 1.05),
    "about": (0.85, 1.15),
    "nearly": (0.75, 1),
    "less than": (0.75, 0.9999),
    "up to": (0.75, 1),
    "at least": (1, 1.34),
    "more than": (1.0001, 1.34),
}
_FORMS = "a date plus or less a period, or one date less another, as in d1 + n1, d1 - d2 or d1 + n1 - d2"


@dataclass(frozen=True)
class Working:
    steps: list[str]
    day: date
    """The result or, of a difference, the date from which the other is taken."""
    other: date | None = None

    @property
    def result(self) -> str:
        return str((self.day - self.other).days) if self.other else self.day.isoformat()


def find_dates(finding_id: str, quote: Cited) -> Iterator[Operand]:
    """Gives, unnamed, the quote's dates that have a day and a year, and then that of its turn, story or document."""
    for found in ParsedText([quote.text]).dates:
        with suppress(ValueError):
            value = date(found.year or 0, found.month or 0, found.day or 0).isoformat()
            yield Operand(name="", value=value, spelling=found.spelling, finding_id=finding_id)
    if quote.document and (block := quote.document.block_at(quote.start)):
        with suppress(ValueError):
            day = date.fromisoformat((block.date or (block.story or quote.document.card).date)[:10])
            yield Operand(name="", value=str(day), spelling=_spell(day), finding_id=finding_id, is_source_date=True)


def is_period(figure: Figure) -> bool:
    return figure.unit in _DAYS and isinstance(figure.number, Fraction) and figure.number.denominator == 1


def work_out_dates(code: str, offered: Sequence[Operand]) -> Calculation:
    """Raises `CodeFailed`. The code is read and never run."""
    named = {operand.name: operand for operand in offered}
    result = working_of(code, offered).result
    names = sorted((node.col_offset, node.id) for node in ast.walk(_parse(code)) if isinstance(node, ast.Name))
    if len({name for _, name in names}) < len(names):
        raise CodeFailed("the code uses a date or a period twice")
    return Calculation(kind=DATES, code=code.strip(), operands=[named[name] for _, name in names], result=result)


def working_of(code: str, operands: Sequence[Operand]) -> Working:
    named, steps = {operand.name: operand for operand in operands}, []

    def read(node: ast.expr) -> tuple[date | Figure | Working, str]:
        match node:
            case ast.Name(name) if name in named:
                return _read_operand(named[name])
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                (first, one), (second, other), is_sum = read(left), read(right), isinstance(sign, ast.Add)
                if isinstance(first, date) and isinstance(second, Figure):
                    day = _shift(first, int(second.number) if is_sum else -int(second.number), second.unit)
                    steps.append(f"{one} {'+' if is_sum else '−'} {other} = {_spell(day)}")
                    return day, _spell(day)
                if isinstance(first, date) and isinstance(second, date) and not is_sum:
                    days = (first - second).days
                    steps.append(f"{one} − {other} = {days:,} {'day' if abs(days) == 1 else 'days'}")
                    return Working(steps, first, second), ""
        raise CodeFailed(f"the code must be {_FORMS}")

    try:
        value, _ = read(_parse(code))
    except (ValueError, OverflowError):
        raise CodeFailed("the result is outside the calendar") from None
    if not steps or isinstance(value, Figure):
        raise CodeFailed(f"the code must be {_FORMS}")
    return value if isinstance(value, Working) else Working(steps, value)


def stated_results(text: str, working: Working) -> list[str]:
    """Gives the result wherever the text has it, as spelled there. A span may be in weeks, months or years."""
    said, day = ParsedText([text]), working.day
    if not working.other:
        right = ((day.year, day.month, day.day), (None, day.month, day.day))
        return [found.spelling for found in said.dates if (found.year, found.month, found.day) in right]
    earlier, later = sorted([day, working.other])
    spans = (figure for figure in said.figures if _is_span(figure, earlier, (later - earlier).days))
    return [f"{span.bound} {span.spelling}".strip() for span in spans]


def _is_span(figure: Figure, start: date, days: int) -> bool:
    if figure.unit not in _DAYS or figure.bound not in _LEEWAY or not isinstance(figure.number, Fraction):
        return False
    if figure.unit == "day" and not figure.bound:
        return figure.number == days
    given = float(figure.number) * _DAYS[figure.unit]
    if is_period(figure):
        with suppress(ValueError, OverflowError):
            given = (_shift(start, int(figure.number), figure.unit) - start).days
    least, most = _LEEWAY[figure.bound]
    return least * given <= days <= most * given


def _parse(code: str) -> ast.expr:
    if len(code) <= MAX_CODE:
        with suppress(SyntaxError, ValueError):
            return ast.parse(code.strip(), mode="eval").body
    raise CodeFailed(f"the code must be {_FORMS}")


def _read_operand(operand: Operand) -> tuple[date | Figure, str]:
    if operand.value.count("-") == 2:
        note = " (the source's date)" if operand.is_source_date else ""
        return date.fromisoformat(operand.value), operand.spelling + note
    for figure in filter(is_period, ParsedText([operand.read_as or operand.spelling]).figures):
        return figure, operand.read_as or operand.spelling
    raise CodeFailed(f"{operand.spelling[:40]!r} is not a whole number of days, weeks, months or years")


def _shift(day: date, number: int, unit: str) -> date:
    """A month after 31 January is the last day of February."""
    if unit not in _MONTHS:
        return day + timedelta(number * _DAYS[unit])
    year, month = divmod(day.year * 12 + day.month - 1 + number * _MONTHS[unit], 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _spell(day: date) -> str:
    return spelled_day(day.isoformat())
