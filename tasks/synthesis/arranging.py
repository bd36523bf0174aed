"""Which findings a report states, in what order, and which of them lead it."""

from collections.abc import Mapping, Sequence

from shoeleather.records import Finding, Source
from tasks.answer.evidence import Evidence
from tasks.intake.planning import Inquiry
from tasks.reasoning.conclusions import Conclusion
from tasks.synthesis.repeats import corroborates, group_repeats
from tasks.synthesis.sections import Section
from tasks.synthesis.writing import Line, Point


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


def summary_lines(
    conclusions: Sequence[Conclusion], sections: Mapping[str, Section], companions: Mapping[str, Sequence[str]]
) -> list[tuple[str, Line]]:
    """The main conclusions, each with its question's id. None comes without the findings that are its `companions`."""
    lines = [(question_id, line) for question_id, section in sections.items() for line in section.writing.lines]
    line_of = {finding.id: line for _, line in reversed(lines) for point in line.points for finding in point.findings}
    summary: dict[str, tuple[str, Line]] = {}
    for question, excerpt in conclusions:
        [finding] = [f for f in sections[question.id].findings if f.key == excerpt.key]
        for finding_id in companions.get(finding.id, [finding.id]):
            summary.setdefault(line_of[finding_id].text, (question.id, line_of[finding_id]))
    return [entry for text, entry in summary.items() if not any(text in other != text for other in summary)]


def with_companions(
    summary: Sequence[tuple[str, Line]], sections: Mapping[str, Section], companions: Mapping[str, Sequence[str]]
) -> list[tuple[str, Line]]:
    """A given summary, and after each line whatever it would mislead without."""

    def cited(line: Line) -> list[str]:
        return [finding.id for point in line.points for finding in point.findings]

    lines = [(question_id, line) for question_id, section in sections.items() for line in section.writing.lines]
    entry_of = {finding_id: entry for entry in reversed(lines) for finding_id in cited(entry[1])}
    given = {finding_id for _, line in summary for finding_id in cited(line)}
    entries = []
    for entry in summary:
        wanted = (other for finding_id in cited(entry[1]) for other in companions.get(finding_id, []))
        entries += [entry, *(entry_of[finding_id] for finding_id in wanted if finding_id not in given)]
    return list({entry[1].text: entry for entry in entries}.values())
