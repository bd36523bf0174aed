"""Files that reach this machine through a page, kept in the home folder for jobs to read."""

import hashlib
import re
import shutil
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from shoeleather.brief import Watch
from shoeleather.errors import UsageError
from shoeleather.records.printable import plain
from shoeleather.settings import Settings
from shoeleather.store.files import DamagedFile, read_record, sha256
from shoeleather.store.jobs import all_jobs
from tasks.plan.intake import Intake

MAX_BYTES = 1_000_000_000
MAX_FILES = 10_000
LIMIT = f"Up to {MAX_BYTES // 10**9} GB and {MAX_FILES:,} files at a time."
TOO_MUCH = f"That is too much to add. {LIMIT}"
MAX_NAME_BYTES = 200
MAX_PATH_BYTES = 700  # macOS allows 1,024, with the home folder
UNUSED_SECONDS = 24 * 3600


def uploads_dir(settings: Settings) -> Path:
    return settings.home / "uploads"


class Upload:
    """It is put together in a hidden folder, which no job reads, and then moved into place whole."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._files = scratch / "files"
        self._digests: dict[str, str] = {}
        self._repeats: dict[str, int] = {}
        self._bytes = 0

    def add(self, name: str, content: IO[bytes]) -> None:
        """`name` may hold folders. Whatever it says, the file stays inside, and replaces no other."""
        wanted = path = self._files.joinpath(*_safe_steps(name))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError):
            raise UsageError(f"A folder of “{plain(name)}” has the same name as a file. Rename one.") from None
        while path.exists():
            number = self._repeats[str(wanted)] = self._repeats.get(str(wanted), 1) + 1
            path = wanted.with_stem(f"{wanted.stem} ({number})")
        with path.open("x+b") as file:
            shutil.copyfileobj(content, file)
            self._bytes += file.tell()
            file.seek(0)
            self._digests[str(path.relative_to(self._files))] = hashlib.file_digest(file, "sha256").hexdigest()
        if self._bytes > MAX_BYTES or len(self._digests) > MAX_FILES:
            raise UsageError(TOO_MUCH)

    def keep(self) -> Path:
        """Returns the folder to give as a corpus. The same files, added again, take no more room."""
        if not self._digests:
            raise UsageError("No file was sent.")
        kept = self.scratch.parent / sha256(ascii(sorted(self._digests.items())))[:16]
        try:
            self._files.rename(kept)
        except OSError:
            if not kept.is_dir():
                raise
        kept.touch()
        # A lone folder is read as it would be from the command line, so its name is in no citation.
        first, *others = kept.iterdir()
        return first if first.is_dir() and not others else kept


@contextmanager
def receiving(settings: Settings) -> Iterator[Upload]:
    """What was not kept by the end of the block is removed."""
    uploads_dir(settings).mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.TemporaryDirectory(prefix=".", dir=uploads_dir(settings)) as scratch:
        yield Upload(Path(scratch))


def forget_uploads(settings: Settings, of_corpus: Collection[str] = ()) -> None:
    """Removes those that no job or watch reads, if they are a day old or were in this corpus."""
    root = uploads_dir(settings)

    def holding(paths: Collection[str]) -> set[Path]:
        return {parent for path in map(Path, paths) for parent in (path, *path.parents) if parent.parent == root}

    with suppress(DamagedFile, OSError):  # with a brief unread, any of them may be in use
        old = {path for path in root.glob("*") if time.time() - path.stat().st_mtime > UNUSED_SECONDS}
        if not (candidates := old | holding(of_corpus)):
            return
        briefs = [read_record(folder.intake_file, Intake).brief for folder in all_jobs(settings.jobs_dir)]
        briefs += [read_record(path, Watch).brief for path in (settings.home / "watches").glob("*.json")]
        for path in candidates - holding([path for brief in briefs for path in brief.corpus]):
            shutil.rmtree(path, ignore_errors=True)


def _safe_steps(name: str) -> list[str]:
    steps = [step for step in map(plain, re.split(r"[/\\]", name)) if step.strip(".")]
    # A job passes over hidden files, and this one was sent to be read.
    safe = [_shortened(re.sub(r"^\.", "_", step)) for step in steps] or ["unnamed"]
    if len("/".join(safe).encode()) > MAX_PATH_BYTES:
        raise UsageError(f"“{safe[-1]}” lies too many folders deep. Add the folder that holds it instead.")
    return safe


def _shortened(name: str) -> str:
    """The end is kept, since it says what kind of file this is."""
    if len(encoded := name.encode()) <= MAX_NAME_BYTES:
        return name
    return f"{encoded[: MAX_NAME_BYTES - 30].decode(errors='ignore')}…{encoded[-27:].decode(errors='ignore')}"
