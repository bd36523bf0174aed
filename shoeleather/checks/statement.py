"""Run every check on a statement."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from shoeleather.checks.closest import closest_sentences
from shoeleather.checks.compare_figures import date_faults, number_faults
from shoeleather.checks.compare_names import name_faults
from shoeleather.checks.speech import speech_faults
from shoeleather.checks.stance import Restatement
from shoeleather.checks.wording import reversals, wording_faults
from shoeleather.records import Check
from shoeleather.text.parsed import ParsedText

CHECK_NAMES = ("numbers", "dates", "names", "negation", "hedges", "wording")
# Several times any real statement. With the text bounded, the work is linear in the quotes.
LONGEST_STATEMENT = 4000

_MOST_FAULTS = 3
_LONGEST_FAULT = 160
# These make "12" display as "21".
_DIRECTION_OVERRIDES = re.compile("[\u202d\u202e]")


def check_statement(text: str, quotes: Sequence[str], known_names: str = "", paraphrase: bool = False) -> list[Check]:
    """Compare a statement with its quotes. `known_names`, the titles of their sources, supplies names and no more.

    `paraphrase` is for a statement whose meaning an entailment model has passed. It loosens `negation`, `hedges` and
    `wording`, and never the others.
    """
    if is_copy(text, quotes):
        return [Check(name=name, passed=True) for name in CHECK_NAMES]
    if len(text) > LONGEST_STATEMENT:
        return [_verdict(name, [f"longer than {LONGEST_STATEMENT} characters"]) for name in CHECK_NAMES]

    said, quoted, titles = ParsedText([text]), ParsedText(quotes), ParsedText(known_names.splitlines())
    # In another language, any new word might be a number or a negation.
    paraphrase = paraphrase and quoted.is_english
    drawn_on = ParsedText(closest_sentences(text, quotes)) if paraphrase else quoted
    restatement = Restatement(said, drawn_on, paraphrase)
    faults = (
        number_faults(said, quoted),
        date_faults(said, quoted),
        name_faults(said, quoted, titles),
        restatement.negation_faults(),
        restatement.hedge_faults(),
        chain(
            _display_faults(text),
            reversals(said, drawn_on),
            speech_faults(said, [quoted, titles]),
            wording_faults(said, quoted, paraphrase),
        ),
    )
    return [_verdict(name, found) for name, found in zip(CHECK_NAMES, faults, strict=True)]


def is_copy(text: str, quotes: Sequence[str]) -> bool:
    return text.split() in (quote.split() for quote in quotes)


def has_same_words(text: str, quotes: Sequence[str]) -> bool:
    """As one of the quotes, apart from its figures and dates."""
    said, *quoted = ([word.key for word in ParsedText([one]).words] for one in (text, *quotes))
    return said in quoted


def _display_faults(text: str) -> Iterator[str]:
    if _DIRECTION_OVERRIDES.search(text):
        yield "a hidden character reverses the text"


def _verdict(name: str, faults: Iterable[str]) -> Check:
    distinct: dict[str, None] = {}
    for fault in faults:
        distinct[fault[:_LONGEST_FAULT]] = None
        if len(distinct) == _MOST_FAULTS:
            break
    return Check(name=name, passed=not distinct, detail="; ".join(distinct))
