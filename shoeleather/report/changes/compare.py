"""Compares two jobs, place by place."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from math import inf

from shoeleather.records import Quote
from shoeleather.records.changes import (
    REWORDED,
    Changes,
    FindingChange,
    FindingKind,
    History,
    Move,
    Place,
    SourceChange,
    SourceKind,
    Tracked,
)
from shoeleather.report.changes.alignment import Alignment, units_in
from shoeleather.report.changes.edits import Edit, Furniture, Revision
from shoeleather.report.changes.snapshots import Readers, Snapshot, Version
from shoeleather.rules.quotes import QuoteInContext
from shoeleather.rules.relating import Relation, agreement_of, relate, relate_values
from shoeleather.text.captions import scale_in_place
from shoeleather.text.terms import terms

OUTSIDE_MAIN_TEXT = "It is still on the page, but outside the main text, where it cannot be followed."


LIKELY_REPEAT = 0.4

_IN_MAILBOX = re.compile(r"#(?:.*/)?message%20\d+\.eml")

_Key = Callable[[Snapshot, Place], str | None]


@dataclass
class Comparison:
    changes: Changes
    places: list[Place] = field(default_factory=list)
    """The baseline of the next run."""
    older: list[Version] = field(default_factory=list)
    """The earlier job's sources that the changes or the places quote."""


def compare(before: Snapshot | None, after: Snapshot, readers: Readers) -> Comparison:
    """Finds what changed from one job to the next. With no earlier job, it only makes the baseline."""
    if not before:
        places = [place.model_copy(update={"failed_runs": int(bool(place.failure))}) for place in after.places]
        return Comparison(Changes(before=None, after=after.side), places)
    return _Comparer(before, after, readers).run()


class _SentencePool:
    """Holds the sentences of some quotes. A cheap count of shared words keeps the careful tests to a few."""

    def __init__(self, quoted: Iterable[tuple[Place, Tracked]]) -> None:
        self._entries: list[tuple[set[str], str, Place, Quote]] = []
        for place, tracked in quoted:
            self.add(place, tracked.quote)

    def add(self, place: Place, quote: Quote) -> None:
        self._entries += [(set(terms(unit.text)), unit.text, place, quote) for unit in units_in(quote)]

    def near(self, sentence: str) -> Iterator[tuple[str, Place, Quote]]:
        ours = set(terms(sentence))
        for theirs, text, place, quote in self._entries:
            if len(ours & theirs) >= LIKELY_REPEAT * min(len(ours), len(theirs)):
                yield text, place, quote

    def repeats(self, sentence: str) -> bool:
        return any(agreement_of(text, sentence) for text, _, _ in self.near(sentence))


