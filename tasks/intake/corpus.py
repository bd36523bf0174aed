"""Finding and reading the user's own files."""

import errno
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from connectors.errors import Unreadable
from connectors.readers import MAX_DOCUMENT_BYTES
from shoeleather.errors import UsageError
from shoeleather.records import CORPUS
from shoeleather.store.inbox import cited_name
from tasks.reading import Item, Reader, Reading

MAX_FILES = 200_000
MAX_DEPTH = 100  # folders within folders
FILES_PER_BATCH = 400
BYTES_PER_BATCH = 1_000_000  # small, so that files are spread over the cores and a stop is soon heeded


@dataclass
class CorpusFile:
    path: Path
    name: str
    """From the corpus folder, as reports cite it."""
    size: int = 0
    modified_ns: int = 0
    problem: str = ""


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


def read_file(reader: Reader, file: CorpusFile) -> Reading:
    item, problem = Item.at(CORPUS, file.name, file.path.as_uri()), file.problem
    try:
        data = b"" if problem else file.path.read_bytes()
    except OSError as error:
        problem = str(error.strerror)
    if problem:
        return item.failed(Unreadable(f"{file.name} cannot be read: {problem}."))
    return reader.read(replace(item, data=data))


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
