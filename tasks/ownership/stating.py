"""What a report states from the registers: the lines that answer its questions, the hits on lists, and the stakes."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from shoeleather.records import (
    Attempt,
    Check,
    Finding,
    Gap,
    Lead,
    ListMatch,
    Origin,
    Part,
    QuestionStatus,
    Screening,
    ScreeningResult,
    Section,
    Source,
    Statement,
    StatementKind,
    last_lookups,
)
from shoeleather.records.evidence import Identity, IdentityStatus
from shoeleather.records.ownership import Darkness, Ownership, Resolution, Stake, TieKind
from shoeleather.rules.confidence import confidence
from shoeleather.rules.registers.lines import Line, lines_in
from shoeleather.rules.registers.stakes import tells_its_stake
from shoeleather.rules.registers.wording import stake_sentence
from shoeleather.store.index import Index
from shoeleather.text.name_matching import has_name
from tasks.answer.evidence import Evidence, Excerpt, Flag
from tasks.answer.topics import GRAVEST
from tasks.intake.planning import Plan
from tasks.ownership.linked import Linked, linked_names
from tasks.ownership.tracing import Trace
from tasks.reasoning.standing import Standing

ABOVE_ANY_RANKED = 100.0
MOST_ON_THE_FIRST_PAGE = 8  # of the stakes

_BY_NUMBER = Identity(status=IdentityStatus.MATCH, reason="it is the register's own record, under the company's number")


def with_registers(
    evidence: Mapping[str, Evidence],
    plan: Plan,
    trace: Trace,
    attempts: Sequence[Attempt],
    index: Index,
    public_only: bool = False,
) -> dict[str, Evidence]:
    """Adds what is certain to what was ranked, so that neither a ranking nor a model can leave it out."""
    if not trace.ownership.parties:
        return dict(evidence)
    added: dict[str, list[Excerpt]] = {}
    for topic, keys in _own_lines(trace.ownership).items():
        if question_id := _question_of(plan, topic):
            added[question_id] = [_excerpt(trace.lines[key]) for key in keys]
    hits: list[Excerpt] = []
    linked = linked_names(trace.ownership)
    ties = {one.name: f"{one.name}, {one.tie}" for one in reversed(linked)}
    for question_id, hit in _hits(linked, attempts, index):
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


def cited_ownership(
    trace: Trace, findings_for: Callable[[list[Excerpt]], list[Finding]]
) -> tuple[Ownership, list[Finding]]:
    """Makes a finding of each line that the ownership rests on."""
    findings = findings_for([_excerpt(line) for line in trace.lines.values()])
    ids = {key: finding.id for key, finding in zip(trace.lines, findings, strict=True)}
    ownership = trace.ownership.model_copy(deep=True)
    for one in ownership.citing:
        one.finding_ids = [ids[key] for key in one.finding_ids]
    return ownership, findings


def with_ownership(
    statements: Sequence[Statement], ownership: Ownership, findings: Sequence[Finding], plan: Plan, standing: Standing
) -> list[Statement]:
    """Adds the stakes at the top to the first page, and each line that the ownership rests on to its own section."""
    if not ownership.parties:
        return list(statements)
    by_id = {finding.id: finding for finding in findings}
    asked = {topic: _question_of(plan, topic) for topic in ("identity", "owners", "officers")}
    tops = sorted((stake for stake in ownership.stakes if stake.is_top), key=lambda stake: _rank(ownership, stake))
    stakes = [_stake_statement(ownership, stake, asked["owners"]) for stake in tops[:MOST_ON_THE_FIRST_PAGE]]
    lines = {
        finding_id: _line_statement(by_id[finding_id], asked[topic], ownership.party(company).name, company == "p1")
        for topic, company, finding_ids in _citations(ownership)
        for finding_id in finding_ids
    }
    for statement in (*stakes, *lines.values()):
        support = min((standing.support([by_id[one]]) for one in statement.finding_ids), key=lambda one: one.weight)
        statement.confidence, statement.confidence_reason = confidence(support)
    before = sum(one.lead.part in (Part.ANSWER, Part.VERDICT, Part.RED_FLAG) for one in statements if one.lead)
    placed = [*statements[:before], *stakes, *statements[before:], *lines.values()]
    return [statement.model_copy(update={"id": f"s{number}"}) for number, statement in enumerate(placed, 1)]


def ownership_gaps(ownership: Ownership) -> list[Gap]:
    """A lookup that failed is a gap already. These are the ones that were not made."""
    if ownership.resolution == Resolution.UNRESOLVED:
        reason = f"{ownership.reason} Choose with --identifier, as the first page says."
        return [Gap(kind="not_asked", target=f"the owners and officers of {ownership.name}", reason=reason)]
    return [
        Gap(kind="not_asked", target=f"the owners of {ownership.party(spot.party).name}", reason=spot.reason)
        for spot in ownership.dark
        if spot.kind in (Darkness.LIMIT, Darkness.NOT_ASKED)
    ]


def _question_of(plan: Plan, registers: str) -> str | None:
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


def _citations(ownership: Ownership) -> Iterator[tuple[str, str, list[str]]]:
    """Yields each kind of topic, the company whose record is quoted, and the findings."""
    yield from (("identity", party.id, party.finding_ids) for party in ownership.parties)
    for tie in ownership.ties:
        yield "officers" if tie.kind == TieKind.OFFICER else "owners", tie.company, tie.finding_ids
    yield from (("owners", spot.party, spot.finding_ids) for spot in ownership.dark)


def _status(found: Evidence, certain: Sequence[Excerpt]) -> QuestionStatus:
    if any(one.link and one.link.status == IdentityStatus.MATCH for one in certain):
        return QuestionStatus.ANSWERED
    if not found.answering:
        return QuestionStatus.UNANSWERED
    return QuestionStatus.PARTIAL if found.status == QuestionStatus.UNANSWERED else found.status


def _excerpt(line: Line) -> Excerpt:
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
    hit = _excerpt(next((line for line in lines if has_name(line.text, screening.name)), lines[0]))
    hit.about, hit.score, hit.is_in_ownership = f"{linked.name}, {linked.tie}", ABOVE_ANY_RANKED, False
    hit.date = source.published
    label = "Sanctions" if screening.connector == "sanctions" else screening.list_name
    hit.flag = Flag(name=label, seriousness=GRAVEST, is_listing=True)
    hit.link = Identity(reason="nothing but the name speaks for the match")
    if match.birth_agrees:
        hit.link, hit.via = Identity(status=IdentityStatus.MATCH, reason="the date of birth agrees"), linked.name
    return hit


def _rank(ownership: Ownership, stake: Stake) -> tuple[float, bool]:
    return -(stake.shares.high if stake.shares else 0), not ownership.party(stake.party).is_person


def _stake_statement(ownership: Ownership, stake: Stake, question_id: str | None) -> Statement:
    statement = Statement(
        id="",
        section=Section.SUMMARY,
        question_id=question_id,
        text=stake_sentence(ownership, stake),
        finding_ids=stake.finding_ids,
        checks=[],
        independent_sources=1,
        kind=StatementKind.CALCULATION,
        stake=stake.party,
        lead=Lead(part=Part.OWNERSHIP),
    )
    statement.checks = [Check(name="calculation", passed=tells_its_stake(statement, ownership))]
    return statement


def _line_statement(finding: Finding, question_id: str | None, company: str, is_subject: bool) -> Statement:
    return Statement(
        id="",
        section=Section.OWNERSHIP,
        question_id=question_id,
        text=finding.claim,
        finding_ids=[finding.id],
        checks=finding.checks,
        independent_sources=1,
        verbatim=True,
        about=None if is_subject else company,
    )
