"""Findings to statements to a report."""

from collections.abc import Mapping, Sequence

from flows.fanning import each, stage
from shoeleather.records import Finding, Gap, Translation
from shoeleather.text.plurals import counted
from tasks.ownership.stating import with_registers
from tasks.reasoning.steps import weigh_hypotheses
from tasks.synthesis.arranging import points_for
from tasks.synthesis.findings import FindingRegister
from tasks.synthesis.reporting import publish
from tasks.synthesis.sections import Section
from tasks.synthesis.steps import calculate_sections, translate_finding
from tasks.synthesis.translating import foreign_language
from tasks.synthesis.writing import Line, Writing, lines_for
from tasks.workspace import workspace

QUESTIONS_PER_TASK = 200


@stage("state the findings, cycle {cycle}")
def synthesis(job_id: str, cycle: int) -> None:
    """Publish a version of the report, in its sources' words."""
    work = workspace(job_id)
    book = work.book
    register = arrange(job_id, {})
    if work.brief.translate_non_english:
        _translate(job_id, register, [p.findings[0] for section in book.sections.values() for p in section.points])

    report = publish(work, cycle)
    tally = f"{counted(len(report.statements), 'statement')} and {counted(len(report.gaps), 'gap')}"
    work.folder.log("synthesis", "report_written", f"Wrote a report with {tally}.")


def arrange(job_id: str, prose: Mapping[str, Sequence[Line]]) -> FindingRegister:
    """Makes the sections from the evidence, and from any prose that a model has written for each question."""
    work = workspace(job_id)
    book, questions = work.book, work.book.plan.questions
    register = FindingRegister(work.folder, book.index.sources, book.identities)
    if book.trace:  # again, as a model may have set some aside since the ranking
        book.evidence = with_registers(book.evidence, book.plan, book.trace, book.attempts, book.index)
    sections = []
    for question in questions:
        findings = register.findings_for(book.evidence[question.id].excerpts)
        points = points_for(question, book.evidence[question.id], findings, book.index.sources)
        writing = Writing(lines=lines_for(points, prose.get(question.id, [])))
        sections.append(Section(question=question, findings=findings, points=points, writing=writing))
    linked = [excerpt for question in questions for excerpt in book.evidence[question.id].namesakes]
    book.namesakes = register.findings_for(book.identities.namesakes + linked)
    batches = [sections[at : at + QUESTIONS_PER_TASK] for at in range(0, len(sections), QUESTIONS_PER_TASK)]
    book.sections = {s.question.id: s for batch in each(calculate_sections, job_id, batches) for s in batch}
    [book.hypotheses] = each(weigh_hypotheses, job_id, [book.plan.hypotheses]) if book.plan.hypotheses else [[]]
    return register


def _translate(job_id: str, register: FindingRegister, stated: list[Finding]) -> None:
    book = workspace(job_id).book
    foreign = {f.id: f for f in stated if not f.translation and foreign_language(f.quotes[0].text)}.values()
    for finding, result in zip(foreign, each(translate_finding, job_id, foreign), strict=True):
        if isinstance(result, Translation):
            finding.translation = result
            register.store(finding)
        elif result and result not in book.rejected:
            book.rejected.append(result)
            reason = "A translation held a figure or link that its quote does not, so the quote stands alone."
            book.note_gap(Gap(kind="translation", target="some translations", reason=reason))
