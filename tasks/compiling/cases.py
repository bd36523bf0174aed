"""Each kind of example as a job would put it to a model, beside the embedded form of its step."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import accumulate

from connectors.models.embeddings import Embeddings
from prompts.asker import numbered
from prompts.examples import (
    ConcludeExample,
    Example,
    FollowUpExample,
    JudgeExample,
    PlanExample,
    RepairExample,
    SelectExample,
    WriteExample,
)
from prompts.judge import Exhibit, Submission, judge_inputs, ruling_on
from prompts.modules import MOST_ITEMS, Attempt, Read, Signature, Step, WriteCheckRepair, problems
from prompts.optimisers import Case, Mark
from prompts.signatures import (
    Draft,
    Mended,
    Notes,
    Page,
    PageDraft,
    Pick,
    PlannedQuestion,
    Repair,
    Ruling,
    SectionDraft,
    Sections,
)
from shoeleather.records import Check, Origin, Source
from shoeleather.records.evidence import failures
from shoeleather.rules.checks.evidence import Cited, Claim
from shoeleather.rules.checks.statement import Comparison, Meaning
from shoeleather.store.files import sha256
from shoeleather.store.index import Index
from shoeleather.text.structure.compose import over_text
from tasks.answer.evidence import Evidence, Excerpt
from tasks.answer.library import Library
from tasks.answer.specific import answer
from tasks.checking import Checker
from tasks.compiling.marking import QUOTED, mark_choice, mark_page, mark_picks, mark_prose, mark_queries, mark_verdict
from tasks.gather.leads import BEST_EXCERPTS, leads_from
from tasks.intake.goals import choose_playbook, goal_parts
from tasks.intake.planning import Inquiry

# As at the standard depth.
QUESTIONS = 4
QUERIES = 2
FINDINGS = 12


def case_of(example: Example, embeddings: Embeddings | None, checker: Checker) -> Case | None:
    """None for one that a job would never put to the model."""
    match example:
        case PlanExample():
            return _plan(example, embeddings)
        case FollowUpExample():
            return _follow_up(example)
        case SelectExample():
            return _select(example, embeddings)
        case WriteExample():
            return _write(example, checker)
        case ConcludeExample():
            return _conclude(example, checker)
        case RepairExample():
            return _repair(example, checker)
    assert isinstance(example, JudgeExample)
    return _judge(example)


def _plan(example: PlanExample, embeddings: Embeddings | None) -> Case:
    playbook, subjects = choose_playbook(example.goal, None, embeddings)
    parts, topics = goal_parts(example.goal, subjects), playbook.topics if playbook else []
    embedded = parts + [" ".join([topic.question, *topic.queries]) for topic in topics]

    def mark(questions: list[PlannedQuestion] | None) -> Mark:
        proposed = [(planned.question, planned.query) for planned in (questions or [])[:QUESTIONS]]
        return mark_queries(proposed, embedded, example.needs, [example.goal, *example.perspectives])

    asked = "\n".join(parts + [topic.name for topic in topics]) or "nothing"
    inputs = {"goal": example.goal, "perspectives": numbered(example.perspectives), "already_asked": asked}
    return Case(inputs, example.questions, QUESTIONS, mark)


def _follow_up(example: FollowUpExample) -> Case:
    quotes = example.quotes[:BEST_EXCERPTS]
    evidence = Evidence(excerpts=[Excerpt(source="", start=0, end=len(text), text=text, score=0) for text in quotes])
    leads = leads_from(Inquiry(text=example.question, asked_by="user", queries=[]), evidence, {}, QUERIES)

    def mark(queries: list[str] | None) -> Mark:
        proposed = [[query] for query in (queries or [])[:QUERIES]]
        return mark_queries(proposed, [example.question, *leads.queries], example.needs, [example.question, *quotes])

    return Case(
        {"question": example.question, "quotes": numbered(quotes) or "none yet"}, example.queries, QUERIES, mark
    )


def _select(example: SelectExample, embeddings: Embeddings | None) -> Case:
    answers = {pick.sentence for pick in example.picks}
    documents = "\n".join(f"[{number}] {sentence}" for number, sentence in enumerate(example.sentences, 1))

    def mark(notes: Notes | None) -> Mark:
        picks = notes.picks if notes else [Pick(sentence=number) for number in _ranked(example, embeddings)]
        return mark_picks(picks, answers, set(example.others))

    def run(step: Step, _: object) -> Notes:
        notes: Notes = Read(step)(example.question, [example.question], documents, len(example.sentences))
        return notes

    label = Notes(picks=[Pick(sentence=number) for number in sorted(answers)])
    inputs = {"goal": example.question, "questions": numbered([example.question]), "documents": documents}
    return Case(inputs, label, MOST_ITEMS, mark, run=run)


def _ranked(example: SelectExample, embeddings: Embeddings | None) -> set[int]:
    """The sentences that a job's ranker would state, were they the paragraphs of its only source."""
    text = "\n\n".join(example.sentences)
    starts = list(accumulate((len(sentence) + 2 for sentence in example.sentences), initial=0))
    digest = sha256(text)
    source = Source(
        sha256=digest, text_sha256=digest, extractor="", origin=Origin.LOCAL, url="", title="", extension="md"
    )
    with closing(Index()) as index:
        index.add(source, over_text(text))
        stated = answer(Library(index, embeddings), example.question, [], 0, FINDINGS).answering
    return {n for n in range(1, len(starts)) for e in stated if e.start < starts[n] and starts[n - 1] < e.end}


