"""The evidence that was found for one question: ranked excerpts of the sources, and any short answer."""

from collections.abc import Iterable

from pydantic import BaseModel

from shoeleather.records import QuestionStatus
from shoeleather.records.evidence import Identity, IdentityStatus
from shoeleather.rules.calculations.arithmetic import Operation
from shoeleather.text.parties import party_names_in
from shoeleather.text.sentences import unwrapped
from shoeleather.text.terms import has_legal_form

Key = tuple[str, int, int]


class Flag(BaseModel):
    name: str
    seriousness: int
    is_listing: bool = False
    """A list names someone whom a register ties to the subject. It is always on the first page."""


class KeyFact(BaseModel):
    label: str
    value: str


class Excerpt(BaseModel):
    """A span of a source's text."""

    source: str
    start: int
    end: int
    text: str
    score: float
    """Higher comes first. For a playbook it is a weight, which joins seriousness, relevance and prominence."""
    is_record: bool = False
    """A row of a table, or lines of a form."""
    answers: bool = False
    """Strong enough to be stated in the report. The others are kept as leads."""
    via: str | None = None
    """The name that alone links it to the question."""
    about: str | None = None
    """The party that it is about, where that is not the subject or the one asked about."""
    date: str = ""
    """When it was written, where that is known."""
    link: Identity | None = None
    """Whether `via` is the same party here as in the subject's own sources."""
    flag: Flag | None = None
    rebuts: bool = False
    """It denies a red flag, as "Nobody has been charged" does."""
    is_in_ownership: bool = False
    """A register's line, which the report sets out with the ownership."""
    fact: KeyFact | None = None
    cells: list[tuple[str, str]] = []
    """For a table: each column, and the words of `text` that go in it."""

    @property
    def key(self) -> Key:
        return self.source, self.start, self.end

    @property
    def may_be_namesake(self) -> bool:
        """Only a person's name links it."""
        is_confirmed = self.link and self.link.status == IdentityStatus.MATCH
        return bool(self.via) and not (is_confirmed or has_legal_form(self.via or ""))

    def overlaps(self, other: "Excerpt") -> bool:
        return self.source == other.source and self.start < other.end and other.start < self.end


class Working(BaseModel):
    """The arithmetic behind an answer."""

    kind: Operation
    cells: list[tuple[Key, str]]
    """Each operand's row and its cell as printed, in the order of their parts."""


class ShortAnswer(BaseModel):
    text: str
    """At most 40 words, which lead with the thing asked for."""
    keys: list[Key]
    """Of the excerpts that it is taken from. Each is among those that answer."""
    value: str = ""
    """The one name, date or amount that answers, as its quote spells it."""
    rivals: list[tuple[Key, str]] = []
    """The values of other excerpts that answer about as well, and are no older."""
    working: Working | None = None


class Evidence(BaseModel):
    status: QuestionStatus = QuestionStatus.UNANSWERED
    excerpts: list[Excerpt] = []
    """Best first."""
    answer: ShortAnswer | None = None
    missing: str = ""
    """Why it is not answered, where that can be said: "The files end in 2022."."""
    cell_answers: dict[str, str] = {}
    """For a table: the short answer behind each column's cell."""
    unweighed: int = 0
    """How many sentences held its cues, beyond those that were weighed."""
    unfollowed: list[str] = []
    """The linked names that there was no room to follow."""
    namesakes: list[Excerpt] = []
    """About someone else with a linked party's name."""
    disputed_cells: list[str] = []
    """The columns of a row that stay empty because its sources differ."""

    @property
    def answering(self) -> list[Excerpt]:
        return [excerpt for excerpt in self.excerpts if excerpt.answers]


def party_names(excerpts: Iterable[Excerpt], known: Iterable[str]) -> list[str]:
    return party_names_in([unwrapped(excerpt.text, excerpt.is_record) for excerpt in excerpts], known)
