"""Words as keyword search and ranking compare them."""

import re
import threading
from functools import lru_cache

import Stemmer

from shoeleather.text.lexicon import LEGAL_FORM
from shoeleather.text.tokens import UNSPACED, without_accents
from shoeleather.text.word_lists import labelled_words, word_set

STOP_WORDS = word_set("search.stop_words")
_ALL_STOP_WORDS = STOP_WORDS | word_set("search.other_stop_words")
_PLAIN_FORMS = labelled_words("search.plain_forms")
_WORD = re.compile(r"[^\W_]+")
_LATIN_LETTER = re.compile(r"[A-Za-z\u00c0-\u024f]")
_OTHER_LETTER = re.compile(r"[^\W\d_\u0000-\u024f]")
_UNSPACED = re.compile(f"[{UNSPACED}]+")
_UNSPACED_STOP_WORDS = re.compile("什么|甚麼|什麼|多少|哪里|哪裡|何时|[的了是吗嗎呢谁誰哪]")
_SCRIPTS = {"russian": "[\u0400-\u04ff]", "arabic": "[\u0600-\u06ff]", "greek": "[\u0370-\u03ff]", "english": ""}
_stemmers = {language: Stemmer.Stemmer(language) for language in _SCRIPTS}
_stemmer_lock = threading.Lock()  # a stemmer keeps state while it works

_LEGAL_FORM = re.compile(rf"(?<=[\w.)])(?:,| &| and)? {LEGAL_FORM}\.?$", re.IGNORECASE)
# Where "ae", "oe", "ue" and "aa" may spell one accented letter: not in Bauer, Quentin, Poe, Boeing or Michael.
_SPELLED_OUT = re.compile(r"(?<![aeiouq])(?:([aou])e|(a)a)(?=[^\Waeiouy])(?!l$)")


def words(text: str) -> list[str]:
    """Returns the words in lower case, without accents or punctuation."""
    if not text.isascii():
        # Arabic may stretch a word with this stroke.
        text = _UNSPACED.sub(_in_pairs, without_accents(text).replace("\u0640", ""))
    return _WORD.findall(text.casefold())


def is_latin(text: str) -> bool:
    """Says whether most of its letters are."""
    return text.isascii() or len(_OTHER_LETTER.findall(text)) <= len(_LATIN_LETTER.findall(text))


def terms(text: str) -> list[str]:
    """Returns the stems of the words that carry meaning, in order."""
    return [stem_of(word) for word in words(text) if word not in _ALL_STOP_WORDS]


def name_terms(name: str) -> list[str]:
    """Returns what to search for. Sources often leave out a legal form.

    The hits may name others: see `find_mentions`.
    """
    return terms(without_legal_form(name))


def without_legal_form(name: str) -> str:
    while (shorter := _LEGAL_FORM.sub("", name)) != name and terms(shorter):
        name = shorter
    return name


def has_legal_form(name: str) -> bool:
    return bool(_LEGAL_FORM.search(name))


def mentions(text_terms: list[str], phrase_terms: list[str]) -> bool:
    return bool(phrase_terms) and f" {' '.join(phrase_terms)} " in f" {' '.join(text_terms)} "


@lru_cache(maxsize=200_000)
def stem_of(word: str) -> str:
    language = next(language for language, letter in _SCRIPTS.items() if re.match(letter, word))
    with _stemmer_lock:
        return search_spelling(_stemmers[language].stemWord(_PLAIN_FORMS.get(word, word)))


def search_spelling(word: str) -> str:
    """Returns what Müller, Mueller and Muller share, of a word without case or accents.

    It also joins a few other words.
    """
    return _SPELLED_OUT.sub(r"\1\2", word)


def _in_pairs(run: re.Match[str]) -> str:
    """Where words are not spaced, overlapping pairs of characters stand in for them."""
    parts = _UNSPACED_STOP_WORDS.split(run[0])
    return f" {' '.join(part[at : at + 2] for part in parts for at in range(max(len(part) - 1, 1)))} "
