"""One sentence's part in a case, and whether two are about the same person and the same matter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from shoeleather.rules.conflicts.accusations import read_accusations
from shoeleather.rules.conflicts.actors import Actor
from shoeleather.rules.conflicts.claims import concept, passage_of
from shoeleather.rules.conflicts.clauses import Tokens
from shoeleather.rules.conflicts.legal_lexicon import AUTHORITIES, OFFENCES, PROCEDURE, STAGES
from shoeleather.rules.conflicts.parties import is_same_name
from shoeleather.rules.conflicts.periods import Period, period_of
from shoeleather.rules.conflicts.referents import names_of
from shoeleather.rules.conflicts.responses import read_responses
from shoeleather.rules.conflicts.said import Said
from shoeleather.text.dates import Date
from shoeleather.text.lexicon import COMPANY_NOUNS
from shoeleather.text.name_matching import read_name
from shoeleather.text.names import find_names
from shoeleather.text.tokens import tidy

KINDS = frozenset(OFFENCES.values())
_DATELINE = re.compile(r"\A[A-Z]{3}[^—–]{0,40}\s[—–]\s")


@dataclass(eq=False)
class Mention:
    index: int
    said: Said
    sentence: Tokens
    status: str  # of an accusation, or the kind of a response
    actor: Actor
    name: str  # who is accused, or responds; or empty
    speaker: str = ""
    date: Date | None = None

    @cached_property
    def words(self) -> set[str]:
        return matter_words(self.sentence)

    @property
    def kinds(self) -> set[str]:
        return self.words & KINDS

    @property
    def offences(self) -> set[str]:
        """Narrower than kinds: theft is not embezzlement."""
        return {token.stem for token in self.sentence if token.key in OFFENCES}

    @property
    def when(self) -> Period | None:
        return period_of(self.date, self.said.published) if self.date else None

    @cached_property
    def text(self) -> str:
        return passage_of(self.said.text).text[self.sentence[0].start : self.sentence[-1].end]

    @cached_property
    def lead_up(self) -> str:
        return tidy(self.said.before + passage_of(self.said.text).text[: self.sentence[-1].end])

    @property
    def points_back(self) -> bool:
        return self.actor.kind == "pronoun" or (self.actor.kind == "definite" and self.actor.whole in COMPANY_NOUNS)

    def since(self, other: "Mention") -> str | None:
        """What follows the other, up to the end of this sentence. None unless it follows closely in one source."""
        _, found, between = self.lead_up.rpartition(other.text)
        return between if found and self.said.source == other.said.source else None

    def can_speak_of(self, status: str) -> bool:
        """ "The penalty" is no answer to an allegation, nor "the lawsuit" the end of a prosecution."""
        stages = [STAGES[token.key] for token in self.sentence if token.key in STAGES]
        return not stages or any(status in stage for stage in stages)

    def follows_unmistakably(self, other: "Mention") -> bool:
        """Whether "he" or "the charges" can only be the other's: nobody else is named in it or since."""
        if (between := self.since(other)) is None or not self.points_back:
            return False
        if self.actor.kind == "definite" and other.name and other.actor.kind == "named":
            return False
        text = f"{_DATELINE.sub('', other.text)} {between}"
        others = (name for name in find_names(text) if not (other.name and is_same_name(name, other.name)))
        is_alone = not read_accusations(between.removesuffix(self.text))
        return is_alone and all(_is_no_party(name, text) for name in others)


def _is_no_party(name: str, text: str) -> bool:
    is_place = text.partition(name)[0].endswith((" in ", " at ", " near ", ", of ", ", from "))
    return is_place or bool(AUTHORITIES & set(read_name(name).keys))


def accusations_in(index: int, said: Said) -> Iterator[Mention]:
    """One for each person accused, whose cases may end differently."""
    named = [(a, names_of(a.accused, said, passage_of(said.text).text)) for a in read_accusations(said.text)]
    for found, names in named:
        # The "allegations" of "Acme paid to settle allegations" are no second case.
        same = (a for a, others in named if others and a.sentence is found.sentence)
        is_echo = any(found.status in (a.status, "alleged") for a in same)
        for name in names or [""] * (not is_echo):
            yield Mention(index, said, found.sentence, found.status, found.accused, name, found.speaker, found.date)


def responses_in(index: int, said: Said) -> Iterator[Mention]:
    for found in read_responses(said.text):
        for name in names_of(found.responder, said, passage_of(said.text).text) or [""]:
            yield Mention(index, said, found.sentence, found.kind, found.responder, name)


@cache
def _procedure() -> frozenset[str]:
    return frozenset(map(concept, PROCEDURE))


def matter_words(tokens: Tokens) -> set[str]:
    words = {
        OFFENCES.get(t.key) or concept(t.key)
        for t in tokens
        if t.is_content and (t.spelling.islower() or t.key in OFFENCES)
    }
    return words - _procedure()
