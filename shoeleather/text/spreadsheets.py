"""CSV that a spreadsheet opens as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from shoeleather.records.printable import plain

# Where the list separator is a semicolon, a spreadsheet starts a new cell after one, even inside quotes.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=\"*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)*")


def inert(value: object) -> str:
    """One line, which no spreadsheet takes for a formula."""
    text = "" if value is None else plain(value)
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub("'", text)


def inert_csv(rows: Iterable[Sequence[object]]) -> bytes:
    return as_csv([inert(cell) for cell in row] for row in rows)


def as_csv(rows: Iterable[Sequence[str]], delimiter: str = ",") -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
