"""Answers from the cells of tables: one cell, or a sum, change, average, share or ratio of several."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fractions import Fraction

from shoeleather.records import QuestionStatus
from shoeleather.rules.calculations.arithmetic import (
    MAX_OPERANDS,
    Operation,
    as_decimal,
    exact,
    result_unit,
    rounded,
    spell_amount,
    working,
)
from shoeleather.store.index import Passage
from shoeleather.text.blocks import Block
from shoeleather.text.document import Document
from shoeleather.text.lexicon import CURRENCIES_BEFORE
from shoeleather.text.terms import mentions, name_terms, terms, words
from tasks.answer.cell_matching import (
    NEAR,
    TOTAL,
    CellQuestion,
    PlacedCell,
    SoughtLabels,
    cells_with,
    differ,
    fitting,
    in_period,
    label_terms,
    leaders,
    read_cell_question,
    telling,
)
from tasks.answer.excerpts import MAX_WORDS, clipped
from tasks.answer.library import Library
from tasks.answer.question import ParsedQuestion, Wanted, issued_by
from tasks.evidence import Evidence, Excerpt, ShortAnswer, Working

SURE = 0.85
ANSWERED = 0.75
LOOSE = 0.55
UNDATED = 0.7
SAME_SPELLING = 0.87
# The rows of a longer source are found by keyword search.
SCANNED_BLOCKS = 10_000
SEARCHED_PASSAGES = 50
OPENING = 1500
LEAD_IN = 600  # characters
MAX_LEADS = 5
MAX_LABEL_WORDS = 14

_WANTS_A_REASON = re.compile(r"\bwhy\b|^what (?:drove|caused|led|explains)\b|\breasons?\b", re.IGNORECASE)
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


@dataclass(frozen=True)
class _Found:
    """One reading of the question, and the cells that it comes to."""

    cells: Sequence[PlacedCell]
    kind: Operation | None = None
    missing: str = ""

    @property
    def fit(self) -> float:
        return min(placed.fit for placed in self.cells)


def answer_from_cells(library: Library, question: ParsedQuestion, passages: Sequence[Passage]) -> Evidence | None:
    """Looks at all the tables of the passages' sources. The first excerpt's score is the confidence, from 0 to 1."""
    if question.wanted in (Wanted.SUPPORT, Wanted.YES_OR_NO) or _WANTS_A_REASON.search(question.text):
        return None
    asked = read_cell_question(_respelled(library, question, passages))
    cells = [placed for placed in _cells(library, question, asked, passages) if _is_of_kind(placed, question)]
    readings = list(_readings(cells, asked))
    if not readings:
        return None
    # Of those that fit about as well, the first that comes to an answer is the plainest.
    least = max(found.fit for found in readings) - NEAR
    found = min((found for found in readings if found.fit >= least), key=lambda found: bool(found.missing))
    return _evidence(found, asked)


def _respelled(library: Library, question: ParsedQuestion, passages: Sequence[Passage]) -> str:
    """Mends a long word that no source has, where a passage has one that is nearly the same."""

    def mended(word: re.Match[str]) -> str:
        if library.search(terms(word[0]), 1) or not terms(word[0]):
            return word[0]
        known = {own for passage in passages for own in words(passage.text) if own[:2] == word[0][:2]}
        return next(iter(get_close_matches(word[0], sorted(known), 1, SAME_SPELLING)), word[0])

    return re.sub(r"\b[a-z]{7,}\b", mended, question.text)


def _cells(
    library: Library, question: ParsedQuestion, asked: CellQuestion, passages: Sequence[Passage]
) -> Iterator[PlacedCell]:
    party = name_terms(question.party)
    own = issued_by(library, question.party) if party else []
    for source in dict.fromkeys([*own, *(passage.source for passage in passages)]):
        library.checkpoint()
        document = library.index.documents[source]
        is_partys = not party or source in own or _opens_with(document, party)
        named = label_terms(question.party) if is_partys else frozenset(party)
        wanted = telling(asked.as_printed.terms - named if is_partys else asked.as_printed.terms)
        lead_in = ""
        for block in _rows(library, source, wanted):
            if not block.table:
                lead_in = f"{lead_in} {block.text}"[-LEAD_IN:]
            for cell in cells_with(block, wanted, frozenset() if is_partys else named):
                yield PlacedCell(source, document.card, block, cell, named, is_partys, lead_in)


def _opens_with(document: Document, party: list[str]) -> bool:
    """With no issuer, a source is taken for the party's own if its title or its first line names that party."""
    first = next((block.text[:OPENING] for block in document.blocks[:1] if not block.table), "")
    return not document.card.issuer and any(mentions(terms(text), party) for text in (document.card.title, first))


