"""What only a person can do next: ask for records, and offer a right of reply."""

from collections.abc import Sequence

from shoeleather.records import QuestionStatus, Report
from shoeleather.records.reports import Allegation, FollowUp
from shoeleather.rules.allegations.cases import may_be_of_namesake
from shoeleather.text.name_matching import name_key
from tasks.intake.planning import Plan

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
