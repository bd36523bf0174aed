"""Reads what a question asks of a table, and finds the cells whose labels say that and no more."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from shoeleather.rules.calculations.arithmetic import MAX_OPERANDS, Operation
from shoeleather.text.blocks import Block
from shoeleather.text.card import Card
from shoeleather.text.cells import Cell, cells_of, dates_in_label
from shoeleather.text.dates import find_calendar_dates
from shoeleather.text.lexicon import (
    FILLERS,
    FRAMING_WORDS,
    LABEL_STOP_WORDS,
    LIGHT_WORDS,
    NET_BY_DEFAULT,
    PART_OF_A_YEAR,
    SAME_LINE,
)
from shoeleather.text.marks import STRUCK_OUT
from shoeleather.text.terms import terms, words
from shoeleather.text.tokens import blank

MAX_PARTINGS = 6

_PERCENT = r"(?:percent(?:age)?|per cent|%)"
_MOVE = r"(?:change[ds]?|increased?|decreased?|differ(?:ence)?|variance|grow(?:th)?|grew|rise|fall|decline|drop)"
_MOVES = rf"\(?\b{_MOVE}\b\)?(?: ?(?:/|or|(?=\()) ?\(?{_MOVE}\b\)?)?"
# The first that matches decides.
_OPERATIONS = [
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in (
        (Operation.GROWTH, rf"{_PERCENT} (?:of )?{_MOVES}|{_MOVES} (?:in {_PERCENT}(?! of)|\(%\)|rate)|\bgrowth\b"),
        (Operation.GROWTH, rf"\bwhat {_PERCENT}(?= (?:did|has|have)\b)"),
        (Operation.DIFFERENCE, rf"{_MOVES}|(?<=how much )(?:more|less|higher|lower)\b"),
        (Operation.AVERAGE, r"(?<!weighted[ -])\b(?:average|mean)\b"),
        (Operation.RATIO, r"\bratio\b"),
        (Operation.SHARE, rf"(?:{_PERCENT}|\b(?:proportion|fraction|portion|(?<=what )share)\b)(?: (?=of))?"),
        (Operation.TOTAL, r"\b(?:sum|combined|altogether|together|in total|in all)\b"),
    )
]
_YEAR = re.compile(r"\b(?:FY? ?['’]?)?(?:19|20)\d\d\b|\bFY? ?['’]?\d\d\b")
_RANGE = re.compile(r"\d\s?(?:[-–]|to|through)\s?(?:\w+ ){0,2}(?:FY ?)?\d|\bbetween\b", re.IGNORECASE)
_JOINT = re.compile(r",| (?:and|to|over|than|versus|vs\.?|against|in|of|from|was|were|is|are|as a|out of) ")
_LISTING = re.compile(r",|\band\b|\bplus\b")
_WHOLE_FIRST = re.compile(rf"\b(?:what|how much|how many) (?:{_PERCENT}|share|proportion|fraction|portion) of\b", re.I)
_FILLER_TERMS = frozenset(terms(" ".join(FILLERS | FRAMING_WORDS)))
TOTAL = "total"


LIGHT_WEIGHT = 0.08
SYNONYM_CREDIT = 0.93
CAPTION_CREDIT = 0.85
LEAD_IN_CREDIT = 0.55
# Cells whose fits are this close are told apart by their dates and their tables.
NEAR = 0.045

_ASIDE = re.compile(r"\([^()]*\)|[¹²³⁴⁵⁶⁷⁸⁹]")
_NOTE_MARK = re.compile(r"\s?\((?:[\d,¹²³⁴⁵⁶⁷⁸⁹]{1,3}|[a-z])\)|[¹²³⁴⁵⁶⁷⁸⁹]")
_LENGTH = re.compile(PART_OF_A_YEAR, re.IGNORECASE)
_WHOLE_YEAR = re.compile(
    r"\b(?:years? end\w+|(?:fiscal|full)[ -]years?|(?:twelve|12)[ -]months|5[23][ -]weeks)\b", re.IGNORECASE
)
_NO_LABEL = re.compile(
    rf"{_LENGTH.pattern}|{_WHOLE_YEAR.pattern}|\b(?:FY?)?\d{{4}}\b|\bFY?\d\d\b|\S*000s?\b|[$£€]\w*", re.I
)
_CHANGE = re.compile(r"change|varia[nt]|increase|decrease|growth", re.IGNORECASE)
_PRIMARY = re.compile(r"^(?:condensed )?(?:consolidated|group) (?!financial statements)", re.IGNORECASE | re.MULTILINE)


def label_terms(text: str) -> frozenset[str]:
    """Returns a label's terms, with the small words that tell one line of the accounts from another."""
    spelled = re.sub(r"(?i)%|\bper ?cent(?:age)?s?\b", " percent ", text)
    return frozenset(terms(spelled)) | LABEL_STOP_WORDS.intersection(words(text))


