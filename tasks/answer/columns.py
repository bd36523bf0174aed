"""Says what a column of the user's table asks for, and finds such values in a sentence or a record."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from shoeleather.records.printable import plain
from shoeleather.rules.checks.hedges import read_clauses
from shoeleather.settings.playbooks import load_wordings
from shoeleather.text.blocks import CELL_SEPARATOR
from shoeleather.text.lexicon import ATTRIBUTION, HEAD_COUNTS
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.parties import is_party, place_names
from shoeleather.text.sentences import unwrapped
from shoeleather.text.table_headers import kind_of
from shoeleather.text.terms import terms, words
from tasks.answer.library import Library
from tasks.answer.read import with_bound

EXAMPLES = 20

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_CHANGED_BY = re.compile(r"\b(?:by|hired|added|cut|laid off) $")
_COUNT = re.compile(r"^(?:number|no) of (.+)|(.+) count$|(.*[^su']s)$")


class Column:
    def __init__(self, label: str, examples: Sequence[str] = ()) -> None:
        """`examples` are the values that it already has."""
        self.label, self._years = label, set(_YEAR.findall(label))
        name = _name_of(label)
        known = next((one for one in load_wordings() if name in map(_name_of, one.names)), None)
        own = re.sub(r"^(?:number of|date|year|total) (?=\w)| (?:name|date|year|count)$", "", name)
        self._names = set(map(_name_of, known.names)) if known else {name, own}
        self._known_names = known.names if known else []
        self._question = known.question if known else _question_for(name, examples)
        self.terms = terms(" ".join(sorted(self._names)))
        self._naming = set(self.terms) | set(terms(" ".join(HEAD_COUNTS)) if "employe" in self.terms else ())

    def question(self, key: str, library: Library) -> str:
        """A common column is asked for in words that the sources use, such as "turnover" for "revenue"."""
        period = f" in {' and '.join(sorted(self._years))}" if self._years else ""
        used = (name for name in self._known_names if library.search([], 1, phrase=terms(name)))
        asked = self._question
        if "{name}" in asked:
            # "Total" picks the right row of the accounts, but as a word that no source has it would sink every answer.
            asked = asked if library.search(terms("total"), 1) else asked.replace("total {name}", "{name}")
            asked = asked.replace("{name}", next(used, _name_of(self.label)))
        return f"{asked.replace('{key}', key).removesuffix('?')}{period}?"

    def is_whole(self, value: str, sentence: str) -> bool:
        """None of "rose by £4 million", "hired 9 staff" and "46 managers" gives the whole of a figure."""
        before, found, after = plain(sentence).partition(plain(value))
        if not found or not re.search(r"\d", value) or CELL_SEPARATOR in sentence:
            return True
        counted = re.search(r"\d ([a-z]+s)\b", value + after[:30]) if re.match(r"[a-z ]*\d", value) else None
        is_of_others = counted and counted.start() < len(value) and not set(terms(counted[1])) <= self._naming
        return not (_CHANGED_BY.search(before) or is_of_others)

    def without_own_name(self, value: str) -> str:
        """Under their headings, "revenue of £4 million" is "£4 million" and "90 staff" is "90"."""
        figures = ParsedText([value]).figures
        if len(figures) != 1:
            return value
        before, after = set(terms(value[: figures[0].start])), set(terms(value[figures[0].end :]))
        start = figures[0].start if before & self._naming else 0
        return with_bound(value, start, figures[0].end if after and after <= self._naming else len(value))

    def in_record(self, record: str) -> list[str]:
        fields = fields_in(record)
        row_years = {value for label, value in fields if _name_of(label) in ("year", "fiscal year", "financial year")}
        return [
            value
            for label, value in fields
            if _name_of(label) in self._names and self._years <= (set(_YEAR.findall(label)) or row_years)
        ]


def _name_of(label: str) -> str:
    bare = re.sub(r"\(.*?\)", " ", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label))
    return " ".join(word for word in words(_YEAR.sub(" ", bare)) if word != "fy")


def _question_for(name: str, examples: Sequence[str]) -> str:
    """The cells that are already filled show what kind of answer is wanted."""
    found = (values_in(f"in {example}") for example in examples[:EXAMPLES])
    kinds = Counter(values[0].kind for values in found if len(values) == 1)
    kind = kinds.most_common(1)[0][0] if kinds else ""
    if kind == "date" or re.search(r"\b(?:date|year)\b", name):
        return f"When was the {name} of {{key}}?"
    if kind in ("money", "percent"):
        return f"How much was the {name} of {{key}}?"
    counted = _COUNT.match(name)
    is_money = re.search(r"\b(?:assets|liabilities|earnings|costs|expenses|profits|losses|debts)$", name)
    if counted and kind in ("count", "") and not is_money:
        return f"How many {next(filter(None, counted.groups()))} does {{key}} have?"
    return f"What is the {name} of {{key}}?"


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
