"""A company's key figures by year, read from the rows of its accounts that the report states."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cache

from shoeleather.records import Part, Quote, Report, Source, Statement
from shoeleather.report.report_view import ReportView
from shoeleather.store.documents import open_document
from shoeleather.store.folder import JobFolder
from shoeleather.text.blocks import CELL_SEPARATOR, Block
from shoeleather.text.cells import Cell, cells_of
from shoeleather.text.lexicon import (
    CURRENCIES_BEFORE,
    ENGLISH_MONTHS,
    KEY_LINES,
    MAIN_STATEMENT,
    PART_OF_A_YEAR,
    PERIOD_WORDS,
    SHORT_MONTHS,
    SIGNED_LINES,
)
from shoeleather.text.marks import STRUCK_OUT
from shoeleather.text.name_matching import Grade, compare_names, has_name
from shoeleather.text.table_headers import without_note_mark
from shoeleather.text.terms import words

SEC_FIGURES = "sec_facts"
_ANY_LINE = re.compile("|".join(KEY_LINES.values()))
_LOSS, _PROFIT = re.compile(r"\b(?:loss|deficit)"), re.compile(r"\b(?:profit|income|earnings|equity|funds)")


@dataclass(frozen=True)
class YearFigure:
    party: str
    line: str
    """A key of `KEY_LINES`."""
    label: str
    """The row's own."""
    period: str
    amount: Decimal
    """With its scale multiplied out. A loss is negative, however it is printed."""
    unit: str
    scale: int
    finding_id: str
    source: Source
    doubts: tuple[str, ...] = ()
    start: int | None = None
    """Of its cell, in the source's text."""

    @property
    def year(self) -> int:
        """A year of 52 weeks that ends in the first days of January is the year before."""
        if len(self.period) < len("2022-12-31"):
            return int(self.period[:4])
        return (date.fromisoformat(self.period) - timedelta(days=7)).year


def key_figures(
    folder: JobFolder, report: Report, view: ReportView, stated: dict[str, Statement]
) -> list[list[YearFigure]]:
    """Returns a series for each party's line that has two years or more. Only one currency is drawn of each."""
    figures = list(_figures(folder, report, view, stated))
    months = Counter((one.party, int(one.period[5:7])) for one in figures if one.period[5:7])
    year_ends = {party: month for (party, month), _ in reversed(months.most_common())}
    series = defaultdict(list)
    for one in figures:
        # A balance in the middle of a year is not that year's.
        if not one.period[5:7] or (int(one.period[5:7]) - year_ends[one.party]) % 12 in (0, 1, 11):
            # The SEC's labels are its own, so its "Net income" may not be the row of that name in the accounts.
            series[one.party, one.line, one.source.connector == SEC_FIGURES, one.unit].append(one)
    ranked = sorted(series.items(), key=lambda item: (item[0][2], len(item[1])))
    best = {key[:2]: found for key, found in ranked if len({one.year for one in found}) > 1}
    return [best[key] for key in sorted(best, key=lambda key: (key[0], list(KEY_LINES).index(key[1])))]


def _figures(folder: JobFolder, report: Report, view: ReportView, stated: dict[str, Statement]) -> Iterator[YearFigure]:
    sources = {source.sha256: source for source in report.sources}
    document = cache(lambda sha256: open_document(folder, sources[sha256]))
    main_figures = cache(lambda sha256: _main_figures(document(sha256).blocks, sources[sha256]))
    rows: dict[str, Block] = {}
    for finding_id, statement in stated.items():
        quote = view.quote(finding_id)
        may_be_key = quote.is_record and _ANY_LINE.search(" ".join(words(quote.text)))  # opening a document is slow
        if (
            may_be_key
            and not (statement.about or statement.via)
            and (row := document(quote.source).block_at(quote.start))
        ):
            rows[finding_id] = row
    # The first page already says whose figures these tables hold.
    parties = {
        _table_of(view.quote(fact.finding_ids[0]), rows[fact.finding_ids[0]]): view.first_page.subject(fact)
        for fact in view.first_page.part(Part.KEY_FACT)
        if fact.finding_ids[0] in rows
    }
    for finding_id, row in rows.items():
        quote = view.quote(finding_id)
        source = sources[quote.source]
        party = parties.get(_table_of(quote, row)) or _party_of(report, source, row)
        cells = [cell for cell in _yearly_cells(row, source) if quote.start <= cell.start and cell.end <= quote.end]
        if not (party and cells and (line := _line_of(cells[0].row)) and (sign := _sign(line, cells))):
            continue
        if any(_differ(cell, main_figures(quote.source).get((line, cell.period), cell)) for cell in cells):
            continue
        for cell in cells:
            is_restated = "restated" in words(cell.column) or f"{CELL_SEPARATOR}Superseded figure: " in row.text
            doubts = (*view.labels(finding_id), is_restated and "Restated", quote.ocr and "Read by OCR")
            amount, label = sign * (cell.amount or Decimal()), without_note_mark(cell.row)
            measure = cell.period, amount, cell.unit, cell.scale
            yield YearFigure(
                party, line, label, *measure, finding_id, source, tuple(one for one in doubts if one), cell.start
            )


