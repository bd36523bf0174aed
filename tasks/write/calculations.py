"""Totals, differences, shares, growth rates and dates, worked out from what a report's quotes hold."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from prompts.asker import Asker
from prompts.signatures import Proposal
from prompts.steps import CALCULATE, propose
from shoeleather.records import Calculation, Check, Finding, Operand
from shoeleather.records.evidence import failures
from shoeleather.rules.calculations.amounts import Amount, misfits, quoted_amounts
from shoeleather.rules.calculations.arithmetic import Operation, code_for
from shoeleather.rules.calculations.date_arithmetic import DATES, find_dates, work_out_dates
from shoeleather.rules.calculations.formulas import run_on, work_out
from shoeleather.rules.calculations.obvious import obvious, worded
from shoeleather.rules.calculations.recheck import calculation_faults, cell_operand, claim_of, figure_faults
from shoeleather.rules.calculations.sandbox import CodeFailed
from shoeleather.rules.checks.evidence import Cited, Claim, in_words
from shoeleather.text.document import Document
from tasks.checking import Checker
from tasks.evidence import ShortAnswer
from tasks.vetting import Rejection, holds_link_or_marker, is_instruction, one_line
from tasks.write.lines import Line, Point

MOST_FOR_A_QUESTION = 3
MOST_FOR_A_JOB = 6
MAX_AMOUNTS = 100
_MAX_ECHOED = 300


class Computed(BaseModel):
    text: str
    points: list[Point]
    checks: list[Check]
    calculation: Calculation

    @property
    def line(self) -> Line:
        return Line(
            text=self.text, points=self.points, checks=self.checks, verbatim=False, calculation=self.calculation
        )

    @property
    def inputs(self) -> tuple[str, ...]:
        """It is the same for two wordings of one calculation."""
        return self.calculation.kind, *sorted(operand.value for operand in self.calculation.operands)


class Computing(BaseModel):
    figures: list[Computed] = []
    checks: list[Check] = []
    """Of everything that a model proposed, kept or not."""
    rejected: list[Rejection] = []


def calculate_obvious(question: str, points: Sequence[Point]) -> Computing:
    """Works out the plainest cases of one question, in fixed words and with no model."""
    usable, computing = {point.findings[0].id: point for point in points if point.is_the_subjects}, Computing()
    amounts = _named_amounts(_quotes(list(usable.values()), {}))
    if len(amounts) > MAX_AMOUNTS:
        return computing
    for kind, used in obvious(question, [point.quote for point in usable.values()], list(amounts.values())):
        names = [name for one in used for name, amount in amounts.items() if amount is one]
        try:
            calculation, ordered = work_out(kind, code_for(kind, names), amounts)
        except CodeFailed as error:
            text = ", ".join(amount.figure.spelling for amount in used)
            computing.rejected.append(Rejection(kind="calculation", text=text, reasons=[str(error)]))
            continue
        computed = _computed(worded(calculation, ordered), calculation, usable)
        if not any(calculation_faults(computed.text, calculation, _quotes(computed.points, {}))):
            _keep(computed, computing.figures, MOST_FOR_A_QUESTION)
    return computing


def calculate_for_job(
    assistant: Asker,
    checker: Checker,
    goal: str,
    points: Sequence[Point],
    documents: Mapping[str, Document],
    subject: str = "",
) -> Computing:
    """Asks once over the points of all questions, once more for what code refuses, and then has the rest judged.

    Code checks only the figures, so with no judge nothing is asked. `documents` are by their sources' hashes.
    """
    usable = {point.findings[0].id: point for point in points if point.may_be_reworded}
    sheet, computing = _Sheet(usable, documents, subject), Computing()
    if len(sheet.operands) < 2 or not (assistant.can(CALCULATE) and assistant.can("judge")):
        return computing
    sound: list[tuple[Computed, Claim]] = []

    def record(text: str, checks: list[Check]) -> bool:
        computing.checks += checks
        if reasons := failures(checks):
            computing.rejected.append(Rejection(kind="calculation", text=text, reasons=reasons))
        return not reasons

    def work_through(proposals: list[Proposal]) -> list[str]:
        refused = []
        for proposal in proposals:
            try:
                sound.append(sheet.work_out(proposal))
            except CodeFailed as error:
                record(one_line(proposal.sentence), [Check(name="calculation", passed=False, detail=str(error))])
                tried = f"{proposal.kind}: {proposal.code[:_MAX_ECHOED]} | {proposal.sentence[:_MAX_ECHOED]}"
                refused.append(one_line(f"{tried} | It was refused: {error}"))
        return refused

    if refused := work_through(propose(assistant, goal, sheet.lines(), MOST_FOR_A_JOB)):
        work_through(propose(assistant, goal, sheet.lines(), len(refused), refused))
    for (computed, _), checks in zip(sound, checker.check_all([claim for _, claim in sound]), strict=True):
        computed.checks += checks
        if record(computed.text, computed.checks):
            _keep(computed, computing.figures, MOST_FOR_A_JOB)
    return computing


def computed_answer(answer: ShortAnswer, findings: Sequence[Finding]) -> Computing:
    """Records the arithmetic of an answer from table cells, and checks it as `research verify` will."""
    assert answer.working
    kind, cells = answer.working.kind, answer.working.cells
    rows = {finding.key: finding for finding in findings if finding.key in answer.keys}
    read = (cell_operand(f"n{at}", cell, rows[key].id) for at, (key, cell) in enumerate(cells, 1) if key in rows)
    operands = [operand for operand in read if operand]
    try:
        calculation = run_on(kind, code_for(kind, [f"n{at}" for at in range(1, len(cells) + 1)]), operands)
        quotes = {row.id: [Cited(row.quotes[0].text)] for row in rows.values()}
        faults = list(calculation_faults(answer.text, calculation, quotes))
    except CodeFailed as error:
        faults = [str(error)]
    if faults:
        return Computing(rejected=[Rejection(kind="calculation", text=answer.text, reasons=faults)])
    points = [Point(findings=[row], title="") for row in rows.values()]
    checks = [Check(name="calculation", passed=True)]
    return Computing(figures=[Computed(text=answer.text, points=points, checks=checks, calculation=calculation)])


class _Sheet:
    """The figures and dates that a model may use, each under a name."""

    def __init__(self, points: Mapping[str, Point], documents: Mapping[str, Document], subject: str) -> None:
        self._points = points
        self._documents = documents
        self._subject = subject
        self._quotes = _quotes(list(points.values()), documents)
        self._amounts = _named_amounts(self._quotes)
        dates = (day for finding, [quote] in self._quotes.items() for day in find_dates(finding, quote))
        self.operands = [amount.as_operand(name) for name, amount in self._amounts.items()]
        self.operands += [day.model_copy(update={"name": f"d{number}"}) for number, day in enumerate(dates, 1)]

    def lines(self) -> list[str]:
        """Quotes that have only their source's date come last, and are the first to be left out of a full prompt."""
        held: dict[str, list[Operand]] = {finding: [] for finding in self._points}
        for operand in self.operands:
            held[operand.finding_id].append(operand)
        ordered = sorted(filter(held.get, held), key=lambda finding: held[finding][0].is_source_date)
        return [_line(self._points[f], self._quotes[f][0], held[f]) for f in ordered]

    def work_out(self, proposal: Proposal) -> tuple[Computed, Claim]:
        """Raises `CodeFailed` with whatever code can be sure is wrong."""
        text, faults = one_line(proposal.sentence), []
        if holds_link_or_marker(text):
            raise CodeFailed("it holds a link or a citation")
        if proposal.kind == DATES:
            calculation = work_out_dates(proposal.code, self.operands)
        else:
            calculation, amounts = work_out(Operation(proposal.kind), proposal.code, self._amounts)
            faults = list(misfits(Operation(proposal.kind), amounts))
        if not faults:
            computed = _computed(text, calculation, self._points)
            claim = claim_of(text, calculation, _quotes(computed.points, self._documents), self._subject)
            faults = figure_faults(claim)
        if faults:
            raise CodeFailed("; ".join(faults[:3]))
        return computed, claim


