"""The figures of an English translation, against those of its quote in another language."""

import re
import unicodedata
from contextlib import suppress
from fractions import Fraction

from shoeleather.rules.checks.compare_figures import unknown_figures
from shoeleather.text.parsed import ParsedText

# Other languages' words for small numbers are not known here, so "two" cannot be checked.
LARGEST_UNCHECKED_WORD = 12

_SCALES = {
    10**9: "milliard|miliard|miljard|mrd|mil millones|bilh|млрд|миллиард|мільярд|مليار|十亿|十億",
    10**8: "亿|億",
    10**7: "千万|千萬",
    10**6: "mill[ioó]|milh|milion|miljo|mio\\b|млн|миллион|мільйон|مليون|ملايين|百万|百萬",
    10**4: "万|萬",
    10**3: "mille\\b|mil\\b|mila\\b|tausend|duizend|тыс|тис|ألف|آلاف|千(?![米克瓦])",
}
_NUMBER = re.compile(r"\d{1,3}(?:[ \u00a0\u202f]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*")


def figures_not_in(english: str, quote: str) -> list[str]:
    quote = "".join(str(unicodedata.decimal(char, char)) for char in quote).replace("٫", ".").replace("٬", ",")
    values = {value for match in _NUMBER.finditer(quote) for value in _values(match[0], quote[match.end() :])}
    digit_runs = {int(run) for run in re.findall(r"\d{1,20}", quote)}
    passage = ParsedText([english])
    wrong = [date.spelling for date in passage.dates if not {date.year, date.day} - {None} <= digit_runs]
    for figure in passage.figures:
        is_worded = not any(map(str.isdigit, figure.spelling))
        is_small_word = is_worded and isinstance(figure.number, Fraction) and figure.number <= LARGEST_UNCHECKED_WORD
        is_copied = not isinstance(figure.number, Fraction) and not unknown_figures(figure.spelling, [quote])
        if not (figure.number in values or is_small_word or is_copied):
            wrong.append(figure.spelling)
    return wrong


def _values(number: str, following: str) -> set[Fraction]:
    """1.500 may be either of two numbers."""
    scale = next((size for size, words in _SCALES.items() if re.match(rf"\s?(?:{words})", following, re.IGNORECASE)), 1)
    number, values = "".join(number.split()), set()
    for grouping, point in (",.", ".,"):
        if re.fullmatch(rf"(?:\d{{1,3}}(?:[{grouping}]\d{{3}})+|\d+)(?:[{point}]\d+)?", number):
            with suppress(ValueError):  # too many digits
                values.add(Fraction(number.replace(grouping, "").replace(point, ".")) * scale)
    return values
