"""Keeping a copy of a job in a bucket. SHA256SUMS goes first and comes last, so a copy that has it is whole."""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pydantic import BaseModel, ValidationError

from connectors.bucket import CONNECTIONS, Bucket, NoSuchKey
from shoeleather.checksums import hash_file, read_checksums, sealed_files
from shoeleather.errors import ShoeleatherError
from shoeleather.folder import JobFolder
from shoeleather.jobs import UnknownJob
from shoeleather.ownership import owning
from shoeleather.records import Job, JobStatus

SEAL = "SHA256SUMS"
_MANIFEST = ".manifest.json"
_WATCHES = ".watches"


class NotWhole(ShoeleatherError):
    pass


class _Manifest(BaseModel):
    """An ETag need not be a hash of the content, so what each one stood for is written down."""

    files: dict[str, tuple[str, str]] = {}


def push(folder: JobFolder, bucket: Bucket) -> int:
    """Returns the number of files sent, but for the log that every sync adds to. The caller owns the job."""
    job, name = folder.job(), folder.path.name
    if runs_in_bucket(bucket, name) > job.runs:
        raise ShoeleatherError(f"{bucket.url} holds a later run of {name}. `research pull` fetches it.")
    etags = bucket.etags(name)
    etags |= {SEAL: ""} if SEAL in etags else {}  # it goes up after the manifest, so its hash alone is recorded
    recorded, logs = _manifest(bucket, name).files, (folder.events_file, folder.outbound_file)
    files = sealed_files(folder) | {path.name: path for path in (*logs, folder.job_file) if path.exists()}
    files |= {SEAL: folder.checksums_file} if folder.checksums_file.exists() else {}
    hashes = {key: hash_file(path) for key, path in files.items()}
    changed = {key for key in files if recorded.get(key) != (hashes[key], etags.get(key))}
    surplus = etags.keys() - files.keys() - {_MANIFEST}

    if SEAL in etags and (changed | surplus) - {log.name for log in logs}:
        bucket.delete(f"{name}/{SEAL}")
        changed |= {SEAL} & files.keys()
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        for turn in sorted(set(map(_turn, changed - {SEAL}))):
            keys = [key for key in changed - {SEAL} if _turn(key) == turn]
            etags.update(zip(keys, pool.map(lambda key: bucket.put(f"{name}/{key}", files[key]), keys), strict=True))
        list(pool.map(bucket.delete, [f"{name}/{key}" for key in surplus - {SEAL}]))
    if job.watch and SEAL in changed:
        bucket.put(f"{_WATCHES}/{job.watch}/{job.created_at:%Y%m%dT%H%M%S%f}_{name}", b"")
    if changed or surplus:
        manifest = _Manifest(files={key: (hashes[key], "" if key == SEAL else etags[key]) for key in files})
        bucket.put(f"{name}/{_MANIFEST}", manifest.model_dump_json().encode())
    if SEAL in changed:
        bucket.put(f"{name}/{SEAL}", files[SEAL])
    return len(changed - {folder.outbound_file.name})


def pull(bucket: Bucket, name: str, root: Path, unfinished_too: bool = False) -> JobFolder:
    """The job appears under `root` all at once, in place of an earlier run of it."""
    keys = [key for key in bucket.etags(name) if _is_safe(key)]
    if "job.json" not in keys or (SEAL not in keys and not unfinished_too):
        raise NotWhole(f"{name} in {bucket.url} is still running, or its upload was cut short. It was not pulled.")
    root.mkdir(parents=True, exist_ok=True)
    folder = JobFolder(root / name)
    with tempfile.TemporaryDirectory(dir=root, prefix=".pull-") as scratch:
        draft = JobFolder(Path(scratch, "new"))
        draft.path.mkdir(mode=0o700)
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            list(pool.map(lambda key: bucket.download(f"{name}/{key}", draft.path / key), keys))
        if SEAL in keys:
            _check_seal(draft, f"{name} in {bucket.url}")
        elif draft.job().status == JobStatus.COMPLETED:
            draft.update_job(status=JobStatus.INTERRUPTED, completion_reason=None)
        if folder.path.exists():
            with owning(folder):
                shutil.move(folder.path, Path(scratch, "old"))
        draft.path.rename(folder.path)
    return folder


def find_in_bucket(bucket: Bucket, reference: str) -> str:
    matches = [name for name in bucket.folders() if reference and reference.lower() in name.lower() and _is_safe(name)]
    if len(matches) != 1:
        many = f"'{reference}' matches {len(matches)} jobs in {bucket.url}. Give more of the id."
        raise UnknownJob(many if matches else f"No job matches '{reference}' in {bucket.url}.")
    return matches[0]


def job_in_bucket(bucket: Bucket, name: str) -> Job | None:
    try:
        return Job.model_validate_json(bucket.read(f"{name}/job.json"))
    except (NoSuchKey, ValidationError):
        return None


def runs_in_bucket(bucket: Bucket, name: str) -> int:
    job = job_in_bucket(bucket, name)
    return job.runs if job else 0


def watch_runs_in_bucket(bucket: Bucket, watch: str) -> list[str]:
    """Newest first."""
    names = (key.partition("_")[2] for key in sorted(bucket.etags(f"{_WATCHES}/{watch}"), reverse=True))
    return [name for name in names if _is_safe(name) and "/" not in name]


def _manifest(bucket: Bucket, name: str) -> _Manifest:
    try:
        return _Manifest.model_validate_json(bucket.read(f"{name}/{_MANIFEST}"))
    except (NoSuchKey, ValidationError):
        return _Manifest()


def _turn(key: str) -> int:
    """Files go up in the order in which a job writes them, so a cut upload is like a folder after a crash."""
    if key.startswith(("sources/", "findings/")):
        return 2 * key.startswith("findings/") + (key.endswith(".json") and key.count("/") == 1)
    return {"ledger.jsonl": -1, "intake.json": -1, "report.json": 5, "job.json": 6}.get(key, 4)


def _is_safe(key: str) -> bool:
    """Whoever can write to the bucket chooses its keys."""
    parts = key.split("/")
    return all(part and not part.startswith(".") for part in parts) and not {"\\", ":", "\0"} & set(key)


def _check_seal(folder: JobFolder, place: str) -> None:
    actual = {key: hash_file(path) for key, path in sealed_files(folder).items()}
    if wrong := sorted(key for key, _ in actual.items() ^ read_checksums(folder).items()):
        raise NotWhole(f"{place} does not match its {SEAL}: see {wrong[0]}. It was not pulled.")
