"""Measures a tier's model on each of its steps, and keeps the form of each that does best."""

from typing import Annotated, Any

from prefect import flow, get_run_logger, task
from prefect.artifacts import create_table_artifact
from prefect.cache_policies import NO_CACHE

from flows.research import this_run
from shoeleather.errors import ShoeleatherError
from shoeleather.settings import load_settings
from shoeleather.store.files import write_record
from tasks.learn.compiling import compile_step, open_bench
from tasks.learn.scorecards import CompileOptions, RunFolder, Scorecard
from tasks.runtime.forms import Form


@flow(name="compile", flow_run_name="compile {options.tier}", persist_result=False)
def compile_prompts(options: Annotated[CompileOptions, Form()]) -> dict[str, Any]:
    """Compile the prompts of one tier for its model."""
    settings, logger = load_settings(), get_run_logger()
    folder = RunFolder(settings, this_run().id)

    def say(message: str) -> None:
        folder.log(message)
        logger.info("%s", message)

    with open_bench(options, settings, folder.ledger_file, say) as bench:
        # A closure, since Prefect would walk through all that the bench holds if it were a parameter.
        @task(task_run_name="compile {step}", cache_policy=NO_CACHE, persist_result=False)
        def compile_one(step: str) -> Any:
            return compile_step(bench, step)

        scorecard = Scorecard(
            tier=options.tier,
            model=bench.model,
            optimizer=options.optimizer,
            steps=[compile_one(step) for step in bench.examples],
            calls=bench.calls,
            cost_usd=round(bench.ledger.spent_usd, 6),
        )
    write_record(folder.scorecard_file, scorecard)
    create_table_artifact([step.model_dump() for step in scorecard.steps], key="scores")
    if not scorecard.is_finished:
        raise ShoeleatherError(next(step.reason for step in scorecard.steps if step.decision == "unfinished"))
    return scorecard.model_dump()