def _rows(library: Library, source: str, wanted: frozenset[str]) -> Sequence[Block]:
    blocks = library.index.documents[source].blocks
    if len(blocks) <= SCANNED_BLOCKS:
        return blocks
    passages = library.search(sorted(wanted), SEARCHED_PASSAGES, among=[source])
    return list({s.block.start: s.block for passage in passages for s in passage.sentences}.values())


def _is_of_kind(placed: PlacedCell, question: ParsedQuestion) -> bool:
    wanted = question.wanted
    if placed.cell.number is not None:
        is_money = placed.cell.unit in CURRENCIES_BEFORE.values()
        return wanted in (Wanted.AMOUNT, Wanted.WORDS) and not (is_money and "how many" in question.text.lower())
    is_list = bool(placed.block.table and placed.block.table.labels_cells) or not placed.cell.period
    return is_list and wanted != Wanted.AMOUNT and any(map(str.isalnum, placed.cell.value))


def _readings(cells: Sequence[PlacedCell], asked: CellQuestion) -> Iterator[_Found]:
    printed = fitting(cells, asked.as_printed, LOOSE)
    if not asked.kind:
        yield from _each_period([placed for placed in printed if not placed.is_change], asked)
        return
    figures = [placed for placed in cells if placed.cell.number is not None and not placed.is_change]
    operands = fitting(figures, asked.operand, LOOSE)
    if len(asked.periods) < 2:
        asking = telling(asked.as_printed.terms - asked.operand.terms)
        # The labels must name the arithmetic, or a figure would be given for its own change.
        yield from _each_period([placed for placed in printed if asking <= _labels(placed)], asked)
        for parts in asked.partings():
            yield from _across_rows(figures, parts, asked)
    if asked.kind == Operation.GROWTH:
        yield from _printed_growth(cells, operands, asked)
    if asked.kind == Operation.SHARE:
        yield from _share_of_total(figures, operands, asked)
    elif operands:
        yield _across_periods(operands, asked)


def _labels(placed: PlacedCell) -> frozenset[str]:
    cell = placed.cell
    return telling(label_terms(f"{cell.row} {cell.group} {cell.column} {'percent' if cell.unit == '%' else ''}"))


def _each_period(cells: Sequence[PlacedCell], asked: CellQuestion) -> Iterator[_Found]:
    if not cells:
        return
    each = [_one(cells, period, asked) for period in asked.in_order_asked or [""]]
    # "Total revenue" in a list by year is one year's, while "the total paid" in a list by day is all of them.
    is_dated = len(each[0].cells[0].period) > len("2022-12")
    is_sum = asked.kind == Operation.TOTAL or (TOTAL in asked.operand.terms and (each[0].missing or is_dated))
    if len(each) == 1 and is_sum and TOTAL not in label_terms(each[0].cells[0].cell.column):
        yield from _down_a_list(cells, asked)
    yield next((found for found in each if found.missing), _Found([found.cells[0] for found in each]))


def _one(cells: Sequence[PlacedCell], period: str, asked: CellQuestion) -> _Found:
    """The cells come best first. A worse label does not stand in for the best one where that lacks the period."""
    timely = [placed for placed in in_period(cells, period, asked.text) if placed.fit >= cells[0].fit - 3 * NEAR]
    if not period:
        timely = [placed for placed in timely if not placed.is_forecast] or timely
    if not timely and not any(placed.period or placed.card.period for placed in cells):
        # Nothing shows that the table is for the period asked, or that it is not.
        timely = [replace(placed, fit=placed.fit * UNDATED) for placed in cells]
    if not timely:
        latest = leaders(cells)
        known = sorted({p.last_day[:4] for p in cells if p.last_day and p.fit >= cells[0].fit - NEAR})
        given = f"is given for {_listed(known)}" if known else "is given with no date"
        wanted = _spelled(period) if period and period not in known else "the period asked"
        return _Found(latest, missing=f"“{_label(latest[0])}” {given}, and not for {wanted}.")
    best = leaders(timely)
    if differ(best):
        values = list(dict.fromkeys(placed.cell.value for placed in best))
        return _Found(best, missing=f"Several cells fit equally, and they differ: {_listed(values)}.")
    return _Found(best[:1])


def _down_a_list(cells: Sequence[PlacedCell], asked: CellQuestion) -> Iterator[_Found]:
    """Adds up the records that fit, such as every payment to one supplier."""
    first = cells[0]
    alike = [p for p in in_period(cells, next(iter(asked.periods), ""), asked.text) if p.fit >= first.fit - NEAR]
    is_one_column = len({(p.source, p.block.table, p.cell.column) for p in alike}) == 1
    if first.block.table and first.block.table.labels_cells and is_one_column and len(alike) > 1:
        yield _computed(Operation.TOTAL, alike)


