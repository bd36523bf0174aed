"""Seals a job with SHA256SUMS, in the form that `sha256sum -c` reads."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from shoeleather.store.files import read_bytes, write_atomically
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import all_or_nothing, files_among


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sealed_files(folder: JobFolder) -> dict[str, Path]:
    """Lists all but hidden files and those that go on changing after the report is written."""
    unsealed = {folder.checksums_file, folder.job_file, folder.events_file, folder.outbound_file}
    files = (path for path in folder.path.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(folder.path).as_posix(): path for path in sorted(files) if path not in unsealed}


def packed_files(folder: JobFolder) -> dict[str, Path]:
    """Nothing in an evidence pack goes on changing, so every file is sealed."""
    files = (path for path in folder.path.rglob("*") if not path.is_dir() and path != folder.checksums_file)
    return {path.relative_to(folder.path).as_posix(): path for path in files}


def write_checksums(folder: JobFolder) -> None:
    _write(folder, {name: hash_file(path) for name, path in sealed_files(folder).items()})


@contextmanager
def resealing(folder: JobFolder, covered: Iterable[Path]) -> Iterator[None]:
    """These files and folders of a sealed job change together with its checksums, or not at all.

    Only what the block changes is sealed again: damage to anything else must still show. The caller owns the job.
    """
    if not folder.checksums_file.exists():
        yield
        return
    covered = list(covered)

    def digests() -> dict[str, str]:
        return {file.relative_to(folder.path).as_posix(): hash_file(file) for file in files_among(folder, covered)}

    with all_or_nothing(folder, [*covered, folder.checksums_file]):
        before = digests()
        yield
        _write(folder, read_checksums(folder) | dict(digests().items() - before.items()))


def altered_files(folder: JobFolder) -> list[str]:
    return unlike_seal(folder, {name: hash_file(path) for name, path in sealed_files(folder).items()})


def unlike_seal(folder: JobFolder, digests: dict[str, str]) -> list[str]:
    """Names the files that were edited, added or removed since the job was sealed, if it was."""
    sealed = read_checksums(folder) if folder.checksums_file.exists() else digests
    return sorted({name for name, _ in digests.items() ^ sealed.items()})


def _write(folder: JobFolder, digests: dict[str, str]) -> None:
    write_atomically(folder.checksums_file, checksum_lines(digests))


def checksum_lines(digests: dict[str, str]) -> str:
    return "".join(f"{digest}  {name}\n" for name, digest in sorted(digests.items()))


def read_checksums(folder: JobFolder) -> dict[str, str]:
    lines = read_bytes(folder.checksums_file).decode(errors="replace").splitlines()
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
