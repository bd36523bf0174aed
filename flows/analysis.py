"""With a capable model: it reads after each ranking, and writes the report once the gathering is over."""

from collections.abc import Iterable, Sequence

from flows.fanning import each, stage
from flows.synthesis import arrange
from prompts.asker import numbered
from shoeleather.store.files import read_record
from shoeleather.store.index import Passage
from tasks.analyst.packs import found_by, likeliest, packs_of, within
from tasks.analyst.sections import batches_of, joined
from tasks.analyst.settling import settle
from tasks.analyst.steps import desk_of, read_pack, write_first_page, write_sections
from tasks.critique.review import Critique, store_critique
from tasks.intake.planning import Inquiry
from tasks.synthesis.reporting import analysis_of, publish
from tasks.synthesis.sections import place_figures
from tasks.synthesis.steps import calculate_figures
from tasks.workspace import Workspace, workspace

TOKENS_A_FINDING = 9_000  # times the depth's findings: what the model may read at first
SHARE_OF_BUDGET = 0.3
MOST_CALLS = 8
LATER_SHARE = 0.25  # of that, for what it asks to see, and for each later cycle's new sources


def read_with_model(job_id: str) -> None:
    work = workspace(job_id)
    book, reading, library = work.book, work.book.reading, work.library()
    questions = book.plan.open_questions
    if questions and work.assistant.can("select"):
        if new := [question for question in questions if question.id not in reading.questions]:
            # What it read for the earlier questions, it has not read for these.
            _read(work, new, likeliest(library, book.plan, new, book.evidence), is_afresh=True)
        elif len(book.index.sources) > reading.sources_at_hand:
            _read(work, questions, likeliest(library, book.plan, questions, book.evidence))
        _read(work, questions, found_by(library, reading.searches))
        reading.searches, reading.sources_at_hand = [], len(book.index.sources)
        reading.questions |= {question.id for question in questions}
    ranked = [book.evidence[question.id] for question in questions]
    for question in questions if reading.picks or reading.dropped else []:
        book.evidence[question.id] = reading.laid_over(question, book.evidence[question.id], ranked)


def _read(work: Workspace, questions: Sequence[Inquiry], passages: Iterable[Passage], is_afresh: bool = False) -> None:
    book, asker = work.book, work.assistant
    room = asker.room("select", work.brief.goal + numbered([question.text for question in questions]))
    affordable = asker.tokens_for("select", SHARE_OF_BUDGET * work.brief.budget_usd)
    tokens = min(TOKENS_A_FINDING * work.depth.findings, MOST_CALLS * room, affordable)
    chosen = within(passages, tokens * (1 if is_afresh else LATER_SHARE), () if is_afresh else book.reading.passages)
    stated = [excerpt for question in questions for excerpt in book.evidence[question.id].answering]
    packs = [(pack, questions, stated) for pack in packs_of(chosen, room, stated) if pack.sentences]
    for reading in each(read_pack, work.folder.path.name, packs):
        book.reading.add(reading)


@stage("write the report with the model")
def write_up(job_id: str) -> None:
    """The sections, and then the first page."""
    work = workspace(job_id)
    book = work.book
    assert book.report
    cycle = book.report.cycle
    bodies = each(write_sections, job_id, batches_of(desk_of(work), list(book.sections.values())))
    prose = joined(bodies)
    against = [excerpt.key for countered in book.countered for excerpt in countered.found]
    book.evidence = settle(book.evidence, book.sections, prose, analysis_of(work).companions(), against)
    arrange(job_id, {question_id: one.lines for question_id, one in prose.items()})
    marks = {question_id: one.mark for question_id, one in prose.items() if one.mark}
    for question_id, mark in marks.items():
        book.sections[question_id].scores, book.sections[question_id].revisions = mark.scores, mark.revisions

    sections = list(book.sections.values())
    place_figures(each(calculate_figures, job_id, [sections])[0], sections)
    [conclusion] = each(write_first_page, job_id, [book.hypotheses])
    book.first_page, book.hypotheses = conclusion.lines, conclusion.hypotheses
    for record in [*(body.record for body in bodies), conclusion.record]:
        book.claim_checks += record.checks
        book.reject(record.rejected)
    publish(work, cycle)

    if marks and (file := work.folder.version_file("critique", cycle)).exists():
        review = read_record(file, Critique).model_copy(update={"marks": list(marks.values())})
        store_critique(work.folder, cycle, review)
