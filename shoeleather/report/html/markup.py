"""Turns our Markdown into HTML, a section at a time, so that both forms of a report say the same."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from markupsafe import Markup
from slugify import slugify

from shoeleather.records.printable import visible

CITATION = re.compile(r"#f\d")
MOST_NARROW_COLUMNS = 3  # on a phone, a row with more is set as a list, unless it is short
LONGEST_SHORT_ROW = 40  # characters
MOST_FITTING_COLUMNS = 5  # a table with more may have to scroll
_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_RUN = re.compile(rf"[{_LETTERS}](?:[{_LETTERS}\s]*[{_LETTERS}])?")
_FRAMED = re.compile(r"((?:About |[A-Za-z ]+: )?[\s).,;:]*)(.*?)([\s(]*)", re.DOTALL)  # in the template's own words

# Text from outside is escaped in the Markdown. Should any get through, it still cannot be a tag or a request.
PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
PARSER.add_render_rule("text", lambda _, tokens, at, *__: str(directed(tokens[at].content)))
PARSER.add_render_rule("table_close", lambda *_: "</table></div>\n")


@dataclass(frozen=True)
class PageSection:
    id: str
    title: str
    body: Markup
    subheadings: list[tuple[str, str]]
    """Each with its id first."""


@dataclass(frozen=True)
class Opening:
    """What lies between the title and the first section."""

    lead: Markup
    asides: list[PageSection]


def split_sections(markdown: str) -> tuple[Opening, list[PageSection]]:
    opening, *sections = _cut(PARSER.parse(markdown)[3:], "h2")
    lead, *asides = _cut(opening, "h3")
    return Opening(_html(lead), list(map(_part, asides))), list(map(_part, sections))


def html_of(markdown: str) -> Markup:
    return _html(PARSER.parse(markdown))


def _cut(tokens: list[Token], tag: str) -> list[list[Token]]:
    """Gives what comes before the first such heading, and then each heading with what follows it."""
    starts = [at for at, token in enumerate(tokens) if token.type == "heading_open" and token.tag == tag]
    return [tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)])]


def _part(tokens: list[Token]) -> PageSection:
    title, subheadings = _text(tokens[1]), list[tuple[str, str]]()
    for token, following in pairwise(tokens[3:]):
        if token.type == "heading_open" and token.tag == "h3":
            subheadings.append((f"{slugify(title)}-{len(subheadings) + 1}", _text(following)))
            token.attrSet("id", subheadings[-1][0])
    return PageSection(slugify(title), title, _html(tokens[3:]), subheadings)


def _text(inline: Token) -> str:
    return "".join(child.content for child in inline.children or [])


def _html(tokens: list[Token]) -> Markup:
    for link in (child for token in tokens for child in token.children or [] if child.type == "link_open"):
        if CITATION.match(str(link.attrGet("href"))):
            link.attrSet("class", "cite")
    for token, inline in zip(tokens, tokens[2:], strict=False):
        # Only a template can write this, as a source's asterisks are escaped.
        if token.type == "list_item_open" and re.match(r"(?:\*[\w ]+:\* )?\*Assessment:\*", inline.content):
            token.attrSet("class", "assessment")
    return Markup(PARSER.renderer.render(list(_with_tables_set(tokens)), PARSER.options, {}))


def _with_tables_set(tokens: list[Token]) -> Iterator[Token]:
    table: list[Token] = []
    for token in tokens:
        if table or token.type == "table_open":
            table.append(token)
        else:
            yield token
        if token.type == "table_close":
            yield from _table(table)
            table = []


def _table(tokens: list[Token]) -> list[Token]:
    """A table within a list is a quoted row, and what is bold in it is the cited cell."""
    headers = [_text(following) for token, following in pairwise(tokens) if token.type == "th_open"]
    cells = [(token, _text(following)) for token, following in pairwise(tokens) if token.type == "td_open"]
    for at, (token, _) in enumerate(cells):
        if header := headers[at % len(headers)]:
            token.attrSet("data-column", header)
    kinds = ["table"]
    if tokens[0].level:
        kinds.append("row")
        for child in (child for token in tokens for child in token.children or [] if child.tag == "strong"):
            child.tag = "mark"
    is_short = len(headers) <= MOST_FITTING_COLUMNS and sum(len(text) for _, text in cells) <= LONGEST_SHORT_ROW
    if not is_short and (len(headers) > MOST_NARROW_COLUMNS or "row" in kinds):
        kinds.append("wide")
    frame = Token("table_frame", "div", 1, attrs={"class": " ".join(kinds)})
    if len(headers) > MOST_FITTING_COLUMNS:
        frame.attrs |= {"tabindex": "0", "role": "group", "aria-label": "A wide table"}
    body = next((at for at, token in enumerate(tokens) if token.type == "tbody_open"), 1)
    return [frame, tokens[0], *tokens[1 if any(headers) else body :]]


def directed(text: str) -> Markup:
    """Escapes a text, and sets Arabic and Hebrew apart so that a browser orders the words of each script rightly.

    The first letter is no guide, as `dir="auto"` takes it to be: an Arabic sentence often opens with a Latin name.
    """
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
