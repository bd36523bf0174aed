"""The top of a document, where it says what it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from shoeleather.text.blocks import Block, Kind, Role

MOST_BLOCKS = 40
LEDE_PARAGRAPHS = 4
LEDE_CHARACTERS = 900
_PROSE_WORDS = 20
_SENTENCE = re.compile(r"\b[a-z]{3,} \S+ \S+[.!?:][\"”’')*]*(?:\s|$)|\b[a-z]+ed\b.*\S\.$")
_CELL_OR_LINE_END = re.compile(r"\n|(?<!\S)\|(?!\S)")
_MARKUP = re.compile(r"^[-#*•\s]+|\*\*|__|[*#\s]+$")


class OpeningLine(NamedTuple):
    text: str
    block: Block


@dataclass(frozen=True)
class Opening:
    lines: list[OpeningLine]
    """Those above the first paragraph: a letterhead, a date, a title. Each cell and each field is one."""
    lede: list[str]
    """The starts of the first paragraphs."""
    later: list[OpeningLine] = field(default_factory=list)
    """Those among the first paragraphs, as when a picture's caption or a welcome comes before the date."""
    headings: list[str] = field(default_factory=list)
    """The first ones, wherever they stand: a page's menus may put its headline far down."""


def opening_of(blocks: Sequence[Block]) -> Opening:
    lines: list[OpeningLine] = []
    later: list[OpeningLine] = []
    lede: list[str] = []
    for block in blocks[:MOST_BLOCKS]:
        if block.story or block.role == Role.CONTENTS or (block.table and block.table.labels_cells):
            break
        if is_prose(block):
            # A release may list its highlights above its dateline.
            if block.kind != Kind.ITEM or not block.text.startswith(("•", "-", "*")):
                lede.append(" ".join(block.text[:LEDE_CHARACTERS].split()))
            if len(lede) == LEDE_PARAGRAPHS:
                break
        else:
            (later if lede else lines).extend(lines_of(block))
    return Opening(lines, lede, later, [block.text for block in blocks[:MOST_BLOCKS] if block.kind == Kind.HEADING])


def lines_of(block: Block) -> list[OpeningLine]:
    parts = _CELL_OR_LINE_END.split(block.text) if block.is_record else [block.text]
    return [OpeningLine(text, block) for part in parts if (text := _MARKUP.sub("", " ".join(part.split())))]


def is_prose(block: Block) -> bool:
    if block.kind == Kind.HEADING or block.is_record or block.role in (Role.MARGIN, Role.STAMP):
        return False
    is_long = len(block.text.split(maxsplit=_PROSE_WORDS)) > _PROSE_WORDS
    return bool(_SENTENCE.search(block.text[:LEDE_CHARACTERS])) or (
        is_long and not block.text.isupper() and "." in block.text
    )
