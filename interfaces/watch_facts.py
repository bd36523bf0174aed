"""What every interface tells of a watch and its runs. It imports no Prefect."""

from contextlib import suppress
from typing import Any

from shoeleather.brief import Watch
from shoeleather.settings import Settings
from shoeleather.store.files import DamagedFile


def describe_watch(watch: Watch, settings: Settings) -> dict[str, Any]:
    from interfaces.schedules import describe_next_time

    runs = watch_history(watch.history, settings)
    return watch.model_dump(include={"name", "cron", "timezone", "keep", "paused"}) | {
        "goal": watch.brief.goal,
        "next_run": None if watch.paused else describe_next_time(watch.cron, watch.timezone),
        "runs": len(runs),
        "last_job": runs[0]["job_id"] if runs else None,
        "last_result": runs[0]["result"] if runs else "",
    }


def watch_history(name: str, settings: Settings) -> list[dict[str, Any]]:
    from shoeleather.report.changes.rendering import tally
    from shoeleather.report.signoff.changes import signed_off_changes
    from tasks.watching.history import runs_of

    runs = []
    for folder, job in runs_of(settings, name):
        run = {"job_id": job.id, "job_dir": folder.path, "status": job.status, "created_at": job.created_at}
        outcome: dict[str, Any] = {"result": f"{job.status}: {job.error}" if job.error else job.status}
        if job.status == "completed":
            with suppress(DamagedFile):
                if changes := signed_off_changes(folder):
                    outcome = {"result": tally(changes), "counts": changes.counts}
        runs.append(run | outcome)
    return runs
