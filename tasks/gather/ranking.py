"""Ranking the evidence for a job's questions, in batches that each make a task."""

from collections.abc import Sequence

from shoeleather.records.tables import UserTable
from shoeleather.settings.schema import Depth
from tasks.answer.evidence import Evidence
from tasks.answer.library import Library
from tasks.answer.specific import answer
from tasks.answer.story import tell_story
from tasks.answer.survey import survey
from tasks.intake.planning import Inquiry, Plan
from tasks.ownership.linked import linked_names
from tasks.tables.dossiers import dossier_of
from tasks.tables.filling import Filler
from tasks.tables.grid import answers_of_file
from tasks.tables.listing import rows_of_part
from tasks.workspace import Workspace

PER_BATCH = {"question": 12, "part": 12, "row": 25, "dossier": 100}


def ranking_batches(plan: Plan) -> list[list[Inquiry]]:
    """A subject's standard questions go together, because they share its sentences out between them."""
    batches = []
    for kind, size in PER_BATCH.items():
        direct = [question for question in plan.questions if question.kind == kind and not question.topic]
        batches += [direct[at : at + size] for at in range(0, len(direct), size)]
    return batches + [[question for question in plan.questions if question.subject == name] for name in plan.subjects]


def rank_batch(work: Workspace, batch: Sequence[Inquiry], public_only: bool = False) -> dict[str, Evidence]:
    library, plan, depth = work.library(public_only), work.book.plan, work.depth
    if public_only and batch[0].is_private:
        found = [Evidence() for _ in batch]
    elif plan.playbook and (subject := batch[0].subject):
        rivals = [name for name in plan.subjects if name != subject]
        registered = [one.subject for one in linked_names(work.book.ownership)]
        surveyed = survey(library, plan.playbook, subject, rivals, depth.hops, depth.findings, registered)
        # The topics that the goal singles out come first in the plan, and not in the playbook.
        found = [surveyed[plan.playbook.topics.index(question.topic)] for question in batch if question.topic]
    elif batch[0].kind == "part":
        labels = list(dict.fromkeys(label for q in plan.questions if q.kind == "part" for label in q.about))
        found = [rows_of_part(library, plan.sought, question.about, labels) for question in batch]
    elif batch[0].kind == "row":
        found = _rows(library, work.book.users_table, batch)
    elif batch[0].kind == "dossier":
        found = [dossier_of(library, q.about[0], work.brief.goal, max(depth.findings // 2, 1)) for q in batch]
    else:
        found = [_answer(library, question, work.book.hints.get(question.id, ()), depth) for question in batch]
    return {question.id: evidence for question, evidence in zip(batch, found, strict=True)}


def _answer(library: Library, question: Inquiry, hints: Sequence[str], depth: Depth) -> Evidence:
    if question.is_story:
        return tell_story(library, question.text, question.about[0], depth.findings)
    return answer(library, question.text, hints, depth.hops, depth.findings)


def _rows(library: Library, table: UserTable | None, batch: Sequence[Inquiry]) -> list[Evidence]:
    filler = Filler(library, table) if table else None
    return [
        filler.evidence_for(row.about[0], row.columns)
        if filler and not row.source
        else answers_of_file(library, row.about[0], row.columns)
        for row in batch
    ]
