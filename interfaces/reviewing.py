"""Accepting and rejecting findings. Every interface does so through this."""

from collections.abc import Mapping
from datetime import timedelta

from interfaces.control import show_sign_offs
from shoeleather.errors import UsageError
from shoeleather.records import Finding, ReviewStatus
from shoeleather.records.printable import plain
from shoeleather.report.signoff.applying import reviewed_findings, unreviewed_report
from shoeleather.report.signoff.decisions import Decision, add_decisions, decisions_in, place_of
from shoeleather.settings import Settings
from shoeleather.store.folder import JobFolder
from tasks.publishing import amending

MAX_NOTE = 2000

Verdict = tuple[ReviewStatus, str]
"""With its note."""


def decide(folder: JobFolder, settings: Settings, verdicts: Mapping[str, Verdict]) -> list[Finding]:
    """By finding's id, with or without its zeros. Returns those findings as they now stand."""
    with amending(folder, settings):
        findings = {finding.id: finding for finding in unreviewed_report(folder).findings}
        decisions = [_decision(folder, findings, given, *verdict) for given, verdict in verdicts.items()]
        for earlier in decisions_in(folder):  # the latest stands, and another machine's clock may be ahead
            for decision in decisions:
                decision.at = max(decision.at, earlier.at + timedelta.resolution)
        add_decisions(folder, decisions)
    show_sign_offs(settings, [folder])
    return [finding for finding in reviewed_findings(folder) if finding.id in map(_full_id, verdicts)]


def _full_id(given: str) -> str:
    return given.strip().zfill(6)


def _decision(
    folder: JobFolder, findings: Mapping[str, Finding], given: str, status: ReviewStatus, note: str
) -> Decision:
    if not (finding := findings.get(_full_id(given))):
        raise UsageError(f"The report has no finding {given}. `research review {folder.path.name} --list` shows them.")
    if len(note) > MAX_NOTE:
        raise UsageError(f"A note has at most {MAX_NOTE:,} characters.")
    quote, note = finding.quotes[0], plain(note.encode(errors="replace").decode())
    return Decision(status=status, note=note, place=place_of(folder.source(quote.source)), quote=quote)