class _Comparer:
    def __init__(self, before: Snapshot, after: Snapshot, readers: Readers) -> None:
        self._before, self._after, self._readers = before, after, readers
        self._result = Comparison(Changes(before=before.side, after=after.side))
        self._asked = {question.text for question in before.report.questions}
        self._source_of = cache(after.folder.source)
        self._answers = {k: v for place in before.places for t in place.tracked for k, v in t.answers.items()}
        self._answered = {label for place in after.places for t in place.tracked for label in t.answers}
        self._findings: list[tuple[tuple[int, int], FindingChange]] = []
        """Each with its seriousness."""
        self._arrivals: list[tuple[Place, Tracked]] = []
        """Stated in the later job, and not to be found in what the earlier one read or asked."""
        self._standing: list[tuple[Place, Tracked]] = []

    def run(self) -> Comparison:
        for old, new in _matched_places(self._before, self._after):
            if new and new.source and new.is_gone and old and old.source and not old.is_gone:  # read from the archive
                self._carry(old, new.model_copy(update={"failure": new.unread}))
            elif new and new.source and old and old.source:
                self._compare_versions(old, new)
            elif new and new.source:
                self._welcome(old, new)
            else:
                self._carry(old, new)
        self._judge_arrivals()
        # The same bytes may be at several addresses.
        ordered = [change for _, change in sorted(self._findings, key=lambda weighed: weighed[0])]
        once = {(c.kind, _span(c.before), _span(c.after)): c for c in ordered}
        changes = self._result.changes
        changes.findings = list(once.values())
        changes.sources.sort(key=lambda change: list(SourceKind).index(SourceKind(change.kind)))
        return self._result

    def _welcome(self, old: Place | None, new: Place) -> None:
        is_known = bool(old and old.text_sha256 == new.text_sha256)
        if not is_known:
            self._note_source(new, SourceKind.NEW)
        self._arrivals += [
            (new, t) for t in new.tracked if t.can_be_news and (not is_known or t.question not in self._asked)
        ]
        self._result.places.append(new)

    def _carry(self, old: Place | None, new: Place | None) -> None:
        """The later job has no version of the place, so the last good one stays the baseline."""
        place = (old or new or Place(url="")).model_copy()
        place.is_gone = new.is_gone if new else self._after.has_lost(place)
        place.failure = new.failure if new else self._after.why_missing(place)
        place.failed_runs = 1 if place.is_gone and not (old and old.is_gone) else place.failed_runs + 1
        place.given = new.given if new else place.given and (place.is_local or place.is_gone)
        only_seen = [Place(url=place.url, text_sha256=place.text_sha256)] if place.text_sha256 else []
        if not place.is_followed:
            self._result.places += only_seen
            return
        if place.source or not place.is_local:  # a file that could never be read is a gap in the report, not news
            kind = SourceKind.GONE if place.is_gone and place.source else SourceKind.UNCHECKED
            self._note_source(place, kind, reason=place.failure, runs=place.failed_runs)
        stated = [tracked for tracked in place.tracked if tracked.stated]
        for tracked in stated:
            self._note_finding(FindingKind.UNCHECKED, tracked.question, before=(place, tracked.quote))
        if new or stated or not place.is_gone:
            is_out_of_reach = not new and self._after.searched_otherwise_for(place)  # so it is reported only once
            self._result.places += only_seen if is_out_of_reach else [place]
            self._result.older += [Version.at(place, self._before.folder)] if place.source else []

    def _compare_versions(self, old: Place, new: Place) -> None:
        furniture = Furniture(old.history or History(), new.is_local)
        if old.text_sha256 == new.text_sha256 and not old.tracked:
            self._welcome(old, new.model_copy(update={"history": furniture.history()}))
            return
        earlier, stored = Version.at(old, self._before.folder), Version.at(new, self._after.folder)
        later = stored
        if old.source == new.source:  # the same bytes, however well they were read
            earlier = Version(stored.folder, stored.source, stored.document, earlier.tracked_in(stored))
        elif earlier.source.extractor != later.source.extractor:  # an upgrade is not news
            earlier, later = earlier.read_again(self._readers), later.read_again(self._readers)
        elif earlier.source.connector and earlier.text != later.text:  # nor is a connector's new way of writing
            earlier = earlier.read_again(self._readers)
        alignment = Alignment(earlier.document, later.document) if earlier.text != later.text else None
        if alignment:
            revision = Revision(earlier, later, alignment, self._readers, furniture.is_rotating)
            if failure := revision.reason_to_doubt(new.unread):
                self._carry(old, new.model_copy(update={"failure": failure}))
                return
            self._note_revision(old, new, revision, furniture)
        self._arrivals += [(new, t) for t in later.tracked if t.stated and t.question not in self._asked]

        # A quote that has fallen out of the report is still watched.
        carried = earlier.tracked_in(stored, alignment if later is stored else None)
        quoted_before = {tracked.quote.text for tracked in earlier.tracked}
        self._standing += [(new, t) for t in carried if t.stated and t.quote.text in quoted_before]
        for tracked in carried:
            tracked.answers = {label: value for label, value in tracked.answers.items() if label not in self._answered}
        merged: dict[object, Tracked] = {}
        for tracked in sorted(carried + new.tracked, key=lambda tracked: tracked.stated):
            answers = merged.get(_span(tracked.quote), tracked).answers | tracked.answers
            merged[_span(tracked.quote)] = tracked.model_copy(update={"answers": answers})
        history = furniture.history(alignment.new if alignment else None)
        self._result.places.append(new.model_copy(update={"tracked": list(merged.values()), "history": history}))

    def _note_revision(self, old: Place, new: Place, revision: Revision, furniture: Furniture) -> None:
        earlier, later, alignment = revision.earlier, revision.later, revision.alignment
        edits, moving = [], set()
        for edit in revision.edits:
            if furniture.explains(edit):
                moving |= {edit.removed, edit.added}
            else:
                edits.append(edit)
        if lines := [unit.text for unit in alignment.added if unit in moving]:
            self._result.changes.moving[new.url] = lines
        if old.is_followed or new.is_followed:
            for edit in edits:
                self._note_edit(old, new, revision, edit)
        edits = [edit for edit in edits if edit.tracked or not revision.is_shift(edit)]
        if edits:
            added = [later.quote(unit) for unit in alignment.added if unit not in moving]
            removed = [earlier.quote(unit) for unit in alignment.removed if unit not in moving]
            is_reworded = all(map(revision.says_the_same, edits))
            self._note_source(new, SourceKind.CHANGED, added=added, removed=removed, is_reworded=is_reworded)
            self._result.older.append(earlier)

    def _note_edit(self, old: Place, new: Place, revision: Revision, edit: Edit) -> None:
        if not edit.tracked:
            return
        question, was = edit.tracked.question, edit.was or edit.now
        before = (old, revision.earlier.quote(edit.removed)) if edit.removed else None
        after = (new, revision.later.quote(edit.added)) if edit.added else None
        if revision.says_the_same(edit):
            self._result.changes.reworded.append(_finding_change(REWORDED, question, before, after, was))
        elif edit.is_revision:
            self._note_finding(FindingKind.CHANGED, question, before, after, edit.move, edit.now, was)
        else:
            if before and edit.was and revision.later.shows_outside(before[1].text, self._readers):
                self._note_finding(
                    FindingKind.UNCHECKED, edit.was.question, before, None, OUTSIDE_MAIN_TEXT, was=edit.was
                )
            elif before and edit.was:
                self._note_finding(FindingKind.REMOVED, edit.was.question, before, was=edit.was)
            is_news = edit.now and edit.now.can_be_news
            if after and edit.now and is_news and not revision.earlier.shows_outside(after[1].text, self._readers):
                self._arrivals.append((new, edit.now.model_copy(update={"quote": after[1]})))

    def _judge_arrivals(self) -> None:
        """Each is a repeat of what is known, a contradiction of it, or new."""
        if not self._arrivals:
            return
        known = _SentencePool((place, t) for place in self._before.places for t in place.tracked if t.can_be_news)
        for change in [*(change for _, change in self._findings), *self._result.changes.reworded]:
            if change.after:
                known.add(Place(url=""), change.after)
        standing = _SentencePool(self._standing)
        # Of two findings with one quote, the one that weighs more must be the news.
        for place, tracked in sorted(self._arrivals, key=lambda one: (one[1].red_flag or inf, not one[1].answers)):
            quote = tracked.quote
            news = [unit.text for unit in units_in(quote) if not known.repeats(unit.text)]
            if not news:
                continue
            known.add(place, quote)
            rival = next((rival for sentence in news for rival in self._rivals(sentence, tracked, standing)), None)
            kind = FindingKind.CONTRADICTED if rival else FindingKind.NEW
            self._note_finding(kind, tracked.question, rival, (place, quote), now=tracked)

    def _rivals(self, sentence: str, tracked: Tracked, standing: _SentencePool) -> Iterator[tuple[Place, Quote]]:
        """The quotes from other sources that a report would set against the sentence."""
        subjects = tuple(q.subject for q in self._after.report.questions if q.subject and q.text == tracked.question)
        for text, place, other in standing.near(sentence):
            pair = self._said(sentence, tracked.quote, subjects), self._said(text, other, subjects)
            if other.source != tracked.quote.source and relate(*pair, subjects) == Relation.CONFLICT:
                yield place, other

    def _said(self, sentence: str, quote: Quote, subjects: tuple[str, ...]) -> QuoteInContext:
        source, scale = self._source_of(quote.source), scale_in_place(quote.place or "")
        return QuoteInContext(
            sentence, quote.source, source.title, source.published, organisations=subjects, scale=scale
        )

    def _note_source(self, place: Place, kind: SourceKind, **details: object) -> None:
        facts = {"url": place.url, "kind": kind, "name": place.name, "given": place.given}
        self._result.changes.sources.append(SourceChange.model_validate(facts | details))

    def _note_finding(
        self,
        kind: FindingKind,
        question: str,
        before: tuple[Place, Quote] | None = None,
        after: tuple[Place, Quote] | None = None,
        detail: str = "",
        now: Tracked | None = None,
        was: Tracked | None = None,
    ) -> None:
        change = _finding_change(kind, question, before, after, was)
        change.detail = detail
        if now:
            change.red_flag, change.about = now.flag_label, now.about
            change.moved = list(self._moves(change, now, was))
        self._findings.append((_seriousness(change, now), change))

    def _moves(self, change: FindingChange, now: Tracked, was: Tracked | None) -> Iterator[Move]:
        """An answer moves only with its evidence, and not when the same texts are merely ranked in another order."""
        earlier = self._answers | (was.answers if was and was is not now else {})
        ours, theirs = (set(terms(quote.text if quote else "")) for quote in (change.before, change.after))
        for label, value in now.answers.items():
            former = earlier.get(label, value)
            is_in_the_edit = {former, value} == {"Yes", "No"} or set(terms(f"{former} {value}")) & (ours ^ theirs)
            if is_in_the_edit and former != value and relate_values(former, value) != Relation.SAME:
                yield Move(label=label, was=former, now=value)


