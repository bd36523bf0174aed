"""The process of a job that runs in the background. It is given the id of a pending flow run."""

import sys
from uuid import UUID

from shoeleather.settings import load_settings
from shoeleather.store.jobs import find_job


def main(run_id: UUID) -> None:
    from prefect import get_client  # after config has switched its telemetry off

    from interfaces.launching import run_here

    settings = load_settings()
    with get_client(sync_client=True) as client:
        run = client.read_flow_run(run_id)
    folder = find_job(settings.jobs_dir, run.parameters["job"]) if "job" in run.parameters else None
    run_here(run, settings, on_event=lambda event: None, folder=folder)


if __name__ == "__main__":
    main(UUID(sys.argv[1]))
