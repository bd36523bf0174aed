"""Judges whether a sentence answers: with the kind of thing asked for, about that party, and for that period."""

import re
from dataclasses import dataclass

from connectors.models.cross_encoders import Reading
from shoeleather.text.lexicon import any_of
from shoeleather.text.lexicon.quantities import BOUNDS_BEFORE
from shoeleather.text.lexicon.questions import FIRST_PERSONS, PAST_HOLDERS
from shoeleather.text.lexicon.stances import CONDITION, HEDGES
from shoeleather.text.parsed import ParsedText
from shoeleather.text.terms import name_terms, terms
from shoeleather.text.tokens import Spelled
from tasks.answer.asking import Question, Wanted
from tasks.answer.library import Library
from tasks.answer.passages import year_of
from tasks.answer.reading import Candidate
from tasks.answer.scope import Scope

# A reading counts for no more and no less than these log-odds.
WORST_READING, BEST_READING = -10.0, 8.0

_FORMER = re.compile(rf"\b{any_of(PAST_HOLDERS)}[ -]((?:\S+ ){{0,2}}\S+)", re.IGNORECASE)
_SUPPOSED = re.compile(rf"\b{any_of(w for w, kind in HEDGES.items() if kind == CONDITION)} ((?:\S+ ){{0,3}}\S+)", re.I)
_ASKS_THE_PAST = re.compile(r"\b(?:did|was|were|has|have|had)\b", re.IGNORECASE)
_BOUND = re.compile(rf"\b{any_of(BOUNDS_BEFORE)} $", re.IGNORECASE)


@dataclass
class Verdict:
    candidate: Candidate
    confidence: float = 0.0
    """Log-odds that it answers, leaving `fault` aside."""
    words: str = ""
    """The name, date, amount or phrase that answers. It is empty where the sentence as a whole does."""
    fault: str = ""
    """Why it is no answer, as a sentence."""
    about: str = ""
    """The party that it is about, if that is not the one asked about."""


