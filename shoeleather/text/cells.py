"""What each cell of a table's row means: whose figure it is, for which period, and in what unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from shoeleather.text.blocks import Block, Role, Table
from shoeleather.text.dates import Date, find_calendar_dates, find_years
from shoeleather.text.figures import find_amounts
from shoeleather.text.lexicon import CURRENCIES_BEFORE, SCALE_LETTERS, SCALES, UNITS_AFTER, any_of, phrase
from shoeleather.text.table_headers import kind_of, without_note_mark
from shoeleather.text.tokens import blank

_LONGEST_FIGURE = 60
_CODES = set(CURRENCIES_BEFORE.values())
_CURRENCIES = {word: unit for word, unit in UNITS_AFTER.items() if unit in _CODES} | CURRENCIES_BEFORE
_SCALES = {word: scale for word, scale in SCALES.items() if scale >= 1000} | SCALE_LETTERS | {"000": 1000, "mm": 10**6}
_SCALE_WORD = any_of(word for word in _SCALES if len(word) > 2 and word != "000")
_CURRENCY = re.compile(
    rf"(?<![a-z])({any_of(_CURRENCIES)})(?:\s?['’]?\s?({any_of(_SCALES)})s?)?(?![a-z]|\s?\d)", re.IGNORECASE
)
_SCALE = re.compile(
    rf"(?:(?:\bin\s(?:\D\S*\s)?|\(|^)(?={_SCALE_WORD})|[('’](?=000)|(?<![\d\s])\s(?={_SCALE_WORD}s?\)?$))"
    rf"({_SCALE_WORD}|000)['’]?s?\b",
    re.IGNORECASE,
)
_PERCENT = re.compile(r"(?<!\d)(?<!\d\s)%|\b(?:19|20)\d\d\s%|(?<!\d\s)\bper\s?cent(?:age)?\b", re.IGNORECASE)
_BRACKETED_UNIT = re.compile(rf"\((?:in\s)?((?!\w\)){any_of(UNITS_AFTER)})\)", re.IGNORECASE)
_PER_SHARE = re.compile(
    r"\bper[\s-](?!cent|annum|year)\w|\bEPS\b|\b(?:share|exercise|average) price|average grant.date", re.I
)
_COUNTS_SHARES = re.compile(r"(?:^|\b(?:number of|average|diluted|basic|common|ordinary)\s(?:\w+\s)?)shares\b", re.I)
_SHARES = re.compile(r"(?<!per[\s-])\bshares?\b", re.IGNORECASE)
_COUNTS_OTHERS = re.compile(r"\bnumber\b|\bemployees$|\bhead\s?count\b|\bratio\b", re.IGNORECASE)
_CHANGE = re.compile(r"change|varia[nt]|increase|decrease|\binc\b|growth|difference", re.IGNORECASE)
_SHORT_YEAR = re.compile(r"\b(?:FY?|CY|[QH][1-4]\s)['’]?(?:20)?(\d\d)\b|\bFY\s['’]?(\d\d)\b")


@dataclass(frozen=True, slots=True)
class Cell:
    """What is not known stays empty."""

    value: str
    start: int
    end: int
    """With `start`, the span of the value in the document."""
    row: str = ""
    group: str = ""
    column: str = ""
    period: str = ""
    """YYYY-MM-DD, YYYY-MM or YYYY, or the first and last of several with "/" between. The labels say how long it is."""
    unit: str = ""
    """As a `Figure` has it, such as "usd" or "%"."""
    scale: int = 1
    number: Decimal | None = None
    """As printed, before scaling. Brackets make it negative."""

    @property
    def amount(self) -> Decimal | None:
        return None if self.number is None else self.number * self.scale


class _Measure(NamedTuple):
    unit: str = ""
    scale: int = 0  # unknown


def cells_of(block: Block) -> list[Cell]:
    """Gives the cells of a table's row, less the one that names it. Any other block has none."""
    table = block.table
    if not table or block.role != Role.BODY or not block.slots:
        return []
    values = [block.text[slot.start : slot.end] for slot in block.slots]
    naming = _naming_cells(block, table, values)
    cells = []
    for at, (slot, value) in enumerate(zip(block.slots, values, strict=True)):
        if at in naming[:1]:
            continue
        row = ", ".join(values[other] for other in naming if other != at) or block.group
        column = table.columns[slot.column] if slot.column < len(table.columns) else ""
        number, own = _read_figure(value)
        if number is not None and (table.labels_cells or kind_of(value) != "year"):
            sign = table.signs[slot.column] if slot.column < len(table.signs) else ""
            own = _measure(value, own, (column, row, block.group), table, sign)
        period = _period(slot.column, row, block.group, table)
        span = block.start + slot.start, block.start + slot.end
        cells.append(Cell(value, *span, row, block.group, column, period, own.unit, own.scale or 1, number))
    return cells


