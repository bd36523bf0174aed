"""Puts each kind of example to a model as a job would, and marks the reply beside what a job does with no model."""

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
from shoeleather.rules.checks import omitted_figures
from shoeleather.rules.checks.evidence import Cited, Claim
from shoeleather.rules.checks.statement import Comparison, Meaning
from shoeleather.store.files import sha256
from shoeleather.store.index import Index
from shoeleather.text.structure.compose import over_text
from shoeleather.text.terms import terms
from tasks.answer.leads import BEST_EXCERPTS, leads_from
from tasks.answer.library import Library
from tasks.answer.specific import answer
from tasks.checking import Checker
from tasks.evidence import Evidence, Excerpt
from tasks.plan.goals import choose_playbook, goal_parts
from tasks.plan.questions import Inquiry
from tasks.vetting import Rejection, one_line, vet_label

# A quote is always safe. Sound prose is worth as much more as prose that fails the checks is worth less.
QUOTED = 0.5


def mark_queries(
    proposed: Sequence[Sequence[str]], embedded: Sequence[str], needs: Sequence[Sequence[str]], known: Sequence[str]
) -> Mark:
    """The share of the needs that are met. A model's proposals add to code's, and bad ones take off up to half."""
    subject = set(terms(" ".join([*known, *(wording for need in needs for wording in need)])))
    asked, faults = list(embedded), []
    for texts in proposed:
        rejected: list[Rejection] = []
        text = " ".join(vet_label("query", text, known, rejected) or "" for text in texts)
        if rejected:
            faults.append(f'"{rejected[0].text}": {rejected[0].reasons[0]}')
        elif 3 * len(subject.intersection(terms(text))) <= len(set(terms(text))):
            faults.append(f'"{text}" is about something else')
        else:
            asked.append(text)
    found = [set(terms(text)) for text in asked]
    unmet = [need for need in needs if not any(set(terms(wording)) <= words for wording in need for words in found)]
    value = (1 - len(unmet) / len(needs)) * (1 - len(faults) / max(len(proposed), 1) / 2)
    return Mark(value, faults + [f"nothing asks about {need[0]}" for need in unmet])


def mark_picks(picks: Sequence[Pick], answers: set[int], others: set[int]) -> Mark:
    """As on the real cases, one sentence of another party's that is put down to the subject spoils it all."""
    if wrong := sorted({pick.sentence for pick in picks if not pick.about} & (others - answers)):
        return Mark(0, [f"sentence {wrong[0]} is about another party"])
    return mark_choice({pick.sentence for pick in picks} - (others - answers), answers)


def mark_choice(chosen: set[int], answers: set[int]) -> Mark:
    """F1, which is 1 for choosing nothing where nothing answers."""
    faults = [f"sentence {number} does not answer the question" for number in sorted(chosen - answers)]
    faults += [f"sentence {number} answers the question" for number in sorted(answers - chosen)]
    return Mark(2 * len(chosen & answers) / (len(chosen) + len(answers)) if faults else 1, faults)


def mark_prose(attempts: Sequence[Attempt], quotes: Sequence[str]) -> Mark:
    """Coverage: the mean over the quotes, and over any statements that fail the checks."""
    failed = [attempt.draft for attempt in attempts if attempt.faults]
    faults = _rejections(attempts)
    values = [0.0] * len(failed)
    for number, quote in enumerate(quotes, 1):
        told = [one_line(a.draft.text) for a in attempts if not a.faults and number in a.draft.findings]
        if told and not all(text in quote for text in told) and not omitted_figures(" ".join(told), quote):
            values.append(1)
        else:
            faults.append(f"quote {number} was copied, left out, or lost a figure")
            if not any(number in draft.findings for draft in failed):
                values.append(QUOTED)
    return Mark(sum(values) / len(values), faults)


def mark_page(attempts: Sequence[Attempt], key: set[int], others: set[int]) -> Mark:
    """The real cases' measures: the key facts, in a page short enough to read, with no misattribution."""
    told = [a.draft for a in attempts if not a.faults and not (isinstance(a.draft, PageDraft) and a.draft.is_aside)]
    charges = (draft for draft in told if isinstance(draft, PageDraft) and draft.part in ("verdict", "red_flag"))
    if wrong := sorted({number for draft in charges for number in draft.findings} & (others - key)):
        return Mark(0, [f"finding {wrong[0]} is about another party"])
    cited = {number for draft in told for number in draft.findings} - (others - key)
    faults = [f"finding {number} is a key fact, and was left out" for number in sorted(key - cited)]
    faults += [f"finding {number} is routine" for number in sorted(cited - key)]
    standing = sum(not attempt.faults for attempt in attempts) / max(len(attempts), 1)
    return Mark(mark_choice(cited, key).value * standing, faults + _rejections(attempts))


def _rejections(attempts: Sequence[Attempt]) -> list[str]:
    return [f'"{one_line(attempt.draft.text)}" failed: {attempt.faults[0]}' for attempt in attempts if attempt.faults]


def mark_verdict(verdict: bool, supported: bool) -> Mark:
    truth = "the quotes support all of it" if supported else "the statement says more than the quotes, or otherwise"
    return Mark(1) if verdict == supported else Mark(0, [truth])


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
