"""From answers to the draft of a report: in the sources' own words, or written up by a chat model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from shoeleather.records import Check, Finding, Gap, Part, Translation
from shoeleather.records.reports import Hypothesis
from shoeleather.settings.source_classes import load_source_classes
from shoeleather.store.files import read_record
from shoeleather.text.names import find_names
from tasks.analyse.counter_evidence import Countered
from tasks.analyse.credibility import Credibility
from tasks.analyse.critique import Critique, store_critique
from tasks.analyse.findings import Analysis, analyse
from tasks.analyse.hypotheses import weigh
from tasks.analyse.matters import as_said
from tasks.answer.answers import Answers, library_of
from tasks.answer.models import Models
from tasks.answer.ownership import with_registers
from tasks.collect.sources import Sources
from tasks.plan.questions import Plan, asked_for
from tasks.run import Run
from tasks.vetting import Rejection
from tasks.write.calculations import calculate_for_job, calculate_obvious, computed_answer
from tasks.write.findings import FindingRegister, foreign_language, translate
from tasks.write.lines import Line, Writing, lines_for, points_for
from tasks.write.prose import Writer
from tasks.write.prose_first_page import conclude
from tasks.write.prose_sections import Body, batches_of, joined, settle, write_body
from tasks.write.sections import QuestionSection, place_figures


@dataclass(frozen=True)
class Draft:
    answers: Answers
    countered: Sequence[Countered]
    """The searches against the conclusions."""
    sections: Mapping[str, QuestionSection]
    """By question."""
    namesakes: Sequence[Finding]
    hypotheses: Sequence[Hypothesis] = ()
    first_page: Sequence[tuple[Part, Line]] = ()
    """A model's. Without one, the main conclusions lead the report."""
    summary: Sequence[tuple[str, Line]] = ()
    """An outside agent's own, each line with its question's id."""
    checks: list[Check] = field(default_factory=list)
    """Of every sentence that was written, kept or not."""


def sections_for(run: Run, sources: Sources, plan: Plan, answers: Answers, countered: Sequence[Countered]) -> Draft:
    """Makes a finding of each excerpt, and for each question a section that quotes them."""
    register = FindingRegister(run.folder, sources.index.sources, sources.identities)
    sections = {}
    for question in plan.questions:
        evidence = answers.evidence[question.id]
        findings = register.findings_for(evidence.excerpts)
        points = points_for(question, evidence, findings, sources.index.sources)
        writing = Writing(lines=lines_for(points, []))
        sections[question.id] = QuestionSection(question=question, findings=findings, points=points, writing=writing)
    linked = [excerpt for question in plan.questions for excerpt in answers.evidence[question.id].namesakes]
    return Draft(answers, countered, sections, register.findings_for(sources.identities.namesakes + linked))


def draft_from_quotes(
    run: Run, sources: Sources, plan: Plan, answers: Answers, countered: Sequence[Countered]
) -> Draft:
    # The registers' lines are added again, as a model may have set some aside since the ranking.
    answers = answers.with_evidence(with_registers(answers.evidence, plan, sources))
    draft = sections_for(run, sources, plan, answers, countered)
    for question_id, section in draft.sections.items():
        answer = answers.evidence[question_id].answer
        if section.is_prose and answer and answer.working:
            section.computing = computed_answer(answer, section.findings)
        elif section.is_prose and section.question.kind == "question":
            section.computing = calculate_obvious(section.question.text, section.points)
    return replace(draft, hypotheses=[_weighed(one, draft.sections, plan, sources) for one in plan.hypotheses])


def translate_findings(run: Run, models: Models, sources: Sources, draft: Draft) -> None:
    """Sets English beside each stated quote in another language. The quote stays the evidence."""
    register = FindingRegister(run.folder, sources.index.sources, sources.identities)
    stated = (point.findings[0] for section in draft.sections.values() for point in section.points)
    foreign = {one.id: one for one in stated if not one.translation and foreign_language(one.quotes[0].text)}.values()

    def translate_finding(finding: Finding) -> Translation | Rejection | None:
        quote = finding.quotes[0].text
        return translate(models.assistant, quote, foreign_language(quote) or "")

    results = run.runner.each(translate_finding, foreign, "translate finding {0.id}".format)
    for finding, result in zip(foreign, results, strict=True):
        if isinstance(result, Translation):
            finding.translation = result
            register.store(finding)
        elif result:
            run.problems.reject([result])
            reason = "A translation held a figure or link that its quote does not, so the quote stands alone."
            gap = Gap(kind="translation", target="some translations", reason=reason)
            run.problems.note(gap, "translation_rejected", reason)


