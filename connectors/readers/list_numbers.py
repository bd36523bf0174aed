"""Works out the numbers that a word processor shows before list items, which its files do not store."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from connectors.readers.document import one_line

_REFERENCE = re.compile(r"%(\d)")
_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5}
_ROMAN |= {"IV": 4, "I": 1}
_LARGEST_SPELLED = 3999


class Level(NamedTuple):
    """How one depth of a list is numbered. Formats have Word's names, such as `lowerRoman`."""

    format: str = "bullet"
    pattern: str = ""
    """Such as "%1.%2", where %1 stands for the number at the first depth."""
    start: int = 1
    is_legal: bool = False
    """All its numbers are in digits, so that Article IV has a section 4.1."""
    restarts_under: int = 9
    """It starts again after an item at one of this many highest depths."""


class ListCounter:
    """The numbers that one list has reached. Depths count from 0."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def next(self, levels: Mapping[int, Level], depth: int, restart: int | None = None) -> str:
        """Counts one more item, and returns what stands before it."""

        def level(at: int) -> Level:
            return levels.get(at, Level())

        def shown(reference: re.Match[str]) -> str:
            at = int(reference[1]) - 1
            style = level(at).format
            is_digits = level(depth).is_legal and style != "decimalZero"
            return spelled(self._numbers.get(at, level(at).start), "decimal" if is_digits else style)

        for above in range(depth):  # a list that opens at 1.1.1 goes on to 1.2
            self._numbers.setdefault(above, level(above).start)
        following = self._numbers.get(depth, level(depth).start - 1) + 1
        self._numbers = {at: n for at, n in self._numbers.items() if at <= depth or depth >= level(at).restarts_under}
        self._numbers[depth] = following if restart is None else restart
        return "" if level(depth).format == "bullet" else one_line(_REFERENCE.sub(shown, level(depth).pattern))


def spelled(number: int, style: str) -> str:
    """A format that is not known here gives digits."""
    if style in ("none", "bullet"):
        return ""
    if style == "decimalZero":
        return f"{number:02}"
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if style == "ordinal":
        return str(number) + (
            "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        )
    if style in ("upperLetter", "lowerLetter"):
        repeats, letter = divmod(number - 1, 26)
        text = chr(ord("A") + letter) * (repeats + 1)  # after Z come AA and BB
    elif style in ("upperRoman", "lowerRoman"):
        text = ""
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += letters * count
    else:
        return str(number)
    return text.lower() if style.startswith("lower") else text
