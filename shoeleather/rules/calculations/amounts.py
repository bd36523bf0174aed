"""The figures of a quote that arithmetic can use, what the words around them say, and which may be put together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from shoeleather.records import Operand
from shoeleather.rules.calculations.arithmetic import Operation, as_decimal, spell_amount
from shoeleather.rules.checks.evidence import Cited, Grounds, scale_note, with_scale
from shoeleather.rules.checks.hedges import read_clauses
from shoeleather.rules.checks.wording import meaning
from shoeleather.text.cells import Cell
from shoeleather.text.figures import LABEL_UNITS, Figure
from shoeleather.text.lexicon import CHANGES, HEAD_COUNTS, IRREGULAR_PLURALS
from shoeleather.text.parsed import ParsedText
from shoeleather.text.table_headers import kind_of
from shoeleather.text.tokens import Token

_NO_AMOUNTS = LABEL_UNITS | {"times", "celsius", "fahrenheit", "degree"}
_RATE = re.compile(r"\s?(?:per\s|/|an?\s(?=hour|day|week|month|year|head|share|tonne))(\w+)|\s(each)\b")
_YEAR_AFTER = re.compile(r"(?:\s[a-z]+)??\s(?:(?:in|for|during)\s(\d{4})|\((\d{4})\))(?![\w/–-])")
_YEAR_BEFORE = re.compile(r"\b(\d{4}):\s?\Z")
_COMPARING = CHANGES | {"compared", "against", "versus"}

_PART_OF = re.compile(r"\b(?:of which|includ\w+)\b|\A\s(?:out )?of\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Amount:
    finding_id: str
    passage: ParsedText
    figure: Figure
    value: Fraction
    printed: str = ""
    """As the quote has it, where the figure takes its unit or scale from a table or a note."""
    cell: Cell | None = None

    def as_operand(self, name: str) -> Operand:
        value, spelling = f"{as_decimal(self.value):f}", self.figure.spelling
        spelling, read_as = (self.printed, spelling) if self.printed else (spelling, "")
        return Operand(name=name, value=value, spelling=spelling, read_as=read_as, finding_id=self.finding_id)

    @cached_property
    def sentence(self) -> list[Token]:
        number = self.passage.tokens[self.passage.place(self.figure.end) - 1].sentence
        return [token for token in self.passage.tokens if token.sentence == number]

    @cached_property
    def neighbours(self) -> list[Figure]:
        """The figures of its sentence, itself among them."""
        return [f for f in self.passage.figures if self.sentence[0].start <= f.start < self.sentence[-1].end]

    @property
    def word_before(self) -> str:
        return next((token.key for token in self.sentence[::-1] if token.end <= self.figure.start), "")

    @cached_property
    def counts(self) -> str:
        """What a figure with no unit is a number of, if the next words say."""
        for token in [token for token in self.sentence if token.start >= self.figure.end][:3]:
            if self.figure.unit or not token.is_content:
                break
            if token.key in HEAD_COUNTS:
                return "people"
            if token.key.endswith("s") or token.key in IRREGULAR_PLURALS:
                return meaning(token)
        return ""

    @property
    def per(self) -> str:
        rate = _RATE.match(self.passage.text, self.figure.end)
        return (rate[1] or rate[2]).lower() if rate else ""

    @cached_property
    def year(self) -> int | None:
        if self.cell:
            return int(self.cell.period[:4]) if self.cell.period and "/" not in self.cell.period else None
        text, figure = self.passage.text, self.figure
        if marked := _YEAR_BEFORE.search(text[: figure.start]) or _YEAR_AFTER.match(text, figure.end):
            return int(next(filter(None, marked.groups())))
        dates = [date for date in self.passage.dates if self.sentence[0].start <= date.start < self.sentence[-1].end]
        is_alone = sum(other.unit == figure.unit for other in self.neighbours) == 1
        return dates[0].year if is_alone and len(dates) == 1 and not dates[0].relation else None

    @cached_property
    def label(self) -> set[str]:
        """The common words that lead up to it. In "sales rose from 5 to 9", both figures have the same."""
        named = {token for name in self.passage.names for token in name if token != self.sentence[0]}
        found: set[str] = set()
        for token in (token for token in self.sentence[::-1] if token.end <= self.figure.start):
            if found and any(other.start <= token.start < other.end for other in self.neighbours):
                break
            if token.is_content and self.passage.is_prose(token) and token not in named and token.key not in _COMPARING:
                found.add(meaning(token))
        return found | ({self.counts} - {""})

    @cached_property
    def stances(self) -> dict[str, str]:
        """The kinds of hedge and negation that bear on it, each with its spelling."""
        place = self.passage.place(self.figure.start)
        near = [w for clause in read_clauses(self.passage) for w in clause.words if w.token in self.sentence]
        word = min(near, key=lambda word: abs(word.place - place), default=None)
        return {marker.kind: marker.spelling for marker in [*word.clause.markers, *word.under]} if word else {}

    def follows(self, other: "Amount") -> bool:
        """Says whether the quotes show that this is the later figure."""
        if self.year and other.year:
            return self.year > other.year
        if self.passage is not other.passage or self.sentence != other.sentence:
            return False
        if (self.word_before, other.word_before) == ("to", "from"):
            return abs(self.neighbours.index(self.figure) - self.neighbours.index(other.figure)) == 1
        # Accounts give the year before in brackets: "£14.2 million (2023: £11.8 million)".
        between = self.passage.text[self.figure.end : other.figure.start]
        return bool(re.fullmatch(r"\s\(\d{4}:\s?", between))


def quoted_amounts(finding_id: str, quote: Cited) -> list[Amount]:
    """Limits and ranges, such as "more than 500", have no one value and are left out."""
    cells = [cell for cell in Grounds([quote]).cells if cell.number is not None]
    in_cells = {abs(Fraction(number)) for cell in cells for number in (cell.number, cell.amount) if number is not None}
    amounts = [_of_cell(finding_id, cell) for cell in cells if cell.unit or kind_of(cell.value) != "year"]
    passage, note = ParsedText([with_scale(quote)]), scale_note(quote)
    for figure in passage.figures:
        number = figure.number
        if not isinstance(number, Fraction) or Fraction(as_decimal(number)) != number or abs(number) in in_cells:
            continue
        if figure.unit not in _NO_AMOUNTS and figure.bound in ("", "about"):
            printed = figure.spelling.removesuffix(f" {note.scale}") if note else ""
            amounts.append(Amount(finding_id, passage, figure, number, printed))
    return amounts


def last_place(figure: Figure) -> Fraction:
    """Returns what the last digit is worth. A number in words is exact."""
    if not (digits := re.search(r"\d(?:[\d.,' \u00a0\u2009\u202f]*\d)?", figure.spelling)):
        return Fraction(0)
    whole = int(re.sub(r"\D", "", digits[0]))
    return abs(figure.number) / whole if whole and isinstance(figure.number, Fraction) else Fraction(0)


def misfits(kind: Operation, amounts: Sequence[Amount]) -> Iterator[str]:
    """Yields each reason why the amounts may not be put together so. The amounts are in the order of their parts."""
    if amounts[0].figure.unit == "%" and kind != Operation.DIFFERENCE:
        yield "percentages can only be subtracted"
    for one, other in combinations(amounts, 2):
        if reason := _clash(one, other):
            yield reason
    added = {Operation.TOTAL: amounts, Operation.AVERAGE: amounts, Operation.SHARE: amounts[:-1]}.get(kind, [])
    for one, other in combinations(added, 2):
        if kind != Operation.AVERAGE and (_is_inside(one, other) or _is_inside(other, one)):
            yield f"the quote does not give {one.figure.spelling} and {other.figure.spelling} as separate amounts"
    if kind == Operation.TOTAL and len(added) > 2 and 2 * max(a.value for a in added) == sum(a.value for a in added):
        yield "one figure may be the total of the others"
    if kind == Operation.GROWTH and amounts[1].follows(amounts[0]):
        yield f"the quotes show that {amounts[1].figure.spelling} came after {amounts[0].figure.spelling}"


def _of_cell(finding_id: str, cell: Cell) -> Amount:
    assert cell.number is not None
    spelling, value = spell_amount(cell.number, cell.unit, cell.scale), Fraction(cell.number) * cell.scale
    figure = Figure(0, len(spelling), spelling, value, cell.unit, scale=cell.scale)
    return Amount(finding_id, ParsedText([spelling]), figure, value, cell.value, cell)


def _clash(one: Amount, other: Amount) -> str | None:
    pair = f"{one.figure.spelling} and {other.figure.spelling}"
    if (one.figure.unit, one.per) != (other.figure.unit, other.per):
        return f"{pair} are in different units"
    if one.cell and other.cell and (one.cell.row, one.cell.column) != (other.cell.row, other.cell.column):
        return None  # their labels say what they are, and the judge reads those
    in_one_quote = one.passage is other.passage
    both_say = bool(one.counts and other.counts)
    is_alike = one.counts == other.counts if both_say else in_one_quote or bool(one.cell or other.cell)
    if not one.figure.unit and not is_alike:
        return f"{pair} count different things"
    if _may_be_one_figure(one, other):
        return f"{pair} may be one figure, given twice"
    return None


def _may_be_one_figure(one: Amount, other: Amount) -> bool:
    """Across quotes, one may also be the other rounded."""
    if one.year and other.year and one.year != other.year:
        return False
    rounding = 0 if one.passage is other.passage else max(last_place(one.figure), last_place(other.figure)) / 2
    return abs(one.value - other.value) <= rounding


def _is_inside(first: Amount, second: Amount) -> bool:
    """As in "£5m, of which £2m", "£2m of the £5m" and "from £2m to £5m"."""
    if first.passage is not second.passage or first.sentence != second.sentence:
        return False
    is_change = (first.word_before, second.word_before) == ("from", "to")
    return is_change or bool(_PART_OF.search(first.passage.text[first.figure.end : second.figure.start]))
