"""Embeddings that have been computed. They are kept for all jobs in sqlite-vec, by model and by the text's hash."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from shoeleather.store.databases import CacheFile
from shoeleather.store.files import sha256

Vector = NDArray[np.float32]

# The table `vectors` is made when the size of a vector is known. Its rowid is the id in `texts`.
_TEXTS = "CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, key TEXT UNIQUE, checksum INTEGER)"
# Reading one vector walks through its chunk, which by default holds 1,024.
_VECTORS = "CREATE VIRTUAL TABLE vectors USING vec0 (embedding float[{size}] distance_metric=cosine, chunk_size=16)"


class VectorStore(CacheFile):
    """The vectors of one model. `SearchIndex` attaches its file to find the nearest."""

    def __init__(self, folder: Path, model: str) -> None:
        super().__init__(folder / f"{sha256(model)[:16]}.sqlite", _TEXTS)
        self._upgrade()

    def get(self, texts: Iterable[str]) -> dict[str, Vector]:
        """Returns the vectors that are stored. One that has changed on the disk is left out."""
        sql = "SELECT embedding, checksum FROM texts CROSS JOIN vectors ON vectors.rowid = texts.id WHERE key = ?"
        found = {}
        with self._at_best(), self._database:
            if self._has_table("vectors"):
                for text in dict.fromkeys(texts):
                    for content, checksum in self._database.execute(sql, (sha256(text),)):
                        if crc32(content) == checksum:
                            found[text] = np.frombuffer(content, dtype=np.float32)
        return found

    def put(self, vectors: Mapping[str, Vector]) -> None:
        with self._writing():
            self._insert((sha256(text), vector.astype(np.float32).tobytes()) for text, vector in vectors.items())

    def _insert(self, rows: Iterable[tuple[str, bytes]]) -> None:
        """A vector of another size is refused like damage, so the file starts afresh for a model that has changed."""
        execute, has_table = self._database.execute, self._has_table("vectors")
        for key, content in rows:
            if not has_table:
                execute(_VECTORS.format(size=len(content) // np.float32().itemsize))
                has_table = True
            if known := execute("DELETE FROM texts WHERE key = ? RETURNING id", (key,)).get:
                execute("DELETE FROM vectors WHERE rowid = ?", (known,))
            row = execute("INSERT INTO texts VALUES (NULL, ?, ?) RETURNING id", (key, crc32(content))).get
            execute("INSERT INTO vectors (rowid, embedding) VALUES (?, ?)", (row, content))

    def _upgrade(self) -> None:
        """Moves in the vectors that release 1 kept in a plain table, since they are slow to make again."""
        is_old = False
        with self._at_best():
            is_old = self._has_table("entries")
        if not is_old:
            return
        with self._writing():
            if self._has_table("entries"):  # unless another process was quicker
                rows = self._database.execute("SELECT key, CAST(value AS BLOB), checksum FROM entries")
                self._insert((key, value) for key, value, checksum in rows if value and crc32(value) == checksum)
                self._database.execute("DROP TABLE entries")

    def _has_table(self, name: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM sqlite_schema WHERE name = ?", (name,)).get)
