"""What a compile is asked for, what it found, and the folder in which a run keeps its account."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from shoeleather.brief import AnyCase
from shoeleather.errors import UsageError
from shoeleather.records import Event
from shoeleather.settings import Settings
from shoeleather.store.files import append_line, read_lines


class CompileOptions(BaseModel):
    """Which model to measure, and how much to spend."""

    model_config = ConfigDict(extra="forbid")

    tier: Annotated[Literal["fast", "general", "reasoner", "frontier", "frontier_alt"], AnyCase]
    model: str | None = Field(None, description="PROVIDER/NAME")
    models_config: str | None = Field(None, description="A preset's name or a YAML file")
    optimizer: Annotated[Literal["bootstrap", "gepa"], AnyCase] = "bootstrap"
    examples: list[str] = Field([], description="JSON Lines files: full paths on the machine that runs the flow")
    budget_usd: float = Field(5, ge=0, allow_inf_nan=False, description="The most that paid calls may cost")
    max_calls: int = Field(200, ge=1, description="The most calls to the model. Cached replies do not count.")

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate({name: value for name, value in fields.items() if value is not None})
        except ValidationError as error:
            problem = error.errors()[0]
            raise UsageError(f"--{str(problem['loc'][0]).replace('_', '-')}: {problem['msg']}.") from None


class StepResult(BaseModel):
    step: str
    embedded: float | None = None
    uncompiled: float | None = None
    compiled: float | None = None
    held_out: int = 0
    decision: Literal["compiled", "uncompiled", "embedded", "unfinished"] = "unfinished"
    reason: str = ""
    program: str | None = Field(None, description="The path of the file that jobs load")


class Scorecard(BaseModel):
    tier: str
    model: str
    optimizer: str
    steps: list[StepResult]
    calls: int
    cost_usd: float

    @property
    def is_finished(self) -> bool:
        return all(step.decision != "unfinished" for step in self.steps)


class RunFolder:
    """Named for the flow run, so that Retry goes on with the same ledger."""

    def __init__(self, settings: Settings, run_id: UUID) -> None:
        self.path = settings.data_dir / "compiles" / str(run_id)
        self.path.mkdir(parents=True, exist_ok=True)
        self.ledger_file = self.path / "ledger.jsonl"
        self.scorecard_file = self.path / "scores.json"

    def log(self, message: str) -> None:
        event = Event(level="info", actor="compile", kind="progress", payload={"message": message})
        append_line(self.path / "events.jsonl", event)

    def events(self, offset: int = 0) -> tuple[list[Event], int]:
        return read_lines(self.path / "events.jsonl", Event, offset)
