"""The main job: a goal goes in, and a report with receipts comes out."""

from itertools import count

from prefect import flow
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext

from flows.analysis import write_up
from flows.critique import critique
from flows.gather import gather
from flows.intake import inbox, intake
from flows.steering import investigate_by_agent
from flows.synthesis import synthesis
from shoeleather.errors import UsageError
from shoeleather.settings import Settings, load_settings
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import describe_job
from tasks.backups import back_up
from tasks.finishing import finish
from tasks.intake.record import Intake
from tasks.intake.steps import follow_up_question, revise_plan
from tasks.lifecycle import running_job
from tasks.opening import find_or_pull, job_of_run
from tasks.runtime.flow_runs import over_deployment
from tasks.runtime.forms import BriefForm, advising_for_form
from tasks.runtime.monitoring import Display
from tasks.synthesis.reporting import store_report
from tasks.watching.history import one_run_at_a_time
from tasks.watching.steps import record_changes
from tasks.workspace import Workspace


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
    """Every run starts from the top. What the job has done before is replayed, at no cost."""
    if folder.agent_file.exists():
        raise UsageError(f"An agent leads job {folder.path.name}, through research-mcp. No flow can go on with it.")
    job, display = folder.job(), Display(folder, this_run().id)
    with advising_for_form(), one_run_at_a_time(settings, job.watch), running_job(folder, settings, this_run()) as work:
        _begin(work, display, 0, "Planning, and reading what was given")
        intake(job.id)
        work.assistant.can("write")  # decided now, so that a report of quotes can say why no model wrote it
        cycles = count(1)
        out_of_cycles = _investigate(work, display, cycles)
        for question in work.follow_ups:
            revise_plan(work, [follow_up_question(work, question)])
            out_of_cycles = _investigate(work, display, cycles)
        while work.book.report and work.arrivals(work.book.report.cycle + 1, has_ended=True):
            inbox(job.id, work.book.report.cycle + 1, has_ended=True)
            out_of_cycles = _investigate(work, display, cycles)
        if work.assistant.can("write") and not work.limits.cut_short:
            _begin(work, display, 90, "The model is writing the report")
            write_up(job.id)
        work.archiver.finish(work.settings.archive_wait_seconds)
        store_report(work)
        changes = record_changes(job.id) if job.watch else None
        display.results(work.ledger, changes)
        finish(work, out_of_cycles, changes)
        display.progress(100, f"Ended: {folder.job().completion_reason}")
    return describe_job(folder)


def _investigate(work: Workspace, display: Display, cycles: "count[int]") -> bool:
    """Returns whether the depth's cycles ran out with more still to try."""
    if work.brief.strategy == "agent":
        _begin(work, display, 10, "The agent is searching and analysing")
        return investigate_by_agent(work, cycles)
    job_id, share = work.folder.path.name, 80 / work.depth.cycles
    for done, cycle in zip(range(work.depth.cycles), cycles, strict=False):
        if work.arrivals(cycle):
            inbox(job_id, cycle)
        _begin(work, display, 10 + share * done, f"Gathering, cycle {cycle}")
        found_more = gather(job_id, cycle)
        _begin(work, display, 10 + share * (done + 0.6), f"Writing, cycle {cycle}")
        synthesis(job_id, cycle)
        if work.limits.cut_short:
            return False
        _begin(work, display, 10 + share * (done + 0.9), f"Criticising, cycle {cycle}")
        if not (critique(job_id, cycle, done + 1 == work.depth.cycles) and (found_more or not done)):
            return False
    return True


def _begin(work: Workspace, display: Display, percent: float, doing: str) -> None:
    back_up(work.folder, work.brief.s3, work.settings)
    work.folder.log("research", "stage", doing, "debug")
    display.progress(percent, doing)


def this_run() -> FlowRun:
    context = FlowRunContext.get()
    assert context and context.flow_run
    return context.flow_run
