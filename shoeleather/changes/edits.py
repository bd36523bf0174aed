"""What happened to the quoted sentences of one source between two versions."""

from collections.abc import Iterator
from dataclasses import dataclass

from shoeleather.changes.alignment import Alignment, Unit
from shoeleather.changes.records import Place, Tracked
from shoeleather.changes.versions import Version
from shoeleather.records import Origin
from shoeleather.rules.relating import Relation, agreement_of
from shoeleather.text.page_stamps import is_page_stamp

ERROR_PAGE_CHARACTERS = 600
# A page that keeps less than this share of its text is another page.
LITTLE = 0.2


@dataclass
class Edit:
    removed: Unit | None
    added: Unit | None
    tracked: Tracked

    @property
    def move(self) -> str:
        if self.removed and self.added and self.removed.key == self.added.key:
            return f"It stood under “{self.removed.heading}”, and now stands under “{self.added.heading}”."
        return ""


def quoted_edits(earlier: Version, later: Version, alignment: Alignment) -> Iterator[Edit]:
    edits: dict[tuple[Unit | None, Unit | None], Tracked] = {}
    for unit in alignment.removed:
        if tracked := earlier.tracking(unit):
            edits[unit, alignment.successor(unit)] = tracked
    for unit in alignment.added:
        if tracked := later.tracking(unit):
            edits.setdefault((alignment.predecessor(unit), unit), tracked)
    for (removed, added), tracked in edits.items():
        edit = Edit(removed, added, tracked)
        # A source that rounds its own figure, or makes it exact, has edited it.
        is_respelled = removed and added and not edit.move and agreement_of(removed.text, added.text) == Relation.SAME
        if not is_respelled and not all(is_page_stamp(unit.key) for unit in (removed, added) if unit):
            yield edit


def reason_to_doubt(new: Place, earlier: Version, later: Version, alignment: Alignment) -> str | None:
    """Why the later version may not be the source at all, or not all of it. Then it shows no removal."""
    if new.unread and any(earlier.tracking(unit) and not alignment.successor(unit) for unit in alignment.removed):
        return new.unread
    kept = sum(unit.span.length for unit in alignment.kept)
    if later.source.origin == Origin.LOCAL or kept >= LITTLE * len(earlier.text):
        return None
    if earlier.source.url != later.source.url:
        return f"It now leads to another page, {later.source.url}"
    # An error page may keep the site's name, but is then much shorter than what it stands in for.
    longest = len(earlier.text) * LITTLE if kept else ERROR_PAGE_CHARACTERS
    is_bare = len(later.text) < min(longest, ERROR_PAGE_CHARACTERS) and all(unit.is_label for unit in alignment.kept)
    if is_bare and not any(map(alignment.predecessor, alignment.added)):
        return "A short page with nothing of the old one has taken its place. It may be an error page."
    return None
