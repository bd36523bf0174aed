"""Adds what the registers make certain to what was ranked: their lines on the subject, and the hits on lists."""

from collections.abc import Iterator, Mapping, Sequence

from shoeleather.records import (
    Attempt,
    ListMatch,
    Origin,
    QuestionStatus,
    Screening,
    ScreeningResult,
    Source,
    last_lookups,
)
from shoeleather.records.evidence import Identity, IdentityStatus
from shoeleather.records.ownership import Ownership, TieKind
from shoeleather.rules.registers.lines import Line, lines_in
from shoeleather.settings.playbooks import GRAVEST
from shoeleather.store.index import Index
from shoeleather.text.name_matching import has_name
from tasks.collect.ownership import Linked, linked_names
from tasks.collect.sources import Sources
from tasks.evidence import Evidence, Excerpt, Flag
from tasks.plan.questions import Plan

ABOVE_ANY_RANKED = 100.0


_BY_NUMBER = Identity(status=IdentityStatus.MATCH, reason="it is the register's own record, under the company's number")


def with_registers(
    evidence: Mapping[str, Evidence], plan: Plan, sources: Sources, public_only: bool = False
) -> dict[str, Evidence]:
    """Adds what is certain to what was ranked, so that neither a ranking nor a model can leave it out."""
    trace, index = sources.trace, sources.index
    if not (trace and trace.ownership.parties):
        return dict(evidence)
    added: dict[str, list[Excerpt]] = {}
    for topic, keys in _own_lines(trace.ownership).items():
        if question_id := question_on(plan, topic):
            added[question_id] = [line_excerpt(trace.lines[key]) for key in keys]
    hits: list[Excerpt] = []
    linked = linked_names(trace.ownership)
    ties = {one.name: f"{one.name}, {one.tie}" for one in reversed(linked)}
    for question_id, hit in _hits(linked, sources.attempts, index):
        if public_only and index.sources[hit.source].origin == Origin.LOCAL:  # found by a name from a private file
            continue
        if question_id in evidence and all(hit.key != other.key for other in hits):
            hits.append(hit)
            added.setdefault(question_id, []).append(hit)
    certain = [excerpt for excerpts in added.values() for excerpt in excerpts]
    told = {(line.source, line.start) for line in trace.lines.values()}
    listings = {hit.source for hit in hits}
    laid = {}
    for question in plan.questions:
        found, own = evidence[question.id].model_copy(deep=True), added.get(question.id, [])
        if question.topic:
            ranked = (one for one in found.excerpts if not (one.via and one.is_record and one.source in listings))
            found.excerpts = own + [one for one in ranked if not any(map(one.overlaps, certain))]
            for one in found.excerpts[len(own) :]:
                one.is_in_ownership = (one.source, one.start) in told
                one.fact = None if one.is_in_ownership else one.fact  # a reader may take a former owner for the owner
                one.flag = None if one.via and one.source in listings else one.flag  # one hit is one flag
                one.about = one.about if one.may_be_namesake else ties.get(one.via or "", one.about)
            found.status = _status(found, own)
        laid[question.id] = found
    return laid


def question_on(plan: Plan, registers: str) -> str | None:
    return next((one.id for one in plan.questions if one.topic and one.topic.registers == registers), None)


def _own_lines(ownership: Ownership) -> dict[str, list[str]]:
    """Returns the lines on the subject as it is now, by the kind of topic that they answer."""
    subject = ownership.parties[0]
    ties = [tie for tie in ownership.ties if tie.company == subject.id and tie.is_current]
    return {
        "identity": subject.finding_ids,
        "owners": [key for tie in ties if tie.kind != TieKind.OFFICER for key in tie.finding_ids],
        "officers": [key for tie in ties if tie.kind == TieKind.OFFICER for key in tie.finding_ids],
    }


def _status(found: Evidence, certain: Sequence[Excerpt]) -> QuestionStatus:
    if any(one.link and one.link.status == IdentityStatus.MATCH for one in certain):
        return QuestionStatus.ANSWERED
    if not found.answering:
        return QuestionStatus.UNANSWERED
    return QuestionStatus.PARTIAL if found.status == QuestionStatus.UNANSWERED else found.status


def line_excerpt(line: Line) -> Excerpt:
    span = {"source": line.source, "start": line.start, "end": line.end, "text": line.text}
    return Excerpt.model_validate(
        span | {"score": 0, "is_record": True, "answers": True, "link": _BY_NUMBER, "is_in_ownership": True}
    )


def _hits(linked: Sequence[Linked], attempts: Sequence[Attempt], index: Index) -> Iterator[tuple[str, Excerpt]]:
    """Yields each listing of a linked party, with the question that it answers."""
    records = {source.url: source for source in index.sources.values() if source.connector and not source.is_near_match}
    for facts in (lookup.lookup for lookup in last_lookups(attempts) if lookup.lookup):
        for screening in facts.screenings:
            matches = [match for match in screening.matches if match.result == ScreeningResult.HIT]
            named = [one for one in linked if one.may_be(screening.name) and screening.born in ("", one.party.born)]
            named.sort(key=lambda one: one.name != screening.name)
            for match in (match for match in matches if named and match.url in records):
                if hit := _hit(named[0], screening, match, records[match.url], index):
                    yield facts.question_id or "", hit


def _hit(linked: Linked, screening: Screening, match: ListMatch, source: Source, index: Index) -> Excerpt | None:
    document = index.documents[source.sha256]
    if not (lines := lines_in(document.text, source.sha256)):
        return None
    hit = line_excerpt(next((line for line in lines if has_name(line.text, screening.name)), lines[0]))
    hit.about, hit.score, hit.is_in_ownership = f"{linked.name}, {linked.tie}", ABOVE_ANY_RANKED, False
    hit.date = source.published
    label = "Sanctions" if screening.connector == "sanctions" else screening.list_name
    hit.flag = Flag(name=label, seriousness=GRAVEST, is_listing=True)
    hit.link = Identity(reason="nothing but the name speaks for the match")
    if match.birth_agrees:
        hit.link, hit.via = Identity(status=IdentityStatus.MATCH, reason="the date of birth agrees"), linked.name
    return hit
