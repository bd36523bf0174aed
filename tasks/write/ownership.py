"""What a report states from the registers: the lines that answer its questions, the hits on lists, and the stakes."""

from collections.abc import Callable, Iterator, Sequence

from shoeleather.records import (
    Check,
    Finding,
    Gap,
    Lead,
    Part,
    Section,
    Statement,
    StatementKind,
)
from shoeleather.records.ownership import Darkness, Ownership, Resolution, Stake, TieKind
from shoeleather.rules.confidence import confidence
from shoeleather.rules.registers.stakes import tells_its_stake
from shoeleather.rules.registers.wording import stake_sentence
from tasks.analyse.credibility import Credibility
from tasks.answer.ownership import (
    line_excerpt,
    question_on,
)
from tasks.collect.ownership import Trace
from tasks.evidence import Excerpt
from tasks.plan.questions import Plan

MOST_ON_THE_FIRST_PAGE = 8  # of the stakes


def cited_ownership(
    trace: Trace, findings_for: Callable[[list[Excerpt]], list[Finding]]
) -> tuple[Ownership, list[Finding]]:
    """Makes a finding of each line that the ownership rests on."""
    findings = findings_for([line_excerpt(line) for line in trace.lines.values()])
    ids = {key: finding.id for key, finding in zip(trace.lines, findings, strict=True)}
    ownership = trace.ownership.model_copy(deep=True)
    for one in ownership.citing:
        one.finding_ids = [ids[key] for key in one.finding_ids]
    return ownership, findings


def with_ownership(
    statements: Sequence[Statement],
    ownership: Ownership,
    findings: Sequence[Finding],
    plan: Plan,
    credibility: Credibility,
) -> list[Statement]:
    """Adds the stakes at the top to the first page, and each line that the ownership rests on to its own section."""
    if not ownership.parties:
        return list(statements)
    by_id = {finding.id: finding for finding in findings}
    asked = {topic: question_on(plan, topic) for topic in ("identity", "owners", "officers")}
    tops = sorted((stake for stake in ownership.stakes if stake.is_top), key=lambda stake: _rank(ownership, stake))
    stakes = [_stake_statement(ownership, stake, asked["owners"]) for stake in tops[:MOST_ON_THE_FIRST_PAGE]]
    lines = {
        finding_id: _line_statement(by_id[finding_id], asked[topic], ownership.party(company).name, company == "p1")
        for topic, company, finding_ids in _citations(ownership)
        for finding_id in finding_ids
    }
    for statement in (*stakes, *lines.values()):
        support = min((credibility.support([by_id[one]]) for one in statement.finding_ids), key=lambda one: one.weight)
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


def _citations(ownership: Ownership) -> Iterator[tuple[str, str, list[str]]]:
    """Yields each kind of topic, the company whose record is quoted, and the findings."""
    yield from (("identity", party.id, party.finding_ids) for party in ownership.parties)
    for tie in ownership.ties:
        yield "officers" if tie.kind == TieKind.OFFICER else "owners", tie.company, tie.finding_ids
    yield from (("owners", spot.party, spot.finding_ids) for spot in ownership.dark)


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
