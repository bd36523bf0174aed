"""What a report says about its findings taken together."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from shoeleather.records import Source
from shoeleather.records.reports import Allegation, Disagreement, Moment, Proceeding
from shoeleather.rules.allegations.cases import Case, may_be_of_namesake
from shoeleather.rules.conflicts.clashes import find_clashes
from shoeleather.rules.timeline import event_dates
from tasks.answer.evidence import Excerpt
from tasks.answer.library import Library
from tasks.casebook import Casebook
from tasks.reasoning.disputes import disagreements_in, merged
from tasks.reasoning.matters import as_said, cases_in, matters
from tasks.reasoning.standing import Standing

MIN_MOMENTS = 3


@dataclass
class Analysis:
    disagreements: list[Disagreement] = field(default_factory=list)
    allegations: list[Allegation] = field(default_factory=list)
    timeline: list[Moment] = field(default_factory=list)

    @property
    def disputes(self) -> list[Disagreement]:
        return [disagreement for disagreement in self.disagreements if not disagreement.is_update]

    def companions(self) -> dict[str, list[str]]:
        """For each finding that would mislead alone, those that go with it, itself among them."""
        groups = [
            [side.finding_ids[0] for side in found.sides[-1 if found.is_update else 0 :]]
            for found in self.disagreements
        ]
        members = [disagreement.finding_ids for disagreement in self.disagreements]
        for allegation in (allegation for allegation in self.allegations if not may_be_of_namesake(allegation)):
            ends = [step.finding_id for step in (allegation.steps[0], allegation.steps[-1])]
            groups.append(ends + allegation.denials[:1])
            members.append(allegation.finding_ids)
        found: dict[str, list[str]] = {}
        for group, finding_ids in zip(groups, members, strict=True):
            for finding_id in finding_ids:
                found[finding_id] = list(dict.fromkeys([*found.get(finding_id, []), *group, finding_id]))
        # A joint charge that is brought in by one defendant's acquittal brings the other's conviction.
        return {key: list(dict.fromkeys(f for near in own for f in found[near])) for key, own in found.items()}


def analyse(book: Casebook, standing: Standing, library: Library) -> Analysis:
    points = [point for section in book.sections.values() for point in section.points]
    repeats = {point.findings[0].key: point.findings for point in points}
    analysis = Analysis()
    moments: set[tuple[str, str]] = set()
    for matter in matters(book.plan.questions, book.evidence):
        matter.excerpts = [excerpt for excerpt in matter.excerpts if excerpt.key in repeats]
        ids = [repeats[excerpt.key][0].id for excerpt in matter.excerpts]
        said = as_said(matter.excerpts, matter.subjects, book.plan, book.index)
        analysis.allegations += [_allegation(case, ids, matter.via) for case in cases_in(matter, said, library)]
        # Under a person's name alone, two quotes that differ may simply be about two people.
        if matter.excerpts and not matter.excerpts[0].may_be_namesake:
            analysis.disagreements += disagreements_in(matter, find_clashes(said, matter.subjects), repeats, standing)
            moments |= {
                (date, id_)
                for id_, excerpt in zip(ids, matter.excerpts, strict=True)
                for date in _events_in(excerpt, book.index.sources[excerpt.source])
            }
    analysis.disagreements = merged(analysis.disagreements)
    analysis.allegations = sorted(_without_parts(analysis.allegations), key=may_be_of_namesake)
    if len({date for date, _ in moments}) >= MIN_MOMENTS:
        analysis.timeline = [Moment(date=date, finding_id=finding_id) for date, finding_id in sorted(moments)]
    return analysis


def _events_in(excerpt: Excerpt, source: Source) -> list[str]:
    """In accounts, a bare year or a row's date is the period of a figure, and no event."""
    dates = [] if excerpt.is_in_ownership else event_dates(excerpt.text, excerpt.is_record)
    return [date for date in dates if not source.period or (len(date) > 4 and not excerpt.is_record)]


def _allegation(case: Case, ids: Sequence[str], via: str | None) -> Allegation:
    return Allegation(
        status=case.status,
        accused=[case.accused] if case.accused else [],
        steps=[
            Proceeding(status=s.status, speaker=s.speaker, date=s.date, finding_id=ids[s.index]) for s in case.steps
        ],
        denials=[ids[at] for at in case.denials],
        via=via,
    )


def _without_parts(allegations: list[Allegation]) -> list[Allegation]:
    """One question may have met only the start of a case that another holds in full."""
    kept: list[Allegation] = []
    for allegation in sorted(allegations, key=lambda a: (-len(a.finding_ids), not a.accused, bool(a.via))):
        if not any(_is_part(allegation, other) for other in kept):
            kept.append(allegation)
    return sorted(kept, key=allegations.index)


def _is_part(part: Allegation, whole: Allegation) -> bool:
    are_held = all(step in whole.steps for step in part.steps) and set(part.denials) <= set(whole.denials)
    return are_held and part.accused in ([], whole.accused)
