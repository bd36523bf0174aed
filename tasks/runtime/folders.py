"""A flow run's job folder: the one that it already has, on this disk or in the bucket, or else a new one."""

from contextlib import suppress
from uuid import UUID

from connectors.errors import Unavailable
from shoeleather.errors import UsageError
from shoeleather.settings import Settings
from shoeleather.store.files import read_record, write_atomically, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import UnknownJob, create_job, find_job, folder_of_run
from tasks.plan.intake import Intake
from tasks.plan.preflight import bucket_for
from tasks.publish.backups import latest_copy_of_run


def job_of_run(intake: Intake, settings: Settings, run_id: UUID, is_retry: bool, watch: str | None = None) -> JobFolder:
    folder = folder_of_run(settings.jobs_dir, run_id)
    if is_retry and (url := bucket_for(intake.brief.s3, settings)):
        try:
            folder = latest_copy_of_run(settings, url, run_id)
        except Unavailable as error:
            if not folder:
                unpaid = intake.model_copy(update={"brief": intake.brief.model_copy(update={"budget_usd": 0})})
                # Under another id, or its sync would replace the work that the bucket holds.
                create_job(settings.jobs_dir, intake.brief.goal, run_id, watch, mark="-afresh")
                folder = new_job(unpaid, settings, run_id, watch)
                message = f"{error} The job starts afresh and makes no paid call, since its spending is not known."
                folder.log("s3", "retry_afresh", message, "warning")
    return folder if folder and folder.intake_file.exists() else new_job(intake, settings, run_id, watch)


def new_job(intake: Intake, settings: Settings, run_id: UUID, watch: str | None = None) -> JobFolder:
    root, goal = settings.jobs_dir, intake.brief.goal
    folder = folder_of_run(root, run_id) or create_job(root, goal, run_id, watch)
    write_atomically(folder.path / "goal.md", goal + "\n")
    write_record(folder.intake_file, intake)
    return folder


def find_or_pull(reference: str, settings: Settings, given_url: str | None = None) -> JobFolder:
    """The copy that has come furthest, whether it is on this disk or in the bucket."""
    try:
        folder = find_job(settings.jobs_dir, reference)
    except UnknownJob:
        if not (url := bucket_for(given_url, settings)):
            raise
        from connectors.bucket import Bucket  # slow to import
        from tasks.publish.bucket import find_in_bucket, pull

        bucket = Bucket(url, settings)
        return pull(bucket, find_in_bucket(bucket, reference), settings, unfinished_too=True)[0]
    if folder.path.parent != settings.jobs_dir:
        raise UsageError(f"Only a job in {settings.jobs_dir} can be run. Move it there, or set RESEARCH_JOBS_ROOT.")
    url, run_id = read_record(folder.intake_file, Intake).brief.s3, folder.job().flow_run_id
    if url and run_id:
        with suppress(Unavailable):
            latest_copy_of_run(settings, url, UUID(run_id))
    return folder
