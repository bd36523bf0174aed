"""Lays out an element as plain text. It knows both HTML's tags and those of trafilatura's output."""

import re
from collections.abc import Iterator

from lxml.etree import _Element

from connectors.readers.document import one_line
from shoeleather.text.blocks import CELL_SEPARATOR

_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr"),
    *("legend", "li", "main", "ol", "p", "pre", "section", "summary", "table", "td", "th", "ul"),
    *("cell", "head", "item", "list", "quote"),
}
_ROWS = {"tr", "row"}
_LINE_BREAKS = {"br", "lb"}
# A longer "row" is a page laid out with a table, and its paragraphs are worth keeping apart.
_MAX_ROW = 1500


def lay_out(element: _Element) -> str:
    """A blank line between blocks; a table's row, or a term and its definitions, on one line."""
    lines = (" ".join(line.split()) for line in _render(element).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _render(element: _Element) -> str:
    if element.tag in _LINE_BREAKS:
        return "\n" + _content(element)
    if element.tag in _ROWS:
        return _row(element)
    if _kind(element) == "dl":
        return "\n\n" + "".join(_definitions(element)) + "\n\n"
    if element.tag in _BLOCKS:
        return f"\n\n{_content(element)}\n\n"
    return _content(element)


def _content(element: _Element) -> str:
    preformatted = _kind(element) == "pre" or any(_kind(parent) == "pre" for parent in element.iterancestors())

    def flow(text: str | None) -> str:
        return (text or "").replace("\n", "\n" if preformatted else " ")

    return flow(element.text) + "".join(_render(child) + flow(child.tail) for child in element)


def _kind(element: _Element) -> str:
    """The HTML tag. Trafilatura keeps it in `rend`, as "dl", "dt-1" or "pre"."""
    return element.get("rend", element.tag).partition("-")[0]


def _row(row: _Element) -> str:
    cells = [_render(cell) for cell in row]
    # Empty cells inside a row stay, so that a figure is not read under the wrong heading.
    texts = [one_line(cell) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    line = CELL_SEPARATOR.join(texts)
    if len(line) > _MAX_ROW or row.find(".//table") is not None:
        return "".join(cells)
    return line + "\n" if line else ""


def _definitions(parent: _Element) -> Iterator[str]:
    yield one_line(parent.text or "")
    previous = ""
    for child in parent:
        kind = _kind(child)
        if kind == "dt":
            yield "\n" + one_line(_content(child))
        elif kind == "dd":
            text = _content(child)
            yield _render(child) if len(text) > _MAX_ROW else (CELL_SEPARATOR if previous else "") + one_line(text)
        elif child.find("dt") is not None:  # HTML lets a div group a term with its definitions
            yield from _definitions(child)
        else:
            yield _render(child)
        yield " " + one_line(child.tail or "")
        previous = kind
