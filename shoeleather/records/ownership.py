"""Which legal entity a job is about, and who runs and owns it. Every mark of a chart of it has its findings."""

from enum import StrEnum

from pydantic import Field

from shoeleather.records.base import Record


class Resolution(StrEnum):
    """Only `not_found` says that the registers lack the company."""

    RESOLVED = "resolved"
    UNRESOLVED = "unresolved"
    NOT_FOUND = "not_found"
    COULD_NOT_CHECK = "could_not_check"


class TieKind(StrEnum):
    OWNER = "owner"
    PARENT = "parent"
    ULTIMATE_PARENT = "ultimate_parent"
    OFFICER = "officer"


class Darkness(StrEnum):
    """Why the chain cannot be followed above a party."""

    NO_REGISTER = "no_register"
    NONE_LISTED = "none_listed"
    TRUST = "trust"
    STATEMENT = "statement"
    EXEMPTION = "exemption"
    REPORTING_EXCEPTION = "reporting_exception"
    CYCLE = "cycle"
    LIMIT = "limit"
    NEEDS_KEY = "needs_key"
    OUTAGE = "outage"
    NOT_ASKED = "not_asked"
    REJECTED = "rejected"


class Band(Record):
    """A range of percentages, as registers give no exact figure."""

    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:g}% to {self.high:g}%"


class Party(Record):
    id: str = ""
    is_person: bool = False
    name: str
    other_names: list[str] = Field([], description="As other lines of the registers give it")
    former_names: list[str] = []
    born: str = Field("", description="YYYY or YYYY-MM")
    number: str = ""
    registry: str = Field("", description="Whose number it is, where that is known")
    lei: str = ""
    jurisdiction: str = ""
    status: str = ""
    incorporated: str = ""
    address: str = ""
    finding_ids: list[str] = Field([], description="The lines of its own record. Its ties cite those that name it")

    @property
    def names(self) -> list[str]:
        return [self.name, *self.other_names, *self.former_names]


class Tie(Record):
    """What one line of a company's record says of one party."""

    id: str = ""
    kind: str = Field(description=", ".join(TieKind))
    holder: str = Field("", description="The id of the owner, parent or officer")
    company: str = ""
    is_current: bool = True
    role: str = ""
    shares: Band | None = None
    votes: Band | None = None
    control: list[str] = Field([], description="Control other than by the holder's own shares or votes")
    since: str = ""
    until: str = ""
    finding_ids: list[str] = []


class Chain(Record):
    tie_ids: list[str] = Field(description="From the subject upwards")
    shares: Band | None = Field(description="The product of their bands. None if a tie is not one of shares")


class Stake(Record):
    """What a party holds of the subject, directly and through others."""

    party: str
    shares: Band | None = Field(description="The sum over the chains that have a figure")
    chains: list[Chain]
    is_top: bool = Field(description="Nobody is known above it")
    finding_ids: list[str]


class DarkSpot(Record):
    party: str
    kind: str = Field(description=", ".join(Darkness))
    reason: str
    finding_ids: list[str] = []


class Ownership(Record):
    """The subject's entry in the registers, with the parties above it and their stakes."""

    name: str = Field(description="As it was asked for")
    resolution: str = Field(description=", ".join(Resolution))
    reason: str = Field("", description="How the company was chosen, or why none was")
    unchecked: list[str] = Field([], description="For each register that could not be asked in full, why")
    candidates: list[Party] = Field([], description="If it is unresolved. Nothing is stated from their records")
    parties: list[Party] = Field([], description="If it is resolved. The first is the subject")
    ties: list[Tie] = []
    stakes: list[Stake] = []
    dark: list[DarkSpot] = []
    max_layers: int
    max_lookups: int

    def party(self, party_id: str) -> Party:
        return next(party for party in self.parties if party.id == party_id)

    @property
    def citing(self) -> list[Party | Tie | Stake | DarkSpot]:
        return [*self.parties, *self.ties, *self.stakes, *self.dark]
