"""What the checks are given: a statement, and its quotes with their cards, speakers and cells."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from shoeleather.rules.checks.wording import meaning
from shoeleather.text.blocks import Block, Role
from shoeleather.text.captions import BARE_SUM, ScaleNote, in_scale
from shoeleather.text.cells import Cell, cells_of, dates_in_label
from shoeleather.text.dates import spelled_day
from shoeleather.text.document import Document
from shoeleather.text.lexicon import CURRENCIES_BEFORE, LITIGANTS, any_of
from shoeleather.text.parsed import ParsedText
from shoeleather.text.sentences import split_text
from shoeleather.text.terms import terms

_CAPTION = 3000  # characters

MOST_SENTENCES = 4
_MOST_CHARACTERS = 1200
# What a word is still worth once a chosen sentence has it.
_REPEAT = 0.25


@dataclass(frozen=True)
class Cited:
    text: str
    source: str = ""
    """Quotes of different sources are never pooled."""
    document: Document | None = None
    """It gives the quote's card, speaker, table and paragraph. A bare quote has none."""
    start: int = 0


@dataclass(frozen=True)
class Claim:
    text: str
    cited: Sequence[Cited]
    is_assessment: bool = False
    """A judgement that rests on its quotes, and that they need not state."""
    subject: str = ""
    """Whom the report is about."""
    question: str = ""
    """The user's question, with which the text of a short answer begins."""


class Grounds:
    def __init__(self, cited: Sequence[Cited], subject: str = "") -> None:
        self.cited = cited
        self.subject = subject
        self.texts = [in_words(quote) for quote in cited]

    @cached_property
    def quotes(self) -> ParsedText:
        return ParsedText(self.texts)

    @cached_property
    def labels(self) -> ParsedText:
        facts = (fact for quote in self.cited for fact in (card_of(quote) | place_of(quote)).values())
        return ParsedText(dict.fromkeys([*self.subject.splitlines(), *facts]))

    @cached_property
    def cells(self) -> list[Cell]:
        return [cell for quote in self.cited for block in blocks_of(quote) for cell in _quoted_cells(quote, block)]

    @cached_property
    def by_source(self) -> list["Grounds"]:
        sources: dict[str, list[Cited]] = {}
        for quote in self.cited:
            sources.setdefault(quote.source, []).append(quote)
        return [Grounds(own, self.subject) for own in sources.values()] if len(sources) > 1 else [self]


def blocks_of(quote: Cited) -> Sequence[Block]:
    blocks = quote.document.blocks if quote.document else []
    first = bisect_left(blocks, quote.start + 1, key=lambda block: block.end)
    return blocks[first : bisect_left(blocks, quote.start + len(quote.text), key=lambda block: block.start)]


def card_of(quote: Cited) -> dict[str, str]:
    """Gives what the quote's document says of itself, with a name for each fact."""
    if not quote.document:
        return {}
    card = quote.document.card
    facts = {"title": card.title, "kind": card.kind, "date": spelled_day(card.date), "period": spelled_day(card.period)}
    return {name: fact for name, fact in (facts | {"author": card.author, "issuer": card.issuer}).items() if fact}


def place_of(quote: Cited) -> dict[str, str]:
    """Gives who speaks and when, what the quote stands under, and the defined terms that it uses."""
    facts: dict[str, str] = {}
    for block in blocks_of(quote):
        own = {"speaker": block.speaker, "said on": spelled_day(block.date), "section": "; ".join(block.section)}
        if story := block.story:
            own |= {"story": story.title, "story's date": spelled_day(story.date), "story's publisher": story.publisher}
        if table := block.table:
            own |= {"table": table.caption, "columns": "; ".join(filter(None, table.columns))}
        facts |= {name: fact for name, fact in own.items() if fact}
    if note := scale_note(quote):
        facts["scale"] = f"{note.text}, so that it prints {', '.join(BARE_SUM.findall(quote.text)) or 'bare sums'}"
    if quote.document:
        card = quote.document.card
        for term, meant in card.terms.items():
            if term.removeprefix("the ") in quote.text or meant in quote.text or meant == card.issuer:
                facts[f'"{term}"'] = f"{term} is {meant}"
    roles = litigants_of(quote).items()
    return facts | {f'"{role}"': f"{role} is {party}" for role, party in roles if role in quote.text.lower()}


def litigants_of(quote: Cited) -> dict[str, str]:
    """Gives who "the defendant" and the like are, where a case's caption puts the word straight after the name."""
    if not quote.document or " v. " not in (title := quote.document.card.title):
        return {}
    caption, parties = " ".join(quote.document.text[:_CAPTION].split()), title.split(", ")[0].split(" v. ")
    found = (re.search(rf"(?i){re.escape(party)}\W+({any_of(LITIGANTS)})\b", caption) for party in parties)
    return {f"the {role[1].lower()}": party for party, role in zip(parties, found, strict=True) if role}


