"""Whether an edited sentence still says the same. Code rules out what it can, and a model must agree both ways."""

import re
from collections import Counter
from collections.abc import Callable

from shoeleather.report.changes.alignment import Unit
from shoeleather.rules.checks.wording import reversals
from shoeleather.rules.relating import Relation, agreement_of
from shoeleather.text.lexicon import HEDGES, IRREGULAR_VERBS, NEGATORS, QUALIFIERS, SWEEPING, any_of
from shoeleather.text.marks import WRAPPED
from shoeleather.text.parsed import ParsedText
from shoeleather.text.terms import terms

_NEGATION = re.compile(rf"\b{any_of(NEGATORS)}\b|n't\b", re.IGNORECASE)
_HEDGE = re.compile(rf"\b{any_of(HEDGES)}\b", re.IGNORECASE)
_COPULA = re.compile(r" (?:is|are|was|were) ")
_NAME = r"[A-ZÀ-Þ][\w'-]*+(?: [A-ZÀ-Þ][\w'-]*+)*+"
_NAME_LIST = re.compile(rf"{_NAME}(?:[,;] {_NAME})*,? (?:and|&) {_NAME}|{_NAME}(?:[,;] {_NAME}){{2,}}")
_LIST_BREAK = re.compile(r",? (?:and|&) |[,;] ")
# Models take "was a director" for "is a director", and "may" for "must".
_TENSES = {"is": "now", "are": "now", "was": "then", "were": "then", "had": "then"}
_DECISIVE = QUALIFIERS | SWEEPING | {"must", "shall", "or", "before", "after", "until", "since"}


def is_respelled(old: Unit, new: Unit) -> bool:
    """Only a spelling, or the order of a list, differs. A source that rounds its own figure has edited it."""
    return agreement_of(old.text, new.text) == Relation.SAME or (not old.is_record and _is_reordered(old.key, new.key))


def is_reworded(old: Unit, new: Unit, implies: Callable[[str, str], bool]) -> bool:
    if old.is_record or new.is_record or old.is_label or WRAPPED.search(old.text + new.text):
        return False
    ours, theirs = ParsedText([old.key]), ParsedText([new.key])
    if _facts(ours) != _facts(theirs) or not _has_same_cast(ours, theirs):
        return False
    if any(reversals(ours, theirs)) or any(reversals(theirs, ours)):
        return False
    return implies(old.key, new.key) and implies(new.key, old.key)


def _facts(text: ParsedText) -> list[object]:
    """What a rewording must leave alone. Figures and dates must keep their order too."""
    return [
        [(figure.number, figure.bound, figure.unit) for figure in text.figures],
        [(date.value, date.relation) for date in text.dates],
        [reference.spelling for reference in text.references],
        len(_NEGATION.findall(text.text)),
        {HEDGES.get(hedge.lower().replace("-", " ")) for hedge in _HEDGE.findall(text.text)},
        {word.key for word in text.words} & _DECISIVE,
        _tenses(text),
    ]


def _has_same_cast(ours: ParsedText, theirs: ParsedText) -> bool:
    """The same names in the same order, or in another order with a turn to or from the passive."""
    named = {word.key for word in ours.words + theirs.words if word.spelling[0].isupper() and word.is_content}
    first, second = ([word.key for word in text.words if word.key in named] for text in (ours, theirs))
    if Counter(first) != Counter(second):
        return False
    if len(sides := _sides(ours)) == 2 and sides[::-1] == _sides(theirs):  # "A is the chair", "The chair is A"
        return True
    is_turned = sum(any(word.key == "by" for word in text.words) for text in (ours, theirs)) == 1
    return first != second if is_turned and len(ours.names) > 1 else first == second


def _sides(text: ParsedText) -> list[set[str]]:
    return [set(terms(side)) for side in _COPULA.split(text.text)]


def _tenses(text: ParsedText) -> set[str]:
    """An auxiliary decides, as in "is owned"."""
    is_past = any(word.key.endswith("ed") or word.key in IRREGULAR_VERBS for word in text.words)
    return {_TENSES[word.key] for word in text.words if word.key in _TENSES} or {"then" if is_past else "now"}


def _is_reordered(old: str, new: str) -> bool:
    """Finds "A, B and C" become "C, A and B", where each is a name."""
    ours, theirs = (_NAME_LIST.findall(text) for text in (old, new))
    if not ours or _NAME_LIST.sub("", old) != _NAME_LIST.sub("", new) or "respective" in old:
        return False
    return [sorted(_LIST_BREAK.split(one)) for one in ours] == [sorted(_LIST_BREAK.split(one)) for one in theirs]
