"""The calculations that need no model, in words that claim nothing beyond the arithmetic."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations

from shoeleather.records import Calculation
from shoeleather.rules.calculations.amounts import Amount, misfits
from shoeleather.rules.calculations.arithmetic import MAX_OPERANDS, Operation, spell_result
from shoeleather.rules.checks.wording import meaning
from shoeleather.text.lexicon import CURRENCIES_BEFORE, PAYMENTS
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import blank

ASKS_TOTAL = re.compile(r"\b(?:total|altogether|combined|in all|sum)\b", re.IGNORECASE)
ASKS_SHARE = re.compile(r"\b(?:(?:what|which) share|proportion|percentage|per ?cent|fraction)\b", re.IGNORECASE)
ASKS_GROWTH = re.compile(r"\b(?:grow\w*|grew|r[io]sen?|f[ae]ll(?:en)?|(?:in|de)creas\w+|chang\w+)\b", re.IGNORECASE)

# All that may stand between two figures of one measure.
_SAME_MEASURE = re.compile(r"(?:[\s,():\0]|\b(?:in|for|up|down|from|to|and|against|compared|with)\b)*")
_PART_OF = re.compile(r"(?: [a-z]+)? (?:out )?of (?:(?:the|its|their|a total of) )?")
_LEAD = re.compile(
    r"(?:(?:In|For|During) \d{4},? )?([^\d,;:“”\"]{3,80}?)\s(?:was|were|is|are|stood at|reached|totall?ed"
    r"|(?:rose|fell|grew|increased|decreased|dropped) (?:to|from))\s"
)
_COUNTED = re.compile(r"\s((?:[a-z]+\s){0,2}?(?:[a-z]+s|people|staff|children|men|women))\b")
_ALREADY_ADDED = re.compile(r"\b(?:total\w*|altogether|combined|in all|includ\w+|so far|to date|cumulative)\b", re.I)


def obvious(
    question: str, quotes: Sequence[str], amounts: Sequence[Amount]
) -> Iterator[tuple[Operation, list[Amount]]]:
    plain = [amount for amount in amounts if not amount.stances and not amount.figure.bound]
    found: list[tuple[Operation, list[Amount]]] = []
    for one, other in permutations(plain, 2):
        if _is_series(one, other, bool(ASKS_GROWTH.search(question))):
            found.append((Operation.GROWTH, [one, other]))
        if ASKS_SHARE.search(question) and _is_part(one, other):
            found.append((Operation.SHARE, [one, other]))
    if ASKS_TOTAL.search(question) and (items := _items(question, amounts)) and set(items) <= set(plain):
        # A limit or a range is no amount, and a total without it would look complete.
        is_whole = not any(figure.bound and figure.unit in CURRENCIES_BEFORE for figure in ParsedText(quotes).figures)
        if is_whole:
            found.append((Operation.TOTAL, items))
    return ((kind, used) for kind, used in found if not any(misfits(kind, used)))


def worded(calculation: Calculation, amounts: Sequence[Amount]) -> str:
    kind, figures = Operation(calculation.kind), [amount.figure for amount in amounts]
    result = spell_result(kind, abs(Decimal(calculation.result)), figures)
    *others, last = (f"{a.figure.spelling} ({a.year})" if a.year else a.figure.spelling for a in amounts)
    if kind == Operation.TOTAL:
        return f"The sum of {', '.join(others)} and {last} is {result}."
    if kind == Operation.SHARE:
        return f"As a share of {last}, {others[0]} is {result}."
    direction = "fall" if calculation.result.startswith("-") else "rise"
    return f"The change from {last} to {others[0]} is a {direction} of {result}{_measure(amounts)}."


def _measure(amounts: Sequence[Amount]) -> str:
    """What changed, in the quote's own words, if they lead straight up to its first figure."""
    first = min((a for a in amounts if a.passage is amounts[0].passage), key=lambda amount: amount.figure.start)
    lead = _LEAD.fullmatch(first.passage.text[first.sentence[0].start : first.figure.start])
    counted = _COUNTED.match(first.passage.text, first.figure.end) if first.counts else None
    measure = lead[1] if lead else counted[1] if counted else ""
    return f" in “{' '.join(measure.split())}”" if measure else ""


def _is_pair(one: Amount, other: Amount) -> bool:
    """They are their sentence's only figures, so it does not give the result itself."""
    figures = {figure for figure in one.neighbours if figure.unit != "ordinal"}
    return one.passage is other.passage and figures == {one.figure, other.figure}


def _is_part(part: Amount, whole: Amount) -> bool:
    """Not as in "page 3 of 7", "one of four directors" or "half of the 40 staff"."""
    is_amount = bool(whole.figure.unit or (whole.counts and part.value > 1))
    if part.figure.scale == 1 < whole.figure.scale:  # "3 of the 8 million" may leave its scale unsaid
        return False
    return is_amount and _is_pair(part, whole) and bool(_PART_OF.fullmatch(_between(part, whole)))


def _between(first: Amount, second: Amount) -> str:
    return blank(first.passage.text, first.passage.dates)[first.figure.end : second.figure.start]


def _is_series(later: Amount, earlier: Amount, is_asked: bool) -> bool:
    if not later.follows(earlier) or later.value == earlier.value or not later.label & earlier.label:
        return False
    if later.passage is not earlier.passage:
        return is_asked and len(later.neighbours) == 1 and _frame(later) == _frame(earlier)
    link = _between(later, earlier) or _between(earlier, later)
    # "Sales rose by £2m in 2024 and £1m in 2023" gives two changes, and "paid £2m to X from £5m" none.
    is_level = "by" not in (later.word_before, earlier.word_before)
    is_dated = bool(earlier.year) or (is_asked and any(ASKS_GROWTH.match(t.key) for t in later.sentence))
    return _is_pair(later, earlier) and is_level and is_dated and bool(_SAME_MEASURE.fullmatch(link))


def _frame(amount: Amount) -> list[str]:
    return [token.key for token in amount.sentence if amount.passage.is_prose(token)]


def _items(question: str, amounts: Sequence[Amount]) -> list[Amount]:
    """Sums of money of one sort that the question names, each from a year of its own: all of them, or none."""
    asked = set(map(meaning, ParsedText([ASKS_TOTAL.sub("", question)]).words))
    items = [amount for amount in amounts if amount.figure.unit in CURRENCIES_BEFORE and amount.label & asked]
    years = {amount.year for amount in items}
    if not 2 <= len(items) == len(years - {None}) <= MAX_OPERANDS or ParsedText([question]).dates:
        return []
    are_alike = all(_lead(amount) == _lead(items[0]) for amount in items) and not _lead(items[0]).isdisjoint(PAYMENTS)
    are_running = any(_ALREADY_ADDED.search(a.passage.text) or a.word_before in ("to", "from", "at") for a in items)
    return sorted(items, key=lambda amount: amount.year or 0) if are_alike and not are_running else []


def _lead(amount: Amount) -> set[str]:
    before = [token for token in amount.sentence if token.end <= amount.figure.start]
    return {token.key for token in before if token.is_content and amount.passage.is_prose(token)}
