"""The `research` command, but `run` uses this process's threads and no Prefect server."""

from uuid import uuid4

from flows.investigation import investigate
from interfaces.cli import main
from interfaces.services import jobs
from shoeleather.records import JobStatus
from shoeleather.store.locks import owning
from tasks.plan.preflight import preflight
from tasks.publish.finishing import finish
from tasks.runtime.folders import new_job
from tasks.runtime.opening import confirmed, open_run


def run_job(brief, settings, say, on_event):
    intake = preflight(brief, settings)
    folder = new_job(intake, settings, uuid4())
    folder.on_event = on_event
    with owning(folder), open_run(folder, confirmed(folder, intake, settings), settings) as (run, models, collector):
        folder.update_job(status=JobStatus.RUNNING, flow_run_id=None, runs=1)
        finish(run, models.ledger, investigate(run, models, collector))
    return folder


if __name__ == "__main__":
    jobs.run_job = run_job
    main()
