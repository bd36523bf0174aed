"""Models that read two texts together. They come with the `cross-encoders` extra."""

import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

import numpy as np

from connectors.errors import Unavailable
from connectors.models.pretrained import load_pretrained
from shoeleather.databases import Cache
from shoeleather.files import sha256
from shoeleather.text.terms import is_latin

MAX_TOKENS = 512
BATCH = 8

Pair = tuple[str, str]
Logits = dict[str, float]
"""By the model's own label, in lower case. Models differ in the order of theirs."""


def has_extra() -> bool:
    return find_spec("sentence_transformers") is not None


def is_switched_off(setting: str) -> bool:
    return setting.strip().lower() in ("", "none")


class CrossEncoder(ABC):
    """Any thread may call it. Scores are kept for all jobs, by model and content."""

    role: ClassVar[str]

    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        self._model = load_pretrained("CrossEncoder", name, self.role)
        self._model.max_seq_length = min(self._model.max_seq_length or MAX_TOKENS, MAX_TOKENS)
        self._labels = [label.lower() for _, label in sorted(self._model.config.id2label.items())]
        if not self._suits(self._labels):
            raise Unavailable(f"{name} is no {self.role} model: its labels are {', '.join(self._labels)}.")
        self._lock = threading.Lock()  # a tokenizer cannot be shared, and torch already uses every core
        self._scores = Cache(cache / f"{sha256(self.role + name)[:16]}.sqlite")

    @classmethod
    @contextmanager
    def opened(cls, setting: str, data_dir: Path) -> Iterator[Self | None]:
        """None without the extra, or if it is switched off. A model that cannot be loaded raises `Unavailable`."""
        if is_switched_off(setting) or not has_extra():
            yield None
            return
        with closing(cls(setting.strip(), data_dir / "cache" / "scores")) as model:
            yield model

    def close(self) -> None:
        self._scores.close()

    @abstractmethod
    def _suits(self, labels: list[str]) -> bool: ...

    def _logits(self, pairs: Sequence[Pair]) -> list[Logits]:
        keys = [json.dumps(pair) for pair in pairs]
        with self._lock:
            known = self._scores.get(keys)
            if missing := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}:
                rows = self._model.predict(
                    list(missing.values()), batch_size=BATCH, activation_fn=lambda x: x, show_progress_bar=False
                )
                for key, row in zip(missing, rows.reshape(len(missing), -1).tolist(), strict=True):
                    known[key] = json.dumps(dict(zip(self._labels, row, strict=True))).encode()
                self._scores.put({key: known[key] for key in missing})
        return [json.loads(known[key]) for key in keys]


class Inference(NamedTuple):
    """Probabilities. What is left of 1 is for neither."""

    entailment: float
    contradiction: float


class Entailment(CrossEncoder):
    role = "entailment"

    def infer(self, pairs: Sequence[Pair]) -> list[Inference]:
        """Each pair is a premise, and what may follow from it."""
        inferences = []
        for logits in self._logits(pairs):
            total = np.logaddexp.reduce(list(logits.values()))
            inferences.append(Inference(*(float(np.exp(logits.get(at, -np.inf) - total)) for at in Inference._fields)))
        return inferences

    def _suits(self, labels: list[str]) -> bool:
        return "entailment" in labels and len(labels) > 1


class Reranker(CrossEncoder):
    role = "reranker"

    def reads(self, text: str) -> bool:
        """The MS MARCO models know only English."""
        return is_latin(text) or "ms-marco" not in self.name.lower()

    def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        """Log-odds that each text answers the query."""
        return [score for logits in self._logits([(query, text) for text in texts]) for score in logits.values()]

    def _suits(self, labels: list[str]) -> bool:
        return len(labels) == 1