def in_words(quote: Cited) -> str:
    """Gives the quote with each row of a table as sentences, whose figures have their unit, scale and period."""
    blocks = blocks_of(quote)
    rows = [[] if _cuts_a_cell(quote, block) else _quoted_cells(quote, block) for block in blocks]
    if not any(rows):
        return with_scale(quote)
    parts = []
    for block, cells in zip(blocks, rows, strict=True):
        if cells:
            parts += [*(_cell_in_words(cell, is_alone=len(block.slots) == 2) for cell in cells), *_changes(cells)]
        elif block.role != Role.COLUMN_HEADS:
            parts.append(quote.text[max(block.start - quote.start, 0) : block.end - quote.start])
    return "\n\n".join(parts)


def amount_in_words(cell: Cell) -> str:
    """Accounts put a cost or a loss in brackets, and a sentence says it in words, so the sign is left out."""
    if cell.amount is None or (cell.scale == 1 and not cell.unit and cell.amount >= 0):
        return cell.value
    amount = f"{abs(cell.amount).normalize():,f}"
    if cell.unit in CURRENCIES_BEFORE.values():
        return f"{cell.unit.upper()} {amount}"
    return f"{amount}%" if cell.unit == "%" else f"{amount} {cell.unit}".strip()


def with_scale(quote: Cited) -> str:
    """Gives the quote with "$200" as "$200 million", where a note above it says so."""
    note = scale_note(quote)
    return in_scale(quote.text, note.scale) if note else quote.text


def scale_note(quote: Cited) -> ScaleNote | None:
    blocks = blocks_of(quote)
    return quote.document.scale_notes.get(blocks[0].start) if quote.document and blocks else None


def closest_sentences(
    text: str, quotes: Sequence[str], limit: int = MOST_SENTENCES, room: int = _MOST_CHARACTERS
) -> list[str]:
    """Picks the sentences that a statement draws on, in their own order.

    Each is chosen for the statement's words that those chosen before it lack.
    """
    sentences = [" ".join(one.split()) for quote in quotes for one in split_text(quote)]
    wanted = set(terms(text))
    held = {at: sorted(wanted.intersection(terms(sentence))) for at, sentence in enumerate(sentences)}
    worth = {term: 1 / count**0.5 for term, count in Counter(term for own in held.values() for term in own).items()}
    chosen: list[int] = []
    while held and len(chosen) < limit:
        best = max(held, key=lambda at: sum(worth[term] for term in held[at]))
        room -= len(sentences[best])
        if chosen and room < 0:
            break
        chosen.append(best)
        for term in held.pop(best):
            worth[term] *= _REPEAT
    return [sentences[at] for at in sorted(chosen)]


def shared_words(text: str, quote: str) -> float:
    """Returns the share of the text's words, apart from figures and dates, that the quote has."""
    said, quoted = ({meaning(word) for word in ParsedText([one]).words if word.is_content} for one in (text, quote))
    return len(said & quoted) / max(len(said), 1)


def _cuts_a_cell(quote: Cited, block: Block) -> bool:
    """A long cell of prose is quoted a few sentences at a time."""
    ends = quote.start, quote.start + len(quote.text)
    return any(block.start + slot.start < end < block.start + slot.end for slot in block.slots for end in ends)


def _quoted_cells(quote: Cited, block: Block) -> list[Cell]:
    """Where no cell has a period, a caption with one year gives it."""
    cells = cells_of(block)
    years = {one.year for one in dates_in_label(block.table.caption) if one.year} if block.table else set()
    if len(years) == 1 and not any(cell.period for cell in cells):
        cells = [replace(cell, period=str(min(years))) for cell in cells]
    return [cell for cell in cells if quote.start <= cell.start and cell.end <= quote.start + len(quote.text)]


def _cell_in_words(cell: Cell, is_alone: bool) -> str:
    says_more = ParsedText([cell.column]).words and not (is_alone and cell.number is None)
    label = ", ".join(dict.fromkeys(filter(None, [cell.group, cell.row, cell.column if says_more else ""])))
    if cell.amount is None:
        return f"{label}: {cell.value.rstrip('.')}."
    period = " to ".join(map(spelled_day, cell.period.split("/")))
    sign = ", a cost or loss" if cell.amount < 0 else ""
    return f"{label} was {amount_in_words(cell)}{period and f' in {period}'}{sign}."


def _changes(cells: Sequence[Cell]) -> Iterator[str]:
    """A row that has one figure for each period shows which way it went."""
    dated = [(cell.period, cell.amount, cell) for cell in cells if cell.amount and cell.period.count("/") < 1]
    if not all(period for period, _, _ in dated) or len({period for period, _, _ in dated}) < len(dated):
        return
    for (_, before, earlier), (_, after, later) in pairwise(sorted(dated, key=lambda one: one[0])):
        if before != after and earlier.unit == later.unit:
            has_risen = abs(after) > abs(before) if before * after > 0 else after > before
            signs = ["minus " if before * after < 0 and amount < 0 else "" for amount in (before, after)]
            ends = [f"{s}{amount_in_words(c)} in {c.period[:4]}" for s, c in zip(signs, (earlier, later), strict=True)]
            yield f"{later.row} {'rose' if has_risen else 'fell'} from {ends[0]} to {ends[1]}."
