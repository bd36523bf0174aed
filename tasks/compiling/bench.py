"""The model, examples and limits of one compile."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from connectors.errors import Unavailable
from connectors.http import HttpClient
from connectors.models.cross_encoders import Entailment
from connectors.models.embeddings import Embeddings, load_encoder
from connectors.models.gate import Gate
from connectors.models.replies import Replies
from connectors.models.selection import choose_models
from prompts.asker import STEP_TIERS
from prompts.examples import Example, load_examples
from shoeleather.errors import UsageError
from shoeleather.settings import Settings
from shoeleather.settings.models import Model, Tier
from shoeleather.store.files import typed_path
from shoeleather.store.ledger import Ledger
from shoeleather.store.vectors import VectorStore
from tasks.checking import Checker
from tasks.compiling.runs import CompileOptions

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