_LIGHT = label_terms(" ".join(LIGHT_WORDS)) | {TOTAL}
_NET_BY_DEFAULT = label_terms(" ".join(NET_BY_DEFAULT))
_FILLERS = label_terms(" ".join(FILLERS))
_SAME_LINE = {term: group for group in (label_terms(" ".join(line)) for line in SAME_LINE) for term in group}


@dataclass(frozen=True)
class SoughtLabels:
    """The labels of one cell."""

    terms: frozenset[str]
    allowed: frozenset[str] = frozenset()
    """The question's other terms, which a label may hold or not."""


@dataclass(frozen=True)
class CellQuestion:
    """What a question asks of a table: which labels, for which periods, and what arithmetic."""

    text: str
    """Without its dates."""
    periods: tuple[str, ...]
    """As YYYY, YYYY-MM or YYYY-MM-DD, the earliest first."""
    kind: Operation | None = None
    rest: str = ""
    """`text` without the words that ask for the arithmetic."""

    in_order_asked: tuple[str, ...] = ()

    @property
    def as_printed(self) -> SoughtLabels:
        """For a table that has the result in a cell of its own, as under "Average number of staff"."""
        return SoughtLabels(_asked_terms(self.text))

    @property
    def operand(self) -> SoughtLabels:
        return SoughtLabels(_asked_terms(self.rest))

    def partings(self) -> Iterator[list[SoughtLabels]]:
        """Yields the ways in which it may name several cells, each in the order of the operands."""
        everything = self.operand.terms
        listed = self.rest.split(" between ")[-1]
        ways = [_LISTING.split(listed)]
        if self.kind not in (Operation.TOTAL, Operation.AVERAGE):
            ways = [[listed[: joint.start()], listed[joint.end() :]] for joint in _JOINT.finditer(listed)]
        named = (tuple(filter(None, map(_asked_terms, way))) for way in ways)
        for parts in list(dict.fromkeys(parts for parts in named if 2 <= len(parts) <= MAX_OPERANDS))[:MAX_PARTINGS]:
            shared = everything.difference(*parts)
            sought = [SoughtLabels(part | shared, everything - part) for part in parts]
            yield sought[::-1] if self.kind == Operation.SHARE and _WHOLE_FIRST.search(self.text) else sought


