"""A report's tables, each with its ledger. A part is `empty` only if everything that could have filled it was read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from urllib.parse import unquote

from slugify import slugify

from shoeleather.records import (
    CORPUS,
    Attempt,
    Outcome,
    QuestionStatus,
    last_lookups,
    last_searches,
    unanswered_queries,
)
from shoeleather.records.tables import Cell, Part, PartStatus, Table, TableKind
from shoeleather.text.name_matching import find_mentions
from shoeleather.text.terms import words
from tasks.answer.lists import MAX_PASSAGES, MAX_ROWS, MAX_SOURCES
from tasks.collect.agenda import Agenda
from tasks.collect.frontier import Frontier
from tasks.plan.questions import Inquiry
from tasks.plan.table_questions import MAX_DOSSIERS
from tasks.run import Run
from tasks.write.draft import Draft

REASONS_SHOWN = 3


def tables_of(run: Run, agenda: Agenda, attempts: Sequence[Attempt], draft: Draft) -> list[Table]:
    brief, tables = run.brief, []
    asked: dict[str, list[Inquiry]] = defaultdict(list)
    for question in agenda.plan.questions:
        asked["grid" if question.source else question.kind].append(question)
    for kind, questions in ((TableKind.LIST, asked["part"]), (TableKind.FILLED, asked["row"])):
        if questions:
            name = brief.artifact or slugify(PurePath(brief.input_csv or "list").stem, max_length=50) or "table"
            shortfalls = _Shortfalls(run, agenda.frontier, attempts, questions)
            parts = [_part(draft, question, list(shortfalls.of(question))) for question in questions]
            tables.append(
                Table(name=f"{name}-filled" if name in ("dossiers", "grid") else name, kind=kind, parts=parts)
            )
    if brief.corpus_dossier:
        tables.append(
            Table(name="dossiers", kind=TableKind.DOSSIERS, parts=list(_files(run, attempts, draft, asked["dossier"])))
        )
    if brief.corpus_dossier and brief.questions:
        parts, columns = list(_files(run, attempts, draft, asked["grid"])), list(dict.fromkeys(brief.questions))
        tables.append(Table(name="grid", kind=TableKind.GRID, parts=parts, columns=columns))
    return tables


def _cells(draft: Draft, question: Inquiry) -> list[Cell]:
    evidence, findings = draft.answers.evidence[question.id], draft.sections[question.id].findings
    return [
        Cell(column=column, value=value, finding_id=finding.id, answer=evidence.cell_answers.get(column, ""))
        for excerpt, finding in zip(evidence.excerpts, findings, strict=True)
        for column, value in excerpt.cells
    ]


def _part(draft: Draft, question: Inquiry, shortfalls: list[str]) -> Part:
    evidence, cells = draft.answers.evidence[question.id], _cells(draft, question)
    reasons = [f"The sources differ on {column}." for column in evidence.disputed_cells]
    if evidence.missing:
        reasons.append(evidence.missing)
    if question.kind == "part" and evidence.status == QuestionStatus.PARTIAL:
        reasons.append(
            f"A part has at most {MAX_ROWS:,} rows, from {MAX_SOURCES} sources and {MAX_PASSAGES:,} passages."
        )
    if shortfalls and (question.kind == "part" or evidence.status != QuestionStatus.ANSWERED):
        status, more = PartStatus.UNCHECKED, len(shortfalls) - REASONS_SHOWN
        reasons += shortfalls[:REASONS_SHOWN]
        if more > 0:
            reasons.append(f"And {more} more.")
    elif evidence.status == QuestionStatus.ANSWERED:
        status = PartStatus.COMPLETE
    else:
        status = PartStatus.PARTIAL if cells or evidence.status != QuestionStatus.UNANSWERED else PartStatus.EMPTY
    name = ", ".join(question.about) or "All"
    return Part(name=name, question_id=question.id, status=status, reason=" ".join(reasons), cells=cells)


class _Shortfalls:
    def __init__(self, run: Run, frontier: Frontier, attempts: Sequence[Attempt], questions: Sequence[Inquiry]) -> None:
        self._run, self._frontier = run, frontier
        self._labels = {label for question in questions for label in question.about}
        self._searches = last_searches(attempts)
        self._unanswered, self._lookups = unanswered_queries(attempts), last_lookups(attempts)
        self._reads = {a.address: a for a in attempts if a.action == "read" and not a.is_record}
        results = {url.partition("#")[0] for attempt in attempts for url in attempt.results} - set(run.brief.urls)
        # Nothing says which part a file, or a page that the user gave, would have filled, but for its name.
        self._given = [
            (a, self._named_by(a.what)) for at, a in self._reads.items() if a.fell_short and at not in results
        ]

    def of(self, question: Inquiry) -> Iterator[str]:
        run, frontier = self._run, self._frontier
        if run.limits.cut_short:
            yield "The job was cut short."
        if run.brief.web and question.is_private:
            yield "Your table's keys were not searched for on the web. --share-leads allows it."
        elif run.brief.web and not any(query in self._searches for query in frontier.asked[question.id]):
            yield "It was not searched for."
        searches = [self._searches[query] for query in frontier.asked[question.id] if query in self._searches]
        lookups = [lookup for lookup in self._lookups if lookup.lookup and lookup.lookup.question_id == question.id]
        for attempt in (*(s for s in searches if s.what in self._unanswered), *(a for a in lookups if a.fell_short)):
            yield f"{attempt.where}, asked about “{attempt.what}”: {attempt.detail or 'It is only one site.'}"
        for url in dict.fromkeys(url.partition("#")[0] for attempt in (*searches, *lookups) for url in attempt.results):
            read = self._reads.get(url)
            if (read.fell_short if read else frontier.is_unread(url)) and _bears_on(self._named_by(url), question):
                yield f"{url}: {read.detail}" if read else f"{url} was left unread."
        yield from (f"{read.what}: {read.detail}" for read, named in self._given if _bears_on(named, question))

    def _named_by(self, address: str) -> set[str]:
        text = " ".join(words(unquote(address)))
        return {label for label in self._labels if any(find_mentions(label, text))}


def _bears_on(named: set[str], question: Inquiry) -> bool:
    """A name rules a part out only by naming another place, or another year, and not its own."""
    kinds = ({other for other in named if other.isdecimal() == label.isdecimal()} for label in question.about)
    return all(not rivals or label in rivals for label, rivals in zip(question.about, kinds, strict=True))


def _files(run: Run, attempts: Sequence[Attempt], draft: Draft, questions: Sequence[Inquiry]) -> Iterator[Part]:
    of_source = {question.source or question.about[0]: question for question in questions}
    for read in (attempt for attempt in attempts if attempt.where == CORPUS):
        if read.source or read.fell_short:  # an archive that was read is listed as its members
            yield _file(draft, read, of_source.get(read.source or ""))
    if run.limits.cut_short:
        yield Part(
            name="Any other files", question_id=None, status=PartStatus.UNCHECKED, reason="The job was cut short."
        )


def _file(draft: Draft, read: Attempt, question: Inquiry | None) -> Part:
    if not question:
        reason = read.detail or f"A job writes at most {MAX_DOSSIERS:,} dossiers."
        return Part(name=read.what, question_id=None, status=PartStatus.UNCHECKED, reason=reason)
    status = PartStatus.COMPLETE if draft.answers.evidence[question.id].answering else PartStatus.EMPTY
    if read.outcome == Outcome.PARTIAL or draft.answers.evidence[question.id].status == QuestionStatus.PARTIAL:
        status = PartStatus.PARTIAL
    return Part(
        name=read.what, question_id=question.id, status=status, reason=read.detail, cells=_cells(draft, question)
    )
