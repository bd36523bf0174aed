"""Compare the figures and dates of a text with those of its quotes."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date as Day
from datetime import timedelta
from fractions import Fraction

from shoeleather.rules.checks.anchors import Mention, misplaced, sentence_of
from shoeleather.rules.checks.evidence import Evidence, blocks_of
from shoeleather.text.dates import Date
from shoeleather.text.figures import Figure
from shoeleather.text.lexicon import CHANGES, HEAD_COUNTS, IRREGULAR_PLURALS
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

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
_NO_AMOUNTS = ("ordinal", "identifier", "am", "pm")
_STATES_SCALE = re.compile(r"\bin (?:thousands|millions|billions)\b|(?<![\d,.])000s?\b", re.IGNORECASE)


def unknown_figures(text: str, known: Iterable[str]) -> list[str]:
    """Figures and dates of `text`, as spelled there, that are in none of the `known` texts."""
    passage, values = ParsedText([text]), _supported_values(ParsedText(known))
    mentions: list[Figure | Date] = [*passage.figures, *passage.dates]
    mentions.sort(key=lambda mention: mention.start)
    return list(dict.fromkeys(mention.spelling for mention in mentions if not _is_among(mention, values)))


def omitted_figures(text: str, quote: str) -> list[str]:
    """Figures and dates of `quote` that `text` does not carry. A less precise date counts as omitted."""
    return unknown_figures(quote, [text])


def unsupported_figures(text: ParsedText, evidence: Evidence) -> list[Figure]:
    """Gives the figures that are in no quote, cell or label, however they are scaled or rounded."""
    known = _supported_values(evidence.quotes) | _supported_values(evidence.labels)
    printed = {abs(Fraction(cell.number)) for cell in evidence.cells if cell.number is not None}

    def is_supported(figure: Figure) -> bool:
        if quoted := quoted_as(figure, evidence):
            return not all(_is_opposite(figure, one) for one in quoted)
        is_as_printed = figure.number in printed and (not figure.unit or _STATES_SCALE.search(text.text))
        return figure.value in known or bool(is_as_printed) or _is_wording(figure, text, evidence.quotes)

    return [figure for figure in text.figures if not is_supported(figure)]


def quoted_as(figure: Figure, evidence: Evidence) -> list[Figure]:
    """Gives the quoted figures that are this one or, failing those, that round to it."""
    equal = [quoted for quoted in evidence.quotes.figures if quoted.value == figure.value]
    return equal or [quoted for quoted in evidence.quotes.figures if stands_for(figure, quoted, bool(evidence.cells))]


def stands_for(figure: Figure, quoted: Figure, is_cell: bool = False) -> bool:
    """A table may leave its unit unsaid, and a sentence gives a cell's sign in words."""
    said, true = figure.number, quoted.number
    if not (isinstance(said, Fraction) and isinstance(true, Fraction)) or {figure.unit, quoted.unit} & {*_NO_AMOUNTS}:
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


def unsupported_dates(text: ParsedText, evidence: Evidence) -> list[Date]:
    known = _supported_values(evidence.quotes) | _supported_values(evidence.labels)
    known = known.union(*(date.coarser_values() for own in evidence.by_source for date in _implied_dates(own)))
    return [date for date in text.dates if not _is_among(date, known)]


def with_quoted_figures(text: ParsedText, evidence: Evidence) -> str:
    """Spells each figure as the quotes do, for a model that takes 1400 for another number than 1,400."""
    spelled = text.text
    for figure in reversed(text.figures):
        for quoted in quoted_as(figure, evidence)[:1]:
            if figure.spelling != quoted.spelling:
                spelled = (
                    spelled[: figure.start] + evidence.quotes.text[quoted.start : quoted.end] + spelled[figure.end :]
                )
    return spelled


def bearing_on(text: ParsedText, evidence: Evidence) -> list[str]:
    """Gives the quotes, less the cells that hold none of the text's figures, which a small model takes for rivals."""
    stated = {quoted.spelling for figure in text.figures for quoted in quoted_as(figure, evidence)}
    if not any(cell.number is not None for cell in evidence.cells):
        return evidence.texts
    kept = []
    for quote, words in zip(evidence.cited, evidence.texts, strict=True):
        lines = [line for line in words.split("\n\n") if any(spelling in line for spelling in stated)]
        kept += lines if lines and words != quote.text else [words]
    return kept


def number_doubts(text: ParsedText, evidence: Evidence) -> Iterator[str]:
    """Finds figures that are in the quotes, but seem to mean something else there."""
    quotes = evidence.quotes
    for figure in text.figures:
        equal = [quoted for quoted in quoted_as(figure, evidence) if quoted.number == figure.number]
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
    for unit in () if evidence.cells else dict.fromkeys(figure.unit for figure in text.figures):
        said, quoted_alike = ([f for f in passage.figures if f.unit == unit] for passage in (text, quotes))
        for figure in misplaced(said, text, quoted_alike, quotes, lambda a, b: a.value == b.value):
            yield f'"{figure.spelling}" belongs to something else in the quotes'


def other_years_figures(text: ParsedText, evidence: Evidence) -> Iterator[str]:
    """Filings list years and then figures in the same order: "in 2022 and 2021, staff were 156 and 142"."""
    years, quotes = {date.year for date in text.dates}, evidence.quotes
    if len(years) != 1 or len(text.figures) != 1 or not (own := quoted_as(text.figures[0], evidence)):
        return
    dated: dict[Figure, int | None] = {}
    for figures in _lists(quotes.figures, quotes):
        sentence = sentence_of(figures[0], quotes)
        for dates in _lists([date for date in quotes.dates if sentence_of(date, quotes) == sentence], quotes):
            if len(dates) == len(figures) and years <= {date.year for date in dates}:
                dated |= {figure: date.year for figure, date in zip(figures, dates, strict=True)}
    if all(figure in dated and dated[figure] not in years for figure in own):
        yield f'"{text.figures[0].spelling}" is the figure for {dated[own[0]]}'


def _lists(mentions: Sequence[Mention], passage: ParsedText) -> list[list[Mention]]:
    """Gives each run of two or more that has only commas and "and" between them."""
    runs: list[list[Mention]] = []
    for mention in mentions:
        if runs and passage.text[runs[-1][-1].end : mention.start].strip() in (",", "and", ", and"):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return [run for run in runs if len(run) > 1]


def date_doubts(text: ParsedText, evidence: Evidence) -> Iterator[str]:
    dates = [date for date in evidence.quotes.dates if not evidence.cells]
    for date in text.dates:
        supporting = [quoted for quoted in dates if _supports(quoted, date)]
        if supporting and not any(date.keeps_relation_of(quoted) for quoted in supporting):
            relation = supporting[0].relation.replace("range", "a period with") or "on or in"
            yield f'the quotes give "{date.spelling}" as: {relation} {supporting[0].spelling}'

    said, quoted_dates = ([date for date in own if date.year or date.month] for own in (text.dates, dates))
    for date in misplaced(said, text, quoted_dates, evidence.quotes, _supports):
        yield f'"{date.spelling}" dates something else in the quotes'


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


def _implied_dates(evidence: Evidence) -> Iterator[Date]:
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
    """Whether something moved from, to or by the figure. A bare "rose 5%" means by."""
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