def _across_periods(cells: Sequence[PlacedCell], asked: CellQuestion) -> _Found:
    assert asked.kind
    last = _one(cells, asked.periods[-1] if asked.periods else "", asked)
    is_change = asked.kind in (Operation.DIFFERENCE, Operation.GROWTH, Operation.RATIO)
    if not is_change and len(asked.periods) < 2 and (listed := next(_down_a_list(cells, asked), None)):
        return _computed(asked.kind, listed.cells)
    if last.missing:
        return last
    final = last.cells[0]
    if asked.kind == Operation.TOTAL and len(asked.periods) < 2:
        return last
    alike = [placed for placed in cells if _is_same_unit(placed, final) and placed.length == final.length]
    in_row = [placed for placed in alike if placed.block is final.block and placed.fit >= final.fit - NEAR / 9]
    periods = list(asked.periods[:-1])
    if not periods and final.last_day:
        earlier = sorted({p.last_day for p in in_row if "" < p.last_day < final.last_day})
        before = earlier[-1:] or [str(int(final.last_day[:4]) - 1)]
        periods = before if is_change or asked.periods else earlier
    if not periods:
        return replace(last, missing=f"“{_label(final)}” is given for one period only.")
    others: list[PlacedCell] = []
    for period in periods[:1] if is_change else periods:
        # One row is on one basis, while an earlier filing's figure may since have been restated.
        same_row = list(in_period(in_row, period, asked.text))
        found = _one(same_row or [p for p in alike if p.fit >= final.fit - NEAR], period, asked)
        if found.missing:
            return found
        others += found.cells
    return _computed(asked.kind, [final, *others] if is_change else [*others, final])


def _printed_growth(
    cells: Sequence[PlacedCell], operands: Sequence[PlacedCell], asked: CellQuestion
) -> Iterator[_Found]:
    """A table's own percentage may rest on unrounded figures."""
    if not operands or (found := _across_periods(operands, asked)).missing:
        return
    later, earlier = found.cells
    span = f"{earlier.last_day}/{later.last_day}"
    printed = [p for p in cells if p.block is later.block and p.cell.unit == "%" and p.period == span]
    if len(printed) == 1 and printed[0].cell.number is not None:
        yield _Found([replace(printed[0], fit=found.fit)])


def _across_rows(cells: Sequence[PlacedCell], parts: Sequence[SoughtLabels], asked: CellQuestion) -> Iterator[_Found]:
    assert asked.kind
    period = next(iter(asked.periods), "")
    chosen: list[PlacedCell] = []
    for part in parts:
        fits = [placed for placed in fitting(cells, part, LOOSE) if all(placed.cell != c.cell for c in chosen)]
        if chosen:
            first = chosen[0]
            fits = [p for p in fits if p.source == first.source and _is_same_unit(p, first)]
            beside = [p for p in fits if p.block.table == first.block.table and p.fit >= fits[0].fit - NEAR]
            fits, period = beside or fits, period or first.last_day
        if not fits or (found := _one(fits, period, asked)).missing:
            return
        chosen += found.cells
    is_larger = abs(float(chosen[0].cell.amount or 0)) > abs(float(chosen[-1].cell.amount or 0))
    if asked.kind == Operation.SHARE and is_larger and TOTAL in label_terms(chosen[0].cell.row):
        chosen.reverse()
    yield _computed(asked.kind, chosen)


def _share_of_total(cells: Sequence[PlacedCell], parts: Sequence[PlacedCell], asked: CellQuestion) -> Iterator[_Found]:
    """Where no whole is named but "the total", it is the next one down the column."""
    if not parts or TOTAL not in asked.operand.terms or len(asked.periods) > 1:
        return
    if (found := _one(parts, next(iter(asked.periods), ""), asked)).missing:
        return
    part = found.cells[0]
    column = (
        p
        for p in cells
        if (p.source, p.block.table, p.cell.column) == (part.source, part.block.table, part.cell.column)
    )
    whole = next((p for p in column if p.cell.start > part.cell.start and TOTAL in label_terms(p.cell.row)), None)
    if whole:
        yield _computed(Operation.SHARE, [part, replace(whole, fit=part.fit)])


def _computed(kind: Operation, cells: Sequence[PlacedCell]) -> _Found:
    if len(cells) > MAX_OPERANDS:
        return _Found(cells, missing=f"{len(cells)} rows fit, and no more than {MAX_OPERANDS} are added up.")
    if any(p.cell.number is None for p in cells) or not all(_is_same_unit(cells[0], p) for p in cells):
        return _Found(cells, missing="The cells are in different units.")
    if len({(placed.source, placed.cell.start) for placed in cells}) < len(cells):
        return _Found(cells, missing="One cell covers all the periods asked.")
    if _result(kind, cells) is None:
        return _Found(cells, missing=f"The {kind} of {_listed([p.cell.value for p in cells])} has no meaning.")
    return _Found(cells, kind)


