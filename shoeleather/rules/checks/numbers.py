"""Compares the figures and dates of a statement with those of its quotes, their tables' cells or its original."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date as Day
from datetime import timedelta
from fractions import Fraction
from typing import TypeVar

from shoeleather.rules.checks.evidence import Grounds, amount_in_words, blocks_of
from shoeleather.rules.checks.wording import meaning
from shoeleather.text.cells import Cell
from shoeleather.text.dates import Date
from shoeleather.text.figures import LABEL_UNITS, Figure, find_amounts
from shoeleather.text.lexicon import CHANGES, CONTRASTS, HEAD_COUNTS, IRREGULAR_PLURALS
from shoeleather.text.parsed import ParsedText
from shoeleather.text.terms import terms
from shoeleather.text.tokens import Spelled, Token

# Each is weighed against every figure of the quotes, so their number is limited.
MOST_FIGURES = 50
# "£1 million" is £1.4 million rounded, and still misleads.
MOST_ROUNDING = Fraction(5, 100)
# For each bound, the least and the most that the true figure may be, as shares of the one that is given.
_LEEWAY = {
    "about": (0.9, 1.1),
    "nearly": (0.9, 1),
    "more than": (1, 1.25),
    "at least": (1, 1.25),
    "less than": (0.8, 1),
    "up to": (0.8, 1),
}
_ABOVE, _BELOW = {"more than", "at least"}, {"less than", "up to", "nearly"}
_STATES_SCALE = re.compile(r"\bin (?:thousands|millions|billions)\b|(?<![\d,.])000s?\b", re.IGNORECASE)

_Fact = TypeVar("_Fact", bound=Spelled)

_BREAKS = CONTRASTS | {",", ";", "and", "(", ")"}
_REACH = 16  # tokens on each side

# With one of these, the year or the row that is named need not be the figure's own.
_COMPARES = re.compile(r"\b(?:earlier|previous|prior|before|after|later|than|since|compared|respectively)\b", re.I)
_GAIN = re.compile(r"\b(?:profit|income|earnings|gain|surplus)", re.IGNORECASE)
_LOSS = re.compile(r"\b(?:los[st]|deficit|negative|minus|expense)|[(−-]\D{0,3}\d", re.IGNORECASE)
_OWN_YEAR = re.compile(r"(?: [a-z]+){0,2}? (?:in|for|at|during) (?:[\w-]+ ){0,4}?(\d{4})\b| \((\d{4})\)")

# Other languages' words for small numbers are not known here, so "two" cannot be checked.
_LARGEST_UNCHECKED_WORD = 12

_FOREIGN_SCALES = {
    10**9: "milliard|miliard|miljard|mrd|mil millones|bilh|млрд|миллиард|мільярд|مليار|十亿|十億",
    10**8: "亿|億",
    10**7: "千万|千萬",
    10**6: "mill[ioó]|milh|milion|miljo|mio\\b|млн|миллион|мільйон|مليون|ملايين|百万|百萬",
    10**4: "万|萬",
    10**3: "mille\\b|mil\\b|mila\\b|tausend|duizend|тыс|тис|ألف|آلاف|千(?![米克瓦])",
}
_FOREIGN_NUMBER = re.compile(r"\d{1,3}(?:[ \u00a0\u202f]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*")


def unknown_figures(text: str, known: Iterable[str]) -> list[str]:
    """Figures and dates of `text`, as spelled there, that are in none of the `known` texts."""
    passage, values = ParsedText([text]), _supported_values(ParsedText(known))
    mentions: list[Figure | Date] = [*passage.figures, *passage.dates]
    mentions.sort(key=lambda mention: mention.start)
    return list(dict.fromkeys(mention.spelling for mention in mentions if not _is_among(mention, values)))


def omitted_figures(text: str, quote: str) -> list[str]:
    """Figures and dates of `quote` that `text` does not carry. A less precise date counts as omitted."""
    return unknown_figures(quote, [text])


def unsupported_figures(text: ParsedText, evidence: Grounds) -> list[Figure]:
    """Gives the figures that are in no quote, cell or label, however they are scaled or rounded."""
    known = _supported_values(evidence.quotes) | _supported_values(evidence.labels)
    printed = {abs(Fraction(cell.number)) for cell in evidence.cells if cell.number is not None}

    def is_supported(figure: Figure) -> bool:
        if quoted := _quoted_as(figure, evidence):
            return not all(_is_opposite(figure, one) for one in quoted)
        is_as_printed = figure.number in printed and (not figure.unit or _STATES_SCALE.search(text.text))
        return figure.value in known or bool(is_as_printed) or _is_wording(figure, text, evidence.quotes)

    return [figure for figure in text.figures if not is_supported(figure)]


def stands_for(figure: Figure, quoted: Figure, is_cell: bool = False) -> bool:
    """Says whether a figure is the quoted one, perhaps rounded.

    A table may leave its unit unsaid, and a sentence gives a cell's sign in words.
    """
    said, true = figure.number, quoted.number
    if not (isinstance(said, Fraction) and isinstance(true, Fraction)) or {figure.unit, quoted.unit} & LABEL_UNITS:
        return figure.value == quoted.value
    if quoted.unit == "%" and not figure.unit and 0 < said < 1 and figure.spelling[0].isalpha():  # "two-thirds"
        return _is_within(true / (100 * said), _LEEWAY.get(figure.bound, (0.97, 1.03)))
    needs_unit = not is_cell and any(one.is_money or one.unit == "%" for one in (figure, quoted))
    if figure.unit != quoted.unit and (needs_unit or (figure.unit and quoted.unit)):
        return False
    said = abs(said) if is_cell else said
    if said == true or not said:
        return said == true
    step = _last_place(figure, said)
    is_coarser = true % step != 0
    if figure.bound in _LEEWAY:
        is_near = _is_within(true / said, _LEEWAY[figure.bound])
        return is_coarser and is_near and abs(true - said) < step and not _is_opposite(figure, quoted)
    # With nothing to show that it is rounded, 340 is another count than 343.
    if figure.scale > 1 or true.denominator > 1:
        return abs(true - said) <= min(step / 2, abs(true) * MOST_ROUNDING)
    return step >= 1000 and abs(true - said) <= min(step / 2, abs(true) / 100)


def unsupported_dates(text: ParsedText, evidence: Grounds) -> list[Date]:
    known = _supported_values(evidence.quotes) | _supported_values(evidence.labels)
    known = known.union(*(date.coarser_values() for own in evidence.by_source for date in _implied_dates(own)))
    return [date for date in text.dates if not _is_among(date, known)]


def with_quoted_figures(text: ParsedText, evidence: Grounds) -> str:
    """Spells each figure as the quotes do, for a model that takes 1400 for another number than 1,400."""
    spelled = text.text
    for figure in reversed(text.figures):
        for quoted in _quoted_as(figure, evidence)[:1]:
            if figure.spelling != quoted.spelling:
                spelled = (
                    spelled[: figure.start] + evidence.quotes.text[quoted.start : quoted.end] + spelled[figure.end :]
                )
    return spelled


def bearing_on(text: ParsedText, evidence: Grounds) -> list[str]:
    """Gives the quotes, less the cells that hold none of the text's figures, which a small model takes for rivals."""
    stated = {quoted.spelling for figure in text.figures for quoted in _quoted_as(figure, evidence)}
    if not any(cell.number is not None for cell in evidence.cells):
        return evidence.texts
    kept = []
    for quote, words in zip(evidence.cited, evidence.texts, strict=True):
        lines = [line for line in words.split("\n\n") if any(spelling in line for spelling in stated)]
        kept += lines if lines and words != quote.text else [words]
    return kept


