"""Opening the memory of a jobs folder, brought up to date."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import apsw
from filelock import FileLock

from shoeleather.settings import Settings
from shoeleather.store.databases import delete_database
from shoeleather.store.files import DamagedFile, read_record, sha256
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import all_jobs
from shoeleather.store.memory.database import Memory
from tasks.plan.intake import Intake

T = TypeVar("T")


def with_memory(
    settings: Settings, use: Callable[[Memory], T], on_damage: Callable[[str], None], afresh: bool = False
) -> T:
    """A corrupt database is made again from the job folders."""
    path = _path(settings)
    try:
        with FileLock(path.with_suffix(".lock")):
            if afresh:
                delete_database(path)
            with closing(Memory(path, settings.memory_half_life_days)) as memory:
                memory.refresh(remembered_jobs(settings), on_damage)
                return use(memory)
    except apsw.CorruptError:
        if afresh:
            raise
        return with_memory(settings, use, on_damage, afresh=True)


def remembered_jobs(settings: Settings) -> list[JobFolder]:
    return list(filter(_is_remembered, all_jobs(settings.jobs_dir)))


def _is_remembered(folder: JobFolder) -> bool:
    try:
        return read_record(folder.intake_file, Intake).brief.memory
    except DamagedFile:
        return False  # it may have been private


def _path(settings: Settings) -> Path:
    # Raise the number when the schema changes.
    return settings.data_dir / "memory" / f"1-{sha256(str(settings.jobs_dir))[:12]}.sqlite"
