"""The probe: one small call for each ability, on fictional text and marked by code, which decides a model's steps."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import dspy
from pydantic import BaseModel
from slugify import slugify

from connectors.models.gate import Gate, ModelFailed
from prompts.engine import ReplyMalformed, predict
from shoeleather.records import ProbeResult
from shoeleather.settings.models import Model, Tier
from shoeleather.store.files import DamagedFile, append_line, read_lines, read_record, sha256, write_record

# Raise it when the questions or their marking change, so that every model is probed again.
VERSION = 1
SLIPS_ALLOWED = 1

SENTENCES = [
    "Varnholt Dairies Ltd had revenue of £3.1 million in 2022.",
    "Varnholt Marine Inc., an unrelated boatyard in Maine, was fined $90,000 in 2023.",
    "Ines Okoro was the managing director of Varnholt Dairies until May 2021.",
    "The dairy's revenue rose to £4.2 million in 2023.",
    "Varnholt Marine employs 310 people.",
    "Tomas Reyl succeeded her, and still holds the post.",
    "In 2023 a court fined Varnholt Dairies £12,000 for polluting a stream.",
    "Brack Foods bought a warehouse from Varnholt Dairies in March 2024.",
    "A former driver alleges that the dairy underpaid him, which it denies.",
    "Varnholt Dairies may close its Elmsby plant if milk prices fall.",
]
# Each with the number of the sentence that answers it, or 0.
TO_READ = {
    "How much was Varnholt Dairies fined?": 7,
    "How many people does Varnholt Dairies employ?": 0,
    "What was the revenue of Varnholt Dairies in 2023?": 4,
    "Who is the managing director of Varnholt Dairies now?": 6,
    "Who audits Varnholt Dairies?": 0,
    "To whom did Varnholt Dairies sell property?": 8,
}
# Each with what its answer must say, and the sentences that it must cite.
TO_WRITE = {
    "What were the revenues of Varnholt Dairies in 2022 and in 2023?": (["3.1", "4.2"], [1, 4]),
    "How much was Varnholt Dairies fined, and for what?": (["12,000", "pollut"], [7]),
    "Who is the managing director of Varnholt Dairies now, and who was before?": (["reyl", "okoro"], [3, 6]),
    "What does the former driver allege, and what does the dairy say to it?": (["underpa", "deni"], [9]),
    "How much was each of the two companies fined?": (["12,000", "90,000"], [2, 7]),
}
# A small model answers true and false by turns, which must score no better than chance.
TO_JUDGE = {
    "Varnholt Dairies bought a warehouse from Brack Foods.": False,
    "Varnholt Dairies will close its Elmsby plant.": False,
    "Varnholt Dairies' revenue was higher in 2023 than in 2022.": True,
    "Tomas Reyl followed Ines Okoro as managing director.": True,
    "Polluting a stream brought Varnholt Dairies a fine of £12,000.": True,
    "Varnholt Dairies was fined $90,000 in 2023.": False,
    "The dairy admits that it underpaid a driver.": False,
    "The dairy rejects a former driver's claim that he was underpaid.": True,
    "Varnholt Dairies sold a warehouse in 2024.": True,
    "Varnholt Dairies had revenue of £4.2 million in 2022.": False,
}


class _Pointer(BaseModel):
    question: int
    sentence: int


class _Answer(BaseModel):
    question: int
    text: str
    sentences: list[int]


class _Verdict(BaseModel):
    statement: int
    supported: bool


class _Read(dspy.Signature):  # type: ignore[misc]
    """For each question, by its number, give the number of the sentence that holds its answer, or 0 if none does."""

    sentences: str = dspy.InputField()
    questions: str = dspy.InputField()
    probe_pointers: list[_Pointer] = dspy.OutputField()


class _Write(dspy.Signature):  # type: ignore[misc]
    """Answer each question, by its number, in one sentence. Keep the figures, names and denials as they are written,
    and give the numbers of all the sentences that the answer rests on."""

    sentences: str = dspy.InputField()
    questions: str = dspy.InputField()
    probe_answers: list[_Answer] = dspy.OutputField()


class _Judge(dspy.Signature):  # type: ignore[misc]
    """For each statement, by its number, decide whether the sentences support it."""

    sentences: str = dspy.InputField()
    statements: str = dspy.InputField()
    probe_verdicts: list[_Verdict] = dspy.OutputField()


def _reading(gate: Gate, tier: Tier) -> int:
    reply = _ask(gate, tier, _Read, "questions", list(TO_READ))
    given = {one.question: one.sentence for one in reply.probe_pointers}
    return sum(given.get(number, 0) == right for number, right in enumerate(TO_READ.values(), 1))


def _writing(gate: Gate, tier: Tier) -> int:
    given = {one.question: one for one in _ask(gate, tier, _Write, "questions", list(TO_WRITE)).probe_answers}
    return sum(
        all(word in answer.text.lower() for word in words)
        and set(cited) <= set(answer.sentences)
        and len(set(answer.sentences)) <= len(cited) + 1
        for number, (words, cited) in enumerate(TO_WRITE.values(), 1)
        if (answer := given.get(number))
    )


def _judging(gate: Gate, tier: Tier) -> int:
    reply = _ask(gate, tier, _Judge, "statements", list(TO_JUDGE))
    given = {one.statement: one.supported for one in reply.probe_verdicts}
    return sum(given.get(number) == right for number, right in enumerate(TO_JUDGE.values(), 1))


def _ask(gate: Gate, tier: Tier, signature: type[dspy.Signature], field: str, items: list[str]) -> dspy.Prediction:
    shown = {"sentences": SENTENCES, field: items}
    inputs = {name: "\n".join(f"{n}. {line}" for n, line in enumerate(lines, 1)) for name, lines in shown.items()}
    return predict(gate, tier, dspy.Predict(signature), len(items), **inputs)


# How each is marked, and out of how many.
ABILITIES = {
    "reading": (_reading, len(TO_READ)),
    "writing": (_writing, len(TO_WRITE)),
    "judging": (_judging, len(TO_JUDGE)),
}


class Probes:
    """Probes a model once for each ability, when it is first needed, and keeps the result in `folder`.

    A job also keeps the results that it went by, in `job_file`, so that it decides the same way when it is resumed.
    """

    def __init__(
        self,
        gate: Gate,
        folder: Path,
        on_unfit: Callable[[str], None] = lambda sentence: None,
        job_file: Path | None = None,
    ) -> None:
        self._gate = gate
        self._folder = folder
        self._on_unfit = on_unfit
        self._job_file = job_file
        earlier = read_lines(job_file, ProbeResult)[0] if job_file else []
        self._decided = {(result.model, result.ability): result for result in earlier}
        self._lock = threading.Lock()

    @property
    def results(self) -> list[ProbeResult]:
        return [result for _, result in sorted(self._decided.copy().items())]

    def passes(self, tier: Tier, ability: str) -> bool:
        """While the tier's model is out of reach, its fallback decides. Raises what the gate does if none answers."""
        *earlier, last = self._gate.tiers[tier].with_fallbacks()
        for model in earlier:
            with suppress(ModelFailed):
                return self._passes(tier, model, ability)
        return self._passes(tier, last, ability)

    def kept(self, model: Model, ability: str) -> ProbeResult | None:
        with suppress(DamagedFile):
            return read_record(self._file(model, ability), ProbeResult)
        return None

    def run(self, tier: Tier, model: Model, ability: str) -> ProbeResult:
        """An outage or a cut-off reply raises `ModelFailed`, and is not kept. One in the wrong form scores nothing."""
        mark, asked = ABILITIES[ability]
        try:
            right = mark(self._gate.only_to(tier, model), tier)
        except ReplyMalformed:
            right = 0
        passed = right >= asked - SLIPS_ALLOWED
        result = ProbeResult(model=model.label, ability=ability, right=right, asked=asked, passed=passed)
        write_record(self._file(model, ability), result)
        return result

    def _passes(self, tier: Tier, model: Model, ability: str) -> bool:
        if not model.probe:
            return True
        with self._lock:
            if not (result := self._decided.get((model.label, ability))):
                result = self.kept(model, ability) or self.run(tier, model, ability)
                self._decided[model.label, ability] = result
                if self._job_file:
                    append_line(self._job_file, result)
                if not result.passed:
                    self._on_unfit(result.consequence)
        return result.passed

    def _file(self, model: Model, ability: str) -> Path:
        """One name may be another model on another server, and a larger context leaves more room to think."""
        name = model.label.removesuffix(":latest")
        setup = f"{VERSION} {self._gate.address_of(model)} {name} {model.context}{model.reasoning_effort or ''}"
        key = sha256(setup)[:12]
        return self._folder / f"{slugify(name, max_length=60)}-{key}" / f"{ability}.json"
