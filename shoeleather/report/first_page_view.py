"""A report's first page as its template needs it."""

from collections.abc import Sequence

from shoeleather.records import Lead, Part, Question, Report, Section, Statement
from shoeleather.records.reports import Allegation


def can_be_ordered(story: Sequence[Lead]) -> bool:
    return 2 * sum(bool(event.date) for event in story) >= len(story)


class FirstPageView:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._questions = {question.id: question for question in report.questions}
        self._all = [statement for statement in report.statements if statement.section == Section.SUMMARY]
        self._following: dict[str, list[Statement]] = {}
        self._heads: list[Statement] = []
        for statement in self._all:
            head = self._heads[-1] if self._heads else None
            # Its own head may have been rejected since.
            if head and statement.lead and statement.lead.follows in head.finding_ids:
                self._following.setdefault(head.id, []).append(statement)
            else:
                self._heads.append(statement)
        self.has_one_subject = len({question.subject for question in report.questions} - {None}) == 1

    def part(self, part: str) -> list[Statement]:
        return [head for head in self._heads if (head.lead.part if head.lead else Part.ANSWER) == part]

    def following(self, head: Statement) -> list[Statement]:
        return self._following.get(head.id, [])

    @property
    def answers(self) -> list[tuple[Question, list[Statement]]]:
        found: dict[str, list[Statement]] = {}
        for statement in self.part(Part.ANSWER):
            found.setdefault(statement.question_id or "", []).append(statement)
        return [(self._questions[question_id], statements) for question_id, statements in found.items()]

    @property
    def quoted(self) -> set[str]:
        """The findings whose words it prints. Of a key fact it prints only the value."""
        printed = (one for one in self._all if one.verbatim and not (one.lead and one.lead.part == Part.KEY_FACT))
        return {statement.finding_ids[0] for statement in printed}

    @property
    def further_flags(self) -> int:
        return len(set(self._report.red_flags) - {one for statement in self._all for one in statement.finding_ids})

    @property
    def has_dated_story(self) -> bool:
        return not self.is_written and can_be_ordered([event.lead for event in self.part(Part.STORY) if event.lead])

    @property
    def is_written(self) -> bool:
        """Whether a model wrote it, and put it in order."""
        return any(
            not one.verbatim and one.lead and one.lead.part not in (Part.ANSWER, Part.OWNERSHIP) for one in self._heads
        )

    def subject(self, statement: Statement) -> str:
        return self._questions[statement.question_id or ""].subject or ""

    def allegation(self, statement: Statement) -> Allegation | None:
        """The one case that it is a step of. Of two who were charged together, only one may have been cleared."""
        cases = [a for a in self._report.allegations if any(s.finding_id in statement.finding_ids for s in a.steps)]
        return cases[0] if len({case.status for case in cases}) == 1 else None

    def bearing(self, statement: Statement) -> str:
        """What it is to the statement that it follows."""
        if statement.calculation:
            return "Calculated here"
        cited = set(statement.finding_ids)
        if any(cited & set(allegation.denials) for allegation in self._report.allegations):
            return "Reply"
        if any(cited & set(found.finding_ids) for found in self._report.disagreements):
            return "Another account"
        return "In the same matter"
