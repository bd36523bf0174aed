"""What `research compile` decided for a step, as a JSON file keyed by tier, model, step and signature."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import dspy
from pydantic import AwareDatetime, BaseModel, Field
from slugify import slugify

from prompts.engine import prompt_tokens
from prompts.signatures import Conclude, FollowUp, Judge, Plan, Repair, Select, Write
from shoeleather.records import now
from shoeleather.store.files import DamagedFile, read_record, sha256

# The steps that have examples and a metric. Any other runs uncompiled.
SIGNATURES: dict[str, type[dspy.Signature]] = {
    "plan": Plan,
    "follow up": FollowUp,
    "select": Select,
    "write": Write,
    "conclude": Conclude,
    "repair": Repair,
    "judge": Judge,
}
# What compiling adds is paid for in every call, and takes the place of evidence.
MAX_ADDED_TOKENS = 1500
MAX_ADDED_SHARE = 1 / 3

Decision = Literal["compiled", "uncompiled", "embedded"]


class Prompt(BaseModel):
    """What an optimizer may change. An empty one is the uncompiled prompt."""

    instructions: str = ""
    demos: list[dict[str, Any]] = []

    def predictor(self, signature: type[dspy.Signature]) -> dspy.Predict:
        predictor = dspy.Predict(signature.with_instructions(self.instructions) if self.instructions else signature)
        predictor.demos = self.demos
        return predictor

    def added_tokens(self, signature: type[dspy.Signature]) -> int:
        return max(prompt_tokens(self.predictor(signature), {}) - prompt_tokens(dspy.Predict(signature), {}), 0)

    def suits(self, signature: type[dspy.Signature], prompt_room: int) -> bool:
        return self.added_tokens(signature) <= min(prompt_room * MAX_ADDED_SHARE, MAX_ADDED_TOKENS)


class Scores(BaseModel):
    """From 0 to 1, on the held-out examples. None was not measured."""

    embedded: float | None = None
    uncompiled: float | None = None
    compiled: float | None = None
    held_out: int = 0


class Program(BaseModel):
    format: Literal[1] = 1
    tier: str
    model: str
    step: str
    signature: str
    optimizer: str
    compiled_at: AwareDatetime = Field(default_factory=now)
    scores: Scores
    decision: Decision
    prompt: Prompt

    @property
    def name(self) -> str:
        """Differs between two compiles that came to different prompts."""
        return f"{slugify(self.step)}-{self.signature}-{sha256(self.prompt.model_dump_json())[:8]}"


def signature_hash(signature: type[dspy.Signature]) -> str:
    """Hashes its instructions, and its fields with their order and types."""
    schema = signature.model_json_schema() | {"description": ""}
    return sha256(json.dumps([signature.instructions.split(), schema]))[:12]


def model_folder(programs: Path, tier: str, model: str) -> Path:
    model = model.removesuffix(":latest")  # Ollama's two names for one model
    return programs / tier / f"{slugify(model, max_length=60)}-{sha256(model)[:6]}"


def program_file(programs: Path, tier: str, model: str, step: str) -> Path:
    return model_folder(programs, tier, model) / f"{slugify(step)}-{signature_hash(SIGNATURES[step])}.json"


def read_program(path: Path, step: str) -> Program:
    """Raises `DamagedFile`. DSPy itself would load any program into any signature."""
    program, signature = read_record(path, Program), SIGNATURES[step]
    if program.signature != signature_hash(signature):
        raise DamagedFile(f"{path} was compiled for another signature.")
    try:
        for demo in program.prompt.demos:
            signature.model_validate(demo)
    except ValueError as error:
        raise DamagedFile(f"{path} has a demonstration that does not suit its step.") from error
    return program


def stored_programs(programs: Path, tier: str, model: str, step: str) -> list[Path]:
    """For today's signature and for any earlier one."""
    with suppress(OSError):
        return sorted(model_folder(programs, tier, model).glob(f"{slugify(step)}-*.json"))
    return []


def remove_programs(programs: Path, tier: str, model: str | None) -> list[Path]:
    """Those of one model, or else of all."""
    folder = model_folder(programs, tier, model) if model else programs / tier
    removed = sorted(folder.rglob("*.json"))
    for path in removed:
        path.unlink()
    return removed
