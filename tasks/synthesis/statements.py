"""A report's statements, each with its count of independent sources and its confidence."""

from shoeleather.records import Calculation, Lead, Section, Statement, StatementKind
from shoeleather.records.evidence import IdentityStatus
from shoeleather.rules.confidence import DISPUTED, confidence
from shoeleather.text.terms import has_legal_form
from tasks.casebook import Casebook
from tasks.reasoning.analysis import Analysis
from tasks.reasoning.standing import Standing
from tasks.synthesis.first_page import first_page, with_companions
from tasks.synthesis.writing import Line, Point, quoted

_Placed = tuple[Section, str | None, Line, Lead | None]


def statements_of(book: Casebook, analysis: Analysis, standing: Standing) -> list[Statement]:
    sides = (side for dispute in analysis.disputes for side in dispute.sides if not side.better_supported)
    disputed = {finding_id for side in sides for finding_id in side.finding_ids}
    statements = []
    for number, (section, question_id, line, lead) in enumerate(_placed(book, analysis), 1):
        own = [point.findings + point.corroborating for point in line.points]
        # On the first page, a model's sentence cites just what it was checked against.
        shown = [findings[:1] for findings in own] if lead and not line.verbatim else own
        cited = list({finding.id: finding for findings in shown for finding in findings}.values())
        via = next((point.via for point in line.points if point.via), None)
        identity = _least_certain(line)
        doubt = "may be a namesake" if via and not has_legal_form(via) and identity != IdentityStatus.MATCH else ""
        doubt = "not the subject" if section == Section.NAMESAKES else doubt
        doubt = DISPUTED if any(finding.id in disputed for finding in cited) else doubt
        # One that joins several points is as strong as the weakest of them.
        support = min(map(standing.support, own), key=lambda support: (support.weight, support.independent))
        level, reason = confidence(support, doubt)
        statements.append(
            Statement(
                id=f"s{number}",
                section=section,
                question_id=question_id,
                text=line.text,
                finding_ids=[finding.id for finding in cited],
                checks=line.checks,
                independent_sources=min(map(standing.independent, own)),
                verbatim=line.verbatim,
                via=via,
                about=next((point.about for point in line.points if point.about), via),
                identity=identity,
                calculation=line.calculation,
                lead=lead,
                confidence=level,
                confidence_reason=reason,
            )
        )
        if line.is_assessment:
            statements[-1].kind, statements[-1].confidence = StatementKind.ASSESSMENT, ""
            statements[-1].confidence_reason = ""
    return statements


def _placed(book: Casebook, analysis: Analysis) -> list[_Placed]:
    written = [(part, line) for part, line in book.first_page if not _mixes_sides(line.calculation, analysis)]
    if book.summary:
        summary = with_companions(book.summary, book.sections, analysis.companions())
    else:
        summary = first_page(book.plan, book.evidence, book.sections, analysis.companions(), written)
    placed: list[_Placed] = [(Section.SUMMARY, entry.question_id, entry.line, entry.lead) for entry in summary]
    for question_id, section in book.sections.items():
        placed += [(Section.FINDINGS, question_id, line, None) for line in section.writing.lines]
        for figure in section.computing.figures:
            if not _mixes_sides(figure.calculation, analysis):
                placed.append((Section.FINDINGS, question_id, figure.line, None))
    point_of = {point.findings[0].id: point for section in book.sections.values() for point in section.points}
    for dispute in analysis.disputes:
        points = (point_of[finding_id] for finding_id in dispute.finding_ids if finding_id in point_of)
        placed += [(Section.DISAGREEMENTS, dispute.question_ids[0], quoted(point), None) for point in points]
    others = (Point(findings=[finding], title="") for finding in book.namesakes)
    return placed + [(Section.NAMESAKES, None, quoted(point), None) for point in others]


def _least_certain(line: Line) -> str | None:
    statuses = {identity.status for point in line.points if (identity := point.findings[0].identity)}
    return IdentityStatus.UNCONFIRMED if len(statuses) > 1 else next(iter(statuses), None)


def _mixes_sides(calculation: Calculation | None, analysis: Analysis) -> bool:
    """Two accounts of one payment are not two payments, nor a rise."""
    if not calculation:
        return False
    used = {operand.finding_id for operand in calculation.operands}
    rivals = analysis.disagreements if calculation.kind == "total" else analysis.disputes
    return any(sum(bool(used & set(side.finding_ids)) for side in found.sides) > 1 for found in rivals)
