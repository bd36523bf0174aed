"""Sets a report's findings against each other, into disagreements, allegations and a timeline."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from shoeleather.records import Finding, Source
from shoeleather.records.reports import Account, Allegation, Disagreement, Moment, Proceeding
from shoeleather.rules.allegations.cases import Case, may_be_of_namesake
from shoeleather.rules.confidence import Support
from shoeleather.rules.conflicts.clashes import Clash, find_clashes
from shoeleather.rules.timeline import event_dates
from tasks.analyse.credibility import Credibility
from tasks.analyse.matters import Matter, as_said, cases_in, matters
from tasks.answer.library import Library
from tasks.evidence import Evidence, Excerpt, Key
from tasks.plan.questions import Plan


def disagreements_in(
    matter: Matter, clashes: Sequence[Clash], repeats: Mapping[Key, Sequence[Finding]], credibility: Credibility
) -> list[Disagreement]:
    """`repeats` gives the findings that say what an excerpt says."""
    found = []
    for related in _related(clashes):
        sides = _sides(related)
        value = {at: text for c in reversed(related) for at, text in zip((c.first, c.second), c.values, strict=True)}
        findings = [list({f.id: f for at in side for f in repeats[matter.excerpts[at].key]}.values()) for side in sides]
        supports = list(map(credibility.support, findings))
        asking = [q for side in sides for at in side for q in matter.questions[matter.excerpts[at].key]]
        specific = [question for question in asking if not (question.topic and question.topic.is_collection)]
        accounts = [
            Account(
                value=value[side[0]],
                finding_ids=[finding.id for finding in own],
                independent_sources=credibility.independent(own),
                source_class=support.source_class,
            )
            for side, own, support in zip(sides, findings, supports, strict=True)
        ]
        disagreement = Disagreement(
            kind=related[0].kind,
            question_ids=list(dict.fromkeys(question.id for question in specific or asking)),
            sides=accounts,
            is_update=related[0].is_update,
        )
        if not disagreement.is_update:
            _weigh(disagreement, supports)
        found.append(disagreement)
    return found


def merged(disagreements: Sequence[Disagreement]) -> list[Disagreement]:
    """Two questions may meet the same one."""
    distinct: dict[frozenset[str], Disagreement] = {}
    for disagreement in disagreements:
        first = distinct.setdefault(frozenset(disagreement.finding_ids), disagreement)
        first.question_ids = list(dict.fromkeys(first.question_ids + disagreement.question_ids))
    return list(distinct.values())


def _related(clashes: Sequence[Clash]) -> list[list[Clash]]:
    """Those that are about the same value in the same quote belong together."""
    group_of: dict[tuple[object, ...], list[Clash]] = {}
    for clash in clashes:
        small, large = sorted((group_of.setdefault(end, []) for end in _ends(clash)), key=len)
        if small is not large:
            large += small
            group_of |= {end: large for moved in (*small, clash) for end in _ends(moved)}
        large.append(clash)
    return list({id(group): group for group in group_of.values()}.values())


def _ends(clash: Clash) -> list[tuple[object, ...]]:
    pairs = zip((clash.first, clash.second), clash.values, strict=True)
    return [(clash.kind, clash.is_update, *pair) for pair in pairs]


def _sides(clashes: Sequence[Clash]) -> list[list[int]]:
    """Quotes that do not clash with each other are on one side."""
    opposed, earlier = defaultdict(set), defaultdict(set)
    for clash in clashes:
        opposed[clash.first].add(clash.second)
        opposed[clash.second].add(clash.first)
        earlier[clash.second].add(clash.first)
    sides: list[list[int]] = []
    for at in sorted(opposed, key=lambda at: (len(earlier[at]), at)):
        if side := next((side for side in sides if not opposed[at] & set(side)), None):
            side.append(at)
        else:
            sides.append([at])
    return sides


def _weigh(disagreement: Disagreement, supports: Sequence[Support]) -> None:
    for account, support in zip(disagreement.sides, supports, strict=True):
        others = [other for other in supports if other is not support]
        if all(support.outweighs(other) for other in others):
            rival = max(others, key=lambda other: (other.weight, other.independent))
            most = max(other.independent for other in others)
            reasons = []
            if support.independent > max(most, 1):
                reasons.append(f"{support.independent} independent sources against {most}")
            if support.weight > rival.weight:
                reasons.append(f"a source classed “{support.source_class}” against one classed “{rival.source_class}”")
            account.better_supported, disagreement.reason = True, ", and ".join(reasons)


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


def analyse(
    plan: Plan,
    evidence: Mapping[str, Evidence],
    repeats: Mapping[Key, list[Finding]],
    credibility: Credibility,
    library: Library,
) -> Analysis:
    """`repeats` gives, for each stated quote, the findings that say the same."""
    analysis = Analysis()
    moments: set[tuple[str, str]] = set()
    for matter in matters(plan.questions, evidence):
        matter.excerpts = [excerpt for excerpt in matter.excerpts if excerpt.key in repeats]
        ids = [repeats[excerpt.key][0].id for excerpt in matter.excerpts]
        said = as_said(matter.excerpts, matter.subjects, plan, library.index)
        analysis.allegations += [_allegation(case, ids, matter.via) for case in cases_in(matter, said, library)]
        # Under a person's name alone, two quotes that differ may simply be about two people.
        if matter.excerpts and not matter.excerpts[0].may_be_namesake:
            analysis.disagreements += disagreements_in(
                matter, find_clashes(said, matter.subjects), repeats, credibility
            )
            moments |= {
                (date, id_)
                for id_, excerpt in zip(ids, matter.excerpts, strict=True)
                for date in _events_in(excerpt, library.index.sources[excerpt.source])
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
