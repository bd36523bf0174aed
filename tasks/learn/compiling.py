"""Scores one step of a model in its three forms, and records which of them jobs should use."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mean

from connectors.errors import Unavailable
from connectors.http import HttpClient
from connectors.models.cross_encoders import Entailment
from connectors.models.embeddings import Embeddings, load_encoder
from connectors.models.gate import Gate, ModelFailed, NotAsked, ReplyCutOff
from connectors.models.replies import Replies
from connectors.models.selection import choose_models
from prompts.asker import STEP_TIERS
from prompts.engine import ReplyMalformed
from prompts.examples import Example, load_examples, split
from prompts.optimisers import Case, Pupil
from prompts.programs import SIGNATURES, Decision, Program, Prompt, Scores, program_file, signature_hash
from shoeleather.errors import BudgetSpent, UsageError
from shoeleather.settings.models import Model, Tier
from shoeleather.settings.schema import Settings
from shoeleather.store.files import typed_path, write_record
from shoeleather.store.ledger import Ledger
from shoeleather.store.vectors import VectorStore
from tasks.checking import Checker
from tasks.learn.metrics import case_of
from tasks.learn.scorecards import CompileOptions, StepResult

# Only these have an embedded form that ranks by meaning.
RANKING_STEPS = {"plan", "select"}


@dataclass
class Bench:
    options: CompileOptions
    examples: dict[str, list[Example]]
    """For each of the tier's steps."""
    gate: Gate
    ledger: Ledger
    programs: Path
    say: Callable[[str], None]
    checker: Checker
    """With no judge, so that no model marks its own work."""
    embeddings: Embeddings | None = None

    @property
    def model(self) -> str:
        return self.gate.tiers[Tier(self.options.tier)].label

    @property
    def calls(self) -> int:
        return sum(use.calls for use in self.ledger.usage() if use.model == self.model)


def prepare(options: CompileOptions, settings: Settings) -> tuple[dict[str, list[Example]], dict[Tier, Model]]:
    """The tier's examples and the models. Raises whatever can be found wrong before a call is made."""
    examples = load_examples(settings.home, [typed_path(path) for path in options.examples])
    with HttpClient() as client:
        tiers = choose_models(client, settings, options.models_config, options.model)
    if (tier := Tier(options.tier)) not in tiers:
        raise UsageError(f"The {tier} tier has no chat model to compile for. Give one with --model or --models-config.")
    # A fallback's replies would be scored as the model's own.
    tiers[tier] = tiers[tier].model_copy(update={"fallback": None})
    return {step: found for step, found in examples.items() if STEP_TIERS[step] == tier}, tiers


@contextmanager
def open_bench(
    options: CompileOptions, settings: Settings, ledger_file: Path, say: Callable[[str], None]
) -> Iterator[Bench]:
    examples, tiers = prepare(options, settings)
    with HttpClient() as client, Entailment.opened(settings.entailment_model, settings.data_dir) as entailment:
        ledger = Ledger(ledger_file, options.budget_usd, say)
        gate = Gate(client, settings, tiers, ledger, Replies(settings.data_dir / "cache" / "replies"))
        bench = Bench(options, examples, gate, ledger, settings.programs_dir, say, Checker(None, entailment))
        gate.may_ask = lambda _: bench.calls < options.max_calls
        if not (ranker := tiers.get(Tier.EMBEDDINGS)) or RANKING_STEPS.isdisjoint(examples):
            yield bench
            return
        with closing(VectorStore(settings.data_dir / "vectors", ranker.label)) as store:
            try:
                bench.embeddings = Embeddings(ranker.label, load_encoder(ranker, gate), store)
            except Unavailable as error:
                say(f"{error} As in a job, the embedded form ranks by keywords alone.")
            yield bench


MAX_TRAINING = 20
MAX_HELD_OUT = 30
MIN_HELD_OUT = 4
# The rest of its calls go on reflection, on second tries, and on ending the round that it is in.
GEPA_SHARE = 0.5


def compile_step(bench: Bench, step: str) -> StepResult:
    """Nothing is recorded unless every score was measured, so an outage never counts against a model."""
    scores = Scores()
    try:
        prompt = _measure(bench, step, scores)
    except (ModelFailed, BudgetSpent, NotAsked) as error:
        cause = f"The limit of {bench.options.max_calls} calls was reached" if isinstance(error, NotAsked) else error
        return StepResult(step=step, reason=f"{str(cause).rstrip('.')}. Nothing was changed.", **scores.model_dump())
    decision, reason = decide(step, scores)
    program = Program(
        tier=bench.options.tier,
        model=bench.model,
        step=step,
        signature=signature_hash(SIGNATURES[step]),
        optimizer=bench.options.optimizer,
        scores=scores,
        decision=decision,
        prompt=prompt if decision == "compiled" else Prompt(),
    )
    path = program_file(bench.programs, program.tier, program.model, step)
    write_record(path, program)
    return StepResult(step=step, decision=decision, reason=reason, program=str(path), **scores.model_dump())