def number_doubts(text: ParsedText, evidence: Grounds) -> Iterator[str]:
    """Finds figures that are in the quotes, but seem to mean something else there."""
    quotes = evidence.quotes
    for figure in text.figures:
        equal = [quoted for quoted in _quoted_as(figure, evidence) if quoted.number == figure.number]
        # Calling an exact figure approximate claims less than the quote does.
        bounded = [quoted for quoted in equal if figure.bound in (quoted.bound, quoted.bound or "about")]
        if equal and not bounded:
            yield f'the quotes give "{figure.spelling}" as: {equal[0].bound or "exactly"} {equal[0].spelling}'
        elif bounded and not any(_counts_the_same(figure, text, quoted, quotes) for quoted in bounded):
            yield f'"{figure.spelling}" counts something else in the quotes'
        elif bounded and (part := _part_in_change(figure, text)):
            parts = {_part_in_change(quoted, quotes) for quoted in bounded}
            if parts.isdisjoint({part, ""}):
                yield f'"{part} {figure.spelling}" where the quotes mean "{min(parts)}"'

    # A cell's labels have already shown what its figure belongs to.
    if evidence.cells:
        return
    for unit in dict.fromkeys(figure.unit for figure in text.figures):
        said, quoted_alike = ([f for f in passage.figures if f.unit == unit] for passage in (text, quotes))
        for figure in _misplaced(said, text, quoted_alike, quotes, lambda a, b: a.value == b.value):
            yield f'"{figure.spelling}" belongs to something else in the quotes'


