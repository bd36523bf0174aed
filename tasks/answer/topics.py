"""Asks one narrow question of a playbook of all the sentences that may bear on a party.

`weigh` retrieves by the question's cues, reranks by its meaning, and verifies what would be a red flag. The questions
themselves are in config/playbooks/.
"""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import takewhile

from shoeleather.rules.allegations.accusations import read_accusations, read_responses
from shoeleather.settings.playbooks import GRAVEST, RED_FLAG, Ask, Topic
from shoeleather.store.index import Passage
from shoeleather.text.blocks import Kind
from shoeleather.text.lexicon import PUBLIC_BODIES
from shoeleather.text.parties import in_third_person
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import terms
from tasks.answer.excerpts import cut
from tasks.answer.library import Keywords, Library
from tasks.answer.scope import LONG_REPORT, Attribution, Scope
from tasks.evidence import Excerpt

# Among this few sentences, those that are close in meaning are weighed too, though they hold no cue.
EMBEDDED = 400
UNCUED = 3
SAME_WORDS = 0.6

WORDING_CREDIT = 5.0
RERANKER_SHARE = 0.5
MEANING_ODDS, TYPICAL_SIMILARITY = 15.0, 0.35
# All in log-odds.
NEAR, ANSWERS, SURELY_ANSWERS = -3.0, 0.5, 2.0
UNCUED_PENALTY = 4.0
AMOUNT_CREDIT, DATE_CREDIT = 2.0, 1.0
SUPPOSED_PENALTY = 6.0
ANOTHERS_PENALTY = 1.5
PROSECUTION_CREDIT = 4.0
# A long filing goes through every kind of trouble as a matter of routine, with a figure and a date in each sentence.
ROUTINE_PENALTY = 2.0

_WORD = re.compile(r"[^\W_]+")
_BODY_WORDS = frozenset(_WORD.findall(body)[0] for body in PUBLIC_BODIES)
_PARTY = frozenset(terms("company person"))
_AMOUNT = re.compile(
    r"[$£€¥₹₦]\s?\d|\d\s?(?:%|per\s?cent|million|billion|bn\b|lakh|crore)|\b(?:[A-Z]{3}|Rs\.?|kr\.?) \d|\d[,.]\d{3}\b"
)
_DATE = re.compile(r"\b(?:19|20)\d\d\b")
_DENIED = re.compile(
    r"\b(?:(?:[Nn]o|[Nn]obody|[Nn]one|not|never|nor|without)(?: [\w-]+){0,3}"
    r"|(?:den(?:y|ies|ied)|compliance with)\b[^.;]{0,60}) $"
)
WHOLE_SENTENCE = re.compile(r"(?!\(?[a-z])(?!(?:See|Includes|Excludes|Represents|Reflects)\b).*[.!?。][\W\d]{0,6}")
_WE_DID = re.compile(r"\b[Ww]e (?:\w+ly )?\w+ed\b")
_HAPPENED = re.compile(
    r"\b(?:was|were|had|ha(?:s|ve)(?: been)? \w+(?:ed|en)|is (?:a|the) (?:subject|defendant))\b"
    r"|(?<!be )(?<!is )(?<!are )\b\w+ed (?:to|that|guilty|against|an?|the|into)\b"
)
_CONDITIONAL = re.compile(r"^\W*If\b|\bwould (?:then )?have\b")
_SUPPOSES = re.compile(
    r"\b(?:could|may|might|can|would|[Ii]f|unless|[Aa]ny|from time to time|typically|generally|shall|will be)\b"
)


@dataclass(eq=False)
class Candidate:
    """A sentence that may bear on a party."""

    scope: Scope
    passage: Passage
    position: int
    sentence: Sentence

    @cached_property
    def attribution(self) -> Attribution:
        """Judging it is slow, so it waits until the sentence is wanted."""
        return self.scope.party_of(self.passage, self.position)

    @property
    def date(self) -> str:
        return self.sentence.day

    @cached_property
    def anonymous(self) -> str:
        """Returns its text without the party's name, which would make it look like an answer to any question."""
        text, noun = " ".join(self.sentence.text.split()), "the person" if self.scope.is_person else "the company"
        for name in sorted(self.scope.names_in(self.passage, self.sentence), key=len, reverse=True):
            text = re.sub(rf"(?:\b[Tt]he )?{re.escape(name)}(?!\w)", noun, text)
        return text

    @cached_property
    def premise(self) -> str:
        """Returns its text with no "we", which a model would not take for the company."""
        return in_third_person(self.anonymous)

    def holds(self, cue: str) -> bool:
        pattern = _cue_pattern(cue)
        return bool(pattern.search(self.sentence.unwrapped) and pattern.search(self._without_public_bodies))

    @cached_property
    def _without_public_bodies(self) -> str:
        """The name of a public body is no cue: a claim in the Bankruptcy Court is not a bankruptcy."""
        text = self.sentence.unwrapped
        if self.sentence.is_heading or _BODY_WORDS.isdisjoint(_WORD.findall(text.lower())):  # finding names is slow
            return text
        for name in self.sentence.names:
            if bodies := PUBLIC_BODIES.intersection(name.lower().split()):
                text = text.replace(name, " ".join(sorted(bodies)))
        return text

    def excerpt(self, score: float, answers: bool = True, qualified: bool = False) -> Excerpt:
        excerpt = cut(self.passage, self.position, score, qualified)
        excerpt.answers, excerpt.about = answers, self.attribution.other or None
        excerpt.date = self.date
        return excerpt


