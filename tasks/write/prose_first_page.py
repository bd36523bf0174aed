"""A model writes the first page, last, from all that the report states. It also decides the hypotheses."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from prompts.asker import numbered
from prompts.signatures import Conclude, Decided, PageDraft
from shoeleather.records import Finding, Part
from shoeleather.records.evidence import failures
from shoeleather.records.reports import Hypothesis
from tasks.vetting import is_instruction
from tasks.write.lines import Line, Point, Writing, quoted
from tasks.write.prose import Writer, WriterItem, is_trusted, line_of, points_of, record_of
from tasks.write.sections import QuestionSection

A_NAMESAKE = "someone else of the same name"
_DOUBT = "only the name links it, so it may be a namesake"


@dataclass
class WrittenPage:
    lines: list[tuple[Part, Line]] = field(default_factory=list)
    hypotheses: list[Hypothesis] = field(default_factory=list)
    record: Writing = field(default_factory=Writing)


def conclude(
    writer: Writer, sections: Sequence[QuestionSection], namesakes: Sequence[Finding], hypotheses: Sequence[Hypothesis]
) -> WrittenPage:
    supposed = numbered([hypothesis.text for hypothesis in hypotheses]) or "none"
    entries = _entries(writer, sections, namesakes)
    entries = entries[
        : len(writer.asker.fitting("conclude", [entry.text for entry in entries], writer.goal + supposed))
    ]
    if not entries:
        return WrittenPage(hypotheses=list(hypotheses))
    written = writer.write("conclude", Conclude, entries, hypotheses=supposed)
    conclusion = WrittenPage(hypotheses=list(hypotheses), record=record_of(written.attempts))
    if not is_trusted(written):  # the page that code makes is the better one
        return conclusion
    for attempt in written.latest:
        assert isinstance(attempt.draft, PageDraft)
        part = Part(attempt.draft.part)
        if line := line_of(attempt, entries, True):
            worked = (entries[number - 1].calculated for number in attempt.draft.findings)
            conclusion.lines += [(part, one) for one in [line, *filter(None, worked)]]
        elif part in (Part.RED_FLAG, Part.STORY) and attempt.draft.kind == "fact":  # its quotes say it safely
            points = points_of(attempt.draft.findings, entries)
            if not any(point.may_be_namesake for point in points):  # the others may only have been its link
                conclusion.lines += [(part, quoted(point)) for point in points]
    _decide(writer, {one.hypothesis: one for one in written.reply.hypotheses}, entries, conclusion)
    return conclusion


def _entries(writer: Writer, sections: Sequence[QuestionSection], namesakes: Collection[Finding]) -> list[WriterItem]:
    """The weightiest first, should not all fit."""
    asked = [section for section in sections if section.question.kind == "question"]
    points = {point.findings[0].id: point for section in asked for point in section.points}.values()
    answering = {p.findings[0].id for section in asked if not section.question.topic for p in section.points}
    ordered = sorted(points, key=lambda point: (point.findings[0].id not in answering, -point.score))
    entries = [
        WriterItem(figure.points, f"Calculation: {figure.text}", figure.line)
        for section in asked
        for figure in section.computing.figures
    ]
    entries += [writer.entry(p, _DOUBT if p.may_be_namesake else "") for p in ordered]
    for finding in namesakes:
        point = Point(findings=[finding], title="", about=A_NAMESAKE, may_be_namesake=True)
        entries.append(writer.entry(point, finding.identity.reason if finding.identity else ""))
    return [entry for entry in entries if not is_instruction(entry.text)]


def _decide(
    writer: Writer, decided: Mapping[int, Decided], entries: Sequence[WriterItem], conclusion: WrittenPage
) -> None:
    """Its word stands only if the judge and the checks find it in the quotes."""
    tested = []
    for at, hypothesis in enumerate(conclusion.hypotheses):
        one = decided.get(at + 1)
        points = points_of(one.findings, entries) if one and one.status != "open" else []
        if one and points and not any(point.may_be_namesake for point in points):
            is_refuted = one.status == "refuted"
            text = f"It is not true that {hypothesis.text}" if is_refuted else hypothesis.text
            tested.append((at, one.status, points, writer.claim(text, points)))
    for (at, status, points, _), checks in zip(tested, writer.checker.check_all([t[-1] for t in tested]), strict=True):
        conclusion.record.checks += checks
        if not failures(checks):
            side = "contradicted_by" if status == "refuted" else "supported_by"
            cited = [point.findings[0].id for point in points]
            conclusion.hypotheses[at] = conclusion.hypotheses[at].model_copy(update={"status": status, side: cited})