def draft_with_model(run: Run, models: Models, sources: Sources, plan: Plan, quoted: Draft, cycle: int) -> Draft:
    """A chat model writes the sections, then proposes calculations, and last writes the first page."""
    subject, documents = "\n".join(plan.subjects), sources.index.documents
    writer = Writer(models.assistant, models.checker, documents, asked_for(run.brief), subject)
    batches = batches_of(writer, list(quoted.sections.values()))
    label = "write and check: {0[0].question.text}".format
    bodies = run.runner.each(partial(_write_sections, run, writer), batches, label)
    prose = joined(bodies)

    against = [excerpt.key for countered in quoted.countered for excerpt in countered.found]
    companions = analysis_of(run, models, sources, plan, quoted, credibility_of(run, sources)).companions()
    settled = settle(quoted.answers.evidence, quoted.sections, prose, companions, against)
    draft = draft_from_quotes(run, sources, plan, quoted.answers.with_evidence(settled), quoted.countered)
    for question_id, written in prose.items():
        section = draft.sections[question_id]
        section.writing.lines = lines_for(section.points, written.lines)
        if written.mark:
            section.scores, section.revisions = written.mark.scores, written.mark.revisions

    sections = list(draft.sections.values())
    points = [point for section in sections if section.is_prose for point in section.points]
    calculating = models.assistant, models.checker, run.brief.goal, points, documents, subject
    place_figures(run.runner.one("calculate with the model", calculate_for_job, *calculating), sections)
    page = run.runner.one(
        "write and check the first page", conclude, writer, sections, draft.namesakes, draft.hypotheses
    )

    records = [*(body.record for body in bodies), page.record]
    for record in records:
        run.problems.reject(record.rejected)
    marks = [written.mark for written in prose.values() if written.mark]
    if marks and (file := run.folder.version_file("critique", cycle)).exists():
        store_critique(run.folder, cycle, read_record(file, Critique).model_copy(update={"marks": marks}))
    checks = [check for record in records for check in record.checks]
    return replace(draft, first_page=page.lines, hypotheses=page.hypotheses, checks=checks)


def credibility_of(run: Run, sources: Sources) -> Credibility:
    return Credibility(load_source_classes(run.settings.home), sources.index.sources, run.folder.text)


def analysis_of(
    run: Run, models: Models, sources: Sources, plan: Plan, draft: Draft, credibility: Credibility
) -> Analysis:
    points = (point for section in draft.sections.values() for point in section.points)
    repeats = {point.findings[0].key: point.findings for point in points}
    return analyse(plan, draft.answers.evidence, repeats, credibility, library_of(run, models, sources))


def _write_sections(run: Run, writer: Writer, batch: list[QuestionSection]) -> Body:
    body = write_body(writer, batch, run.settings.min_score, run.settings.max_iterations)
    run.folder.log("synthesis", "written", f"Wrote up: {batch[0].question.text}{' And more.' if batch[1:] else ''}")
    return body


def _weighed(
    hypothesis: Hypothesis, sections: Mapping[str, QuestionSection], plan: Plan, sources: Sources
) -> Hypothesis:
    """Tests it against its own question's quotes, and those of the other questions about its subject."""
    asked = sections[hypothesis.question_id].question
    near = (
        s for s in sections.values() if s.question is asked or (asked.subject and s.question.subject == asked.subject)
    )
    findings = {p.findings[0].id: p.findings[0] for section in near for p in section.points if p.is_the_subjects}
    subjects = [asked.subject] if asked.subject else find_names(asked.text)
    said = as_said((finding.quotes[0] for finding in findings.values()), subjects, plan, sources.index)
    return weigh(hypothesis, dict(zip(findings, said, strict=True)), subjects)
