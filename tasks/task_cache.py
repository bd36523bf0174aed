"""Where Prefect keeps a job's task results.

Not in the job folder: Prefect builds objects from its cache, and folders are passed between people.
"""

import shutil
from pathlib import Path

from shoeleather.settings import Settings


def task_cache(settings: Settings, job_id: str) -> Path:
    return settings.data_dir / "cache" / "tasks" / job_id


def forget_results(settings: Settings, job_id: str) -> None:
    shutil.rmtree(task_cache(settings, job_id), ignore_errors=True)
