"""The process of a job that runs in the background. It is given the id of a pending flow run."""

import sys
from uuid import UUID

from flows.research import research, resume
from shoeleather.settings import load_settings
from shoeleather.store.jobs import find_job
from tasks.runtime.launching import run_job_here


def main(run_id: UUID) -> None:
    from prefect import get_client  # after `flows` has switched its telemetry off

    settings = load_settings()
    with get_client(sync_client=True) as client:
        run = client.read_flow_run(run_id)
    if "job" in run.parameters:
        run_job_here(resume, run, settings, lambda event: None, find_job(settings.jobs_dir, run.parameters["job"]))
    else:
        run_job_here(research, run, settings, lambda event: None)


if __name__ == "__main__":
    main(UUID(sys.argv[1]))
