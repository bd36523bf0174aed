"""Changing several files of a job, all or none.

The files are saved in `.undo/` first. If the change fails they are put back at once, and if the process dies, by
whoever next opens the job.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from shoeleather.store.files import DamagedFile, read_record, write_record
from shoeleather.store.folder import JobFolder


class _Journal(BaseModel):
    covered: list[str]
    """The files and folders that may change, whether or not they exist yet."""
    saved: list[str]


def journal_file(folder: JobFolder) -> Path:
    """While it exists, a change is unfinished. Every name in its folder is hidden, and so is never sealed or sent."""
    return folder.path / ".undo" / ".journal.json"


@contextmanager
def all_or_nothing(folder: JobFolder, covered: Iterable[Path]) -> Iterator[None]:
    """The caller owns the job. A change within another is a part of it, and that one must cover its files."""
    journal, covered = journal_file(folder), list(covered)
    if journal.exists():
        yield
        return
    try:
        files = files_among(folder, covered)
        for number, file in enumerate(files):
            duplicate(file, journal.with_name(f".{number}"))
        write_record(journal, _Journal(covered=_names(folder, covered), saved=_names(folder, files)))
        yield
        journal.unlink()
    finally:
        roll_back(folder)


def roll_back(folder: JobFolder) -> None:
    """Undoes an unfinished change. It needs no free space, and may itself be cut short and repeated."""
    journal = journal_file(folder)
    if journal.exists():
        record = read_record(journal, _Journal)
        covered, saved = ([folder.path / name for name in names] for names in (record.covered, record.saved))
        # A job's folder may be someone else's.
        if not all(path.resolve().is_relative_to(folder.path.resolve()) for path in (journal, *covered, *saved)):
            raise DamagedFile(f"{journal} is damaged: it leads out of the job's folder.")
        for added in set(files_among(folder, covered)) - set(saved):
            added.unlink()
        for number, file in enumerate(saved):
            if (copy := journal.with_name(f".{number}")).exists():
                copy.replace(file)
        journal.unlink()
    shutil.rmtree(journal.parent, ignore_errors=True)


def files_among(folder: JobFolder, paths: Iterable[Path]) -> list[Path]:
    """Lists these files, and those in these folders. The record of what was sent is never taken back."""
    found = {file for path in paths for file in (path.rglob("[!.]*") if path.is_dir() else [path])}
    return sorted(file for file in found if file.is_file() and file != folder.outbound_file)


def duplicate(file: Path, copy: Path) -> None:
    """A link will do for any file but a log, since the others are replaced and never changed in place."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix != ".jsonl":
        try:
            return os.link(file, copy)
        except OSError:
            pass  # exFAT and many shares have no links
    shutil.copyfile(file, copy)


def _names(folder: JobFolder, paths: Iterable[Path]) -> list[str]:
    return [path.relative_to(folder.path).as_posix() for path in paths]