class Candidates:
    """All the sentences that may bear on one party, with keyword search among them."""

    def __init__(self, library: Library, scope: Scope, apart_from: frozenset[str] = frozenset()) -> None:
        """A sentence that several sources repeat, as annual reports do, is taken from the latest."""
        found = (
            Candidate(scope, passage, position, sentence)
            for source in scope.sources
            if source not in apart_from
            for passage in bearing_passages(library, scope, source)
            for position, sentence in enumerate(passage.sentences)
            if sentence.is_statement or scope.is_headline(passage, sentence)
        )
        self.all: list[Candidate] = []
        self.copies: dict[Candidate, list[Candidate]] = {}
        by_text: dict[str, list[Candidate]] = defaultdict(list)
        for candidate in found:
            by_text[" ".join(candidate.sentence.text.split())].append(candidate)
        self._latest: dict[str, str] = defaultdict(str)
        self._by_word: dict[str, list[int]] = defaultdict(list)
        for text, same in by_text.items():
            latest = max(same, key=lambda candidate: candidate.date)
            self.copies[latest] = [other for other in same if other.passage.source != latest.passage.source]
            at = len(self.all)
            for word in set(_WORD.findall(text.lower())):
                self._by_word[word].append(at)
            self.all.append(latest)
            if (card := latest.sentence.card).period and scope.is_issuer_of(latest.passage):
                self._latest[card.kind] = max(self._latest[card.kind], card.period)
        self._vocabulary = sorted(self._by_word)

    def reports_since(self, candidate: Candidate) -> int:
        """How many years later the party's latest report of the same kind is than the one that this is from."""
        card = candidate.sentence.card
        latest = self._latest.get(card.kind, "")
        is_periodic = latest and card.period and candidate.scope.is_issuer_of(candidate.passage)
        return int(latest[:4]) - int(card.period[:4]) if is_periodic else 0

    def with_cues(self, cues: Sequence[str]) -> dict[Candidate, float]:
        """Returns those that hold any, each with the summed rarity of the cues that it holds."""
        weights: dict[Candidate, float] = defaultdict(float)
        for cue in cues:
            holding = [one for one in self._filed_under(cue) if one.holds(cue)]
            for candidate in holding:
                weights[candidate] += math.log(1 + len(self.all) / len(holding))
        return weights

    def _filed_under(self, cue: str) -> Sequence[Candidate]:
        """Returns the sentences that have the cue's longest word, in their order."""
        word = max(re.findall(r"[^\W_]+\*?", cue.lower()), key=len, default="*")
        forms = [word]
        if word.endswith("*"):
            later = self._vocabulary[bisect_left(self._vocabulary, word[:-1]) :]
            forms = list(takewhile(lambda form: form.startswith(word[:-1]), later))
        return [self.all[at] for at in sorted({at for form in forms for at in self._by_word.get(form, ())})]


@dataclass(frozen=True)
class Match:
    """A sentence, with the log-odds that it answers one narrow question."""

    candidate: Candidate
    ask: Ask
    score: float
    is_cued: bool
    is_whole_topic: bool
    """Its topic has no narrow questions, and so may need many answers."""

    @property
    def answers(self) -> bool:
        return self.score >= ANSWERS

    @property
    def is_near(self) -> bool:
        return self.score >= NEAR

    @cached_property
    def is_negative(self) -> bool:
        """Whether its last cue is denied, as in "Nobody has been charged"."""
        text = self.candidate.sentence.unwrapped
        starts = [found.start() for cue in self.ask.cues for found in _cue_pattern(cue).finditer(text)]
        return self.ask.seriousness >= RED_FLAG and bool(starts) and bool(_DENIED.search(text, 0, max(starts)))

    @cached_property
    def sufferer(self) -> str:
        """Returns the other party that owns its cue, as in "after Orrin's bankruptcy"."""
        sentence = self.candidate.sentence
        own = self.candidate.scope.names_in(self.candidate.passage, sentence)
        for name in (name for name in sentence.names if name not in own and name not in sentence.card.terms):
            owned = re.search(rf"{re.escape(name)}['’]s (\w+)", sentence.unwrapped)
            if owned and any(_cue_pattern(cue).match(owned[1]) for cue in self.ask.cues):
                return name
        return ""

    @cached_property
    def is_flag(self) -> bool:
        return self.ask.seriousness >= RED_FLAG and self.score >= SURELY_ANSWERS and self.is_cued and self.is_adverse

    @cached_property
    def is_adverse(self) -> bool:
        """Whether it tells of the party's own trouble, unlike a denial, a policy or a reply."""
        if self.is_negative or self.sufferer or _is_fragment(self.candidate.sentence) or _is_policy(self.candidate):
            return False
        text = self.candidate.sentence.text
        return not read_responses(text) or bool(read_accusations(text))


