"""Sets a quote from a table as a table again, with its column headers and with the cited cells marked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from shoeleather.records import Quote
from shoeleather.report.markdown import Markdown, cell, escape
from shoeleather.text.dates import find_calendar_dates
from shoeleather.text.tokens import blank

MOST_COLUMNS = 7  # a longer row is set downwards

_HEADER = re.compile(r"(?:, )?table headed “(.*?)”(?=$|, | to )")
_SEPARATOR = re.compile(r"(?:^| )\|(?= |$)")
_LABELLED = re.compile(r"([^:]{1,80}): (.+)")
_NUMBER = re.compile(r"\d+(?:[,.]\d+)*")


@dataclass(frozen=True)
class QuotedRows:
    headers: Sequence[str]
    """One for each column, and empty where it is not known."""
    rows: Sequence[Sequence[str]]

    def table(self, said: str) -> list[str]:
        """Gives the lines of a Markdown table. The cells that `said` takes up are bold."""
        headers: list[str] = [cell(header) for header in self.headers]
        rows = [self._marked(row, said) for row in self.rows]
        if len(headers) > MOST_COLUMNS and len(rows) == 1 and any(headers):
            headers, rows = ["Column", "Value"], [list(pair) for pair in zip(headers, rows[0], strict=True)]
        return [f"| {' | '.join(line)} |" for line in (headers, ["---"] * len(headers), *rows)]

    def on_one_line(self) -> Markdown:
        """For a cell of another table, which cannot hold a table."""
        pairs = (pair for row in self.rows for pair in zip(self.headers, row, strict=True) if pair[1])
        return escape("; ".join(f"{header}: {value}" if header else value for header, value in pairs))

    def _marked(self, row: Sequence[str], said: str) -> list[str]:
        cited = cited_cells(row, self.headers, said)
        return [f"**{cell(value)}**" if at in cited else cell(value) for at, value in enumerate(row)]


def cited_cells(row: Sequence[str], headers: Sequence[str], said: str) -> list[int]:
    """Gives the places in the row of the cells that `said` takes up."""
    numbers = set(_NUMBER.findall(blank(said, find_calendar_dates(said))))
    cited = [at for at, value in enumerate(row) if at and _is_taken_up(value, said, numbers)]
    # Two years may have one figure, and then the year that is named tells them apart.
    dated = [at for at in cited if any(number in said for number in _NUMBER.findall(headers[at]))]
    cited = [at for at in cited if at in dated or all(row[other] != row[at] for other in dated)]
    return [0] if not cited and row[0] and said.startswith(row[0]) else cited


def rows_in(quote: Quote) -> QuotedRows | None:
    """Gives nothing unless each of its lines is a row."""
    rows = [_cells(line) for line in quote.text.splitlines() if line.strip()]
    headers, width = headers_of(quote), max(map(len, rows), default=0)
    if not rows or min(map(len, rows)) < 2 or not (quote.is_record or width == len(headers)):
        return None
    if not headers and len(rows) == 1:
        found = [_LABELLED.fullmatch(value) for value in rows[0]]
        values = [one[2] if one else value for one, value in zip(found, rows[0], strict=True)]
        return QuotedRows([one[1] if one else "" for one in found], [values])
    # A row leaves out its last cells if they are empty. One that opens with a figure may have lost its first.
    if width > len(headers) or any(len(row) < len(headers) and _is_figure(row[0]) for row in rows):
        headers = [""] * width
    return QuotedRows(headers, [row + [""] * (len(headers) - len(row)) for row in rows])


def headers_of(quote: Quote) -> list[str]:
    """Gives none for a quote that runs from one table into another."""
    found = set(_HEADER.findall(quote.place or ""))
    return _cells(found.pop()) if len(found) == 1 else []


def without_headers(place: str) -> str:
    return _HEADER.sub("", place).removeprefix(", ")


def _cells(line: str) -> list[str]:
    return [value.strip() for value in _SEPARATOR.split(line.strip())]


def _is_figure(value: str) -> bool:
    return len(_NUMBER.findall(value)) == 1 and sum(map(str.isalpha, value)) <= 3


def _is_taken_up(value: str, said: str, numbers: set[str]) -> bool:
    if _is_figure(value):
        return _NUMBER.findall(value)[0] in numbers
    return len(value) > 2 and bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", said))
