"""Opening and cancelling research."""

from uuid import uuid4

from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records import CompletionReason, JobStatus
from shoeleather.report.render import render
from shoeleather.settings import Settings
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import owning
from shoeleather.text.plurals import counted
from tasks.agent_led.casework import read_on, reopened
from tasks.agent_led.gathering import SHARING, read_urls
from tasks.agent_led.state import QuestionWork, State, revising, store_state
from tasks.ending import end
from tasks.intake.planning import Plan, make_plan
from tasks.intake.preflight import preflight
from tasks.opening import new_job


def start_research(brief: Brief, settings: Settings) -> JobFolder:
    if brief.corpus and brief.web and not brief.share_leads:
        raise UsageError(f"Your web queries could carry text from the user's files. Set web to false. {SHARING}")
    intake = preflight(brief.model_copy(update={"models_config": "embedded", "model": None}), settings)
    folder = new_job(intake, settings, uuid4())
    with owning(folder):
        state = State(plan=Plan(questions=[]), work={})
        try:
            with reopened(folder, settings, state) as work:
                plan = make_plan(intake.brief, work.embeddings, work.assistant, settings.home)
                for question in plan.questions:
                    question.kind = "question"  # the agent makes its own lists
                state.plan = plan.model_copy(update={"hypotheses": [], "perspectives": []})  # those are the agent's
                state.work = {question.id: QuestionWork() for question in plan.questions}
                folder.store_version("plan", 1, state.plan, render("plan.md", plan=state.plan))
                store_state(folder, state)  # now, so that the research outlives a death while it reads
                folder.update_job(status=JobStatus.WAITING, flow_run_id=None)
                folder.log("agent", "started", f"An agent took up {counted(len(plan.questions), 'question')}.")
                read_urls(work, intake.brief.urls)
                read_on(work, state)
        except Exception as error:
            end(folder, JobStatus.FAILED, f"The job failed: {error}", error=str(error))
            raise
        store_state(folder, state)
    return folder


def cancel_research(folder: JobFolder, revision: int) -> None:
    with revising(folder, revision) as state:
        store_state(folder, state)
        end(folder, JobStatus.STOPPED, "The agent cancelled it.", completion_reason=CompletionReason.CANCELLED)
