"""Reads CSV and TSV files, and finds their delimiter."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from connectors.readers.base import File
from connectors.readers.composer import Composer, add_table, rows_of
from shoeleather.text.card import Card
from shoeleather.text.document import Document
from shoeleather.text.structure.compose import compose
from shoeleather.text.table_headers import first_header

# A tie goes to the earlier: commas also occur in names and decimals.
_DELIMITERS = "\t;,|"
_ONE_COLUMN = "\x1f"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 200_000
_FEWEST_ROWS = 3  # with its header, for a table that nothing declares to be one
_MAX_LABEL_WORDS = 6
_NEVER_TABLES = (".md", ".markdown", ".rst", ".log", ".yaml", ".yml", ".xml", ".json", ".jsonl")

csv.field_size_limit(2**31 - 1)


def read_delimited(file: File) -> Document | None:
    """Returns None for other text. Unless its name or type says that it is a table, the text must leave no doubt."""
    text = file.text
    declaration = _DECLARATION.match(text)
    if declaration and declaration[1] in _DELIMITERS:
        delimiter, text = declaration[1], text[declaration.end() :]
    else:
        sample = _lines(text[:_SAMPLE_CHARACTERS])
        is_declared = file.is_named(".csv", ".tsv", ".tab") or re.search("csv|tab-separated", file.content_type.lower())
        if not is_declared and (file.is_named(*_NEVER_TABLES) or sum(map(bool, map(str.strip, sample))) < _FEWEST_ROWS):
            return None
        delimiter = _delimiter(sample)
        if not (is_declared or _is_plainly_table(sample, delimiter)):
            return None
    rows = rows_of(_records(_lines(text), delimiter))
    composer = Composer()
    add_table(composer, rows, "row ", header_is_usual=True)
    has_title = len(rows) > 1 and len(rows[0].cells) == 1 and delimiter != _ONE_COLUMN
    return compose(
        composer.blocks,
        card=Card(title=next(iter(rows[0].cells.values()), "") if has_title else ""),
        extractor="csv 1",
        extension="tsv" if delimiter == "\t" else "csv",
    )


def _lines(text: str) -> list[str]:
    return [line + "\n" for line in text.split("\n")]


def _records(lines: Sequence[str], delimiter: str) -> Iterator[list[str]]:
    start = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        read = 0
        try:
            for record in reader:
                yield record
                read = reader.line_num
            return
        except csv.Error:
            # A stray quotation mark must not swallow the rows after it.
            line = lines[start + read]
            is_unpaired = line.count('"') % 2
            yield line.split(delimiter) if is_unpaired else next(csv.reader([line], delimiter=delimiter))
            start += read + 1


def _sample(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    records = (record for record in _records(lines, delimiter) if "".join(record).strip())
    return list(islice(records, _SAMPLE_ROWS))


def _delimiter(lines: Sequence[str]) -> str:
    def regularity(delimiter: str) -> float:
        records = _sample(lines, delimiter)
        divided = [record for record in records if len(record) > 1]
        if not divided:
            return 0
        widths = Counter(map(len, divided))
        left_quoted = sum(any(cell.count('"') % 2 for cell in record) for record in divided)
        return (len(divided) + max(widths.values()) - left_quoted / 2) / len(records)

    best = max(_DELIMITERS, key=regularity)
    records = _sample(lines, best)
    # Sentences have a space after each comma, and seldom the same number of them.
    is_spaced = best in ",;" and not re.search(rf"{best}(?:[^\s\d]|\d(?!\d\d\b))", "".join(lines))
    is_prose = is_spaced and (_are_questions(records) or (regularity(best) < 1.6 and f"{best} " in "".join(lines)))
    return best if regularity(best) > 0.5 and not is_prose else _ONE_COLUMN


def _are_questions(records: Sequence[list[str]]) -> bool:
    return 2 * sum(record[-1].rstrip().endswith("?") for record in records) > len(records)


def _is_plainly_table(lines: Sequence[str], delimiter: str) -> bool:
    records = _sample(lines, delimiter)
    rows = rows_of(records)
    header = first_header(rows, is_usual=delimiter == "\t")
    if header is None or len(rows) - header < _FEWEST_ROWS:
        return False
    labels = rows[header].cells.values()
    if any(len(label.split()) > _MAX_LABEL_WORDS or label.endswith((".", "?", "!", ":")) for label in labels):
        return False
    width = len(records[rows[header].number - 1])
    body = records[rows[header].number :]
    is_regular = sum(len(record) == width for record in body) >= 0.8 * len(body) and len(body) >= header
    # Prose has a space after its commas, and Markdown around its bars.
    first = rows[header].cells[min(rows[header].cells)]
    is_spaced = delimiter != "\t" and any(re.search(rf"{re.escape(first)} ?[,;|] ", line) for line in lines[:50])
    return is_regular and not is_spaced and not _are_questions(body)
