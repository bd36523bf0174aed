"""Freeing the disk: deleting a job with all that was made from it, and clearing the caches."""

import glob
import shutil
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from connectors.models.cross_encoders import Reader
from connectors.models.replies import Replies
from connectors.readers.cache import DocumentCache
from interfaces.services.search import forget_deleted
from interfaces.services.uploads import forget_uploads
from shoeleather.errors import Say, ShoeleatherError, UsageError
from shoeleather.settings import Settings
from shoeleather.store.databases import empty_if_idle
from shoeleather.store.files import DamagedFile, read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import scratch_prefix
from shoeleather.store.locks import owning
from tasks.collect.memory import with_memory
from tasks.learn.reflection import decisions_file, reflection_file
from tasks.plan.intake import Intake
from tasks.publish import notices
from tasks.runtime.connection import connected
from tasks.runtime.server import LocalServer


def delete_job(folder: JobFolder, settings: Settings, say: Say) -> None:
    if folder.path.parent != settings.jobs_dir or folder.path.is_symlink():
        raise UsageError(f"Only a job in {settings.jobs_dir} is deleted, and never through a link.")
    corpus = []
    with suppress(DamagedFile):
        corpus = read_record(folder.intake_file, Intake).brief.corpus
    with owning(folder):
        _forget(folder, settings)  # first, since only the folder says what there is to forget
        folder.job_file.unlink()  # so that half a job is never listed
        shutil.rmtree(folder.path)
    forget_uploads(settings, corpus)
    forget_deleted(settings, say)
    with_memory(settings, lambda memory: memory.database.execute("VACUUM").fetchall(), say)
    try:
        _forget_runs(folder.path.name, settings)
    except ShoeleatherError as error:
        say(f"Warning: {error} The job's runs are still in the Prefect UI.")


class Cleared(BaseModel):
    freed_bytes: int = 0
    kept: list[str] = []
    """What is in use."""


def clear_caches(settings: Settings) -> Cleared:
    """Clears what can be made again. Only data/cache/ and data/vectors/ are touched."""
    cleared, cache = Cleared(), settings.data_dir / "cache"
    folders = [folder for folder in cache.glob("*") if not folder.is_symlink()]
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


def _forget_runs(job_id: str, settings: Settings) -> None:
    """Deletes the runs from this home's own server. On a shared one they also belong to other machines' copies."""
    server = LocalServer(settings)
    if not (server.is_the_one_to_use() and server.password_file.exists()):
        return
    was_running = server.running()
    try:
        with connected(settings, say=lambda _: None):
            from tasks.runtime.flow_runs import delete_runs_of

            delete_runs_of(job_id)
    finally:
        if not was_running:
            server.stop()


def _forget(folder: JobFolder, settings: Settings) -> None:
    """Removes what was made from the job outside its folder. Other jobs hold their own copies of what they share."""
    job_id, cache = folder.path.name, settings.data_dir / "cache"
    read = {path.stem for path in folder.source_files()}
    with suppress(DamagedFile):
        read |= {attempt.source for attempt in folder.coverage() if attempt.pruned and attempt.source}
    DocumentCache(cache / "documents").forget(read)
    Replies(cache / "replies", folder.replies_file).withdraw_own()
    notices.withdraw(job_id, settings)
    # Nothing says which job an answer of the reader or a page of OCR is from, so all go. That costs only time.
    with Reader.opened(settings.reader_model, settings.data_dir) as reader:
        if reader:
            reader.forget()
    # Release 1 kept a job's task results in cache/tasks/.
    for whole in (
        cache / "ocr",
        cache / "tasks" / job_id,
        *settings.jobs_dir.glob(f"{glob.escape(scratch_prefix(folder))}*"),
    ):
        shutil.rmtree(whole, ignore_errors=True)
    files = [path for path in (cache / "pictures").glob("*") if path.name.partition("-")[0] in read]
    files += [settings.data_dir / "logs" / f"{job_id}.log", cache / "reports" / f"{job_id}.html"]
    if folder.review_file.exists():
        files += [decisions_file(settings.home, job_id), reflection_file(settings)]
    for path in files:
        path.unlink(missing_ok=True)


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):
        return path.stat().st_size if path.is_file() else 0
    return 0
