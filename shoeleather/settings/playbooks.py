"""Playbooks, which hold the standard questions for a kind of investigation, and the shipped wordings of questions."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from shoeleather.errors import ConfigError
from shoeleather.settings.loading import SHIPPED, configured_path, load_yaml

# In the order in which they are tried against a goal.
SHIPPED_PLAYBOOKS = ("comparison", "policy", "person", "company")
NO_PLAYBOOK = "none"
EVERY_JOB = "every-job"


def _pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from error
    return pattern


def _split_commas(given: object) -> object:
    return [part.strip() for part in given.split(",") if part.strip()] if isinstance(given, str) else given


def as_typed(option: object) -> str:
    """Returns a connector's option as a command line gives it."""
    return ",".join(map(str, option)) if isinstance(option, list | tuple) else str(option)


Pattern = Annotated[str, AfterValidator(_pattern)]
Phrases = Annotated[list[str], BeforeValidator(_split_commas)]


class TopicSource(BaseModel):
    """A connector that is asked about the subject."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    name: Annotated[str, AfterValidator(lambda name: name.strip().lower())]
    options: dict[str, Annotated[str, BeforeValidator(as_typed)]] = {}
    screens: bool = Field(False, description="It is also asked about each name in the topics that this comes after")


def _sources(given: object) -> object:
    listed = _split_commas(given)
    return [{"name": one} if isinstance(one, str) else one for one in listed] if isinstance(listed, list) else listed


# The levels of an ask's seriousness.
RED_FLAG = 2  # from here, an answer is a red flag
GRAVE = 3  # from here, it is also asked about linked people and companies
LASTING = 4  # from here, a matter does not go out of date, and each new sum is a new matter
GRAVEST = 5


class Ask(BaseModel):
    """One narrow question of a topic. A sentence is weighed against it with the subject's name left out."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(description="What the first page calls an answer to it")
    questions: list[str] = Field(min_length=1, description="Its wordings. A sentence is weighed against the closest")
    cues: Phrases = Field([], description="Words to search for. A final * allows any ending.")
    seriousness: int = Field(0, ge=0, le=GRAVEST, description="From 2 up, an answer is a red flag")
    means: list[str] = Field(
        [], description="Plain statements. A red flag from the subject's own long report must imply one"
    )

    @model_validator(mode="after")
    def _can_raise_its_flag(self) -> Self:
        if self.seriousness >= RED_FLAG and not self.cues:
            raise ValueError(f"{self.name} needs cues: only a sentence that holds one can be a red flag")
        return self


class Topic(BaseModel):
    """A standard question. With no `asks`, it is itself the one narrow question, with its `cues` and `like`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    question: str = Field(description="{subject} stands for the subject, here and in the queries")
    queries: list[str] = []
    sources: Annotated[list[TopicSource], BeforeValidator(_sources)] = []
    registers: Literal["identity", "owners", "officers"] | None = Field(
        None, description="What the company registers answer of it. With any, the subject's ownership is followed"
    )
    perspective: str | None = Field(None, description="Who would ask it")
    after: Phrases = Field([], description="Topics whose answers give names to ask it of as well")
    hypotheses: list[str] = Field([], description="Plain statements that its evidence may confirm or refute")
    request: str = Field("", description="The records that a person should ask for if it is not settled")
    asks: list[Ask] = []
    facts: dict[str, str] = Field({}, description="Rows of the table of key facts: a label, and its question")
    cues: Phrases = Field([], description="Whole words and phrases. A final * allows any ending.")
    like: list[str] = Field([], description="Typical sentences, compared by meaning")
    needs_cue: bool = Field(False, description="A sentence that is only similar in meaning does not count")
    needs_name: bool = Field(False, description="A sentence that names nobody does not count")
    follow_names: bool = Field(False, description="The people and companies in its answers are leads")
    leftovers: bool = Field(False, description="Its answers are the notable sentences that no other topic took")
    connections: bool = Field(False, description="Its answers are what other sources say under those leads' names")

    @property
    def all_cues(self) -> list[str]:
        return [*self.cues, *(cue for ask in self.asks for cue in ask.cues)]

    @property
    def is_collection(self) -> bool:
        """It is filled from what the other topics found or left, so having nothing in it is no open question."""
        return self.leftovers or self.connections


class Playbook(BaseModel):
    """The topics of one kind of investigation, and the goals that call for it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    goals: list[Pattern] = Field([], description="Patterns of the goals that it suits")
    about: Literal["person", "organisation"] | None = Field(
        None, description="Decides between playbooks that both suit"
    )
    subject_nouns: Phrases = Field([], description="The subject is a phrase that ends in one of these, not a name")
    subjects: int = Field(1, ge=1, description="The most subjects that it takes from a goal")
    topics: list[Topic] = Field(min_length=1)

    @model_validator(mode="after")
    def _topics_follow_earlier_ones(self) -> Self:
        for place, topic in enumerate(self.topics):
            if unknown := set(topic.after) - {earlier.name for earlier in self.topics[:place]}:
                raise ValueError(f"{topic.name} comes after '{min(unknown)}', which is not a topic above it")
        return self


def own_playbook(home: Path, name: str) -> Path:
    return home / "playbooks" / f"{name}.yaml"


def playbook_file(name_or_file: str, home: Path | None = None) -> Path:
    """The user's own version of a shipped playbook takes its place."""
    if (name := name_or_file.strip().lower()) not in SHIPPED_PLAYBOOKS:
        return configured_path(name_or_file)
    return (
        own_playbook(home, name)
        if home and own_playbook(home, name).is_file()
        else SHIPPED / "playbooks" / f"{name}.yaml"
    )


def load_playbook(name_or_file: str, home: Path | None = None) -> Playbook:
    if not (path := playbook_file(name_or_file, home)).is_file():
        known = ", ".join([*sorted(SHIPPED_PLAYBOOKS), NO_PLAYBOOK])
        raise ConfigError(f"'{name_or_file}' is neither a playbook file nor one of {known}.")
    return load_yaml(path, Playbook)


class Exclusions(BaseModel):
    """The sources and sites that every job leaves out, whatever its playbook."""

    model_config = ConfigDict(extra="forbid")

    exclude_sources: Phrases = []
    exclude_domains: Phrases = []


def load_exclusions(home: Path) -> Exclusions:
    path = own_playbook(home, EVERY_JOB)
    return load_yaml(path, Exclusions) if path.is_file() else Exclusions()


class ColumnQuestion(BaseModel):
    """A common column of a table, and the question that it asks."""

    names: Phrases
    question: str


class _Columns(BaseModel):
    columns: list[ColumnQuestion]


@cache
def load_wordings() -> list[ColumnQuestion]:
    return load_yaml(SHIPPED / "columns.yaml", _Columns).columns


class _Synonyms(BaseModel):
    groups: list[Phrases]


def load_synonyms() -> list[list[str]]:
    return load_yaml(SHIPPED / "synonyms.yaml", _Synonyms).groups
