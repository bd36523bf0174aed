"""Reading and writing as DSPy modules. Jobs run them, and `research compile` optimises the very same ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import dspy

from prompts.asker import Asker, numbered
from prompts.signatures import Draft, Notes, Repair, Select
from shoeleather.records import Check
from shoeleather.records.evidence import failures

MOST_ITEMS = 80  # in any list of a reply

Signature = type[dspy.Signature]
Run = Callable[[dspy.Predict, dict[str, str]], Any]
"""Puts a predictor to its model. It gives the reply's one field, or None."""


class Step(dspy.Module):  # type: ignore[misc]
    def __init__(self, signature: Signature, run: Run) -> None:
        super().__init__()
        self.predictor = dspy.Predict(signature)
        self._run = run

    def forward(self, **inputs: str) -> Any:
        return self._run(self.predictor, inputs)


def step_of(asker: Asker, step: str, signature: Signature) -> Step:
    """As a job runs it: on the step's tier, with any prompt that was compiled for that model."""
    [output] = signature.output_fields

    def run(_: dspy.Predict, inputs: dict[str, str]) -> Any:
        reply = asker.ask(step, signature, MOST_ITEMS, **inputs)
        return reply[output] if reply else None

    return Step(signature, run)


class Read(dspy.Module):  # type: ignore[misc]
    """Gives notes in which every number points at something that was shown, or None."""

    def __init__(self, select: Step) -> None:
        super().__init__()
        self.select = select

    @classmethod
    def of(cls, asker: Asker) -> "Read":
        return cls(step_of(asker, "select", Select))

    def forward(self, goal: str, questions: Sequence[str], documents: str, sentences: int) -> Notes | None:
        if not (notes := self.select(goal=goal, questions=numbered(questions), documents=documents)):
            return None
        picks = [p for p in notes.picks if 1 <= p.sentence <= sentences and 1 <= p.question <= len(questions)]
        return Notes(picks=picks, drop=[n for n in notes.drop if 1 <= n <= sentences], look_for=notes.look_for)


@dataclass
class Attempt:
    draft: Draft
    checks: list[Check]

    @property
    def faults(self) -> list[str]:
        return failures(self.checks)


@dataclass
class Written:
    reply: Any = None
    latest: list[Attempt] = field(default_factory=list)
    """One for each of the reply's statements, in their order."""
    attempts: list[Attempt] = field(default_factory=list)


class WriteCheckRepair(dspy.Module):  # type: ignore[misc]
    """All statements are checked together, and those that fail get one repair, also together."""

    def __init__(self, write: Step, repair: Step) -> None:
        super().__init__()
        self.write, self.repair = write, repair

    @classmethod
    def of(cls, asker: Asker, step: str, signature: Signature) -> "WriteCheckRepair":
        return cls(step_of(asker, step, signature), step_of(asker, "repair", Repair))

    def forward(self, check: Callable[[Sequence[Draft]], list[list[Check]]], findings: str, **inputs: str) -> Written:
        if not (reply := self.write(findings=findings, **inputs)):
            return Written()
        drafts = reply.statements[:MOST_ITEMS]
        first = list(map(Attempt, drafts, check(drafts)))
        failed = [at for at, attempt in enumerate(first) if attempt.faults]
        mended = self.repair(statements=problems([first[at] for at in failed]), findings=findings) if failed else []
        places, again = dict(enumerate(failed, 1)), {}
        for one in (one for one in mended or [] if one.statement in places):
            at = places[one.statement]
            again[at] = drafts[at].model_copy(update={"text": one.text, "findings": one.findings})
        again = {at: draft for at, draft in again.items() if draft != drafts[at]}
        second = dict(zip(again, map(Attempt, again.values(), check(list(again.values()))), strict=True))
        latest = [second.get(at, attempt) for at, attempt in enumerate(first)]
        return Written(reply, latest, [*first, *second.values()])


def problems(failed: Sequence[Attempt]) -> str:
    lines = (f"({a.draft.kind}, citing {a.draft.findings}) {a.draft.text} Fault: {'; '.join(a.faults)}" for a in failed)
    return numbered([" ".join(line.split()) for line in lines])
