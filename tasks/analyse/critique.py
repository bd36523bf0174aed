"""Where a report is weak, and the searches that might mend it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from pydantic import BaseModel

from shoeleather.records import QuestionStatus, Report, Section
from shoeleather.records.reports import Scores
from shoeleather.report.render import render
from shoeleather.rules.conflicts.clashes import find_clashes
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Index
from shoeleather.text.terms import STOP_WORDS
from tasks.analyse.matters import as_said, matters
from tasks.answer.answers import Answers, library_of
from tasks.answer.leads import Interview, new_names, question_findings
from tasks.answer.models import Models
from tasks.collect.sources import Sources
from tasks.evidence import Evidence
from tasks.plan.questions import GENERAL_PERSPECTIVES, Inquiry, Plan
from tasks.run import Run
from tasks.vetting import one_line


class Weakness(BaseModel):
    question_id: str
    question: str
    reason: str
    queries: list[str] = []
    """Those that go back to gather."""
    doubts: list[str] = []
    """A sceptical model's."""


class Mark(BaseModel):
    question: str
    scores: Scores
    advice: str
    revisions: int


class Critique(BaseModel):
    weaknesses: list[Weakness]
    retried: list[str] = []
    """Searches that no provider could answer."""
    untried_leads: int = 0
    marks: list[Mark] = []

    @property
    def has_follow_ups(self) -> bool:
        return bool(self.retried or self.untried_leads or any(weakness.queries for weakness in self.weaknesses))


def store_critique(folder: JobFolder, cycle: int, review: Critique) -> None:
    folder.store_version("critique", cycle, review, render("critique.md", critique=review))


def find_weaknesses(report: Report) -> list[Weakness]:
    source_of = {finding.id: finding.quotes[0].source for finding in report.findings}
    cited: dict[str | None, set[str]] = defaultdict(set)
    for statement in report.statements:
        if statement.section == Section.FINDINGS:
            cited[statement.question_id].update(source_of[finding_id] for finding_id in statement.finding_ids)
    weaknesses = []
    for question in report.questions:
        if question.status == QuestionStatus.DISPUTED:
            reason = "Its sources disagree."
        elif question.status != QuestionStatus.ANSWERED:
            reason = "Only partly answered." if cited[question.id] else "Nothing that was read answers it."
        elif len(cited[question.id]) == 1:
            reason = "It rests on one source."
        else:
            continue
        weaknesses.append(Weakness(question_id=question.id, question=question.text, reason=reason))
    return weaknesses


def doubt_findings(
    run: Run, models: Models, sources: Sources, weak: Sequence[Inquiry], report: Report, answers: Answers
) -> list[tuple[Inquiry, Interview]]:
    """Has a model doubt the hard questions: disputed ones first, then those with only part of an answer or none."""
    if not models.assistant.can("doubt"):
        return []
    order = [QuestionStatus.DISPUTED, QuestionStatus.PARTIAL, QuestionStatus.UNANSWERED]
    status = {question.id: QuestionStatus(question.status) for question in report.questions}
    # Hints do not steer a playbook's topics, so without the web a query could change nothing for them.
    steerable = [one for one in weak if not one.topic or (run.brief.web and not one.topic.is_collection)]
    hard = sorted((one for one in steerable if status[one.id] in order), key=lambda one: order.index(status[one.id]))
    asked = hard[: 2 * run.depth.queries]

    def doubt(question: Inquiry) -> Interview:
        library, evidence = (
            partial(library_of, run, models, sources, sources.keeps_private),
            answers.shareable[question.id],
        )
        return models.small.even_without_embeddings(
            lambda: question_findings(models.assistant, library(), run.brief.goal, question, evidence)
        )

    interviews = run.runner.each(doubt, asked, "doubt: {0.text}".format)
    run.problems.reject(rejection for interview in interviews for rejection in interview.rejected)
    return list(zip(asked, interviews, strict=True))


def other_queries(question: Inquiry, shareable: Evidence) -> Sequence[str]:
    """The rest of a playbook's queries; or a question's keywords, bare and from each side, and its evidence's names."""
    if question.topic:
        return question.queries
    keywords = " ".join(word for word in question.text.rstrip("?.").split() if word.lower() not in STOP_WORDS)
    from_each_side = (
        [f"{keywords} {words}" for words in GENERAL_PERSPECTIVES.values()] if not shareable.answering else []
    )
    return [keywords, *new_names(question, shareable)[:2], *from_each_side]


def settling_queries(plan: Plan, shareable: Mapping[str, Evidence], index: Index) -> dict[str, list[str]]:
    """By question. A third source may settle a dispute. Only public quotes may shape the search for one."""
    queries = defaultdict(list)
    for matter in matters(plan.questions, shareable):
        for clash in find_clashes(as_said(matter.excerpts, matter.subjects, plan, index), matter.subjects):
            if not clash.is_update and not matter.excerpts[clash.first].may_be_namesake:
                queries[matter.questions[matter.excerpts[clash.first].key][0].id].append(one_line(clash.query))
    return queries