def other_years_figures(text: ParsedText, evidence: Grounds) -> Iterator[str]:
    """Filings list years and then figures in the same order: "in 2022 and 2021, staff were 156 and 142"."""
    years, quotes = {date.year for date in text.dates}, evidence.quotes
    if len(years) != 1 or len(text.figures) != 1 or not (own := _quoted_as(text.figures[0], evidence)):
        return
    dated: dict[Figure, int | None] = {}
    for figures in _lists(quotes.figures, quotes):
        sentence = _sentence_of(figures[0], quotes)
        for dates in _lists([date for date in quotes.dates if _sentence_of(date, quotes) == sentence], quotes):
            if len(dates) == len(figures) and years <= {date.year for date in dates}:
                dated |= {figure: date.year for figure, date in zip(figures, dates, strict=True)}
    if all(figure in dated and dated[figure] not in years for figure in own):
        yield f'"{text.figures[0].spelling}" is the figure for {dated[own[0]]}'


def date_doubts(text: ParsedText, evidence: Grounds) -> Iterator[str]:
    dates = [] if evidence.cells else evidence.quotes.dates
    for date in text.dates:
        supporting = [quoted for quoted in dates if _supports(quoted, date)]
        if supporting and not any(date.keeps_relation_of(quoted) for quoted in supporting):
            relation = supporting[0].relation.replace("range", "a period with") or "on or in"
            yield f'the quotes give "{date.spelling}" as: {relation} {supporting[0].spelling}'

    said, quoted_dates = ([date for date in own if date.year or date.month] for own in (text.dates, dates))
    for date in _misplaced(said, text, quoted_dates, evidence.quotes, _supports):
        yield f'"{date.spelling}" dates something else in the quotes'


def cell_faults(text: ParsedText, evidence: Grounds) -> Iterator[str]:
    cells = {cell: find_amounts(amount_in_words(cell)) for cell in evidence.cells if cell.number is not None}
    if not cells:
        return
    prose = ParsedText(quote.text for quote in evidence.cited if not any(block.table for block in blocks_of(quote)))
    homes = {figure: [cell for cell in cells if _gives(cell, cells[cell], figure)] for figure in text.figures}
    stated = {cell for own in homes.values() for cell in own}
    said = {*terms(text.text), *(str(date.year) for date in text.dates)}
    for figure, own in homes.items():
        if not own or any(stands_for(figure, quoted) for quoted in prose.figures):
            continue
        year = _year_of(figure, text)
        if any(year and year == _year(cell) for cell in cells) and all(_year(c) not in ("", year) for c in own):
            yield f'"{figure.spelling}" is the figure for {_year(own[0])}, not {year}'
        elif _GAIN.search(text.text) and not _LOSS.search(text.text) and all(map(_is_loss, own)):
            yield f'"{figure.spelling}" is a loss in the table'
        elif not _COMPARES.search(text.text):
            rivals = [cell for cell in cells if cell not in stated]
            if all(any(_is_named_instead(rival, cell, said) for rival in rivals) for cell in own):
                yield f'"{figure.spelling}" is in the row "{own[0].row}" and the column "{own[0].column}"'


