"""Learns from a watch's own runs which parts of a page change by themselves, such as a ticker or a counter."""

import re
from collections.abc import Sequence

from shoeleather.records.changes import History
from shoeleather.report.changes.alignment import Unit
from shoeleather.report.changes.edits import Edit
from shoeleather.store.files import sha256
from shoeleather.text.structure.paperwork import FIELD_BREAK, TIME_WORD

REMEMBERED = 10  # comparisons
MOST_PASSING_LINES = 500
# How often a part must have changed: in most of the comparisons since it was first seen, or in those remembered.
EVERY_TIME, OFTEN = 2, 4
# A quoted line, or one of the user's own files, may well be edited twice running.
EVERY_TIME_IF_IT_MATTERS, OFTEN_IF_IT_MATTERS = 3, 7

MOVED, STILL = "1", "0"

_FIGURE = r"[-+−▲▼↑↓$£€]*\s?\d(?:[\w.,:/-]*\w)?%?"
_VALUE = re.compile(rf"((?:(?:{TIME_WORD}),? )*{_FIGURE}(?:,? (?:{_FIGURE}|(?:{TIME_WORD})\b))*)", re.IGNORECASE)


class Furniture:
    """One comparison of a place. A line's wording and each of its figures have a record of their own, so an edit
    beside a clock is still seen."""

    def __init__(self, history: History, is_local: bool) -> None:
        self._history, self._is_local = history, is_local
        self._edited: dict[str, list[str]] = {}
        self._passing = dict.fromkeys(history.passing)

    def explains(self, edit: Edit) -> bool:
        """Whether the edit is only the page's habit. Either way, it is noted for the next run."""
        old, new = edit.removed, edit.added
        is_habit = all(_id(unit) in self._passing for unit in (old, new) if unit)
        if old and new:
            records, moved = self._follow(old, new)
            self._edited[_id(new)] = records
            matters = self._is_local or bool(edit.tracked and edit.tracked.stated)
            is_habit = is_habit or (bool(moved) and all(_is_restless(record, matters) for record in moved))
        elif new:
            self._edited[_id(new)] = [""] * len(_parts(new))
        if is_habit and not edit.is_revision:  # a rotating line may come round again, anywhere in its list
            self._passing |= dict.fromkeys(_id(unit) for unit in (old, new) if unit)
        return is_habit and not edit.is_serious

    def is_rotating(self, unit: Unit) -> bool:
        """Whether it took the place of another line at the last comparison."""
        return _id(unit) in self._passing or self._records(unit)[0].endswith(MOVED)

    def history(self, units: Sequence[Unit] | None = None) -> History:
        """For the next run. `units` are those of the later version, if it differs."""
        present = set(map(_id, units)) if units else self._history.lines
        lines = {key: _then(records, STILL) for key, records in self._history.lines.items() if key in present}
        usual = STILL * REMEMBERED
        return History(
            comparisons=min(self._history.comparisons + 1, REMEMBERED),
            lines={key: records for key, records in (lines | self._edited).items() if set(records) != {usual}},
            passing=list(self._passing)[-MOST_PASSING_LINES:],
        )

    def _records(self, unit: Unit) -> list[str]:
        count, records = len(_parts(unit)), self._history.lines.get(_id(unit), [])
        return records if len(records) == count else [STILL * self._history.comparisons] * count

    def _follow(self, old: Unit, new: Unit) -> tuple[list[str], list[str]]:
        """Gives the record of each of the new line's parts, and those of the parts that moved."""
        before, after, records = _parts(old), _parts(new), self._records(old)
        if len(before) != len(after):
            wordings = [record for (is_value, _), record in zip(before, records, strict=True) if not is_value]
            steadiest = _then([min(wordings, key=lambda record: record.count(MOVED))], MOVED)
            return steadiest * len(after), steadiest
        parts = zip(records, before, after, strict=True)
        records = [(record + (STILL if was == now else MOVED))[-REMEMBERED:] for record, was, now in parts]
        return records, [record for record in records if record.endswith(MOVED)]


def _parts(unit: Unit) -> list[tuple[bool, str]]:
    """Gives each field's wording and then its values, each with whether it is a value."""
    parts = []
    for field in FIELD_BREAK.split(unit.key):
        pieces = _VALUE.split(field)
        parts += [(False, "#".join(map(str.strip, pieces[::2]))), *((True, value) for value in pieces[1::2])]
    return parts


def _is_restless(record: str, matters: bool) -> bool:
    every_time, often = (EVERY_TIME_IF_IT_MATTERS, OFTEN_IF_IT_MATTERS) if matters else (EVERY_TIME, OFTEN)
    moves = record.count(MOVED)
    return moves >= often or (moves >= every_time and 3 * moves >= 2 * len(record))


def _then(records: list[str], outcome: str) -> list[str]:
    return [(record + outcome)[-REMEMBERED:] for record in records]


def _id(unit: Unit) -> str:
    return sha256(unit.key)[:12]