def _table_of(quote: Quote, row: Block) -> tuple[object, ...]:
    return quote.source, row.section, row.table, row.group


def _party_of(report: Report, source: Source, row: Block) -> str:
    """Only a main statement is surely the issuer's own. A row elsewhere may be a segment's or an associate's."""
    if source.connector == SEC_FIGURES:
        issuer = row.text.partition(CELL_SEPARATOR)[0]
    elif _is_in_main_statement(row):
        issuer = source.issuer
    else:
        return ""
    if subjects := [question.subject for question in report.questions if question.subject]:
        return next((subject for subject in subjects if compare_names(subject, issuer) >= Grade.FULL), "")
    return issuer if issuer and has_name(report.goal, issuer) else ""


def _is_in_main_statement(row: Block) -> bool:
    headings = [*row.section[-1:], *row.table.caption.splitlines()] if row.table else []
    return any(re.fullmatch(MAIN_STATEMENT, " ".join(words(heading))) for heading in headings)


def _main_figures(blocks: Sequence[Block], source: Source) -> dict[tuple[str, str], Cell]:
    """By line and period. The whole group's statements come before those of its parent alone, or of its guarantors."""
    cells = (cell for row in blocks if _is_in_main_statement(row) for cell in _yearly_cells(row, source))
    return {(_line_of(cell.row), cell.period): cell for cell in reversed(list(cells))}


def _differ(first: Cell, second: Cell) -> bool:
    """One table may round what another gives in full, or print a loss without its brackets."""
    return abs(abs(first.amount or Decimal()) - abs(second.amount or Decimal())) * 2 > max(first.scale, second.scale)


def _line_of(label: str) -> str:
    """Brackets hold a loss's other name, or the SEC's gloss."""
    said = " ".join(
        words(re.sub(r"\((?:from contracts|net of interest|attributable to its|with min)[^)]*\)", "", label))
    )
    return next(
        (line for line, pattern in KEY_LINES.items() if re.fullmatch(rf"(?:{pattern})(?: note)?(?: \d+)?", said)), ""
    )


def _yearly_cells(row: Block, source: Source) -> list[Cell]:
    """Gives the sums of money whose column is headed by a past year, and by nothing else such as a segment."""
    if not row.table or STRUCK_OUT.search(row.text):
        return []
    if re.search(PART_OF_A_YEAR, "\n".join([*row.table.columns[:1], row.table.caption, *row.section[-1:]]), re.I):
        return []
    allowed = PERIOD_WORDS | ENGLISH_MONTHS | SHORT_MONTHS
    cells = [
        cell
        for cell in cells_of(row)
        if cell.number is not None
        and cell.unit in CURRENCIES_BEFORE.values()
        and re.fullmatch(r"[\d-]+", cell.period)
        and cell.period[:4] <= (source.period or source.published or cell.period)[:4]
        and not re.search(PART_OF_A_YEAR, cell.column, re.IGNORECASE)
        and set(re.findall(r"[^\W\d]+", cell.column.lower())) <= allowed | {cell.unit}
    ]
    # Two columns for one period differ in something that was not read, such as the group and the company.
    return cells if len({cell.period for cell in cells}) == len(cells) else []


def _sign(line: str, cells: Sequence[Cell]) -> int:
    """Returns what turns the printed figures into gains above zero and losses below, or 0 if that is not sure."""
    label, numbers = cells[0].row.lower(), [cell.number or 0 for cell in cells]
    if line not in SIGNED_LINES:
        return 1 if min(numbers) >= 0 else 0
    unbracketed = re.sub(r"\([^)]*\)", "", label)
    if not _LOSS.search(unbracketed) or _PROFIT.search(unbracketed):
        return 1
    if _PROFIT.search(label) or min(numbers) < 0 < max(numbers):
        return 0
    return 1 if min(numbers) < 0 else -1