def _line(point: Point, quote: Cited, operands: Sequence[Operand]) -> str:
    named = [
        f"{o.name} = {o.read_as or o.spelling}{', the date of the source' if o.is_source_date else ''}"
        for o in operands
    ]
    title = "" if is_instruction(point.title) else point.title[:120]
    about = f"; about {party}" if (party := point.about or point.via) else ""
    return one_line(f"({title}{about}) {in_words(quote)} [{'; '.join(named)}]")


def _named_amounts(quotes: Mapping[str, list[Cited]]) -> dict[str, Amount]:
    amounts = (amount for finding, [quote] in quotes.items() for amount in quoted_amounts(finding, quote))
    return {f"n{number}": amount for number, amount in enumerate(amounts, 1)}


def _quotes(points: Sequence[Point], documents: Mapping[str, Document]) -> dict[str, list[Cited]]:
    first = {point.findings[0].id: point.findings[0].quotes[0] for point in points}
    return {finding: [Cited(q.text, q.source, documents.get(q.source), q.start)] for finding, q in first.items()}


def _computed(text: str, calculation: Calculation, points: Mapping[str, Point]) -> Computed:
    used = [points[finding] for finding in dict.fromkeys(operand.finding_id for operand in calculation.operands)]
    return Computed(text=text, points=used, checks=[Check(name="calculation", passed=True)], calculation=calculation)


def _keep(computed: Computed, figures: list[Computed], most: int) -> None:
    if len(figures) < most and all(computed.inputs != other.inputs for other in figures):
        figures.append(computed)
