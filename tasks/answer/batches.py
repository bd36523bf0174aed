"""Answers a batch of questions from a library. Each batch is a task, which can run in any process."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from pathlib import Path

from loky import cpu_count

from connectors.models.local import set_model_threads
from shoeleather.records.evidence import Subject
from shoeleather.records.tables import UserTable
from shoeleather.settings.playbooks import Playbook
from shoeleather.settings.schema import Depth
from shoeleather.store.documents import quotable_document
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Index
from shoeleather.text.sentences import Span
from tasks.answer.library import Library
from tasks.answer.lists import rows_of_part
from tasks.answer.models import ModelChoice, SmallModels, open_small_models
from tasks.answer.specific import answer
from tasks.answer.story import tell_story
from tasks.answer.survey import survey
from tasks.answer.tables import Filler, answers_of_file, dossier_of
from tasks.collect.files import shared
from tasks.evidence import Evidence
from tasks.plan.questions import Inquiry, Plan

PER_BATCH = {"question": 12, "part": 12, "row": 25, "dossier": 100}
_OPENING = threading.Lock()

# Each source's hash, with the sentences of it that are a namesake's.
_Contents = tuple[tuple[str, tuple[Span, ...]], ...]


@dataclass(frozen=True)
class Background:
    """All that answers depend on, besides their questions and the library."""

    goal: str
    depth: Depth
    playbook: Playbook | None
    subjects: Sequence[str]
    registered: Sequence[Subject]
    """The names that the registers tie to the subject."""
    hints: Mapping[str, Sequence[str]]
    sought: str
    part_labels: Sequence[str]
    table: UserTable | None


@dataclass(frozen=True)
class LibraryOrder:
    """All that another process needs to open the same library from the job's folder."""

    folder: JobFolder
    contents: _Contents
    public_only: bool
    models: ModelChoice
    share: float
    """The part of its machine's cores that the task may use."""


def in_batches(plan: Plan) -> list[list[Inquiry]]:
    """A subject's standard questions go together, because they share its sentences out between them."""
    batches = []
    for kind, size in PER_BATCH.items():
        direct = [question for question in plan.questions if question.kind == kind and not question.topic]
        batches += [direct[at : at + size] for at in range(0, len(direct), size)]
    return batches + [[question for question in plan.questions if question.subject == name] for name in plan.subjects]


def answer_batch(library: Library, background: Background, batch: Sequence[Inquiry]) -> dict[str, Evidence]:
    depth, playbook = background.depth, background.playbook
    if library.public_only and batch[0].is_private:
        found = [Evidence() for _ in batch]
    elif playbook and (subject := batch[0].subject):
        rivals = [name for name in background.subjects if name != subject]
        surveyed = survey(library, playbook, subject, rivals, depth.hops, depth.findings, background.registered)
        # The topics that the goal singles out come first in the plan, and not in the playbook.
        found = [surveyed[playbook.topics.index(question.topic)] for question in batch if question.topic]
    elif batch[0].kind == "part":
        found = [rows_of_part(library, background.sought, one.about, background.part_labels) for one in batch]
    elif batch[0].kind == "row":
        found = _rows(library, background.table, batch)
    elif batch[0].kind == "dossier":
        found = [dossier_of(library, one.about[0], background.goal, max(depth.findings // 2, 1)) for one in batch]
    else:
        found = [_answer(library, question, background.hints.get(question.id, ()), depth) for question in batch]
    return {question.id: evidence for question, evidence in zip(batch, found, strict=True)}


def answer_batch_on_worker(
    order: LibraryOrder, background: Background, batch: Sequence[Inquiry]
) -> dict[str, Evidence]:
    """Returns nothing if a model cannot be had here, so that no answer depends on where it was found."""
    set_model_threads(ceil(cpu_count() * order.share))
    models, _ = _open_models(order.models.model_dump_json())
    if not models.can_be_opened_elsewhere:
        return {}
    found = answer_batch(models.library(_open_index(order), order.public_only), background, batch)
    return found if models.can_be_opened_elsewhere else {}


@lru_cache(1)
def _open_models(choice: str) -> tuple[SmallModels, ExitStack]:
    """They stay open for the worker's next task."""
    stack = ExitStack()
    return stack.enter_context(open_small_models(ModelChoice.model_validate_json(choice), lambda gap: None)), stack


def _open_index(order: LibraryOrder) -> Index:
    """A worker keeps its index, and adds only the sources that the job has read since."""
    with _OPENING:
        index = _kept_index(order.folder.path, order.public_only)
        if tuple(index.hidden.items()) != order.contents[: len(index.hidden)]:
            _kept_index.cache_clear()
            index = _kept_index(order.folder.path, order.public_only)
        for sha256, hidden in order.contents[len(index.hidden) :]:
            source = shared(order.folder).source(sha256)
            index.add(source, quotable_document(order.folder, source), hidden)
    return index


@lru_cache(2)
def _kept_index(job: Path, public_only: bool) -> Index:
    return Index()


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
