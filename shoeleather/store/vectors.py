"""Embeddings that have been computed, kept for all jobs by model and content."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shoeleather.store.databases import Cache
from shoeleather.store.files import sha256

Vector = NDArray[np.float32]


class VectorStore:
    def __init__(self, folder: Path, model: str) -> None:
        # A file for each model, so that another model, with another size of vector, starts afresh.
        self.path = folder / f"{sha256(model)[:16]}.sqlite"
        self._cache = Cache(self.path)

    def close(self) -> None:
        self._cache.close()

    def get(self, texts: Iterable[str]) -> dict[str, Vector]:
        return {text: np.frombuffer(value, dtype=np.float32) for text, value in self._cache.get(texts).items()}

    def put(self, vectors: Mapping[str, Vector]) -> None:
        self._cache.put({text: vector.tobytes() for text, vector in vectors.items()})
