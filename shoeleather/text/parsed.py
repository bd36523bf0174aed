"""A text read once for everything that the checks compare."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from shoeleather.text.dates import Date, find_calendar_dates, find_years
from shoeleather.text.figures import Figure, find_amounts, find_identifiers, find_other_numerals
from shoeleather.text.lexicon import PLAINLY_ENGLISH
from shoeleather.text.names import NameTokens, name_runs
from shoeleather.text.tokens import Spelled, Token, blank, tidy, tokenise

_REFERENCE = re.compile(
    r"""(?:\b[a-z]{3,8}://|\bwww\.|\bdoi:|\bmailto:)[^\s<>"]*[^\s<>".,;:!?)\]']"""
    r"|(?<![\w.@-])[\w@-]{1,63}+(?:\.[\w@-]{1,63}){0,4}\.(?:com|org|net|gov|edu|info|io|uk|eu|de|ru)\b(?:/[\w/-]*+)?"
    r"|\[\^?(?:[a-z]{1,8}\s?)?\d[\d,;\s–-]{0,30}\]|【[^】]{1,30}】",
    re.IGNORECASE,
)


class ParsedText:
    """A statement, or all of its quotes. No figure, name or clause runs from one quote into the next."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.text = "\n\n".join(map(tidy, texts))
        self.references = [Spelled(*match.span(), match[0]) for match in _REFERENCE.finditer(self.text)]

        # Each reader sees only what those before it left, so the 5 of "5 January" supports no "5 deaths".
        rest = blank(self.text, self.references)
        dates = find_calendar_dates(rest)
        rest = blank(rest, dates)
        identifiers = list(find_identifiers(rest))
        rest = blank(rest, identifiers)
        years = list(find_years(rest))
        rest = blank(rest, years)
        amounts = find_amounts(rest)
        rest = blank(rest, amounts)
        numerals = list(find_other_numerals(rest))

        self._prose = blank(rest, numerals)
        self.dates: list[Date] = sorted(dates + years, key=lambda date: date.start)
        self.figures: list[Figure] = sorted(identifiers + amounts + numerals, key=lambda figure: figure.start)

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenise(self.text)

    @cached_property
    def words(self) -> list[Token]:
        """The words that belong to no figure, date or reference."""
        return [token for token in self.tokens if token.is_word and self.is_prose(token)]

    @cached_property
    def names(self) -> list[NameTokens]:
        return [name for name in name_runs(self.text, self.tokens) if any(map(self.is_prose, name))]

    @cached_property
    def is_english(self) -> bool:
        return any(word.key in PLAINLY_ENGLISH or (len(word.key) > 4 and word.key[-2:] == "ed") for word in self.words)

    def is_prose(self, token: Token) -> bool:
        return self._prose[token.start] != "\0"

    def place(self, offset: int) -> int:
        """The index of the first token at or after an offset."""
        return bisect_left(self.tokens, offset, key=lambda token: token.start)
