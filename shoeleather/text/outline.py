"""A document's blocks as JSON: offsets into its text, which is stored apart."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from pydantic import BaseModel, TypeAdapter

from shoeleather.text.blocks import Block, Story, Table

# Offsets give the first two again, and the headings the last.
_STORED = [field for field in fields(Block) if field.name not in ("text", "after", "section")]
_BLOCKS = TypeAdapter(list[Block])


class Outline(BaseModel):
    """A block leaves out its default values, and points at its table and its story by their places in these lists."""

    blocks: list[dict[str, Any]]
    tables: list[Table] = []
    stories: list[Story] = []


def outline_of(blocks: Sequence[Block]) -> Outline:
    shared: dict[str, dict[Any, int]] = {"table": {}, "story": {}}
    entries = []
    for block in blocks:
        entry = {f.name: value for f in _STORED if (value := getattr(block, f.name)) != f.default}
        for name, numbers in shared.items():
            if name in entry:
                entry[name] = numbers.setdefault(entry[name], len(numbers))
        entries.append(entry | {"start": block.start, "end": block.end})
    return Outline.model_construct(blocks=entries, tables=list(shared["table"]), stories=list(shared["story"]))


def blocks_in(outline: Outline, text: str) -> list[Block]:
    """Returns them without their sections. Raises `ValueError` if the outline does not fit the text."""
    try:
        following = [*(entry["start"] for entry in outline.blocks[1:]), len(text)]
        return _BLOCKS.validate_python(
            [_filled(entry, outline, text, until) for entry, until in zip(outline.blocks, following, strict=False)]
        )
    except (LookupError, TypeError) as error:
        raise ValueError("a block lacks its offsets, its table or its story") from error


def _filled(entry: dict[str, Any], outline: Outline, text: str, until: int) -> dict[str, Any]:
    start, end = entry["start"], entry["end"]
    if not 0 <= start < end <= until <= len(text):
        raise ValueError("the blocks do not fit the text")
    table = outline.tables[entry["table"]] if "table" in entry else None
    story = outline.stories[entry["story"]] if "story" in entry else None
    return entry | {"text": text[start:end], "after": text[end:until], "table": table, "story": story}
