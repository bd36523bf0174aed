"""Finds what a page shows only by its look: headings in bold, and the margins of a filing's pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from connectors.readers.html_layout import LONGEST_HEADING, Part
from shoeleather.text.blocks import Block, Kind, Role

_MAX_MARGIN_BLOCKS = 4  # on each side of a page break
_LONGEST_MARGIN = 120
_FEWEST_REPEATS = 3
_MAX_HEADING_WORDS = 20
_PAGE_NUMBER = re.compile(
    r"\W{0,2}(?:page\s)?(?:(?:[A-Z]{1,3}\s?[-–]\s?)?\d{1,3}|[ivx]{1,5})(?:\sof\s\d+)?[\s\-–]{0,2}", re.I
)
_TO_CONTENTS = re.compile(r"(?:(?:back|return) to )?(?:the )?(?:table of contents|contents|index(?: to .*)?|top)", re.I)
_DIVISION = re.compile(r"(?P<part>part\s[IVX]{1,4}\b)|item\s\d{1,2}(?:[A-C]|\.\d\d)?\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?:[;,!]|(?<!\b[A-Z])(?<!\bInc|\bLtd|\bINC|\bLTD)(?<!\bCorp)(?<!\bCo)\.)[\"”’)]?$")
_BULLET = re.compile(r"[•·●▪◦■‣]|\((?:\d\d?|[a-z]|[ivx]{1,5})\)")
_NOTE_MARK = re.compile(r"\((?:\d\d?|[a-z])\)\s?\w|[*†‡]")


def structured(parts: Sequence[Part]) -> list[Part]:
    """Changes the parts that it is given."""
    _mark_margins(parts)
    _mark_headings(parts)
    _mark_table_notes(parts)
    return _with_lines_joined(parts)


def _mark_margins(parts: Sequence[Part]) -> None:
    breaks = [at for at, part in enumerate(parts) if part.begins_page]
    if not breaks:
        return
    feet = [range(at - 1, max(at - 1 - _MAX_MARGIN_BLOCKS, -1), -1) for at in (*breaks, len(parts))]
    heads = [range(at, min(at + _MAX_MARGIN_BLOCKS, len(parts))) for at in breaks]
    for edges in (feet, heads):
        repeats = Counter(shape for edge in edges for shape in {_shape(parts[at].block) for at in edge})
        for edge in edges:
            for at in edge:
                if not _is_margin(parts, at, repeats[_shape(parts[at].block)]):
                    break
                parts[at].block = Block(Kind.PARAGRAPH, parts[at].block.text, role=Role.MARGIN)


def _shape(block: Block) -> str:
    return re.sub(r"\d+", "0", block.text[: _LONGEST_MARGIN + 1])


def _is_margin(parts: Sequence[Part], at: int, repeats: int) -> bool:
    block = parts[at].block
    is_in_table = block.kind == Kind.ROW and (block.after == "\n" or (at > 0 and parts[at - 1].block.after == "\n"))
    if len(block.text) > _LONGEST_MARGIN or is_in_table:
        return False
    if _PAGE_NUMBER.fullmatch(block.text) or (parts[at].linked and _TO_CONTENTS.fullmatch(block.text)):
        return True
    # What stands in brackets at the top of each page gives the unit of the table below it.
    return repeats >= _FEWEST_REPEATS and not _SENTENCE_END.search(block.text) and block.text[0] != "("


def _mark_headings(parts: Sequence[Part]) -> None:
    """They rank below the headings that have tags, and in a filing below its parts and items."""
    sizes = Counter[float]()
    for part in parts:
        if part.block.kind == Kind.PARAGRAPH:
            sizes[part.look.points] += len(part.block.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    ranks = dict(_ranks(parts, usual))
    levels = {rank: level for level, rank in enumerate(sorted(set(ranks.values())), 1)}
    deepest = max((part.block.level for part in parts), default=0)
    for at, rank in ranks.items():
        text = parts[at].block.text.replace("\n", " ")
        parts[at].block = replace(parts[at].block, kind=Kind.HEADING, text=text, level=deepest + levels[rank])


def _ranks(parts: Sequence[Part], usual_points: float) -> Iterator[tuple[int, int]]:
    for at, part in enumerate(parts):
        block, look, text = part.block, part.look, part.block.text
        if block.kind == Kind.HEADING and not block.level:
            yield at, 3
        if block.kind != Kind.PARAGRAPH or block.role != Role.BODY or len(text) > LONGEST_HEADING:
            continue
        is_large = look.points > 1.15 * usual_points
        if (division := _DIVISION.match(text)) and (look.bold or look.stressed or is_large or text.isupper()):
            yield at, 0 if division["part"] else 1
            continue
        following = parts[at + 1] if at + 1 < len(parts) else None
        if not following or _SENTENCE_END.search(text[-8:]) or text[0] == "(" or not any(map(str.isalpha, text)):
            continue
        if look.linked and following.element is part.element and not following.look.linked and " " in text:
            yield at, 4  # an entry's title, in a list of links
        elif len(text.split()) > _MAX_HEADING_WORDS or look.linked or text[0].islower() or text[-1] == "%":
            continue
        elif is_large or (look.bold and (look.centred or text.isupper())):
            yield at, 2
        elif look.bold:
            yield at, 4 if look.stressed else 3
        elif look.stressed and not following.look.stressed and len(text.split()) <= _MAX_HEADING_WORDS / 2:
            yield at, 5


def _mark_table_notes(parts: Sequence[Part]) -> None:
    is_below_table = False
    for part in parts:
        block = part.block
        if is_below_table and block.kind in (Kind.PARAGRAPH, Kind.ITEM) and _NOTE_MARK.match(block.text):
            part.block = replace(block, kind=Kind.NOTE)
        elif any(map(str.isalnum, block.text)):
            is_below_table = block.kind == Kind.ROW


def _with_lines_joined(parts: Sequence[Part]) -> list[Part]:
    """Converters and mail programs may give each line, or each page's share of a paragraph, an element of its own."""
    groups: list[list[Part]] = []
    for part in parts:
        if groups and _continues(groups[-1][-1], part):
            groups[-1].append(part)
        else:
            groups.append([part])
    for first, *rest in groups:
        if rest:
            first.block = replace(first.block, text=" ".join(part.block.text for part in (first, *rest)))
            first.anchors = [anchor for part in (first, *rest) for anchor in part.anchors]
    return [group[0] for group in groups]


def _continues(head: Part, tail: Part) -> bool:
    first, second = head.block, tail.block
    if _BULLET.fullmatch(first.text):
        return second.kind == Kind.PARAGRAPH and first.role == second.role
    word = second.text.partition(" ")[0].rstrip(",.")
    if not word.isalpha() or not word.islower():
        return False
    return (
        first.kind in (Kind.PARAGRAPH, Kind.ITEM)
        and second.kind == Kind.PARAGRAPH
        and first.role == second.role == Role.BODY
        and head.quotes == tail.quotes
        and head.element.tag == tail.element.tag
        and first.text.count(" ") > 3
        and (first.text[-1].isalnum() or first.text[-1] == ",")
    )
