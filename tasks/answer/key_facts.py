"""The rows of the first page's table, each the short answer to a specific question."""

from shoeleather.records import QuestionStatus
from shoeleather.settings.playbooks import Topic
from tasks.answer.answering import answer
from tasks.answer.evidence import Evidence, Excerpt, KeyFact
from tasks.answer.library import Library
from tasks.answer.topics import WHOLE_SENTENCE

EXCERPTS = 4
# A row is shown without its quote, so it needs a higher score than an answer does.
PLAIN_IN_A_RECORD, PLAIN_IN_PROSE = 0.5, 1.5


def with_key_facts(library: Library, evidence: Evidence, topic: Topic, subject: str) -> Evidence:
    for label, question in topic.facts.items():
        found = answer(library, question.replace("{subject}", subject), (), 0, EXCERPTS)
        cited = [e for e in found.answering if found.answer and e.key in found.answer.keys]
        if found.status != QuestionStatus.ANSWERED or not found.answer or not cited or not _is_plain(cited[0]):
            continue
        if "“" in found.answer.text:  # its quote only alleges or expects it
            continue
        row = cited[0].model_copy(update={"fact": KeyFact(label=label, value=found.answer.text), "score": 0.0})
        holding = (e for e in evidence.answering if e.overlaps(row) and e.start <= row.start and row.end <= e.end)
        if stated := next(holding, None):
            stated.fact = stated.fact or row.fact
        else:
            evidence.excerpts = [row, *(e for e in evidence.excerpts if e.answers or not e.overlaps(row))]
        evidence.status = QuestionStatus.ANSWERED
    return evidence


def _is_plain(excerpt: Excerpt) -> bool:
    if excerpt.about or excerpt.via or excerpt.score < (PLAIN_IN_A_RECORD if excerpt.is_record else PLAIN_IN_PROSE):
        return False
    return excerpt.is_record or bool(WHOLE_SENTENCE.fullmatch(" ".join(excerpt.text.split())))
