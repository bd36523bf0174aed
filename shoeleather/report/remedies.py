"""Parts a reason into what any reader of a report should know, and what only its operator can act on."""

import re
from collections.abc import Iterable, Sequence

from shoeleather.records import Attempt, Report

NOTES = "Notes for the operator"

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`-])")
_FOR_AN_OPERATOR = re.compile(
    r"(?<![\w-])--[a-z]|(?<![\w/.=-])[A-Z]{2,}(?:_[A-Z0-9]+)+(?![\w/-]|\.\w)|[`\"]research \w|: research \w"
)


def for_readers(reason: str) -> str:
    """Ends each sentence before the first clause that names an option, a variable or a command."""
    kept = []
    for sentence in _SENTENCE_END.split(reason):
        if not (found := _FOR_AN_OPERATOR.search(sentence)):
            kept.append(sentence)
        elif cause := sentence[: found.start()].rpartition("; ")[0]:
            kept.append(f"{cause}.")
    return " ".join(kept) or (reason and f'See "{NOTES}".')


def remedies(report: Report, attempts: Sequence[Attempt]) -> dict[str, list[str]]:
    """Gives each reason that `for_readers` shortens, in full, with the things that it was given for."""
    found: dict[str, dict[str, str]] = {}
    for what, reason in _reasons(report, attempts):
        if _FOR_AN_OPERATOR.search(reason):
            # A service is named once, with its query or without.
            found.setdefault(reason, {}).setdefault(what.partition(": ")[0], what)
    return {reason: list(things.values()) for reason, things in found.items()}


def _reasons(report: Report, attempts: Sequence[Attempt]) -> Iterable[tuple[str, str]]:
    yield from ((one.list_name, one.reason) for one in report.screenings)
    yield from ((gap.target, gap.reason) for gap in report.gaps)
    yield from ((one.where, one.detail) for one in attempts)
    yield from ((question.topic or question.text, question.missing) for question in report.questions)
    yield from ((table.name, part.reason) for table in report.tables for part in table.parts)
    yield from (("Archiving", source.archive_reason) for source in report.sources)
    yield from (("The model", probe.consequence) for probe in report.method.probes if not probe.passed)
    if ownership := report.ownership:
        reasons = [ownership.reason, *ownership.unchecked, *(spot.reason for spot in ownership.dark)]
        yield from (("Ownership", reason) for reason in reasons)
