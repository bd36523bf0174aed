"""Reads a company's key figures from the rows of its accounts that the report states, and draws them by year."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cache

from shoeleather.records import Part, Quote, Report, Source, Statement
from shoeleather.report.html.charts.drawing import FONT, LINE, Drawing, Mark, Text, short_date, text_width
from shoeleather.report.views import ReportView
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


MOST_YEARS = 6
PLOT, BAR, COLUMN = 72, 30, 52
MOST_DIGITS = 6
_SCALES = {1: "", 10**3: "thousand", 10**6: "million", 10**9: "billion", 10**12: "trillion"}
_SIGNS = {"usd": "$", "gbp": "£", "eur": "€"}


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


def draw_bars(series: Sequence[YearFigure]) -> Drawing:
    """Draws one line of the accounts by year. Of two figures for a year, it draws the latest and names the other."""
    last = max(one.year for one in series)
    recent = [one for one in series if one.year > last - MOST_YEARS]
    recent.sort(key=lambda one: (one.source.period, one.source.published))
    drawn = {one.year: one for one in recent}
    years, amounts = range(min(drawn), last + 1), [one.amount for one in drawn.values()]
    scale = _scale_for(list(drawn.values()))
    column = max(COLUMN, *(text_width(_short(amount / scale) + "*") for amount in amounts))
    high, low = max(Decimal(), *amounts), min(Decimal(), *amounts)
    pixels = PLOT / float(high - low or 1)
    zero = round(LINE + float(high) * pixels, 1)
    labels = " / ".join(dict.fromkeys(drawn[year].label for year in sorted(drawn, reverse=True)))
    measure = f"{_SIGNS.get(recent[0].unit, recent[0].unit.upper())} {_SCALES[scale]}".strip()
    drawing = Drawing(f"{labels}\n{measure}", round(column * len(years) + 0.5), PLOT + 3 * LINE + 4)
    drawing.rules.append(f"M0 {zero}H{drawing.width}")
    for at, year in enumerate(years):
        middle = round(column * (at + 0.5), 1)
        under = Text(middle, drawing.height - 4, str(year), "soft middle")
        if not (figure := drawn.get(year)):
            drawing.texts.append(under)
            continue
        same_year = [one for one in recent if one.year == year]
        others = [one for one in same_year if abs(one.amount - figure.amount) * 2 > max(one.scale, figure.scale)]
        doubts = list(dict.fromkeys(doubt for one in same_year for doubt in one.doubts))
        drawing.notes += [(f"* {year}: {doubt}.", figure.finding_id) for doubt in doubts]
        drawing.notes += [(f"* {year}: also given as {_in_full(one)}.", one.finding_id) for one in others]
        doubts += [f"Also given as {_in_full(one)}" for one in others]
        end = round(zero - float(figure.amount) * pixels, 1)
        value = _short(figure.amount / scale) + ("*" if doubts else "")
        texts = [Text(middle, end + FONT + 1 if figure.amount < 0 else end - 4, value, "middle"), under]
        style = ("loss" if figure.amount < 0 else "gain") + (" unsure" if doubts else "")
        title = ". ".join([f"{figure.party}, {figure.label}, {short_date(figure.period)}: {_in_full(figure)}", *doubts])
        shape = f"M{middle - BAR / 2:g} {zero}V{end}h{BAR}V{zero}z"
        drawing.marks.append(
            Mark(column * at, 0, column, drawing.height, style, title, figure.finding_id, texts, shape, figure.start)
        )
    return drawing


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


def _scale_for(figures: Sequence[YearFigure]) -> int:
    """The source's own scale is kept unless the figures would be too long to read."""
    least, most = min(one.scale for one in figures), max(abs(one.amount) for one in figures)
    return next((scale for scale in _SCALES if scale >= least and most < scale * 10**MOST_DIGITS), max(_SCALES))


def _short(number: Decimal) -> str:
    """Rounds it to a few digits, but never to nothing."""
    return _written(round(number, max(0, 3 - number.adjusted())))


def _in_full(figure: YearFigure) -> str:
    scale = figure.scale if figure.scale in _SCALES else 1
    currency = _SIGNS.get(figure.unit, f"{figure.unit.upper()} ")
    return (
        f"{'−' if figure.amount < 0 else ''}{currency}{_written(abs(figure.amount) / scale)} {_SCALES[scale]}".strip()
    )


def _written(number: Decimal) -> str:
    return f"{number.normalize() + 0:,f}".replace("-", "−")
