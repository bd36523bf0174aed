"""What the stages tell someone who is watching."""

from collections import Counter
from collections.abc import Iterable, Sequence

from shoeleather.records import Attempt, Outcome, QuestionStatus
from shoeleather.store.folder import JobFolder
from shoeleather.text.plurals import counted
from tasks.answer.evidence import Evidence
from tasks.gather.searching import Search
from tasks.reading import Reading

MAX_WARNINGS = 10


def report_readings(folder: JobFolder, actor: str, readings: Sequence[Reading]) -> None:
    if readings:
        _warn(folder, actor, [reading.attempt for reading in readings])
        read = sum(reading.attempt.was_read for reading in readings)
        folder.log(actor, "read", f"Read {read:,} of {counted(len(readings), 'source')}.")


def report_searches(folder: JobFolder, searches: Sequence[Search]) -> None:
    if searches:
        _warn(folder, "gather", [attempt for search in searches for attempt in search.attempts])
        answered = sum(search.was_answered for search in searches)
        said = f"Got an answer to {answered} of {counted(len(searches), 'search', 'searches')}."
        if answered:
            folder.log("gather", "searched", said)
        else:
            folder.log("gather", "searched", f"{said} `research setup` chooses and tries a way to search.", "warning")


def report_lookups(folder: JobFolder, lookups: Sequence[Attempt]) -> None:
    if lookups:
        failed = [lookup for lookup in lookups if lookup.fell_short and lookup.outcome != Outcome.PARTIAL]
        _warn(folder, "gather", failed)
        answered = f"{len(lookups) - len(failed)} of {counted(len(lookups), 'lookup')}"
        folder.log("gather", "looked_up", f"Got an answer to {answered} in public records.")


def report_evidence(folder: JobFolder, round_number: int, evidence: Iterable[Evidence]) -> None:
    counts = Counter(found.status for found in evidence)
    tally = ", ".join(f"{counts[status]} {status}" for status in QuestionStatus if counts[status])
    folder.log("gather", "ranked", f"Questions after round {round_number}: {tally}.")


def _warn(folder: JobFolder, actor: str, attempts: Sequence[Attempt]) -> None:
    problems = {
        f"{attempt.what if attempt.action == 'read' else attempt.where} ({attempt.outcome}): {attempt.detail}": None
        for attempt in attempts
        if attempt.fell_short
    }
    for number, problem in enumerate(problems):
        folder.log(actor, "gap", problem, "warning" if number < MAX_WARNINGS else "debug")
