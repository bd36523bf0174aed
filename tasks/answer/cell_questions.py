"""What a question asks of a table: which labels, for which periods, and what arithmetic."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from shoeleather.rules.calculations.arithmetic import MAX_OPERANDS, Kind
from shoeleather.text.cells import dates_in_label
from shoeleather.text.dates import find_calendar_dates
from shoeleather.text.lexicon.accounts import FRAMING_WORDS, LABEL_STOP_WORDS
from shoeleather.text.lexicon.questions import FILLERS
from shoeleather.text.terms import terms, words
from shoeleather.text.tokens import blank

MAX_PARTINGS = 6

_PERCENT = r"(?:percent(?:age)?|per cent|%)"
_MOVE = r"(?:change[ds]?|increased?|decreased?|differ(?:ence)?|variance|grow(?:th)?|grew|rise|fall|decline|drop)"
_MOVES = rf"\(?\b{_MOVE}\b\)?(?: ?(?:/|or|(?=\()) ?\(?{_MOVE}\b\)?)?"
# The first that matches decides.
_OPERATIONS = [
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in (
        (Kind.GROWTH, rf"{_PERCENT} (?:of )?{_MOVES}|{_MOVES} (?:in {_PERCENT}(?! of)|\(%\)|rate)|\bgrowth\b"),
        (Kind.GROWTH, rf"\bwhat {_PERCENT}(?= (?:did|has|have)\b)"),
        (Kind.DIFFERENCE, rf"{_MOVES}|(?<=how much )(?:more|less|higher|lower)\b"),
        (Kind.AVERAGE, r"(?<!weighted[ -])\b(?:average|mean)\b"),
        (Kind.RATIO, r"\bratio\b"),
        (Kind.SHARE, rf"(?:{_PERCENT}|\b(?:proportion|fraction|portion|(?<=what )share)\b)(?: (?=of))?"),
        (Kind.TOTAL, r"\b(?:sum|combined|altogether|together|in total|in all)\b"),
    )
]
_YEAR = re.compile(r"\b(?:FY? ?['’]?)?(?:19|20)\d\d\b|\bFY? ?['’]?\d\d\b")
_RANGE = re.compile(r"\d\s?(?:[-–]|to|through)\s?(?:\w+ ){0,2}(?:FY ?)?\d|\bbetween\b", re.IGNORECASE)
_JOINT = re.compile(r",| (?:and|to|over|than|versus|vs\.?|against|in|of|from|was|were|is|are|as a|out of) ")
_LISTING = re.compile(r",|\band\b|\bplus\b")
_WHOLE_FIRST = re.compile(rf"\b(?:what|how much|how many) (?:{_PERCENT}|share|proportion|fraction|portion) of\b", re.I)
_FILLER_TERMS = frozenset(terms(" ".join(FILLERS | FRAMING_WORDS)))
TOTAL = "total"


@dataclass(frozen=True)
class Sought:
    """The labels of one cell."""

    terms: frozenset[str]
    allowed: frozenset[str] = frozenset()
    """The question's other terms, which a label may hold or not."""


@dataclass(frozen=True)
class CellQuestion:
    text: str
    """Without its dates."""
    periods: tuple[str, ...]
    """As YYYY, YYYY-MM or YYYY-MM-DD, the earliest first."""
    kind: Kind | None = None
    rest: str = ""
    """`text` without the words that ask for the arithmetic."""

    in_order_asked: tuple[str, ...] = ()

    @property
    def as_printed(self) -> Sought:
        """For a table that has the result in a cell of its own, as under "Average number of staff"."""
        return Sought(_label_terms(self.text))

    @property
    def operand(self) -> Sought:
        return Sought(_label_terms(self.rest))

    def partings(self) -> Iterator[list[Sought]]:
        """Yields the ways in which it may name several cells, each in the order of the operands."""
        everything = self.operand.terms
        listed = self.rest.split(" between ")[-1]
        ways = [_LISTING.split(listed)]
        if self.kind not in (Kind.TOTAL, Kind.AVERAGE):
            ways = [[listed[: joint.start()], listed[joint.end() :]] for joint in _JOINT.finditer(listed)]
        named = (tuple(filter(None, map(_label_terms, way))) for way in ways)
        for parts in list(dict.fromkeys(parts for parts in named if 2 <= len(parts) <= MAX_OPERANDS))[:MAX_PARTINGS]:
            shared = everything.difference(*parts)
            sought = [Sought(part | shared, everything - part) for part in parts]
            yield sought[::-1] if self.kind == Kind.SHARE and _WHOLE_FIRST.search(self.text) else sought


def read_cell_question(asked: str) -> CellQuestion:
    dates = [date for date in dates_in_label(asked.replace("-", " - ")) if date.year]
    spelled = {"-".join(f"{part:02}" for part in (date.year, date.month, date.day) if part) for date in dates}
    periods = sorted(one for one in spelled if not any(other != one and other.startswith(one) for other in spelled))
    text = " ".join(_YEAR.sub(" ", blank(asked, find_calendar_dates(asked))).replace("\0", " ").split())
    as_asked = tuple(sorted(periods, key=lambda period: asked.find(period[:4])))
    question = CellQuestion(text, tuple(periods), rest=text, in_order_asked=as_asked)
    for kind, pattern in _OPERATIONS:
        if found := pattern.search(text):
            rest = f"{text[: found.start()]} {text[found.end() :]}"
            if kind == Kind.GROWTH and found[0].lower().startswith("what"):
                rest = re.sub(_MOVES, " ", rest)
            question = replace(question, kind=kind, rest=rest)
            break
    if not question.kind and TOTAL in terms(text) and (len(periods) > 1 or _LISTING.search(text)):
        question = replace(question, kind=Kind.TOTAL, rest=re.sub(r"(?i)\btotal\b", " ", text, count=1))
    is_range = len(periods) == 2 and all(map(str.isdecimal, periods)) and _RANGE.search(asked)
    if is_range and question.kind in (Kind.TOTAL, Kind.AVERAGE):
        return replace(question, periods=tuple(map(str, range(int(periods[0]), int(periods[1]) + 1))))
    return question


def label_terms(text: str) -> frozenset[str]:
    spelled = re.sub(r"(?i)%|\bper ?cent(?:age)?s?\b", " percent ", text)
    return frozenset(terms(spelled)) | LABEL_STOP_WORDS.intersection(words(text))


def _label_terms(text: str) -> frozenset[str]:
    return label_terms(text) - _FILLER_TERMS
