"""Finds figures and identifiers, each with a value that all its spellings share, and says when two can agree."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf

from shoeleather.text.lexicon import (
    BOUNDS_AFTER,
    BOUNDS_BEFORE,
    CURRENCIES_BEFORE,
    DENOMINATORS,
    MULTIPLES,
    ONES,
    ORDINALS,
    SCALE_LETTERS,
    SCALES,
    TEENS,
    TENS,
    UNITS_AFTER,
    VAGUE_AMOUNTS,
    any_of,
    phrase,
    starts_of,
)
from shoeleather.text.tokens import UNSPACED, Spelled, fold, plain

_CARDINALS = ONES | TEENS | TENS
_SMALL = rf"(?:{any_of(TENS)}(?:[\s-]{any_of(ONES)}\b)?|{any_of(TEENS)}|{any_of(ONES)})"
_LARGE = r"(?:thousand|million|billion|trillion)"
_HUNDREDS = rf"(?:(?:(?:{_SMALL}|a)[\s-])?hundred\b(?:\s(?:and\s)?{_SMALL}\b(?!\shundred))?|{_SMALL})"
_VULGAR = "[¼-¾⅐-⅞]"
_PARTS = any_of(set(DENOMINATORS) - {"half"})

_WORDS = (
    rf"(?:{_HUNDREDS}\s{_LARGE}\s(?:and\s(?!{_HUNDREDS}\s{_LARGE}))?){{0,3}}{_HUNDREDS}"
    rf"(?:\spoint(?:\s{any_of(ONES)}\b){{1,6}})?"
    rf"|(?:a\s)?(?:{_LARGE}|dozen)"
)
_DIGITS = r"\d{1,3}(?:[ \u00a0\u2009\u202f']\d{3}(?!\d))++(?:[.,]\d++)?|\d++(?:[.,]\d++)*+|(?<![\w.\0])\.\d++"
_ORDINAL = rf"\d[\d,]{{0,12}}(?:st|nd|rd|th)\b|(?:{any_of(TENS)}[\s-])?{any_of(ORDINALS)}\b"
_FRACTION = (
    rf"(?:\d{{1,6}}\s?)?{_VULGAR}|(?:\d{{1,6}}\s)?\d\d?[/⁄]\d\d?(?!\d)"
    rf"|(?:(?:{_SMALL}|\d{{1,6}})\sand\s(?:a|one)[\s-]|one[\s-])?half\b(?:\sa(?=\s(?:{_LARGE}|dozen)))?"
    rf"|(?:{any_of(ONES)}[\s-]{_PARTS}s|one[\s-]{_PARTS}|a\s{_PARTS}(?=\sof\b|\s?[.,;]|$))\b"
    rf"(?:\sof\sa(?=\s{_LARGE}))?"
)

_LONGEST_NUMBER = 40
# Each notation, with its mark for groups and its mark for decimals.
_NOTATIONS = (
    (re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.\d+)?"), ",", "."),
    (re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?"), ".", ","),
)
# 1.234 is a thousand times more in German than in English, and 120 340 may be two cells of a table.
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}\.\d{3}|\d{1,3}(?: [1-9]\d\d)+")

_ALNUM = rf"(?-i:[^\W_{UNSPACED}])"  # folding case for every one of those makes compiling slow
_LETTER = rf"(?-i:[^\W\d_{UNSPACED}])"
_SCALE = rf"(?:[\s-]?{any_of(SCALES)}(?:(?-i:(?<=[{UNSPACED}]))|(?!{_LETTER})))"
_CURRENCY = any_of(CURRENCIES_BEFORE)
_VAGUE = any_of(VAGUE_AMOUNTS)
_NUMBER_WORDS = (*ONES, *TEENS, *TENS, *ORDINALS, *MULTIPLES, *VAGUE_AMOUNTS, *SCALES, "half")
# Few words begin as a figure may, and the others are spared the whole pattern.
_MAY_BEGIN = rf"(?=[^a-z\s\0]|{starts_of([*_NUMBER_WORDS, *CURRENCIES_BEFORE, 'a ', 'minus', 'negative'])})"
_FIGURE = re.compile(
    rf"""
    (?:(?<!{_LETTER})|(?=\d)){_MAY_BEGIN}
    (?:
        (?P<quarter>(?:first|second|third|fourth|[1-4](?:st|nd|rd|th)))[\s-]quarter\b
      | (?P<multiple>{any_of(MULTIPLES)})\b
      | (?P<vague>{_VAGUE}(?:\sof\s{_VAGUE}){{0,2}})\b
      | (?P<sign>(?<![^\s(\[:=])-|minus\s|negative\s)?
        (?:(?P<currency>{_CURRENCY})\s?(?P<late_sign>-)?)?
        (?:
            (?P<fraction>{_FRACTION})
          | (?P<ordinal>{_ORDINAL})
          | (?P<digits>{_DIGITS})(?:(?P<letter>(?(currency)\s?)[kmb])(?!{_ALNUM}))?
          | (?P<words>{_WORDS})(?:\b|(?=fold))
        )
        (?(ordinal)|(?P<scale>{_SCALE}{{0,3}})(?:[\s-]?(?P<unit>{any_of(UNITS_AFTER)})(?!{_ALNUM}))?)
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BOUND_BEFORE = re.compile(rf"(?<!\w)({any_of(BOUNDS_BEFORE)})[\s-]?(?:an?\s)?\Z", re.IGNORECASE)
_BOUND_AFTER = re.compile(rf"\+(?!\d)|[\s-]({any_of(BOUNDS_AFTER)})\b", re.IGNORECASE)
_PRONOUN_ONE = re.compile(r"\b(?:no|the|this|that|which|any|each)[\s-]\Z", re.IGNORECASE)

_DIGIT = re.compile(r"\d")
_CHUNK = re.compile(rf"{_ALNUM}++(?:(?:[-/:_]|(?<=\d)[.,](?=\d)){_ALNUM}++)*+")
_AMOUNT = (
    rf"(?:{_CURRENCY})?(?!0\d)\d[\d.,]*+[¼-¾⅐-⅞]?(?:st|nd|rd|th|[kmb]|{any_of(SCALES)})?"
    rf"(?:{any_of(UNITS_AFTER)})?(?:/{_LETTER}++)?"
)
# What holds digits and is still no identifier: 4.3m, 5-10, mid-2019, 12-year-old, 2/3, 2019/20.
_QUANTITY = re.compile(
    rf"(?-i:[A-Z]?[a-z]{{2,}}+-){{0,3}}{_AMOUNT}(?:-(?:to-)?{_AMOUNT})?(?:-{_LETTER}{{2,}}+){{0,4}}"
    r"|\d{4}[-/](?:\d\d|\d{4})|\d{3}0s|\d\d?/\d\d?|000(?:[.,]\d++)?|0\d\d(?:,\d++)?",
    re.IGNORECASE,
)
_LONGEST_QUANTITY = 60
# A figure in one of these names something, and counts nothing.
LABEL_UNITS = frozenset(("ordinal", "identifier", "am", "pm"))

_ABOUT = 0.15
# 340 is no rounding of 300, though its last digits allow it.
_MOST_ROUNDING = 0.06

_DECIMALS = re.compile(r"\d[.,](\d{1,2})(?!\d)")


@dataclass(frozen=True, slots=True)
class Figure(Spelled):
    number: Fraction | str  # a string where only the same spelling supports it
    unit: str = ""
    bound: str = ""
    scale: int = 1

    @property
    def value(self) -> tuple[Fraction | str, str]:
        return self.number, self.unit

    @property
    def is_money(self) -> bool:
        return self.unit in CURRENCIES_BEFORE.values()


def find_identifiers(text: str) -> Iterator[Figure]:
    """Finds case numbers, model names, clock times: whatever holds digits and is no amount."""
    if not _DIGIT.search(text):
        return
    for match in _CHUNK.finditer(plain(text)):
        chunk = match[0]
        if _DIGIT.search(chunk) and (len(chunk) > _LONGEST_QUANTITY or not _QUANTITY.fullmatch(chunk)):
            key = re.sub(r"(?<=[a-z])-(?=\d)", "", fold(chunk))
            yield Figure(match.start(), match.end(), text[match.start() : match.end()], key, "identifier")


def find_amounts(text: str) -> list[Figure]:
    """Amounts in digits or words. Dates and identifiers must be blanked first."""
    source = plain(text)
    figures: list[Figure] = []
    for match in _FIGURE.finditer(source):
        before = source[max(0, match.start() - 24) : match.start()]
        if match[0].lower() == "one" and (_PRONOUN_ONE.search(before) or source.startswith(" another", match.end())):
            continue
        number, unit, scale = _read(match)
        figure = Figure(*match.span(), text[match.start() : match.end()], number, unit, scale=scale)
        figure = _with_bound(figure, before, source)
        if figures and _is_range(figures[-1], figure, source):
            figures[-1], figure = _as_range(figures[-1], figure, source)
        figures.append(figure)
    return figures


def find_other_numerals(text: str) -> Iterator[Figure]:
    """Runs of numerals that have no positional value, such as 三百, Ⅻ or ⁵."""
    if not any(map(str.isnumeric, set(text))):
        return
    for match in re.finditer("#+", "".join("#" if c.isnumeric() else " " for c in text)):
        spelling = text[match.start() : match.end()]
        yield Figure(*match.span(), spelling, unicodedata.normalize("NFKC", spelling), "identifier")


def is_amount(figure: Figure) -> bool:
    return isinstance(figure.number, Fraction) and figure.unit not in LABEL_UNITS and abs(figure.number) < 10**30


def can_agree(first: Figure, second: Figure) -> bool:
    (low, high), (other_low, other_high) = _span(first), _span(second)
    return low <= other_high and other_low <= high


def _read_number(spelling: str) -> Fraction | str:
    """The value of a match of this module's patterns, or its spelling if that has no single reading."""
    if vulgar := re.search(_VULGAR, spelling):
        whole = spelling[: vulgar.start()].strip() or "0"
        return int(whole) + Fraction(unicodedata.numeric(vulgar[0])).limit_denominator(10)
    spelling = "".join(fold(c) if c.isdecimal() else c for c in spelling.lower())
    if parts := re.fullmatch(r"(?:(\d+)\s)?(\d+)[/⁄](\d+)", spelling):
        top, bottom = int(parts[2]), int(parts[3])
        return int(parts[1] or 0) + Fraction(top, bottom) if 0 < top < bottom <= 10 else spelling
    if digits := re.fullmatch(r"([\d.,'\s]++)(?:st|nd|rd|th)?", spelling):
        return _read_digits(digits[1])
    return _read_words(phrase(spelling).split())


def _read_digits(spelling: str) -> Fraction | str:
    if len(spelling) <= _LONGEST_NUMBER and not _AMBIGUOUS.fullmatch(spelling) and not re.match(r"0\d", spelling):
        joined = re.sub(r"[\s']", "", spelling)
        for notation, group_mark, decimal_mark in _NOTATIONS:
            if notation.fullmatch(joined):
                return Fraction(joined.replace(group_mark, "").replace(decimal_mark, "."))
    return spelling


def _read_words(words: list[str]) -> Fraction | str:
    if words[-2:] == ["of", "a"]:
        words = words[:-2]
    if "half" in words:
        whole = _read_words(words[: words.index("and")]) if "and" in words else Fraction(0)
        return whole + Fraction(1, 2) if isinstance(whole, Fraction) else " ".join(words)
    if len(words) == 2 and words[0] not in TENS and (bottom := DENOMINATORS.get(words[1].removesuffix("s"))):
        return Fraction(ONES.get(words[0], 1), bottom)

    total = current = Fraction(0)
    decimal_place = Fraction(1)
    largest_scale = 1
    for word in words:
        if word == "point":
            decimal_place /= 10
        elif word in ("hundred", "dozen"):
            current = (current or 1) * Fraction(SCALES[word])
        elif scale := SCALES.get(word):
            # "Two thousand million" multiplies; "two million three thousand" adds.
            total = ((total + current) or 1) * Fraction(scale) if scale > largest_scale else total + current * scale
            current, largest_scale = Fraction(0), max(scale, largest_scale)
        elif word.isdecimal() or word in _CARDINALS or word in ORDINALS:
            current += decimal_place * (int(word) if word.isdecimal() else (_CARDINALS | ORDINALS)[word])
            decimal_place = decimal_place / 10 if decimal_place < 1 else decimal_place
        elif word not in ("a", "and"):
            return " ".join(words)
    return total + current


def _read(match: re.Match[str]) -> tuple[Fraction | str, str, int]:
    if match["quarter"]:
        return f"q{_read_number(match['quarter'])}", "identifier", 1
    if match["multiple"]:
        return Fraction(MULTIPLES.get(phrase(match["multiple"]), 0)), "times", 1
    if match["vague"]:
        return phrase(match["vague"]), "", 1
    if match["ordinal"]:
        return _read_number(match["ordinal"]), "ordinal", 1

    scale = SCALE_LETTERS.get(phrase(match["letter"] or ""), 1)
    for word in re.findall(_SCALE, match["scale"], re.IGNORECASE):
        scale *= SCALES.get(phrase(word), 1)
    if match["words"]:
        number = _read_number(match["words"] + match["scale"])
    else:
        number = _read_number(match["fraction"] or match["digits"])
        number = number * scale if isinstance(number, Fraction) else f"{number} x{scale}"
    if match["sign"] or match["late_sign"]:
        number = -number if isinstance(number, Fraction) else f"-{number}"

    before, after = phrase(match["currency"] or ""), phrase(match["unit"] or "")
    units = {CURRENCIES_BEFORE.get(before, before), UNITS_AFTER.get(after, after)} - {""}
    return number, " ".join(sorted(units)), scale


def _with_bound(figure: Figure, before: str, source: str) -> Figure:
    """The span grows to hold the bound, so that the "no" of "no more than" is not read as a negation."""
    if figure.unit in ("ordinal", "identifier"):
        return figure
    if bound := _BOUND_BEFORE.search(before):
        return replace(figure, start=figure.start - len(bound[0]), bound=BOUNDS_BEFORE.get(phrase(bound[1]), ""))
    if bound := _BOUND_AFTER.match(source, figure.end):
        return replace(figure, end=bound.end(), bound=BOUNDS_AFTER.get(phrase(bound[1] or "plus"), ""))
    return figure


def _word_before(figure: Figure, source: str) -> str:
    return "".join(source[max(0, figure.start - 10) : figure.start].lower().split()[-1:])


def _is_range(low: Figure, high: Figure, source: str) -> bool:
    if high.start - low.end > 5 or (low.unit not in ("", high.unit) and high.unit):
        return False
    link = source[low.end : high.start].strip(" ")
    return link in ("-", "to", "-to-") or (link == "and" and _word_before(low, source) == "between")


def _as_range(low: Figure, high: Figure, source: str) -> tuple[Figure, Figure]:
    """In "$5 to 10 million" both ends are millions of dollars, and neither is the amount."""
    if (
        isinstance(low.number, Fraction)
        and isinstance(high.number, Fraction)
        and low.scale == 1
        and low.number * high.scale <= high.number * 10
    ):
        low = replace(low, number=low.number * high.scale, scale=high.scale)
    unit = low.unit or high.unit
    low, high = replace(low, unit=unit), replace(high, unit=unit)
    if _word_before(low, source) in ("from", "by") and "to" in source[low.end : high.start]:
        return low, high  # a change, whose ends can be given alone
    return replace(low, bound=f"{low.bound} start of a range".strip()), replace(high, bound="end of a range")


def _span(figure: Figure) -> tuple[float, float]:
    """The true values that a writer might give in this way."""
    number = float(figure.number)
    slack = _rounding(figure)
    if "range" in figure.bound:
        return -inf, inf
    if figure.bound in ("about", "nearly"):
        slack = max(slack, _ABOUT * abs(number))
    low = -inf if figure.bound in ("less than", "up to") else number - slack
    return low, inf if figure.bound in ("more than", "at least") else number + slack


def _rounding(figure: Figure) -> float:
    number = abs(Fraction(figure.number))
    decimals = _DECIMALS.search(figure.spelling)
    step = figure.scale / 10 ** len(decimals[1]) if decimals else figure.scale
    if number.denominator > 1 and not decimals:  # "a third", or 0.125
        return float(number) * (0.001 if figure.spelling[0].isdigit() else _MOST_ROUNDING)
    zeros = 1
    while number and number % (zeros * 10) == 0:
        zeros *= 10
    by_zeros = 0 if decimals else min(zeros / 2, _MOST_ROUNDING * float(number))
    # Just under half a step, so that 4.1 and 4.2 stay apart.
    return 0.999999 * max(step / 2, by_zeros)
