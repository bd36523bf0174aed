"""Gives each table the heading and the lines just above it, which say what its figures count."""

import re
from collections.abc import Sequence
from dataclasses import replace

from shoeleather.text.blocks import Block, Kind, Role, Table

_MAX_LINES = 4
_LONGEST_LINE = 200
_LONGEST_INTRODUCTION = 500
_SENTENCE_BREAK = re.compile(r"(?<=[a-z\d)][.!?])\s+(?=[A-Z])")
_SCALE_WORD = re.compile(r"(?:thousand|[mb]illion)s\b|['’$€£]000|[$€£]m\b", re.IGNORECASE)
_SCALE = re.compile(r"\([^()]{0,60}\bin (?:thousand|[mb]illion)s\b[^()]{0,120}\)", re.IGNORECASE)
_INTRODUCES = re.compile(r":$|\b(?:table|following|follows|below)\b", re.IGNORECASE)


def with_captions(blocks: Sequence[Block]) -> list[Block]:
    """The lines go before any caption that the table has of its own.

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