@dataclass(frozen=True)
class PlacedCell:
    """A cell in its source."""

    source: str
    card: Card
    block: Block
    cell: Cell
    party: frozenset[str]
    """The terms of the party asked about."""
    is_partys: bool
    """The source is that party's own, so its labels need not name it."""
    lead_in: str = ""
    """The prose just before its table."""
    fit: float = 0.0

    @cached_property
    def period(self) -> str:
        """A record may give its date in another of its cells."""
        if self.cell.period or not (self.block.table and self.block.table.labels_cells):
            return self.cell.period
        dates = {date for other in _cells_of(self.block) if other != self.cell for date in dates_in_label(other.value)}
        dates = dates or set(dates_in_label(self.cell.row))
        spelled = {"-".join(f"{part:02}" for part in (d.year, d.month, d.day) if part) for d in dates if d.year}
        return spelled.pop() if len(spelled) == 1 else ""

    @property
    def last_day(self) -> str:
        return self.period.rpartition("/")[2]

    @property
    def heads(self) -> tuple[str, ...]:
        """The labels that may say how long its period is, the nearest first."""
        table = self.block.table
        return (self.cell.column, *table.columns[:1], table.caption) if table else ()

    @cached_property
    def length(self) -> str:
        """Such as "year" or "three months". It is empty for a balance, and where no label says."""
        if _LENGTH.fullmatch(self.cell.row) or (dates_in_label(self.cell.row) and not dates_in_label(self.cell.column)):
            part = _LENGTH.search(self.cell.row)
            return part[0].lower() if part else ""
        for head in self.heads:
            part, whole = _LENGTH.search(head), _WHOLE_YEAR.search(head)
            if part and (not whole or head == self.cell.column):
                return part[0].lower()
            if whole:
                return "year"
        return ""

    @property
    def is_change(self) -> bool:
        """Its column compares two periods."""
        return bool(_CHANGE.search(self.cell.column))

    @property
    def is_primary(self) -> bool:
        """It is in a statement of the whole group, and not of one segment."""
        return any(_PRIMARY.search(head) for head in (*self.heads, *self.block.section[-1:]))

    @property
    def is_forecast(self) -> bool:
        return bool(self.card.period) and self.period[:4] > self.card.period[:4]

    @property
    def column_terms(self) -> frozenset[str]:
        """A statement may print its issuer's name over the years."""
        column, issuer = _core(self.cell.column), _terms(self.card.issuer)
        return column - issuer - _terms("subsidiaries") if issuer and issuer <= column else column

    @property
    def is_row_total(self) -> bool:
        column = _core(self.cell.column)
        return TOTAL in column and column <= _LIGHT

    @property
    def label(self) -> str:
        """Names the cell for a reader."""
        cell, row = self.cell, _core(self.cell.row) - _LIGHT
        needs_group = cell.group not in cell.row and len(row) < (1 if TOTAL in _core(cell.row) else 2)
        labels = [f"{cell.group}, {cell.row}" if needs_group and "/" not in cell.period else cell.row]
        if self.column_terms - _LIGHT:
            labels.append(cell.column)
        return _NOTE_MARK.sub("", "; ".join(labels))


def read_cell_question(asked: str) -> CellQuestion:
    dates = [date for date in dates_in_label(asked.replace("-", " - ")) if date.year]
    spelled = {"-".join(f"{part:02}" for part in (date.year, date.month, date.day) if part) for date in dates}
    periods = sorted(one for one in spelled if not any(other != one and other.startswith(one) for other in spelled))
    text = " ".join(_YEAR.sub(" ", blank(asked, find_calendar_dates(asked))).replace("\0", " ").split())
    as_asked = tuple(sorted(periods, key=lambda period: asked.find(period[:4])))
    question = CellQuestion(text, tuple(periods), rest=text, in_order_asked=as_asked)
    for kind, pattern in _OPERATIONS:
        if found := pattern.search(text):
            rest = f"{text[: found.start()]} {text[found.end() :]}"
            if kind == Operation.GROWTH and found[0].lower().startswith("what"):
                rest = re.sub(_MOVES, " ", rest)
            question = replace(question, kind=kind, rest=rest)
            break
    if not question.kind and TOTAL in terms(text) and (len(periods) > 1 or _LISTING.search(text)):
        question = replace(question, kind=Operation.TOTAL, rest=re.sub(r"(?i)\btotal\b", " ", text, count=1))
    is_range = len(periods) == 2 and all(map(str.isdecimal, periods)) and _RANGE.search(asked)
    if is_range and question.kind in (Operation.TOTAL, Operation.AVERAGE):
        return replace(question, periods=tuple(map(str, range(int(periods[0]), int(periods[1]) + 1))))
    return question


def _asked_terms(text: str) -> frozenset[str]:
    return label_terms(text) - _FILLER_TERMS


def cells_with(block: Block, wanted: frozenset[str], party: frozenset[str]) -> Sequence[Cell]:
    """Returns a row's cells, unless its words show at a glance that none can fit. `party` must be among them."""
    table = block.table
    if not table or not block.slots:
        return ()
    own = _terms(block.text)
    around = _terms(block.group) | _terms("\n".join((*table.columns, table.caption, *block.section[-1:])))
    if not party <= own | around or STRUCK_OUT.search(block.text):
        return ()
    label = "" if block.slots[0].column else block.text[: block.slots[0].end]
    if wanted.isdisjoint(own) and (wanted.isdisjoint(around) or _core(label) - _LIGHT):
        return ()
    return _cells_of(block)


_cells_of = lru_cache(maxsize=20_000)(cells_of)


