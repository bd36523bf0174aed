"""Judges whether a sentence answers: with the kind of thing asked for, about that party, and for that period."""

import re
from dataclasses import dataclass
from itertools import takewhile

from connectors.models.cross_encoders import Reading
from shoeleather.text.blocks import CELL_SEPARATOR, Kind, Role
from shoeleather.text.lexicon import any_of
from shoeleather.text.lexicon.quantities import BOUNDS_BEFORE
from shoeleather.text.lexicon.questions import CHANGE_WORDS, FIRST_PERSONS, PAST_HOLDERS
from shoeleather.text.lexicon.stances import CONDITION, DENIALS, HEDGES
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.parties import is_party
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import mentions, name_terms, terms
from shoeleather.text.tokens import Spelled
from tasks.answer.asking import Question, Wanted, synonyms
from tasks.answer.library import Library
from tasks.answer.passages import plain, year_of
from tasks.answer.reading import Candidate
from tasks.answer.scope import Scope

# The log-odds from which a sentence answers, or comes near.
ANSWERED = 0.0
JUST_SHORT = -0.1
PARTIAL = -0.8

# A reading counts for no more and no less than these log-odds.
WORST_READING, BEST_READING = -9.0, 10.0

# What each sign adds to the log-odds that a sentence answers. They were set for the default models.
PRIOR_ODDS = -3.9
PASSAGE_WEIGHT = 0.12
SENTENCE_WEIGHT = 0.12
READING_WEIGHT = 0.2
SIMILARITY_WEIGHT = 2.0
NEAR_WEIGHT = 1.7  # for the question's keywords in the sentence and its labels
AROUND_WEIGHT = 2.0  # and for those anywhere in its passage
# The models were not trained on legal drafting, and underrate a clause that has this share of the keywords.
DRAFTING_ODDS, DRAFTING_COVERAGE = 2.6, 0.4
DENIAL_ODDS = 1.5  # "was not charged" decides "Was she charged?", however little else it repeats
CLOSE_IN_MEANING, CLOSE_ODDS = 0.65, 0.6  # so similar a sentence is seldom about something else
NO_VERB_PENALTY = 1.2  # once if the sentence lacks the question's verb, and again if its passage does

_DESCRIPTION_WORDS = 6
_FIGURES = (Wanted.AMOUNT, Wanted.DATE)

_NAME = r"[A-Z][\w'’.-]*(?: [A-Z][\w'’.-]*){0,4}"
_NAMES_BEFORE = re.compile(rf"\b{_NAME} and $")
_NAMES_AFTER = re.compile(rf"(?:, {_NAME}){{0,8}},? and {_NAME}(?=[.,;]|$)")
_CLAUSE_BREAK = re.compile(r"[,;:] | (?:but|and|because|after|although|which|who) ")
_DENIAL = re.compile(rf"\b(?:not|never|no|{any_of(DENIALS)})\b(?! (?:only|\w+ than))|n['’]t\b")
_FORMER = re.compile(rf"\b{any_of(PAST_HOLDERS)}[ -]((?:\S+ ){{0,2}}\S+)", re.IGNORECASE)
_SUPPOSED = re.compile(rf"\b{any_of(w for w, kind in HEDGES.items() if kind == CONDITION)} ((?:\S+ ){{0,3}}\S+)", re.I)
_ASKS_THE_PAST = re.compile(r"\b(?:did|was|were|has|have|had)\b", re.IGNORECASE)
_ASKS_THE_FUTURE = re.compile(r"when (?:do|does|is|are|will|must|may|can|should)\b", re.IGNORECASE)
_CHANGE_TERMS = frozenset(terms(" ".join(CHANGE_WORDS)))
_CHANGED_BY = re.compile(rf"\b{any_of(CHANGE_WORDS)}e?d? (?:by |of )?(?:about |approximately )?$")
_NOT_YET = re.compile(
    r"\b(?:(?<!agreed )(?<!ordered )(?<!had )(?<!forced )to|would|could|may|might|will)(?: be)? (\w+)"
)
_MERELY_POSSIBLE = re.compile(r"\b(?:possible|potential|faces?|could|might)\b")
_NEGATED = re.compile(r"(?:\bnot|\bnever|n['’]t) (?:been |be |yet )?(\w+)")
_IN_THAT_ORDER = re.compile(r"\brespectively\b|\b\d{4} and \d{4}\b.*\d and (?:\w+ )?[$£€]?\d")
_RELATIVE = re.compile(r"(?:(?:(?:earli|lat)er )?(?:last|this|next) \w+|(?:on )?\w+day)", re.IGNORECASE)
_BOUND = re.compile(rf"\b{any_of(BOUNDS_BEFORE)} $", re.IGNORECASE)


