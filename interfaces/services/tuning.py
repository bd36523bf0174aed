"""Tuning: compiling a tier's prompts, undoing that, and learning from sign-offs."""

from collections.abc import Callable
from pathlib import Path

from prompts.programs import remove_programs
from shoeleather.errors import Say, ShoeleatherError, UsageError
from shoeleather.records import Event
from shoeleather.settings.models import Tier, load_tiers
from shoeleather.settings.schema import Settings
from shoeleather.store.files import read_record, typed_path
from tasks.learn.compiling import prepare
from tasks.learn.reflection import Reflection, accept, reflection_file
from tasks.learn.scorecards import CompileOptions, RunFolder, Scorecard
from tasks.plan.preflight import anchored
from tasks.runtime.connection import connected


def run_compile(options: CompileOptions, settings: Settings, say: Say, on_event: Callable[[Event], None]) -> Scorecard:
    """Returns the scores, whether or not every step was finished."""
    prepare(options, settings)
    # Retry in the UI runs it on a worker, in another folder.
    examples = [str(typed_path(path).absolute()) for path in options.examples]
    options = options.model_copy(update={"examples": examples, "models_config": anchored(options.models_config)})
    with connected(settings, say):
        from flows.compile import compile_prompts
        from tasks.runtime.flow_runs import close_run
        from tasks.runtime.launching import create_run, run_here

        run = create_run("compile", "prompts", options=options)
        folder = RunFolder(settings, run.id)
        try:
            run_here(compile_prompts, run, settings, on_event, lambda: folder)
        except KeyboardInterrupt:
            close_run(run.id, cancelled=True)
            raise ShoeleatherError("The compile was stopped. Run it again to go on from the replies so far.") from None
        except ShoeleatherError:
            if not folder.scorecard_file.exists():
                raise
    return read_record(folder.scorecard_file, Scorecard)


def undo_compile(options: CompileOptions, settings: Settings) -> list[Path]:
    """Needs no server, so it works for a model that has gone."""
    if options.models_config:
        raise UsageError("--undo takes --model for one model of the tier, or neither option for all of them.")
    model = load_tiers("embedded", options.model)[Tier(options.tier)].label if options.model else None
    return remove_programs(settings.programs_dir, options.tier, model)


def run_reflect(settings: Settings, say: Say) -> Reflection:
    """Proposes changes to the playbooks, and adds examples for `compile`."""
    with connected(settings, say):
        from flows.reflect import reflect
        from tasks.runtime.launching import create_run, run_here

        run_here(reflect, create_run("reflect", "sign-offs"), settings, on_event=lambda event: say(event.message))
    return read_record(reflection_file(settings), Reflection)


def accept_proposals(settings: Settings) -> list[Path]:
    """Applies what `run_reflect` last proposed, and returns the files that it wrote."""
    file = reflection_file(settings)
    if not (proposals := read_record(file, Reflection).proposals if file.exists() else []):
        raise UsageError("Nothing has been proposed. Run `research reflect` first.")
    return accept(proposals, settings.home)
