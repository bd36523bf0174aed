"""Reads JSON and JSON Lines: each object is a record, named by its path."""

import json
import re

from connectors.readers.base import File, one_line
from connectors.readers.composer import Composer, add_table, rows_of
from shoeleather.text.card import Card
from shoeleather.text.document import Document
from shoeleather.text.structure.compose import compose

_OPENING = re.compile(r"\s*[{\[]")
_IDENTIFIER = re.compile(r"[^\W\d]\w*")
_NAMING_KEYS = [re.compile(pattern, re.IGNORECASE) for pattern in ("name|title", ".*(name|title)", "id|.*_id")]
_MAX_NAME = 120
_LIST_ITEMS_PER_CELL = 10


class _Object(list[tuple[str, object]]):
    """Pairs, as a dict would drop all but the last of a repeated key."""


# Numbers stay as they were written: 1.10 is not 1.1.
_DECODER = json.JSONDecoder(object_pairs_hook=_Object, parse_float=str, parse_int=str, parse_constant=str, strict=False)


def read_json(file: File) -> Document | None:
    """Returns None if the text is not JSON, or holds no values."""
    if not _OPENING.match(text := file.text):
        return None
    composer = Composer()
    try:
        if (whole := _parse(text)) is not None:
            _add(composer, whole, "$", "", "")
        elif not _add_lines(composer, text.split("\n")):
            return None
    except RecursionError:
        return None
    if not composer.blocks:
        return None
    titles = [value for key, value in whole if key == "title"] if isinstance(whole, _Object) else []
    return compose(
        composer.blocks,
        card=Card(title=next((title for title in titles if isinstance(title, str) and title.strip()), "")),
        extractor="json 1",
        extension="jsonl" if whole is None else "json",
    )


def _parse(text: str) -> object:
    try:
        return _DECODER.decode(text) if _OPENING.match(text) else None
    except ValueError:
        return None


def _add_lines(composer: Composer, lines: list[str]) -> bool:
    """Whether most lines were JSON. The others, such as a last one that was cut short, are kept as written."""
    balance = 0
    for number, line in enumerate(lines, 1):
        if (value := _parse(line)) is not None:
            _add(composer, value, f"line {number}, $", "", "")
            balance += 1
        elif line.strip():
            composer.add(line, f"line {number}")
            balance -= 1
    return balance >= 0


def _add(composer: Composer, value: object, path: str, owner: str, trail: str) -> None:
    """`owner` is the field that names the enclosing record, and `trail` the keys that lead from there."""
    place = path.removesuffix(", $")
    if isinstance(value, _Object):
        _add_object(composer, value, path, owner, trail)
    elif not isinstance(value, list) or _is_flat(value):
        composer.add_record([*filter(None, [owner]), *_cells(trail, value)], place, owner)
    elif not owner and not trail and all(isinstance(item, list) and _is_flat(item) for item in value):
        rows = rows_of([_text(cell) if cell != "" else "" for cell in item] for item in value)
        add_table(composer, rows, f"{place}, row ")
    else:
        for index, item in enumerate(value):
            _add(composer, item, f"{path}[{index}]", owner, trail)


def _add_object(composer: Composer, fields: _Object, path: str, owner: str, trail: str) -> None:
    def label(key: str) -> str:
        return one_line(f"{trail}.{key}" if trail else key)

    own_name = next(
        (
            f"{label(key)}: {one_line(value)}"
            for pattern in _NAMING_KEYS
            for key, value in fields
            if isinstance(value, str) and 0 < len(value) <= _MAX_NAME and pattern.fullmatch(key)
        ),
        "",
    )
    if cells := [cell for key, value in fields if _is_flat(value) for cell in _cells(label(key), value)]:
        composer.add_record([owner, *cells] if owner else cells, path.removesuffix(", $"), own_name or owner)
    for key, value in fields:
        if not _is_flat(value):
            step = f".{key}" if _IDENTIFIER.fullmatch(key) else f"[{json.dumps(key, ensure_ascii=False)}]"
            _add(composer, value, path + one_line(step), own_name or owner, label(key))


def _is_flat(value: object) -> bool:
    """A plain value, or a list of them."""
    if isinstance(value, _Object):
        return not value
    return not isinstance(value, list) or not any(isinstance(item, list) for item in value)


def _cells(label: str, value: object) -> list[str]:
    items = value if isinstance(value, list) and value else [value]
    starts = range(0, len(items), _LIST_ITEMS_PER_CELL)
    runs = ("; ".join(map(_text, items[start : start + _LIST_ITEMS_PER_CELL])) for start in starts)
    return [f"{label}: {run}" if label else run for run in runs]


def _text(value: object) -> str:
    if isinstance(value, _Object):
        return "{}"
    return one_line(value) or '""' if isinstance(value, str) else json.dumps(value)
