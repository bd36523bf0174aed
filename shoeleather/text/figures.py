"""Find figures and identifiers, each with a value that all its spellings share."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from shoeleather.text.lexicon import (
    BOUNDS_AFTER,
    BOUNDS_BEFORE,
    CURRENCIES_BEFORE,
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
from shoeleather.text.numerals import DIGITS, FRACTION, ORDINAL, WORDS, read_number
from shoeleather.text.tokens import UNSPACED, Spelled, fold, plain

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
            (?P<fraction>{FRACTION})
          | (?P<ordinal>{ORDINAL})
          | (?P<digits>{DIGITS})(?:(?P<letter>(?(currency)\s?)[kmb])(?!{_ALNUM}))?
          | (?P<words>{WORDS})(?:\b|(?=fold))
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
    """Case numbers, model names, clock times: whatever holds digits and is no amount."""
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


def _read(match: re.Match[str]) -> tuple[Fraction | str, str, int]:
    if match["quarter"]:
        return f"q{read_number(match['quarter'])}", "identifier", 1
    if match["multiple"]:
        return Fraction(MULTIPLES.get(phrase(match["multiple"]), 0)), "times", 1
    if match["vague"]:
        return phrase(match["vague"]), "", 1
    if match["ordinal"]:
        return read_number(match["ordinal"]), "ordinal", 1

    scale = SCALE_LETTERS.get(phrase(match["letter"] or ""), 1)
    for word in re.findall(_SCALE, match["scale"], re.IGNORECASE):
        scale *= SCALES.get(phrase(word), 1)
    if match["words"]:
        number = read_number(match["words"] + match["scale"])
    else:
        number = read_number(match["fraction"] or match["digits"])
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
