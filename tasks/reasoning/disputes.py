"""Clashes between quotes, gathered into disagreements with their sides."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from shoeleather.records import Finding
from shoeleather.records.reports import Account, Disagreement
from shoeleather.rules.confidence import Support
from shoeleather.rules.conflicts.clashes import Clash
from tasks.answer.evidence import Key
from tasks.reasoning.matters import Matter
from tasks.reasoning.standing import Standing


def disagreements_in(
    matter: Matter, clashes: Sequence[Clash], repeats: Mapping[Key, Sequence[Finding]], standing: Standing
) -> list[Disagreement]:
    """`repeats` gives the findings that say what an excerpt says."""
    found = []
    for related in _related(clashes):
        sides = _sides(related)
        value = {at: text for c in reversed(related) for at, text in zip((c.first, c.second), c.values, strict=True)}
        findings = [list({f.id: f for at in side for f in repeats[matter.excerpts[at].key]}.values()) for side in sides]
        supports = list(map(standing.support, findings))
        asking = [q for side in sides for at in side for q in matter.questions[matter.excerpts[at].key]]
        specific = [question for question in asking if not (question.topic and question.topic.is_collection)]
        accounts = [
            Account(
                value=value[side[0]],
                finding_ids=[finding.id for finding in own],
                independent_sources=standing.independent(own),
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
            reasons = [f"{support.independent} independent sources against {most}"] * (
                support.independent > max(most, 1)
            )
            if support.weight > rival.weight:
                reasons.append(f"a source classed “{support.source_class}” against one classed “{rival.source_class}”")
            account.better_supported, disagreement.reason = True, ", and ".join(reasons)
