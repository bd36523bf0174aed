"""A watch's changes without what was rejected. changes.json keeps all of them, so a decision can be taken back."""

from collections.abc import Callable

from shoeleather.records import Finding, Quote, ReviewStatus
from shoeleather.records.changes import REWORDED, Changes, FindingChange, FindingKind, SourceChange
from shoeleather.records.printable import plain
from shoeleather.report.signoff.decisions import with_reviews
from shoeleather.store.folder import JobFolder

LEFT_OUT = "What rested on rejected findings is left out."


def signed_off_changes(folder: JobFolder) -> Changes | None:
    """Returns the changes as they may be shown anywhere, or None for a job that is no finished run of a watch."""
    if not (changes := folder.changes()):
        return None
    reviewed = with_reviews(folder, [Finding(id="", claim="", quotes=[quote]) for quote in changes.quotes()])
    rejected = [one.quotes[0] for one in reviewed if one.review and one.review.status == ReviewStatus.REJECTED]
    if not rejected:
        return changes

    def stands(quote: Quote | None) -> bool:
        return quote not in rejected

    # One move, such as of the chief executive, is noted on both the sentence that went and the one that came.
    fallen = [move for one in changes.findings if not (stands(one.before) and stands(one.after)) for move in one.moved]
    for change in changes.findings:
        change.moved = [move for move in change.moved if move not in fallen]
    changes.findings = [left for change in changes.findings if (left := _what_stands(change, stands))]
    changes.reworded = [left for change in changes.reworded if (left := _what_stands(change, stands))]
    changes.sources = [kept for source in changes.sources if (kept := _with_standing_passages(source, stands))]
    words = {plain(quote.text) for quote in rejected}
    changes.moving = {url: [one for one in lines if plain(one) not in words] for url, lines in changes.moving.items()}
    changes.caveat = f"{changes.caveat} {LEFT_OUT}".strip()
    return changes


def _what_stands(change: FindingChange, stands: Callable[[Quote | None], bool]) -> FindingChange | None:
    """A quote that stands, and that replaced or contradicts a rejected one, is simply new."""
    if stands(change.before) and stands(change.after):
        return change
    if not (change.after and stands(change.after)) or change.kind == REWORDED:
        return None
    return change.model_copy(update={"kind": FindingKind.NEW, "before": None, "before_url": None, "detail": ""})


def _with_standing_passages(source: SourceChange, stands: Callable[[Quote | None], bool]) -> SourceChange | None:
    left = source.model_copy(
        update={"added": list(filter(stands, source.added)), "removed": list(filter(stands, source.removed))}
    )
    return left if left.added or left.removed or left == source else None
