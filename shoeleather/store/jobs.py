"""Creates and finds the jobs under one root."""

from collections.abc import Callable
from pathlib import Path
from uuid import UUID

from slugify import slugify

from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Job, now
from shoeleather.store.files import typed_path, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import observed_job, recovered

MAX_SLUG = 40


class UnknownJob(UsageError):
    pass


def suffix_of(run_id: UUID) -> str:
    """Returns the last digits, because a scheduled run's id begins with the time at which Prefect planned it."""
    return run_id.hex[-6:]


def folder_of_run(root: Path, run_id: UUID) -> JobFolder | None:
    candidates = (JobFolder(file.parent) for file in root.glob(f"*-{suffix_of(run_id)}/job.json"))
    own = (folder for folder in candidates if folder.job().flow_run_id == str(run_id))
    return max(own, key=lambda folder: folder.job().runs, default=None)


def create_job(root: Path, goal: str, run_id: UUID, watch: str | None = None, mark: str = "") -> JobFolder:
    slug = slugify(goal, max_length=MAX_SLUG, word_boundary=True, save_order=True) or "job"
    folder = JobFolder(root / f"{now():%Y-%m-%d}-{slug}{mark}-{suffix_of(run_id)}")
    if folder.job_file.exists():  # six digits can repeat among the runs of a frequent watch
        return create_job(root, goal, run_id, watch, f"{mark}-again")
    folder.path.mkdir(parents=True, exist_ok=True, mode=0o700)  # it holds copies of the user's files
    write_record(folder.job_file, Job(id=folder.path.name, goal=goal, flow_run_id=str(run_id), watch=watch))
    return folder


def scratch_prefix(folder: JobFolder) -> str:
    """Begins the name of each hidden folder, beside the job's own, in which a copy of it is put together."""
    return f".pull-{folder.path.name}."


def all_jobs(root: Path) -> list[JobFolder]:
    return [JobFolder(file.parent) for file in sorted(root.glob("[!.]*/job.json"))]


def readable_jobs(root: Path, on_damage: Callable[[str], None] = lambda _: None) -> list[tuple[JobFolder, Job]]:
    """Lists the jobs, newest first, each with its status as it is now."""
    jobs = []
    for folder in all_jobs(root):
        try:
            jobs.append((folder, observed_job(recovered(folder))))
        except ShoeleatherError as error:
            on_damage(str(error))
    return sorted(jobs, key=lambda pair: pair[1].created_at, reverse=True)


def find_job(root: Path, reference: str) -> JobFolder:
    """Finds a job by its folder's path, or by any unique part of its id."""
    path = typed_path(reference)
    if reference and (path / "job.json").is_file():
        return recovered(JobFolder(path.resolve()))
    return job_with_id(root, reference)


def job_with_id(root: Path, reference: str) -> JobFolder:
    """Finds a job by any unique part of its id, and never by a path. It is for ids that come from another program."""
    matches = [folder for folder in all_jobs(root) if reference and reference.lower() in folder.path.name.lower()]
    if not matches:
        raise UnknownJob(f"No job matches '{reference}' in {root}. `research list` shows the jobs.")
    if len(matches) > 1:
        names = ", ".join(folder.path.name for folder in matches[-5:])
        raise UsageError(f"'{reference}' matches {len(matches)} jobs, among them {names}. Give more of the id.")
    return recovered(matches[0])


def describe_job(folder: JobFolder) -> dict[str, str]:
    """Returns what starting or running a job gives back, through every interface."""
    job = observed_job(folder)
    return {"job_id": job.id, "job_dir": str(folder.path), "status": job.status}