def _naming_cells(block: Block, table: Table, values: Sequence[str]) -> list[int]:
    kinds = [kind_of(without_note_mark(value)) for value in values]
    if table.labels_cells:  # a record may begin with its serial number or its date
        first = next((at for kind in ("text", "year", "date") for at in range(len(kinds)) if kinds[at] == kind), None)
        if first is None or (first > 0 and kinds[0] in ("year", "date") and kinds[1] == "number"):
            return [0] if kinds[0] in ("year", "date") else []
    elif block.slots[0].column == 0 or kinds[0] == "text":
        first = 0
    else:
        return []
    return [first, first + 1] if kinds[first + 1 : first + 3] == ["text", "number"] else [first]


def number_in(value: str) -> Decimal | None:
    """Reads a cell's figure as printed, before any scale."""
    return _read_figure(value)[0]


def _read_figure(value: str) -> tuple[Decimal | None, _Measure]:
    if len(value) > _LONGEST_FIGURE or not any(map(str.isdecimal, value)):
        return None, _Measure()
    # The next column's currency sign may be printed nearer to this figure than to its own.
    text = re.sub(r"(?<=[\d)]) \$$", "", without_note_mark(value))
    is_bracketed = bool(re.fullmatch(r"[^\d(]*\([^()]*\)\D*", text))
    text = re.sub(r"[−–]", "-", re.sub(r"[()]", "", text) if is_bracketed else text).strip("+ ")
    figures = find_amounts(text)
    if len(figures) != 1 or figures[0].end - figures[0].start < len(text) or figures[0].bound:
        return None, _Measure()
    figure = figures[0]
    if not isinstance(figure.number, Fraction) or figure.unit == "ordinal":
        return None, _Measure()
    printed = figure.number / figure.scale
    number = Decimal(printed.numerator) / printed.denominator
    return -abs(number) if is_bracketed else number, _Measure(figure.unit, figure.scale if figure.scale > 1 else 0)


def _measure(value: str, own: _Measure, labels: tuple[str, str, str], table: Table, sign: str) -> _Measure:
    """The nearest label that gives a unit or a scale counts, unless the figure is of a kind that it cannot mean."""
    column, row, group = labels
    if own.unit and own.unit not in _CODES:
        return own
    is_shares = not own.unit and any(_COUNTS_SHARES.search(label) for label in labels)
    is_per_share = not is_shares and any(map(_is_per_share, labels if "." in value else labels[:2]))
    is_count = not own.unit and not is_per_share and any(_COUNTS_OTHERS.search(label) for label in (column, row))
    corner = table.columns[0] if table.columns else ""
    near = [_stated(label, is_shares, is_label=True) for label in (row, column, group)]
    if near[1].unit == "%":  # a column of changes, beside a row of dollars
        near.pop(0)
    far = [_stated(line, is_shares) for line in (corner, *reversed(table.caption.splitlines()))]
    stated = [measure for measure in (*near, *far) if not own.unit or measure.unit in ("", *_CODES)]
    first = next((measure for measure in stated if measure != _Measure()), _Measure())
    if first.unit and first.unit not in _CODES:
        return first._replace(scale=own.scale or (0 if first.unit == "%" else first.scale))
    scale = next((measure.scale for measure in stated if measure.scale), 0)
    if is_per_share or (is_count and not is_shares):
        scale = 0 if is_per_share else next((one.scale for one in near if one.scale and not one.unit), 0)
    units = [measure.unit for measure in (*stated, _stated(sign, False)) if measure.unit in _CODES]
    unit = "" if is_shares or is_count else next(iter(units), "")
    if own.unit and not (own.unit == "usd" and "US" not in value and unit.endswith("d")):  # "$" may be any dollar
        unit = own.unit
    return _Measure(unit, own.scale or scale)


def _is_per_share(label: str) -> bool:
    return bool(_PER_SHARE.search(re.split(r"(?i)\b(?:except|used (?:in|for|to))\b|\(.*\d", label)[0]))


