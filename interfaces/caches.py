"""Clearing what can be made again. Only data/cache/ and data/vectors/ are touched."""

import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from shoeleather.errors import ShoeleatherError
from shoeleather.records import JobStatus
from shoeleather.settings import Settings
from shoeleather.store.databases import empty_if_idle
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import owning
from tasks.task_cache import forget_results

# Results that are this old, of a job that is not under this jobs root, are taken to be a deleted job's.
ABANDONED_SECONDS = 7 * 24 * 3600


class Cleared(BaseModel):
    freed_bytes: int = 0
    kept: list[str] = []
    """What is in use, or is needed to resume a job."""


def clear_caches(settings: Settings) -> Cleared:
    cleared, cache = Cleared(), settings.data_dir / "cache"
    for results in sorted(cache.glob("tasks/*")):
        size = sum(map(_size, results.rglob("*")))
        if _forget_if_done(settings, results):
            cleared.freed_bytes += size
        else:
            cleared.kept.append(f"the results so far of job {results.name}, which may go on")
    folders = [folder for folder in cache.glob("*") if folder.name != "tasks" and not folder.is_symlink()]
    # Folders and hidden drafts stay, as a running job may be about to write to one or to rename the other.
    for path in (path for folder in (*folders, settings.data_dir / "vectors") for path in folder.rglob("[!.]*")):
        size = _size(path)
        if path.suffix == ".sqlite":
            if empty_if_idle(path):
                cleared.freed_bytes += max(size - _size(path), 0)
            else:
                cleared.kept.append(f"{path.relative_to(settings.data_dir).as_posix()}, which is in use")
        elif path.is_file() and not path.suffix.startswith(".sqlite-"):
            path.unlink(missing_ok=True)
            cleared.freed_bytes += size
    return cleared


def _forget_if_done(settings: Settings, results: Path) -> bool:
    folder = JobFolder(settings.jobs_dir / results.name)
    if not folder.job_file.exists():
        if time.time() - max(path.stat().st_mtime for path in (results, *results.glob("*"))) > ABANDONED_SECONDS:
            forget_results(settings, results.name)
    else:
        with suppress(ShoeleatherError), owning(folder, patience=0):
            if folder.job().status == JobStatus.COMPLETED:
                forget_results(settings, results.name)
    return not results.exists()


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):
        return path.stat().st_size if path.is_file() else 0
    return 0