def telling(terms: Iterable[str]) -> frozenset[str]:
    """Returns the terms that tell one label from another, with their synonyms."""
    own = set(terms) - {TOTAL}
    return frozenset(same for term in own - _LIGHT or own for same in _SAME_LINE.get(term, [term]))


def fitting(cells: Iterable[PlacedCell], sought: SoughtLabels, least: float) -> list[PlacedCell]:
    """Returns the cells that fit well enough, each with its fit, best first."""
    fits = ((_fit(placed, sought), placed) for placed in cells)
    return sorted((replace(placed, fit=fit) for fit, placed in fits if fit >= least), key=lambda placed: -placed.fit)


def leaders(cells: Sequence[PlacedCell]) -> list[PlacedCell]:
    """Returns the best cell, with any others that nothing tells from it. The cells come best first."""
    near = [placed for placed in cells if placed.fit >= cells[0].fit - NEAR]
    totals = {(placed.block.start, placed.source): placed for placed in near if placed.is_row_total}
    near = [p for p in near if not _is_part_of(p, totals.get((p.block.start, p.source)))]
    tables = Counter(key[:2] for key in {(p.last_day, _size(p), p.source, p.block.table) for p in near})

    def rank(placed: PlacedCell) -> tuple[object, ...]:
        filed = placed.card.date or placed.card.period
        is_whole = placed.length in ("", "year")
        repeats = tables[placed.last_day, _size(placed)]
        return is_whole, placed.last_day[:4], placed.is_primary, placed.last_day, filed, round(placed.fit, 3), repeats

    best = max(map(rank, near), default=())
    return [placed for placed in near if rank(placed) == best]


def _is_part_of(placed: PlacedCell, total: PlacedCell | None) -> bool:
    return (
        total is not None
        and not placed.is_row_total
        and total.period in ("", placed.period)
        and placed.fit <= total.fit
    )


def differ(cells: Iterable[PlacedCell]) -> bool:
    return len(set(map(_size, cells))) > 1


def in_period(cells: Iterable[PlacedCell], period: str, asked: str) -> Iterator[PlacedCell]:
    """Yields those for the period. A year is not met by one of its quarters, nor a quarter by its year."""
    part = _LENGTH.search(asked)
    for placed in cells:
        is_whole = placed.length in ("", "year")
        if part and _length(part[0]) != _length(placed.length):
            continue
        if not part and not is_whole and len(period) == 4:
            continue
        known = placed.last_day or placed.card.period
        if (
            (known and (known.startswith(period) or period.startswith(known)))
            or not period
            or any(str(date.year) == period for date in dates_in_label(placed.cell.column)[:1])
        ):
            yield placed


def _length(label: str) -> str:
    """Gives one spelling to each length of period. A quarter with a number is only that quarter."""
    label = label.lower().replace("-", " ")
    for number, ordinal in enumerate(("first", "second", "third", "fourth"), 1):
        label = label.replace(f"{ordinal} quarter", f"q{number}")
    for spelled, others in (("quarter", "three|3|13|14|thirteen"), ("half year", "six|6|26|27|twenty six")):
        label = re.sub(rf"^(?:{others}) (?:months|weeks)$", spelled, label)
    return label


def _size(placed: PlacedCell) -> object:
    """One statement prints in brackets the cost that another prints plain."""
    amount = placed.cell.amount
    return placed.cell.value.casefold() if amount is None else abs(amount)