@lru_cache(maxsize=4096)
def _stated(text: str, is_shares: bool, is_label: bool = False) -> _Measure:
    """Reads "(dollars in millions, except shares in thousands)", "£000" and the like."""
    rule, *exceptions = re.split(r"(?i)\b(?:except|other than)\b", text, maxsplit=1)
    clauses = re.split(r"[,;]|\band\b", rule)
    for_shares = [clause for clause in clauses if _SHARES.search(clause) and _scale_in(clause)]
    if is_shares and (apart := [clause for clause in (*exceptions, *for_shares) if _SHARES.search(clause)]):
        return _Measure("", _scale_in(apart[0]) or 1)
    if len(for_shares) < sum(bool(_scale_in(clause)) for clause in clauses):
        rule = ",".join(clause for clause in clauses if clause not in for_shares)
    scale = _scale_in(rule)
    if currency := _CURRENCY.search(rule):
        return _Measure(_CURRENCIES.get(phrase(currency[1]), ""), scale)
    if bracketed := _BRACKETED_UNIT.search(rule):
        return _Measure(UNITS_AFTER.get(phrase(bracketed[1]), ""), scale)
    return _Measure("%") if is_label and not scale and _PERCENT.search(rule) else _Measure("", scale)


def _scale_in(text: str) -> int:
    word = next((found[2] for found in _CURRENCY.finditer(text) if found[2]), "")
    if not word and (found := _SCALE.search(text.strip())):
        word = found[1]
    return _SCALES.get(phrase(word), 0)


@lru_cache(maxsize=4096)
def _column_periods(table: Table) -> list[str]:
    # "Years ended 31 August" may stand at the side of the years, or above the table.
    sides = (*table.columns[:1], table.caption)
    day = [date for text in sides for date in dates_in_label(text) if date.day and not date.year][:1]
    dated = map(dates_in_label, table.columns)
    own = [_spelled(dates if any(date.month for date in dates) else [*dates, *day]) for dates in dated]
    periods = list(own)
    for at, label in enumerate(table.columns):
        if at and not own[at] and _CHANGE.search(label):
            before, after = list(filter(None, own[1:at])), list(filter(None, own[at : at + 2]))
            # It stands between the two periods that it compares, or after them.
            compared = [*before[-1:], *after] if len(before) == 1 or not own[at - 2] else before[-2:]
            if len(set(compared)) == 2 and (after or len(before) == 2 or len(set(own[1:])) == 3):
                periods[at] = "/".join(sorted(compared))
    return periods


def _period(column: int, row: str, group: str, table: Table) -> str:
    periods = _column_periods(table)
    if column < len(periods) and periods[column]:
        return periods[column]
    for label in (row, group):
        if not re.search(r"(?i)\b(?:due|dated|matur\w+|expir\w+)\b", label) and (
            period := _spelled(dates_in_label(label))
        ):
            return period
    if any(periods[1:]):
        return ""  # such as a total of the other columns
    texts = (*table.columns[:1], *reversed(table.caption.splitlines()))
    period = next(filter(None, (_spelled(dates_in_label(text)) for text in texts)), "")
    return "" if "/" in period else period


@lru_cache(maxsize=4096)
def dates_in_label(label: str) -> tuple[Date, ...]:
    text = _SHORT_YEAR.sub(lambda year: f"20{year[1] or year[2]}", label)
    # A unit or a note's number after a year would make an amount of it.
    text = re.sub(r"(?<![\d,.$€£])((?:19|20)\d\d)(?=\s?[^\d\s/,.–-])", r"\1;", text)
    dates = find_calendar_dates(text)
    years = [year for year in find_years(blank(text, dates)) if year.year and 1900 <= year.year < 2100]
    return tuple(date for date in (*dates, *years) if date.year or date.month)


def _spelled(dates: Sequence[Date]) -> str:
    years = {date.year for date in dates if date.year}
    if not years:
        return ""
    if len(years) == 1:  # "Year ended December 31," may stand over "2022"
        values = [(*years, date.month, date.day) for date in dates if date.month] or [(*years, None, None)]
    else:
        values = [(date.year, date.month, date.day) for date in dates if date.year]
    spellings = sorted({"-".join(f"{part:02}" for part in value if part) for value in values})
    return spellings[0] if len(spellings) == 1 else f"{spellings[0]}/{spellings[-1]}"
