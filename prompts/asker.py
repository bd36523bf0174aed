"""Puts one step to the model of its tier."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import dspy

from connectors.models.gate import Gate, ModelFailed, NotAsked, estimate_tokens
from prompts.engine import predict, prompt_tokens
from prompts.probes import Probes
from prompts.programs import SIGNATURES, Program, program_file, read_program, stored_programs
from shoeleather.errors import BudgetSpent
from shoeleather.records import ProbeResult, ProgramUse, now
from shoeleather.settings.models import Tier
from shoeleather.store.files import DamagedFile

# What the adapter adds to every prompt: the instructions, the fields' names and the reply's shape.
INSTRUCTION_TOKENS = 900
# In a longer prompt a model overlooks too much, whatever its context.
MAX_EVIDENCE_TOKENS = 36_000

STEP_TIERS = {
    "clarify": Tier.FAST,
    "perspectives": Tier.REASONER,
    "plan": Tier.REASONER,
    "hypothesise": Tier.REASONER,
    "choose sources": Tier.REASONER,
    "doubt": Tier.REASONER,
    "calculate": Tier.REASONER,
    "follow up": Tier.FAST,
    "select": Tier.GENERAL,
    "fill": Tier.GENERAL,
    "translate": Tier.GENERAL,
    "steer": Tier.FRONTIER,
    "write": Tier.FRONTIER,
    "repair": Tier.FRONTIER,
    "conclude": Tier.FRONTIER,
    "judge": Tier.FRONTIER_ALT,
    "criticise": Tier.FRONTIER_ALT,
}
# What a model must show in the probe to get a step. Any other step needs writing, and None is asked for by the user.
STEP_ABILITIES = {
    "select": "reading",
    "fill": "reading",
    "judge": "judging",
    "criticise": "judging",
    "translate": None,
    "steer": None,
}


class Asker:
    """A step gives nothing when its tier has no model, `research compile` found the model worse at it than code, the
    model failed the probe, the call fails or the budget is spent."""

    def __init__(
        self,
        gate: Gate,
        on_failure: Callable[[str, ModelFailed | BudgetSpent], None],
        programs: Path | None = None,
        as_of: datetime | None = None,
        probes: Probes | None = None,
    ) -> None:
        """Programs compiled after `as_of` are passed over, so that a resumed job asks what it has paid for."""
        self._gate = gate
        self._on_failure = on_failure
        self._probes = probes
        # Read once, so that a compile which ends meanwhile does not change a running job.
        self._programs: dict[str, Program] = {}
        self._used: dict[str, ProgramUse] = {}
        for step in SIGNATURES:
            if programs and (model := gate.tiers.get(STEP_TIERS[step])):
                self._load(programs, step, model.label, as_of or now())

    @property
    def programs_used(self) -> list[ProgramUse]:
        """By step, whichever thread asked first."""
        return [use for _, use in sorted(self._used.copy().items())]

    @property
    def probe_results(self) -> list[ProbeResult]:
        return self._probes.results if self._probes else []

    def can(self, step: str) -> bool:
        """The first time, this may put the probe to the model. What `research compile` decided outranks the probe."""
        if (program := self._programs.get(step)) and program.decision == "embedded":
            self._used[step] = ProgramUse(step=step, model=program.model, form="embedded")
            return False
        if STEP_TIERS[step] not in self._gate.tiers:
            return False
        if program or not self._probes or not (ability := STEP_ABILITIES.get(step, "writing")):
            return True
        try:
            return self._probes.passes(STEP_TIERS[step], ability)
        except NotAsked:
            return True  # no new call is made for the step either, and the replies that the job has are replayed
        except (ModelFailed, BudgetSpent) as error:
            self._on_failure(step, error)
            return False

    def ask(self, step: str, signature: type[dspy.Signature], max_items: int, **inputs: str) -> Any:
        if not self.can(step):
            return None
        try:
            return predict(self._gate, STEP_TIERS[step], self._predictor(step, signature, inputs), max_items, **inputs)
        except NotAsked:
            return None
        except (ModelFailed, BudgetSpent) as error:
            self._on_failure(step, error)
            return None

    def room(self, step: str, rest_of_prompt: str) -> int:
        """The tokens of evidence that one call can take."""
        room = self._gate.prompt_room(STEP_TIERS[step]) - INSTRUCTION_TOKENS - estimate_tokens(rest_of_prompt)
        if program := self._compiled(step):
            room -= program.prompt.added_tokens(SIGNATURES[step])
        return min(room, MAX_EVIDENCE_TOKENS)

    def tokens_for(self, step: str, usd: float) -> float:
        """How many tokens of prompt that much money buys."""
        price = self._gate.tiers[STEP_TIERS[step]].price
        return usd / price.of(1, 0) if price and price.input else math.inf

    def fitting(self, step: str, items: Sequence[str], rest_of_prompt: str) -> Sequence[str]:
        """The leading items that fit the tier's context. The first is always kept, so that a misfit is reported."""
        if not self.can(step):
            return []
        room = self.room(step, rest_of_prompt)
        for count, item in enumerate(items):
            room -= estimate_tokens(item) + 4
            if room < 0:
                return items[: max(count, 1)]
        return items

    def _load(self, programs: Path, step: str, model: str, as_of: datetime) -> None:
        path = program_file(programs, STEP_TIERS[step], model, step)
        stored = stored_programs(programs, STEP_TIERS[step], model, step)
        if path in stored:
            try:
                if (program := read_program(path, step)).compiled_at <= as_of:
                    self._programs[step] = program
            except DamagedFile:
                self._used[step] = ProgramUse(step=step, model=model, form="damaged", program=path.name)
        elif stored:
            self._used[step] = ProgramUse(step=step, model=model, form="outdated", program=stored[-1].name)

    def _compiled(self, step: str) -> Program | None:
        """Not if the model's context has shrunk since, so that the prompt would crowd out the evidence."""
        program = self._programs.get(step)
        if not program or program.decision != "compiled":
            return None
        return program if program.prompt.suits(SIGNATURES[step], self._gate.prompt_room(STEP_TIERS[step])) else None

    def _predictor(self, step: str, signature: type[dspy.Signature], inputs: dict[str, str]) -> dspy.Predict:
        if signature is SIGNATURES.get(step) and (program := self._compiled(step)):
            compiled = program.prompt.predictor(signature)
            # Some inputs cannot be cut to fit, and are worth more than the demonstrations.
            if prompt_tokens(compiled, inputs) <= self._gate.prompt_room(STEP_TIERS[step]):
                self._used[step] = ProgramUse(step=step, model=program.model, form="compiled", program=program.name)
                return compiled
        return dspy.Predict(signature)


def numbered(items: Sequence[str]) -> str:
    return "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))
