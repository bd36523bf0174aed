"""Says what a job could not check, and what only a person can do next."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from shoeleather.records import CORPUS, Attempt, Gap, QuestionStatus, Report, last_lookups, unanswered_queries
from shoeleather.records.reports import Allegation, FollowUp
from shoeleather.rules.allegations.cases import may_be_of_namesake
from shoeleather.settings.playbooks import LASTING
from shoeleather.text.name_matching import name_key
from shoeleather.text.plurals import counted
from tasks.evidence import Evidence
from tasks.plan.questions import Inquiry, Plan

_WHY = {QuestionStatus.UNANSWERED: "Nothing that was read answers", QuestionStatus.PARTIAL: "Only partly answered"}


def follow_ups(report: Report, plan: Plan) -> list[FollowUp]:
    requests = {question.id: question.topic.request for question in plan.questions if question.topic}
    official = [row for row in report.screenings if row.connector == "sanctions"]
    if official and all(row.dated and not row.is_incomplete for row in official):  # the job has done it
        screened = {one.question_id for one in plan.lookups if one.connector == "sanctions" and one.screens}
        requests = {key: request for key, request in requests.items() if key not in screened}
    records = [
        FollowUp(kind="record", target=requests[q.id], reason=f"{_WHY[QuestionStatus(q.status)]}: {q.text}")
        for q in report.questions
        if requests.get(q.id) and q.status in _WHY
    ]
    for dispute in (disagreement for disagreement in report.disagreements if not disagreement.is_update):
        values = " and ".join(f"“{side.value}”" for side in dispute.sides if side.value) or "each account"
        target, cited = f"The original records behind {values}", [side.finding_ids[0] for side in dispute.sides]
        records.append(FollowUp(kind="record", target=target, reason="The sources disagree.", finding_ids=cited))
    return records + _replies(report.allegations)


def _replies(allegations: Sequence[Allegation]) -> list[FollowUp]:
    """Someone who may be only a namesake is not to be approached on this evidence."""
    owed: dict[str, tuple[str, list[Allegation]]] = {}
    for allegation in (a for a in allegations if not may_be_of_namesake(a)):
        for name in allegation.accused or [""]:
            owed.setdefault(name_key(name), (name or "Whoever is accused in these quotes", []))[1].append(allegation)
    replies = []
    for name, against in owed.values():
        unanswered = sum(not allegation.denials for allegation in against)
        found = "No response was matched" if unanswered == len(against) else "A response is quoted"
        reason = f"{found}{' to only some of this' if 0 < unanswered < len(against) else ''}."
        cited = [allegation.steps[0].finding_id for allegation in against]
        replies.append(FollowUp(kind="reply", target=name, reason=reason, finding_ids=cited))
    return replies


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
