"""The main job: a goal goes in, and a report with receipts comes out."""

from functools import partial

from prefect import flow
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext

from flows.investigation import investigate
from shoeleather.errors import UsageError
from shoeleather.report.signoff import signed_off_changes
from shoeleather.settings import Settings, load_settings
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import describe_job
from tasks.plan.intake import Intake
from tasks.publish.changes import find_previous
from tasks.publish.finishing import finish
from tasks.publish.watch_runs import one_run_at_a_time
from tasks.runtime.flow_runner import open_flow_runner
from tasks.runtime.flow_runs import over_deployment
from tasks.runtime.folders import find_or_pull, job_of_run
from tasks.runtime.forms import BriefForm, advising_for_form
from tasks.runtime.lifecycle import keeping_count, running_job, trim_watch
from tasks.runtime.monitoring import Display
from tasks.runtime.opening import open_run


@flow(name="research", persist_result=False)
def research(brief: BriefForm) -> dict[str, str]:
    """Research a goal, and write a report in which every statement opens onto an exact quote."""
    run, settings = this_run(), load_settings()
    intake = over_deployment(Intake(brief=brief), run)
    return conduct(job_of_run(intake, settings, run.id, is_retry=run.run_count > 1), settings)


@flow(name="resume", persist_result=False)
def resume(job: str) -> dict[str, str]:
    """Go on with a job that was stopped, was interrupted or failed."""
    settings = load_settings()
    return conduct(find_or_pull(job, settings), settings)


def conduct(folder: JobFolder, settings: Settings) -> dict[str, str]:
    if folder.agent_file.exists():
        raise UsageError(f"An agent leads job {folder.path.name}, through research-mcp. No flow can go on with it.")
    watch, display = folder.job().watch, Display(folder, this_run().id)
    with advising_for_form(), one_run_at_a_time(settings, watch), running_job(folder, settings, this_run()) as intake:
        previous = find_previous(folder, intake.brief, settings) if watch else None
        opened = open_run(folder, intake, settings, previous, partial(open_flow_runner, settings.dask_address))
        with opened as (run, models, collector), keeping_count(run, models.ledger):
            reason = investigate(run, models, collector, intake.follow_ups, previous, display.progress)
            changes = signed_off_changes(folder) if watch else None
            display.results(models.ledger, changes)
            finish(run, models.ledger, reason, changes)
        if watch and (keep := intake.keep or settings.watch_keep):
            trim_watch(settings, watch, keep, folder.job().flow_run_id)
        display.progress(100, f"Ended: {reason}")
    return describe_job(folder)


def this_run() -> FlowRun:
    context = FlowRunContext.get()
    assert context and context.flow_run
    return context.flow_run