def figures_not_in(english: str, quote: str) -> list[str]:
    quote = "".join(str(unicodedata.decimal(char, char)) for char in quote).replace("٫", ".").replace("٬", ",")
    values = {value for match in _FOREIGN_NUMBER.finditer(quote) for value in _values(match[0], quote[match.end() :])}
    digit_runs = {int(run) for run in re.findall(r"\d{1,20}", quote)}
    passage = ParsedText([english])
    wrong = [date.spelling for date in passage.dates if not {date.year, date.day} - {None} <= digit_runs]
    for figure in passage.figures:
        is_worded = not any(map(str.isdigit, figure.spelling))
        is_small_word = is_worded and isinstance(figure.number, Fraction) and figure.number <= _LARGEST_UNCHECKED_WORD
        is_copied = not isinstance(figure.number, Fraction) and not unknown_figures(figure.spelling, [quote])
        if not (figure.number in values or is_small_word or is_copied):
            wrong.append(figure.spelling)
    return wrong


def _quoted_as(figure: Figure, evidence: Grounds) -> list[Figure]:
    """Gives the quoted figures that are this one or, failing those, that round to it."""
    equal = [quoted for quoted in evidence.quotes.figures if quoted.value == figure.value]
    return equal or [quoted for quoted in evidence.quotes.figures if stands_for(figure, quoted, bool(evidence.cells))]


def _lists(mentions: Sequence[_Fact], passage: ParsedText) -> list[list[_Fact]]:
    """Gives each run of two or more that has only commas and "and" between them."""
    runs: list[list[_Fact]] = []
    for mention in mentions:
        if runs and passage.text[runs[-1][-1].end : mention.start].strip() in (",", "and", ", and"):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return [run for run in runs if len(run) > 1]


def _is_within(share: Fraction, limits: Sequence[float]) -> bool:
    return limits[0] <= share <= limits[1]


def _is_opposite(figure: Figure, quoted: Figure) -> bool:
    bounds = {figure.bound, quoted.bound}
    return figure.number == quoted.number and bool(bounds & _ABOVE and bounds & _BELOW)


def _last_place(figure: Figure, number: Fraction) -> Fraction:
    """What the last digit that is not a mere zero is worth: 100,000 in "£1.3m" and in "1,300,000"."""
    if number.denominator > 1 or re.search(r"\.\d*0\b", figure.spelling):
        decimals = re.search(r"[.,](\d+)\D*$", figure.spelling)
        return Fraction(figure.scale, 10 ** len(decimals[1])) if decimals else Fraction(1, number.denominator)
    step = 1
    while number % (step * 10) == 0:
        step *= 10
    return Fraction(step)


def _is_wording(figure: Figure, text: ParsedText, quotes: ParsedText) -> bool:
    """ "One of them", "the first half" and "the two figures" give no figure, unless the quotes count otherwise."""
    if not figure.spelling[0].isalpha() or figure.number not in (1, 2, Fraction(1, 2)):
        return False
    if figure.unit not in ("", "ordinal") and figure.spelling.lower() != "twice":
        return False
    if figure.number == Fraction(1, 2) and not text.text[: figure.start].lower().endswith(("first ", "second ")):
        return False
    counted = {word.stem for word in _words_after(figure, text)[:1]}
    rivals = (quoted for quoted in quotes.figures if quoted.unit == figure.unit)
    return not any(word.stem in counted for rival in rivals for word in _words_after(rival, quotes))


def _implied_dates(evidence: Grounds) -> Iterator[Date]:
    """A day with no year may take one from its source, and "on Tuesday" counts from the day of writing."""
    years = {date.year for passage in (evidence.quotes, evidence.labels) for date in passage.dates if date.year}
    for date in evidence.quotes.dates:
        if date.month and not date.year:
            yield from (replace(date, year=year) for year in years)
    for quote in evidence.cited:
        for block in blocks_of(quote)[:1]:
            written = block.date or (block.story and block.story.date) or (quote.document and quote.document.card.date)
            with suppress(ValueError, OverflowError):
                yield from _counted_from(Day.fromisoformat(str(written)[:10]), quote.text.lower())