def _fit(placed: PlacedCell, sought: SoughtLabels) -> float:
    """From 0 to 1: the share of the question that the labels hold, less for what they add to it."""
    cell, block, table = placed.cell, placed.block, placed.block.table
    assert table
    near = _terms(cell.row) | _terms(cell.group) | _terms(cell.column)
    if table.labels_cells or cell.number is None:
        near |= _terms(block.text[: cell.start - block.start]) - _terms(" ".join(table.columns)) | _values(block, cell)
    far = _terms(table.caption) | _terms("\n".join((*table.columns[:1], *block.section[-1:])))
    wanted = sought.terms - _period_terms(sought.terms)
    if placed.is_partys:
        wanted -= placed.party
    elif not placed.party <= near | far:
        return 0.0
    if not wanted - {TOTAL}:
        return 0.0
    places = ((1.0, near), (CAPTION_CREDIT, far), (LEAD_IN_CREDIT, _terms(placed.lead_in)))
    recall = _share(wanted, lambda term: max(credit * _credit(term, among) for credit, among in places))
    said = sought.terms | sought.allowed
    row, group, column = _core(cell.row), _core(cell.group), placed.column_terms
    if table.labels_cells or cell.number is None or (column - _LIGHT and not placed.period):
        # In a list, the column says what is measured, and any of the row's cells may pick it out.
        picks = max(_asked_share(_core(block.text[slot.start : slot.end]), said, 0.0) for slot in block.slots)
        if TOTAL in row and TOTAL in said:
            picks = 1.0
        is_only_figure = cell.number is not None and sum(c.number is not None for c in _cells_of(block)) == 1
        named = _asked_share(column, said, 1.0 if is_only_figure else 0.0) or (0.6 if is_only_figure else 0.0)
        if TOTAL in column and not column - _LIGHT:
            named = 1.0
        return recall * (0.3 + 0.7 * picks) * (0.4 + 0.6 * named) if picks else 0.0
    # A bare "Total" or "Balance" takes its meaning from the labels around it.
    precision = _asked_share(row, said, 0.9 if TOTAL in row or _LENGTH.fullmatch(cell.row) else 0.7)
    if row <= _LIGHT and not group.isdisjoint(said - _LIGHT):
        precision = 0.35 + 0.65 * _asked_share(group, said, 1.0)
    of_column = _asked_share(column, said, 1.0)
    if row <= _LIGHT and 0 < of_column < 1:
        precision = min(precision, of_column)
    if len(wanted - _LIGHT) == 1 and precision <= 0.5:
        return 0.0  # "Repayments of debt" only shares a word with "debt"
    fit = recall * (0.3 + 0.7 * precision) * (0.7 + 0.3 * of_column)
    if TOTAL not in row and not placed.is_primary:
        fit *= 0.94 + 0.06 * _asked_share(group, said, 1.0)
    if cell.unit == "%" and "percent" not in said:
        fit *= 0.98
    # Payments that are scheduled for a coming year are not that year's balance.
    return fit * 0.7 if placed.is_forecast and TOTAL in wanted - near else fit


def _values(block: Block, cell: Cell) -> frozenset[str]:
    others = (block.text[slot.start : slot.end] for slot in block.slots if block.start + slot.start != cell.start)
    return _terms(" ".join(others))


def _asked_share(label: frozenset[str], said: frozenset[str], if_bare: float) -> float:
    """Returns how much of a label the question says."""
    if not label - _LIGHT:
        return if_bare if not label & said else 1.0
    # A word that the label holds itself is not also credited to its synonym, as in "Borrowings of debt".
    return _share(label - {TOTAL}, lambda term: float(term in said or bool(_credit(term, said - label))))


def _credit(term: str, among: frozenset[str]) -> float:
    if term in among:
        return 1.0
    return 0.0 if among.isdisjoint(_SAME_LINE.get(term, ())) else SYNONYM_CREDIT


def _weight(term: str, label: frozenset[str]) -> float:
    if term == TOTAL:
        return 0.04
    is_light = term in _LIGHT or (term == "net" and not label.isdisjoint(_NET_BY_DEFAULT))
    return LIGHT_WEIGHT if is_light else 1.0


def _share(label: frozenset[str], credit: Callable[[str], float]) -> float:
    return sum(_weight(term, label) * credit(term) for term in label) / sum(_weight(term, label) for term in label)


@lru_cache(maxsize=256)
def _period_terms(terms: frozenset[str]) -> frozenset[str]:
    """`in_period` looks after these."""
    if terms.isdisjoint(("month", "week", "quarter", "q1", "q2", "q3", "q4")):
        return frozenset()
    return label_terms("three six nine twelve months weeks first second third fourth quarter q1 q2 q3 q4")


@lru_cache(maxsize=100_000)
def _terms(text: str) -> frozenset[str]:
    return label_terms(text)


@lru_cache(maxsize=20_000)
def _core(label: str) -> frozenset[str]:
    """Returns a label's terms without its dates, units and asides."""
    plain = _ASIDE.sub(" ", label)
    if any(map(str.isdecimal, plain)):
        plain = blank(plain, find_calendar_dates(plain))
    return _terms(_NO_LABEL.sub(" ", plain)) - _FILLERS
