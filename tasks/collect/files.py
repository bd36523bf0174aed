"""Finding and reading the user's own files."""

import errno
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path

from loky import cpu_count

from connectors.errors import Unreadable
from connectors.readers import MAX_DOCUMENT_BYTES
from connectors.readers.base import Aids
from shoeleather.brief import Brief
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import CORPUS
from shoeleather.store.folder import JobFolder
from shoeleather.store.inbox import cited_name
from tasks.collect.extracting import DOCUMENTS, Extractor
from tasks.collect.reading import Item, Reading, SourceReader
from tasks.run import Limits

MAX_FILES = 200_000
MAX_DEPTH = 100  # folders within folders
FILES_PER_BATCH = 400
BYTES_PER_BATCH = 1_000_000  # small, so that files are spread over the cores and a stop is soon heeded
SLOW_FILE_SECONDS = 5

# Only small files fill a batch. They are pure Python, in which threads do nothing but wait for each other.
_SMALL_FILES = threading.Lock()


@dataclass
class CorpusFile:
    path: Path
    name: str
    """From the corpus folder, as reports cite it."""
    size: int = 0
    modified_ns: int = 0
    problem: str = ""

    @property
    def item(self) -> Item:
        return Item.at(CORPUS, self.name, self.path.as_uri())

    @property
    def version(self) -> str:
        return f"{self.size} {self.modified_ns} {self.path.as_uri()}"

    def unreadable(self, problem: str) -> Reading:
        return self.item.failed(Unreadable(f"{self.name} cannot be read: {problem}."))


@dataclass(frozen=True)
class ReadingOrder:
    """All that another process needs to read files into a job."""

    folder: JobFolder
    brief: Brief
    aids: Aids
    data_dir: Path
    total_bytes: int


def list_corpus(paths: Sequence[str], skipping: Sequence[Path]) -> list[CorpusFile]:
    """Every file, in a fixed order. Inside folders, hidden files and our own folders are passed over."""
    files: dict[Path, CorpusFile] = {}
    for path in map(Path, paths):
        found = list(walk_folder(path, skipping)) if path.is_dir() else [_describe(path, path.name)]
        for file in found or [_describe(path, path.name, "the folder holds no files")]:
            files.setdefault(file.path, file)
    return list(files.values())


def from_inbox(paths: Sequence[Path]) -> list[CorpusFile]:
    return [_describe(path, cited_name(path)) for path in paths]


def in_batches(files: Sequence[CorpusFile]) -> list[list[CorpusFile]]:
    batches: list[list[CorpusFile]] = []
    size = 0
    for file in files:
        if not batches or len(batches[-1]) >= FILES_PER_BATCH or size + file.size > BYTES_PER_BATCH:
            batches.append([])
            size = 0
        batches[-1].append(file)
        size += file.size
    return batches


def read_files(reader: SourceReader, files: Sequence[CorpusFile]) -> list[Reading]:
    readings = []
    with _SMALL_FILES if len(files) == FILES_PER_BATCH else nullcontext():
        for file in files:
            reader.aids.checkpoint()
            started = time.monotonic()
            readings.append(_read_file(reader, file))
            if time.monotonic() - started > SLOW_FILE_SECONDS:  # scans take minutes, and someone may be watching
                reader.folder.log("intake", "file_read", f"Got through {file.name}.")
    return readings


def read_files_on_worker(order: ReadingOrder, files: Sequence[CorpusFile]) -> list[Reading]:
    folder = shared(order.folder)
    limits = Limits(order.brief, folder)
    # Scans that are read side by side share the cores by their size.
    share = sum(file.size for file in files) / max(order.total_bytes, 1)
    aids = replace(order.aids, ocr_threads=max(ceil(cpu_count() * share), 1))
    return read_files(
        SourceReader(folder, aids, lambda: not limits.reached(), Extractor(order.data_dir / DOCUMENTS).read), files
    )


def shared(folder: JobFolder) -> JobFolder:
    """Makes sure that a worker, which may be on another machine, can see the job."""
    if not folder.job_file.exists():
        raise ShoeleatherError(f"A worker cannot see {folder.path}. Each needs the jobs folder at that same path.")
    return folder


def _read_file(reader: SourceReader, file: CorpusFile) -> Reading:
    if file.problem:
        return file.unreadable(file.problem)
    try:
        data = file.path.read_bytes()
    except OSError as error:
        return file.unreadable(str(error.strerror))
    return reader.read(replace(file.item, data=data))


def walk_folder(root: Path, skipping: Sequence[Path]) -> Iterator[CorpusFile]:
    seen = {root.resolve(), *skipping}
    refused: list[OSError] = []
    count = 0
    for parent, folders, names in os.walk(root, followlinks=True, onerror=refused.append):
        if len(Path(parent).parts) - len(root.parts) > MAX_DEPTH:
            refused.append(OSError(errno.ELOOP, f"it lies more than {MAX_DEPTH} folders deep", parent))
            folders.clear()
            continue
        entering = []
        for folder in sorted(name for name in folders if not name.startswith(".")):
            if (real := Path(parent, folder).resolve()) not in seen:  # a link may lead in a circle
                seen.add(real)
                entering.append(folder)
        folders[:] = entering
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if (count := count + 1) > MAX_FILES:
                raise UsageError(f"{root} holds more than {MAX_FILES:,} files. Give a smaller folder.")
            yield _describe(path, path.relative_to(root).as_posix())
    for error in refused:
        yield _describe(Path(error.filename), os.path.relpath(error.filename, root), str(error.strerror))


def _describe(path: Path, name: str, problem: str = "") -> CorpusFile:
    file = CorpusFile(path.absolute(), os.fsencode(name).decode(errors="replace"), problem=problem)
    try:
        facts = path.stat()
    except OSError as error:
        return replace(file, problem=str(error.strerror))
    file.size, file.modified_ns = facts.st_size, facts.st_mtime_ns
    if not problem and not path.is_file():
        file.problem = "it is not an ordinary file"
    elif file.size > MAX_DOCUMENT_BYTES:
        file.problem = f"it is larger than {MAX_DOCUMENT_BYTES:,} bytes"
    return file