def decide(step: str, scores: Scores) -> tuple[Decision, str]:
    assert scores.embedded is not None and scores.uncompiled is not None and scores.compiled is not None
    best = max(scores.uncompiled, scores.compiled)
    if best < scores.embedded:
        return "embedded", "The model did worse than code, so jobs will not ask it."
    # One that approves everything would still put a passed check beside each statement.
    if best == scores.embedded and step == "judge":
        return "embedded", "The model did no better than the checks alone, so jobs will not ask it."
    if scores.compiled > scores.uncompiled:
        return "compiled", "The compiled prompt did better, so jobs will use it."
    return "uncompiled", "The compiled prompt did no better, so jobs will use the plain one."


def _measure(bench: Bench, step: str, scores: Scores) -> Prompt:
    """Fills in each score as soon as it is known."""
    pupil, (to_learn_from, unseen) = Pupil(bench.gate, step), split(bench.examples[step])
    training, held_out = _cases(bench, pupil, to_learn_from, MAX_TRAINING), _cases(bench, pupil, unseen, MAX_HELD_OUT)
    # A label that a job would reject must not be shown as the way to answer.
    training = [case for case in training if case.mark(case.label).value == 1]
    if len(held_out) < MIN_HELD_OUT or not training:
        raise ModelFailed(f"Too few examples are usable and fit the context of {bench.model}")
    if unused := len(bench.examples[step]) - len(training) - len(held_out):
        bench.say(f"{step}: not using {unused} of {len(bench.examples[step])} examples: see docs/guides/customise.md")
    scores.held_out = len(held_out)
    scores.embedded = _mean(held_out, [case.mark(None).value for case in held_out])
    scores.uncompiled = _score(bench, pupil, Prompt(), held_out, f"{step}: uncompiled")

    bench.say(f"{step}: running {bench.options.optimizer} on {len(training)} other examples")
    if bench.options.optimizer == "gepa":
        spare_calls = bench.options.max_calls / len(bench.examples) - 2 * len(held_out)
        prompt = pupil.gepa(training, rollouts=max(int(spare_calls * GEPA_SHARE), len(training) + 1))
    else:
        prompt = pupil.bootstrap(training)
    is_new = prompt != Prompt()
    scores.compiled = _score(bench, pupil, prompt, held_out, f"{step}: compiled") if is_new else scores.uncompiled
    return prompt


def _cases(bench: Bench, pupil: Pupil, examples: Sequence[Example], limit: int) -> list[Case]:
    """The limit is shared between the groups, so that many examples of one cannot crowd out another."""
    groups: dict[str, list[Case]] = defaultdict(list)
    for example in examples:
        if (
            (case := case_of(example, bench.embeddings, bench.checker))
            and len(groups[case.group]) < limit
            and pupil.fits(case)
        ):
            groups[case.group].append(case)
    in_turn = (cases[place] for place in range(limit) for cases in groups.values() if place < len(cases))
    return list(islice(in_turn, limit))


def _score(bench: Bench, pupil: Pupil, prompt: Prompt, cases: Sequence[Case], doing: str) -> float:
    values, cut_off = [], 0
    for number, case in enumerate(cases, 1):
        bench.say(f"{doing}, held-out example {number} of {len(cases)}")
        try:
            values.append(case.mark(pupil.answer(prompt, case)).value)
        except ReplyMalformed:
            values.append(0)
        except ReplyCutOff:
            # A provider's fault in mid-reply looks the same, so it counts neither for the model nor against it.
            values.append(case.mark(None).value)
            if 2 * (cut_off := cut_off + 1) >= len(cases):
                raise ModelFailed(f"Half the replies of {bench.model} were cut off") from None
    return _mean(cases, values)


def _mean(cases: Sequence[Case], values: Sequence[float]) -> float:
    groups: dict[str, list[float]] = defaultdict(list)
    for case, value in zip(cases, values, strict=True):
        groups[case.group].append(value)
    return round(mean(map(mean, groups.values())), 2)  # as printed, so that no decision rests on an unseen digit
