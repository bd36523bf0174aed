"""Words the changes between two jobs as a tally, as Markdown, or in two columns."""

import textwrap
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import groupby, zip_longest

from shoeleather.records import Finding, Quote
from shoeleather.records.changes import REWORDED, Changes, FindingChange, FindingKind, SourceKind
from shoeleather.records.printable import plain
from shoeleather.report.markdown import Markdown, escape, link
from shoeleather.report.render import render
from shoeleather.text.plurals import counted

MIN_COLUMN = 24


def tally(changes: Changes) -> str:
    if not changes.before:
        return "Nothing to compare with yet"
    findings, sources = changes.counts["findings"], changes.counts["sources"]
    parts = [f"{count} {kind}" for kind, count in findings.items() if count and kind != FindingKind.UNCHECKED]
    unchecked = sources[SourceKind.UNCHECKED] + sources[SourceKind.GONE]
    searches = changes.after.unanswered_searches
    is_partial = bool(unchecked or searches or findings[FindingKind.UNCHECKED])
    unchanged = "No finding changed in what was read" if is_partial else "No finding changed"
    said = f"Findings: {', '.join(parts)}" if parts else unchanged
    if changes.reworded:
        said += f". {counted(len(changes.reworded), 'sentence')} reworded"
    if edited := sources[SourceKind.CHANGED]:
        said += f". The text of {counted(edited, 'source')} changed"
    if unchecked:
        said += f". {counted(unchecked, 'source')} could not be checked"
    return said + (f". {counted(searches, 'search', 'searches')} got no answer" if searches else "")


def label_of(changes: Changes, url: str | None) -> str:
    """A file is known by its name, not by where it is on this machine."""
    if url and url.startswith("file:"):
        return next((source.name for source in changes.sources if source.url == url), url.rpartition("/")[2])
    return url or ""


def render_changes(changes: Changes, goal: str, receipts: Iterable[Finding] = ()) -> str:
    """A quote that is among `receipts` gets a link to `#f` and its id."""
    ids = {finding.key: finding.id for finding in receipts}

    def cited(quote: Quote, label: str) -> Markdown:
        return Markdown(f" [{label}](#f{escape(ids[quote.key])})" if quote.key in ids else "")

    def where(url: str | None, quote: Quote | None = None) -> Markdown:
        return Markdown(link(label_of(changes, url)) + (f", {escape(quote.where)}" if quote and quote.where else ""))

    hosts = sorted({*changes.after.hosts, *(changes.before.hosts if changes.before else ())})
    values = {"tally": tally(changes), "where": where, "cited": cited, "marked": _marked, "hosts": hosts}
    # A kind's heading comes again wherever the order of seriousness returns to it.
    groups = [(kind, list(some)) for kind, some in groupby(changes.findings + changes.reworded, lambda one: one.kind)]
    moves = dict.fromkeys(move.line for change in changes.findings for move in change.moved)
    return render("changes.md", changes=changes, goal=goal, groups=groups, moves=moves, **values)


def side_by_side(changes: Changes, width: int) -> str:
    """Plain text in two columns: the earlier job on the left."""
    column = max((width - 3) // 2, MIN_COLUMN)

    def row(left: str, right: str) -> list[str]:
        lines = zip_longest(textwrap.wrap(plain(left), column), textwrap.wrap(plain(right), column), fillvalue="")
        return [f"{before:<{column}} | {after}".rstrip() for before, after in lines]

    sides = [side for side in (changes.before, changes.after) if side]
    lines = [f"{tally(changes)}.", "", *row(*(side.job_id for side in sides))]
    for name in ("sources", "findings", "statements", "gaps"):
        lines += row(*(f"{name}: {getattr(side, name)}" for side in sides))
    lines += row(*("hosts: " + ", ".join(f"{host} ({n})" for host, n in side.hosts.items()) for side in sides))
    for change in changes.findings + changes.reworded:
        lines += ["", plain(f"{change.kind.upper()}: {change.question} {change.detail}")]
        lines += [move.line for move in change.moved]
        lines += row(*(f"“{quote.text}”" if quote else "" for quote in (change.before, change.after)))
        lines += row(label_of(changes, change.before_url), label_of(changes, change.after_url))
    for source in changes.sources:
        lines += ["", plain(f"SOURCE {source.kind.upper()}: {source.name or source.url} {source.reason}")]
        for removed, added in zip_longest(source.removed, source.added):
            lines += row(f"- {removed.text}" if removed else "", f"+ {added.text}" if added else "")
    return "\n".join(lines) + "\n"


def _marked(change: FindingChange, side: str) -> Markdown:
    """A side's quote, with the words that differ from the other side's in bold."""
    quote, other = (change.before, change.after) if side == "before" else (change.after, change.before)
    ours, theirs = (plain(each.text).split() if each else [] for each in (quote, other))
    parts = []
    for tag, start, end, _, _ in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if text := escape(" ".join(ours[start:end])):
            parts.append(f"**{text}**" if tag != "equal" and change.kind in (FindingKind.CHANGED, REWORDED) else text)
    return Markdown(f"“{' '.join(parts)}”")
