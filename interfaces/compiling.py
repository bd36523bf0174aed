"""Compiling a tier's prompts, and undoing that."""

from collections.abc import Callable
from pathlib import Path

from interfaces.connecting import Say
from interfaces.control import prefect_at_hand
from prompts.programs import remove_programs
from shoeleather.errors import UsageError
from shoeleather.records import Event
from shoeleather.settings import Settings
from shoeleather.settings.models import Tier, load_tiers
from shoeleather.store.files import typed_path
from tasks.compiling.bench import prepare
from tasks.compiling.runs import CompileOptions, Scorecard
from tasks.intake.preflight import anchored

DEPLOYMENT = "prompts"


def run_compile(options: CompileOptions, settings: Settings, say: Say, on_event: Callable[[Event], None]) -> Scorecard:
    prepare(options, settings)
    # Retry in the UI runs it on a worker, in another folder.
    examples = [str(typed_path(path).absolute()) for path in options.examples]
    options = options.model_copy(update={"examples": examples, "models_config": anchored(options.models_config)})
    with prefect_at_hand(settings, say):
        from interfaces.launching import FLOWS, compile_here, create_run

        return compile_here(create_run(FLOWS["compile"], DEPLOYMENT, options=options), settings, on_event)


def undo_compile(options: CompileOptions, settings: Settings) -> list[Path]:
    """Needs no server, so it works for a model that has gone."""
    if options.models_config:
        raise UsageError("--undo takes --model for one model of the tier, or neither option for all of them.")
    model = load_tiers("embedded", options.model)[Tier(options.tier)].label if options.model else None
    return remove_programs(settings.programs_dir, options.tier, model)
