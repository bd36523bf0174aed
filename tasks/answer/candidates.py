"""The sentences of the whole corpus that may bear on one party, and keyword search among them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from shoeleather.store.index import Passage
from shoeleather.text.about import in_third_person
from shoeleather.text.lexicon.parties import PUBLIC_BODIES
from shoeleather.text.sentences import Sentence
from tasks.answer.evidence import Excerpt
from tasks.answer.excerpts import cut
from tasks.answer.library import Library
from tasks.answer.scope import Scope, Standing

_PREFIX = 4  # letters, by which sentences are filed
_WORD = re.compile(r"[^\W_]+")


@dataclass(eq=False)
class Candidate:
    scope: Scope
    passage: Passage
    position: int

    @property
    def sentence(self) -> Sentence:
        return self.passage.sentences[self.position]

    @cached_property
    def standing(self) -> Standing:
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
        """The name of a public body is no cue: a claim in the Bankruptcy Court is not a bankruptcy."""
        text = self.sentence.unwrapped
        if not cue_pattern(cue).search(text):
            return False
        for name in () if self.sentence.is_heading else self.sentence.names:
            if bodies := PUBLIC_BODIES.intersection(name.lower().split()):
                text = text.replace(name, " ".join(sorted(bodies)))
        return bool(cue_pattern(cue).search(text))

    def excerpt(self, score: float, answers: bool = True, qualified: bool = False) -> Excerpt:
        excerpt = cut(self.passage, self.position, score, qualified)
        excerpt.answers, excerpt.about = answers, self.standing.other or None
        excerpt.date = self.date
        return excerpt


class Candidates:
    def __init__(self, library: Library, scope: Scope, apart_from: frozenset[str] = frozenset()) -> None:
        """A sentence that several sources repeat, as annual reports do, is taken from the latest."""
        found = (
            Candidate(scope, passage, position)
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
        self._by_prefix: dict[str, list[int]] = defaultdict(list)
        for text, same in by_text.items():
            latest = max(same, key=lambda candidate: candidate.date)
            self.copies[latest] = [other for other in same if other.passage.source != latest.passage.source]
            for prefix in {word[:_PREFIX] for word in _WORD.findall(text.lower())}:
                self._by_prefix[prefix].append(len(self.all))
            self.all.append(latest)
            if (card := latest.sentence.card).period and scope.is_issuer_of(latest.passage):
                self._latest[card.kind] = max(self._latest[card.kind], card.period)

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
        word = max(re.findall(r"[^\W_]+\*?", cue.lower()), key=len, default="*")
        if word.endswith("*") and len(word) <= _PREFIX:
            return self.all
        return [self.all[at] for at in self._by_prefix.get(word[:_PREFIX], [])]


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


@cache
def cue_pattern(cue: str) -> re.Pattern[str]:
    words = r"\s+".join(map(re.escape, cue.split())).replace(r"\*", r"\w*")
    return re.compile(rf"\b{words}(?!\w)", re.IGNORECASE)
