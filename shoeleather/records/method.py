"""How a report was made."""

from pydantic import Field

from shoeleather.records.base import Record


class ModelUse(Record):
    model: str
    tiers: list[str]
    calls: int
    cached: int
    failed: int
    input_tokens: int
    output_tokens: int
    cost_usd: float


class CheckCount(Record):
    name: str
    ran: int
    failed: int


class ProgramUse(Record):
    """What `research compile` had decided for a step."""

    step: str
    model: str
    form: str = Field(description="compiled or embedded; damaged or outdated where a program could not be used")
    program: str = Field("", description="The name of the compiled program")


class ProbeResult(Record):
    """How a model did in the short test that decides which steps it gets."""

    model: str
    ability: str = Field(description="reading, writing or judging")
    right: int
    asked: int
    passed: bool

    @property
    def consequence(self) -> str:
        """What a failure means, for the report and the log."""
        return (
            f"{self.model} failed a short test of {self.ability} ({self.right} of {self.asked} right), so code does "
            f"the {self.ability} in its place. To use it anyway, set probe: false on its tier in a models file."
        )


class Method(Record):
    """How a report was made."""

    playbook: str | None = None
    depth: str = ""
    embeddings: str | None = None
    models: list[ModelUse] = []
    programs: list[ProgramUse] = []
    probes: list[ProbeResult] = []
    cross_encoders: list[str] = []
    checks: list[CheckCount] = Field([], description="On everything that a model wrote, kept or not")
    sources_read: int = 0
    share_read_by_model: float = Field(0, description="Of the sources' passages. Code ranked them all")
    strategy: str = "pipeline"
    led_by_agent: bool = Field(False, description="A calling agent chose the searches and the claims")
