"""Text as words with offsets, in forms that can be compared."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import Stemmer

from shoeleather.text.lexicon import ABBREVIATIONS, FUNCTION_WORDS, IRREGULAR_VERBS

# Scripts written without spaces are compared character by character.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTERS = rf"(?:[^\W\d_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963])++"
_TOKEN = re.compile(rf"(?:[A-Za-z]\.){{2,}}+|{_LETTERS}(?:'{_LETTERS})*+|\d++(?:[.,]\d++)*+|\n\n|\S")
_SPACES = re.compile(r"\s{2,}+|[^\S \n\u00a0\u2009\u202f]")
_PUNCTUATION = dict(zip("‐‑‒–−－’‘ʼ“”％٪＄．٫٬", "------'''\"\"%%$..,", strict=True))
# Letters that Unicode does not take apart into a plain letter and an accent.
_UNACCENTED = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_STOPS = frozenset((".", "!", "?", "\n\n", "。"))
_NEXT_WORD = re.compile(r"""["'”’)\]]*\s+["'“‘(\[]*(\w*)""")
_LONGEST_WORD = 40


@dataclass(frozen=True, slots=True)
class Spelled:
    start: int
    end: int
    spelling: str


@dataclass(frozen=True, slots=True)
class Token(Spelled):
    key: str
    sentence: int

    @property
    def is_word(self) -> bool:
        return self.spelling[0].isalpha()

    @property
    def is_content(self) -> bool:
        return self.is_word and (self.key not in FUNCTION_WORDS or self.spelling == "US")

    @property
    def stem(self) -> str:
        return stem(self.key)


def tidy(text: str) -> str:
    """Drops invisible characters, which could split a figure that a reader sees whole, and collapses whitespace."""
    if not text.isascii():
        text = _without(unicodedata.normalize("NFC", text), lambda char: unicodedata.category(char) == "Cf")
    return _SPACES.sub(lambda gap: "\n" * min(gap[0].count("\n"), 2) or " ", text).strip()


def plain(text: str) -> str:
    """Gives one form for each kind of dash, apostrophe and sign, at unchanged offsets."""
    return text if text.isascii() else _replaced(text, _PUNCTUATION)


def blank(text: str, spans: Sequence[Spelled]) -> str:
    """Hides spans from later patterns, at unchanged offsets."""
    if not spans:
        return text
    characters = list(text)
    for span in spans:
        characters[span.start : span.end] = "\0" * (span.end - span.start)
    return "".join(characters)


def fold(word: str) -> str:
    """Returns the word without case or accents, and with ASCII digits."""
    if word.isascii():
        return word.lower()
    letters = _replaced(unicodedata.normalize("NFKD", word).casefold(), _UNACCENTED)
    return "".join(str(unicodedata.decimal(c, c)) for c in letters if not unicodedata.combining(c))


def without_accents(text: str) -> str:
    """Returns it in lower case too. Unlike `fold`, it is quick on a long text, and leaves digits as they are."""
    return _replaced(_without(unicodedata.normalize("NFKD", text), unicodedata.combining).casefold(), _UNACCENTED)


@lru_cache(maxsize=50_000)
def stem(key: str) -> str:
    if len(key) > _LONGEST_WORD:
        return key
    # A stemmer holds state, so threads cannot share one.
    return str(Stemmer.Stemmer("english").stemWord(IRREGULAR_VERBS.get(key, key)))


def tokenise(text: str) -> list[Token]:
    """Returns the words, numbers and marks of a tidy text. A key is folded and has no possessive."""
    tokens: list[Token] = []
    sentence = 0
    for match in _TOKEN.finditer(plain(text)):
        start, end = match.span()
        token = Token(start, end, text[start:end], _key_of(match[0]), sentence)
        if token.key in _STOPS and _ends_sentence(token, tokens[-1] if tokens else token, text[end : end + 12]):
            sentence += 1
        tokens.append(token)
    return tokens


@lru_cache(maxsize=50_000)
def _key_of(spelling: str) -> str:
    key = fold(spelling).removesuffix("'s")
    return key.replace(".", "") if spelling[0].isalpha() else key


def _ends_sentence(stop: Token, previous: Token, following: str) -> bool:
    if stop.key in ("\n\n", "。"):
        return True
    next_word = _NEXT_WORD.match(following)
    if not next_word or next_word[1][:1].islower():
        return False
    if previous.key in ABBREVIATIONS or (previous.is_word and len(previous.spelling) == 1):
        return len(next_word[1]) > 1 and next_word[1].lower() in FUNCTION_WORDS
    return True


def _without(text: str, is_dropped: Callable[[str], object]) -> str:
    """Drops characters outside ASCII. A text has few kinds of them, so each kind is judged once."""
    return _replaced(text, {char: "" for char in set(_NOT_ASCII.findall(text)) if is_dropped(char)})


def _replaced(text: str, replacements: dict[str, str]) -> str:
    """This is many times quicker than `str.translate`, which looks up every character."""
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text