def _counted_from(today: Day, text: str) -> Iterator[Date]:
    for days in range(-7, 8):
        day = today + timedelta(days)
        if f"{day:%A}".lower() in text or {-1: "yesterday", 1: "tomorrow"}.get(days, "\0") in text:
            yield Date(0, 0, "", day.year, day.month, day.day)
    for step, word in ((-1, "last"), (1, "next")):
        if f"{word} year" in text:
            yield Date(0, 0, "", today.year + step)
        if f"{word} month" in text:
            year, month = divmod(today.year * 12 + today.month - 1 + step, 12)
            yield Date(0, 0, "", year, month + 1)


def _supports(quoted: Date, date: Date) -> bool:
    return date.value in quoted.coarser_values()


def _supported_values(passage: ParsedText) -> set[Hashable]:
    values: set[Hashable] = {figure.value for figure in passage.figures}
    for date in passage.dates:
        values |= date.coarser_values() | _as_count(date)
    return values


def _as_count(date: Date) -> set[Hashable]:
    return {(Fraction(date.year), "")} if date.year and date.may_be_count else set()


def _is_among(mention: Figure | Date, values: set[Hashable]) -> bool:
    return mention.value in values or (isinstance(mention, Date) and not values.isdisjoint(_as_count(mention)))


def _part_in_change(figure: Figure, passage: ParsedText) -> str:
    """Says whether something moved from, to or by the figure. A bare "rose 5%" means by."""
    at = passage.place(figure.start)
    if at == 0 or "range" in figure.bound:
        return ""
    before = passage.tokens[at - 1]
    if before.key in ("from", "to", "by"):
        return before.key
    return "by" if before.key in CHANGES else ""


def _counts_the_same(figure: Figure, text: ParsedText, quoted: Figure, quotes: ParsedText) -> bool:
    said, counted = _words_after(figure, text), _words_after(quoted, quotes)
    if not (said and counted):
        return True
    if not (text.is_english or quotes.is_english):
        # The next word may be a scale or a unit that no list here knows.
        return said[0].stem in {word.stem for word in counted}
    said_noun, counted_noun = _plural(said), _plural(counted)
    if figure.unit not in ("", "%") or not (said_noun and counted_noun):
        return True
    return (
        said_noun.stem in {word.stem for word in counted}
        or counted_noun.stem in {word.stem for word in said}
        or {said_noun.key, counted_noun.key} <= HEAD_COUNTS
    )


def _words_after(figure: Figure, passage: ParsedText) -> list[Token]:
    at = passage.place(figure.end)
    words: list[Token] = []
    for token in passage.tokens[at : at + 5]:
        if token.is_content and passage.is_prose(token):
            words.append(token)
        elif token.key != "-" and (words or token.key not in ("of", "the", "its", "their")):
            break
    return words


def _plural(words: list[Token]) -> Token | None:
    return next((word for word in words if word.key.endswith("s") or word.key in IRREGULAR_PLURALS), None)


def _misplaced(
    said: Sequence[_Fact],
    text: ParsedText,
    quoted: Sequence[_Fact],
    quotes: ParsedText,
    supports: Callable[[_Fact, _Fact], bool],
) -> list[_Fact]:
    """Those of `said` whose nearest telling word goes, in the quotes, only with another of `quoted`."""
    quoted_anchors = [
        (mention, _sentence_of(mention, quotes), {*lead, *tail}) for mention, (lead, tail) in _anchors(quoted, quotes)
    ]
    moved = []
    for mention, (lead, tail) in _anchors(said, text):
        homes = {sentence for candidate, sentence, _ in quoted_anchors if supports(candidate, mention)}
        at_home = set(_meanings([token for token in quotes.tokens if token.sentence in homes], quotes))
        own: set[str] = set()
        others: set[str] = set()
        for candidate, sentence, anchors in quoted_anchors:
            if supports(candidate, mention):
                own |= anchors
            elif not supports(mention, candidate):  # "1810" is no rival of "29 September 1810"
                # Another sentence has no claim on a word that the mention's own sentence has too.
                others |= anchors if sentence in homes else anchors - at_home
        telling = [word in own for word in lead if (word in own) != (word in others)][:1]
        telling = telling or [word in own for word in tail if (word in own) != (word in others)]
        if own and telling and not any(telling):
            moved.append(mention)
    return moved


