"""Testing the plan's hypotheses against the stated quotes."""

from collections.abc import Mapping, Sequence

from shoeleather.records.reports import Allegation, Disagreement, Hypothesis, HypothesisStatus
from shoeleather.rules.hypotheses import stance_on
from shoeleather.rules.quotes import QuoteInContext

MAX_QUOTES = 3


def weigh(hypothesis: Hypothesis, quotes: Mapping[str, QuoteInContext], subjects: Sequence[str]) -> Hypothesis:
    """A quote must plainly state it or its opposite."""
    stances = {finding_id: stance_on(hypothesis.text, said, subjects) for finding_id, said in quotes.items()}
    supported_by = [finding_id for finding_id, stance in stances.items() if stance == "for"][:MAX_QUOTES]
    contradicted_by = [finding_id for finding_id, stance in stances.items() if stance == "against"][:MAX_QUOTES]
    status = HypothesisStatus.OPEN
    if bool(supported_by) != bool(contradicted_by):
        status = HypothesisStatus.CONFIRMED if supported_by else HypothesisStatus.REFUTED
    return hypothesis.model_copy(
        update={"status": status, "supported_by": supported_by, "contradicted_by": contradicted_by}
    )


def reopened(
    hypotheses: Sequence[Hypothesis], disputes: Sequence[Disagreement], allegations: Sequence[Allegation]
) -> list[Hypothesis]:
    """What another source contradicts, or a court has since set aside, settles nothing."""
    doubtful = {f for dispute in disputes if dispute.kind == "contradiction" for f in dispute.finding_ids}
    doubtful |= {step.finding_id for a in allegations if a.status == "dismissed" for step in a.steps[:-1]}
    return [
        h.model_copy(update={"status": HypothesisStatus.OPEN})
        if doubtful & {*h.supported_by, *h.contradicted_by}
        else h
        for h in hypotheses
    ]
