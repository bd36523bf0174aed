"""A job's main conclusions: they lead its report, and it searches against them."""

from collections.abc import Mapping

from shoeleather.index import Index
from shoeleather.reasoning.accusations import read_accusations
from shoeleather.reasoning.allegations import accused
from shoeleather.reasoning.mentions import accusations_in
from shoeleather.reasoning.parties import is_named, is_same_name
from shoeleather.reasoning.responses import read_responses
from shoeleather.reasoning.said import Said
from tasks.answer.evidence import Evidence, Excerpt
from tasks.intake.planning import Inquiry, Plan
from tasks.reasoning.matters import as_said, cases_in, matters, subjects_of

MAX_CONCLUSIONS = 16
MAX_CHARGES = 16

Conclusion = tuple[Inquiry, Excerpt]


def main_conclusions(plan: Plan, evidence: Mapping[str, Evidence], index: Index) -> list[Conclusion]:
    """Each question's strongest passage. None is taken twice, and none that may be about someone else."""
    chosen: list[Conclusion] = []
    for question in plan.open_questions:
        if question.asked_by == "model" or (question.topic and question.topic.leftovers):
            continue
        taken = {excerpt.text for _, excerpt in chosen}
        fresh = [e for e in evidence[question.id].answering if not e.may_be_namesake and e.text not in taken]
        if question.topic:
            said = {e.key: as_said([e], subjects_of(question, e), plan, index)[0] for e in fresh}
            fresh = [e for e in fresh if not _may_accuse_another(said[e.key], subjects_of(question, e))]
            fresh.sort(key=lambda excerpt: _strength(excerpt, said[excerpt.key], question.subject or ""), reverse=True)
        chosen += [(question, excerpt) for excerpt in fresh[:1]]
        if len(chosen) == MAX_CONCLUSIONS:
            break
    return chosen


def charges(plan: Plan, evidence: Mapping[str, Evidence], index: Index) -> list[Conclusion]:
    """The passage that opens each allegation. Those against the subject itself come first."""
    opening = []
    for matter in sorted(matters(plan.questions, evidence), key=lambda matter: bool(matter.via)):
        for case in cases_in(matter, as_said(matter.excerpts, matter.subjects, plan, index)):
            if case.steps[0].status != "dismissed":
                excerpt = matter.excerpts[case.steps[0].index]
                opening.append((matter.questions[excerpt.key][0], excerpt))
    return opening[:MAX_CHARGES]


def _may_accuse_another(said: Said, subjects: list[str]) -> bool:
    """Under the subject's name, "the firm was fined" reads as a fact about the subject."""
    if any(is_named(subject, said.text) for subject in subjects):
        return False
    # What is said of an organisation's people is news about it, even where the quote does not name it.
    return any(not said.organisations or (m.points_back and not m.name) for m in accusations_in(0, said))


def _strength(excerpt: Excerpt, said: Said, subject: str) -> tuple[bool, bool, float]:
    """A response follows what it answers. Then comes a case against the subject, and prose before a table."""
    is_response = bool(read_responses(excerpt.text)) and not read_accusations(excerpt.text)
    is_its_case = any(is_same_name(name, subject) for name in accused(said))
    return not is_response, is_its_case, excerpt.score - 0.2 * excerpt.is_record
