"""Removing a job from this machine."""

import shutil
from contextlib import suppress

from config.settings import Settings
from connectors.readers.cache import DocumentCache
from interfaces.connecting import Say
from interfaces.finding import forget_deleted
from shoeleather.errors import UsageError
from shoeleather.files import DamagedFile
from shoeleather.folder import JobFolder
from shoeleather.ownership import owning
from tasks.memory.keeping import with_memory
from tasks.reflection.examples import decisions_file
from tasks.task_cache import forget_results


def delete_job(folder: JobFolder, settings: Settings, say: Say) -> None:
    job_id, data = folder.path.name, settings.data_dir
    if folder.path.parent != settings.jobs_dir or folder.path.is_symlink():
        raise UsageError(f"Only a job in {settings.jobs_dir} is deleted, and never through a link.")
    with owning(folder):
        read = {path.stem for path in folder.source_files()}
        with suppress(DamagedFile):
            read |= {attempt.source for attempt in folder.coverage() if attempt.pruned and attempt.source}
        DocumentCache(data / "cache" / "documents").forget(read)
        folder.job_file.unlink()  # first, so that half a job is never listed
        shutil.rmtree(folder.path)
    forget_results(settings, job_id)
    kept_aside = data / "logs" / f"{job_id}.log", data / "cache" / "reports" / f"{job_id}.html"
    for path in (*kept_aside, decisions_file(settings.home, job_id)):
        path.unlink(missing_ok=True)
    forget_deleted(settings, say)
    with_memory(settings, lambda memory: memory.database.execute("VACUUM").fetchall(), say)
