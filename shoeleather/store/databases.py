"""SQLite files that hold nothing which cannot be made again."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from zlib import crc32

import apsw
import sqlite_vec

from shoeleather.store.files import sha256

BUSY_TIMEOUT_MS = 60_000

_ENTRIES = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER)"


class Cache:
    """Bytes, by the hash of a text. Any thread may call it. Damage or a full disk costs only the time saved."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._lock = threading.Lock()
        self._database = open_cache(path, _ENTRIES)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        sql, found = "SELECT CAST(value AS BLOB), checksum FROM entries WHERE key = ?", {}
        with self._at_best():
            for text in texts:
                for value, checksum in self._database.execute(sql, (sha256(text),)):
                    if value and crc32(value) == checksum:
                        found[text] = value
        return found

    def put(self, values: Mapping[str, bytes]) -> None:
        rows = [(sha256(text), value, crc32(value)) for text, value in values.items()]
        with self._at_best(), self._database:
            self._database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def clear(self) -> None:
        """Leaves none of the values in the file."""
        with self._at_best():
            self._database.execute("DELETE FROM entries; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    @contextmanager
    def _at_best(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except apsw.CorruptError:
                self._database.close()
                delete_database(self._path)
                self._database = open_cache(self._path, _ENTRIES)
            except (apsw.FullError, apsw.IOError):
                pass


def open_cache(path: Path, schema: str) -> apsw.Connection:
    """A database with sqlite-vec. A damaged one is replaced."""
    try:
        return _connect(path, schema)
    except (apsw.NotADBError, apsw.CorruptError):
        delete_database(path)
        return _connect(path, schema)


def delete_database(path: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)


def empty_if_idle(path: Path) -> bool:
    """In place, so that a process which opens it meanwhile only waits. False if any process has it open."""
    try:
        with closing(apsw.Connection(str(path))) as database:
            database.pragma("locking_mode", "exclusive")
            database.execute("BEGIN EXCLUSIVE; COMMIT")
            database.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, 1)
            database.execute("VACUUM")
    except apsw.BusyError:
        return False
    except (apsw.NotADBError, apsw.CorruptError):
        delete_database(path)
    return True


def _connect(path: Path, schema: str) -> apsw.Connection:
    database = apsw.Connection(str(path))
    database.set_busy_timeout(BUSY_TIMEOUT_MS)
    database.enable_load_extension(True)
    database.load_extension(sqlite_vec.loadable_path())
    database.pragma("journal_mode", "wal")
    database.pragma("synchronous", "normal")
    database.execute(schema)
    return database
