"""How two statements relate. Reports, watches, tables and `research check` all take their answer from here.

A report compares many quotes at once, so it calls `find_clashes`, on which the updates and conflicts here rest.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache

from shoeleather.rules.checks.evidence import shared_words
from shoeleather.rules.checks.hedges import Restatement
from shoeleather.rules.checks.wording import reversals
from shoeleather.rules.conflicts.clashes import find_clashes
from shoeleather.rules.quotes import QuoteInContext
from shoeleather.rules.timeline import dates_differ
from shoeleather.text.dates import Date
from shoeleather.text.figures import Figure, can_agree, is_amount
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.names import spell
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Spelled

# Of a statement's words, in its quote. Below it, the two may be about different things.
RESTATED_SHARE = 0.75

_FILLERS = frozenset({"a", "an", "the", "that", "also", "currently", "now"})
_TOKEN = re.compile(r"""\w+|[^\w\s.,;:'"‘’“”$£€%]""")  # a figure carries its own currency and per cent sign
_NEAR = ("", "about", "nearly")

_Part = str | Spelled  # a word or sign; or a figure, date or name


class Relation(StrEnum):
    SAME = "same"
    """Only spelling, stops and articles differ. One other word or sign can turn a profit into a loss."""
    ROUNDED = "rounded"
    """They are the same, but that one gives a figure or date less exactly."""
    UPDATE = "update"
    """They differ, and one is of a later time or revises the other."""
    CONFLICT = "conflict"
    """They cannot both be right."""
    UNRELATED = "unrelated"
    """None of the others could be shown."""


AGREEING = (Relation.SAME, Relation.ROUNDED)


def relate(
    first: str | QuoteInContext, second: str | QuoteInContext, subjects: Sequence[str] = (), *, restates: bool = False
) -> Relation:
    """Says how two statements relate, in whichever order. "The company" may stand for one of the subjects.

    With `restates`, the first is offered as a restatement of the second, so shared words show that they are of one
    matter. Two sources must show more, as a firm can be fined twice.
    """
    ours, theirs = (QuoteInContext(one, "") if isinstance(one, str) else one for one in (first, second))
    if agreement := agreement_of(ours.text, theirs.text):
        return agreement
    pair = sorted((ours, theirs), key=lambda quote: quote.text)
    for clash in find_clashes([replace(quote, source=str(at)) for at, quote in enumerate(pair)], subjects):
        return Relation.UPDATE if clash.is_update else Relation.CONFLICT
    return Relation.CONFLICT if restates and _misstates(ours.text, theirs.text) else Relation.UNRELATED


def agreement_of(first: str, second: str) -> Relation | None:
    """Takes the quick first step of `relate`, and returns same or rounded if they are either."""
    for with_names in (False, True):  # capitals alone make a name, and a headline has others than its story
        ours, theirs = _parts(first, with_names), _parts(second, with_names)
        if len(ours) == len(theirs) and all(map(_agree, ours, theirs)):
            return Relation.ROUNDED if Relation.ROUNDED in map(_relate_parts, ours, theirs) else Relation.SAME
    return None


def relate_values(first: str, second: str) -> Relation:
    """Compares two values for one cell of a table, where a unit or a legal form may go without saying."""
    ours, theirs = ParsedText([first]), ParsedText([second])
    values = [[*passage.figures, *passage.dates] for passage in (ours, theirs)]
    if len(values[0]) == len(values[1]) == 1 and not (ours.names and theirs.names):
        one, other = values[0][0], values[1][0]
        if isinstance(one, Figure) and isinstance(other, Figure):
            one, other = replace(one, unit=one.unit or other.unit), replace(other, unit=other.unit or one.unit)
        return _relate_parts(one, other)
    if not any(values) and compare_names(first, second) >= Grade.FULL:
        return Relation.SAME
    return agreement_of(first, second) or Relation.CONFLICT


@lru_cache(maxsize=4000)
def _parts(text: str, with_names: bool) -> list[_Part]:
    passage, position = ParsedText([text]), 0
    spans: list[Spelled] = [*passage.figures, *passage.dates]
    if with_names:
        for name in passage.names:
            spelling = spell(name, passage.text)
            spans.append(Spelled(name[0].start, name[0].start + len(spelling), spelling))
    parts: list[_Part] = []
    for span in sorted(spans, key=lambda span: span.start):
        parts += [*_TOKEN.findall(passage.text[position : span.start].casefold()), span]
        position = max(position, span.end)
    parts += _TOKEN.findall(passage.text[position:].casefold())
    return [part for part in parts if part not in _FILLERS]


def _relate_parts(one: _Part, other: _Part) -> Relation:
    if isinstance(one, Figure) and isinstance(other, Figure):
        is_same = one.value == other.value and one.bound == other.bound
        is_rounded = one.unit == other.unit and all(is_amount(f) and f.bound in _NEAR for f in (one, other))
        is_rounded = is_rounded and can_agree(one, other)
    elif isinstance(one, Date) and isinstance(other, Date):
        is_same = one.value == other.value and one.relation == other.relation
        is_rounded = one.value in other.coarser_values() or other.value in one.coarser_values()
        is_rounded = is_rounded and one.keeps_relation_of(other)
    elif type(one) is Spelled and type(other) is Spelled:
        is_same, is_rounded = compare_names(one.spelling, other.spelling) >= Grade.FULL, False
    elif isinstance(one, str) and isinstance(other, str):
        is_same, is_rounded = one == other or compare_names(one, other) == Grade.SAME, False
    else:
        return Relation.CONFLICT
    return Relation.SAME if is_same else Relation.ROUNDED if is_rounded else Relation.CONFLICT


def _misstates(statement: str, quote: str) -> bool:
    """Says whether it is in the quote's words, but negated, reversed, or with another figure or date."""
    if shared_words(statement, quote) < RESTATED_SHARE:
        return False
    said, quoted = ParsedText([statement]), ParsedText([quote])
    if any(Restatement(said, quoted, paraphrase=True).negation_faults()) or any(reversals(said, quoted)):
        return True
    if {figure.unit for figure in _own_figures(said, quoted)} & {figure.unit for figure in _own_figures(quoted, said)}:
        return True
    return any(dates_differ(new, lost) for new in _own_dates(said, quoted) for lost in _own_dates(quoted, said))


def _own_figures(passage: ParsedText, other: ParsedText) -> list[Figure]:
    """A figure with a bound ("over 40") may be true beside a different one."""
    exact = (figure for figure in passage.figures if not figure.bound)
    return [one for one in exact if not any(one.value == f.value or _agree(one, f) for f in other.figures)]


def _own_dates(passage: ParsedText, other: ParsedText) -> list[Date]:
    exact = (date for date in passage.dates if not date.relation)
    return [one for one in exact if all(one.value not in date.coarser_values() for date in other.dates)]


def _agree(one: _Part, other: _Part) -> bool:
    return _relate_parts(one, other) in AGREEING
