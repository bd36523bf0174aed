"""SQLite files that hold nothing which cannot be made again. Several processes may use one at once."""

import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from zlib import crc32

import apsw
import sqlite_vec

from shoeleather.store.files import sha256

BUSY_TIMEOUT_SECONDS = 60

_ENTRIES = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER)"
_NO_ROOM = (apsw.FullError, apsw.IOError)
# sqlite-vec reports damage to its own tables as a plain SQLError.
_DAMAGE = (apsw.CorruptError, apsw.NotADBError, apsw.SQLError)


class CacheFile:
    """A database that any thread may use. Damage or a full disk costs only the time that it would have saved."""

    def __init__(self, path: Path, schema: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self._schema = schema
        self._lock = threading.Lock()
        self._database = self._open()

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def _at_best(self) -> Iterator[None]:
        """Gives up the block if the disk is full, and starts afresh if the file is damaged."""
        with self._lock:
            try:
                yield
            except _NO_ROOM:
                pass
            except _DAMAGE:
                self._database.close()
                delete_database(self.path)
                self._database = self._open()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Takes the write lock first. A transaction that has read cannot wait for it, and fails if another writes."""
        with self._at_best():
            self._database.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._database.execute("COMMIT")
            finally:
                if self._database.in_transaction:
                    self._database.execute("ROLLBACK")

    def _open(self) -> apsw.Connection:
        try:
            return open_cache(self.path, self._schema)
        except _NO_ROOM:
            return _connect(":memory:", self._schema)


class Cache(CacheFile):
    """Keeps bytes by the hash of a text."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, _ENTRIES)

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        sql, found = "SELECT CAST(value AS BLOB), checksum FROM entries WHERE key = ?", {}
        with self._at_best():
            for text in texts:
                for value, checksum in self._database.execute(sql, (sha256(text),)):
                    if value and crc32(value) == checksum:
                        found[text] = value
        return found

    def put(self, values: Mapping[str, bytes]) -> None:
        if rows := [(sha256(text), value, crc32(value)) for text, value in values.items()]:
            with self._writing():
                self._database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def clear(self) -> None:
        """Leaves none of the values in the file."""
        with self._at_best():
            self._database.execute("DELETE FROM entries; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def open_cache(path: Path, schema: str) -> apsw.Connection:
    """Opens a database with sqlite-vec loaded. A damaged one is replaced."""
    try:
        return _connect(str(path), schema)
    except (apsw.NotADBError, apsw.CorruptError):
        delete_database(path)
        return _connect(str(path), schema)


def delete_database(path: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)


def empty_if_idle(path: Path) -> bool:
    """Empties it in place, so that a process which opens it meanwhile only waits. False if any process has it open."""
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


def _connect(name: str, schema: str) -> apsw.Connection:
    database = apsw.Connection(name)
    try:
        database.set_busy_timeout(BUSY_TIMEOUT_SECONDS * 1000)
        database.enable_load_extension(True)
        database.load_extension(sqlite_vec.loadable_path())
        _use_write_ahead_log(database)
        database.pragma("synchronous", "normal")
        database.execute(schema)
    except BaseException:
        database.close()
        raise
    return database


def _use_write_ahead_log(database: apsw.Connection) -> None:
    """When two processes switch a new file at once, SQLite refuses one of them without waiting."""
    deadline = time.monotonic() + BUSY_TIMEOUT_SECONDS
    while True:
        try:
            database.pragma("journal_mode", "wal")
            return
        except apsw.BusyError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.01)
