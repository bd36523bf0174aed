"""Similarity of meaning. A text is embedded when first needed, and once."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from shoeleather.store.vectors import Vector, VectorStore
from shoeleather.text.terms import is_latin

Encoder = Callable[[Sequence[str]], NDArray[np.float32]]

_ENGLISH_MODELS = re.compile(r"all-(?:minilm|mpnet)|-en\b|nomic-embed-text(?!-v2)", re.IGNORECASE)


class Embeddings:
    def __init__(self, label: str, encode: Encoder, store: VectorStore) -> None:
        self.label = label
        self._encode = encode
        self._store = store

    def reads(self, text: str) -> bool:
        """To an English model, all texts in another script look alike."""
        return is_latin(text) or not _ENGLISH_MODELS.search(self.label)

    def vectors(self, texts: Sequence[str]) -> dict[str, Vector]:
        vectors = self._store.get(texts)
        if missing := [text for text in dict.fromkeys(texts) if text not in vectors]:
            encoded = self._encode(missing)
            lengths = np.linalg.norm(encoded, axis=1, keepdims=True).clip(min=np.finfo(np.float32).tiny)
            new = dict(zip(missing, encoded / lengths, strict=True))
            self._store.put(new)
            vectors |= new
        return vectors

    def similarities(self, query: str, texts: Sequence[str]) -> list[float]:
        """The cosine between the query and each text."""
        if not texts:
            return []
        vectors = self.vectors([query, *texts])
        return [float(vectors[text] @ vectors[query]) for text in texts]
