"""Keeping a copy of a job in a bucket. SHA256SUMS goes first and comes last, so a copy that has it is whole.

Neither side is ever overwritten before it has been merged.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from connectors.bucket import CONNECTIONS, Bucket, NoSuchKey
from shoeleather.errors import ShoeleatherError
from shoeleather.records import Job, JobStatus
from shoeleather.report.signoff import Decision, add_decisions, decisions_in, is_private
from shoeleather.settings import Settings
from shoeleather.store.checksums import altered_files, hash_file, sealed_files, unlike_seal
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import UnknownJob, scratch_prefix
from shoeleather.store.locks import owning
from tasks.publish.merging import (
    Progress,
    is_mergeable,
    merge_into,
    merge_records,
    progress_of,
    replace_with,
    set_aside,
)

SEAL = "SHA256SUMS"
_MANIFEST = ".manifest.json"
_WATCHES = ".watches"
_DECISIONS = ".decisions"

_Say = Callable[[str], None]


class NotWhole(ShoeleatherError):
    pass


class OtherRun(ShoeleatherError):
    """The bucket holds research that this copy lacks."""

    def __init__(self, bucket: Bucket, name: str, progress: Progress) -> None:
        super().__init__(f"{bucket.url} holds a run of {name} that this machine lacks.")
        self.has_diverged = progress == Progress.DIVERGED


class _Manifest(BaseModel):
    """An ETag need not be a hash of the content, so what each one stood for is written down."""

    files: dict[str, tuple[str, str]] = {}


def push(folder: JobFolder, bucket: Bucket, settings: Settings) -> int:
    """Returns the number of files sent, but for the log that every sync adds to. The caller owns the job."""
    job, name = folder.job(), folder.path.name
    etags, recorded = bucket.etags(name), _manifest(bucket, name).files
    etags |= {SEAL: ""} if SEAL in etags else {}  # it goes up after the manifest, so its hash alone is recorded
    logs = (folder.events_file, folder.outbound_file)

    def differs(key: str) -> bool:
        return not (file := folder.path / key).exists() or recorded.get(key) != (hash_file(file), etags[key])

    with _scratch(folder) as theirs:
        _download(bucket, theirs, etags.keys() & {SEAL, folder.job_file.name, folder.events_file.name})
        if (progress := progress_of(folder, theirs)) in (Progress.BEHIND, Progress.DIVERGED):
            raise OtherRun(bucket, name, progress)
        mergeable = (key for key in etags if _is_safe(key) and is_mergeable(folder, key))
        _download(bucket, theirs, filter(differs, mergeable))
        merge_into(folder, theirs, settings)
        merge_records(folder, theirs)

    files = sealed_files(folder)
    hashes = {key: hash_file(path) for key, path in files.items()}
    if wrong := unlike_seal(folder, hashes):
        remedy = "`research pull` fetches a sound copy, and `research resume --force` writes the report again."
        raise ShoeleatherError(f"{wrong[0]} has changed since {name} was sealed, so the job was not sent. {remedy}")
    for path in (path for path in (*logs, folder.job_file, folder.checksums_file) if path.exists()):
        files[path.name], hashes[path.name] = path, hash_file(path)
    changed = {key for key in files if recorded.get(key) != (hashes[key], etags.get(key))}
    surplus = etags.keys() - files.keys() - {_MANIFEST}

    if job.watch and folder.review_file.name in changed:
        _send_watch_decisions(folder, bucket)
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


def pull(
    bucket: Bucket, name: str, settings: Settings, unfinished_too: bool = False, say: _Say = lambda _: None
) -> list[JobFolder]:
    """The job appears, or changes, all at once. Returns it, and then any copy of it that had to be set aside."""
    keys = [key for key in bucket.etags(name) if _is_safe(key)]
    if "job.json" not in keys or (SEAL not in keys and not unfinished_too):
        raise NotWhole(f"{name} in {bucket.url} is still running, or its upload was cut short. It was not pulled.")
    folder = JobFolder(settings.jobs_dir / name)
    with _scratch(folder) as draft:
        _download(bucket, draft, keys)
        if wrong := altered_files(draft):
            raise NotWhole(f"{name} in {bucket.url} does not match its {SEAL}: see {wrong[0]}. It was not pulled.")
        if SEAL not in keys and draft.job().status == JobStatus.COMPLETED:
            draft.update_job(status=JobStatus.INTERRUPTED, completion_reason=None)
        if not folder.path.exists():
            draft.path.rename(folder.path)
            return [folder]
        with owning(folder):
            return [folder, *_join(folder, draft, settings, say)]


def fetch_watch_decisions(folder: JobFolder, bucket: Bucket) -> None:
    """A decision may have been taken on any earlier run of the watch, on any machine."""
    known, found = {decision.digest for decision in decisions_in(folder)}, []
    for shelf in {_shelf(folder, private=False), _shelf(folder, is_private(folder))}:
        for digest in bucket.etags(shelf).keys() - known:
            with suppress(ValidationError):
                found.append(Decision.model_validate_json(bucket.read(f"{shelf}/{digest}")))
    add_decisions(folder, found)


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


def watch_runs_in_bucket(bucket: Bucket, watch: str) -> list[str]:
    """Newest first."""
    names = (key.partition("_")[2] for key in sorted(bucket.etags(f"{_WATCHES}/{watch}"), reverse=True))
    return [name for name in names if _is_safe(name) and "/" not in name]


def _join(folder: JobFolder, draft: JobFolder, settings: Settings, say: _Say) -> list[JobFolder]:
    """Returns the copy that it set aside, if any."""
    progress, aside = progress_of(folder, draft), []
    if progress == Progress.AHEAD:
        merge_into(folder, draft, settings)
        merge_records(folder, draft)
        say("This machine's copy has gone further, so it only took the bucket's decisions. `research sync` sends it.")
        return []
    is_edited = any((folder.path / name).exists() for name in altered_files(folder))
    if progress == Progress.DIVERGED and not is_edited:
        merge_into(folder, draft, settings)  # what was rejected there must not stand in the copy that is set aside
    merge_into(draft, folder, settings)
    if progress != Progress.DIVERGED:
        merge_records(draft, folder)
    if progress == Progress.DIVERGED or is_edited:
        aside.append(set_aside(folder, draft.path.with_name(".aside")))
        message = (
            f"This machine's copy of {folder.path.name} had research or edits that the bucket's lacks. "
            f"It is kept as job {aside[0].path.name}."
        )
        draft.log("s3", "set_aside", message, "warning")
        say(message)
    replace_with(folder, draft)
    return aside


@contextmanager
def _scratch(folder: JobFolder) -> Iterator[JobFolder]:
    folder.path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.path.parent, prefix=scratch_prefix(folder)) as scratch:
        (path := Path(scratch, folder.path.name)).mkdir(mode=0o700)
        yield JobFolder(path)


def _download(bucket: Bucket, draft: JobFolder, keys: Iterable[str]) -> None:
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        list(pool.map(lambda key: bucket.download(f"{draft.path.name}/{key}", draft.path / key), keys))


def _shelf(folder: JobFolder, private: bool) -> str:
    """Where a watch's decisions are kept, each as an object of its own."""
    return f"{_DECISIONS}/{folder.job().watch}/{'private' if private else 'open'}"


