"""The values that a sentence or a record holds, each as it is spelled there."""

import re
from dataclasses import dataclass
from typing import Literal

from shoeleather.records.printable import plain
from shoeleather.rules.checks.hedges import read_clauses
from shoeleather.text.lexicon import ATTRIBUTION
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.parties import is_party, place_names
from shoeleather.text.sentences import unwrapped
from shoeleather.text.table_headers import kind_of

Kind = Literal["name", "date", "money", "count", "percent", "code", "address"]

_FIELD = re.compile(r"[-*• ]*([^\W\d_][^:]{0,60}?)\**:\**\s+(.+)")
_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+\w|(?:https?://|www\.)\S*[\w/]")
_CURRENCY = re.compile(r"[$£€¥₹]|\b(?:[A-Z]{3}|(?i:dollars?|euros?|pounds?))\b")


@dataclass(frozen=True)
class Value:
    kind: Kind
    start: int
    end: int
    text: str


def values_in(sentence: str) -> list[Value]:
    """In order. Offsets are into `plain(sentence)`."""
    text = plain(sentence)
    passage, found = ParsedText([text]), list[tuple[Kind, int, int]]()
    if passage.text != text:  # it holds invisible characters
        return []
    found += [("address", *match.span()) for match in _ADDRESS.finditer(text)]
    dates = (date for date in passage.dates if str(date.year) in date.spelling)
    found += [("count" if date.may_be_count else "date", date.start, date.end) for date in dates]
    for figure in (figure for figure in passage.figures if figure.unit != "ordinal" and "range" not in figure.bound):
        spelling = text[figure.start : figure.end]
        kind: Kind = (
            "percent" if re.search("%|per ?cent", spelling) else "money" if _CURRENCY.search(spelling) else "count"
        )
        found.append(("code" if figure.unit == "identifier" else kind, figure.start, figure.end))
    for name in sorted(find_names(text), key=len, reverse=True):
        spans = (match.span() for match in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", text))
        found += [("name", a, b) for a, b in spans if not any(s <= a and b <= e for _, s, e in found)]
    return sorted((Value(kind, a, b, text[a:b]) for kind, a, b in found), key=lambda value: value.start)


def fields_in(record: str) -> list[tuple[str, str]]:
    """A label is empty where a cell has none."""
    cells = [plain(cell) for cell in re.split(r"\n| \| ", record)]
    fields = [(found[1], found[2]) if (found := _FIELD.fullmatch(cell)) else ("", cell) for cell in cells]
    return [(label, value) for label, value in fields if value and kind_of(value) != "absent"]


def notable_values(sentence: str, is_record: bool) -> list[tuple[str, str]]:
    """Each with its column."""
    lines = [value for _, value in fields_in(sentence)] if is_record else [sentence]
    places, columns = (
        place_names([unwrapped(sentence, is_record)]),
        {"name": "Names", "date": "Dates", "money": "Amounts"},
    )
    return [
        (columns[value.kind], value.text)
        for line in lines
        for value in values_in(line)
        if value.kind in columns and (value.kind != "name" or (is_party(value.text) and value.text not in places))
    ]


def doubts_in(sentence: str) -> set[str]:
    """The kinds of its negations and hedges. Who said it casts no doubt."""
    return {marker.kind for clause in read_clauses(ParsedText([sentence])) for marker in clause.markers} - {ATTRIBUTION}


def is_same_party(first: str, second: str) -> bool:
    """Acme is Acme Ltd and Acme Limited, but Acme Ltd is not Acme Inc."""
    return compare_names(first, second) >= Grade.FULL