def _sentence_of(mention: Spelled, passage: ParsedText) -> int:
    return passage.tokens[min(passage.place(mention.start), len(passage.tokens) - 1)].sentence


def _anchors(mentions: Sequence[_Fact], passage: ParsedText) -> list[tuple[_Fact, tuple[list[str], list[str]]]]:
    """The words before each mention, nearest first, and those after it. Two neighbours part at the first break."""
    tokens = passage.tokens
    anchored: list[tuple[_Fact, tuple[list[str], list[str]]]] = []
    taken = 0
    last_sentence = -1
    last_lead: list[str] = []
    for at, mention in enumerate(mentions):
        first, end = passage.place(mention.start), passage.place(mention.end)
        sentence = _sentence_of(mention, passage)
        before = [token for token in tokens[max(taken, first - _REACH) : first] if token.sentence == sentence]
        lead = _meanings(before[::-1], passage)

        limit = passage.place(mentions[at + 1].start) if at + 1 < len(mentions) else len(tokens)
        after = [token for token in tokens[end : min(limit, end + _REACH)] if token.sentence == sentence]
        # "In 2019, the firm closed": what opens a clause belongs with the words after its comma.
        breaks = [place for place, token in enumerate(after) if token.key in _BREAKS and (place or lead)]
        taken = end + breaks[0] if breaks else end
        tail = _meanings(after[: breaks[0]] if breaks else after, passage)

        # In "rose from 5 to 10" both figures belong with "rose".
        last_lead = lead or (last_lead if sentence == last_sentence else [])
        last_sentence = sentence
        direction = [token.key for token in before[-1:] if token.key in ("from", "to")]
        anchored.append((mention, (direction + last_lead, tail)))
    return anchored


def _meanings(tokens: Sequence[Token], passage: ParsedText) -> list[str]:
    return [meaning(token) for token in tokens if token.is_content and passage.is_prose(token)]


def _gives(cell: Cell, amounts: list[Figure], figure: Figure) -> bool:
    is_as_printed = cell.number is not None and figure.number == abs(Fraction(cell.number))
    return is_as_printed or any(stands_for(figure, amount, is_cell=True) for amount in amounts)


def _is_loss(cell: Cell) -> bool:
    return bool(cell.number and cell.number < 0 and _GAIN.search(cell.row) and _LOSS.search(cell.row))


def _year(cell: Cell) -> str:
    return "" if "/" in cell.period else cell.period[:4]


def _year_of(figure: Figure, text: ParsedText) -> str:
    until = min((other.start for other in text.figures if other.start >= figure.end), default=len(text.text))
    found = _OWN_YEAR.match(text.text, figure.end, until)
    is_plain = found and "respectively" not in text.text and not re.search(r"\b(?:than|from|and)\b", found[0])
    return found[1] or found[2] if found and is_plain else ""


def _is_named_instead(rival: Cell, cell: Cell, said: set[str]) -> bool:
    """Whether the statement has all the words that mark off a cell in line with this one, and none that mark this."""
    if rival.row != cell.row and rival.column != cell.column:
        return False
    ours, theirs = (_label(one, one.column if rival.row == cell.row else one.row) for one in (cell, rival))
    return bool(theirs - ours) and theirs - ours <= said and said.isdisjoint(ours - theirs)


def _label(cell: Cell, heading: str) -> set[str]:
    words = terms(re.sub(r"\([^()]*\)", "", heading))
    return {word for word in words if word.isalpha()} | {_year(cell)} - {""}


def _values(number: str, following: str) -> set[Fraction]:
    """1.500 may be either of two numbers."""
    scales = (size for size, words in _FOREIGN_SCALES.items() if re.match(rf"\s?(?:{words})", following, re.I))
    scale = next(scales, 1)
    number, values = "".join(number.split()), set()
    for grouping, point in (",.", ".,"):
        if re.fullmatch(rf"(?:\d{{1,3}}(?:[{grouping}]\d{{3}})+|\d+)(?:[{point}]\d+)?", number):
            with suppress(ValueError):  # too many digits
                values.add(Fraction(number.replace(grouping, "").replace(point, ".")) * scale)
    return values
