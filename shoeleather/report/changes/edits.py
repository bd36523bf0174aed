"""Says what happened to one source between two versions, and tells edits from rewording, furniture and outages."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from shoeleather.records import Origin
from shoeleather.records.changes import History, Tracked
from shoeleather.report.changes.alignment import Alignment, Unit
from shoeleather.report.changes.snapshots import Readers, Version
from shoeleather.rules.checks.wording import reversals
from shoeleather.rules.relating import Relation, agreement_of
from shoeleather.store.files import sha256
from shoeleather.text.blocks import Kind
from shoeleather.text.lexicon import HEDGES, IRREGULAR_VERBS, NEGATORS, QUALIFIERS, SWEEPING, any_of
from shoeleather.text.marks import WRAPPED
from shoeleather.text.parsed import ParsedText
from shoeleather.text.structure.paperwork import FIELD_BREAK, TIME_WORD
from shoeleather.text.terms import terms

# Finding what became what is quadratic. Past this many pairs, it is done only for the quoted sentences.
MOST_PAIRS = 250_000
# All in characters.
NOTICE, LONG_NOTICE, FOOTER = 600, 3000, 800
MANY_SENTENCES = 5
LITTLE = 0.25  # of what a page has lost
# Of the words of a new text, the share that the old one has if both are on one matter.
ON_THE_MATTER = 0.3


_NEGATION = re.compile(rf"\b{any_of(NEGATORS)}\b|n't\b", re.IGNORECASE)
_HEDGE = re.compile(rf"\b{any_of(HEDGES)}\b", re.IGNORECASE)
_COPULA = re.compile(r" (?:is|are|was|were) ")
_NAME = r"[A-ZÀ-Þ][\w'-]*+(?: [A-ZÀ-Þ][\w'-]*+)*+"
_NAME_LIST = re.compile(rf"{_NAME}(?:[,;] {_NAME})*,? (?:and|&) {_NAME}|{_NAME}(?:[,;] {_NAME}){{2,}}")
_LIST_BREAK = re.compile(r",? (?:and|&) |[,;] ")
# Models take "was a director" for "is a director", and "may" for "must".
_TENSES = {"is": "now", "are": "now", "was": "then", "were": "then", "had": "then"}
_DECISIVE = QUALIFIERS | SWEEPING | {"must", "shall", "or", "before", "after", "until", "since"}


REMEMBERED = 10  # comparisons
MOST_PASSING_LINES = 500
# How often a part must have changed: in most of the comparisons since it was first seen, or in those remembered.
EVERY_TIME, OFTEN = 2, 4
# A quoted line, or one of the user's own files, may well be edited twice running.
EVERY_TIME_IF_IT_MATTERS, OFTEN_IF_IT_MATTERS = 3, 7

MOVED, STILL = "1", "0"

_FIGURE = r"[-+−▲▼↑↓$£€]*\s?\d(?:[\w.,:/-]*\w)?%?"
_VALUE = re.compile(rf"((?:(?:{TIME_WORD}),? )*{_FIGURE}(?:,? (?:{_FIGURE}|(?:{TIME_WORD})\b))*)", re.IGNORECASE)


@dataclass
class Edit:
    """A sentence that went, one that came, or one in the place of another."""

    removed: Unit | None
    added: Unit | None
    was: Tracked | None
    now: Tracked | None
    is_revision: bool = False
    """The two are alike enough to be one sentence, edited."""

    @property
    def tracked(self) -> Tracked | None:
        return self.was or self.now

    @property
    def is_serious(self) -> bool:
        """Whether it brings a red flag, or another short answer."""
        if not (self.now and self.added):
            return False
        if not (self.was and self.is_revision):
            return bool(self.now.red_flag)
        return any(self.was.answers.get(label, value) != value for label, value in self.now.answers.items())

    @property
    def move(self) -> str:
        if self.removed and self.added and self.removed.key == self.added.key:
            return f"It stood under “{self.removed.heading}”, and now stands under “{self.added.heading}”."
        return ""


class Revision:
    """All the edits between two versions of a source, and whether the later one is the source at all."""

    def __init__(
        self, earlier: Version, later: Version, alignment: Alignment, readers: Readers, rotates: Callable[[Unit], bool]
    ) -> None:
        self.earlier, self.later, self.alignment, self._readers = earlier, later, alignment, readers
        self._is_small = len(alignment.removed) * len(alignment.added) <= MOST_PAIRS
        revised = self._revised()
        successors = set(revised.values())
        self._lost = [unit for unit in alignment.removed if unit not in revised and not unit.is_stamp]
        self._fresh = [unit for unit in alignment.added if unit not in successors and not unit.is_stamp]
        replaced = self._replaced(rotates)
        replacements = set(replaced.values())
        self.edits = [
            *(self._edit(old, new, True) for old, new in revised.items() if not (old.is_stamp and new.is_stamp)),
            *(self._edit(old, replaced.get(old)) for old in self._lost),
            *(self._edit(None, new) for new in self._fresh if new not in replacements),
        ]

    def says_the_same(self, edit: Edit) -> bool:
        old, new = edit.removed, edit.added
        if not (old and new) or edit.move or (old.heading != new.heading and old.edit != new.edit):
            return False
        if _is_respelled(old, new) or _is_reworded(old, new, self._readers.implies):
            self.alignment.join(old, new)
            return True
        return False

    def is_shift(self, edit: Edit) -> bool:
        """Whether its sentences are on the page in both versions, and only entered or left the main text."""
        sides = (edit.removed, self.later), (edit.added, self.earlier)
        return all(other.shows_outside(unit.text, self._readers) for unit, other in sides if unit)

    def reason_to_doubt(self, unread: str) -> str | None:
        """Why the later version may not be the source at all, or not all of it. Then it shows no removal."""
        if unread and any(map(self.earlier.tracking, self._lost)):
            return unread
        if self.later.source.origin == Origin.LOCAL or not self._has_lost_its_body():
            return None
        if self.earlier.source.url != self.later.source.url:
            return f"It now leads to another page, {self.later.source.url}"
        # Where there is no article, the site's footer becomes the main text.
        notice = [unit for unit in self._fresh if not self.earlier.shows_outside(unit.text, self._readers)]
        if not self._is_a_wall(notice):
            return None
        words = textwrap.shorten(" ".join(unit.text for unit in notice), 200, placeholder="…")
        reason = "It has lost most of its text, as a page does behind a wall or during maintenance."
        return f"{reason} In its place stands “{words}”" if words else reason

    def _has_lost_its_body(self) -> bool:
        if not self._lost:
            return False
        body = [unit for unit in self.alignment.old if not unit.is_label]
        footer = _length(unit for unit in body if unit.span.start > self._lost[-1].span.start)
        ignored = min(footer, FOOTER) if len(self._lost) >= MANY_SENTENCES else 0
        return 2 * _length(self._lost) > _length(body) - ignored

    def _is_a_wall(self, notice: list[Unit]) -> bool:
        """A page that is rewritten has as much to say as before, on the same matter. One that is cut keeps pieces."""
        quoted = [tracked for unit in notice if (tracked := self.later.tracking(unit)) and tracked.can_be_news]
        lost, said = _length(self._lost), _length(notice)
        kept = _length(unit for unit in self.alignment.kept if not unit.is_label)
        is_cut = len({unit.edit for unit in self._lost if not unit.is_label}) > 2 and kept > lost * LITTLE
        is_restocked = all(any(unit.kind == Kind.ROW for unit in units) for units in (self._lost, notice))
        if is_cut or is_restocked or said > LONG_NOTICE or any(tracked.red_flag for tracked in quoted):
            return False
        if len(self._lost) < MANY_SENTENCES:  # too few to judge by size, so nothing else may stand
            return bool(notice) and not quoted and not kept
        if said <= max(min(NOTICE, lost / 2), lost * LITTLE):
            return bool(notice) or lost > NOTICE
        words = {term for unit in notice for term in terms(unit.text)}
        return not quoted and len(words & set(terms(self.earlier.text))) < ON_THE_MATTER * len(words)

    def _revised(self) -> dict[Unit, Unit]:
        alignment, revised = self.alignment, {}
        for old in alignment.removed:
            if (self._is_small or self.earlier.tracking(old)) and (new := alignment.successor(old)):
                revised[old] = new
        if self._is_small:
            return revised
        for new in filter(self.later.tracking, alignment.added):
            if former := alignment.predecessor(new):
                revised[former] = new
        return revised

    def _replaced(self, rotates: Callable[[Unit], bool]) -> dict[Unit, Unit]:
        """Pairs what went with what stands in its place. A line of a rotating list may be replaced anywhere in it."""
        if not self._is_small:
            return {}
        replaced: dict[Unit, Unit] = {}
        waiting = defaultdict(list)
        for new in self._fresh:
            waiting[new.heading, new.kind].append(new)
        for in_place in (True, False):
            for old in (old for old in self._lost if old not in replaced and (in_place or rotates(old))):
                others = waiting[old.heading, old.kind]
                if near := [new for new in others if new.edit == old.edit or not in_place]:
                    replaced[old] = min(near, key=lambda new: abs(new.span.length - old.span.length))
                    others.remove(replaced[old])
        return replaced

    def _edit(self, old: Unit | None, new: Unit | None, is_revision: bool = False) -> Edit:
        was, now = self.earlier.tracking(old) if old else None, self.later.tracking(new) if new else None
        return Edit(old, new, was, now, is_revision)


class Furniture:
    """Learns from a watch's own runs which parts of a page change by themselves, such as a ticker or a counter.

    A line's wording and each of its figures have a record of their own, so an edit beside a clock is still seen.
    """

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


def _length(units: Iterable[Unit]) -> int:
    return sum(unit.span.length for unit in units)


def _is_respelled(old: Unit, new: Unit) -> bool:
    """Only a spelling, or the order of a list, differs. A source that rounds its own figure has edited it."""
    return agreement_of(old.text, new.text) == Relation.SAME or (not old.is_record and _is_reordered(old.key, new.key))


def _is_reworded(old: Unit, new: Unit, implies: Callable[[str, str], bool]) -> bool:
    """Says whether an edited sentence says the same. Code rules out what it can, and a model must agree both ways."""
    if old.is_record or new.is_record or old.is_label or WRAPPED.search(old.text + new.text):
        return False
    ours, theirs = ParsedText([old.key]), ParsedText([new.key])
    if _facts(ours) != _facts(theirs) or not _has_same_cast(ours, theirs):
        return False
    if any(reversals(ours, theirs)) or any(reversals(theirs, ours)):
        return False
    return implies(old.key, new.key) and implies(new.key, old.key)


def _facts(text: ParsedText) -> list[object]:
    """What a rewording must leave alone. Figures and dates must keep their order too."""
    return [
        [(figure.number, figure.bound, figure.unit) for figure in text.figures],
        [(date.value, date.relation) for date in text.dates],
        [reference.spelling for reference in text.references],
        len(_NEGATION.findall(text.text)),
        {HEDGES.get(hedge.lower().replace("-", " ")) for hedge in _HEDGE.findall(text.text)},
        {word.key for word in text.words} & _DECISIVE,
        _tenses(text),
    ]


def _has_same_cast(ours: ParsedText, theirs: ParsedText) -> bool:
    """The same names in the same order, or in another order with a turn to or from the passive."""
    named = {word.key for word in ours.words + theirs.words if word.spelling[0].isupper() and word.is_content}
    first, second = ([word.key for word in text.words if word.key in named] for text in (ours, theirs))
    if Counter(first) != Counter(second):
        return False
    if len(sides := _sides(ours)) == 2 and sides[::-1] == _sides(theirs):  # "A is the chair", "The chair is A"
        return True
    is_turned = sum(any(word.key == "by" for word in text.words) for text in (ours, theirs)) == 1
    return first != second if is_turned and len(ours.names) > 1 else first == second


def _sides(text: ParsedText) -> list[set[str]]:
    return [set(terms(side)) for side in _COPULA.split(text.text)]


def _tenses(text: ParsedText) -> set[str]:
    """An auxiliary decides, as in "is owned"."""
    is_past = any(word.key.endswith("ed") or word.key in IRREGULAR_VERBS for word in text.words)
    return {_TENSES[word.key] for word in text.words if word.key in _TENSES} or {"then" if is_past else "now"}


def _is_reordered(old: str, new: str) -> bool:
    """Finds "A, B and C" become "C, A and B", where each is a name."""
    ours, theirs = (_NAME_LIST.findall(text) for text in (old, new))
    if not ours or _NAME_LIST.sub("", old) != _NAME_LIST.sub("", new) or "respective" in old:
        return False
    return [sorted(_LIST_BREAK.split(one)) for one in ours] == [sorted(_LIST_BREAK.split(one)) for one in theirs]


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
