"""The code checks: the vetoes that hold whatever a model says, and the doubts that a judge settles."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import cached_property
from itertools import chain

from shoeleather.records import Check
from shoeleather.rules.checks.evidence import Cited, Claim, Grounds, closest_sentences
from shoeleather.rules.checks.hedges import Restatement, denied_events, implied_negations, presumed_events
from shoeleather.rules.checks.libel import accusation_faults, accusing_words, lost_allegations
from shoeleather.rules.checks.names import (
    Misplaced,
    doubtful_names,
    is_opener,
    misplaced_names,
    stand_ins,
    unsupported_names,
)
from shoeleather.rules.checks.numbers import (
    MOST_FIGURES,
    cell_faults,
    date_doubts,
    number_doubts,
    other_years_figures,
    unsupported_dates,
    unsupported_figures,
)
from shoeleather.rules.checks.pooling import pooling_faults
from shoeleather.rules.checks.wording import (
    added_emphasis,
    dropped_qualifiers,
    meaning,
    reversals,
    speech_faults,
    wording_faults,
)
from shoeleather.text.lexicon import JUDGEMENTS, NEUTRAL
from shoeleather.text.names import find_names, spell
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token, stem

CHECK_NAMES = ("numbers", "dates", "names", "negation", "hedges", "wording")
# Several times any real statement. With the text bounded, the work is linear in the quotes.
LONGEST_STATEMENT = 4000
# Shares of a statement's words: that its quotes must have at all, and that one sentence has in the same order.
LEAST_SHARED = 0.2
NEAR_COPY = 0.8

_PAGE = 5000  # characters
_MOST_FAULTS = 3
_LONGEST_FAULT = 160
# These make "12" display as "21".
_DIRECTION_OVERRIDES = re.compile("[\u202d\u202e]")
_MARKER = re.compile(r"\[\^?\w+\]|\]\(")

Faults = dict[str, Iterable[str]]


class Meaning(Enum):
    """Who decides whether a statement means what its quotes do."""

    JUDGE = auto()
    ENTAILMENT = auto()
    CODE = auto()


class Comparison:
    """A statement beside its evidence."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.evidence = Grounds(claim.cited, claim.subject)

    @cached_property
    def said(self) -> ParsedText:
        """A statement that copies its quote passes without being parsed."""
        return ParsedText([self.claim.text[:LONGEST_STATEMENT]])

    def checks(self, decider: Meaning) -> list[Check]:
        """An assessment need not follow from its quotes, so only the vetoes apply to it."""
        if self.is_copy:
            return [Check(name=name, passed=True) for name in CHECK_NAMES]
        if excess := self._excess():
            return [check_of(name, [excess]) for name in CHECK_NAMES]
        vetoes = self._vetoes(decider)
        doubts = {} if decider == Meaning.JUDGE or self.claim.is_assessment else self._doubts(decider)
        assert {*vetoes, *doubts} <= set(CHECK_NAMES), "a check under another name would never be run"
        return [check_of(name, chain(vetoes.get(name, ()), doubts.get(name, ()))) for name in CHECK_NAMES]

    def figure_checks(self) -> list[Check]:
        """Gives the part that `verify` repeats. It passes whatever any of the ways of checking has passed."""
        faults = {"numbers": [excess]} if (excess := self._excess()) else self._figure_vetoes()
        return [check_of(name, () if self.is_copy else found) for name, found in faults.items()]

    @property
    def is_copy(self) -> bool:
        return self.claim.text.split() in (quote.text.split() for quote in self.claim.cited)

    @property
    def only_respells(self) -> bool:
        """Says whether it has the words of one of its quotes, apart from its figures and dates."""
        quoted = ([word.key for word in ParsedText([text]).words] for text in self.evidence.texts)
        return [word.key for word in self.said.words] in quoted

    @cached_property
    def shared(self) -> float:
        """The share of its words and figures that the evidence has. Whom it is about shows nothing, and is left out."""
        known = {meaning(token) for one in (self.evidence.quotes, self.evidence.labels) for token in one.tokens}
        about = {token for name in self.said.names[:1] if not is_opener(name, self.said) for token in name}
        words = [word for word in self.said.words if word.is_content and word.key not in NEUTRAL and word not in about]
        words = words[1:] if words and not about and self.said.names[:1] == [words[:1]] else words
        figures = len(self.said.figures) + len(self.said.dates)
        return (figures + sum(meaning(word) in known for word in words)) / max(figures + len(words), 1)

    @cached_property
    def is_near_copy(self) -> bool:
        ours, theirs = ([meaning(word) for word in one.words if word.is_content] for one in (self.said, self._closest))
        kept = sum(run.size for run in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks())
        return kept >= NEAR_COPY * len(ours) or 0 < kept == len(ours) - 1

    @cached_property
    def _closest(self) -> ParsedText:
        return ParsedText(closest_sentences(self.said.text, self.evidence.texts, limit=1))

    @cached_property
    def _drawn_on(self) -> ParsedText:
        return ParsedText(closest_sentences(self.said.text, self.evidence.texts))

    @cached_property
    def _misplaced(self) -> list[Misplaced]:
        said, quotes = self.said, self.evidence.quotes
        issuers = [quote.document.card.issuer for quote in self.claim.cited if quote.document]
        return [*misplaced_names(said, quotes, issuers), *stand_ins(said, quotes)]

    def _accusing(self, decider: Meaning) -> list[Token]:
        """A question accuses nobody until it is answered "yes". What another answer takes from it is for the judge."""
        asked = len(ParsedText([self.claim.question]).text) if decider == Meaning.JUDGE else 0
        is_affirmed = any(word.key == "yes" for word in self.said.words)
        return [word for word in accusing_words(self.said) if is_affirmed or word.start >= asked]

    def _accounts(self) -> list[Grounds]:
        """Quotes that lie pages apart, or have no known source, may tell of different matters.

        They may still lend each other a subject and dates, and the bare ones figures too.
        """
        said, runs = self.said, list[list[Cited]]()
        for quote in sorted(self.claim.cited, key=lambda quote: (quote.source, quote.start)):
            last = runs[-1][-1] if runs else None
            if last and quote.source and quote.source == last.source and quote.start - last.start < _PAGE:
                runs[-1].append(quote)
            else:
                runs.append([quote])
        lent = [spell(name, said.text) for name in said.names[:1]] + [date.spelling for date in said.dates]
        lent += [] if all(quote.source for quote in self.claim.cited) else [one.spelling for one in said.figures]
        return [Grounds(run, "\n".join([self.claim.subject, *lent])) for run in runs]

    def _excess(self) -> str:
        if len(self.claim.text) > LONGEST_STATEMENT:
            return f"longer than {LONGEST_STATEMENT} characters"
        is_crowded = max(len(self.said.figures), len(self.said.dates)) > MOST_FIGURES
        return f"more than {MOST_FIGURES} figures or dates" if is_crowded else ""

    def _figure_vetoes(self) -> Faults:
        figures, dates = unsupported_figures(self.said, self.evidence), unsupported_dates(self.said, self.evidence)
        return {
            "numbers": chain(_missing(one.spelling for one in figures), cell_faults(self.said, self.evidence)),
            "dates": _missing(date.spelling for date in dates),
        }

    def _vetoes(self, decider: Meaning) -> Faults:
        said, evidence, accusing = self.said, self.evidence, self._accusing(decider)
        sources = [evidence] if self.claim.is_assessment else evidence.by_source
        return self._figure_vetoes() | {
            "names": chain(self._reference_faults(), self._name_faults(), pooling_faults(said, sources)),
            "negation": self._contradictions(decider),
            "hedges": lost_allegations(said, self._closest),
            "wording": chain(
                ["a hidden character reverses the text"] if _DIRECTION_OVERRIDES.search(self.claim.text) else [],
                accusation_faults(accusing, said, evidence.quotes),
                [one.fault for one in self._misplaced if one.word in accusing] if accusing else [],
                speech_faults(said, [evidence.quotes, evidence.labels]),
                [] if self._is_related() else ["next to nothing in the statement comes from the quotes"],
            ),
        }

    def _doubts(self, decider: Meaning) -> Faults:
        """These rules go by the words around a word, so they are most often right about a near copy."""
        said, evidence = self.said, self.evidence
        # In another language, any new word might be a number or a negation.
        is_alone = decider == Meaning.CODE or not (evidence.quotes.is_english or said.is_english or evidence.cells)
        roles = chain((one.fault for one in self._misplaced), pooling_faults(said, self._accounts()))
        emphasis = chain(
            added_emphasis(said, evidence.quotes, evidence.labels), dropped_qualifiers(said, self._drawn_on)
        )
        years = other_years_figures(said, evidence)
        if not (is_alone or self.is_near_copy):
            hedges = presumed_events(said, evidence.quotes)
            return {"numbers": years, "names": roles, "hedges": hedges, "wording": emphasis}
        restatement = Restatement(said, evidence.quotes if is_alone else self._drawn_on)
        names = (name for name in doubtful_names(said, evidence) if is_alone or not is_opener(name, said))
        return {
            "numbers": chain(years, number_doubts(said, evidence)),
            "dates": date_doubts(said, evidence),
            "names": chain(_missing(spell(name, said.text) for name in names), roles),
            "negation": restatement.negation_faults(),
            "hedges": restatement.hedge_faults(),
            "wording": chain(
                reversals(said, self._drawn_on),
                emphasis,
                wording_faults(said, evidence.quotes, evidence.labels) if is_alone else (),
            ),
        }

    def _reference_faults(self) -> Iterator[str]:
        """A link or a citation marker would be printed as if code had made it."""
        quoted = "\n".join(quote.text for quote in self.claim.cited).lower()
        for spelling in [*(one.spelling for one in self.said.references), *_MARKER.findall(self.said.text)]:
            is_name = spelling.replace(".", "").isalnum() and spelling.lower() in self.evidence.labels.text.lower()
            if spelling.lower() not in quoted and not is_name:
                yield f'"{spelling}" is a link or a citation that is not in the quotes'

    def _name_faults(self) -> Iterator[str]:
        """An unknown first word counts as a name only where a name's place or an accusation shows it to be one."""
        said = self.said
        for name in unsupported_names(said, self.evidence):
            spelling = spell(name, said.text)
            if is_opener(name, said):
                is_common = spelling not in find_names(said.text) or any(
                    quote.document and f" {spelling.lower()}" in quote.document.text for quote in self.claim.cited
                )
                if is_common or not (accusing_words(said) or any(one.name == name for one in self._misplaced)):
                    continue
            yield from _missing([spelling])

    def _contradictions(self, decider: Meaning) -> Iterator[str]:
        """Only in a near copy, or before the very same verb, is a negation surely about the same thing."""
        yield from denied_events(self.said, self._closest)
        if not self.is_near_copy:
            return
        if decider != Meaning.JUDGE or implied_negations(self.said) == implied_negations(self._closest):
            yield from Restatement(self.said, self._closest, paraphrase=True).negation_faults()
        yield from reversals(self.said, self._drawn_on if self.evidence.cells else self._closest)

    def _is_related(self) -> bool:
        is_judgement = not {word.stem for word in self.said.words}.isdisjoint(map(stem, JUDGEMENTS))
        return bool(self.claim.cited) and (self.shared >= LEAST_SHARED or (self.claim.is_assessment and is_judgement))


def check_statement(text: str, quotes: Sequence[str], known_names: str = "") -> list[Check]:
    """Says whether a text closely restates bare quotes, by code alone. `known_names` holds titles, one a line."""
    return Comparison(Claim(text, [Cited(quote) for quote in quotes], subject=known_names)).checks(Meaning.CODE)


def check_of(name: str, faults: Iterable[str]) -> Check:
    distinct: dict[str, None] = {}
    for fault in faults:
        distinct[fault[:_LONGEST_FAULT]] = None
        if len(distinct) == _MOST_FAULTS:
            break
    return Check(name=name, passed=not distinct, detail="; ".join(distinct))


def _missing(spellings: Iterable[str]) -> Iterator[str]:
    return (f'"{spelling}" is not in the quotes' for spelling in spellings)
