"""How stored text shows what the eye sees and letters alone do not say."""

import re

import sentencex

REDACTED = "[redacted]"
STRUCK_OUT = re.compile(r"\[struck out: [^\]]*\]")
UNDER_BLACK_BOX = re.compile(r"\[hidden under a black box: [^\]]*\]")
WRAPPED = re.compile(r"\[(?:struck out|hidden under a black box): [^\]]*\]")

_LONGEST_MARKED = 400
_NO_BRACKETS = str.maketrans("[]", "()")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def struck_out(text: str) -> str:
    return _marked("struck out", text)


def under_black_box(text: str) -> str:
    """Marks hidden words. The warning is part of the text, so that no quote can be had without it."""
    return _marked("hidden under a black box", text)


def with_marks_joined(text: str) -> str:
    """Makes one mark of those that a sentence got line by line."""
    for pattern, mark in ((STRUCK_OUT, struck_out), (UNDER_BLACK_BOX, under_black_box)):
        for run in re.findall(f"{pattern.pattern}(?: {pattern.pattern})+", text):
            text = text.replace(run, mark(unmarked(run)), 1)
    return text


def unmarked(text: str) -> str:
    """Gives the words that are on the page, without the marks around them."""
    return WRAPPED.sub(lambda mark: mark[0].partition(": ")[2][:-1], text) if "[" in text else text


def raise_digits(text: str) -> str:
    """Keeps a footnote mark or an exponent from becoming one more digit of the number before it."""
    return text.translate(_SUPERSCRIPTS)


def _marked(label: str, text: str) -> str:
    """Each sentence gets a mark of its own, as each may be quoted alone. Spaces around the text are kept."""
    if not text.strip():
        return text
    sentences = sentencex.segment("en", " ".join(text.split()).translate(_NO_BRACKETS))
    pieces = (piece for one in sentences for piece in re.findall(rf"\S.{{0,{_LONGEST_MARKED}}}(?!\S)|\S+", one))
    marks = " ".join(f"[{label}: {piece.strip()}]" for piece in pieces)
    return text[: len(text) - len(text.lstrip())] + marks + text[len(text.rstrip()) :]
