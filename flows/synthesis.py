"""Findings to statements to checks to a report."""

from flows.fanning import each, stage
from shoeleather.plurals import counted
from shoeleather.records import Finding, Gap, Translation
from tasks.reasoning.steps import weigh_hypotheses
from tasks.synthesis.arranging import points_for
from tasks.synthesis.findings import FindingRegister
from tasks.synthesis.reporting import publish
from tasks.synthesis.sections import Section
from tasks.synthesis.steps import translate_finding, write_sections
from tasks.synthesis.translating import foreign_language
from tasks.workspace import workspace

QUOTED_QUESTIONS_PER_TASK = 200


@stage("write and check, cycle {cycle}")
def synthesis(job_id: str, cycle: int) -> None:
    """Write and check the statements, and publish a version of the report."""
    work = workspace(job_id)
    book, questions = work.book, work.book.plan.questions
    register = FindingRegister(work.folder, book.index.sources, book.identities)
    sections = []
    for question in questions:
        findings = register.findings_for(book.evidence[question.id].excerpts)
        points = points_for(question, book.evidence[question.id], findings, book.index.sources)
        sections.append(Section(question=question, findings=findings, points=points))
    linked = [excerpt for question in questions for excerpt in book.evidence[question.id].namesakes]
    book.namesakes = register.findings_for(book.identities.namesakes + linked)

    written = {s.question.id: s for batch in each(write_sections, job_id, _batches(job_id, sections)) for s in batch}
    book.sections = {question.id: written[question.id] for question in questions}

    [book.hypotheses] = each(weigh_hypotheses, job_id, [book.plan.hypotheses]) if book.plan.hypotheses else [[]]
    if work.brief.translate_non_english:
        _translate(job_id, register, [point.findings[0] for section in sections for point in section.points])

    report = publish(work, cycle)
    tally = f"{counted(len(report.statements), 'statement')} and {counted(len(report.gaps), 'gap')}"
    work.folder.log("synthesis", "report_written", f"Wrote a report with {tally}.")


def _batches(job_id: str, sections: list[Section]) -> list[list[Section]]:
    has_writer = workspace(job_id).assistant.can("write")
    quoted = [section for section in sections if not (has_writer and section.is_prose)]
    batches = [quoted[at : at + QUOTED_QUESTIONS_PER_TASK] for at in range(0, len(quoted), QUOTED_QUESTIONS_PER_TASK)]
    return [[section] for section in sections if has_writer and section.is_prose] + batches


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
