"""One line of the accounts as bars by year. They start at zero, and losses go below it."""

from collections.abc import Sequence
from decimal import Decimal

from shoeleather.report.html.charts.drawing import FONT, LINE, Drawing, Mark, Text, text_width
from shoeleather.report.html.charts.figures import YearFigure
from shoeleather.report.html.charts.timeline import spelled

MOST_YEARS = 6
PLOT, BAR, COLUMN = 72, 30, 52
MOST_DIGITS = 6
_SCALES = {1: "", 10**3: "thousand", 10**6: "million", 10**9: "billion", 10**12: "trillion"}
_SIGNS = {"usd": "$", "gbp": "£", "eur": "€"}


def draw_bars(series: Sequence[YearFigure]) -> Drawing:
    """Where sources give a year twice, the latest is drawn, and the other is named if it differs."""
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
        title = ". ".join([f"{figure.party}, {figure.label}, {spelled(figure.period)}: {_in_full(figure)}", *doubts])
        shape = f"M{middle - BAR / 2:g} {zero}V{end}h{BAR}V{zero}z"
        drawing.marks.append(
            Mark(column * at, 0, column, drawing.height, style, title, figure.finding_id, texts, shape, figure.start)
        )
    return drawing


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
