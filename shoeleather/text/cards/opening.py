"""The top of a document, where it says what it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shoeleather.text.blocks import Block, Kind, Role

MOST_BLOCKS = 40
LEDE_PARAGRAPHS = 4
LEDE_CHARACTERS = 900
_PROSE_WORDS = 20
_SENTENCE = re.compile(r"\b[a-z]{3,} \S+ \S+[.!?:][\"”’')*]*(?:\s|$)|\b[a-z]+ed\b.*\S\.$")
_CELL_OR_LINE_END = re.compile(r"\n|(?<!\S)\|(?!\S)")
_MARKUP = re.compile(r"^[-#*•\s]+|\*\*|__|[*#\s]+$")


class Line(NamedTuple):
    text: str
    block: Block


@dataclass(frozen=True)
class Opening:
    lines: list[Line]
    """Those above the first paragraph: a letterhead, a date, a title. Each cell and each field is one."""
    lede: list[str]
    """The starts of the first paragraphs."""


def opening_of(blocks: Sequence[Block]) -> Opening:
    lines: list[Line] = []
    lede: list[str] = []
    for block in blocks[:MOST_BLOCKS]:
        if block.story or block.role == Role.CONTENTS or (block.table and block.table.labels_cells):
            break
        if _is_prose(block):
            # A release may list its highlights above its dateline.
            if block.kind != Kind.ITEM or not block.text.startswith(("•", "-", "*")):
                lede.append(" ".join(block.text[:LEDE_CHARACTERS].split()))
            if len(lede) == LEDE_PARAGRAPHS:
                break
        elif not lede:
            parts = _CELL_OR_LINE_END.split(block.text) if block.is_record else [block.text]
            lines += [Line(text, block) for part in parts if (text := _MARKUP.sub("", " ".join(part.split())))]
    return Opening(lines, lede)


def _is_prose(block: Block) -> bool:
    if block.kind == Kind.HEADING or block.is_record or block.role in (Role.MARGIN, Role.STAMP):
        return False
    is_long = len(block.text.split(maxsplit=_PROSE_WORDS)) > _PROSE_WORDS
    return bool(_SENTENCE.search(block.text[:LEDE_CHARACTERS])) or (
        is_long and not block.text.isupper() and "." in block.text
    )
