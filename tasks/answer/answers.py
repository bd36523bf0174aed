"""Answers all of a plan's questions from all that has been read: first by code, and then with a chat model."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from prompts.asker import numbered
from shoeleather.records import QuestionStatus
from shoeleather.store.index import Passage
from tasks.answer.analyst import ModelNotes, read
from tasks.answer.batches import Background, LibraryOrder, answer_batch, answer_batch_on_worker, in_batches
from tasks.answer.library import Library
from tasks.answer.models import Models
from tasks.answer.ownership import with_registers
from tasks.answer.packs import Pack, found_by, likeliest, packs_of, within
from tasks.answer.tables import point_at_values
from tasks.collect.agenda import Agenda
from tasks.collect.ownership import linked_names
from tasks.collect.sources import Sources
from tasks.evidence import Evidence, Key
from tasks.plan.questions import Inquiry, Plan, asked_for
from tasks.run import Run

# A worker must first load the models and index the sources, which fewer questions do not repay.
QUESTIONS_FOR_WORKERS = 36

TOKENS_A_FINDING = 9_000  # times the depth's findings: what the model may read at first
SHARE_OF_BUDGET = 0.3
MOST_CALLS = 8
LATER_SHARE = 0.25  # of that, for what it asks to see, and for each later cycle's new sources


class _Ranking(NamedTuple):
    basis: object
    """All that it depends on."""
    evidence: Mapping[str, Evidence]


@dataclass(frozen=True)
class Answers:
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    """By question."""
    shareable: Mapping[str, Evidence] = field(default_factory=dict)
    """The evidence from which web queries may be made."""
    notes: ModelNotes = field(default_factory=ModelNotes)
    rankings: Mapping[bool, _Ranking] = field(default_factory=dict)
    """As code found them, by whether only public sources were seen."""

    @property
    def stated(self) -> set[Key]:
        return {excerpt.key for evidence in self.evidence.values() for excerpt in evidence.answering}

    def with_evidence(self, changed: Mapping[str, Evidence]) -> "Answers":
        return replace(self, evidence={**self.evidence, **changed})


def library_of(run: Run, models: Models, sources: Sources, public_only: bool = False) -> Library:
    index = sources.index_as_read if public_only else sources.index
    return models.small.library(index, public_only, run.runner.checkpoint)


def answer_all(run: Run, models: Models, sources: Sources, agenda: Agenda, earlier: Answers) -> Answers:
    """Keeps the chat model's notes from `earlier`, and its rankings if nothing that they depend on has changed."""
    plan = agenda.plan
    sources.set_namesakes_apart(plan)
    # Leads come from a ranking that never saw a local file, so not even the choice of a lead depends on its text.
    views = (False, True) if sources.keeps_private else (False,)
    rankings = {public: _rank(run, models, sources, agenda, public, earlier.rankings.get(public)) for public in views}
    evidence, shareable = (deepcopy(rankings[public].evidence) for public in (False, sources.keeps_private))
    evidence = with_registers(evidence, plan, sources)
    shareable = with_registers(shareable, plan, sources, public_only=sources.keeps_private)
    shareable |= {question.id: Evidence() for question in plan.questions if question.is_private}
    return Answers(evidence, shareable, earlier.notes, rankings)


def read_with_model(run: Run, models: Models, sources: Sources, plan: Plan, answers: Answers) -> Answers:
    """Has a capable model read the likeliest passages that it has not seen, and lays its notes over the ranking."""
    notes, questions, library = answers.notes, plan.open_questions, library_of(run, models, sources)
    read_more = partial(_read_passages, run, models, answers)
    if questions and models.assistant.can("select"):
        if new := [question for question in questions if question.id not in notes.questions]:
            # What it read for the earlier questions, it has not read for these.
            read_more(new, likeliest(library, plan, new, answers.evidence), is_afresh=True)
        elif len(sources.index.sources) > notes.sources_at_hand:
            read_more(questions, likeliest(library, plan, questions, answers.evidence))
        read_more(questions, found_by(library, notes.searches))
        notes.searches, notes.sources_at_hand = [], len(sources.index.sources)
        notes.questions |= {question.id for question in questions}
    if not (notes.picks or notes.dropped):
        return answers
    ranked = [answers.evidence[question.id] for question in questions]
    return answers.with_evidence({one.id: notes.laid_over(one, answers.evidence[one.id], ranked) for one in questions})


