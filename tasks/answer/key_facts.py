"""The rows of the first page's table, each the short answer to a specific question."""

from config.playbooks import Topic
from shoeleather.records import QuestionStatus
from tasks.answer.answering import answer
from tasks.answer.evidence import Evidence, KeyFact
from tasks.answer.library import Library

EXCERPTS = 4


def with_key_facts(library: Library, evidence: Evidence, topic: Topic, subject: str) -> Evidence:
    for label, question in topic.facts.items():
        found = answer(library, question.replace("{subject}", subject), (), 0, EXCERPTS)
        cited = [e for e in found.answering if found.answer and e.key in found.answer.keys]
        if found.status != QuestionStatus.ANSWERED or not found.answer or not cited or cited[0].about or cited[0].via:
            continue
        row = cited[0].model_copy(update={"fact": KeyFact(label=label, value=found.answer.text), "score": 0.0})
        stated = next(
            (
                other
                for other in evidence.answering
                if other.start <= row.start and row.end <= other.end and other.overlaps(row)
            ),
            None,
        )
        if stated and not stated.fact:
            stated.fact = row.fact
        elif not stated:
            evidence.excerpts = [
                row,
                *(other for other in evidence.excerpts if other.answers or not other.overlaps(row)),
            ]
        evidence.status = QuestionStatus.ANSWERED
    return evidence
