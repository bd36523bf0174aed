"""Removing a job from this machine."""

import glob
import shutil
from contextlib import suppress

from connectors.models.cross_encoders import Reader
from connectors.models.replies import Replies
from connectors.prefect_server import LocalServer
from connectors.readers.cache import DocumentCache
from interfaces.connecting import Say
from interfaces.control import prefect_at_hand
from interfaces.finding import forget_deleted
from interfaces.uploads import forget_uploads
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.settings import Settings
from shoeleather.store.files import DamagedFile, read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import scratch_prefix
from shoeleather.store.locks import owning
from tasks import outbox
from tasks.intake.record import Intake
from tasks.memory.keeping import with_memory
from tasks.reflection.examples import decisions_file
from tasks.reflection.reflecting import reflection_file
from tasks.task_cache import forget_results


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


def _forget_runs(job_id: str, settings: Settings) -> None:
    """Only from this home's own server. On a shared one they also belong to other machines' copies of the job."""
    server = LocalServer(settings)
    if not (server.is_the_one_to_use() and server.password_file.exists()):
        return
    was_running = server.running()
    try:
        with prefect_at_hand(settings, say=lambda _: None):
            from tasks.flow_runs import delete_runs_of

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
    forget_results(settings, job_id)
    outbox.withdraw(job_id, settings)
    # Nothing says which job an answer of the reader or a page of OCR is from, so all go. That costs only time.
    with Reader.opened(settings.reader_model, settings.data_dir) as reader:
        if reader:
            reader.forget()
    for whole in (cache / "ocr", *settings.jobs_dir.glob(f"{glob.escape(scratch_prefix(folder))}*")):
        shutil.rmtree(whole, ignore_errors=True)
    files = [path for path in (cache / "pictures").glob("*") if path.name.partition("-")[0] in read]
    files += [settings.data_dir / "logs" / f"{job_id}.log", cache / "reports" / f"{job_id}.html"]
    if folder.review_file.exists():
        files += [decisions_file(settings.home, job_id), reflection_file(settings)]
    for path in files:
        path.unlink(missing_ok=True)
