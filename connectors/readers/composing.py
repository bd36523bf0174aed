"""Collects the blocks of a file whose reader walks through it in order."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from connectors.readers.document import clean
from shoeleather.text.blocks import CELL_SEPARATOR, Block, Kind, Slot

_MAX_QUOTE = 600
_MAX_KEY = 120


class Entry(NamedTuple):
    """A cell as its row spells it."""

    column: int
    value: str
    label: str = ""

    def __str__(self) -> str:
        return f"{self.label}: {self.value}" if self.label else self.value


class Composer:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.page = 0

    def add(self, text: str, place: str = "", kind: Kind = Kind.PARAGRAPH, **facts: Any) -> None:
        """`facts` are further fields of `Block`."""
        if text := clean(text).strip():
            self.blocks.append(Block(kind, text, place=place, page=self.page, **facts))

    def add_record(self, cells: Sequence[str], place: str, key: str = "") -> None:
        """Adds a row that belongs to no table. `key` says what it is about."""
        entries = [Entry(column, clean(cell)) for column, cell in enumerate(cells)]
        self.add_row(entries, place, next((entry for entry in entries if entry.value == key), Entry(0, key)))

    def add_row(self, entries: Sequence[Entry], place: str, key: Entry, **facts: Any) -> None:
        """A row too wide to quote becomes several, and each says by `key` what it is about."""
        if sum(len(entry.label) + len(entry.value) + 5 for entry in entries) <= _MAX_QUOTE:
            return self._add_line(entries, place, facts)
        is_short = len(str(key)) <= _MAX_KEY
        for piece in _pieces(entries):
            needs_key = key.value and is_short and key not in piece
            if piece != [key] or not is_short:  # alone, it would say nothing
                self._add_line([key, *piece] if needs_key else piece, place, facts)

    def _add_line(self, entries: Sequence[Entry], place: str, facts: dict[str, Any]) -> None:
        spelled, slots, end = list(map(str, entries)), [], 0
        for entry, spelling in zip(entries, spelled, strict=True):
            end += len(spelling)
            slots.append(Slot(entry.column, end - len(entry.value), end))
            end += len(CELL_SEPARATOR)
        self.add(CELL_SEPARATOR.join(spelled), place, Kind.ROW, slots=tuple(slots), **facts)


def _pieces(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    piece: list[Entry] = []
    length = 0
    for entry in entries:
        if piece and length + len(str(entry)) > _MAX_QUOTE - _MAX_KEY - len(CELL_SEPARATOR):
            yield piece
            piece, length = [], 0
        piece.append(entry)
        length += len(str(entry)) + len(CELL_SEPARATOR)
    yield piece


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
