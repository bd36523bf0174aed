"""Reads plain text and Markdown, kept as written but for line numbers, page margins, tables and struck-out words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import unescape
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

import chardet
import yaml

from connectors.readers.base import File
from connectors.readers.text.numbered_lines import numbered_blocks
from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.card import Card
from shoeleather.text.document import Document
from shoeleather.text.marks import struck_out
from shoeleather.text.printed_tables import Piece, printed_table
from shoeleather.text.sentences import LIST_MARK
from shoeleather.text.structure.compose import compose
from shoeleather.text.structure.plain_text import plain_blocks

_KEPT_EXTENSIONS = {"md", "markdown", "csv", "tsv", "json", "jsonl", "xml", "rst", "log", "yaml", "yml"}
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,10000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_OPENING_HEADING = re.compile(r"\s*#{1,6}[ \t]+(.+)")
_TOP_HEADING = re.compile(r"^#[ \t]+(.+)", re.MULTILINE)
_ESCAPE = re.compile("&(?:amp|lt|gt|quot|apos);")
_MARKDOWN = ("md", "markdown")
_CODE_OR_STRUCK = re.compile(r"```(?s:.*?)(?:```|\Z)|`[^`\n]+`|(?<![~\\])~~(?![\s~])((?:[^~\n]|\n(?!\n))+)(?<!\s)~~")

_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
_PAGE_BREAK = re.compile(r"\f|(?:\n[ \t]*+){5}")
_PAGE_NUMBER = re.compile(r"(?:Page )?[-–]? ?(?:\d{1,3}|[ivx]{1,4}) ?[-–]?(?: of \d+)?", re.IGNORECASE)
_NUMBER_AT_END = re.compile(r"(?<=\s)(?:- )?(\d{1,3})(?: -)?$")
_CLOSED = re.compile(r"[.!?:;][\"'”’)\]]*$")
_RULE = re.compile(r"(?=[|:+ ]*+[-=])[-=|:+ ]++")
_CELL = re.compile(r"\S+(?: \S+)*")
_FIGURE = re.compile(r"[-+($€£ ]*\d[\d,.]*[%)]*")
_LONGEST_MARGIN = 250
_FEWEST_PAGES_OF_LEGEND = 4
_MARGIN_LINES = 3
_LONGEST_CELL = 60


class _Part(NamedTuple):
    start: int
    end: int
    blocks: list[Block]


def read_plain(file: File) -> Document:
    text, suffix = file.text, PurePosixPath(file.name).suffix.lower().lstrip(".")
    if suffix == "txt" and _ESCAPE.search(text) and not re.search("[&<]", _ESCAPE.sub("", text)):
        text = unescape(text)  # with every such sign escaped, it was cut out of markup
    titles, body = [], text
    if front_matter := _FRONT_MATTER.match(text):
        titles.append(_title_field(front_matter[1]))
        body = text[front_matter.end() :]
    heading = _OPENING_HEADING.match(body)
    if not heading and suffix in _MARKDOWN:
        heading = _TOP_HEADING.search(body.partition("```")[0])  # in code, # starts a comment
    if heading:
        titles.append(re.sub(r" #+$", "", heading[1].strip()).strip("*"))
    return compose(
        _blocks(text, suffix),
        card=Card(title=next(filter(str.strip, titles), "")),
        extractor=f"text 3 (chardet {chardet.__version__})",
        extension=suffix if suffix in _KEPT_EXTENSIONS else "txt",
    )


def _blocks(text: str, suffix: str) -> list[Block]:
    if suffix in _MARKDOWN:
        text = _CODE_OR_STRUCK.sub(lambda found: struck_out(found[1]) if found[1] else found[0], text)
    elif suffix in _KEPT_EXTENSIONS:  # data, whose layout means something else
        return plain_blocks(text)
    return numbered_blocks(text) or _laid_out(text)


def _title_field(front_matter: str) -> str:
    try:
        fields = yaml.load(front_matter, Loader=yaml.BaseLoader)  # builds only strings, lists and dicts
    except (yaml.YAMLError, RecursionError):
        return ""
    title = fields.get("title") if isinstance(fields, dict) else None
    return title if isinstance(title, str) else ""


def _laid_out(text: str) -> list[Block]:
    """A text with neither margins nor tables is kept as it is."""
    lines = list(_LINE.finditer(text))
    parts = [*_margins(text, lines), *_tables(text, lines)]
    blocks: list[Block] = []
    at = 0
    for start, end, found in sorted(parts, key=lambda part: part.start):
        if start >= at:
            blocks += [*plain_blocks(text[at:start]), *found]
            at = end
    return _across_pages([*blocks, *plain_blocks(text[at:])])


def _margins(text: str, lines: Sequence[re.Match[str]]) -> Iterator[_Part]:
    """Finds page numbers and lines that recur beside the page breaks, which are form feeds or wide gaps."""
    breaks = [at for at in range(1, len(lines)) if _PAGE_BREAK.search(text, lines[at - 1].end(), lines[at].start())]
    if not breaks:
        return
    breaks.append(len(lines))
    beside: defaultdict[str, set[int]] = defaultdict(set)
    for page in breaks:
        for line in lines[max(0, page - _MARGIN_LINES) : page + _MARGIN_LINES]:
            beside[_shape(line[0])].add(line.start())
    most = max(2 if "\f" in text else 3, len(breaks) / 2)
    spans: set[tuple[int, int]] = set()
    numbered: list[tuple[int, int, int]] = []
    for page in breaks:
        for side in (lines[max(0, page - _MARGIN_LINES) : page][::-1], lines[page : page + _MARGIN_LINES]):
            for line in side:
                pages = len(beside[_shape(line[0])])
                is_number = _PAGE_NUMBER.fullmatch(line[0]) and (pages > 1 or "\f" in text)
                if not is_number and (pages < most or len(line[0]) > _LONGEST_MARGIN or _is_content(line[0], pages)):
                    number = _NUMBER_AT_END.search(text, max(line.start(), line.end() - 8), line.end())
                    if number and line.end() <= lines[page - 1].end():
                        numbered.append((int(number[1]), *number.span()))
                    break
                spans.add(line.span())
    # A page's number may have been run into its last line. Only the sequence tells it from a figure.
    for one, other, third in zip(numbered, numbered[1:], numbered[2:], strict=False):
        if one[0] + 2 == other[0] + 1 == third[0]:
            spans |= {one[1:], other[1:], third[1:]}
    yield from (_Part(start, end, [Block(Kind.PARAGRAPH, text[start:end], role=Role.MARGIN)]) for start, end in spans)


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", " ".join(line[: 2 * _LONGEST_MARGIN].split()))


def _is_content(line: str, pages: int) -> bool:
    """Entries that were set far apart may look alike too."""
    is_sentence = pages < _FEWEST_PAGES_OF_LEGEND and bool(re.search(r"\b[a-z]+ [^.]*[.!?]$", line))
    return is_sentence or bool(LIST_MARK.match(line + " ") and not _PAGE_NUMBER.fullmatch(line)) or "$" in line


def _across_pages(blocks: Sequence[Block]) -> list[Block]:
    """Joins a sentence over a page break that has no margin, which `compose` cannot see."""
    runs: list[list[Block]] = []
    for block in blocks:
        last = runs[-1][-1] if runs else None
        if last and _PAGE_BREAK.search(last.after) and _runs_on(last, block):
            runs[-1].append(block)
        else:
            runs.append([block])
    return [
        replace(run[0], text="".join(one.text + one.after for one in run[:-1]) + run[-1].text, after=run[-1].after)
        if len(run) > 1
        else run[0]
        for run in runs
    ]


def _runs_on(head: Block, tail: Block) -> bool:
    is_prose = head.kind in (Kind.PARAGRAPH, Kind.ITEM) and tail.kind == Kind.PARAGRAPH
    is_open = len(head.text) > _LONGEST_CELL and not _CLOSED.search(head.text[-10:])
    return is_prose and head.role == tail.role == Role.BODY and (is_open or tail.text[0].islower())


def _tables(text: str, lines: Sequence[re.Match[str]]) -> Iterator[_Part]:
    run: list[re.Match[str]] = []
    is_code = False
    for line, following in pairwise([*lines, None]):
        assert line
        is_code ^= line[0].startswith("```")
        is_row = not is_code and ("|" in line[0] or "  " in line[0] or bool(_RULE.fullmatch(line[0])))
        if is_row:
            run.append(line)
        if run and not (is_row and following and text.count("\n", line.end(), following.start()) == 1):
            if len(run) > 2 and (rows := _piped([row[0] for row in run]) or _aligned(text, run)):
                yield _Part(run[0].start(), run[-1].end(), rows)
            run = []


def _piped(lines: Sequence[str]) -> list[Block]:
    """Reads Markdown's table: a header, a rule and rows."""
    if not all("|" in line for line in lines) or not _RULE.fullmatch(lines[1]):
        return []
    rows = (re.split(r"(?<!\\)\|", line.removeprefix("|")) for line in lines if not _RULE.fullmatch(line))
    pieces = [[Piece(cell.strip().replace("\\|", "|"), at, at + 1) for at, cell in enumerate(row)] for row in rows]
    return printed_table(pieces, header_rows=1 if lines[0].strip("| ") else None)


def _aligned(text: str, lines: Sequence[re.Match[str]]) -> list[Block]:
    """Reads figures in columns of fixed width. Their last column must line up, at its left or at its right."""
    whole = (text[text.rfind("\n", 0, line.start()) + 1 : line.end()] for line in lines if not _RULE.fullmatch(line[0]))
    rows = [[Piece(cell[0], *cell.span()) for cell in _CELL.finditer(line.expandtabs())] for line in whole]
    figures = [row[-1] for row in rows if len(row) > 2 and _FIGURE.fullmatch(row[-1].text)]
    if len(figures) < max(2, len(rows) / 2) or any(
        len(c.text) > _LONGEST_CELL or "|" in c.text for r in rows for c in r
    ):
        return []
    is_aligned = max(cell.left for cell in figures) < min(cell.right for cell in figures)
    return printed_table(rows) if is_aligned else []