class Verifier:
    def __init__(self, library: Library, question: Question) -> None:
        self._library, self._question = library, question
        self._scope = Scope(library, question.party) if question.party else None
        self._asked = set(terms(question.text))
        self._has_reader = bool(library.reader and library.reader.reads(question.text))

    def verdict(self, candidate: Candidate) -> Verdict:
        words, reading = self._answering_words(candidate)
        verdict = Verdict(candidate, self._confidence(candidate, reading), words)
        if self._question.wanted == Wanted.SUPPORT:
            return verdict
        verdict.fault = (
            self._party_fault(verdict)
            or self._name_fault(candidate)
            or self._period_fault(candidate)
            or self._kind_fault(verdict)
            or self._tense_fault(candidate)
        )
        return verdict

    def features(self, candidate: Candidate, reading: float | None) -> list[float]:
        question, passage = self._question, candidate.passage
        near = candidate.terms + terms(candidate.labels)
        around = near + passage.terms + passage.title_terms + terms(passage.labels)
        return [candidate.ranked.relevance, candidate.relevance, reading, question.coverage(near), question.coverage(around)]

    def _confidence(self, candidate: Candidate, reading: float | None) -> float:
        candidate.f = p, s, r, near, around = self.features(candidate, reading)
        odds = 0.15 * p + 0.15 * s + 1.5 * near + 2.0 * around - 2.8
        return odds if r is None else odds + 0.22 * min(max(r, WORST_READING), BEST_READING)

    def _answering_words(self, candidate: Candidate) -> tuple[str, float | None]:
        """Returns the words, with the reader's log-odds. Those are None where the reader has no say."""
        question, sentence = self._question, candidate.sentence
        if question.wanted in (Wanted.SUPPORT, Wanted.YES_OR_NO):
            return "", None
        if candidate.items and question.wanted not in (Wanted.AMOUNT, Wanted.DATE):
            return "; ".join(item.rstrip(".,;") for item in candidate.item_texts), None
        for reading in candidate.readings:
            if (words := self._of_the_kind(candidate, reading)) and (reading.score > 0 or not self._is_said(candidate)):
                return words, None if sentence.is_record and reading.score < 0 else reading.score
        if self._is_said(candidate):
            return sentence.block.speaker, None
        values = self._values(candidate.text)
        is_plain = len(values) == 1 and (sentence.is_record or not self._has_reader)
        if is_plain or not self._has_reader:
            return values[0].spelling if is_plain else "", None
        return "", WORST_READING

    def _is_said(self, candidate: Candidate) -> bool:
        speaker = candidate.sentence.block.speaker
        is_another = bool(speaker) and not set(terms(speaker)) & self._asked
        return self._question.wants_speaker and is_another and not candidate.sentence.block.story

    def _of_the_kind(self, candidate: Candidate, reading: Reading) -> str:
        wanted, words = self._question.wanted, reading.text.strip(" .,;:|")
        if wanted in (Wanted.AMOUNT, Wanted.DATE):
            values = self._values(candidate.text)
            inside = [value for value in values if value.start < reading.end and reading.start < value.end]
            if inside and wanted == Wanted.AMOUNT:
                return self._amount(candidate, reading, self._of_the_year(candidate, inside[0], values), inside)
            if inside:
                return candidate.text[min(reading.start, inside[0].start) : max(reading.end, inside[-1].end)].rstrip(".,")
            # A contract may date a thing by an event, or by a length of time.
            is_open = wanted == Wanted.DATE and not _ASKS_THE_PAST.search(self._question.text)
            return words if is_open and set(terms(words)) - self._asked else ""
        if words.lower() in FIRST_PERSONS:
            return candidate.sentence.voice
        is_choice = " or " in self._question.text
        if not set(terms(words)) - (set() if is_choice else self._asked):
            return ""
        return words if wanted == Wanted.WORDS or words != words.lower() or self._is_description(words) else ""

    def _is_description(self, words: str) -> bool:
        return not any(map(str.isdigit, words))

    def _values(self, text: str) -> list[Spelled]:
        """Finds the dates or the amounts, whichever is asked for, that the question does not itself give."""
        parsed, asked = ParsedText([text]), ParsedText([self._question.text])
        if self._question.wanted == Wanted.DATE:
            return [date for date in parsed.dates if date.value not in {known.value for known in asked.dates}]
        if self._question.wanted != Wanted.AMOUNT:
            return []
        given = {figure.value for figure in asked.figures}
        return [figure for figure in parsed.figures if figure.unit != "identifier" and figure.value not in given]

    def _of_the_year(self, candidate: Candidate, read: Spelled, values: list[Spelled]) -> Spelled:
        """In "$5 and $7 in 2022 and 2021, respectively", the order says which is which."""
        years = [date.year for date in candidate.sentence.dates if date.year]
        is_aligned = len(self._question.years) == 1 and len(years) == len(values) > 1
        if is_aligned and "respectively" in candidate.text and self._question.years[0] in years:
            return values[years.index(self._question.years[0])]
        return read

    def _amount(self, candidate: Candidate, reading: Reading, amount: Spelled, inside: list[Spelled]) -> str:
        if amount is not inside[0] or (len(inside) > 1 and self._question.years):
            return amount.spelling
        start, end = min(reading.start, amount.start), max(reading.end, inside[-1].end)
        bound = _BOUND.search(candidate.text, max(start - 20, 0), start)
        return candidate.text[bound.start() if bound else start : end].rstrip(".,")

    def _party_fault(self, verdict: Verdict) -> str:
        candidate = verdict.candidate
        if not self._scope or candidate.bridge is not None:
            return ""
        standing = self._scope.party_of(candidate.passage, candidate.position)
        if standing.other and not standing.is_own:
            verdict.about = standing.other
            if not standing.names_party:
                return f"The nearest passage is about {standing.other}, not {self._question.party}."
        return ""

    def _name_fault(self, candidate: Candidate) -> str:
        passage, card = candidate.passage, candidate.sentence.card
        around = {*candidate.terms, *passage.terms, *passage.title_terms}
        around.update(terms(f"{passage.labels} {candidate.labels} {candidate.sentence.voice}"))
        around.update(term for short, name in card.terms.items() if short in passage.text for term in terms(name))
        if parent := candidate.ranked.parent if candidate.bridge is not None else None:
            around.update(parent.terms + parent.title_terms)
        for name in self._question.names:
            if self._scope and name == self._scope.name and self._scope.party_of(passage, candidate.position).is_own:
                continue
            wanted = self._library.keywords(name_terms(name))
            is_spelled_out = name.isupper() and any(_initials(full) == name for full in candidate.sentence.names)
            if wanted.shares and wanted.coverage(around) < 0.45 and not is_spelled_out:
                return f"The nearest passage does not mention {name}."
        return ""

    def _period_fault(self, candidate: Candidate) -> str:
        asked = set(self._question.years)
        years = years_of(candidate)
        if not asked or not years or asked <= years:
            return ""
        wanted = " and ".join(map(str, sorted(asked - years)))
        return f"The nearest passage is about {' and '.join(map(str, sorted(years)))}, not {wanted}."

    def _kind_fault(self, verdict: Verdict) -> str:
        wanted = self._question.wanted
        if verdict.words or wanted in (Wanted.YES_OR_NO, Wanted.WORDS):
            return ""
        if not self._has_reader and (self._values(verdict.candidate.text) or wanted in (Wanted.NAME, Wanted.PLACE)):
            return ""
        return f"The nearest passage does not give the {wanted}."

    def _tense_fault(self, candidate: Candidate) -> str:
        question = self._question

        def governs_a_keyword(pattern: re.Pattern[str]) -> bool:
            return any(question.keywords.coverage(terms(found)) > 0.3 for found in pattern.findall(candidate.text))

        if question.wanted == Wanted.NAME and question.wants_latest and governs_a_keyword(_FORMER):
            return "" if _FORMER.search(question.text) else "The nearest passage names only a former holder."
        if question.wanted == Wanted.YES_OR_NO and _ASKS_THE_PAST.match(question.text) and governs_a_keyword(_SUPPOSED):
            return "The nearest passage speaks of it only as a possibility."
        return ""


def years_of(candidate: Candidate) -> set[int]:
    """Gives the years that a sentence speaks of: its own, else those just before it, else its document's."""
    sentence, block = candidate.sentence, candidate.sentence.block
    written = block.date or (block.story.date if block.story else "")
    of_document = {int(written[:4]) if written else year_of(candidate.passage.document)}
    own = {date.year for date in ParsedText([candidate.text, candidate.labels]).dates}
    if len(own) > 1 and re.search(r"\b(?:from|between)\b|\d[–-]\d", candidate.text):
        own.update(range(min(filter(None, own), default=0), max(filter(None, own), default=0)))
    earlier = [other for other in candidate.passage.sentences[: candidate.position] if other.block is sentence.block]
    before = {date.year for other in earlier for date in other.dates}
    # News is of its own day, whatever earlier years it recalls.
    is_news = not sentence.card.period and not (own - {None} and all(date.relation == "" for date in sentence.dates))
    years = own | of_document if is_news else own
    return set(filter(None, years if own - {None} else before | of_document))


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split() if word[0].isupper())
