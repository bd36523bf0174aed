"""Whether two figures can both be true of one quantity."""

import re
from fractions import Fraction
from math import inf

from shoeleather.text.figures import Figure

ABOUT = 0.15
# 340 is no rounding of 300, though its last digits allow it.
MOST_ROUNDING = 0.06

_DECIMALS = re.compile(r"\d[.,](\d{1,2})(?!\d)")


def is_amount(figure: Figure) -> bool:
    is_label = figure.unit in ("ordinal", "identifier", "am", "pm")
    return isinstance(figure.number, Fraction) and not is_label and abs(figure.number) < 10**30


def can_agree(first: Figure, second: Figure) -> bool:
    (low, high), (other_low, other_high) = _span(first), _span(second)
    return low <= other_high and other_low <= high


def _span(figure: Figure) -> tuple[float, float]:
    """The true values that a writer might give in this way."""
    number = float(figure.number)
    slack = _rounding(figure)
    if "range" in figure.bound:
        return -inf, inf
    if figure.bound in ("about", "nearly"):
        slack = max(slack, ABOUT * abs(number))
    low = -inf if figure.bound in ("less than", "up to") else number - slack
    return low, inf if figure.bound in ("more than", "at least") else number + slack


def _rounding(figure: Figure) -> float:
    number = abs(Fraction(figure.number))
    decimals = _DECIMALS.search(figure.spelling)
    step = figure.scale / 10 ** len(decimals[1]) if decimals else figure.scale
    if number.denominator > 1 and not decimals:  # "a third", or 0.125
        return float(number) * (0.001 if figure.spelling[0].isdigit() else MOST_ROUNDING)
    zeros = 1
    while number and number % (zeros * 10) == 0:
        zeros *= 10
    by_zeros = 0 if decimals else min(zeros / 2, MOST_ROUNDING * float(number))
    # Just under half a step, so that 4.1 and 4.2 stay apart.
    return 0.999999 * max(step / 2, by_zeros)