def _is_same_unit(one: PlacedCell, other: PlacedCell) -> bool:
    """A table may print its currency beside only some of its figures."""
    units = {one.cell.unit, other.cell.unit}
    is_unsigned = one.block.table == other.block.table and "" in units and "%" not in units
    return one.cell.scale == other.cell.scale and (len(units) == 1 or is_unsigned)


def _result(kind: Operation, cells: Sequence[PlacedCell]) -> Fraction | None:
    return exact(kind, [Fraction(placed.cell.number or 0) for placed in cells])


def _evidence(found: _Found, asked: CellQuestion) -> Evidence:
    rows = [_row(placed, found.fit, answers=not found.missing) for placed in found.cells]
    excerpts = list({excerpt.key: excerpt for excerpt in rows}.values())
    if found.missing:
        return Evidence(excerpts=excerpts[:MAX_LEADS], missing=found.missing if found.fit >= ANSWERED else "")
    answer = ShortAnswer(text=_worded(found, asked), keys=[excerpt.key for excerpt in excerpts])
    if len(found.cells) == 1:
        answer.value = found.cells[0].cell.value
    if found.kind:
        operands = [(row.key, placed.cell.value) for row, placed in zip(rows, found.cells, strict=True)]
        answer.working = Working(kind=found.kind, cells=operands)
    status = QuestionStatus.ANSWERED if found.fit >= ANSWERED else QuestionStatus.PARTIAL
    return Evidence(status=status, excerpts=excerpts, answer=answer)


def _row(placed: PlacedCell, fit: float, answers: bool) -> Excerpt:
    block = placed.block
    span = {"start": block.start, "end": block.end}
    return Excerpt(source=placed.source, **span, text=block.text, score=round(fit, 4), is_record=True, answers=answers)


def _worded(found: _Found, asked: CellQuestion) -> str:
    cells, first = found.cells, found.cells[0]
    labels = _cut("; ".join(dict.fromkeys(map(_label, cells))))
    if not found.kind:
        figures = "; ".join(", ".join(filter(None, (_figure(placed), _when(placed)))) for placed in cells)
        is_latest = first.period and not asked.periods and first.cell.number is not None
        return _cut(f"{figures}{', the latest given' if is_latest else ''} ({labels})", MAX_WORDS)
    unit = result_unit(found.kind, first.cell.unit)
    if first.cell.unit == "%" and found.kind == Operation.AVERAGE:
        unit = "%"
    scale = 1 if found.kind in (Operation.GROWTH, Operation.SHARE, Operation.RATIO) else first.cell.scale
    result = rounded(found.kind, as_decimal(_result(found.kind, cells) or Fraction(0)))
    days = sorted({placed.last_day for placed in cells} - {""})
    when = f"from {_spelled(days[0])} to {_spelled(days[-1])}" if len(days) > 1 else _when(first)
    steps = working(found.kind, [placed.cell.number for placed in cells if placed.cell.number is not None])
    return _cut(f"{spell_amount(result, unit, scale)}: {', '.join(filter(None, (steps, when)))} ({labels})", MAX_WORDS)


def _figure(placed: PlacedCell) -> str:
    cell = placed.cell
    if cell.number is None or not (cell.unit or cell.scale > 1 or cell.number < 0):
        return _cut(cell.value)
    # The places that were printed show how exact it is.
    places = len(cell.value.rpartition(".")[2].rstrip(")% ")) if "." in cell.value else 0
    number = round(cell.number, places) if places < 3 and round(cell.number, places) == cell.number else cell.number
    return spell_amount(number, cell.unit, cell.scale)


def _when(placed: PlacedCell) -> str:
    first, _, last = placed.period.rpartition("/")
    if first:
        return f"from {_spelled(first)} to {_spelled(last)}"
    if not last:
        return ""
    if len(last) == len("2022-12-31"):
        return f"for the {placed.length} to {_spelled(last)}" if placed.length else f"at {_spelled(last)}"
    return f"for {_spelled(last)}" if placed.length in ("", "year") else f"for {placed.length} {_spelled(last)}"


def _spelled(period: str) -> str:
    year, *rest = period.split("-")
    return " ".join([*(str(int(day)) for day in rest[1:]), *(_MONTHS[int(month) - 1] for month in rest[:1]), year])


def _label(placed: PlacedCell) -> str:
    return _cut(placed.label)


def _cut(text: str, most: int = MAX_LABEL_WORDS) -> str:
    return clipped(text.split(), most)


def _listed(items: Sequence[str]) -> str:
    if len(items) > MAX_LEADS:
        return f"{', '.join(items[:2])}… and {items[-1]}"
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