@dataclass(eq=False)
class Verdict:
    candidate: Candidate
    confidence: float = 0.0
    """Log-odds that it answers, leaving `fault` aside."""
    words: str = ""
    """The name, date, amount or phrase that answers. It is empty where the sentence as a whole does."""
    fault: str = ""
    """Why it is no answer, as a sentence."""
    is_contrary: bool = False
    """The fault is that it denies the matter, or gives it as undecided, which casts doubt on weaker sentences too."""
    about: str = ""
    """The party that it is about, if that is not the one asked about."""


class Verifier:
    def __init__(self, library: Library, question: Question) -> None:
        self._library, self._question = library, question
        self._scope = Scope(library, question.party) if question.party else None
        self._asked = set(terms(question.text))

    @property
    def _has_reader(self) -> bool:
        return bool(self._library.reader and self._library.reader.reads(self._question.text))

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
            or self._post_fault(candidate)
        )
        if not verdict.fault:
            verdict.fault = self._prospect_fault(verdict) or self._denial_fault(verdict)
            verdict.is_contrary = bool(verdict.fault)
        return verdict

    def _confidence(self, candidate: Candidate, reading: float | None) -> float:
        question, passage = self._question, candidate.passage
        near = candidate.terms + terms(candidate.labels)
        around = near + passage.terms + passage.title_terms + terms(passage.labels)
        odds = (
            PASSAGE_WEIGHT * candidate.ranked.relevance
            + SENTENCE_WEIGHT * candidate.relevance
            + SIMILARITY_WEIGHT * candidate.similarity
            + NEAR_WEIGHT * question.coverage(near)
            + AROUND_WEIGHT * question.coverage(around)
            + PRIOR_ODDS
        )
        if candidate.similarity >= CLOSE_IN_MEANING and not question.names:  # a shared name alone makes texts similar
            odds += CLOSE_ODDS
        if reading is not None and question.wants_explanation:
            reading = max(reading, WORST_READING / 2)
        if reading is not None:
            odds += self._reading_odds(candidate, reading)
        if candidate.sentence.card.kind == "contract":
            odds += DRAFTING_ODDS * min(question.coverage(near) / DRAFTING_COVERAGE, 1)
        elif reading is not None and reading < WORST_READING and not self._is_only_figure(candidate):
            odds = min(odds, JUST_SHORT)
        if question.wanted == Wanted.YES_OR_NO and question.verb in terms(" ".join(_NEGATED.findall(candidate.text))):
            odds += DENIAL_ODDS
        if question.verb and not question.wants_speaker:
            verbs = synonyms(question.verb) | {question.verb}
            # It may be worded otherwise, so a lacking verb can make an answer partial, and no worse.
            odds = max(odds - NO_VERB_PENALTY * (verbs.isdisjoint(near) + verbs.isdisjoint(around)), min(odds, PARTIAL))
        return odds

    def _reading_odds(self, candidate: Candidate, reading: float) -> float:
        least = WORST_READING / 2 if self._is_only_figure(candidate) else WORST_READING
        return READING_WEIGHT * min(max(reading, least), BEST_READING)

    def _is_only_figure(self, candidate: Candidate) -> bool:
        """Whether a sentence has the question's words and one figure of the kind, so that there is little to read."""
        return len(self._values(candidate.text)) == 1 and self._question.coverage(candidate.terms) > 0.7

    def _answering_words(self, candidate: Candidate) -> tuple[str, float | None]:
        """Returns the words, with the reader's log-odds. Those are None where the reader has no say."""
        question, sentence = self._question, candidate.sentence
        if question.wanted in (Wanted.SUPPORT, Wanted.YES_OR_NO):
            return "", None
        if candidate.items and question.wanted not in _FIGURES:
            return "; ".join(item.rstrip(".,;") for item in candidate.item_texts), None
        if fields := [one for one in candidate.fields if question.wanted not in _FIGURES or self._values(one)]:
            return "; ".join(fields), BEST_READING
        values = self._values(candidate.text)
        if sentence.block.kind == Kind.ROW and len(values) > 1:
            return "", WORST_READING  # only its columns can say which figure is meant
        for reading in candidate.readings:
            if (words := self._of_the_kind(candidate, reading)) and (reading.score > 0 or not self._is_said(candidate)):
                # The reader knows neither records nor that "we" is somebody.
                is_unfamiliar = sentence.is_record or words == sentence.voice
                return words, None if is_unfamiliar and reading.score < 0 else reading.score
        if self._is_said(candidate):
            return sentence.block.speaker, None
        is_plain = len(values) == 1 and (sentence.is_record or not self._has_reader)
        if is_plain or not self._has_reader:
            return _with_bound(candidate.text, values[0].start, values[0].end) if is_plain else "", None
        return "", WORST_READING

    def _is_said(self, candidate: Candidate) -> bool:
        speaker = candidate.sentence.block.speaker
        is_another = bool(speaker) and not set(terms(speaker)) & self._asked
        return self._question.wants_speaker and is_another and not candidate.sentence.block.story

    def _of_the_kind(self, candidate: Candidate, reading: Reading) -> str:
        wanted, words = self._question.wanted, reading.text.strip(" .,;:|")
        if wanted in _FIGURES:
            values = self._values(candidate.text)
            inside = [value for value in values if value.start < reading.end and reading.start < value.end]
            if inside and wanted == Wanted.AMOUNT:
                if _CHANGED_BY.search(candidate.text, 0, inside[0].start) and self._asked.isdisjoint(_CHANGE_TERMS):
                    return ""
                whole, includes, _ = candidate.text[: inside[0].start].partition(" included ")
                if includes and self._question.coverage(terms(whole)) > 0.99:
                    return ""  # it is only a part of what was asked
                if aligned := self._of_the_year(candidate, inside) or self._of_the_year(candidate, values):
                    return _with_bound(candidate.text, aligned.start, aligned.end)
                return self._amount(candidate, reading, inside)
            if inside:
                return candidate.text[min(reading.start, inside[0].start) : max(reading.end, inside[-1].end)].rstrip(
                    ".,"
                )
            # A contract may date a thing by an event, or by a length of time.
            is_open = wanted == Wanted.DATE and _ASKS_THE_FUTURE.match(self._question.text)
            return words if is_open and set(terms(words)) - self._asked else ""
        speaker = candidate.sentence.block.speaker
        if speaker and not reading.start and candidate.text.startswith(f"{speaker}:") and wanted == Wanted.NAME:
            return speaker if FIRST_PERSONS.intersection(candidate.text.lower().split()) else ""
        if words.lower() in FIRST_PERSONS or (wanted == Wanted.NAME and words.startswith(("We ", "we ", "I "))):
            return candidate.sentence.voice if set(name_terms(candidate.sentence.voice)) - self._asked else ""
        if wanted == Wanted.NAME and candidate.text.startswith("-based", reading.end):
            return ""  # a place
        is_choice = " or " in self._question.text
        if not set(terms(words)) - (set() if is_choice else self._asked):
            return ""
        is_dateline = (
            not reading.start and words.isupper() and re.match(r"(?:, [\w. ]+)? ?[–—-]", candidate.text[reading.end :])
        )
        if is_dateline or self._is_in_a_rival_cell(candidate, reading):
            return ""
        is_named = any(set(terms(name)) - self._asked for name in find_names(words))
        is_description = len(words.split()) <= _DESCRIPTION_WORDS and not any(map(str.isdigit, words))
        if self._question.text.lower().startswith("which ") and not is_named:
            is_a_count = bool(ParsedText([words]).figures) and len(words.split()) == 1
            return "" if is_a_count or reading.score < 0 else words
        if wanted != Wanted.WORDS and not (is_named or is_description or is_choice):
            return ""
        if words[:1].isdigit() or words[:1] in "$£€":
            return _with_bound(candidate.text, reading.start, reading.end)
        return _with_its_fellows(candidate.text, reading) if is_named and not is_choice else words

    def _is_in_a_rival_cell(self, candidate: Candidate, reading: Reading) -> bool:
        """In `Jo Lin, treasurer | Al Roe, director`, the cell that has the post also has its holder."""
        for cell in candidate.text.split(CELL_SEPARATOR) if candidate.sentence.block.kind == Kind.ROW else ():
            if reading.text not in cell and self._question.coverage(terms(cell)) > 0.99:
                return bool(re.match(r"(?:[A-Z][\w.'’]* ){1,3}[A-Z][\w'’]+(?:,| [–—-]) ", cell))
        return False

    def _values(self, text: str) -> list[Spelled]:
        """Finds the dates or the amounts, whichever is asked for, that the question does not itself give."""
        parsed, asked = ParsedText([text]), ParsedText([self._question.text])
        if self._question.wanted == Wanted.DATE:
            return [date for date in parsed.dates if date.value not in {known.value for known in asked.dates}]
        if self._question.wanted != Wanted.AMOUNT:
            return []
        given = {figure.value for figure in asked.figures}
        return [figure for figure in parsed.figures if figure.unit != "identifier" and figure.value not in given]

    def _of_the_year(self, candidate: Candidate, values: list[Spelled]) -> Spelled | None:
        """In "$5 and $7 in 2022 and 2021, respectively", the order says which is which. The later is meant."""
        years = [date.year for date in candidate.sentence.dates if date.year]
        asked = list(self._question.years) or sorted(years)[-1:]
        is_aligned = len(asked) == 1 and len(years) == len(values) > 1 and _IN_THAT_ORDER.search(candidate.text)
        return values[years.index(asked[0])] if is_aligned and asked[0] in years else None

    def _amount(self, candidate: Candidate, reading: Reading, inside: list[Spelled]) -> str:
        amount = inside[0]
        if len(inside) > 1 and self._question.years:
            return _with_bound(candidate.text, amount.start, amount.end)
        return _with_bound(candidate.text, min(reading.start, amount.start), max(reading.end, inside[-1].end))

    def _party_fault(self, verdict: Verdict) -> str:
        candidate = verdict.candidate
        if not self._scope or candidate.sentence.block.role != Role.BODY:
            return ""
        standing = self._scope.party_of(candidate.passage, candidate.position)
        is_the_answer = self._question.wanted == Wanted.NAME and set(terms(standing.other)) & set(terms(verdict.words))
        is_a_heading = standing.other in candidate.sentence.block.section and not is_party(standing.other)
        if standing.is_own or not standing.other or is_the_answer or is_a_heading:
            return ""
        verdict.about = standing.other
        if standing.names_party and not self._question.party_acts:
            return ""
        return f"The nearest passage is about {standing.other}, not {self._question.party}."

    def _name_fault(self, candidate: Candidate) -> str:
        passage, card = candidate.passage, candidate.sentence.card
        around = {*candidate.terms, *passage.terms, *passage.title_terms}
        around.update(terms(f"{passage.labels} {candidate.labels} {candidate.sentence.voice} {_envelope(candidate)}"))
        around.update(term for short, name in card.terms.items() if short in passage.text for term in terms(name))
        for name in self._question.names:
            if self._scope and name == self._scope.name and self._scope.party_of(passage, candidate.position).is_own:
                continue
            if candidate.fields and mentions(
                self._library.index.passages_of(passage.source)[0].terms, name_terms(name)
            ):
                continue  # a form says once whose it is
            wanted = self._library.keywords(name_terms(name))
            is_spelled_out = name.isupper() and re.search(_spelled_out(name), plain(passage.text))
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
        if wanted == Wanted.DATE and _RELATIVE.fullmatch(verdict.words) and not day_of(verdict.candidate.sentence):
            return f"The nearest passage says only “{verdict.words}”, and its source has no date."
        wants_one_of = self._has_reader and self._question.text.lower().startswith("which ")
        if verdict.words or wanted == Wanted.YES_OR_NO or (wanted == Wanted.WORDS and not wants_one_of):
            return ""
        if not self._has_reader and (self._values(verdict.candidate.text) or wanted in (Wanted.NAME, Wanted.PLACE)):
            return ""
        return f"The nearest passage does not {'say which' if wanted == Wanted.WORDS else f'give the {wanted}'}."

    def _post_fault(self, candidate: Candidate) -> str:
        question = self._question
        asks_who_is = question.wanted == Wanted.NAME and question.wants_latest and not _FORMER.search(question.text)
        is_former = asks_who_is and self._governs_a_keyword(_FORMER, candidate)
        return "The nearest passage names only a former holder." if is_former else ""

    def _governs_a_keyword(self, pattern: re.Pattern[str], candidate: Candidate) -> bool:
        return any(self._question.keywords.coverage(terms(found)) > 0.3 for found in pattern.findall(candidate.text))

    def _prospect_fault(self, verdict: Verdict) -> str:
        """A question about what happened is not answered by what might."""
        question, candidate = self._question, verdict.candidate
        if question.text.lower().startswith("why "):
            return ""
        is_past = _ASKS_THE_PAST.search(question.text) or re.match(r"who \w+(?:ed|t)\b", question.text, re.IGNORECASE)
        if not is_past or _SUPPOSED.search(question.text) or _MERELY_POSSIBLE.search(question.text):
            return ""
        verbs = synonyms(question.verb) | {question.verb}
        undone = [term for term in terms(" ".join(_NOT_YET.findall(candidate.text))) if term in verbs]
        is_undone = undone and len(undone) == sum(term in verbs for term in terms(candidate.text))
        lead_up = " ".join(candidate.text.partition(verdict.words)[0].split()[-4:]) if verdict.words else ""
        if is_undone or self._governs_a_keyword(_SUPPOSED, candidate) or _MERELY_POSSIBLE.search(lead_up):
            return "The nearest passage speaks of it only as a possibility."
        return ""

    def _denial_fault(self, verdict: Verdict) -> str:
        """A name or an amount must not be cut out of a clause that says it was not so."""
        question = self._question
        asks_a_fact = question.wanted == Wanted.NAME or _ASKS_THE_PAST.search(question.text)
        if not verdict.words or not asks_a_fact or _DENIAL.search(question.text):
            return ""
        clauses = (clause for clause in _CLAUSE_BREAK.split(verdict.candidate.text) if verdict.words in clause)
        is_denied = any(_DENIAL.search(clause.replace(verdict.words, "")) for clause in clauses)
        return "The nearest passage denies it." if is_denied else ""


