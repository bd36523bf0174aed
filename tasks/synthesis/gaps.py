"""What a job could not check."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from shoeleather.records import CORPUS, Attempt, Gap, last_lookups, unanswered_queries
from shoeleather.text.plurals import counted
from tasks.answer.evidence import Evidence
from tasks.answer.selection import LASTING
from tasks.intake.planning import Inquiry

_TOO_MANY_ALIKE = 'More entries are like the name than the job keeps. See "Screening".'


def gaps_in_coverage(attempts: Sequence[Attempt]) -> list[Gap]:
    """One for each file or page, and one for each way in which a search provider or connector failed."""
    latest = {
        (attempt.action, attempt.where, attempt.what): attempt for attempt in attempts if attempt.action == "search"
    }
    failed_searches: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for attempt in latest.values():
        if attempt.fell_short:
            failed_searches[attempt.where, attempt.outcome, attempt.detail].append(attempt.what)
    gaps = [
        Gap(kind=outcome, target=f"{provider} ({counted(len(queries), 'search', 'searches')})", reason=detail)
        for (provider, outcome, detail), queries in failed_searches.items()
    ]
    failed_lookups: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for attempt in (attempt for attempt in last_lookups(attempts) if attempt.fell_short):
        # A screening's detail differs with each name, and what failed does not.
        rows = attempt.lookup.screenings if attempt.lookup else []
        failures = " ".join(dict.fromkeys(row.reason for row in rows if row.is_incomplete))
        reason = (failures or _TOO_MANY_ALIKE) if rows else attempt.detail
        failed_lookups[attempt.where, attempt.outcome, reason].append(attempt.what)
    gaps += [
        Gap(kind=outcome, target=f"{connector}: {'; '.join(dict.fromkeys(queries))}", reason=detail)
        for (connector, outcome, detail), queries in failed_lookups.items()
    ]
    # What a record lacks is already its lookup's gap.
    reads = (
        attempt for attempt in attempts if attempt.action == "read" and attempt.fell_short and not attempt.is_record
    )
    return gaps + [Gap(kind=attempt.outcome, target=attempt.what, reason=attempt.detail) for attempt in reads]


def gaps_in_evidence(questions: Sequence[Inquiry], evidence: Mapping[str, Evidence]) -> list[Gap]:
    """What the limits of a ranking left out."""
    found = [(question, evidence[question.id]) for question in questions]
    gaps = []
    if topics := dict.fromkeys(q.topic.name for q, own in found if q.topic and own.unweighed):
        target = counted(sum(own.unweighed for _, own in found), "less likely passage")
        reason = f"They were ranked by their words and not read closely. Topics: {'; '.join(topics)}."
        gaps.append(Gap(kind="unread", target=target, reason=reason))
    if names := list(dict.fromkeys(name for _, own in found for name in own.unfollowed)):
        reason = f"The sources link them to the subject, and they were not followed: {'; '.join(names)}."
        gaps.append(Gap(kind="not_asked", target=counted(len(names), "name"), reason=reason))
    return gaps


def could_not_look(attempts: Sequence[Attempt]) -> bool:
    """Whether finding nothing would say more about an outage than about the subject."""
    pages = [attempt for attempt in attempts if attempt.action == "read" and attempt.where != CORPUS]
    nothing_read = any(attempt.fell_short for attempt in attempts) and not any(attempt.source for attempt in attempts)
    return (
        bool(unanswered_queries(attempts)) or nothing_read or (bool(pages) and not any(page.source for page in pages))
    )


def flags_set_aside(evidence: Iterable[Evidence]) -> list[Gap]:
    """A source can talk a model into dropping what matters most, so that is never silent."""
    flagged = [e for found in evidence for e in found.excerpts if e.flag and e.flag.seriousness >= LASTING]
    kept = {excerpt.flag.name for excerpt in flagged if excerpt.flag and excerpt.answers}
    if not (lost := [e for e in flagged if e.flag and e.flag.name not in kept]):
        return []
    target = f"{counted(len(lost), 'possible red flag')} that the model set aside"
    return [Gap(kind="set_aside", target=target, reason='Read them, under "Open questions" or in the appendix.')]
