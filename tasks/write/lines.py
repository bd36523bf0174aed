"""Groups findings into points, and points into lines: quotes, or a model's sentences that passed the checks."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from pydantic import BaseModel

from shoeleather.records import Calculation, Check, Finding, Source
from shoeleather.rules.checks import check_statement, omitted_figures
from shoeleather.rules.relating import Relation, agreement_of
from shoeleather.text.parsed import ParsedText
from shoeleather.text.terms import terms
from tasks.evidence import Evidence
from tasks.plan.questions import Inquiry
from tasks.vetting import Rejection, is_instruction


class Point(BaseModel):
    """Findings that say the same thing. The first is the one that is quoted."""

    findings: list[Finding]
    corroborating: list[Finding] = []
    """From other sources, which say all of it in other words."""
    title: str
    via: str | None = None
    about: str | None = None
    may_be_namesake: bool = False
    score: float = 0.0

    @property
    def quote(self) -> str:
        return self.findings[0].quotes[0].text

    @property
    def may_be_reworded(self) -> bool:
        return not self.may_be_namesake and not is_instruction(self.quote)

    @property
    def is_the_subjects(self) -> bool:
        """Whether it is about the subject itself, and not a party that is linked to it."""
        return not self.via and not self.about and not is_instruction(self.quote)


class Line(BaseModel):
    text: str
    points: list[Point]
    checks: list[Check]
    verbatim: bool
    is_assessment: bool = False
    calculation: Calculation | None = None


class Writing(BaseModel):
    lines: list[Line] = []
    checks: list[Check] = []
    """Of every draft, kept or not."""
    rejected: list[Rejection] = []

    def add(self, other: "Writing") -> None:
        self.checks += other.checks
        self.rejected += other.rejected


def quoted(point: Point) -> Line:
    checks = check_statement(point.quote, [point.quote])
    return Line(text=" ".join(point.quote.split()), points=[point], checks=checks, verbatim=True)


def lines_for(points: Sequence[Point], prose: Sequence[Line]) -> list[Line]:
    """No point is lost: one that no fact of the prose cites is quoted after it."""
    told = {point.findings[0].id for line in prose if not line.is_assessment for point in line.points}
    return [*prose, *(quoted(point) for point in points if point.findings[0].id not in told)]


SAME_WORDING = 0.8


def group_repeats(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Findings that say the same in nearly the same words. One changed figure or added "not" keeps them apart."""
    groups: list[list[Finding]] = []
    for finding in findings:
        group = next((group for group in groups if _same(group[0].quotes[0].text, finding.quotes[0].text)), None)
        if group:
            group.append(finding)
        else:
            groups.append([finding])
    return groups


def corroborates(other: Finding, finding: Finding) -> bool:
    """Whether another source's quote says all that this one does."""
    ours, theirs = finding.quotes[0], other.quotes[0]
    return ours.source != theirs.source and _is_borne_out(ours.text, theirs.text)


def _same(first: str, second: str) -> bool:
    return _shares_wording(second, first) and _is_borne_out(first, second) and not omitted_figures(first, second)


def _is_borne_out(text: str, quote: str) -> bool:
    if not _shares_wording(text, quote):
        return False
    if agreement_of(text, quote) == Relation.SAME:
        return True
    return _numbers(text) <= _numbers(quote) and all(check.passed for check in check_statement(text, [quote]))


def _shares_wording(text: str, quote: str) -> bool:
    return len(_terms(text) & _terms(quote)) >= SAME_WORDING * len(_terms(text))


# Every pair of a question's quotes is compared, so each is read once, and the checks run only on likely pairs.
@lru_cache(maxsize=2000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@lru_cache(maxsize=2000)
def _numbers(text: str) -> frozenset[object]:
    return frozenset(figure.number for figure in ParsedText([text]).figures)


def points_for(
    question: Inquiry, evidence: Evidence, findings: Sequence[Finding], sources: Mapping[str, Source]
) -> list[Point]:
    """`findings` are those of the evidence's excerpts, in their order."""
    excerpt_of = {finding.id: excerpt for finding, excerpt in zip(findings, evidence.excerpts, strict=True)}
    points = []
    stated = [finding for finding in findings if excerpt_of[finding.id].answers]
    is_table = question.kind in ("part", "row")  # whose rows are all alike, and many
    for group in [[finding] for finding in stated] if is_table else group_repeats(stated):
        excerpt = excerpt_of[group[0].id]
        points.append(
            Point(
                findings=group,
                title=sources[excerpt.source].title,
                via=excerpt.via,
                about=excerpt.about,
                may_be_namesake=excerpt.may_be_namesake,
                score=excerpt.score,
            )
        )
    for point in [] if is_table else points:
        others = (
            finding for other in points if other is not point and other.via == point.via for finding in other.findings
        )
        point.corroborating = [other for other in others if corroborates(other, point.findings[0])]
    # The best source first. A topic's quotes then read as they do in it, while a question's answer leads.
    order = list(dict.fromkeys(point.findings[0].quotes[0].source for point in points))

    def place(point: Point) -> tuple[int, int]:
        quote = point.findings[0].quotes[0]
        return order.index(quote.source), quote.start if question.topic else 0

    return sorted(points, key=place)
