"""What happened to one source between two versions, and whether the later one is the source at all."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from shoeleather.records import Origin
from shoeleather.records.changes import Tracked
from shoeleather.report.changes.alignment import Alignment, Unit
from shoeleather.report.changes.rewording import is_respelled, is_reworded
from shoeleather.report.changes.versions import Readers, Version
from shoeleather.text.blocks import Kind
from shoeleather.text.terms import terms

# Finding what became what is quadratic. Past this many pairs, it is done only for the quoted sentences.
MOST_PAIRS = 250_000
# All in characters.
NOTICE, LONG_NOTICE, FOOTER = 600, 3000, 800
MANY_SENTENCES = 5
LITTLE = 0.25  # of what a page has lost
# Of the words of a new text, the share that the old one has if both are on one matter.
ON_THE_MATTER = 0.3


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
        if is_respelled(old, new) or is_reworded(old, new, self._readers.implies):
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
        for new in () if self._is_small else filter(self.later.tracking, alignment.added):
            if former := alignment.predecessor(new):
                revised[former] = new
        return revised

    def _replaced(self, rotates: Callable[[Unit], bool]) -> dict[Unit, Unit]:
        """Pairs what went with what stands in its place. A line of a rotating list may be replaced anywhere in it."""
        replaced: dict[Unit, Unit] = {}
        waiting = defaultdict(list)
        for new in self._fresh if self._is_small else ():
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


def _length(units: Iterable[Unit]) -> int:
    return sum(unit.span.length for unit in units)
