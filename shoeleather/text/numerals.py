"""The value of a number in digits or English words."""

import re
import unicodedata
from fractions import Fraction

from shoeleather.text.lexicon import DENOMINATORS, ONES, ORDINALS, SCALES, TEENS, TENS, any_of, phrase
from shoeleather.text.tokens import fold

_CARDINALS = ONES | TEENS | TENS
_SMALL = rf"(?:{any_of(TENS)}(?:[\s-]{any_of(ONES)}\b)?|{any_of(TEENS)}|{any_of(ONES)})"
_LARGE = r"(?:thousand|million|billion|trillion)"
_HUNDREDS = rf"(?:(?:(?:{_SMALL}|a)[\s-])?hundred\b(?:\s(?:and\s)?{_SMALL}\b(?!\shundred))?|{_SMALL})"
_VULGAR = "[¼-¾⅐-⅞]"
_PARTS = any_of(set(DENOMINATORS) - {"half"})

WORDS = (
    rf"(?:{_HUNDREDS}\s{_LARGE}\s(?:and\s(?!{_HUNDREDS}\s{_LARGE}))?){{0,3}}{_HUNDREDS}"
    rf"(?:\spoint(?:\s{any_of(ONES)}\b){{1,6}})?"
    rf"|(?:a\s)?(?:{_LARGE}|dozen)"
)
DIGITS = r"\d{1,3}(?:[ \u00a0\u2009\u202f']\d{3}(?!\d))++(?:[.,]\d++)?|\d++(?:[.,]\d++)*+|(?<![\w.\0])\.\d++"
ORDINAL = rf"\d[\d,]{{0,12}}(?:st|nd|rd|th)\b|(?:{any_of(TENS)}[\s-])?{any_of(ORDINALS)}\b"
FRACTION = (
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


def read_number(spelling: str) -> Fraction | str:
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
