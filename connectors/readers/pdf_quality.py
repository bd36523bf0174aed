"""Judges a text layer without a dictionary, so that it works in any language."""

import re
import unicodedata

from shoeleather.text.breaks import UNSPACED

_EDGES = ".,;:!?¿¡\"'“”„‘’«»()[]*†‡•§¶…-–—%$€£#°®™©⁰¹²³⁴⁵⁶⁷⁸⁹"
_ODD = re.compile(
    r"""[_|~^\\<>{}=»«¬¦`■\ufffd\ue000-\uf8ff]  # what OCR makes of specks, and fonts of unknown glyphs
      | [a-z]\d+[a-z] | \d[lIOo]+[,.]?\d | ^[lIO][,.]?\d{2} | \d[,.]\d*[lIO]  # letters for digits, and the reverse
      | ^[a-z]{1,2}[A-Z] | [a-z][A-Z]{2} | [^\W\d][;:!?,‘"$%#*+][^\W\d]
      | ^[b-df-hj-np-tv-xz]{5,}$ | ^\d?[B-DF-HJ-NP-TV-XZ]{5,}$
      | [À-ÿ¡-¿]{4}""",
    re.VERBOSE,
)
_EXEMPT = re.compile(f"://|@|__|{UNSPACED}")
_UNKNOWN = re.compile(r"\ufffd|[\ue000-\uf8ff]{2,}")
_FIGURE = re.compile(r"\d[\d,.]*\d")


def oddness(text: str, sample: int | None = None) -> float:
    """The share of words that no writer would have typed, among all or about `sample` of them."""
    tokens = text.split()
    words = [
        word
        for token in tokens[:: len(tokens) // sample + 1 if sample else 1]
        if token != "|" and (word := token.strip(_EDGES)) and not _EXEMPT.search(word)
    ]
    return sum(bool(_ODD.search(word)) for word in words) / max(len(words), 1)


def unknown_share(text: str) -> float:
    """The share of characters that the font does not name. A lone private one is a bullet."""
    unknown = sum(max(len(run) - 1, 1) for run in _UNKNOWN.findall(text))
    return unknown / len("".join(text.split())) if unknown else 0


def share_found(text: str, other: str) -> float:
    """The share of the words of `text` that `other` has too."""
    words, known = _words(text), set(_words(other))
    return sum(word in known for word in words) / max(len(words), 1)


def contradicts(seen: str, layer: str) -> bool:
    """Whether a clear reading of the page has figures, or many words, that its layer lacks."""
    figures, known = _FIGURE.findall(seen), set(_FIGURE.findall(layer))
    return sum(figure not in known for figure in figures) > 0.03 * len(figures) or share_found(seen, layer) < 0.95


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
