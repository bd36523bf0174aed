"""Picks a job's main conclusions: its answers, its red flags and the charges. They lead the report."""

from collections.abc import Iterator, Mapping

from shoeleather.store.index import Index
from tasks.analyse.matters import as_said, cases_in, matters
from tasks.evidence import Evidence, Excerpt
from tasks.plan.questions import Inquiry, Plan

MAX_CONCLUSIONS = 16


MAX_CHARGES = 16


ON_THE_FOCUS = 5


Conclusion = tuple[Inquiry, Excerpt]


def main_conclusions(plan: Plan, evidence: Mapping[str, Evidence]) -> list[Conclusion]:
    """The answers, then the red flags, then the rest of what is stated about the subject."""
    found = [*answers(plan, evidence), *red_flags(plan, evidence), *background(plan, evidence)]
    return list({excerpt.key: (question, excerpt) for question, excerpt in found}.values())[:MAX_CONCLUSIONS]


def answers(plan: Plan, evidence: Mapping[str, Evidence]) -> Iterator[Conclusion]:
    """What each question's answer rests on. A topic with narrow questions has no one answer, unless it is the goal."""
    for question in plan.open_questions:
        found, topic = evidence[question.id], question.topic
        stated = [excerpt for excerpt in found.answering if not excerpt.may_be_namesake]
        if topic and topic.name in plan.focus:
            yield from ((question, excerpt) for excerpt in stated[:ON_THE_FOCUS])
        elif question.asked_by != "model" and not question.is_story and not _is_surveyed(question):
            cited = [excerpt for excerpt in stated if found.answer and excerpt.key in found.answer.keys]
            yield from ((question, excerpt) for excerpt in cited or stated[:1])


def red_flags(plan: Plan, evidence: Mapping[str, Evidence]) -> list[Conclusion]:
    """Gives the weightiest first."""
    return [(question, excerpt) for question, excerpt in _surveyed(plan, evidence) if excerpt.flag]


def background(plan: Plan, evidence: Mapping[str, Evidence]) -> list[Conclusion]:
    """What else matters most about the subject itself."""
    surveyed = _surveyed(plan, evidence)
    return [(q, e) for q, e in surveyed if not (e.flag or e.rebuts or e.about or e.is_in_ownership or _is_row(e))]


def charges(plan: Plan, evidence: Mapping[str, Evidence], index: Index) -> list[Conclusion]:
    """The passage that opens each allegation. Those against the subject itself come first."""
    opening = []
    for matter in sorted(matters(plan.questions, evidence), key=lambda matter: bool(matter.via)):
        for case in cases_in(matter, as_said(matter.excerpts, matter.subjects, plan, index)):
            if case.steps[0].status != "dismissed":
                excerpt = matter.excerpts[case.steps[0].index]
                opening.append((matter.questions[excerpt.key][0], excerpt))
    return opening[:MAX_CHARGES]


def _is_row(excerpt: Excerpt) -> bool:
    """Whether the table of key facts says all of it."""
    return bool(excerpt.fact) and excerpt.is_record


def _is_surveyed(question: Inquiry) -> bool:
    return bool(question.topic and (question.topic.asks or question.topic.is_collection))


def _surveyed(plan: Plan, evidence: Mapping[str, Evidence]) -> list[Conclusion]:
    stated = (
        (question, excerpt)
        for question in filter(_is_surveyed, plan.open_questions)
        for excerpt in evidence[question.id].answering
        if not excerpt.may_be_namesake
    )
    return sorted(stated, key=lambda conclusion: -conclusion[1].score)