def _finding_change(
    kind: str, question: str, before: tuple[Place, Quote] | None, after: tuple[Place, Quote] | None, was: Tracked | None
) -> FindingChange:
    change = FindingChange(kind=kind, question=question, was_lead=bool(was and not was.stated))
    if before:
        change.before_url, change.before = before[0].url, before[1]
    if after:
        change.after_url, change.after = after[0].url, after[1]
    return change


def _seriousness(change: FindingChange, now: Tracked | None) -> tuple[int, int]:
    """The least is the most serious: the first page's red flags, answers that moved, lesser flags, then the rest."""
    flag = now.red_flag if now else 0
    if change.red_flag:
        return 0, flag
    if change.moved:
        return 1, 0
    return (2, flag) if flag else (3, list(FindingKind).index(FindingKind(change.kind)))


def _span(quote: Quote | None) -> tuple[str, int, int] | None:
    return (quote.source, quote.start, quote.end) if quote else None


def _matched_places(before: Snapshot, after: Snapshot) -> list[tuple[Place | None, Place | None]]:
    """Pairs the places by address. A file may also have been moved, renamed, or saved again under a new name."""

    def title(snapshot: Snapshot, place: Place) -> str | None:
        return snapshot.folder.source(place.source).title if place.is_local and place.source else None

    def fixed(key: _Key) -> _Key:
        """A mailbox's messages are numbered by position, so only their text tells which is which."""
        return lambda snapshot, place: None if _IN_MAILBOX.search(place.url) else key(snapshot, place)

    def text(_: Snapshot, place: Place) -> str | None:
        return place.text_sha256

    keys = [fixed(lambda _, place: place.url), fixed(lambda _, place: place.name), text, fixed(title)]
    olds, news = list(before.places), dict(enumerate(after.places))
    pairs: list[tuple[Place | None, Place | None]] = []
    for key in keys:
        waiting = defaultdict(list)
        for number, place in news.items():
            waiting[key(after, place)].append(number)
        unmatched = []
        for old in olds:
            numbers = waiting.get(value, []) if (value := key(before, old)) else []
            if len(numbers) == 1 or (numbers and key is text):
                pairs.append((old, news.pop(numbers.pop())))
            else:
                unmatched.append(old)
        olds = unmatched
    return [*pairs, *((old, None) for old in olds), *((None, new) for new in news.values())]
