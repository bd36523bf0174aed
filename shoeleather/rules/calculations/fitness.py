"""Whether figures may be put together at all."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from shoeleather.rules.calculations.amounts import Amount, last_place
from shoeleather.rules.calculations.arithmetic import Kind

_PART_OF = re.compile(r"\b(?:of which|includ\w+)\b|\A\s(?:out )?of\b", re.IGNORECASE)


def misfits(kind: Kind, amounts: Sequence[Amount]) -> Iterator[str]:
    """The amounts are in the order of their parts."""
    if amounts[0].figure.unit == "%" and kind != Kind.DIFFERENCE:
        yield "percentages can only be subtracted"
    for one, other in combinations(amounts, 2):
        if reason := clash(one, other):
            yield reason
    added = {Kind.TOTAL: amounts, Kind.AVERAGE: amounts, Kind.SHARE: amounts[:-1]}.get(kind, [])
    for one, other in combinations(added, 2):
        if kind != Kind.AVERAGE and (_is_inside(one, other) or _is_inside(other, one)):
            yield f"the quote does not give {one.figure.spelling} and {other.figure.spelling} as separate amounts"
    if kind == Kind.TOTAL and len(added) > 2 and 2 * max(a.value for a in added) == sum(a.value for a in added):
        yield "one figure may be the total of the others"
    if kind == Kind.GROWTH and amounts[1].follows(amounts[0]):
        yield f"the quotes show that {amounts[1].figure.spelling} came after {amounts[0].figure.spelling}"


def clash(one: Amount, other: Amount) -> str | None:
    pair = f"{one.figure.spelling} and {other.figure.spelling}"
    if (one.figure.unit, one.per) != (other.figure.unit, other.per):
        return f"{pair} are in different units"
    if one.cell and other.cell and (one.cell.row, one.cell.column) != (other.cell.row, other.cell.column):
        return None  # their labels say what they are, and the judge reads those
    in_one_quote = one.passage is other.passage
    both_say = bool(one.counts and other.counts)
    is_alike = one.counts == other.counts if both_say else in_one_quote or bool(one.cell or other.cell)
    if not one.figure.unit and not is_alike:
        return f"{pair} count different things"
    if _may_be_one_figure(one, other):
        return f"{pair} may be one figure, given twice"
    return None


def _may_be_one_figure(one: Amount, other: Amount) -> bool:
    """Across quotes, one may also be the other rounded."""
    if one.year and other.year and one.year != other.year:
        return False
    rounding = 0 if one.passage is other.passage else max(last_place(one.figure), last_place(other.figure)) / 2
    return abs(one.value - other.value) <= rounding


def _is_inside(first: Amount, second: Amount) -> bool:
    """As in "£5m, of which £2m", "£2m of the £5m" and "from £2m to £5m"."""
    if first.passage is not second.passage or first.sentence != second.sentence:
        return False
    is_change = (first.word_before, second.word_before) == ("from", "to")
    return is_change or bool(_PART_OF.search(first.passage.text[first.figure.end : second.figure.start]))
