"""Catch a figure that was taken from the wrong row or column of a table."""

import re
from collections.abc import Iterator
from fractions import Fraction

from shoeleather.rules.checks.compare_figures import stands_for
from shoeleather.rules.checks.evidence import Evidence, amount_in_words, blocks_of
from shoeleather.text.cells import Cell
from shoeleather.text.figures import Figure, find_amounts
from shoeleather.text.parsed import ParsedText
from shoeleather.text.terms import terms

# With one of these, the year or the row that is named need not be the figure's own.
_COMPARES = re.compile(r"\b(?:earlier|previous|prior|before|after|later|than|since|compared|respectively)\b", re.I)
_GAIN = re.compile(r"\b(?:profit|income|earnings|gain|surplus)", re.IGNORECASE)
_LOSS = re.compile(r"\b(?:los[st]|deficit|negative|minus|expense)|[(−-]\D{0,3}\d", re.IGNORECASE)
_OWN_YEAR = re.compile(r"(?: [a-z]+){0,2}? (?:in|for|at|during) (?:[\w-]+ ){0,4}?(\d{4})\b| \((\d{4})\)")


def cell_faults(text: ParsedText, evidence: Evidence) -> Iterator[str]:
    cells = {cell: find_amounts(amount_in_words(cell)) for cell in evidence.cells if cell.number is not None}
    if not cells:
        return
    prose = ParsedText(quote.text for quote in evidence.cited if not any(block.table for block in blocks_of(quote)))
    homes = {figure: [cell for cell in cells if _gives(cell, cells[cell], figure)] for figure in text.figures}
    stated = {cell for own in homes.values() for cell in own}
    said = {*terms(text.text), *(str(date.year) for date in text.dates)}
    for figure, own in homes.items():
        if not own or any(stands_for(figure, quoted) for quoted in prose.figures):
            continue
        year = _year_of(figure, text)
        if any(year and year == _year(cell) for cell in cells) and all(_year(c) not in ("", year) for c in own):
            yield f'"{figure.spelling}" is the figure for {_year(own[0])}, not {year}'
        elif _GAIN.search(text.text) and not _LOSS.search(text.text) and all(map(_is_loss, own)):
            yield f'"{figure.spelling}" is a loss in the table'
        elif not _COMPARES.search(text.text):
            rivals = [cell for cell in cells if cell not in stated]
            if all(any(_is_named_instead(rival, cell, said) for rival in rivals) for cell in own):
                yield f'"{figure.spelling}" is in the row "{own[0].row}" and the column "{own[0].column}"'


def _gives(cell: Cell, amounts: list[Figure], figure: Figure) -> bool:
    is_as_printed = cell.number is not None and figure.number == abs(Fraction(cell.number))
    return is_as_printed or any(stands_for(figure, amount, is_cell=True) for amount in amounts)


def _is_loss(cell: Cell) -> bool:
    return bool(cell.number and cell.number < 0 and _GAIN.search(cell.row) and _LOSS.search(cell.row))


def _year(cell: Cell) -> str:
    return "" if "/" in cell.period else cell.period[:4]


def _year_of(figure: Figure, text: ParsedText) -> str:
    until = min((other.start for other in text.figures if other.start >= figure.end), default=len(text.text))
    found = _OWN_YEAR.match(text.text, figure.end, until)
    is_plain = found and "respectively" not in text.text and not re.search(r"\b(?:than|from|and)\b", found[0])
    return found[1] or found[2] if found and is_plain else ""


def _is_named_instead(rival: Cell, cell: Cell, said: set[str]) -> bool:
    """Whether the statement has all the words that mark off a cell in line with this one, and none that mark this."""
    if rival.row != cell.row and rival.column != cell.column:
        return False
    ours, theirs = (_label(one, one.column if rival.row == cell.row else one.row) for one in (cell, rival))
    return bool(theirs - ours) and theirs - ours <= said and said.isdisjoint(ours - theirs)


def _label(cell: Cell, heading: str) -> set[str]:
    words = terms(re.sub(r"\([^()]*\)", "", heading))
    return {word for word in words if word.isalpha()} | {_year(cell)} - {""}
