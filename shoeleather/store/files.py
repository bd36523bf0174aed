"""Reads and writes the files of a job folder."""

import hashlib
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

from pydantic import BaseModel, ValidationError

from shoeleather.errors import ShoeleatherError, UsageError

RecordT = TypeVar("RecordT", bound=BaseModel)


class DamagedFile(ShoeleatherError):
    """A file of a job folder is missing or is not what it should be."""


def typed_path(given: str | os.PathLike[str]) -> Path:
    """Returns a path that a user gave, in which ~ stands for a home folder unless a file has that very name."""
    try:
        return Path(given).expanduser()
    except (RuntimeError, ValueError):
        if os.path.lexists(first := Path(given).parts[0]):
            return Path(given)
        raise UsageError(f"{given}: there is no home folder {first}. For your own, begin with ~/") from None


def sha256(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def last_changes(folders: Iterable[Path]) -> str:
    """Returns a text that changes whenever a file is written into one of these folders or deleted from it."""
    times = []
    for folder in folders:
        try:
            times.append(str(folder.stat().st_mtime_ns))
        except FileNotFoundError:
            times.append("-")
    return " ".join(times)


def write_atomically(path: Path, content: bytes | str, mode: int = 0o666) -> None:
    with replacing(path, mode) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """Replaces a file so that a reader sees the old one or the new one, whenever the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def write_record(path: Path, record: BaseModel) -> None:
    write_atomically(path, record.model_dump_json(indent=2) + "\n")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise DamagedFile(f"Cannot read {path}: {error.strerror}.") from error


def read_record(path: Path, kind: type[RecordT]) -> RecordT:
    try:
        return kind.model_validate_json(read_bytes(path))
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise DamagedFile(f"{path} is damaged: {place + ': ' if place else ''}{problem['msg']}.") from error


def append_line(path: Path, record: BaseModel) -> None:
    append_bytes(path, record.model_dump_json().encode())


def append_bytes(path: Path, line: bytes) -> None:
    """Adds a line to a JSON Lines file. A line that a crash cut short stays apart from the next."""
    path.parent.mkdir(exist_ok=True)
    with path.open("a+b") as file:
        cut_short = file.tell() > 0 and file.seek(-1, os.SEEK_END) >= 0 and file.read(1) != b"\n"
        file.write((b"\n" if cut_short else b"") + line + b"\n")


def read_lines(path: Path, kind: type[RecordT], offset: int = 0) -> tuple[list[RecordT], int]:
    """Returns the whole records after a byte offset, and the offset from which to go on."""
    if not path.exists():
        return [], offset
    with path.open("rb") as file:
        file.seek(offset)
        content = file.read()
    whole = content[: content.rfind(b"\n") + 1]
    records = []
    for line in whole.splitlines():
        try:
            records.append(kind.model_validate_json(line))
        except ValidationError:
            continue  # cut short by a crash
    return records, offset + len(whole)
