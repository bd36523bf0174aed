"""Compare the figures and dates of a text with those of its quotes."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from shoeleather.checks.anchors import misplaced
from shoeleather.text.dates import Date
from shoeleather.text.figures import Figure
from shoeleather.text.lexicon.grammar import IRREGULAR_PLURALS
from shoeleather.text.lexicon.quantities import CHANGES, HEAD_COUNTS
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

# Each is weighed against every figure of the quotes, so their number is limited.
_MOST_FIGURES = 50


def unknown_figures(text: str, known: Iterable[str]) -> list[str]:
    """Figures and dates of `text`, as spelled there, that are in none of the `known` texts."""
    passage, values = ParsedText([text]), _supported_values(ParsedText(known))
    mentions: list[Figure | Date] = [*passage.figures, *passage.dates]
    mentions.sort(key=lambda mention: mention.start)
    return list(dict.fromkeys(mention.spelling for mention in mentions if not _is_among(mention, values)))


def omitted_figures(text: str, quote: str) -> list[str]:
    """Figures and dates of `quote` that `text` does not carry. A less precise date counts as omitted."""
    return unknown_figures(quote, [text])


def number_faults(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    if len(text.figures) > _MOST_FIGURES:
        yield f"more than {_MOST_FIGURES} figures"
        return
    values = _supported_values(quotes)
    by_value = defaultdict(list)
    for quoted in quotes.figures:
        by_value[quoted.value].append(quoted)

    for figure in text.figures:
        if not _is_among(figure, values):
            yield f'"{figure.spelling}" is not in the quotes'
        elif equal := by_value.get(figure.value):
            # Calling an exact figure approximate claims less than the quote does.
            bounded = [quoted for quoted in equal if figure.bound in (quoted.bound, quoted.bound or "about")]
            if not bounded:
                yield f'the quotes give "{figure.spelling}" as: {equal[0].bound or "exactly"} {equal[0].spelling}'
            elif not any(_counts_the_same(figure, text, quoted, quotes) for quoted in bounded):
                yield f'"{figure.spelling}" counts something else in the quotes'
            elif said_as := _part_in_change(figure, text):
                quoted_as = {_part_in_change(quoted, quotes) for quoted in bounded}
                if quoted_as.isdisjoint({said_as, ""}):
                    yield f'"{said_as} {figure.spelling}" where the quotes mean "{min(quoted_as)}"'

    for unit in dict.fromkeys(figure.unit for figure in text.figures):
        said, quoted_alike = ([f for f in passage.figures if f.unit == unit] for passage in (text, quotes))
        for figure in misplaced(said, text, quoted_alike, quotes, lambda a, b: a.value == b.value):
            yield f'"{figure.spelling}" belongs to something else in the quotes'


def date_faults(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    if len(text.dates) > _MOST_FIGURES:
        yield f"more than {_MOST_FIGURES} dates"
        return
    completed = _with_years(quotes)
    values = _supported_values(quotes).union(*(date.coarser_values() for date in completed))
    for date in text.dates:
        supporting = [quoted for quoted in completed if _supports(quoted, date)]
        if not _is_among(date, values):
            yield f'"{date.spelling}" is not in the quotes'
        elif supporting and not any(date.keeps_relation_of(quoted) for quoted in supporting):
            relation = supporting[0].relation.replace("range", "a period with") or "on or in"
            yield f'the quotes give "{date.spelling}" as: {relation} {supporting[0].spelling}'

    said, quoted_dates = ([date for date in dates if date.year or date.month] for dates in (text.dates, completed))
    for date in misplaced(said, text, quoted_dates, quotes, _supports):
        yield f'"{date.spelling}" dates something else in the quotes'


def _with_years(quotes: ParsedText) -> list[Date]:
    """A day takes its paragraph's only year, if the paragraph gives that year with a day of a month nearby."""
    breaks = [match.start() for match in re.finditer("\n\n", quotes.text)]
    completed = []
    for _, group in groupby(quotes.dates, key=lambda date: bisect(breaks, date.start)):
        dates = list(group)
        years = {date.year for date in dates if date.year}
        months = {date.month for date in dates if date.year and date.month and date.day} if len(years) == 1 else set()
        for date in dates:
            is_near = date.month and date.day and any(abs(date.month - month) <= 1 for month in months)
            completed.append(replace(date, year=min(years)) if is_near else date)
    return completed


def _supports(quoted: Date, date: Date) -> bool:
    return date.value in quoted.coarser_values()


def _supported_values(passage: ParsedText) -> set[Hashable]:
    values: set[Hashable] = {figure.value for figure in passage.figures}
    for date in passage.dates:
        values |= date.coarser_values() | _as_count(date)
    return values


def _as_count(date: Date) -> set[Hashable]:
    return {(Fraction(date.year), "")} if date.year and date.may_be_count else set()


def _is_among(mention: Figure | Date, values: set[Hashable]) -> bool:
    return mention.value in values or (isinstance(mention, Date) and not values.isdisjoint(_as_count(mention)))


def _part_in_change(figure: Figure, passage: ParsedText) -> str:
    """Whether something moved from, to or by the figure. A bare "rose 5%" means by."""
    at = passage.place(figure.start)
    if at == 0 or "range" in figure.bound:
        return ""
    before = passage.tokens[at - 1]
    if before.key in ("from", "to", "by"):
        return before.key
    return "by" if before.key in CHANGES else ""


def _counts_the_same(figure: Figure, text: ParsedText, quoted: Figure, quotes: ParsedText) -> bool:
    said, counted = _words_after(figure, text), _words_after(quoted, quotes)
    if not (said and counted):
        return True
    if not (text.is_english or quotes.is_english):
        # The next word may be a scale or a unit that no list here knows.
        return said[0].stem in {word.stem for word in counted}
    said_noun, counted_noun = _plural(said), _plural(counted)
    if figure.unit not in ("", "%") or not (said_noun and counted_noun):
        return True
    return (
        said_noun.stem in {word.stem for word in counted}
        or counted_noun.stem in {word.stem for word in said}
        or {said_noun.key, counted_noun.key} <= HEAD_COUNTS
    )


def _words_after(figure: Figure, passage: ParsedText) -> list[Token]:
    at = passage.place(figure.end)
    words: list[Token] = []
    for token in passage.tokens[at : at + 5]:
        if token.is_content and passage.is_prose(token):
            words.append(token)
        elif token.key != "-" and (words or token.key not in ("of", "the", "its", "their")):
            break
    return words


def _plural(words: list[Token]) -> Token | None:
    return next((word for word in words if word.key.endswith("s") or word.key in IRREGULAR_PLURALS), None)
