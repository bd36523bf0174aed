"""A report's lines: quotes, or a model's sentences that have passed the checks."""

from collections.abc import Sequence

from pydantic import BaseModel

from shoeleather.records import Calculation, Check, Finding
from shoeleather.rules.checks import check_statement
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
