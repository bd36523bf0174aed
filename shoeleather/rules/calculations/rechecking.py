"""Checks a calculation and its sentence, trusting nothing in its record. A job and `research verify` both do."""

import re
from collections.abc import Iterator, Mapping, Sequence

from shoeleather.records import Calculation, Operand
from shoeleather.records.evidence import failures
from shoeleather.rules.calculations.amounts import find_amounts
from shoeleather.rules.calculations.arithmetic import MAX_OPERANDS, Kind, shown
from shoeleather.rules.calculations.dates import DATES, find_dates, stated_results, work_out_dates, working_of
from shoeleather.rules.calculations.rows import cell_operand, cells_in, wording_faults
from shoeleather.rules.calculations.running import run_on, work_out
from shoeleather.rules.calculations.sandbox import CodeFailed
from shoeleather.rules.calculations.sentences import Sentence
from shoeleather.rules.checks.claims import Cited, Claim
from shoeleather.rules.checks.compare_cells import cell_faults
from shoeleather.rules.checks.evidence import Evidence
from shoeleather.rules.checks.statement import LONGEST_STATEMENT, Comparison
from shoeleather.text.parsed import ParsedText

_NAME = re.compile(r"[a-z]\d*")

Quotes = Mapping[str, Sequence[Cited]]
"""Those that a statement cites, by finding."""


def calculation_faults(text: str, calculation: Calculation, quotes: Quotes, subject: str = "") -> Iterator[str]:
    if calculation.kind not in [*Kind, DATES] or len(calculation.operands) > MAX_OPERANDS:
        yield f"this version cannot check a {calculation.kind[:40]!r} of {len(calculation.operands)} figures"
    elif calculation.kind != DATES and any(operand.is_cell for operand in calculation.operands):
        yield from _cell_faults(text, calculation, quotes)
    else:
        try:
            yield from figure_faults(claim_of(text, calculation, quotes, subject))
        except CodeFailed as error:
            yield str(error)


def figure_faults(claim: Claim) -> list[str]:
    return failures(Comparison(claim).figure_checks())


def claim_of(text: str, calculation: Calculation, quotes: Quotes, subject: str = "") -> Claim:
    """Gives the sentence with its evidence, the working among it. Raises `CodeFailed` if the arithmetic is at fault."""
    cited = [(finding, quote) for finding, own in quotes.items() for quote in own]
    # Release 1 took a table's figures as they are printed.
    is_scaled = any(operand.read_as for operand in calculation.operands)
    amounts = [a for finding, quote in cited for a in find_amounts(finding, quote if is_scaled else Cited(quote.text))]
    found = [amount.as_operand("") for amount in amounts]
    if calculation.kind == DATES:
        _places_of(calculation.operands, found + [day for one in cited for day in find_dates(*one)])
        rerun = work_out_dates(calculation.code, calculation.operands)
        stated = stated_results(text[:LONGEST_STATEMENT], working_of(rerun.code, rerun.operands))
        faults = [] if stated else [f"the sentence does not give the result of {shown(rerun)}"]
    else:
        offered = {name: amounts[place] for name, place in _places_of(calculation.operands, found).items()}
        if len({amount.figure.unit for amount in offered.values()}) > 1:
            raise CodeFailed("its inputs are in different units")
        rerun, used = work_out(Kind(calculation.kind), calculation.code, offered)
        sentence = Sentence(text[:LONGEST_STATEMENT], rerun, used)
        stated, faults = [figure.spelling for figure in sentence.stated], list(sentence.faults())
        if is_scaled:  # beside the working, which repeats them, a cell's figures would pass for any year
            misread = cell_faults(ParsedText([text[:LONGEST_STATEMENT]]), Evidence([quote for _, quote in cited]))
            faults += [fault for fault in misread if not any(f'"{result}"' in fault for result in stated)]
    if faults := [*_rerun_faults(calculation, rerun), *faults]:
        raise CodeFailed("; ".join(faults))
    count = f" from {len(rerun.operands)} figures" if rerun.kind in (Kind.TOTAL, Kind.AVERAGE) else ""
    working = f"Calculated by code{count}: {shown(rerun)}, which may be given as {' or '.join(stated)}."
    # The arithmetic is what joins the sources, so they count as one.
    together = [Cited(quote.text, "", quote.document, quote.start) for _, quote in cited]
    return Claim(text, [Cited(working), *together], subject=subject)


def _places_of(operands: Sequence[Operand], found: Sequence[Operand]) -> dict[str, int]:
    """Gives each operand's place among those that the quotes hold, by its name. None is used twice."""
    fields = set(Operand.model_fields) - {"name"}
    unused = {place: one.model_dump(include=fields) for place, one in enumerate(found)}
    places = {}
    for operand in operands:
        place = next((place for place, one in unused.items() if one == operand.model_dump(include=fields)), None)
        if place is None or not _NAME.fullmatch(operand.name):
            raise CodeFailed(f"its input {operand.spelling[:40]!r} is not in a quote that it cites, with that value")
        places[operand.name] = place
        del unused[place]
    return places


def _cell_faults(text: str, calculation: Calculation, quotes: Quotes) -> Iterator[str]:
    unused = [(finding, cell) for finding, rows in quotes.items() for row in rows for cell in cells_in(row.text)]
    for operand in calculation.operands:
        place, read = (operand.finding_id, operand.spelling), cell_operand("", operand.spelling, operand.finding_id)
        if place not in unused or not read or read.value != operand.value or not _NAME.fullmatch(operand.name):
            yield f"its input {operand.spelling[:40]!r} is not a cell of a row that it cites, with that value"
            return
        unused.remove(place)
    try:
        rerun = run_on(Kind(calculation.kind), calculation.code, calculation.operands)
    except CodeFailed as error:
        yield str(error)
        return
    yield from _rerun_faults(calculation, rerun)
    yield from wording_faults(text, rerun)


def _rerun_faults(calculation: Calculation, rerun: Calculation) -> Iterator[str]:
    if [operand.name for operand in rerun.operands] != [operand.name for operand in calculation.operands]:
        yield "its code does not use its inputs as they are listed"
    if rerun.result != calculation.result:
        yield f"its code gives {rerun.result}, not {calculation.result[:40]!r}"
