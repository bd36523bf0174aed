"""The figures of a quote that arithmetic can use, each with what the words around it say."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from shoeleather.records import Operand
from shoeleather.rules.calculations.arithmetic import as_decimal, spell_amount
from shoeleather.rules.checks.claims import Cited
from shoeleather.rules.checks.clauses import read_clauses
from shoeleather.rules.checks.evidence import Evidence, scale_note, with_scale
from shoeleather.rules.checks.wording import meaning
from shoeleather.text.cells import Cell
from shoeleather.text.figures import Figure
from shoeleather.text.headers import kind_of
from shoeleather.text.lexicon import CHANGES, HEAD_COUNTS, IRREGULAR_PLURALS, words
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

_NO_AMOUNTS = words("identifier ordinal times am pm celsius fahrenheit degree")
_RATE = re.compile(r"\s?(?:per\s|/|an?\s(?=hour|day|week|month|year|head|share|tonne))(\w+)|\s(each)\b")
_YEAR_AFTER = re.compile(r"(?:\s[a-z]+)??\s(?:(?:in|for|during)\s(\d{4})|\((\d{4})\))(?![\w/–-])")
_YEAR_BEFORE = re.compile(r"\b(\d{4}):\s?\Z")
_COMPARING = CHANGES | words("compared against versus")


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
            if token.is_content and self.passage.is_prose(token) and token not in named:
                found |= set() if token.key in _COMPARING else {meaning(token)}
        return found | ({self.counts} - {""})

    @cached_property
    def stances(self) -> dict[str, str]:
        """The kinds of hedge and negation that bear on it, each with its spelling."""
        place = self.passage.place(self.figure.start)
        near = [w for clause in read_clauses(self.passage) for w in clause.words if w.token in self.sentence]
        word = min(near, key=lambda word: abs(word.place - place), default=None)
        return {marker.kind: marker.spelling for marker in [*word.clause.markers, *word.under]} if word else {}

    def follows(self, other: "Amount") -> bool:
        """Whether the quotes show that this is the later figure."""
        if self.year and other.year:
            return self.year > other.year
        if self.passage is not other.passage or self.sentence != other.sentence:
            return False
        if (self.word_before, other.word_before) == ("to", "from"):
            return abs(self.neighbours.index(self.figure) - self.neighbours.index(other.figure)) == 1
        # Accounts give the year before in brackets: "£14.2 million (2023: £11.8 million)".
        between = self.passage.text[self.figure.end : other.figure.start]
        return bool(re.fullmatch(r"\s\(\d{4}:\s?", between))


def find_amounts(finding_id: str, quote: Cited) -> list[Amount]:
    """Limits and ranges, such as "more than 500", have no one value and are left out."""
    cells = [cell for cell in Evidence([quote]).cells if cell.number is not None]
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


def _of_cell(finding_id: str, cell: Cell) -> Amount:
    assert cell.number is not None
    spelling, value = spell_amount(cell.number, cell.unit, cell.scale), Fraction(cell.number) * cell.scale
    figure = Figure(0, len(spelling), spelling, value, cell.unit, scale=cell.scale)
    return Amount(finding_id, ParsedText([spelling]), figure, value, cell.value, cell)


def last_place(figure: Figure) -> Fraction:
    """What the last digit is worth. A number in words is exact."""
    if not (digits := re.search(r"\d(?:[\d.,' \u00a0\u2009\u202f]*\d)?", figure.spelling)):
        return Fraction(0)
    whole = int(re.sub(r"\D", "", digits[0]))
    return abs(figure.number) / whole if whole and isinstance(figure.number, Fraction) else Fraction(0)
