"""Lines up two versions of a text by sentence: what stayed, what went, what came, and what became what."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from shoeleather.records import Quote
from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.document import Document
from shoeleather.text.lexicon import TITLES
from shoeleather.text.parties import is_party
from shoeleather.text.sentences import LIST_MARK, Sentence, Span
from shoeleather.text.structure.compose import over_text
from shoeleather.text.structure.paperwork import is_page_stamp, with_clocks_stopped, without_ages
from shoeleather.text.terms import terms

# A line shorter than this, such as a price, takes its meaning from the heading above it.
SELF_CONTAINED_WORDS = 7
ALIKE_IN_PLACE = 0.45
ALIKE_ELSEWHERE = 0.65
# Sentences about one subject share its name whatever they say, and figures are what edits change.
NAME_AND_FIGURE_WEIGHT = 0.3
BARE_VALUE_WORDS = 3

_TYPOGRAPHY = str.maketrans("‘’“”–—‐‑", "''\"\"----", "\u00ad\u200b\u200c\u200d\u2060")
_FIELD = re.compile(r"\W*(\w[^:|]*)[:|]")
_PARAGRAPH_END = re.compile(rf"\n\s*\n|\n(?={LIST_MARK.pattern})")
_LINE = re.compile(r"\S(?:.*\S)?")
_WORD = re.compile(r"\w+(?:[.,]\d+)*")


@dataclass(eq=False)
class Unit:
    """A sentence, or one line of a table or form."""

    span: Span
    text: str
    heading: str
    is_record: bool
    is_label: bool
    """A heading with no figure in it."""
    kind: Kind
    edit: int = -1
    """Which run of differences it is in."""

    @cached_property
    def key(self) -> str:
        """What must differ for it to have been edited."""
        line = " ".join(unicodedata.normalize("NFC", self.text).translate(_TYPOGRAPHY).split())
        if self.kind == Kind.ROW:
            return without_ages(line)
        return with_clocks_stopped(line)

    @property
    def is_stamp(self) -> bool:
        return self.kind != Kind.ROW and is_page_stamp(" ".join(self.text.split()))

    @cached_property
    def weights(self) -> dict[str, float]:
        return {
            " ".join(stems): 1.0 if word.islower() and word.isalpha() else NAME_AND_FIGURE_WEIGHT
            for word in _WORD.findall(self.text)
            if (stems := terms(word))
        }

    @cached_property
    def field(self) -> str:
        """A field's name, or a row's first cell."""
        match = _FIELD.match(self.key) if self.is_record else None
        return match[1] if match else ""

    @property
    def is_bare_value(self) -> bool:
        is_short = len(self.key.split()) < SELF_CONTAINED_WORDS
        return is_short and (self.is_record or any(map(str.isdigit, self.key)))

    def overlaps(self, start: int, end: int) -> bool:
        return self.span.start < end and start < self.span.end


def units_of(document: Document) -> list[Unit]:
    """Running headers and footers move with every change of layout, and are left out."""
    units, heading = [], ""
    sentences = [one for one in document.sentences if one.block.role != Role.MARGIN]
    for at, sentence in enumerate(sentences):
        # Plain text does not mark its headings, and each line of a list of names looks like one.
        near = sentences[max(at - 1, 0) : at + 2]
        is_listed = sentence.is_heading and _is_name(sentence) and sum(map(_is_name, near)) > 1
        lines = [Span(*line.span()) for line in _LINE.finditer(document.text, *sentence.span)]
        for span in lines if sentence.is_record else [sentence.span]:
            is_label = sentence.is_heading and not is_listed and not any(map(str.isdigit, sentence.text))
            units.append(Unit(span, span.of(document.text), heading, sentence.is_record, is_label, sentence.block.kind))
            if is_label:
                heading = units[-1].key
    return units


def units_in(quote: Quote) -> list[Unit]:
    parts = list(filter(None, _PARAGRAPH_END.split(quote.text)))
    kind = Kind.FIELDS if quote.is_record else Kind.PARAGRAPH
    return units_of(over_text("\n\n".join(parts), [Block(kind, part) for part in parts]))


class Alignment:
    def __init__(self, old_document: Document, new_document: Document) -> None:
        self.old, self.new = units_of(old_document), units_of(new_document)
        self.kept: dict[Unit, list[Unit]] = {}
        """Where each old unit that still stands now is."""
        self._one_for_one: set[int] = set()
        for edit, (old, new) in enumerate(self._between_matches()):
            if _joined(old) == _joined(new):  # only broken into lines differently
                self.kept |= dict.fromkeys(old, new)
                continue
            for unit in old + new:
                unit.edit = edit
            self._one_for_one |= {edit} if len(old) == len(new) == 1 else set()
        self._keep_moved()
        self._decided = self._take_refiled()
        """The units whose counterpart is known, both ways."""
        standing = {unit for units in self.kept.values() for unit in units}
        self.removed = [unit for unit in self.old if unit not in self.kept]
        self.added = [unit for unit in self.new if unit not in standing]

    def successor(self, removed: Unit) -> Unit | None:
        """The added unit that is an edit of it. Each must be the other's nearest."""
        added = self._nearest(removed, self.added)
        return added if added and self._nearest(added, self.removed) is removed else None

    def predecessor(self, added: Unit) -> Unit | None:
        removed = self._nearest(added, self.removed)
        return removed if removed and self.successor(removed) is added else None

    def join(self, removed: Unit, added: Unit) -> None:
        """Makes one the successor of the other, however few words they share."""
        self._decided |= {removed: added, added: removed}

    def follow(self, start: int, end: int) -> list[Span]:
        """Where a span of the old text is in the new, with its edits. Insertions break it into several."""
        found: set[Unit | None] = set()
        for unit in (unit for unit in self.old if unit.overlaps(start, end)):
            found.update(self.kept.get(unit) or [self.successor(unit)])
        spans: list[Span] = []
        for previous, unit in zip([None, *self.new], self.new, strict=False):
            if unit in found:
                spans.append(Span(spans.pop().start, unit.span.end) if previous and previous in found else unit.span)
        return spans

    def _between_matches(self) -> Iterator[tuple[list[Unit], list[Unit]]]:
        """Keeps the units that match in order, and yields the runs of others between them."""
        # The matcher is quadratic in the differences, so it is spared those that cannot match.
        shared = {unit.key for unit in self.old} & {unit.key for unit in self.new}
        olds, news = ([at for at, unit in enumerate(units) if unit.key in shared] for units in (self.old, self.new))
        matcher = SequenceMatcher(None, [self.old[at].key for at in olds], [self.new[at].key for at in news])
        old_start = new_start = 0
        for first, second, size in matcher.get_matching_blocks():
            for old_at, new_at in zip(olds[first : first + size], news[second : second + size], strict=True):
                self.kept[self.old[old_at]] = [self.new[new_at]]
                yield self.old[old_start:old_at], self.new[new_start:new_at]
                old_start, new_start = old_at + 1, new_at + 1
        yield self.old[old_start:], self.new[new_start:]

    def _keep_moved(self) -> None:
        arrivals: dict[tuple[str, str | None], deque[Unit]] = defaultdict(deque)
        taken: set[Unit] = set()
        for unit in (unit for unit in self.new if unit.edit >= 0):
            arrivals[unit.key, unit.heading].append(unit)
            arrivals[unit.key, None].append(unit)
        for same_heading in (True, False):
            for unit in (unit for unit in self.old if unit not in self.kept):
                waiting = arrivals[unit.key, unit.heading if same_heading else None]
                while waiting and waiting[0] in taken:
                    waiting.popleft()
                # A bare value under another heading is another fact, such as the price of another plan.
                if waiting and (same_heading or not unit.is_bare_value):
                    self.kept[unit] = [waiting[0]]
                    taken.add(waiting[0])

    def _take_refiled(self) -> dict[Unit, Unit]:
        """Those that now stand under another heading, as a director may under "Former". It maps both ways."""
        old_keys, new_keys = ({unit.key for unit in units} for units in (self.old, self.new))
        refiled: dict[Unit, Unit] = {}
        for old, following in zip(self.old, [*self.old[1:], None], strict=False):
            new = self.kept.get(old, [old])[0]
            is_title = old.is_label and following and not following.is_label
            was_not_renamed = old.heading in new_keys and (new.heading in old_keys or old.edit >= 0)
            if old.heading != new.heading and old.key == new.key and was_not_renamed and not is_title:
                del self.kept[old]
                refiled |= {old: new, new: old}
        return refiled

    def _nearest(self, unit: Unit, others: list[Unit]) -> Unit | None:
        if unit in self._decided:
            return self._decided[unit]
        nearest = max(others, key=lambda other: self._margin(unit, other), default=None)
        return nearest if nearest and self._margin(unit, nearest) >= 0 else None

    def _margin(self, first: Unit, second: Unit) -> float:
        in_place = first.edit == second.edit >= 0
        if (
            in_place
            and first.edit in self._one_for_one
            and max(len(first.weights), len(second.weights)) <= BARE_VALUE_WORDS
        ):
            return 1.0
        shared = sum(weight + second.weights[term] for term, weight in first.weights.items() if term in second.weights)
        total = sum(first.weights.values()) + sum(second.weights.values())
        same_field = ALIKE_IN_PLACE * (in_place and bool(first.field) and first.field == second.field)
        return same_field + shared / (total or 1) - (ALIKE_IN_PLACE if in_place else ALIKE_ELSEWHERE)


def _is_name(sentence: Sentence) -> bool:
    is_a_post = any(word.lower().removesuffix("s") in TITLES for word in sentence.text.split()[-1:])
    return sentence.names == [sentence.text] and is_party(sentence.text) and not is_a_post


def _joined(units: list[Unit]) -> str:
    return " ".join(unit.key for unit in units)
