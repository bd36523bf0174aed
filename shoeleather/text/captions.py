"""Finds what the lines above say of figures: a table's caption, and a note that sums are in thousands or millions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from shoeleather.text.blocks import Block, Kind, Role, Table

_MAX_LINES = 4
_LONGEST_LINE = 200
_LONGEST_INTRODUCTION = 500
_SENTENCE_BREAK = re.compile(r"(?<=[a-z\d)][.!?])\s+(?=[A-Z])")
_LARGE = "(?:thousand|[mb]illion)"
_SCALE_WORD = re.compile(rf"{_LARGE}s\b|['’$€£]000|[$€£]m\b", re.IGNORECASE)
_SCALE = re.compile(rf"\([^()]{{0,60}}\bin {_LARGE}s\b[^()]{{0,120}}\)", re.IGNORECASE)
_INTRODUCES = re.compile(r":$|\b(?:table|following|follows|below)\b", re.IGNORECASE)

_SUMS_IN = re.compile(rf"(?:dollars|pounds|euros|amounts) in ({_LARGE})s\b", re.I)
_SCALE_NOTE = re.compile(rf"\(({_SUMS_IN.pattern}[^)]{{0,60}})\)", re.I)
# Such a note leaves out what is paid for each share.
BARE_SUM = re.compile(r"[$£€]\d{1,3}(?:,\d{3})*(?![\d.,]?\d| (?:per|a) share)")

_NAMES_A_SCALE = re.compile(rf"\b{_LARGE}s\b|\bin {_LARGE}|[$£€] ?['’]?000\b", re.I)

_LONGEST_NOTE = 80

_MONEY = re.compile(r"[$£€] ?\d")

_SCALED_MONEY = re.compile(rf"[$£€] ?[\d.,]+ ?{_LARGE}")


class ScaleNote(NamedTuple):
    text: str
    scale: str
    """Such as "million"."""


def with_captions(blocks: Sequence[Block]) -> list[Block]:
    """Gives each table the heading and lines just above it, before any caption that it has of its own.

    Accounts may give their scale once, for a run of tables or for all their notes. A table with none takes that.
    """
    captioned: list[Block] = []
    lines: list[str] = []
    before = made = Table()
    of_run = of_section = ""
    for at, block in enumerate(blocks):
        if not (table := block.table):
            captioned.append(block)
            if block.kind == Kind.PARAGRAPH and block.role == Role.BODY:
                is_for_one = any(other.table for other in blocks[at + 1 : at + 3])
                of_run, of_section = "", block.text if _SCALE.fullmatch(block.text) and not is_for_one else of_section
            continue
        if table is not before:
            is_same_grid = at > 0 and blocks[at - 1].table and blocks[at - 1].after == "\n"
            lines = lines if is_same_grid else lines_above(blocks, at)
            caption = [*(line for line in lines if line not in table.caption), table.caption]
            if _SCALE_WORD.search(" ".join((*caption, *table.columns))):
                of_run = found[0] if (found := _SCALE.search(" ".join(caption))) else ""
            elif any(table.signs):
                caption.insert(0, of_run or of_section)
            before, made = table, replace(table, caption="\n".join(filter(None, caption)))
        captioned.append(replace(block, table=made))
    return captioned


def lines_above(blocks: Sequence[Block], at: int) -> list[str]:
    """Gives the headings, the short lines and the sentence that introduce a table which begins at this index."""
    near = blocks[max(at - 3 * _MAX_LINES, 0) : at]
    lines: list[str] = []
    has_heading = False
    for block in reversed([block for block in near if block.role not in (Role.MARGIN, Role.STAMP)]):
        text = " ".join(block.text.lstrip("#").split())
        if block.kind not in (Kind.HEADING, Kind.PARAGRAPH) or len(lines) == _MAX_LINES:
            break
        if block.kind == Kind.HEADING or (len(text) <= _LONGEST_LINE and not text.endswith((".", ":"))):
            has_heading |= block.kind == Kind.HEADING
            lines.append(text[:_LONGEST_LINE])
            continue
        sentences = _SENTENCE_BREAK.split(text)
        introductions = [one for one in sentences[-2:] if _INTRODUCES.search(one) and len(one) <= _LONGEST_INTRODUCTION]
        if not has_heading:
            lines += reversed(introductions)
        if has_heading or len(sentences) > 1 or not introductions:
            break
    return lines[::-1]


def scale_notes(blocks: Sequence[Block]) -> Iterator[ScaleNote | None]:
    """Accounts say once that their dollars are millions, and their prose then tells of a penalty of "$200".

    Yields, for each block, the note that its bare sums need.
    """
    note = None
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if (found := _SCALE_NOTE.fullmatch(block.text.strip())) and not (following and following.is_record):
            note = ScaleNote(found[1], found[2].lower())
        is_bare = note and not block.is_record and _MONEY.search(block.text) and not _SCALED_MONEY.search(block.text)
        yield note if is_bare else None


def scale_in_place(place: str) -> str:
    """Returns the scale of the note that a quote's place cites, if it cites one."""
    return found[1].lower() if (found := _SUMS_IN.search(place)) else ""


def in_scale(text: str, scale: str) -> str:
    """Gives "$200" as "$200 million"."""
    return BARE_SUM.sub(rf"\g<0> {scale}", text) if scale else text


def scale_in_caption(block: Block) -> str:
    """Returns the part of a row's caption that gives its scale.

    A row is quoted without its table's caption, which may be all that says that its figures are millions.
    """
    if not block.table or block.role != Role.BODY or any(map(_NAMES_A_SCALE.search, block.table.columns)):
        return ""
    notes = (part.strip() for part in reversed(re.split(r"[()\n]", block.table.caption)))
    return next((note for note in notes if len(note) <= _LONGEST_NOTE and _NAMES_A_SCALE.search(note)), "")
