"""What models have replied, so that nothing is paid for twice."""

import threading
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from shoeleather.store.files import DamagedFile, append_line, read_lines, read_record, write_record


class Reply(BaseModel):
    key: str
    text: str
    is_whole: bool = True


class Replies:
    """A job keeps every reply that it got, useless ones too, so that it replays the same way on any machine.

    The cache, which jobs share, keeps only the useful ones.
    """

    def __init__(self, cache: Path, job_file: Path | None = None) -> None:
        self._cache = cache
        self._job_file = job_file
        self._own = _read(job_file) if job_file else {}
        self._inherited: dict[str, Reply] = {}
        self._lock = threading.Lock()

    def inherit(self, job_file: Path) -> None:
        self._inherited = _read(job_file)

    def own(self, key: str) -> Reply | None:
        return self._own.get(key)

    def of_other_jobs(self, key: str) -> Reply | None:
        with suppress(DamagedFile):
            return self._inherited.get(key) or read_record(self._cache_file(key), Reply)
        return None

    def keep(self, reply: Reply) -> None:
        if self._job_file:
            with self._lock:
                self._own[reply.key] = reply
                append_line(self._job_file, reply)
        if reply.is_whole:
            write_record(self._cache_file(reply.key), reply)

    def withdraw(self, key: str) -> None:
        """From the cache, so that another job that asks reaches the model."""
        self._cache_file(key).unlink(missing_ok=True)

    def withdraw_own(self) -> None:
        for key in filter(str.isalnum, self._own):  # a job's folder may be someone else's, and a key names a file
            self.withdraw(key)

    def _cache_file(self, key: str) -> Path:
        return self._cache / key[:2] / f"{key}.json"


def _read(job_file: Path) -> dict[str, Reply]:
    return {reply.key: reply for reply in read_lines(job_file, Reply)[0]}