def _send_watch_decisions(folder: JobFolder, bucket: Bucket) -> None:
    shelf = _shelf(folder, is_private(folder))
    held = bucket.etags(shelf)
    for decision in (decision for decision in decisions_in(folder) if decision.digest not in held):
        bucket.put(f"{shelf}/{decision.digest}", decision.model_dump_json().encode())


def _manifest(bucket: Bucket, name: str) -> _Manifest:
    try:
        return _Manifest.model_validate_json(bucket.read(f"{name}/{_MANIFEST}"))
    except (NoSuchKey, ValidationError):
        return _Manifest()


def _turn(key: str) -> int:
    """Files go up in the order in which a job writes them, so a cut upload is like a folder after a crash.

    The log goes last, as it must never tell of research that the bucket lacks.
    """
    if key.startswith(("sources/", "findings/")):
        return 2 * key.startswith("findings/") + (key.endswith(".json") and key.count("/") == 1)
    return {"ledger.jsonl": -1, "intake.json": -1, "report.json": 5, "job.json": 6, "events.jsonl": 7}.get(key, 4)


def _is_safe(key: str) -> bool:
    """Whoever can write to the bucket chooses its keys."""
    parts = key.split("/")
    return all(part and not part.startswith(".") for part in parts) and not {"\\", ":", "\0"} & set(key)