def _write(example: WriteExample, checker: Checker) -> Case:
    check = partial(_check, checker, example.quotes)
    inputs = {"goal": example.question, "questions": numbered([example.question]), "findings": numbered(example.quotes)}

    def mark(sections: Sections | None) -> Mark:
        drafts = sections.statements if sections else []
        return mark_prose(list(map(Attempt, drafts, check(drafts))), example.quotes)

    def run(step: Step, other: Callable[[Signature], Step]) -> Sections:
        written = WriteCheckRepair(step, other(Repair))(check, **inputs)
        return Sections(statements=[attempt.draft for attempt in written.latest])

    label = Sections(statements=[SectionDraft(text=one.text, findings=one.quotes) for one in example.statements])
    return Case(inputs, label, MOST_ITEMS, mark, run=run)


def _conclude(example: ConcludeExample, checker: Checker) -> Case:
    check, others = partial(_check, checker, example.quotes), set(example.others)
    inputs = {"goal": example.question, "hypotheses": "none", "findings": numbered(example.quotes)}
    label = Page(
        statements=[PageDraft(kind=s.kind, part=s.part, text=s.text, findings=s.quotes) for s in example.statements]
    )
    key = {number for draft in label.statements if not draft.is_aside for number in draft.findings}

    def mark(page: Page | None) -> Mark:
        if not page:
            return Mark(QUOTED * mark_choice(set(range(1, len(example.quotes) + 1)) - others, key).value)
        return mark_page(list(map(Attempt, page.statements, check(page.statements))), key, others)

    def run(step: Step, other: Callable[[Signature], Step]) -> Page:
        written = WriteCheckRepair(step, other(Repair))(check, **inputs)
        return Page(statements=[attempt.draft for attempt in written.latest])

    return Case(inputs, label, MOST_ITEMS, mark, run=run)


def _repair(example: RepairExample, checker: Checker) -> Case:
    check, cited = partial(_check, checker, example.quotes), list(range(1, len(example.quotes) + 1))
    failed = Attempt(draft := Draft(text=example.statement, findings=cited), check([draft])[0])
    if not failed.faults:
        failed.checks = [Check(name="judge", passed=False, detail="the quotes do not support it")]

    def mark(mended: list[Mended] | None) -> Mark:
        drafts = [Draft(text=one.text, findings=one.findings) for one in (mended or [])[:1]]
        if drafts and drafts[0].text.split() == example.statement.split():
            return Mark(0, ["the statement was not changed"])
        return mark_prose(list(map(Attempt, drafts, check(drafts))), example.quotes)

    inputs = {"statements": problems([failed]), "findings": numbered(example.quotes)}
    return Case(inputs, [Mended(statement=1, text=example.rewritten, findings=cited)], MOST_ITEMS, mark)


def _check(checker: Checker, quotes: Sequence[str], drafts: Sequence[Draft]) -> list[list[Check]]:
    cited = ([Cited(quotes[n - 1]) for n in draft.findings if 1 <= n <= len(quotes)] for draft in drafts)
    return checker.check_all(
        [Claim(draft.text, own, draft.kind == "assessment") for draft, own in zip(drafts, cited, strict=True)]
    )


def _judge(example: JudgeExample) -> Case | None:
    """The judge sees only what code has not vetoed, and is measured against accepting all of that."""
    if failures(Comparison(Claim(example.statement, list(map(Cited, example.quotes)))).checks(Meaning.JUDGE)):
        return None

    def mark(rulings: list[Ruling] | None) -> Mark:
        ruling = ruling_on(1, rulings or [])
        return mark_verdict(rulings is None or bool(ruling and ruling.supported), example.supported)

    inputs = judge_inputs([Submission(example.statement, list(map(Exhibit, example.quotes)))])
    reason = "The quotes say all of it." if example.supported else "The quotes say less, or otherwise."
    label = [Ruling(statement=1, reason=reason, supported=example.supported)]
    return Case(inputs, label, 1, mark, group=str(example.supported))
