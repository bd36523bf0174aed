"""Compares texts by meaning, with the model of the `embeddings` tier. Each text is embedded once, when first needed."""

import re
import threading
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from connectors.models.gate import Gate
from connectors.models.local import load_pretrained
from shoeleather.settings.models import Model
from shoeleather.store.vectors import Vector, VectorStore
from shoeleather.text.terms import is_latin

Encoder = Callable[[Sequence[str]], NDArray[np.float32]]

DEFAULT_TOKENS = 256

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


def load_encoder(model: Model, gate: Gate) -> Encoder:
    """Gives the encoder of the `embeddings` tier, wherever it runs."""
    return gate.embed if model.on_a_server else load_local_encoder(model)


def load_local_encoder(model: Model) -> Encoder:
    if model.provider == "sentence-transformers":
        return SentenceEncoder(model.model, model.context or DEFAULT_TOKENS)
    from connectors.models.onnx import OnnxEncoder  # slow to import

    return OnnxEncoder(model.model, model.context or DEFAULT_TOKENS)


class SentenceEncoder:
    def __init__(self, name: str, max_tokens: int) -> None:
        self._model = load_pretrained("SentenceTransformer", name, "embedding")
        self._model.max_seq_length = min(max_tokens, self._model.max_seq_length or max_tokens)
        self._lock = threading.Lock()  # a tokenizer cannot be shared

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with self._lock:
            return np.asarray(self._model.encode(list(texts), show_progress_bar=False), dtype=np.float32)
