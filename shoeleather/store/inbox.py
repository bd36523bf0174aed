"""Files that are handed to a job after it has started."""

from collections.abc import Iterable
from contextlib import nullcontext
from itertools import count
from pathlib import Path

from shoeleather.errors import UsageError
from shoeleather.records import CORPUS, Attempt
from shoeleather.store.checksums import resealing
from shoeleather.store.files import write_atomically
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import owning

INBOX = "inbox"


def inbox_files(folder: JobFolder) -> list[Path]:
    return sorted(path for path in (folder.path / INBOX).glob("[!.]*") if path.is_file())


def cited_name(path: Path) -> str:
    return f"{INBOX}/{path.name}"


def inbox_outcomes(folder: JobFolder, attempts: Iterable[Attempt]) -> dict[Path, Attempt | None]:
    """Returns how the reading of each file ended, or None if it is waiting."""
    # By the last part of the URL, since the job's folder may have moved.
    reads = {a.address.rpartition("/")[2]: a for a in attempts if a.where == CORPUS and a.cycle and not a.inside}
    return {path: reads.get(path.as_uri().rpartition("/")[2]) for path in inbox_files(folder)}


def add_to_inbox(folder: JobFolder, file: Path, max_bytes: int) -> Path:
    if not file.is_file():
        raise UsageError(f"{file} is {'a folder: give its files, or zip it' if file.is_dir() else 'not a file'}.")
    if file.stat().st_size > max_bytes:
        raise UsageError(f"{file} is larger than {max_bytes:,} bytes.")
    with owning(folder) if folder.checksums_file.exists() else nullcontext():  # a running job takes files too
        return store_in_inbox(folder, file)


def store_in_inbox(folder: JobFolder, file: Path) -> Path:
    """Copies a file into the inbox. Another file of the same name is kept beside it."""
    content = file.read_bytes()
    # The name becomes a line of SHA256SUMS and a key in a bucket.
    name = Path("".join(c if c.isprintable() and c not in "\\:" else "_" for c in file.name).lstrip(".") or "file")
    for number in count(1):
        target = folder.path / INBOX / (name if number == 1 else f"{name.stem} ({number}){name.suffix}")
        if not target.exists() or target.read_bytes() == content:
            break
    with resealing(folder, [target]):
        write_atomically(target, content)
    return target