@dataclass(frozen=True)
class Weighing:
    matches: list[Match]
    """The best first."""
    unweighed: int
    """How many more sentences hold a cue."""


def asks_of(topic: Topic) -> list[Ask]:
    """Returns a topic's narrow questions. A topic that lists none is asked as it stands."""
    if topic.asks or topic.is_collection:
        return topic.asks
    return [Ask(name=topic.name, questions=[topic.question.replace("{subject}", "it"), *topic.like], cues=topic.cues)]


def weigh(library: Library, candidates: Candidates, topic: Topic, ask: Ask, limit: int) -> Weighing:
    """Scores at most `limit` of the sentences that hold the question's cues, and a few that are close in meaning."""
    cued = candidates.with_cues(ask.cues)
    keywords = [library.keywords(term for term in terms(wording) if term not in _PARTY) for wording in ask.questions]

    def promise(one: Candidate) -> float:
        shared = max(own.coverage(one.sentence.terms) for own in keywords)
        return math.sqrt(cued[one]) + WORDING_CREDIT * shared + _credit(one) / 2 - candidates.reports_since(one) / 4

    likeliest = sorted(cued, key=lambda one: (promise(one), one.date), reverse=True)
    chosen, seen = _distinct(likeliest, topic, limit)
    if len(candidates.all) <= EMBEDDED and not topic.needs_cue:
        chosen += _distinct(_closest(library, candidates, ask, cued), topic, UNCUED)[0]
    texts = [one.anonymous for one in chosen]
    matches = []
    for candidate, odds in zip(chosen, _odds(library, ask, keywords, texts), strict=True):
        score = odds + _credit(candidate) - (0 if candidate in cued else UNCUED_PENALTY)
        if ask.seriousness >= RED_FLAG and _is_in_its_long_report(candidate):
            score -= ROUTINE_PENALTY
        if ask.seriousness == GRAVEST and candidate in cued and _tells_of_a_prosecution(candidate.sentence.unwrapped):
            score = max(score, SURELY_ANSWERS) + PROSECUTION_CREDIT
        if not candidate.attribution.is_own:
            score -= ANOTHERS_PENALTY
        # Whoever lists cues for a whole topic has said what counts, and meaning only orders what they find.
        is_vouched_for = candidate in cued and not topic.asks
        score = max(score, ANSWERS + 1 / (1 + abs(score))) if is_vouched_for else score
        matches.append(Match(candidate, ask, score, candidate in cued, not topic.asks))
    # The entailment model misses too many true flags to judge them all, but in a long report most are routine.
    suspect = [match.candidate for match in matches if match.is_flag and _is_in_its_long_report(match.candidate)]
    doubted = library.not_implying(ask.means, [candidate.premise for candidate in suspect])
    matches = [replace(match, score=ANSWERS) if match.candidate.premise in doubted else match for match in matches]
    return Weighing(sorted(matches, key=lambda match: -match.score), len(likeliest) - seen)


def bearing_passages(library: Library, scope: Scope, source: str) -> Iterator[Passage]:
    """Yields the passages of a text that is by or about the party, and elsewhere those at or just after its name."""
    library.checkpoint()
    passages = library.index.passages_of(source)
    naming = [scope.may_be_named_in(passage) for passage in passages]
    stories = {passage.sentences[0].block.story for passage, names in zip(passages, naming, strict=True) if names}
    for at, passage in enumerate(passages):
        is_near = naming[at] or (at and naming[at - 1])
        if is_near or (passage.sentences[0].block.story in stories and scope.is_main_party_of(passage)):
            yield passage


def substance(text: str) -> float:
    """A reader wants the sentence with the amount or the date before the one without."""
    return AMOUNT_CREDIT * bool(_AMOUNT.search(text)) + DATE_CREDIT * bool(_DATE.search(text))


def says_the_same(first: Sentence, second: Sentence) -> bool:
    """Whether it is the same sentence in another year's report or another paper, whatever its figures have become."""
    ours, theirs = ({term for term in one.terms if term.isalpha()} for one in (first, second))
    return not first.is_record and len(ours & theirs) > SAME_WORDS * len(ours | theirs)


