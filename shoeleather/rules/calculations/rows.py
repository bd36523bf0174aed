"""Calculations on the cells of quoted rows. A row is quoted without its table's heads, so figures stay as printed."""

import re
from collections.abc import Iterator
from decimal import Decimal

from shoeleather.records import Calculation, Operand
from shoeleather.rules.calculations.arithmetic import Kind, rounded, spell_number, working
from shoeleather.text.blocks import CELL_SEPARATOR
from shoeleather.text.cells import number_in

_LEADING_FIGURE = re.compile(r"(−?)\D{0,5}(\d[\d,]*(?:\.\d+)?)")


def cell_operand(name: str, cell: str, finding_id: str) -> Operand | None:
    number = number_in(cell)
    if number is None:
        return None
    return Operand(name=name, value=f"{number:f}", spelling=cell, finding_id=finding_id, is_cell=True)


def cells_in(row: str) -> list[str]:
    """Gives each cell of a quoted row, without the label that a record puts before it."""
    return [cell.rpartition(": ")[2].strip() for cell in row.split(CELL_SEPARATOR.strip())]


def wording_faults(text: str, calculation: Calculation) -> Iterator[str]:
    """The text must lead with the result, and show the working."""
    kind = Kind(calculation.kind)
    result, lead = spell_number(rounded(kind, Decimal(calculation.result))), _LEADING_FIGURE.match(text)
    if not lead or Decimal(_plain(lead[1] + lead[2])) != Decimal(_plain(result)):
        yield f"the result is {result}, which the statement does not lead with"
    steps = working(kind, [Decimal(operand.value) for operand in calculation.operands])
    if not re.search(rf": {re.escape(steps)}(?![\d.]|,\d)", text):
        yield f"the working is {steps}, which the statement does not show"


def _plain(number: str) -> str:
    return number.replace(",", "").replace("−", "-")
