"""Sets Arabic and Hebrew apart from the English around it, so that a browser orders the words of each rightly.

The first letter is no guide, as `dir="auto"` takes it to be: an Arabic sentence often opens with a Latin name.
"""

import re
from collections.abc import Iterator

from markdown_it.common.utils import escapeHtml
from markupsafe import Markup

from shoeleather.records.printable import visible

_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_RUN = re.compile(rf"[{_LETTERS}](?:[{_LETTERS}\s]*[{_LETTERS}])?")
_FRAMED = re.compile(r"((?:About |[A-Za-z ]+: )?[\s).,;:]*)(.*?)([\s(]*)", re.DOTALL)  # in the template's own words


def directed(text: str) -> Markup:
    """Escapes the text."""
    text = visible(text)
    if not _RIGHT_TO_LEFT.search(text):
        return Markup(escapeHtml(text))
    pieces = list(_pieces(text))
    framed = _FRAMED.fullmatch(text)
    if framed and direction(" ".join(pieces[::2]).removeprefix(framed[1])) == "rtl":
        return Markup(f'{escapeHtml(framed[1])}<bdi dir="rtl">{escapeHtml(framed[2])}</bdi>{framed[3]}')
    return Markup(
        "".join(
            f'<bdi dir="rtl" class="quote">{escapeHtml(piece)}</bdi>'
            if at % 2 and direction(piece) == "rtl"
            else _RUN.sub(r"<bdi>\g<0></bdi>", escapeHtml(piece))
            for at, piece in enumerate(pieces)
        )
    )


def _pieces(text: str) -> Iterator[str]:
    """Yields by turns what stands outside quotation marks, and a whole quotation."""
    start = opening = depth = 0
    for mark in re.finditer("[“”]", text):
        if mark[0] == "“":
            opening, depth = opening if depth else mark.start(), depth + 1
        elif depth and not (depth := depth - 1):
            yield from (text[start:opening], text[opening : mark.end()])
            start = mark.end()
    yield text[start:]


def direction(text: str) -> str:
    """A name in Latin letters counts as one word, however many it has."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"[A-Z][A-Za-z.]*(?: (?:[A-Z][A-Za-z.]*|of|and|&))+", "Name", text))
    return "rtl" if 2 * sum(bool(_RIGHT_TO_LEFT.match(word)) for word in words) > len(words) else "ltr"