@cache
def _cue_pattern(cue: str) -> re.Pattern[str]:
    words = r"\s+".join(map(re.escape, cue.split())).replace(r"\*", r"\w*")
    return re.compile(rf"\b{words}(?!\w)", re.IGNORECASE)


def _odds(library: Library, ask: Ask, keywords: Sequence[Keywords], texts: Sequence[str]) -> list[float]:
    """The reranker wants the question's very words, and the embeddings only its drift, so each corrects the other."""
    closeness = [library.similarities(wording, texts) for wording in ask.questions]
    best, tried = [], []
    for text, similarities in zip(texts, zip(*closeness, strict=True), strict=True):
        shared = [own.coverage(terms(text)) for own in keywords]
        best.append(max(similarities))
        tried.append({similarities.index(best[-1]), *([shared.index(max(shared))] if any(shared) else [])})
    relevance = dict.fromkeys(texts, -math.inf)
    for at, wording in enumerate(ask.questions):
        own = [text for text, wordings in zip(texts, tried, strict=True) if at in wordings]
        for text, odds in zip(own, library.relevance(wording, own), strict=True):
            relevance[text] = max(relevance[text], odds)
    return [
        RERANKER_SHARE * relevance[text] + MEANING_ODDS * (similarity - TYPICAL_SIMILARITY)
        for text, similarity in zip(texts, best, strict=True)
    ]


def _credit(candidate: Candidate) -> float:
    """A company's own warning of what could happen to any company tells of nothing that has happened."""
    sentence = candidate.sentence
    if _is_fragment(sentence) or _CONDITIONAL.search(sentence.text):
        return -SUPPOSED_PENALTY / 2
    credit = substance(sentence.text)
    if not candidate.scope.is_issuer_of(candidate.passage):
        return credit
    is_general = _SUPPOSES.search(sentence.text) and not (
        credit or _WE_DID.search(sentence.text) or "going concern" in sentence.text
    )
    is_general = is_general or sentence.text.startswith("According to")
    is_aside = sentence.block.kind in (Kind.ROW, Kind.NOTE)
    return credit - (SUPPOSED_PENALTY if is_general else 0) - (AMOUNT_CREDIT if is_aside else 0)


def _tells_of_a_prosecution(text: str) -> bool:
    """The reranker underrates a guilty plea that is worded as lawyers do, and the grammar of allegations does not."""
    is_told = any(found.status in ("charged", "convicted") for found in read_accusations(text))
    return is_told and not _SUPPOSES.search(text)


def _is_policy(candidate: Candidate) -> bool:
    """A company's report says that it takes fraud seriously. What happened has a date or a past tense."""
    text = candidate.sentence.text
    has_happened = _DATE.search(text) or _HAPPENED.search(text) or "going concern" in text
    return not has_happened and _is_in_its_long_report(candidate)


def _is_in_its_long_report(candidate: Candidate) -> bool:
    return len(candidate.passage.document.text) > LONG_REPORT and candidate.scope.is_issuer_of(candidate.passage)


def _is_fragment(sentence: Sentence) -> bool:
    return not (sentence.is_record or sentence.is_heading or WHOLE_SENTENCE.fullmatch(sentence.unwrapped))


def _distinct(ordered: Iterable[Candidate], topic: Topic, limit: int) -> tuple[list[Candidate], int]:
    """Returns the first that bear on the party, and how many were looked at."""
    chosen: list[Candidate] = []
    seen = 0
    for candidate in ordered:
        if len(chosen) == limit:
            break
        seen += 1
        sentence = candidate.sentence
        if not candidate.attribution.bears_on_party or (topic.needs_name and not _names_someone(sentence)):
            continue
        is_issued = candidate.scope.is_issuer_of(candidate.passage)
        repeated = (at for at, other in enumerate(chosen) if is_issued and _updates(sentence, other.sentence))
        if (at := next(repeated, None)) is None:
            chosen.append(candidate)
        elif candidate.date > chosen[at].date:
            chosen[at] = candidate
    return chosen, seen


def _updates(sentence: Sentence, other: Sentence) -> bool:
    return sentence.card is not other.card and sentence.card.kind == other.card.kind and says_the_same(sentence, other)


def _names_someone(sentence: Sentence) -> bool:
    return any(name != sentence.text.split()[0] for name in sentence.names)


def _closest(library: Library, candidates: Candidates, ask: Ask, cued: Iterable[Candidate]) -> Sequence[Candidate]:
    held = set(cued)
    others = [one for one in candidates.all if one not in held and one.attribution.bears_on_party]
    texts = [one.anonymous for one in others]
    closeness = [library.similarities(wording, texts) for wording in ask.questions]
    best = {one: max(values) for one, *values in zip(others, *closeness, strict=True)}
    return sorted(others, key=lambda one: -best[one])
