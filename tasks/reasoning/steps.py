"""The tasks of reasoning that the flows call."""

from shoeleather.records.reports import Hypothesis
from shoeleather.text.names import find_names
from tasks.caching import uncached_task
from tasks.reasoning.conclusions import Conclusion
from tasks.reasoning.countering import Countered, counter
from tasks.reasoning.hypotheses import weigh
from tasks.reasoning.matters import as_said
from tasks.workspace import workspace


@uncached_task("search against the conclusions")
def search_against(job_id: str, conclusions: list[Conclusion]) -> list[Countered]:
    work = workspace(job_id)
    library = work.library()
    return [counter(library, work.book.plan, question, excerpt) for question, excerpt in conclusions]


@uncached_task("test the hypotheses")
def weigh_hypotheses(job_id: str, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """Each against its own question's quotes, and those of the other questions about its subject."""
    work = workspace(job_id)
    sections, weighed = work.book.sections, []
    for hypothesis in hypotheses:
        asked = sections[hypothesis.question_id].question
        near = [
            s
            for s in sections.values()
            if s.question is asked or (asked.subject and s.question.subject == asked.subject)
        ]
        points = {p.findings[0].id: p for section in near for p in section.points if p.is_the_subjects}.values()
        subjects = [asked.subject] if asked.subject else find_names(asked.text)
        said = as_said((point.findings[0].quotes[0] for point in points), subjects, work.book.plan, work.book.index)
        weighed.append(weigh(hypothesis, list(zip(points, said, strict=True)), subjects))
    return weighed
