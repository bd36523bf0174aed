"""Judges whether a sentence answers: with the kind of thing asked for, about that party, and for that period."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from shoeleather.text.blocks import Role
from shoeleather.text.lexicon import CONDITION, DENIALS, HEDGES, PAST_HOLDERS, POSTS, RELATIONS, any_of
from shoeleather.text.name_matching import Grade, compare_names, find_mentions
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.parties import is_party, title_before
from shoeleather.text.terms import has_legal_form, mentions, name_terms, terms
from tasks.answer.library import Library
from tasks.answer.question import ParsedQuestion, Wanted, posts_in, synonyms
from tasks.answer.read import BEST_READING, WORST_READING, AnswerCandidate, Picker, terms_around
from tasks.answer.retrieve import model_text, year_of
from tasks.answer.scope import LONG_REPORT, Scope

# The log-odds from which a sentence answers, or comes near.
ANSWERED = 0.0
JUST_SHORT = -0.1
PARTIAL = -0.8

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
ON_TOPIC, TOPIC_WEIGHT, MOST_TOPIC_ODDS = 0.48, 8.0, 1.5  # for the similarity of the whole passage
NO_VERB_PENALTY = 1.2  # once if the sentence lacks the question's verb, and again if its passage does
LEAST_MATTER = 0.5  # of `Question.matter`, and half as much if the reader is sure
SURE_READING = 8.0
DECIDING_MATTER = 0.7  # for a yes or a no, where the reader has no say

NAMING_PASSAGES = 20

_CLAUSE_BREAK = re.compile(r"[,;:][\"”]? | (?:but|and|because|after|although|which|who) ")
_DENIAL = re.compile(rf"\b(?:not|never|no|{any_of(DENIALS)})\b(?! (?:only|\w+ than))|n['’]t\b")
_FORMER = re.compile(rf"\b{any_of(PAST_HOLDERS)}[ -]((?:\S+ ){{0,2}}\S+)", re.IGNORECASE)
_SUPPOSED = re.compile(rf"\b{any_of(w for w, kind in HEDGES.items() if kind == CONDITION)} ((?:\S+ ){{0,3}}\S+)", re.I)
_ASKS_THE_PAST = re.compile(r"\b(?:did|was|were|has|have|had)\b", re.IGNORECASE)
_NOT_YET = re.compile(
    r"\b(?:(?<!agreed )(?<!ordered )(?<!had )(?<!forced )to|would|could|may|might|will)(?: be)? (\w+)"
)
_MERELY_POSSIBLE = re.compile(r"\b(?:possible|potential|faces?|could|might)\b")
_NEGATED = re.compile(r"(?:\bnot|\bnever|n['’]t) (?:been |be |yet )?(\w+)")
_RELATIVE = re.compile(r"(?:(?:(?:earli|lat)er )?(?:last|this|next) \w+|(?:on |\w+ed )?\w+day)", re.IGNORECASE)
_OF_A_RELATION = (
    rf"(?:The|An?) (?:[\w-]+ ){{0,2}}(?P<relation>{any_of([*RELATIONS, 'owner'])}) (?:\w+ )?of (?:[\w-]+ ){{0,4}}"
)
_ITS = r"(?:['’]s?|\b[Oo]ur|\b[Ii]ts) (?:[\w,-]+ ){0,3}"
_ITS_OFFICER = re.compile(rf"{_ITS}{any_of(POSTS)}\b", re.IGNORECASE)
_ITSELF = re.compile(r"\b(?:the company|it|its|we|our)\b", re.IGNORECASE)
# The reader cannot tell an owner from what it owns. These are matched with marks in place of the two names.
_GAP = r"\S* (?:\S+ ){0,6}?"
_OWNS = re.compile(
    rf"<answer>{_GAP}(?:owns|(?<!its )own|holds?|controls?|acquired|bought"
    rf"|(?:owner|parent|stake)(?: company)? (?:of|in)){_GAP}<party>(?!['’]s? (?!(?:\w+ )?share))"
    rf"|(?<!shares of )<party>{_GAP}\S*(?:(?:owned|controlled|acquired|bought) by"
    rf"|(?:subsidiary|unit) of|of which){_GAP}<answer>"
    r"|(?:<party>\S*|\b[Tt]he ultimate) (?:[\w-]+ ){0,3}(?:owner|parent|controlling|s\w+holder)"
)
_POINTS_BACK = re.compile(r"(?:These|This|Those|That|Such|They|It)\b")
_WITHOUT = re.compile(r"(?:can|may) .* without (?:an? |any )?(\w+)", re.IGNORECASE)
_CONDITIONAL = re.compile(r"\b(?:if|unless|in the event|in case)\b", re.IGNORECASE)
_ASKS_A_SHARE = re.compile(r"%|\b(?:percent|per cent|share|proportion|rat|margin|grow)", re.IGNORECASE)


@dataclass(eq=False)
class Verdict:
    """What the verifier makes of one sentence."""

    candidate: AnswerCandidate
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
    """Scores sentences against one question. Each `_fault` method is one check, and says why a sentence fails it."""

    def __init__(self, library: Library, question: ParsedQuestion) -> None:
        self._library, self._question = library, question
        self._scope = _scope_of(library, question.party) if question.party else None

    @property
    def _has_reader(self) -> bool:
        return bool(self._library.reader and self._library.reader.reads(self._question.text))

    @property
    def _picker(self) -> Picker:
        return Picker(self._question, self._has_reader)

    def verdict(self, candidate: AnswerCandidate) -> Verdict:
        words, reading = self._picker.words_in(candidate)
        if self._question.wanted == Wanted.WORDS and reading is not None and reading < WORST_READING:
            words = ""
        verdict = Verdict(candidate, self._confidence(candidate, reading), words)
        if self._question.wanted == Wanted.SUPPORT:
            return verdict
        verdict.fault = (
            self._party_fault(verdict)
            or self._name_fault(candidate)
            or self._period_fault(candidate)
            or self._kind_fault(verdict)
            or self._post_fault(candidate)
            or self._owner_fault(verdict)
            or self._money_fault(verdict)
            or self._condition_fault(candidate)
        )
        if not verdict.fault:
            verdict.fault = self._prospect_fault(verdict) or self._denial_fault(verdict)
            verdict.is_contrary = bool(verdict.fault)
        return verdict

    def _confidence(self, candidate: AnswerCandidate, reading: float | None) -> float:
        question, passage = self._question, candidate.passage
        near = self._near(candidate)
        around = near + passage.terms + passage.title_terms + terms(passage.labels)
        odds = (
            PASSAGE_WEIGHT * candidate.ranked.relevance
            + SENTENCE_WEIGHT * candidate.relevance
            + SIMILARITY_WEIGHT * candidate.similarity
            + NEAR_WEIGHT * question.coverage(near)
            + AROUND_WEIGHT * question.coverage(around)
            + PRIOR_ODDS
        )
        if reading is not None and question.wants_explanation:
            reading = max(reading, WORST_READING / 2)
        if reading is not None:
            odds += self._reading_odds(candidate, reading)
        if candidate.sentence.card.kind == "contract":
            odds += DRAFTING_ODDS * min(question.coverage(near) / DRAFTING_COVERAGE, 1)
        elif reading is not None and reading < WORST_READING and not self._is_only_figure(candidate):
            odds = min(odds, JUST_SHORT)
            if question.wanted == Wanted.WORDS:  # the whole sentence can be the answer
                odds += self._topic_odds(candidate)
        else:
            odds += self._topic_odds(candidate)
        negated = terms(" ".join(_NEGATED.findall(candidate.text)))
        if is_denied := question.wanted == Wanted.YES_OR_NO and question.verb in negated:
            odds += DENIAL_ODDS
        if question.verb and not question.wants_speaker:
            verbs = synonyms(question.verb) | {question.verb}
            # It may be worded otherwise, so a lacking verb can make an answer partial, and no worse.
            odds = max(odds - NO_VERB_PENALTY * (verbs.isdisjoint(near) + verbs.isdisjoint(around)), min(odds, PARTIAL))
        return odds if is_denied or self._is_to_the_point(candidate, reading) else min(odds, PARTIAL)

    def _near(self, candidate: AnswerCandidate) -> list[str]:
        """Gives the terms of a sentence and its labels, with the other names of a post that is asked about."""
        held = set(self._question.posts).intersection(posts_in(candidate.text))
        return candidate.terms + terms(" ".join([candidate.labels, *(name for name in POSTS if POSTS[name] in held)]))

    def _is_to_the_point(self, candidate: AnswerCandidate, reading: float | None) -> bool:
        """The models are content with a sentence that has little but the right names."""
        question = self._question
        if not question.names or question.wanted == Wanted.SUPPORT:
            return True
        near = self._near(candidate)
        if candidate.position and _POINTS_BACK.match(candidate.text):
            near += candidate.passage.sentences[candidate.position - 1].terms
        least = DECIDING_MATTER if question.wanted == Wanted.YES_OR_NO else LEAST_MATTER
        is_sure = reading is not None and reading >= SURE_READING
        return question.coverage(near, question.matter) >= (least / 2 if is_sure else least)

    def _topic_odds(self, candidate: AnswerCandidate) -> float:
        """With no name to check, the passage must be on the question's topic. A shared name alone makes texts alike."""
        if self._question.names or self._question.wanted == Wanted.SUPPORT or not self._has_reader:
            return 0.0
        [similarity] = self._library.similarities(candidate.ranked.query, [candidate.passage.body])
        return min(max(TOPIC_WEIGHT * (similarity - ON_TOPIC), -MOST_TOPIC_ODDS), MOST_TOPIC_ODDS)

    def _reading_odds(self, candidate: AnswerCandidate, reading: float) -> float:
        least = WORST_READING / 2 if self._is_only_figure(candidate) else WORST_READING
        return READING_WEIGHT * min(max(reading, least), BEST_READING)

    def _is_only_figure(self, candidate: AnswerCandidate) -> bool:
        """Whether a sentence has the question's words and one figure of the kind, so that there is little to read."""
        return len(self._picker.values_in(candidate.text)) == 1 and self._question.coverage(candidate.terms) > 0.7

    def _party_fault(self, verdict: Verdict) -> str:
        candidate = verdict.candidate
        if not self._scope or candidate.sentence.block.role != Role.BODY:
            return ""
        attribution = self._scope.party_of(candidate.passage, candidate.position)
        if other := self._stand_in(candidate, attribution.names_party):
            return f"The nearest passage is about {other}, not {self._question.party}."
        names = [verdict.words, *find_names(verdict.words)] if self._question.wanted == Wanted.NAME else []
        spellings = [*names, *(candidate.sentence.card.terms.get(name, name) for name in names)]
        is_the_answer = any(compare_names(attribution.other, name) >= Grade.ALIKE for name in spellings)
        is_a_heading = attribution.other in candidate.sentence.block.section and not is_party(attribution.other)
        if attribution.is_own or not attribution.other or is_the_answer or is_a_heading:
            return ""
        verdict.about = attribution.other
        if attribution.names_party and not self._question.party_acts:
            return ""
        return f"The nearest passage is about {attribution.other}, not {self._question.party}."

    def _stand_in(self, candidate: AnswerCandidate, names_party: bool) -> str:
        """Finds who takes the party's place in a sentence that bears on it: its owner or the like, or a person."""
        assert self._scope
        question, sentence = self._question, candidate.sentence
        names = "|".join(map(re.escape, self._scope.names_in(candidate.passage, sentence))) or "(?!)"
        if question.party_acts and (found := re.match(rf"{_OF_A_RELATION}(?:{names})", candidate.text)):
            return f"its {found['relation']}"
        is_a_persons = sentence.lead.kind in ("he", "she") and not (names_party or self._scope.is_person)
        return "a person" if question.money_words and is_a_persons else ""

    def _owner_fault(self, verdict: Verdict) -> str:
        candidate = verdict.candidate
        is_prose = not (candidate.sentence.is_record or candidate.items)
        if not (self._scope and self._question.wants_owner and verdict.words and is_prose):
            return ""
        text = candidate.text.replace(verdict.words, "<answer>")
        for name in sorted(self._scope.names_in(candidate.passage, candidate.sentence), key=len, reverse=True):
            text = text.replace(name, "<party>")
        if "<party>" not in text and self._scope.party_of(candidate.passage, candidate.position).is_own:
            text = _ITSELF.sub("<party>", text)
        return "" if _OWNS.search(text) else f"The nearest passage does not say who owns {self._question.party}."

    def _name_fault(self, candidate: AnswerCandidate) -> str:
        passage = candidate.passage
        around = {*candidate.terms, *terms_around(passage)}
        around.update(terms(f"{candidate.labels} {candidate.sentence.voice} {_envelope(candidate)}"))
        for name in self._question.names:
            if self._scope and name == self._scope.name and self._scope.party_of(passage, candidate.position).is_own:
                continue
            if candidate.fields and mentions(
                self._library.index.passages_of(passage.source)[0].terms, name_terms(name)
            ):
                continue  # a form says once whose it is
            wanted = self._library.keywords(name_terms(name))
            is_spelled_out = name.isupper() and re.search(_spelled_out(name), model_text(passage.text))
            if wanted.shares and wanted.coverage(around) < 0.45 and not is_spelled_out:
                return f"The nearest passage does not mention {name}."
        return ""

    def _period_fault(self, candidate: AnswerCandidate) -> str:
        asked = set(self._question.years)
        years = _years_of(candidate)
        if not asked or not years or asked <= years:
            return ""
        wanted = " and ".join(map(str, sorted(asked - years)))
        return f"The nearest passage is about {' and '.join(map(str, sorted(years)))}, not {wanted}."

    def _kind_fault(self, verdict: Verdict) -> str:
        wanted = self._question.wanted
        if wanted == Wanted.DATE and _RELATIVE.fullmatch(verdict.words) and not verdict.candidate.sentence.day:
            return f"The nearest passage says only “{verdict.words}”, and its source has no date."
        wants_one_of = self._has_reader and self._question.text.lower().startswith("which ")
        if verdict.words or wanted == Wanted.YES_OR_NO or (wanted == Wanted.WORDS and not wants_one_of):
            return ""
        if not self._has_reader and (
            self._picker.values_in(verdict.candidate.text) or wanted in (Wanted.NAME, Wanted.PLACE)
        ):
            return ""
        return f"The nearest passage does not {'say which' if wanted == Wanted.WORDS else f'give the {wanted}'}."

    def _post_fault(self, candidate: AnswerCandidate) -> str:
        question = self._question
        asks_who_is = question.wanted == Wanted.NAME and question.wants_latest and not _FORMER.search(question.text)
        held = posts_in(f"{candidate.labels} {candidate.text}") if question.posts else []
        if held and set(held).isdisjoint(question.posts):
            return "The nearest passage names the holder of another post."
        is_long_prose = len(candidate.passage.document.text) > LONG_REPORT and not candidate.sentence.is_record
        is_own_report = is_long_prose and self._scope and self._scope.is_issuer_of(candidate.passage)
        if question.posts and is_own_report and not _ITS_OFFICER.search(candidate.text):
            return f"The nearest passage may be about an officer of something other than {question.party}."
        is_former = asks_who_is and self._governs_a_keyword(_FORMER, candidate)
        return "The nearest passage names only a former holder." if is_former else ""

    def _money_fault(self, verdict: Verdict) -> str:
        """The reader will take any large sum for a revenue or a debt, so the sentence must call it one."""
        question, candidate = self._question, verdict.candidate
        if not question.money_words:
            return ""
        said = candidate.in_context if candidate.sentence.is_record else candidate.text
        is_owed = "debt" in question.money_words and "owe" in candidate.terms
        is_called_so = is_owed or re.search(rf"\b{any_of(question.money_words)}(?:e?s)?\b", said, re.IGNORECASE)
        is_a_share = re.search(r"%|per ?cent", verdict.words) and not _ASKS_A_SHARE.search(question.text)
        return "" if is_called_so and not is_a_share else "The nearest passage gives some other figure."

    def _condition_fault(self, candidate: AnswerCandidate) -> str:
        """What may be done if something happens does not show that it may be done "without cause"."""
        waived = _WITHOUT.search(self._question.text)
        if not waived or set(terms(waived[1])) <= set(candidate.terms) or not _CONDITIONAL.search(candidate.text):
            return ""
        return "The nearest passage allows it only on a condition."

    def _governs_a_keyword(self, pattern: re.Pattern[str], candidate: AnswerCandidate) -> bool:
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
        is_undone = is_undone or (
            candidate.text.startswith(("If ", "Unless ")) and candidate.sentence.card.kind != "contract"
        )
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


def _scope_of(library: Library, party: str) -> Scope:
    passages = library.search([], NAMING_PASSAGES, phrase=name_terms(party))
    return Scope(library, party, _is_a_person(party, tuple(passage.text for passage in passages)))


@lru_cache(maxsize=64)
def _is_a_person(party: str, passages: tuple[str, ...]) -> bool | None:
    """The sources give a company its legal form, and a person a title. Returns None where they give neither."""
    texts = map(model_text, passages)
    places = [(text, at) for text in texts for at in find_mentions(party, text) if at.grade >= Grade.FULL]
    if any(has_legal_form(text[at.start : at.end]) for text, at in places):
        return False
    return any(title_before(text, at.start) for text, at in places) or None


def _years_of(candidate: AnswerCandidate) -> set[int]:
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


def _envelope(candidate: AnswerCandidate) -> str:
    """Gives the header of the message that holds a sentence, which says to whom it was written."""
    if not candidate.sentence.block.speaker:
        return ""
    before = candidate.passage.document.sentences_before(candidate.sentence.start)
    own = takewhile(lambda sentence: sentence.block.speaker == candidate.sentence.block.speaker, before)
    return " ".join(sentence.text for sentence in own if sentence.block.role == Role.ENVELOPE)