def fill_rows_with_model(run: Run, models: Models, plan: Plan, answers: Answers) -> Answers:
    """Gives a chat model a turn at the cells of the user's table that code left empty."""
    rows = (one for one in plan.questions if one.kind == "row" and not one.source and models.assistant.can("fill"))
    asked = [row for row in rows if answers.evidence[row.id].status != QuestionStatus.ANSWERED]

    def fill_row(row: Inquiry) -> tuple[str, Evidence]:
        return row.id, point_at_values(models.assistant, row, answers.evidence[row.id])

    return answers.with_evidence(dict(run.runner.each(fill_row, asked, "fill: {0.text}".format)))


def _rank(
    run: Run, models: Models, sources: Sources, agenda: Agenda, public_only: bool, earlier: _Ranking | None
) -> _Ranking:
    plan, small, found = agenda.plan, models.small, dict[str, Evidence]()
    background = Background(
        goal=run.brief.goal,
        depth=run.depth,
        playbook=plan.playbook,
        subjects=plan.subjects,
        registered=[linked.subject for linked in linked_names(sources.ownership)],
        hints={question_id: queries for question_id, queries in agenda.hints.items() if queries},
        sought=plan.sought,
        part_labels=list(dict.fromkeys(label for one in plan.questions if one.kind == "part" for label in one.about)),
        table=agenda.table,
    )
    contents = tuple(library_of(run, models, sources, public_only).index.hidden.items())
    basis = background, contents, len(plan.questions), small.cross_encoders, bool(small.embeddings)
    if earlier and earlier.basis == basis:
        return earlier
    batches, label = in_batches(plan), "rank evidence for: {0[0].text}".format
    is_much = len(batches) > 1 and sum(not question.topic for question in plan.questions) >= QUESTIONS_FOR_WORKERS
    if batches and small.can_be_opened_elsewhere and (workers := run.runner.workers(lambda: is_much)):
        order = LibraryOrder(run.folder, contents, public_only, small.choice, share=1 / len(batches))
        task = partial(answer_batch_on_worker, order, background)
        workers.run(task, batches, label, lambda _, answered: found.update(answered))

    def rank(batch: list[Inquiry]) -> dict[str, Evidence]:
        return small.even_without_embeddings(
            lambda: answer_batch(library_of(run, models, sources, public_only), background, batch)
        )

    for answered in run.runner.each(rank, [batch for batch in batches if batch[0].id not in found], label):
        found |= answered
    return _Ranking(basis, {question.id: found[question.id] for batch in batches for question in batch})


def _read_passages(
    run: Run,
    models: Models,
    answers: Answers,
    questions: Sequence[Inquiry],
    passages: Iterable[Passage],
    is_afresh: bool = False,
) -> None:
    asker = models.assistant
    room = asker.room("select", run.brief.goal + numbered([question.text for question in questions]))
    affordable = asker.tokens_for("select", SHARE_OF_BUDGET * run.brief.budget_usd)
    tokens = min(TOKENS_A_FINDING * run.depth.findings, MOST_CALLS * room, affordable)
    chosen = (
        within(passages, tokens, ()) if is_afresh else within(passages, tokens * LATER_SHARE, answers.notes.passages)
    )
    stated = [excerpt for question in questions for excerpt in answers.evidence[question.id].answering]

    def read_pack(pack: Pack) -> ModelNotes:
        notes = read(asker, asked_for(run.brief), questions, pack, stated)
        if notes.passages:  # a local model takes minutes, and someone may be watching
            run.folder.log("gather", "selected", f"The model read {len(pack.sentences):,} sentences.")
        return notes

    packs = [pack for pack in packs_of(chosen, room, stated) if pack.sentences]
    for notes in run.runner.each(read_pack, packs, lambda _: "read with the model"):
        answers.notes.add(notes)
