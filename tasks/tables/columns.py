"""A column of the user's table: the question that it asks, and the fields of records that answer it as they stand."""

import re
from collections import Counter
from collections.abc import Sequence

from shoeleather.records.printable import plain
from shoeleather.settings.playbooks import load_wordings
from shoeleather.text.blocks import CELL_SEPARATOR
from shoeleather.text.lexicon import HEAD_COUNTS
from shoeleather.text.terms import terms, words
from tasks.answer.library import Library
from tasks.tables.values import fields_in, values_in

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

    def question(self, key: str, library: Library) -> str:
        """A common column is asked for by a name that the sources use, such as "turnover" for "revenue"."""
        period = f" in {' and '.join(sorted(self._years))}" if self._years else ""
        used = (name for name in self._known_names if library.search([], 1, phrase=terms(name)))
        asked = (
            self._question.replace("{name}", next(used, self.label)) if "{name}" in self._question else self._question
        )
        return f"{asked.replace('{key}', key).removesuffix('?')}{period}?"

    def is_whole(self, value: str, sentence: str) -> bool:
        """None of "rose by £4 million", "hired 9 staff" and "46 managers" gives the whole of a figure."""
        before, found, after = plain(sentence).partition(plain(value))
        if not found or not re.search(r"\d", value) or CELL_SEPARATOR in sentence:
            return True
        counted = re.search(r"\d ([a-z]+s)\b", value + after[:30]) if re.match(r"[a-z ]*\d", value) else None
        own = set(self.terms) | set(terms(" ".join(HEAD_COUNTS)) if "employe" in self.terms else ())
        is_of_others = counted and counted.start() < len(value) and not set(terms(counted[1])) <= own
        return not (_CHANGED_BY.search(before) or is_of_others)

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