def day_of(sentence: Sentence) -> str:
    """Gives the day on which a sentence was written or said, as YYYY-MM-DD, if that is known."""
    story = sentence.block.story
    return (story.date if story else "") or sentence.block.date or sentence.card.date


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


def _spelled_out(initials: str) -> str:
    return r",? (?:(?:of|and|for|the|&) ){0,2}".join(rf"{re.escape(letter)}\w+" for letter in initials)


def _envelope(candidate: Candidate) -> str:
    """Gives the header of the message that holds a sentence, which says to whom it was written."""
    if not candidate.sentence.block.speaker:
        return ""
    before = candidate.passage.document.sentences_before(candidate.sentence.start)
    own = takewhile(lambda sentence: sentence.block.speaker == candidate.sentence.block.speaker, before)
    return " ".join(sentence.text for sentence in own if sentence.block.role == Role.ENVELOPE)


def _with_its_fellows(text: str, reading: Reading) -> str:
    """The reader may point at one name of "Jo Lin and Al Roe"."""
    before, after = _NAMES_BEFORE.search(text, 0, reading.start), _NAMES_AFTER.match(text, reading.end)
    return text[before.start() if before else reading.start : after.end() if after else reading.end].strip(" .,;:|")


def _with_bound(text: str, start: int, end: int) -> str:
    """Takes in the "more than" or "about" before an amount."""
    bound = _BOUND.search(text, max(start - 20, 0), start)
    return text[bound.start() if bound else start : end].rstrip(".,")
