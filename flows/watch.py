"""One run of a watch: a research job that also says which facts changed since the run before."""

from prefect import flow

from flows.research import conduct, this_run
from shoeleather.brief import WatchName
from shoeleather.settings import load_settings
from tasks.plan.intake import Intake
from tasks.runtime.flow_runs import over_deployment
from tasks.runtime.folders import job_of_run
from tasks.runtime.forms import BriefForm, KeepForm


@flow(name="watch", persist_result=False)
def watch(name: WatchName, brief: BriefForm, keep: KeepForm = None) -> dict[str, str]:
    """Research a goal again, and report the facts that changed.

    Args:
        name: Runs with the same name are compared with each other.
        keep: How many runs to keep, on the worker's disk and in this UI. By default, all.
    """
    run, settings = this_run(), load_settings()
    intake = over_deployment(Intake(brief=brief, keep=keep), run)
    folder = job_of_run(intake, settings, run.id, is_retry=run.run_count > 1, watch=name)
    return conduct(folder, settings)
