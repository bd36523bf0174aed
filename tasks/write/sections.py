"""A question's part of the report."""

from pydantic import BaseModel

from shoeleather.records import Finding
from shoeleather.records.reports import Scores
from tasks.plan.questions import Inquiry
from tasks.write.calculations import Computing
from tasks.write.lines import Point, Writing


class QuestionSection(BaseModel):
    question: Inquiry
    findings: list[Finding]
    """Best first, with the leads."""
    points: list[Point]
    writing: Writing = Writing()
    computing: Computing = Computing()
    scores: Scores | None = None
    revisions: int = 0
    is_continued: bool = False
    """It is a later part of a section that is too long for one call."""

    @property
    def is_prose(self) -> bool:
        """Whether a model may write it up. The rows of a table stay in their sources' words."""
        return bool(self.points) and self.question.kind in ("question", "dossier")


def place_figures(computing: Computing, sections: list[QuestionSection]) -> None:
    """Puts each of a job's figures in the section of its first point, in place of code's own wording of it."""
    made = {figure.inputs for figure in computing.figures}
    for section in sections:
        own = section.computing
        section.computing = Computing(figures=[f for f in own.figures if f.inputs not in made], rejected=own.rejected)
    for figure in computing.figures:
        next(section for section in sections if figure.points[0] in section.points).computing.figures.append(figure)
    for first in sections[:1]:
        first.computing.checks += computing.checks
        first.computing.rejected += computing.rejected
